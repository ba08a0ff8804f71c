// Smooth rock and plants have vertices a metre apart, so nearly all their light is worked out there.
// BETWEEN is `out` in the one stage and `in` in the other.
VARYING(9) BETWEEN highp vec3 in_shadow_map;
VARYING(10) BETWEEN mediump vec3 haze;       // That the air adds.
VARYING(11) BETWEEN mediump vec3 clearness;  // With the exposure.
VARYING(12) BETWEEN mediump vec3 indirect;
VARYING(13) BETWEEN mediump vec4 direct;  // The sun in any case, and where unshaded; the head lamp; caustics.

#ifdef VERTEX
#include "vertex_air.glsl"
#include "../../../light/curves.glsl"
#include "moving_lights.glsl"

void light_vertex(vec3 at, vec3 normal, VertexLight baked) {
    vec3 offset = at - frame.viewer.xyz, clear = clearness_of(offset);
    float sky = skylight(baked.levels.w), day = frame.is_daylit != 0.0 ? sky : 1.0, deep = day * day * day;
    float lamps = lamp_share_in(sky * sky * frame.glare.x + deep * max(dot(normal, frame.towards_light.xyz), 0.0) * frame.glare.y);
    in_shadow_map = on_shadow_map(at, normal);
    haze = air_behind(offset) * max(day, frame.daylight_at_eye) * (1.0 - clear);
    clearness = clear * frame.exposure;
    float open = mix(0.3, 1.0, min(baked.ambient_occlusion, 1.0)), mapped = mapped_part(in_shadow_map);
    indirect = (skylight_on(normal) * day + with_flares(lamplight(baked.levels.rgb) * lamp_shading(normal), offset, normal) * lamps + 0.0013) * open;
    direct = open * vec4(deep * (1.0 - mapped), min(day * 12.0, 1.0) * mapped,
                         lamps * head_lamp_on(offset, normalize(-offset), inversesqrt(dot(offset, offset))),
                         frame.submerged * deep * max(normal.y, 0.0) * 2.0);
}
#else
mediump vec3 sunlight(mediump float facing) { return frame.direct.rgb * (facing * (direct.x + direct.y * unshaded(in_shadow_map))); }

mediump vec4 to_pixel(mediump vec3 color) { return finished(tone_mapped(color * clearness + haze), 1.0); }
#endif
