#include <map>
#include <numbers>
#include <set>

#include "mesh/cube_table.hpp"
#include "scene/mesh_queue.hpp"
#include "support/support.hpp"

namespace karst {
namespace {

using Point = std::array<double, 3>;

/// Triangles joined by their corners' positions alone, as an exporter or a rasteriser would see
/// them.
struct Shell {
    void add(Vec3 a, Vec3 b, Vec3 c) {
        for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}})
            ++edges[{{from.x, from.y, from.z}, {to.x, to.y, to.z}}];
        area += glm::length(glm::cross(b - a, c - a)) / 2;
        volume += glm::dot(a, glm::cross(b, c)) / 6;
        degenerate += glm::cross(b - a, c - a) == Vec3(0);
    }
    /// Every edge is used once in each direction.
    [[nodiscard]] bool is_closed() const {
        return degenerate == 0 && std::all_of(edges.begin(), edges.end(), [&](const auto& edge) {
                   return edge.second == 1 && edges.contains({edge.first.second, edge.first.first});
               });
    }

    std::map<std::pair<Point, Point>, int> edges;
    double area = 0, volume = 0;
    int degenerate = 0;
};

Shell shell_of(const MarchingCubes::Result& mesh) {
    Shell shell;
    const auto at = [&](std::size_t i) { return Vec3(mesh.vertices[mesh.indices[i]].position); };
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) shell.add(at(i), at(i + 1), at(i + 2));
    return shell;
}

Vec3 position_of(const PackedVertex& vertex, ChunkPos pos) {
    return corner_of(origin_of(pos)) +
           Vec3(vertex.position[0], vertex.position[1], vertex.position[2]) / 1024.0;
}

/// Of the eight chunks round the origin.
Shell shell_of(const World& world,
               const std::function<void(const PackedVertex&, Vec3)>& inspect = {}) {
    Shell shell;
    ChunkBox{{-1, -1, -1}, {}}.for_each([&](ChunkPos pos) {
        Neighbourhood around{{}, world.materials()};
        ChunkBox{}.grown(1).for_each([&](ChunkPos p) {
            around.chunks[index_around(p)] = world.chunk(pos.moved(p.x, p.y, p.z));
        });
        const SmoothMesh smooth = SmoothMesher(true).mesh(around);
        const auto at = [&](std::size_t i) {
            return position_of(smooth.vertices[smooth.indices[i]], pos);
        };
        for (std::size_t i = 0; i < smooth.indices.size(); i += 3)
            shell.add(at(i), at(i + 1), at(i + 2));
        for (std::size_t i = 0; inspect && i < smooth.indices.size(); ++i)
            inspect(smooth.vertices[smooth.indices[i]], at(i));
    });
    return shell;
}

/// A cube of samples with air all round.
std::vector<Density> grid_of(int side, const std::function<int(VoxelPos)>& value) {
    std::vector<Density> samples;
    const VoxelBox whole{{}, {side - 1, side - 1, side - 1}};
    whole.for_each([&](VoxelPos p) {
        samples.push_back(static_cast<Density>(whole.grown(-1).contains(p) ? value(p) : -40));
    });
    return samples;
}

