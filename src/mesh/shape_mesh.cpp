#include "mesh/shape_mesh.hpp"

#include <utility>
#include "mesh/local_bytes.hpp"

namespace karst {
namespace {

constexpr std::array<int, 3> index_steps = {1, chunk_area, chunk_edge};

/// Whether `front` hides that face of a block of `own`.
bool hides_shape(const MaterialTable& materials, Material front, Material own,
                 const ShapeFace& face) {
    if (!materials.is_boxes(front)) return materials.hides_faces(front);
    return (materials.bucket(front) == RenderBucket::solid ||
            materials.plain(front) == materials.plain(own)) &&
           covers(materials.variant(front)->cover[static_cast<std::size_t>(opposite(face.face))],
                  face.area);
}

/// The axis along which a face spans its voxel, and so can go on into the next, or -1.
int run_axis(const ShapeFace& face) {
    if (face.trim.left() + face.trim.right() == 0) return width_axis(face.face);
    return face.trim.bottom() + face.trim.top() == 0 ? height_axis(face.face) : -1;
}

/// A cube that is a shaped block, such as a log, may show its surfaces on other sides.
QuadTrim trim_of_cube(const MaterialTable& materials, PackedQuad quad) {
    const ShapeVariant* variant = materials.variant(quad.material());
    return variant != nullptr ? variant->faces[static_cast<std::size_t>(quad.face())].trim
                              : QuadTrim{};
}

}  // namespace

bool ShapeMesher::collect(const Neighbourhood& around, const RowMask& blocks, bool as_hulls,
                          std::uint32_t& lights) {
    const MaterialTable& materials = around.materials;
    for (std::vector<Trimmed>& quads : by_face_) quads.clear();
    const auto add_block = [&](VoxelPos p, int index) {
        const Material own = voxels_[index];
        const ShapeVariant& variant = *materials.variant(own);
        const bool is_open = !materials[own].stops_light();
        const auto bytes = bytes_of(p);
        // Quads on the same voxel faces have the same light, and share it.
        PackedQuad latest{~0U, 0};
        const auto emit = [&](const ShapeFace& face, PackedQuad quad) {
            if (quad.shape != latest.shape) {
                latest = quad;
                lights += quad.vertex_lights();
            }
            by_face_[static_cast<std::size_t>(face.face)].push_back({latest, face.trim});
        };
        for (const ShapeFace& face : as_hulls ? variant.hull_faces : variant.faces) {
            const int axis = normal_axis(face.face), sign = normal_sign(face.face),
                      along = run_axis(face);
            const bool is_sunk = face.trim.depth() > 0;
            if (is_sunk && along < 0) {
                emit(face, PackedQuad::of({bytes, 1, 1, face.face}, own, lights, is_open));
                continue;
            }
            const bool at_edge = p[axis] == (sign > 0 ? chunk_edge - 1 : 0);
            // Of the block so many steps along the run.
            const auto shows = [&](int steps) {
                const int at = index + (steps == 0 ? 0 : steps * index_steps[along]);
                if (voxels_[at] != own || is_sunk) return voxels_[at] == own;
                const Material front =
                    at_edge ? around.material(across(p.along(along, steps), face.face))
                            : voxels_[at + sign * index_steps[axis]];
                return front == Material::air || !hides_shape(materials, front, own, face);
            };
            if ((along >= 0 && p[along] > 0 && shows(-1)) || (!is_sunk && !shows(0))) continue;
            std::uint8_t length = 1;
            while (along >= 0 && p[along] + length < chunk_edge && shows(length)) ++length;
            const bool is_wide = along == width_axis(face.face);
            const Quad whole{bytes, is_wide ? length : std::uint8_t{1},
                             is_wide ? std::uint8_t{1} : length, face.face};
            emit(face, PackedQuad::of(whole, own, lights, is_sunk && is_open));
        }
    };
    for (int row = 0; row < chunk_area; ++row) {
        if (blocks[row] == 0) continue;
        for_each_bit(blocks[row], [&](int x) {
            add_block({x, row / chunk_edge, row % chunk_edge}, row * chunk_edge + x);
        });
        std::size_t count = 0;
        for (const std::vector<Trimmed>& quads : by_face_) count += quads.size();
        if (!as_hulls && (count > max_quads || lights > max_vertex_lights)) return false;
    }
    return true;
}

void ShapeMesher::add(const Neighbourhood& around, std::span<BlockMesh> meshes) {
    const MaterialTable& materials = around.materials;
    const Chunk& chunk = around.at({});
    bool is_unpacked = false;
    for (const RenderBucket bucket :
         {RenderBucket::solid, RenderBucket::cutout, RenderBucket::glass}) {
        if (std::ranges::none_of(chunk.palette(), [&](Material m) {
                return materials.variant(m) != nullptr && materials.bucket(m) == bucket;
            }))
            continue;
        if (!std::exchange(is_unpacked, true)) chunk.unpack(voxels_);
        const RowMask blocks = chunk.mark(
            [&](Material m) { return materials.is_boxes(m) && materials.bucket(m) == bucket; });
        BlockMesh& cubes = meshes[static_cast<std::size_t>(bucket)];
        BlockMesh all{.vertex_lights = cubes.vertex_lights};
        if (!collect(around, blocks, false, all.vertex_lights))
            collect(around, blocks, true, all.vertex_lights = cubes.vertex_lights);

        std::size_t count = cubes.quads.size();
        for (const std::vector<Trimmed>& quads : by_face_) count += quads.size();
        all.quads.resize(count);
        all.trims.resize(count);
        for (std::uint32_t face = 0, next = 0; face < face_count; all.face_starts[++face] = next) {
            for (std::uint32_t i = cubes.face_starts[face]; i < cubes.face_starts[face + 1];
                 ++i, ++next)
                all.trims[next] = trim_of_cube(materials, all.quads[next] = cubes.quads[i]);
            for (const auto [quad, trim] : by_face_[face]) {
                all.quads[next] = quad;
                all.trims[next++] = trim;
            }
        }
        cubes = std::move(all);
    }
}

}  // namespace karst
