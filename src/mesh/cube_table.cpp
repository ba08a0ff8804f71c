// Derives the table: draws the surface's outline on each face of the cube, joins the outlines into
// loops, and fills each loop with triangles.
#include "mesh/cube_table.hpp"

#include <map>
#include <span>
#include <vector>

namespace karst {
namespace {

constexpr int corner_bit(int axis) { return upper_corner(static_cast<CubeEdge>(axis)); }

CubeEdge edge_between(int a, int b) {
    const int axis = (a ^ b) == corner_bit(0) ? 0 : (a ^ b) == corner_bit(1) ? 1 : 2;
    return static_cast<CubeEdge>(3 * (a & b) + axis);
}

/// For each edge that the surface crosses, the next one round its loop.
std::map<CubeEdge, CubeEdge> outline(int inside) {
    std::map<CubeEdge, CubeEdge> next;
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2, base = face % 2 * corner_bit(axis);
        const int u = corner_bit((axis + 2 - face % 2) % 3),
                  v = corner_bit((axis + 1 + face % 2) % 3);
        const std::array ring = {base, base + u, base + u + v,
                                 base + v};  // Anticlockwise from outside.
        const auto is_in = [&](int i) { return (inside >> ring[i % 4] & 1) != 0; };
        for (int enter = 0; enter < 4; ++enter) {
            if (is_in(enter) || !is_in(enter + 1)) continue;
            int leave = enter + 1;
            while (is_in(leave + 1)) ++leave;
            next[edge_between(ring[enter], ring[(enter + 1) % 4])] =
                edge_between(ring[leave % 4], ring[(leave + 1) % 4]);
        }
    }
    return next;
}

/// Short diagonals are best. One that lies in a face could coincide with the next cell's.
int diagonal_cost(CubeEdge a, CubeEdge b) {
    int cost = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const auto doubled = [&](CubeEdge e) {
            return corner_offset(lower_corner(e), axis) + corner_offset(upper_corner(e), axis);
        };
        const int gap = doubled(a) - doubled(b);
        cost += gap * gap + (gap == 0 && doubled(a) != 1 ? 1000 : 0);
    }
    return cost;
}

struct Filling {
    int cost = 0;
    std::vector<CubeEdge> edges;
};

Filling fill(std::span<const CubeEdge> loop) {
    Filling best;
    for (std::size_t apex = 1; apex + 1 < loop.size(); ++apex) {
        Filling tried{diagonal_cost(loop.front(), loop.back()),
                      {loop.front(), loop[apex], loop.back()}};
        for (const Filling& part : {fill(loop.first(apex + 1)), fill(loop.subspan(apex))}) {
            tried.cost += part.cost;
            tried.edges.insert(tried.edges.end(), part.edges.begin(), part.edges.end());
        }
        if (apex == 1 || tried.cost < best.cost) best = tried;
    }
    return best;
}

CubeCase derive(int inside) {
    CubeCase result{};
    for (auto next = outline(inside); !next.empty();) {
        std::vector<CubeEdge> loop;
        for (CubeEdge edge = next.begin()->first; next.contains(edge);
             edge = next.extract(edge).mapped())
            loop.push_back(edge);
        for (const CubeEdge edge : fill(loop).edges) result.edges.at(result.count++) = edge;
    }
    return result;
}

}  // namespace

const std::array<CubeCase, 256>& cube_table() {
    static const auto table = [] {
        std::array<CubeCase, 256> cases{};
        for (int inside = 0; inside < 256; ++inside) cases[inside] = derive(inside);
        return cases;
    }();
    return table;
}

}  // namespace karst
