#include "field/lexer.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace karst {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_name_part(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Takes in any letters too, so that "2x" is refused whole.
std::size_t number_length(std::string_view text) {
    std::size_t n = 1;
    for (; n < text.size(); ++n) {
        const bool exponent_sign =
            (text[n] == '-' || text[n] == '+') && (text[n - 1] == 'e' || text[n - 1] == 'E');
        if (!is_name_part(text[n]) && text[n] != '.' && !exponent_sign) break;
    }
    return n;
}

Token read_token(std::string_view text, const Location& where) {
    if (is_digit(text[0]) || text[0] == '.') {
        const std::string_view digits = text.substr(0, number_length(text));
        const auto number = parse_number(digits);
        if (!number) {
            throw InputError(
                where, in_quotes(digits) + " is not a number",
                "write numbers like 12, 0.5 or 1e-3, and put * between a number and a name");
        }
        return {Token::Kind::number, digits, where.line, *number};
    }
    if (is_name_part(text[0])) {
        const auto length = std::ranges::find_if_not(text, is_name_part) - text.begin();
        return {Token::Kind::name, text.substr(0, length), where.line};
    }
    for (const std::string_view symbol :
         {"<=", ">=", "==", "!=", "<", ">", "=", "+", "-", "*", "/", "^", "%", "(", ")", ","}) {
        if (text.starts_with(symbol)) return {Token::Kind::symbol, symbol, where.line};
    }
    std::size_t length = 1;
    while (length < text.size() && (text[length] & 0xc0) == 0x80) ++length;
    throw InputError(
        where, in_quotes(text.substr(0, length)) + " has no meaning in a formula",
        "use numbers, names, + - * / % ^, < <= > >= == !=, and, or, not, and round brackets");
}

}  // namespace

std::vector<Token> tokenize(const Formula& formula) {
    std::vector<Token> tokens;
    Location where = formula.where;
    for (std::string_view rest = formula.text; !rest.empty();) {
        std::size_t length = 1;
        if (rest[0] == '\n') {
            ++where.line;
        } else if (rest[0] == '#') {
            length = std::min(rest.find('\n'), rest.size());
        } else if (rest[0] != ' ' && rest[0] != '\t') {
            tokens.push_back(read_token(rest, where));
            length = tokens.back().text.size();
        }
        rest.remove_prefix(length);
    }
    tokens.push_back(
        {Token::Kind::end, "", tokens.empty() ? formula.where.line : tokens.back().line});
    return tokens;
}

bool is_name(std::string_view text) {
    return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_name_part);
}

}  // namespace karst
