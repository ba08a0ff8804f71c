#include "net/client/connection.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/text.hpp"
#include "net/chunk_patch.hpp"

#include "core/profiler.hpp"
#include "recipe/recipe_looks.hpp"

namespace karst {
namespace {

constexpr double retry_seconds = 0.5, show_seconds = 1.0 / 30, still_seconds = 0.5;
constexpr double handshake_seconds = 20;
/// A patch takes a chunk's generation, and the server must go on hearing from this end meanwhile.
constexpr double reading_seconds = 0.01;
/// Of what the other thread has yet to take. Past it the link starts afresh, and so skips to the
/// present.
constexpr std::size_t max_arrival_bytes = std::size_t{1} << 30;
constexpr std::size_t bytes_a_message = 64;  ///< On top of its own, while it waits.
constexpr std::size_t snapshots_kept = 8, speech_kept = 400, max_known_seats = 1024;

}  // namespace

Connection::Connection(Invite invite, std::string name, const Key& identity, ThreadPool& jobs,
                       const TransportFactory& transport)
    : jobs_(jobs),
      invite_(std::move(invite)),
      name_(std::move(name)),
      identity_(identity),
      transport_(transport ? transport({}, 1) : transport_to(invite_.address, jobs)) {}

Connection::~Connection() {
    stopping_ = true;
    transport_->wake();
}

bool Connection::step(bool may_block) {
    if (closing_) return transport_->linger(may_block) && closing_->seconds() < 1.5;
    const auto give_up = [this](std::exception_ptr why) {
        const std::lock_guard lock(mutex_);
        failure_ = std::move(why);
        is_joined_ = false;
        arrived_.notify_all();
    };
    try {
        const bool is_last = stopping_;
        exchange();
        if (may_block && !stopping_ && unread_.empty())
            transport_->wait(std::clamp(next_show_ - clock_.seconds(), 0.001, show_seconds));
        if (!is_last) return true;
        if (status().is_joined) link_->send(to_bytes(Leave{}));
    } catch (const ProtocolError& error) {
        give_up(std::make_exception_ptr(Error(
            {},
            fmt::format("the host at {} makes no sense: {}", invite_.address.text(), error.what()),
            "check the invite, and that you both run the same Karst")));
    } catch (...) {
        give_up(std::current_exception());
    }
    if (!link_ || !link_->cipher()) return false;
    link_->close();
    closing_.emplace();
    return true;
}

void Connection::drop(const Error& why) {
    if (!seat_key_) throw Error(why);
    if (link_) std::exchange(link_, nullptr)->close();
    unread_.clear();
    unread_bytes_ = 0;
    next_try_ = clock_.seconds() + retry_seconds;
    const std::lock_guard lock(mutex_);
    if (std::exchange(is_joined_, false)) down_since_ = clock_.seconds();
    outgoing_.clear();
    spoken_.clear();
}

void Connection::exchange() {
    const ProfileZone zone("exchange");
    std::unique_lock lock(mutex_);
    const bool is_swamped = arrival_bytes_ + unread_bytes_ > max_arrival_bytes;
    for (const std::string& message : std::exchange(outgoing_, {})) link_->send(message);
    for (const std::string& packet : std::exchange(spoken_, {})) link_->send_unreliable(packet);
    lock.unlock();
    if (!link_ && !is_swamped && !stopping_ && clock_.seconds() >= next_try_) {
        next_try_ = clock_.seconds();
        try {
            link_ = transport_->connect(invite_.address);
        } catch (const Error& error) {
            drop(error);
        }
    }
    if (link_) {
        link_->flush();
        send_presence();
    }
    transport_->service([this](const Transport::Event& event) { handle(event); });
    // Only now, as this end may be the one that has been asleep.
    const bool is_silent = unread_.empty() && clock_.seconds() - std::max(heard_at_, next_try_) >
                                                  (seat_key_ ? silence_seconds : handshake_seconds);
    if (link_ && (is_swamped || is_silent))
        drop(Error({}, "the host at " + invite_.address.text() + " has stopped answering",
                   "try again"));
    read_some(reading_seconds);
}

void Connection::read_some(double seconds) {
    // First, as another thread may take a message as soon as it is read.
    bytes_received_ = transport_->bytes_received();
    for (const Stopwatch spent; !unread_.empty() && spent.seconds() < seconds;) {
        const std::string message = std::move(unread_.front());
        unread_.pop_front();
        unread_bytes_ -= message.size() + bytes_a_message;
        receive(message);
    }
}

void Connection::send_presence() {
    const double now = clock_.seconds();
    if (now < next_show_) return;
    next_show_ = std::max(next_show_ + show_seconds, now + show_seconds / 2);
    const std::lock_guard lock(mutex_);
    if (!presence_ || !is_joined_) return;
    std::string shown = encode(*presence_);
    if (shown == last_shown_ && now - shown_at_ < still_seconds) return;
    const auto milliseconds =
        static_cast<std::uint64_t>((shown == last_shown_ ? now : presence_at_) * 1000);
    link_->send_unreliable(encode(Utterance(PoseSnapshot{
        std::bit_cast<decltype(PoseSnapshot::time)>(static_cast<std::uint16_t>(milliseconds)),
        *presence_})));
    last_shown_ = std::move(shown);
    shown_at_ = now;
}

void Connection::handle(const Transport::Event& event) {
    using Kind = Transport::Event::Kind;
    if (event.kind == Kind::lost) {
        // Among them may be why.
        read_some(HUGE_VAL);
        if (link_)
            drop(Error(
                {},
                (link_->cipher() ? "the connection was lost to " : "no host answers at ") +
                    invite_.address.text(),
                fmt::format(
                    "check that the host is running, and that {} can reach that address and port",
                    invite_.address.scheme == Address::Scheme::udp ? "UDP" : "TCP")));
    } else if (event.kind == Kind::connected) {
        link_->send_greeting(handshake_.emplace(invite_, seat_key_).greeting());
    } else if (event.kind == Kind::unreliable_packet) {
        if (const auto plain = link_->receive_unreliable(event.bytes)) take_rows(read_rows(*plain));
    } else if (!link_->cipher()) {
        const Cipher cipher = handshake_.value().finish(event.bytes);
        link_->secure(cipher, limits::source_bytes);
        link_->send(to_bytes(Join{name_, identity_.public_key(),
                                  identity_.sign(cipher.transcript()), source_digest_}));
        link_->flush();
    } else {
        for (std::string& message : link_->receive(event.bytes)) {
            unread_bytes_ += message.size() + bytes_a_message;
            unread_.push_back(std::move(message));
        }
        heard_at_ = clock_.seconds();
    }
}

void Connection::take_rows(const Rows& rows) {
    heard_at_ = clock_.seconds();
    const std::lock_guard lock(mutex_);
    for (const auto& [seat, snapshot] : rows.snapshots) {
        std::vector<PoseSnapshot>& latest = snapshots_[seat];
        if (latest.size() == snapshots_kept) latest.erase(latest.begin());
        latest.push_back(snapshot);
    }
    for (const PlayerSpeech& speech : rows.speech) {
        if (speech_.size() == speech_kept) speech_.pop_front();
        speech_.push_back(speech);
    }
}

void Connection::receive(const std::string& bytes) {
    ToClient message = read_from_server(bytes);
    if (auto* source = std::get_if<Source>(&message))
        return adopt(std::move(*source), digest_of(bytes));
    if (const auto* farewell = std::get_if<Farewell>(&message)) {
        if (!farewell->may_return) throw Error({}, farewell->cause, farewell->remedy);
        drop(Error({}, farewell->cause, farewell->remedy));
        const std::lock_guard lock(mutex_);
        farewell_ = farewell->cause;
        return;
    }
    const auto* welcome = std::get_if<Welcome>(&message);
    if (!recipe_ || !generator_ || (welcome != nullptr) == status().is_joined)
        throw ProtocolError("its messages are out of order");
    if (const auto* patch = std::get_if<ChunkPatch>(&message)) {
        auto chunk = std::make_shared<const Chunk>(
            apply_patch(patch->bytes, generator_->generate(patch->pos), recipe_->materials));
        return deliver(PlacedChunk{patch->pos, chunk}, chunk->bytes());
    }
    if (const auto* arrived = std::get_if<Arrived>(&message);
        arrived != nullptr && arrived->seat >= max_known_seats)
        throw ProtocolError("it has too many players");
    if (const auto* change = std::get_if<Change>(&message)) {
        check_edit(change->edit, recipe_->materials);
        if (!is_small(change->edit)) throw ProtocolError("an edit is too large");
    }
    if (const auto* added = std::get_if<NewMaterials>(&message)) add_materials(added->texts);
    if (welcome != nullptr) {
        // Materials go by number, so a host that has lost some no longer means the same by them.
        if (std::ranges::mismatch(added_, welcome->materials).in1 != added_.end())
            throw Error({}, "the host started again with other materials", "join it afresh");
        add_materials(std::span(welcome->materials).subspan(added_.size()));
        seat_key_ = welcome->seat_key;
        const std::lock_guard lock(mutex_);
        is_joined_ = true;
        farewell_.clear();
        ++welcomes_;
    }
    deliver(std::move(message), bytes.size());
}

void Connection::adopt(Source source, const Digest& digest) {
    if (recipe_) throw Error({}, "the host now serves another world", "join it afresh");
    if (source.generator > generator_version)
        throw Error({},
                    fmt::format("the host's Karst is newer than yours: its world needs version {} "
                                "of the generator, and yours has {}",
                                source.generator, generator_version),
                    "update your Karst");
    if (source.generator < 1 || source.recipe.size() > Recipe::max_bytes)
        throw ProtocolError("its recipe is unsound");
    WorldSource own{"the host's recipe", std::move(source.recipe), source.seed, source.generator};
    for (Asset& asset : source.assets) own.assets[asset.name] = FileBytes(std::move(asset.bytes));
    try {
        // It opens no file: the names of its pictures only pick among those that came with it.
        generator_.emplace(recipe_.emplace(compile_recipe(std::move(own))));
    } catch (const InputError& error) {
        throw Error(error.where(), printable(error.cause(), 400),
                    "update your Karst, which may be older than the host's");
    }
    source_digest_ = digest;
    deliver(std::make_unique<Recipe>(*recipe_), 0);
}

void Connection::add_materials(std::span<const MaterialText> texts) {
    if (added_.size() + texts.size() > MaterialTable::limit)
        throw ProtocolError("it has too many materials");
    try {
        for (MaterialInfo& info : read_additions(texts, recipe_->materials))
            recipe_->materials.add(std::move(info));
    } catch (const InputError& error) {
        throw Error({}, printable(error.cause(), 400),
                    "update your Karst, which may be older than the host's");
    }
    added_.insert(added_.end(), texts.begin(), texts.end());
}

void Connection::deliver(Arrival arrival, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    arrival_bytes_ += arrivals_.emplace_back(std::move(arrival), bytes + sizeof(Arrival)).second;
    arrived_.notify_all();
}

std::optional<Connection::Arrival> Connection::take() {
    const std::lock_guard lock(mutex_);
    if (arrivals_.empty()) return std::nullopt;
    auto [arrival, bytes] = std::move(arrivals_.front());
    arrivals_.pop_front();
    arrival_bytes_ -= bytes;
    if (const auto* message = std::get_if<ToClient>(&arrival);
        message != nullptr && std::holds_alternative<Welcome>(*message))
        ++welcomes_taken_;
    return std::move(arrival);
}

void Connection::wait(double seconds) {
    std::unique_lock lock(mutex_);
    jobs_.wait(
        lock, arrived_, [this] { return !arrivals_.empty() || failure_; }, seconds);
}

std::map<SeatId, std::vector<PoseSnapshot>> Connection::take_snapshots() {
    const std::lock_guard lock(mutex_);
    return std::exchange(snapshots_, {});
}

std::deque<PlayerSpeech> Connection::take_speech() {
    const std::lock_guard lock(mutex_);
    return std::exchange(speech_, {});
}

Connection::Status Connection::status() const {
    const std::lock_guard lock(mutex_);
    const double now = clock_.seconds();
    return {is_joined_, is_joined_ ? 0 : now - down_since_, failure_, farewell_};
}

bool Connection::send(const ToServer& message) {
    std::string bytes = to_bytes(message);
    const std::lock_guard lock(mutex_);
    if (!is_joined_ || welcomes_taken_ != welcomes_) return false;
    outgoing_.push_back(std::move(bytes));
    transport_->wake();
    return true;
}

void Connection::speak(const SpeechPacket& packet) {
    const std::lock_guard lock(mutex_);
    if (!is_joined_) return;
    spoken_.push_back(encode(Utterance(packet)));
    transport_->wake();
}

void Connection::show(const Presence& presence) {
    const std::lock_guard lock(mutex_);
    presence_ = presence;
    presence_at_ = clock_.seconds();
}

}  // namespace karst
