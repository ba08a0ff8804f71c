// import and export.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/flags.hpp"
#include "cli/open_world.hpp"
#include "cli/terminal.hpp"
#include "core/interrupt.hpp"
#include "exchange/export.hpp"
#include "exchange/import.hpp"
#include "net/key_file.hpp"
#include "recipe/recipe_tables.hpp"

namespace karst {
namespace {

std::optional<double> number_of(const std::string& flag, const std::optional<std::string>& value,
                                const std::string& form, double low, double high) {
    if (!value) return std::nullopt;
    return read_flag(flag, *value, form, [&](Arguments& args) { return args.number(low, high); });
}

/// Ctrl-C then fails the command, which takes its unfinished file away.
Progress interruptible_progress() {
    catch_interrupts();
    return [show = terminal_progress()](std::string_view task, double done) {
        if (is_interrupted())
            throw Error({}, "interrupted; no unfinished file is left", "run it again");
        show(task, done);
    };
}

}  // namespace

void import_command(const Options& options) {
    ImportOptions wanted{
        .file = options.world,
        .output = options.output,
        .seed = seed_of(options),
        .recipe = options.base,
        .blocks = options.blocks,
        .spacing = number_of("--spacing", options.spacing, "METRES", min_spacing_metres,
                             max_spacing_metres),
        .height = number_of("--height", options.height, "METRES", 0, max_height_metres),
        .exaggerate = number_of("--exaggerate", options.exaggerate, "FACTOR", 0, max_exaggeration),
        .is_smooth = options.smooth,
        .layout = heightmap_layout_of(options)};
    wanted.progress = interruptible_progress();
    if (options.at)
        wanted.corner =
            read_flag("--at", *options.at, "X,Y,Z", [](Arguments& args) { return args.voxel(); });
    if (options.clearance)
        wanted.clearance = read_flag("--clearance", *options.clearance, "WxH", [](Arguments& args) {
            return std::array{args.number(0, 100), args.number(0, 100)};
        });
    ThreadPool jobs(threads_of(options));
    const std::vector<std::string> notes = import_file(wanted, jobs);
    forget_invite_keys(options.output);
    fmt::print(stderr, "Made {} from {}\n", options.output, options.world);
    for (const std::string& note : notes) fmt::print(stderr, "  {}\n", note);
}

void export_command(const Options& options) {
    ExportOptions wanted{
        .box = box_of(options).value(),
        .path = options.output,
        .bakes_light = options.light,
        .is_local = options.local,
        .tolerance = number_of("--simplify", options.simplify, "METRES", 0, 16).value_or(0),
        .fit = number_of("--fit", options.fit, "MM", ExportOptions::min_fit, ExportOptions::max_fit)
                   .value_or(0),
        .is_surface = options.surface,
        .is_compressed = options.compress,
        .is_print = options.print || options.cast,
        .is_cast = options.cast,
        .has_liquids = options.liquids,
        .nozzle = number_of("--nozzle", options.nozzle, "MM", ExportOptions::min_nozzle,
                            ExportOptions::max_nozzle)
                      .value_or(0)};
    if (options.triangles)
        wanted.triangles = read_flag("--triangles", *options.triangles, "N", [](Arguments& args) {
            return args.integer(ExportOptions::min_triangles, ExportOptions::max_triangles);
        });
    if (options.tile)
        wanted.tile = read_flag("--tile", *options.tile, "N",
                                [](Arguments& args) { return args.integer(1, 1 << 20); });
    if (options.shard) {
        if (!options.tile)
            throw InputError({"--shard"}, "there are no tiles to share out", "add --tile N");
        std::tie(wanted.shard, wanted.shards) =
            read_flag("--shard", *options.shard, "I/K", [](Arguments& args) {
                const int shard = args.integer(0, 1 << 20), shards = args.integer(1, 1 << 20);
                if (shard > shards)
                    args.fail(fmt::format("there is no shard {} of {}", shard, shards));
                return std::pair(shard, shards);
            });
    }
    check_export(wanted);
    ThreadPool jobs(threads_of(options));
    const OpenWorld world(options, Access::read, jobs, {});
    const VoxelBox near = wanted.box.grown(2 * chunk_edge);
    world->catch_up(
        {near.min,
         {near.max.x, options.light || options.surface || options.cast ? world_limit : near.max.y,
          near.max.z}});
    wanted.progress = interruptible_progress();
    export_box(*world, wanted, [](const Exported& file) {
        const auto& [low, high] = file.box;
        nlohmann::ordered_json line = {
            {"file", file.path.string()},
            {"box", {low.x, low.y, low.z, high.x, high.y, high.z}},
            {extension_of(file.path) == ".vox" || extension_of(file.path) == ".schem" ? "voxels"
                                                                                      : "triangles",
             file.count}};
        if (file.millimetres) {
            const Vec3 size = glm::round(*file.millimetres * 100.0) / 100.0;
            line["millimetres"] = {size.x, size.y, size.z};
        }
        if (const std::optional<PrintChanges>& print = file.print)
            line["changed"] = {{"detail", print->detail},
                               {"joined", print->joined},
                               {"dropped", print->dropped},
                               {"filled", print->filled},
                               {"thickened", print->thickened}};
        print_result(json_text(line));
    });
}

}  // namespace karst
