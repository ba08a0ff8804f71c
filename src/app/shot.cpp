#include "app/shot.hpp"

#include "game/player.hpp"

namespace karst {

Shot take_shot(World& world, const Gpu& gpu, const ShotOptions& options, const Progress& progress) {
    const std::optional<Player> player = options.eye ? std::nullopt : std::optional<Player>(world);
    const Vec3 eye = player ? player->eye() : options.eye.value_or(Vec3(0));
    const Look look = options.look.value_or(player ? player->look : Look{});

    Renderer renderer(gpu, world.materials());
    Scene scene(world, {.view = std::min(options.view, options.quality.view),
                        .mesh_bytes = std::size_t{1} << 30,
                        .frame_bytes = SIZE_MAX});
    scene.load(
        {eye, look.forward()},
        [&](std::vector<MeshChange> changes) { renderer.apply(std::move(changes)); }, progress);
    const Camera camera =
        Camera::looking(eye, look, options.fov, 1.0 * options.size.width / options.size.height);
    Frame frame = frame_in(world, camera);
    frame.reach = scene.stats().reach;
    frame.max_triangles = options.quality.triangles;
    frame.hour = options.hour;
    // From inside something there is no light to get used to.
    if (!world.materials()[world.at(voxel_at(eye))].is_opaque())
        frame.eye =
            Adaptation::settled(world.lighting().at(voxel_at(eye)), frame.atmosphere, frame.hour);
    if (options.depth_of_field) {
        const auto seen = cast_ray(world, eye, look.forward(), options.view);
        frame.focus = std::max(seen ? seen->distance : options.view, 0.3);
    }
    Renderer::Snapshot snapshot = renderer.snapshot(frame, options.size);
    return {std::move(snapshot.views[0]), eye, look, snapshot.stats, scene.stats()};
}

}  // namespace karst
