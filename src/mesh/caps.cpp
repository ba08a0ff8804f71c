#include "mesh/caps.hpp"
#include "voxel/chunk.hpp"

#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <tuple>

namespace karst {
namespace {

/// A vertex on or near the grid's outside, with the edge that holds it.
struct OuterVertex {
    std::uint32_t id;
    glm::ivec3 lower;  ///< Its edge's lower end, not counting the margin.
    int along;
};

std::vector<OuterVertex> outer_vertices(const DensityGrid& grid,
                                        std::span<const SurfaceVertex> vertices) {
    const auto last = static_cast<float>(grid.size.x - 2 * grid.margin - 1);
    std::vector<OuterVertex> outer;
    for (std::uint32_t id = 0; id < vertices.size(); ++id) {
        const glm::vec3 at = vertices[id].position;
        if (std::min({at.x, at.y, at.z}) > 0.5F && std::max({at.x, at.y, at.z}) < last - 0.5F)
            continue;
        const auto lower = static_cast<int>(vertices[id].edge / 4);
        outer.push_back({id,
                         glm::ivec3(lower % grid.size.x, lower / grid.size.x / grid.size.x,
                                    lower / grid.size.x % grid.size.x) -
                             grid.margin,
                         static_cast<int>(vertices[id].edge % 4)});
    }
    return outer;
}

/// One side. Its two axes, u and v, turn anticlockwise as seen from outside.
class Side {
public:
    Side(const DensityGrid& grid, std::span<const SurfaceVertex> vertices,
         std::span<const OuterVertex> outer, int side, Caps& caps)
        : grid_(grid),
          vertices_(vertices),
          caps_(caps),
          points_(grid.size.x - 2 * grid.margin),
          axis_(side / 2),
          u_axis_((axis_ + 2 - side % 2) % 3),
          v_axis_(3 - axis_ - u_axis_),
          plane_(side % 2 * (points_ - 1)),
          ids_(static_cast<std::size_t>(points_) * points_, {none, none, none}) {
        for (const auto& [id, p, along] : outer) {
            if (p[axis_] != plane_ || along == axis_) continue;
            ids_[p[v_axis_] * points_ + p[u_axis_]][along == u_axis_ ? 0 : 1] = id;
            rim_.push_back(id);
        }
    }

    void close() {
        // A row of points, or of the squares after them, is a word.
        std::vector<std::uint64_t> inside(points_), near(points_);
        for (int v = 0; v < points_; ++v) {
            const Density* row = &sample(0, v);
            for (std::ptrdiff_t u = 0, step = &sample(1, v) - row; u < points_; ++u) {
                inside[v] |= std::uint64_t{row[u * step] > 0} << u;
                near[v] |= std::uint64_t{is_shallow(row[u * step])} << u;
            }
        }
        // Squares that are wholly inside are merged, and the two kinds apart.
        std::vector<std::uint64_t> deep(points_), shallow(points_);
        for (int v = 0; v + 1 < points_; ++v) {
            const std::uint64_t squares = ~std::uint64_t{0} >> (65 - points_);
            const std::uint64_t both = inside[v] & inside[v + 1],
                                either = inside[v] | inside[v + 1], whole = both & both >> 1,
                                grazed = near[v] & near[v + 1];
            shallow[v] = whole & grazed & grazed >> 1;
            deep[v] = whole & ~shallow[v];
            for (std::uint64_t cut = (either | either >> 1) & ~whole & squares; cut != 0;
                 cut &= cut - 1) {
                const int u = std::countr_zero(cut);
                cut_square(u, v,
                           {sample(u, v) > 0, sample(u + 1, v) > 0, sample(u + 1, v + 1) > 0,
                            sample(u, v + 1) > 0});
            }
        }
        cover(deep);
        cover(shallow);
    }

private:
    static constexpr std::uint32_t none = ~0U;

