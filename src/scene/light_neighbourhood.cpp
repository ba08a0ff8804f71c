#include "scene/light_neighbourhood.hpp"

#include <cstring>

#include "core/color.hpp"
#include "scene/chunk_view.hpp"

namespace karst {
namespace {

constexpr int field_bits = 21;

/// Each bit of the index as a byte of 0 or 255.
constexpr auto byte_masks = [] {
    std::array<std::array<std::uint8_t, 8>, 256> table{};
    for (std::size_t bits = 0; bits < table.size(); ++bits) {
        for (std::size_t i = 0; i < 8; ++i) table[bits][i] = (bits >> i & 1) != 0 ? 255 : 0;
    }
    return table;
}();

std::uint32_t cell_in(const ChunkLight& light, int index) {
    if ((light.optics->open()[index / chunk_edge] >> (index % chunk_edge) & 1) == 0)
        return LightNeighbourhood::opaque;
    return std::bit_cast<std::uint32_t>(light.at(index));
}

}  // namespace

glm::ivec3 LightNeighbourhood::tint_from(Color color) {
    const glm::vec3 albedo = to_linear(color);
    const float most = std::max({albedo.r, albedo.g, albedo.b, 1e-3F}),
                vividness = 1 - std::min({albedo.r, albedo.g, albedo.b}) / most;
    return 16.F * (0.3F * most + 1.3F * vividness * (albedo - most));
}

std::uint32_t LightNeighbourhood::bounce_bytes(std::int64_t weighted) {
    // A tint is in 16ths, a share in 64ths and a weight in 256ths; 1 is `neutral` steps.
    constexpr int shift = 4 + 6 + 8 - 7;
    constexpr std::int64_t half = 1 << (field_bits - 1),
                           ones = 1 + (1 << field_bits) + (std::int64_t{1} << 2 * field_bits);
    const std::int64_t fields = weighted + half * ones;
    std::uint32_t bytes = 0;
    for (int channel = 0; channel < 3; ++channel) {
        const std::int64_t change =
            ((fields >> (channel * field_bits) & (2 * half - 1)) - half) >> shift;
        bytes |= static_cast<std::uint32_t>(
                     std::clamp<std::int64_t>(VertexLight::neutral + change, 48, 200))
                 << (8 * channel);
    }
    return bytes;
}

std::int64_t LightNeighbourhood::packed_tint(Color color) {
    const glm::ivec3 tint = tint_from(color);
    return tint.r + tint.g * (std::int64_t{1} << field_bits) +
           tint.b * (std::int64_t{1} << 2 * field_bits);
}

std::uint32_t LightNeighbourhood::borrowed(VoxelPos p) const {
    const ShapeVariant* variant = voxels_->materials.variant(voxels_->material(p));
    const unsigned sealed = variant != nullptr ? variant->sealed : 0;
    Light most{};
    for (int face = 0; face < face_count; ++face) {
        const std::uint32_t next = cell(index_of(across(p, static_cast<Face>(face))));
        for (std::size_t i = 0; next != opaque && (sealed >> face & 1) == 0 && i < most.size(); ++i)
            most[i] = std::max(most[i], std::bit_cast<Light>(next)[i]);
    }
    return std::bit_cast<std::uint32_t>(most);
}

void LightNeighbourhood::gather_row(const LightAround& light, int y, int z, bool past_ends) {
    const int which = index_around(chunk_of({0, y, z})), first = index_in_chunk({0, y, z}),
              row = first / chunk_edge;
    std::uint32_t* out = &cells_[index_of({0, y, z})];
    for (int x = 0; x < light_margin && past_ends; ++x) {
        out[-1 - x] = cell_in(light[which - 1], first + chunk_edge - 1 - x);
        out[chunk_edge + x] = cell_in(light[which + 1], first + x);
    }

    const ChunkLight& middle = light[which];
    const std::uint32_t open = middle.optics->open()[row];
    if (open == 0) return void(std::fill_n(out, chunk_edge, opaque));
    // Whole rows in plain loops, which become vectors.
    using Bytes = std::array<std::uint8_t, chunk_edge>;
    Bytes keep, sky;
    for (std::size_t i = 0; i < 4; ++i)
        std::memcpy(&keep[8 * i], byte_masks[open >> (8 * i) & 255].data(), 8);
    const LightLayer<3>* lamps = middle.lamps_in(row / chunk_edge);
    const std::array<Bytes, 3> colors =
        lamps != nullptr ? lamps->rows[row % chunk_edge] : std::array<Bytes, 3>{};
    if (const LightLayer<1>* spread = middle.sky_in(row / chunk_edge)) {
        sky = spread->rows[row % chunk_edge][0];
    } else {
        const std::uint8_t* from = &middle.sunlit->from[row % chunk_edge * chunk_edge];
        const auto layer = static_cast<std::uint8_t>(row / chunk_edge);
        for (std::size_t x = 0; x < chunk_edge; ++x) sky[x] = layer >= from[x] ? max_light : 0;
    }
    std::array<std::uint8_t, std::size_t{4} * chunk_edge> bytes;
    for (std::size_t x = 0; x < chunk_edge; ++x) {
        for (std::size_t channel = 0; channel < 3; ++channel)
            bytes[4 * x + channel] = colors[channel][x] & keep[x];
        bytes[4 * x + 3] = static_cast<std::uint8_t>(sky[x] | (~keep[x] & opaque >> 24));
    }
    std::memcpy(out, bytes.data(), sizeof bytes);
}

void LightNeighbourhood::gather(const Neighbourhood& voxels, const LightAround& light,
                                const Rows& rows) {
    voxels_ = &voxels;
    for (int y = 0; y < side; ++y) {
        for_each_bit(rows.by_layer[y], [&](int z) {
            gather_row(light, y - light_margin, z - light_margin,
                       (rows.past_ends[y] >> z & 1) != 0);
        });
    }
    const VoxelBox& box = rows.bounced;
    for (int y = box.min.y - bounce_reach; y <= box.max.y + bounce_reach; ++y) {
        for (int z = box.min.z - bounce_reach; z <= box.max.z + bounce_reach; ++z) {
            const int which = index_around(chunk_of({0, y, z})),
                      row = index_in_chunk({0, y, z}) / chunk_edge;
            const auto open = [&](int dx) {
                return std::uint64_t{light[which + dx].optics->open()[row]};
            };
            opaque_[(y + rim) * bit_side + z + rim] =
                ~(open(-1) >> (chunk_edge - rim) | open(0) << rim | open(1) << (chunk_edge + rim));
        }
    }
}

}  // namespace karst
