#include "net/client/client.hpp"

#include <utility>

#include "recipe/recipe_looks.hpp"

namespace karst {
namespace {

constexpr int playable_metres = 64;  ///< Round the player, that joining waits for.

constexpr double changes_a_second = 1200;
constexpr std::size_t max_news = 512, chunks_a_holding = 2048;

bool is_edit(const Request::Task& task) {
    return std::holds_alternative<DoEdit>(task) || std::holds_alternative<UndoRedo>(task) ||
           std::holds_alternative<Paste>(task);
}

bool is_change(const Request::Task& task) {
    return is_edit(task) || std::holds_alternative<Grab>(task) ||
           std::holds_alternative<FastForward>(task);
}

}  // namespace

Client::Client(const Invite& invite, ThreadPool& jobs, ClientOptions options)
    : jobs_(jobs),
      options_(std::move(options)),
      connection_(invite, options_.name, options_.identity, jobs, options_.transport) {
    while (options_.waits_to_join && !has_joined()) connection_.wait(0.05);
}

bool Client::has_joined() {
    pump(SIZE_MAX, true);
    if (!seat_key_) {
        check_patience();
        return false;
    }
    if (options_.view == 0) return true;
    const VoxelPos feet = voxel_at(world_->saved_player().value().feet);
    if (!surroundings_) surroundings_ = sync(VoxelBox{feet, feet}.grown(playable_metres));
    return surroundings_().has_value();
}

void Client::check_patience() const {
    if (status_.failure) std::rethrow_exception(status_.failure);
    if (options_.is_cancelled && options_.is_cancelled())
        throw Error({}, "interrupted while waiting for the host", "try again");
    if (seat_key_ && status_.seconds_down > options_.patience)
        throw Error(
            {},
            (status_.farewell.empty() ? "the host has stopped answering" : status_.farewell) +
                "; what it has not called saved may be lost",
            "join again once it is back");
}

std::int64_t Client::wait(const Reply& reply) {
    for (;; pump(SIZE_MAX, true)) {
        if (const std::optional<std::int64_t> result = reply()) return *result;
        if (!next_) connection_.wait(0.05);
    }
}

void Client::pump(std::size_t most_changes, bool may_load) {
    status_ = connection_.status();
    for (std::size_t changes = 0; changes < most_changes;) {
        if (!next_) next_ = connection_.take();
        if (!next_) break;
        if (const auto* change = std::get_if<Change>(std::get_if<ToClient>(&*next_));
            change != nullptr && !may_load &&
            !world_->chunks().prefetch(chunks_of(world_->editor().extent_of(change->edit))))
            break;
        std::optional<Connection::Arrival> arrival = std::exchange(next_, std::nullopt);
        if (auto* recipe = std::get_if<std::unique_ptr<Recipe>>(&*arrival)) {
            world_ = std::make_unique<World>(std::move(**recipe), jobs_, options_.world);
            replica_ = std::make_unique<Replica>(*world_);
        } else if (const auto* chunk = std::get_if<PlacedChunk>(&*arrival)) {
            replica_->take(*chunk);
            changes += 3;
        } else {
            changes += std::holds_alternative<Change>(std::get<ToClient>(*arrival)) ? 1 : 0;
            take(std::get<ToClient>(*arrival));
        }
    }
    if (replica_) replica_->settle();
    send_queued();
    for (const auto& [seat, snapshots] : connection_.take_snapshots()) {
        const auto known = friends_.find(seat);
        for (std::size_t i = 0; known != friends_.end() && i < snapshots.size(); ++i)
            known->second.poses.add(snapshots[i]);
    }
}

void Client::take(const ToClient& message) {
    if (const auto* welcome = std::get_if<Welcome>(&message)) return take(*welcome);
    if (const auto* done = std::get_if<Done>(&message)) return take(*done);
    if (const auto* change = std::get_if<Change>(&message)) {
        replica_->take(change->edit);
        report({"", change->edit});
    } else if (const auto* clock = std::get_if<Hour>(&message)) {
        world_->simulation().set_hour(std::abs(clock->hour));
    } else if (const auto* mark = std::get_if<Mark>(&message)) {
        world_->simulation().waypoints().set(mark->waypoint());
    } else if (const auto* added = std::get_if<NewMaterials>(&message)) {
        world_->adopt_materials(added->texts);
    } else if (const auto* arrived = std::get_if<Arrived>(&message)) {
        friends_.insert_or_assign(
            arrived->seat, Known{arrived->name, InterpolationBuffer(arrived->snapshot.presence)});
        if (arrived->is_new) report({"", Notice{arrived->name + " has joined"}});
    } else if (const auto* left = std::get_if<Left>(&message)) {
        if (const auto gone = friends_.extract(left->seat))
            report({"", Notice{gone.mapped().name + " has left"}});
    } else if (const auto* told = std::get_if<Told>(&message)) {
        std::visit([&](const auto& signal) { report({told->who, signal}); }, told->signal);
    } else if (const auto* found = std::get_if<Found>(&message)) {
        Finds& finds = world_->simulation().finds();
        if (finds.size() < Reader::max_items && finds.insert(found->treasure).second)
            report({found->who, Find{found->treasure}});
    }
}

void Client::take(const Welcome& welcome) {
    if (!seat_key_) world_->follow(*this, welcome.start);
    if (seat_key_) report({"", Notice{"Reconnected"}});
    if (std::exchange(run_, welcome.run) != welcome.run && has_unsaved_) has_lost_edits_ = true;
    if (std::exchange(seat_key_, welcome.seat_key) != welcome.seat_key) {
        last_in_doubt_ = last_sent_;
        has_lost_history_ = std::exchange(has_history_, false) || has_lost_history_;
    }
    world_->adopt_materials(welcome.materials);
    world_->simulation().set_hour(std::abs(welcome.hour));
    world_->simulation().waypoints().clear();  // They follow.
    name_ = welcome.name;
    may_edit_ = welcome.may_edit;
    world_->simulation().finds() = {welcome.finds.begin(), welcome.finds.end()};
    friends_.clear();

    replica_->settle();
    std::vector<ChunkPos> held = world_->chunks().edited();
    held.resize(std::min(held.size(), limits::held_chunks));
    for (auto next = held.begin(); next != held.end();) {
        const auto first = std::exchange(
            next, next + std::min<std::ptrdiff_t>(chunks_a_holding, held.end() - next));
        connection_.send(Holding{{first, next}});
    }
    if (place_) connection_.send(PlayerPosition{*place_});
    set_view(options_.view);
    for (const Pending& pending : unanswered_) send(pending.request);
}

bool Client::is_in_doubt(const Request& request) const {
    return request.id <= last_in_doubt_ && is_edit(request.task);
}

void Client::send(const Request& request) {
    // One in doubt is not made again, but keeps its place among the answers.
    if (connection_.send(is_in_doubt(request) ? Request{request.id, request.predicted, Sync{}}
                                              : request))
        last_sent_ = request.id;
}

void Client::take(Done done) {
    if (unanswered_.empty() || unanswered_.front().request.id != done.id) return;
    const auto& [request, ticket] = unanswered_.front();
    if (is_in_doubt(request))
        done = {.id = done.id,
                .cause =
                    "this edit may or may not have been made, as the host started again or you "
                    "were away too long",
                .remedy = "look, and make it again if it is missing"};
    if (is_edit(request.task)) replica_->take(done);
    has_history_ = has_history_ || (is_edit(request.task) && done.changed > 0);
    if (const auto* undo_or_redo = std::get_if<UndoRedo>(&request.task);
        undo_or_redo != nullptr && !undo_or_redo->redo && done.changed == 0 && has_lost_history_ &&
        done.warning.cause.empty())
        done.warning = {
            {},
            "earlier edits cannot be undone, as the host started again or you were away too long",
            "change those places by hand"};
    if (!done.warning.cause.empty()) world_->warnings().add(done.warning);
    if (done.cause.empty())
        has_unsaved_ = is_change(request.task) ||
                       (has_unsaved_ && !std::holds_alternative<Save>(request.task));
    if (request.predicted && !done.cause.empty()) report({"", Notice{done.cause}});
    if (ticket) {
        --ticket->unanswered;
        ticket->changed = done.changed;
        if (!done.cause.empty() && !ticket->failure)
            ticket->failure = done.is_refusal
                                  ? std::make_exception_ptr(InputError({}, done.cause, done.remedy))
                                  : std::make_exception_ptr(Error({}, done.cause, done.remedy));
    }
    unanswered_.pop_front();
}

void Client::report(News news) {
    if (news_.size() == max_news) news_.erase(news_.begin(), news_.begin() + max_news / 2);
    news_.push_back(std::move(news));
}

std::uint64_t Client::post(Request::Task task) {
    send(unanswered_.emplace_back(Pending{{++last_request_, true, std::move(task)}}).request);
    return last_request_;
}

Reply Client::ask(std::vector<Request::Task> tasks) {
    const auto ticket = std::make_shared<Ticket>(Ticket{tasks.size()});
    for (Request::Task& task : tasks) unsent_.push_back({{0, false, std::move(task)}, ticket});
    status_ = connection_.status();
    send_queued();
    return [this, ticket]() -> std::optional<std::int64_t> {
        if (ticket->failure) std::rethrow_exception(ticket->failure);
        if (ticket->unanswered == 0) return ticket->changed;
        try {
            check_patience();
        } catch (...) {
            ticket->failure = std::current_exception();
            throw;
        }
        return std::nullopt;
    };
}

/// Only while connected, so that nothing is carried out long after it was given up on. Half of the
/// window is left for predictions.
void Client::send_queued() {
    for (; !unsent_.empty() && status_.is_joined &&
           unanswered_.size() < limits::unanswered_requests / 2;
         unsent_.pop_front()) {
        if (unsent_.front().ticket->failure) continue;
        unsent_.front().request.id = ++last_request_;
        send(unanswered_.emplace_back(std::move(unsent_.front())).request);
    }
}

bool Client::may_predict(bool edits) {
    const char* reason =
        edits && !may_edit_ ? "Your invite is for looking only"
        : unanswered_.size() >= limits::unanswered_requests || connection_.status().failure
            ? "The host is not answering"
            : nullptr;
    if (reason != nullptr) report({"", Notice{reason}});
    return reason == nullptr;
}

Reply Client::apply(const Edit& edit, Answer answer) {
    check_edit(edit, world_->materials());
    if (bounds_of(edit.region).empty()) return ready_reply();
    if (edit.stamp) return stamp_in_pieces(edit);
    DoEdit task{answer == Answer::predicted ? coarsened(edit) : edit, stroke_};
    if (auto* box = std::get_if<VoxelBox>(&task.edit.region)) *box = box->clipped(world_box);
    if (answer != Answer::predicted) return ask({task});
    return ready_reply(may_predict(true) ? replica_->predict(post(task), task) : 0);
}

Reply Client::stamp_in_pieces(const Edit& edit) {
    const VoxelBox box = bounds_of(edit.region);
    std::uint32_t pieces = 0;
    std::vector<Request::Task> tasks;
    chunks_of(box).for_each([&](ChunkPos pos) {
        for (int y = 0; y < chunk_edge; y += stamp_piece_layers) {
            const VoxelBox slab = VoxelBox{origin_of(pos), voxels_of(pos).max.along(
                                                               1, stamp_piece_layers - chunk_edge)}
                                      .moved({0, y, 0});
            PastePiece piece{pieces, box, edit};
            piece.edit.region = slab.clipped(box);
            if (!slab.meets(box) || !edit.stamp->may_reach(slab.clipped(box))) continue;
            tasks.emplace_back(std::move(piece));
            ++pieces;
        }
    });
    if (pieces > 0) tasks.emplace_back(Paste{pieces});
    return ask(std::move(tasks));
}

Reply Client::add_materials(std::span<const MaterialText> texts) {
    (void)read_additions(texts, world_->materials());
    std::vector<Request::Task> tasks;
    while (!texts.empty()) {
        const auto some = texts.first(std::min(texts.size(), NewMaterials::most_asked));
        tasks.emplace_back(NewMaterials{{some.begin(), some.end()}});
        texts = texts.subspan(some.size());
    }
    return ask(std::move(tasks));
}

Reply Client::undo_or_redo(History::Direction direction, Answer answer) {
    const UndoRedo task{direction == History::Direction::redo};
    if (answer != Answer::predicted) return ask({task});
    return ready_reply(may_predict(true) ? replica_->predict(post(task), task) : 0);
}

Reply Client::collect(VoxelPos treasure, Vec3 feet, Answer answer) {
    if (answer != Answer::predicted) return ask({Grab{treasure, feet}});
    if (connection_.status().is_joined && may_predict(true)) post(Grab{treasure, feet});
    return ready_reply();
}

Reply Client::flow(double seconds, Answer answer) {
    return answer != Answer::predicted && world_->materials().has_liquid()
               ? ask({FastForward{seconds}})
               : ready_reply();
}

void Client::remember(const SavedPlayer& player) {
    connection_.send(PlayerPosition{place_.emplace(player)});
    if (!is_shown_) connection_.show(presence_of(player));
}

Reply Client::save() {
    const bool owes_nothing = !has_unsaved_ && unsent_.empty() &&
                              std::ranges::none_of(unanswered_, [](const Pending& pending) {
                                  return is_change(pending.request.task);
                              });
    if (owes_nothing && options_.view > 0 && !connection_.status().is_joined) return ready_reply(1);
    return [this, saved = ask({Save{}})] {
        const std::optional<std::int64_t> is_kept = saved();
        if (is_kept && std::exchange(has_lost_edits_, false))
            throw Error({},
                        "the host started again, and may have lost edits that it had not yet saved",
                        "check the latest edits, and make any that are missing again");
        return is_kept;
    };
}

Reply Client::sync(const VoxelBox& box) {
    const VoxelBox within = box.clipped(world_box);
    return ask({Sync{within.empty() ? VoxelBox{} : within}});
}

std::vector<News> Client::update(double seconds) {
    pump(static_cast<std::size_t>(std::max(seconds, 0.005) * changes_a_second), false);
    for (auto& [seat, known] : friends_) known.poses.advance(seconds);
    return std::exchange(news_, {});
}

std::vector<Friend> Client::friends() const {
    std::vector<Friend> all;
    for (const auto& [seat, known] : friends_)
        all.push_back({known.name, is_shown_ ? known.poses.now() : known.poses.latest()});
    return all;
}

std::vector<FriendSpeech> Client::take_speech() {
    std::vector<FriendSpeech> all;
    for (auto& [seat, packet] : connection_.take_speech()) {
        if (const auto known = friends_.find(seat); known != friends_.end())
            all.push_back({known->second.name, std::move(packet)});
    }
    return all;
}

std::size_t Client::unconfirmed_edits() const {
    return std::ranges::count_if(
        unanswered_, [](const Pending& pending) { return is_edit(pending.request.task); });
}

std::string Client::problem() const {
    const Connection::Status status = connection_.status();
    try {
        if (status.failure) std::rethrow_exception(status.failure);
    } catch (const std::exception& error) {
        return error.what();
    }
    if (status.is_joined) return "";
    return status.farewell.empty() ? "reconnecting" : status.farewell + "; waiting to rejoin";
}

void Client::show(const Presence& presence) {
    is_shown_ = true;
    connection_.show(presence);
}

Reply Client::tell(const Signal& signal, Answer answer) {
    if (answer == Answer::predicted && !may_predict(false)) return ready_reply();
    std::visit([&](const auto& own) { report({name_, own}); }, signal);
    if (answer != Answer::predicted) return ask({signal});
    post(signal);
    return ready_reply();
}

void Client::set_view(double metres) {
    options_.view = metres;
    connection_.send(Watch{static_cast<std::uint16_t>(std::ceil(metres))});
}

}  // namespace karst
