#include "net/server/request_processor.hpp"

#include "game/hunt.hpp"
#include "game/particles.hpp"

namespace karst {
namespace {

constexpr double inline_voxels = 1 << 13;  ///< A larger edit is worked out by the workers.
constexpr double voxels_a_chunk = 2048;    ///< What repacking one costs, in a client's rate limit.
constexpr std::size_t inline_chunks = 8, inline_replans = 64;
constexpr int most_plans = 3;  ///< By the workers, of an edit that others keep overtaking.
constexpr double requests_a_save = 10;
constexpr int patches_a_turn = 4;
constexpr double arm_length = 2;  ///< Metres; generous, since a headset's hand may do the touching.

}  // namespace

bool RequestProcessor::take_turns(double now) {
    now_ = now;
    shop_.collect();
    bool busy = false;
    for (Seat& seat : seats_) {
        if (!seat.present) continue;
        ClientConnection& here = *seat.present;
        busy = (!here.requests.empty() && serve(seat, here)) || busy;
        for (int i = 0; i < patches_a_turn && here.replicator.send_one(*here.link, shop_, now); ++i)
            busy = here.is_urgent = true;
    }
    return busy;
}

bool RequestProcessor::serve(Seat& seat, ClientConnection& here) {
    std::optional<Done>& answer = here.progress.answer;
    if (!answer) answer = answer_to(seat, here);
    // A prediction that holds must be confirmed at this very point among the changes.
    if (!answer || (!answer->as_predicted && !here.replicator.has_caught_up())) return false;
    // Only now has every chunk that was asked for been read.
    if (const auto* sync = std::get_if<Sync>(&here.requests.front().task)) {
        for (const ChunkPos pos : world_.chunks().damaged()) {
            if (sync->box.meets(voxels_of(pos))) answer->warning = damage_warning(pos);
        }
    }
    seat.send(*answer);
    here.is_urgent = here.is_urgent || !here.requests.front().predicted;
    here.progress = {};
    here.requests.pop_front();
    return true;
}

std::optional<Done> RequestProcessor::answer_to(Seat& seat, ClientConnection& here) {
    const Request& request = here.requests.front();
    if (!seat.requests.has_some(now_) ||
        (here.progress.plan.valid() && !is_ready(here.progress.plan)))
        return std::nullopt;
    const bool may_repeat =
        std::holds_alternative<Save>(request.task) || std::holds_alternative<Sync>(request.task);
    // A client that has reconnected asks again for all that it has no answer to.
    const auto earlier = std::ranges::find(seat.answers, request.id, &Done::id);
    if (earlier != seat.answers.end()) return *earlier;
    std::optional<Done> answer;
    try {
        if (!may_repeat && !seat.may_edit && !std::holds_alternative<Signal>(request.task))
            throw InputError({}, "this invite is for looking only",
                             "ask the host for one that lets you build");
        answer =
            std::visit([&](const auto& task) { return carry_out(seat, here, task); }, request.task);
    } catch (const Error& error) {
        answer = Done{.cause = error.cause(),
                      .remedy = error.remedy(),
                      .is_refusal = dynamic_cast<const InputError*>(&error) != nullptr};
    }
    if (!answer) return std::nullopt;
    answer->id = request.id;
    seat.requests.spend(1);
    if (may_repeat) return answer;
    if (seat.answers.size() == limits::unanswered_requests) seat.answers.pop_front();
    // By then the prediction will have lost its place in the order.
    seat.answers.emplace_back(*answer).as_predicted = false;
    return answer;
}

std::optional<Plan> RequestProcessor::work_out(Seat& seat, RequestProgress& progress,
                                               const std::vector<ChunkPos>& reads, double voxels,
                                               const Planner& planner) {
    if (progress.plan.valid()) {
        Plan plan = progress.plan.get();
        ChunkSet stale;
        for (const ChunkPos pos : reads) {
            if (const auto found = changed_at_.find(pos);
                found != changed_at_.end() && found->second > progress.planned_at)
                ChunkBox{pos, pos}.grown(1).for_each([&](ChunkPos near) { stale.insert(near); });
        }
        if (stale.empty()) return plan;
        if (stale.size() <= inline_replans || progress.plans_begun == most_plans) {
            std::erase_if(plan.step,
                          [&](const ChunkDiff& diff) { return stale.contains(diff.pos); });
            std::erase_if(plan.made,
                          [&](const auto& entry) { return stale.contains(entry.first); });
            std::ranges::move(planner(&stale)(), std::back_inserter(plan.step));
            return plan;
        }
    } else {
        seat.voxels.spend(voxels + static_cast<double>(reads.size()) * voxels_a_chunk);
        if (voxels <= inline_voxels && reads.size() <= inline_chunks &&
            std::ranges::all_of(reads,
                                [&](ChunkPos pos) { return world_.chunks().find(pos) != nullptr; }))
            return Plan{planner(nullptr)()};
    }
    ++progress.plans_begun;
    progress.planned_at = world_.chunks().revision();
    progress.plan =
        tasks_.start("plan request", Priority::urgent, [this, reads, work = planner(nullptr)] {
            // Or the next small edit here would come this way too.
            for (std::size_t i = 0; i < reads.size() && reads.size() <= inline_chunks; ++i)
                (void)world_.chunk(reads[i]);
            Plan plan{work()};
            for (const ChunkDiff& diff : plan.step)
                plan.made[diff.pos] = std::make_shared<const Chunk>(
                    diff.applied_to(*world_.chunk(diff.pos), world_.materials()));
            return plan;
        });
    return std::nullopt;
}

std::optional<Done> RequestProcessor::carry_out(Seat& seat, ClientConnection& here,
                                                const DoEdit& task) {
    check_edit(task.edit, world_.materials());
    if (here.progress.plans_begun == 0 && !seat.voxels.has_some(now_)) return std::nullopt;
    const VoxelBox extent = world_.editor().extent_of(task.edit);
    std::optional<Plan> plan = work_out(
        seat, here.progress, list_chunks(extent, 27 * limits::edit_chunks, "an edit"),
        extent.volume(), [&](const ChunkSet* only) {
            return [this, edit = task.edit, only] { return world_.editor().plan(edit, {}, only); };
        });
    if (!plan) return std::nullopt;
    Done done{.changed = voxels_changed(plan->step),
              .as_predicted = commit(&seat, *plan, &task.edit)};
    if (!plan->step.empty())
        done.warning =
            seat.history.record(std::move(plan->step), task.stroke, world_.chunks().revision())
                .value_or(Warning{});
    return done;
}

std::optional<Done> RequestProcessor::carry_out(Seat& seat, ClientConnection& /*here*/,
                                                const PastePiece& task) {
    seat.model.add(task, world_.materials());
    return Done{};
}

std::optional<Done> RequestProcessor::carry_out(Seat& seat, ClientConnection& here,
                                                const Paste& task) {
    if (!here.progress.paste) here.progress.paste = DoEdit{seat.model.take(task)};
    return carry_out(seat, here, *here.progress.paste);
}

std::optional<Done> RequestProcessor::carry_out(Seat& seat, ClientConnection& here,
                                                const UndoRedo& task) {
    if (here.progress.plans_begun == 0 && !seat.voxels.has_some(now_)) return std::nullopt;
    const auto direction = task.redo ? History::Direction::redo : History::Direction::undo;
    const History::Entry* entry = seat.history.peek(direction);
    if (entry == nullptr) return Done{.warning = seat.history.limit(direction).value_or(Warning{})};
    const auto planner = [&](const ChunkSet* only) {
        // Copies, since histories move on meanwhile. In each chunk the player's own diff comes
        // first.
        std::unordered_map<ChunkPos, std::vector<ChunkDiff>, ChunkPosHash> diffs;
        for (const ChunkDiff& diff : entry->step()) {
            if (only == nullptr || only->contains(diff.pos)) diffs[diff.pos] = {diff};
        }
        const auto add = [&](const History::Step& theirs) {
            for (const ChunkDiff& diff : theirs) {
                if (const auto found = diffs.find(diff.pos); found != diffs.end())
                    found->second.push_back(diff);
            }
        };
        for (const Seat& other : seats_) {
            if (&other != &seat) other.history.for_each_since(entry->time, add);
        }
        return [this, all = std::move(diffs)] {
            History::Step step;
            for (const auto& [pos, some] : all)
                step.push_back(some[0].still_holding(*world_.chunk(pos), std::span(some).subspan(1),
                                                     world_.materials()));
            std::erase_if(step, [](const ChunkDiff& diff) { return diff.empty(); });
            return step;
        };
    };
    std::vector<ChunkPos> reads;
    for (const ChunkDiff& diff : entry->step()) reads.push_back(diff.pos);
    std::optional<Plan> plan = work_out(seat, here.progress, reads,
                                        static_cast<double>(voxels_changed(entry->step())) +
                                            static_cast<double>(reads.size()) * voxels_a_chunk,
                                        planner);
    if (!plan) return std::nullopt;
    commit(&seat, *plan, nullptr);
    Done done{.changed = voxels_changed(plan->step)};
    if (!task.redo) world_.simulation().regrow_since(entry->time);
    seat.history.advance(direction, std::move(plan->step), world_.chunks().revision());
    return done;
}

EditJournal::Reversal RequestProcessor::revert(std::string_view name, double from, double to) {
    EditJournal::Reversal reversal = journal_.plan(name, from, to, world_);
    commit(nullptr, {reversal.step}, nullptr);
    journal_.forget(name, from, to);
    return reversal;
}

bool RequestProcessor::commit(const Seat* author, const Plan& plan, const Edit* edit) {
    const History::Step& step = plan.step;
    if (step.empty()) return false;
    world_.editor().commit(step, plan.made);
    if (author != nullptr) journal_.record(author->name, author->identity, step, now_);
    for (const ChunkDiff& diff : step) {
        changed_at_[diff.pos] = world_.chunks().revision();
        shop_.forget(diff.pos);
    }
    const bool is_relayed = edit != nullptr && is_small(*edit);
    const ChunkBox read = is_relayed ? chunks_of(world_.editor().extent_of(*edit)) : ChunkBox{};
    const std::string change = is_relayed ? to_bytes(Change{*edit}) : "";
    bool as_predicted = false;
    for (Seat& seat : seats_) {
        if (!seat.present) continue;
        ClientConnection& here = *seat.present;
        const bool has_predicted = &seat == author && here.requests.front().predicted;
        const bool sees = is_relayed && here.replicator.sees_any(read) &&
                          here.link->backlog() <= ChunkReplicator::max_backlog;
        if (sees && !here.replicator.owes_any(read)) {
            as_predicted = as_predicted || has_predicted;
            if (!has_predicted) here.link->send(change);
            continue;
        }
        for (const ChunkDiff& diff : step) {
            here.replicator.owe(diff.pos);
            // The prediction stands until the truth is there to replace it.
            if (has_predicted) here.replicator.hurry({diff.pos, diff.pos});
        }
        // A chunk at the rim of the view would otherwise keep its neighbour from ever being up to
        // date.
        if (sees && here.replicator.has_caught_up()) here.replicator.hurry(read);
    }
    return as_predicted;
}

std::optional<Done> RequestProcessor::carry_out(Seat& seat, ClientConnection& here,
                                                const Grab& task) {
    if (world_.simulation().finds().contains(task.treasure)) return Done{};
    const Vec3 centre = corner_of(task.treasure) + 0.5;
    auto& search = here.progress.treasure;
    if (!search.valid() && seat.voxels.has_some(now_)) {
        seat.voxels.spend(8 * chunk_volume);
        search = tasks_.start("find treasure", Priority::normal,
                              [this, centre] { return treasure_.within(centre, 0.1); });
    }
    if (!is_ready(search)) return std::nullopt;
    if (search.get().empty() ||
        glm::distance(centre, task.feet + Vec3(0, Body::height / 2, 0)) >
            Body::height / 2 + arm_length ||
        world_.simulation().finds().size() >= Reader::max_items)
        return Done{};
    world_.simulation().collect(task.treasure);
    broadcast(seats_, Found{seat.name, task.treasure});
    log_(seat.name + " found treasure; the score is " +
         std::to_string(world_.simulation().finds().size()));
    return Done{.changed = 1};
}

std::optional<Done> RequestProcessor::carry_out(Seat& seat, ClientConnection& here,
                                                const Save& /*task*/) {
    Reply& saved = here.progress.saved;
    if (!saved) saved = world_.authority().save();
    try {
        if (!saved()) return std::nullopt;
    } catch (const Error& error) {
        throw Error({}, "the host cannot save: " + error.cause(),
                    "tell the host, whose server keeps the edits and goes on trying");
    }
    seat.requests.spend(requests_a_save);
    return Done{.changed = world_.path() ? 1 : 0};
}

std::optional<Done> RequestProcessor::carry_out(Seat& /*seat*/, ClientConnection& here,
                                                const Sync& task) {
    here.replicator.hurry(chunks_of(task.box));
    return Done{};
}

std::optional<Done> RequestProcessor::carry_out(Seat& seat, ClientConnection& /*here*/,
                                                const Signal& signal) {
    if (!seat.signals.has_some(now_)) return std::nullopt;
    seat.signals.spend(1);
    broadcast(seats_, Told{seat.name, signal}, &seat);
    if (const auto* chat = std::get_if<Chat>(&signal)) log_("<" + seat.name + "> " + chat->text);
    if (const auto* flare = std::get_if<FlareThrow>(&signal)) {
        if (flares_.size() == ParticleSystem::max_flares) flares_.pop_front();
        flares_.push_back(
            {{seat.name, FlareThrow{flare->rest, {}, flare->rest, flare->color}}, now_});
    }
    return Done{};
}

std::optional<Done> RequestProcessor::carry_out(Seat& /*seat*/, ClientConnection& /*here*/,
                                                const NewMaterials& task) {
    if (task.texts.size() > NewMaterials::most_asked)
        throw InputError({}, "too many materials are asked for at once", "update your Karst");
    const std::vector<MaterialText>& all = world_.added_materials();
    const std::ptrdiff_t known = std::ssize(all);
    world_.adopt_materials(task.texts);
    if (known < std::ssize(all)) broadcast(seats_, NewMaterials{{all.begin() + known, all.end()}});
    return Done{};
}

std::optional<Done> RequestProcessor::carry_out(Seat& seat, ClientConnection& /*here*/,
                                                const Hour& task) {
    if (!seat.signals.has_some(now_)) return std::nullopt;
    seat.signals.spend(1);
    world_.simulation().set_hour(std::clamp(task.hour, 0.0, 24.0));
    broadcast(seats_, Hour{world_.simulation().hour()});
    return Done{};
}

std::optional<Done> RequestProcessor::carry_out(Seat& seat, ClientConnection& /*here*/,
                                                const Mark& task) {
    if (!seat.signals.has_some(now_)) return std::nullopt;
    seat.signals.spend(1);
    world_.simulation().waypoints().set(task.waypoint());
    broadcast(seats_, task);
    return Done{};
}

void RequestProcessor::flow(double seconds) {
    world_.simulation().flow(seconds, true, [&](ChunkPos pos) {
        changed_at_[pos] = world_.chunks().revision();
        shop_.forget(pos);
        for (Seat& seat : seats_) {
            if (seat.present) seat.present->replicator.owe(pos);
        }
    });
}

void RequestProcessor::pass_time(double seconds) {
    if (std::ranges::none_of(seats_, [](const Seat& seat) {
            return seat.present && seat.present->replicator.has_view();
        }))
        return;
    world_.simulation().turn_sky(seconds);
    flow(seconds);
}

std::optional<Done> RequestProcessor::carry_out(Seat& /*seat*/, ClientConnection& here,
                                                const FastForward& task) {
    // A few ticks a turn, so that the others are served meanwhile.
    const std::int64_t wanted = std::llround(
                           std::clamp(task.seconds, 0.0, FastForward::max_seconds) * 1e6),
                       left = wanted - here.progress.fast_forwarded;
    const std::int64_t part =
        world_.simulation().is_at_rest() ? left : std::min(left, 4 * Liquids::tick_microseconds);
    flow(static_cast<double>(part) / 1e6);
    here.progress.fast_forwarded += part;
    return part == left ? std::optional(Done{}) : std::nullopt;
}

void RequestProcessor::show_flares(Seat& seat, double now) const {
    for (const Burning& flare : flares_) {
        if (now - flare.since < ParticleSystem::flare_seconds) seat.send(flare.told);
    }
}

}  // namespace karst
