// Reads back what was exported, with none of the writers' code.
#pragma once
#include <cstring>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/support.hpp"

namespace karst {

using Triangle = std::array<Vec3, 3>;  ///< In the world's axes.

template <class T>
T value_at(const std::string& bytes, std::size_t offset) {
    T value;
    std::memcpy(&value, &bytes.at(offset + sizeof value - 1) + 1 - sizeof value, sizeof value);
    return value;
}

struct Glb {
    explicit Glb(const std::string& path)
        : bytes(contents(path)),
          json(nlohmann::json::parse(bytes.substr(20, value_at<std::uint32_t>(bytes, 12)))) {}

    template <class T>
    [[nodiscard]] std::vector<T> items(std::size_t index) const {
        const auto& accessor = json["accessors"][index];
        const auto& view = json["bufferViews"][accessor["bufferView"].get<std::size_t>()];
        const std::size_t first = 28 + value_at<std::uint32_t>(bytes, 12) +
                                  view.value("byteOffset", 0) + accessor.value("byteOffset", 0);
        std::vector<T> all(accessor["count"].get<std::size_t>());
        for (std::size_t i = 0; i < all.size(); ++i)
            all[i] = value_at<T>(bytes, first + i * view.value("byteStride", sizeof(T)));
        return all;
    }

    [[nodiscard]] std::vector<std::uint32_t> indices(std::size_t index) const {
        if (json["accessors"][index]["componentType"] == 5125) return items<std::uint32_t>(index);
        const auto narrow = items<std::uint16_t>(index);
        return {narrow.begin(), narrow.end()};
    }

    std::string bytes;
    nlohmann::json json;
};

inline std::vector<Triangle> triangles_in(const std::string& path) {
    std::vector<Vec3> points;
    if (path.ends_with(".stl")) {
        const std::string bytes = contents(path);
        for (std::size_t i = 0; i < std::size_t{3} * value_at<std::uint32_t>(bytes, 80); ++i) {
            const auto p = value_at<glm::vec3>(bytes, 96 + i / 3 * 50 + i % 3 * 12);
            points.emplace_back(p.x, p.z, -p.y);
        }
    } else if (path.ends_with(".glb")) {
        const Glb glb(path);
        for (const auto& node : glb.json["nodes"]) {
            const auto shift = node.value("translation", std::array<double, 3>{});
            for (const auto& primitive :
                 glb.json["meshes"][node["mesh"].get<std::size_t>()]["primitives"]) {
                const auto positions = glb.items<glm::vec3>(primitive["attributes"]["POSITION"]);
                for (const std::uint32_t index : glb.indices(primitive["indices"]))
                    points.push_back(Vec3(positions.at(index)) +
                                     Vec3(shift[0], shift[1], shift[2]));
            }
        }
    } else {
        std::vector<Vec3> positions;
        std::istringstream text(contents(path));
        for (std::string word; text >> word;) {
            for (int axis = 0; axis < 3 && word == "v"; ++axis)
                text >> (axis == 0 ? positions.emplace_back() : positions.back())[axis];
            for (int i = 0; i < 3 && word == "f"; ++i) {
                std::string corner;
                text >> corner;
                points.push_back(positions.at(std::stoul(corner) - 1));
            }
        }
    }
    std::vector<Triangle> triangles;
    for (std::size_t i = 0; i < points.size(); i += 3)
        triangles.push_back({points[i], points[i + 1], points[i + 2]});
    return triangles;
}

inline double volume_of(const std::vector<Triangle>& triangles) {
    double sum = 0;
    for (const auto& [a, b, c] : triangles)
        sum += glm::dot(a - triangles[0][0], glm::cross(b - a, c - a)) / 6;
    return sum;
}

/// How many parts share no corner with each other.
inline int bodies_of(const std::vector<Triangle>& triangles) {
    std::map<std::array<double, 3>, std::size_t> first_at;
    std::vector<std::size_t> joined(triangles.size());
    const auto root = [&](std::size_t i) {
        while (joined[i] != i) i = joined[i] = joined[joined[i]];
        return i;
    };
    int bodies = 0;
    for (std::size_t i = 0; i < triangles.size(); ++i, ++bodies) {
        joined[i] = i;
        for (const Vec3 p : triangles[i]) {
            const std::size_t other = root(first_at.try_emplace({p.x, p.y, p.z}, i).first->second);
            bodies -= std::exchange(joined[other], i) != i;
        }
    }
    return bodies;
}

/// The most triangles that run the same way along an edge; or 0 unless as many run back along each.
inline int sheets_of(const std::vector<Triangle>& triangles) {
    std::map<std::array<double, 6>, int> edges;
    for (const Triangle& t : triangles) {
        for (std::size_t i = 0; i < 3; ++i)
            ++edges[{t[i].x, t[i].y, t[i].z, t[(i + 1) % 3].x, t[(i + 1) % 3].y, t[(i + 1) % 3].z}];
    }
    int most = 0;
    for (const auto& [e, count] : edges) {
        const auto back = edges.find({e[3], e[4], e[5], e[0], e[1], e[2]});
        if (back == edges.end() || back->second != count) return 0;
        most = std::max(most, count);
    }
    return most;
}

}  // namespace karst
