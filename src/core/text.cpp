#include "core/text.hpp"

#include <fmt/format.h>

#include <utf8.h>
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace karst {
namespace {

/// The Unicode of UTF-16 bytes. An unpaired surrogate ends it.
std::u32string decode_utf16(std::string_view bytes, bool is_big_endian) {
    std::u16string units(bytes.size() / 2, u'\0');
    std::memcpy(units.data(), bytes.data(), 2 * units.size());
    for (char16_t& unit : units)
        unit = is_big_endian ? static_cast<char16_t>(unit << 8 | unit >> 8) : unit;
    std::string text;
    try {
        utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    } catch (const utf8::exception&) {
        text += "\ufffd";
    }
    return utf8::utf8to32(text);
}

/// The Unicode of UTF-8 or Latin-1, since a Latin-1 byte that is no UTF-8 is its own code point.
/// Recipes inside saved worlds may mix the two.
std::u32string decode_utf8(std::string_view bytes) {
    std::u32string text;
    for (const char *next = bytes.data(), *end = next + bytes.size(); next != end;) {
        const char* invalid = utf8::find_invalid(next, end);
        utf8::unchecked::utf8to32(next, invalid, std::back_inserter(text));
        if (invalid != end) text += static_cast<unsigned char>(*invalid++);
        next = invalid;
    }
    return text;
}

/// Insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
    for (std::size_t j = 0; j <= b.size(); ++j) row[j] = j;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(old);
        old.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] != b[j - 1])});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

template <class T>
std::optional<T> parse(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

#ifndef __cpp_lib_to_chars
/// Emscripten's from_chars has no floats. Its strtod is exact, and knows only the C locale.
template <>
std::optional<double> parse(std::string_view text) {
    if (text.empty() || text.find_first_not_of("0123456789.eE+-") != std::string_view::npos)
        return std::nullopt;
    const std::string ended(text);
    char* end = nullptr;
    errno = 0;
    const double value = std::strtod(ended.c_str(), &end);
    if (*end != '\0' || (errno == ERANGE && value == 0)) return std::nullopt;
    return value;
}
#endif

constexpr std::size_t longest_quote = 64;

std::size_t typing_distance(std::string_view typed, std::string_view name) {
    return edit_distance(lower_case(typed.substr(0, longest_quote)),
                         lower_case(name.substr(0, 2 * longest_quote)));
}

}  // namespace

std::string clean_text(std::string_view bytes) {
    const bool big_endian = bytes.starts_with("\xfe\xff");
    std::u32string codes = big_endian || bytes.starts_with("\xff\xfe")
                               ? decode_utf16(bytes, big_endian)
                               : decode_utf8(bytes);
    if (codes.ends_with(U'\x1a')) codes.pop_back();
    std::string text;
    char32_t previous = 0;
    for (const char32_t code : codes) {
        if (code != 0xfeff && !(code == '\n' && previous == '\r')) {
            utf8::append(code == '\r' ? U'\n' : code == 0xa0 ? U' ' : code, text);
        }
        previous = code;
    }
    return text;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(separators, start);
        pieces.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return pieces;
}

std::optional<double> parse_number(std::string_view text) {
    const auto value = parse<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    return parse<std::int64_t>(text);
}

std::optional<std::int64_t> parse_seed(std::string_view text) {
    const auto bits = parse<std::uint64_t>(text);
    return bits ? std::bit_cast<std::int64_t>(*bits) : parse_integer(text);
}

std::optional<Color> parse_color(std::string_view text) {
    if (text.size() != 7 || text[0] != '#') return std::nullopt;
    std::uint32_t rgb = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data() + 1, end, rgb, 16).ptr != end) return std::nullopt;
    return Color{static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
                 static_cast<std::uint8_t>(rgb)};
}

std::string color_text(Color color) {
    return fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b);
}

std::string printable(std::string_view text, std::size_t max_bytes) {
    std::string kept;
    for (const char32_t code : utf8::utf8to32(utf8::replace_invalid(text, '?'))) {
        const bool steers = code < 0x20 || (code >= 0x7f && code <= 0xa0) || code == 0x200e ||
                            code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
                            (code >= 0x2066 && code <= 0x2069);
        const std::string sign = utf8::utf32to8(std::u32string(1, steers ? U' ' : code));
        if (kept.size() + sign.size() > max_bytes) break;
        if (sign != " " || !kept.empty()) kept += sign;
    }
    return kept.erase(kept.find_last_not_of(' ') + 1);
}

std::string in_quotes(std::string_view text) {
    std::string out = "\"";
    const std::u32string codes = decode_utf8(text.substr(0, 4 * longest_quote + 4));
    for (const char32_t code : codes.substr(0, longest_quote)) {
        if (code < 0x20 || (code >= 0x7f && code < 0xa0)) {
            out += fmt::format("\\x{:02x}", static_cast<unsigned>(code));
        } else {
            utf8::append(code, out);
        }
    }
    return out + (codes.size() > longest_quote ? "...\"" : "\"");
}

std::optional<std::string_view> nearest_word(std::string_view word,
                                             const std::vector<std::string_view>& known) {
    std::optional<std::string_view> best;
    std::size_t least = SIZE_MAX;
    for (const std::string_view candidate : known) {
        if (const std::size_t distance = typing_distance(word, candidate); distance < least)
            std::tie(least, best) = std::pair(distance, candidate);
    }
    return best;
}

std::string suggest(std::string_view word, const std::vector<std::string_view>& known) {
    const std::size_t length = std::min(word.size(), longest_quote);
    if (const auto best = nearest_word(word, known);
        best && typing_distance(word, *best) < std::min(length, (length + 1) / 3 + 1))
        return "write " + in_quotes(*best);
    constexpr std::ptrdiff_t most = 32;
    return fmt::format(
        "use one of: {}{}",
        fmt::join(known.begin(), known.begin() + std::min(std::ssize(known), most), ", "),
        std::ssize(known) > most ? ", ..." : "");
}

bool is_typo_of(std::string_view word, std::string_view other) {
    constexpr std::size_t shortest = 4;
    return std::min(word.size(), other.size()) >= shortest &&
           word.find_first_of("0123456789") == std::string_view::npos &&
           typing_distance(word, other) == 1;
}

std::optional<std::string_view> binary_kind(std::string_view start) {
    using namespace std::string_view_literals;
    constexpr auto signatures = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"\x89PNG", "a PNG picture"},
         {"\xff\xd8\xff", "a JPEG picture"},
         {"GIF8", "a GIF picture"},
         {"II*\0"sv, "a TIFF picture"},
         {"MM\0*"sv, "a TIFF picture"},
         {"v/1\x01", "an OpenEXR picture"},
         {"PK\x03\x04", "a ZIP archive"},
         {"\x1f\x8b", "a gzip archive"},
         {"%PDF-", "a PDF document"},
         {"LASF", "a LAS point cloud"},
         {"\x7f"
          "ELF",
          "a program"}});
    for (const auto& [signature, kind] : signatures) {
        if (start.starts_with(signature)) return kind;
    }
    const std::string text = clean_text(start.substr(0, 4096));
    const bool is_text = std::ranges::none_of(
        text, [](unsigned char c) { return c < '\t' || (c > '\r' && c < '\x1a'); });
    return is_text ? std::nullopt : std::optional("a binary file"sv);
}

}  // namespace karst
