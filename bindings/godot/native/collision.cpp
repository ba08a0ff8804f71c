#include "collision.hpp"

namespace karst::godot {
namespace {

using Triangle = std::array<Vector3, 3>;

/// Halves the box along each axis in turn, so that where the cuts fall depends on no far triangle.
void cut(std::span<Triangle> triangles, Vector3 low, int depth,
         std::vector<std::span<Triangle>>& pieces) {
    constexpr int most_halvings = 15;
    if (triangles.size() <= ColliderCutter::max_triangles || depth == most_halvings) {
        if (!triangles.empty()) pieces.push_back(triangles);
        return;
    }
    const int axis = depth % 3;
    Vector3 middle = low;
    middle[axis] += static_cast<float>(KARST_CHUNK >> (depth / 3 + 1));
    const auto upper = std::ranges::stable_partition(triangles, [&](const Triangle& corners) {
        return corners[0][axis] + corners[1][axis] + corners[2][axis] < 3 * middle[axis];
    });
    cut({triangles.begin(), upper.begin()}, low, depth + 1, pieces);
    cut({upper.begin(), upper.end()}, middle, depth + 1, pieces);
}

}  // namespace

void ColliderCutter::add(const karst_collider& change, Batch& batch) {
    const Cell chunk = std::to_array(change.chunk);
    const auto* positions = reinterpret_cast<const Vector3*>(change.positions);
    std::vector<Triangle> triangles;
    // Clockwise, as Godot has a front face.
    for (const std::uint32_t* index = change.indices; index != change.indices + change.index_count;
         index += 3)
        triangles.push_back({positions[index[0]], positions[index[2]], positions[index[1]]});
    std::vector<std::span<Triangle>> pieces;
    cut(triangles, {}, 0, pieces);

    auto old = std::move(pieces_[chunk]);
    pieces_.erase(chunk);
    for (const std::span<Triangle> piece : pieces) {
        const std::size_t hash = std::hash<std::string_view>()(
            {reinterpret_cast<const char*>(piece.data()), piece.size_bytes()});
        if (auto same = old.extract(hash)) {
            pieces_[chunk].insert(std::move(same));
            continue;
        }
        pieces_[chunk][hash] = ++last_number_;
        batch.bytes += piece.size_bytes();
        const std::span corners(piece.front().data(), 3 * piece.size());
        batch.add("body", {{"chunk", chunk},
                           {"number", last_number_},
                           {"faces", Variant::packed<Vector3>(corners)}});
    }
    for (const auto& entry : old) batch.add("body", {{"chunk", chunk}, {"number", entry.second}});
}

}  // namespace karst::godot
