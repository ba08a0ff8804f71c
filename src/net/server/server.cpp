#include "net/server/server.hpp"

#include <utility>

#include "core/profiler.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "net/key_file.hpp"
#include "net/sockets/websocket_transport.hpp"
#include "os/os.hpp"
#include "world/rescue.hpp"

namespace karst {
namespace {

constexpr const char* everywhere = "0.0.0.0";
/// How often a request that waits for the disk, or for its rate limit, is looked at.
constexpr double poll_seconds = 0.001;
constexpr std::size_t leaving_links = 32, crowd_size = 16, max_passes = 2048;
constexpr double gather_seconds = 0.004;

World& surviving_damage(World& world) {
    world.chunks().survive_damage();
    return world;
}

std::unique_ptr<Transport> listen_on(const ServerOptions& options, ThreadPool& jobs) {
    const std::size_t links =
        options.max_players + ConnectionManager::max_strangers + leaving_links;
    // A port that is free for UDP may not be for TCP.
    int tries_left = options.may_take_another_port || options.listen.port == 0 ? 4 : 0;
    for (Address address = options.listen;; address.port = 0) {
        try {
            if (!options.web) return options.transport(address, links);
            return std::make_unique<WebSocketTransport>(
                jobs, WebListener{address, links, options.web->site, options.web->certificate});
        } catch (const Error&) {
            if (tries_left-- == 0) throw;
        }
    }
}

/// Returns the fingerprint of the certificate, if it is one of its own.
std::string settle_certificate(ServerOptions& options, const std::string& host) {
    if (!options.web) return "";
    std::optional<Certificate>& certificate = options.web->certificate;
    if (certificate) (void)fingerprint_of(*certificate);
    if (certificate || options.listen.host.starts_with("127.") ||
        options.listen.host == "localhost")
        return "";
    return fingerprint_of(
        certificate.emplace(own_certificate(config_folder("certificates"), host)));
}

}  // namespace

Server::Server(World& world, ServerOptions options)
    : world_(surviving_damage(world)),
      options_(std::move(options)),
      address_(options_.address.value_or(
          Address{options_.listen.host == everywhere ? os::lan_address() : options_.listen.host})),
      own_fingerprint_(settle_certificate(options_, address_.host)),
      transport_(listen_on(options_, world.jobs())),
      processor_(
          world, seats_, [this] { transport_->wake(); }, options_.log),
      connections_(world, seats_, processor_, options_.max_players, options_.owner, options_.log),
      revision_(world.chunks().revision()) {
    if (address_.port == 0) address_.port = transport_->port();
    adopt(kept_ = options_.keys ? load_host_keys(*options_.keys)
                                : KeyFile{{random_key(), random_key(), random_key()}});
    if (const auto& path = world.path(); path && options_.backups > 0)
        backups_.emplace(*path, options_.backups, world.jobs(), options_.log);
    publish();
    service_.emplace(world.jobs(), "server", [this](bool may_block) { return step(may_block); });
}

Server::~Server() {
    stopping_ = true;
    transport_->wake();
}

bool Server::step(bool may_block) {
    if (closing_) return transport_->linger(may_block) && closing_->seconds() < 1;
    try {
        if (!stopping_) {
            serve_once(may_block);
            return true;
        }
    } catch (...) {
        const std::lock_guard lock(mutex_);
        failure_ = std::current_exception();
        calls_.clear();
        if (options_.on_failure) options_.on_failure();
    }
    // With its keys kept, the same invite will lead to the next server.
    connections_.dismiss_all({"the host has closed the world", "ask the host for a new invite",
                              options_.keys.has_value()});
    closing_.emplace();
    return true;
}

void Server::serve_once(bool may_block) {
    std::optional<ProfileZone> zone("serve");
    const double now = clock_.seconds();
    transport_->service([&](const Transport::Event& event) { connections_.handle(event, now); });
    std::unique_lock lock(mutex_);
    std::vector<std::packaged_task<void()>> calls = std::exchange(calls_, {});
    lock.unlock();
    for (auto& task : calls) task();
    const bool busy = processor_.take_turns(now);

    const bool ticks = now >= next_tick_;
    if (ticks) {
        next_tick_ = std::max(next_tick_ + tick_seconds, now + tick_seconds / 2);
        connections_.tick(now);
        processor_.pass_time(std::min(now - std::exchange(last_tick_, now), 8 * tick_seconds));
        report_trouble();
        if (std::exchange(revision_, world_.chunks().revision()) != revision_ && backups_)
            backups_->note_change();
    }
    if (connections_.take_new_names() || builder_count_ != processor_.journal().author_count())
        publish();
    // In a crowd, speech shares the tick's datagrams.
    if (ticks || std::ranges::count_if(seats_, [](const Seat& seat) {
                     return seat.present.has_value();
                 }) <= std::ptrdiff_t{crowd_size})
        connections_.forward_speech();
    std::size_t present = 0;
    bool has_waiters = false, has_sent = false;
    for (Seat& seat : seats_) {
        if (!seat.present) continue;
        ClientConnection& here = *seat.present;
        ++present;
        has_waiters = has_waiters || !here.requests.empty();
        // Small things wait for the tick, and share its datagram.
        if (!std::exchange(here.is_urgent, false) && !here.link->is_held_back() &&
            here.link->backlog() < Link::max_packet_bytes)
            continue;
        here.link->flush();
        has_sent = true;
    }
    if (has_sent) transport_->transmit();

    worked_ += clock_.seconds() - now;
    if (ticks && options_.on_tick) options_.on_tick(std::exchange(worked_, 0));
    zone.reset();
    if (busy || !may_block) return;
    // In a crowd, waking for each datagram would cost more than handling it.
    if (present > crowd_size)
        std::this_thread::sleep_for(
            std::chrono::duration<double>(std::min(gather_seconds, next_tick_ - clock_.seconds())));
    transport_->wait(has_waiters ? poll_seconds : next_tick_ - clock_.seconds());
}

void Server::report_trouble() {
    for (const Warning& warning : world_.warnings().take()) options_.log(warning.text());
    for (const ChunkPos pos : world_.chunks().damaged()) {
        if (damage_told_.insert(pos).second)
            broadcast(seats_, Told{"", Chat{"The world is damaged: " + damage_warning(pos).cause}});
    }
    try {
        world_.saver().check();
        was_saving_ = true;
    } catch (const Error& error) {
        if (!std::exchange(was_saving_, false)) return;
        options_.log(error.what());
        broadcast(seats_, Told{"", Chat{"The host cannot save, and keeps trying"}});
    }
}

void Server::publish() {
    std::vector<std::string> names = connections_.names(), builders = processor_.journal().names(),
                             bans;
    builder_count_ = processor_.journal().author_count();
    for (const Ban& ban : kept_.bans) bans.push_back(ban.name);
    const std::lock_guard lock(mutex_);
    keys_ = connections_.keys();
    names_.swap(names);
    builders_.swap(builders);
    bans_.swap(bans);
}

void Server::adopt(KeyFile keys) {
    if (options_.keys && keys != kept_) save_keys(*options_.keys, keys);
    connections_.go_by(kept_ = std::move(keys));
}

void Server::call(const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    // Not in the future, so that the server's thread has let go of it by then.
    std::exception_ptr thrown;
    const auto task = [&] {
        try {
            work();
        } catch (...) {
            thrown = std::current_exception();
        }
        publish();
    };
    std::future<void> done = calls_.emplace_back(task).get_future();
    lock.unlock();
    transport_->wake();
    world_.jobs().wait(done);
    if (const std::exception_ptr why = failure()) std::rethrow_exception(why);
    done.get();
    if (thrown) std::rethrow_exception(thrown);
}

std::exception_ptr Server::failure() const {
    const std::lock_guard lock(mutex_);
    return failure_;
}

Invite Server::invite(Right right) const {
    const std::lock_guard lock(mutex_);
    return {address_, right == Right::build ? keys_.build : keys_.look, keys_.host.public_key};
}

std::optional<Invite> Server::link(Right right) const {
    if (!options_.web) return std::nullopt;
    Invite link = invite(right);
    link.address.scheme =
        options_.web->certificate ? Address::Scheme::https : Address::Scheme::http;
    link.address = options_.web->link.value_or(link.address);
    return link;
}

Invite Server::local_invite() const {
    Invite local = invite();
    local.address = {options_.listen.host == everywhere ? "127.0.0.1" : options_.listen.host,
                     transport_->port()};
    return local;
}

void Server::renew_invites() {
    // Whoever was kicked has only the old ones.
    call([&] {
        adopt({{random_key(), random_key(), kept_.keys[2]}, {}, kept_.bans});
        connections_.forget_admitted();
    });
}

std::vector<std::string> Server::players() const {
    const std::lock_guard lock(mutex_);
    return names_;
}

std::vector<std::string> Server::bans() const {
    const std::lock_guard lock(mutex_);
    return bans_;
}

std::vector<std::string> Server::builders() const {
    const std::lock_guard lock(mutex_);
    return builders_;
}

void Server::kick(std::string_view name) {
    call([&] {
        KeyFile keys = kept_;
        std::ranges::copy(connections_.guests_called(name), std::back_inserter(keys.kicked));
        connections_.kick(name);
        adopt(std::move(keys));
    });
}

void Server::ban(std::string_view name) {
    call([&] {
        const std::vector<PublicKey> guests = connections_.guests_called(name);
        if (guests.empty())
            throw InputError({}, in_quotes(name) + " has your own identity", "kick them instead");
        KeyFile keys = kept_;
        for (const PublicKey& guest : guests) {
            if (std::ranges::count(keys.bans, guest, &Ban::identity) == 0)
                keys.bans.push_back({guest, std::string(name)});
        }
        keys.keys = {random_key(), random_key(), kept_.keys[2]};
        for (const Pass& pass : connections_.admitted()) {
            if (std::ranges::count(keys.passes, pass) == 0) keys.passes.push_back(pass);
        }
        if (keys.passes.size() > max_passes)
            keys.passes.erase(keys.passes.begin(), keys.passes.end() - max_passes);
        connections_.kick(name, guests);
        adopt(std::move(keys));
    });
}

void Server::unban(std::string_view name) {
    call([&] {
        KeyFile keys = kept_;
        const auto is_meant = [&](const Ban& ban) {
            return lower_case(ban.name) == lower_case(name);
        };
        for (const Ban& ban : keys.bans) {
            if (is_meant(ban)) std::erase(keys.kicked, ban.identity);
        }
        if (std::erase_if(keys.bans, is_meant) == 0)
            throw InputError({}, "nobody called " + in_quotes(name) + " is banned",
                             "`bans` lists those who are");
        adopt(std::move(keys));
    });
}

EditJournal::Reversal Server::revert(std::string_view name, double from_seconds_ago,
                                     double to_seconds_ago) {
    EditJournal::Reversal reversal;
    call([&] {
        (void)connections_.guests_called(name);
        const double now = clock_.seconds();
        reversal = processor_.revert(name, now - from_seconds_ago, now - to_seconds_ago);
    });
    return reversal;
}

Path Server::back_up() {
    if (!backups_)
        throw InputError({}, "no backups are kept of this world",
                         "make a copy with `save NEW.karst`");
    save();
    return backups_->make();
}

void Server::save_as(const Path& path) {
    call([&] { save_copy(world_, path); });
}

bool Server::save() {
    Reply saved;
    call([&] { saved = world_.authority().save(); });
    return world_.authority().wait(saved) != 0;
}

void Server::say(std::string_view text) {
    call([&] { broadcast(seats_, Told{"", Chat{printable(text, Chat::max_bytes)}}); });
}

}  // namespace karst
