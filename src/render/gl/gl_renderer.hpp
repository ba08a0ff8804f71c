#pragma once
#include "core/stopwatch.hpp"
#include "render/gl/gl_framebuffers.hpp"
#include "render/gl/gl_panels.hpp"
#include "render/gl/gl_terrain.hpp"
#include "render/gl/gl_timer.hpp"

namespace karst {

struct GlOptions {
    std::uint32_t samples = 4;         ///< For a screen. The device may allow fewer.
    std::uint32_t shadow_side = 2048;  ///< Texels.
    bool is_standalone = false;        ///< Whether to use that variant of the shaders.
    GlFeatures features = GlFeatures::find();
};

/// A framebuffer to draw into, the right way up for OpenGL.
struct GlTarget {
    enum class Kind : std::uint8_t {
        /// The scene is drawn apart, in linear light with MSAA, and is then post-processed, scaled
        /// and copied here. It needs no depth.
        screen,
        /// Each view is drawn straight into its viewport, which a headset's foveation needs. The
        /// shaders encode sRGB, so blending is not in linear light.
        side_by_side,
        /// Likewise, but both views at once, into the layers of its attachments.
        multiview,
    };

    Kind kind = Kind::screen;
    GLuint framebuffer = 0;
    std::array<glm::ivec4, 2> viewports{};  ///< Left, bottom, width and height, of each view.
    double scale = 1;                       ///< Of each side of a screen's scene.
};

/// The back end for OpenGL ES 3.0 and WebGL 2. Its context must be current while it lives, and it
/// expects nothing else to change the textures that are bound.
class GlRenderer final : public Renderer {
public:
    explicit GlRenderer(const MaterialTable& materials, const GlOptions& options = {});

    void set_materials(const MaterialTable& materials) override;
    void set_panel_atlas(const Image& atlas) override { panels_.emplace(atlas); }

    /// The part, from 0 to 1, of the shaders for such a target that `draw` would not wait for. The
    /// first call starts them compiling, and each finishes some.
    [[nodiscard]] double compiled(GlTarget::Kind kind);
    FrameStats draw(const Frame& frame, const GlTarget& target) {
        return submit(frame, target, false);
    }
    [[nodiscard]] std::unique_ptr<Photo> photograph(const Frame& frame, Extent extent,
                                                    FrameStats& stats) override;

private:
    struct Pipelines {
        Pipelines(GlVariant variant, bool has_hdr);

        GlTerrainPipelines terrain;
        std::vector<GlPipeline> squares;
        GlPipeline panels;
    };

    Pipelines& pipelines_for(GlTarget::Kind kind);
    FrameStats submit(const Frame& frame, const GlTarget& target, bool is_photo);
    int draw_to_screen(const Frame& frame, const FramePlan& plan, const GlTarget& target, int view);

    int cover_with(GlPipeline& pipeline) const;
    /// Sets `Pass` in shaders/platform.glsl. Vulkan's pictures start at the top, so `flips` makes
    /// one upright.
    void begin_pass(bool flips, bool encodes, int view) const;

    /// In a photograph it waits for the GPU, which needs no extension.
    void lap(const char* name) override;
    int draw_filtered(std::size_t image) override;
    int draw_tone_mapped() override;
    void upload(const FramePlan& plan) override;
    int draw_cascade(std::size_t index, const FramePlan::ShadowCascade& cascade) override;
    int draw_terrain(const DrawList& list, TerrainStage stage) override {
        return terrain_.draw(list, stage, in_use_->terrain);
    }
    int draw_squares(Squares which, std::uint32_t count,
                     std::span<const GpuBox> instances) override;
    int draw_panels(const Frame& frame) override {
        return panels_ ? panels_->draw(frame, in_use_->panels) : 0;
    }

    GlOptions options_;
    GLsizei samples_;
    bool has_hdr_ = !options_.is_standalone && options_.features.float_targets;  ///< On a screen.
    std::array<std::optional<Pipelines>, 2>
        pipelines_;  ///< For one view at a time, and for multiview.
    Pipelines* in_use_ = nullptr;
    std::vector<GlPipeline> filters_;     ///< Then the tone map, or without HDR just a copy.
    std::optional<Stopwatch> since_lap_;  ///< Set while a photograph's passes are timed.
    std::vector<PassTime> laps_;
    GlTimer timer_;
    GlTerrain terrain_;
    GlShadowMap shadows_;
    std::optional<GlSceneBuffer> scene_;
    std::optional<GlPanels> panels_;
    std::optional<GlObject> rock_textures_, small_textures_, large_textures_, looks_, noise_;
    GlObject occluders_, crisp_sampler_{GlKind::sampler};
    GlObject frame_uniforms_{GlKind::buffer}, pass_uniforms_{GlKind::buffer},
        boxes_{GlKind::buffer};
    GlObject no_attributes_{GlKind::vertex_array}, box_attributes_{GlKind::vertex_array};
};

}  // namespace karst
