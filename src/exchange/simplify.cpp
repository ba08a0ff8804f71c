#include "exchange/simplify.hpp"
#include "voxel/space.hpp"

#include <glm/mat3x4.hpp>
#include <queue>
#include <utility>

namespace karst {
namespace {

using Index = std::uint32_t;
using Triangle = std::array<Index, 3>;

/// Cosines: of the most that one collapse may turn a triangle, and of the sharpest crease.
constexpr double least_alignment = 0.3, sharpest_crease = -0.6;
/// A triangle's height over its longest side.
constexpr double thinnest = 0.01;
constexpr std::size_t most_neighbours = 48;

/// A sum of squares of linear functions of a point, after Garland and Heckbert.
struct Quadric {
    Vec3 squares{}, products{}, linear{};  ///< The products are of x and y, y and z, and z and x.
    double constant = 0;

    static Vec3 rolled(Vec3 v) { return {v.y, v.z, v.x}; }
    /// `weight` times the square of `dot(slope, p) + offset`.
    static Quadric of(Vec3 slope, double offset, double weight) {
        return {slope * slope * weight, slope * rolled(slope) * (2 * weight),
                slope * (2 * offset * weight), offset * offset * weight};
    }
    void operator+=(const Quadric& other) {
        squares += other.squares;
        products += other.products;
        linear += other.linear;
        constant += other.constant;
    }
    [[nodiscard]] double at(Vec3 p) const {
        return glm::dot(p, squares * p + products * rolled(p) + linear) + constant;
    }
};

struct Vertex {
    glm::vec3 position{};
    bool is_locked = false;  ///< On the rim, or where sheets meet.
    bool is_queued = false;
    /// Sums the squared distances to the planes that it stands for, by area.
    Quadric quadric;
    double area = 0, colored_area = 0;
    std::vector<Index> triangles;
};

class Simplifier {
public:
    /// `colors` is empty, or must outlive this. `is_shared` may be null.
    Simplifier(std::span<const glm::vec3> positions, std::span<const glm::vec3> colors,
               std::span<const Index> indices, const std::function<bool(glm::vec3)>& is_shared)
        : left_(indices.size() / 3),
          colors_(colors),
          vertices_(positions.size()),
          color_planes_(colors.size()) {
        for (Index v = 0; v < vertices_.size(); ++v) {
            vertices_[v].position = positions[v];
            vertices_[v].triangles.reserve(6);
        }
        triangles_.reserve(left_);
        for (std::size_t i = 0; i < indices.size(); i += 3)
            add({indices[i], indices[i + 1], indices[i + 2]});
        for (Index v = 0; v < vertices_.size(); ++v)
            vertices_[v].is_locked =
                !has_one_closed_fan(v) || (is_shared && is_shared(positions[v]));
        for (const Triangle& t : triangles_) {
            for (const Index v : t) {
                if (vertices_[v].is_locked && !along(after(t, v), v))
                    rim_normals_[{v, after(t, v)}] = normal_of(t);
            }
        }
    }

    /// Returns the triangles in their order. One that is gone is all zeros. The two limits decide
    /// only where one and the same sequence of collapses stops.
    const std::vector<Triangle>& run(double tolerance, std::size_t budget) {
        for (Index v = 0; v < vertices_.size(); ++v) offer(v);
        while (!queue_.empty() && left_ > budget && queue_.top().first <= tolerance * tolerance) {
            const auto [error, from] = queue_.top();
            queue_.pop();
            try_collapse(from, error);
        }
        return triangles_;
    }

    [[nodiscard]] std::vector<Index> indices() const {
        std::vector<Index> kept;
        for (const Triangle& t : triangles_) {
            if (t[0] != t[1]) kept.insert(kept.end(), t.begin(), t.end());
        }
        return kept;
    }

private:
    static Index after(const Triangle& t, Index v) {
        return t[0] == v ? t[1] : t[1] == v ? t[2] : t[0];
    }
    static bool has(const Triangle& t, Index v) { return t[0] == v || t[1] == v || t[2] == v; }
    [[nodiscard]] Vec3 at(Index v) const { return vertices_[v].position; }
    [[nodiscard]] Vec3 twice_area(const Triangle& t) const {
        return glm::cross(at(t[1]) - at(t[0]), at(t[2]) - at(t[0]));
    }
    [[nodiscard]] Vec3 normal_of(const Triangle& t) const {
        const Vec3 area = twice_area(t);
        return area == Vec3(0) ? area : glm::normalize(area);
    }

