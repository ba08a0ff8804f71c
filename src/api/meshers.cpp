#include <glm/common.hpp>

#include "api/boundary.hpp"
#include "mesh/greedy.hpp"
#include "mesh/marching_cubes.hpp"

using namespace karst;

struct karst_mesher {
    GreedyMesher greedy;
    std::vector<std::uint8_t> padded;
    std::vector<karst_quad> quads;
    MarchingCubes cubes;
    std::vector<Density> signs;
    std::vector<glm::vec3> positions, normals;
};

namespace {

/// Meshes the `part` voxels from `first` on, which fit in the kernel's cube.
void mesh_part(karst_mesher& mesher, const std::uint8_t* voxels, glm::ivec3 size, int margin,
               glm::ivec3 first, glm::ivec3 part) {
    const int edge = std::max({part.x, part.y, part.z});
    std::span<const std::uint8_t> bytes(voxels, PaddedVoxels::size(edge));
    if (margin == 0 || size != glm::ivec3(PaddedVoxels::pitch)) {
        mesher.padded.assign(bytes.size(), 0);
        const glm::ivec3 low = glm::max(first - 1, 0), high = glm::min(first + part, size - 1);
        for (int y = low.y; y <= high.y; ++y) {
            for (int z = low.z; z <= high.z; ++z)
                std::copy_n(voxels + (static_cast<std::size_t>(y) * size.z + z) * size.x + low.x,
                            high.x - low.x + 1,
                            &mesher.padded[PaddedVoxels::index(edge, low.x - first.x, y - first.y,
                                                               z - first.z)]);
        }
        bytes = mesher.padded;
    }
    for (const Quad& quad : mesher.greedy.mesh({bytes, edge})) {
        karst_quad out{.size = {1, 1, 1}, .value = quad.value};
        out.size[width_axis(quad.face)] = quad.width;
        out.size[height_axis(quad.face)] = quad.height;
        out.normal[normal_axis(quad.face)] = static_cast<std::int8_t>(normal_sign(quad.face));
        // A part that is no cube has its neighbours inside the kernel's.
        for (int axis = 0; axis < 3; ++axis) {
            out.voxel[axis] = first[axis] - margin + quad.voxel[axis];
            out.size[axis] = static_cast<std::uint8_t>(
                std::clamp<int>(part[axis] - quad.voxel[axis], 0, out.size[axis]));
        }
        if (std::ranges::min(out.size) > 0) mesher.quads.push_back(out);
    }
}

/// Down the density. At the array's border the difference is one-sided.
Vec3 descent_at(const float* densities, glm::ivec3 size, glm::ivec3 at) {
    const glm::vec<3, std::ptrdiff_t> steps(1, std::ptrdiff_t{size.x} * size.z, size.x);
    const float* sample = densities + at.x + at.y * steps.y + at.z * steps.z;
    Vec3 descent;
    for (int axis = 0; axis < 3; ++axis) {
        const int before = at[axis] > 0 ? 1 : 0, after = at[axis] + 1 < size[axis] ? 1 : 0;
        descent[axis] = (double{sample[-before * steps[axis]]} - sample[after * steps[axis]]) *
                        (before + after == 2 ? 0.5 : 1);
    }
    return descent;
}

}  // namespace

karst_status karst_create_mesher(karst_mesher** mesher, karst_error* error) {
    return guarded(error, [&] {
        *given(mesher, "mesher") = nullptr;
        *mesher = std::make_unique<karst_mesher>().release();
    });
}

void karst_destroy_mesher(karst_mesher* mesher) { delete mesher; }

karst_status karst_mesh_blocks(karst_mesher* mesher, const std::uint8_t* voxels,
                               const std::int32_t size[3], std::int32_t margin,
                               const karst_quad** quads, std::size_t* count, karst_error* error) {
    return guarded(error, [&] {
        *given(count, "count") = 0;
        *given(quads, "quads") = nullptr;
        given(mesher, "mesher")->quads.clear();
        within(margin, 0, 1, "margin");
        const glm::ivec3 all = size_from(size, 1 + 2 * margin), inner = all - 2 * margin;
        // A thin array is cut into small cubes, which leave less of the kernel's empty.
        const int edge =
            std::clamp(2 * std::min({inner.x, inner.y, inner.z}), 16, PaddedVoxels::max_edge);
        const glm::ivec3 last = (inner - 1) / edge;
        VoxelBox{{}, {last.x, last.y, last.z}}.for_each([&](VoxelPos which) {
            const glm::ivec3 first = glm::ivec3(which.x, which.y, which.z) * edge;
            mesh_part(*mesher, given(voxels, "voxels"), all, margin, first + margin,
                      glm::min(inner - first, edge));
        });
        *quads = mesher->quads.data();
        *count = mesher->quads.size();
    });
}

karst_status karst_mesh_smooth(karst_mesher* mesher, const float* densities,
                               const std::int32_t size[3], std::int32_t margin,
                               karst_surface* surface, karst_error* error) {
    return guarded(error, [&] {
        *given(surface, "surface") = {};
        within(margin, 0, 1, "margin");
        const glm::ivec3 all = size_from(size, 2 + 2 * margin);
        const std::span<const float> samples(given(densities, "densities"),
                                             static_cast<std::size_t>(all.x) * all.y * all.z);
        given(mesher, "mesher")->signs.resize(samples.size());
        Density* signs = mesher->signs.data();
        unsigned unfinite = 0;
        for (std::size_t i = 0; i < samples.size(); ++i) {
            signs[i] = samples[i] > 0 ? 1 : 0;
            unfinite |= std::abs(samples[i]) <= std::numeric_limits<float>::max() ? 0 : 1;
        }
        if (unfinite != 0) fail_argument("densities", "has a number that is not finite");
        // The kernel finds the edges and the triangles; the floats then place each vertex.
        const MarchingCubes::Result mesh = mesher->cubes.mesh({mesher->signs, all, margin});
        mesher->positions.clear();
        mesher->normals.clear();
        for (const SurfaceVertex& vertex : mesh.vertices) {
            const auto axis = static_cast<int>(vertex.edge % 4);
            const auto index = static_cast<int>(vertex.edge / 4);
            const glm::ivec3 lower(index % all.x, index / all.x / all.z, index / all.x % all.z);
            glm::ivec3 upper = lower;
            ++upper[axis];
            const double from = samples[vertex.edge / 4],
                         to =
                             samples[(static_cast<std::size_t>(upper.y) * all.z + upper.z) * all.x +
                                     upper.x];
            // Kept off the samples, so that no triangle is a line.
            const double t = std::clamp(from / (from - to), 1 / 1024.0, 1023 / 1024.0);
            Vec3 normal =
                glm::mix(descent_at(densities, all, lower), descent_at(densities, all, upper), t);
            if (normal[axis] * (from - to) <= 0) normal[axis] = from - to;
            mesher->normals.emplace_back(glm::normalize(normal));
            mesher->positions.emplace_back(lower - margin)[axis] += static_cast<float>(t);
        }
        *surface = {reinterpret_cast<const float*>(mesher->positions.data()),
                    reinterpret_cast<const float*>(mesher->normals.data()), mesh.indices.data(),
                    mesh.vertices.size(), mesh.indices.size()};
    });
}
