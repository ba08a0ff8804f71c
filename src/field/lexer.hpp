#pragma once
#include <cstdint>
#include <string_view>
#include <vector>

#include "field/compiler.hpp"

namespace karst {

struct Token {
    enum class Kind : std::uint8_t { number, name, symbol, end };

    Kind kind;
    std::string_view text;  ///< Points into the formula.
    int line;
    double number = 0;
};

/// The formula's tokens, without `#` comments, closed by one of kind `end`.
[[nodiscard]] std::vector<Token> tokenize(const Formula& formula);

/// Letters, digits and underscores, with no digit first.
[[nodiscard]] bool is_name(std::string_view text);

}  // namespace karst