    void add(const Triangle& t) {
        const Vec3 normal = normal_of(t), corner = at(t[0]);
        const double area = glm::length(twice_area(t));
        Quadric quadric = Quadric::of(normal, -glm::dot(normal, corner), area);
        // After Hoppe, each channel is a linear function over the triangle, to be kept like its
        // plane.
        glm::dmat3x4 planes(0);
        const bool is_colored = !colors_.empty() && area > 0 &&
                                std::ranges::all_of(t, [&](Index v) { return colors_[v].r >= 0; });
        for (int channel = 0; channel < 3 && is_colored; ++channel) {
            const auto rise = [&](int i) {
                return 1.0 * colors_[t[i]][channel] - colors_[t[0]][channel];
            };
            const Vec3 slope =
                glm::cross(normal, (at(t[1]) - corner) * rise(2) - (at(t[2]) - corner) * rise(1)) /
                area;
            const double offset = colors_[t[0]][channel] - glm::dot(slope, corner);
            quadric += Quadric::of(slope, offset, area);
            planes[channel] = glm::dvec4(slope, offset) * area;
        }
        for (const Index v : t) {
            vertices_[v].quadric += quadric;
            vertices_[v].area += area;
            vertices_[v].triangles.push_back(static_cast<Index>(triangles_.size()));
            if (!is_colored) continue;
            color_planes_[v] += planes;
            vertices_[v].colored_area += area;
        }
        triangles_.push_back(t);
    }

    /// The triangle that runs from the one to the other.
    [[nodiscard]] std::optional<Index> along(Index from, Index to) const {
        for (const Index t : vertices_[from].triangles) {
            if (after(triangles_[t], from) == to) return t;
        }
        return std::nullopt;
    }

    [[nodiscard]] bool has_one_closed_fan(Index v) const {
        const std::vector<Index>& fan = vertices_[v].triangles;
        std::optional<Index> t = fan.empty() ? std::nullopt : std::optional(fan[0]);
        for (std::size_t steps = 1; t && steps <= fan.size(); ++steps) {
            t = along(v, after(triangles_[*t], after(triangles_[*t], v)));
            if (t == fan[0]) return steps == fan.size();
        }
        return false;
    }

    /// The mean squared distance of `to` from the planes that both stand for.
    [[nodiscard]] double error_of(Index from, Index to) const {
        const Vertex &a = vertices_[from], &b = vertices_[to];
        const Vec3 point = b.position;
        double sum = a.quadric.at(point) + b.quadric.at(point);
        if (!colors_.empty()) {
            const Vec3 color = colors_[to];
            sum += glm::dot(color, color * (a.colored_area + b.colored_area) -
                                       2.0 * (glm::dvec4(point, 1) *
                                              (color_planes_[from] + color_planes_[to])));
        }
        // On level ground the shortest edges go first, which keeps the triangles stout.
        const Vec3 edge = point - at(from);
        return std::max(sum, 0.0) / (a.area + b.area + 1e-12) + 1e-9 * glm::dot(edge, edge);
    }

    /// Its place in the queue is a guess, which is put right when its turn comes.
    void offer(Index v) {
        if (!vertices_[v].is_locked && !std::exchange(vertices_[v].is_queued, true))
            queue_.emplace(0, v);
    }

    /// Makes the vertex's cheapest collapse if that costs no more than `error`, and else queues it
    /// again. With none at all, it waits for a change beside it.
    void try_collapse(Index from, double error) {
        choices_.clear();
        for (const Index t : vertices_[from].triangles)
            choices_.emplace_back(error_of(from, after(triangles_[t], from)),
                                  after(triangles_[t], from));
        std::ranges::sort(choices_);
        for (const auto& [cost, to] : choices_) {
            if (cost > error) return void(queue_.emplace(cost, from));
            if (may_collapse(from, to)) return collapse(from, to);
        }
        vertices_[from].is_queued = false;
    }

    [[nodiscard]] bool is_stout(const Triangle& t) const {
        double longest = 0;
        for (const Index v : t) longest = std::max(longest, glm::distance(at(v), at(after(t, v))));
        return glm::length(twice_area(t)) > thinnest * longest * longest;
    }

    /// Whether a triangle with that normal may lie along that edge, beside what is across it. What
    /// is across the rim is not known, so there it must stay near the triangle that it replaces.
    [[nodiscard]] bool fits_edge(Index a, Index b, Vec3 normal) const {
        if (const auto rim =
                vertices_[a].is_locked ? rim_normals_.find({a, b}) : rim_normals_.end();
            rim != rim_normals_.end())
            return glm::dot(normal, rim->second) > 0.75;
        return std::ranges::all_of(vertices_[b].triangles, [&](Index t) {
            return after(triangles_[t], b) != a ||
                   glm::dot(normal, normal_of(triangles_[t])) > sharpest_crease;
        });
    }

