#include <sched.h>

#include "benchmarks.hpp"
#include "game/spawn.hpp"
#include "measure.hpp"
#include "net/client/client.hpp"
#include "net/server/server.hpp"
#include "scene/scene.hpp"
#include "served_world.hpp"
#include "sound/speech_encoder.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

/// While it lives, this thread keeps to one core, and so for good do the threads that it starts.
class OneCore {
public:
    OneCore() {
        sched_getaffinity(0, sizeof all_, &all_);
        while (!CPU_ISSET(first_, &all_)) ++first_;
        cpu_set_t one{};
        CPU_SET(first_, &one);
        sched_setaffinity(0, sizeof one, &one);
    }
    ~OneCore() { sched_setaffinity(0, sizeof all_, &all_); }
    OneCore(const OneCore&) = delete;
    OneCore& operator=(const OneCore&) = delete;

    /// Moves this thread to the other cores, if there are any.
    void step_aside() const {
        cpu_set_t rest = all_;
        CPU_CLR(first_, &rest);
        sched_setaffinity(0, sizeof rest, &rest);
    }

private:
    cpu_set_t all_{};
    int first_ = 0;
};

/// A player on the wire. It reads all that it is sent, but keeps no world, since the other core
/// could not keep 64.
struct Bot {
    Bot(const Invite& invite, ThreadPool& jobs, Vec3 home, std::uint64_t seed)
        : connection(invite, "bot", random_key(), jobs), middle(home), random(seed) {}

    void listen() {
        while (const std::optional<Connection::Arrival> arrival = connection.take()) {
            const auto* message = std::get_if<ToClient>(&*arrival);
            if (message == nullptr) continue;
            if (std::holds_alternative<Welcome>(*message)) {
                connection.send(Watch{256});
                has_joined = true;
            }
            if (const auto* done = std::get_if<Done>(message))
                ++(done->changed > 0 ? changes : idle_edits);
            relayed += std::holds_alternative<Change>(*message) ? 1 : 0;
        }
        for (const auto& [seat, some] : connection.take_snapshots())
            snapshots += static_cast<double>(some.size());
        speech += static_cast<double>(connection.take_speech().size());
    }

    Connection connection;
    Vec3 middle;  ///< Of the ring that it walks round.
    Random random;
    bool has_joined = false;
    std::uint64_t requests = 0;
    double changes = 0, idle_edits = 0, relayed = 0, snapshots = 0, speech = 0;
};

}  // namespace

