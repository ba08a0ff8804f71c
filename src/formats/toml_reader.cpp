#include "formats/toml_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace karst {

std::size_t end_of_string(std::string_view text, std::size_t at) {
    const char quote = text[at];
    const std::string three(3, quote);
    const bool is_long = text.substr(at).starts_with(three);
    for (at += is_long ? 3 : 1; at < text.size() && (is_long || text[at] != '\n'); ++at) {
        if (quote == '"' && text[at] == '\\') {
            ++at;
        } else if (is_long ? text.substr(at).starts_with(three) : text[at] == quote) {
            return is_long ? text.find_first_not_of(quote, at) : at + 1;
        }
    }
    return at;
}

std::size_t comment_start(std::string_view line, std::size_t at) {
    while ((at = line.find_first_of("#\"'", at)) != std::string_view::npos && line[at] != '#')
        at = end_of_string(line, at);
    return at;
}

namespace {

/// TOML's whole numbers are signed, and Luanti's seeds are not.
std::optional<std::string_view> unsigned_seed_on(std::string_view text, std::size_t line) {
    std::size_t start = 0;
    for (; line > 1; --line) start = text.find('\n', start) + 1;
    const auto words = split(text.substr(start, text.find('\n', start) - start), " \t=#");
    return words.size() >= 2 && words[0] == "seed" && !parse_integer(words[1]) &&
                   parse_seed(words[1])
               ? std::optional(words[1])
               : std::nullopt;
}

/// The parser recurses once for each part of a dotted key, with no limit of its own.
void check_key_depth(std::string_view text, const std::string& name) {
    constexpr int max_parts = 64;
    int dots = 0;
    for (std::size_t at = 0; at < text.size();) {
        const char c = text[at];
        if (c == '\n' || c == '=' || c == ',') dots = 0;
        if (c == '.' && ++dots >= max_parts) {
            throw InputError(
                {name, 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'))},
                fmt::format("a key has more than the limit of {} parts", max_parts), "shorten it");
        }
        at = c == '#'                ? text.find('\n', at)
             : c == '"' || c == '\'' ? end_of_string(text, at)
                                     : at + 1;
    }
}

std::optional<std::string_view> name_of(const toml::node& item) {
    return item.is_table() ? (*item.as_table())["name"].value<std::string_view>() : std::nullopt;
}

toml::array::iterator find_named(toml::array& list, std::string_view name) {
    return std::find_if(list.begin(), list.end(),
                        [&](const toml::node& item) { return name_of(item) == name; });
}

/// Nodes are moved, since a copy forgets its file and line.
void merge(toml::table& base, toml::table& over) {
    for (auto&& [key, value] : over) {
        toml::table* old = base[key].as_table();
        if (old != nullptr && value.is_table()) {
            merge(*old, *value.as_table());
        } else {
            value.visit(
                [&, name = key](auto& node) { base.insert_or_assign(name, std::move(node)); });
        }
    }
}

}  // namespace

TomlFile::TomlFile(std::string_view bytes, std::string name) : names_{std::move(name)} {
    const std::string text = clean_text(bytes);
    check_key_depth(text, names_[0]);
    try {
        table_ = toml::parse(text, std::string_view(names_[0]));
    } catch (const toml::parse_error& error) {
        if (const auto seed = unsigned_seed_on(text, error.source().begin.line))
            throw InputError(
                {names_[0], static_cast<int>(error.source().begin.line)},
                "this seed is too large for a whole number of TOML's",
                fmt::format(R"(put it in quotes, as seed = "{}", or write the same seed as {})",
                            *seed, parse_seed(*seed).value()));
        throw InputError(
            {names_[0], static_cast<int>(error.source().begin.line)},
            fmt::format("not valid TOML: {}", error.description()),
            "write each key once, as key = value, with text and formulas in straight \"quotes\"");
    }
}

void TomlFile::overlay(TomlFile& other, const std::vector<std::string_view>& first_wins) {
    names_.insert(names_.end(), other.names_.begin(), other.names_.end());
    for (auto next = other.table_.begin(); next != other.table_.end();) {
        toml::array* list = table_[next->first].as_array();
        if (list != nullptr && list->is_array_of_tables() && next->second.is_table()) {
            const std::string key(next->first.str());
            TomlValue(next->second, key, *this)
                .fail(
                    in_quotes(key) + " is a list of tables in the base",
                    fmt::format(
                        R"(write [[{}]], and under it name = "NAME" to change the base's table of that name)",
                        key));
        }
        if (list == nullptr || !list->is_array_of_tables() || !next->second.is_array_of_tables()) {
            ++next;
            continue;
        }
        const bool at_front = std::ranges::count(first_wins, next->first.str()) > 0;
        std::ptrdiff_t added = 0;
        for (toml::node& item : *next->second.as_array()) {
            const auto name = name_of(item);
            if (const auto same = name ? find_named(*list, *name) : list->end();
                same != list->end()) {
                merge(*same->as_table(), *item.as_table());
            } else {
                list->insert(at_front ? list->begin() + added++ : list->end(),
                             std::move(*item.as_table()));
            }
        }
        next = other.table_.erase(next);
    }
    merge(table_, other.table_);
    other.table_.clear();
}

std::optional<std::vector<std::string>> TomlFile::erase(std::string_view path) {
    toml::node* node = &table_;
    for (std::size_t start = 0;;) {
        const std::size_t dot = path.find('.', start);
        const std::string_view part = path.substr(start, dot - start);
        toml::table* table = node->as_table();
        toml::array* list = node->as_array();
        const auto named = list != nullptr ? find_named(*list, part) : toml::array::iterator();
        node = table != nullptr                          ? table->get(part)
               : list != nullptr && named != list->end() ? &*named
                                                         : nullptr;
        if (node == nullptr) {
            std::vector<std::string> known;
            const auto add = [&](std::string_view name) {
                known.push_back(fmt::format("{}{}", path.substr(0, start), name));
            };
            for (std::size_t i = 0; list != nullptr && i < list->size(); ++i) {
                if (const auto name = name_of((*list)[i])) add(*name);
            }
            if (table != nullptr) {
                for (const auto& entry : *table) add(entry.first.str());
            }
            return known;
        }
        if (dot == std::string_view::npos) {
            table != nullptr ? void(table->erase(part)) : void(list->erase(named));
            return std::nullopt;
        }
        start = dot + 1;
    }
}

Location TomlValue::where() const {
    return {node_->source().path ? *node_->source().path : file_->names_[0],
            std::max(static_cast<int>(node_->source().begin.line), 1)};
}

std::size_t TomlValue::offset_in(std::string_view text) const {
    std::size_t at = 0;
    for (int line = 1; line < where().line; ++line) at = text.find('\n', at) + 1;
    // Columns count characters.
    for (std::size_t column = 1; column < node_->source().begin.column; ++column) {
        while (++at < text.size() && (text[at] & 0xc0) == 0x80) continue;
    }
    return at;
}

void TomlValue::fail(const std::string& cause, const std::string& remedy) const {
    throw InputError(where(), cause, remedy);
}

std::string TomlValue::text() const {
    if (!is_text()) fail(in_quotes(key_) + " must be text", "put its value in \"quotes\"");
    return node_->as_string()->get();
}

bool TomlValue::boolean() const {
    if (!node_->is_boolean())
        fail(in_quotes(key_) + " must be true or false", "write one of those, with no quotes");
    return node_->as_boolean()->get();
}

double TomlValue::real() const {
    if (is_text() && file_->evaluate) return file_->evaluate(*this);
    return node_->is_integer() ? static_cast<double>(node_->as_integer()->get())
           : is_number()       ? node_->as_floating_point()->get()
                               : NAN;
}

void TomlValue::fail_range(const std::string& wanted) const {
    if (is_text() && file_->evaluate)
        fail(
            fmt::format("{} must be {}, and its formula gives {}", in_quotes(key_), wanted, real()),
            "round() makes a number whole, and clamp() holds it to a range");
    fail(fmt::format("{} must be {}", in_quotes(key_), wanted),
         "write one in that range, with no quotes");
}

double TomlValue::number(double low, double high) const {
    const double value = real();
    if (!(value >= low && value <= high))
        fail_range(fmt::format("a number from {} to {}", low, high));
    return value;
}

std::int64_t TomlValue::long_integer(std::int64_t low, std::int64_t high) const {
    std::optional<std::int64_t> value = node_->value_exact<std::int64_t>();
    if (const double other = real(); !value && std::abs(other) < 1e15 && other == std::floor(other))
        value = static_cast<std::int64_t>(other);
    if (!value || *value < low || *value > high)
        fail_range(fmt::format("a whole number from {} to {}", low, high));
    return *value;
}

Vec3 TomlValue::point(double limit) const {
    const std::vector<TomlValue> parts = items();
    if (parts.size() != 3) fail(in_quotes(key_) + " needs three numbers", "write [x, y, z]");
    return {parts[0].number(-limit, limit), parts[1].number(-limit, limit),
            parts[2].number(-limit, limit)};
}

std::string TomlValue::as_line() const {
    if (is_text()) return toml_string(text());
    if (node_->is_boolean()) return boolean() ? "true" : "false";
    if (!is_table() && !node_->is_array()) return fmt::format("{}", number(-1e15, 1e15));
    std::string parts;
    for (const TomlValue& part : is_table() ? entries() : items())
        parts += (parts.empty() ? "" : ", ") + (is_table() ? toml_string(part.key()) + " = " : "") +
                 part.as_line();
    return is_table() ? "{ " + parts + " }" : "[" + parts + "]";
}

std::size_t TomlValue::choice(const std::vector<std::string_view>& names) const {
    const std::string name = text();
    const auto found = std::ranges::find(names, lower_case(name));
    if (found == names.end())
        fail(fmt::format("unknown {} {}", key_, in_quotes(name)), suggest(name, names));
    return static_cast<std::size_t>(found - names.begin());
}

std::vector<TomlValue> TomlValue::items() const {
    if (!node_->is_array()) return {*this};
    std::vector<TomlValue> values;
    for (const toml::node& item : *node_->as_array()) values.emplace_back(item, key_, *file_);
    return values;
}

const toml::table& TomlValue::table() const {
    if (!node_->is_table()) {
        fail(in_quotes(key_) + " must be a table",
             "give it a [heading] of its own, or write { key = value }");
    }
    return *node_->as_table();
}

std::vector<TomlValue> TomlValue::entries() const {
    std::vector<TomlValue> values;
    for (const auto& [key, value] : table())
        values.emplace_back(value, std::string(key.str()), *file_);
    const auto place = [&](const TomlValue& value) {
        const toml::source_region& source = value.node_->source();
        const std::vector<std::string>& names = file_->names_;
        return std::tuple(source.path ? std::ranges::find(names, *source.path) : names.begin(),
                          source.begin.line, source.begin.column);
    };
    std::ranges::stable_sort(
        values, [&](const TomlValue& a, const TomlValue& b) { return place(a) < place(b); });
    return values;
}

void TomlValue::allow_only(const std::vector<std::string_view>& keys) const {
    for (const TomlValue& entry : entries()) {
        if (std::ranges::find(keys, entry.key()) != keys.end()) continue;
        entry.fail("unknown key " + in_quotes(entry.key()) +
                       (key_.empty() ? "" : " in " + in_quotes(key_)),
                   suggest(entry.key(), keys));
    }
}

std::optional<TomlValue> TomlValue::find(std::string_view key) const {
    const toml::node* found = table().get(key);
    if (found == nullptr) return std::nullopt;
    return TomlValue(*found, std::string(key), *file_);
}

TomlValue TomlValue::require(std::string_view key, std::string_view example) const {
    if (auto found = find(key)) return *std::move(found);
    fail(fmt::format("{} has no {}", key_.empty() ? "the file" : in_quotes(key_), in_quotes(key)),
         fmt::format("add {}", example));
}

std::string toml_string(std::string_view text) {
    std::string out = "\"";
    for (const char c : text) {
        const auto code = static_cast<unsigned char>(c);
        out += code < 0x20 || code == 0x7f || c == '"' || c == '\\' ? fmt::format("\\u{:04x}", code)
                                                                    : std::string(1, c);
    }
    return out + '"';
}

}  // namespace karst
