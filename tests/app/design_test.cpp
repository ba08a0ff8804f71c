#include "app/game.hpp"
#include "support/support.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

TEST(Knobs, AreWrittenBackAndAllElseStaysAsItWas) {
    const std::string text =
        "\xef\xbb\xbf# é\r\n[fields]\r\n  depth=1_000 # é 5\r\nground = 'depth'\r\nrough = "
        "2.5e0\r\n\r\n[terrain]\r\n  density = 'y' # d\r\n";
    std::vector<Knob> knobs = find_knobs(text, "r");
    ASSERT_EQ(knobs.size(), 3);
    EXPECT_EQ(with_knobs(text, "r", knobs), text);
    knobs[0].value = -7;
    knobs[1].value = 3;
    knobs[2].value = 0.25;
    EXPECT_EQ(with_knobs(text, "r", knobs),
              "\xef\xbb\xbf# é\r\n[fields]\r\n  depth=-7 # é 5\r\nground = 'depth'\r\nrough = "
              "3.0\r\n\r\n[terrain]\r\n  threshold = 0.25\r\n  density = 'y' # d\r\n");
    EXPECT_EQ(
        with_knobs("terrain = { material = 'é', density = 'y' }\nfields = { depth = 1 }", "r",
                   knobs),
        "terrain = { material = 'é', threshold = 0.25, density = 'y' }\nfields = { depth = -7 }");
    EXPECT_EQ(with_knobs("terrain.density = 'y'\nterrain.threshold = 1", "r", knobs),
              "terrain.density = 'y'\nterrain.threshold = 0.25");
}

class Designing : public testing::Test {
protected:
    Designing() {
        save("level = 0 # metres");
        WorldFile::create(folder / "w.karst", load_recipe(recipe).source);
        world.emplace(folder / "w.karst", Access::write, jobs);
        game.emplace(*world, SceneOptions{.view = 96},
                     Designer(recipe, {}, world->recipe().source));
        settle();
    }
    void save(const std::string& fields, const std::string& first = "") {
        write_file(recipe, first + rock_where("level - y") + "[fields]\n" + fields + "\n");
    }
    /// Returns the chunks whose meshes changed, in order.
    std::vector<ChunkPos> settle() {
        std::vector<ChunkPos> order;
        int frames = 0;
        EXPECT_TRUE(eventually([&] {
            for (const MeshChange& change : game->advance({}, 0.2)) order.push_back(change.pos);
            return (frames = game->designer()->is_busy() ? 0 : frames + 1) > 3 &&
                   game->scene().is_complete();
        }));
        return order;
    }
    double ground() { return 99 - raycast(*world, {40, 99, 40}, {0, -1, 0}, 999).value().distance; }
    std::string name_at(VoxelPos p) { return world->materials()[world->at(p)].name; }

    TempFolder folder;
    std::string recipe = folder / "r.toml";
    ThreadPool jobs{1};
    std::optional<World> world;
    std::optional<Game> game;
};

TEST_F(Designing, SavingTheFileUpdatesTheWorldNearestFirstAndKeepsWhatWasBuilt) {
    world->apply({VoxelBox{{5, 9, 5}, {5, 9, 5}}, world->materials().require("brick", {})});
    world->apply({Sphere{{-9, -9, -9}, 3}, Material::air});
    settle();
    save("level = -2.0", "[materials.new_first]\n");
    const std::vector<ChunkPos> order = settle();
    EXPECT_NEAR(ground(), -2, 0.01);
    ASSERT_GT(order.size(), 30);
    EXPECT_LE(distance_squared(order.front(), {}), 2);
    EXPECT_GT(distance_squared(order.back(), {}), 8);
    EXPECT_TRUE(game->take_new_materials());

    game.reset();
    world.emplace(folder / "w.karst", Access::read, jobs);
    EXPECT_NEAR(ground(), -2, 0.01);
    EXPECT_EQ(name_at({5, 9, 5}), "brick");
    EXPECT_EQ(name_at({-9, -9, -9}), "air");
    EXPECT_EQ(name_at({-9, -1, -9}), "air");
}

