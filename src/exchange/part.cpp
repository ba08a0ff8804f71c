#include "exchange/part.hpp"

#include <meshoptimizer.h>

#include <glm/common.hpp>
#include <map>
#include <numeric>
#include <utility>

#include "mesh/faces.hpp"

namespace karst {

void Part::weld() {
    if (indices.empty()) return corners.clear();
    std::vector<std::uint32_t> positions(corners.size());
    std::vector<Corner> kept(meshopt_generateVertexRemap(positions.data(), indices.data(),
                                                         indices.size(), corners.data(),
                                                         corners.size(), sizeof(Corner)));
    meshopt_remapVertexBuffer(kept.data(), corners.data(), corners.size(), sizeof(Corner),
                              positions.data());
    for (std::uint32_t& index : indices) index = positions[index];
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
    for (Corner& corner : key.is_turned ? std::span(laid) : std::span<Corner>())
        std::swap(corner.uv.x, corner.uv.y);
    corners = std::move(laid);
    std::iota(indices.begin(), indices.end(), 0);
    weld();
}

void Part::shade_flat() {
    std::vector<Corner> own;
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const auto at = [&](std::size_t i) { return corners[indices[first + i]].position; };
        const glm::vec3 area = glm::cross(at(1) - at(0), at(2) - at(0));
        for (std::size_t i = 0; i < 3; ++i)
            own.push_back(
                {at(i), area == glm::vec3(0) ? glm::vec3(0, 1, 0) : glm::normalize(area) + 0.F});
    }
    corners = std::move(own);
    std::iota(indices.begin(), indices.end(), 0);
    weld();
}

void Part::align_normals() {
    constexpr float least = 0.1F;  // The cosine of the angle between the two.
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const auto at = [&](std::size_t i) { return corners[indices[first + i]].position; };
        const glm::vec3 area = glm::cross(at(1) - at(0), at(2) - at(0));
        if (area == glm::vec3(0)) continue;
        const glm::vec3 facing = glm::normalize(area);
        for (std::uint32_t& index : std::span(indices).subspan(first, 3)) {
            Corner corner = corners[index];
            const float agreement = glm::dot(corner.normal, facing);
            if (agreement >= least) continue;
            corner.normal = glm::normalize(corner.normal + facing * (least - agreement));
            index = static_cast<std::uint32_t>(corners.size());
            corners.push_back(corner);
        }
    }
}

}  // namespace karst
