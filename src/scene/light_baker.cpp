#include "scene/light_baker.hpp"

#include "scene/liquid_surface.hpp"

namespace karst {
namespace {

constexpr std::uint32_t opaque = LightNeighbourhood::opaque;
constexpr auto steps = LightNeighbourhood::steps;
constexpr auto plants = static_cast<std::size_t>(RenderBucket::plant);
constexpr std::uint32_t no_bounce = VertexLight::neutral * 0x010101U | 255U << 24;

/// The mean of `count` cells, 1 to 7, from the sum of their levels, in steps.
std::uint32_t mean_light(std::uint32_t sum, unsigned count) {
    static constexpr auto scales = [] {
        std::array<std::uint64_t, 8> table{};
        for (std::size_t n = 1; n < table.size(); ++n)
            table[n] = (256 * VertexLight::steps_a_level + n - 1) / n;
        return table;
    }();
    constexpr std::uint64_t even = 0x00ff00ff00ff00ff;
    const std::uint64_t wide = (sum | std::uint64_t{sum} << 24) & even,
                        mean = wide * scales[count] >> 8 & even;
    return static_cast<std::uint32_t>(mean | mean >> 24);
}

/// Steps along its axis from a quad's voxels to the cells that light it.
int steps_to_light(PackedQuad quad) { return quad.is_lit_within() ? 0 : normal_sign(quad.face()); }

/// Those cells, and the ones round them.
VoxelBox cells_of(PackedQuad quad) {
    const VoxelPos p = quad.voxel();
    const int out = steps_to_light(quad), width = quad.width(), height = quad.height();
    switch (normal_axis(quad.face())) {
        case 0: return {p.moved(out, -1, -1), p.moved(out, height, width)};
        case 1: return {p.moved(-1, out, -1), p.moved(width, out, height)};
        default: return {p.moved(-1, -1, out), p.moved(width, height, out)};
    }
}

void stain_quad(PackedQuad quad, const Neighbourhood& voxels, std::uint32_t* out) {
    const int right = width_axis(quad.face()), up = height_axis(quad.face());
    const AttributeRuns& own = voxels.at({}).attributes();
    for (int row = 0; row < quad.height(); ++row, ++out) {
        for (int column = 0; column < quad.width(); ++column, ++out) {
            const VoxelPos p = quad.voxel().along(right, column).along(up, row);
            *out = static_cast<std::uint32_t>(own.at(index_in_chunk(p)).stain());
            for (int side = 0; side < 4 && *out != 0; ++side) {
                const VoxelPos next = p.along(side < 2 ? right : up, side % 2 * 2 - 1);
                if (voxels.stain(next) == Stain::none &&
                    voxels.materials.is_solid(voxels.material(next)))
                    *out |= 1U << (25 + side);
            }
        }
    }
}

void tint_quad(PackedQuad quad, const TintGrid& tints, VertexLight* out) {
    for (int row = 0; row <= quad.height(); ++row) {
        for (int column = 0; column <= quad.width(); ++column, ++out) {
            const VoxelPos p = quad.voxel()
                                   .along(width_axis(quad.face()), column)
                                   .along(height_axis(quad.face()), row);
            out->bounce = tints.applied(out->bounce, p.x, p.z);
        }
    }
}

/// Finds things in an old list by their bytes. They mostly come in the old order.
template <class Thing>
class Finder {
public:
    Finder(std::span<const Thing> old, std::vector<std::uint32_t>& table)
        : old_(old), table_(table) {
        table_.clear();
    }

