#include <fmt/core.h>

#include <csignal>
#include <thread>

#include "core/text.hpp"
#include "support/process.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

class Durability : public testing::Test {
protected:
    Durability() { WorldFile::create(path, load_recipe("flat").source); }

    /// Edit number `n` is a rod through eight chunks.
    static VoxelBox rod(int n) { return {{-120, 10 + n / 64, n % 64}, {119, 10 + n / 64, n % 64}}; }
    static std::string edit(int n) {
        return fmt::format("fill -120 {0} {1} 119 {0} {1} brick\n", rod(n).min.y, rod(n).min.z);
    }

    /// How many of the edits from `first` on are in the file. Checks that each is whole or absent,
    /// and that none follows an absent one.
    int edits_saved(int first, int count, int stride = 1) {
        const World world(path, Access::write, jobs);
        int whole = 0;
        for (int i = 0; i < count; ++i) {
            const std::int64_t air = count_voxels(world, rod(first + i * stride))[0];
            EXPECT_TRUE(air == 240 || (air == 0 && whole++ == i)) << "edit " << first + i;
        }
        return whole;
    }

    TempFolder folder;
    std::string path = folder / "w.karst";
    ThreadPool jobs{1};
};

TEST_F(Durability, AKillKeepsAllThatWasSavedAndEachEditWhole) {
    constexpr int batch = 60;
    Random random(1);
    int interrupted = 0;
    const auto rounds = parse_integer(os::variable("KARST_KILLS")).value_or(40);
    for (int round = 0; round < rounds; ++round) {
        Process run({{KARST_PROGRAM, "run", path}});
        for (int i = 0; i < batch; ++i)
            run.send(edit(round * batch + i) + (i % 3 == 2 ? "save\n" : ""));
        int promised = 0;
        const auto hear = [&](const std::optional<std::string>& answer) {
            promised += answer == "{\"saved\":true}" ? 3 : 0;
            return answer.has_value();
        };
        for (int answers = random.integer(0, batch); answers > 0; --answers) hear(run.read_line());
        std::this_thread::sleep_for(std::chrono::microseconds(random.integer(0, 3000)));
        run.kill();
        while (hear(run.read_line())) continue;
        run.finish();
        const int saved = edits_saved(round * batch, batch);
        EXPECT_GE(saved, promised);
        interrupted += saved > 0 && saved < batch;
    }
    EXPECT_GT(interrupted, 0);
}

TEST_F(Durability, EditsReachTheDiskUnasked) {
    Process run({{KARST_PROGRAM, "run", path}});
    run.send(edit(0));
    run.read_line();
    EXPECT_TRUE(eventually(
        [&] { return World(path, Access::read, jobs).at(rod(0).min) != Material::air; }));
    const Outcome second = karst_program({"run", path}, edit(1));
    EXPECT_EQ(second.status, 1);
    EXPECT_THAT(second.err, HasSubstr("in use"));
    run.kill();
    run.finish();
    EXPECT_EQ(edits_saved(0, 2), 1);
}

TEST_F(Durability, AnyWriteMayFailAndNothingThatWasSavedIsLost) {
    KARST_NEEDS_POSIX("preloading");
    constexpr int batch = 6;
    int round = 0, failed = 0;
    for (const int count : {1, 1000000}) {
        for (int first = 0; first < 70; ++first, ++round) {
            std::string script;
            for (int i = 0; i < batch; ++i)
                script += edit(round * batch + i) + (i % 2 == 1 ? "save\n" : "");
            const Outcome outcome = karst_program(
                {"run", path}, script,
                {"LD_PRELOAD=" KARST_FAULTS, fmt::format("KARST_DISK={} {}", first, count)});
            SCOPED_TRACE(fmt::format("{} from {}: {}", count, first, outcome.err));
            EXPECT_THAT(outcome.status, testing::AnyOf(0, 1));
            EXPECT_EQ(outcome.status == 1,
                      outcome.err.find("cannot write the world") != std::string::npos);
            EXPECT_GE(edits_saved(round * batch, batch),
                      2 * std::ranges::count(split(outcome.out, "\n"), R"({"saved":true})"));
            failed += outcome.status;
        }
    }
    EXPECT_GT(failed, 20);
    EXPECT_LT(failed, round);
    EXPECT_EQ(karst_program({"check", path}).status, 0);
}

TEST_F(Durability, AnInterruptSavesAndCloses) {
    KARST_NEEDS_POSIX("signals");
    int edits = 0;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        Process run({{KARST_PROGRAM, "run", path}});
        run.send(edit(edits++));
        run.read_line();
        run.signal(signal);
        EXPECT_FALSE(run.read_line());
        EXPECT_THAT(run.finish().err, HasSubstr("interrupted"));
        EXPECT_THAT(folder.names(), testing::ElementsAre("w.karst"));
        EXPECT_EQ(edits_saved(0, 3), edits);
    }
}

TEST_F(Durability, AFullDiskIsReportedAndHarmsNothing) {
    KARST_NEEDS_POSIX("limit on a file's size");
    Process run({.words = {KARST_PROGRAM, "run", path}, .max_file_bytes = 100000});
    constexpr int to_new_chunks = 64 * chunk_edge;
    for (int i = 0; i < 500; ++i) run.send(edit(i * to_new_chunks) + "save\n");
    const Outcome outcome = run.finish();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cannot write the world"));
    const auto answers = std::count(outcome.out.begin(), outcome.out.end(), '\n');
    EXPECT_GT(answers, 2);
    EXPECT_EQ(edits_saved(0, 500, to_new_chunks), answers / 2);

    const std::string fresh = folder / "new.karst";
    EXPECT_EQ(
        Process({.words = {KARST_PROGRAM, "new", fresh}, .max_file_bytes = 1000}).finish().status,
        1);
    EXPECT_THAT(folder.names(), testing::Each(testing::AnyOf("w.karst", "w-rescued.karst")));
}

}  // namespace
}  // namespace karst
