// Co-op through a bad network.
#include <openssl/ssl.h>

#include <numbers>

#include "benchmarks.hpp"
#include "emulated_network.hpp"
#include "measure.hpp"
#include "net/client/client.hpp"
#include "served_world.hpp"
#include "sound/mixer.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

struct RemoteServer {
    RemoteServer(const ServedFiles& files, EmulatedNetwork::Conditions conditions)
        : network(conditions),
          world(files.world, Access::write, jobs),
          server(world, {.listen = {EmulatedNetwork::server_host, EmulatedNetwork::server_port},
                         .address = Address{EmulatedNetwork::remote_host},
                         .web = files.web()}) {}

    [[nodiscard]] Invite invite(bool is_by_websocket) const {
        return is_by_websocket ? server.link().value() : server.invite();
    }

    EmulatedNetwork network;
    ThreadPool jobs{1};
    World world;
    Server server;
};

const char* carrier_name(bool is_by_websocket) { return is_by_websocket ? "websocket" : "udp"; }

/// Two players edit the same few metres while one speaks: a syllable each second, into an open
/// microphone. The delay is from a syllable's start there to its start in the other's mixer.
void talk_and_build(bool is_by_websocket, double delay) {
    constexpr int syllables = 60, steps_a_second = 100, step_samples = sample_rate / steps_a_second;
    const ServedFiles files("flat");
    RemoteServer remote(files, {.delay = delay, .loss = 0.05});
    ThreadPool jobs(1);
    Client speaker(remote.invite(is_by_websocket), jobs, {.view = 64}),
        listener(remote.invite(is_by_websocket), jobs, {.view = 64});
    const Material brick = speaker.world().materials().require("brick", {});
    SpeechEncoder encoder;
    Mixer mixer;
    Random random(1);
    std::vector<float> spoken(step_samples), heard(std::size_t{2} * step_samples);
    std::vector<double> delays;
    int last_heard = -1;
    const Stopwatch clock;
    for (int step = 0; step < syllables * steps_a_second; ++step) {
        // A step's samples are there at its end.
        std::this_thread::sleep_for(
            std::chrono::duration<double>((step + 1.0) / steps_a_second - clock.seconds()));
        for (int i = 0; i < step_samples; ++i)
            spoken[i] = step % steps_a_second < 20
                            ? static_cast<float>(
                                  0.3 * std::sin(2 * std::numbers::pi * 200 * i / sample_rate))
                            : 0;
        for (const SpeechPacket& packet : encoder.encode(spoken, SpeechEncoder::Gate::open))
            speaker.speak(packet);
        for (Client* player : {&speaker, &listener}) {
            (void)player->update(1.0 / steps_a_second);
            if (step % 20 != 0) continue;
            player->world().apply({Sphere{{random.real(-4, 4), 0, random.real(-4, 4)}, 3},
                                   random.real() < 0.5 ? brick : Material::air},
                                  Answer::predicted);
        }
        for (const FriendSpeech& speech : listener.take_speech())
            mixer.hear({1, {0, 0, -1}, 1, {speech.packet}});
        mixer.render(heard);
        const auto onset =
            std::ranges::find_if(heard, [](float sample) { return std::abs(sample) > 0.1; });
        if (onset != heard.end() && std::exchange(last_heard, step / steps_a_second) != last_heard)
            delays.push_back(1000 * (clock.seconds() - last_heard +
                                     static_cast<double>(onset - heard.begin()) / 2 / sample_rate));
    }
    const VoxelBox box = VoxelBox{}.grown(16);
    for (Client* player : {&speaker, &listener, &speaker}) player->world().catch_up(box);
    const auto truth = hash_voxels(remote.world, box);
    print({{"name", std::string("speech_") + carrier_name(is_by_websocket)},
           {"player_to_player_ms", 2000 * delay},
           {"syllables_heard", tidy(static_cast<double>(delays.size()) / syllables)},
           {"median_ms", tidy(percentile(delays, 0.5))},
           {"p95_ms", tidy(percentile(delays, 0.95))},
           {"worst_ms", tidy(percentile(delays, 1))},
           {"converged", hash_voxels(speaker.world(), box) == truth &&
                             hash_voxels(listener.world(), box) == truth}});
}

void download_page(const Address& address) {
    const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context(SSL_CTX_new(TLS_client_method()),
                                                               SSL_CTX_free);
    const std::unique_ptr<BIO, void (*)(BIO*)> stream(BIO_new_ssl_connect(context.get()),
                                                      BIO_free_all);
    BIO_ctrl(stream.get(), BIO_C_SET_CONNECT, 0, address.text().data());
    BIO_puts(stream.get(), "GET / HTTP/1.0\r\n\r\n");
    std::array<char, 1 << 14> room{};
    std::size_t received = 0;
    for (std::size_t count = 0; BIO_read_ex(stream.get(), room.data(), room.size(), &count) == 1;)
        received += count;
    KARST_ASSERT(received > ServedFiles::page_bytes);
}

/// One player's round trips, before and while another joins and gets every edit. By WebSocket, the
/// newcomer first downloads the page.
void join_over_uplink(const ServedFiles& files, bool is_by_websocket) {
    RemoteServer remote(files, {.delay = 0.01, .uplink_bits = 1e6});
    ThreadPool jobs(1);
    Client resident(remote.invite(false), jobs, {});
    const auto round_trips = [&](const std::function<bool()>& is_over) {
        std::vector<double> milliseconds;
        for (; !is_over(); std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
            const Stopwatch trip;
            resident.world().catch_up({world_box.max, world_box.max});
            milliseconds.push_back(1000 * trip.seconds());
        }
        return milliseconds;
    };
    const double usual =
        percentile(round_trips([quiet = Stopwatch()] { return quiet.seconds() > 2; }), 0.5);
    const Stopwatch clock;
    auto joining = std::async(std::launch::async, [&] {
        if (is_by_websocket) download_page(remote.invite(true).address);
        Client newcomer(remote.invite(is_by_websocket), jobs, {.view = 256});
        newcomer.world().catch_up(world_box);
        return newcomer.bytes_received() + (is_by_websocket ? ServedFiles::page_bytes : 0);
    });
    std::vector<double> added = round_trips([&] { return is_ready(joining); });
    for (double& milliseconds : added) milliseconds -= usual;
    Json result = spread_of(std::string("uplink_added_") + carrier_name(is_by_websocket), added);
    result.update({{"usual_ms", tidy(usual)},
                   {"seconds", tidy(clock.seconds())},
                   {"kB", tidy(static_cast<double>(joining.get()) / 1000)}});
    print(result);
}

void run_or_say_why_not(const char* name, const std::function<void()>& work) {
    if (!run_in_own_network(work))
        print({{"name", name},
               {"skipped", "it failed, or it cannot have a network namespace with /dev/net/tun"}});
}

}  // namespace

void bench_speech() {
    run_or_say_why_not("speech", [] {
        for (const double delay : {0.05, 0.1}) {
            for (const bool is_by_websocket : {false, true}) talk_and_build(is_by_websocket, delay);
        }
    });
}

void bench_uplink() {
    run_or_say_why_not("uplink", [] {
        const ServedFiles files("ice-cave");
        files.edit_a_million_voxels();
        for (const bool is_by_websocket : {false, true}) join_over_uplink(files, is_by_websocket);
    });
}

}  // namespace karst
