#include "exchange/shell.hpp"

#include <glm/common.hpp>
#include <utility>

#include "exchange/simplify.hpp"
#include "mesh/faces.hpp"
#include "texture/pictures.hpp"

namespace karst {
namespace {

constexpr auto index_of = CornerLattice::index_of;
/// Of the sides where the box cuts through the ground.
constexpr float cut_brightness = 0.55F;
constexpr std::size_t max_stained_materials =
    32767;  ///< In a chunk, so that all have numbers of 16 bits.
constexpr int curved_facing = 0;

glm::vec3 point_of(VoxelPos p) { return {p.x, p.y, p.z}; }

/// A side of a patch.
struct Side {
    VoxelPos start;
    int axis, sign, length;
    int outward_axis, outward_sign;
};

/// Anticlockwise from outside.
std::array<Side, 4> sides_of(VoxelPos voxel, Face face, int width, int height) {
    int first = width_axis(face), second = height_axis(face);
    if (is_mirrored(face)) {
        std::swap(first, second);
        std::swap(width, height);
    }
    const VoxelPos start = voxel.along(normal_axis(face), std::max(normal_sign(face), 0));
    return {{{start, first, 1, width, second, -1},
             {start.along(first, width), second, 1, height, first, 1},
             {start.along(first, width).along(second, height), first, -1, width, second, 1},
             {start.along(second, height), second, -1, height, first, -1}}};
}

/// Fills the ring of `count` corners from `first` on. It zips from the one at `start` to that at
/// `end`, both counted from `first`; as those are opposite corners of a patch, no triangle is a
/// line.
void zip(std::vector<std::uint32_t>& indices, std::uint32_t first, int count, int start, int end) {
    const int lefts = (end - start + count) % count, rights = count - lefts;
    const auto add = [&](int a, int b, int c) {
        for (const int step : {a, b, c}) indices.push_back(first + (start + step + count) % count);
    };
    add(0, 1, -1);
    for (int left = 1, right = 1; left + 1 < lefts || right + 1 < rights;) {
        if (right + 1 == rights || (left + 1 < lefts && left * rights < right * lefts)) {
            add(left, left + 1, -right);
            ++left;
        } else {
            add(left, -right - 1, -right);
            ++right;
        }
    }
    add(lefts - 1, lefts, 1 - rights);
}

}  // namespace

std::uint16_t ShellMesher::shell_of(Material material) const {
    if (options_.is_for_printing) return world_.materials().is_full(material) ? 1 : 0;
    if (world_.materials().is_boxes(material)) return 0;
    switch (world_.materials().bucket(material)) {
        case RenderBucket::solid:
        case RenderBucket::smooth: return 1;
        case RenderBucket::cutout: return 2;
        case RenderBucket::glass:
        case RenderBucket::liquid:
            return static_cast<std::uint16_t>(2 + static_cast<int>(material));
        default: return 0;
    }
}

bool ShellMesher::is_buried(const Neighbourhood& around) const {
    const VoxelBox near = voxels_of({}).grown(1);
    return near.clipped(box_) == near && !ChunkBox{}.grown(1).any_of([&](ChunkPos offset) {
        return distance_squared(offset, {}) <= 1 &&
               std::ranges::any_of(around.at(offset).palette(),
                                   [&](Material m) { return shell_of(m) != 1; });
    });
}

/// Blends of tints would make a material of each, so a column takes that of its foremost biome.
void ShellMesher::find_biomes(ChunkPos pos) {
    std::vector<Vec3> positions;
    VoxelBox{{}, {chunk_edge - 1, 0, chunk_edge - 1}}
        .moved(origin_of(pos))
        .for_each([&](VoxelPos p) { positions.push_back(karst::corner_of(p) + 0.5); });
    survey_.set(positions);
    std::array<double, chunk_area> most{};
    biomes_.fill(-1);
    const std::vector<Biome>& biomes = world_.recipe().biomes;
    for (std::size_t biome = 0; biome < biomes.size(); ++biome) {
        const std::vector<double> shares = survey_.columns().at(biomes[biome].share, 0);
        for (std::size_t i = 0; i < chunk_area; ++i) {
            if (shares[i] <= most[i]) continue;
            most[i] = shares[i];
            biomes_[i] =
                static_cast<std::int8_t>(biomes[biome].tint ? static_cast<int>(biome) : -1);
        }
    }
}

std::uint16_t ShellMesher::part_for(const Neighbourhood& around, VoxelPos voxel, Face face,
                                    QuadTrim trim) {
    MaterialKey key;
    if (!options_.has_materials) {
        // Only what is curved is to be simplified, so that is kept apart.
        const bool is_curved =
            options_.tolerance > 0 &&
            std::ranges::any_of(sides_of(voxel, face, 1, 1), [&](const Side& side) {
                return lattice_.shift(side.start).by != glm::vec3(0);
            });
        key.facing = is_curved ? curved_facing : 1;
    } else {
        const Material material = lattice_.material(index_of(voxel));
        const MaterialInfo& info = around.materials[material];
        const Stain stain = around.stain(voxel);
        if (info.block && info.shape == Shape::cube)
            trim = around.materials.variant(material)->faces[static_cast<std::size_t>(face)].trim;
        const int facing = trim.facing(face);
        key = {around.materials.plain(material),
               info.surface(facing) == info.side || info.shape == Shape::smooth ? 1 : facing, stain,
               info.tinted && stain == Stain::none ? biomes_[voxel.z * chunk_edge + voxel.x] : -1,
               trim.is_turned()};
        if (parts_.size() >= max_stained_materials) key.stain = Stain::none;
    }
    const auto [position, is_new] =
        positions_.try_emplace(key, static_cast<std::uint16_t>(parts_.size()));
    if (is_new) parts_.push_back({key});
    return position->second;
}

bool ShellMesher::is_pinched(VoxelPos voxel, Face face, int axis, int sign) const {
    const VoxelPos beside = voxel.along(axis, sign);
    return options_.is_for_printing && shells_[index_of(beside)] == 0 &&
           shells_[index_of(beside.along(normal_axis(face), normal_sign(face)))] != 0;
}

Corner ShellMesher::corner_of(const FaceRectangle& rectangle, VoxelPos point) {
    const CornerLattice::Shift& shift = lattice_.shift(point);
    Corner corner{point_of(point) + shift.by};
    if (options_.is_for_printing) return corner;
    const MaterialInfo& material = world_.materials()[parts_[rectangle.part].key.material];
    const VoxelPos ahead =
        rectangle.voxel.along(normal_axis(rectangle.face), normal_sign(rectangle.face));
    const bool is_cut = !box_.contains(ahead), is_rock = material.shape == Shape::smooth;
    const bool is_round =
        !is_cut && shift.normal != glm::vec3(0) &&
        (is_rock || world_.materials().is_smooth(lattice_.material(index_of(ahead))));
    corner.normal = !is_round ? normal_of(rectangle.face)
                    : is_rock ? shift.normal
                              : 0.F - shift.normal;
    if (options_.bakes_light)
        corner.light = material.emits() ? VertexColorBaker::from(glm::vec3(1))
                       : is_cut
                           ? VertexColorBaker::from(glm::vec3(
                                 cut_brightness + 0.35F * corner.normal.y + 0.1F * corner.normal.z))
                       : is_round ? baker_.near(point, corner.normal)
                                  : baker_.on_face(point, rectangle.face);
    return corner;
}

void ShellMesher::find_patches(const Neighbourhood& around, Face face) {
    const int ahead = normal_sign(face) * CornerLattice::steps[normal_axis(face)];
    std::vector<FaceRectangle> flat;
    voxels_of({}).clipped(box_).for_each([&](VoxelPos voxel) {
        const int index = index_of(voxel);
        if (shells_[index] == 0 || shells_[index] == shells_[index + ahead]) return;
        if (hides(across(voxel, face))) return;
        const FaceRectangle rectangle{voxel, face, part_for(around, voxel, face)};
        const std::array<Side, 4> sides = sides_of(voxel, face, 1, 1);
        const BakedLight light =
            options_.bakes_light ? corner_of(rectangle, sides[0].start).light : BakedLight{};
        const bool may_merge = std::ranges::all_of(sides, [&](const Side& side) {
            return lattice_.shift(side.start).by == glm::vec3(0) &&
                   !is_pinched(voxel, face, side.outward_axis, side.outward_sign) &&
                   (!options_.bakes_light || corner_of(rectangle, side.start).light == light);
        });
        (may_merge ? flat : rectangles_).push_back(rectangle);
        if (may_merge)
            kinds_[index] = std::bit_cast<std::uint64_t>(BakedLight{
                light[0], light[1], light[2], static_cast<std::uint16_t>(rectangle.part + 1)});
    });
    const int right = CornerLattice::steps[width_axis(face)],
              up = CornerLattice::steps[height_axis(face)];
    for (FaceRectangle rectangle : flat) {
        std::uint64_t* first = &kinds_[index_of(rectangle.voxel)];
        const std::uint64_t kind = *first;
        if (kind == 0) continue;
        const auto row_fits = [&](int row) {
            for (int column = 0; column < rectangle.width; ++column) {
                if (first[row * up + column * right] != kind) return false;
            }
            return true;
        };
        while (first[rectangle.width * right] == kind) ++rectangle.width;
        while (row_fits(rectangle.height)) ++rectangle.height;
        for (int row = 0; row < rectangle.height; ++row) {
            for (int column = 0; column < rectangle.width; ++column)
                first[row * up + column * right] = 0;
        }
        rectangles_.push_back(rectangle);
    }
}

void ShellMesher::add_triangles(const FaceRectangle& rectangle) {
    // The next chunk's patches are not known, so any point that it shares may be a corner of one.
    const auto is_shared = [&](VoxelPos p) {
        return (p.x % chunk_edge == 0 || p.y % chunk_edge == 0 || p.z % chunk_edge == 0) &&
               VoxelBox{p.moved(-1, -1, -1), p}.any_of([&](VoxelPos voxel) {
                   return chunk_of(voxel) != ChunkPos{} && shells_[index_of(voxel)] != 0;
               });
    };
    std::vector<Corner>& corners = parts_[rectangle.part].corners;
    const auto first = static_cast<std::uint32_t>(corners.size());
    std::array<int, 4> turns{};
    const std::array<Side, 4> sides =
        sides_of(rectangle.voxel, rectangle.face, rectangle.width, rectangle.height);
    for (std::size_t i = 0; i < 4; ++i) {
        const Side& side = sides[i];
        turns[i] = static_cast<int>(corners.size() - first);
        for (int step = 0; step < side.length; ++step) {
            const VoxelPos p = side.start.along(side.axis, step * side.sign);
            if (is_corner_[index_of(p)] || is_shared(p)) corners.push_back(corner_of(rectangle, p));
        }
        if (rectangle.width * rectangle.height > 1 ||
            !is_pinched(rectangle.voxel, rectangle.face, side.outward_axis, side.outward_sign))
            continue;
        // Four faces would meet at this edge. Each voxel draws the middle of it a hair towards
        // itself.
        const glm::vec3 outwards = normal_of(rectangle.face) +
                                   normal_of(face_towards(side.outward_axis, side.outward_sign));
        const glm::vec3 middle =
            (corners.back().position + corner_of(rectangle, sides[(i + 1) % 4].start).position) /
            2.F;
        corners.push_back({glm::round(middle / options_.quantum) * options_.quantum -
                           outwards * std::max(options_.quantum, 1 / 256.F)});
    }
    // On rock, one diagonal may fold the patch over.
    const auto area_at = [&](std::size_t turn) {
        const auto at = [&](std::size_t i) { return corners[first + turns[i % 4]].position; };
        return glm::dot(glm::cross(at(turn + 1) - at(turn), at(turn + 3) - at(turn)),
                        normal_of(rectangle.face));
    };
    const std::size_t start =
        std::min(area_at(0), area_at(2)) >= std::min(area_at(1), area_at(3)) ? 0 : 1;
    zip(parts_[rectangle.part].indices, first, static_cast<int>(corners.size() - first),
        turns[start], turns[start + 2]);
}

void ShellMesher::add_plants(const Neighbourhood& around) {
    for (const PackedQuad quad : mesh_plants(around).quads) {
        if (!box_.contains(quad.voxel()) || hides(quad.voxel())) continue;
        Part& part = parts_[part_for(around, quad.voxel(), Face::pos_z)];
        const BakedLight light = options_.bakes_light ? baker_.in(quad.voxel()) : BakedLight{};
        for (const std::uint32_t index : plant_indices)
            part.indices.push_back(static_cast<std::uint32_t>(part.corners.size()) + index);
        const std::array<glm::vec3, 4> points = plant_corners(quad);
        for (std::size_t i = 0; i < 4; ++i)
            part.corners.push_back(
                {glm::clamp(points[i], point_of(quad.voxel()), point_of(quad.voxel()) + 1.F),
                 {0, 1, 0},
                 {plant_texture_places[i][0], plant_texture_places[i][1]},
                 light});
    }
}

/// It is a closed surface by itself. Its faces are cut wherever any of them ends, so that no corner
/// lies on another triangle's edge.
void ShellMesher::add_shaped_block(const Neighbourhood& around, VoxelPos voxel) {
    const std::vector<ShapeFace>& faces = around.materials.variant(around.material(voxel))->faces;
    const auto layer_of = [](const ShapeFace& face) {
        return normal_sign(face.face) > 0 ? shape_steps - face.trim.depth() : face.trim.depth();
    };
    std::array<unsigned, 3> cuts{};
    for (const ShapeFace& face : faces) {
        cuts[width_axis(face.face)] |=
            1U << face.trim.left() | 1U << (shape_steps - face.trim.right());
        cuts[height_axis(face.face)] |=
            1U << face.trim.bottom() | 1U << (shape_steps - face.trim.top());
    }
    // For a printer it swells by a hair, and so fuses with its neighbours and shares no edge with
    // them.
    const float swell = options_.is_for_printing ? std::max(options_.quantum, 1 / 256.F) : 0;
    const auto next_cut = [&](int axis, int from) {
        return from + 1 + std::countr_zero(cuts[axis] >> (from + 1));
    };
    for (const ShapeFace& face : faces) {
        const int right = width_axis(face.face), up = height_axis(face.face);
        Part& part = parts_[part_for(around, voxel, face.face, face.trim)];
        const BakedLight light =
            options_.bakes_light ? baker_.on_shape(voxel, face.face) : BakedLight{};
        const auto add_corner = [&](int u, int v) {
            glm::vec3 within;
            std::tie(within[right], within[up], within[normal_axis(face.face)]) =
                std::tuple(u, v, layer_of(face));
            within /= shape_steps;
            const glm::vec3 point =
                glm::clamp(point_of(voxel) + within + (2.F * within - 1.F) * swell,
                           point_of(box_.min), point_of(box_.max) + 1.F);
            part.corners.push_back(
                {point, options_.is_for_printing ? glm::vec3(0) : normal_of(face.face), {}, light});
        };
        for (int v = face.trim.bottom(); v < shape_steps - face.trim.top(); v = next_cut(up, v)) {
            for (int u = face.trim.left(); u < shape_steps - face.trim.right();
                 u = next_cut(right, u)) {
                for (const std::uint32_t index : quad_indices(face.face))
                    part.indices.push_back(static_cast<std::uint32_t>(part.corners.size()) + index);
                for (int corner = 0; corner < 4; ++corner)
                    add_corner(corner % 2 == 0 ? u : next_cut(right, u),
                               corner < 2 ? v : next_cut(up, v));
            }
        }
    }
}

void ShellMesher::simplify_curved_parts() {
    const auto nearest = [](glm::vec3 point) { return voxel_at(Vec3(point) + 0.5); };
    constexpr int nobody = -1, several = -2;
    std::vector<int> owners(CornerLattice::cells, nobody);
    for (int i = 0; i < std::ssize(parts_); ++i) {
        for (const Corner& corner : parts_[i].corners) {
            int& owner = owners[index_of(nearest(corner.position))];
            owner = owner == nobody || owner == i ? i : several;
        }
    }
    for (Part& part : parts_) {
        const Shape shape = world_.materials().shape(part.key.material);
        if (!options_.has_materials ? part.key.facing != curved_facing
                                    : shape != Shape::smooth && shape != Shape::liquid)
            continue;
        part.weld();
        simplify(part, options_.tolerance, [&](glm::vec3 point) {
            return !VoxelBox{{1, 1, 1}, voxels_of({}).max}.contains(nearest(point)) ||
                   owners[index_of(nearest(point))] == several;
        });
    }
}

void ShellMesher::finish(Part& part, ChunkPos pos) const {
    const Shape shape = world_.materials().shape(part.key.material);
    if (!options_.is_for_printing) part.align_normals();
    if (shape == Shape::plant) part.weld();
    if (!options_.is_for_printing && shape != Shape::plant)
        part.lay_texture(shape == Shape::smooth ? rock_picture_metres : 1);
    const glm::vec3 offset(karst::corner_of(origin_of(pos)) - karst::corner_of(options_.origin));
    for (Corner& corner : part.corners) corner.position += offset;
}

std::vector<Part> ShellMesher::mesh(ChunkPos pos, const ShellOptions& options) {
    if (world_.chunk(pos)->is_air()) return {};
    options_ = options;
    box_ = options.box.clipped(voxels_of(pos).grown(2)).moved(-origin_of(pos));
    const Neighbourhood around{world_.chunks().chunks_around(pos), world_.materials()};
    if (is_buried(around)) return {};
    lattice_.fill(around, box_, options.quantum);
    std::vector<std::uint16_t> by_material;
    for (std::size_t i = 0; i < around.materials.size(); ++i)
        by_material.push_back(shell_of(static_cast<Material>(i)));
    std::ranges::fill(shells_, 0);
    voxels_of({}).grown(1).clipped(box_).for_each([&](VoxelPos p) {
        shells_[index_of(p)] =
            by_material[static_cast<std::size_t>(lattice_.material(index_of(p)))];
    });
    if (options.bakes_light || (options.is_surface && world_.recipe().atmosphere.sky))
        baker_.gather(world_, pos, around);
    if (options.has_materials && std::ranges::any_of(around.at({}).palette(), [&](Material m) {
            return around.materials[m].tinted;
        }))
        find_biomes(pos);

    rectangles_.clear();
    positions_.clear();
    for (int face = 0; face < face_count; ++face) find_patches(around, static_cast<Face>(face));
    is_corner_.assign(CornerLattice::cells, false);
    for (const FaceRectangle& rectangle : rectangles_) {
        for (const Side& side :
             sides_of(rectangle.voxel, rectangle.face, rectangle.width, rectangle.height))
            is_corner_[index_of(side.start)] = true;
    }
    for (const FaceRectangle& rectangle : rectangles_) add_triangles(rectangle);
    if (options.tolerance > 0) simplify_curved_parts();
    if (!options.is_for_printing) add_plants(around);
    if (around.materials.has_shapes())
        voxels_of({}).clipped(box_).for_each([&](VoxelPos p) {
            if (around.materials.is_boxes(lattice_.material(index_of(p))) && !hides(p))
                add_shaped_block(around, p);
        });
    for (Part& part : parts_) finish(part, pos);
    std::erase_if(parts_, [](const Part& part) { return part.indices.empty(); });
    return std::exchange(parts_, {});
}

}  // namespace karst
