// Every storage buffer, behind a function. WebGL 2 has none, so a back end for it replaces this file
// with one that fetches from textures.

layout(set = 0, binding = 1) readonly buffer Looks { YawPitch looks[]; };
YawPitch look_at(uint index) { return looks[index]; }

// As MovingLightData.
struct Flare {
    vec4 position, color, corner;
    uint opaque[1024];
};
layout(set = 0, binding = 3) readonly buffer Flares { Flare flares[]; };
vec3 flare_position(int flare) { return flares[flare].position.xyz; }
vec3 flare_color(int flare) { return flares[flare].color.rgb; }
vec3 flare_corner(int flare) { return flares[flare].corner.xyz; }
uint flare_occluders(int flare, int row) { return flares[flare].opaque[row]; }

// The page of meshes and vertex light that is being drawn.
layout(set = 1, binding = 0) readonly buffer Page { uint words[]; };
uint page_word(uint index) { return words[index]; }
