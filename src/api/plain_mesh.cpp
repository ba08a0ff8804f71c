#include "api/plain_mesh.hpp"

#include <glm/common.hpp>

#include "api/boundary.hpp"
#include "core/color.hpp"
#include "mesh/faces.hpp"

namespace karst {
namespace {

static_assert(KARST_SMOOTH + 1 == static_cast<int>(RenderBucket::none) &&
              KARST_LIQUID == static_cast<int>(RenderBucket::liquid) && KARST_CHUNK == chunk_edge);

glm::vec3 position_of(const PackedVertex& vertex) {
    return glm::vec3(vertex.position[0], vertex.position[1], vertex.position[2]) /
           float{PackedVertex::steps_a_metre};
}

class Unpacker {
public:
    Unpacker(const ChunkView& view, const MaterialTable& materials)
        : colors_(*view.colors), materials_(materials) {}

    void add_quad(PackedQuad quad, QuadTrim trim, std::uint32_t first, bool merges) {
        const Face face = quad.face();
        const int width = quad.width(), height = quad.height(), across = merges ? width : 1,
                  up = merges ? height : 1;
        const auto vertex_light_at = [&](int column, int row) {
            return first + row * (width + 1) + column;
        };
        const auto drop_at = [&](int column, int row) {
            const auto along = [&](int line) {
                return glm::mix<float>(
                    colors_.liquid[quad.first_light() + line * (width + 1)].drop,
                    colors_.liquid[quad.first_light() + line * (width + 1) + width].drop,
                    static_cast<float>(column) / static_cast<float>(width));
            };
            return glm::mix(along(0), along(height),
                            static_cast<float>(row) / static_cast<float>(height)) /
                   256;
        };
        for (int row = 0; row < height; row += up) {
            for (int column = 0; column < width; column += across) {
                add_indices(quad_indices(face));
                for (int corner = 0; corner < 4; ++corner) {
                    const int u = column + corner % 2 * across, v = row + corner / 2 * up;
                    glm::vec3 point = point_on(quad, trim, u, v);
                    if (materials_.is_liquid(quad.material())) point.y -= drop_at(u, v);
                    // A face's stain is kept at its lowest corner.
                    add_vertex(point, place_in_texture(point, face, trim), normal_of(face) * 127.F,
                               trim.facing(face), quad.material(), vertex_light_at(u, v),
                               vertex_light_at(std::min(u, column + across - 1),
                                               std::min(v, row + up - 1)));
                }
            }
        }
    }

    void add_plant(PackedQuad quad, std::uint32_t vertex_light) {
        add_indices(plant_indices);
        const std::array<glm::vec3, 4> points = plant_corners(quad);
        for (std::size_t i = 0; i < 4; ++i)
            add_vertex(points[i], {plant_texture_places[i][0], plant_texture_places[i][1]},
                       {0, 127, 0}, KARST_SIDE, quad.material(), vertex_light, vertex_light);
    }

    void add_rock(const SmoothMesh& rock, std::uint32_t vertex_light) {
        add_indices(rock.indices);
        for (const karst_vertex& vertex :
             rock.vertices.empty() ? std::span<karst_vertex>() : mesh.vertices) {
            const auto material = static_cast<std::uint16_t>(vertex.material);
            mesh.blends.push_back({{material, material, material}, {255}});
        }
        for (const PackedVertex& vertex : rock.vertices) {
            karst_blend& blend = mesh.blends.emplace_back();
            std::ranges::copy(vertex.materials, blend.materials);
            blend.weights[vertex.corner] = 255;
            add_vertex(position_of(vertex), {},
                       {vertex.normal[0], vertex.normal[1], vertex.normal[2]}, KARST_SIDE,
                       static_cast<Material>(vertex.materials[vertex.corner]), vertex_light,
                       vertex_light);
            ++vertex_light;
        }
    }

    PlainMesh mesh;

private:
    void add_indices(std::span<const std::uint32_t> indices) {
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        for (const std::uint32_t index : indices) mesh.indices.push_back(first + index);
    }

    void add_vertex(glm::vec3 point, glm::vec2 uv, glm::vec<3, std::int8_t> normal, int facing,
                    Material material, std::uint32_t vertex_light, std::uint32_t stained) {
        mesh.vertices.push_back({{point.x, point.y, point.z},
                                 {uv.x, uv.y},
                                 {normal.x, normal.y, normal.z},
                                 static_cast<std::uint8_t>(facing),
                                 static_cast<std::uint32_t>(material)});
        const Stain stain = colors_.stains.empty() || !materials_.is_solid(material)
                                ? Stain::none
                                : static_cast<Stain>(colors_.stains[stained]);
        const Color rgb =
            stain != Stain::none ? color_of(stain) : materials_[material].surface(facing).color;
        const VertexLight& own = colors_.vertex_lights[vertex_light];
        const std::array words = {
            rgb.r | rgb.g << 8U | rgb.b << 16U | (stain != Stain::none ? 255U << 24U : 0U),
            own.light, own.bounce};
        mesh.colors.push_back(std::bit_cast<karst_color>(words));
    }

