#pragma once
#include <functional>
#include <unordered_set>

#include "scene/mesh_queue.hpp"

namespace karst {

/// LOD selection: chooses the nodes of an octree to draw round a viewer, by distance. Each is shown
/// whole or gives way to its eight children, once all of those are ready. So at every moment each
/// place is drawn exactly once. The children of a LOD node of level 1 are chunks; those cannot
/// morph, so it stays under them for a cross-fade. For the scene's thread.
class LodSelector {
public:
    /// What it asks of the scene, and tells it. Each LOD node of the last two is of level 1.
    struct Host {
        /// Null hides it.
        std::function<void(LodNode, const std::shared_ptr<const LodMesh>&, bool is_under_chunks)>
            show;
        /// The bytes of its chunks' views, if they are all at hand and wanted.
        std::function<std::optional<std::size_t>(LodNode)> chunk_bytes;
        std::function<void(LodNode, bool shown)> show_chunks;
    };

    /// A LOD node gives way within this many metres, where chunks are wanted within `detail`.
    static constexpr double split_distance(double detail, int level) {
        return detail * 0.625 * (1 << level);
    }

    /// `queue` must outlive this.
    LodSelector(MeshQueue& queue, Host host) : queue_(queue), host_(std::move(host)) {}

    /// In metres. With a view of 0 it lets go of everything.
    void set_reach(double view, double detail);
    /// Draws the view in while its meshes exceed `bytes`, and lets it out again once they are well
    /// under.
    void keep_to(std::size_t bytes, bool may_grow);
    [[nodiscard]] double view() const { return view_; }
    [[nodiscard]] bool is_on() const { return view_ > 0; }
    [[nodiscard]] bool shows_chunk(ChunkPos pos) const {
        return !is_on() || opened_.contains(LodNode::holding(pos, 1).first);
    }
    /// LOD nodes take the place of these chunks again.
    void close_if(const std::function<bool(ChunkPos)>& is_too_far);

    /// After a change to those voxels.
    void note(const VoxelBox& box);
    /// After the queue has been drained and the recipe changed. The old meshes stay meanwhile.
    void restart();
    /// Call it when chunks have come, as well as once a frame.
    void stir() { is_settled_ = false; }
    /// Shows up to about `bytes` of new meshes, and asks for more.
    void update(Vec3 eye, std::size_t bytes);
    [[nodiscard]] bool is_complete() const { return is_settled_ && asked_ == 0; }
    [[nodiscard]] bool is_covered() const { return is_covered_; }
    /// Of the meshes that it holds, shown or not.
    [[nodiscard]] std::size_t bytes() const { return held_bytes_; }

private:
    struct NodeState {
        /// Until the eye has travelled this far in all, a visit would change nothing here or below.
        double due = 0;
        LodView view;
        std::unique_ptr<std::array<NodeState, 8>> children;
        std::uint32_t ticket = 0;  ///< Of the request for its children, or 0.
        bool is_shown = false, is_split = false, is_stale = false;
        bool is_under_chunks = false;  ///< As the host was last told.
        bool is_overtaken = false;     ///< The children that are being made may lack a change.
    };
    struct Wish {
        double urgency;  ///< Lower is sooner.
        LodNode lod_node;
        NodeState* node;
        unsigned octants;
    };

    /// It and those above it are then due.
    [[nodiscard]] NodeState* find_to_change(LodNode lod_node);
    void take_results();
    void set_shown(LodNode lod_node, NodeState& node, bool shown);
    /// Hides whatever stands in its place.
    void join(LodNode lod_node, NodeState& node);
    void forget_children(LodNode lod_node, NodeState& node);
    [[nodiscard]] bool afford(std::size_t bytes);
    [[nodiscard]] bool may_open(LodNode lod_node);
    void visit(LodNode lod_node, NodeState& node);
    /// Returns when they are due.
    double visit_children(LodNode lod_node, NodeState& node);
    void make_all_due();
    void mark_stale(LodNode lod_node, NodeState& node, const VoxelBox& box);
    void ask();

    MeshQueue& queue_;
    Host host_;
    double wished_view_ = 0, view_ = 0, detail_ = 0;
    int root_level_ = 0;  ///< Such LOD nodes have no meshes, and are always split.
    std::unordered_map<ChunkPos, NodeState, ChunkPosHash> roots_;
    std::unordered_set<ChunkPos, ChunkPosHash> opened_;  ///< The LOD nodes whose chunks are shown.
    Vec3 eye_{};                                         ///< When it last chose.
    double travelled_ = 0;                               ///< Metres, up to then.
    bool is_settled_ = true, is_covered_ = false;
    std::uint32_t last_ticket_ = 0;
    std::size_t asked_ = 0, budget_ = 0, held_bytes_ = 0;
    std::vector<Wish> wishes_;
};

}  // namespace karst
