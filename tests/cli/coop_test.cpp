// Real servers and clients, each a process, on loopback.
#include <sqlite3.h>
#include <csignal>
#include <nlohmann/json.hpp>

#include "formats/png.hpp"
#include "net/party.hpp"
#include "store/sqlite.hpp"
#include "support/gpu_test.hpp"
#include "support/pattern.hpp"
#include "support/process.hpp"

namespace karst {
namespace {

using Json = nlohmann::json;

class Served : public testing::Test {
protected:
    void serve(const std::string& recipe) {
        if (!recipe.empty())
            WorldFile::create(path, load_recipe(folder.write("r.toml", recipe)).source);
        server = std::make_unique<Process>(
            Launch{{KARST_PROGRAM, "serve", path, "--listen", listen}, home});
        invite = server->read_line().value();
    }
    [[nodiscard]] std::unique_ptr<Process> client(const std::string& to,
                                                  const std::string& name) const {
        return std::make_unique<Process>(Launch{{KARST_PROGRAM, "run", to, "--name", name}, home});
    }
    static Json ask(Process& process, const std::string& line) {
        process.send(line + "\n");
        return Json::parse(process.read_line().value_or("null"));
    }

    TempFolder folder;
    std::vector<std::string> home = {"XDG_CONFIG_HOME=" + folder / "",
                                     "XDG_DATA_HOME=" + folder / ""};
    std::string path = folder / "w.karst", listen = "127.0.0.1:0", invite;
    std::unique_ptr<Process> server;
};

TEST_F(Served, ClientsThatEditTheSameVoxelsThroughABadNetworkEndWithTheServersHash) {
    serve(rock_where("perlin(x / 6, z / 6) - y"));
    const Relay relay(Invite::parse(invite), {0.15, 0.05, 0.1});
    constexpr int edits = 14;
    std::vector<std::unique_ptr<Process>> clients;
    Random random(1);
    for (const char* material : {"air", "clay", "brick"}) {
        clients.push_back(client(relay.invite().text(), material));
        for (int i = 0; i < edits; ++i)
            clients.back()->send(i % 5 == 4 ? "undo\n"
                                            : "sphere " + std::to_string(random.real(-2, 2)) +
                                                  " 0 0 " + std::to_string(random.real(1, 4)) +
                                                  " " + material + "\n");
    }
    for (const auto& one : clients) {
        for (int i = 0; i < edits; ++i)
            ASSERT_THAT(one->read_line().value_or(""), HasSubstr("changed")) << one->finish().err;
    }
    const std::string hash = "hash -9 -9 -9 9 9 9";
    std::vector<Json> hashes;
    for (const auto& one : clients) hashes.push_back(ask(*one, hash));
    server->send("stop\n");
    EXPECT_EQ(server->finish().status, 0);
    EXPECT_THAT(hashes, testing::Each(Json::parse(karst_program({"run", path}, hash).out)));
    EXPECT_NE(hashes[0], Json::parse(karst_program({"run", folder / "r.toml"}, hash).out));
}

TEST_F(Served, TwoWhoGrabOneTreasureScoreOnceAndAKilledServerKeepsWhatItCalledSaved) {
    serve(recipe_text("dungeon"));
    const auto ann = client(invite, "ann"), bo = client(invite, "bo");
    const Json at = ask(*ann, "treasure")["near"].at(0);
    const std::string tp = "tp " + at[0].dump() + ".0 " + at[1].dump() + " " + at[2].dump() + ".0";
    for (const auto& one : {ann.get(), bo.get()}) (void)ask(*one, tp);
    EXPECT_EQ(ask(*bo, "treasure")["found"], 0);
    for (const auto& one : {ann.get(), bo.get()}) one->send("tick 0.1\n");
    for (const auto& one : {ann.get(), bo.get()}) EXPECT_EQ(one->read_line(), R"({"found":1})");
    EXPECT_NE(ask(*bo, "treasure")["near"].at(0), at);
    EXPECT_EQ(ask(*bo, "players")["players"].at(0)["name"], "ann");
    EXPECT_EQ(ask(*ann, "fill 0 50 0 9 59 9 brick")["changed"], 1000);
    EXPECT_EQ(ask(*ann, "save")["saved"], true);
    server->kill();
    server->finish();

    serve("");
    const auto again = client(invite, "ann");
    EXPECT_EQ(ask(*again, "count 0 50 0 9 59 9")["brick"], 1000);
    EXPECT_EQ(ask(*again, "where")["position"][0], at[0]);
    EXPECT_EQ(ask(*again, "tick 1")["found"], 1);
    EXPECT_NE(ask(*client(invite, "cy"), "where")["position"][0], at[0]);
}

TEST_F(Served, ARestartKeepsTheInviteAndWhoWasKickedInAFileOfTheOwnersAlone) {
    serve(stone_where("-y"));
    const std::string first = invite, key = to_hex(Invite::parse(invite).key);
    listen = Invite::parse(invite).address.text();
    const auto ann = client(invite, "ann");
    EXPECT_EQ(ask(*ann, "set 0 0 0 brick")["changed"], 1);
    const std::vector<std::string> other_home = {"XDG_CONFIG_HOME=" + folder / "bo"};
    Process bo({{KARST_PROGRAM, "run", invite, "--name", "bo"}, other_home});
    (void)ask(bo, "where");
    EXPECT_EQ(ask(*server, "kick bo")["kicked"], "bo");
    server->send("stop\n");
    server->finish();

    serve("");
    EXPECT_EQ(invite, first);
    EXPECT_EQ(ask(*ann, "get 0 0 0")["material"], "brick");
    EXPECT_EQ(ask(*ann, "undo")["changed"], 0);
    EXPECT_THAT(ann->finish().err, HasSubstr("earlier edits cannot be undone"));
    EXPECT_THAT(karst_program({"run", invite}, "", other_home).err, HasSubstr("has removed you"));
    const Path kept = *std::filesystem::directory_iterator(folder / "karst/invites");
    EXPECT_THAT(contents(kept), HasSubstr(key));
    using std::filesystem::perms;
    EXPECT_TRUE(on_windows || std::filesystem::status(kept).permissions() ==
                                  (perms::owner_read | perms::owner_write));
    EXPECT_EQ(contents(path).find(key), std::string::npos);

    // Another world under the same name is not the one that they were invited to.
    server->send("stop\n");
    server->finish();
    std::filesystem::remove(path);
    ASSERT_EQ(karst_program({"new", path, "--recipe", "flat"}, "", home).status, 0);
    serve("");
    EXPECT_NE(invite, first);
}

TEST_F(Served, AnInviteDoesNotStayOnTheCommandLineForOthersToRead) {
    KARST_NEEDS_POSIX("/proc");
    serve(stone_where("-y"));
    const auto ann = client(invite, "ann");
    (void)ask(*ann, "where");
    const std::string shown = contents("/proc/" + std::to_string(ann->id()) + "/cmdline");
    EXPECT_THAT(shown, AllOf(HasSubstr("--name"),
                             testing::Not(HasSubstr(invite.substr(invite.rfind('/'))))));
}

TEST_F(Served, ADamagedChunkIsToldAndKeptAndEveryoneStays) {
    WorldFile::create(path, load_recipe("flat").source);
    ASSERT_EQ(karst_program({"run", path}, "set 900 9 0 brick\nset 0 9 0 brick").status, 0);
    serve("");
    const auto sql = [&] { return Database(path, SQLITE_OPEN_READWRITE, path); };
    sql().execute("UPDATE chunks SET data = x'0badc0de' WHERE x = 28");
    const auto ann = client(invite, "ann"), bo = client(invite, "bo");
    EXPECT_EQ(ask(*ann, "get 900 9 0")["material"], "air");
    bo->send("set 901 9 0 brick\n");
    EXPECT_THAT(bo->finish().err, HasSubstr("896,0,0,927,31,31 cannot be read"));
    EXPECT_EQ(ask(*ann, "fill 0 9 0 1 9 0 brick")["changed"], 1);
    EXPECT_EQ(ask(*ann, "save")["saved"], true);
    EXPECT_THAT(ann->finish().err, HasSubstr("cannot be read"));
    server->send("stop\n");
    const Outcome ended = server->finish();
    EXPECT_EQ(ended.status, 0);
    EXPECT_THAT(ended.err, AllOf(HasSubstr("896,0,0,927,31,31"), HasSubstr("karst check")));
    Database after = sql();
    EXPECT_TRUE(Statement(after, "SELECT 1 FROM chunks WHERE data = x'0badc0de'").step());
}

TEST_F(Served, TheHostCommandsItAndAWrongKeyIsRefused) {
    serve(stone_where("-y"));
    EXPECT_THAT(invite, HasPattern("^karst://127\\.0\\.0\\.1:[0-9]+/[0-9a-f]{96}$"));
    const auto run = [&](const std::string& to) {
        return karst_program({"run", to}, "get 0 0 0\nset 0 0 0 brick\n", home);
    };
    std::string wrong = invite;
    wrong.back() = wrong.back() == '0' ? '1' : '0';
    const Outcome refused = run(wrong);
    EXPECT_TRUE(refused.status == 2 && refused.out.empty());
    EXPECT_THAT(refused.err, HasSubstr("its key is wrong"));

    const Outcome looked = run(ask(*server, "invite look")["invite"]);
    EXPECT_EQ(looked.status, 2);
    EXPECT_THAT(looked.out + looked.err,
                AllOf(HasSubstr("air"), HasSubstr("<stdin>:2: this invite is for looking only")));

    const auto ann = client(invite, "Ann Lee");
    EXPECT_EQ(ask(*ann, "say good  morning #1")["said"], "good morning #1");
    EXPECT_THAT(ask(*server, "nonsense")["error"].get<std::string>(), HasSubstr("unknown command"));
    EXPECT_THAT(ask(*server, "say " + std::string(70000, 'a'))["error"].get<std::string>(),
                HasSubstr("longer than the limit"));
    EXPECT_EQ(ask(*server, "players")["players"], Json::parse(R"([{"name":"Ann Lee"}])"));
    const std::string renewed = ask(*server, "invite new")["invite"];
    EXPECT_EQ(run(invite).status, 2);
    EXPECT_EQ(run(renewed).status, 0);
    EXPECT_EQ(ask(*server, "kick ann lee")["kicked"], "ann lee");
    ann->send("set 1 0 0 brick\n");
    EXPECT_THAT(ann->finish().err, HasSubstr("has removed you"));
    server->send("stop\n");
    const Outcome ended = server->finish();
    EXPECT_EQ(ended.status, 0);
    EXPECT_THAT(ended.err,
                AllOf(HasSubstr("<Ann Lee> good morning"), HasSubstr("unknown command")));
    EXPECT_EQ(karst_program({"run", path}, "count 0 0 0 1 0 0").out, "{\"air\":1,\"brick\":1}\n");
}

TEST_F(Served, AFrozenClientHoldsNobodyUpAndFindsItsWayBack) {
    KARST_NEEDS_POSIX("signals");
    serve(stone_where("-y"));
    const auto ann = client(invite, "ann"), bo = client(invite, "bo");
    (void)ask(*bo, "set 0 0 0 brick");
    bo->signal(SIGSTOP);
    int edits = 0;
    ASSERT_TRUE(eventually([&] {
        edits += ask(*ann, "set " + std::to_string(edits + 1) + " 0 0 brick")["changed"].get<int>();
        return ask(*server, "players")["players"].size() == 1;
    }));
    EXPECT_GT(edits, 20);
    bo->signal(SIGCONT);
    EXPECT_EQ(ask(*bo, "undo")["changed"], 1);
    EXPECT_EQ(ask(*bo, "count 0 0 0 9999 0 0")["brick"], edits);
}

TEST_F(Served, WithItsInputClosedItServesOnAndReadsNoFileAsCommands) {
    KARST_NEEDS_POSIX("shell to close it with");
    WorldFile::create(path, recipe_from(stone_where("-y")).source);
    Process closed(
        {{"sh", "-c", R"(exec "$0" serve "$1" --listen 127.0.0.1:0 <&-)", KARST_PROGRAM, path}});
    EXPECT_EQ(ask(*client(closed.read_line().value(), "ann"), "set 0 0 0 brick")["changed"], 1);
    closed.signal(SIGTERM);
    const Outcome outcome = closed.finish();
    EXPECT_TRUE(outcome.status == 0 && outcome.out.empty()) << outcome.out;
}

TEST_F(Served, TheHostBansRevertsAndHasBackups) {
    serve(stone_where("-y"));
    const auto ann = client(invite, "Ann Lee");
    EXPECT_EQ(ask(*ann, "fill 0 0 0 4 0 0 brick")["changed"], 5);
    EXPECT_EQ(ask(*ann, "time 21")["hour"], 21);
    EXPECT_EQ(ask(*client(invite, "bo"), "time")["hour"], 21);
    const std::string copy = ask(*server, "backup")["file"];
    EXPECT_THAT(copy, HasPattern("w\\.backups.[-0-9]{10}T[-0-9]{8}Z\\.karst$"));
    EXPECT_EQ(ask(*server, "ban ann lee")["banned"], "ann lee");
    EXPECT_EQ(ask(*server, "bans")["bans"].size(), 1);
    EXPECT_THAT(ask(*server, "revert ann lee")["error"].get<std::string>(), HasSubstr("number"));
    EXPECT_EQ(ask(*server, "revert 10 0 ann lee"), Json::parse(R"({"edits":1,"changed":5})"));
    server->send("stop\n");
    EXPECT_EQ(server->finish().status, 0);
    EXPECT_EQ(karst_program({"run", path}, "count 0 0 0 4 0 0").out, "{\"air\":5}\n");
    EXPECT_EQ(karst_program({"run", copy}, "count 0 0 0 4 0 0").out, "{\"brick\":5}\n");
}

TEST_F(Served, OnANetworkItsLinkIsHttpsWithACertificateThatItKeeps) {
    std::filesystem::create_directory(folder / "site");
    home.push_back("KARST_SITE=" + folder / "site");
    EXPECT_THAT(karst_program({"serve", "flat", "--web"}, "stop\n", home).err,
                HasSubstr("the game's page is not here"));
    EXPECT_THAT(karst_program({"serve", "flat", "--cert", "a", "--key", "b"}, "stop\n", home).err,
                HasSubstr("add --web"));
    folder.write("site/index.html", "");
    std::set<std::string> fingerprints;
    for (int run = 0; run < 2; ++run) {
        Process host({{KARST_PROGRAM, "serve", "flat", "--web", "--listen", "0.0.0.0:0",
                       "--address", "127.0.0.1"},
                      home});
        EXPECT_THAT(host.read_line().value(), testing::StartsWith("karst://"));
        const std::string link = host.read_line().value();
        EXPECT_THAT(link, HasPattern("^https://127\\.0\\.0\\.1:[0-9]+/#join=[0-9a-f]{96}$"));
        EXPECT_EQ(ask(host, "invite")["link"], link);
        EXPECT_EQ(ask(*client(link, "ann"), "set 0 9 0 brick")["changed"], 1);
        host.send("stop\n");
        const std::string said = host.finish().err;
        EXPECT_THAT(said, HasSubstr("Browsers will warn"));
        fingerprints.insert(said.substr(said.find("fingerprint"), 110));
    }
    EXPECT_EQ(fingerprints.size(), 1);
}

using ServedPicture = GpuTest;

TEST_F(ServedPicture, ShowsTheHostsPicturesTheEditsAndAFriend) {
    const TempFolder folder;
    Image magenta(4, 4);
    std::ranges::fill(magenta.pixels, Color{255, 0, 255});
    folder.write("t.png", encode_png(magenta));
    TestWorld test(load_recipe(
        folder.write("r.toml", stone_where("-y") + "[materials.painted]\ntexture = 't.png'")));
    std::filesystem::remove(folder / "t.png");
    const Server server(test.world, {.listen = Address::loopback()});
    ThreadPool jobs(1);
    Client ann(server.invite(), jobs, {.name = "ann"});
    fill(ann, {-30, 0, -6}, {30, 20, -6}, "painted");
    const auto middle_is_wall = [&] {
        const Outcome outcome =
            karst_program({"shot", server.invite().text(), "--at", "0,1.2,0", "--look", "0,0",
                           "--view", "32", "--size", "64x64", "-o", folder / "s.png"},
                          "", {"XDG_CONFIG_HOME=" + folder / ""});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        const Color c = decode_png(contents(folder / "s.png"), 64, "", {}).at(32, 32);
        return c.r > 2 * c.g && c.b > 2 * c.g;
    };
    EXPECT_TRUE(middle_is_wall());
    ann.world().authority().remember({{0, 0, -3}});
    Client witness(server.invite(), jobs, {.view = 1});
    ASSERT_TRUE(eventually(
        [&] { return (void)witness.update(0), witness.friends().at(0).presence.feet.z == -3; }));
    EXPECT_FALSE(middle_is_wall());
}

}  // namespace
}  // namespace karst