    const ChunkColors& colors_;
    const MaterialTable& materials_;
};

}  // namespace

PlainMesh unpack(const ChunkView& view, const MaterialTable& materials, bool merges) {
    Unpacker unpacker(view, materials);
    const std::size_t most = merges ? 4 * view.mesh->quads() + view.mesh->smooth.vertices.size()
                                    : 2 * view.mesh->vertex_lights();
    unpacker.mesh.vertices.reserve(most);
    unpacker.mesh.colors.reserve(most);
    for (std::size_t part = 0; part <= quad_parts; ++part) {
        const std::uint32_t first = view.mesh->first_light(part);
        if (part == quad_parts) {
            unpacker.add_rock(view.mesh->smooth, first);
        } else {
            const BlockMesh& blocks = view.mesh->blocks[part];
            for (std::size_t i = 0; i < blocks.quads.size(); ++i) {
                const PackedQuad quad = blocks.quads[i];
                part == KARST_PLANT
                    ? unpacker.add_plant(quad, first + quad.first_light())
                    : unpacker.add_quad(quad, blocks.trim(i), first + quad.first_light(), merges);
            }
        }
        unpacker.mesh.part_ends[part] = static_cast<std::uint32_t>(unpacker.mesh.indices.size());
    }
    return std::move(unpacker.mesh);
}

bool has_same_shape(const ChunkView& a, const ChunkView& b) {
    if (a.mesh != b.mesh && *a.mesh != *b.mesh) return false;
    return std::ranges::equal(a.colors->liquid, b.colors->liquid, {}, &LiquidCorner::drop,
                              &LiquidCorner::drop);
}

PlainCollider collider_of(const ChunkMesh& mesh, const MaterialTable& materials) {
    PlainCollider collider;
    const auto add_indices = [&](std::span<const std::uint32_t> indices) {
        for (const std::uint32_t index : indices)
            collider.indices.push_back(static_cast<std::uint32_t>(collider.positions.size()) +
                                       index);
    };
    for (const BlockMesh& part : mesh.blocks) {
        for (std::size_t i = 0; i < part.quads.size(); ++i) {
            const PackedQuad quad = part.quads[i];
            if (materials.colliders(quad.material()).empty()) continue;
            add_indices(quad_indices(quad.face()));
            collider.materials.insert(collider.materials.end(), 2,
                                      static_cast<std::uint16_t>(quad.material()));
            for (int corner = 0; corner < 4; ++corner)
                collider.positions.push_back(point_on(quad, part.trim(i), corner % 2 * quad.width(),
                                                      corner / 2 * quad.height()));
        }
    }
    add_indices(mesh.smooth.indices);
    for (const PackedVertex& vertex : mesh.smooth.vertices)
        collider.positions.push_back(position_of(vertex));
    for (std::size_t i = 0; i < mesh.smooth.indices.size(); i += 3)
        collider.materials.push_back(mesh.smooth.vertices[mesh.smooth.indices[i]].materials[0]);
    return collider;
}

PlainLodMesh unpack(const LodMesh& mesh, LodNode node) {
    // A node's colours are the square roots of linear ones.
    static const auto to_srgb = [] {
        std::array<std::uint8_t, 256> table{};
        for (std::size_t i = 0; i < table.size(); ++i)
            table[i] = to_color(glm::vec3(static_cast<float>(i * i) / (255 * 255))).r;
        return table;
    }();
    const float unit = static_cast<float>(node.side()) / lod_units;
    const auto metres = [&](const LodPoint& point) {
        return glm::vec3(point[0], point[1], point[2]) * unit;
    };
    const auto store_color = [](Color color, int alpha, std::uint8_t(&to)[4]) {
        std::ranges::copy(std::array{to_srgb[color.r], to_srgb[color.g], to_srgb[color.b],
                                     static_cast<std::uint8_t>(alpha)},
                          to);
    };
    PlainLodMesh plain;
    plain.vertices.reserve(mesh.vertices.size());
    for (const LodVertex& vertex : mesh.vertices) {
        karst_lod_vertex& out = plain.vertices.emplace_back(karst_lod_vertex{
            .morph = static_cast<float>(vertex.geomorph) * unit,
            .sea_depth = static_cast<float>(vertex.sea_depth / LodVertex::depth_steps -
                                            LodVertex::most_clear),
            .daylight = vertex.side.a});
        store_triple(metres(vertex.position), out.position);
        store_triple(vertex.normal, out.normal);
        store_color(vertex.top, vertex.top.a == LodVertex::glowing ? 255 : 0, out.top);
        store_color(vertex.side, vertex.top.a == LodVertex::smooth ? 255 : 0, out.side);
        store_color(vertex.canopy, vertex.canopy.a, out.canopy);
    }
    static_assert(KARST_GROWN == int{LodBox::grown} && KARST_GLOWING == int{LodBox::glowing});
    for (const LodBox& box : mesh.boxes) {
        karst_lod_box& out = plain.boxes.emplace_back(
            karst_lod_box{.rgb = {box.color.r, box.color.g, box.color.b}, .kind = box.color.a});
        store_triple(metres(box.min), out.min);
        store_triple(metres(box.max), out.max);
    }
    return plain;
}

std::vector<karst_instance> unpack(std::span<const ScatterInstance> instances) {
    std::vector<karst_instance> plain;
    for (const ScatterInstance& one : instances)
        plain.push_back({{one.position.x, one.position.y, one.position.z},
                         one.scatter,
                         one.prefab,
                         one.yaw,
                         one.length,
                         one.radius,
                         one.random,
                         static_cast<std::uint32_t>((one.hangs ? KARST_HANGS : 0) |
                                                    (one.has_voxels ? KARST_HAS_VOXELS : 0))});
    return plain;
}

}  // namespace karst
