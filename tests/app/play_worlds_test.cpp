// The move from one world to the next, with a display that the test watches.
#include "native/play_worlds.hpp"

#include <sqlite3.h>
#include "native/worlds_page.hpp"
#include "support/studio.hpp"
#include "web/page_audio.hpp"

namespace karst {
namespace {

class Moving : public GpuTest, public Display, public Platform {
protected:
    Renderer& make_renderer(const MaterialTable& materials, std::uint32_t /*samples*/,
                            bool /*is_standalone*/) override {
        ++renderers_made;
        return renderer.emplace(*gpu, materials, PassOptions{});
    }
    FrameStats draw(const Frame& frame) override {
        pictures.push_back(renderer->snapshot(frame, extent).views[0]);
        return {};
    }
    /// In the first world it digs while the file is locked, so that the saving has to wait.
    bool play(PlayLoop& loop) override {
        played.push_back(loop.game().world().path().value().filename());
        if (played.size() > 1) return false;
        lock.emplace(uri_of(first), SQLITE_OPEN_READWRITE, "lock").execute("BEGIN IMMEDIATE");
        loop.game().world().apply({VoxelBox{{0, -1, 0}, {0, -1, 0}}, Material::air});
        session->make_home({second}, session->open(second, jobs));
        return true;
    }
    void show(LoadingScreen& screen) override {
        // The head turns away after the first frame.
        draw(screen.frame({Camera::looking({}, {pictures.empty() ? 30.0 : 210.0, 0}, 70, 1)}));
        if (pictures.size() == 2) lock.reset();
    }
    void TearDown() override {
        renderer.reset();
        GpuTest::TearDown();
    }

    TempFolder folder;
    const Path first = folder / "first.karst", second = folder / "second.karst";
    ThreadPool jobs{1};
    std::optional<PlaySession> session;
    std::optional<Database> lock;
    std::optional<VulkanRenderer> renderer;
    std::vector<Image> pictures;
    std::vector<Path> played;
    int renderers_made = 0;
};

TEST_F(Moving, FramesGoOnWhileOneWorldIsSavedAndTheNextIsOpened) {
    for (const Path& path : {first, second})
        WorldFile::create(path, recipe_from(stone_where("-y")).source);
    const Settings settings{.view = 32};
    session.emplace(Home{first}, jobs, settings, "Ann");
    PageAudio audio;
    PlayContext context(settings, folder / "settings.toml", audio, audio, *this);
    play_worlds(*this, context, *session, false);

    EXPECT_THAT(played, testing::ElementsAre(first.filename(), second.filename()));
    EXPECT_EQ(renderers_made, 1);
    EXPECT_EQ(World(first, Access::read, jobs).at({0, -1, 0}), Material::air);
    ASSERT_GE(pictures.size(), 2);
    const auto lit = [](const Image& picture) {
        return std::ranges::count_if(picture.pixels, [](Color pixel) { return pixel.g > 30; });
    };
    EXPECT_THAT(lit(pictures[0]), AllOf(testing::Gt(100), testing::Lt(2000)));
    EXPECT_EQ(lit(pictures[1]), 0);
}

TEST(WorldsPage, LeavesItsFilesToTheWorkers) {
    KARST_NEEDS_POSIX("the font that places its buttons");
    const TempFolder folder;
    os::set_variable("XDG_DATA_HOME", (folder / "").c_str());
    const Path worlds = data_folder("worlds");
    WorldFile::create(worlds / "own.karst", recipe_from(stone_where("-y")).source);
    ThreadPool jobs{ThreadPool::Cooperative{}};
    PlaySession session(Home{worlds / "own.karst"}, jobs, {}, "Ann");
    Panels panels(session.world().materials(), 0.8F);
    WorldsPage page(session);
    const auto click = [&](glm::vec2 at) {
        jobs.run_slice(60);
        page.advance();
        for (const bool is_pressed : {false, false, false, true, false}) {
            Panels::begin({768, 400}, 0.01, at, is_pressed, 0);
            EXPECT_TRUE(page.draw(panels));
            (void)Panels::end();
        }
    };
    session.world().apply({VoxelBox{{0, -1, 0}, {0, -1, 0}}, Material::air});
    click({332, 136});  // "Copy".
    EXPECT_EQ(list_worlds(worlds).size(), 1);
    click({572, 76});  // "Make a new world".
    EXPECT_EQ(World(worlds / "own copy.karst", Access::read, jobs).at({0, -1, 0}), Material::air);
    EXPECT_FALSE(session.is_ready_to_move());
    jobs.run_slice(60);
    page.advance();
    ASSERT_TRUE(session.is_ready_to_move());
    session.move();
    EXPECT_EQ(session.world().recipe().source.name, "karst");
}

}  // namespace
}  // namespace karst