void bench_crowd(const char* preset) {
    constexpr int players = 64, speakers = 8, frames_a_second = 30, frames_an_edit = 6,
                  warm_up = 60, timed = 600;
    const ServedFiles file(preset);
    const OneCore core;
    ThreadPool jobs(1);
    World world(file.world, Access::write, jobs);
    const Vec3 spawn = find_spawn(world).feet;
    const bool sculpts = world.materials().has_smooth();
    const Material brick = world.materials().require("brick", {});
    std::vector<double> ticks;
    std::atomic<bool> is_timing = false;
    std::optional<Server> server(
        std::in_place, world,
        ServerOptions{
            .listen = Address::loopback(), .web = file.web(), .on_tick = [&](double seconds) {
                if (is_timing) ticks.push_back(seconds * 1000);
            }});
    core.step_aside();

    // All are within sight of each other, so each must hear of every edit.
    std::list<Bot> bots;
    Random random(1);
    for (int i = 0; i < players; ++i) {
        Bot& bot =
            bots.emplace_back(i % 2 == 0 ? server->link().value() : server->invite(), world.jobs(),
                              spawn + Vec3{random.real(-64, 64), 0, random.real(-64, 64)}, i);
        for (; !bot.has_joined && !bot.connection.status().failure; bot.listen())
            bot.connection.wait(0.01);
    }
    std::vector<double> bytes;
    std::vector<float> buzz(speech_frame * 10);
    for (std::size_t i = 0; i < buzz.size(); ++i)
        buzz[i] = static_cast<float>(static_cast<double>(i % 300) / 900 + random.real(-0.02, 0.02));
    const SpeechPacket said = SpeechEncoder().encode(buzz, SpeechEncoder::Gate::open).back();
    const Stopwatch clock;
    for (int frame = 0; frame < warm_up + timed; ++frame) {
        is_timing = frame >= warm_up;
        int index = 0;
        for (Bot& bot : bots) {
            const YawPitch look{frame * 0.6 + 40 * ++index, 0};
            const Vec3 feet = bot.middle + look.right() * 14.0;
            Presence presence = presence_of({feet, look});
            if (index % 2 == 0)
                presence.hands = {Pose{presence.head.at({-0.2, -0.4, -0.3})},
                                  Pose{presence.head.at({0.2, -0.4, -0.3})}};
            bot.connection.show(presence);
            for (int packet = frame * 50 / frames_a_second;
                 index <= speakers && packet < (frame + 1) * 50 / frames_a_second; ++packet)
                bot.connection.speak({static_cast<std::uint32_t>(packet), said.opus});
            bot.listen();
            if (frame == warm_up) {
                bytes.push_back(static_cast<double>(bot.connection.bytes_received()));
                bot.changes = bot.idle_edits = bot.relayed = bot.snapshots = bot.speech = 0;
            }
            if ((frame + index) % frames_an_edit != 0) continue;
            const Vec3 at = feet + Vec3{bot.random.real(-3, 3), bot.random.real(-4, -1),
                                        bot.random.real(-3, 3)};
            const Edit edit = sculpts ? Edit{Sphere{at, 2}, Material::air}
                                      : Edit{VoxelBox{voxel_at(at), voxel_at(at)}, brick};
            bot.connection.send(Request{++bot.requests, true, DoEdit{coarsened(edit)}});
        }
        std::this_thread::sleep_for(
            std::chrono::duration<double>((frame + 1.0) / frames_a_second - clock.seconds()));
    }
    is_timing = false;
    const double seconds = clock.seconds() - 1.0 * warm_up / frames_a_second;
    double most_bytes = 0, changes = 0, edits = 0, relayed = 0, snapshots = 0, speech = 0;
    auto bytes_before = bytes.begin();
    for (const Bot& bot : bots) {
        most_bytes = std::max(
            most_bytes, static_cast<double>(bot.connection.bytes_received()) - *bytes_before++);
        changes += bot.changes;
        edits += bot.changes + bot.idle_edits;
        relayed += bot.relayed;
        snapshots += bot.snapshots;
        speech += bot.speech;
    }
    const std::size_t present = server->players().size();
    bots.clear();
    server.reset();
    Json result = spread_of(std::string("crowd_") + preset, ticks);
    result.update(
        {{"players", present},
         {"most_kB_a_second", tidy(most_bytes / seconds / 1000)},
         {"speakers_heard", tidy(speech / seconds / players / 50)},
         {"edits_a_second", tidy(edits / seconds)},
         {"changes_a_second", tidy(changes / seconds)},
         {"changes_heard_a_second", tidy(relayed / seconds / players)},
         {"sightings_of_each_a_second", tidy(snapshots / seconds / players / (players - 1))}});
    print(result);
}

void bench_join(const char* preset) {
    const ServedFiles file(preset);
    ThreadPool server_jobs(1), jobs;
    const std::int64_t edited = file.edit_a_million_voxels();
    World world(file.world, Access::write, server_jobs);
    const Server server(world, {.listen = Address::loopback()});

    const Stopwatch clock;
    Client client(server.invite(), jobs, {.view = 256});
    const double joined = clock.seconds();
    Scene scene(client.world(), {.view = 64});
    const Viewer viewer{client.world().saved_player().value().feet};
    scene.load(viewer, [&](const std::vector<MeshChange>&) { (void)client.update(1.0 / 60); });
    const double playable = clock.seconds();
    client.world().catch_up(world_box);
    const double whole = clock.seconds();
    const VoxelPos spawn = voxel_at(viewer.eye);
    const VoxelBox site{spawn.moved(-170, -32, -170), spawn.moved(170, 16, 170)};
    print({{"name", std::string("join_") + preset},
           {"edited_voxels", edited},
           {"edited_chunks", world.chunks().edited().size()},
           {"joined_s", tidy(joined)},
           {"playable_s", tidy(playable)},
           {"all_edits_s", tidy(whole)},
           {"kB", tidy(static_cast<double>(client.bytes_received()) / 1000)},
           {"same_hash", hash_voxels(client.world(), site) == hash_voxels(world, site)}});
}

}  // namespace karst
