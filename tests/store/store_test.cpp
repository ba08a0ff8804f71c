#include <sqlite3.h>

#include "store/chunk_codec.hpp"
#include "support/process.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

MaterialTable numbered_materials(int count, bool backwards) {
    MaterialTable table;
    for (int i = 0; i < count; ++i)
        table.add({.name = "m'; --" + std::to_string(backwards ? count - 1 - i : i)});
    return table;
}

TEST(ChunkCodec, KeepsMaterialsByName) {
    const MaterialTable written = numbered_materials(400, false),
                        read = numbered_materials(400, true);
    for (const int count : {1, 2, 256, 300}) {
        ChunkVoxels voxels;
        for (int i = 0; i < chunk_volume; ++i) voxels[i] = static_cast<Material>(1 + i % count);
        const std::string bytes = encode_chunk(Chunk(voxels), written);
        const Chunk chunk = decode_chunk(bytes, read).value();
        for (int i = 0; i < chunk_volume; ++i)
            ASSERT_EQ(read[chunk.at(i)].name, written[voxels[i]].name);
        EXPECT_FALSE(decode_chunk(bytes, {}));
        EXPECT_FALSE(decode_chunk(bytes.substr(0, bytes.size() - 1), read));
    }
}

class SavedWorld : public testing::Test {
protected:
    SavedWorld() {
        WorldFile::create(path, load_recipe("hills").source);
        World world(path, Access::write, jobs);
        world.apply({Sphere{{0, 0, 0}, 40}, world.materials().require("brick", {})});
        world.authority().remember({{1, -0.0, 3}});
        hash = hash_voxels(world, box);
    }
    void tamper(const char* sql) { Database(path, SQLITE_OPEN_READWRITE, path).execute(sql); }
    /// Checks too that the attempt leaves the file as it was.
    std::string refusal_to_open() {
        const std::string before = contents(path);
        std::string message = refusal([&] { World(path, Access::write, jobs); });
        EXPECT_TRUE(contents(path) == before);
        EXPECT_EQ(folder.names().size(), 1);
        return message;
    }

    TempFolder folder;
    std::string path = folder / (on_windows ? "it's 100% #1 é.karst" : "it's 100% #1? é.karst");
    ThreadPool jobs{2};
    VoxelBox box = VoxelBox{}.grown(45);
    std::uint64_t hash;
};

TEST_F(SavedWorld, ReopensAsOneFile) {
    EXPECT_EQ(hash_voxels(World(path, Access::read, jobs), box), hash);
    EXPECT_NE(hash_voxels(World(load_recipe("hills"), jobs), box), hash);
    EXPECT_EQ(folder.names().size(), 1);
}

TEST_F(SavedWorld, IsWholeByItselfOnceSavedThoughRenamedWhileOpen) {
    KARST_NEEDS_POSIX("renaming of an open file");
    World world(path, Access::write, jobs);
    std::filesystem::rename(path, folder / "moved.karst");
    world.apply({VoxelBox{}.grown(3), Material::air});
    world.save();
    EXPECT_EQ(
        World(folder.write("copy.karst", contents(folder / "moved.karst")), Access::read, jobs)
            .at({}),
        Material::air);
}

TEST_F(SavedWorld, HasOneWriterAndAnyReaders) {
    const World writer(path, Access::write, jobs);
    EXPECT_THAT([&] { World(path, Access::write, jobs); },
                testing::ThrowsMessage<Error>(HasSubstr("in use")));
    EXPECT_EQ(hash_voxels(World(path, Access::read, jobs), box), hash);
}

TEST_F(SavedWorld, OpenedTwiceKeepsItsLogWhenAnotherProgramCloses) {
    World writer(path, Access::write, jobs);
    for (int i = 0; i < 3; ++i) {
        EXPECT_THAT([&] { World(path, Access::write, jobs); },
                    testing::ThrowsMessage<Error>(HasSubstr("in use")));
        EXPECT_TRUE(WorldFile::has_signature(path));
    }
    // If this process has lost its locks, that one takes itself for the last, and removes the log.
    EXPECT_EQ(karst_program({"info", path}).status, 0);
    EXPECT_TRUE(std::filesystem::exists(path + "-wal"));
    writer.apply({VoxelBox{}.grown(3), Material::air});
    writer.save();
    EXPECT_EQ(World(path, Access::read, jobs).at({}), Material::air);
}

TEST_F(SavedWorld, FromANewerVersionIsRefused) {
    tamper("UPDATE world SET generator = 99");
    EXPECT_THAT(refusal_to_open(), HasSubstr("newer Karst: its generator version is 99"));
    tamper("PRAGMA user_version = 99");
    EXPECT_THAT(refusal_to_open(), HasSubstr("newer Karst: its format version is 99"));
}

TEST_F(SavedWorld, WithAChangedRowIsRefused) {
    tamper("UPDATE players SET x = 328");
    EXPECT_THAT(refusal_to_open(), HasSubstr("damaged: a player"));
    tamper("UPDATE chunks SET x = 77 WHERE rowid = 3");
    EXPECT_THAT(refusal_to_open(), HasSubstr("damaged: chunk 77,"));
    tamper("UPDATE world SET seed = 8888");
    EXPECT_THAT(refusal_to_open(), HasSubstr("damaged: its recipe"));
}

TEST_F(SavedWorld, CutShortOrNoWorldAtAllIsRefused) {
    const std::string whole = contents(path);
    for (const std::size_t size : {whole.size() - 4096, whole.size() - 100, whole.size() / 2,
                                   std::size_t{100}, std::size_t{10}, std::size_t{0}}) {
        write_file(path, whole.substr(0, size));
        EXPECT_THAT(refusal_to_open(), HasSubstr("damaged")) << size;
    }
}

TEST_F(SavedWorld, WithAnyByteChangedIsRefusedOrReadsTheSame) {
    const std::string whole = contents(path);
    Random random(1);
    int refused = 0;
    for (int round = 0; round < 150; ++round) {
        std::string bytes = whole;
        bytes[random.next() % bytes.size()] ^= 0x10;
        write_file(path, bytes);
        refused += refusal([&] {
                       EXPECT_EQ(hash_voxels(World(path, Access::read, jobs), box), hash);
                   }).empty()
                       ? 0
                       : 1;
        ASSERT_TRUE(contents(path) == bytes);
    }
    EXPECT_GT(refused, 20);
}

TEST_F(SavedWorld, MadeAnewIgnoresTheLogOfADeletedOne) {
    std::string log;
    {
        World world(path, Access::write, jobs);
        const World reader(path, Access::read, jobs);  // It keeps the log from being emptied.
        world.apply({VoxelBox{}.grown(3), Material::air});
        world.save();
        log = contents(path + "-wal");
    }
    ASSERT_FALSE(log.empty());
    std::filesystem::remove(path);
    write_file(path + "-wal", log);
    WorldFile::create(path, load_recipe("flat").source);
    EXPECT_EQ(hash_voxels(World(path, Access::write, jobs), box),
              hash_voxels(World(load_recipe("flat"), jobs), box));
}

}  // namespace
}  // namespace karst
