#pragma once
#include "render/renderer.hpp"
#include "render/vulkan/render_pass.hpp"

namespace karst {

/// A target whose pixels come back to the CPU. Once they have been asked for, any one thread may
/// wait for them, and destroy this. The GPU must outlive it.
class Readback final : public Photo {
public:
    Readback(const Gpu& gpu, const PassOptions& options, VkExtent2D extent);
    /// Waits until the GPU is done with it.
    ~Readback() override;
    Readback(const Readback&) = delete;
    Readback& operator=(const Readback&) = delete;

    [[nodiscard]] Target target() const;
    /// Records the copy, after the drawing.
    void copy(VkCommandBuffer commands) const;
    /// Call it once those commands are submitted, on the thread that submits.
    void note_submitted();

    /// Each waits. Depths are reversed, and there only if the pass keeps them.
    [[nodiscard]] Image take_picture(std::size_t view) override;
    [[nodiscard]] std::vector<float> depths(std::size_t view) const;

private:
    [[nodiscard]] std::size_t view_bytes() const {
        return sizeof(Color) * extent_.width * extent_.height;
    }
    void read(std::size_t layer, void* to) const;

    const Gpu& gpu_;
    PassOptions options_;
    VkExtent2D extent_;
    GpuImage color_, depth_;
    Buffer bytes_;  ///< Each view's colours, and then any depths.
    Owned<VkFence> copied_;
    bool is_submitted_ = false;
};

}  // namespace karst
