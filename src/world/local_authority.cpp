#include "world/local_authority.hpp"

#include "world/world.hpp"

namespace karst {

bool LocalAuthority::try_commit(const History::Step& step, Answer answer) {
    try {
        world_.editor().commit(step);
        return true;
    } catch (const Damage& damage) {
        if (answer == Answer::confirmed) throw;
        world_.warnings().add({{}, damage.cause(), damage.remedy()});
        return false;
    }
}

Reply LocalAuthority::apply(const Edit& edit, Answer answer) {
    History::Step step = world_.editor().plan(edit);
    if (step.empty() || !try_commit(step, answer)) return ready_reply();
    const std::int64_t changed = voxels_changed(step);
    if (auto warning = history_.record(std::move(step), stroke_))
        world_.warnings().add(*std::move(warning));
    return ready_reply(changed);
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
    history_.advance(direction, std::move(step));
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

Reply LocalAuthority::save() {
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
