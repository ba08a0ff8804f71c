#include "scene/painter.hpp"

namespace karst {
namespace {

constexpr std::uint32_t opaque = Surroundings::opaque;
constexpr auto steps = Surroundings::steps;
constexpr std::uint32_t no_bounce = Shade::neutral * 0x010101U | 255U << 24;

/// The mean of `count` cells, 1 to 7, from the sum of their levels, in steps.
std::uint32_t mean_light(std::uint32_t sum, unsigned count) {
    static constexpr auto scales = [] {
        std::array<std::uint64_t, 8> table{};
        for (std::size_t n = 1; n < table.size(); ++n)
            table[n] = (256 * Shade::steps_a_level + n - 1) / n;
        return table;
    }();
    constexpr std::uint64_t even = 0x00ff00ff00ff00ff;
    const std::uint64_t wide = (sum | std::uint64_t{sum} << 24) & even,
                        mean = wide * scales[count] >> 8 & even;
    return static_cast<std::uint32_t>(mean | mean >> 24);
}

/// The cells in front of a quad and round them.
VoxelBox cells_of(PackedQuad quad) {
    const Face face = quad.face();
    const VoxelPos front = quad.voxel().along(normal_axis(face), normal_sign(face));
    return {front.along(width_axis(face), -1).along(height_axis(face), -1),
            front.along(width_axis(face), quad.width()).along(height_axis(face), quad.height())};
}

void stain_quad(PackedQuad quad, const Neighbourhood& voxels, std::uint32_t* out) {
    const int right = width_axis(quad.face()), up = height_axis(quad.face());
    const Stains& own = voxels.at({}).stains();
    for (int row = 0; row < quad.height(); ++row, ++out) {
        for (int column = 0; column < quad.width(); ++column, ++out) {
            const VoxelPos p = quad.voxel().along(right, column).along(up, row);
            *out = static_cast<std::uint32_t>(own.at(index_in_chunk(p)));
            for (int side = 0; side < 4 && *out != 0; ++side) {
                const VoxelPos next = p.along(side < 2 ? right : up, side % 2 * 2 - 1);
                if (voxels.stain(next) == Stain::none &&
                    voxels.materials.is_solid(voxels.material(next)))
                    *out |= 1U << (25 + side);
            }
        }
    }
}

/// Works out the stains of the quads within `reached`, and of all vertices.
void paint_stains(const ChunkMesh& mesh, const Neighbourhood& voxels, const VoxelBox& reached,
                  std::vector<std::uint32_t>& stains) {
    // A vertex may lie on a voxel of the next chunk.
    if (!ChunkBox{{}, mesh.smooth.vertices.empty() ? ChunkPos{} : ChunkPos{1, 1, 1}}.any_of(
            [&](ChunkPos offset) { return !voxels.at(offset).stains().empty(); }))
        return stains.clear();
    stains.resize(mesh.shades());
    for (const Finish finish : {Finish::solid, Finish::cutout, Finish::glass}) {
        const auto part = static_cast<std::size_t>(finish);
        for (const PackedQuad quad : mesh.blocks[part].quads) {
            if (cells_of(quad).meets(reached))
                stain_quad(quad, voxels, &stains[mesh.first_shade(part) + quad.first_shade()]);
        }
    }
    std::uint32_t* out = stains.data() + mesh.first_shade(quad_parts);
    for (const PackedVertex& vertex : mesh.smooth.vertices)
        *out++ = static_cast<std::uint32_t>(voxels.stain(vertex.voxel(true)));
    if (std::ranges::count(stains, 0U) == std::ssize(stains)) stains = std::vector<std::uint32_t>();
}

}  // namespace

template <int Axis>
std::int64_t Painter::bounce_across(VoxelPos p, int index) {
    constexpr int first = (Axis + 1) % 3, second = (Axis + 2) % 3;
    Bounced& known = bounced_[index];
    if (known.stamp != stamp_ + Axis) {
        known = {around_.bounce<first, -1>(p) + around_.bounce<first, 1>(p) +
                     around_.bounce<second, -1>(p) + around_.bounce<second, 1>(p),
                 stamp_ + Axis};
    }
    return known.sum;
}

template <int Axis, bool Wholly>
void Painter::paint_quad(PackedQuad quad, Shade* out) {
    constexpr int right = Axis == 0 ? 2 : 0, up = Axis == 1 ? 2 : 1;
    const VoxelPos front = quad.voxel().along(Axis, normal_sign(quad.face()));
    const int width = quad.width(), height = quad.height();
    for (int row = 0; row <= height; ++row) {
        for (int column = 0; column <= width; ++column, ++out) {
            // Of the four cells round the corner, the first is in front of this very quad.
            const int dx = column < width ? -1 : 1, dy = row < height ? -1 : 1;
            const VoxelPos own = front.along(right, std::min(column, width - 1))
                                     .along(up, std::min(row, height - 1));
            const std::array<VoxelPos, 4> places = {own, own.along(right, dx), own.along(up, dy),
                                                    own.along(right, dx).along(up, dy)};
            const int first = Surroundings::index_of(own);
            const std::array<int, 4> indices = {first, first + dx * steps[right],
                                                first + dy * steps[up],
                                                first + dx * steps[right] + dy * steps[up]};
            std::array<std::uint32_t, 4> cells{};
            for (std::size_t i = 0; i < 4; ++i) cells[i] = around_.cell(indices[i]);
            // No light comes through a diagonal gap.
            if ((cells[1] & cells[2] & opaque) != 0) cells[3] = opaque;

            std::uint32_t sum = 0, count = 4;
            std::int64_t bounced = 0;
            for (std::size_t i = 0; i < 4; ++i) {
                sum += cells[i] & ~opaque;
                count -= cells[i] >> 31;
                if (Wholly && cells[i] != opaque)
                    bounced += bounce_across<Axis>(places[i], indices[i]);
            }
            out->light = mean_light(sum, count);
            static constexpr std::array<std::uint32_t, 5> weights = {0, 256, 128, 85, 64},
                                                          openness = {0, 0, 85, 170, 255};
            if (Wholly)
                out->bounce = Surroundings::bounce_bytes(bounced * weights[count]) | openness[count]
                                                                                         << 24;
        }
    }
}

void Painter::paint_quads(const BlockMesh& part, const Changes& reached, Shade* shades) {
    using Paint = void (Painter::*)(PackedQuad, Shade*);
    static constexpr std::array<std::array<Paint, 2>, 3> by_axis = {
        {{&Painter::paint_quad<0, false>, &Painter::paint_quad<0, true>},
         {&Painter::paint_quad<1, false>, &Painter::paint_quad<1, true>},
         {&Painter::paint_quad<2, false>, &Painter::paint_quad<2, true>}}};
    for (const PackedQuad quad : part.quads) {
        const VoxelBox cells = cells_of(quad);
        const bool wholly = cells.meets(reached.surfaces);
        if (wholly || cells.meets(reached.light))
            (this->*by_axis[normal_axis(quad.face())][wholly ? 1 : 0])(quad,
                                                                       shades + quad.first_shade());
    }
}

/// The mean of the open cell at the vertex and of the open ones that touch it.
std::uint32_t Painter::light_of_vertex(VoxelPos outside) const {
    const int index = Surroundings::index_of(outside);
    const std::uint32_t own = around_.cell(index);
    std::uint32_t sum = own & ~opaque, count = own == opaque ? 0 : 1;
    Light least = {max_light, max_light, max_light, max_light};
    for (int side = 0; side < 6; ++side) {
        const std::uint32_t cell = around_.cell(index + (side % 2 * 2 - 1) * steps[side / 2]);
        sum += cell & ~opaque;
        count += 1 - (cell >> 31);
        for (std::size_t i = 0; own == opaque && cell != opaque && i < 4; ++i)
            least[i] = std::min(least[i], std::bit_cast<Light>(cell)[i]);
    }
    // A vertex within a wall of cubes takes the darker side's light, so that none leaks through.
    if (own == opaque && count > 0) return mean_light(std::bit_cast<std::uint32_t>(least), 1);
    return mean_light(sum, count);
}

Shade Painter::paint_vertex(const PackedVertex& vertex) const {
    const VoxelPos p = vertex.voxel(false);
    if (around_.cell(Surroundings::index_of(p)) == opaque) return {light_of_vertex(p), no_bounce};
    // What lies below the surface's own plane cannot be seen from it.
    const auto weight = [&](int axis, int sign) {
        return std::clamp(256 + 6 * sign * vertex.normal[axis], 0, 256);
    };
    std::int64_t bounced = 0;
    const auto add = [&]<int Axis, int Sign>() {
        if (const int part = weight(Axis, Sign); part > 0)
            bounced += around_.bounce<Axis, Sign>(p) * (part * 5 / 8);
    };
    add.operator()<0, -1>();
    add.operator()<0, 1>();
    add.operator()<1, -1>();
    add.operator()<1, 1>();
    add.operator()<2, -1>();
    add.operator()<2, 1>();
    return {light_of_vertex(p), Surroundings::bounce_bytes(bounced) | 255U << 24};
}

void Painter::repaint(const ChunkMesh& mesh, const Neighbourhood& voxels, const LightAround& light,
                      const Changes& changes, ChunkColors& colors) {
    const Changes reached{changes.light, changes.surfaces.grown(Surroundings::bounce_reach)};
    const VoxelBox any = reached.light.joined(reached.surfaces);
    constexpr auto plants = static_cast<std::size_t>(Finish::plant);

    VoxelBox needed = VoxelBox::nothing();
    for (const BlockMesh& part : std::span(mesh.blocks).first(plants)) {
        for (const PackedQuad quad : part.quads) {
            if (const VoxelBox cells = cells_of(quad); cells.meets(any))
                needed = needed.joined(cells);
        }
    }
    const auto cells_round = [](const PackedVertex& vertex) {
        return VoxelBox{vertex.voxel(false), vertex.voxel(false)}.grown(1);
    };
    for (const PackedVertex& vertex : mesh.smooth.vertices) {
        if (const VoxelBox cells = cells_round(vertex); cells.meets(any))
            needed = needed.joined(cells);
    }
    around_.gather(voxels, light, needed, !reached.surfaces.empty());
    stamp_ += 3;

    Shade* shades = colors.shades.data();
    for (std::size_t part = 0; part < plants; ++part)
        paint_quads(mesh.blocks[part], reached, shades + mesh.first_shade(part));
    for (const PackedQuad quad : mesh.blocks[plants].quads) {
        const Light levels = light[index_around({})].at(index_in_chunk(quad.voxel()));
        shades[mesh.first_shade(plants) + quad.first_shade()] = {
            mean_light(std::bit_cast<std::uint32_t>(levels), 1), no_bounce};
    }
    shades += mesh.first_shade(quad_parts);
    for (const PackedVertex& vertex : mesh.smooth.vertices) {
        if (const VoxelBox cells = cells_round(vertex); cells.meets(reached.surfaces)) {
            *shades = paint_vertex(vertex);
        } else if (cells.meets(reached.light)) {
            shades->light = light_of_vertex(vertex.voxel(false));
        }
        ++shades;
    }
    if (!changes.surfaces.empty()) paint_stains(mesh, voxels, reached.surfaces, colors.stains);
}

ChunkColors Painter::paint(const ChunkMesh& mesh, const Neighbourhood& voxels,
                           const LightAround& light) {
    ChunkColors colors{std::vector<Shade>(mesh.shades())};
    repaint(mesh, voxels, light, {.surfaces = voxels_of({})}, colors);
    return colors;
}

}  // namespace karst
