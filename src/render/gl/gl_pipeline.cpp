#include "render/gl/gl_pipeline.hpp"

#include <fmt/core.h>

#include "core/embedded.hpp"
#include "core/error.hpp"

namespace karst {

std::span<const EmbeddedFile> embedded_es_shaders();

namespace {

GLuint start_compiling(GLenum stage, std::string_view stem, const GlVariant& variant) {
    const auto shaders = embedded_es_shaders();
    const std::string name =
        fmt::format("{}.{}", stem, stage == GL_VERTEX_SHADER ? "vert" : "frag");
    auto found = std::ranges::find(shaders, "standalone_" + name, &EmbeddedFile::name);
    if (!variant.is_standalone || found == shaders.end())
        found = std::ranges::find(shaders, name, &EmbeddedFile::name);
    KARST_ASSERT(found != shaders.end());

    std::string text = "#version 300 es\n";
    for (const auto& [word, is_defined] : {std::pair{"VERTEX", stage == GL_VERTEX_SHADER},
                                           {"STANDALONE", variant.is_standalone},
                                           {"MULTIVIEW", variant.is_multiview},
                                           {"MULTI_DRAW", variant.has_multi_draw},
                                           {"FADING", variant.fades}}) {
        if (is_defined) text += fmt::format("#define {}\n", word);
    }
    const char* source = text.append(found->bytes).c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    return shader;
}

void gl_switch(GLenum capability, bool is_on) {
    is_on ? glEnable(capability) : glDisable(capability);
}

}  // namespace

GlPipeline::GlPipeline(const Shading& shading, const GlVariant& variant) : shading_(shading) {
    GlVariant own = variant;
    own.is_standalone = variant.is_standalone && shading.has_standalone;
    shaders_ = {start_compiling(GL_VERTEX_SHADER, shading.vertex, own),
                start_compiling(GL_FRAGMENT_SHADER, shading.fragment, own)};
    for (const GLuint shader : shaders_) glAttachShader(program_, shader);
    glLinkProgram(program_);
    for (const GLuint shader : shaders_) glDeleteShader(shader);
}

bool GlPipeline::is_compiled() const {
    constexpr GLenum completion_status = 0x91b1;
    GLint is_complete = GL_TRUE;
    glGetProgramiv(program_, completion_status, &is_complete);
    return is_complete == GL_TRUE;
}

void GlPipeline::finish() {
    GLint is_linked = GL_FALSE;
    glGetProgramiv(program_, GL_LINK_STATUS, &is_linked);
    if (is_linked == GL_FALSE) {
        std::array<char, 2048> log{};
        glGetProgramInfoLog(program_, GLsizei{sizeof log}, nullptr, log.data());
        throw Error({},
                    fmt::format("the GPU's driver refuses {}.vert with {}.frag: {}",
                                shading_.vertex, shading_.fragment, log.data()),
                    "update the driver, or the browser");
    }
    glUseProgram(program_);
    GLint unit = 0;
    for (const char* sampler :
         {"page", "draws", "looks", "rock_textures", "occluders", "shadow_maps", "baked_noise",
          "atlas", "crisp_textures", "small_textures", "large_textures", "opaque_image",
          "first_image", "second_image", "third_image", "fourth_image"})
        glUniform1i(glGetUniformLocation(program_, sampler), unit++);
    GLuint binding = 0;
    for (const char* block : {"Frame", "Pass", "Placing"}) {
        if (const GLuint index = glGetUniformBlockIndex(program_, block); index != GL_INVALID_INDEX)
            glUniformBlockBinding(program_, index, binding);
        ++binding;
    }
    first_draw_ = glGetUniformLocation(program_, "first_draw");
    is_finished_ = true;
}

void GlPipeline::use() {
    using enum FixedState::Blend;
    if (!is_finished_) finish();
    glUseProgram(program_);
    const FixedState state(shading_.style);
    gl_switch(GL_CULL_FACE, state.culls);
    glDepthFunc(state.tests_depth ? GL_GEQUAL : GL_ALWAYS);
    glDepthMask(state.writes_depth ? GL_TRUE : GL_FALSE);
    gl_switch(GL_BLEND, state.blend != none);
    if (state.blend == none) return;
    glBlendFuncSeparate(state.blend == multiply ? GL_DST_COLOR
                        : state.blend == add    ? GL_ONE
                                                : GL_SRC_ALPHA,
                        state.blend == multiply ? GL_ZERO
                        : state.blend == add    ? GL_ONE
                                                : GL_ONE_MINUS_SRC_ALPHA,
                        GL_ZERO, GL_ONE);
}

}  // namespace karst
