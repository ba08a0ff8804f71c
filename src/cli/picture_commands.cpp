// shot and map.
#include <nlohmann/json.hpp>

#include "app/shot.hpp"
#include "app/ui/legend.hpp"
#include "cli/flags.hpp"
#include "cli/open_world.hpp"
#include "cli/terminal.hpp"
#include "desktop/displays.hpp"
#include "formats/png.hpp"
#include "game/player.hpp"
#include "world/field_map.hpp"
#include "world/outputs.hpp"
#include "world/recipe_queries.hpp"
#include "world/slice.hpp"

namespace karst {
namespace {

void check_output(const Path& path) {
    std::error_code ignored;
    const std::string extension = extension_of(path);
    if (extension != ".png" && !std::filesystem::is_other(path, ignored)) {
        throw InputError({path}, "the picture is a PNG, and this name does not say so",
                         "give -o a name that ends in .png");
    }
    check_can_write(path);
}

ShotOptions shot_options(const Options& options) {
    ShotOptions shot{.depth_of_field = options.depth_of_field};
    if (options.at)
        shot.eye =
            read_flag("--at", *options.at, "X,Y,Z", [](Arguments& args) { return args.point(); });
    if (options.look) {
        shot.look = read_flag("--look", *options.look, "YAW,PITCH", [](Arguments& args) {
            return YawPitch{args.number(-1e6, 1e6), args.number(-90, 90)};
        });
    }
    if (options.size) {
        shot.size = read_flag("--size", *options.size, "WxH", [](Arguments& args) {
            const auto side = [&] {
                return static_cast<std::uint32_t>(args.integer(1, ShotOptions::max_side));
            };
            return Extent{side(), side()};
        });
    }
    if (options.view) {
        shot.view = read_flag("--view", *options.view, "METRES", [](Arguments& args) {
            return args.number(SceneOptions::min_view, SceneOptions::max_view);
        });
    }
    if (options.time)
        shot.hour = read_flag("--time", *options.time, "HOUR",
                              [](Arguments& args) { return args.number(0, 24); });
    if (options.quality) {
        const auto found =
            std::ranges::find(qualities, lower_case(*options.quality), &Quality::name);
        if (found == qualities.end())
            throw InputError({"--quality"}, "unknown quality " + in_quotes(*options.quality),
                             suggest(*options.quality, {qualities[0].name, qualities[1].name}));
        shot.quality = *found;
    }
    return shot;
}

Image field_picture(const World& world, const std::string& name, const VoxelBox& box, int scale) {
    FieldMap map = draw_field(world, require_field(world.recipe(), name), box, scale);
    std::vector<LegendEntry> legend;
    for (const double part : {1.0, 0.75, 0.5, 0.25, 0.0})
        legend.push_back({fmt::format("{:.4g}", glm::mix(map.range.low, map.range.high, part)),
                          field_color(part)});
    draw_legend(map.image, legend);
    return std::move(map.image);
}

VoxelBox box_round_player(World& world, bool slice, int half) {
    const VoxelPos feet = voxel_at(Player(world).body.feet);
    return (slice ? VoxelBox{feet.moved(-256, -128, 0), feet.moved(255, 127, 0)}
                  : VoxelBox{feet.moved(-half, -1024, -half), feet.moved(half - 1, 1023, half - 1)})
        .clipped(world_box);
}

}  // namespace

void shot_command(const Options& options) {
    ShotOptions wanted = shot_options(options);
    const std::optional<Backend> backend = backend_of(options);
    check_output(options.output);
    ThreadPool jobs(threads_of(options));
    const OpenWorld world(options, Access::read, jobs, {});
    OutputGuard(*world).check(options.output);
    wanted.multiplayer = world.multiplayer();
    const OffscreenDevice device(backend);
    const Shot shot = take_shot(*world, std::bind_front(&OffscreenDevice::make_renderer, &device),
                                wanted, terminal_progress());
    write_file(options.output, encode_png(shot.picture));
    if (!options.json) return;
    print_result(nlohmann::ordered_json{
        {"triangles", shot.frame.triangles},
        {"hidden_triangles", shot.frame.hidden_triangles},
        {"shadow_triangles", shot.frame.shadow_triangles},
        {"draws", shot.frame.draws},
        {"chunks", shot.frame.chunks},
        {"width", shot.picture.width},
        {"height", shot.picture.height},
        {"at", {shot.eye.x, shot.eye.y, shot.eye.z}},
        {"look", {shot.look.yaw, shot.look.pitch}},
        {"view", shot.scene.reach},
        {"renderer", backend_names[static_cast<std::size_t>(device.backend())]},
        {"device", device.name()}}
                     .dump());
}

void map_command(const Options& options) {
    const std::optional<VoxelBox> box = box_of(options);
    std::optional<int> given_scale;
    if (options.scale)
        given_scale = read_flag("--scale", *options.scale, "METRES", [](Arguments& args) {
            return static_cast<int>(args.integer(1, 4096));
        });
    if (given_scale && options.slice)
        throw InputError({"--scale"}, "a slice has a pixel for each voxel",
                         "leave --scale or --slice out");
    if (options.field && options.slice)
        throw InputError({"--field"}, "a slice shows the density", "leave --field or --slice out");
    check_output(options.output);
    ThreadPool jobs(threads_of(options));
    WorldOptions reading;
    reading.progress = terminal_progress();
    const OpenWorld world(options, Access::read, jobs, reading);
    OutputGuard(*world).check(options.output);
    // Biomes are kilometres across.
    const std::vector<Biome>& biomes = world->recipe().biomes;
    const int scale = given_scale.value_or(box || options.slice || biomes.empty() ? 1 : 12);
    const VoxelBox part =
        box ? *box : box_round_player(*world, options.slice, scale == 1 ? 256 : 512 * scale);
    if (options.field)
        return write_file(options.output,
                          encode_png(field_picture(*world, *options.field, part, scale)));
    world->catch_up(part);
    const int thinnest =
        std::min({2, 0, 1}, [&](int a, int b) { return part.size(a) < part.size(b); });
    Image map = options.slice ? draw_slice(*world, part, thinnest)
                : scale == 1  ? draw_map(*world, part)
                              : draw_overview(*world, part, scale);
    std::vector<LegendEntry> legend;
    for (const Biome& biome : biomes) legend.push_back({biome.name, biome.color});
    if (!options.slice) draw_legend(map, legend);
    write_file(options.output, encode_png(map));
}

}  // namespace karst
