#pragma once
#include "api/plain_mesh.hpp"
#include "scene/scene.hpp"

namespace karst {

/// Turns what a world's viewers see into changes to what the caller holds. There is a scene for
/// each kind of content that some viewer wants. The world must outlive it.
class Viewers {
public:
    static constexpr std::size_t max_count = 64;
    static constexpr double max_distance = 512;

    Viewers(World& world, bool merges_faces) : world_(world), merges_faces_(merges_faces) {}
    ~Viewers() { world_.editor().stop_watching(this); }
    Viewers(const Viewers&) = delete;
    Viewers& operator=(const Viewers&) = delete;

    /// Each throws InputError for a viewer that there is not, or cannot be.
    std::uint32_t add(Vec3 eye, const karst_view& view);
    void set_view(std::uint32_t id, const karst_view& view);
    /// A `forward` of 0 leaves that as it was.
    void move(std::uint32_t id, Vec3 eye, Vec3 forward);
    void remove(std::uint32_t id);

    /// Valid until the next call.
    [[nodiscard]] karst_changes poll();
    /// Whether no viewer has ever wanted more than the chunks' meshes.
    [[nodiscard]] bool has_only_meshes() const { return has_only_meshes_; }
    /// Whether polls have handed out everything, or all in a box.
    bool wait(double seconds);
    [[nodiscard]] bool is_ready(const VoxelBox& box, SceneContent content) const;

private:
    using Views = std::unordered_map<ChunkPos, ChunkView, ChunkPosHash>;
    using LodMeshes = std::unordered_map<LodNode, std::shared_ptr<const LodMesh>, LodNodeHash>;

    struct Stream {
        std::unique_ptr<Scene> scene;
        Views pending;  ///< News that the caller has yet to get. An empty view has gone.
        Views handed;   ///< What the caller has.
    };
    /// What a poll hands out. The changes point into the lists before them.
    struct Polled {
        std::deque<PlainMesh> meshes;
        std::deque<PlainLodMesh> lod_meshes;
        std::deque<PlainCollider> collider_meshes;
        std::deque<std::vector<karst_instance>> instances;
        std::vector<karst_change> changes;
        std::vector<karst_lod_change> horizon;
        std::vector<karst_collider> colliders;
        std::vector<karst_planting> plantings;
    };

    Viewer& find(std::uint32_t id);
    void set_range(SceneContent content, std::uint32_t id, ViewRange range);
    /// Calls `use(kind, pos, view, old view)` for each chunk with news.
    template <class Use>
    void hand_out(SceneContent content, Use use);
    void add_mesh(std::int32_t kind, ChunkPos pos, const ChunkView& view, const ChunkView& old);
    void add_horizon();

    World& world_;
    bool merges_faces_;
    std::map<std::uint32_t, Viewer> viewers_;
    std::uint32_t last_id_ = 0;
    bool has_only_meshes_ = true;
    bool is_stirred_ = false;        ///< Something has happened since the last poll.
    std::array<Stream, 3> streams_;  ///< By SceneContent.
    LodMeshes pending_nodes_, handed_nodes_;
    Polled polled_;
};

}  // namespace karst
