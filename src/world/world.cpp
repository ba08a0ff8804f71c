#include "world/world.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cmath>
#include <utility>

#include "terrain/recipe_looks.hpp"
#include "world/names.hpp"

namespace karst {

Recipe with_materials(Recipe recipe, std::span<const MaterialText> added) {
    for (MaterialInfo& info : read_additions(added, recipe.materials))
        recipe.materials.add(std::move(info));
    return recipe;
}

World::World(Recipe recipe, JobPool& jobs, WorldOptions options)
    : jobs_(jobs),
      progress_(std::move(options.progress)),
      file_(recipe.source),
      recipe_(std::move(recipe)),
      history_(options.history_bytes),
      cache_(options.cache_bytes) {
    for (const Warning& warning : recipe_.warnings) warnings_.add(warning);
}

World::World(const Path& path, Access access, JobPool& jobs, WorldOptions options)
    : jobs_(jobs),
      progress_(std::move(options.progress)),
      file_(path, access, generator_version),
      recipe_(with_materials(compile_recipe(file_.source()), file_.added_materials())),
      history_(options.history_bytes),
      cache_(options.cache_bytes) {
    // A world of release 0.1 may name its owner's folders, which compiling has taken out.
    if (access == Access::write && recipe_.source != file_.source())
        file_.write({}, materials(), &recipe_.source);
}

Warning damage_warning(ChunkPos pos) {
    const auto [low, high] = voxels_of(pos);
    return {{},
            fmt::format("the saved edits in {},{},{},{},{},{} cannot be read; untouched terrain "
                        "stands in for them, and cannot be edited",
                        low.x, low.y, low.z, high.x, high.y, high.z),
            "the host can restore a backup, or stop and run `karst check FILE -o NEW.karst`; the "
            "damaged bytes are kept"};
}

ChunkRef World::load(ChunkPos pos) const {
    try {
        if (ChunkRef saved = is_damaged(pos) ? nullptr : saver_.find(pos)) return saved;
    } catch (const Error& error) {
        if (!survives_damage_) throw;
        std::unique_lock lock(mutex_);
        const bool is_news = damaged_.insert(pos).second;
        lock.unlock();
        const Warning warning = damage_warning(pos);
        if (is_news)
            warnings_.add({error.where(), error.cause() + ", so " + warning.cause, warning.remedy});
    }
    return generate(pos);
}

bool World::is_damaged(ChunkPos pos) const {
    if (!survives_damage_) return false;
    const std::lock_guard lock(mutex_);
    return damaged_.contains(pos);
}

std::vector<ChunkPos> World::damaged() const {
    const std::lock_guard lock(mutex_);
    return {damaged_.begin(), damaged_.end()};
}

ChunkRef World::chunk(ChunkPos pos) const {
    std::unique_lock lock(mutex_);
    for (;;) {
        if (ChunkRef cached = cache_.find(pos)) return cached;
        const std::uint64_t revision = revision_;
        lock.unlock();
        ChunkRef made = load(pos);
        lock.lock();
        // An edit in the meantime may have made it stale.
        if (revision == revision_ || !saver_.is_edited(pos)) {
            cache_.put(pos, made);
            return made;
        }
    }
}

ChunkRef World::generate(ChunkPos pos) const {
    return generators_.use(
        [&](Generator& g) { return std::make_shared<const Chunk>(g.generate(pos)); });
}

std::array<ChunkRef, 27> World::chunks_around(ChunkPos pos) const {
    std::array<ChunkRef, 27> chunks;
    for (int i = 0; i < 27; ++i) {
        // Up each column in turn, which suits the generator.
        const ChunkPos step{i / 3 % 3 - 1, i % 3 - 1, i / 9 - 1};
        chunks[index_around(step)] = chunk(pos.moved(step.x, step.y, step.z));
    }
    return chunks;
}

bool World::is_at_hand(ChunkPos pos) const {
    const std::lock_guard lock(mutex_);
    return cache_.find(pos) != nullptr;
}

ChunkRef World::untouched(ChunkPos pos) const {
    ChunkRef cached = is_edited(pos) ? nullptr : chunk(pos);
    // The first edit to it may have come between.
    return is_edited(pos) ? generate(pos) : cached;
}

std::optional<ChunkPos> World::skip_air(ChunkPos pos, std::int32_t lowest) const {
    const std::int32_t generated = generators_.use([&, pos](Generator& generator) mutable {
        const std::int32_t highest = std::min(pos.y, generator.ceiling(pos) >> chunk_shift);
        if (highest < lowest) return highest;
        pos.y = highest;
        if (!generator.is_surely_air(voxels_of(pos))) return pos.y;
        // Bisects for the lowest chunk from which everything up to `pos` is air.
        std::int32_t unproved = lowest - 1, air = pos.y + 1;
        while (air - unproved > 1) {
            const std::int32_t middle = unproved + (air - unproved) / 2;
            (generator.is_surely_air({origin_of({pos.x, middle, pos.z}), voxels_of(pos).max})
                 ? air
                 : unproved) = middle;
        }
        return air - 1;
    });
    pos.y = std::max(generated, saver_.highest_edited(pos).value_or(generated));
    return pos.y >= lowest ? std::optional(pos) : std::nullopt;
}

void World::in_parallel(std::string_view task, std::size_t count,
                        const std::function<void(std::size_t)>& work) const {
    std::atomic<std::size_t> done = 0;
    jobs_.for_each(count, [&](std::size_t item) {
        work(item);
        progress_(task, static_cast<double>(++done) / static_cast<double>(count));
    });
}

void World::release_beyond(ChunkPos centre, int radius) const {
    lighting_.trim();
    // In parts, so that nothing waits long for the lock.
    for (std::size_t part = 0; part < ChunkCache::parts; ++part) {
        std::list<PlacedChunk> released;
        const std::lock_guard lock(mutex_);
        released = cache_.take_beyond(centre, radius, part);
    }
}

std::size_t World::cached_bytes() const {
    const std::lock_guard lock(mutex_);
    return cache_.bytes();
}

void World::adopt_materials(std::span<const MaterialText> texts) {
    for (MaterialInfo& info : read_additions(texts, materials())) {
        saver_.put_material(
            added_.emplace_back(*std::ranges::find(texts, info.name, &MaterialText::name)));
        recipe_.materials.add(std::move(info));
    }
}

VoxelBox World::scope_of(const Edit& edit, int reach) const {
    VoxelBox allowed = world_box;
    if (recipe_.floor && edit.mode != Edit::Mode::stain) allowed.min.y = recipe_.floor->y + 1;
    const VoxelBox within = bounds_of(edit.region).clipped(allowed);
    return within.empty() ? within : within.grown(reach).clipped(allowed);
}

VoxelBox World::extent_of(const Edit& edit) const {
    const int reach = edit.reach(materials());
    // Only edits that shape a surface look at a voxel's neighbours.
    const bool looks =
        reach > 0 || edit.mode == Edit::Mode::smooth || edit.mode == Edit::Mode::flatten;
    return bounds_of(edit.region).grown(looks ? reach + 1 : 0).clipped(world_box);
}

History::Step World::plan(const Edit& edit, const ChunkMap& draft, const ChunkSet* only) const {
    std::vector<ChunkPos> positions = list_chunks(scope_of(edit, 0), max_edit_chunks, "an edit");
    const int reach = edit.reach(materials());
    const VoxelBox within = scope_of(edit, reach);
    if (reach > 0) positions = list_chunks(within, 27 * max_edit_chunks, "an edit");
    if (only != nullptr)
        std::erase_if(positions, [&](ChunkPos pos) { return !only->contains(pos); });
    History::Step step(positions.size());
    in_parallel("reading", step.size(), [&](std::size_t i) {
        VoxelReader reader(*this, &draft);
        step[i] = diff_of(edit, within, positions[i], *chunk_in(draft, *this, positions[i]),
                          materials(), [&](VoxelPos p) { return reader.voxel(p); });
    });
    std::erase_if(step, [](const ChunkDiff& diff) { return diff.empty(); });
    return step;
}

bool World::try_commit(const History::Step& step, Answer answer) {
    try {
        commit(step);
        return true;
    } catch (const Damage& damage) {
        if (answer == Answer::awaited) throw;
        warnings_.add({{}, damage.cause(), damage.remedy()});
        return false;
    }
}

std::int64_t World::apply(const Edit& edit, Answer answer) {
    if (upstream_ != nullptr) return upstream_->apply(edit, stroke_, answer);
    History::Step step = plan(edit);
    if (step.empty() || !try_commit(step, answer)) return 0;
    const std::int64_t changed = voxels_changed(step);
    if (auto warning = history_.record(std::move(step), stroke_))
        warnings_.add(*std::move(warning));
    return changed;
}

std::int64_t World::retrace(History::Direction direction, Answer answer) {
    if (upstream_ != nullptr) return upstream_->retrace(direction, answer);
    if (auto warning = history_.limit(direction)) warnings_.add(*std::move(warning));
    const History::Entry* entry = history_.peek(direction);
    if (entry == nullptr) return 0;
    History::Step step = entry->step;
    // Liquid is not part of the history, and may have come or gone since.
    if (has_flowed_) {
        in_parallel("reading", step.size(), [&](std::size_t i) {
            step[i] = step[i].still_holding(*chunk(step[i].pos), {}, materials());
        });
        std::erase_if(step, [](const ChunkDiff& diff) { return diff.empty(); });
    }
    if (!try_commit(step, answer)) return 0;
    const std::int64_t changed = voxels_changed(step);
    history_.advance(direction, std::move(step));
    return changed;
}

void World::flow(double seconds, Answer answer, const std::function<void(ChunkPos)>& moved) {
    if (upstream_ != nullptr) {
        if (answer == Answer::awaited && materials().has_liquid()) upstream_->flow(seconds);
        return;
    }
    liquids_.advance(*this, seconds, [&](ChunkDiff diff) {
        const ChunkPos pos = diff.pos;
        if (is_damaged(pos)) return;
        commit({std::move(diff)});
        has_flowed_ = true;
        if (moved) moved(pos);
    });
}

void World::keep_clock(std::span<const PlacedChunk> edited) {
    WorldClock clock = liquids_.state();
    clock.hour = hour_;
    const std::pair time(hour_, clock.microseconds);
    if (std::exchange(kept_time_, time) != time || !edited.empty())
        saver_.put(edited, std::move(clock));
}

void World::commit(const History::Step& step, const ChunkMap& made) {
    std::vector<PlacedChunk> edited(step.size());
    in_parallel("editing", step.size(), [&](std::size_t i) {
        const auto ready = made.find(step[i].pos);
        edited[i] = {step[i].pos, ready != made.end()
                                      ? ready->second
                                      : std::make_shared<const Chunk>(
                                            step[i].applied_to(*chunk(step[i].pos), materials()))};
    });
    for (const ChunkDiff& diff : step) {
        if (!is_damaged(diff.pos)) continue;
        const Warning warning = damage_warning(diff.pos);
        throw Damage({}, warning.cause, warning.remedy);
    }
    swap_in(step, edited);
}

void World::adopt(const ChunkMap& chunks) {
    History::Step step;
    std::vector<PlacedChunk> edited;
    for (const auto& [pos, next] : chunks) {
        ChunkDiff diff = ChunkDiff::between(pos, *chunk(pos), *next, materials());
        if (diff.empty()) continue;
        step.push_back(std::move(diff));
        edited.push_back({pos, next});
    }
    swap_in(step, edited);
}

void World::follow(Upstream& upstream, const SavedPlayer& start) {
    upstream_ = &upstream;
    start_ = start;
}

void World::collect(VoxelPos treasure, Vec3 feet, Answer answer) {
    if (upstream_ != nullptr) return upstream_->collect(treasure, feet, answer);
    if (finds_.insert(treasure).second) saver_.put_find(treasure);
}

void World::swap_in(const History::Step& step, std::span<const PlacedChunk> edited) {
    if (step.empty()) return;
    std::vector<VoxelBox> reshaped;
    for (const ChunkDiff& diff : step) {
        if (!diff.runs.empty()) reshaped.push_back(diff.bounds());
        if (upstream_ != nullptr || !materials().has_liquid()) continue;
        if (!diff.runs.empty()) liquids_.stir(reshaped.back());
        if (diff.changes_flow()) liquids_.stir(diff.stain_bounds());
    }
    const std::vector<VoxelBox> relit = lighting_.update(reshaped, [&] {
        const std::lock_guard lock(mutex_);
        keep_clock(edited);
        for (const PlacedChunk& placed : edited) cache_.put(placed.pos, placed.chunk);
        ++revision_;
    });
    changes_.reset();
    const auto tell = [&](const WorldChange& change) {
        for (const auto& watcher : watchers_) watcher.second(change);
    };
    using enum WorldChange::Kind;
    auto next_box = reshaped.begin();
    for (const ChunkDiff& diff : step) {
        if (!is_watched()) return;
        if (!diff.runs.empty()) tell({diff.moves_rock(materials()) ? rock : blocks, *next_box++});
        if (!diff.stain_runs.empty())
            tell({diff.changes_flow() ? blocks : stains, diff.stain_bounds()});
    }
    for (const VoxelBox& box : relit) tell({light, box});
}

void World::change_recipe(Recipe recipe) {
    saver_.flush();
    recipe = with_materials(std::move(recipe), added_);
    if (!changes_) {
        std::vector<PlacedChunk> edited;
        for (const ChunkPos pos : this->edited()) edited.push_back({pos, chunk(pos)});
        if (const std::vector<ChunkPos> lost = damaged(); !lost.empty())
            throw Damage({}, damage_warning(lost[0]).cause, damage_warning(lost[0]).remedy);
        changes_.emplace(recipe_, edited);
    }
    file_.write({changes_->laid_over(recipe)}, recipe.materials, &recipe.source);
    generators_.clear();
    recipe_ = std::move(recipe);
    cache_.clear();
    lighting_.clear();
    history_.forget_all("the recipe has changed since");
    for (const Warning& warning : recipe_.warnings) warnings_.add(warning);
    liquids_.forget_terrain();
    for (const ChunkPos pos : materials().has_liquid() ? edited() : std::vector<ChunkPos>())
        liquids_.stir(voxels_of(pos));
}

std::size_t World::save_as(const Path& path, Readers readers) {
    check_new_world_name(path);
    catch_up(world_box);
    WorldClock clock = liquids_.state();
    clock.hour = hour_;
    WorldFile copy(recipe_.source);
    copy.write({{}, saver_.players(), {finds_.begin(), finds_.end()}, std::move(clock), added_},
               materials());
    const std::vector<ChunkPos> positions = edited();
    std::atomic<std::size_t> unread = 0;
    jobs_.for_each(positions.size(), [&](std::size_t i) {
        ChunkRef kept;
        try {
            kept = chunk(positions[i]);
        } catch (const Error&) {
            kept = nullptr;
        }
        if (!kept || is_damaged(positions[i])) return void(++unread);
        copy.write({{{positions[i], kept}}}, materials());
    });
    copy.copy_to(path, readers);
    return unread;
}

void World::check_saving() const {
    if (const std::exception_ptr failure = saver_.failure()) std::rethrow_exception(failure);
}

ChunkRef chunk_in(const ChunkMap& draft, const World& world, ChunkPos pos) {
    const auto found = draft.find(pos);
    return found != draft.end() ? found->second : world.chunk(pos);
}

std::vector<ChunkPos> list_chunks(const VoxelBox& box, double limit, std::string_view what) {
    if (box.empty()) return {};
    const ChunkBox chunks = chunks_of(box);
    if (chunks.volume() > limit) {
        throw InputError(
            {},
            fmt::format(
                "this touches {:.0f} chunks of 32 x 32 x 32 voxels, and the limit for {} is {}",
                chunks.volume(), what, limit),
            fmt::format("split it into parts; a cube of {} m always fits",
                        (std::floor(std::cbrt(limit + 0.5)) - 1) * chunk_edge));
    }
    // Column by column, as a generator keeps what a column's chunks share.
    std::vector<ChunkPos> positions;
    ChunkBox{chunks.min, {chunks.max.x, chunks.min.y, chunks.max.z}}.for_each([&](ChunkPos pos) {
        for (; pos.y <= chunks.max.y; ++pos.y) positions.push_back(pos);
    });
    return positions;
}

}  // namespace karst
