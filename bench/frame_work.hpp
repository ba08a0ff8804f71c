#pragma once
#include "render/frame.hpp"
#include "render/mesh_table.hpp"

namespace karst {

/// All that drawing a frame asks of the main thread, short of the calls into Vulkan.
class FrameWork {
public:
    void run(std::vector<MeshChange> changes, const Frame& frame) {
        cascades_.note(changes);
        table_.apply(std::move(changes));
        std::size_t used = 0;
        for (const MeshTable::Upload& upload : table_.begin_frame()) {
            staging_.resize(std::max(staging_.size(), used + upload.range.size));
            upload.write(&staging_[used]);
            used += upload.range.size;
        }
        const Vec3 eye = frame.cameras[0].eye;
        for (const std::size_t i : cascades_.advance(eye, daylight_at(frame.hour).towards_light,
                                                     frame.shadow_cascades(), false))
            table_.cast(cascades_.view(i), eye, frame.detail, voxel_at(eye), list_);
        table_.cull(frame.cameras, frame.limits(), voxel_at(eye), list_);
    }

private:
    MeshTable table_;
    Cascades cascades_{2048};
    DrawList list_;
    std::vector<std::byte> staging_{std::size_t{4} << 20};  ///< As the renderer's first block.
};

}  // namespace karst
