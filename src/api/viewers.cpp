#include "api/viewers.hpp"

#include <utility>

#include "api/boundary.hpp"

namespace karst {
namespace {

/// Of packed meshes in one poll, for each viewer. They unpack to about ten times that.
constexpr std::size_t poll_bytes = std::size_t{256} << 10;

static_assert(static_cast<int>(SceneContent::colliders) == KARST_COLLIDERS &&
              static_cast<int>(SceneContent::instances) == KARST_INSTANCES);

template <class Items>
std::uint32_t count_of(const Items& items) {
    return static_cast<std::uint32_t>(items.size());
}

}  // namespace

Viewer& Viewers::find(std::uint32_t id) {
    if (!viewers_.contains(id)) fail_argument("viewer", "is not one of this world's");
    return viewers_.at(id);
}

std::uint32_t Viewers::add(Vec3 eye, const karst_view& view) {
    if (viewers_.size() == max_count)
        throw InputError({}, "the world has its limit of 64 viewers", "remove one first");
    viewers_[++last_id_] = {eye};
    if (viewers_.size() == 1)
        world_.editor().watch(this, [this](const WorldChange&) { is_stirred_ = true; });
    set_view(last_id_, view);
    return last_id_;
}

void Viewers::set_range(SceneContent content, std::uint32_t id, ViewRange range) {
    Stream& stream = streams_[static_cast<std::size_t>(content)];
    if (range.chunks > 0) {
        if (!stream.scene)
            stream.scene =
                std::make_unique<Scene>(world_, SceneOptions{.view = 0,
                                                             .mesh_bytes = std::size_t{1} << 30,
                                                             .frame_bytes = poll_bytes,
                                                             .frees_far_chunks = false,
                                                             .content = content});
        return stream.scene->set_range(id, viewers_.at(id), range);
    }
    if (!stream.scene || !stream.scene->has_viewer(id)) return;
    if (stream.scene->viewers() > 1) return stream.scene->remove(id);
    stream.scene.reset();
    stream.pending.clear();
    for (const auto& entry : stream.handed) stream.pending[entry.first] = {};
    if (content != SceneContent::lit_meshes) return;
    pending_nodes_.clear();
    for (const auto& entry : handed_nodes_) pending_nodes_[entry.first] = nullptr;
}

void Viewers::set_view(std::uint32_t id, const karst_view& view) {
    find(id);
    const bool has_horizon = view.horizon > view.meshes && world_.recipe().atmosphere.sky;
    set_range(SceneContent::lit_meshes, id, {view.meshes, has_horizon ? view.horizon : 0});
    set_range(SceneContent::colliders, id, {view.colliders});
    set_range(SceneContent::instances, id, {view.instances});
    if (view.horizon > 0 || view.colliders > 0 || view.instances > 0) has_only_meshes_ = false;
    is_stirred_ = true;
}

void Viewers::move(std::uint32_t id, Vec3 eye, Vec3 forward) {
    Viewer& viewer = find(id);
    is_stirred_ = is_stirred_ || chunk_of(voxel_at(eye)) != chunk_of(voxel_at(viewer.eye)) ||
                  (!handed_nodes_.empty() && eye != viewer.eye);
    viewer.eye = eye;
    if (glm::length(forward) > 0) viewer.forward = glm::normalize(forward);
    for (Stream& stream : streams_) {
        if (stream.scene && stream.scene->has_viewer(id)) stream.scene->move(id, viewer);
    }
}

void Viewers::remove(std::uint32_t id) {
    set_view(id, {});
    viewers_.erase(id);
    if (viewers_.empty()) world_.editor().stop_watching(this);
}

template <class Use>
void Viewers::hand_out(SceneContent content, Use use) {
    Stream& stream = streams_[static_cast<std::size_t>(content)];
    for (const MeshChange& change :
         stream.scene ? stream.scene->update() : std::vector<MeshChange>()) {
        if (change.level == 0) stream.pending[change.pos] = change.view;
        // The game fades such a node into its chunks. A caller is given just the one or the other.
        if (change.level > 0)
            pending_nodes_[{change.level, change.pos}] =
                change.is_under_chunks ? nullptr : change.far;
    }
    for (const auto& [pos, view] : std::exchange(stream.pending, {})) {
        const auto old = stream.handed.extract(pos);
        const bool is_there = view.mesh || view.instances;
        if (is_there) stream.handed[pos] = view;
        if (is_there || old)
            use(!is_there ? KARST_WENT
                : old     ? KARST_CHANGED
                          : KARST_CAME,
                pos, view, old ? old.mapped() : ChunkView{});
    }
}

void Viewers::add_mesh(std::int32_t kind, ChunkPos pos, const ChunkView& view,
                       const ChunkView& old) {
    karst_change change{kind, {pos.x, pos.y, pos.z}};
    if (kind == KARST_WENT) return polled_.changes.push_back(change);
    if (kind == KARST_CHANGED && has_same_shape(old, view)) {
        if (old.colors == view.colors || *old.colors == *view.colors) return;
        change.kind = KARST_RECOLORED;
    }
    const PlainMesh& mesh =
        polled_.meshes.emplace_back(unpack(view, world_.materials(), merges_faces_));
    change.colors = mesh.colors.data();
    change.vertex_count = count_of(mesh.colors);
    if (change.kind != KARST_RECOLORED) {
        change.vertices = mesh.vertices.data();
        change.indices = mesh.indices.data();
        change.index_count = count_of(mesh.indices);
        change.blends = mesh.blends.empty() ? nullptr : mesh.blends.data();
        std::ranges::fill(change.part_ends, change.index_count);
        std::ranges::copy(mesh.part_ends, change.part_ends);
    }
    polled_.changes.push_back(change);
}

void Viewers::add_horizon() {
    for (const auto& [node, mesh] : std::exchange(pending_nodes_, {})) {
        const auto old = handed_nodes_.extract(node);
        if (mesh) handed_nodes_[node] = mesh;
        if (mesh == (old ? old.mapped() : nullptr)) continue;
        karst_lod_change& change = polled_.horizon.emplace_back(
            karst_lod_change{!mesh ? KARST_WENT
                             : old ? KARST_CHANGED
                                   : KARST_CAME,
                             {node.first.x, node.first.y, node.first.z},
                             node.level});
        if (!mesh) continue;
        const PlainLodMesh& plain = polled_.lod_meshes.emplace_back(unpack(*mesh, node));
        change.vertices = plain.vertices.data();
        change.vertex_count = count_of(plain.vertices);
        change.indices = mesh->indices.data();
        change.index_count = count_of(mesh->indices);
        change.boxes = plain.boxes.data();
        change.box_count = count_of(plain.boxes);
        for (std::size_t end = 0; end < 2; ++end) {
            change.morph_range[end] = static_cast<float>(
                LodSelector::morph_parts[end] * LodSelector::split_distance(1, node.level + 1));
            change.canopy_range[end] =
                static_cast<float>(LodSelector::canopy_parts[end] *
                                   LodSelector::split_distance(1, LodMesh::last_with_prefabs + 1));
        }
    }
}

karst_changes Viewers::poll() {
    polled_ = {};
    hand_out(SceneContent::lit_meshes, [&](const auto&... news) { add_mesh(news...); });

    add_horizon();
    hand_out(SceneContent::colliders, [&](std::int32_t kind, ChunkPos pos, const ChunkView& view,
                                          const ChunkView&) {
        const PlainCollider& plain = polled_.collider_meshes.emplace_back(
            view.mesh ? collider_of(*view.mesh, world_.materials()) : PlainCollider{});
        polled_.colliders.push_back({kind,
                                     {pos.x, pos.y, pos.z},
                                     reinterpret_cast<const float*>(plain.positions.data()),
                                     plain.indices.data(),
                                     plain.materials.data(),
                                     count_of(plain.positions),
                                     count_of(plain.indices)});
    });
    hand_out(SceneContent::instances, [&](std::int32_t kind, ChunkPos pos, const ChunkView& view,
                                          const ChunkView& old) {
        if (kind == KARST_CHANGED && *view.instances == *old.instances) return;
        const auto& plain = polled_.instances.emplace_back(
            view.instances ? unpack(*view.instances) : std::vector<karst_instance>());
        polled_.plantings.push_back({kind, {pos.x, pos.y, pos.z}, plain.data(), count_of(plain)});
    });
    is_stirred_ = false;
    return {polled_.changes.data(),   polled_.horizon.data(),  polled_.colliders.data(),
            polled_.plantings.data(), polled_.changes.size(),  polled_.horizon.size(),
            polled_.colliders.size(), polled_.plantings.size()};
}

bool Viewers::wait(double seconds) {
    if (is_stirred_) return false;
    const auto busy = std::ranges::find_if(streams_, [](const Stream& stream) {
        return stream.scene && !stream.scene->is_complete();
    });
    if (busy != streams_.end()) busy->scene->wait(seconds);
    return busy == streams_.end();
}

bool Viewers::is_ready(const VoxelBox& box, SceneContent content) const {
    const Stream& stream = streams_[static_cast<std::size_t>(content)];
    // The surface of smooth rock in a voxel may belong to the chunk below it on any axis.
    const int reach = world_.materials().has_smooth() && content != SceneContent::instances ? 1 : 0;
    return stream.scene &&
           !chunks_of({box.min.moved(-reach, -reach, -reach), box.max}).any_of([&](ChunkPos pos) {
               return !stream.scene->has_loaded(pos);
           });
}

}  // namespace karst
