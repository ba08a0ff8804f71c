#include "net/server/server.hpp"

#include <utility>

#include "core/profiler.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "net/key_file.hpp"
#include "os/os.hpp"
#include "world/rescue.hpp"

namespace karst {
namespace {

constexpr const char* everywhere = "0.0.0.0";
/// How often a request that waits for the disk, or for its rate limit, is looked at.
constexpr double poll_seconds = 0.001;
constexpr std::size_t leaving_links = 32, crowd_size = 16;
constexpr double gather_seconds = 0.004;

World& surviving_damage(World& world) {
    world.chunks().survive_damage();
    return world;
}

std::unique_ptr<Transport> listen_on(const ServerOptions& options) {
    const std::size_t links =
        options.max_players + ConnectionManager::max_strangers + leaving_links;
    try {
        return options.transport(options.listen, links);
    } catch (const Error&) {
        if (!options.may_take_another_port) throw;
        return options.transport(Address{options.listen.host, 0}, links);
    }
}

}  // namespace

Server::Server(World& world, ServerOptions options)
    : world_(surviving_damage(world)),
      options_(std::move(options)),
      transport_(listen_on(options_)),
      address_(options_.address.value_or(
          Address{options_.listen.host == everywhere ? os::lan_address() : options_.listen.host})),
      processor_(
          world, seats_, [this] { transport_->wake(); }, options_.log),
      connections_(world, seats_, processor_, options_.max_players, options_.owner, options_.log) {
    if (address_.port == 0) address_.port = transport_->port();
    if (options_.keys) {
        kept_ = load_keys(*options_.keys, 2);
        connections_.keys = {kept_.keys[0], kept_.keys[1]};
        connections_.banned = kept_.kicked;
    }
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
    }
    if (connections_.take_new_names()) publish();
    std::size_t present = 0;
    bool has_waiters = false, has_sent = false;
    for (Seat& seat : seats_) {
        if (!seat.present) continue;
        ClientConnection& here = *seat.present;
        ++present;
        has_waiters = has_waiters || !here.requests.empty();
        // Small things wait for the tick, and share its datagram.
        if (!std::exchange(here.is_urgent, false) && here.link->backlog() < Link::max_packet_bytes)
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
    std::vector<std::string> names = connections_.names();
    const std::lock_guard lock(mutex_);
    keys_ = connections_.keys;
    names_.swap(names);
}

void Server::call(const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    std::future<void> done = calls_
                                 .emplace_back([&] {
                                     work();
                                     publish();
                                 })
                                 .get_future();
    lock.unlock();
    transport_->wake();
    world_.jobs().wait(done);
    if (const std::exception_ptr why = failure()) std::rethrow_exception(why);
    done.get();
}

std::exception_ptr Server::failure() const {
    const std::lock_guard lock(mutex_);
    return failure_;
}

Invite Server::invite(Right right) const {
    const std::lock_guard lock(mutex_);
    return {address_, right == Right::build ? keys_.build : keys_.look};
}

Invite Server::local_invite() const {
    return {{options_.listen.host == everywhere ? "127.0.0.1" : options_.listen.host,
             transport_->port()},
            invite().key};
}

void Server::renew_invites() {
    call([&] {
        const InviteKeys keys;
        // Whoever was kicked has only the old ones.
        KeyFile renewed{{keys.build, keys.look}};
        if (options_.keys) save_keys(*options_.keys, renewed);
        kept_ = std::move(renewed);
        connections_.keys = keys;
    });
}

std::vector<std::string> Server::players() const {
    const std::lock_guard lock(mutex_);
    return names_;
}

void Server::kick(std::string_view name) {
    call([&] {
        std::ranges::copy(connections_.kick(name), std::back_inserter(kept_.kicked));
        if (options_.keys) save_keys(*options_.keys, kept_);
    });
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
