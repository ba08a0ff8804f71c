#include "net/client.hpp"

#include <utility>

#include "terrain/recipe_looks.hpp"

namespace karst {
namespace {

constexpr int playable_metres = 64;      ///< Round the player, that joining waits for.
constexpr double silence_seconds = 120;  ///< From a server that keeps the connection up.
constexpr double changes_a_second = 1200;
constexpr std::size_t max_news = 512, chunks_a_holding = 2048;

bool is_edit(const Request::Task& task) {
    return std::holds_alternative<DoEdit>(task) || std::holds_alternative<Retrace>(task) ||
           std::holds_alternative<Paste>(task);
}

bool is_change(const Request::Task& task) {
    return is_edit(task) || std::holds_alternative<Grab>(task) ||
           std::holds_alternative<Hasten>(task);
}

}  // namespace

Client::Client(const Invite& invite, JobPool& jobs, ClientOptions options)
    : jobs_(jobs),
      options_(std::move(options)),
      connection_(invite, options_.name, options_.identity) {
    wait_until([this] { return seat_key_.has_value(); });
    if (options_.view == 0) return;
    const VoxelPos feet = voxel_at(world_->saved_player().value().feet);
    world_->catch_up(VoxelBox{feet, feet}.grown(playable_metres));
}

void Client::wait_until(const std::function<bool()>& holds) {
    for (const Stopwatch waited;; connection_.wait(0.05)) {
        const Connection::Status status = connection_.status();
        pump(SIZE_MAX);
        if (holds()) return;
        if (status.failure) std::rethrow_exception(status.failure);
        if (options_.is_cancelled && options_.is_cancelled())
            throw Error({}, "interrupted while waiting for the host", "try again");
        if (seat_key_ &&
            (status.is_joined ? std::min(status.seconds_quiet, waited.seconds()) > silence_seconds
                              : status.seconds_down > options_.patience))
            throw Error(
                {},
                (status.farewell.empty() ? "the host has stopped answering" : status.farewell) +
                    "; what it has not called saved may be lost",
                "join again once it is back");
    }
}

void Client::pump(std::size_t most_changes) {
    for (std::size_t changes = 0; changes < most_changes;) {
        std::optional<Connection::Arrival> arrival = connection_.take();
        if (!arrival) break;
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
    for (const auto& [seat, sightings] : connection_.take_sightings()) {
        const auto known = friends_.find(seat);
        for (std::size_t i = 0; known != friends_.end() && i < sightings.size(); ++i)
            known->second.trail.add(sightings[i]);
    }
}

void Client::take(const ToClient& message) {
    if (const auto* welcome = std::get_if<Welcome>(&message)) return take(*welcome);
    if (const auto* done = std::get_if<Done>(&message)) return take(*done);
    if (const auto* change = std::get_if<Change>(&message)) {
        replica_->take(change->edit);
        report({"", change->edit});
    } else if (const auto* added = std::get_if<NewMaterials>(&message)) {
        world_->adopt_materials(added->texts);
    } else if (const auto* arrived = std::get_if<Arrived>(&message)) {
        friends_.insert_or_assign(arrived->seat,
                                  Known{arrived->name, Trail(arrived->sighting.presence)});
        if (arrived->is_new) report({"", Notice{arrived->name + " has joined"}});
    } else if (const auto* left = std::get_if<Left>(&message)) {
        if (const auto gone = friends_.extract(left->seat))
            report({"", Notice{gone.mapped().name + " has left"}});
    } else if (const auto* told = std::get_if<Told>(&message)) {
        std::visit([&](const auto& signal) { report({told->who, signal}); }, told->signal);
    } else if (const auto* found = std::get_if<Found>(&message)) {
        Finds& finds = world_->copied_finds();
        if (finds.size() < Reader::max_items && finds.insert(found->treasure).second)
            report({found->who, Find{found->treasure}});
    }
}

void Client::take(const Welcome& welcome) {
    if (!seat_key_) world_->follow(*this, welcome.start);
    if (seat_key_) report({"", Notice{"Reconnected"}});
    has_lost_edits_ = has_lost_edits_ || (has_unsaved_ && seat_key_ != welcome.seat_key);
    if (std::exchange(seat_key_, welcome.seat_key) != welcome.seat_key) {
        last_in_doubt_ = last_sent_;
        has_lost_history_ = std::exchange(has_history_, false) || has_lost_history_;
    }
    world_->adopt_materials(welcome.materials);
    world_->set_hour(std::abs(welcome.hour));
    name_ = welcome.name;
    may_edit_ = welcome.may_edit;
    world_->copied_finds() = {welcome.finds.begin(), welcome.finds.end()};
    friends_.clear();

    replica_->settle();
    std::vector<ChunkPos> held = world_->edited();
    held.resize(std::min(held.size(), limits::held_chunks));
    for (auto next = held.begin(); next != held.end();) {
        const auto first = std::exchange(
            next, next + std::min<std::ptrdiff_t>(chunks_a_holding, held.end() - next));
        connection_.send(Holding{{first, next}});
    }
    if (place_) connection_.send(Place{*place_});
    set_view(options_.view);
    for (const Request& request : unanswered_) send(request);
}

bool Client::is_in_doubt(const Request& request) const {
    return request.id <= last_in_doubt_ && is_edit(request.task);
}

void Client::send(const Request& request) {
    // One in doubt is not made again, but keeps its place among the answers.
    if (connection_.send(is_in_doubt(request) ? Request{request.id, request.guessed, Sync{}}
                                              : request))
        last_sent_ = request.id;
}

void Client::take(Done done) {
    if (unanswered_.empty() || unanswered_.front().id != done.id) return;
    const Request& request = unanswered_.front();
    if (is_in_doubt(request))
        done = {.id = done.id,
                .cause = "the host started again, and may or may not have made this edit",
                .remedy = "look, and make it again if it is missing"};
    if (is_edit(request.task)) replica_->take(done);
    has_history_ = has_history_ || (is_edit(request.task) && done.changed > 0);
    if (const auto* retrace = std::get_if<Retrace>(&request.task);
        retrace != nullptr && !retrace->redo && done.changed == 0 && has_lost_history_ &&
        done.warning.cause.empty())
        done.warning = {
            {},
            "earlier edits cannot be undone, as the host started again or you were away too long",
            "change those places by hand"};
    if (!done.warning.cause.empty()) world_->warnings().add(done.warning);
    if (done.cause.empty())
        has_unsaved_ = is_change(request.task) ||
                       (has_unsaved_ && !std::holds_alternative<Save>(request.task));
    if (request.guessed && !done.cause.empty()) report({"", Notice{done.cause}});
    unanswered_.pop_front();
    last_done_ = done;
}

void Client::report(News news) {
    if (news_.size() == max_news) news_.erase(news_.begin(), news_.begin() + max_news / 2);
    news_.push_back(std::move(news));
}

std::uint64_t Client::ask(Request::Task task, Answer answer) {
    send(unanswered_.emplace_back(
        Request{++last_request_, answer == Answer::guessed, std::move(task)}));
    return last_request_;
}

std::int64_t Client::await(Request::Task task) {
    // So nothing is asked for that would be carried out long after it was given up on.
    wait_until([this] {
        return unanswered_.size() < limits::unanswered_requests && connection_.status().is_joined;
    });
    ask(std::move(task), Answer::awaited);
    wait_until([this] { return unanswered_.empty(); });
    if (last_done_.is_refusal) throw InputError({}, last_done_.cause, last_done_.remedy);
    if (!last_done_.cause.empty()) throw Error({}, last_done_.cause, last_done_.remedy);
    return last_done_.changed;
}

bool Client::may_guess(bool edits) {
    const char* reason =
        edits && !may_edit_ ? "Your invite is for looking only"
        : unanswered_.size() >= limits::unanswered_requests || connection_.status().failure
            ? "The host is not answering"
            : nullptr;
    if (reason != nullptr) report({"", Notice{reason}});
    return reason == nullptr;
}

std::int64_t Client::apply(const Edit& edit, std::uint32_t stroke, Answer answer) {
    check_edit(edit, world_->materials());
    if (bounds_of(edit.region).empty()) return 0;
    if (edit.stamp) return stamp_in_pieces(edit);
    DoEdit task{answer == Answer::guessed ? coarsened(edit) : edit, stroke};
    if (auto* box = std::get_if<VoxelBox>(&task.edit.region)) *box = box->clipped(world_box);
    if (answer == Answer::awaited) return await(task);
    return may_guess(true) ? replica_->guess(ask(task, answer), task) : 0;
}

std::int64_t Client::stamp_in_pieces(const Edit& edit) {
    const VoxelBox box = bounds_of(edit.region);
    std::uint32_t pieces = 0;
    chunks_of(box).for_each([&](ChunkPos pos) {
        for (int y = 0; y < chunk_edge; y += stamp_piece_layers) {
            const VoxelBox slab = VoxelBox{origin_of(pos), voxels_of(pos).max.along(
                                                               1, stamp_piece_layers - chunk_edge)}
                                      .moved({0, y, 0});
            PastePiece piece{pieces, box, edit};
            piece.edit.region = slab.clipped(box);
            if (!slab.meets(box) || !edit.stamp->may_reach(slab.clipped(box))) continue;
            await(std::move(piece));
            ++pieces;
        }
    });
    return pieces > 0 ? await(Paste{pieces}) : 0;
}

void Client::add_materials(std::span<const MaterialText> texts) {
    (void)read_additions(texts, world_->materials());
    while (!texts.empty()) {
        const auto some = texts.first(std::min(texts.size(), NewMaterials::most_asked));
        await(NewMaterials{{some.begin(), some.end()}});
        texts = texts.subspan(some.size());
    }
}

std::int64_t Client::retrace(History::Direction direction, Answer answer) {
    const Retrace task{direction == History::Direction::redo};
    if (answer == Answer::awaited) return await(task);
    return may_guess(true) ? replica_->guess(ask(task, answer), task) : 0;
}

void Client::collect(VoxelPos treasure, Vec3 feet, Answer answer) {
    if (answer == Answer::awaited) {
        await(Grab{treasure, feet});
    } else if (connection_.status().is_joined && may_guess(true)) {
        ask(Grab{treasure, feet}, answer);
    }
}

void Client::flow(double seconds) { await(Hasten{seconds}); }

void Client::remember(const SavedPlayer& player) {
    connection_.send(Place{place_.emplace(player)});
    if (!is_shown_) connection_.show(presence_of(player));
}

bool Client::save() {
    const bool owes_nothing =
        !has_unsaved_ && std::ranges::none_of(unanswered_, is_change, &Request::task);
    if (owes_nothing && options_.view > 0 && !connection_.status().is_joined) return true;
    const bool is_kept = await(Save{}) != 0;
    if (std::exchange(has_lost_edits_, false))
        throw Error({}, "the host started again, and may have lost edits that it had not yet saved",
                    "check the latest edits, and make any that are missing again");
    return is_kept;
}

void Client::catch_up(const VoxelBox& box) { await(Sync{box.empty() ? VoxelBox{} : box}); }

std::vector<News> Client::update(double seconds) {
    pump(static_cast<std::size_t>(std::max(seconds, 0.005) * changes_a_second));
    for (auto& [seat, known] : friends_) known.trail.advance(seconds);
    return std::exchange(news_, {});
}

std::vector<Friend> Client::friends() const {
    std::vector<Friend> all;
    for (const auto& [seat, known] : friends_)
        all.push_back({known.name, is_shown_ ? known.trail.now() : known.trail.latest()});
    return all;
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

void Client::tell(const Signal& signal, Answer answer) {
    if (answer == Answer::awaited) {
        await(signal);
    } else if (may_guess(false)) {
        ask(signal, answer);
    } else {
        return;
    }
    std::visit([&](const auto& own) { report({name_, own}); }, signal);
}

void Client::set_view(double metres) {
    options_.view = metres;
    connection_.send(Watch{static_cast<std::uint16_t>(std::ceil(metres))});
}

}  // namespace karst
