#include "app/ui/legend.hpp"
#include "cli/flags.hpp"
#include "cli/open_world.hpp"
#include "cli/terminal.hpp"
#include "formats/png.hpp"
#include "game/player.hpp"
#include "world/field_map.hpp"
#include "world/outputs.hpp"
#include "world/recipe_queries.hpp"
#include "world/slice.hpp"

namespace karst {
namespace {

Image field_picture(const World& world, const std::string& name, const VoxelBox& box, int scale,
                    bool has_grid) {
    FieldMap map = draw_field(world, require_field(world.recipe(), name), box, scale);
    if (has_grid) draw_grid(map.image, box.min, scale);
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

void map_command(const Options& options) {
    const std::optional<VoxelBox> box = box_of(options);
    const std::optional<int> given_scale = scale_of(options);
    if (options.grid && options.slice)
        throw InputError({"--grid"}, "a slice has no coordinates", "leave --grid or --slice out");
    if (given_scale && options.slice)
        throw InputError({"--scale"}, "a slice has a pixel for each voxel",
                         "leave --scale or --slice out");
    if (options.field && options.slice)
        throw InputError({"--field"}, "a slice shows the density", "leave --field or --slice out");
    check_picture_output(options.output);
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
        return write_file(options.output, encode_png(field_picture(*world, *options.field, part,
                                                                   scale, options.grid)));
    world->catch_up(part);
    const int thinnest =
        std::min({2, 0, 1}, [&](int a, int b) { return part.size(a) < part.size(b); });
    Image map = options.slice ? draw_slice(*world, part, thinnest) : draw_map(*world, part, scale);
    if (options.grid) draw_grid(map, part.min, scale);
    std::vector<LegendEntry> legend;
    for (const Biome& biome : biomes) legend.push_back({biome.name, biome.color});
    if (!options.slice) draw_legend(map, legend);
    write_file(options.output, encode_png(map));
}

}  // namespace karst
