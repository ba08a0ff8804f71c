#include "exchange/import.hpp"

#include <fmt/format.h>

#include <glm/common.hpp>

#include "core/embedded.hpp"
#include "core/text.hpp"
#include "exchange/export.hpp"
#include "formats/toml_reader.hpp"
#include "recipe/height_repair.hpp"
#include "recipe/passage_table.hpp"
#include "recipe/recipe_looks.hpp"
#include "recipe/recipe_tables.hpp"
#include "recipe/survey_gaps.hpp"
#include "world/names.hpp"
#include "world/outputs.hpp"
#include "world/world_copy.hpp"

namespace karst {

std::span<const EmbeddedFile> embedded_templates();

namespace {

using Notes = std::vector<std::string>;

std::string_view template_named(std::string_view name) {
    const std::span<const EmbeddedFile> files = embedded_templates();
    return std::ranges::find(files, name, &EmbeddedFile::name)->bytes;
}

/// A recipe's lines for where players start.
std::string spawn_at(Vec3 feet, YawPitch look, bool flying) {
    return fmt::format(
        "\n[spawn]\nat = [{:.2f}, {:.2f}, {:.2f}]\nlook = [{:.0f}, {:.0f}]\nflying = {}\n", feet.x,
        feet.y, feet.z, look.yaw + 0.0, look.pitch + 0.0, flying);
}

/// A place near the middle, gentle enough to stand on, from which the land falls away the best.
std::pair<Vec3, YawPitch> find_lookout(const Heightmap& map, Vec3 scale) {
    const auto point_at = [&](int x, int z) {
        return Vec3(x + 0.5,
                    map.values[static_cast<std::size_t>(std::clamp(z, 0, map.depth - 1)) *
                                   map.width +
                               std::clamp(x, 0, map.width - 1)],
                    z + 0.5) *
               scale;
    };
    std::pair best(point_at(map.width / 2, map.depth / 2), YawPitch{0, -5});
    double most = 0;
    const int stride = 1 + std::max(map.width, map.depth) / 512;
    for (int z = map.depth / 4; z <= map.depth * 3 / 4; z += stride) {
        for (int x = map.width / 4; x <= map.width * 3 / 4; x += stride) {
            const Vec3 here = point_at(x, z);
            for (const auto& [east, south] : {std::pair{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
                const auto fall = [&, dx = east, dz = south](int samples) {
                    const Vec3 direction = point_at(x + dx * samples, z + dz * samples) - here;
                    return -direction.y / std::hypot(direction.x, direction.z);
                };
                const double view =
                    std::min({-fall(-1), fall(1), fall(2), fall(4), fall(8), fall(16), fall(32)});
                if (view > most && std::max(fall(1), -fall(-1)) < 0.6)
                    std::tie(best, most) = std::pair(
                        std::pair(here, YawPitch{YawPitch::along({east, 0, south}).yaw, -8}), view);
            }
        }
    }
    return best;
}

std::string heightmap_recipe(const ImportOptions& options, std::string_view bytes,
                             const std::string& name, Notes& notes) {
    Heightmap map = read_heightmap(bytes, options.file, options.layout);
    if (options.height && !map.white)
        throw InputError({"--height"}, "this file's heights are in metres already",
                         "leave it out, or give --exaggerate");
    if (const auto voids =
            std::ranges::count_if(map.values, [](float value) { return std::isnan(value); });
        voids > 0)
        notes.push_back(fmt::format(
            "samples with no data ({} of them) are filled in from those round them", voids));
    fill_voids(map);
    const double white_metres = options.height.value_or(default_white_metres);
    const double scale =
        (map.white ? white_metres / *map.white : 1) * options.exaggerate.value_or(1);
    const auto spacing = [&](double own) {
        return std::clamp(options.spacing.value_or(std::round(own * 1000) / 1000),
                          min_spacing_metres, max_spacing_metres);
    };
    const double spacing_x = spacing(map.spacing_x), spacing_z = spacing(map.spacing_z),
                 width = map.width * spacing_x, depth = map.depth * spacing_z;
    if (!options.spacing && extension_of(options.file) == ".asc")
        notes.push_back(
            fmt::format("its cell size is taken to be in {}; if it is not, give --spacing METRES",
                        map.is_in_degrees ? "degrees" : "metres"));
    if (!options.spacing &&
        options.layout.encoding.value_or(Encoding::brightness) != Encoding::brightness &&
        map.spacing_x == 1)
        notes.emplace_back(
            "a tile does not say how wide it is, so its samples are 1 m apart; give --spacing "
            "METRES");
    const auto [lowest, highest] = std::ranges::minmax(map.values);
    const double low = lowest * scale, high = highest * scale;
    if (std::max({width, depth, -low, high}) > world_limit / 2.0)
        throw InputError({options.file},
                         fmt::format("it would span more than the limit of {} m", world_limit / 2),
                         "give a smaller --spacing or --exaggerate");
    notes.push_back(
        fmt::format("its {} x {} samples cover x from 0 to {:.0f} and z from 0 to {:.0f}, at "
                    "heights from {:.0f} to {:.0f}",
                    map.width, map.depth, width, depth, low, high));

    std::string table = fmt::format("file = {}\nspacing = [{}, {}]\nexaggerate = {}\nsmooth = {}\n",
                                    toml_string(name), spacing_x, spacing_z,
                                    options.exaggerate.value_or(1), options.is_smooth);
    if (map.white) table += fmt::format("height = {}\n", white_metres);
    if (options.layout.width > 0) table += fmt::format("size = [{}, {}]\n", map.width, map.depth);
    if (options.layout.order == std::endian::big) table += "big_endian = true\n";

    if (options.layout.encoding)
        table += fmt::format("encoding = \"{}\"\n",
                             encoding_names[static_cast<std::size_t>(*options.layout.encoding)]);
    const auto [start, look] = find_lookout(map, {spacing_x, scale, spacing_z});
    return fmt::format(fmt::runtime(template_named("heightmap")), fmt::arg("table", table),
                       fmt::arg("width", width), fmt::arg("depth", depth), fmt::arg("lowest", low),
                       fmt::arg("highest", high),
                       fmt::arg("shape", options.is_smooth ? "smooth" : "cube"),
                       fmt::arg("stone", options.is_smooth ? "rock" : "stone")) +
           spawn_at(start, look, false);
}

std::string survey_recipe(const ImportOptions& options, std::string_view bytes,
                          const std::string& name, Notes& notes) {
    CaveSurvey survey = read_survex(bytes, options.file);
    fill_section_gaps(survey);
    PassageSizes sizes;
    sizes.least = options.clearance.value_or(sizes.least);
    // The roomiest of the long, level legs, with a leaning to those at an entrance.
    const auto ring = [&](std::uint32_t station) {
        return PassageTable::ring_at(survey.stations[station], sizes);
    };
    const auto [first, second] = *std::ranges::max_element(survey.legs, {}, [&](const auto& leg) {
        const Vec3 direction = ring(leg[1]).middle - ring(leg[0]).middle;
        return std::min(std::hypot(direction.x, direction.z), 12.0) - 4 * std::abs(direction.y) +
               2 * std::min({ring(leg[0]).half_width, ring(leg[0]).half_height,
                             ring(leg[1]).half_width, 5.0}) +
               (survey.stations[leg[0]].is_entrance ? 10 : 0);
    });
    // A national grid's numbers are too large for other programs' floats.
    const Vec3 position = survey.stations[first].position;
    const Vec3 origin = std::max(std::abs(position.x), std::abs(position.z)) < 10000
                            ? Vec3(0)
                            : glm::round(position * Vec3(1e-3, 0, 1e-3)) * 1000.0 + 0.0;
    (void)PassageTable(survey, sizes, origin, options.file);
    notes.push_back(fmt::format(
        "its {} legs make {:.0f} m of passage; {} surface legs and {} splays are left out",
        survey.legs.size(), survey.length(), survey.surface_legs, survey.splays));
    if (origin != Vec3(0))
        notes.push_back(
            fmt::format("the world's origin is at {:.0f} east and {:.0f} north in the survey",
                        origin.x, -origin.z));
    const std::string table = fmt::format(
        "file = {}\norigin = [{}, 0, {}]\nsize = [{}]\nclearance = [{}]\n", toml_string(name),
        origin.x, origin.z, fmt::join(sizes.usual, ", "), fmt::join(sizes.least, ", "));
    const PassageTable::Ring start = ring(first);
    return fmt::format(fmt::runtime(template_named("survey")), fmt::arg("table", table)) +
           spawn_at(start.middle - origin - Vec3(0, start.half_height - 0.3, 0),
                    {YawPitch::along(ring(second).middle - start.middle).yaw, 0}, false);
}

/// A world can be given smooth materials only if its recipe has one. This is a recipe's lines for
/// the first of the model's, written afresh, since the file's own text is not to be trusted.
std::string smooth_material_of(const Model& model, const std::string& file) {
    MaterialTable with_rock;
    with_rock.add({.name = "#", .shape = Shape::smooth});
    try {
        for (const MaterialInfo& info : read_additions(
                 model.is_own ? model.palette : std::vector<MaterialText>(), with_rock)) {
            if (info.shape == Shape::smooth)
                return fmt::format("\n[materials]\n{} = {}\n", toml_string(info.name),
                                   text_of(info).definition);
        }
    } catch (const InputError& error) {
        throw InputError({file}, error.cause(), error.remedy());
    }
    return "";
}

Notes import_model(const ImportOptions& options, ThreadPool& jobs) {
    Model model = read_model(read_file(options.file, max_import_bytes), options.file);
    Notes notes = model.notes;
    const VoxelPos size = model.voxels.size(), corner = options.corner.value_or(VoxelPos{});
    const Vec3 middle = corner_of(corner) + corner_of(size) * Vec3(0.5, 0.4, 0.5);
    const Vec3 away = Vec3(0.42, 0.36, 0.83) * (0.75 * glm::length(corner_of(size)) + 2);
    constexpr double eye_height = 1.6;
    const SavedPlayer start{
        glm::clamp(middle + away - Vec3(0, eye_height, 0), -1.0 * world_limit, 1.0 * world_limit),
        YawPitch::along(-away), true};
    const std::string name = printable(Path(options.file).filename().string(), 200);
    World world(options.recipe ? load_recipe(*options.recipe, options.seed)
                               : read_recipe(name,
                                             std::string(template_named("model")) +
                                                 smooth_material_of(model, options.file) +
                                                 spawn_at(start.feet, start.look, true),
                                             {}, options.seed),
                jobs, {.history_bytes = 0, .progress = options.progress});
    for (const Warning& warning : world.recipe().warnings) notes.push_back(warning.text());
    BlockTable blocks = blocks_for(options.file, world.recipe());
    if (options.blocks)
        blocks.add_file(read_file(*options.blocks, Recipe::max_bytes), *options.blocks);
    Pasted pasted;
    try {
        pasted = paste(world, PendingPaste(world, std::move(model), blocks, corner, true));
    } catch (const InputError& error) {
        throw InputError(error.where().file.empty() ? Location{options.file} : error.where(),
                         error.cause(), error.remedy());
    }
    if (pasted.changed == 0 && !options.recipe)
        throw InputError({options.file}, "the model is empty", "check that it is the right file");
    world.authority().remember(start);
    (void)save_as(world, options.output);
    notes.push_back(fmt::format("its {} voxels lie in a box of {} x {} x {}, from {},{},{}",
                                pasted.changed, size.x, size.y, size.z, corner.x, corner.y,
                                corner.z));
    for (const auto& [block, count] : pasted.unknown)
        notes.push_back(fmt::format("unknown block {} ({} of them) is kept by that name, as a cube",
                                    block, count));
    if (!pasted.unknown.empty())
        notes.emplace_back("a file given with --blocks can say what those are");
    return notes;
}

void check_option(const char* flag, bool is_given, bool applies, const char* what) {
    if (is_given && !applies)
        throw InputError({flag}, fmt::format("this is only for {}", what), "leave it out");
}

void refuse_idle_options(const ImportOptions& options, Import kind) {
    const bool is_model = kind == Import::model, is_heightmap = kind == Import::heightmap;
    check_option("--recipe", options.recipe.has_value(), is_model, "a model");
    check_option("--at", options.corner.has_value(), is_model, "a model");
    check_option("--blocks", options.blocks.has_value(),
                 is_model && extension_of(options.file) != ".vox", "a schematic");
    check_option("--spacing", options.spacing.has_value(), is_heightmap, "a heightmap");
    check_option("--height", options.height.has_value(), is_heightmap, "a heightmap");
    check_option("--exaggerate", options.exaggerate.has_value(), is_heightmap, "a heightmap");
    check_option("--smooth", options.is_smooth, is_heightmap, "a heightmap");
    refuse_idle_layout(options.file, options.layout);
    check_option("--clearance", options.clearance.has_value(), kind == Import::survey, "a survey");
}

}  // namespace

void refuse_idle_layout(const std::string& file, const HeightmapLayout& layout) {
    check_option("--size", layout.width > 0, names_raw(file), "a RAW heightmap");
    check_option("--big-endian", layout.order == std::endian::big, names_raw(file),
                 "a RAW heightmap");
    check_option("--encoding", layout.encoding.has_value(), names_picture(file),
                 "a PNG or TIFF heightmap");
}

std::optional<Import> kind_of_import(const std::string& file) {
    if (names_model(file)) return Import::model;
    if (names_heightmap(file)) return Import::heightmap;
    return extension_of(file) == ".3d" ? std::optional(Import::survey) : std::nullopt;
}

std::vector<std::string> import_file(const ImportOptions& options, ThreadPool& jobs) {
    const std::optional<Import> kind = kind_of_import(options.file);
    if (!kind)
        throw InputError({options.file}, "Karst does not import that format",
                         fmt::format("give {}", importable_files));
    refuse_idle_options(options, *kind);
    const bool writes_recipe = extension_of(options.output) == ".toml" && kind != Import::model;
    writes_recipe ? check_can_write(options.output, IfExists::refuse)
                  : check_new_world_name(options.output);
    if (kind == Import::model) return import_model(options, jobs);

    const Path folder = std::filesystem::absolute(options.output).parent_path();
    const Path own = Path(options.file).filename();
    const std::string name =
        writes_recipe ? (std::filesystem::proximate(
                             std::filesystem::absolute(options.file).parent_path(), folder) /
                         own)
                            .lexically_normal()
                            .generic_string()
                      : printable(own.string(), SIZE_MAX);
    if (printable(name, SIZE_MAX) != name)
        throw InputError({options.file}, "a recipe cannot spell that name", "rename the file");
    WorldSource source{name};
    source.assets[name] = FileBytes(read_file(options.file, max_import_bytes));
    const std::string_view bytes = source.assets[name].view();
    options.progress("importing", 0);
    Notes notes;
    source.recipe =
        fmt::format("seed = {}\n", options.seed.value_or(0)) +
        (kind == Import::heightmap ? heightmap_recipe : survey_recipe)(options, bytes, name, notes);
    // A recipe file keeps the true path, which compiling takes out for a saved world.
    const std::string text = source.recipe;
    options.progress("importing", 0.5);
    const Recipe recipe = read_recipe(std::move(source), folder);
    options.progress("importing", 1);
    writes_recipe ? write_file(options.output, text, IfExists::refuse)
                  : WorldFile::create(options.output, recipe.source);
    return notes;
}

void save_model(const Model& model, const Path& path, ThreadPool& jobs) {
    World scratch(
        read_recipe("model", std::string(template_named("model")) + smooth_material_of(model, ""),
                    {}, {}),
        jobs, {.history_bytes = 0});
    if (paste(scratch, PendingPaste(scratch, model, {}, {}, true)).changed == 0)
        throw InputError({}, "the clipboard holds only air", "copy something else");
    export_box(scratch, {.box = model.voxels.box(), .path = path}, [](const Exported&) {});
}

}  // namespace karst
