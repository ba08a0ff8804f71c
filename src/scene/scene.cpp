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
constexpr int most_selections_put_off = 2;  ///< Updates in a row.
constexpr float out_of_view = 2.5F;         ///< Such chunks count as this much further.

}  // namespace

Scene::Scene(World& world, const SceneOptions& options)
    : world_(world), options_(options), queue_(world, options.content, options.spindles) {
    if (options.view > 0) set_view(options.view);
    world_.editor().watch(this, [this](const WorldChange& change) { note(change); });
}

Scene::~Scene() { world_.editor().stop_watching(this); }

void Scene::set_view(double metres) {
    KARST_ASSERT(metres >= SceneOptions::min_view && metres <= SceneOptions::max_view);
    options_.view = metres;
    // Under a roof nothing shows from afar, and a little way into the fog is enough.
    const Atmosphere& air = world_.recipe().atmosphere;
    set_range(0, watchers_[0].viewer,
              air.sky && metres > SceneOptions::plain_view
                  ? ViewRange{options_.detail, metres}
                  : ViewRange{std::min(metres, std::clamp(2 * air.fog_distance,
                                                          SceneOptions::plain_view, 1024.0))});
}

void Scene::set_range(std::uint32_t id, const Viewer& viewer, ViewRange range) {
    const auto [entry, is_new] = watchers_.try_emplace(id);
    Watcher& watcher = entry->second;
    watcher.viewer = viewer;
    if (is_new) watcher.centre = chunk_of(voxel_at(viewer.eye));
    watcher.range = range;
    watcher.reach = range.chunks;
    set_foci();
    drop_far(watcher, watcher.reach);
    list_offsets(watcher);
    all_requested_ = false;
    owes_plan_ = true;
}

void Scene::remove(std::uint32_t id) {
    drop_far(watchers_.at(id), watchers_.at(id).reach = 0);
    watchers_.erase(id);
    set_foci();
}

void Scene::set_foci() {
    const bool has_horizon = std::ranges::any_of(
        watchers_, [](const auto& entry) { return entry.second.range.horizon > 0; });
    const bool toggles = has_horizon != lod_.is_on();
    std::vector<LodSelector::Focus> foci;
    for (auto& [id, watcher] : watchers_) {
        // One with no horizon of its own still needs the tree to lead down to its chunks.
        const double detail = std::max(watcher.range.chunks, ViewRange::least_detail);
        if (has_horizon)
            foci.push_back({watcher.viewer.eye,
                            watcher.range.horizon > 0 ? watcher.range.horizon : 2 * detail,
                            detail});
        if (toggles) watcher.reach = 0;
    }
    // The two ways of showing chunks have nothing in common, so it starts again.
    for (auto& [id, watcher] : watchers_) {
        if (toggles) drop_far(watcher, 0);
    }
    lod_.set_foci(std::move(foci));
    for (auto& [id, watcher] : watchers_) {
        if (toggles) watcher.reach = watcher.range.chunks;
        if (toggles) list_offsets(watcher);
    }
    all_requested_ = all_requested_ && !toggles;
}

void Scene::list_offsets(Watcher& watcher) const {
    const double metres = watcher.range.chunks;
    watcher.offsets.clear();
    watcher.settled = 0;
    ChunkBox{}
        .grown(static_cast<int>(std::ceil(metres / chunk_edge)) + (lod_.is_on() ? 1 : 0))
        .for_each([&](ChunkPos step) {
            if (!lod_.is_on() &&
                !is_within(watcher, watcher.centre.moved(step.x, step.y, step.z), metres))
                return;
            watcher.offsets.push_back(
                {step, std::sqrt(static_cast<float>(distance_squared(step, {})))});
        });
    std::ranges::stable_sort(watcher.offsets, {}, &Offset::length);
}

void Scene::change_recipe(RecipeChange change) {
    world_.cancel_planning();  // Else the meshes that are waited for would queue behind that.
    for (auto& [id, watcher] : watchers_) drop_far(watcher, watcher.reach);
    queue_.drain();
    for (auto& [pos, slot] : slots_) slot = {};
    awaited_.clear();
    stale_.clear();
    held_.clear();
    all_requested_ = false;
    lod_.restart();
    world_.change_recipe(std::move(change));
    set_view(options_.view);
}

