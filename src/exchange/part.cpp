#include "exchange/part.hpp"

#include <meshoptimizer.h>

#include <glm/common.hpp>
#include <map>
#include <numeric>
#include <utility>

#include "mesh/faces.hpp"

namespace karst {
namespace {

using Edge = std::pair<std::uint32_t, std::uint32_t>;

std::uint32_t next_in_triangle(std::size_t place) {
    return static_cast<std::uint32_t>(place % 3 == 2 ? place - 2 : place + 1);
}

/// In order.
std::vector<Edge> edges_of(const std::vector<std::uint32_t>& indices) {
    std::vector<Edge> edges;
    for (std::size_t i = 0; i < indices.size(); ++i)
        edges.emplace_back(indices[i], indices[next_in_triangle(i)]);
    std::ranges::sort(edges);
    return edges;
}

/// Those that no triangle runs back along.
std::vector<Edge> rim_of(const std::vector<Edge>& edges) {
    std::vector<Edge> rim;
    std::ranges::copy_if(edges, std::back_inserter(rim), [&](const Edge& edge) {
        return !std::ranges::binary_search(edges, Edge(edge.second, edge.first));
    });
    return rim;
}

/// The corners at which it is no longer a clean surface with that rim.
std::vector<std::uint32_t> flaws_of(const Part& part, const std::vector<Edge>& rim) {
    const std::vector<Edge> edges = edges_of(part.indices);
    std::vector<Edge> bad;
    std::ranges::set_symmetric_difference(rim_of(edges), rim, std::back_inserter(bad));
    for (std::size_t i = 1; i < edges.size(); ++i) {
        if (edges[i] == edges[i - 1]) bad.push_back(edges[i]);
    }
    std::vector<std::uint32_t> flaws;
    for (const auto& [from, to] : bad) flaws.insert(flaws.end(), {from, to});
    for (auto first = part.indices.begin(); first != part.indices.end(); first += 3) {
        const auto at = [&](int k) { return part.corners[first[k]].position; };
        if (glm::length(glm::cross(at(1) - at(0), at(2) - at(0))) < 1e-4F)
            flaws.insert(flaws.end(), first, first + 3);
    }
    return flaws;
}

}  // namespace

void Part::weld() {
    if (indices.empty()) return corners.clear();
    std::vector<std::uint32_t> places(corners.size());
    std::vector<Corner> kept(meshopt_generateVertexRemap(places.data(), indices.data(),
                                                         indices.size(), corners.data(),
                                                         corners.size(), sizeof(Corner)));
    meshopt_remapVertexBuffer(kept.data(), corners.data(), corners.size(), sizeof(Corner),
                              places.data());
    for (std::uint32_t& index : indices) index = places[index];
    corners = std::move(kept);
}

void Part::lay_texture(float metres) {
    std::vector<Corner> laid;
    laid.reserve(indices.size());
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const std::array triangle = {corners[indices[first]], corners[indices[first + 1]],
                                     corners[indices[first + 2]]};
        const glm::vec3 normal = triangle[0].normal + triangle[1].normal + triangle[2].normal,
                        size = glm::abs(normal);
        const int axis = size.y >= std::max(size.x, size.z) ? 1 : size.x > size.z ? 0 : 2;
        for (const Corner& corner : triangle)
            laid.emplace_back(corner).uv =
                place_in_texture(corner.position, face_towards(axis, normal[axis] > 0 ? 1 : -1)) /
                metres;
    }
    corners = std::move(laid);
    std::iota(indices.begin(), indices.end(), 0);
    weld();
}

void Part::simplify(float tolerance) {
    const float* positions = &corners[0].position.x;
    const float scale = meshopt_simplifyScale(positions, corners.size(), sizeof(Corner));
    std::vector<std::uint32_t> kept(indices.size());
    kept.resize(meshopt_simplify(
        kept.data(), indices.data(), indices.size(), positions, corners.size(), sizeof(Corner), 0,
        std::min(tolerance / scale, 1.F), meshopt_SimplifyLockBorder, nullptr));
    indices = std::move(kept);
}

void Part::simplify_solid(float tolerance, bool is_odd,
                          const std::function<bool(glm::vec3)>& is_shared) {
    const std::vector<std::uint32_t> whole = indices;
    const std::vector<Edge> rim = rim_of(edges_of(whole));
    // The simplifier may pinch a surface. Where it does, the next try leaves the triangles as they
    // are.
    std::vector<bool> is_spared(corners.size());
    for (int tries = 12;; --tries) {
        std::vector<std::uint32_t> spared;
        indices.clear();
        for (auto first = whole.begin(); first != whole.end(); first += 3) {
            auto& list =
                tries == 0 || is_spared[first[0]] || is_spared[first[1]] || is_spared[first[2]]
                    ? spared
                    : indices;
            list.insert(list.end(), first, first + 3);
        }
        if (!indices.empty()) simplify(tolerance);
        indices.insert(indices.end(), spared.begin(), spared.end());
        if (indices.size() == whole.size()) return;
        const std::vector<std::uint32_t> flaws = flaws_of(*this, rim);
        if (flaws.empty()) break;
        for (const std::uint32_t corner : flaws) is_spared[corner] = true;
        // If those were spared already, their neighbours must be too.
        for (std::size_t i = 0; i < whole.size() && tries < 10; ++i) {
            if (std::ranges::count(flaws, whole[i]) > 0)
                is_spared[whole[next_in_triangle(i)]] = true;
        }
    }
    // A neighbour may have made the same short cut between two corners that both have. So each is
    // cut in two, where no neighbour cuts it.
    std::vector<bool> shared;
    for (const Corner& corner : corners) shared.push_back(is_shared(corner.position));
    std::map<Edge, std::uint32_t> cuts;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const std::uint32_t next = next_in_triangle(i);
        const Edge edge(indices[i], indices[next]);
        if (std::max(edge.first, edge.second) >= shared.size() || !shared[edge.first] ||
            !shared[edge.second] || std::ranges::binary_search(rim, edge))
            continue;
        const auto [cut, is_new] = cuts.try_emplace(std::minmax(edge.first, edge.second),
                                                    static_cast<std::uint32_t>(corners.size()));
        if (is_new)
            corners.push_back({glm::mix(corners[edge.first].position, corners[edge.second].position,
                                        is_odd ? 0.4713F : 0.4127F)});
        indices.insert(indices.end(), {cut->second, edge.second, indices[next_in_triangle(next)]});
        indices[next] = cut->second;
    }
}

}  // namespace karst
