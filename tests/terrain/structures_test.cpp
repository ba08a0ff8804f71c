#include <queue>
#include <set>

#include "game/player.hpp"
#include "support/lamp_shop.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

/// Where a body can stand in a box, and the steps between those places.
class Floors {
public:
    Floors(const World& world, const VoxelBox& box)
        : box_(box), solid_(static_cast<std::size_t>(box.volume())), reached_(solid_.size()) {
        VoxelReader reader(world);
        box.for_each([&](VoxelPos p) { solid_[index_of(p)] = reader.is_full(p); });
    }

    [[nodiscard]] bool can_stand(VoxelPos p) const {
        return is_full(p.along(1, -1)) && !is_full(p) && !is_full(p.along(1, 1));
    }
    [[nodiscard]] bool is_reached(VoxelPos p) const { return reached_[index_of(p)]; }

    /// Takes only steps that can be taken back: level ones, and one voxel up or down with room to
    /// jump.
    void walk_from(VoxelPos start) {
        std::queue<VoxelPos> open({start});
        for (reached_[index_of(start)] = true; !open.empty(); open.pop()) {
            const VoxelPos p = open.front();
            for (int move = 0; move < 12; ++move) {
                const int rise = move / 4 - 1;
                const VoxelPos to = p.along(move % 4 / 2 * 2, move % 2 * 2 - 1).along(1, rise);
                if (!can_stand(to) || is_reached(to) ||
                    (rise != 0 && is_full((rise > 0 ? p : to).along(1, 2))))
                    continue;
                reached_[index_of(to)] = true;
                open.push(to);
            }
        }
    }

private:
    [[nodiscard]] bool is_full(VoxelPos p) const {
        return !box_.contains(p) || solid_[index_of(p)];
    }
    [[nodiscard]] std::size_t index_of(VoxelPos p) const {
        return ((p.y - box_.min.y) * box_.size(2) + p.z - box_.min.z) * box_.size(0) + p.x -
               box_.min.x;
    }

    VoxelBox box_;
    std::vector<bool> solid_, reached_;
};

/// Checks that all the floor of every room in the four blocks round `corner` can be walked to.
void expect_connected(const World& world, VoxelPos corner_cell, VoxelPos start) {
    const Rooms& rooms = world.recipe().rooms[0];
    const VoxelBox cells{corner_cell.moved(-Rooms::block, 0, -Rooms::block),
                         corner_cell.moved(Rooms::block - 1, rooms.levels - 1, Rooms::block - 1)};
    Floors floors(world, {{cells.min.x * rooms.cell, rooms.lowest(), cells.min.z * rooms.cell},
                          {(cells.max.x + 1) * rooms.cell - 1, rooms.highest(),
                           (cells.max.z + 1) * rooms.cell - 1}});
    ASSERT_TRUE(floors.can_stand(start));
    floors.walk_from(start);
    cells.for_each([&](VoxelPos cell) {
        VoxelBox floor = room_in(rooms, cell);
        floor.max.y = floor.min.y;
        int positions = 0, cut_off = 0;
        floor.for_each([&](VoxelPos p) {
            positions += floors.can_stand(p);
            cut_off += floors.can_stand(p) && !floors.is_reached(p);
        });
        EXPECT_TRUE(positions >= 9 && cut_off == 0)
            << cut_off << " of " << positions << " in " << cell.x << " " << cell.y << " " << cell.z;
    });
}

TEST(Dungeon, EveryRoomIsReachedOnFootForTwentySeeds) {
    for (int seed = 0; seed < 20 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        TestWorld test(load_recipe("dungeon", seed));
        const Player player(test.world);
        EXPECT_TRUE(is_grounded(test.world, player.body));
        expect_connected(test.world, {}, voxel_at(player.body.feet));
    }
}

