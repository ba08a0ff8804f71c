#include "exchange/obj_files.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "exchange/swatches.hpp"
#include "formats/png.hpp"
#include "voxel/random.hpp"

namespace karst {
namespace {

constexpr std::size_t max_library_bytes = std::size_t{64} << 20;

/// An OBJ file cannot spell every name, and two that differ must not share their materials.
std::string stem_for(const std::string& name) {
    const std::string safe = safe_name(name);
    return safe == name
               ? name
               : fmt::format("{}-{:08x}", safe, static_cast<std::uint32_t>(hash_of_text(name)));
}

[[noreturn]] void fail_taken(const Path& path) {
    throw InputError({path},
                     "the export would replace this file, which is not as an earlier one left it",
                     "give -o another name, or move the file away; nothing has been changed");
}

/// A paint program drops the signature, so a texture that has been repainted is the user's.
bool is_own_texture(const Path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) &&
           is_own_png(File::open(path).read_some(64));
}

/// Whether nothing would be lost if `png` replaced the file.
bool shows_the_same(const Path& path, std::string_view png) {
    constexpr int max_side = 1 << 14;
    try {
        const Image old = decode_png(read_file(path, max_library_bytes), max_side, "", {path}),
                    fresh = decode_png(png, max_side, "", {});
        return old.width == fresh.width && old.pixels == fresh.pixels;
    } catch (const InputError&) {
        return false;
    }
}

/// The textures that it names, if it has just the lines that the OBJ writer gives each material.
std::optional<std::set<std::string>> textures_of_own(std::string_view library,
                                                     const std::string& folder) {
    constexpr std::array<std::string_view, 6> starts = {"newmtl ", "Kd ", "Ks 0 0 0",
                                                        "Ke ",     "d ",  "illum 1"};
    std::set<std::string> textures;
    std::size_t next = 0;
    for (const std::string_view line : split(library, "\n")) {
        if (next == 0 && line.starts_with("map_")) {
            const std::string_view path = line.substr(line.find(' ') + 1);
            if (!path.starts_with(folder) ||
                safe_name(path.substr(folder.size())) != path.substr(folder.size()))
                return std::nullopt;
            textures.emplace(path);
        } else if (line.starts_with(starts[next])) {
            next = (next + 1) % starts.size();
        } else {
            return std::nullopt;
        }
    }
    return next == 0 ? std::optional(textures) : std::nullopt;
}

}  // namespace

ObjFiles::ObjFiles(const Path& obj, const OutputGuard& guard)
    : folder_(obj.parent_path()),
      stem_(stem_for(obj.stem().string())),
      library_(folder_ / (stem_ + ".mtl")),
      guard_(guard) {
    guard.check(library_);
    if (std::error_code ignored; !std::filesystem::is_regular_file(library_, ignored)) return;
    auto textures = textures_of_own(read_file(library_, max_library_bytes), stem_ + "_textures/");
    if (!textures) fail_taken(library_);
    old_textures_ = *std::move(textures);
}

std::string ObjFiles::texture_path(std::string_view name) const {
    return fmt::format("{}_textures/{}.png", stem_, name);
}

void ObjFiles::remove_textures_but(const std::map<std::string, std::string_view>& kept) const {
    for (const std::string& texture : old_textures_) {
        std::error_code ignored;
        if (!kept.contains(texture) && !guard_.is_input(folder_ / texture) &&
            is_own_texture(folder_ / texture))
            std::filesystem::remove(folder_ / texture, ignored);
    }
}

void ObjFiles::write(std::string_view library,
                     const std::map<std::string, std::string_view>& textures) const {
    for (const auto& [texture, png] : textures) {
        const Path path = folder_ / texture;
        guard_.check(path);
        if (std::error_code ignored; std::filesystem::exists(path, ignored) &&
                                     !(old_textures_.contains(texture) && is_own_texture(path)) &&
                                     !shows_the_same(path, png))
            fail_taken(path);
    }
    // In this order the library names every texture of ours, at whatever moment this is killed.
    remove_textures_but(textures);
    write_file(library_, library);
    for (const auto& [texture, png] : textures) {
        std::error_code reported_next;
        std::filesystem::create_directory((folder_ / texture).parent_path(), reported_next);
        write_file(folder_ / texture, png);
    }
}

void ObjFiles::remove() const {
    remove_textures_but({});
    std::error_code ignored;
    std::filesystem::remove(library_, ignored);
    if (const Path textures = folder_ / (stem_ + "_textures");
        std::filesystem::is_directory(std::filesystem::symlink_status(textures, ignored)))
        std::filesystem::remove(textures, ignored);  // Only if it is empty.
}

}  // namespace karst
