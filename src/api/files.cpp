// Import, export and maps.
#include "api/handle.hpp"
#include "exchange/export.hpp"
#include "exchange/import.hpp"
#include "recipe/recipe_tables.hpp"
#include "world/slice.hpp"

using namespace karst;

namespace {

ImportOptions import_options_from(const karst_import_options& options) {
    check_reserved(options.reserved);
    if ((options.flags & ~std::uint32_t{KARST_USE_SEED | KARST_SMOOTH_GROUND | KARST_BIG_ENDIAN}) !=
        0)
        fail_argument("flags", "has a bit that this call does not know");
    if (options.seed != 0 && (options.flags & KARST_USE_SEED) == 0)
        fail_argument("seed", "needs KARST_USE_SEED among the flags");
    const auto number = [](double value, double low, double high, const char* name) {
        return value != 0 ? std::optional(within(value, low, high, name)) : std::nullopt;
    };
    const auto text = [](const char* value) {
        return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
    };
    ImportOptions wanted{
        .seed = (options.flags & KARST_USE_SEED) != 0 ? std::optional(options.seed) : std::nullopt,
        .recipe = text(options.recipe),
        .blocks = text(options.blocks),
        .spacing = number(options.spacing, min_spacing_metres, max_spacing_metres, "spacing"),
        .height = number(options.height, 0, max_height_metres, "height"),
        .exaggerate = number(options.exaggerate, 0, max_exaggeration, "exaggerate"),
        .is_smooth = (options.flags & KARST_SMOOTH_GROUND) != 0,
        .layout = {
            options.size[0], options.size[1],
            (options.flags & KARST_BIG_ENDIAN) != 0 ? std::endian::big : std::endian::little}};
    if (const VoxelPos corner = voxel_from(options.at, "at"); corner != VoxelPos{})
        wanted.corner = corner;
    for (std::size_t side = 0; side < 2 && (options.size[0] != 0 || options.size[1] != 0); ++side)
        within(options.size[side], 1, Heightmap::max_side, "size");
    if (options.encoding != nullptr) wanted.layout.encoding = encoding_named(options.encoding, {});
    if (options.clearance[0] != 0 || options.clearance[1] != 0)
        wanted.clearance = {within(options.clearance[0], 0, 100, "clearance"),
                            within(options.clearance[1], 0, 100, "clearance")};
    return wanted;
}

void give_image(karst_world* world, karst_image* image,
                const std::function<Image(const World&)>& draw) {
    *given(image, "image") = {};
    const World& source = world_in(world);
    world->image = draw(source);
    *image = {reinterpret_cast<const std::uint8_t*>(world->image.pixels.data()), world->image.width,
              world->image.height};
}

}  // namespace

karst_status karst_export(karst_world* world, const char* path, const std::int32_t box[6],
                          const karst_export_options* options, std::int64_t* count,
                          karst_error* error) {
    return guarded(error, [&] {
        const World& source = world_in(world);
        const karst_export_options all = options != nullptr ? *options : karst_export_options{};
        check_reserved(all.reserved);
        within(all.flags, 0, 2 * KARST_PRINT_LIQUIDS - 1, "flags");
        const auto has = [&](std::uint32_t flags) { return (all.flags & flags) != 0; };
        const auto number = [](double value, double low, double high, const char* name) {
            return value != 0 ? within(value, low, high, name) : 0;
        };
        within(all.tile, 0, 1 << 20, "tile");
        std::int64_t total = 0;
        export_box(source,
                   {.box = box_from(box),
                    .path = given(path, "path"),
                    .bakes_light = has(KARST_BAKE_LIGHT),
                    .is_local = has(KARST_LOCAL),
                    .tolerance = within(all.simplify, 0, 16, "simplify"),
                    .tile = all.tile,
                    .progress = world->progress.begin(),
                    .fit = number(all.fit, ExportOptions::min_fit, ExportOptions::max_fit, "fit"),
                    .triangles = static_cast<std::size_t>(
                        number(static_cast<double>(all.triangles), ExportOptions::min_triangles,
                               ExportOptions::max_triangles, "triangles")),
                    .is_surface = has(KARST_SURFACE),
                    .is_compressed = has(KARST_COMPRESS),
                    .is_print = has(KARST_PRINT | KARST_CAST),
                    .is_cast = has(KARST_CAST),
                    .has_liquids = has(KARST_PRINT_LIQUIDS),
                    .nozzle = number(all.nozzle, ExportOptions::min_nozzle,
                                     ExportOptions::max_nozzle, "nozzle")},
                   [&](const Exported& file) { total += file.count; });
        tell(count, total);
    });
}

karst_status karst_import(const char* path, const char* output, const karst_import_options* options,
                          karst_progress progress, void* user, char* notes, std::size_t capacity,
                          karst_error* error) {
    return guarded(error, [&] {
        const std::span<char> room(notes, notes != nullptr ? capacity : 0);
        if (!room.empty()) room[0] = '\0';
        const karst_import_options all = options != nullptr ? *options : karst_import_options{};
        ProgressReporter reporter;
        reporter.set(progress, user);
        ImportOptions wanted = import_options_from(all);
        wanted.file = given(path, "path");
        wanted.output = given(output, "output");
        wanted.progress = reporter.begin();
        ThreadPool jobs(
            static_cast<int>(within(all.threads, 0, ThreadPool::max_threads, "threads")));
        std::string lines;
        for (const std::string& note : import_file(wanted, jobs)) lines += note + "\n";
        if (!room.empty()) copy_text(lines, room);
    });
}

karst_status karst_map(karst_world* world, const std::int32_t box[6], std::int32_t scale,
                       karst_image* image, karst_error* error) {
    return guarded(error, [&] {
        within(scale, 1, 4096, "scale");
        give_image(world, image,
                   [&](const World& source) { return draw_map(source, box_from(box), scale); });
    });
}

karst_status karst_slice(karst_world* world, const std::int32_t box[6], std::int32_t axis,
                         karst_image* image, karst_error* error) {
    return guarded(error, [&] {
        within(axis, 0, 2, "axis");
        give_image(world, image,
                   [&](const World& source) { return draw_slice(source, box_from(box), axis); });
    });
}