TEST(Rooms, AreConnectedAtAnySizeAndPlace) {
    Random random(1);
    for (int round = 0; round < 12 && !HasFailure(); ++round) {
        const int storey = random.integer(6, 14);
        const std::string text =
            stone_where(round % 2 == 0 ? "1" : "perlin(x / 9, y / 9, z / 9)") +
            "[[rooms]]\nlevels = 3\nloops = 0\ny = " + std::to_string(random.integer(-99, 99)) +
            "\nstairs = " + (round % 3 == 0 ? "1" : "0") + "\nstorey = " + std::to_string(storey) +
            "\ncell = " + std::to_string(storey + 12 + random.integer(0, 3)) +
            "\ncorridor_width = " + std::to_string(random.integer(1, 4)) +
            "\ncorridor_height = " + std::to_string(random.integer(2, 3)) +
            "\nsize = [6, 10]\nheight = [3, " + std::to_string(storey - 3) +
            "]\n[[rooms.styles]]\nwall = 'brick'\n"
            "scatter = [{ material = 'brick', on = 'wall', spacing = 3 }, { material = 'brick', on "
            "= 'corner' }]";
        SCOPED_TRACE(text);
        const TestWorld test(read_recipe("test.toml", text, {}, round));
        const VoxelPos far{random.integer(-9'000'000, 9'000'000) * Rooms::block, 0, -40'000'000};
        expect_connected(test.world, far,
                         room_in(test.world.recipe().rooms[0], far).min.moved(1, 0, 1));
    }
}

TEST(Dungeon, ItsStairsAreWalkedDownAndJumpedUp) {
    TestWorld test(load_recipe("dungeon"));
    const Rooms& rooms = test.world.recipe().rooms[0];
    Player player(test.world);
    int stairs = 0;
    VoxelBox{{-4, 0, -4}, {3, 0, 3}}.for_each([&](VoxelPos cell) {
        const VoxelBox room = room_in(rooms, cell);
        for (int side = 0; side < 4; ++side) {
            const int axis = side / 2 * 2, sign = side % 2 * 2 - 1;
            VoxelPos head = room.min.along(2 - axis, static_cast<int>(room.size(2 - axis) - 1) / 2);
            head[axis] = sign > 0 ? room.min[axis] + 1 : room.max[axis] - 1;
            const VoxelPos first = head.along(axis, sign).along(1, -1);
            if (test.world.at(first) != Material::air ||
                test.world.at(first.along(1, -1)) == Material::air)
                continue;
            ++stairs;
            const glm::dvec2 down{axis == 0 ? sign : 0, axis == 2 ? sign : 0};
            player.teleport(corner_of(head) + Vec3(0.5, 0, 0.5));
            player.advance({.along = down}, 2.5);
            player.advance({}, 1);
            EXPECT_NEAR(player.body.feet.y, rooms.y - rooms.storey, 1e-3);
            for (int i = 0; i < 200 && player.body.feet[axis] * sign > (head[axis] + 0.5) * sign;
                 ++i)
                player.advance({.along = -down, .jump = true}, 0.05);
            player.advance({}, 1);
            EXPECT_NEAR(player.body.feet.y, rooms.y, 1e-3);
        }
    });
    EXPECT_GE(stairs, 4);
}

TEST(Dungeon, HasItsLightsAndItsDamp) {
    const TestWorld test(load_recipe("dungeon"));
    const VoxelBox box{{-64, -32, -64}, {63, 7, 63}};
    const std::vector<std::int64_t> counts = count_voxels(test.world, box);
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const MaterialInfo& info = test.world.materials()[static_cast<Material>(i)];
        EXPECT_EQ(counts[i] > 0, !info.block) << info.name;
    }
    int green = 0;
    chunks_of(box).for_each([&](ChunkPos pos) {
        for (const AttributeRuns::Run& run : test.world.chunk(pos)->attributes().runs())
            green += color_of(run.attribute.stain()).g > color_of(run.attribute.stain()).r + 10;
    });
    EXPECT_GT(green, 1000);
}

const std::string tree = lamp_shop + R"toml(
[prefabs.tree]
key = { t = "brick", l = "leaves" }
layers = ["..... / ..... / ..t.. / ..... / .....", '''
    . . l . .
    . l l l .
    l l t l l
    . l l l .
    . . l . l''']
)toml";

TEST(Prefabs, StandAndHangWholeAcrossChunkBorders) {
    // The cave's floor and ceiling both lie a voxel from a border between chunks.
    const std::string scattered = stone_where("abs(y - 16) - 17") + tree +
                                  "[[scatter]]\nprefab = 'tree'\nspacing = 40\nshape = ";
    for (const std::string shape : {"'standing'", "'hanging'"}) {
        const TestWorld test(recipe_from(scattered + shape));
        std::set<std::array<int, 2>> turns;
        const int y = shape == "'standing'" ? -1 : 31;
        VoxelBox{{-200, y, -200}, {200, y, 200}}.for_each([&](VoxelPos p) {
            if (test.world.at(p) == Material::air) return;
            const VoxelPos top = p.along(1, 1);
            const std::vector<std::int64_t> counts =
                count_voxels(test.world, {top.moved(-2, 0, -2), top.moved(2, 0, 2)});
            EXPECT_GE(25 - counts[0], 14);
            for (const int corner : {0, 1, 2, 3}) {
                const std::array step = {corner / 2 * 4 - 2, corner % 2 * 4 - 2};
                if (test.world.at(top.moved(step[0], 0, step[1])) != Material::air)
                    turns.insert(step);
            }
        });
        EXPECT_EQ(turns.size(), 4) << shape;
    }
}

