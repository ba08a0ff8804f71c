// TOML with errors that name the line and the likely fix.
#pragma once
#include <toml++/toml.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace karst {

/// A value in a TomlFile, which must outlive it. Asking for the wrong type is an InputError.
class TomlValue {
public:
    TomlValue(const toml::node& node, std::string key, const std::string& file)
        : node_(&node), key_(std::move(key)), file_(&file) {}

    [[nodiscard]] const std::string& key() const { return key_; }
    [[nodiscard]] Location where() const;
    /// From 1, in characters.
    [[nodiscard]] int column() const { return static_cast<int>(node_->source().begin.column); }
    [[nodiscard]] int last_line() const { return static_cast<int>(node_->source().end.line); }
    [[noreturn]] void fail(const std::string& cause, const std::string& remedy) const;

    [[nodiscard]] bool is_text() const { return node_->is_string(); }
    [[nodiscard]] bool is_number() const { return node_->is_number(); }

    [[nodiscard]] std::string text() const;
    [[nodiscard]] bool boolean() const;
    [[nodiscard]] double number(double low, double high) const;
    [[nodiscard]] std::int64_t long_integer(std::int64_t low, std::int64_t high) const;
    [[nodiscard]] int integer(int low, int high) const {
        return static_cast<int>(long_integer(low, high));
    }
    /// The place of the text among `names`.
    [[nodiscard]] std::size_t choice(const std::vector<std::string_view>& names) const;

    /// An array's items. Any other value counts as an array of itself alone.
    [[nodiscard]] std::vector<TomlValue> items() const;

    /// A table's entries, in the order of the file.
    [[nodiscard]] std::vector<TomlValue> entries() const;
    /// Refuses a table that has any other key.
    void allow_only(const std::vector<std::string_view>& keys) const;
    [[nodiscard]] std::optional<TomlValue> find(std::string_view key) const;
    /// `example` is a line that would supply the key.
    [[nodiscard]] TomlValue require(std::string_view key, std::string_view example) const;

private:
    [[nodiscard]] const toml::table& table() const;

    const toml::node* node_;
    std::string key_;
    const std::string* file_;
};

class TomlFile {
public:
    /// Parses `bytes` in any encoding that `clean_text` reads. `name` is for messages.
    TomlFile(std::string_view bytes, std::string name);
    TomlFile(const TomlFile&) = delete;
    TomlFile& operator=(const TomlFile&) = delete;

    [[nodiscard]] TomlValue root() const { return {table_, "", name_}; }

private:
    std::string name_;
    toml::table table_;
};

/// `text` as a TOML string, quotes included.
[[nodiscard]] std::string toml_string(std::string_view text);

}  // namespace karst
