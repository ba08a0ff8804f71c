#pragma once
#include <memory>

#include "core/files.hpp"
#include "formats/bytes.hpp"
#include "formats/toml_reader.hpp"
#include "recipe/decoded_file.hpp"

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
    /// A `reader` takes the place of the disk. `known` are the very files that it gives.
    RecipeFiles(WorldSource& source, std::optional<Path> folder, FileReader reader = {},
                KnownFiles known = {})
        : source_(source),
          folder_(std::move(folder)),
          reader_(std::move(reader)),
          known_(std::move(known)) {
        for (const auto& asset : source.assets) unread_.insert(asset.first);
    }

    [[nodiscard]] int generator() const { return source_.generator_version; }
    /// Those that have come from the disk.
    [[nodiscard]] const std::vector<Path>& opened() const { return opened_; }

    /// Those that the source had already, and that nothing has asked for.
    [[nodiscard]] const std::set<std::string>& unread() const { return unread_; }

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
    /// tell its type. It may throw `Undecoded`.
    template <class Make, class Made = std::invoke_result_t<Make>>
    std::shared_ptr<const Made> once(const TomlValue& value, const std::string& options,
                                     std::size_t limit, Make make) {
        const std::string path = path_of(value);
        (void)read(value, path, limit);  // The source keeps its copy either way.
        return shared(options + ": " + path, make);
    }
    template <class Parse>
    auto import_once(const TomlValue& value, const std::string& options, Parse parse) {
        return once(value, options, max_import_bytes, [&] { return import(value, parse); });
    }
    [[nodiscard]] const DecodedFiles& decoded() const { return decoded_; }
    /// The built-in one, as it was when the world was made.
    [[nodiscard]] const BlockTable& kept_blocks();
    /// Lays `file` over the recipe that it extends, if any, and so on down.
    std::unique_ptr<TomlFile> extended(std::unique_ptr<TomlFile> file);
    /// Of the outermost `drop`, if there has been one.
    [[nodiscard]] const std::optional<Location>& dropped_at() const { return dropped_at_; }

private:
    template <class Make, class Made = std::invoke_result_t<Make>>
    std::shared_ptr<const Made> shared(const std::string& key, Make make) {
        decoded_.insert(known_.decoded.extract(key));
        std::shared_ptr<const DecodedFile>& file = decoded_[key];
        if (!file && SlowToDecode<Made> && !known_.may_decode) throw Undecoded{source_.seed};
        if (!file) file = std::make_shared<const DecodedFile>(DecodedFile{make()});
        return {file, &std::get<Made>(file->content)};
    }
    /// From the disk, or from what takes its place.
    FileBytes fetch(const std::string& path, std::size_t limit);

    WorldSource& source_;
    std::optional<Path> folder_;
    FileReader reader_;
    KnownFiles known_;
    DecodedFiles decoded_;
    std::map<std::string, Path> bases_;  ///< By their names in messages.
    std::optional<Location> dropped_at_;
    std::vector<Path> opened_;
    std::set<std::string> unread_;
};

}  // namespace karst
