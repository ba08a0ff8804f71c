#include "exchange/simplify.hpp"
#include "voxel/space.hpp"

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
/// In the units of the positions. Each rung is twice the last.
constexpr double lowest_rung = 1 / 32.0;
constexpr int rungs = 20;

struct Vertex {
    Vec3 position{};
    /// Sums the squared distances to the planes that it stands for, by area.
    glm::dmat4 quadric{0};
    double area = 0;
    std::vector<Index> triangles;
    bool is_locked = false;  ///< On the rim, or where sheets meet.
};

class Simplifier {
public:
    Simplifier(const Part& part, const std::function<bool(glm::vec3)>& is_shared)
        : left_(part.indices.size() / 3) {
        for (const Corner& corner : part.corners) vertices_.push_back({corner.position});
        for (std::size_t i = 0; i < part.indices.size(); i += 3)
            add({part.indices[i], part.indices[i + 1], part.indices[i + 2]});
        for (Index v = 0; v < vertices_.size(); ++v)
            vertices_[v].is_locked = !has_one_closed_fan(v) || is_shared(part.corners[v].position);
        for (const Triangle& t : triangles_) {
            for (const Index v : t) {
                if (!along(after(t, v), v)) rim_normals_[{v, after(t, v)}] = normal_of(t);
            }
        }
    }

    /// Returns the triangles in their order. One that is gone is all zeros.
    const std::vector<Triangle>& run(double tolerance, std::size_t budget) {
        // A collapse that was refused may be allowed once its surroundings have changed, so all are
        // offered again at each rung of a ladder. The tolerance decides only where on that it
        // stops.
        for (int rung = 0; rung < rungs && left_ > budget; ++rung) {
            const double reach = std::ldexp(lowest_rung, rung);
            most_error_ = reach * reach;
            for (Index v = 0; v < vertices_.size(); ++v) offer(v);
            while (!queue_.empty() && left_ > budget) {
                const auto [error, from, to] = queue_.top();
                if (error > tolerance * tolerance) return triangles_;
                queue_.pop();
                if (along(from, to) && error == error_of(from, to) && may_collapse(from, to))
                    collapse(from, to);
            }
            if (reach >= tolerance) break;
        }
        return triangles_;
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
        const Vec3 normal = normal_of(t);
        const glm::dvec4 plane(normal, -glm::dot(normal, at(t[0])));
        const double area = glm::length(twice_area(t));
        for (const Index v : t) {
            vertices_[v].quadric += glm::outerProduct(plane, plane) * area;
            vertices_[v].area += area;
            vertices_[v].triangles.push_back(static_cast<Index>(triangles_.size()));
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
        const glm::dvec4 point(b.position, 1);
        // On level ground the shortest edges go first, which keeps the triangles stout.
        return glm::dot(point, a.quadric * point + b.quadric * point) / (a.area + b.area + 1e-12) +
               1e-9 * glm::distance(a.position, b.position);
    }

    void offer(Index from, Index to) {
        if (vertices_[from].is_locked) return;
        if (const double error = error_of(from, to); error <= most_error_)
            queue_.emplace(error, from, to);
    }
    void offer(Index from) {
        for (const Index t : vertices_[from].triangles) offer(from, after(triangles_[t], from));
    }

    [[nodiscard]] bool is_stout(const Triangle& t) const {
        double longest = 0;
        for (const Index v : t) longest = std::max(longest, glm::distance(at(v), at(after(t, v))));
        return glm::length(twice_area(t)) > thinnest * longest * longest;
    }

    /// Whether a triangle with that normal may lie along that edge, beside what is across it. What
    /// is across the rim is not known, so there it must stay near the triangle that it replaces.
    [[nodiscard]] bool fits_edge(Index a, Index b, Vec3 normal) const {
        if (const auto rim = rim_normals_.find({a, b}); rim != rim_normals_.end())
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
        offer(to);
        for (const Index t : vertices_[to].triangles) offer(after(triangles_[t], to), to);
    }

    using Collapse =
        std::tuple<double, Index, Index>;  ///< Its error, and from which vertex to which.

    std::size_t left_;  ///< Triangles.
    double most_error_ = 0;
    std::vector<Vertex> vertices_;
    std::vector<Triangle> triangles_;  ///< One that is gone is all zeros.
    std::map<std::pair<Index, Index>, Vec3> rim_normals_;
    std::priority_queue<Collapse, std::vector<Collapse>, std::greater<>> queue_;
};

}  // namespace

void simplify(Part& part, float tolerance, const std::function<bool(glm::vec3)>& is_shared) {
    Simplifier simplifier(part, is_shared);
    part.indices.clear();
    for (const Triangle& t : simplifier.run(tolerance, 0)) {
        if (t[0] != t[1]) part.indices.insert(part.indices.end(), t.begin(), t.end());
    }
}

std::size_t simplify_to(std::vector<Part>& parts, std::size_t budget) {
    Part whole;
    for (const Part& part : parts) {
        for (const Index index : part.indices)
            whole.indices.push_back(static_cast<Index>(whole.corners.size()) + index);
        for (const Corner& corner : part.corners) whole.corners.push_back({corner.position});
    }
    whole.weld();
    Simplifier simplifier(whole, [](glm::vec3) { return false; });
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
