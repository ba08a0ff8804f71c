// OpenGL ES 3.0, which in a browser is WebGL 2: its calls, what a context offers beyond them, and
// owners for its objects. All need a current context, on one thread.
#pragma once
#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include <epoxy/gl.h>
#endif

#include <span>
#include <string>
#include <utility>

#include "core/image.hpp"

namespace karst {

/// The extensions that the back end uses. It has a fallback for each.
struct GlFeatures {
    /// Of the current context.
    [[nodiscard]] static GlFeatures find();

    bool multi_draw = false;    ///< With the draw's number in the shader.
    bool clip_control = false;  ///< Which reversed depth needs to be any finer.
    bool parallel_compile = false;
    bool anisotropy = false;
    bool float_targets = false;  ///< Without them there is no HDR, and one pass draws a frame.
    bool timer_queries = false;  ///< Without them only a photograph's passes are timed.
};

/// The device, as its driver names it.
[[nodiscard]] std::string gl_device_name();
[[nodiscard]] GLint gl_integer(GLenum name);
/// Each needs its feature. Indices are of 32 bits.
void gl_use_depth_from_zero();
void gl_multi_draw(std::span<const GLsizei> counts, const void* const* offsets);

/// From the start of the buffer that is bound. It waits for the GPU to have filled that.
void gl_read_buffer(GLenum target, std::span<std::byte> to);

/// An offset into a buffer, as the calls take one.
[[nodiscard]] inline const void* gl_offset(std::size_t bytes) {
    return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

enum class GlKind : std::uint8_t {
    buffer,
    texture,
    framebuffer,
    renderbuffer,
    vertex_array,
    sampler,
    query,
    program
};

/// Makes an object, and owns it.
class GlObject {
public:
    explicit GlObject(GlKind kind);
    GlObject(GlObject&& other) noexcept
        : kind_(other.kind_), name_(std::exchange(other.name_, 0)) {}
    GlObject& operator=(GlObject&& other) noexcept {
        std::swap(kind_, other.kind_);
        std::swap(name_, other.name_);
        return *this;
    }
    ~GlObject();

    operator GLuint() const { return name_; }

private:
    GlKind kind_;
    GLuint name_ = 0;
};

/// The texture unit of each sampler that the shaders have.
enum class GlUnit : std::uint8_t {
    page,
    draws,
    looks,
    rock_textures,
    occluders,
    shadow_maps,
    baked_noise,
    atlas,
    crisp_textures,
    small_textures,
    large_textures,
    opaque_image,
    first_image,
    second_image,
    third_image,
    fourth_image
};

void gl_bind(GlUnit unit, GLenum target, GLuint texture);
/// Each leaves the texture bound to `unit`. The first is for texelFetch.
[[nodiscard]] GlObject make_data_texture(GlUnit unit, GLenum format, GLsizei width, GLsizei height);
/// It filters, and clamps to its edges.
[[nodiscard]] GlObject make_array_texture(GlUnit unit, GLenum format, GLsizei width, GLsizei height,
                                          GLsizei layers, GLsizei levels = 1);
/// From `levels[level][layer]`. It repeats.
[[nodiscard]] GlObject upload_array_texture(GlUnit unit, GLenum format,
                                            const std::vector<std::vector<Image>>& levels,
                                            bool is_anisotropic = false);

/// Gives the buffer new storage with these values, so that no draw in flight holds it up.
template <class T>
void gl_stream(GLenum target, GLuint buffer, std::span<T> values) {
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(values.size_bytes()), values.data(),
                 GL_STREAM_DRAW);
}

template <class T>
void gl_stream_uniforms(GLuint buffer, const T& block) {
    static_assert(sizeof(T) % 16 == 0,
                  "drivers round a block up, and WebGL refuses a shorter buffer");
    gl_stream(GL_UNIFORM_BUFFER, buffer, std::span(&block, 1));
}

}  // namespace karst
