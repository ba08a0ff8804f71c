#include "world/check.hpp"

#include <sqlite3.h>

#include "support/process.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

using testing::ElementsAre;

/// A world of 60 edited chunks, some of which span several pages.
class Check : public testing::Test {
protected:
    static constexpr int chunks = 60;
    static constexpr std::size_t page = 4096;

    Check() {
        WorldFile::create(path, load_recipe("flat", 5).source);
        World world(path, Access::write, jobs);
        world.authority().add_materials({{MaterialText{"ruby", "{ color = '#c01040' }"}}});
        Random random(1);
        // Twice, so that rows are replaced.
        for (int i = 0; i < 2 * chunks; ++i) {
            const VoxelPos corner = origin_of({i % chunks, 1, 0});
            for (int n = i % 10 == 0 ? 500 : 20; n > 0; --n) {
                const VoxelPos p = corner.moved(random.integer(0, 31), random.integer(0, 31),
                                                random.integer(0, 31));
                world.apply({VoxelBox{p, p},
                             static_cast<Material>(random.integer(
                                 1, static_cast<int>(world.materials().require("bedrock", {}))))});
            }
            if (i % 20 == 19) world.save();
        }
        world.apply({VoxelBox{{0, 32, 0}, {0, 32, 0}}, world.materials().require("ruby", {})});
        world.authority().remember({{1.5, 2, -3}, {90, 0}, true});
        world.authority().collect({4, 5, -600}, {});
        world.save();
        for (int x = 0; x < chunks; ++x) hashes.push_back(hash_voxels(world, voxels_of({x, 1, 0})));
    }

    /// Checks that each chunk of the new world is right, or else is untouched and was not called
    /// sound.
    CheckReport salvage(const std::string& bytes) {
        const TempFolder other;
        const std::string damaged = other.write("d.karst", bytes);
        CheckReport report = check_world(damaged, {other / "new.karst", "flat", 5});
        EXPECT_TRUE(contents(damaged) == bytes);
        EXPECT_THAT(other.names(), ElementsAre("d.karst", "new.karst"));
        const World world(other / "new.karst", Access::read, jobs);
        EXPECT_EQ(world.chunks().edited().size(), report.sound_chunks);
        for (int x = 0; x < chunks; ++x) {
            const ChunkPos pos{x, 1, 0};
            if (world.chunks().is_edited(pos)) {
                EXPECT_EQ(hash_voxels(world, voxels_of(pos)), hashes[x]);
            } else if (std::ranges::count(report.lost_chunks, pos) == 0) {
                EXPECT_THAT(report.other_losses, testing::Contains(HasSubstr("cannot be named")));
            }
        }
        if (report.other_losses.empty()) {
            EXPECT_EQ(world.saved_player().value().feet, Vec3(1.5, 2, -3));
            EXPECT_THAT(world.simulation().finds(), ElementsAre(VoxelPos{4, 5, -600}));
            EXPECT_TRUE(world.materials().find("ruby"));
        }
        return report;
    }

    TempFolder folder;
    std::string path = folder / "w.karst";
    ThreadPool jobs{1};
    std::vector<std::uint64_t> hashes;
};

TEST_F(Check, ASoundWorldIsCopiedWhole) {
    const CheckReport report = salvage(contents(path));
    EXPECT_EQ(report.damage, std::nullopt);
    EXPECT_EQ(report.sound_chunks, chunks);
    EXPECT_THAT(report.other_losses, ElementsAre());
}

TEST_F(Check, AnyPageMayBeDestroyedAndAllThatIsLostIsTold) {
    const std::string whole = contents(path);
    std::size_t kept = 0;
    for (std::size_t at = 0; at < whole.size(); at += page) {
        SCOPED_TRACE(at / page);
        const CheckReport report = salvage(std::string(whole).replace(at, page, page, '\x55'));
        EXPECT_TRUE(report.damage || report.sound_chunks == chunks);
        if (at == 0) {
            EXPECT_EQ(report.sound_chunks, chunks);
        }
        kept += report.sound_chunks;
    }
    EXPECT_GT(kept, whole.size() / page * chunks * 9 / 10);
    const CheckReport cut = salvage(whole.substr(0, whole.size() * 3 / 4));
    EXPECT_GT(cut.sound_chunks, 0);
    EXPECT_LT(cut.sound_chunks, chunks);
}

TEST_F(Check, TheProgramNamesALostChunkAndAsksForALostRecipe) {
    EXPECT_EQ(karst_program({"check", path}).out,
              "the world is sound\nedited chunks: 60 sound, 0 lost\n");
    Database(path, SQLITE_OPEN_READWRITE, path).execute("UPDATE chunks SET data = 'x' WHERE x = 2");
    EXPECT_THAT(karst_program({"run", path}).err, HasSubstr("karst check"));
    const Outcome found = karst_program({"check", path, "--json"});
    EXPECT_EQ(found.status, 2);
    EXPECT_EQ(
        found.out,
        R"({"sound":false,"sound_chunks":59,"lost_boxes":[[64,32,0,95,63,31]],"other_losses":[]})"
        "\n");
    EXPECT_THAT(karst_program({"check", path, "-o", path}).err, HasSubstr("already exists"));

    Database(path, SQLITE_OPEN_READWRITE, path).execute("UPDATE world SET recipe = 'x'");
    const std::string fresh = folder / "new.karst";
    EXPECT_THAT(karst_program({"check", path, "-o", fresh}).err, HasSubstr("--recipe"));
    EXPECT_EQ(karst_program({"check", path, "-o", fresh, "--recipe", "flat"}).status, 0);
    EXPECT_EQ(World(fresh, Access::read, jobs).recipe().source.seed, 5);
    EXPECT_THAT(karst_program({"check", folder.write("text.karst", "hello")}).err,
                HasSubstr("nothing of a Karst world"));
}

TEST_F(Check, WhatOnlyTheLogHoldsIsSalvagedToo) {
    World writer(path, Access::write, jobs);
    // A reader keeps the log from being folded in.
    const World reader(path, Access::read, jobs);
    writer.apply({voxels_of({0, 9, 0}), writer.materials().require("ruby", {})});
    writer.save();
    folder.write("crashed.karst-wal", contents(path + "-wal"));
    EXPECT_EQ(check_world(folder.write("crashed.karst", contents(path)), {folder / "new.karst"})
                  .sound_chunks,
              chunks + 1);
}

}  // namespace
}  // namespace karst
