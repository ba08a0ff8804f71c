#include "net/referee.hpp"

#include "game/flyers.hpp"
#include "game/hunt.hpp"

namespace karst {
namespace {

constexpr double inline_voxels = 1 << 13;  ///< A larger edit is worked out by the workers.
constexpr double voxels_a_chunk = 2048;    ///< What repacking one costs, in a client's allowance.
constexpr double requests_a_save = 10;
constexpr int patches_a_turn = 4;
constexpr double arm_length = 2;  ///< Metres; generous, since a headset's hand may do the touching.

}  // namespace

bool Referee::take_turns(double now) {
    now_ = now;
    shop_.collect();
    bool busy = false;
    for (Seat& seat : seats_) {
        if (!seat.present) continue;
        Attendance& here = *seat.present;
        busy = (!here.requests.empty() && serve(seat, here)) || busy;
        for (int i = 0; i < patches_a_turn && here.feed.send_one(*here.link, shop_); ++i)
            busy = here.is_urgent = true;
    }
    return busy;
}

bool Referee::serve(Seat& seat, Attendance& here) {
    const Request& request = here.requests.front();
    std::optional<Done>& answer = here.handling.answer;
    if (!answer) {
        if (!seat.requests.has_some(now_)) return false;
        const bool may_repeat = std::holds_alternative<Save>(request.task) ||
                                std::holds_alternative<Sync>(request.task);
        try {
            if (!may_repeat && !seat.may_edit && !std::holds_alternative<Signal>(request.task))
                throw InputError({}, "this invite is for looking only",
                                 "ask the host for one that lets you build");
            // A client that has reconnected asks again for all that it has no answer to.
            answer =
                !may_repeat && request.id <= seat.last_made.id
                    ? Done{.changed = request.id == seat.last_made.id ? seat.last_made.changed : 0}
                    : std::visit([&](const auto& task) { return carry_out(seat, here, task); },
                                 request.task);
        } catch (const Error& error) {
            answer = Done{.cause = error.cause(),
                          .remedy = error.remedy(),
                          .is_refusal = dynamic_cast<const InputError*>(&error) != nullptr};
        }
        if (!answer) return false;
        answer->id = request.id;
        seat.requests.spend(1);
        if (!may_repeat && request.id > seat.last_made.id && answer->cause.empty())
            seat.last_made = *answer;
    }
    // A guess that holds must be confirmed at this very point among the changes.
    if (!answer->as_guessed && !here.feed.has_caught_up()) return false;
    seat.send(*answer);
    here.is_urgent = here.is_urgent || !request.guessed;
    here.handling = {};
    here.requests.pop_front();
    return true;
}

std::optional<Done> Referee::carry_out(Seat& seat, Attendance& here, const DoEdit& task) {
    check_edit(task.edit, world_.materials());
    const VoxelBox extent = world_.extent_of(task.edit);
    const ChunkBox chunks = chunks_of(extent);
    Handling& handling = here.handling;
    std::optional<History::Step> step;
    if (handling.plan.valid()) {
        if (!is_ready(handling.plan)) return std::nullopt;
        step = handling.plan.get();
        const auto has_changed = [&](ChunkPos pos) {
            const auto found = changed_at_.find(pos);
            return found != changed_at_.end() && found->second > handling.planned_at;
        };
        if (chunks.any_of(has_changed)) step.reset();
    } else if (!seat.voxels.has_some(now_)) {
        return std::nullopt;
    } else if (extent.volume() > inline_voxels ||
               chunks.any_of([&](ChunkPos pos) { return !world_.is_at_hand(pos); })) {
        handling.planned_at = world_.revision();
        handling.plan = errands_.start([this, chunks, edit = task.edit] {
            // Or the next small edit here would come this way too.
            if (chunks.volume() <= 8)
                chunks.for_each([&](ChunkPos pos) { (void)world_.chunk(pos); });
            return world_.plan(edit);
        });
        return std::nullopt;
    }
    if (!step) step = world_.plan(task.edit);
    seat.voxels.spend(extent.volume() + chunks.volume() * voxels_a_chunk);
    const Done done{.changed = voxels_changed(*step),
                    .as_guessed = commit(seat, *step, &task.edit)};
    if (!step->empty()) seat.history.record(*std::move(step), task.stroke, world_.revision());
    return done;
}

std::optional<Done> Referee::carry_out(Seat& seat, Attendance& /*here*/, const Retrace& task) {
    if (!seat.voxels.has_some(now_)) return std::nullopt;
    const auto direction = task.redo ? History::Direction::redo : History::Direction::undo;
    const History::Entry* entry = seat.history.peek(direction);
    if (entry == nullptr) return Done{};
    std::unordered_map<ChunkPos, std::vector<const ChunkDiff*>, ChunkPosHash> later;
    for (const ChunkDiff& diff : entry->step) later[diff.pos] = {};
    for (const Seat& other : seats_) {
        if (&other == &seat) continue;
        other.history.for_each_since(entry->time, [&](const History::Step& theirs) {
            for (const ChunkDiff& diff : theirs) {
                if (const auto found = later.find(diff.pos); found != later.end())
                    found->second.push_back(&diff);
            }
        });
    }
    History::Step step;
    for (const ChunkDiff& diff : entry->step)
        step.push_back(
            diff.still_holding(*world_.chunk(diff.pos), later[diff.pos], world_.materials()));
    seat.voxels.spend(static_cast<double>(step.size()) * chunk_volume);
    std::erase_if(step, [](const ChunkDiff& diff) { return diff.empty(); });
    commit(seat, step, nullptr);
    const Done done{.changed = voxels_changed(step)};
    seat.history.advance(direction, std::move(step), world_.revision());
    return done;
}

bool Referee::commit(Seat& author, const History::Step& step, const Edit* edit) {
    if (step.empty()) return false;
    world_.commit(step);
    for (const ChunkDiff& diff : step) {
        changed_at_[diff.pos] = world_.revision();
        shop_.forget(diff.pos);
    }
    const bool is_relayed =
        edit != nullptr && bounds_of(edit->region).volume() <= limits::relayed_voxels;
    const ChunkBox read = is_relayed ? chunks_of(world_.extent_of(*edit)) : ChunkBox{};
    const std::string change = is_relayed ? to_bytes(Change{*edit}) : "";
    bool as_guessed = false;
    for (Seat& seat : seats_) {
        if (!seat.present) continue;
        Attendance& here = *seat.present;
        const bool has_guessed = &seat == &author && here.requests.front().guessed;
        const bool sees =
            is_relayed && here.feed.sees_any(read) && here.link->backlog() <= Feed::max_backlog;
        if (sees && !here.feed.owes_any(read)) {
            as_guessed = as_guessed || has_guessed;
            if (!has_guessed) here.link->send(change);
            continue;
        }
        for (const ChunkDiff& diff : step) {
            here.feed.owe(diff.pos);
            // The guess stands until the truth is there to replace it.
            if (has_guessed) here.feed.hurry({diff.pos, diff.pos});
        }
        // A chunk at the rim of the view would otherwise keep its neighbour from ever being up to
        // date.
        if (sees && here.feed.has_caught_up()) here.feed.hurry(read);
    }
    return as_guessed;
}

std::optional<Done> Referee::carry_out(Seat& seat, Attendance& here, const Grab& task) {
    if (world_.finds().contains(task.treasure)) return Done{};
    const Vec3 centre = corner_of(task.treasure) + 0.5;
    auto& search = here.handling.treasure;
    if (!search.valid() && seat.voxels.has_some(now_)) {
        seat.voxels.spend(8 * chunk_volume);
        search = errands_.start([this, centre] { return treasure_.within(centre, 0.1); });
    }
    if (!is_ready(search)) return std::nullopt;
    if (search.get().empty() ||
        glm::distance(centre, task.feet + Vec3(0, Body::height / 2, 0)) >
            Body::height / 2 + arm_length ||
        world_.finds().size() >= Reader::max_items)
        return Done{};
    world_.collect(task.treasure, task.feet);
    broadcast(seats_, Found{seat.name, task.treasure});
    log_(seat.name + " found treasure; the score is " + std::to_string(world_.finds().size()));
    return Done{.changed = 1};
}

std::optional<Done> Referee::carry_out(Seat& seat, Attendance& here, const Save& /*task*/) {
    std::optional<std::uint64_t>& ticket = here.handling.save_ticket;
    if (!ticket) ticket = world_.begin_save();
    try {
        if (!world_.has_saved(*ticket)) return std::nullopt;
    } catch (const Error& error) {
        throw Error({}, "the host cannot save: " + error.cause(),
                    "tell the host, whose server keeps the edits and goes on trying");
    }
    seat.requests.spend(requests_a_save);
    return Done{};
}

std::optional<Done> Referee::carry_out(Seat& /*seat*/, Attendance& here, const Sync& task) {
    here.feed.hurry(chunks_of(task.box));
    return Done{};
}

std::optional<Done> Referee::carry_out(Seat& seat, Attendance& /*here*/, const Signal& signal) {
    if (!seat.signals.has_some(now_)) return std::nullopt;
    seat.signals.spend(1);
    broadcast(seats_, Told{seat.name, signal}, &seat);
    if (const auto* chat = std::get_if<Chat>(&signal)) log_("<" + seat.name + "> " + chat->text);
    if (const auto* flare = std::get_if<FlareThrow>(&signal)) {
        if (flares_.size() == Flyers::max_flares) flares_.pop_front();
        flares_.push_back(
            {{seat.name, FlareThrow{flare->rest, {}, flare->rest, flare->color}}, now_});
    }
    return Done{};
}

void Referee::show_flares(Seat& seat, double now) const {
    for (const Burning& flare : flares_) {
        if (now - flare.since < Flyers::flare_seconds) seat.send(flare.told);
    }
}

}  // namespace karst