TEST_F(Designing, AMistakeIsShownWhileTheLastGoodWorldStays) {
    save("level = 'oops'");
    settle();
    EXPECT_THAT(game->designer()->problem(), HasSubstr("r.toml:10: unknown name \"oops\""));
    EXPECT_NEAR(ground(), 0, 0.01);
    EXPECT_THAT(refusal([&] { game->designer()->write_back(); }), HasSubstr("has changes"));

    world->apply({VoxelBox{{5, 9, 5}, {5, 9, 5}}, world->materials().require("brick", {})});
    write_file(recipe, "[materials.stone]\n[terrain]\nmaterial = 'stone'\ndensity = '-y'");
    settle();
    EXPECT_THAT(game->designer()->problem(), HasSubstr("built in with \"brick\""));
    EXPECT_EQ(name_at({5, 9, 5}), "brick");

    save("level = 40");
    settle();
    EXPECT_EQ(game->designer()->problem(), "");
    EXPECT_NEAR(game->player().body.feet.y, 40, 0.01);
}

TEST_F(Designing, PlayGoesOnWhileAWorkerRebasesAndWhatIsDoneMeanwhileIsKept) {
    const Material brick = world->materials().require("brick", {});
    world->apply({VoxelBox{{5, 9, 5}, {5, 9, 5}}, brick});
    Designer& designer = *game->designer();
    designer.turn(0, -20);
    (void)game->advance({}, 0.2);
    ASSERT_TRUE(designer.is_busy());
    EXPECT_NEAR(ground(), 0, 0.01);

    // The one worker takes jobs in order, so it has rebased once this is done.
    TaskGroup(jobs).start("wait", Priority::urgent, [] {}).get();
    world->apply({VoxelBox{{95, 9, 5}, {95, 9, 5}}, brick});
    designer.turn(0, -7);
    (void)game->advance({}, 0.2);
    EXPECT_TRUE(designer.is_busy());
    settle();
    EXPECT_NEAR(ground(), -7, 0.01);
    EXPECT_EQ(name_at({5, 9, 5}), "brick");
    EXPECT_EQ(name_at({95, 9, 5}), "brick");
}

TEST_F(Designing, AMaterialThatComesBeforeTheWorkerHasReadItsChunkIsNoMistake) {
    (void)game->console().run("set 5 9 5 brick", {});
    std::promise<void> gate;
    jobs.submit("wait", Priority::urgent, [opened = gate.get_future().share()] { opened.wait(); });
    game->designer()->turn(0, -20);
    (void)game->advance({}, 0.2);
    (void)game->console().run("set 6 9 5 plaster", {});
    gate.set_value();
    settle();
    EXPECT_EQ(game->designer()->problem(), "");
    EXPECT_NEAR(ground(), -20, 0.01);
    EXPECT_EQ(name_at({6, 9, 5}), "plaster");
}

TEST_F(Designing, KnobsTurnTheWorldAndWearNoEditAway) {
    world->apply({Sphere{{0, -9, 20}, 3}, Material::air});
    const std::uint64_t before = hash_voxels(*world, VoxelBox{}.grown(30));
    Designer& designer = *game->designer();
    designer.turn(0, -20);
    settle();
    EXPECT_NEAR(ground(), -20, 0.01);
    EXPECT_FALSE(game->take_new_materials());
    designer.reset();
    settle();
    EXPECT_EQ(hash_voxels(*world, VoxelBox{}.grown(30)), before);

    designer.turn(0, 3);
    designer.turn(1, 0.5);
    designer.write_back();
    settle();
    EXPECT_NEAR(ground(), 2.5, 0.01);
    EXPECT_THAT(contents(recipe),
                AllOf(HasSubstr("level = 3 # metres\n"), HasSubstr("threshold = 0.5\n")));
}

}  // namespace
}  // namespace karst
