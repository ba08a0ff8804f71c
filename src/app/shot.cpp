#include "app/shot.hpp"

#include "app/effects/avatars.hpp"
#include "app/effects/glows.hpp"
#include "app/effects/treasure_models.hpp"
#include "game/player.hpp"
#include "view/panorama.hpp"

namespace karst {
namespace {

void add_treasure_and_friends(const World& world, const MultiplayerSession* multiplayer,
                              Frame& frame, std::vector<Glow>& glows) {
    for (const Treasure& treasure :
         TreasureMap(world).within(frame.cameras[0].eye, std::min(treasure_sight, frame.reach))) {
        if (!world.simulation().finds().contains(treasure.voxel))
            draw_treasure(treasure, world, frame, glows);
    }
    if (multiplayer == nullptr) return;
    Avatars avatars(world);
    avatars.advance(multiplayer->friends(), 0);
    avatars.add_to(frame, glows, true);
}

}  // namespace

Photographer::Photographer(World& world, const RendererMaker& make_renderer,
                           const ShotOptions& options)
    : world_(world), options_(options) {
    catch_up(options.eye.value_or(world.saved_player().value_or(SavedPlayer{}).feet));
    // Only the long shaders tell how far each pixel is from the focus.
    renderer_ = make_renderer(world.materials(),
                              options.quality.has_short_shaders && !options.depth_of_field);
    scene_.emplace(world, SceneOptions{.view = std::min(options.view, options.quality.view),
                                       .detail = options.quality.detail,
                                       .mesh_bytes = std::size_t{1} << 30,
                                       .frame_bytes = SIZE_MAX,
                                       .spindles = !options.quality.has_short_shaders});
}

void Photographer::catch_up(Vec3 centre) const {
    const VoxelBox seen = bounds_of(Sphere{centre, options_.view + 3 * chunk_edge});
    world_.catch_up({seen.min, {seen.max.x, world_limit, seen.max.z}});
}

Viewpoint Photographer::first_viewpoint() const {
    if (options_.eye) return {*options_.eye, options_.look.value_or(YawPitch{})};
    const Player player(world_);
    return {player.eye(), options_.look.value_or(player.look)};
}

Frame Photographer::frame_from(const Camera& camera, double seconds) {
    const Vec3 eye = camera.eye;
    Frame frame = frame_in(world_, camera);
    frame.reach = scene_.value().stats().reach;
    frame.detail = scene_.value().stats().detail;
    frame.cascades = options_.quality.cascades;
    frame.max_triangles = options_.quality.triangles;
    frame.hour = options_.hour;
    frame.seconds = seconds;
    frame.atmosphere.lamp = frame.atmosphere.lamp || options_.has_lamp;
    frame.passes = options_.passes;
    frame.times_passes = true;
    // From inside something there is no light to get used to.
    if (const MaterialInfo& round_eye = world_.materials()[world_.at(voxel_at(eye))];
        round_eye.stops_light() && round_eye.shape != Shape::boxes) {
        world_.warnings().add(
            {{},
             fmt::format(
                 "the eye is inside {}, so the picture shows the world from behind its walls",
                 round_eye.name),
             "choose an open place for --at; `karst map --slice` shows where those are"});
    } else {
        const EyeAdaptation goal = EyeAdaptation::settled(world_.lighting().at(voxel_at(eye)),
                                                          frame.atmosphere, frame.hour);
        if (!eye_) eye_ = goal;
        eye_->approach(goal, seconds - last_seconds_);
    }
    last_seconds_ = seconds;
    frame.eye = eye_.value_or(EyeAdaptation{});
    std::vector<Glow> glows;
    add_treasure_and_friends(world_, options_.multiplayer, frame, glows);
    ambience_.add_settled_to(frame, glows);
    light_with(std::move(glows), world_, frame);
    if (options_.depth_of_field) {
        const auto hit = raycast(world_, eye, -camera.axes[2], SceneOptions::plain_view);
        frame.focus = std::max(hit ? hit->distance : options_.view, 0.3);
    }
    return frame;
}

Frame Photographer::compose(const Viewpoint& from, double seconds, const Progress& progress) {
    catch_up(from.eye);
    scene_.value().load(
        {from.eye, from.look.forward()},
        [&](std::vector<MeshChange> changes) { renderer_->apply(std::move(changes)); }, progress);
    return frame_from(Camera::looking(from.eye, from.look, options_.fov,
                                      1.0 * options_.size.width / options_.size.height),
                      seconds);
}

Shot Photographer::take(const Viewpoint& from, double seconds, const Progress& progress) {
    Frame frame = compose(from, seconds, progress);
    Shot shot{.from = from, .scene = scene_.value().stats()};
    const auto draw = [&](Extent size) {
        Renderer::Snapshot snapshot = renderer_->snapshot(frame, size);
        shot.frame = std::move(snapshot.stats);
        return std::move(snapshot.views[0]);
    };
    if (!options_.is_panorama) {
        shot.picture = draw(options_.size);
        return shot;
    }
    // The lamp and the fog must be the same on every side.
    frame.head = frame.cameras[0];
    frame.max_triangles = SIZE_MAX;
    shot.picture = draw_panorama(from, static_cast<int>(options_.size.width),
                                 static_cast<int>(options_.size.height),
                                 [&](const Camera& camera, std::uint32_t side) {
                                     frame.cameras = {camera};
                                     return draw({side, side});
                                 });
    return shot;
}

}  // namespace karst
