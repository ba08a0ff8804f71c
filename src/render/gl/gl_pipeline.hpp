#pragma once
#include "render/gl/gl_api.hpp"
#include "render/pipelines.hpp"

namespace karst {

/// The binding of each uniform block that the shaders have.
enum class GlBlock : std::uint8_t { frame, pass, placing };

/// What is defined before a shader's text.
struct GlVariant {
    bool is_standalone = false, is_multiview = false, has_multi_draw = false, fades = false;
};

/// A program with its fixed state.
class GlPipeline {
public:
    /// It starts to compile, and does not wait.
    GlPipeline(const Shading& shading, const GlVariant& variant);

    [[nodiscard]] bool is_finished() const { return is_finished_; }
    /// Whether `finish` would not wait for the compiler. It needs GlFeatures::parallel_compile.
    [[nodiscard]] bool is_compiled() const;
    /// Throws an Error if the driver has refused the shaders.
    void finish();
    /// It finishes first, if need be.
    void use();
    /// For one of the terrain, while in use: the record of the next draw.
    void set_first_draw(std::size_t draw) const {
        glUniform1i(first_draw_, static_cast<GLint>(draw));
    }

private:
    Shading shading_;
    GlObject program_{GlKind::program};
    std::array<GLuint, 2> shaders_{};  ///< They go with the program.
    bool is_finished_ = false;
    GLint first_draw_ = -1;
};

}  // namespace karst
