#include "view/uniforms.hpp"

#include <glm/matrix.hpp>

#include "core/color.hpp"
#include "light/curves.hpp"

namespace karst {

namespace {

PassSet passes_of_use(const Frame& frame, const FrameTarget& target) {
    PassSet passes = target.is_hdr ? frame.passes : PassSet();
    if (!frame.atmosphere.lamp) passes.reset(static_cast<std::size_t>(OptionalPass::lamp_shadows));
    if (frame.shadow_cascades() == 0 || frame.eye.daylight <= 0)
        passes.reset(static_cast<std::size_t>(OptionalPass::light_shafts));
    return passes;
}

}  // namespace

Camera Uniforms::lamp_of(const Camera& head) {
    // Worn a little above and beside the eyes, so that it models what it lights.
    constexpr double tangent = 1.9;
    return {
        head.eye + head.axes * Vec3(0.3, 0.25, 0), head.axes, -tangent, tangent, -tangent, tangent};
}

Uniforms::Uniforms(const Frame& frame, VoxelPos base_voxel, const FrameTarget& target)
    : base(base_voxel.x, base_voxel.y, base_voxel.z, 0),
      reach(static_cast<float>(frame.reach)),
      pixel_angle(
          static_cast<float>((frame.cameras[0].top - frame.cameras[0].bottom) / target.height)),
      seconds(static_cast<float>(std::fmod(frame.seconds, time_loop))),
      wireframe(frame.wireframe ? 1 : 0),
      has_sky(frame.atmosphere.sky && !frame.liquid ? 1 : 0),
      submerged(frame.liquid ? 1 : 0),
      focus(static_cast<float>(frame.focus.value_or(0))),
      exposure(static_cast<float>(frame.eye.exposure)),
      is_daylit(frame.atmosphere.sky ? 1 : 0),
      daylight_at_eye(static_cast<float>(frame.eye.daylight)),
      flare_count(static_cast<std::int32_t>(std::min(frame.lights.size(), MovingLight::limit))),
      blackout(static_cast<float>(frame.blackout)),
      vignette(static_cast<float>(frame.vignette)),
      detail(static_cast<float>(frame.detail)),
      is_hdr(target.is_hdr ? 1 : 0),
      samples(static_cast<float>(target.samples)),
      passes(static_cast<std::uint32_t>(passes_of_use(frame, target).to_ulong())) {
    const Vec3 origin = corner_of(base_voxel);
    for (std::size_t view = 0; view < frame.cameras.size(); ++view) {
        const Camera& camera = frame.cameras[view];
        to_clip[view] = camera.projection();
        from_clip[view] = glm::inverse(camera.projection());
        eye[view] = {camera.eye - origin, 0};
        viewer += eye[view] / static_cast<float>(frame.cameras.size());
    }

    // The clouds go round a circle that takes hours, and so stay near the origin of their noise.
    constexpr double radius = 32, speed = 0.0085;
    const double angle = frame.seconds * speed / radius;
    wind = {radius * std::sin(angle), radius * (1 - std::cos(angle)), 0, 0};
    const Atmosphere& air = frame.atmosphere;
    Daylight light = daylight_in(air, frame.hour);
    glm::vec3 fading = extinction_of(air);
    const float rain = rain_in(air, frame.hour);
    clouds = glm::mix(static_cast<float>(air.clouds), 1.F, rain);
    weather = {rain, std::clamp(air.snow_line - origin.y, -1e6, 1e6),
               air.sky ? air.wind + 0.5 * rain : 0, 0};
    if (frame.shelter) shelter_corner = {corner_of(frame.shelter->corner) - origin, 1};
    drawn_part = {target.drawn, 0, 0};
    if (frame.liquid) {
        // A liquid takes from each metre what its colour lacks.
        const glm::vec3 color = to_linear(*frame.liquid);
        fading += 0.008F + 0.06F * (1.F - color / std::max({color.r, color.g, color.b, 1e-3F}));
        if (air.sky) light.horizon = color * (light.ambient + light.direct * 0.3F);
        light.zenith = light.horizon * 1.6F;
    }
    towards_light = {light.towards_light, 0};
    sun = {light.towards_sun, glm::smoothstep(0.02F, 0.2F, -light.towards_sun.y)};
    sea = {to_linear(frame.sea.value_or(Color{})), frame.sea_glows};
    direct = {light.direct, 0};
    ambient = {light.ambient, 0};
    zenith = {light.zenith, 0};
    horizon = {light.horizon, 0};
    extinction = {fading, 0};
    glare = is_daylit * glm::vec4(curves::day_brightness(1, light.ambient, light.direct, 0),
                                  curves::day_brightness(0, light.ambient, light.direct, 1), 0, 0);

    const Camera head = frame.head.value_or(frame.cameras[0]);
    lamp_position = {lamp_of(head).eye - origin, air.lamp};
    lamp_aim = {-head.axes[2], 0};

    for (std::size_t i = 0; i < std::min(frame.lights.size(), MovingLight::limit); ++i) {
        flare_positions[i] = glm::vec4(frame.lights[i].position - origin, 0) - viewer;
        flare_colors[i] = {frame.lights[i].color, 0};
        flare_corners[i] = {corner_of(frame.lights[i].corner) - origin, 0};
    }

    if (frame.highlight) highlight = {corner_of(*frame.highlight) - origin, 1};
    if (!frame.brush) return;
    // A box with rounded corners; a sphere is all corner.
    if (const auto* sphere = std::get_if<Sphere>(&*frame.brush)) {
        brush_centre = {sphere->centre - origin, 1};
        brush_size.w = static_cast<float>(sphere->radius);
    } else {
        const auto& box = std::get<VoxelBox>(*frame.brush);
        brush_centre = {(corner_of(box.min) + corner_of(box.max) + 1.0) / 2.0 - origin, 1};
        brush_size = {(corner_of(box.max) - corner_of(box.min) + 1.0) / 2.0, 0.01};
    }
}

void Uniforms::add_cascade(const SunView& view, std::uint32_t side) {
    const auto index = static_cast<int>(cascades++);
    glm::dmat4 from_base(1);
    from_base[3] = {Vec3(base) - view.centre, 1};
    to_shadow[index] = view.projection() * from_base;
    shadow_texels[index] = static_cast<float>(2 * view.radius / side);
}

Uniforms Uniforms::add_lamp_shadows(const Camera& lamp) {
    // A near plane this far out leaves 16 bits enough for the rest.
    glm::dmat4 lens = lamp.projection(), from_base(1);
    lens[3][2] = 0.35;
    from_base[3] = {Vec3(base) - lamp.eye, 1};
    to_shadow[lamp_layer] = lens * from_base;
    Uniforms from_lamp = *this;
    from_lamp.to_clip[0] = lens;
    from_lamp.eye[0] = lamp_position;
    from_lamp.pixel_angle = 0;
    return from_lamp;
}

Uniforms Uniforms::casting(const SunView& view) const {
    Uniforms from_sun = *this;
    from_sun.to_clip[0] = view.projection();
    from_sun.eye[0] = {view.centre - Vec3(base), 0};
    from_sun.pixel_angle = 0;
    from_sun.is_casting = 1;
    return from_sun;
}

}  // namespace karst