    void cover(std::vector<std::uint64_t>& whole) {
        for (int v = 0; v + 1 < points_; ++v) {
            while (whole[v] != 0) {
                const int u = std::countr_zero(whole[v]), width = std::countr_one(whole[v] >> u);
                const std::uint64_t run = ~std::uint64_t{0} >> (64 - width) << u;
                int end = v;
                for (; (whole[end] & run) == run; ++end) whole[end] ^= run;
                fan(std::array{corner(u, v), corner(u + width, v), corner(u + width, end),
                               corner(u, end)});
            }
        }
    }
    [[nodiscard]] glm::ivec3 point_at(int u, int v) const {
        glm::ivec3 p(plane_);
        p[u_axis_] = u;
        p[v_axis_] = v;
        return p;
    }
    [[nodiscard]] const Density& sample(int u, int v) const {
        const glm::ivec3 p = point_at(u, v) + grid_.margin;
        return grid_.samples[(p.y * grid_.size.x + p.z) * grid_.size.x + p.x];
    }
    static bool is_shallow(Density density) { return density < 5 * density_steps / 4; }
    std::uint32_t corner(int u, int v) {
        std::uint32_t& id = ids_[v * points_ + u][2];
        if (id != none) return id;
        const glm::vec3 position = point_at(u, v);
        std::optional<std::uint32_t> nearest;
        float least = HUGE_VALF;
        for (const std::uint32_t other : rim_) {
            const glm::vec3 gap = vertices_[other].position - position;
            if (const float squared = glm::dot(gap, gap); squared < least)
                std::tie(least, nearest) = std::pair(squared, other);
        }
        caps_.corners.push_back({position, nearest, is_shallow(sample(u, v))});
        return id = static_cast<std::uint32_t>(vertices_.size() + caps_.corners.size() - 1);
    }
    void fan(std::span<const std::uint32_t> polygon) {
        for (std::size_t i = 2; i < polygon.size(); ++i)
            caps_.indices.insert(caps_.indices.end(), {polygon[0], polygon[i - 1], polygon[i]});
    }
    /// A polygon for each run of inside corners, so that opposite ones stay apart as in the table.
    void cut_square(int u, int v, std::array<bool, 4> inside) {
        const std::array<glm::ivec2, 4> corners = {
            {{u, v}, {u + 1, v}, {u + 1, v + 1}, {u, v + 1}}};
        const auto crossing_after = [&](int i) {
            const glm::ivec2 lower = glm::min(corners[i % 4], corners[(i + 1) % 4]);
            return ids_[lower.y * points_ + lower.x][i % 2];
        };
        for (int first = 0; first < 4; ++first) {
            if (!inside[first] || inside[(first + 3) % 4]) continue;
            std::array<std::uint32_t, 5> polygon = {crossing_after(first + 3)};
            std::size_t count = 1;
            int i = first;
            for (; inside[i % 4]; ++i)
                polygon[count++] = corner(corners[i % 4].x, corners[i % 4].y);
            polygon[count++] = crossing_after(i - 1);
            fan(std::span(polygon).first(count));
        }
    }

    const DensityGrid& grid_;
    std::span<const SurfaceVertex> vertices_;
    Caps& caps_;
    int points_, axis_, u_axis_, v_axis_, plane_;
    /// For each point: the vertices on its edges along u and v, and its own.
    std::vector<std::array<std::uint32_t, 3>> ids_;
    std::vector<std::uint32_t> rim_;
};

}  // namespace

Caps make_caps(const DensityGrid& grid, std::span<const SurfaceVertex> vertices) {
    Caps caps;
    const std::vector<OuterVertex> outer = outer_vertices(grid, vertices);
    for (int side = 0; side < 6; ++side) {
        Side(grid, vertices, outer, side, caps).close();
        caps.ends[side] = static_cast<std::uint32_t>(caps.indices.size());
    }
    return caps;
}

}  // namespace karst
