// What a host can do about a guest, and how sending backs off.
#include "net/party.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

TEST(Host, ABanOutlastsNewInvitesARestartAndANewName) {
    const TempFolder folder;
    const ServerOptions options{.keys = folder / "keys"};
    std::optional<Party> party(std::in_place, stone_where("-y"), options);
    ClientOptions rascal{.name = "The Rascal #1"};
    const auto attempt = [&] {
        return failure_of([&] { Client(party->server->invite(), party->jobs, rascal); });
    };
    {
        Client guest(party->server->invite(), party->jobs, rascal);
        fill(guest, {}, {}, "brick");
    }
    party->server->kick(rascal.name);
    party->server->ban(rascal.name);
    party->server->renew_invites();
    party.emplace(stone_where("-y"), options);
    EXPECT_THAT(party->server->bans(), testing::ElementsAre(rascal.name));
    rascal.name = "angel";
    EXPECT_THAT(attempt(), HasSubstr("has removed you"));
    EXPECT_THAT(refusal([&] { party->server->unban("angel"); }), HasSubstr("is banned"));
    party->server->unban("the rascal #1");
    EXPECT_EQ(attempt(), "");
}

TEST(Host, ABanShutsTheOldInviteToNewIdentitiesButNotToFriendsWhoHaveComeByIt) {
    const TempFolder folder;
    const ServerOptions options{.keys = folder / "keys"};
    std::optional<Party> party(std::in_place, stone_where("-y"), options);
    Invite old = party->server->invite(), look = party->server->invite(Server::Right::look);
    const ClientOptions ann{.name = "ann"}, bo{.name = "bo"};
    EXPECT_TRUE(Client(old, party->jobs, ann).may_edit() &&
                !Client(look, party->jobs, bo).may_edit());
    fill(*party->join("rascal"), {}, {}, "brick");
    party->server->ban("rascal");
    party.emplace(stone_where("-y"), options);
    old.address = look.address = party->server->invite().address;
    EXPECT_THAT(failure_of([&] { Client(old, party->jobs, {.name = "rascal in disguise"}); }),
                HasSubstr("has been replaced"));
    EXPECT_TRUE(Client(old, party->jobs, ann).may_edit() &&
                !Client(look, party->jobs, bo).may_edit());
    EXPECT_EQ(party->join("Rascal")->name(), "Rascal 2");
    party->server->renew_invites();
    EXPECT_THAT(failure_of([&] { Client(old, party->jobs, ann); }), HasSubstr("has been replaced"));
}

TEST(Host, EveryNameCanBeTypedAndMeansOnePlayer) {
    Party party(stone_where("-y"));
    fill(*party.join("Ann Lee"), {}, {}, "brick");
    party.server->kick("ann lee");
    EXPECT_EQ(party.join("Ann \u00a0 Lee")->name(), "Ann Lee 2");
    EXPECT_EQ(party.join("\u00a0")->name(), "player");
}

TEST(Host, TheKeysOfTheFirstReleaseAreKeptAndGainTheHostsOwn) {
    const TempFolder folder;
    const std::string build(32, '1'), look(32, '2'), half(32, '3');
    const Path path =
        folder.write("keys", "# Secret keys of Karst's. Whoever reads them can use them.\n" +
                                 build + "\n" + look + "\nkicked " + half + " " + half + "\n");
    const KeyFile keys = load_host_keys(path);
    EXPECT_EQ(to_hex(keys.keys.at(0)) + to_hex(keys.keys.at(1)) + to_hex(keys.kicked.at(0)),
              build + look + half + half);
    EXPECT_EQ(keys.keys.size(), 3);
    EXPECT_EQ(load_host_keys(path), keys);
}

TEST(Host, TakesBackWhatOneGuestDidAndLeavesTheOthersWork) {
    Party party(rock_where("-y"));
    const auto ann = party.join("ann", 64);
    const VoxelBox box = VoxelBox{}.grown(40);
    const auto hash = [&] { return ann->world().catch_up(box), hash_voxels(ann->world(), box); };
    fill(*ann, {0, 0, 0}, {9, 3, 0}, "brick");
    const auto before = hash();
    fill(*party.join("builder"), {60, 9, 0}, {60, 9, 0}, "brick");
    {
        const auto rascal = party.join("Rascal");
        for (const double x : {0, 3, 30})
            rascal->world().apply({Sphere{{x, 0, 0}, 6}, Material::air});
        fill(*rascal, {-5, -2, -5}, {5, 5, 5}, "clay");
        rascal->world().undo();
        // Theirs, then a friend's, then theirs again.
        fill(*rascal, {60, 9, 0}, {60, 9, 0}, "air");
        fill(*ann, {60, 9, 0}, {60, 9, 0}, "clay");
        fill(*rascal, {60, 9, 0}, {60, 9, 0}, "air");
        fill(*rascal, {0, 30, 0}, {2, 30, 0}, "clay");
    }
    fill(*ann, {1, 30, 0}, {1, 30, 0}, "brick");
    party.server->kick("rascal");
    EXPECT_THAT(party.server->builders(), testing::ElementsAre("ann", "builder", "Rascal"));
    EXPECT_EQ(party.server->revert("rascal", 7200, 3600).edits, 0);
    EXPECT_EQ(party.server->revert("rascal", 3600).edits, 8);
    EXPECT_EQ(material_at(*ann, {60, 9, 0}), "clay");
    EXPECT_EQ(party.server->revert("rascal", 3600).edits, 0);
    EXPECT_EQ(fill(*ann, {0, 30, 0}, {2, 30, 0}, "air"), 1);
    EXPECT_EQ(hash(), before);
    EXPECT_THAT(refusal([&] { party.server->revert("rascl", 60); }), HasSubstr("Rascal"));
}

