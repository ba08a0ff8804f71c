#include "net/server/connection_manager.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "game/spawn.hpp"
#include "net/handshake.hpp"

namespace karst {
namespace {

constexpr double seconds_to_join = 15, seconds_seat_is_kept = 600;
constexpr std::size_t max_seats = 256, max_positions = 4096, max_admitted = 1024;
constexpr std::size_t max_lag_bytes = 4 << 20;

SharedBytes source_message(const Recipe& recipe) {
    const WorldSource& source = recipe.source;
    Source message{source.recipe, source.seed, source.generator_version};
    for (const auto& [name, bytes] : source.assets) {
        if (!recipe.unnamed.contains(name))
            message.assets.push_back({name, std::string(bytes.view())});
    }
    auto bytes = std::make_shared<const std::string>(to_bytes(std::move(message)));
    if (bytes->size() > limits::source_bytes)
        throw InputError(
            {source.name},
            fmt::format("with its pictures it passes the limit of {} MiB for a shared world",
                        limits::source_bytes >> 20),
            "scale the pictures down");
    return bytes;
}

void turn_away(Link& link, const Farewell& farewell) {
    link.send(to_bytes(farewell));
    link.close();
}

const Farewell kicked{"the host has removed you from this world", "ask the host"};

}  // namespace

ConnectionManager::ConnectionManager(World& world, Seats& seats, const RequestProcessor& processor,
                                     int max_players, std::optional<Owner> owner, Log log)
    : world_(world),
      seats_(seats),
      processor_(processor),
      max_players_(max_players),
      owner_(std::move(owner)),
      log_(std::move(log)),
      source_(source_message(world.recipe())),
      source_digest_(digest_of(*source_)),
      spawn_(find_spawn(world)),
      positions_(world.saver().players()) {}

void ConnectionManager::go_by(const KeyFile& file) {
    file_ = file;
    keys_ = {file.keys.at(0), file.keys.at(1), KeyPair::from_seed(file.keys.at(2))};
}

void ConnectionManager::handle(const Transport::Event& event, double now) {
    using Kind = Transport::Event::Kind;
    now_ = now;
    if (event.kind == Kind::connected) {
        std::erase_if(strangers_, [](const Stranger& s) { return !s.link->is_open(); });
        if (strangers_.size() >= max_strangers) {
            // One who has shown a key is the last to go.
            std::ranges::min_element(strangers_, {}, [](const Stranger& s) {
                return s.link->cipher().has_value();
            })->link->close();
        }
        return strangers_.push_back({event.link, now});
    }
    const auto seat = std::ranges::find_if(
        seats_, [&](const Seat& s) { return s.present && s.present->link == event.link; });
    try {
        if (seat == seats_.end()) {
            const auto stranger = std::ranges::find(strangers_, event.link, &Stranger::link);
            if (stranger != strangers_.end() && event.kind == Kind::packet)
                greet(*stranger, event.bytes);
            if (event.kind == Kind::unreliable_packet) event.link->close();
        } else if (event.kind == Kind::lost) {
            part(*seat, "lost the connection");
        } else if (event.kind == Kind::packet) {
            take(*seat, event.bytes);
        } else if (const auto plain = event.link->receive_unreliable(event.bytes);
                   plain && seat->messages.has_some(now)) {
            seat->messages.spend(1);
            take(*seat, read_utterance(*plain));
        }
    } catch (const ProtocolError& error) {
        if (seat == seats_.end()) return event.link->close();
        part(*seat, fmt::format("was dropped: {}", error.what()),
             Farewell{fmt::format("the host dropped the connection: {}", error.what()),
                      "join again", true});
    }
}

void ConnectionManager::greet(Stranger& stranger, std::string_view packet) {
    Link& link = *stranger.link;
    if (link.cipher()) {
        const std::vector<std::string> messages = link.receive(packet);
        const ToServer first = messages.size() == 1 ? read_from_client(messages[0]) : Leave{};
        if (!std::holds_alternative<Join>(first)) throw ProtocolError("it did not ask to join");
        admit(stranger, std::get<Join>(first));
        return void(
            std::erase_if(strangers_, [&](const Stranger& s) { return s.link.get() == &link; }));
    }
    std::vector<Key> all = {keys_.build, keys_.look};
    for (const Pass& pass : file_.passes) all.push_back(pass.key);
    for (const Seat& seat : seats_) all.push_back(seat.key);
    const Admission admission = answer_handshake(packet, keys_.host, all);
    link.send_greeting(admission.reply);
    if (!admission.cipher) return link.close();
    link.secure(*admission.cipher, limits::request_bytes);
    stranger.key = admission.key;
}

void ConnectionManager::admit(const Stranger& stranger, const Join& join) {
    Link& link = *stranger.link;
    if (!Identity::verify(join.identity, link.cipher().value().transcript(), join.proof))
        throw ProtocolError("its signature is false");
    if (std::ranges::count(file_.kicked, join.identity) +
            std::ranges::count(file_.bans, join.identity, &Ban::identity) >
        0)
        return turn_away(link, kicked);
    const auto kept = std::ranges::find(seats_, stranger.key, &Seat::key);
    const bool returns = kept != seats_.end();
    const std::optional<Pass> pass = pass_for(join.identity, stranger.key);
    if (!returns && !pass)
        return turn_away(link, {"this invite has been replaced", "ask the host for a new one"});
    if (returns && kept->present) part(*kept, "is reconnecting");
    if (names().size() >= max_players_)
        return turn_away(link,
                         {fmt::format("the world is full: its limit is {} players", max_players_),
                          "try again later", true});

    if (pass && admitted_.size() < max_admitted && std::ranges::count(admitted_, *pass) == 0)
        admitted_.push_back(*pass);
    Seat& seat = pass ? new_seat(join, pass->may_edit) : *kept;
    if (join.source != source_digest_) link.send(source_);
    link.send(
        to_bytes(Welcome{seat.name,
                         seat.may_edit,
                         seat.key,
                         run_,
                         seat.position,
                         {world_.simulation().finds().begin(), world_.simulation().finds().end()},
                         world_.simulation().hour(),
                         world_.added_materials()}));
    ClientConnection& here =
        seat.present.emplace(ClientConnection{stranger.link, link.backlog() + max_lag_bytes});
    here.is_urgent = has_new_names_ = true;
    for (const auto& entry : world_.simulation().waypoints().all())
        seat.send(Mark::of(entry.second));
    for (const ChunkPos pos : world_.chunks().edited()) here.replicator.owe(pos);
    for (const Seat& other : seats_) {
        if (other.present && &other != &seat)
            seat.send(Arrived{other.id, other.name, false, interest_.snapshot_of(other.id)});
    }
    sight(seat, {{}, presence_of(seat.position)});
    broadcast(seats_, Arrived{seat.id, seat.name, true, interest_.snapshot_of(seat.id)}, &seat);
    if (!returns) processor_.show_flares(seat, now_);
    log_(seat.name + (returns ? " is back" : seat.may_edit ? " joined" : " joined to look"));
}

std::optional<Pass> ConnectionManager::pass_for(const PublicKey& identity, const Key& key) const {
    if (key == keys_.build || key == keys_.look) return Pass{identity, key, key == keys_.build};
    for (const Pass& pass : file_.passes) {
        if (pass.identity == identity && pass.key == key) return pass;
    }
    return std::nullopt;
}

/// The host's commands go by name, so one that has built or is banned stays its owner's.
bool ConnectionManager::is_taken(const std::string& name, const PublicKey& asker) const {
    const std::string wanted = lower_case(name);
    return processor_.journal().identity_of(name).value_or(asker) != asker ||
           std::ranges::any_of(file_.bans,
                               [&](const Ban& ban) { return lower_case(ban.name) == wanted; }) ||
           // Another who is away may come back.
           std::ranges::any_of(seats_, [&](const Seat& other) {
               return (other.present || other.identity != asker) &&
                      lower_case(other.name) == wanted;
           });
}

Seat& ConnectionManager::new_seat(const Join& join, bool may_edit) {
    if (seats_.size() >= max_seats)
        seats_.erase(std::ranges::min_element(seats_, {}, [](const Seat& s) {
            return std::pair(s.present.has_value(), s.away_since);
        }));
    const std::string asked = join.name.empty() ? "player" : join.name;
    // As the host can type it.
    std::string typed = fmt::format("{}", fmt::join(split(clean_text(asked), " "), " "));
    if (typed.empty()) typed = "player";
    Seat seat{.name = typed, .key = random_key(), .identity = join.identity, .may_edit = may_edit};
    while (std::ranges::count(seats_, seat.id, &Seat::id) > 0) ++seat.id;
    for (int number = 2; is_taken(seat.name, seat.identity); ++number)
        seat.name = fmt::format("{} {}", typed, number);
    if (!owner_ || join.identity != owner_->identity || join.name != owner_->name) {
        Key short_digest;
        std::copy_n(digest_of(encode(join.identity) + asked).begin(), short_digest.size(),
                    short_digest.begin());
        seat.position_key = to_hex(short_digest);
    }
    seat.position = positions_.contains(seat.position_key) ? positions_[seat.position_key] : spawn_;
    return seats_.emplace_back(std::move(seat));
}

void ConnectionManager::take(Seat& seat, std::string_view packet) {
    ClientConnection& here = seat.present.value();
    for (const std::string& bytes : here.link->receive(packet)) {
        if (!seat.messages.has_some(now_)) throw ProtocolError("too many messages came too fast");
        seat.messages.spend(1 + static_cast<double>(bytes.size()) / 1024);
        const ToServer message = read_from_client(bytes);
        if (std::holds_alternative<Leave>(message)) {
            part(seat, "left");
            // Nothing leads back to it, but its history still shields their work from the others'
            // undoing.
            seat.key = random_key();
            return void(seats_.remove_if([&](const Seat& s) {
                return &s == &seat && s.history.peek(History::Direction::undo) == nullptr;
            }));
        }
        take(seat, here, message);
    }
    seat.messages.spend(static_cast<double>(packet.size()) / Link::max_packet_bytes);
}

void ConnectionManager::take(Seat& seat, ClientConnection& here, const ToServer& message) {
    if (const auto* request = std::get_if<Request>(&message)) {
        if (here.requests.size() >= limits::unanswered_requests)
            throw ProtocolError("too many requests are unanswered");
        here.requests.push_back(*request);
    } else if (const auto* position = std::get_if<PlayerPosition>(&message)) {
        seat.position = position->player;
        here.replicator.move_to(chunk_of(voxel_at(seat.position.feet)));
        if (positions_.size() < max_positions || positions_.contains(seat.position_key) ||
            seat.position_key.empty())
            world_.simulation().remember(positions_[seat.position_key] = seat.position,
                                         seat.position_key);
    } else if (const auto* watch = std::get_if<Watch>(&message)) {
        here.replicator.set_view(std::min<double>(watch->metres, max_view_metres));
    } else if (const auto* holding = std::get_if<Holding>(&message)) {
        if ((here.chunks_held += holding->chunks.size()) > limits::held_chunks)
            throw ProtocolError("it asked for too many chunks");
        for (const ChunkPos pos : holding->chunks) here.replicator.owe(pos);
    } else {
        throw ProtocolError("it asked to join twice");
    }
}

void ConnectionManager::take(Seat& seat, const Utterance& utterance) {
    if (const auto* snapshot = std::get_if<PoseSnapshot>(&utterance)) return sight(seat, *snapshot);
    if (!seat.speech.has_some(now_)) return;
    seat.speech.spend(1);
    voices_.add({seat.id, std::get<SpeechPacket>(utterance)},
                interest_.snapshot_of(seat.id).presence.head.position);
}

void ConnectionManager::forward_speech() {
    if (voices_.empty()) return;
    for (Seat& seat : seats_) {
        // A script has no view, and no ears.
        if (!seat.present || !seat.present->replicator.has_view()) continue;
        for (const std::string& packet :
             voices_.packets_for(seat.id, interest_.snapshot_of(seat.id).presence.head.position)) {
            seat.present->link->send_unreliable(packet);
            seat.present->is_urgent = true;
        }
    }
    voices_.clear();
}

void ConnectionManager::sight(Seat& seat, const PoseSnapshot& snapshot) {
    interest_.see(seat.id, snapshot);
    seat.present.value().replicator.move_to(chunk_of(voxel_at(snapshot.presence.feet)));
}

void ConnectionManager::part(Seat& seat, const std::string& how,
                             const std::optional<Farewell>& farewell) {
    if (!seat.present) return;
    farewell ? turn_away(*seat.present->link, *farewell) : seat.present->link->close();
    seat.present.reset();
    seat.away_since = now_;
    has_new_names_ = true;
    interest_.remove(seat.id);
    broadcast(seats_, Left{seat.id});
    log_(seat.name + " " + how);
}

void ConnectionManager::tick(double now) {
    now_ = now;
    if (now >= next_hour_at_) {
        next_hour_at_ = now + 1;
        broadcast(seats_, Hour{world_.simulation().hour()});
    }
    for (const Stranger& stranger : strangers_) {
        if (now - stranger.since > seconds_to_join) stranger.link->close();
    }
    const auto has_expired = [&](const Seat& seat) {
        return !seat.present && now - seat.away_since > seconds_seat_is_kept;
    };
    // A history shields its player's work for as long as anyone is left who could undo over it.
    const bool is_deserted = std::ranges::all_of(seats_, has_expired);
    seats_.remove_if([&](const Seat& seat) {
        return has_expired(seat) &&
               (is_deserted || seat.history.peek(History::Direction::undo) == nullptr);
    });
    for (Seat& seat : seats_) {
        if (!has_expired(seat) || seat.name.empty()) continue;
        seat.name.clear();
        seat.key = random_key();
        seat.model = {};
    }
    for (Seat& seat : seats_) {
        if (!seat.present) continue;
        ClientConnection& here = *seat.present;
        here.is_urgent = true;
        if (here.link->backlog() > here.max_backlog) {
            part(seat, "fell too far behind");
        } else if (const std::string packet = interest_.packet_for(seat.id); !packet.empty()) {
            here.link->send_unreliable(packet);
        }
    }
}

std::vector<PublicKey> ConnectionManager::guests_called(std::string_view name) const {
    std::vector<PublicKey> identities;
    for (const Seat& seat : seats_) {
        if (lower_case(seat.name) == lower_case(name)) identities.push_back(seat.identity);
    }
    if (const auto gone = processor_.journal().identity_of(name); gone && identities.empty())
        identities.push_back(*gone);
    if (identities.empty()) {
        std::vector<std::string> known = names();
        std::ranges::copy_if(
            processor_.journal().names(), std::back_inserter(known),
            [&](const std::string& one) { return std::ranges::count(known, one) == 0; });
        throw InputError({}, "nobody here is called " + in_quotes(name),
                         known.empty() ? "wait for someone to join"
                                       : suggest(name, {known.begin(), known.end()}));
    }
    if (owner_) std::erase(identities, owner_->identity);
    return identities;
}

void ConnectionManager::kick(std::string_view name, std::span<const PublicKey> identities) {
    const auto is_meant = [&](const Seat& seat) {
        return lower_case(seat.name) == lower_case(name) ||
               std::ranges::count(identities, seat.identity) > 0;
    };
    for (Seat& seat : seats_) {
        if (is_meant(seat)) part(seat, "was kicked", kicked);
    }
    seats_.remove_if(is_meant);
}

void ConnectionManager::dismiss_all(const Farewell& farewell) {
    for (const Stranger& stranger : strangers_) stranger.link->close();
    for (Seat& seat : seats_) {
        if (seat.present) turn_away(*seat.present->link, farewell);
    }
    seats_.clear();
}

std::vector<std::string> ConnectionManager::names() const {
    std::vector<std::string> names;
    for (const Seat& seat : seats_) {
        if (seat.present) names.push_back(seat.name);
    }
    return names;
}

}  // namespace karst
