// What clients see of a served world and of each other.
#include "net/key_file.hpp"
#include "net/party.hpp"
#include "net/sockets/enet_transport.hpp"
#include "store/chunk_codec.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

const VoxelBox yard = VoxelBox{}.grown(24);

Edit random_edit(Random& random, const MaterialTable& materials) {
    const VoxelPos p{random.integer(-5, 4), random.integer(-5, 4), random.integer(-5, 4)};
    Edit edit{Sphere{corner_of(p) + random.real(), random.real(0.5, 4)},
              static_cast<Material>(random.next() % materials.size()),
              static_cast<Edit::Mode>(random.integer(0, 6)),
              corner_of(p),
              {0, 1, 0},
              stain_of({static_cast<std::uint8_t>(random.next()), 0, 0})};
    if (edit.mode == Edit::Mode::smooth || edit.mode == Edit::Mode::flatten)
        edit.material = Material::air;
    if (edit.mode != Edit::Mode::blast && random.real() < 0.3)
        edit.region = VoxelBox{p, p.moved(random.integer(0, 3), 0, 1)};
    return edit;
}

TEST(Sharing, GuessesShowAtOnceAndAllEndWithTheServersWorldThroughABadNetwork) {
    for (const auto recipe : {stone_where, rock_where}) {
        Party party(recipe("2 * perlin(x / 5, z / 5) - y"));
        const Relay relay(party.server->invite(), {0.15, 0.04, 0.1});
        std::vector<std::future<std::unique_ptr<Client>>> joining(3);
        for (auto& one : joining)
            one = std::async([&] {
                return std::make_unique<Client>(relay.invite(), party.jobs,
                                                ClientOptions{.view = 64});
            });
        std::vector<std::unique_ptr<Client>> clients;
        for (auto& one : joining) clients.push_back(one.get());
        EXPECT_EQ(fill(*clients[0], {0, 9, 0}, {1, 9, 0}, "brick", Answer::predicted), 2);
        EXPECT_NE(clients[0]->world().at({0, 9, 0}), Material::air);

        Random random(3);
        for (int i = 0; i < 240; ++i) {
            World& world = clients[i % 3]->world();
            const double roll = random.real();
            if (i % 16 < 3)
                roll < 0.5 ? world.authority().begin_stroke() : world.authority().end_stroke();
            roll < 0.15  ? world.undo(Answer::predicted)
            : roll < 0.2 ? world.redo(Answer::predicted)
                         : world.apply(random_edit(random, world.materials()), Answer::predicted);
            (void)clients[i % 3]->update(0.03);
            // Spreads the edits over many of the network's round trips.
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        const auto update_all = [&] {
            std::size_t unanswered = 0;
            for (const auto& client : clients) {
                (void)client->update(1);
                unanswered += client->unanswered();
            }
            return unanswered == 0;
        };
        ASSERT_TRUE(eventually(update_all));
        const std::uint64_t truth = hash_voxels(party.test.world, yard);
        for (const auto& client : clients)
            EXPECT_TRUE(eventually(
                [&] { return update_all() && hash_voxels(client->world(), yard) == truth; }));
        const auto late = party.join("late", 64);
        EXPECT_EQ(hash_voxels(late->world(), yard), truth);
        for (const ChunkPos pos : party.test.world.chunks().edited()) {
            const MaterialTable& materials = party.test.world.materials();
            EXPECT_TRUE(
                decode_chunk(encode_chunk(*party.test.world.chunk(pos), materials), materials));
        }
    }
}

TEST(Sharing, OnePlayersEditsAndUndoingAreThoseOfAWorldOfTheirOwn) {
    Party party(rock_where("-y"));
    TestWorld alone(recipe_from(rock_where("-y")));
    const auto client = party.join("ann");
    Random random(5);
    for (int i = 0; i < 150; ++i) {
        const Edit edit = random_edit(random, alone.world.materials());
        const double roll = random.real();
        const auto act = [&](World& world) {
            return roll < 0.3 ? world.undo() : roll < 0.45 ? world.redo() : world.apply(edit);
        };
        ASSERT_EQ(act(client->world()), act(alone.world)) << i;
    }
    client->world().catch_up(yard);
    EXPECT_EQ(hash_voxels(client->world(), yard), hash_voxels(alone.world, yard));
}

TEST(Sharing, UndoTakesBackOnlyYourOwnEdits) {
    Party party(stone_where("-y"));
    const auto ann = party.join("ann"), bo = party.join("bo");
    fill(*ann, {0, 0, 0}, {4, 0, 0}, "brick");
    EXPECT_EQ(bo->world().undo(), 0);
    fill(*bo, {0, 0, 0}, {1, 0, 0}, "stone");
    fill(*bo, {1, 0, 0}, {1, 0, 0}, "brick");
    bo->world().apply({.region = VoxelBox{{2, 0, 0}, {2, 0, 0}},
                       .mode = Edit::Mode::stain,
                       .stain = stain_of({9, 9, 9})});
    {
        const auto gone = party.join("gone");
        for (const char* material : {"air", "brick"}) fill(*gone, {4, 0, 0}, {4, 0, 0}, material);
    }
    EXPECT_EQ(ann->world().undo(), 2);
    std::string row;
    for (int x = 0; x < 4; ++x) row += material_at(*bo, {x, 0, 0}) + " ";
    EXPECT_EQ(row, "stone brick air air ");
    EXPECT_EQ(bo->world().stain_at({2, 0, 0}), Stain::none);
    fill(*bo, {3, 0, 0}, {3, 0, 0}, "stone");
    EXPECT_EQ(ann->world().redo(), 1);
    EXPECT_EQ(material_at(*ann, {3, 0, 0}), "stone");
}

TEST(Sharing, LargeEditsThatOthersOvertakeCountEachVoxelOnce) {
    Party party(stone_where("-y"));
    const auto ann = party.join("ann"), bo = party.join("bo");
    const VoxelBox site{{0, 0, 0}, {159, 95, 159}};
    auto large = std::async([&] { return fill(*ann, site.min, site.max, "brick"); });
    std::int64_t small = 0;
    for (int i = 0; !is_ready(large); ++i)
        small += fill(*bo, {i % 20, 0, i / 20}, {i % 20, 0, i / 20}, "brick");
    const std::int64_t made = large.get();
    EXPECT_EQ(made + small, site.volume());
    auto undone = std::async([&] { return ann->world().undo(); });
    std::int64_t dug = 0;
    for (int i = 0; !is_ready(undone); ++i)
        dug += fill(*bo, {i % 20, 9, i / 20}, {i % 20, 9, i / 20}, "air");
    EXPECT_EQ(undone.get() + dug, made);
    bo->world().catch_up(site);
    EXPECT_EQ(count_voxels(bo->world(), site)[0] + small, site.volume());
}

/// It stands for a thread that loses its core just as it comes to count.
struct SlowToCount final : Transport {
    [[nodiscard]] std::uint64_t bytes_received() const override {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        return passed;
    }
    void service(const std::function<void(const Event&)>& handle) override {
        udp.service([&](const Event& event) { passed += event.bytes.size(), handle(event); });
    }
    [[nodiscard]] std::uint16_t port() const override { return udp.port(); }
    [[nodiscard]] LinkRef connect(const Address& address) override { return udp.connect(address); }
    void transmit() override { udp.transmit(); }
    void wait(double seconds) override { udp.wait(seconds); }
    void wake() const override { udp.wake(); }
    [[nodiscard]] bool is_closing() const override { return udp.is_closing(); }

    EnetTransport udp;
    std::uint64_t passed = 0;
};

TEST(Sharing, TheBytesOfAnAnswerAreCountedByTheTimeItIsSeen) {
    Party party(stone_where("-y"));
    Client ann(party.server.value().invite(), party.jobs,
               {.transport = [](const auto&, auto) { return std::make_unique<SlowToCount>(); }});
    std::uint64_t before = 0;
    for (int x = 0; x < 4; ++x) {
        fill(ann, {x, 9, 0}, {x, 9, 0}, "brick");
        const std::uint64_t counted = ann.bytes_received();
        EXPECT_GT(counted, before);
        std::this_thread::sleep_for(std::chrono::milliseconds(60));
        before = ann.bytes_received();
    }
}

TEST(Sharing, ALateJoinerGetsEditsAndNoTerrainNearestFirstAndTheRestOnApproach) {
    Party party(rock_where("perlin(x / 3, y / 3, z / 3) - y / 20"));
    const auto builder = party.join("builder");
    for (const int x : {900, 500, 300, 100, 400, 200, 5000, 0})
        fill(*builder, {x, 1, 9}, {x, 1, 9}, "brick");
    const auto late = party.join("late", 1000);
    const Material brick = late->world().materials().require("brick", {});
    EXPECT_EQ(late->world().at({0, 1, 9}), brick);
    const auto has = [&](int x) { return late->world().at({x, 1, 9}) == brick; };
    EXPECT_TRUE(eventually([&] {
        (void)late->update(0);
        EXPECT_TRUE(std::ranges::is_partitioned(std::array{100, 200, 300, 400, 500, 900}, has));
        return has(900);
    }));
    EXPECT_NE(late->world().at({5000, 1, 9}), brick);
    // One chunk of this terrain alone would take more.
    EXPECT_LT(late->bytes_received(), 8000);
    late->show({.feet = {4500, 0, 0}});
    EXPECT_TRUE(eventually([&] {
        return (void)late->update(0), late->world().at({5000, 1, 9}) == brick;
    }));
}

TEST(Sharing, FriendsAreSeenAndHeard) {
    Party party(stone_where("-y"));
    const auto ann = party.join("ann", 32),
               twin = party.join(" \x1b[2JAnn'; DROP TABLE players;", 32),
               other = party.join("ANN");
    EXPECT_EQ(twin->name(), "[2JAnn'; DROP TABLE players;");
    EXPECT_EQ(other->name(), "ANN 2");
    const Presence shown{{1e9, 2, 3},
                         Pose::looking({1e9, 3.2, 3}, {100, -20}),
                         {std::nullopt, Pose::looking({1e9 + 0.4, 3, 3}, {5, 80})},
                         true};
    ann->show(shown);
    ann->tell(Chat{"héllo\n%s"}, Answer::predicted);
    ann->tell(Pointing{{1, 2, 3}}, Answer::predicted);
    ann->tell(FlareThrow{{0, 1, 0}, {9, 0, 0}, {7, 0, 0}, {1, 2, 3}}, Answer::confirmed);
    std::vector<News> news;
    ASSERT_TRUE(eventually([&] {
        std::ranges::copy_if(twin->update(0.01), std::back_inserter(news),
                             [](const News& n) { return n.who == "ann"; });
        return news.size() == 3 && twin->friends()[0].presence.lamp;
    }));
    EXPECT_EQ(std::get<Chat>(news[0].what).text, "héllo %s");
    EXPECT_EQ(std::get<Pointing>(news[1].what).position, Vec3(1, 2, 3));
    const Presence seen = twin->friends()[0].presence;
    EXPECT_LT(glm::distance(seen.head.at({0.3, 0.3, -1}), shown.head.at({0.3, 0.3, -1})), 0.02);
    EXPECT_LT(
        glm::distance(seen.hands[1].value().at({0, 0, -1}), shown.hands[1].value().at({0, 0, -1})),
        0.02);
    EXPECT_FALSE(seen.hands[0]);
    EXPECT_EQ(std::get<FlareThrow>(party.join("late", 32)->update(0).at(0).what).from,
              Vec3(7, 0, 0));
}

TEST(Sharing, TheHourIsTheServersHoweverLongAWindowIsHidden) {
    Party party(stone_where("-y") + "[atmosphere]\nday = 60\n");
    const auto hidden = party.join("ann", 32), script = party.join("bo");
    const auto hour = [](Client& client) { return client.world().simulation().hour(); };
    Authority& server = script->world().authority();
    server.wait(server.set_hour(20));
    EXPECT_NEAR(hour(*script), 20, 1);
    // Its own sky does not turn, as it draws no frames.
    EXPECT_TRUE(eventually([&] { return (void)hidden->update(0), hour(*hidden) > 20.3; }));
    Client looker(party.server->invite(Server::Right::look), party.jobs, {});
    EXPECT_THAT(
        refusal([&] { looker.world().authority().wait(looker.world().authority().set_hour(1)); }),
        HasSubstr("for looking only"));
}

TEST(Sharing, ADroppedClientComesBackToItsSeatAndLosesNothing) {
    Party party(stone_where("-y"));
    Relay relay(party.server->invite(), {});
    Client ann(relay.invite(), party.jobs, {.name = "ann", .view = 64});
    const auto bo = party.join("bo");
    fill(ann, {0, 0, 0}, {0, 0, 0}, "brick");
    ann.world().authority().remember({{40, 0, 40}});
    relay.set_cut(true);
    party.server->renew_invites();
    fill(ann, {1, 0, 0}, {1, 0, 0}, "brick", Answer::predicted);
    fill(*bo, {2, 0, 0}, {2, 0, 0}, "brick");
    // The others are not held up meanwhile.
    ASSERT_TRUE(eventually([&] {
        return material_at(*bo, {1, 0, 0}) == "air" && !ann.problem().empty();
    }));
    relay.set_cut(false);
    ASSERT_TRUE(eventually([&] {
        return (void)ann.update(1),
               ann.unanswered() == 0 && ann.world().at({2, 0, 0}) != Material::air;
    }));
    EXPECT_EQ(ann.name(), "ann");
    EXPECT_EQ(material_at(*bo, {1, 0, 0}), "brick");
    EXPECT_TRUE(eventually(
        [&] { return (void)bo->update(0), bo->friends().at(0).presence.feet == Vec3(40, 0, 40); }));
    EXPECT_EQ(ann.world().undo() + ann.world().undo() + ann.world().undo(), 2);
}

TEST(Sharing, AfterARestartAClientHasTheServersWorldAndKnowsWhatMayBeLost) {
    const TempFolder folder;
    std::optional<Party> party(std::in_place, stone_where("-y"),
                               ServerOptions{.keys = folder / "keys"});
    ThreadPool jobs(1);
    const Invite invite = party->server->invite();
    Relay relay(invite, {});
    Client ann(relay.invite(), jobs, {.view = 64});
    fill(ann, {0, 0, 0}, {0, 0, 0}, "brick");
    relay.set_cut(true);
    fill(ann, {1, 0, 0}, {1, 0, 0}, "brick", Answer::predicted);
    party.reset();
    relay.set_cut(false);
    TestWorld afresh("-y");
    const Server again(afresh.world, {.listen = invite.address, .keys = folder / "keys"});
    EXPECT_EQ(material_at(ann, {0, 0, 0}) + material_at(ann, {1, 0, 0}), "airair");
    EXPECT_THAT(std::get<Notice>(ann.update(0).back().what).text, HasSubstr("may or may not"));
    EXPECT_THAT(failure_of([&] { ann.world().save(); }), HasSubstr("may have lost edits"));
}

TEST(Sharing, KeysAreTheirOwnersAlone) {
    KARST_NEEDS_POSIX("such permissions");
    const TempFolder folder;
    (void)load_host_keys(folder / "keys");
    EXPECT_EQ(
        std::filesystem::status(folder / "keys").permissions() & std::filesystem::perms::group_all,
        std::filesystem::perms::none);
}

TEST(InterpolationBuffer, MovesEvenlyThroughJitterAndLoss) {
    Random random(1);
    std::multimap<double, PoseSnapshot> due;
    for (int i = 0; i < 300; ++i) {
        // The friend's clock wraps round on the way.
        const auto stamp = static_cast<std::uint16_t>(62'000 + i * 33);
        if (i % 10 != 7)
            due.emplace(i * 0.033 + random.real(0, 0.03),
                        PoseSnapshot{std::bit_cast<decltype(PoseSnapshot::time)>(stamp),
                                     {.feet = {4 * i * 0.033, 0, 0}}});
    }
    InterpolationBuffer poses({});
    double last = 0;
    for (int frame = 0; frame < 850; ++frame) {
        const double now = frame / 90.0;
        for (; due.begin()->first <= now; due.erase(due.begin())) poses.add(due.begin()->second);
        poses.advance(1 / 90.0);
        const double x = poses.now().feet.x, speed = (x - std::exchange(last, x)) * 90;
        ASSERT_TRUE(now < 1 || (std::abs(speed - 4) < 0.4 && 4 * now - x < 4 * 0.2))
            << now << " " << speed;
    }
}

TEST(InterestManager, KeepsToItsBudgetFavoursTheNearAndForgetsNobody) {
    InterestManager crowd;
    std::array<int, 100> heard{};
    for (int tick = 0; tick < 90; ++tick) {
        for (SeatId seat = 0; seat < 100; ++seat)
            crowd.see(seat, {{}, {.feet = {seat * 3.0, 0, tick}}});
        const std::string packet = crowd.packet_for(0);
        EXPECT_LE(packet.size(), InterestManager::packet_bytes);
        for (const PlayerSnapshot& one : read_rows(packet).snapshots) ++heard.at(one.seat);
    }
    EXPECT_TRUE(heard[0] == 0 && heard[1] == 90 && heard[99] > 5 && heard[99] < 30)
        << heard[1] << " " << heard[99];
}

}  // namespace
}  // namespace karst
