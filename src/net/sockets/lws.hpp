// libwebsockets brings in the system's headers, which on Windows make macros of everyday words.
#pragma once
#include <libwebsockets.h>

#undef near
#undef far
