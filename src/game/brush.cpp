#include "game/brush.hpp"

namespace karst {

Region Brush::region(Tool tool, Vec3 point, Vec3 direction) const {
    if (tool == Tool::blast) return Sphere{point, radius + 2};
    const double backed_off = std::max(radius - 1.25, 0.0);
    const Vec3 centre = point + direction * (tool == Tool::dig   ? -backed_off
                                             : tool == Tool::add ? backed_off
                                                                 : 0);
    if (!boxy) return Sphere{centre, radius};
    return VoxelBox{voxel_at(centre - radius + 0.5), voxel_at(centre + radius - 0.5)};
}

Edit edit_of(Tool tool, const Region& region, Material material, const Recipe& recipe, double y) {
    using Mode = Edit::Mode;
    constexpr std::array modes = {Mode::put,     Mode::put,   Mode::add,   Mode::smooth,
                                  Mode::flatten, Mode::paint, Mode::stain, Mode::blast};
    const bool builds = tool == Tool::blocks || tool == Tool::add || tool == Tool::paint;
    return {region, builds ? material : empty_material(recipe, y),
            modes[static_cast<std::size_t>(tool)]};
}

Material empty_material(const Recipe& recipe, double y) {
    // A flood with dry places or other liquids under it is left to flow into what is dug.
    return recipe.sea && recipe.floods.size() == 1 && recipe.tape[recipe.sea->where].value > 0 &&
                   y < recipe.sea->y + 1
               ? recipe.sea->material
               : Material::air;
}

Vec3 broad_normal(const ChunkSource& world, const RayHit& hit, double radius) {
    VoxelReader reader(world);
    Vec3 away_from_rock = hit.normal;
    VoxelBox{hit.voxel, hit.voxel}.grown(static_cast<int>(radius)).for_each([&](VoxelPos p) {
        const Vec3 offset = corner_of(p) - corner_of(hit.voxel);
        if (glm::length(offset) <= radius)
            away_from_rock -= offset * depth_of(reader.voxel(p).density);
    });
    return glm::length(away_from_rock) > 0.1 ? glm::normalize(away_from_rock) : Vec3(0, 1, 0);
}

}  // namespace karst