    /// Null if it is new.
    const Thing* find(const Thing& thing) {
        if (next_ < old_.size() && key_of(old_[next_]) == key_of(thing)) return &old_[next_++];
        if (old_.empty()) return nullptr;
        if (table_.empty()) {
            table_.resize(2 * std::bit_ceil(old_.size()));
            for (std::uint32_t i = 0; i < old_.size(); ++i) slot_of(old_[i]) = i + 1;
        }
        const std::uint32_t position = slot_of(thing);
        next_ = position == 0 ? next_ : position;
        return position == 0 ? nullptr : &old_[position - 1];
    }

private:
    static std::array<std::uint64_t, 2> key_of(PackedQuad quad) { return {quad.shape, 0}; }
    static std::array<std::uint64_t, 2> key_of(const PackedVertex& vertex) {
        std::array<std::uint64_t, 2> key{0, vertex.direction_out};
        for (std::size_t i = 0; i < 3; ++i) {
            key[0] = key[0] << 16 | vertex.position[i];
            key[1] = key[1] << 8 | static_cast<std::uint8_t>(vertex.normal[i]);
        }
        return key;
    }
    std::uint32_t& slot_of(const Thing& thing) {
        const auto key = key_of(thing);
        for (std::size_t i = key[0] * 0x9e3779b97f4a7c15U >> 32;; ++i) {
            std::uint32_t& slot = table_[i & (table_.size() - 1)];
            if (slot == 0 || key_of(old_[slot - 1]) == key) return slot;
        }
    }

