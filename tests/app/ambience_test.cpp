// Creatures, the weather's hours, and the arc of a hunt.
#include "app/effects/ambience.hpp"

#include "app/effects/hunt_story.hpp"
#include "support/lamp_shop.hpp"

namespace karst {
namespace {

/// Flat ground, with that `[atmosphere]`.
Recipe meadow(const std::string& air) {
    return recipe_from("[atmosphere]\n" + air +
                       "\n[terrain]\nmaterial = 'white'\ndensity = '-y'\n" + lamp_shop);
}

std::vector<BoxInstance> creatures_in(const World& world, Vec3 eye, double hour,
                                      double seconds = 0) {
    Frame frame = frame_in(world, Camera::looking(eye, {}, 70, 1));
    frame.hour = hour;
    frame.seconds = seconds;
    std::vector<Glow> glows;
    Ambience(world).add_settled_to(frame, glows);
    return frame.box_instances;
}

auto all_at_heights(double low, double high) {
    return testing::AllOf(testing::Not(testing::IsEmpty()),
                          testing::Each(testing::Truly([=](const BoxInstance& box) {
                              return box.centre.y > low && box.centre.y < high;
                          })));
}

TEST(Wildlife, BirdsFlyByDayAndFirefliesByNightAndNeitherInRain) {
    TestWorld none(meadow("")), test(meadow("birds = 1\nfireflies = 1\nrain = [23, 1]"));
    EXPECT_THAT(creatures_in(none.world, {0, 2, 0}, 12), testing::IsEmpty());
    EXPECT_THAT(creatures_in(test.world, {0, 2, 0}, 12), all_at_heights(12, 22));
    EXPECT_THAT(creatures_in(test.world, {0, 2, 0}, 21), all_at_heights(0, 3));
    EXPECT_THAT(creatures_in(test.world, {0, 2, 0}, 0), testing::IsEmpty());
    EXPECT_NE(creatures_in(test.world, {0, 2, 0}, 12, 1)[0].centre,
              creatures_in(test.world, {0, 2, 0}, 12)[0].centre);
}

TEST(Wildlife, FishKeepToWaterAndBatsToCaves) {
    TestWorld test(meadow("fish = 1\nbats = 1"));
    EXPECT_THAT(creatures_in(test.world, {0, 2, 0}, 12), testing::IsEmpty());
    for (const char* filling : {"water", "air"}) {
        test.fill({-20, -12, -20}, {20, -7, 20}, filling);
        for (const double seconds : {0.0, 3.3, 7.1}) {
            const std::vector<BoxInstance> boxes =
                creatures_in(test.world, {0, -9, 0}, 12, seconds);
            EXPECT_THAT(boxes, filling[0] == 'w' ? all_at_heights(-11.5, -10.3)
                                                 : all_at_heights(-10.5, -8));
            for (const BoxInstance& box : boxes)
                ASSERT_EQ(test.world.materials()[test.world.at(voxel_at(box.centre))].name,
                          filling);
        }
    }
}

TEST(Weather, RainKeepsItsHoursAcrossMidnightAndDimsTheSun) {
    const Atmosphere air = meadow("rain = [22, 9]").atmosphere;
    for (const auto& [hour, rain] : {std::pair{21.9, 0}, {23, 1}, {0, 1}, {8, 1}, {9.1, 0}})
        EXPECT_EQ(rain_in(air, hour), rain) << hour;
    EXPECT_NEAR(rain_in(air, 22.125), 0.5, 0.01);
    EXPECT_EQ(rain_in(meadow("rain = [0, 24]").atmosphere, 0), 1);
    EXPECT_LT(daylight_in(air, 8).direct.r, daylight_at(8).direct.r / 5);
    EXPECT_THAT(refusal([] { (void)meadow("rain = [3]"); }), testing::HasSubstr("needs two hours"));
}

TEST(HuntStory, GoesFromALanternByCluesThatLeadDeeperToACrystal) {
    HuntStory story;
    const Treasure chest{{0, 0, 0}, {255, 0, 0}}, level{{5, 0, 0}, {}}, deeper{{-30, -9, -30}, {}},
        deepest{{0, -70, 9}, {}};
    const auto drawn = [&](double seconds) {
        Frame frame{.cameras = {Camera()}, .seconds = seconds};
        std::vector<Glow> glows;
        story.add_to(frame, glows);
        return frame.box_instances;
    };
    EXPECT_EQ(
        story.note_find(chest, std::array{level, deepest, deeper}, 1, 3, 0),
        "The chest holds a lantern. A clue in the lid: 42 m to the north-west, and 9 m deeper");
    const std::vector<BoxInstance> sparks = drawn(10);
    EXPECT_LT(
        std::ranges::min(sparks, {}, [](const BoxInstance& box) { return box.centre.x; }).centre.z,
        -5);
    EXPECT_THAT(drawn(60), testing::IsEmpty());
    EXPECT_EQ(story.note_find(chest, std::array{level}, 2, 3, 60),
              "A clue in the lid: 5 m to the east");
    EXPECT_THAT(story.note_find(chest, {}, 3, 3, 70), testing::HasSubstr("crystal"));
    EXPECT_THAT(drawn(900), all_at_heights(0.5, 3));
    EXPECT_EQ(hunt_result(1, {}), "1 treasure");
    EXPECT_EQ(hunt_result(3, {"Cy", "Ann", "Bo"}), "3 treasures, found with Ann, Bo and Cy");
    EXPECT_EQ(hunt_result(3, {"a", "b", "c", "d", "e", "f"}),
              "3 treasures, found with a, b, c, d and 2 others");
}

}  // namespace
}  // namespace karst
