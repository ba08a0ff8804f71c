// Draws the chunks, which are the world in full detail.
#pragma once
#include <map>

#include "gl.hpp"

inline constexpr const char* chunk_varyings = R"(
BETWEEN vec3 from_eye, place, light, weights, across;
BETWEEN vec4 dye;
BETWEEN vec2 texel_at;
flat BETWEEN vec3 layers;
)";

inline constexpr const char* chunk_vertex = R"(
uniform float has_sky, is_smooth;
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec3 normal;
layout(location = 3) in uint facing;
layout(location = 4) in uint material;
layout(location = 5) in vec4 stain;
layout(location = 6) in vec4 levels;
layout(location = 7) in vec4 tint;
layout(location = 8) in uvec3 blend_materials;
layout(location = 9) in vec3 blend_weights;
void main() {
    from_eye = corner + position;
    gl_Position = to_clip * vec4(from_eye, 1.0);
    place = position / 4.0;
    texel_at = uv;
    across = normal;
    layers = is_smooth != 0.0 ? vec3(blend_materials * 3u) : vec3(material * 3u + facing);
    weights = blend_weights;
    dye = vec4(linear(stain.rgb), stain.a);

    vec4 level = levels * 255.0 / 8.0;
    float sky = has_sky != 0.0 ? skylight(level.a) : 1.0;
    vec3 lamps = lamplight(level.rgb) + 0.3 / (1.0 + dot(from_eye, from_eye) / 60.0);  // With a head lamp.
    light = sky * daylight_on(normal, sky * sky) + lamps * lamp_share(sky, ambient, direct, 0.0);
    light *= tint.rgb * 2.0 * mix(0.3, 1.0, tint.a);
})";

inline constexpr const char* chunk_fragment = R"(
uniform sampler2DArray textures;
uniform float opacity, is_smooth, is_liquid;
out vec4 pixel;

// Smooth rock has no texture coordinates, so its texture is cast on it along each axis.
vec4 triplanar(float layer) {
    vec3 share = pow(abs(across), vec3(4.0)) + 1e-6;
    return (texture(textures, vec3(place.zy, layer + 1.0)) * share.x + texture(textures, vec3(place.xy, layer + 1.0)) * share.z +
            texture(textures, vec3(place.xz, layer + (across.y > 0.0 ? 0.0 : 2.0))) * share.y) / (share.x + share.y + share.z);
}

void main() {
    vec4 texel = is_smooth == 0.0 ? texture(textures, vec3(texel_at, layers.x))
                                  : triplanar(layers.x) * weights.x + triplanar(layers.y) * weights.y + triplanar(layers.z) * weights.z;
    if (opacity == 1.0 && texel.a < 0.4) discard;
    vec3 mean = textureLod(textures, vec3(texel_at, layers.x), 16.0).rgb;  // A stain keeps the pattern.
    vec3 color = mix(texel.rgb, dye.rgb * (length(texel.rgb) + 0.01) / (length(mean) + 0.01), dye.a) * light;
    if (is_liquid != 0.0) color = mix(color, water(mean, from_eye), smoothstep(0.0, 80.0, length(from_eye)) * direct.b / (direct.b + 0.01));
    pixel = vec4(on_screen(color, from_eye), opacity);
})";

class Chunks {
public:
    /// A layer of the texture for the top, a side and the bottom of each material.
    explicit Chunks(const karst::World& world) {
        constexpr int size = 32;
        const auto layers = static_cast<int>(3 * world.material_count());
        glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_SRGB8_ALPHA8, size, size, layers, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, nullptr);
        for (int layer = 0; layer < layers; ++layer)
            glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, layer, size, size, 1, GL_RGBA,
                            GL_UNSIGNED_BYTE, world.texture(layer / 3, layer % 3, size).data());
        glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }

    void take(const karst_change& change) {
        if (change.kind == KARST_WENT) return void(meshes_.erase(std::to_array(change.chunk)));
        Mesh& mesh = meshes_[std::to_array(change.chunk)];
        // Colours have a buffer of their own, as light changes without the rest.
        mesh.array.set(2, std::span(change.colors, change.vertex_count), 5,
                       {{4, GL_UNSIGNED_BYTE, offsetof(karst_color, rgb)},
                        {4, GL_UNSIGNED_BYTE, offsetof(karst_color, light)},
                        {4, GL_UNSIGNED_BYTE, offsetof(karst_color, tint)}});
        if (change.kind == KARST_RECOLORED) return;
        mesh.array.set(1, std::span(change.vertices, change.vertex_count), 0,
                       {{3, GL_FLOAT, offsetof(karst_vertex, position)},
                        {2, GL_FLOAT, offsetof(karst_vertex, uv)},
                        {3, GL_BYTE, offsetof(karst_vertex, normal)},
                        {1, GL_UNSIGNED_BYTE, offsetof(karst_vertex, facing), true},
                        {1, GL_UNSIGNED_INT, offsetof(karst_vertex, material), true}});
        mesh.array.set(
            3, std::span(change.blends, change.blends != nullptr ? change.vertex_count : 0), 8,
            {{3, GL_UNSIGNED_SHORT, offsetof(karst_blend, materials), true},
             {3, GL_UNSIGNED_BYTE, offsetof(karst_blend, weights)}});
        mesh.array.set_indices({change.indices, change.index_count});
        std::ranges::copy(change.part_ends, mesh.starts.begin() + 1);
    }

    /// Returns how many chunks are in view.
    [[nodiscard]] std::size_t draw(const Frame& frame) const {
        std::vector<std::pair<glm::vec3, const Mesh*>> seen;
        for (const auto& [chunk, mesh] : meshes_) {
            if (frame.sees(frame.corner_of(chunk), KARST_CHUNK))
                seen.emplace_back(frame.corner_of(chunk), &mesh);
        }
        program_.use(frame);
        program_.set("has_sky", static_cast<float>(frame.sky.has_sky));
        for (const int part :
             {KARST_SOLID, KARST_SMOOTH, KARST_CUTOUT, KARST_PLANT, KARST_LIQUID, KARST_GLASS}) {
            const bool is_clear = part == KARST_LIQUID || part == KARST_GLASS;
            if (is_clear) glEnable(GL_BLEND);
            program_.set("opacity", is_clear ? 0.75F : 1);
            program_.set("is_smooth", part == KARST_SMOOTH ? 1 : 0);
            program_.set("is_liquid", part == KARST_LIQUID ? 1 : 0);
            for (const auto& [corner, mesh] : seen) {
                const std::uint32_t first = mesh->starts[part],
                                    count = mesh->starts[part + 1] - first;
                if (count == 0) continue;
                program_.set("corner", corner);
                mesh->array.bind();
                glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(count), GL_UNSIGNED_INT,
                               at(first * sizeof first));
            }
        }
        glDisable(GL_BLEND);
        return seen.size();
    }

    [[nodiscard]] std::size_t size() const { return meshes_.size(); }

private:
    struct Mesh {
        VertexArray array;
        std::array<std::uint32_t, KARST_PARTS + 1> starts{};
    };

    Program program_{chunk_varyings, chunk_vertex, chunk_fragment};
    std::map<karst::Cell, Mesh> meshes_;
};
