// With a cooperative pool nothing happens between slices. So these tests show both that Karst runs
// with no threads, and that a frame does none of the workers' work and waits for none of it.
#include "app/game.hpp"
#include "exchange/import.hpp"
#include "formats/exact_model.hpp"
#include "formats/png.hpp"
#include "game/spawn.hpp"
#include "net/client/client.hpp"
#include "net/server/server.hpp"
#include "support/memory_transport.hpp"
#include "support/support.hpp"
#include "world/queries.hpp"
#include "world/rescue.hpp"

namespace karst {
namespace {

class Threadless : public testing::Test {
protected:
    /// Plays frames, with a slice after each, until `is_done` holds. No frame may load a chunk.
    void play_until(Game& game, const std::function<bool()>& is_done,
                    const Movement& movement = {}) {
        ASSERT_TRUE(eventually([&] {
            const std::uint64_t loads = game.world().chunks().loads();
            (void)game.advance(movement, 0.05);
            (void)game.frame(70, 1);
            EXPECT_EQ(game.world().chunks().loads(), loads);
            jobs.run_slice(0.004);
            return is_done() || HasFailure();
        }));
    }

    TempFolder folder;
    ThreadPool jobs{ThreadPool::Cooperative{}};
};

TEST_F(Threadless, AWorldIsLoadedEditedAndSaved) {
    const Path path = folder / "w.karst";
    const VoxelBox box{{-40, -40, -40}, {40, 40, 40}};
    const Recipe recipe = load_recipe("hills");
    const Edit crater{Sphere{{}, 20}, Material::air};
    WorldFile::create(path, recipe.source);
    World world(path, Access::write, jobs);
    Scene scene(world, {.view = 64});
    EXPECT_THAT(scene.update({}), testing::IsEmpty());
    scene.load({}, [](const std::vector<MeshChange>&) {});
    EXPECT_GT(scene.stats().triangles, 1000U);
    EXPECT_GT(world.apply(crater), 1000);
    scene.load({}, [](const std::vector<MeshChange>&) {});
    EXPECT_GT(scene.stats().remeshed, 0U);
    EXPECT_TRUE(world.save());

    TestWorld threaded(recipe);
    threaded.world.apply(crater);
    EXPECT_EQ(hash_voxels(World(path, Access::read, threaded.jobs), box),
              hash_voxels(threaded.world, box));
}

TEST_F(Threadless, JobsTakeSmallStepsToTheSameMeshesAsThreadsMake) {
    World world(load_recipe("hills"), jobs);
    Scene scene(world, {.view = 400, .detail = 64});
    const Viewer viewer{{0, 40, 0}};
    std::uint64_t most_loads = 0;
    do {
        (void)scene.update(viewer);
        for (int job = 0; job < 16; ++job) {
            const std::uint64_t before = world.chunks().loads();
            jobs.run_slice(0);
            most_loads = std::max(most_loads, world.chunks().loads() - before);
        }
    } while (!scene.is_complete());
    EXPECT_EQ(most_loads, 1U);

    TestWorld threaded(load_recipe("hills"));
    Scene wanted(threaded.world, {.view = 400, .detail = 64});
    wanted.load(viewer, [](const std::vector<MeshChange>&) {});
    EXPECT_EQ(scene.stats().triangles, wanted.stats().triangles);
}

TEST_F(Threadless, AChangeOfRecipeIsSavedWithItsEditsByALaterSlice) {
    const Path path = folder / "w.karst";
    WorldFile::create(path, recipe_from(stone_where("-y")).source);
    World world(path, Access::write, jobs);
    const Material brick = world.materials().find("brick").value();
    world.apply({VoxelBox{{0, 9, 0}, {0, 9, 0}}, brick});
    const auto saved = [&] {
        const World copy(path, Access::read, jobs);
        return std::pair(copy.at({1, 3, 1}) != Material::air, copy.at({0, 9, 0}) == brick);
    };
    world.change_recipe(recipe_from(stone_where("5 - y")));
    EXPECT_NE(world.at({1, 3, 1}), Material::air);
    EXPECT_EQ(saved(), std::pair(false, false));
    EXPECT_TRUE(eventually([&] { return jobs.run_slice(0), saved().first; }));
    EXPECT_EQ(saved(), std::pair(true, true));
}

TEST_F(Threadless, EditsAreRebasedInSlicesAsTheyAreAtAStretch) {
    const auto slope = [] { return recipe_from(stone_where("x / 9 - y")); };
    const VoxelBox box{{-70, -30, -70}, {70, 30, 70}};
    World world(recipe_from(stone_where("-y")), jobs);
    TestWorld twin(recipe_from(stone_where("-y")));
    for (World* one : {&world, &twin.world}) {
        one->apply({VoxelBox{{-70, -2, -70}, {70, 2, 70}}, one->materials().find("brick").value()});
        one->apply({Sphere{{}, 20}, Material::air});
    }
    twin.world.change_recipe(slope());
    Game game(world, {.view = 32});
    play_until(game, [&] { return game.scene().is_complete(); });

    const Reply is_changed = game.change_recipe(slope);
    std::size_t slices = 0;
    for (; slices < 100'000 && !is_changed(); ++slices) jobs.run_slice(0);
    EXPECT_GE(slices, 2 * world.chunks().edited().size());
    EXPECT_EQ(hash_voxels(world, box), hash_voxels(twin.world, box));
}

TEST_F(Threadless, AChangeOfRecipeThatCannotBeSavedIsRescued) {
    KARST_NEEDS_POSIX("deleting of open files");
    const Path path = folder / "w.karst";
    WorldFile::create(path, recipe_from(stone_where("-y")).source);
    World world(path, Access::write, jobs);
    std::filesystem::remove(path);
    world.change_recipe(recipe_from(stone_where("5 - y")));
    EXPECT_THROW(save_or_rescue(world), Error);
    EXPECT_NE(World(folder / "w-rescued.karst", Access::read, jobs).at({1, 3, 1}), Material::air);
}

TEST_F(Threadless, ACancelledWorldIsStillRescued) {
    KARST_NEEDS_POSIX("deleting of open files");
    const Path path = folder / "w.karst";
    WorldFile::create(path, recipe_from(stone_where("-y")).source);
    bool is_cancelled = false;
    World world(path, Access::write, jobs, {.progress = [&](std::string_view, double) {
                    if (is_cancelled) throw Error({}, "interrupted", "run it again");
                }});
    world.apply({VoxelBox{{0, -1, 0}, {40, -1, 0}}, Material::air});
    std::filesystem::remove(path);
    is_cancelled = true;
    EXPECT_THROW(save_or_rescue(world), Error);
    EXPECT_EQ(World(folder / "w-rescued.karst", Access::read, jobs).at({40, -1, 0}), Material::air);
}

TEST_F(Threadless, NoFrameLoadsTerrainWhileThePlayerRunsDigsAndTeleports) {
    World world(recipe_from(stone_where("2 * perlin(x / 40, z / 40) - y")), jobs);
    Game game(world, {.view = 32});
    const Vec3& feet = game.player().body.feet;
    play_until(game, [&] { return feet.x > 70; }, {.along = {1, 0}, .sprint = true, .jump = true});
    game.player().body.feet = {5000, 9, 5000};
    play_until(game, [&] { return feet.y < 3 && game.scene().is_complete(); });
    EXPECT_GT(feet.y, -3);

    game.player().look.pitch = -80;
    const std::uint64_t loads = world.chunks().loads();
    game.act(Action::dig);
    game.act(Action::throw_flare);
    EXPECT_EQ(world.chunks().loads(), loads);
    play_until(game, [&] { return game.scene().stats().remeshed > 0; });
}

TEST_F(Threadless, FriendsShareAWorldOverAnyTransportAndNoRequestWaits) {
    MemoryNetwork network;
    World served(recipe_from(stone_where("-y")), jobs);
    Server server(served, {.transport = network.factory()});
    const auto join = [&](const char* name) {
        auto client = std::make_unique<Client>(
            server.invite(), jobs,
            ClientOptions{
                .name = name, .view = 64, .transport = network.factory(), .waits_to_join = false});
        EXPECT_FALSE(client->has_joined());
        EXPECT_TRUE(eventually([&] {
            jobs.run_slice(0.004);
            return client->has_joined();
        }));
        return client;
    };
    const auto builder = join("builder"), watcher = join("watcher");
    Game game(builder->world(), {.view = 32}, {}, builder.get());
    const Console::PendingAnswer pending = game.console().start("fill 4 0 4 5 1 5 brick", {});
    std::optional<std::string> answer = pending(false);
    EXPECT_EQ(answer, std::nullopt);
    play_until(game, [&] { return (answer = pending(false)).has_value(); });
    EXPECT_EQ(answer, R"({"changed":8})");
    play_until(game, [&] {
        (void)watcher->update(0.05);
        return watcher->world().at({5, 1, 5}) != Material::air;
    });
}

TEST_F(Threadless, AWriteThatIsUnderWayKeepsEditsWholeAndUndoOutlastsIt) {
    const Path path = folder / "w.karst";
    const Recipe recipe = recipe_from(stone_where("perlin(x / 3, y / 3, z / 3)"));
    const VoxelBox box{{0, 0, 0}, {159, 63, 159}}, near{{0, 0, 0}, {9, 9, 9}};
    WorldFile::create(path, recipe.source);
    TestWorld twin(recipe);
    const Material brick = recipe.materials.find("brick").value();
    const std::uint64_t untouched = hash_voxels(twin.world, box);
    twin.world.apply({box, brick});
    {
        World world(path, Access::write, jobs);
        world.apply({box, brick});
        const Reply is_saved = world.authority().save();
        jobs.run_slice(0);
        ASSERT_TRUE(world.saver().is_writing());
        EXPECT_TRUE(World(path, Access::read, twin.jobs).chunks().edited().empty());
        world.apply({near, Material::air});
        world.authority().wait(is_saved);
        EXPECT_EQ(hash_voxels(World(path, Access::read, twin.jobs), box),
                  hash_voxels(twin.world, box));
        world.save();
    }
    World world(path, Access::write, jobs);
    EXPECT_EQ(world.undo(), 1000);
    world.undo();
    EXPECT_EQ(hash_voxels(world, box), untouched);
}

TEST_F(Threadless, AWriteIsWholeOrAbsentAtEveryCheckpoint) {
    const Path path = folder / "w.karst";
    TestWorld twin(recipe_from(stone_where("perlin(x / 3, y / 3, z / 3)")));
    const WorldSource source = recipe_from(stone_where("-y")).source;
    WorldFile::create(path, twin.world.recipe().source);
    WorldFile file(path, Access::write, generator_version);
    Changes changes;
    for (int x = 0; x < 5; ++x) changes.chunks.push_back({{x, 0, 0}, twin.world.chunk({x, 0, 0})});
    std::vector<std::size_t> seen;
    const Unfinished unfinished;
    (void)attempts_to([&] {
        const WorldFile other(path, Access::read, generator_version);
        EXPECT_EQ(other.source() == source, !other.chunk_positions().empty());
        seen.push_back(other.chunk_positions().size());
        if (!file.has_saves_in_log())
            file.write(changes, twin.world.materials(), &source, unfinished);
    });
    EXPECT_THAT(seen, testing::ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 5));
    file.write(changes, twin.world.materials(), &source, unfinished);
    EXPECT_FALSE(file.has_saves_in_log());
    const VoxelBox box{{0, 0, 0}, {159, 31, 31}};
    EXPECT_EQ(hash_voxels(World(path, Access::read, twin.jobs), box), hash_voxels(twin.world, box));
}

TEST_F(Threadless, ALateWriteStillGivesWay) {
    const Path path = folder / "w.karst";
    WorldFile::create(path, recipe_from(stone_where("-y")).source);
    World world(path, Access::write, jobs);
    int attempts = 0;
    world.saver().put_lazy_record("slow", [&](const Unfinished& unfinished) {
        ++attempts;
        for (int& done = unfinished.state<int>(); done < 60; checkpoint()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
            ++done;
        }
        return "done";
    });
    const std::uint64_t ticket = world.saver().begin_flush();
    while (!world.saver().has_flushed(ticket)) jobs.run_slice(0);
    EXPECT_GT(attempts, 50);
}

TEST_F(Threadless, AChangeOfRecipeEndsAWriteThatIsUnderWay) {
    const Path path = folder / "w.karst";
    WorldFile::create(path, recipe_from(stone_where("perlin(x / 3, y / 3, z / 3)")).source);
    World world(path, Access::write, jobs);
    const VoxelBox box{{0, 0, 0}, {159, 63, 159}};
    world.apply({box, world.materials().find("brick").value()});
    (void)world.authority().save();
    jobs.run_slice(0);
    ASSERT_TRUE(world.saver().is_writing());
    world.change_recipe(recipe_from(stone_where("-y")));
    world.save();
    EXPECT_EQ(hash_voxels(World(path, Access::read, jobs), box), hash_voxels(world, box));
}

/// The result of `work`, when each attempt at it ends at its first checkpoint.
template <class Work>
auto in_least_steps(const Work& work, int least_attempts) {
    std::optional<decltype(work(Unfinished()))> result;
    const Unfinished unfinished;
    EXPECT_GE(attempts_to([&] { result = work(unfinished); }), least_attempts);
    return result.value();
}

TEST(InLeastSteps, TheSpawnIsTheSame) {
    TestWorld test(load_recipe("overworld"));
    const SavedPlayer wanted = find_spawn(test.world);
    const SavedPlayer found = in_least_steps(
        [&](const Unfinished& unfinished) { return find_spawn(test.world, unfinished); }, 100);
    EXPECT_EQ(std::pair(found.feet, found.look.yaw), std::pair(wanted.feet, wanted.look.yaw));
}

TEST(InLeastSteps, APngHasItsPixels) {
    Image image(37, 21);
    for (std::uint8_t shade = 0; Color & pixel : image.pixels) pixel = {shade += 7, 9, shade, 200};
    const std::string png = in_least_steps(
        [&](const Unfinished& unfinished) { return encode_png(image, unfinished); }, image.height);
    EXPECT_TRUE(is_own_png(png));
    EXPECT_TRUE(decode_png(png, 64, "", {}).pixels == image.pixels);
}

TEST(InLeastSteps, AClipboardThatIsSavedElsewhereMakesTheSameFiles) {
    const TempFolder folder;
    TestWorld test(load_recipe("ice-cave"));
    Console console(test.world);
    for (const char* line : {"set 1 1 1 oak_stairs[facing=east]", "sphere 9 9 9 4 brick",
                             "stain 9 9 9 9 #ff0000", "copy -20 -9 0 20 20 40"})
        (void)console.run(line, {});
    const std::string bytes = in_least_steps(
        [&](const Unfinished& unfinished) {
            return encode_exact_model(*console.clipboard, unfinished);
        },
        4);
    for (const std::string format : {".vox", ".schem"}) {
        (void)console.run("save " + folder / ("here" + format), {});
        ByteReader in(bytes, "", std::endian::little);
        save_model(read_exact_model(in), folder / ("there" + format), test.jobs);
        EXPECT_TRUE(contents(folder / ("here" + format)) == contents(folder / ("there" + format)))
            << format;
    }
}

}  // namespace
}  // namespace karst
