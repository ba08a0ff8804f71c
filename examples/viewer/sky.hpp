// Draws the sky, as one triangle behind everything.
#pragma once
#include "gl.hpp"

inline constexpr const char* sky_vertex = R"(
void main() {
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0);
    towards = (inverse(to_clip) * gl_Position).xyz;
})";

inline constexpr const char* sky_fragment = R"(
out vec4 pixel;
void main() {
    vec3 direction = normalize(towards);
    float disc = smoothstep(0.9992, 0.9996, dot(direction, towards_light));
    pixel = vec4(pow(air(direction) + 4.0 * direct * disc, vec3(1.0 / 2.2)), 1.0);
})";

class Sky {
public:
    void draw(const Frame& frame) const {
        program_.use(frame);
        no_vertices_.bind();
        glDisable(GL_DEPTH_TEST);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glEnable(GL_DEPTH_TEST);
    }

private:
    Program program_{"BETWEEN vec3 towards;", sky_vertex, sky_fragment};
    VertexArray no_vertices_;
};
