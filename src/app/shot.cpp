#include "app/shot.hpp"

#include "app/effects/avatars.hpp"
#include "app/effects/glows.hpp"
#include "app/effects/treasure_models.hpp"
#include "game/player.hpp"

namespace karst {
namespace {

void add_treasure_and_friends(const World& world, const MultiplayerSession* multiplayer,
                              Frame& frame) {
    std::vector<Glow> glows;
    for (const Treasure& treasure :
         TreasureMap(world).within(frame.cameras[0].eye, std::min(treasure_sight, frame.reach))) {
        if (!world.simulation().finds().contains(treasure.voxel))
            draw_treasure(treasure, world, frame, glows);
    }
    if (multiplayer != nullptr) {
        Avatars avatars(world);
        avatars.advance(multiplayer->friends(), 0);
        avatars.add_to(frame, glows, true);
    }
    light_with(std::move(glows), world, frame);
}

}  // namespace

Shot take_shot(World& world, const RendererMaker& make_renderer, const ShotOptions& options,
               const Progress& progress) {
    // The light of what is in view depends on a little more.
    const Vec3 centre = options.eye.value_or(world.saved_player().value_or(SavedPlayer{}).feet);
    const VoxelBox seen = bounds_of(Sphere{centre, options.view + 3 * chunk_edge});
    world.catch_up({seen.min, {seen.max.x, world_limit, seen.max.z}});
    const std::optional<Player> player = options.eye ? std::nullopt : std::optional<Player>(world);
    const Vec3 eye = player ? player->eye() : options.eye.value_or(Vec3(0));
    const YawPitch look = options.look.value_or(player ? player->look : YawPitch{});

    // Only the long shaders tell how far each pixel is from the focus.
    const std::unique_ptr<Renderer> renderer = make_renderer(
        world.materials(), options.quality.has_short_shaders && !options.depth_of_field);
    Scene scene(world, {.view = std::min(options.view, options.quality.view),
                        .detail = options.quality.detail,
                        .mesh_bytes = std::size_t{1} << 30,
                        .frame_bytes = SIZE_MAX});
    scene.load(
        {eye, look.forward()},
        [&](std::vector<MeshChange> changes) { renderer->apply(std::move(changes)); }, progress);
    const Camera camera =
        Camera::looking(eye, look, options.fov, 1.0 * options.size.width / options.size.height);
    Frame frame = frame_in(world, camera);
    frame.reach = scene.stats().reach;
    frame.detail = scene.stats().detail;
    frame.cascades = options.quality.cascades;
    frame.max_triangles = options.quality.triangles;
    frame.hour = options.hour;
    // From inside something there is no light to get used to.
    if (const MaterialInfo& round_eye = world.materials()[world.at(voxel_at(eye))];
        round_eye.stops_light() && round_eye.shape != Shape::boxes) {
        world.warnings().add(
            {{},
             fmt::format(
                 "the eye is inside {}, so the picture shows the world from behind its walls",
                 round_eye.name),
             "choose an open place for --at; `karst map --slice` shows where those are"});
    } else {
        frame.eye = EyeAdaptation::settled(world.lighting().at(voxel_at(eye)), frame.atmosphere,
                                           frame.hour);
    }
    add_treasure_and_friends(world, options.multiplayer, frame);
    if (options.depth_of_field) {
        const auto hit = raycast(world, eye, look.forward(), SceneOptions::plain_view);
        frame.focus = std::max(hit ? hit->distance : options.view, 0.3);
    }
    Renderer::Snapshot snapshot = renderer->snapshot(frame, options.size);
    return {std::move(snapshot.views[0]), eye, look, snapshot.stats, scene.stats()};
}

}  // namespace karst
