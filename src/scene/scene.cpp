#include "scene/scene.hpp"

#include <algorithm>
#include <utility>

#include "core/profiler.hpp"
#include "scene/liquid_surface.hpp"

namespace karst {
namespace {

constexpr std::size_t batch = 2048;  ///< Requests with the workers at once.
/// An update deals with edits itself up to this many voxels, new meshes and chunks in all.
constexpr std::size_t instant_voxels = 4096, instant_meshes = 8, instant_chunks = 36;
/// For this many updates a new edit overtakes those that are with the workers, so that no seam
/// opens between them. Then it waits its turn, or under a waterfall none would ever show.
constexpr int overtaking_updates = 3;
constexpr float out_of_view = 2.5F;  ///< Such chunks count as this much further.

}  // namespace

Scene::Scene(World& world, const SceneOptions& options)
    : world_(world), options_(options), queue_(world) {
    set_view(options.view);
    world_.editor().watch(this, [this](const WorldChange& change) { note(change); });
}

Scene::~Scene() { world_.editor().stop_watching(this); }

void Scene::set_view(double metres) {
    KARST_ASSERT(metres >= SceneOptions::min_view && metres <= SceneOptions::max_view);
    options_.view = metres;
    // Under a roof nothing shows from afar, and a little way into the fog is enough.
    const Atmosphere& air = world_.recipe().atmosphere;
    const bool has_horizon =
        options_.may_have_horizon && air.sky && metres > SceneOptions::plain_view;
    metres =
        has_horizon ? options_.detail
        : !options_.may_have_horizon
            ? metres
            : std::min(metres, std::clamp(2 * air.fog_distance, SceneOptions::plain_view, 1024.0));
    if (has_horizon != lod_.is_on()) drop_far(0);
    lod_.set_reach(has_horizon ? options_.view : 0, options_.detail);
    drop_far(reach_ = chunk_view_ = metres);
    const int radius = static_cast<int>(std::ceil(metres / chunk_edge)) + (has_horizon ? 1 : 0);
    side_ = 2 * radius + 3;
    const std::vector<Slot> old =
        std::exchange(slots_, std::vector<Slot>(static_cast<std::size_t>(side_) * side_ * side_));
    for (const Slot& slot : old) {
        if (slot.state != State::missing && is_within(slot.pos, reach_)) slot_for(slot.pos) = slot;
    }
    offsets_.clear();
    ChunkBox{}.grown(radius).for_each([&](ChunkPos step) {
        if (!has_horizon && !is_within(centre_.moved(step.x, step.y, step.z), metres)) return;
        offsets_.push_back({step, std::sqrt(static_cast<float>(distance_squared(step, {})))});
    });
    std::ranges::stable_sort(offsets_, {}, &Offset::length);
    all_requested_ = false;
}

void Scene::change_recipe(Recipe recipe) {
    drop_far(reach_);
    queue_.drain();
    std::ranges::fill(slots_, Slot{});
    awaited_.clear();
    stale_.clear();
    held_.clear();
    all_requested_ = false;
    lod_.restart();
    world_.change_recipe(std::move(recipe));
    set_view(options_.view);
}

LodSelector::Host Scene::host() {
    const auto show_lod_node = [this](LodNode lod_node, const std::shared_ptr<const LodMesh>& mesh,
                                      bool is_under_chunks) {
        const auto old = lod_triangles_.extract(lod_node);
        total_.triangles +=
            (mesh ? lod_triangles_[lod_node] = mesh->triangles() : 0) - (old ? old.mapped() : 0);
        changes_.push_back({lod_node.first, {}, lod_node.level, mesh, is_under_chunks});
    };
    const auto chunk_bytes = [this](LodNode lod_node) -> std::optional<std::size_t> {
        std::size_t bytes = 0;
        const bool lacks =
            !is_within(lod_node.first, reach_) || lod_node.chunks().any_of([&](ChunkPos pos) {
                const Slot& slot = slot_for(pos);
                if (const auto shown = shown_.find(pos); shown != shown_.end())
                    bytes += shown->second.view.bytes();
                return slot.pos != pos || slot.state < State::edited;
            });
        return lacks ? std::nullopt : std::optional(bytes);
    };
    const auto show_chunks = [this](LodNode lod_node, bool is_shown) {
        lod_node.chunks().for_each([&](ChunkPos pos) {
            if (const auto shown = shown_.find(pos); shown != shown_.end())
                changes_.push_back({pos, is_shown ? shown->second.view : ChunkView{}});
        });
    };
    return {show_lod_node, chunk_bytes, show_chunks};
}

std::size_t Scene::slot_index(ChunkPos pos) const {
    const auto wrapped = [&](std::int32_t v) {
        return static_cast<std::uint32_t>(v + world_limit) % static_cast<std::uint32_t>(side_);
    };
    return (wrapped(pos.y) * side_ + wrapped(pos.z)) * side_ + wrapped(pos.x);
}

bool Scene::has_loaded(ChunkPos pos) const {
    const Slot& slot = slots_[slot_index(pos)];
    return slot.pos == pos && slot.state == State::ready && lod_.shows_chunk(pos);
}

Scene::Slot* Scene::slot_awaiting(const MeshRequest& request) {
    Slot& slot = slot_for(request.pos);
    return slot.ticket == request.ticket && slot.state != State::missing ? &slot : nullptr;
}

/// Whether any of the chunk can be that near to an eye in the centre chunk. Under a horizon
/// the eight chunks of a LOD node come and go together, so it is of the LOD node.
bool Scene::is_within(ChunkPos pos, double metres) const {
    const ChunkBox box = LodNode::holding(pos, lod_.is_on() ? 1 : 0).chunks();
    ChunkPos gap;
    for (int axis = 0; axis < 3; ++axis)
        gap[axis] = std::max({box.min[axis] - centre_[axis], centre_[axis] - box.max[axis], 1}) - 1;
    return static_cast<double>(distance_squared(gap, {})) * chunk_area < metres * metres;
}

Scene::Shown Scene::show(ChunkPos pos, Shown next) {
    auto old = shown_.extract(pos);
    Shown gone = old ? std::move(old.mapped()) : Shown{};
    const ChunkView& before = gone.view;
    total_.mesh_bytes += next.view.bytes() - before.bytes();
    total_.triangles += (next.view.mesh ? next.view.mesh->triangles() : 0) -
                        (before.mesh ? before.mesh->triangles() : 0);
    total_.meshes += (next.view.mesh ? 1 : 0) - (before.mesh ? 1 : 0);
    total_.light_bytes += next.light_bytes - gone.light_bytes;
    // An edit that waits its turn may be missing from this view too.
    if ((dirty_.contains(pos) ? stale_.count(pos) : stale_.erase(pos)) > 0 &&
        next.view.colors != before.colors)
        ++(next.view.mesh != before.mesh ? total_.remeshed : total_.recolored);
    lod_.stir();
    if (next.view != before && lod_.shows_chunk(pos)) changes_.push_back({pos, next.view});
    if (next.view != ChunkView{}) shown_[pos] = std::move(next);
    return gone;
}

void Scene::note(const WorldChange& change) {
    using Kind = WorldChange::Kind;
    if (change.kind != Kind::light) {
        edited_voxels_ += change.box.volume();
        queue_.edit_summaries().forget(chunk_of(change.box.min));
        lod_.note(change.box);
    }
    // The colour of a liquid's surface tells of what lies a long way under it.
    const VoxelBox near = change.box.grown(change.kind == Kind::light ? LightBaker::light_reach
                                                                      : LightBaker::surface_reach);
    const int depth =
        change.kind != Kind::light && world_.materials().has_liquid() ? liquid_depth_reach : 0;
    const auto reshapes = [&](ChunkPos pos) {
        if (change.kind == Kind::stains || change.kind == Kind::light) return false;
        if (change.kind == Kind::rock)
            return change.box.grown(SmoothMesher::reach).meets(voxels_of(pos));
        return change.box.grown(1).meets(voxels_of(pos)) &&
               distance_squared(pos, chunk_of(change.box.min)) <= 1;
    };
    chunks_of({near.min, near.max.along(1, depth)}).for_each([&](ChunkPos pos) {
        const Slot& slot = slot_for(pos);
        if (slot.pos != pos || slot.state == State::missing) return;
        if (slot.state == State::ready) {
            const auto shown = shown_.find(pos);
            if (!reshapes(pos) && (shown == shown_.end() || !shown->second.view.mesh)) return;
            if (!near.meets(voxels_of(pos)) &&
                shown->second.view.mesh->blocks[static_cast<std::size_t>(RenderBucket::liquid)]
                    .quads.empty())
                return;
            stale_.try_emplace(pos);
        }
        dirty_.insert(pos);
        const auto stale = stale_.find(pos);
        if (stale == stale_.end()) return;
        stale->second.geometry = stale->second.geometry || reshapes(pos);
        stale->second.rock = stale->second.rock || (reshapes(pos) && change.kind == Kind::rock);
        VoxelBox& box =
            change.kind == Kind::light ? stale->second.colors.light : stale->second.colors.surfaces;
        box = box.joined(change.box.moved(-origin_of(pos)));
    });
}

void Scene::drop_far(double metres) {
    lod_.close_if([&](ChunkPos pos) { return !is_within(pos, metres); });
    std::erase_if(stale_, [&](const auto& entry) {
        const ChunkPos pos = entry.first;
        if (is_within(pos, metres)) return false;
        if (slot_for(pos).pos == pos) slot_for(pos).state = State::missing;
        return true;
    });
    std::vector<ChunkPos> far;
    for (const auto& entry : shown_) {
        if (!is_within(entry.first, metres)) far.push_back(entry.first);
    }
    auto gone = std::make_shared<std::vector<Shown>>();
    for (const ChunkPos pos : far) {
        slot_for(pos).state = State::missing;
        gone->push_back(show(pos, {}));
    }
    queue_.release_beyond(
        centre_,
        options_.frees_far_chunks ? static_cast<int>(metres / chunk_edge) + 4 : world_limit,
        std::move(gone));
}

void Scene::remesh_edits() {
    // The light of an edit shows together with its shape.
    awaits_light_ = !world_.editor().publish_light();
    if (awaits_light_) return;
    std::vector<MeshRequest> requests, unshown;
    std::size_t meshes = 0;
    updates_awaited_ = awaited_.empty() ? 0 : std::min(updates_awaited_ + 1, overtaking_updates);
    const bool waits = updates_awaited_ == overtaking_updates;
    for (const ChunkPos pos : std::exchange(dirty_, {})) {
        Slot& slot = slot_for(pos);
        if (slot.pos != pos || slot.state == State::missing) continue;
        const auto stale = stale_.find(pos);
        if (stale == stale_.end()) {
            // It has not been shown yet, so nothing need wait for it.
            slot = {pos, ++last_ticket_, State::requested};
            unshown.push_back({pos, slot.ticket});
            continue;
        }
        if (waits) {
            dirty_.insert(pos);
            continue;
        }
        slot = {pos, ++last_ticket_, State::edited};
        const auto shown = shown_.find(pos);
        requests.push_back(
            {pos, slot.ticket,
             std::make_shared<MeshRequest::Revision>(MeshRequest::Revision{
                 shown != shown_.end() ? shown->second.view : ChunkView{}, stale->second})});
        // The longest jobs go first, so that the workers finish together.
        if (stale->second.geometry) std::swap(requests[meshes++], requests.back());
    }
    if (!unshown.empty()) queue_.add(unshown, true);
    if (waits) return;
    bool is_instant = std::exchange(edited_voxels_, 0) <= instant_voxels &&
                      meshes <= instant_meshes && requests.size() <= instant_chunks &&
                      options_.instant_edits && awaited_.empty();
    std::vector<MeshRequest> deferred;
    for (const MeshRequest& request : requests) {
        std::optional<MeshResult> result =
            is_instant ? queue_.mesh_now(request, false) : std::nullopt;
        is_instant = result.has_value();
        if (result) {
            held_.push_back(*std::move(result));
        } else {
            awaited_.insert(request.pos);
            deferred.push_back(request);
        }
    }
    queue_.add(deferred, true);
}

void Scene::collect() {
    const auto accept = [&](MeshResult& result) {
        Slot* slot = slot_awaiting(result.request);
        if (slot == nullptr) return;
        const bool wanted = is_within(slot->pos, reach_) || shown_.contains(slot->pos);
        slot->state = wanted ? State::ready : State::missing;
        if (wanted)
            show(slot->pos, {std::move(result.view), std::move(result.lease), result.light_bytes});
    };
    for (MeshResult& result : queue_.take(options_.frame_bytes)) {
        const Slot* slot = slot_awaiting(result.request);
        if (slot != nullptr && slot->state == State::edited) {
            awaited_.erase(slot->pos);
            held_.push_back(std::move(result));
        } else {
            accept(result);
        }
    }
    std::erase_if(awaited_, [&](ChunkPos pos) {
        return slot_for(pos).pos != pos || slot_for(pos).state != State::edited;
    });
    if (!awaited_.empty()) return;
    std::ranges::for_each(held_, accept);
    held_.clear();
}

void Scene::keep_to_budget(bool moved) {
    lod_.keep_to(options_.mesh_bytes, moved);
    const auto bytes = [&] { return total_.mesh_bytes + total_.light_bytes; };
    while (bytes() > options_.mesh_bytes && reach_ > chunk_edge) {
        reach_ = std::max<double>(reach_ - chunk_edge, chunk_edge);
        drop_far(reach_);
    }
    // Growing back only on a move keeps a viewer who stands still from seeing it pulse.
    const double wider = std::min(reach_ + chunk_edge, chunk_view_);
    if (moved && static_cast<double>(bytes()) * std::pow(wider / reach_, 3) <
                     0.8 * static_cast<double>(options_.mesh_bytes)) {
        reach_ = wider;
    }
}

void Scene::plan(const Vec3& forward) {
    for (const MeshRequest& request : queue_.cancel()) {
        if (Slot* slot = slot_awaiting(request)) slot->state = State::missing;
    }
    planned_forward_ = forward;
    std::vector<Offset> ahead, aside;
    for (const Offset& offset : offsets_) {
        const ChunkPos pos = centre_.moved(offset.step.x, offset.step.y, offset.step.z);
        const Slot& slot = slot_for(pos);
        if ((slot.pos == pos && slot.state != State::missing) || !is_within(pos, reach_)) continue;
        // Within 60 degrees of straight ahead, give or take the size of a chunk.
        if (glm::dot(Vec3(offset.step.x, offset.step.y, offset.step.z), forward) >
            offset.length / 2 - 2.6) {
            ahead.push_back({pos, offset.length});
        } else {
            aside.push_back({pos, offset.length * out_of_view});
        }
        if (ahead.size() > batch) break;
    }
    std::vector<Offset> order;
    std::ranges::merge(ahead, aside, std::back_inserter(order), {}, &Offset::length,
                       &Offset::length);
    all_requested_ = order.size() <= batch;
    std::vector<MeshRequest> requests;
    for (const Offset& next : std::span(order).first(std::min(order.size(), batch))) {
        stale_.erase(next.step);
        slot_for(next.step) = {next.step, ++last_ticket_, State::requested};
        requests.push_back({next.step, last_ticket_});
    }
    queue_.add(requests, false);
}

std::vector<MeshChange> Scene::update(const Viewer& viewer) {
    const ProfileZone zone("scene update");
    const ChunkPos centre = chunk_of(voxel_at(viewer.eye));
    const ChunkPos before = std::exchange(centre_, centre);
    const bool moved = before != centre;
    // First, as dropping sets a worker going that would fight this thread for locks.
    remesh_edits();
    // A chunk's margin keeps meshes from being remade as the viewer paces over a border.
    if (moved) drop_far(reach_ + (lod_.is_on() ? chunk_edge / 2 : chunk_edge));
    collect();
    keep_to_budget(moved);
    const bool turned = glm::dot(viewer.forward, planned_forward_) < 0.95 && queue_.waiting() > 0;
    // Dropping and planning each take a while, so an ordinary step leaves the second to the next
    // update.
    if (moved && all_requested_ && distance_squared(before, centre) <= 3) {
        all_requested_ = false;
        owes_plan_ = true;
    } else if (std::exchange(owes_plan_, false) || moved || turned ||
               (!all_requested_ && queue_.outstanding() < batch / 2)) {
        plan(viewer.forward);
    }
    lod_.update(viewer.eye, options_.frame_bytes);
    return std::exchange(changes_, {});
}

void Scene::load(const Viewer& viewer, const std::function<void(std::vector<MeshChange>)>& use,
                 const Progress& progress) {
    for (use(update(viewer)); !is_complete(); use(update(viewer))) {
        const auto ready =
            static_cast<double>(std::ranges::count(slots_, State::ready, &Slot::state));
        progress("loading", std::min(ready / static_cast<double>(offsets_.size()), 0.99));
        wait(0.02);
    }
    progress("loading", 1);
}

void Scene::wait(double seconds) {
    if (awaits_light_) world_.lighting().finish_edits();
    queue_.wait(seconds);
}

SceneStats Scene::stats() const {
    SceneStats stats = total_;
    stats.queued = queue_.outstanding();
    stats.reach = lod_.is_on() ? lod_.view() : reach_;
    stats.detail = lod_.is_on() ? options_.detail : 0;
    stats.is_covered = lod_.is_covered();
    stats.lod_nodes = lod_triangles_.size();
    stats.mesh_bytes += lod_.bytes();
    return stats;
}

}  // namespace karst
