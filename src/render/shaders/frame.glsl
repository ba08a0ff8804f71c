// What every shader of the scene knows. Colours are linear; positions are metres from `base`.
#include "maths.glsl"

UNIFORMS(0) uniform Frame {
    mat4 to_clip[2];  // From offsets to the eye.
    mat4 from_clip[2];
    vec4 eye[2];
    ivec4 base;
    vec4 towards_light, direct, ambient, zenith, horizon;
    vec4 extinction;                // What a metre of air or liquid takes of each colour.
    vec4 lamp_position, lamp_aim;      // The first's w is whether it is lit.
    vec4 highlight;                 // A voxel, and whether to mark it.
    vec4 brush_centre, brush_size;  // Whether to show it; half its sides, then its rounding.
    vec4 sun;     // Towards it, and how dark the night is.
    vec4 sea;     // The flood's colour, and whether it glows.
    vec4 viewer;  // Between the eyes.
    vec4 wind;    // How far the clouds have drifted, in x and y.
    mat4 to_shadow[5];  // The last is the head lamp's.
    vec4 shadow_texels;  // Metres.
    vec4 flare_positions[8], flare_colors[8], flare_corners[8];  // As MovingLight; the first are from `viewer`.
    vec4 glare;  // The day_brightness of all the sky, and of all the sun.
    vec4 mist;  // What a metre hides on the valleys' floor, and that floor's height.
    vec4 weather;  // The rain, the snow line and the wind.
    vec4 shelter_corner, drawn_part;  // As RainShelter::corner, with whether there is one; and FrameTarget::drawn.
    float reach, pixel_angle, seconds, wireframe;
    float has_sky, submerged, focus, exposure;
    float is_daylit, daylight_at_eye;  // The first is has_sky, under liquid too.
    int flare_count;
    float blackout, vignette;
    float detail;  // Metres within which there are chunks, or 0 if there is no horizon.
    float cascades, is_casting, clouds;
    float is_hdr, samples;
    uint passes;
} frame;

// As OptionalPass.
const uint light_shafts = 1u, deep_clouds = 2u, contact_shadows = 4u, lamp_shadows = 8u, reflections = 16u, bloom = 32u;
bool runs(uint optional_pass) { return (frame.passes & optional_pass) != 0u; }

// As Camera::near_plane. An HDR image's alpha is the second, divided by the depth in metres.
const float near_plane = 0.05, nearness_at_a_metre = 8.0;
const int lamp_layer = 4, rain_shelter = 8;  // Among the shadow maps, and the occluders.

// As Uniforms::time_loop. `frame.seconds` starts again from 0 after this, so that it stays exact.
const float time_loop = 1024.0;

// The angle of something that turns at about that many radians a second, and never jumps.
float turning(float rate) { return tau * fract(round(rate * time_loop / tau) * (frame.seconds / time_loop)); }

// As SurfaceParameters: top, side and bottom for each material.
struct Look {
    vec3 tint;
    uint layer_and_flags;
    float gloss, glow, emission, mean;
};
#include "bindings.glsl"
const uint mottled = 1u << 16, shuffle_x = 1u << 17, shuffle_y = 1u << 18, molten = 1u << 19, has_maps = 1u << 22, sways = 1u << 23;
float relief_of(uint layer_and_flags) { return float(layer_and_flags >> 24) / 60.0; }
#include "layers.glsl"

// The light at a corner or vertex.
struct VertexLight {
    vec4 levels;  // Red, green, blue and sky, 0 to 31.
    vec3 bounce;  // Multiplies the light.
    float ambient_occlusion;  // 1 in the open and 0 in a corner.
};

uint hash(ivec3 cell) {
    uint h = uint(cell.x) * 0x9e3779b1u + uint(cell.y) * 0x85ebca77u + uint(cell.z) * 0xc2b2ae3du;
    h = (h ^ h >> 15) * 0x2c1b3c6du;
    return h ^ h >> 13;
}

float random(ivec3 cell) { return float(hash(cell) >> 8) / 16777216.0; }

// 0 to 1, with a feature in each unit. `origin` is added to the cells, as whole numbers.
float value_noise(vec2 p, ivec2 origin) {
    ivec3 cell = ivec3(ivec2(floor(p)) + origin, 0);
    vec2 t = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(random(cell), random(cell + ivec3(1, 0, 0)), t.x),
               mix(random(cell + ivec3(0, 1, 0)), random(cell + ivec3(1, 1, 0)), t.x), t.y);
}

// As noise_texture(): clouds with 16 features a side, two value noises with 32, and caustics with 16.
TEXTURE(5) uniform sampler2DArray baked_noise;
mediump vec4 noise_level(vec2 uv, float level) { return textureLod(baked_noise, vec3(uv, 0.0), level); }
#ifdef VERTEX
mediump vec4 noise_at(vec2 uv) { return noise_level(uv, 0.0); }
#else
mediump vec4 noise_at(vec2 uv) { return texture(baked_noise, vec3(uv, 0.0)); }
#endif

// Metres from a corner that moves by 1,024 m at a time, so that noise which repeats within that holds still.
vec3 anchored(vec3 position) { return position + vec3(frame.base.xyz & 1023); }

// A place in the noise of the clouds, which drifts with them, and repeats after so many metres.
const float cloud_period = 16384.0;
vec2 over_clouds(vec3 position) { return (position.xz + vec2(frame.base.xz & 16383)) / cloud_period + frame.wind.xy / 16.0; }
