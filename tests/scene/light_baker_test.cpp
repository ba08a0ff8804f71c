#include <glm/vec4.hpp>

#include "scene/mesh_queue.hpp"
#include "support/lamp_shop.hpp"

namespace karst {
namespace {

/// A corner's shade, straight from the world. `own` is the cell in front of its face, and the
/// corner lies one step `aside` and one `above` from that cell's middle.
VertexLight plain_vertex_light(const World& world, VoxelPos own, int axis, VoxelPos aside,
                               VoxelPos above) {
    const auto is_open = [&](VoxelPos p) { return !world.materials()[world.at(p)].stops_light(); };
    const auto sum = [](VoxelPos a, VoxelPos b) { return a.moved(b.x, b.y, b.z); };
    std::vector<VoxelPos> cells = {own, sum(own, aside), sum(own, above)};
    if (is_open(cells[1]) || is_open(cells[2])) cells.push_back(sum(cells[1], above));
    std::erase_if(cells, [&](VoxelPos p) { return !is_open(p); });
    const auto count = static_cast<int>(cells.size());

    glm::ivec4 levels(0);
    glm::ivec3 bounced(0);
    for (const VoxelPos cell : cells) {
        const Light light = world.lighting().at(cell);
        levels += glm::ivec4(light[0], light[1], light[2], light[3]);
        for (int side = 0; side < 6; ++side) {
            for (int gap = 0; gap < LightNeighbourhood::bounce_reach && side / 2 != axis; ++gap) {
                const VoxelPos p = cell.along(side / 2, (side % 2 * 2 - 1) * (gap + 1));
                if (is_open(p)) continue;
                const MaterialInfo& wall = world.materials()[world.at(p)];
                const Color color = (side == 2   ? wall.top
                                     : side == 3 ? wall.bottom
                                                 : wall.side)
                                        .color;
                bounced += LightNeighbourhood::tint_from(world.stain_at(p) == Stain::none
                                                             ? color
                                                             : color_of(world.stain_at(p))) *
                           LightNeighbourhood::shares[gap];
                break;
            }
        }
    }
    VertexLight vertex_light{0, static_cast<std::uint32_t>(std::max(count - 1, 0) * 85) << 24};
    for (int i = 0; i < 4 && count > 0; ++i)
        vertex_light.light |= static_cast<std::uint32_t>(levels[i] * 8 / count) << (8 * i);
    for (int i = 0; i < 3; ++i)
        vertex_light.bounce |= static_cast<std::uint32_t>(std::clamp(
                                   128 + (bounced[i] * (256 / std::max(count, 1)) >> 11), 48, 200))
                               << (8 * i);
    return vertex_light;
}

TEST(LightBaker, MatchesPlainCornersAndStainsAcrossBorders) {
    TestWorld test(recipe_from(stone_where("6 * perlin(x / 5, y / 4, z / 5) - y") + lamp_shop));
    Random random(1);
    for (int i = 0; i < 150; ++i) edit_at_random(test.world, random, 12);
    MeshQueue queue(test.world);
    int stained = 0;
    on_every_simd([&] {
        const ChunkPos pos{random.integer(-1, 0), random.integer(-1, 0), random.integer(-1, 0)};
        const MeshResult result = *queue.mesh({pos}, MeshQueue::Patience::all);
        const ChunkColors& colors = *result.view.colors;
        for (std::size_t part = 0; part < static_cast<std::size_t>(RenderBucket::plant); ++part) {
            for (const PackedQuad quad : result.view.mesh->blocks[part].quads) {
                const int right = width_axis(quad.face()), up = height_axis(quad.face()),
                          axis = normal_axis(quad.face());
                for (int corner = 0; corner < (quad.width() + 1) * (quad.height() + 1); ++corner) {
                    const int column = corner % (quad.width() + 1),
                              row = corner / (quad.width() + 1);
                    const bool at_right = column == quad.width(), at_top = row == quad.height();
                    const VoxelPos voxel =
                        origin_of(pos)
                            .moved(quad.voxel().x, quad.voxel().y, quad.voxel().z)
                            .along(right, column - at_right)
                            .along(up, row - at_top);
                    const std::size_t index =
                        result.view.mesh->first_light(part) + quad.first_light() + corner;
                    const VertexLight plain =
                        plain_vertex_light(test.world, voxel.along(axis, normal_sign(quad.face())),
                                           axis, VoxelPos{}.along(right, at_right ? 1 : -1),
                                           VoxelPos{}.along(up, at_top ? 1 : -1));
                    ASSERT_EQ(colors.vertex_lights.at(index).light, plain.light);
                    ASSERT_TRUE(static_cast<RenderBucket>(part) == RenderBucket::liquid ||
                                colors.vertex_lights.at(index).bounce == plain.bounce);
                    if (at_right || at_top || colors.stains.empty()) continue;
                    ASSERT_EQ(static_cast<Stain>(colors.stains[index] & 0x1ffffff),
                              test.world.stain_at(voxel));
                    stained += colors.stains[index] != 0;
                }
            }
        }
    });
    EXPECT_GT(stained, 50);
}

TEST(LightBaker, SmoothRockHasNoSeamAtABorder) {
    TestWorld test(recipe_from(rock_where("6 * perlin(x / 9, y / 7, z / 9) - y") + lamp_shop));
    Random random(2);
    for (int i = 0; i < 80; ++i) edit_at_random(test.world, random, 12);
    std::map<std::array<int, 3>, std::pair<ChunkPos, VertexLight>> seen;
    int shared = 0;
    ChunkBox{{-1, -1, -1}, {}}.for_each([&](ChunkPos pos) {
        const ChunkView view = MeshQueue(test.world).mesh({pos}, MeshQueue::Patience::all)->view;
        std::size_t index = view.mesh->first_light(quad_parts);
        for (const PackedVertex& vertex : view.mesh->smooth.vertices) {
            std::array<int, 3> position{};
            for (int axis = 0; axis < 3; ++axis)
                position[axis] =
                    origin_of(pos)[axis] * PackedVertex::steps_a_metre + vertex.position[axis];
            const VertexLight vertex_light = view.colors->vertex_lights[index++];
            const auto& [first_pos, first_light] =
                seen.try_emplace(position, pos, vertex_light).first->second;
            shared += first_pos != pos;
            EXPECT_TRUE(first_light == vertex_light);
        }
    });
    EXPECT_GT(shared, 200);
}

}  // namespace
}  // namespace karst
