#include "view/world_frame.hpp"

namespace karst {

bool is_in_the_open(const ChunkSource& world, Vec3 eye) {
    // The near plane's corners reach this far, and would show what is behind a surface within that.
    constexpr double clearance = 0.2;
    VoxelReader reader(world);
    if (VoxelBox{voxel_at(eye - clearance), voxel_at(eye + clearance)}.any_of(
            [&](VoxelPos p) { return world.materials().hides_faces(reader.at(p)); }))
        return false;
    const VoxelPos cell = voxel_at(eye - 0.5);
    double depth = 0;
    VoxelBox{cell, cell.moved(1, 1, 1)}.for_each([&](VoxelPos p) {
        const Vec3 share = 1.0 - glm::abs(corner_of(p) + 0.5 - eye);
        depth += share.x * share.y * share.z * depth_of(reader.voxel(p).density);
    });
    return !world.materials().has_smooth() || depth < -2 * clearance;
}

Frame frame_in(const World& world, const ChunkSource& terrain, std::vector<Camera> cameras) {
    const bool is_open = std::ranges::all_of(
        cameras, [&](const Camera& camera) { return is_in_the_open(terrain, camera.eye); });
    Frame frame{.cameras = std::move(cameras),
                .occlusion = is_open,
                .hour = world.simulation().hour(),
                .atmosphere = world.recipe().atmosphere};
    if (const std::optional<Material> liquid = world.recipe().far_liquid()) {
        frame.sea = world.materials()[*liquid].top.color;
        frame.sea_glows = world.materials()[*liquid].emits();
    }
    frame.has_polished_rock = world.materials().has_polished_rock();
    const Material round_eye = terrain.at(voxel_at(frame.cameras[0].eye));
    if (world.materials().is_liquid(round_eye))
        frame.liquid = world.materials()[round_eye].side.color;
    return frame;
}

}  // namespace karst
