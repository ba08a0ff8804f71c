#include "world/local_authority.hpp"

#include <utility>
#include "world/world.hpp"

namespace karst {

LocalAuthority::LocalAuthority(World& world, std::size_t history_bytes)
    : world_(world),
      history_(history_bytes),
      saved_history_(world.saver(), world.materials()),
      // A server may have changed the world since its steps were saved.
      has_foreign_edits_(saved_history_.load(history_, world.fingerprint())),
      planning_(world.jobs()) {}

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
    constexpr double most_in_a_frame = 1 << 15;
    if (answer == Answer::polled && bounds_of(edit.region).volume() > most_in_a_frame)
        return plan_meanwhile(edit);
    return ready_reply(make(world_.editor().plan(edit), answer));
}

Reply LocalAuthority::plan_meanwhile(const Edit& edit) {
    struct Planned {
        History::Step step;
        ChunkMap made;
    };
    struct Planning {
        std::future<Planned> planned;
        std::optional<std::int64_t> changed;
        ChunkSet overtaken;  ///< The chunks round those that have changed since it began.
        World* world = nullptr;
        ~Planning() { world->editor().stop_watching(this); }
    };
    const auto progress = std::make_shared<Planning>();
    progress->world = &world_;
    const ChunkBox extent = chunks_of(world_.editor().extent_of(edit));
    world_.editor().watch(
        progress.get(), [extent, own = progress.get()](const WorldChange& change) {
            if (change.kind != WorldChange::Kind::light)
                chunks_of(change.box).grown(1).clipped(extent).for_each([&](ChunkPos pos) {
                    own->overtaken.insert(pos);
                });
        });
    progress->planned = planning_.start("plan edit", Priority::urgent, [this, edit] {
        Planned planned{world_.editor().plan(edit)};
        std::vector<ChunkRef> made(planned.step.size());
        world_.jobs().for_each(made.size(), [&](std::size_t i) {
            made[i] = std::make_shared<const Chunk>(
                planned.step[i].applied_to(*world_.chunk(planned.step[i].pos), world_.materials()));
        });
        for (std::size_t i = 0; i < made.size(); ++i) planned.made[planned.step[i].pos] = made[i];
        return planned;
    });
    waits_.emplace_back([this, weak = std::weak_ptr(progress)] {
        if (const auto kept = weak.lock(); kept && kept->planned.valid())
            world_.jobs().wait(kept->planned);
    });
    return [this, edit, progress, terrain = world_.fingerprint()] {
        if (progress->changed || !is_ready(progress->planned)) return progress->changed;
        progress->changed = 0;
        if (terrain != world_.fingerprint())
            throw InputError({}, "the recipe changed while this edit was being made",
                             "make it again");
        Planned planned = progress->planned.get();
        const ChunkSet overtaken = progress->overtaken;
        std::erase_if(planned.step,
                      [&](const ChunkDiff& diff) { return overtaken.contains(diff.pos); });
        for (const ChunkPos pos : overtaken) planned.made.erase(pos);
        if (!overtaken.empty())
            std::ranges::move(world_.editor().plan(edit, {}, &overtaken),
                              std::back_inserter(planned.step));
        return progress->changed = make(std::move(planned.step), Answer::polled, planned.made);
    };
}

void LocalAuthority::finish_planning() {
    for (const auto& wait_for_one : std::exchange(waits_, {})) wait_for_one();
    planning_.cancel();
}

Reply LocalAuthority::undo_or_redo(History::Direction direction, Answer answer) {
    if (auto warning = history_.limit(direction)) world_.warnings().add(*std::move(warning));
    const History::Entry* entry = history_.peek(direction);
    if (entry == nullptr) return ready_reply();
    History::Step step = entry->step;
    // Liquid and other copies' edits are not part of the history, and may have come or gone since.
    if (world_.simulation().has_flowed() || has_foreign_edits_) {
        world_.editor().in_parallel("reading", step.size(), [&](std::size_t i) {
            step[i] = step[i].still_holding(*world_.chunk(step[i].pos), {}, world_.materials());
        });
        std::erase_if(step, [](const ChunkDiff& diff) { return diff.empty(); });
    }
    if (!try_commit(step, answer)) return ready_reply();
    const std::int64_t changed = voxels_changed(step);
    if (direction == History::Direction::undo) world_.simulation().regrow_since(entry->time);
    history_.advance(direction, std::move(step), world_.chunks().revision());
    return ready_reply(changed);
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
    world_.simulation().flow(seconds, answer == Answer::confirmed);
    return ready_reply();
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
