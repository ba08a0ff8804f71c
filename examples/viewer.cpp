// A renderer of your own for Karst, in OpenGL 3.3: it streams, culls and digs.
//
//   viewer [WORLD [METRES]]
//
// WASD and the mouse move, Space jumps and F flies. The left button digs, the right one builds, Z
// undoes and Esc quits.
#define GL_GLEXT_PROTOTYPES
#include <SDL.h>
#include <SDL_opengl.h>

#include <algorithm>
#include <cstdio>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <karst/karst.hpp>
#include <map>

namespace {

constexpr glm::vec3 sky(0.72F, 0.82F, 0.93F);

constexpr const char* vertex_shader = R"(
uniform mat4 to_clip;
uniform vec3 corner;  // Of the chunk, from the eye.
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec3 normal;
layout(location = 3) in uint facing;
layout(location = 4) in uint material;
layout(location = 5) in vec4 stain;
layout(location = 6) in vec4 levels;
layout(location = 7) in vec4 tint;
out vec3 from_eye, light;
out vec4 dye;
out vec2 place;
flat out float layer;
void main() {
    from_eye = corner + position;
    gl_Position = to_clip * vec4(from_eye, 1.0);
    // Smooth rock has no texture coordinates of its own.
    place = uv != vec2(0.0) ? uv : vec2(position.x + position.y * 0.5, position.z + position.y) / 4.0;
    layer = float(material * 3u + facing);
    dye = vec4(pow(stain.rgb, vec3(2.2)), stain.a);
    const vec3 ambient = vec3(0.42, 0.48, 0.6), sun = vec3(0.8, 0.72, 0.55);
    vec4 level = levels * 255.0 / 8.0;
    float sky = skylight(level.a), sunlit = max(dot(normal, vec3(0.45, 0.8, 0.4)), 0.0) * sky * sky;
    vec3 lamps = lamplight(level.rgb) + 0.3 / (1.0 + dot(from_eye, from_eye) / 60.0);  // With a head lamp.
    light = ambient * sky + sun * sunlit + lamps * lamp_share(sky, ambient, sun, sunlit);
    light *= tint.rgb * 2.0 * mix(0.3, 1.0, tint.a);
})";

constexpr const char* fragment_shader = R"(
uniform sampler2DArray textures;
uniform vec4 fog;  // Its colour, and where it is whole.
uniform float opacity;
in vec3 from_eye, light;
in vec4 dye;
in vec2 place;
flat in float layer;
out vec4 pixel;
void main() {
    vec4 texel = texture(textures, vec3(place, layer));
    if (opacity == 1.0 && texel.a < 0.4) discard;
    vec3 mean = textureLod(textures, vec3(place, layer), 16.0).rgb;  // A stain keeps the pattern.
    vec3 stained = dye.rgb * (length(texel.rgb) + 0.01) / (length(mean) + 0.01);
    vec3 color = pow(mix(texel.rgb, stained, dye.a) * light, vec3(1.0 / 2.2));
    pixel = vec4(mix(color, fog.rgb, smoothstep(0.5, 1.0, length(from_eye) / fog.a)), opacity);
})";

