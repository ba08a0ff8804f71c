#include "physics/raycast.hpp"
#include "support/lamp_shop.hpp"
#include "view/frame.hpp"
#include "view/mesh_table.hpp"

namespace karst {
namespace {

TEST(PortalCuller, KeepsEveryChunkThatARayCanReach) {
    Random random(1);
    for (const auto recipe : {stone_where, rock_where}) {
        TestWorld test(recipe_from(recipe(
            "abs(perlin(x / 40, y / 30, z / 40)) + 0.3 * perlin(x / 9, y / 9, z / 9) - 0.06")));
        PortalCuller occlusion;
        MeshQueue queue(test.world);
        ChunkBox{{-3, -3, -3}, {2, 2, 2}}.for_each([&](ChunkPos pos) {
            const ChunkView view = queue.mesh({pos}, MeshQueue::Patience::all)->view;
            occlusion.set(pos, view.portals, view.mesh != nullptr,
                          view.mesh && !view.mesh->smooth.indices.empty());
        });
        for (int views = 0; views < 60;) {
            const Camera camera = Camera::looking(
                {random.real(-32, 32), random.real(-32, 32), random.real(-32, 32)},
                {random.real(0, 360), random.real(-90, 90)}, random.real(30, 110), 1.5);
            if (!is_in_the_open(test.world, camera.eye)) continue;
            ASSERT_TRUE(occlusion.search({&camera, 1}, 64));
            for (int i = 0; i < 500; ++i) {
                const Vec3 direction =
                    glm::normalize(camera.axes * Vec3(random.real(camera.left, camera.right),
                                                      random.real(camera.bottom, camera.top), -1));
                const auto hit = raycast(test.world, camera.eye, direction, 60);
                if (!hit) continue;
                const VoxelPos owner = recipe == stone_where
                                           ? hit->voxel
                                           : voxel_at(camera.eye + direction * hit->distance - 0.5);
                ASSERT_TRUE(occlusion.may_be_seen(chunk_of(owner))) << views;
            }
            ++views;
        }
    }
}

TEST(MeshTable, LightAndStainsUploadColoursAlone) {
    TestWorld test(recipe_from(stone_where("-y") + lamp_shop));
    Scene scene(test.world, {.view = 64});
    MeshTable table;
    scene.load({}, [&](std::vector<MeshChange> changes) { table.apply(std::move(changes)); });
    (void)table.begin_frame();
    const auto meshes_and_colors = [&] {
        table.apply(scene.update({}));
        std::pair<int, int> counts;
        for (const MeshTable::Upload& upload : table.begin_frame())
            ++(upload.mesh ? counts.first : counts.second);
        return counts;
    };
    // The torch is on a corner of its chunk, and lights the ground of four others.
    test.fill({0, 0, 0}, {0, 0, 0}, "torch");
    EXPECT_EQ(meshes_and_colors(), std::pair(1, 5));
    test.world.undo();
    EXPECT_EQ(meshes_and_colors(), std::pair(0, 4));
    test.world.apply({.region = Sphere{{}, 3}, .mode = Edit::Mode::stain, .stain = stain_of({})});
    EXPECT_EQ(meshes_and_colors(), std::pair(0, 4));
    test.fill({9, 1, 9}, {9, 1, 9}, "lamp");
    EXPECT_EQ(meshes_and_colors().first, 1);
    EXPECT_EQ(scene.stats().remeshed, 3);
    EXPECT_GE(scene.stats().recolored, 16);
}

}  // namespace
}  // namespace karst
