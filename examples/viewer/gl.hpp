// The little of OpenGL 3.3 that the viewer's passes share.
#pragma once
#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>

#include <array>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <karst/karst.hpp>
#include <span>

/// What one picture needs. Positions go to the GPU from the eye, so floats serve anywhere.
struct Frame {
    glm::dvec3 eye;
    glm::mat4 to_clip;
    karst_view view;
    karst_sky sky;

    [[nodiscard]] glm::vec3 corner_of(const karst::Cell& chunk) const {
        return glm::dvec3(chunk[0], chunk[1], chunk[2]) * double{KARST_CHUNK} - eye;
    }

    /// Tests the ball round a cube against the four sides of the view.
    [[nodiscard]] bool sees(glm::vec3 corner, float edge) const {
        const glm::vec4 middle(corner + edge / 2, 1);
        for (int side = 0; side < 4; ++side) {
            const glm::vec4 plane =
                glm::row(to_clip, 3) + glm::row(to_clip, side / 2) * (side % 2 == 0 ? 1.F : -1.F);
            if (glm::dot(plane, middle) < -edge * glm::length(glm::vec3(plane))) return false;
        }
        return true;
    }
};

/// Every shader starts with this.
inline constexpr const char* common_glsl = R"(
uniform mat4 to_clip;
uniform vec3 corner;  // Of the chunk or node, from the eye.
uniform vec3 towards_light, direct, ambient, zenith, horizon, extinction, sea;
uniform float reach;

vec3 linear(vec3 srgb) { return pow(srgb, vec3(2.2)); }

vec3 daylight_on(vec3 normal, float sun) {
    vec3 bounced = (direct * 0.2 + ambient * 0.25) * vec3(0.9, 0.85, 0.65);
    return mix(bounced, ambient, 0.55 + 0.45 * normal.y) + direct * sun * max(dot(normal, towards_light), 0.0);
}

vec3 air(vec3 direction) {
    return mix(zenith, horizon, exp(-3.6 * max(direction.y, 0.0))) + direct * 0.1 * pow(max(dot(direction, towards_light), 0.0), 4.0);
}

// Water mirrors more of the sky the lower it is seen from.
vec3 water(vec3 color, vec3 from_eye) {
    vec3 mirrored = abs(normalize(from_eye));
    return mix(color * daylight_on(vec3(0, 1, 0), 0.3), air(mirrored), 0.7 * pow(1.0 - mirrored.y, 5.0));
}

vec3 on_screen(vec3 color, vec3 from_eye) {
    vec3 kept = exp(-length(from_eye) * extinction) * (1.0 - smoothstep(0.72, 1.0, length(from_eye) / reach));
    return pow(mix(air(normalize(from_eye)), color, kept), vec3(1.0 / 2.2));
}
)";

class Program {
public:
    /// `varyings` stand in both shaders, each declared as BETWEEN.
    Program(const char* varyings, const char* vertex, const char* fragment) {
        attach(GL_VERTEX_SHADER, "#version 330 core\n#define BETWEEN out\n", varyings, vertex);
        attach(GL_FRAGMENT_SHADER, "#version 330 core\n#define BETWEEN in\n", varyings, fragment);
        glLinkProgram(name_);
        GLint is_linked = 0;
        glGetProgramiv(name_, GL_LINK_STATUS, &is_linked);
        if (is_linked == 0) throw std::runtime_error("the shaders do not compile");
    }

    void use(const Frame& frame) const {
        glUseProgram(name_);
        glUniformMatrix4fv(find("to_clip"), 1, GL_FALSE, glm::value_ptr(frame.to_clip));
        const karst_sky& sky = frame.sky;
        for (const auto& [name, color] : {std::pair{"towards_light", sky.towards_light},
                                          {"direct", sky.direct},
                                          {"ambient", sky.ambient},
                                          {"zenith", sky.zenith},
                                          {"horizon", sky.horizon},
                                          {"extinction", sky.extinction},
                                          {"sea", sky.sea}})
            glUniform3fv(find(name), 1, color);
        set("reach", static_cast<float>(std::max(frame.view.meshes, frame.view.horizon)));
    }
    void set(const char* name, float value) const { glUniform1f(find(name), value); }
    void set(const char* name, glm::vec3 value) const { glUniform3fv(find(name), 1, &value.x); }
    void set(const char* name, glm::vec4 value) const { glUniform4fv(find(name), 1, &value.x); }

private:
    void attach(GLenum kind, const char* head, const char* varyings, const char* text) const {
        const GLuint shader = glCreateShader(kind);
        const std::array parts = {head, karst_light_glsl(), common_glsl, varyings, text};
        glShaderSource(shader, parts.size(), parts.data(), nullptr);
        glCompileShader(shader);
        glAttachShader(name_, shader);
    }
    [[nodiscard]] GLint find(const char* name) const { return glGetUniformLocation(name_, name); }

    GLuint name_ = glCreateProgram();
};

/// OpenGL takes an offset into a buffer as a pointer.
// NOLINTNEXTLINE(performance-no-int-to-ptr)
inline const void* at(std::size_t bytes) { return reinterpret_cast<const void*>(bytes); }

/// A vertex array and its buffers, of which the first has the indices.
class VertexArray {
public:
    struct Attribute {
        GLint size;
        GLenum type;
        std::size_t offset;
        bool is_integer = false;  ///< Else bytes become fractions.
    };

    VertexArray() {
        glGenVertexArrays(1, &name_);
        glGenBuffers(static_cast<GLsizei>(buffers_.size()), buffers_.data());
    }
    ~VertexArray() {
        glDeleteBuffers(static_cast<GLsizei>(buffers_.size()), buffers_.data());
        glDeleteVertexArrays(1, &name_);
    }
    VertexArray(const VertexArray&) = delete;
    VertexArray& operator=(const VertexArray&) = delete;

    void bind() const { glBindVertexArray(name_); }

    void set_indices(std::span<const std::uint32_t> indices) const {
        fill(GL_ELEMENT_ARRAY_BUFFER, 0, std::as_bytes(indices));
    }

    /// The attributes take the locations from `location` on, and are off while there are no items.
    template <class Item>
    void set(int buffer, std::span<const Item> items, GLuint location,
             std::initializer_list<Attribute> attributes, GLuint divisor = 0) const {
        fill(GL_ARRAY_BUFFER, buffer, std::as_bytes(items));
        for (const auto& [size, type, offset, is_integer] : attributes) {
            if (is_integer)
                glVertexAttribIPointer(location, size, type, sizeof(Item), at(offset));
            else
                glVertexAttribPointer(location, size, type, GL_TRUE, sizeof(Item), at(offset));
            glVertexAttribDivisor(location, divisor);
            (items.empty() ? glDisableVertexAttribArray : glEnableVertexAttribArray)(location++);
        }
    }

private:
    void fill(GLenum target, int buffer, std::span<const std::byte> bytes) const {
        bind();
        glBindBuffer(target, buffers_[buffer]);
        glBufferData(target, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), GL_STATIC_DRAW);
    }

    GLuint name_ = 0;
    std::array<GLuint, 4> buffers_{};
};
