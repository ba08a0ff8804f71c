// The commands that ask about the terrain.
#include <fmt/core.h>

#include "core/text.hpp"
#include "game/commands.hpp"
#include "world/locate.hpp"
#include "world/queries.hpp"
#include "world/recipe_queries.hpp"

namespace karst::commands {
namespace {

/// A cube's normal is printed in whole numbers.
Json component(double value) {
    return value == std::floor(value) ? Json(static_cast<int>(value)) : Json(rounded(value));
}

}  // namespace

Outcome get(Console& console, Arguments& args) {
    const VoxelPos voxel = args.voxel();
    args.finish();
    World& world = console.world();
    return once_resident(console, VoxelBox{voxel, voxel}, [&world, voxel] {
        const Stain stain = world.stain_at(voxel);
        const MaterialInfo& info = world.materials()[world.at(voxel)];
        Json answer{{"material", info.plain_name()}};
        for (const std::string_view state : split(info.states(), ","))
            answer["state"][std::string(state.substr(0, state.find('=')))] =
                state.substr(state.find('=') + 1);
        answer["stain"] = stain == Stain::none ? Json() : Json(color_text(color_of(stain)));
        return answer;
    });
}

Outcome light(Console& console, Arguments& args) {
    const VoxelPos voxel = args.voxel();
    args.finish();
    const VoxelBox near = VoxelBox{voxel, voxel}.grown(max_light);
    return answer_meanwhile(
        console, VoxelBox{near.min, {near.max.x, world_limit, near.max.z}},
        [&world = console.world(), voxel](const Unfinished&) {
            const Light levels = world.lighting().at(voxel);
            return Json{{"r", levels[0]}, {"g", levels[1]}, {"b", levels[2]}, {"sky", levels[3]}};
        });
}

Outcome surface(Console& console, Arguments& args) {
    glm::dvec2 place;
    for (int axis = 0; axis < 2; ++axis) place[axis] = args.coordinate(2 * axis) + 0.5;
    args.finish();
    return answer_meanwhile(
        console, {}, [&recipe = console.world().recipe(), place](const Unfinished&) {
            const ColumnSurface found = SurfaceFinder(recipe).find({&place, 1})[0];
            Json answer{
                {"height", found.height ? Json(rounded(*found.height)) : Json()},
                {"material", found.height ? Json(recipe.materials[found.material].name) : Json()},
                {"water", found.water ? Json(*found.water) : Json()},
                {"biome", found.biome ? Json(recipe.biomes[*found.biome].name) : Json()}};
            if (recipe.waters)
                answer["flow"] = found.current
                                     ? Json{rounded(found.current->x), rounded(found.current->y)}
                                     : Json();
            return answer;
        });
}

Outcome field(Console& console, Arguments& args) {
    const NodeId node = require_field(console.world().recipe(), args.word());
    const VoxelPos voxel = args.voxel();
    args.finish();
    return answer_meanwhile(
        console, {}, [&world = console.world(), node, voxel](const Unfinished&) {
            double value = 0;
            sample_field(world, node, [&](std::size_t) { return corner_of(voxel) + 0.5; },
                         {&value, 1});
            return Json{{"value", value + 0.0}};
        });
}

Outcome nearest(Console& console, Arguments& args) {
    const std::string name = args.rest();
    const Vec3 feet = console.player().body.feet;
    return answer_meanwhile(
        console, {}, [&world = console.world(), name, feet](const Unfinished& unfinished) {
            const std::optional<Vec3> found = locate(world, name, feet, unfinished);
            return Json{{"position", found ? position(*found) : Json()}};
        });
}

Outcome count(Console& console, Arguments& args) {
    const VoxelBox box = args.box();
    args.finish();
    World& world = console.world();
    return answer_meanwhile(console, box, [&world, box](const Unfinished& unfinished) {
        const std::vector<std::int64_t> counts = count_voxels(world, box, unfinished);
        std::map<std::string, std::int64_t> by_name;
        for (std::size_t i = 0; i < counts.size(); ++i) {
            if (counts[i] > 0)
                by_name[std::string(world.materials()[static_cast<Material>(i)].plain_name())] +=
                    counts[i];
        }
        return Json(by_name);
    });
}

Outcome hash(Console& console, Arguments& args) {
    const VoxelBox box = args.box();
    args.finish();
    return answer_meanwhile(
        console, box, [&world = console.world(), box](const Unfinished& unfinished) {
            return Json{{"hash", fmt::format("{:016x}", hash_voxels(world, box, unfinished))}};
        });
}

Outcome ray(Console& console, Arguments& args) {
    const Vec3 origin = args.point();
    Vec3 direction{};
    for (int axis = 0; axis < 3; ++axis) direction[axis] = args.number(-any_size, any_size);
    const double reach = args.number(0, max_ray_reach);
    args.finish();
    if (direction == Vec3(0)) args.fail("the direction is 0 0 0");
    return answer_meanwhile(
        console, Sphere{origin, reach + 4}, [=, &world = console.world()](const Unfinished&) {
            const auto hit = raycast(world, origin, direction, reach);
            if (!hit) return Json{{"hit", nullptr}};
            return Json{
                {"hit", {hit->voxel.x, hit->voxel.y, hit->voxel.z}},
                {"normal",
                 {component(hit->normal.x), component(hit->normal.y), component(hit->normal.z)}},
                {"distance", rounded(hit->distance)}};
        });
}

}  // namespace karst::commands
