#include "view/quality.hpp"

#include "support/basics.hpp"
#include "view/optional_passes.hpp"

namespace karst {
namespace {

/// A runtime that paces a late program at a whole fraction of the display's rate, and predicts that
/// longer period, as Monado does. Timings come two frames late.
struct Pacing {
    double period = 1.0 / 90;
    bool tells_rate = false;
    DynamicResolution resolution;
    DisplayPeriod display;
    std::array<double, 2> timings{};

    /// Returns how many of the display's periods the last of those frames took. `cost` is in
    /// periods, at full resolution.
    double run(double cost, int frames = 900) {
        double periods = 1;
        for (int i = 0; i < frames; ++i) {
            periods = std::max(1.0, std::ceil(timings[1] / period));
            resolution.note(timings[0],
                            display.note(periods * period, tells_rate ? 1 / period : 0));
            timings = {timings[1], cost * period * resolution.scale() * resolution.scale() *
                                       (0.5 + 0.5 * resolution.reach())};
        }
        return periods;
    }
};

TEST(DisplayPeriod, ALateProgramReturnsToFullRateWhateverPeriodTheRuntimePredicts) {
    for (const bool tells_rate : {false, true}) {
        for (const double cost : {1.05, 1.4, 2.1}) {
            Pacing pacing{.tells_rate = tells_rate};
            EXPECT_EQ(pacing.run(cost, 3), std::ceil(cost));
            EXPECT_EQ(pacing.run(cost, 180), 1) << cost;
            for (int frame = 0; frame < 900; ++frame) ASSERT_EQ(pacing.run(cost, 1), 1) << cost;
            EXPECT_GT(pacing.timings[1], 0.6 * pacing.period);
            pacing.run(0.5);
            EXPECT_EQ(pacing.resolution.scale(), 1);
        }
    }
}

TEST(DisplayPeriod, FollowsADisplayThatChangesItsRate) {
    Pacing pacing;
    for (const double hertz : {90, 72, 120}) {
        pacing.period = 1 / hertz;
        pacing.run(0.5);
        EXPECT_DOUBLE_EQ(pacing.display.note(2 / hertz), 1 / hertz);
    }
}

}  // namespace
TEST(PassShedder, ShedsJustEnoughToBeOnTimeSeldomTriesMoreAndTakesAllBack) {
    constexpr double period = 1.0 / 60;
    for (const bool has_clock : {true, false}) {
        PassShedder shedder;
        const auto late_frames = [&](double load_of_a_pass, int frames) {
            int late = 0;
            for (int i = 0; i < frames; ++i) {
                const double load =
                    0.2 + load_of_a_pass * static_cast<double>(shedder.kept().count());
                late += load > 1 ? 1 : 0;
                shedder.note(has_clock ? load * period : 0, std::ceil(load) * period, period);
            }
            return late;
        };
        EXPECT_LT(late_frames(0.28, 60), 50);
        EXPECT_EQ(shedder.kept(), PassSet("110000"));
        EXPECT_LT(late_frames(0.28, 36'000), 150);
        EXPECT_EQ(late_frames(0.01, 36'000), 0);
        EXPECT_TRUE(shedder.kept().all());
    }
}

TEST(DynamicResolution, WithNoClockFindsAScaleThatIsOnTimeAndSeldomLeavesIt) {
    constexpr double period = 1.0 / 72;
    for (const double cost : {0.8, 1.3, 2.2}) {
        DynamicResolution resolution;
        int late = 0;
        for (int frame = 0; frame < 40'000; ++frame) {
            const double beats = std::ceil(cost * resolution.scale() * resolution.scale());
            resolution.note_pace(beats * period, period);
            late += frame >= 20'000 && beats > 1 ? 1 : 0;
        }
        EXPECT_LT(late, 40) << cost;
        EXPECT_GT(resolution.scale(), 0.85 * std::min(1 / std::sqrt(cost), 1.0)) << cost;
    }
}

}  // namespace karst
