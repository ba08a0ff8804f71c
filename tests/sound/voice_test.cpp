#include <numbers>

#include "app/voice_chat.hpp"
#include "desktop/sdl_microphone.hpp"
#include "desktop/speakers.hpp"
#include "net/party.hpp"

namespace karst {
namespace {

using Gate = SpeechEncoder::Gate;

/// A buzz with the pitch and the syllables of a voice.
std::vector<float> vowels(double seconds) {
    std::vector<float> samples(static_cast<std::size_t>(seconds * sample_rate));
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const double turn = 2 * std::numbers::pi * static_cast<double>(i) / sample_rate;
        for (int harmonic = 1; harmonic < 24; ++harmonic)
            samples[i] += static_cast<float>(0.1 * std::abs(std::sin(2 * turn)) *
                                             std::sin(160 * harmonic * turn) / harmonic);
    }
    return samples;
}

double power_of(std::span<const float> samples) {
    return std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0) /
           static_cast<double>(samples.size());
}

struct Voiced {
    std::array<double, 2> power{};
    double treble = 0, tail = 0;  ///< The second is the power 0.6 s after the end.
};

Voiced listen_to(const Listener& listener, Vec3 mouth, double clearness = 1) {
    Mixer mixer;
    mixer.listen(listener);
    Voiced voiced;
    std::vector<float> stereo(2 * speech_frame);
    for (const SpeechPacket& packet : SpeechEncoder().encode(vowels(0.9), Gate::open)) {
        mixer.hear({1, mouth, clearness, {packet}});
        mixer.render(stereo);
        for (std::size_t i = 2; i < stereo.size(); ++i) {
            voiced.power[i % 2] += stereo[i] * stereo[i];
            voiced.treble += std::pow(stereo[i] - stereo[i - 2], 2);
        }
    }
    voiced.treble /= voiced.power[0] + voiced.power[1];
    for (int i = 0; i < 30; ++i) mixer.render(stereo);
    voiced.tail = power_of(stereo);
    return voiced;
}

TEST(Voice, IsPlacedFadedMuffledAndEchoedByTheRoom) {
    const Voiced ahead = listen_to({}, {0, 0, -4}), right = listen_to({}, {4, 0, 0}),
                 walled = listen_to({}, {0, 0, -4}, 0.2);
    EXPECT_GT(right.power[1], 8 * right.power[0]);
    EXPECT_LT(listen_to({}, {0, 0, -24}).power[0], ahead.power[0] / 20);
    EXPECT_LT(listen_to({}, {0, 0, -earshot_metres}).power[0], 1e-20);
    EXPECT_TRUE(walled.power[0] < ahead.power[0] / 4 && walled.treble < ahead.treble / 4);
    const double crawlway = listen_to({.echo = 1, .room_metres = 2}, {0, 0, -4}).tail,
                 hall = listen_to({.echo = 1, .room_metres = 20}, {0, 0, -4}).tail;
    EXPECT_TRUE(ahead.tail < 1e-20 && hall > 1e-6 && hall > 100 * crawlway)
        << hall << " " << crawlway;
}

TEST(Voice, TheWorldSetsTheRoomAndWhatIsInTheWay) {
    const auto survey = [](const std::string& density) {
        TestWorld test(density);
        ChunkBox{}.grown(1).for_each([&](ChunkPos pos) { (void)test.world.chunk(pos); });
        Soundscape sounds(test.world);
        for (int i = 0; i < 30; ++i) sounds.advance(0.01, {}, {}, 0);
        return std::pair(sounds.listener().room_metres, sounds.clearness_from({10, 0, 0}));
    };
    const auto [small, through_rock] = survey("length(x, y, z) - 3");
    const auto [large, through_air] = survey("length(x, y, z) - 18");
    EXPECT_NEAR(small, 3, 1);
    EXPECT_NEAR(large, 18, 1);
    EXPECT_TRUE(through_air == 1 && through_rock < 0.1) << through_rock;
}

TEST(Voice, TheGateOpensForSpeechAndNotForAFanOrAKeyThatIsUp) {
    Random random(1);
    std::vector<float> fan(4 * sample_rate);
    for (float& sample : fan) sample = static_cast<float>(random.real(-0.02, 0.02));
    SpeechEncoder encoder;
    (void)encoder.encode(fan, Gate::voice_activated);
    EXPECT_TRUE(encoder.encode(fan, Gate::voice_activated).empty());
    EXPECT_GT(encoder.encode(vowels(4), Gate::voice_activated).size(), 190);
    EXPECT_TRUE(encoder.encode(vowels(1), Gate::shut).empty());
    // Nothing from before the press.
    EXPECT_EQ(encoder.encode(vowels(0.2), Gate::open).size(), 10);
}