TEST(EditJournal, KeepsToAStretchOfTimeAndOneWhoFloodsItLosesOnlyTheirOwn) {
    TestWorld test("-y");
    World& world = test.world;
    EditJournal journal(20'000);
    const auto place = [&](const char* name, int x, double time) {
        const History::Step step =
            world.editor().plan({VoxelBox{{x, 9, 0}, {x, 9, 0}}, Material{1}}, {}, nullptr);
        world.editor().commit(step, {});
        journal.record(name, {}, step, time);
    };
    for (int i = 0; i < 5; ++i) place("ann", i, i);
    for (int i = 5; i < 500; ++i) place("bo", i, i);
    const EditJournal::Reversal middle = journal.plan("ann", 1, 3, world);
    EXPECT_TRUE(middle.is_whole && middle.edits == 3 && voxels_changed(middle.step) == 3);
    EXPECT_FALSE(journal.plan("bo", 0, 500, world).is_whole);
    EXPECT_TRUE(journal.plan("bo", 490, 500, world).is_whole);
}

TEST(Backups, ComeAfterChangesAndThinOutToDays) {
    const TempFolder folder;
    WorldFile::create(folder / "cave.karst", recipe_from(stone_where("-y")).source);
    std::filesystem::create_directory(folder / "cave.backups");
    folder.write("cave.backups/mine.karst", "");
    for (int day = 1; day <= 9; ++day) {
        for (const int hour : {10, 11})
            folder.write(fmt::format("cave.backups/2001-01-0{}T{}-00-00Z.karst", day, hour), "");
    }
    const auto names = [&] {
        std::set<std::string> all;
        for (const auto& entry : std::filesystem::directory_iterator(folder / "cave.backups"))
            all.insert(entry.path().stem().string());
        return all;
    };
    ThreadPool jobs{ThreadPool::Cooperative{}};
    World world(folder / "cave.karst", Access::write, jobs);
    Backups backups(
        folder / "cave.karst", 3, jobs, [](const std::string& line) { ADD_FAILURE() << line; }, 0);
    ASSERT_TRUE(eventually([&] { return jobs.run_slice(0), names().size() < 19; }));
    const std::set<std::string> first = names();
    // The new one, the two before it, the last of five more days, and the user's own.
    EXPECT_EQ(first.size(), 9);
    EXPECT_THAT(first,
                testing::IsSupersetOf({"mine", "2001-01-09T10-00-00Z", "2001-01-04T11-00-00Z"}));
    jobs.run_slice(0);
    EXPECT_EQ(names(), first);
    world.apply({VoxelBox{}, Material{1}});
    world.save();
    backups.note_change();
    jobs.run_slice(0);
    EXPECT_EQ(World(folder / ("cave.backups/" + *std::next(names().rbegin()) + ".karst"),
                    Access::read, jobs)
                  .at({}),
              Material{1});
}

TEST(SendWindow, FillsAPathButKeepsItsQueueShort) {
    for (const auto& [bytes_a_second, round_trip] :
         {std::pair{125e3, 0.002}, {125e3, 0.1}, {30e3, 0.05}, {1e6, 0.03}}) {
        SendWindow window;
        std::deque<std::tuple<double, double, std::size_t>>
            flying;  // Acknowledged at, sent at, bytes.
        double now = 0, busy_until = 0, longest_queue = 0, delivered = 0;
        const auto send = [&, rate = bytes_a_second, delay = round_trip](std::size_t bytes) {
            window.send(bytes);
            busy_until = std::max(busy_until, now) + static_cast<double>(bytes) / rate;
            flying.emplace_back(busy_until + delay, now, bytes);
        };
        for (send(60); now < 20; flying.pop_front()) {
            const auto [at, sent_at, bytes] = flying.front();
            window.acknowledge(bytes, sent_at, now = at);
            delivered += static_cast<double>(bytes);
            while (window.in_flight() < window.size())
                send(SendWindow::packet_bytes(window.size()));
            if (now > 2) longest_queue = std::max(longest_queue, busy_until - now);
        }
        EXPECT_GT(delivered / now, 0.9 * bytes_a_second) << bytes_a_second << " " << round_trip;
        EXPECT_LT(longest_queue, 0.09) << bytes_a_second << " " << round_trip;
    }
}

}  // namespace
}  // namespace karst