TEST(Prefabs, GrowOnlyWhereTheyAreAllowed) {
    const TestWorld test(recipe_from(
        stone_where("x / 4 - y") + lamp_shop +
        "[[scatter]]\nmaterial = 'torch'\nshape = 'standing'\nspacing = 1\nwhere = 'y > 2'"));
    const auto torch = static_cast<std::size_t>(test.world.materials().require("torch", {}));
    EXPECT_EQ(count_voxels(test.world, {{-30, -9, 0}, {29, 1, 0}})[torch], 0);
    EXPECT_EQ(count_voxels(test.world, {{10, 2, 0}, {29, 9, 0}})[torch], 20);
}

TEST(Structures, MistakesNameTheLineAndTheFix) {
    const std::string base = stone_where("-y");  // Five lines.
    const std::string prefab = base + "[prefabs.p]\nkey = { s = 'stone' }\n",
                      style = "[[rooms.styles]]\nwall = 'stone'\n";
    std::string many = base + "[[rooms]]\n", materials;
    for (int i = 0; i < 300; ++i) {
        many +=
            (i % 60 == 0 ? std::string(i > 0 ? "]\n" : "") + "[[rooms.styles]]\nwall = [" : "") +
            "'m" + std::to_string(i) + "', ";
        materials += "[materials.m" + std::to_string(i) + "]\n";
    }
    const std::vector<std::pair<std::string, std::string>> cases = {
        {prefab + "layers = ['ss / s']", "8: this layer is not 2 rows of 2"},
        {prefab + "layers = ['s',\n'x']", "9: the row \"x\" has a sign that is not in the key"},
        {prefab + "layers = []", "8: the prefab has no layers"},
        {prefab + "layers = '" + std::string(33, 's') + "'",
         "8: the prefab passes the limit of 32"},
        {prefab + "layers = 's'\nstretch = 2", "9: \"stretch\" must be a whole number from 1 to 1"},
        {prefab + "layers = 's'\n[[scatter]]\nshape = 'standing'\nspacing = 3\nprefab = 'q'",
         "12: unknown prefab \"q\""},
        {prefab + "layers = 's / s'\n[[rooms]]\n" + style +
             "scatter = { prefab = 'p', on = 'wall' }",
         "12: this prefab stands more than one voxel out"},
        {base + "[[rooms]]", "6: the rooms have no style"},
        {base + "[[rooms]]\nlevels = 2\nstorey = 20\n" + style,
         "6: a stair down a storey of 20 does not fit in a cell of 24\n  fix: write cell = 32"},
        {base + "[[rooms]]\nsize = 17\n" + style,
         "7: \"size\" must be from 5 to 16 here\n  fix: keep within that, or change cell"},
        {base + "[[rooms]]\n" + style + "[[rooms]]\ny = 5\n" + style,
         "9: these rooms reach from y = 3 to 13, and would wall in earlier ones"},
        {base + "floor = { y = 5, material = 'stone' }\n[[rooms]]\n" + style,
         "7: these rooms reach from y = -2 to 8, into the terrain's floor"},
        {base + "top = 5\n[[rooms]]\n" + style,
         "7: these rooms reach from y = -2 to 8, past the terrain's top"},
        {base + "[[rooms]]\n" + style + "floor = 'air'", "9: a room is lined with solid materials"},
        {base + "[[stains]]\ncolor = '#000000'\nwhere = 1\nin = 'air'",
         "9: only solid materials take a stain"},
        {base + "[materials.a]\nshape = 'plant'\nabsorb = [1, 0, 0, 0]",
         "8: a plant absorbs no light"},
        {many + "]\n" + materials,
         "6: the terrain is made of more than the limit of 256 materials"}};
    for (const auto& [text, message] : cases)
        EXPECT_THAT(refusal([&, &recipe = text] { (void)recipe_from(recipe); }),
                    StartsWith("test.toml:" + message));
}

}  // namespace
}  // namespace karst
