#include "streamer.hpp"

#include <cmath>
#include <utility>

namespace karst::godot {
namespace {

using namespace std::chrono_literals;

/// Past this the thread waits for the main one, since an edit or a collider must wait behind it
/// all.
constexpr std::size_t max_queued_bytes = std::size_t{2} << 20;
constexpr std::int64_t frames_watched = 240;
constexpr double max_watched_chunks = 32768;
constexpr int chunk_shift = 5;
constexpr double chunk_metres = 1 << chunk_shift;

double distance_to(const Cell& chunk, const Point& eye) {
    const auto gap = [&](int axis) {
        return std::max(std::abs((chunk[axis] + 0.5) * chunk_metres - eye[axis]) - chunk_metres / 2,
                        0.0);
    };
    return std::hypot(gap(0), gap(1), gap(2));
}

void add_planting(const karst_planting& planting, Batch& batch) {
    Variant by_scatter = Variant::dictionary();
    for (const karst_instance& one : std::span(planting.instances, planting.count)) {
        const auto along = [&](int axis) {
            return static_cast<float>(one.position[axis] - planting.chunk[axis] * chunk_metres);
        };
        by_scatter.call("get_or_add", {one.scatter, Variant::array()})
            .append(Variant::dictionary({{"position", Vector3{along(0), along(1), along(2)}},
                                         {"prefab", one.prefab},
                                         {"yaw", one.yaw},
                                         {"length", one.length},
                                         {"radius", one.radius},
                                         {"random", one.random},
                                         {"hangs", (one.flags & KARST_HANGS) != 0}}));
    }
    batch.add("planting", {{"chunk", std::to_array(planting.chunk)}, {"scatters", by_scatter}});
}

}  // namespace

Streamer::~Streamer() {
    {
        const std::lock_guard lock(mutex_);
        is_stopping_ = true;
    }
    wake_.notify_one();
    if (thread_.joinable()) thread_.join();
}

void Streamer::aim(Wishes wishes) {
    {
        const std::lock_guard lock(mutex_);
        wishes.flow_seconds = std::min(wishes.flow_seconds + wishes_.flow_seconds, 0.5);
        wishes_ = std::move(wishes);
        ++frame_;
        if (!thread_.joinable()) thread_ = std::thread(&Streamer::run, this);
    }
    wake_.notify_one();
}

std::int64_t Streamer::hurry() {
    pump();
    const std::lock_guard lock(mutex_);
    return std::ssize(queue_);
}

Variant Streamer::next_batch() {
    std::set<Watch> outdated;  // Freed after the lock.
    const std::lock_guard lock(mutex_);
    if (auto ready = std::exchange(ready_once_applied_, {}))
        outdated = std::exchange(ready_, *std::move(ready));
    if (queue_.empty()) return {};
    Queued next = std::move(queue_.front());
    queue_.pop_front();
    queued_bytes_ -= next.batch.bytes;
    // What the batch takes away goes before all of it is in effect.
    std::erase_if(ready_, [&](const Watch& watch) { return !next.ready.contains(watch); });
    ready_once_applied_ = std::move(next.ready);
    return std::move(next.batch.items);
}

bool Streamer::is_ready(const Box& box, std::int32_t kind) {
    constexpr std::int32_t limit = 1 << 30;
    if (kind < KARST_MESHES || kind > ground) refuse("there is no such kind", "give 0 to 2");
    if (std::ranges::min(box) <= -limit || std::ranges::max(box) >= limit) return false;
    // Smooth rock in a voxel may be meshed with the chunk before it.
    const auto low = [&](int axis) { return (box[axis] - 1) >> chunk_shift; };
    const auto high = [&](int axis) { return box[axis + 3] >> chunk_shift; };
    if ((high(0) - low(0) + 1.0) * (high(1) - low(1) + 1) * (high(2) - low(2) + 1) >
        max_watched_chunks)
        refuse("the area has more than the limit of 32,768 chunks", "ask about a smaller one");
    const std::lock_guard lock(mutex_);
    bool has_all = true;
    for (std::int32_t y = low(1); y <= high(1); ++y) {
        for (std::int32_t z = low(2); z <= high(2); ++z) {
            for (std::int32_t x = low(0); x <= high(0); ++x) {
                const Watch watch{kind, {x, y, z}};
                watches_[watch] = frame_;
                has_all = has_all && ready_.contains(watch);
            }
        }
    }
    return has_all;
}

void Streamer::run() {
    karst_lower_thread_priority();
    std::unique_lock lock(mutex_);
    while (!is_stopping_) {
        const std::int64_t frame = frame_;
        bool is_resting = queued_bytes_ >= max_queued_bytes;
        if (!is_resting) {
            lock.unlock();
            is_resting = pump();
            lock.lock();
        }
        // While land comes, the workers are given more sooner than once a frame. Nor does a game of
        // a thousand frames a second poll in each.
        wake_.wait_for(lock, 4ms, [&] { return is_stopping_; });
        if (is_resting) wake_.wait(lock, [&] { return is_stopping_ || frame_ != frame; });
    }
}

void Streamer::follow(const std::vector<Viewer>& viewers) {
    World& world = shared_.world;
    std::erase_if(viewers_, [&](const auto& entry) {
        const bool has_gone = std::ranges::count(viewers, entry.first, &Viewer::name) == 0;
        if (has_gone) world.remove_viewer(entry.second.first);
        return has_gone;
    });
    // One viewer that is out of bounds must not stop the others.
    std::exception_ptr failure;
    for (const Viewer& viewer : viewers) {
        try {
            if (!viewers_.contains(viewer.name))
                viewers_[viewer.name] = {world.add_view(viewer.eye, viewer.view), viewer.view};
            auto& [number, view] = viewers_[viewer.name];
            world.move_viewer(number, viewer.eye, viewer.forward);
            const auto ranges = [](const karst_view& one) {
                return std::array{one.meshes, one.horizon, one.colliders, one.instances};
            };
            if (ranges(view) != ranges(viewer.view)) world.set_view(number, viewer.view);
            view = viewer.view;
        } catch (const Failure&) {
            failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
}

void Streamer::probe(const Point& eye, Batch& batch) {
    World& world = shared_.world;
    const auto floor = [&](int axis) { return static_cast<std::int32_t>(std::floor(eye[axis])); };
    const Cell voxel{floor(0), floor(1), floor(2)};
    if (voxel == probed_ ||
        !world.is_ready({voxel[0], voxel[1], voxel[2], voxel[0], voxel[1], voxel[2]}))
        return;
    probed_ = voxel;
    const karst_material material = world.describe(world.at(voxel));
    const std::uint8_t* rgb = material.colors[KARST_SIDE];
    batch.add("probe", {{"part", material.part},
                        {"color", Vector3i{rgb[0], rgb[1], rgb[2]}},
                        {"levels", Variant::packed<std::uint8_t>(world.light(voxel))}});
}

std::set<Streamer::Watch> Streamer::ready_among(std::vector<Watch> watches,
                                                const std::vector<Viewer>& viewers) {
    // A body that is made near a player must not wait for its first answer.
    for (const Viewer& viewer : viewers) {
        const auto along = [&](int axis, int step) {
            return static_cast<std::int32_t>(std::floor(viewer.eye[axis] / chunk_metres)) + step -
                   2;
        };
        const bool is_in_world =
            std::ranges::all_of(viewer.eye, [](double metres) { return std::abs(metres) < 1e9; });
        for (int i = 0; i < 125 && is_in_world && viewer.view.colliders > 0; ++i)
            watches.push_back({ground, {along(0, i % 5), along(1, i / 25), along(2, i / 5 % 5)}});
    }
    std::set<Watch> ready;
    for (const Watch& watch : watches) {
        const auto is_near = [&](const Viewer& viewer) {
            return distance_to(watch.second, viewer.eye) < viewer.view.colliders;
        };
        Box middle;
        for (int i = 0; i < 6; ++i) middle[i] = watch.second[i % 3] * KARST_CHUNK + KARST_CHUNK / 2;
        if (shared_.world.is_ready(middle, std::min<std::int32_t>(watch.first, KARST_COLLIDERS)) ||
            (watch.first == ground && was_ready_.contains(watch) &&
             std::ranges::any_of(viewers, is_near)))
            ready.insert(watch);
    }
    return was_ready_ = std::move(ready);
}

bool Streamer::pump() {
    constexpr double flow_step = 0.1;
    const std::lock_guard pumping(pump_mutex_);
    Wishes wishes;
    std::vector<Watch> watches;
    {
        const std::lock_guard lock(mutex_);
        wishes = wishes_;
        if (wishes.flow_seconds >= flow_step) wishes_.flow_seconds = 0;
        std::erase_if(watches_,
                      [&](const auto& entry) { return entry.second < frame_ - frames_watched; });
        for (const auto& entry : watches_) watches.push_back(entry.first);
    }
    Queued next;
    Batch& batch = next.batch;
    World& world = shared_.world;
    std::string error;
    const auto attempt = [&](const auto& work) {
        try {
            work();
        } catch (const std::exception& failure) {
            error = failure.what();
        }
    };
    bool is_loaded = true;
    std::unique_lock world_lock(shared_.mutex);
    attempt([&] { follow(wishes.viewers); });
    attempt([&] {
        if (wishes.flow_seconds >= flow_step) world.tick(wishes.flow_seconds);
    });
    attempt([&] {
        const Changes changes = world.poll_all();
        is_loaded = world.wait(0);
        next.ready = ready_among(watches, wishes.viewers);
        palette_.update(world, batch);
        while (const auto warning = world.warning()) batch.add("warning", {{"text", *warning}});
        if (!changes.meshes.empty()) probed_.reset();
        if (wishes.wants_probe && error.empty() && !wishes.viewers.empty())
            probe(wishes.viewers[0].eye, batch);
        // The changes last until the next poll, whatever scripts do meanwhile.
        world_lock.unlock();
        for (const karst_collider& change : changes.colliders) colliders_.add(change, batch);
        for (const karst_change& change : changes.meshes) surfaces_.add(change, batch);
        for (const karst_lod_change& change : changes.horizon) SurfacePacker::add(change, batch);
        for (const karst_planting& change : changes.plantings) add_planting(change, batch);
    });
    if (error != std::exchange(last_error_, error) && !error.empty())
        batch.add("warning", {{"text", error}});
    batch.add("end", {{"is_loaded", is_loaded && !wishes.viewers.empty()}});

    const std::lock_guard lock(mutex_);
    // One that holds only its end is outdated by any other.
    if (!queue_.empty() && queue_.back().batch.items.size() == 1) queue_.pop_back();
    queued_bytes_ += batch.bytes;
    queue_.push_back(std::move(next));
    return is_loaded;
}

}  // namespace karst::godot
