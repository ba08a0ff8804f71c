// Hosting, joining and playing together, as the menus drive it.
#include "native/play_session.hpp"
#include "app/game.hpp"
#include "net/party.hpp"

namespace karst {
namespace {

void move(PlaySession& play_session) {
    ASSERT_TRUE(eventually([&] { return play_session.is_ready_to_move(); })) << play_session.news();
    play_session.move();
}

TEST(PlaySession, AHostAndAFriendPlayTogetherAndEachGoesHomeWithTheirOwn) {
    const TempFolder folder;
    os::set_variable("XDG_CONFIG_HOME", (folder / "").c_str());
    ThreadPool jobs(1);
    const Settings settings{.view = 32};
    for (const char* name : {"ann.karst", "bo.karst"})
        WorldFile::create(folder / name, recipe_from(stone_where("-y") + "[[treasure]]").source);
    PlaySession ann(Home{folder / "ann.karst"}, jobs, settings, "Ann"),
        bo(Home{folder / "bo.karst"}, jobs, settings, "Bo");
    ann.world().authority().remember({{7.5, 0, 7.5}, {0, -90}});
    ann.host(false);
    move(ann);
    ASSERT_NE(ann.server(), nullptr);
    EXPECT_EQ(ann.server()->invite().address.host, "127.0.0.1");
    bo.join("a shopping list");
    EXPECT_THAT(bo.news(), HasSubstr("holds no invite"));
    bo.join(
        Invite{ann.server()->invite().address, random_key(), ann.server()->invite().host}.text());
    EXPECT_TRUE(eventually([&] { return !bo.is_ready_to_move() && !bo.is_joining(); }));
    EXPECT_THAT(bo.news(), HasSubstr("its key is wrong"));
    bo.join(ann.server()->invite().text());
    move(bo);
    {
        Game host(ann.world(), {.view = 32}, {}, ann.multiplayer()),
            guest(bo.world(), {.view = 32}, {}, bo.multiplayer());
        const auto play_until = [&](const std::function<bool()>& done) {
            EXPECT_TRUE(eventually([&] {
                (void)host.advance({}, 0.01, true);
                (void)guest.advance({}, 0.01);
                return done();
            }));
        };
        const std::size_t alone = guest.frame(70, 1).box_instances.size();
        for (const Action action : {Action::dig, Action::point, Action::throw_flare})
            host.act(action);
        EXPECT_EQ(ann.world().at({7, -1, 7}), Material::air);
        std::set<Sound> heard;
        play_until([&] {
            for (const Cue& cue : guest.sounds().take_cues()) heard.insert(cue.sound);
            return heard.contains(Sound::dig) && heard.contains(Sound::ping) &&
                   heard.contains(Sound::flare);
        });
        EXPECT_EQ(bo.world().at({7, -1, 7}), Material::air);
        EXPECT_GT(guest.frame(70, 1).box_instances.size(), alone + 30);
        guest.player().teleport(corner_of(TreasureMap(bo.world()).within({}, 64).at(0).voxel) +
                                Vec3(0.5, 0, 0.5));
        play_until(
            [&] { return host.hunt().score() == "1 of 10" && guest.hunt().score() == "1 of 10"; });
        EXPECT_EQ(host.messages().chat_log().lines().back().text, "Bo found treasure");
    }
    ann.go_home();
    move(ann);
    EXPECT_TRUE(ann.multiplayer() == nullptr && ann.world().at({7, -1, 7}) == Material::air &&
                ann.world().simulation().finds().size() == 1);
    EXPECT_EQ(ann.world().saved_player().value().feet, Vec3(7.5, 0, 7.5));
    EXPECT_TRUE(eventually(
        [&] { return bo.multiplayer()->problem().starts_with("the host has closed the world"); }));
    bo.go_home();
    move(bo);
    EXPECT_TRUE(bo.world().at({7, -1, 7}) != Material::air &&
                bo.world().simulation().finds().empty());
}

}  // namespace
}  // namespace karst