    [[nodiscard]] bool may_collapse(Index from, Index to) const {
        const std::size_t count = vertices_[from].triangles.size();
        if (count < 3 || count + vertices_[to].triangles.size() > most_neighbours + 4) return false;
        // Round `from`, from `to` on: each pair of neighbours makes a new triangle with `to`.
        Index a = after(triangles_[*along(from, to)], to);
        Vec3 last{};
        for (std::size_t i = 0; i + 2 < count; ++i) {
            const Triangle& old = triangles_[*along(from, a)];
            const Index b = after(old, a);
            // The link condition. Between two corners of the rim, a neighbour may have that edge.
            if (i > 0 && (along(to, a) || along(a, to) ||
                          (vertices_[to].is_locked && vertices_[a].is_locked)))
                return false;
            const Triangle made{to, a, b};
            const Vec3 normal = normal_of(made);
            if (!is_stout(made) || glm::dot(normal, normal_of(old)) < least_alignment ||
                !fits_edge(a, b, normal) ||
                (i == 0 ? !fits_edge(to, a, normal) : glm::dot(normal, last) < sharpest_crease) ||
                (i + 3 == count && !fits_edge(b, to, normal)))
                return false;
            last = normal;
            a = b;
        }
        return true;
    }

    void collapse(Index from, Index to) {
        for (const Index t : std::exchange(vertices_[from].triangles, {})) {
            Triangle& triangle = triangles_[t];
            if (has(triangle, to)) {
                for (const Index v : triangle) std::erase(vertices_[v].triangles, t);
                triangle = {};
                --left_;
            } else {
                std::ranges::replace(triangle, from, to);
                vertices_[to].triangles.push_back(t);
            }
        }
        vertices_[to].quadric += vertices_[from].quadric;
        vertices_[to].area += vertices_[from].area;
        vertices_[to].colored_area += vertices_[from].colored_area;
        if (!colors_.empty()) color_planes_[to] += color_planes_[from];
        offer(to);
        for (const Index t : vertices_[to].triangles) offer(after(triangles_[t], to));
    }

    using Choice = std::pair<double, Index>;  ///< An error, and a vertex.

    std::size_t left_;  ///< Triangles.
    std::span<const glm::vec3> colors_;
    std::vector<Vertex> vertices_;
    std::vector<glm::dmat3x4>
        color_planes_;                 ///< For each vertex: the sums of each channel's, by area.
    std::vector<Triangle> triangles_;  ///< One that is gone is all zeros.
    std::map<std::pair<Index, Index>, Vec3> rim_normals_;
    std::priority_queue<Choice, std::vector<Choice>, std::greater<>> queue_;
    std::vector<Choice> choices_;
};

std::vector<glm::vec3> positions_in(const Part& part) {
    std::vector<glm::vec3> positions;
    for (const Corner& corner : part.corners) positions.push_back(corner.position);
    return positions;
}

}  // namespace

void simplify(Part& part, float tolerance, const std::function<bool(glm::vec3)>& is_shared) {
    Simplifier simplifier(positions_in(part), {}, part.indices, is_shared);
    simplifier.run(tolerance, 0);
    part.indices = simplifier.indices();
}

std::vector<Index> simplify_to(std::span<const glm::vec3> positions,
                               std::span<const glm::vec3> colors, std::span<const Index> indices,
                               std::size_t budget) {
    Simplifier simplifier(positions, colors, indices, {});
    simplifier.run(HUGE_VAL, budget);
    return simplifier.indices();
}

std::size_t simplify_to(std::vector<Part>& parts, std::size_t budget) {
    Part whole;
    for (const Part& part : parts) {
        for (const Index index : part.indices)
            whole.indices.push_back(static_cast<Index>(whole.corners.size()) + index);
        for (const Corner& corner : part.corners) whole.corners.push_back({corner.position});
    }
    whole.weld();
    Simplifier simplifier(positions_in(whole), {}, whole.indices, {});
    std::span<const Triangle> triangles = simplifier.run(HUGE_VAL, budget);
    std::size_t left = 0;
    for (Part& part : parts) {
        const std::size_t count = part.indices.size() / 3;
        part = {part.key};
        for (const Triangle& t : triangles.first(count)) {
            for (std::size_t i = 0; i < 3 && t[0] != t[1]; ++i) {
                part.indices.push_back(static_cast<Index>(part.corners.size()));
                part.corners.push_back(whole.corners[t[i]]);
            }
        }
        triangles = triangles.subspan(count);
        left += part.indices.size() / 3;
    }
    std::erase_if(parts, [](const Part& part) { return part.indices.empty(); });
    return left;
}

}  // namespace karst
