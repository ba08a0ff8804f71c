// Precompiled for every test.
#pragma once
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "../../cmake/common.hpp"