GLuint make_program() {
    const GLuint program = glCreateProgram();
    for (const auto& [kind, text] :
         {std::pair{GL_VERTEX_SHADER, vertex_shader}, {GL_FRAGMENT_SHADER, fragment_shader}}) {
        const GLuint shader = glCreateShader(kind);
        const std::array<const char*, 3> parts = {"#version 330 core\n", karst_light_glsl(), text};
        glShaderSource(shader, parts.size(), parts.data(), nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == 0) throw std::runtime_error("the shaders do not compile");
    return program;
}

/// A layer for the top, a side and the bottom of each material.
void upload_textures(const karst::World& world) {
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

/// OpenGL takes an offset into a buffer as a pointer.
// NOLINTNEXTLINE(performance-no-int-to-ptr)
const void* at(std::size_t bytes) { return reinterpret_cast<const void*>(bytes); }

/// A chunk on the GPU. Its colours have a buffer of their own, as light changes without the rest.
class Mesh {
public:
    Mesh() {
        glGenVertexArrays(1, &array_);
        glGenBuffers(3, buffers_.data());
        glBindVertexArray(array_);
        glBindBuffer(GL_ARRAY_BUFFER, buffers_[0]);
        constexpr GLsizei stride = sizeof(karst_vertex);
        glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride,
                              at(offsetof(karst_vertex, position)));
        glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, stride, at(offsetof(karst_vertex, uv)));
        glVertexAttribPointer(2, 3, GL_BYTE, GL_TRUE, stride, at(offsetof(karst_vertex, normal)));
        glVertexAttribIPointer(3, 1, GL_UNSIGNED_BYTE, stride, at(offsetof(karst_vertex, facing)));
        glVertexAttribIPointer(4, 1, GL_UNSIGNED_INT, stride, at(offsetof(karst_vertex, material)));
        glBindBuffer(GL_ARRAY_BUFFER, buffers_[1]);
        for (GLuint i = 0; i < 3; ++i)
            glVertexAttribPointer(5 + i, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(karst_color),
                                  at(4 * i));
        for (GLuint i = 0; i < 8; ++i) glEnableVertexAttribArray(i);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers_[2]);
    }
    ~Mesh() {
        glDeleteBuffers(3, buffers_.data());
        glDeleteVertexArrays(1, &array_);
    }
    Mesh(const Mesh&) = delete;
    Mesh& operator=(const Mesh&) = delete;

    void take(const karst_change& change) {
        upload(1, std::span(change.colors, change.vertex_count));
        if (change.kind == KARST_RECOLORED) return;
        upload(0, std::span(change.vertices, change.vertex_count));
        upload(2, std::span(change.indices, change.index_count));
        std::ranges::copy(change.part_ends, starts_.begin() + 1);
    }

    void draw(int first_part, int last_part) const {
        glBindVertexArray(array_);
        glDrawElements(GL_TRIANGLES,
                       static_cast<GLsizei>(starts_[last_part + 1] - starts_[first_part]),
                       GL_UNSIGNED_INT, at(starts_[first_part] * sizeof(std::uint32_t)));
    }

private:
    template <class Item>
    void upload(int which, std::span<const Item> items) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, buffers_[which]);
        glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(items.size_bytes()),
                     items.data(), GL_STATIC_DRAW);
    }

    GLuint array_ = 0;
    std::array<GLuint, 3> buffers_{};
    std::array<std::uint32_t, KARST_PARTS + 1> starts_{};
};

/// Tests the ball round a chunk against the four sides of the view.
bool is_in_view(const glm::mat4& to_clip, glm::vec3 corner) {
    const glm::vec4 middle(corner + float{KARST_CHUNK} / 2, 1);
    for (int side = 0; side < 4; ++side) {
        const glm::vec4 plane =
            glm::row(to_clip, 3) + glm::row(to_clip, side / 2) * (side % 2 == 0 ? 1.F : -1.F);
        if (glm::dot(plane, middle) < -float{KARST_CHUNK} * glm::length(glm::vec3(plane)))
            return false;
    }
    return true;
}

karst::Point point(glm::dvec3 p) { return {p.x, p.y, p.z}; }

