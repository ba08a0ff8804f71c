#include "view/frame_planner.hpp"

#include <utility>

#include "core/profiler.hpp"

namespace karst {

void FramePlanner::apply(std::vector<MeshChange> changes) {
    cascades_.note(changes);
    meshes_.apply(std::move(changes));
}

std::optional<double> FramePlanner::valley_floor(const Frame& frame, bool is_instant) {
    constexpr double survey_seconds = 1, settling_seconds = 6;
    const double passed = std::abs(frame.seconds - std::exchange(last_seconds_, frame.seconds));
    if (is_instant || frame.seconds >= next_survey_) {
        next_survey_ = frame.seconds + survey_seconds;
        floor_goal_ = meshes_.valley_floor(frame.cameras[0].eye);
    }
    if (!floor_ || !floor_goal_ || is_instant) return floor_ = floor_goal_;
    return floor_ = std::lerp(*floor_goal_, *floor_, std::exp(-passed / settling_seconds));
}

const FramePlan& FramePlanner::plan(const Frame& frame, const FrameTarget& target, bool is_photo) {
    const ProfileZone zone("plan frame");
    const Vec3 eye = frame.cameras[0].eye;
    const VoxelPos base = origin_of(chunk_of(voxel_at(eye)));
    const Vec3 origin = corner_of(base);
    plan_.uploads = meshes_.begin_frame();
    plan_.pages = meshes_.pages();
    plan_.uniforms = Uniforms(frame, base, target);
    if (const auto floor = target.is_standalone ? std::nullopt : valley_floor(frame, is_photo);
        floor && !frame.liquid)
        plan_.uniforms.mist = {mist_in(frame.atmosphere, frame.hour), *floor - origin.y, 0, 0};
    plan_.stats = {.triangles = 12 * (frame.box_instances.size() + frame.props.size())};

    const std::size_t count =
        std::min<std::size_t>(frame.shadow_cascades(), shadow_layers_for(target.is_standalone));
    for (FramePlan::ShadowCascade& cascade : plan_.cascades) cascade.is_redrawn = false;
    for (const std::size_t i :
         cascades_.advance(eye, daylight_at(frame.hour).towards_light, count, is_photo)) {
        FramePlan::ShadowCascade& cascade = plan_.cascades[i];
        cascade.is_redrawn = true;
        cascade.uniforms = plan_.uniforms.casting(cascades_.view(i));
        meshes_.cast(cascades_.view(i), eye, frame.detail, base, cascade.casters);
        plan_.stats.shadow_triangles += last_casters_ = cascade.casters.triangles;
    }
    for (std::size_t i = 0; i < count; ++i)
        plan_.uniforms.add_cascade(cascades_.view(i), shadow_side_);

    if (has(plan_.uniforms.passes, OptionalPass::lamp_shadows)) {
        constexpr double lamp_metres = 56;
        const Camera lamp = Uniforms::lamp_of(frame.head.value_or(frame.cameras[0]));
        FramePlan::ShadowCascade& map = plan_.cascades[lamp_layer];
        map.is_redrawn = true;
        map.uniforms = plan_.uniforms.add_lamp_shadows(lamp);
        meshes_.cull({&lamp, 1}, {.reach = lamp_metres, .occlusion = false, .may_fade = false},
                     base, map.casters);
        plan_.stats.shadow_triangles += map.casters.triangles;
    }

    // The views share the cost of the shadows. It is set aside in every frame, or the fog would
    // pulse.
    const std::size_t spent = plan_.stats.triangles + (count > 0 ? last_casters_ / 2 : 0);
    meshes_.cull(frame.culling.empty() ? frame.cameras : frame.culling, frame.limits(spent), base,
                 plan_.terrain);
    plan_.uniforms.reach = static_cast<float>(plan_.terrain.reach);
    plan_.stats.chunks = plan_.terrain.chunks;
    plan_.stats.triangles += plan_.terrain.triangles;
    plan_.stats.hidden_triangles = plan_.terrain.hidden_triangles;

    plan_.occluders.clear();
    for (const MovingLight& light :
         std::span(frame.lights).first(std::min(frame.lights.size(), MovingLight::limit)))
        plan_.occluders.push_back(light.opaque);
    if (frame.shelter) {
        plan_.occluders.resize(MovingLight::limit);
        plan_.occluders.push_back(frame.shelter->dry);
    }
    const auto pack = [&](std::span<const BoxInstance> boxes, std::vector<GpuBox>& instances) {
        instances.clear();
        for (const BoxInstance& box : boxes)
            instances.push_back({box.centre - origin, box.color, box.half_sides});
    };
    pack(frame.box_instances, plan_.boxes);
    pack(frame.props, plan_.props);
    pack(std::span(frame.spray).first(target.is_hdr ? frame.spray.size() : 0), plan_.spray);
    return plan_;
}

}  // namespace karst
