// The browser's shell, natively, through the calls that the page makes.
#include "support/gl_test.hpp"
#include "web/page_server.hpp"

namespace karst {
namespace {

class Page : public GlTest {
protected:
    using Json = nlohmann::json;

    void TearDown() override {
        server.reset();
        GlTest::TearDown();
    }

    Json call(const char* name, const Json& given = Json::object()) {
        return Json::parse(server->answer(Json{name, given}.dump()));
    }
    void open() {
        call(
            "loadSettings",
            {{"path", folder.write("settings.toml", "vr_standalone = true\nview = 32\nmsaa = 1")}});
        call("create", {{"preset", "flat"}, {"path", folder / "w.karst"}});
        ASSERT_FALSE(
            call("open", {{"path", folder / "w.karst"}, {"threads", 0}}).contains("error"));
        ASSERT_TRUE(eventually([&] { return frame()["loaded"] == 1; }));
    }
    /// With no room to draw in.
    Json frame(const Json& changes = Json::object()) {
        Json given = Json::parse(
            R"({"seconds": 0.1, "period": 0.02, "steers": true, "paused": false, "storage": true, "presses": [],
            "motion": [0, 0], "axes": [0, 0, 0, 0], "target": {"kind": "screen", "framebuffer": 0, "viewports": []}})");
        given.update(changes);
        Json news = call("frame", given).at("result");
        call("work", {{"seconds", 0.005}});
        return news;
    }
    Json run(const char* command, const Json& changes = Json::object()) {
        call("run", {{"command", command}});
        return answer(changes);
    }
    Json answer(const Json& changes = Json::object()) {
        Json answers;
        EXPECT_TRUE(eventually([&] { return !(answers = frame(changes)["answers"]).empty(); }));
        return answers[0].contains("result") ? Json::parse(answers[0]["result"].get<std::string>())
                                             : answers[0];
    }

    /// After the mouse has moved so many counts down.
    static Json press(const char* name, bool touch, bool down, double counts = 0) {
        return {{"name", name}, {"touch", touch}, {"down", down}, {"motion", {0, counts}}};
    }

    TempFolder folder;
    std::optional<PageServer> server{std::in_place};
};

TEST_F(Page, KeysAndTouchPlay) {
    open();
    run("tp 0.5 0 0.5");
    frame({{"presses", {press("W", false, true)}}, {"motion", {0, 500}}});
    frame();
    frame({{"presses",
            {press("W", false, false), press("dig", true, true), press("dig", true, false)}}});
    const Json feet = run("where")["position"];
    EXPECT_GT(std::hypot(feet[0].get<double>() - 0.5, feet[2].get<double>() - 0.5), 0.5);
    EXPECT_EQ(run("count -9 -1 -9 9 -1 9")["air"], 1);
    EXPECT_EQ(frame({{"presses", {press("Escape", false, true)}}})["actions"],
              Json::array({"menu"}));
}

TEST_F(Page, AClickActsWhereThePlayerPointedAtThatMomentOfTheFrame) {
    open();
    run("tp 0.5 0 0.5");
    frame({{"presses", {press("Mouse left", false, true, 750), press("Mouse left", false, false)}},
           {"motion", {0, -750}}});
    EXPECT_EQ(run("get 0 -1 0")["material"], "air");
}

TEST_F(Page, SaveAnswersOnlyOnceTheBrowserHasStoredTheFile) {
    open();
    call("run", {{"command", "save"}});
    for (int i = 0; i < 10; ++i) EXPECT_EQ(frame({{"storage", false}})["answers"], Json::array());
    EXPECT_EQ(frame()["answers"][0]["result"], R"({"saved":true})");
    const Json full = {{"storage", {{"cause", "it is full"}, {"remedy", "make room"}}}};
    EXPECT_THAT(frame(full)["hud"]["failure"].get<std::string>(), HasSubstr("it is full"));
    EXPECT_EQ(run("save", full)["error"]["cause"], "it is full");
}

TEST_F(Page, ARecipeFromALinkReadsNoFileAndAnEditedOneKeepsTheWorldsSeed) {
    const std::string base = folder.write("base.toml", stone_where("-y"));
    EXPECT_EQ(call("create", {{"recipe", "extends = '" + base + "'"},
                              {"path", folder / "a.karst"}})["error"]["line"],
              1);
    EXPECT_THAT(call("create", {{"preset", base}, {"path", folder / "a.karst"}})["error"]["cause"]
                    .get<std::string>(),
                HasSubstr("no preset"));

    call("open", {{"recipe", "seed = 1\n" + stone_where("-y")},
                  {"seed", "-9007199254740993"},
                  {"threads", 0}});
    const auto seed_after = [&](const std::string& text) {
        call("changeRecipe", {{"text", text}, {"applies", true}});
        return answer()["seed"];
    };
    EXPECT_EQ(seed_after("seed = 1\n" + stone_where("4 - y")), "-9007199254740993");
    EXPECT_EQ(seed_after("seed = 2\n" + stone_where("4 - y")), "2");
}

}  // namespace
}  // namespace karst
