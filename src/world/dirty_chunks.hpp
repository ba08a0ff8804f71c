#pragma once
#include "world/world_editor.hpp"

namespace karst {

/// Collects the chunks that change while it lives, so that work which a worker has done on the
/// world meanwhile can be brought up to date. For the world's owner, which must also destroy it.
class DirtyChunks {
public:
    /// Takes in those `within` that are at most `margin` chunks from a change.
    DirtyChunks(WorldEditor& editor, const ChunkBox& within, int margin) : editor_(editor) {
        editor_.watch(this, [this, within, margin](const WorldChange& change) {
            if (change.kind == WorldChange::Kind::light) return;
            chunks_of(change.box).grown(margin).clipped(within).for_each([&](ChunkPos pos) {
                chunks_.insert(pos);
            });
        });
    }
    ~DirtyChunks() { editor_.stop_watching(this); }
    DirtyChunks(const DirtyChunks&) = delete;
    DirtyChunks& operator=(const DirtyChunks&) = delete;

    [[nodiscard]] const ChunkSet& chunks() const { return chunks_; }

private:
    WorldEditor& editor_;
    ChunkSet chunks_;
};

}  // namespace karst
