// `save` tells the truth, and edits that their file cannot take get another.
#include <fmt/core.h>
#include <fstream>

#include "net/party.hpp"
#include "support/process.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

class Saving : public testing::Test {
protected:
    Saving() { WorldFile::create(path, load_recipe("flat").source); }

    static std::string ask(Process& process, const std::string& line) {
        process.send(line + "\n");
        return process.read_line().value_or("");
    }
    static std::string bricks_in(const std::string& world) {
        return karst_program({"run", world}, "count 0 9 0 1 9 0").out;
    }

    TempFolder folder;
    std::string path = folder / "w.karst";
    const std::string both = "{\"brick\":2}\n";
};

TEST_F(Saving, AThrowAwayWorldSaysThatNothingIsKeptAndOffersAFile) {
    const Outcome outcome = karst_program(
        {"run", "flat"}, "fill 0 9 0 1 9 0 brick\nsave\nsave " + folder / "my own.karst");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("\n{\"saved\":false}\n{\"saved\":true,\"file\":"));
    EXPECT_THAT(outcome.err,
                AllOf(StartsWith("<stdin>:2: warning: "), HasSubstr("save NEW.karst")));
    EXPECT_EQ(bricks_in(folder / "my own.karst"), both);
    EXPECT_EQ(karst_program({"run", "flat"}, "save " + path).status, 2);
}

TEST_F(Saving, SoDoesItsServerToTheHostAndToAGuest) {
    Process server({{KARST_PROGRAM, "serve", "flat", "--listen", "127.0.0.1:0"}});
    const std::string invite = server.read_line().value();
    EXPECT_THAT(karst_program({"run", invite},
                              "fill 0 9 0 1 9 0 brick\nsave\nsave " + folder / "guest.karst")
                    .out,
                HasSubstr("\n{\"saved\":false}\n"));
    EXPECT_EQ(ask(server, "save"), R"({"saved":false})");
    EXPECT_THAT(ask(server, "save " + folder / "host.karst"), StartsWith(R"({"saved":true)"));
    for (const char* name : {"guest.karst", "host.karst"})
        EXPECT_EQ(bricks_in(folder / name), both);
}

TEST_F(Saving, AFileThatWasDeletedOrReplacedFailsItAndTheWorldIsRescued) {
    KARST_NEEDS_POSIX("deleting of open files");
    const std::string fresh = contents(path), rescued = folder / "w-rescued.karst";
    const std::vector<std::pair<std::string, std::function<void()>>> faults = {
        {"deleted", [&] { std::filesystem::remove(path); }},
        {"replaced", [&] { write_file(path, fresh); }},
        {"overwritten", [&] { std::ofstream(path, std::ios::binary) << fresh; }}};
    for (const auto& [how, happen] : faults) {
        write_file(path, fresh);
        Process run({{KARST_PROGRAM, "run", path}});
        ask(run, "set 0 9 0 brick");
        ASSERT_EQ(ask(run, "save"), R"({"saved":true})");
        happen();
        run.send("set 1 9 0 brick\nsave\n");
        const Outcome outcome = run.finish();
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.out, testing::Not(HasSubstr("saved")));
        EXPECT_THAT(outcome.err, AllOf(HasSubstr("was " + how), HasSubstr("w-rescued.karst")));
        EXPECT_EQ(bricks_in(rescued), both) << how;
        std::filesystem::remove(rescued);
        EXPECT_TRUE(how == "deleted" || contents(path) == fresh) << how;
    }
}

TEST_F(Saving, AServerThatStopsOnAFullDiskWaitsToBeToldWhere) {
    KARST_NEEDS_POSIX("preloading");
    Process server({{KARST_PROGRAM, "serve", path, "--listen", "127.0.0.1:0"},
                    {"LD_PRELOAD=" KARST_FAULTS, "KARST_FAULTS=" + folder / ""}});
    const std::string invite = server.read_line().value();
    folder.write("disk_full", "");
    const Outcome guest = karst_program({"run", invite}, "fill 0 9 0 1 9 0 brick\nsave\n");
    EXPECT_TRUE(guest.status == 1 && guest.out == "{\"changed\":2}\n") << guest.out;
    EXPECT_EQ(ask(server, "stop"), R"({"stopping":true})");
    EXPECT_THAT(server.read_line().value_or(""), HasSubstr("the latest edits are not saved"));
    EXPECT_THAT(ask(server, "save"), AllOf(HasSubstr("error"), testing::Not(HasSubstr("true"))));
    std::filesystem::remove(folder / "disk_full");
    EXPECT_EQ(ask(server, "save " + folder / "other.karst"), R"({"saved":true})");
    EXPECT_THAT(server.finish().err,
                AllOf(HasSubstr("No space left"), HasSubstr("save NEW.karst")));
    EXPECT_EQ(bricks_in(folder / "other.karst"), both);
}

TEST_F(Saving, AFailedReadIsNotBlamedOnDiskSpace) {
    KARST_NEEDS_POSIX("preloading");
    folder.write("disk_unreadable", "");
    const Outcome outcome = karst_program(
        {"run", path}, "", {"LD_PRELOAD=" KARST_FAULTS, "KARST_FAULTS=" + folder / ""});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                AllOf(HasSubstr("cannot read the world"), testing::Not(HasSubstr("space"))));
}

TEST_F(Saving, WhatAReaderKeptInTheLogReachesTheFileOnceItIsDone) {
    ThreadPool jobs(1);
    const auto alone = [&] {
        // Another process copies it, as closing the file here would drop this one's locks.
        std::filesystem::remove(folder / "copy.karst");
        Process({{KARST_CMAKE, "-E", "copy", path, folder / "copy.karst"}}).finish();
        return bricks_in(folder / "copy.karst");
    };
    for (const bool writer_ends_first : {true, false}) {
        const std::string material = writer_ends_first ? "brick" : "stone",
                          wanted = "{\"" + material + "\":2}\n";
        Process run({{KARST_PROGRAM, "run", path}});
        ask(run, "where");
        std::optional<World> reader(std::in_place, path, Access::read, jobs);
        ask(run, "fill 0 9 0 1 9 0 " + material);
        ASSERT_EQ(ask(run, "save"), R"({"saved":true})");
        if (writer_ends_first) run.finish();
        ASSERT_NE(alone(), wanted);
        reader.reset();
        EXPECT_TRUE(eventually([&] { return alone() == wanted; }));
    }
}

TEST_F(Saving, EveryBackupOfABusyWorldIsSoundAndOfOneMoment) {
    Process run({{KARST_PROGRAM, "run", path}});
    ThreadPool jobs(1);
    const VoxelBox rod{{-200, 9, 0}, {199, 9, 0}};
    for (int round = 0; round < 20; ++round) {
        ask(run, fmt::format("set 0 {} 5 brick\nsave", round + 9));
        run.read_line();
        for (int i = 0; i < 40; ++i)
            run.send(fmt::format("fill -200 9 0 199 9 0 {}\nsave\n", i % 2 == 0 ? "brick" : "air"));
        const std::string copy = folder / fmt::format("{}.karst", round);
        ASSERT_EQ(karst_program({"backup", path, "-o", copy}).status, 0);
        const World world(copy, Access::write, jobs);
        EXPECT_THAT(count_voxels(world, rod)[0], testing::AnyOf(0, 400));
        EXPECT_NE(world.at({0, round + 9, 5}), Material::air);
        for (int i = 0; i < 80; ++i) run.read_line();
    }
}

}  // namespace
}  // namespace karst
