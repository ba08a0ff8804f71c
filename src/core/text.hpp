// Helpers for reading what people type, and for quoting it back.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/image.hpp"

namespace karst {

/// Plain UTF-8 with "\n" line ends, from UTF-8, UTF-16 or Latin-1 with any line ends. Drops
/// byte-order marks and a closing Ctrl-Z, and turns no-break spaces into spaces.
[[nodiscard]] std::string clean_text(std::string_view bytes);

[[nodiscard]] std::string lower_case(std::string_view text);

/// The non-empty pieces between any of `separators`. They point into `text`.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text,
                                                  std::string_view separators);

/// A finite decimal number that fills `text`, in any locale.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view text);

/// 64 bits, signed or not: a number from 2^63 up is the negative one with the same bits.
[[nodiscard]] std::optional<std::int64_t> parse_seed(std::string_view text);

/// "#rrggbb".
[[nodiscard]] std::optional<Color> parse_color(std::string_view text);
[[nodiscard]] std::string color_text(Color color);

/// `text` in double quotes, shortened and with control characters escaped, for a message.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// One line that is safe to show and to print: valid UTF-8 of at most `max_bytes`, with no blank at
/// either end, and with no control or direction characters.
[[nodiscard]] std::string printable(std::string_view text, std::size_t max_bytes);

/// The one of `known` that takes the fewest changes, however many those are.
[[nodiscard]] std::optional<std::string_view> nearest_word(
    std::string_view word, const std::vector<std::string_view>& known);
/// Whether one slip of a finger, on a letter, turns one into the other.
[[nodiscard]] bool is_typo_of(std::string_view word, std::string_view other);

/// What kind of binary file starts with these bytes, such as "a JPEG picture". Unset for text.
[[nodiscard]] std::optional<std::string_view> binary_kind(std::string_view start);

/// A remedy for a misspelt `word`: the closest of `known`, or else a list of them.
[[nodiscard]] std::string suggest(std::string_view word,
                                  const std::vector<std::string_view>& known);

}  // namespace karst
