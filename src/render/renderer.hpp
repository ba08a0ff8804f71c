#pragma once
#include <optional>

#include "render/daylight.hpp"
#include "render/material_atlas.hpp"
#include "render/panel_drawer.hpp"
#include "render/terrain_drawer.hpp"

namespace karst {

/// What one frame shows.
struct Frame {
    std::vector<Camera> cameras;  ///< One for each view of the pass.
    std::vector<Camera> culling;  ///< If not empty, these decide what is drawn instead.
    double reach = 256;           ///< Metres, at which fog hides everything.
    double hour = default_hour;
    double seconds = 0;  ///< Moves the clouds.
    std::optional<VoxelPos> highlight;
    bool wireframe = false;
    const ImDrawData* panels = nullptr;
};

struct FrameStats {
    std::size_t chunks = 0, triangles = 0;
    int draws = 0;
};

/// Draws a scene's meshes into any target, for one view or two. One thread uses it.
class Renderer {
public:
    /// `gpu` must outlive this.
    Renderer(const Gpu& gpu, const MaterialTable& materials, const PassOptions& options = {});
    ~Renderer() { gpu_.wait_idle(); }
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    /// Needed once before a frame may have panels.
    void set_panel_atlas(const Image& atlas) { panels_.emplace(gpu_, pass_, atlas); }

    /// They show from the next frame.
    void apply(std::vector<MeshChange> changes) { meshes_.apply(std::move(changes)); }

    /// Waits until the GPU is less than `frames_in_flight` behind. `draw` does so itself; calling
    /// this before reading input keeps the wait out of the input's delay.
    void wait_for_turn() const;
    /// Submits the frame and does not wait for it.
    FrameStats draw(const Frame& frame, const Target& target);

    struct Snapshot {
        std::vector<Image> views;
        FrameStats stats;
    };
    /// Draws into memory, and waits.
    [[nodiscard]] Snapshot snapshot(const Frame& frame, VkExtent2D extent);

private:
    /// What belongs to one frame in flight.
    struct Slot {
        Owned<VkCommandBuffer> commands;
        Owned<VkFence> done;
        FrameMemory memory;
        Buffer uniforms;
        DescriptorSet set;
        Owned<VkFramebuffer> framebuffer;
    };

    Renderer(const Gpu& gpu, const MaterialAtlas& atlas, const PassOptions& options);

    const Gpu& gpu_;
    Pass pass_;
    SampledTexture textures_;
    Buffer looks_;
    DescriptorLayout frame_layout_;
    Owned<VkPipelineLayout> sky_layout_;
    Owned<VkPipeline> sky_;
    TerrainDrawer terrain_;
    std::optional<PanelDrawer> panels_;
    MeshTable meshes_;
    DrawList list_;
    std::vector<Slot> slots_;
    std::size_t next_slot_ = 0;
};

}  // namespace karst
