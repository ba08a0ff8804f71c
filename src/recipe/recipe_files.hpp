#pragma once
#include <memory>

#include "core/files.hpp"
#include "formats/bytes.hpp"
#include "formats/toml_reader.hpp"
#include "recipe/recipe.hpp"

namespace karst {

/// The path from the outermost recipe's folder of what a recipe calls `typed`. `base` is that
/// recipe's own path, and unset for the outermost.
[[nodiscard]] std::string asset_path(std::string typed, const std::optional<Path>& base);
/// Whether the value of `extends` is a path, and not a preset's name.
[[nodiscard]] bool is_path(std::string_view base);
/// Whether a place is in a preset that is being extended.
[[nodiscard]] bool is_in_preset(const Location& where);

/// Reads the files that a recipe names, and keeps a copy of each in its source.
class RecipeFiles {
public:
    /// `source` must outlive this. With no `folder`, it must hold every file already.
    /// A `reader` takes the place of the disk. `known` have been made of the very same files.
    RecipeFiles(WorldSource& source, std::optional<Path> folder, FileReader reader = {},
                DecodedFiles known = {})
        : source_(source),
          folder_(std::move(folder)),
          reader_(std::move(reader)),
          known_(std::move(known)) {}

    [[nodiscard]] int generator() const { return source_.generator_version; }
    /// Those that have come from the disk.
    [[nodiscard]] const std::vector<Path>& opened() const { return opened_; }

    /// The path that a value gives, from the outermost recipe's folder.
    [[nodiscard]] std::string path_of(const TomlValue& value) const;
    /// `value` is for messages.
    std::string_view read(const TomlValue& value, const std::string& path, std::size_t limit);
    /// Returns `parse(bytes, name)` of the file that `value` names, and blames its faults on that.
    template <class Parse>
    auto import(const TomlValue& value, Parse parse) {
        const std::string_view bytes = read(value, path_of(value), max_import_bytes);
        try {
            return parse(bytes, value.text());
        } catch (const InputError& error) {
            if (error.where().file != value.text()) throw;
            value.fail(error.where().prefix() + error.cause(), error.remedy());
        }
    }
    /// Shares `make()`, unless that is known of this file with these `options`, which must also
    /// tell its type.
    template <class Make, class Made = std::invoke_result_t<Make>>
    std::shared_ptr<const Made> once(const TomlValue& value, const std::string& options,
                                     std::size_t limit, Make make) {
        std::shared_ptr<const void>& made = decoded_as(value, options, limit);
        if (!made) made = std::make_shared<const Made>(make());
        return std::static_pointer_cast<const Made>(made);
    }
    template <class Parse>
    auto import_once(const TomlValue& value, const std::string& options, Parse parse) {
        return once(value, options, max_import_bytes, [&] { return import(value, parse); });
    }
    [[nodiscard]] const DecodedFiles& decoded() const { return decoded_; }
    /// A built-in file, as it was when the world was made. `name` is no file's path.
    std::string_view kept(const std::string& name, std::string_view built_in) {
        return source_.assets.try_emplace(name, built_in).first->second;
    }
    /// Lays `file` over the recipe that it extends, if any, and so on down.
    std::unique_ptr<TomlFile> extended(std::unique_ptr<TomlFile> file);
    /// Of the outermost `drop`, if there has been one.
    [[nodiscard]] const std::optional<Location>& dropped_at() const { return dropped_at_; }

private:
    /// Null until it is made.
    std::shared_ptr<const void>& decoded_as(const TomlValue& value, const std::string& options,
                                            std::size_t limit);

    WorldSource& source_;
    std::optional<Path> folder_;
    FileReader reader_;
    DecodedFiles known_, decoded_;
    std::map<std::string, Path> bases_;  ///< By their names in messages.
    std::optional<Location> dropped_at_;
    std::vector<Path> opened_;
};

}  // namespace karst