class Viewer {
public:
    Viewer(const char* name, double metres)
        : world_(name),
          body_(world_.spawn(&look_)),
          viewer_(world_.add_viewer(point(eye()), metres)),
          metres_(static_cast<float>(metres)) {
        upload_textures(world_);
        glUseProgram(program_);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_CULL_FACE);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    }

    /// Returns false to quit.
    bool handle(const SDL_Event& event) {
        const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (key == SDLK_f) body_.flying = body_.flying == 0 ? 1 : 0;
        if (key == SDLK_z) world_.undo();
        if (event.type == SDL_MOUSEMOTION)
            look_ = {look_[0] + 0.15 * event.motion.xrel,
                     std::clamp(look_[1] - 0.15 * event.motion.yrel, -89.0, 89.0)};
        if (event.type == SDL_MOUSEBUTTONDOWN) {
            if (const auto hit = world_.ray(point(eye()), point(forward()), 60))
                world_.sphere(point(eye() + forward() * hit->distance), 2.5,
                              event.button.button == SDL_BUTTON_LEFT ? std::uint32_t{KARST_AIR}
                                                                     : hit->material);
        }
        if (event.type != SDL_QUIT && key != SDLK_ESCAPE) return true;
        world_.save();
        return false;
    }

    void advance(double seconds) {
        const Uint8* keys = SDL_GetKeyboardState(nullptr);
        const double ahead = keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_S],
                     right = keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A],
                     yaw = glm::radians(look_[0]);
        world_.move(body_,
                    {ahead * std::sin(yaw) + right * std::cos(yaw),
                     right * std::sin(yaw) - ahead * std::cos(yaw)},
                    keys[SDL_SCANCODE_LCTRL] * KARST_SPRINT |
                        keys[SDL_SCANCODE_SPACE] * KARST_JUMP |
                        keys[SDL_SCANCODE_LSHIFT] * KARST_DESCEND,
                    seconds);
        world_.tick(seconds);
        world_.move_viewer(viewer_, point(eye()), point(forward()));
        for (const karst_change& change : world_.poll()) {
            const karst::Cell chunk = std::to_array(change.chunk);
            change.kind == KARST_WENT ? void(meshes_.erase(chunk)) : meshes_[chunk].take(change);
        }
    }

    /// Returns a line for the window's title.
    std::string draw(int width, int height) {
        // Positions are from the eye, so that floats serve anywhere in the world.
        const glm::mat4 to_clip =
            glm::perspective(glm::radians(70.F),
                             static_cast<float>(width) / static_cast<float>(height), 0.1F,
                             2 * metres_) *
            glm::lookAt(glm::vec3(0), glm::vec3(forward()), glm::vec3(0, 1, 0));
        std::vector<std::pair<glm::vec3, const Mesh*>> seen;
        for (const auto& [chunk, mesh] : meshes_) {
            const glm::vec3 corner(glm::dvec3(chunk[0], chunk[1], chunk[2]) * double{KARST_CHUNK} -
                                   eye());
            if (is_in_view(to_clip, corner)) seen.emplace_back(corner, &mesh);
        }
        glViewport(0, 0, width, height);
        glClearColor(sky.r, sky.g, sky.b, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glUniformMatrix4fv(glGetUniformLocation(program_, "to_clip"), 1, GL_FALSE, &to_clip[0][0]);
        glUniform4f(glGetUniformLocation(program_, "fog"), sky.r, sky.g, sky.b, metres_);
        const auto draw_parts = [&](int first, int last, float opacity) {
            (opacity < 1 ? glEnable : glDisable)(GL_BLEND);
            glUniform1f(glGetUniformLocation(program_, "opacity"), opacity);
            for (const auto& [corner, mesh] : seen) {
                glUniform3fv(glGetUniformLocation(program_, "corner"), 1, &corner.x);
                mesh->draw(first, last);
            }
        };
        draw_parts(KARST_SOLID, KARST_CUTOUT, 1);
        draw_parts(KARST_PLANT, KARST_SMOOTH, 1);
        draw_parts(KARST_GLASS, KARST_LIQUID, 0.65F);
        if (glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL reports an error");
        return "Karst viewer: " + std::to_string(seen.size()) + " of " +
               std::to_string(meshes_.size()) + " chunks drawn" +
               (world_.wait(0) ? "" : ", loading");
    }

private:
    [[nodiscard]] glm::dvec3 eye() const {
        return {body_.feet[0], body_.feet[1] + 1.62, body_.feet[2]};
    }
    [[nodiscard]] glm::dvec3 forward() const {
        const double yaw = glm::radians(look_[0]), pitch = glm::radians(look_[1]);
        return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), -std::cos(yaw) * std::cos(pitch)};
    }

    karst::World world_;
    std::array<double, 2> look_{};
    karst_body body_;
    std::uint32_t viewer_;
    float metres_;
    GLuint program_ = make_program();
    std::map<karst::Cell, Mesh> meshes_;
};

void run(const char* name, double metres) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window* window =
        SDL_CreateWindow("Karst viewer", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 960, 540,
                         SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    if (window == nullptr || SDL_GL_CreateContext(window) == nullptr)
        throw std::runtime_error(SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    SDL_SetRelativeMouseMode(SDL_TRUE);
    Viewer viewer(name, metres);
    for (Uint64 last = SDL_GetTicks64();; SDL_GL_SwapWindow(window)) {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (!viewer.handle(event)) return;
        }
        const Uint64 now = SDL_GetTicks64();
        viewer.advance(std::min(static_cast<double>(now - last) / 1000, 0.1));
        last = now;
        int width = 0, height = 0;
        SDL_GL_GetDrawableSize(window, &width, &height);
        SDL_SetWindowTitle(window, viewer.draw(width, height).c_str());
    }
}

}  // namespace

int main(int count, char** words) {
    try {
        run(count > 1 ? words[1] : "overworld", count > 2 ? std::stod(words[2]) : 192);
        SDL_Quit();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
