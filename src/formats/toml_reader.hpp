// TOML with errors that name the line and the likely fix.
#pragma once
#include <toml++/toml.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "voxel/space.hpp"

namespace karst {

class TomlFile;

/// A value in a TomlFile, which must outlive it. Asking for the wrong type is an InputError.
class TomlValue {
public:
    TomlValue(const toml::node& node, std::string key, const TomlFile& file)
        : node_(&node), key_(std::move(key)), file_(&file) {}

    [[nodiscard]] const std::string& key() const { return key_; }
    [[nodiscard]] Location where() const;
    /// Where it starts in the `clean_text` of its file.
    [[nodiscard]] std::size_t offset_in(std::string_view text) const;
    [[nodiscard]] int last_line() const { return static_cast<int>(node_->source().end.line); }
    [[noreturn]] void fail(const std::string& cause, const std::string& remedy) const;

    [[nodiscard]] bool is_table() const { return node_->is_table(); }
    [[nodiscard]] bool is_text() const { return node_->is_string(); }
    [[nodiscard]] bool is_number() const { return node_->is_number(); }

    [[nodiscard]] std::string text() const;
    [[nodiscard]] bool boolean() const;
    [[nodiscard]] double number(double low, double high) const;
    [[nodiscard]] std::int64_t long_integer(std::int64_t low, std::int64_t high) const;
    [[nodiscard]] int integer(int low, int high) const {
        return static_cast<int>(long_integer(low, high));
    }
    /// Three numbers, each no further than `limit` from 0.
    [[nodiscard]] Vec3 point(double limit) const;
    /// Written again as TOML, on one line.
    [[nodiscard]] std::string as_line() const;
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
    /// Of a number, or of a formula where the file takes those. Else it is NaN.
    [[nodiscard]] double real() const;
    [[noreturn]] void fail_range(const std::string& wanted) const;

    const toml::node* node_;
    std::string key_;
    const TomlFile* file_;
};

class TomlFile {
public:
    /// Parses `bytes` in any encoding that `clean_text` reads. `name` is for messages.
    TomlFile(std::string_view bytes, std::string name);
    TomlFile(const TomlFile&) = delete;
    TomlFile& operator=(const TomlFile&) = delete;

    [[nodiscard]] TomlValue root() const { return {table_, "", *this}; }

    /// Lays another file over this one, and leaves that empty. Tables merge key by key, and so do
    /// those of a top-level list that have the same `name`. Its other tables join the list, at the
    /// front if that is one of `first_wins`. Any other value replaces the one that was there.
    void overlay(TomlFile& other, const std::vector<std::string_view>& first_wins);
    /// Removes a key, or a list's table of that name, by a path with dots. If there is none,
    /// returns the paths that there are where this one goes astray.
    std::optional<std::vector<std::string>> erase(std::string_view path);

    /// If it is set, text may stand wherever a number does, and this gives its value or throws.
    std::function<double(const TomlValue&)> evaluate;

private:
    friend class TomlValue;

    std::vector<std::string> names_;  ///< This file's, then those laid over it.
    toml::table table_;
};

/// The place after the string that opens at `at`, or the end of its line if it must stop there.
[[nodiscard]] std::size_t end_of_string(std::string_view text, std::size_t at);
/// The first # from `at` on that is in no string, or npos.
[[nodiscard]] std::size_t comment_start(std::string_view line, std::size_t at);

/// `text` as a TOML string, quotes included.
[[nodiscard]] std::string toml_string(std::string_view text);

}  // namespace karst
