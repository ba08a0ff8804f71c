#include "api/viewers.hpp"

#include <utility>

#include "api/boundary.hpp"

namespace karst {
namespace {

/// Of packed meshes in one poll, for each viewer. They unpack to about ten times that.
constexpr std::size_t poll_bytes = std::size_t{256} << 10;
constexpr double max_held_seconds = 5;

}  // namespace

Viewers::Seen& Viewers::find(std::uint32_t id) {
    if (!seen_.contains(id)) fail_argument("viewer", "is not one of this world's");
    return seen_.at(id);
}

std::uint32_t Viewers::add(Vec3 eye, double distance) {
    if (seen_.size() == max_count)
        throw InputError({}, "the world has its limit of 64 viewers", "remove one first");
    const SceneOptions options{
        .view = within(distance, SceneOptions::min_view, max_distance, "distance"),
        .mesh_bytes = std::size_t{1} << 30,
        .frame_bytes = poll_bytes,
        .may_have_horizon = false,
        .frees_far_chunks = false};
    seen_[++last_id_] = {{eye}, std::make_unique<Scene>(world_, options)};
    if (seen_.size() == 1)
        world_.editor().watch(this, [this](const WorldChange&) { is_stirred_ = true; });
    is_stirred_ = true;
    return last_id_;
}

void Viewers::move(std::uint32_t id, Vec3 eye, Vec3 forward) {
    Viewer& viewer = find(id).viewer;
    is_stirred_ = is_stirred_ || chunk_of(voxel_at(eye)) != chunk_of(voxel_at(viewer.eye));
    viewer.eye = eye;
    if (glm::length(forward) > 0) viewer.forward = glm::normalize(forward);
}

void Viewers::remove(std::uint32_t id) {
    for (const auto& entry : find(id).views) touched_.insert(entry.first);
    seen_.erase(id);
    if (seen_.empty()) world_.editor().stop_watching(this);
    is_stirred_ = true;
}

/// The chunk is shown as the earliest viewer that has it sees it.
void Viewers::reconcile(ChunkPos pos) {
    const auto holder = std::ranges::find_if(
        seen_, [&](const auto& entry) { return entry.second.views.contains(pos); });
    const auto old = handed_.find(pos);
    karst_change change{KARST_WENT, {pos.x, pos.y, pos.z}};
    if (holder == seen_.end()) {
        if (handed_.erase(pos) > 0) changes_.push_back(change);
        return;
    }
    const ChunkView& view = holder->second.views.at(pos);
    change.kind = old == handed_.end()                ? KARST_CAME
                  : has_same_shape(old->second, view) ? KARST_RECOLORED
                                                      : KARST_CHANGED;
    const bool is_same = change.kind == KARST_RECOLORED &&
                         (old->second.colors == view.colors || *old->second.colors == *view.colors);
    handed_[pos] = view;
    if (is_same) return;
    const PlainMesh& mesh = meshes_.emplace_back(unpack(view, world_.materials(), merges_faces_));
    change.colors = mesh.colors.data();
    change.vertex_count = static_cast<std::uint32_t>(mesh.colors.size());
    if (change.kind != KARST_RECOLORED) {
        change.vertices = mesh.vertices.data();
        change.indices = mesh.indices.data();
        change.index_count = static_cast<std::uint32_t>(mesh.indices.size());
        std::ranges::fill(change.part_ends, change.index_count);
        std::ranges::copy(mesh.part_ends, change.part_ends);
    }
    changes_.push_back(change);
}

std::span<const karst_change> Viewers::poll() {
    meshes_.clear();
    changes_.clear();
    if (touched_.empty()) held_ = {};
    for (auto& [id, seen] : seen_) {
        for (const MeshChange& change : seen.scene->update(seen.viewer)) {
            touched_.insert(change.pos);
            seen.views[change.pos] = change.view;
            if (!change.view.mesh) seen.views.erase(change.pos);
        }
    }
    // An edit may span what several viewers see, and must not show in part. Edits that never pause
    // must not hold back all else, though.
    const bool is_early = seen_.size() > 1 && std::ranges::any_of(seen_, [](const auto& entry) {
                              return entry.second.scene->awaits_edit();
                          });
    if (!is_early || held_.seconds() > max_held_seconds) {
        for (const ChunkPos pos : std::exchange(touched_, {})) reconcile(pos);
    }
    is_stirred_ = false;
    return changes_;
}

bool Viewers::wait(double seconds) {
    if (is_stirred_) return false;
    const auto busy = std::ranges::find_if(
        seen_, [](const auto& entry) { return !entry.second.scene->is_complete(); });
    if (busy != seen_.end()) busy->second.scene->wait(seconds);
    return busy == seen_.end();
}

}  // namespace karst
