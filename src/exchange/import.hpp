#pragma once
#include "formats/heightmap.hpp"
#include "formats/model.hpp"
#include "world/paste.hpp"
#include "world/world.hpp"

namespace karst {

enum class Import : std::uint8_t { model, heightmap, survey };

/// For a remedy.
inline constexpr std::string_view importable_files =
    "a model (.vox, .schem, .schematic, .litematic, .mts), a heightmap (.png, .tif, .raw, .r16, "
    ".r32, .hgt, .asc) or a "
    "Survex survey (.3d)";

/// By the ending of its name. Unset if it is none of them.
[[nodiscard]] std::optional<Import> kind_of_import(const std::string& file);

struct ImportOptions {
    std::string file;
    Path output;  ///< A world; or else a recipe, which names the file where it lies.
    std::optional<std::int64_t> seed;
    Progress progress = no_progress;

    // For a model.
    std::optional<std::string> recipe;  ///< To stand it in. Else there is nothing round it.
    std::optional<std::string> blocks;  ///< A file of more rules.
    std::optional<VoxelPos> corner;

    // For a heightmap. Each is as in a recipe.
    std::optional<double> spacing, height, exaggerate;
    bool is_smooth = false;
    HeightmapLayout layout;

    // For a survey.
    std::optional<std::array<double, 2>> clearance;
};

/// Throws InputError for a part of the layout that does not suit the file.
void refuse_idle_layout(const std::string& file, const HeightmapLayout& layout);

/// Never overwrites anything, and refuses an option that does not suit the file. Returns what the
/// user should know, a sentence each.
std::vector<std::string> import_file(const ImportOptions& options, ThreadPool& jobs);

/// Writes a model of a world, such as a clipboard, as .schem or .vox.
void save_model(const Model& model, const Path& path, ThreadPool& jobs);

}  // namespace karst
