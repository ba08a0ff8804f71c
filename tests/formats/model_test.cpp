#include "formats/model.hpp"

#include "support/made_files.hpp"
#include "voxel/space.hpp"

namespace karst {
namespace {

using testing::ElementsAre;
using testing::Pair;
using testing::UnorderedElementsAre;

std::map<std::array<int, 3>, std::string> voxels_of(const Model& model) {
    std::map<std::array<int, 3>, std::string> names;
    model.voxels.box().for_each([&](VoxelPos p) {
        if (const auto value = model.voxels.at(p); value != 0)
            names[{p.x, p.y, p.z}] = model.palette[value - 1].name;
    });
    return names;
}

auto is(int x, int y, int z, const char* name) { return Pair(std::array{x, y, z}, name); }

// White at the origin; and red, green and blue along x, y and z.
const std::string axes =
    vox_model({2, 3, 4}, {{0, 0, 0, 1}, {1, 0, 0, 216}, {0, 2, 0, 226}, {0, 0, 3, 236}});

TEST(Vox, StandsUprightAndUnmirroredInTheDefaultPalette) {
    const Model model = read_model(vox_file(axes), "A.VOX");
    EXPECT_EQ(model.voxels.size(), (VoxelPos{2, 4, 3}));
    EXPECT_THAT(voxels_of(model),
                UnorderedElementsAre(is(0, 0, 2, "vox_ffffff"), is(1, 0, 2, "vox_ee0000"),
                                     is(0, 0, 0, "vox_00ee00"), is(0, 3, 2, "vox_0000ee")));
    EXPECT_EQ(model.palette[1].name, "vox_ffffcc");
    EXPECT_EQ(model.palette[214].name, "vox_000033");
    EXPECT_EQ(model.palette[220].name, "vox_770000");
    EXPECT_EQ(model.palette[254].name, "vox_111111");
}

TEST(Vox, EachOfTheFortyEightTurnsMovesVoxelsAsItsMatrixDoes) {
    const std::string dot = vox_model({1, 1, 1}, {{0, 0, 0, 255}});
    for (int bits = 0; bits < 128; ++bits) {
        const std::array columns = {bits & 3, bits >> 2 & 3, 3 - (bits & 3) - (bits >> 2 & 3)};
        // Within a group that is itself turned a quarter about z and moved, beside a dot at the
        // origin.
        const std::string file =
            vox_file(axes + dot + vox_transform(0, 1, {}) + vox_group(1, {2, 6}) +
                     vox_transform(2, 3, {{"_r", "17"}, {"_t", "20 -30 10"}}) + vox_group(3, {4}) +
                     vox_transform(4, 5, {{"_r", std::to_string(bits)}, {"_t", "1 2 3"}}) +
                     vox_shape(5, 0) + vox_transform(6, 7, {}) + vox_shape(7, 1));
        if (columns[0] == columns[1] || std::max(columns[0], columns[1]) == 3) {
            EXPECT_THAT(refusal([&] { (void)read_vox(file, "f"); }), HasSubstr("is no rotation"));
            continue;
        }
        std::map<std::string, Vec3> positions;
        for (const auto& [p, name] : voxels_of(read_vox(file, "f")))
            positions[name] = {p[0], -p[2], p[1]};
        for (const auto& [name, voxel] : {std::pair{"vox_ffffff", Vec3(0)},
                                          {"vox_ee0000", {1, 0, 0}},
                                          {"vox_00ee00", {0, 2, 0}},
                                          {"vox_0000ee", {0, 0, 3}}}) {
            const Vec3 centre = voxel + 0.5 - Vec3(1, 1, 2);
            Vec3 inner(1, 2, 3);
            for (int row = 0; row < 3; ++row)
                inner[row] += centre[columns[row]] * ((bits >> (4 + row) & 1) != 0 ? -1 : 1);
            EXPECT_EQ(positions.at(name) - positions.at("vox_111111"),
                      glm::floor(Vec3(20 - inner.y, inner.x - 30, inner.z + 10)))
                << bits;
        }
    }
}

TEST(Vox, HasLampsAndGlassAndLeavesOutWhatIsHidden) {
    std::string palette = little({0xff1080ff, 0xffff0000});
    palette.resize(1024);
    const Model model = read_vox(
        vox_file(vox_model({2, 1, 1}, {{0, 0, 0, 1}, {1, 0, 0, 2}}) + vox_transform(0, 1, {}) +
                 vox_group(1, {2, 4}) + vox_transform(2, 3, {}) + vox_shape(3, 0) +
                 vox_transform(4, 3, {{"_t", "9 0 0"}}, 1) +
                 vox_chunk("LAYR", little({1}) + vox_keys({{"_hidden", "1"}})) +
                 vox_chunk("RGBA", palette) + vox_chunk("xtra", "?") +
                 vox_chunk("MATL",
                           little({1}) +
                               vox_keys({{"_type", "_emit"}, {"_emit", "0.5"}, {"_flux", "3"}})) +
                 vox_chunk("MATL", little({2}) + vox_keys({{"_type", "_glass"}}))),
        "f");
    EXPECT_THAT(voxels_of(model),
                ElementsAre(is(0, 0, 0, "vox_ff8010_lamp28"), is(1, 0, 0, "vox_0000ff_glass")));
    EXPECT_THAT(model.palette[0].definition, HasSubstr("emit = [28, 19, 11]"));
    EXPECT_THAT(model.palette[1].definition, HasSubstr("absorb = [7, 7, 0, 1]"));
    EXPECT_THAT(model.notes, ElementsAre(HasSubstr("hidden")));
}

TEST(Schem, KeepsItsAxesAndStatesInBothVersions) {
    for (const int version : {2, 3}) {
        std::vector<std::string> blocks;
        for (int i = 0; i < 5 * 6 * 7; ++i)
            blocks.push_back(fmt::format("mod:b{}[lit={}]", i % 200, i));
        const Model model = read_model(schem_file(version, {5, 6, 7}, blocks), "f.Schem");
        EXPECT_EQ(model.states.at(model.voxels.at({4, 5, 6}) - 1), "lit=209");
        for (const auto& [p, name] : voxels_of(model))
            EXPECT_EQ(name, fmt::format("mod:b{}", (p[0] + 5 * p[2] + 35 * p[1]) % 200));
        EXPECT_EQ(voxels_of(model).size(), blocks.size());
    }
}

TEST(Mts, TurnsNorthToOursAndLeavesOutWhatHasNoChance) {
    for (const int version : {2, 3, 4}) {
        const Model model =
            read_model(mts_file(version, {2, 2, 2},
                                {"origin", "east", "up", "?air", "north", "ignore", "?x", "?x"}),
                       "f.MTS");
        EXPECT_THAT(voxels_of(model),
                    UnorderedElementsAre(is(0, 0, 1, "origin"), is(1, 0, 1, "east"),
                                         is(0, 1, 1, "up"), is(0, 0, 0, "north")));
    }
}

TEST(Mts, ALayerWithNoChanceIsLeftOutAndThoseAboveMoveDown) {
    std::string bytes = mts_file(4, {1, 3, 1}, {"a", "b", "c"});
    bytes[13] = 0;
    EXPECT_THAT(voxels_of(read_model(bytes, "f.mts")),
                ElementsAre(is(0, 0, 0, "a"), is(0, 1, 0, "c")));
    EXPECT_EQ(voxels_of(read_model(bytes, "f.mts", ModelRules::generator_1)).size(), 3U);
}

TEST(Vox, OtherProgramsFilesOfThatEndingAreNamedAndNotCalledTruncated) {
    const std::string slab6 = little({2, 2, 2}) + std::string(8 + 768, 1),
                      teardown = vox_file(vox_chunk("SIZE", little({1, 1, 1})) +
                                          vox_chunk("TDCZ", little({1, 1, 1})));
    for (const auto& [bytes, program] : {std::pair{slab6, "SLAB6"}, {teardown, "Teardown"}})
        EXPECT_THAT(refusal([&, &own = bytes] { (void)read_model(own, "f.vox"); }),
                    AllOf(HasSubstr("another program's"), HasSubstr(program)));
}

TEST(Models, EveryTruncationIsRefusedAndNoDamageGetsPastAnInputError) {
    Random random(1);
    for (const auto& [name, whole] :
         {std::pair{"f.vox",
                    vox_file(axes + vox_transform(0, 1, {{"_t", "1 2 3"}}) + vox_shape(1, 0))},
          {"f.schem", schem_file(3, {2, 1, 1}, {"a", "b"})},
          {"f.mts", mts_file(4, {2, 1, 1}, {"a", "b"})}}) {
        for (std::size_t size = 0; size < whole.size(); ++size)
            EXPECT_THAT(refusal([&] { (void)read_model(whole.substr(0, size), name); }),
                        AllOf(StartsWith(name), HasSubstr("fix: ")))
                << size;
        for (int i = 0; i < 500; ++i) {
            std::string bytes = whole;
            bytes[random.next() % bytes.size()] = static_cast<char>(random.next());
            EXPECT_NO_THROW((void)refusal([&] { (void)read_model(bytes, name); }));
        }
    }
}

TEST(Models, SizesAndScenesPastTheLimitsAreRefused) {
    std::string doubling = axes + vox_shape(40, 0), nested;
    for (int id = 0; id < 40; ++id) doubling += vox_group(id, {id + 1, id + 1});
    for (int i = 0; i < 600; ++i) nested += big(10, 1) + big(0, 2);
    const std::vector<std::array<std::string, 3>> cases = {
        {"f.vox", vox_file(vox_model({257, 1, 1}, {})), "1 to 256 a side"},
        {"f.vox",
         vox_file(vox_chunk("SIZE", little({1, 1, 1})) + vox_chunk("XYZI", little({0x7fffffff}))),
         "truncated"},
        {"f.vox", vox_file(vox_model({1, 1, 1}, {{1, 0, 0, 1}})), "outside its model"},
        {"f.vox", vox_file(axes + vox_transform(0, 0, {})), "has a loop"},
        {"f.vox", vox_file(doubling), "limit of 262144 nodes"},
        {"f.vox",
         vox_file(axes + vox_group(0, {1, 2}) + vox_shape(1, 0) +
                  vox_transform(2, 1, {{"_t", "9000 0 0"}})),
         "8192 a side"},
        {"f.vox", vox_file(axes + vox_transform(0, 9, {})), "a part that it lacks"},
        {"f.schem", schem_file(2, {65535, 65535, 65535}, {"a"}), "past the limits"},
        {"f.schem", schem_file(2, {400, 400, 400}, {"a"}), "truncated"},
        {"f.schem", schem_file(4, {1, 1, 1}, {"a"}), "version is 4"},
        {"f.schem", schem_file(2, {1, 1, 1}, {"a"}, nested), "nest deeper"},
        {"f.schem", schem_file(2, {1, 1, 1}, {"a"}, big(9, 1) + big(0, 3) + big(0x7fffffff, 4)),
         "no known kind"},
        {"f.mts", mts_file(4, {400, 400, 400}, {"a"}), "truncated"},
        {"f.mts", mts_file(4, {1, 1, 1}, {"a", "a"}), "more data than its header"},
        {"f.mts", mts_file(5, {1, 1, 1}, {"a"}), "version is 5"},
        {"f.obj", "", "not a model"}};
    for (const auto& one : cases)
        EXPECT_THAT(refusal([&] { (void)read_model(one[1], one[0]); }), HasSubstr(one[2]));
}

}  // namespace
}  // namespace karst
