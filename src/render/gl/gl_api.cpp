#include "render/gl/gl_api.hpp"

namespace karst {

std::string gl_device_name() {
    const auto* name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    return name != nullptr ? name : "";
}

GLint gl_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

GlObject::GlObject(GlKind kind) : kind_(kind) {
    switch (kind) {
        case GlKind::buffer: glGenBuffers(1, &name_); break;
        case GlKind::texture: glGenTextures(1, &name_); break;
        case GlKind::framebuffer: glGenFramebuffers(1, &name_); break;
        case GlKind::renderbuffer: glGenRenderbuffers(1, &name_); break;
        case GlKind::vertex_array: glGenVertexArrays(1, &name_); break;
        case GlKind::sampler: glGenSamplers(1, &name_); break;
        case GlKind::query: glGenQueries(1, &name_); break;
        case GlKind::program: name_ = glCreateProgram(); break;
    }
}

GlObject::~GlObject() {
    if (name_ == 0) return;
    switch (kind_) {
        case GlKind::buffer: glDeleteBuffers(1, &name_); break;
        case GlKind::texture: glDeleteTextures(1, &name_); break;
        case GlKind::framebuffer: glDeleteFramebuffers(1, &name_); break;
        case GlKind::renderbuffer: glDeleteRenderbuffers(1, &name_); break;
        case GlKind::vertex_array: glDeleteVertexArrays(1, &name_); break;
        case GlKind::sampler: glDeleteSamplers(1, &name_); break;
        case GlKind::query: glDeleteQueries(1, &name_); break;
        case GlKind::program: glDeleteProgram(name_); break;
    }
}

void gl_bind(GlUnit unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
    glBindTexture(target, texture);
}

GlObject make_data_texture(GlUnit unit, GLenum format, GLsizei width, GLsizei height) {
    GlObject texture(GlKind::texture);
    gl_bind(unit, GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

GlObject make_array_texture(GlUnit unit, GLenum format, GLsizei width, GLsizei height,
                            GLsizei layers, GLsizei levels) {
    GlObject texture(GlKind::texture);
    gl_bind(unit, GL_TEXTURE_2D_ARRAY, texture);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, levels, format, width, height, layers);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER,
                    levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D_ARRAY, axis, GL_CLAMP_TO_EDGE);
    return texture;
}

GlObject upload_array_texture(GlUnit unit, GLenum format,
                              const std::vector<std::vector<Image>>& levels, bool is_anisotropic) {
    constexpr GLenum max_anisotropy = 0x84fe;
    const auto layers = static_cast<GLsizei>(levels[0].size());
    GlObject texture = make_array_texture(unit, format, levels[0][0].width, levels[0][0].height,
                                          layers, static_cast<GLsizei>(levels.size()));
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D_ARRAY, axis, GL_REPEAT);
    if (is_anisotropic) glTexParameterf(GL_TEXTURE_2D_ARRAY, max_anisotropy, 8);
    GLint level = 0;
    for (const std::vector<Image>& images : levels) {
        std::vector<Color> texels;
        texels.reserve(images.size() * images[0].pixels.size());
        for (const Image& image : images)
            texels.insert(texels.end(), image.pixels.begin(), image.pixels.end());
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level++, 0, 0, 0, images[0].width, images[0].height,
                        layers, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    }
    return texture;
}

}  // namespace karst
