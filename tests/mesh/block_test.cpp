#include <map>
#include <tuple>

#include "mesh/block_mesh.hpp"
#include "support/support.hpp"

namespace karst {
namespace {

using Lookup = std::function<int(VoxelPos)>;
using Faces = std::map<std::tuple<int, int, int, Face>, int>;

VoxelPos along(VoxelPos p, int axis, int steps) {
    p[axis] += steps;
    return p;
}

VoxelPos front_of(VoxelPos p, Face face) { return along(p, normal_axis(face), normal_sign(face)); }

Faces plain_faces(int edge, const Lookup& at) {
    Faces faces;
    VoxelBox{{}, {edge - 1, edge - 1, edge - 1}}.for_each([&](VoxelPos p) {
        for (int f = 0; f < face_count && at(p) != 0; ++f) {
            if (at(front_of(p, static_cast<Face>(f))) == 0)
                faces[{p.x, p.y, p.z, static_cast<Face>(f)}] = at(p);
        }
    });
    return faces;
}

void cover(Faces& faces, VoxelPos low, int width, int height, Face face, int value) {
    for (int i = 0; i < width * height; ++i) {
        const VoxelPos p =
            along(along(low, width_axis(face), i % width), height_axis(face), i / width);
        EXPECT_TRUE(faces.emplace(std::tuple{p.x, p.y, p.z, face}, value).second)
            << "covered twice";
    }
}

/// Boxes of a few values and some specks, which makes both large and small quads.
std::vector<std::uint8_t> random_volume(Random& random, int edge) {
    std::vector<std::uint8_t> bytes(PaddedVoxels::size(edge));
    for (std::uint8_t& byte : bytes)
        byte = static_cast<std::uint8_t>(random.next());  // Junk beyond the rows' ends.
    const auto paint = [&](const VoxelBox& box, int value) {
        box.for_each([&](VoxelPos p) {
            bytes[PaddedVoxels::index(edge, p.x, p.y, p.z)] = static_cast<std::uint8_t>(value);
        });
    };
    const auto anywhere = [&] {
        return VoxelPos{random.integer(-1, edge), random.integer(-1, edge),
                        random.integer(-1, edge)};
    };
    paint({{-1, -1, -1}, {edge, edge, edge}}, random.integer(0, 1));
    for (int i = random.integer(0, 12); i > 0; --i)
        paint(VoxelBox::between(anywhere(), anywhere()), random.integer(0, 3) * 85);
    for (int i = random.integer(0, 1) * random.integer(0, edge * edge * 4); i > 0; --i) {
        const VoxelPos speck = anywhere();
        paint({speck, speck}, random.integer(0, 2));
    }
    return bytes;
}

TEST(Greedy, CoversEachVisibleFaceOnceAtAnySize) {
    Random random(1);
    GreedyMesher mesher;
    for (int round = 0; round < 80; ++round) {
        const int edge = round % 16 == 0 ? 62 : round % 16 == 1 ? 1 : random.integer(2, 34);
        const std::vector<std::uint8_t> bytes = random_volume(random, edge);
        const Faces expected = plain_faces(
            edge, [&](VoxelPos p) { return bytes[PaddedVoxels::index(edge, p.x, p.y, p.z)]; });
        on_every_simd([&] {
            Faces faces;
            Face last = Face::neg_z;
            for (const Quad& quad : mesher.mesh({bytes, edge})) {
                cover(faces, {quad.voxel[0], quad.voxel[1], quad.voxel[2]}, quad.width, quad.height,
                      quad.face, quad.value);
                ASSERT_GE(quad.face, std::exchange(last, quad.face));
            }
            ASSERT_TRUE(faces == expected) << "round " << round;
        });
    }
}

BlockMesh mesh_of(const Lookup& at) {
    static const MaterialTable cubes = [] {
        MaterialTable table;
        for (int i = 0; i < 600; ++i) table.add({.name = std::to_string(i)});
        return table;
    }();
    Neighbourhood around{{}, cubes};
    std::size_t next = 0;
    ChunkBox{}.grown(1).for_each([&](ChunkPos pos) {
        ChunkVoxels voxels;
        voxels_of(pos).for_each(
            [&](VoxelPos p) { voxels[index_in_chunk(p)] = static_cast<Material>(at(p)); });
        around.chunks[next++] = std::make_shared<const Chunk>(voxels);
    });
    return BlockMesher().mesh(around, RenderBucket::solid);
}

TEST(BlockMesher, MatchesPlainFacesAcrossBorders) {
    for (const int materials : {2, 600}) {
        const Lookup at = [&](VoxelPos p) {
            Random random(ChunkPosHash{}({p.x >> 1, p.y, (p.z + 1) >> 1}));
            return random.integer(0, 1) * random.integer(1, materials);
        };
        const BlockMesh mesh = mesh_of(at);
        Faces faces;
        for (std::uint32_t i = 0; i < mesh.quads.size(); ++i) {
            const PackedQuad quad = mesh.quads[i];
            const auto face = static_cast<std::size_t>(quad.face());
            ASSERT_TRUE(i >= mesh.face_starts[face] && i < mesh.face_starts[face + 1]);
            cover(faces, quad.voxel(), quad.width(), quad.height(), quad.face(),
                  static_cast<int>(quad.look & 8191));
        }
        EXPECT_TRUE(faces == plain_faces(chunk_edge, at));
    }
}

TEST(BlockMesher, MergesWholeSidesAndHoldsTheWorstCase) {
    EXPECT_EQ(mesh_of([](VoxelPos p) { return chunk_of(p) == ChunkPos{}; }).quads.size(), 6);
    EXPECT_EQ(mesh_of([](VoxelPos p) { return p.y < 9; }).quads.size(), 1);
    EXPECT_EQ(mesh_of([](VoxelPos) { return 1; }).quads.size(), 0);
    const BlockMesh checker = mesh_of([](VoxelPos p) { return (p.x + p.y + p.z) & 1; });
    EXPECT_EQ(checker.quads.size(), 3 * chunk_volume);
    EXPECT_EQ(checker.quads.back().first_light(), checker.vertex_lights - 4);
}

}  // namespace
}  // namespace karst