LodSelector::Host Scene::host() {
    const auto show_lod_node = [this](LodNode lod_node, const std::shared_ptr<const LodMesh>& mesh,
                                      bool is_under_chunks) {
        const auto old = shown_nodes_.extract(lod_node);
        total_.triangles +=
            (mesh ? mesh->triangles() : 0) - (old ? old.mapped().far->triangles() : 0);
        changes_.push_back({lod_node.first, {}, lod_node.level, mesh, is_under_chunks});
        if (mesh) shown_nodes_[lod_node] = changes_.back();
    };
    const auto chunk_bytes = [this](LodNode lod_node) -> std::optional<std::size_t> {
        std::size_t bytes = 0;
        const bool lacks =
            !is_in_reach(lod_node.first) || lod_node.chunks().any_of([&](ChunkPos pos) {
                if (const auto shown = shown_.find(pos); shown != shown_.end())
                    bytes += shown->second.view.bytes();
                return state_of(pos) < State::edited;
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

std::size_t Scene::for_each_viewer(std::size_t bytes) const {
    const std::size_t count = std::max<std::size_t>(watchers_.size(), 1);
    return std::min(bytes, SIZE_MAX / count) * count;
}

Scene::State Scene::state_of(ChunkPos pos) const {
    const auto slot = slots_.find(pos);
    return slot != slots_.end() ? slot->second.state : State::missing;
}

bool Scene::has_loaded(ChunkPos pos) const {
    return state_of(pos) == State::ready && !dirty_.contains(pos) && lod_.shows_chunk(pos);
}

Scene::Slot* Scene::slot_awaiting(const MeshRequest& request) {
    const auto slot = slots_.find(request.pos);
    return slot != slots_.end() && slot->second.ticket == request.ticket &&
                   slot->second.state != State::missing
               ? &slot->second
               : nullptr;
}

bool Scene::is_in_reach(ChunkPos pos) const {
    return std::ranges::any_of(watchers_, [&](const auto& entry) {
        return is_within(entry.second, pos, entry.second.reach);
    });
}

/// Whether any of the chunk can be that near to an eye in the centre chunk. Under a horizon
/// the eight chunks of a LOD node come and go together, so it is of the LOD node.
bool Scene::is_within(const Watcher& watcher, ChunkPos pos, double metres) const {
    const ChunkBox box = LodNode::holding(pos, lod_.is_on() ? 1 : 0).chunks();
    ChunkPos gap;
    for (int axis = 0; axis < 3; ++axis)
        gap[axis] = std::max({box.min[axis] - watcher.centre[axis],
                              watcher.centre[axis] - box.max[axis], 1}) -
                    1;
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
    lod_.request_update();
    if (next.view != before && lod_.shows_chunk(pos)) changes_.push_back({pos, next.view});
    if (next.view != ChunkView{}) shown_[pos] = std::move(next);
    return gone;
}

void Scene::note(const WorldChange& change) {
    using Kind = WorldChange::Kind;
    const bool is_lit = options_.content == SceneContent::lit_meshes;
    if (change.kind != Kind::light) {
        edited_voxels_ += change.box.volume();
        queue_.edit_summaries().forget(chunk_of(change.box.min));
        lod_.invalidate(change.box);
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
        const State state = state_of(pos);
        if (state == State::missing || (!is_lit && !reshapes(pos))) return;
        // It is to be made afresh, even if a mesh from before the last edit has come meanwhile.
        if (dirty_.contains(pos) && !stale_.contains(pos)) return;
        if (state == State::ready) {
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

void Scene::drop_far(Watcher& watcher, double metres) {
    const ProfileZone zone("drop far chunks");
    std::vector<ChunkPos> far;
    std::erase_if(watcher.claimed, [&](ChunkPos pos) {
        if (is_within(watcher, pos, metres)) return false;
        const auto heir = std::ranges::find_if(watchers_, [&](const auto& entry) {
            return &entry.second != &watcher && is_within(entry.second, pos, entry.second.reach);
        });
        (heir != watchers_.end() ? heir->second.claimed : far).push_back(pos);
        return true;
    });
    watcher.settled = 0;
    if (lod_.is_on()) {
        ChunkSet closing;
        for (const ChunkPos pos : far) closing.insert(LodNode::holding(pos, 1).first);
        lod_.close_if([&](ChunkPos first) { return closing.contains(first); });
    }
    auto gone = std::make_shared<std::vector<Shown>>();
    for (const ChunkPos pos : far) {
        slots_.erase(pos);
        stale_.erase(pos);
        if (shown_.contains(pos)) gone->push_back(show(pos, {}));
    }
    queue_.discard(std::move(gone));
    queue_.release_beyond(watcher.centre, options_.frees_far_chunks
                                              ? static_cast<int>(metres / chunk_edge) + 4
                                              : world_limit);
}

void Scene::remesh_edits() {
    // The light of an edit shows together with its shape.
    awaits_light_ =
        options_.content == SceneContent::lit_meshes && !world_.editor().publish_light();
    if (awaits_light_) return;
    std::vector<MeshRequest> requests, unshown;
    std::size_t meshes = 0;
    updates_awaited_ = awaited_.empty() ? 0 : std::min(updates_awaited_ + 1, overtaking_updates);
    const bool waits = updates_awaited_ == overtaking_updates;
    for (const ChunkPos pos : std::exchange(dirty_, {})) {
        if (state_of(pos) == State::missing) continue;
        Slot& slot = slots_[pos];
        const auto stale = stale_.find(pos);
        if (stale == stale_.end()) {
            // It has not been shown yet, so nothing need wait for it.
            slot = {++last_ticket_, State::requested};
            unshown.push_back({pos, slot.ticket});
            continue;
        }
        if (waits) {
            dirty_.insert(pos);
            continue;
        }
        slot = {++last_ticket_, State::edited};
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
            is_instant ? queue_.mesh(request, MeshQueue::Patience::none) : std::nullopt;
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
    const ProfileZone zone("collect chunks");
    const auto accept = [&](MeshResult& result) {
        Slot* slot = slot_awaiting(result.request);
        if (slot == nullptr) return;
        slot->state = State::ready;
        Shown gone = show(result.request.pos,
                          {std::move(result.view), std::move(result.lease), result.light_bytes});
        if (gone.view.mesh) queue_.discard(std::make_shared<Shown>(std::move(gone)));
    };
    for (MeshResult& result : queue_.take(for_each_viewer(options_.frame_bytes))) {
        const Slot* slot = slot_awaiting(result.request);
        if (slot != nullptr && slot->state == State::edited) {
            awaited_.erase(result.request.pos);
            held_.push_back(std::move(result));
        } else {
            accept(result);
        }
    }
    std::erase_if(awaited_, [&](ChunkPos pos) { return state_of(pos) != State::edited; });
    if (!awaited_.empty()) return;
    std::ranges::for_each(held_, accept);
    held_.clear();
}

void Scene::keep_to_budget(bool moved) {
    const std::size_t budget = for_each_viewer(options_.mesh_bytes);
    lod_.fit_budget(budget, moved);
    const auto bytes = [&] { return total_.mesh_bytes + total_.light_bytes; };
    while (bytes() > budget && !watchers_.empty()) {
        Watcher& widest = std::ranges::max_element(watchers_, {}, [](const auto& entry) {
                              return entry.second.reach;
                          })->second;
        if (widest.reach <= chunk_edge) break;
        drop_far(widest, widest.reach = std::max<double>(widest.reach - chunk_edge, chunk_edge));
    }
    // Growing back only on a move keeps a viewer who stands still from seeing it pulse.
    for (auto& [id, watcher] : watchers_) {
        const double wider = std::min(watcher.reach + chunk_edge, watcher.range.chunks);
        if (watcher.has_moved && static_cast<double>(bytes()) * std::pow(wider / watcher.reach, 3) <
                                     0.8 * static_cast<double>(budget))
            watcher.reach = wider;
    }
}

void Scene::plan() {
    const ProfileZone zone("request chunks");
    for (const MeshRequest& request : queue_.cancel()) {
        if (Slot* slot = slot_awaiting(request)) slot->state = State::missing;
    }
    struct Wanted {
        ChunkPos pos;
        float length;
        Watcher* watcher;
    };
    std::vector<Wanted> order, underfoot, ahead, aside;
    all_requested_ = true;
    const std::size_t share =
        std::max(batch / std::max<std::size_t>(watchers_.size(), 1), batch / 8);
    for (auto& [id, watcher] : watchers_) {
        const Vec3 forward = watcher.planned_forward = watcher.viewer.forward;
        underfoot.clear();
        ahead.clear();
        aside.clear();
        for (std::size_t i = watcher.settled; i < watcher.offsets.size() && ahead.size() <= share;
             ++i) {
            const Offset& offset = watcher.offsets[i];
            const ChunkPos pos = watcher.centre.moved(offset.step.x, offset.step.y, offset.step.z);
            const State state =
                is_within(watcher, pos, watcher.reach) ? state_of(pos) : State::ready;
            if (state == State::ready && i == watcher.settled) ++watcher.settled;
            if (state != State::missing) continue;
            if (is_within(watcher, pos, 1)) {
                underfoot.push_back({pos, 0, &watcher});
            } else if (glm::dot(Vec3(offset.step.x, offset.step.y, offset.step.z), forward) >
                       offset.length / 2 - 2.6) {
                // Within 60 degrees of straight ahead, give or take the size of a chunk.
                ahead.push_back({pos, offset.length, &watcher});
            } else {
                aside.push_back({pos, offset.length * out_of_view, &watcher});
            }
        }
        const std::size_t before = order.size();
        order.insert(order.end(), underfoot.begin(), underfoot.end());
        std::ranges::merge(ahead, aside, std::back_inserter(order), {}, &Wanted::length,
                           &Wanted::length);
        all_requested_ = all_requested_ && order.size() - before <= share;
        order.resize(std::min(order.size(), before + share));
        std::ranges::inplace_merge(order, order.begin() + static_cast<std::ptrdiff_t>(before), {},
                                   &Wanted::length);
    }
    std::vector<MeshRequest> requests;
    for (const Wanted& next : order) {
        const auto [slot, is_new] = slots_.try_emplace(next.pos);
        if (is_new) next.watcher->claimed.push_back(next.pos);
        if (slot->second.state != State::missing) continue;
        stale_.erase(next.pos);
        slot->second = {++last_ticket_, State::requested};
        requests.push_back(
            {.pos = next.pos, .ticket = last_ticket_, .is_underfoot = next.length == 0});
    }
    planned_ = requests.size();
    queue_.add(requests, false);
}

std::vector<MeshChange> Scene::update() {
    const ProfileZone zone("scene update");
    bool moved = false, jumped = false, turned = false;
    std::vector<Vec3> eyes;
    for (auto& [id, watcher] : watchers_) {
        const ChunkPos before = std::exchange(
            watcher.centre, chunk_of(voxel_at(eyes.emplace_back(watcher.viewer.eye))));
        watcher.has_moved = before != watcher.centre;
        moved = moved || watcher.has_moved;
        jumped = jumped || distance_squared(before, watcher.centre) > 3;
        turned = turned || glm::dot(watcher.viewer.forward, watcher.planned_forward) < 0.95;
    }
    // First, as freeing sets a worker going that would fight this thread for locks.
    remesh_edits();
    if (!jumped) queue_.free_discarded();
    for (auto& [id, watcher] : watchers_) {
        // A chunk's margin keeps meshes from being remade as the viewer paces over a border.
        if (watcher.has_moved)
            drop_far(watcher, watcher.reach + (lod_.is_on() ? chunk_edge / 2 : chunk_edge));
    }
    // What was far before a jump may be underfoot now.
    if (jumped) queue_.free_discarded();
    collect();
    keep_to_budget(moved);
    // Dropping, planning and selecting each take a while, so after an ordinary step they take
    // turns.
    const bool defers_plan = moved && !jumped && !owes_plan_;
    const bool plans = !defers_plan && (owes_plan_ || moved || (turned && queue_.waiting() > 0) ||
                                        (!all_requested_ && queue_.outstanding() <= planned_ / 2));
    owes_plan_ = defers_plan;
    if (defers_plan) all_requested_ = false;
    if (plans) plan();
    if ((moved || plans) && !jumped && selections_put_off_ < most_selections_put_off) {
        ++selections_put_off_;
        lod_.request_update();
    } else {
        selections_put_off_ = 0;
        lod_.update(eyes, for_each_viewer(options_.frame_bytes));
    }
    return std::exchange(changes_, {});
}

std::vector<MeshChange> Scene::everything_shown() const {
    std::vector<MeshChange> all;
    for (const auto& [pos, shown] : shown_) {
        if (lod_.shows_chunk(pos)) all.push_back({pos, shown.view});
    }
    for (const auto& [lod_node, change] : shown_nodes_) all.push_back(change);
    return all;
}

void Scene::load(const Viewer& viewer, const std::function<void(std::vector<MeshChange>)>& use,
                 const Progress& progress) {
    for (use(update(viewer)); !is_complete(); use(update(viewer))) {
        const auto ready = static_cast<double>(std::ranges::count(
            slots_, State::ready, [](const auto& entry) { return entry.second.state; }));
        progress("loading",
                 std::min(ready / static_cast<double>(watchers_.at(0).offsets.size()), 0.99));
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
    stats.reach = lod_.is_on()        ? lod_.view()
                  : watchers_.empty() ? 0
                                      : watchers_.begin()->second.reach;
    stats.detail = lod_.is_on() ? options_.detail : 0;
    stats.is_covered = lod_.is_covered();
    stats.lod_nodes = shown_nodes_.size();
    stats.mesh_bytes += lod_.bytes();
    return stats;
}

}  // namespace karst
