#pragma once
#include <gmock/gmock.h>

#include <regex>

namespace karst {

/// GoogleTest's own patterns can say far less on Windows.
MATCHER_P(HasPattern, pattern, "") {
    return std::regex_search(std::string(arg), std::regex(pattern));
}

}  // namespace karst
