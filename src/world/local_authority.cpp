#include "world/local_authority.hpp"

#include <utility>
#include "world/dirty_chunks.hpp"
#include "world/world.hpp"

namespace karst {

LocalAuthority::LocalAuthority(World& world, std::size_t history_bytes)
    : world_(world),
      history_(history_bytes),
      saved_history_(world.saver(), world.materials()),
      // A server may have changed the world since its steps were saved.
      has_foreign_edits_(saved_history_.load(history_, world.fingerprint())),
      planning_(world.editor(), world.jobs()) {}

void LocalAuthority::forget_history(std::string why) {
    saved_history_.invalidate();
    history_.forget_all(std::move(why));
}

bool LocalAuthority::try_commit(const History::Step& step, Answer answer, const ChunkMap& made) {
    try {
        saved_history_.invalidate();
        world_.editor().commit(step, made);
        return true;
    } catch (const Damage& damage) {
        if (answer != Answer::predicted) throw;
        world_.warnings().add({{}, damage.cause(), damage.remedy()});
        return false;
    }
}

std::int64_t LocalAuthority::make(History::Step step, Answer answer, const ChunkMap& made) {
    if (step.empty() || !try_commit(step, answer, made)) return 0;
    const std::int64_t changed = voxels_changed(step);
    if (auto warning = history_.record(std::move(step), stroke_, world_.chunks().revision()))
        world_.warnings().add(*std::move(warning));
    return changed;
}

Reply LocalAuthority::apply(const Edit& edit, Answer answer) {
    constexpr double most_in_a_frame = 1 << 15;  // Voxels.
    const auto extent = [&] { return chunks_of(world_.editor().extent_of(edit)); };
    if (answer != Answer::polled ||
        (bounds_of(edit.region).volume() <= most_in_a_frame && world_.chunks().prefetch(extent())))
        return ready_reply(make(world_.editor().plan(edit), answer));
    return plan_meanwhile(
        extent(),
        [this, edit](const ChunkSet* only, const Unfinished& unfinished) {
            return world_.editor().plan(edit, {}, only, unfinished);
        },
        [this](History::Step step, const ChunkMap& made) {
            return make(std::move(step), Answer::polled, made);
        });
}

Reply LocalAuthority::plan_meanwhile(
    const ChunkBox& extent, Planner plan,
    std::function<std::int64_t(History::Step, const ChunkMap&)> commit) {
    struct Planned {
        bool has_step = false;
        History::Step step;
        std::vector<ChunkRef> chunks;  ///< One for each of its diffs.
        Checklist done;
        ChunkMap made;
    };
    const auto planned = std::make_shared<Planned>();
    const auto dirty = std::make_shared<DirtyChunks>(world_.editor(), extent, 1);
    Reply planning =
        planning_.start("plan edit", [this, plan, planned](const Unfinished& unfinished) {
            if (!planned->has_step) planned->step = plan(nullptr, unfinished);
            planned->has_step = true;
            const History::Step& step = planned->step;
            std::vector<ChunkRef>& made = planned->chunks;
            made.resize(step.size());
            world_.editor().in_parallel("editing", made.size(), planned->done, [&](std::size_t i) {
                made[i] = std::make_shared<const Chunk>(
                    step[i].applied_to(*world_.chunk(step[i].pos), world_.materials()));
            });
            for (std::size_t i = 0; i < made.size(); ++i) planned->made[step[i].pos] = made[i];
        });
    return [planned, dirty, is_planned = std::move(planning), replan = std::move(plan),
            // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the closure owns it.
            finish = std::move(commit), changed = std::make_shared<std::optional<std::int64_t>>()] {
        if (*changed || !is_planned()) return *changed;
        *changed = 0;
        History::Step& step = planned->step;
        ChunkMap& made = planned->made;
        const ChunkSet overtaken = dirty->chunks();
        std::erase_if(step, [&](const ChunkDiff& diff) { return overtaken.contains(diff.pos); });
        for (const ChunkPos pos : overtaken) made.erase(pos);
        if (!overtaken.empty()) std::ranges::move(replan(&overtaken, {}), std::back_inserter(step));
        return *changed = finish(std::move(step), made);
    };
}

Reply LocalAuthority::undo_or_redo(History::Direction direction, Answer answer) {
    if (auto warning = history_.limit(direction)) world_.warnings().add(*std::move(warning));
    const History::Entry* entry = history_.peek(direction);
    if (entry == nullptr) return ready_reply();
    // Liquid and other copies' edits are not part of the history, and may have come or gone since.
    const bool may_differ = world_.simulation().has_flowed() || has_foreign_edits_;
    const auto plan = [this, may_differ](const History::Step& whole, const ChunkSet* only,
                                         const Unfinished& unfinished) {
        auto& [step, done] = unfinished.state<std::pair<History::Step, Checklist>>();
        step.resize(whole.size());
        world_.editor().in_parallel("reading", step.size(), done, [&](std::size_t i) {
            if (only != nullptr && !only->contains(whole[i].pos)) return;
            step[i] =
                may_differ || only != nullptr
                    ? whole[i].still_holding(*world_.chunk(whole[i].pos), {}, world_.materials())
                    : whole[i];
        });
        std::erase_if(step, [](const ChunkDiff& diff) { return diff.empty(); });
        return std::move(step);
    };
    if (answer != Answer::polled)
        return ready_reply(retrace(direction, plan(entry->step(), nullptr, {}), answer));
    return plan_meanwhile(
        chunks_of(world_box),
        [plan, whole = entry->share()](const ChunkSet* only, const Unfinished& unfinished) {
            return plan(*whole, only, unfinished);
        },
        [this, direction, serial = entry->serial](History::Step step, const ChunkMap& made) {
            const History::Entry* next = history_.peek(direction);
            if (next == nullptr || next->serial != serial)
                throw InputError({}, "another edit was made before this was done",
                                 "ask for it again");
            return retrace(direction, std::move(step), Answer::polled, made);
        });
}

std::int64_t LocalAuthority::retrace(History::Direction direction, History::Step step,
                                     Answer answer, const ChunkMap& made) {
    if (!try_commit(step, answer, made)) return 0;
    const std::int64_t changed = voxels_changed(step);
    if (direction == History::Direction::undo)
        world_.simulation().regrow_since(history_.peek(direction)->time);
    history_.advance(direction, std::move(step), world_.chunks().revision());
    return changed;
}

Reply LocalAuthority::collect(VoxelPos treasure, Vec3 /*feet*/, Answer /*answer*/) {
    world_.simulation().collect(treasure);
    return ready_reply();
}

Reply LocalAuthority::add_materials(std::span<const MaterialText> texts) {
    world_.adopt_materials(texts);
    return ready_reply();
}

Reply LocalAuthority::flow(double seconds, Answer answer) {
    Simulation& simulation = world_.simulation();
    if (answer != Answer::polled) {
        simulation.flow(seconds, answer == Answer::confirmed);
        return ready_reply();
    }
    return [&simulation, left = std::make_shared<double>(seconds)] {
        for (const Stopwatch spent; *left > 0 && spent.seconds() < poll_slice_seconds;) {
            // No more than a tick, so that none of it has passed if terrain is lacking.
            const double slice =
                simulation.is_at_rest() ? *left : std::min(*left, Liquids::tick_microseconds / 1e6);
            if (!simulation.flow(slice, false)) break;
            *left -= slice;
        }
        return *left > 0 ? std::nullopt : std::optional(std::int64_t{0});
    };
}

Reply LocalAuthority::set_hour(double hour) {
    world_.simulation().set_hour(hour);
    return ready_reply();
}

Reply LocalAuthority::set_waypoint(const Waypoint& waypoint) {
    world_.simulation().waypoints().set(waypoint);
    return ready_reply();
}

Reply LocalAuthority::save() {
    if (world_.path()) saved_history_.store(history_, world_.fingerprint());
    world_.simulation().save_clock();
    return [this, ticket = world_.saver().begin_flush()]() -> std::optional<std::int64_t> {
        if (!world_.saver().has_flushed(ticket)) return std::nullopt;
        return world_.path() ? 1 : 0;
    };
}

void LocalAuthority::remember(const SavedPlayer& player) { world_.simulation().remember(player); }

std::int64_t LocalAuthority::wait(const Reply& reply) {
    for (;; world_.saver().wait_for_flushes()) {
        if (const std::optional<std::int64_t> result = reply()) return *result;
    }
}

}  // namespace karst
