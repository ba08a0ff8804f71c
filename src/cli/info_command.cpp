#include <fmt/core.h>

#include <glm/common.hpp>
#include <nlohmann/json.hpp>

#include "cli/flags.hpp"
#include "cli/terminal.hpp"
#include "core/line_reader.hpp"
#include "exchange/import.hpp"
#include "formats/png.hpp"
#include "formats/survex.hpp"
#include "formats/toml_reader.hpp"
#include "game/console.hpp"
#include "input/settings.hpp"
#include "net/key_file.hpp"
#include "world/names.hpp"

namespace karst {
namespace {

using Json = nlohmann::ordered_json;

Json describe_recipe(const char* type, const Recipe& recipe) {
    std::ranges::for_each(recipe.warnings, print_warning);
    Json json = {{"type", type},
                 {"recipe", recipe.source.name},
                 {"seed", recipe.source.seed},
                 {"generator_version", recipe.source.generator_version},
                 {"goal", recipe.treasure_kinds.empty() ? Json() : Json(recipe.goal)},
                 {"materials", Json::array()},
                 {"assets", Json::array()}};
    for (const MaterialInfo& material : recipe.materials) {
        if (material.variant == 0) json["materials"].push_back(material.plain_name());
    }
    for (const auto& asset : recipe.source.assets) json["assets"].push_back(asset.first);
    return json;
}

Json describe_world(const Options& options) {
    const WorldFile file(options.world, Access::read, generator_version);
    check_seed(options, file.source());
    Json json = describe_recipe(
        "world", with_materials(compile_recipe(file.source()), file.added_materials()));
    json["format_version"] = world_format_version;
    json["edited_chunks"] = file.chunk_positions().size();
    json["found"] = file.finds().size();
    const auto player = file.player();
    json["player"] = player ? Json{player->feet.x, player->feet.y, player->feet.z} : Json();
    return json;
}

Json describe_script(const std::string& path) {
    const auto kind = std::filesystem::is_regular_file(path)
                          ? binary_kind(File::open(path).read_some(4096))
                          : std::nullopt;
    if (kind == "a TIFF picture")
        throw InputError({path}, "this is a TIFF picture under another name",
                         "rename it to end in .tif");
    if (kind)
        throw InputError({path}, fmt::format("this is {}, which Karst does not read", *kind),
                         fmt::format("give a world, a recipe, a script, {}", importable_files));
    LineReader lines(File::open(path), path);
    int commands = 0;
    while (const auto line = lines.next())
        commands += Console::is_command(*line, lines.where()) ? 1 : 0;
    return {{"type", "script"}, {"commands", commands}};
}

Json describe_model(const std::string& name) {
    const Model model = read_model(read_file(name, max_import_bytes), name);
    const Translation translation = blocks_for(name, {}).translate(model, {});
    const std::vector<std::int64_t> counts = model.voxels.counts(translation.names.size());
    std::map<std::string, std::int64_t> materials;
    std::int64_t voxels = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        if (translation.names[i].empty() || translation.names[i] == "air") continue;
        materials[translation.names[i]] += counts[i];
        voxels += counts[i];
    }
    const VoxelPos size = model.voxels.size();
    return {{"type", "model"},        {"size", {size.x, size.y, size.z}}, {"voxels", voxels},
            {"materials", materials}, {"unknown", translation.unknown},   {"notes", model.notes}};
}

Json describe_heights(Heightmap map) {
    const std::size_t voids =
        std::erase_if(map.values, [](float value) { return std::isnan(value); });
    if (map.values.empty()) map.values = {0};
    const auto [lowest, highest] = std::ranges::minmax(map.values);
    return {{"type", "heightmap"},
            {"width", map.width},
            {"height", map.depth},
            {"lowest", lowest},
            {"highest", highest},
            {"white", map.white ? Json(*map.white) : Json()},
            {"spacing", {map.spacing_x, map.spacing_z}},
            {"no_data", voids}};
}

Json describe_survey(const std::string& name) {
    const CaveSurvey survey = read_survex(read_file(name, max_import_bytes), name);
    Vec3 low = survey.stations[0].position, high = low;
    for (const CaveSurvey::Station& station : survey.stations) {
        low = glm::min(low, station.position);
        high = glm::max(high, station.position);
    }
    return {{"type", "survey"},
            {"title", survey.title},
            {"stations", survey.stations.size()},
            {"legs", survey.legs.size()},
            {"sections",
             std::ranges::count_if(
                 survey.stations, [](const auto& station) { return station.section.has_value(); })},
            {"surface_legs", survey.surface_legs},
            {"splays", survey.splays},
            {"length", std::round(survey.length() * 100) / 100},
            {"box", {low.x, low.y, low.z, high.x, high.y, high.z}}};
}

bool has_name(const Path& path, std::string_view name) {
    return lower_case(path.filename().string()) == name;
}

bool is_block_table(const std::string& name) {
    if (has_name(name, "blocks.toml")) return true;
    if (!std::filesystem::is_regular_file(name)) return false;
    const TomlFile file(read_file(name, Recipe::max_bytes), name);
    return file.root().find("blocks") && !file.root().find("terrain") &&
           !file.root().find("extends");
}

Json describe(const Options& options) {
    const std::string& name = options.world;
    const std::string extension = extension_of(name);
    refuse_idle_layout(options.world, heightmap_layout_of(options));
    if (Invite::looks_like_one(name))
        return {{"type", "invite"}, {"address", Invite::parse(name).address.text()}};
    if (names_saved_world(name)) return describe_world(options);
    if (has_name(name, "settings.toml") && std::filesystem::exists(name)) {
        (void)load_settings(name);
        return {{"type", "settings"}};
    }
    if (extension == ".toml" && is_block_table(name)) {
        BlockTable().add_file(read_file(name, Recipe::max_bytes), name);
        return {{"type", "blocks"}};
    }
    if (is_key_file(name)) return {{"type", "keys"}};
    if (extension == ".toml" || is_preset(name) || !std::filesystem::exists(name))
        return describe_recipe("recipe", load_recipe(name, seed_of(options)));
    const std::optional<Import> kind = kind_of_import(name);
    // A map or a shot has colours, and no heights.
    if (!options.encoding && is_own_png(File::open(name).read_some(64))) {
        const Image picture =
            decode_png(read_file(name, max_import_bytes), Heightmap::max_side, name, {name});
        return {{"type", "picture"}, {"width", picture.width}, {"height", picture.height}};
    }
    if (!kind && is_png(File::open(name).read_some(8)))
        return describe_heights(read_png_heights(read_file(name, max_import_bytes), name));
    if (kind == Import::heightmap)
        return describe_heights(
            read_heightmap(read_file(name, max_import_bytes), name, heightmap_layout_of(options)));
    if (extension == ".glb" || extension == ".obj" || extension == ".stl")
        throw InputError({name}, "Karst writes this format, but does not read it",
                         "open it in a program such as Blender");
    return kind == Import::model    ? describe_model(name)
           : kind == Import::survey ? describe_survey(name)
                                    : describe_script(name);
}

}  // namespace

void info_command(const Options& options) {
    const Json json = describe(options);
    if (options.json) return print_result(json_text(json));
    for (const auto& item : json.items())
        print_result(fmt::format("{}: {}", item.key(), json_text(item.value())));
}

}  // namespace karst