TEST(Spindles, AreClosedAcrossChunksAndRounderAndFinerThanMarchingCubes) {
    // A column that ends in tips, on the edge where four chunks meet, and a sheet beside it.
    const std::string recipe = rock_where(
        "min(max(0.3 - length(x - 0.5, z - 0.5), min(0.2 - abs(z + 5.5), 2 - abs(x))), 3.2 - "
        "abs(y))");
    TestWorld plain(recipe_from(recipe)),
        dripping(recipe_from(
            recipe + "\n[materials.drip]\nshape = 'smooth'\ndrips = true\n[[regions]]\nname = "
                     "'all'\nmaterial = 'drip'\nin = 'stone'\nwhere = '1'\n"));
    const auto heights_and_angles = [](const World& world) {
        std::set<long> heights, angles;
        const Shell shell = shell_of(world, [&](const PackedVertex&, Vec3 p) {
            if (p.z < -2 || std::abs(p.y) > 2.5) return;
            EXPECT_NEAR(std::hypot(p.x - 0.5, p.z - 0.5), 0.3, 0.15);
            heights.insert(std::lround(p.y * 100));
            angles.insert(std::lround(std::atan2(p.z - 0.5, p.x - 0.5) * 4));
        });
        EXPECT_TRUE(shell.is_closed());
        EXPECT_GT(shell.volume, 5);
        return std::pair(heights.size(), angles.size());
    };
    EXPECT_THAT(heights_and_angles(plain.world), testing::Pair(6, 4));
    EXPECT_THAT(heights_and_angles(dripping.world), testing::Pair(16, 7));

    // Colliders, the library and phones ask for none.
    const auto triangles_of = [](const World& world) {
        return SmoothMesher()
            .mesh({world.chunks().chunks_around({}), world.materials()})
            .indices.size();
    };
    EXPECT_EQ(triangles_of(dripping.world), triangles_of(plain.world));
}

TEST(MarchingCubes, AllCasesAreClosedAndFaceOutwards) {
    MarchingCubes cubes;
    for (int inside = 1; inside < 256; ++inside) {
        const std::vector<Density> samples = grid_of(4, [&](VoxelPos p) {
            return (inside >> ((p.x - 1) + (p.z - 1) * 2 + (p.y - 1) * 4) & 1) != 0 ? 50 : -20;
        });
        const Shell shell = shell_of(cubes.mesh({samples, 4}));
        EXPECT_TRUE(shell.is_closed()) << inside;
        EXPECT_GT(shell.volume, 0) << inside;
    }
}

TEST(MarchingCubes, RandomFieldsWithZerosAreClosedAndEqualThePlainWay) {
    MarchingCubes cubes;
    Random random(1);
    for (const int side : {3, 9, 20, 64, 65, 67}) {
        const int range = side == 9 ? 1 : 126, sparse = side > 20 ? 40 : 0;
        const std::vector<Density> samples = grid_of(side, [&](VoxelPos) {
            return random.integer(0, sparse) > 0 && side > 3 ? -9
                                                             : random.integer(1 - range, range);
        });
        const auto sample = [&](VoxelPos p) { return samples[(p.y * side + p.z) * side + p.x]; };

        std::vector<glm::vec3> expected;
        VoxelBox{{}, {side - 2, side - 2, side - 2}}.for_each([&](VoxelPos cell) {
            const auto corner = [&](int n) { return cell.moved(n & 1, n >> 2, n >> 1 & 1); };
            int inside = 0;
            for (int n = 0; n < 8; ++n) inside |= int{sample(corner(n)) > 0} << n;
            for (const CubeEdge edge :
                 std::span(cube_table()[inside].edges).first(cube_table()[inside].count)) {
                const VoxelPos from = corner(lower_corner(edge)), to = corner(upper_corner(edge));
                expected.emplace_back(
                    corner_of(from) +
                    (corner_of(to) - corner_of(from)) *
                        (depth_of(sample(from)) / (depth_of(sample(from)) - depth_of(sample(to)))));
            }
        });
        on_every_simd([&] {
            const MarchingCubes::Result mesh = cubes.mesh({samples, side});
            ASSERT_EQ(mesh.indices.size(), expected.size());
            for (std::size_t i = 0; i < expected.size(); ++i)
                ASSERT_LT(glm::distance(mesh.vertices[mesh.indices[i]].position, expected[i]),
                          2e-5);
            for (const SurfaceVertex& vertex : mesh.vertices)
                ASSERT_NEAR(glm::length(vertex.normal), 1, 1e-5);
        });
        const MarchingCubes::Result mesh = cubes.mesh({samples, side});
        const Shell shell = shell_of(mesh);
        EXPECT_TRUE(shell.is_closed()) << side;
        std::set<Point> corners;
        for (const auto& edge : shell.edges) corners.insert(edge.first.first);
        EXPECT_EQ(mesh.vertices.size(), corners.size());
    }
}

