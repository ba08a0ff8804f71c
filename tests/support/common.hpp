// Precompiled for every test of the engine.
#pragma once
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "../../cmake/common.hpp"
#include "support/support.hpp"
