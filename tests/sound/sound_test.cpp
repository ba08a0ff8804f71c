#include <cstring>

#include "app/effects/soundscape.hpp"
#include "desktop/speakers.hpp"
#include "landform/drainage.hpp"
#include "support/support.hpp"

namespace karst {
namespace {

struct Heard {
    std::array<double, 2> energy{}, onset{};  ///< Of each ear; the onset is in samples.
    double treble = 0;  ///< The part of the energy that is in the changes from sample to sample.
    double tail = 0;    ///< The energy after the first half second.
};

Heard hear(const Listener& listener, Vec3 position) {
    Mixer mixer;
    mixer.listen(listener);
    mixer.play({Sound::dig, position});
    std::vector<float> stereo(2 * sample_rate);
    mixer.render(stereo);
    Heard heard;
    for (std::size_t i = 2; i < stereo.size(); ++i) {
        heard.energy[i % 2] += stereo[i] * stereo[i];
        heard.onset[i % 2] += heard.energy[i % 2] < 1e-20 ? 1 : 0;
        heard.treble += std::pow(stereo[i] - stereo[i - 2], 2);
        heard.tail += i > sample_rate ? stereo[i] * stereo[i] : 0;
    }
    heard.treble /= heard.energy[0] + heard.energy[1];
    return heard;
}

TEST(Sound, EachIsAudibleAndStartsAndEndsWithoutAClick) {
    for (std::size_t i = 0; i < sound_count; ++i) {
        const std::vector<float> samples = synthesize(static_cast<Sound>(i), 0);
        EXPECT_TRUE(std::ranges::max(samples) > 0.08 && std::ranges::max(samples) < 1) << i;
        EXPECT_LT(std::abs(samples.front()) + std::abs(samples.back()), 0.003) << i;
    }
    EXPECT_NE(synthesize(Sound::step, 0), synthesize(Sound::step, 1));
}

TEST(Sound, ComesFromWhereItIs) {
    const Listener east{Pose::looking({1e9, 0, 0}, {90, 0})};
    const auto from = [&](Vec3 offset) { return hear(east, east.head.position + offset); };
    const Heard right = from({0, 0, 4}), ahead = from({4, 0, 0}), behind = from({-4, 0, 0});
    EXPECT_GT(right.energy[1], 8 * right.energy[0]);
    EXPECT_NEAR(right.onset[0] - right.onset[1], 0.00065 * sample_rate, 2);
    EXPECT_NEAR(ahead.energy[0] / ahead.energy[1], 1, 1e-3);
    EXPECT_LT(behind.treble, 0.8 * ahead.treble);
    EXPECT_LT(from({16, 0, 0}).energy[0], ahead.energy[0] / 16);
    EXPECT_LT(from({100, 0, 0}).energy[0], 1e-20);
    EXPECT_TRUE(ahead.tail < 1e-9 && hear({.echo = 1}, {0, 0, -4}).tail > 1e-3);
    EXPECT_LT(hear({.is_submerged = true}, {0, 0, -4}).treble, ahead.treble / 4);
}

TEST(Sound, CavesDripAndTheOpenDoesNot) {
    for (const bool is_cave : {true, false}) {
        TestWorld test(is_cave ? "max(-y, y - 5)" : "-y");
        ChunkBox{}.grown(1).for_each([&](ChunkPos pos) { (void)test.world.chunk(pos); });
        Soundscape sounds(test.world);
        for (int i = 0; i < 300; ++i) sounds.advance(0.1, {}, {{0, 1.6, 0}}, is_cave ? 0 : 1);
        const std::vector<Cue> cues = sounds.take_cues();
        EXPECT_EQ(cues.size() > 8, is_cave);
        for (const Cue& cue : cues)
            EXPECT_TRUE(is_cave && cue.sound == Sound::drip &&
                        std::abs(cue.position.value().y) < 0.01);
    }
}

TEST(Sound, StreamsAndWaterfallsAreHeardAndStillWaterIsNot) {
    const auto heard_at = [](const World& world, Vec3 ear) {
        chunks_of(bounds_of(Sphere{ear, 24})).for_each([&](ChunkPos pos) {
            (void)world.chunk(pos);
        });
        Soundscape sounds(world);
        for (int i = 0; i < 100; ++i) sounds.advance(0.02, {}, {ear}, 1);
        std::set<Sound> heard;
        for (const Cue& cue : sounds.take_cues()) heard.insert(cue.sound);
        return heard;
    };
    const TestWorld alps(load_recipe("alpine"));
    const Drainage& drainage = *alps.world.recipe().drainage;
    const auto over = [&](const Reach& reach) {
        return Vec3(reach.from.x, drainage.settings().beds.mapped(reach.level) + 2, reach.from.y);
    };
    const std::vector<Reach> reaches = drainage.massif({0, 0})->reaches;
    const auto gentle = std::ranges::find_if(
        reaches, [](const Reach& one) { return one.slope > 0.01 && one.slope < 0.03; });
    EXPECT_TRUE(heard_at(alps.world, over(std::ranges::max(reaches, {}, &Reach::slope)))
                    .contains(Sound::waterfall));
    EXPECT_TRUE(heard_at(alps.world, over(*gentle)).contains(Sound::stream));
    const TestWorld sea(load_recipe("overworld"));
    EXPECT_TRUE(heard_at(sea.world, {-2530, 4, 800}).empty());
}

TEST(Speakers, PlayOnADeviceAndKeepQuietWithoutOne) {
    const TempFolder folder;
    const std::string path = folder / "heard.raw";
    os::set_variable("SDL_DISKAUDIOFILE", path.c_str());
    for (const std::string driver : {"none-such", "disk"}) {
        os::set_variable("SDL_AUDIODRIVER", driver.c_str());
        std::optional<Speakers> speakers(std::in_place);
        speakers->play({}, 1, std::array{Cue{Sound::chime}}, {});
        ASSERT_EQ(speakers->driver(), driver == "disk" ? driver : "");
        if (driver != "disk") continue;
        const std::uintmax_t before = std::filesystem::file_size(path);
        EXPECT_TRUE(eventually([&] { return std::filesystem::file_size(path) > before + 200000; }));
        speakers.reset();
        const std::string bytes = contents(path);
        std::vector<float> samples(bytes.size() / sizeof(float) + 1);
        std::memcpy(samples.data(), bytes.data(), bytes.size());
        EXPECT_GT(std::ranges::max(samples), 0.1);
    }
    os::set_variable("SDL_AUDIODRIVER", "");
}

}  // namespace
}  // namespace karst
