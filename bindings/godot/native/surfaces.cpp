#include "surfaces.hpp"

#include <cmath>
#include <cstring>

namespace karst::godot {
namespace {

/// RenderingServer.ArrayFormat.
namespace format {
constexpr std::int64_t vertex = 1, normal = 2, color = 8, uv = 16, uv2 = 32, index = 4096,
                       version_2 = std::int64_t{1} << 35;

/// Always of floats: the Compatibility renderer reads only the first of four bytes.
constexpr std::int64_t custom(int which, std::int64_t floats) {
    return 64 << which | (3 + floats) << (13 + 3 * which);
}

constexpr std::int64_t shared = vertex | normal | color | uv | index | version_2,
                       blocks = shared | custom(0, 4), smooth = blocks | custom(1, 2),
                       horizon = shared | uv2 | custom(0, 3);
}  // namespace format

using Bytes = std::array<std::uint8_t, 4>;

struct ChunkAttributes {
    Bytes stain;
    Vector2 uv;
    float lamps, tint, sky_and_openness, look;
    Vector2 more_looks;  ///< Only smooth rock has these.
};

struct HorizonAttributes {
    Bytes top;
    Vector2 morph_and_depth, morph_range;
    float side, canopy, smoothness_cover_and_daylight;
};

/// A float holds three bytes exactly.
float packed(std::uint8_t first, std::uint8_t second, std::uint8_t third = 0) {
    return static_cast<float>(first | second << 8 | third << 16);
}

float packed(const std::uint8_t* rgb) { return packed(rgb[0], rgb[1], rgb[2]); }

std::array<std::uint16_t, 2> octahedral(const std::int8_t (&normal)[3]) {
    const float sum = static_cast<float>(
        std::max(std::abs(normal[0]) + std::abs(normal[1]) + std::abs(normal[2]), 1));
    const float x = static_cast<float>(normal[0]) / sum, y = static_cast<float>(normal[1]) / sum;
    const auto encode = [&](float own, float other) {
        const float folded = normal[2] >= 0 ? own : std::copysign(1 - std::abs(other), own);
        return static_cast<std::uint16_t>((folded * 0.5F + 0.5F) * 65535);
    };
    return {encode(x, y), encode(y, x)};
}

/// Less `first`, and clockwise, as Godot has a front face.
template <class Index>
Variant index_data(std::span<const std::uint32_t> indices, std::uint32_t first) {
    Variant data = Variant::zeros<std::uint8_t>(indices.size() * sizeof(Index));
    auto* out = reinterpret_cast<Index*>(data.items_to_write<std::uint8_t>().data());
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        for (const std::size_t corner : {0, 2, 1})
            *out++ = static_cast<Index>(indices[i + corner] - first);
    }
    return data;
}

/// `slack` is the metres by which a shader may move a vertex.
template <class Vertex>
Variant surface_of(std::span<const Vertex> vertices, std::span<const std::uint32_t> indices,
                   std::uint32_t first, std::int64_t layout, const Variant& attributes, float slack,
                   Batch& batch) {
    constexpr std::int32_t triangles = 3;
    Variant data = Variant::zeros<std::uint8_t>(vertices.size() * (sizeof(Vector3) + 4));
    auto* positions = reinterpret_cast<Vector3*>(data.items_to_write<std::uint8_t>().data());
    auto* normals = reinterpret_cast<std::array<std::uint16_t, 2>*>(positions + vertices.size());
    Vector3 low = std::to_array(vertices[0].position), size = low;
    for (const Vertex& vertex : vertices) {
        *positions++ = std::to_array(vertex.position);
        *normals++ = octahedral(vertex.normal);
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], vertex.position[axis] - slack);
            size[axis] = std::max(size[axis], vertex.position[axis] + slack);
        }
    }
    for (int axis = 0; axis < 3; ++axis) size[axis] -= low[axis];
    batch.bytes += data.size() + attributes.size();
    return Variant::dictionary(
        {{"primitive", triangles},
         {"format", layout},
         {"vertex_data", data},
         {"attribute_data", attributes},
         {"vertex_count", std::ssize(vertices)},
         {"index_data", vertices.size() <= 65536 ? index_data<std::uint16_t>(indices, first)
                                                 : index_data<std::uint32_t>(indices, first)},
         {"index_count", std::ssize(indices)},
         {"aabb", Aabb{low, size}}});
}

void write_colors(std::span<const karst_color> colors, std::uint8_t* out, std::size_t stride) {
    for (const karst_color& color : colors) {
        const Vector3 light{packed(color.light), packed(color.tint),
                            packed(color.light[3], color.open)};
        std::memcpy(out + offsetof(ChunkAttributes, stain), &color, sizeof(Bytes));
        std::memcpy(out + offsetof(ChunkAttributes, lamps), &light, sizeof light);
        out += stride;
    }
}

