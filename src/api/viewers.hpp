#pragma once
#include "api/plain_mesh.hpp"
#include "core/stopwatch.hpp"
#include "scene/scene.hpp"

namespace karst {

/// Makes one stream of changes of what several viewers see. The world must outlive it.
class Viewers {
public:
    static constexpr std::size_t max_count = 64;
    static constexpr double max_distance = 512;

    Viewers(World& world, bool merges_faces) : world_(world), merges_faces_(merges_faces) {}
    ~Viewers() { world_.editor().stop_watching(this); }
    Viewers(const Viewers&) = delete;
    Viewers& operator=(const Viewers&) = delete;

    /// Each throws InputError for a viewer that there is not, or cannot be.
    std::uint32_t add(Vec3 eye, double distance);
    /// A `forward` of 0 leaves that as it was.
    void move(std::uint32_t id, Vec3 eye, Vec3 forward);
    void remove(std::uint32_t id);

    /// Valid until the next call.
    [[nodiscard]] std::span<const karst_change> poll();
    /// Whether polls have handed out everything.
    bool wait(double seconds);

private:
    using Views = std::unordered_map<ChunkPos, ChunkView, ChunkPosHash>;

    struct Seen {
        Viewer viewer;
        std::unique_ptr<Scene> scene;
        Views views;
    };

    Seen& find(std::uint32_t id);
    void reconcile(ChunkPos pos);

    World& world_;
    bool merges_faces_;
    std::map<std::uint32_t, Seen> seen_;
    std::uint32_t last_id_ = 0;
    bool is_stirred_ = false;  ///< Something has happened since the last poll.
    ChunkSet touched_;
    Stopwatch held_;  ///< Since none was touched.
    Views handed_;    ///< What the caller has.
    std::vector<PlainMesh> meshes_;
    std::vector<karst_change> changes_;
};

}  // namespace karst