TEST(SmoothMesh, RandomFormulasAndEditsAreClosedAcrossChunks) {
    Random random(1);
    for (const char* field :
         {"perlin(x / 1.3, y / 1.3, z / 1.3)", "floor(3 * simplex(x / 4, y / 4, z / 4))",
          "(x - 0.5) * (y + 0.5) * (z - 0.5)", "cellular(x / 3, y / 3, z / 3) - 0.5"}) {
        TestWorld test(recipe_from(
            rock_where(std::string("min(") + field + ", 9.5 - max(abs(x), abs(y), abs(z)))")));
        for (int round = 0; round < 6; ++round) {
            const Shell shell = shell_of(test.world);
            ASSERT_TRUE(shell.is_closed() && shell.volume > 100) << field << round;
            const Sphere ball{{random.real(-5, 5), random.real(-5, 5), random.real(-5, 5)},
                              random.real(1, 5)};
            test.world.apply({ball, round < 3 ? static_cast<Material>(round + 1) : Material::air,
                              round < 4 ? Edit::Mode::put : static_cast<Edit::Mode>(round - 1)});
        }
    }
}

TEST(SmoothMesh, ASphereHasItsVolumeAreaAndNormalsWhetherGeneratedAddedOrDug) {
    constexpr double radius = 12, pi = std::numbers::pi;
    const Vec3 centre(0.3, -0.2, 0.1);
    TestWorld generated(
        recipe_from(rock_where("144 - (x - 0.3) ^ 2 - (y + 0.2) ^ 2 - (z - 0.1) ^ 2")));
    TestWorld added(recipe_from(rock_where("-1"))), dug(recipe_from(rock_where("1")));
    added.world.apply({Sphere{centre, radius}, Material{1}});
    dug.world.apply({Sphere{centre, radius}, Material::air});
    for (const TestWorld* test : {&generated, &added, &dug}) {
        const double outwards = test == &dug ? -1 : 1;
        const Shell shell = shell_of(test->world, [&](const PackedVertex& vertex, Vec3 at) {
            ASSERT_NEAR(glm::distance(at, centre), radius, 0.04);
            ASSERT_GT(outwards * glm::dot(glm::normalize(Vec3(vertex.normal[0], vertex.normal[1],
                                                              vertex.normal[2])),
                                          glm::normalize(at - centre)),
                      0.998);
        });
        EXPECT_TRUE(shell.is_closed());
        EXPECT_NEAR(outwards * shell.volume / (4 * pi * std::pow(radius, 3) / 3), 1, 0.01);
        EXPECT_NEAR(shell.area / (4 * pi * radius * radius), 1, 0.01);
    }
}

TEST(SmoothMesh, GentleSlopesHaveNoTerracesAtAnyScale) {
    for (const std::string scale : {"1", "1000", "0.001"}) {
        const TestWorld test(recipe_from(rock_where(scale + " * (x / 100 + z / 37 - 7 - y)")));
        EXPECT_GT(shell_of(test.world,
                           [](const PackedVertex&, Vec3 at) {
                               ASSERT_NEAR(at.y, at.x / 100 + at.z / 37 - 7, 0.012);
                           })
                      .area,
                  4000);
    }
}

TEST(SmoothMesh, TrianglesBetweenMaterialsKnowBoth) {
    const TestWorld test(
        recipe_from(rock_where("-y") + "[[regions]]\nmaterial = 'clay'\nwhere = 'x > 3'"));
    int blended = 0;
    shell_of(test.world, [&](const PackedVertex& vertex, Vec3 at) {
        EXPECT_EQ(vertex.materials[vertex.corner], at.x > 3 ? 3 : 1);
        blended += vertex.materials[0] != vertex.materials[1] ||
                   vertex.materials[0] != vertex.materials[2];
    });
    EXPECT_EQ(blended, 64 * 6);
}

}  // namespace
}  // namespace karst
