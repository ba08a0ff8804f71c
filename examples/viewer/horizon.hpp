// Draws the horizon: coarser meshes of the ground, and boxes for far trees and buildings.
#pragma once
#include <map>

#include "gl.hpp"

inline constexpr const char* horizon_varyings = R"(
uniform vec4 ranges;  // Metres: those of morphing, and then of the canopy.
BETWEEN vec3 from_eye, across, steep;
BETWEEN vec4 level, crowns;  // With how much it glows, and how much they hide.
BETWEEN float depth, sky;
)";

inline constexpr const char* ground_vertex = R"(
layout(location = 0) in vec4 position_and_morph;
layout(location = 1) in float sea_depth;
layout(location = 2) in vec3 normal;
layout(location = 3) in float daylight;
layout(location = 4) in vec4 top;
layout(location = 5) in vec3 side;
layout(location = 6) in vec4 canopy;
void main() {
    from_eye = corner + position_and_morph.xyz;
    from_eye.y += position_and_morph.w * smoothstep(ranges.x, ranges.y, length(from_eye));
    gl_Position = to_clip * vec4(from_eye, 1.0);
    across = normal;
    level = vec4(linear(top.rgb), top.a);
    steep = linear(side);
    crowns = vec4(linear(canopy.rgb), canopy.a * smoothstep(ranges.z, ranges.w, length(from_eye)));
    depth = sea_depth;
    sky = daylight;
})";

// An instance for each of the three faces of a box that look towards the eye.
inline constexpr const char* box_vertex = R"(
layout(location = 0) in vec3 low;
layout(location = 1) in vec3 high;
layout(location = 2) in vec3 color;
layout(location = 3) in uint kind;
void main() {
    vec3 middle = corner + (low + high) / 2.0, extent = (high - low) / 2.0;
    if (kind == 2u) extent *= 1.0 - smoothstep(ranges.z, ranges.w, length(middle));
    vec3 axis = vec3(equal(ivec3(gl_InstanceID % 3), ivec3(0, 1, 2)));
    float way = dot(axis, middle) > 0.0 ? -1.0 : 1.0;
    vec2 along = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    from_eye = middle + extent * (axis * way + axis.zxy * along.x * way + axis.yzx * along.y);
    gl_Position = to_clip * vec4(from_eye, 1.0);
    across = axis * way;
    steep = linear(color) * (kind == 2u ? 0.75 : 1.0);
    level = vec4(steep, float(kind == 1u));
    crowns = vec4(0.0);
    depth = -1.0;
    sky = 1.0;
})";

inline constexpr const char* horizon_fragment = R"(
out vec4 pixel;
void main() {
    vec3 normal = normalize(across + 1e-6);
    vec3 color = mix(steep, level.rgb, smoothstep(0.3, 0.8, normal.y));
    color = mix(color, crowns.rgb * 0.75, crowns.a) * daylight_on(normal, 1.0) * 0.85;
    if (depth > 0.0) color = mix(color, water(sea, from_eye), 1.0 - 0.25 * exp(-0.2 * depth));
    pixel = vec4(on_screen(mix(color * sky, level.rgb, level.a), from_eye), 1.0);
})";

class Horizon {
public:
    void take(const karst_lod_change& change) {
        const std::pair name(change.level, std::to_array(change.chunk));
        if (change.kind == KARST_WENT) return void(nodes_.erase(name));
        Node& node = nodes_[name];
        using Vertex = karst_lod_vertex;
        node.ground.set(1, std::span(change.vertices, change.vertex_count), 0,
                        {{4, GL_FLOAT, offsetof(Vertex, position)},
                         {1, GL_FLOAT, offsetof(Vertex, sea_depth)},
                         {3, GL_BYTE, offsetof(Vertex, normal)},
                         {1, GL_UNSIGNED_BYTE, offsetof(Vertex, daylight)},
                         {4, GL_UNSIGNED_BYTE, offsetof(Vertex, top)},
                         {3, GL_UNSIGNED_BYTE, offsetof(Vertex, side)},
                         {4, GL_UNSIGNED_BYTE, offsetof(Vertex, canopy)}});
        node.ground.set_indices({change.indices, change.index_count});
        node.boxes.set(1, std::span(change.boxes, change.box_count), 0,
                       {{3, GL_FLOAT, offsetof(karst_lod_box, min)},
                        {3, GL_FLOAT, offsetof(karst_lod_box, max)},
                        {3, GL_UNSIGNED_BYTE, offsetof(karst_lod_box, rgb)},
                        {1, GL_UNSIGNED_BYTE, offsetof(karst_lod_box, kind), true}},
                       faces_a_box);
        node.index_count = static_cast<GLsizei>(change.index_count);
        node.box_count = static_cast<GLsizei>(change.box_count);
        node.ranges = {glm::make_vec2(change.morph_range), glm::make_vec2(change.canopy_range)};
    }

    void draw(const Frame& frame) const {
        for_each_seen(frame, ground_, [](const Node& node) {
            node.ground.bind();
            glDrawElements(GL_TRIANGLES, node.index_count, GL_UNSIGNED_INT, nullptr);
        });
        for_each_seen(frame, boxes_, [](const Node& node) {
            node.boxes.bind();
            glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, faces_a_box * node.box_count);
        });
    }

    [[nodiscard]] std::size_t size() const { return nodes_.size(); }

private:
    static constexpr int faces_a_box = 3;

    struct Node {
        VertexArray ground, boxes;
        GLsizei index_count = 0, box_count = 0;
        glm::vec4 ranges{};
    };

    void for_each_seen(const Frame& frame, const Program& program,
                       void (*draw_one)(const Node&)) const {
        program.use(frame);
        for (const auto& [name, node] : nodes_) {
            const glm::vec3 corner = frame.corner_of(name.second);
            if (!frame.sees(corner, static_cast<float>(KARST_CHUNK << name.first))) continue;
            program.set("corner", corner);
            program.set("ranges", node.ranges * static_cast<float>(frame.view.meshes));
            draw_one(node);
        }
    }

    Program ground_{horizon_varyings, ground_vertex, horizon_fragment};
    Program boxes_{horizon_varyings, box_vertex, horizon_fragment};
    std::map<std::pair<std::int32_t, karst::Cell>, Node> nodes_;
};