    std::span<const Thing> old_;
    std::vector<std::uint32_t>& table_;
    std::size_t next_ = 0;
};

}  // namespace

template <int Axis>
std::int64_t LightBaker::bounce_across(VoxelPos p, int index) {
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
void LightBaker::bake_quad(PackedQuad quad, VertexLight* out) {
    constexpr int right = Axis == 0 ? 2 : 0, up = Axis == 1 ? 2 : 1;
    const VoxelPos front = quad.voxel().along(Axis, steps_to_light(quad));
    const int width = quad.width(), height = quad.height();
    for (int row = 0; row <= height; ++row) {
        for (int column = 0; column <= width; ++column, ++out) {
            // Of the four cells round the corner, the first is in front of this very quad.
            const int dx = column < width ? -1 : 1, dy = row < height ? -1 : 1;
            const VoxelPos own = front.along(right, std::min(column, width - 1))
                                     .along(up, std::min(row, height - 1));
            const std::array<VoxelPos, 4> positions = {own, own.along(right, dx), own.along(up, dy),
                                                       own.along(right, dx).along(up, dy)};
            const int first = LightNeighbourhood::index_of(own);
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
                    bounced += bounce_across<Axis>(positions[i], indices[i]);
            }
            // A face may look into a slab or a stair, which has no light of its own.
            const bool borrows = cells[0] == opaque && is_near_shapes_;
            out->light = borrows ? mean_light(sum + around_.borrowed(own), count + 1)
                                 : mean_light(sum, count);
            // Ambient occlusion goes by how many of the four cells are open.
            static constexpr std::array<std::uint32_t, 5> weights = {0, 256, 128, 85, 64},
                                                          ambient_occlusion = {0, 0, 85, 170, 255};
            if (Wholly)
                out->bounce = LightNeighbourhood::bounce_bytes(bounced * weights[count]) |
                              ambient_occlusion[count] << 24;
        }
    }
}

/// The mean of the open cell at the vertex and of the open ones that touch it.
std::uint32_t LightBaker::light_of_vertex(VoxelPos outside) const {
    const int index = LightNeighbourhood::index_of(outside);
    const std::uint32_t own = around_.cell(index);
    std::uint32_t sum = own & ~opaque, count = own == opaque ? 0 : 1;
    for (int side = 0; side < 6; ++side) {
        const std::uint32_t cell = around_.cell(index + (side % 2 * 2 - 1) * steps[side / 2]);
        sum += cell & ~opaque;
        count += 1 - (cell >> 31);
    }
    if (own != opaque || count == 0) return mean_light(sum, count);
    // A vertex within a wall of cubes takes the darker side's light, so that none leaks through.
    Light least = {max_light, max_light, max_light, max_light};
    for (int side = 0; side < 6; ++side) {
        const std::uint32_t cell = around_.cell(index + (side % 2 * 2 - 1) * steps[side / 2]);
        for (std::size_t i = 0; cell != opaque && i < 4; ++i)
            least[i] = std::min(least[i], std::bit_cast<Light>(cell)[i]);
    }
    return mean_light(std::bit_cast<std::uint32_t>(least), 1);
}

VertexLight LightBaker::bake_vertex(const PackedVertex& vertex) const {
    const VoxelPos p = vertex.voxel(false);
    if (around_.cell(LightNeighbourhood::index_of(p)) == opaque)
        return {light_of_vertex(p), no_bounce};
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
    return {light_of_vertex(p), LightNeighbourhood::bounce_bytes(bounced) | 255U << 24};
}

void LightBaker::add_task(std::vector<Task>& tasks, Task task, const VoxelBox& cells) {
    tasks.push_back(task);
    needed_.add(cells, task.wholly);
}

void LightBaker::plan(const ChunkMesh& mesh, const ChunkView& old, const Changes& reached,
                      ChunkColors& colors) {
    const ChunkMesh nothing;
    const ChunkMesh& old_mesh = old.mesh ? *old.mesh : nothing;
    const bool same = &old_mesh == &mesh;
    const auto keep = [&](std::size_t from, std::size_t to, std::size_t count) {
        if (same) return;
        std::copy_n(&old.colors->vertex_lights[from], count, &colors.vertex_lights[to]);
        if (!colors.stains.empty() && !old.colors->stains.empty())
            std::copy_n(&old.colors->stains[from], count, &colors.stains[to]);
    };
    for (std::size_t part = 0; part < plants; ++part) {
        Finder<PackedQuad> finder(old_mesh.blocks[part].quads, old_positions_);
        const std::uint32_t first = mesh.first_light(part), old_first = old_mesh.first_light(part);
        for (const PackedQuad& quad : mesh.blocks[part].quads) {
            if (&quad != mesh.blocks[part].quads.data() && quad == (&quad)[-1]) continue;
            VoxelBox cells = cells_of(quad);
            if (const int axis = normal_axis(quad.face()); is_near_shapes_)
                cells = {cells.min.along(axis, -1), cells.max.along(axis, 1)};
            const PackedQuad* before = same ? &quad : finder.find(quad);
            const int depth =
                static_cast<RenderBucket>(part) == RenderBucket::liquid ? liquid_depth_reach : 0;
            const bool wholly =
                before == nullptr ||
                VoxelBox{cells.min.along(1, -depth), cells.max}.meets(reached.surfaces);
            const std::size_t corners = (quad.width() + std::size_t{1}) * (quad.height() + 1);
            if (!wholly)
                keep(old_first + before->first_light(), first + quad.first_light(), corners);
            if (!wholly && !same && depth > 0)
                std::copy_n(&old.colors->liquid[before->first_light()], corners,
                            &colors.liquid[quad.first_light()]);
            if (wholly || cells.meets(reached.light))
                add_task(quads_, {quad, first + quad.first_light(), wholly}, cells);
        }
    }
    Finder<PackedVertex> finder(old_mesh.smooth.vertices, old_positions_);
    const std::uint32_t old_first = old_mesh.first_light(quad_parts);
    std::uint32_t vertex_light = mesh.first_light(quad_parts);
    for (const PackedVertex& vertex : mesh.smooth.vertices) {
        const VoxelPos outside = vertex.voxel(false);
        const VoxelBox cells = VoxelBox{outside, outside}.grown(1);
        const PackedVertex* before = same ? &vertex : finder.find(vertex);
        const bool wholly = before == nullptr || cells.meets(reached.surfaces);
        if (!wholly) keep(old_first + (before - old_mesh.smooth.vertices.data()), vertex_light, 1);
        if (wholly || cells.meets(reached.light))
            add_task(vertices_, {{}, vertex_light, wholly}, cells);
        ++vertex_light;
    }
}

ChunkColors LightBaker::rebake(const ChunkMesh& mesh, const Neighbourhood& voxels,
                               const LightAround& light, const ChunkView& old,
                               const Changes& changes, const TintGrid* tints) {
    ChunkColors colors = old.mesh.get() == &mesh
                             ? *old.colors
                             : ChunkColors{std::vector<VertexLight>(mesh.vertex_lights())};
    // A vertex may lie on a voxel of the next chunk.
    const bool stained =
        ChunkBox{{}, mesh.smooth.vertices.empty() ? ChunkPos{} : ChunkPos{1, 1, 1}}.any_of(
            [&](ChunkPos offset) { return !voxels.at(offset).attributes().empty(); });
    colors.stains.resize(stained ? mesh.vertex_lights() : 0);
    colors.liquid.resize(mesh.blocks[static_cast<std::size_t>(RenderBucket::liquid)].vertex_lights);
    quads_.clear();
    vertices_.clear();
    needed_ = {};
    is_near_shapes_ =
        voxels.materials.has_shapes() &&
        std::ranges::any_of(voxels.chunks, [&](const ChunkRef& chunk) {
            return std::ranges::any_of(chunk->palette(), [&](Material m) {
                return voxels.materials.is_boxes(m) && voxels.materials[m].stops_light();
            });
        });
    plan(mesh, old, {changes.light, changes.surfaces.grown(LightNeighbourhood::bounce_reach)},
         colors);
    around_.gather(voxels, light, needed_);
    stamp_ += 3;

    static constexpr std::array by_axis = {
        &LightBaker::bake_quad<0, false>, &LightBaker::bake_quad<0, true>,
        &LightBaker::bake_quad<1, false>, &LightBaker::bake_quad<1, true>,
        &LightBaker::bake_quad<2, false>, &LightBaker::bake_quad<2, true>};
    for (const auto& [quad, vertex_light, wholly] : quads_) {
        (this->*by_axis[2 * normal_axis(quad.face()) + (wholly ? 1 : 0)])(
            quad, &colors.vertex_lights[vertex_light]);
        if (!wholly) continue;
        const MaterialInfo& material = voxels.materials[quad.material()];
        if (material.shape == Shape::liquid) {
            shape_liquid(quad, voxels, &colors.liquid[quad.first_light()]);
            for (VertexLight& corner :
                 std::span(colors.vertex_lights)
                     .subspan(vertex_light, (quad.width() + std::size_t{1}) * (quad.height() + 1)))
                corner.bounce = no_bounce;
            continue;
        }
        if (stained) stain_quad(quad, voxels, &colors.stains[vertex_light]);
        if (tints != nullptr && material.tinted)
            tint_quad(quad, *tints, &colors.vertex_lights[vertex_light]);
    }
    for (const PackedQuad quad : mesh.blocks[plants].quads) {
        const Light levels = light[index_around({})].at(index_in_chunk(quad.voxel()));
        colors.vertex_lights[mesh.first_light(plants) + quad.first_light()] = {
            mean_light(std::bit_cast<std::uint32_t>(levels), 1),
            tints != nullptr && voxels.materials[quad.material()].tinted
                ? tints->applied(no_bounce, quad.voxel().x, quad.voxel().z)
                : no_bounce};
    }
    const std::uint32_t first_vertex = mesh.first_light(quad_parts);
    for (const auto& [quad, vertex_light, wholly] : vertices_) {
        const PackedVertex& vertex = mesh.smooth.vertices[vertex_light - first_vertex];
        colors.vertex_lights[vertex_light] =
            wholly ? bake_vertex(vertex)
                   : VertexLight{light_of_vertex(vertex.voxel(false)),
                                 colors.vertex_lights[vertex_light].bounce};
        if (wholly && stained)
            colors.stains[vertex_light] =
                static_cast<std::uint32_t>(voxels.stain(vertex.voxel(true)));
    }
    if (std::ranges::all_of(colors.stains, std::logical_not{}))
        colors.stains = std::vector<std::uint32_t>();
    colors.sees_sky = std::ranges::any_of(colors.vertex_lights, [](VertexLight vertex_light) {
        return vertex_light.light >> 24 != 0;
    });
    return colors;
}

ChunkColors LightBaker::bake(const ChunkMesh& mesh, const Neighbourhood& voxels,
                             const LightAround& light, const TintGrid* tints) {
    return rebake(mesh, voxels, light, {}, {}, tints);
}

}  // namespace karst
