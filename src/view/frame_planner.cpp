#include "view/frame_planner.hpp"

#include "core/profiler.hpp"

namespace karst {

void FramePlanner::apply(std::vector<MeshChange> changes) {
    cascades_.note(changes);
    meshes_.apply(std::move(changes));
}

const FramePlan& FramePlanner::plan(const Frame& frame, unsigned height_in_pixels, bool is_photo) {
    const ProfileZone zone("plan frame");
    const Vec3 eye = frame.cameras[0].eye;
    const VoxelPos base = origin_of(chunk_of(voxel_at(eye)));
    const Vec3 origin = corner_of(base);
    plan_.uploads = meshes_.begin_frame();
    plan_.pages = meshes_.pages();
    plan_.uniforms = Uniforms(frame, base, height_in_pixels);
    plan_.stats = {.triangles = 12 * (frame.box_instances.size() + frame.props.size())};

    const std::size_t count = frame.shadow_cascades();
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
    const auto pack = [&](std::span<const BoxInstance> boxes, std::vector<GpuBox>& instances) {
        instances.clear();
        for (const BoxInstance& box : boxes)
            instances.push_back({box.centre - origin, box.color, box.half_sides});
    };
    pack(frame.box_instances, plan_.boxes);
    pack(frame.props, plan_.props);
    return plan_;
}

}  // namespace karst
