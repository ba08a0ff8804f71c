#include "scene/mesh_queue.hpp"

#include <algorithm>
#include <chrono>
#include <unordered_set>
#include <utility>

#include "core/eager_lock.hpp"
#include "core/profiler.hpp"
#include "core/stopwatch.hpp"
#include "scene/currents.hpp"

namespace karst {
namespace {

template <class T, class To>
void move_all(std::vector<T>& from, To& to) {
    std::ranges::move(from, std::back_inserter(to));
    from.clear();
}

}  // namespace

void MeshQueue::drain() {
    free_discarded();
    std::unique_lock lock(mutex_);
    urgent_.requests.clear();
    ordinary_.requests.clear();
    lod_requests_.clear();
    unfinished_lod_.reset();
    is_draining_ = true;
    world_.jobs().wait(lock, idle_, [this] { return workers_ == 0; });
    is_draining_ = false;
    urgent_ = ordinary_ = {};
    arrived_.clear();
    outstanding_ = 0;
    lod_results_.clear();
    samplers_.clear();
    scatterers_.clear();
    lod_meshers_.clear();
    edit_summaries_.clear();
}

std::optional<MeshResult> MeshQueue::mesh(const MeshRequest& request, Patience patience) {
    const ProfileZone zone("mesh chunk");
    const ChunkPos pos = request.pos;
    const auto& revision = request.revision;
    const auto is_missing = [&](ChunkPos one) { return !world_.chunks().find(one); };
    if (patience == Patience::none && ChunkBox{pos, pos}.grown(1).any_of(is_missing))
        return std::nullopt;
    MeshResult result{{pos, request.ticket}};
    if (content_ == SceneContent::instances) {
        auto found =
            scatterers_.use([&](Scatterer& scatterer) { return scatterer.instances(pos, world_); });
        if (!found.empty())
            result.view.instances =
                std::make_shared<const std::vector<ScatterInstance>>(std::move(found));
        return result;
    }
    // Smooth rock in the next chunk can reach into the cells of one that is all air.
    if (world_.chunk(pos)->is_air() && !world_.materials().has_smooth()) return result;
    const Neighbourhood around{world_.chunks().chunks_around(pos), world_.materials()};
    ChunkView& view = result.view;
    if (revision) view = revision->old;
    if (!revision || revision->stale.geometry) {
        const SmoothMesh* same_rock =
            view.mesh && !revision->stale.rock ? &view.mesh->smooth : nullptr;
        ChunkMesh made =
            meshers_.use([&](ChunkMesher& mesher) { return mesher.mesh(around, same_rock); });
        if (content_ == SceneContent::colliders)
            made.blocks[static_cast<std::size_t>(RenderBucket::liquid)] =
                made.blocks[static_cast<std::size_t>(RenderBucket::plant)] = {};
        if (!view.mesh || made != *view.mesh)
            view = {made.triangles() == 0 ? nullptr
                                          : std::make_shared<const ChunkMesh>(std::move(made))};
        if (content_ == SceneContent::lit_meshes) view.portals = Portals::of(around);
    }
    if (!view.mesh || content_ != SceneContent::lit_meshes) return result;

    const auto lease = std::make_shared<LightLease>();
    const std::optional<LightAround> lit = patience != Patience::none
                                               ? world_.lighting().around(pos, *lease)
                                               : world_.lighting().try_around(pos, *lease);
    if (!lit) return std::nullopt;
    const LightAround& light = *lit;
    result.lease = lease;
    result.light_bytes = light[index_around({})].bytes();
    std::optional<TintGrid> grid;
    if (std::ranges::any_of(around.at({}).palette(),
                            [&](Material m) { return world_.materials()[m].tinted; }))
        grid = samplers_.use([&](TerrainSampler& sampler) { return TintGrid(sampler, pos); });
    const TintGrid* tints = grid ? &*grid : nullptr;
    ChunkColors colors = bakers_.use([&](LightBaker& baker) {
        return revision && revision->old.mesh
                   ? baker.rebake(*view.mesh, around, light, revision->old, revision->stale.colors,
                                  tints)
                   : baker.bake(*view.mesh, around, light, tints);
    });
    if (const std::optional<Waters>& waters = world_.recipe().waters;
        waters && !colors.liquid.empty())
        samplers_.use([&](TerrainSampler& sampler) {
            add_currents(*waters, pos, *view.mesh, sampler.columns(), colors.liquid);
            return true;
        });
    if (!view.colors || colors != *view.colors)
        view.colors = std::make_shared<const ChunkColors>(std::move(colors));
    return result;
}

void MeshQueue::add(std::span<const MeshRequest> requests, bool urgent) {
    outstanding_ += requests.size();
    const auto lock = eager_lock(mutex_);
    std::deque<MeshRequest>& queue = (urgent ? urgent_ : ordinary_).requests;
    if (urgent && !queue.empty()) {
        std::unordered_set<ChunkPos, ChunkPosHash> overtaken;
        for (const MeshRequest& request : requests) overtaken.insert(request.pos);
        outstanding_ -= std::erase_if(
            queue, [&](const MeshRequest& old) { return overtaken.contains(old.pos); });
    }
    queue.insert(queue.end(), requests.begin(), requests.end());
    start_workers();
}

void MeshQueue::mesh_lod(LodWork& work) {
    const ProfileZone zone("mesh LOD nodes");
    while (work.octants != 0) {
        const int octant = std::countr_zero(work.octants);
        const LodNode lod_node = work.result.request.lod_node.child(octant);
        const EditSummaryMap edit_summaries = edit_summaries_.within(
            lod_node.chunks().grown(1 + static_cast<int>(lod_node.step()) / chunk_edge));
        work.result.views[octant] = lod_meshers_.use(
            [&](LodMesher& mesher) { return mesher.mesh(lod_node, edit_summaries); });
        work.octants &= work.octants - 1;
        if (work.octants != 0) checkpoint();
    }
}

void MeshQueue::add_lod(const LodRequest& request, double urgency) {
    const auto lock = eager_lock(mutex_);
    lod_requests_.emplace(urgency, request);
    start_workers();
}

std::vector<LodResult> MeshQueue::take_lod() {
    std::vector<LodResult> results;
    const auto lock = eager_lock(mutex_);
    move_all(lod_results_, results);
    return results;
}

std::deque<MeshRequest> MeshQueue::cancel() {
    const auto lock = eager_lock(mutex_);
    outstanding_ -= ordinary_.requests.size();
    return std::exchange(ordinary_.requests, {});
}

void MeshQueue::free_discarded() {
    if (discarded_.empty()) return;
    const auto lock = eager_lock(mutex_);
    move_all(discarded_.things, rubbish_.things);
    if (discarded_.beyond) rubbish_.beyond = std::exchange(discarded_.beyond, std::nullopt);
    start_workers();
}

std::vector<MeshResult> MeshQueue::take(std::size_t max_bytes) {
    std::vector<MeshResult> results;
    {
        const auto lock = eager_lock(mutex_);
        if (failure_) std::rethrow_exception(failure_);
        move_all(urgent_.results, results);
        move_all(ordinary_.results, arrived_);
    }
    for (std::size_t bytes = 0; !arrived_.empty() && bytes < max_bytes; arrived_.pop_front()) {
        results.push_back(std::move(arrived_.front()));
        bytes += results.back().view.bytes();
    }
    outstanding_ -= results.size();
    return results;
}

void MeshQueue::wait(double seconds) {
    std::unique_lock lock(mutex_);
    world_.jobs().wait(
        lock, idle_, [this] { return workers_ == 0; }, seconds);
}

std::size_t MeshQueue::waiting() const {
    const auto lock = eager_lock(mutex_);
    return ordinary_.requests.size();
}

void MeshQueue::start_workers() {
    for (; workers_ < std::min<std::size_t>(tasks(), world_.jobs().threads()); ++workers_) {
        submit_work();
    }
}

void MeshQueue::submit_work() {
    world_.jobs().submit("stream", urgent_.requests.empty() ? Priority::normal : Priority::urgent,
                         [this] { work(); });
}

void MeshQueue::work_on_lod(std::unique_lock<std::mutex>& lock) {
    if (!unfinished_lod_) {
        const LodRequest request = lod_requests_.extract(lod_requests_.begin()).mapped();
        unfinished_lod_ = {{request}, request.octants};
    }
    LodWork work = *std::exchange(unfinished_lod_, std::nullopt);
    lock.unlock();
    const bool is_done =
        work.attempts.run(world_.jobs().turn(), is_draining_, [&] { mesh_lod(work); });
    lock.lock();
    if (is_done) {
        lod_results_.push_back(std::move(work.result));
    } else if (!is_draining_) {
        unfinished_lod_ = std::move(work);
    }
}

void MeshQueue::work_on_chunk(std::unique_lock<std::mutex>& lock, Lane& lane) {
    MeshRequest request = std::move(lane.requests.front());
    lane.requests.pop_front();
    lock.unlock();
    std::optional<MeshResult> result;
    if (request.attempts.run(world_.jobs().turn(), is_draining_,
                             [&] { result = mesh(request, Patience::all); }))
        request = {};  // Its old meshes are freed with no lock held.
    lock.lock();
    if (result) {
        lane.results.push_back(*std::move(result));
    } else if (!is_draining_) {
        lane.requests.push_front(std::move(request));
    }
}

bool MeshQueue::is_lod_next() const {
    if (!urgent_.requests.empty() || (!unfinished_lod_ && lod_requests_.empty())) return false;
    if (ordinary_.requests.empty()) return true;
    const bool is_pressing = unfinished_lod_ || lod_requests_.begin()->first < 0;
    const bool is_underfoot = ordinary_.requests.front().is_underfoot;
    if (is_pressing != is_underfoot) return is_pressing;
    return lod_lead_ <= 0;  // When both press, or neither does, they share the time.
}

/// Frees any rubbish, does one task and then queues itself again, so that the pool's other jobs get
/// their turn.
void MeshQueue::work() {
    std::unique_lock lock(mutex_);
    constexpr double longest_turn = 0.05;
    try {
        if (!rubbish_.empty()) {
            auto [things, beyond] = std::exchange(rubbish_, {});
            lock.unlock();
            things.clear();
            if (beyond) {
                world_.lighting().trim();
                world_.chunks().release_beyond(beyond->first, beyond->second);
            }
            lock.lock();
        }
        const Stopwatch busy;
        Lane& lane = urgent_.requests.empty() ? ordinary_ : urgent_;
        if (is_lod_next()) {
            work_on_lod(lock);
            lod_lead_ = std::min(lod_lead_ + busy.seconds(), longest_turn);
        } else if (!lane.requests.empty()) {
            work_on_chunk(lock, lane);
            lod_lead_ = std::max(lod_lead_ - busy.seconds(), -longest_turn);
        }
    } catch (...) {
        if (!lock.owns_lock()) lock.lock();
        failure_ = std::current_exception();
    }
    if (tasks() > 0) {
        submit_work();
    } else if (--workers_ == 0) {
        idle_.notify_all();
    }
}

}  // namespace karst
