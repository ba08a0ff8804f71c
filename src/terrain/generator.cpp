#include "terrain/generator.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace karst {
namespace {

constexpr std::size_t max_materials = Recipe::max_layers + Recipe::max_lodes + 3;
static_assert(max_materials <= 256, "a chunk is painted in bytes");

/// Each bit of the index as a byte of 0 or 1.
constexpr auto spread_bits = [] {
    std::array<std::uint64_t, 256> table{};
    for (std::size_t bits = 0; bits < table.size(); ++bits) {
        for (std::size_t i = 0; i < 8; ++i) table[bits] |= std::uint64_t{bits >> i & 1} << (8 * i);
    }
    return table;
}();
static_assert(std::endian::native == std::endian::little);

bool any(std::span<const std::uint32_t> rows) {
    std::uint32_t bits = 0;
    for (const std::uint32_t row : rows) bits |= row;
    return bits != 0;
}

/// Keeps of `rows` only where `condition` holds, sampling just the layers that have a bit set.
void keep_where(Evaluator& evaluator, NodeId condition, std::int32_t y,
                std::span<std::uint32_t> rows) {
    while (!rows.empty() && !any(rows.first(chunk_edge))) {
        rows = rows.subspan(chunk_edge);
        ++y;
    }
    while (!rows.empty() && !any(rows.last(chunk_edge)))
        rows = rows.first(rows.size() - chunk_edge);
    if (rows.empty()) return;
    std::array<std::uint32_t, chunk_area> holds;
    evaluator.test(condition, y, std::span(holds).first(rows.size()));
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] &= holds[i];
}

template <class Mask>
void remove(Mask& from, const Mask& these) {
    for (std::size_t i = 0; i < from.size(); ++i) from[i] &= ~these[i];
}

template <class Mask>
void add(Mask& to, const Mask& these) {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] |= these[i];
}

}  // namespace

Generator::Generator(const Recipe& recipe) : recipe_(recipe), evaluator_(recipe.tape) {
    for (const Layer& layer : recipe.layers) deepest_layer_ = std::max(deepest_layer_, layer.depth);
    solid_.resize(static_cast<std::size_t>(chunk_edge + deepest_layer_) * chunk_edge);
}

bool Generator::is_surely_air(const VoxelBox& box) {
    if (recipe_.floor && box.min.y <= recipe_.floor->y) return false;
    return evaluator_.bounds(recipe_.solid, box).high <= 0;
}

Generator::Mask& Generator::mask_of(Material material) {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(materials_, material) - materials_.begin());
    if (index == materials_.size()) {
        materials_.push_back(material);
        masks_.emplace_back();
    }
    return masks_[index];
}

Chunk Generator::generate(ChunkPos pos) {
    const VoxelPos origin = origin_of(pos);
    const std::optional<Floor>& floor = recipe_.floor;
    const auto floor_layers =
        floor ? std::clamp<std::int64_t>(std::int64_t{floor->y} - origin.y + 1, 0, chunk_edge) : 0;
    if (floor && floor_layers == chunk_edge) return Chunk(floor->material);

    evaluator_.set_tile(origin.x, origin.z);
    const Coverage coverage =
        evaluator_.test(recipe_.solid, origin.y, std::span(solid_).first(chunk_area));
    if (coverage == Coverage::none && floor_layers == 0) return Chunk(Material::air);

    materials_.clear();
    masks_.clear();
    mask_of(Material::air);
    Mask bare;
    std::copy_n(solid_.begin(), bare.size(), bare.begin());
    std::fill_n(bare.begin(), floor_layers * chunk_edge, 0);
    Mask hollow = bare;
    keep_where(evaluator_, recipe_.carved, origin.y, hollow);
    remove(bare, hollow);
    lay_layers(origin.y, bare);
    add(mask_of(recipe_.material), bare);
    lay_lodes(origin.y);
    if (floor) std::fill_n(mask_of(floor->material).begin(), floor_layers * chunk_edge, ~0U);
    return paint();
}

/// Moves the voxels that the layers claim out of `bare`.
void Generator::lay_layers(std::int32_t y, Mask& bare) {
    if (deepest_layer_ == 0) return;
    evaluator_.test(recipe_.solid, y + chunk_edge, std::span(solid_).subspan(chunk_area));
    for (const Layer& layer : recipe_.layers) {
        Mask covered = bare;
        for (std::size_t up = 1; up <= static_cast<std::size_t>(layer.depth); ++up) {
            for (std::size_t i = 0; i < covered.size(); ++i)
                covered[i] &= solid_[i + up * chunk_edge];
        }
        Mask claimed = bare;
        remove(claimed, covered);
        keep_where(evaluator_, layer.where, y, claimed);
        remove(bare, claimed);
        add(mask_of(layer.material), claimed);
    }
}

void Generator::lay_lodes(std::int32_t y) {
    for (const Lode& lode : recipe_.lodes) {
        Mask pockets{};
        for (std::size_t i = 0; i < materials_.size(); ++i) {
            if (std::ranges::count(lode.hosts, materials_[i]) > 0) add(pockets, masks_[i]);
        }
        keep_where(evaluator_, lode.where, y, pockets);
        for (Mask& mask : masks_) remove(mask, pockets);
        add(mask_of(lode.material), pockets);
    }
}

Chunk Generator::paint() {
    std::array<std::uint64_t, chunk_volume / 8> slots{};
    for (std::size_t slot = 1; slot < masks_.size(); ++slot) {
        for (std::size_t i = 0; i < chunk_area; ++i) {
            const std::uint32_t row = masks_[slot][i];
            if (row == 0) continue;
            for (std::size_t part = 0; part < 4; ++part)
                slots[4 * i + part] |= spread_bits[row >> (8 * part) & 255] * slot;
        }
    }
    return {std::span<const std::uint8_t, chunk_volume>(
                reinterpret_cast<const std::uint8_t*>(slots.data()), chunk_volume),
            materials_};
}

}  // namespace karst
