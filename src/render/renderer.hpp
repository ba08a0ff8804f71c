#pragma once
#include <functional>
#include <memory>

#include "render/material_atlas.hpp"
#include "render/pipelines.hpp"
#include "render/post_process.hpp"
#include "view/frame_planner.hpp"

namespace karst {

/// Pixels.
struct Extent {
    std::uint32_t width = 0, height = 0;

    friend bool operator==(Extent, Extent) = default;
};

/// A frame that has been drawn into memory. Once it is fetched, any one thread may read it, and
/// destroy it.
class Photo {
public:
    virtual ~Photo() = default;

    /// Call it on the renderer's thread, once a frame, until it returns true. With `may_wait` it
    /// does so at once. Throws an Error if the GPU has lost the picture.
    virtual bool fetch(bool /*may_wait*/) { return true; }
    /// Once for each view. It may wait for the GPU.
    [[nodiscard]] virtual Image take_picture(std::size_t view) = 0;
};

/// One step of a frame, with a profiler zone and a timer of its name.
struct FramePass {
    enum class Stage : std::uint8_t {
        prepare,      ///< Outside any render pass.
        scene,        ///< What is opaque, in the forward pass.
        translucent,  ///< Likewise. In an HDR frame it may read what is opaque.
        post,         ///< Outside any render pass, and only in an HDR frame.
        overlay,      ///< In the render pass that writes the target.
    };

    const char* name;
    Stage stage;
    /// Returns how many draw calls it made.
    std::function<int(const Frame&, const FramePlan&)> record;
};

/// A forward renderer, which runs a list of passes over a FramePlan. A back end supplies the calls
/// that those make, and a `draw` for its own kind of target. One thread uses it.
class Renderer {
public:
    virtual ~Renderer() = default;
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    /// Both may wait for the GPU to go idle. A frame may have panels only once there is an atlas.
    virtual void set_materials(const MaterialTable& materials) = 0;
    virtual void set_panel_atlas(const Image& atlas) = 0;

    /// For another world: takes its materials, and forgets all meshes and shadows.
    void restart(const MaterialTable& materials) {
        set_materials(materials);
        planner_ = FramePlanner(shadow_side_);
    }

    /// They show from the next frame.
    void apply(std::vector<MeshChange> changes) { planner_.apply(std::move(changes)); }

    /// Stage by stage, they run in this order. Insert one to add it.
    [[nodiscard]] std::vector<FramePass>& passes() { return passes_; }

    /// Waits until the GPU is less than `frames_in_flight` behind. Drawing does so itself; calling
    /// this before reading input keeps the wait out of the input's delay.
    virtual void wait_for_turn() const {}

    /// Draws into memory, with every shadow up to date.
    [[nodiscard]] virtual std::unique_ptr<Photo> photograph(const Frame& frame, Extent extent,
                                                            FrameStats& stats) = 0;
    struct Snapshot {
        std::vector<Image> views;
        FrameStats stats;
    };
    /// The same, and waits.
    [[nodiscard]] virtual Snapshot snapshot(const Frame& frame, Extent extent);

protected:
    /// For shadow maps of so many texels a side.
    Renderer(std::uint32_t shadow_side, bool is_standalone);

    /// As FramePlanner::plan.
    const FramePlan& plan(const Frame& frame, FrameTarget target, bool is_photo);
    /// Returns how many draw calls its passes made.
    int run(FramePass::Stage stage, const Frame& frame, const FramePlan& plan);
    /// Throws an Error if the GPU holds fewer textures than the materials need.
    [[nodiscard]] MaterialAtlas atlas_of(const MaterialTable& materials, std::size_t most_layers);
    /// The same for a picture's size.
    static void check_size(Extent wanted, Extent most);

    /// Ends the time of a pass, in a frame that asks for those.
    virtual void lap(const char* name) = 0;
    virtual void upload(const FramePlan& plan) = 0;
    /// Each returns how many draw calls it made.
    virtual int draw_cascade(std::size_t index, const FramePlan::ShadowCascade& cascade) = 0;
    virtual int draw_terrain(const DrawList& list, TerrainStage stage) = 0;
    virtual int draw_squares(Squares which, std::uint32_t count,
                             std::span<const GpuBox> instances) = 0;
    virtual int draw_panels(const Frame& frame) = 0;
    /// These two are for an HDR frame. The first draws one of post_image.
    virtual int draw_filtered(std::size_t image) = 0;
    virtual int draw_tone_mapped() = 0;

private:
    [[nodiscard]] std::vector<FramePass> standard_passes();
    int draw_boxes(std::span<const GpuBox> boxes, Squares which = Squares::boxes) {
        return boxes.empty() ? 0 : draw_squares(which, face_count, boxes);
    }
    int draw_shadows(const FramePlan& plan, std::size_t first, std::size_t end);
    int draw_bloom();

    std::uint32_t shadow_side_;
    FramePlanner planner_{shadow_side_};
    MipCache mips_;
    bool is_standalone_;
    std::vector<GpuBox> outlines_;
    std::vector<FramePass> passes_ = standard_passes();
};

}  // namespace karst
