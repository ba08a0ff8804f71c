#pragma once
#include <optional>

#include "render/frame.hpp"
#include "render/gpu_clock.hpp"
#include "render/lens.hpp"
#include "render/material_atlas.hpp"
#include "render/mirror.hpp"
#include "render/panel_drawer.hpp"
#include "render/readback.hpp"
#include "render/shadow_map.hpp"
#include "render/terrain_drawer.hpp"
#include "render/uniforms.hpp"

namespace karst {

struct FrameStats {
    std::size_t chunks = 0, triangles = 0;
    std::size_t hidden_triangles = 0;  ///< Not drawn, because rock hides them.
    std::size_t shadow_triangles = 0;  ///< Drawn into shadow maps, which most frames keep.
    int draws = 0;
    /// For a snapshot, its own. Else that of the frame `frames_in_flight` before, or 0 if unknown.
    double gpu_seconds = 0;
};

/// Draws a scene's meshes into any target, for one view or two. One thread uses it.
class Renderer {
public:
    /// `gpu` must outlive this.
    Renderer(const Gpu& gpu, const MaterialTable& materials, const PassOptions& options = {});
    ~Renderer() { gpu_.wait_idle(); }
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    /// Both wait for the GPU to go idle. A frame may have panels only once there is an atlas.
    void set_materials(const MaterialTable& materials);
    void set_panel_atlas(const Image& atlas);

    /// They show from the next frame.
    void apply(std::vector<MeshChange> changes);

    /// Waits until the GPU is less than `frames_in_flight` behind. `draw` does so itself; calling
    /// this before reading input keeps the wait out of the input's delay.
    void wait_for_turn() const;
    /// Submits the frame and does not wait for it. Its first view is copied into `copy`, if given,
    /// which must be ready: the frame waits for no image but its own.
    FrameStats draw(const Frame& frame, const Target& target,
                    const std::optional<Target>& copy = {}) {
        return submit(
            frame, target,
            [&](VkCommandBuffer commands) {
                if (copy) mirror(commands, target, *copy);
            },
            copy ? copy->signal : target.signal);
    }

    struct Snapshot {
        std::vector<Image> views;
        FrameStats stats;
    };
    /// Draws into memory, with every shadow up to date, and does not wait.
    [[nodiscard]] std::unique_ptr<Readback> photograph(const Frame& frame, VkExtent2D extent,
                                                       FrameStats* stats = nullptr);
    /// The same, and waits.
    [[nodiscard]] Snapshot snapshot(const Frame& frame, VkExtent2D extent);

private:
    /// What belongs to one frame in flight.
    struct Slot {
        Owned<VkCommandBuffer> commands;
        Owned<VkFence> done;
        FrameMemory memory;
        GpuClock clock;
        Buffer uniforms, lights;
        DescriptorSet set;
        std::array<Owned<VkFramebuffer>, 2> framebuffers;
        /// For drawing each cascade.
        std::array<Buffer, Cascades::radii.size()> sun_uniforms;
        std::array<DescriptorSet, Cascades::radii.size()> sun_sets;
    };

    /// `afterwards` records what follows the drawing. `signal` is optional.
    FrameStats submit(const Frame& frame, const Target& target,
                      const std::function<void(VkCommandBuffer)>& afterwards, VkSemaphore signal);
    /// Each returns how many draw calls it made.
    int draw_squares(const Slot& slot, VkPipeline pipeline, std::uint32_t count,
                     std::size_t instances = 1) const;
    int draw_chips(Slot& slot, std::span<const Chip> chips, Vec3 base) const;
    int draw_scene(Slot& slot, const Frame& frame, Vec3 base) const;

    /// Draws the cascades that are due, and tells `uniforms` where all of them lie.
    void draw_shadows(Slot& slot, const Frame& frame, Uniforms& uniforms, FrameStats& stats);

    const Gpu& gpu_;
    Pass pass_;
    Lens lens_;
    ShadowMap shadows_;
    Cascades cascades_;
    bool is_snapshot_ = false;
    std::optional<SampledTexture> textures_;
    Buffer looks_;
    DescriptorLayout frame_layout_;
    Owned<VkPipelineLayout> air_layout_;
    Owned<VkPipeline> sky_, specks_, veil_, chips_;
    TerrainDrawer terrain_;
    std::optional<PanelDrawer> panels_, panels_after_lens_;
    MeshTable meshes_;
    DrawList list_, casters_;
    std::vector<Slot> slots_;
    std::size_t next_slot_ = 0;
};

}  // namespace karst