/// A look is the row of the palette for one facing of a material.
ChunkAttributes attributes_of(const karst_vertex& vertex, const karst_blend* blend) {
    const auto look = [](std::uint32_t material, int facing = 0) {
        return static_cast<float>(3 * material + facing);
    };
    if (blend == nullptr)
        return {.uv = std::to_array(vertex.uv), .look = look(vertex.material, vertex.facing)};
    return {.uv = {static_cast<float>(blend->weights[0]) / 255,
                   static_cast<float>(blend->weights[1]) / 255},
            .look = look(blend->materials[0]),
            .more_looks = {look(blend->materials[1]), look(blend->materials[2])}};
}

/// A MultiMesh's buffer for a cube of side 1 round the origin: a transform and a colour for each.
Variant box_data(std::span<const karst_lod_box> boxes) {
    Variant data = Variant::zeros<float>(16 * boxes.size());
    float* out = data.items_to_write<float>().data();
    for (const karst_lod_box& box : boxes) {
        for (int axis = 0; axis < 3; ++axis) {
            out[5 * axis] = std::max(box.max[axis] - box.min[axis], 0.01F);
            out[4 * axis + 3] = (box.min[axis] + box.max[axis]) / 2;
            out[12 + axis] = static_cast<float>(box.rgb[axis]) / 255;
        }
        out[15] = box.kind;
        out += 16;
    }
    return data;
}

}  // namespace

void SurfacePacker::add(const karst_change& change, Batch& batch) {
    const Cell chunk = std::to_array(change.chunk);
    const std::span colors(change.colors, change.vertex_count);
    if (change.kind == KARST_RECOLORED) {
        Variant buffers = Variant::array();
        for (Kept& kept : chunks_[chunk]) {
            // The main thread may be reading the old one.
            kept.attributes = kept.attributes.call("duplicate");
            write_colors(colors.subspan(kept.first_vertex, kept.count),
                         kept.attributes.items_to_write<std::uint8_t>().data(), kept.stride);
            buffers.append(kept.attributes);
            batch.bytes += kept.count * kept.stride;
        }
        return batch.add("colors", {{"chunk", chunk}, {"attributes", buffers}});
    }
    chunks_.erase(chunk);
    Variant surfaces = Variant::array();
    for (std::uint32_t part = 0, start = 0; part <= KARST_SMOOTH && change.kind != KARST_WENT;
         start = change.part_ends[part++]) {
        const std::span indices(change.indices + start, change.part_ends[part] - start);
        if (indices.empty()) continue;
        const auto [first, last] = std::ranges::minmax(indices);
        const bool is_smooth = part == KARST_SMOOTH;
        Kept kept{first, last - first + 1,
                  is_smooth ? sizeof(ChunkAttributes) : offsetof(ChunkAttributes, more_looks)};
        kept.attributes = Variant::zeros<std::uint8_t>(kept.count * kept.stride);
        std::uint8_t* out = kept.attributes.items_to_write<std::uint8_t>().data();
        for (std::uint32_t i = first; i <= last; ++i) {
            const ChunkAttributes one =
                attributes_of(change.vertices[i], is_smooth ? change.blends + i : nullptr);
            std::memcpy(out + (i - first) * kept.stride, &one, kept.stride);
        }
        write_colors(colors.subspan(first, kept.count), out, kept.stride);
        Variant surface =
            surface_of(std::span(change.vertices + first, kept.count), indices, first,
                       is_smooth ? format::smooth : format::blocks, kept.attributes, 0.2F, batch);
        surface.set("part", part);
        surfaces.append(surface);
        chunks_[chunk].push_back(std::move(kept));
    }
    batch.add("mesh", {{"chunk", chunk}, {"level", 0}, {"surfaces", surfaces}});
}

void SurfacePacker::add(const karst_lod_change& change, Batch& batch) {
    Variant surfaces = Variant::array();
    if (change.index_count > 0) {
        const std::span vertices(change.vertices, change.vertex_count);
        Variant attributes =
            Variant::zeros<std::uint8_t>(vertices.size() * sizeof(HorizonAttributes));
        auto* out =
            reinterpret_cast<HorizonAttributes*>(attributes.items_to_write<std::uint8_t>().data());
        float slack = 0;
        for (const karst_lod_vertex& vertex : vertices) {
            *out++ = {std::to_array(vertex.top),
                      {vertex.morph, vertex.sea_depth},
                      std::to_array(change.morph_range),
                      packed(vertex.side),
                      packed(vertex.canopy),
                      packed(vertex.side[3], vertex.canopy[3], vertex.daylight)};
            slack = std::max(slack, std::abs(vertex.morph));
        }
        surfaces.append(surface_of(vertices, {change.indices, change.index_count}, 0,
                                   format::horizon, attributes, slack, batch));
    }
    batch.bytes += std::size_t{64} * change.box_count;
    batch.add("mesh", {{"chunk", std::to_array(change.chunk)},
                       {"level", change.level},
                       {"surfaces", surfaces},
                       {"boxes", box_data({change.boxes, change.box_count})},
                       {"canopy_range", std::to_array(change.canopy_range)}});
}

}  // namespace karst::godot
