#pragma once
#include "render/frame.hpp"
#include "render/mesh_table.hpp"

namespace karst {

/// All that drawing a frame asks of the main thread, short of the calls into Vulkan.
class FrameWork {
public:
    void run(std::vector<MeshChange> changes, const Frame& frame) {
        table_.apply(std::move(changes));
        std::size_t used = 0;
        for (const MeshTable::Upload& upload : table_.begin_frame()) {
            staging_.resize(std::max(staging_.size(), used + upload.range.size));
            upload.write(&staging_[used]);
            used += upload.range.size;
        }
        table_.cull(frame.cameras, {frame.reach, frame.occlusion, frame.max_triangles},
                    voxel_at(frame.cameras[0].eye), list_);
    }

private:
    MeshTable table_;
    DrawList list_;
    std::vector<std::byte> staging_;
};

}  // namespace karst
