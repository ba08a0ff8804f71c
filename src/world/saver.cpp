#include "world/saver.hpp"
#include "core/profiler.hpp"
#include "os/os.hpp"

#include <chrono>
#include <cmath>
#include <utility>

namespace karst {
namespace {

/// Edits wait this long for company, which leaves most of a second for the disk.
constexpr std::chrono::duration<double> gathering_time{0.25};
/// With no threads a write is done in slices. Once it is late they take most of a frame's time.
constexpr double write_slice_seconds = 0.005, late_slice_seconds = 0.009, late_seconds = 0.2;

}  // namespace

Saver::Saver(WorldFile& file, const MaterialTable& materials, ThreadPool& jobs)
    : file_(file),
      materials_(materials),
      jobs_(jobs),
      all_players_(file.players()),
      all_records_(file.take_records()) {
    for (const ChunkPos pos : file.chunk_positions()) edited_.insert({pos.x, pos.z, pos.y});
    service_.emplace(jobs, "saver", [this](bool may_block) { return step(may_block); });
}

Saver::~Saver() {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    changed_.notify_all();
}

void Saver::put(std::span<const PlacedChunk> one_edit, WorldClock clock) {
    const std::lock_guard lock(mutex_);
    if (!has_unwritten()) changed_.notify_all();
    clock_ = std::move(clock);
    for (const auto& [pos, chunk] : one_edit) {
        unwritten_[pos] = chunk;
        edited_.insert({pos.x, pos.z, pos.y});
    }
}

void Saver::put_recipe(const WorldSource& source, std::span<const PlacedChunk> edited,
                       const std::function<void()>& swap) {
    std::unique_lock lock(mutex_);
    if (write_ && jobs_.is_cooperative()) continue_write(lock, HUGE_VAL);
    changed_.wait(lock, [this] { return !write_; });
    swap();
    for (auto& entry : lazy_records_) entry.second = nullptr;
    source_ = &source;
    for (const auto& [pos, chunk] : edited) unwritten_[pos] = chunk;
    changed_.notify_all();
}

bool Saver::has_unwritten_recipe() const {
    const std::lock_guard lock(mutex_);
    return source_ != nullptr;
}

bool Saver::is_writing() const {
    const std::lock_guard lock(mutex_);
    return write_.has_value();
}

void Saver::put(const std::string& key, const SavedPlayer& player) {
    const std::lock_guard lock(mutex_);
    if (!has_unwritten()) changed_.notify_all();
    all_players_[key] = players_[key] = player;
}

void Saver::put_find(VoxelPos treasure) {
    const std::lock_guard lock(mutex_);
    if (!has_unwritten()) changed_.notify_all();
    finds_.push_back(treasure);
}

void Saver::put_material(const MaterialText& material) {
    const std::lock_guard lock(mutex_);
    if (!has_unwritten()) changed_.notify_all();
    added_.push_back(material);
}

void Saver::put_record(const std::string& name, std::string data) {
    const std::lock_guard lock(mutex_);
    const auto old = all_records_.find(name);
    if (old == all_records_.end() ? data.empty() : old->second == data) return;
    if (!has_unwritten()) changed_.notify_all();
    data.empty() ? void(all_records_.erase(old)) : void(all_records_[name] = data);
    records_[name] = std::move(data);
}

void Saver::put_lazy_record(const std::string& name, RecordMaker make) {
    const std::lock_guard lock(mutex_);
    if (!has_unwritten()) changed_.notify_all();
    all_records_.erase(name);
    lazy_records_[name] = std::move(make);
}

std::string Saver::record(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    const auto found = all_records_.find(name);
    return found != all_records_.end() ? found->second : "";
}

Records Saver::records(std::string_view prefix) const {
    const std::lock_guard lock(mutex_);
    Records found;
    for (auto next = all_records_.lower_bound(std::string(prefix));
         next != all_records_.end() && next->first.starts_with(prefix); ++next)
        found.insert(*next);
    return found;
}

void Saver::wait_for_flushes() {
    std::unique_lock lock(mutex_);
    jobs_.wait(lock, changed_,
               [this, ticket = flushes_asked_] { return flushes_tried_ >= ticket; });
}

std::uint64_t Saver::begin_flush() {
    const std::lock_guard lock(mutex_);
    changed_.notify_all();
    return ++flushes_asked_;
}

bool Saver::has_flushed(std::uint64_t ticket) const {
    const std::lock_guard lock(mutex_);
    if (flushes_tried_ >= ticket && failure_) std::rethrow_exception(failure_);
    return flushes_tried_ >= ticket;
}

void Saver::check() const {
    const std::lock_guard lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
}

SavedPlayers Saver::players() const {
    const std::lock_guard lock(mutex_);
    return all_players_;
}

ChunkRef Saver::find(ChunkPos pos) const {
    {
        const std::lock_guard lock(mutex_);
        if (const auto found = unwritten_.find(pos); found != unwritten_.end())
            return found->second;
        if (!edited_.contains({pos.x, pos.z, pos.y})) return nullptr;
    }
    return std::make_shared<const Chunk>(file_.read_chunk(pos, materials_));
}

std::optional<std::int32_t> Saver::highest_edited(ChunkPos pos) const {
    const std::lock_guard lock(mutex_);
    const auto above = edited_.upper_bound({pos.x, pos.z, pos.y});
    if (above == edited_.begin()) return std::nullopt;
    const auto [x, z, y] = *std::prev(above);
    return x == pos.x && z == pos.z ? std::optional(y) : std::nullopt;
}

std::vector<ChunkPos> Saver::edited(const ChunkBox& within) const {
    const std::lock_guard lock(mutex_);
    std::vector<ChunkPos> positions;
    for (auto next = edited_.lower_bound({within.min.x, within.min.z, within.min.y});
         next != edited_.end() && (*next)[0] <= within.max.x; ++next) {
        const ChunkPos pos{(*next)[0], (*next)[2], (*next)[1]};
        if (within.meets({pos, pos})) positions.push_back(pos);
    }
    return positions;
}

bool Saver::step(bool may_block) {
    std::unique_lock lock(mutex_);
    const auto is_urgent = [this] { return stopping_ || flushes_asked_ > flushes_tried_; };
    const auto has_work = [&] {
        return is_urgent() || has_unwritten() || file_.has_saves_in_log();
    };
    if (may_block) {
        if (thread_local bool is_first = true; std::exchange(is_first, false))
            os::yield_to_main_thread();
        changed_.wait(lock, has_work);
        changed_.wait_for(lock, gathering_time, is_urgent);
    } else if (!write_) {
        if (!has_work()) gathering_ = {};
        if (!is_urgent() && gathering_.seconds() < gathering_time.count()) return true;
    }
    // With nothing to write, it still empties the log, and notices a lost file.
    if (!write_) begin_write();
    if (may_block) return continue_write(lock, HUGE_VAL);
    // Slow frames must not put the save off in proportion.
    const bool goes_on =
        continue_write(lock, gathering_.seconds() < late_seconds
                                 ? write_slice_seconds
                                 : std::max(late_slice_seconds, since_slice_.seconds() / 2));
    since_slice_ = {};
    return goes_on;
}

void Saver::begin_write() {
    Changes changes{{},
                    std::exchange(players_, {}),
                    std::exchange(finds_, {}),
                    std::exchange(clock_, {}),
                    std::exchange(added_, {}),
                    std::exchange(records_, {})};
    for (const auto& [pos, chunk] : unwritten_) changes.chunks.push_back({pos, chunk});
    write_ = {std::move(changes), std::exchange(lazy_records_, {}), source_, flushes_asked_,
              stopping_};
    gathering_ = {};
}

bool Saver::continue_write(std::unique_lock<std::mutex>& lock, double seconds) {
    const ProfileZone zone("save");
    Write& write = write_.value();
    std::exception_ptr failure;
    bool has_ended = true;
    lock.unlock();
    try {
        has_ended = Attempts().run(seconds, false, [&] {
            for (auto& lazy = write.lazy_records; !lazy.empty(); lazy.erase(lazy.begin())) {
                const auto& [name, make] = *lazy.begin();
                write.changes.records[name] = make ? make(write.unfinished) : "";
                write.unfinished = {};
            }
            file_.write(write.changes, materials_, write.source, write.unfinished);
        });
    } catch (...) {
        failure = std::current_exception();
    }
    lock.lock();
    if (!has_ended) return true;
    const bool is_last = write.is_last;
    end_write(failure);
    return !is_last;
}

void Saver::end_write(const std::exception_ptr& failure) {
    Write write = std::exchange(write_, {}).value();
    Changes& changes = write.changes;
    failure_ = failure;
    flushes_tried_ = write.flushes;
    changed_.notify_all();
    if (failure) {
        gathering_ = {};
        players_.merge(changes.players);
        records_.merge(changes.records);
        lazy_records_.merge(write.lazy_records);
        if (!clock_) clock_ = std::move(changes.clock);
        finds_.insert(finds_.end(), changes.finds.begin(), changes.finds.end());
        added_.insert(added_.begin(), changes.materials.begin(), changes.materials.end());
        return;
    }
    source_ = nullptr;
    for (const auto& [pos, chunk] : changes.chunks) {
        if (unwritten_[pos] == chunk) unwritten_.erase(pos);
    }
}

}  // namespace karst