TEST(JitterBuffer, PlaysThroughLossAndJitterAndCatchesUpAfterAStall) {
    const std::vector<float> spoken = vowels(8);
    const std::vector<SpeechPacket> packets = SpeechEncoder().encode(spoken, Gate::open);
    Random random(1);
    std::multimap<std::size_t, SpeechPacket> due;  // By frame.
    for (std::size_t i = 0; i < packets.size(); ++i) {
        SpeechPacket packet = packets[i];
        packet.number -= 100;  // It wraps round.
        if (random.real() > 0.05)
            due.emplace(i >= 150 && i < 162 ? 162 : i + random.integer(0, 1), packet);
    }
    JitterBuffer buffer;
    std::vector<float> heard;
    std::size_t frames = 0;
    for (; !due.empty() || !buffer.is_idle(); ++frames) {
        for (; !due.empty() && due.begin()->first <= frames; due.erase(due.begin()))
            buffer.add(due.begin()->second);
        heard.resize(heard.size() + speech_frame);
        buffer.read(std::span(heard).last(speech_frame));
    }
    EXPECT_NEAR(power_of(heard) / power_of(spoken), 0.9, 0.25);
    // Six of these are the fade at the end.
    EXPECT_LE(frames, packets.size() + 6 + 4);
}

struct Singer final : Microphone {
    std::vector<float> record(bool is_wanted) override {
        return (is_open = is_wanted) ? vowels(0.02) : std::vector<float>();
    }
    bool is_open = false;
};

TEST(Voice, GoesOnlyFromALiveMicrophoneToGamesInEarshotThatHaveNotMutedIt) {
    Party party(stone_where("-y"));
    const auto ann = party.join("ann", 32), bo = party.join("bo", 32),
               distant = party.join("cy", 32), script = party.join("di");
    distant->show(presence_of({{earshot_metres + 9, 0, 0}}));
    ASSERT_TRUE(eventually([&] {
        return (void)ann->update(0),
               ann->friends().size() == 3 && ann->friends()[1].presence.feet.x > earshot_metres;
    }));
    const Soundscape sounds(bo->world());
    VoiceChat speaker(ann.get(), sounds), listener(bo.get(), sounds);
    Singer microphone;
    const auto is_heard = [&] {
        speaker.speak(microphone, false);
        (void)bo->update(0);
        return !listener.listen(0.02).empty();
    };
    speaker.is_pushing = true;
    EXPECT_FALSE(is_heard() || microphone.is_open || speaker.is_sending());
    speaker.microphone_is_on = speaker.is_away = true;
    EXPECT_FALSE(is_heard() || speaker.is_sending());
    speaker.is_away = false;
    EXPECT_TRUE(eventually(is_heard));
    EXPECT_TRUE(listener.is_speaking("ann"));
    for (Client* deaf : {ann.get(), distant.get(), script.get()}) {
        deaf->world().catch_up({});
        EXPECT_TRUE(deaf->take_speech().empty()) << deaf->name();
    }
    listener.set_muted("ann", true);
    EXPECT_TRUE(eventually([&] { return !is_heard(); }));
    speaker.microphone_is_on = false;
    EXPECT_FALSE(is_heard() || microphone.is_open);
}

TEST(SdlMicrophone, RecordsFromADeviceAndSaysSoWithoutOne) {
    const TempFolder folder;
    const std::vector<float> spoken = vowels(1);
    os::set_variable("SDL_DISKAUDIOFILE", (folder / "out.raw").c_str());
    os::set_variable("SDL_DISKAUDIOFILEIN", (folder / "in.raw").c_str());
    os::set_variable("SDL_AUDIODRIVER", "disk");
    const Speakers speakers;
    SdlMicrophone microphone;
    EXPECT_THAT(failure_of([&] { (void)microphone.record(true); }), HasSubstr("no microphone"));
    folder.write("in.raw",
                 {reinterpret_cast<const char*>(spoken.data()), spoken.size() * sizeof(float)});
    std::vector<float> heard;
    ASSERT_TRUE(eventually([&] {
        return std::ranges::copy(microphone.record(true), std::back_inserter(heard)),
               heard.size() > 4800;
    }));
    EXPECT_TRUE(std::equal(heard.begin(), heard.begin() + 4800, spoken.begin()));
    os::set_variable("SDL_AUDIODRIVER", "");
}

}  // namespace
}  // namespace karst
