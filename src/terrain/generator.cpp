#include "terrain/generator.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/color.hpp"
#include "terrain/scatter.hpp"

namespace karst {
namespace {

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

/// How many of the layers from `y` up lie in the level.
int layers_in(const std::optional<Level>& level, std::int32_t y) {
    return level ? static_cast<int>(
                       std::clamp<std::int64_t>(std::int64_t{level->y} - y + 1, 0, chunk_edge))
                 : 0;
}

RowMask mark_inside(const ChunkDensities& densities) {
    RowMask rows;
    for (std::size_t row = 0; row < chunk_area; ++row)
        rows[row] = karst::mark_inside(&densities[row * chunk_edge]);
    return rows;
}

/// Joins each layer's densities with that of a level surface at height `surface`, rock below it.
template <class Join>
void join_level(ChunkDensities& densities, std::int32_t y, double surface, Join join) {
    for (int layer = 0; layer < chunk_edge; ++layer) {
        const Density level = density_at_depth(surface - y - layer - 0.5);
        for (Density& density : std::span(densities).subspan(layer * chunk_area, chunk_area))
            density = join(density, level);
    }
}

constexpr auto lesser = [](Density a, Density b) { return std::min(a, b); };
constexpr auto greater = [](Density a, Density b) { return std::max(a, b); };

}  // namespace

Generator::Generator(const Recipe& recipe)
    : recipe_(recipe),
      evaluator_(recipe.tape),
      needs_densities_(
          recipe.materials.has_smooth() ||
          std::ranges::any_of(recipe.scatters, [](const Scatter& s) { return !s.prefab; })) {
    for (const Layer& layer : recipe.layers) deepest_layer_ = std::max(deepest_layer_, layer.depth);
    solid_.resize(static_cast<std::size_t>(chunk_edge + deepest_layer_) * chunk_edge);
}

bool Generator::is_surely_air(const VoxelBox& box) {
    return layers_in(recipe_.flood, box.min.y) == 0 && !recipe_.meets_rooms(box) &&
           evaluator_.bounds(recipe_.ground, recipe_.roots_near(box)).high <= 0;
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
    const int near = needs_densities_ ? density_reach : 0;
    if (recipe_.floor && origin.y + chunk_edge - 1 + near <= recipe_.floor->y &&
        recipe_.stains.empty())
        return Chunk(recipe_.floor->material);
    if ((needs_densities_ || !recipe_.scatters.empty()) &&
        is_surely_air(voxels_of(pos).grown(near)))
        return Chunk(Material::air);

    evaluator_.set_tile(origin.x, origin.z);
    Mask bare = needs_densities_ ? find_ground_and_densities(pos) : find_ground(pos);
    const int floor_rows = layers_in(recipe_.floor, origin.y) * chunk_edge,
              flood_rows = layers_in(recipe_.flood, origin.y) * chunk_edge;
    const bool has_structures = !recipe_.scatters.empty() || recipe_.meets_rooms(voxels_of(pos));
    if (!needs_densities_ && !has_structures && !any(bare) && floor_rows + flood_rows == 0)
        return Chunk(Material::air);

    materials_.clear();
    masks_.clear();
    mask_of(Material::air);
    std::fill_n(bare.begin(), floor_rows, 0);
    lay_layers(origin.y, bare);
    add(mask_of(recipe_.material), bare);
    lay_lodes(origin.y);
    if (recipe_.floor) std::fill_n(mask_of(recipe_.floor->material).begin(), floor_rows, ~0U);
    if (needs_densities_) grow_scatters(pos);
    if (recipe_.flood) {
        Mask open{};
        std::fill_n(open.begin(), flood_rows, ~0U);
        for (std::size_t slot = 1; slot < masks_.size(); ++slot) remove(open, masks_[slot]);
        add(mask_of(recipe_.flood->material), open);
    }
    if (recipe_.materials.has_smooth()) settle_densities();
    Chunk chunk = paint(pos);
    Stains stains = find_stains(chunk, origin.y);
    return std::move(chunk).with_stains(std::move(stains));
}

Generator::Mask Generator::find_ground(ChunkPos pos) {
    const std::int32_t y = origin_of(pos).y;
    Mask ground;
    evaluator_.test(recipe_.solid, y, ground);
    std::ranges::copy(ground, solid_.begin());
    Mask hollow = ground;
    keep_where(evaluator_, recipe_.carved, y, hollow);
    remove(ground, hollow);
    return ground;
}

Generator::Mask Generator::find_ground_and_densities(ChunkPos pos) {
    const std::int32_t y = origin_of(pos).y;
    const Coverage coverage = distances_.sample(evaluator_, recipe_.density, pos, densities_);
    if (recipe_.top) join_level(densities_, y, *recipe_.top + 1.0, lesser);
    Mask ground = mark_inside(densities_);
    std::ranges::copy(ground, solid_.begin());
    ChunkDensities hollow;
    if (coverage != Coverage::none &&
        distances_.sample(evaluator_, recipe_.carved, pos, hollow) != Coverage::none) {
        for (std::size_t i = 0; i < chunk_volume; ++i)
            densities_[i] = std::min(densities_[i], static_cast<Density>(1 - hollow[i]));
        ground = mark_inside(densities_);
    }
    if (recipe_.floor) join_level(densities_, y, recipe_.floor->y + 1.0, greater);
    return ground;
}

void Generator::grow_scatters(ChunkPos pos) {
    if (recipe_.scatters.empty() || std::ranges::count(densities_, deep_inside) == chunk_volume)
        return;
    Mask before = mark_inside(densities_);
    for (const Scatter& scatter : recipe_.scatters) {
        if (scatter.prefab) continue;
        grow_scatter(recipe_, scatter, pos, densities_);
        if (recipe_.top) join_level(densities_, origin_of(pos).y, *recipe_.top + 1.0, lesser);
        Mask grown = mark_inside(densities_);
        remove(grown, before);
        add(before, grown);
        add(mask_of(scatter.material), grown);
    }
}

void Generator::settle_densities() {
    for (std::size_t slot = 0; slot < masks_.size(); ++slot) {
        if (recipe_.materials.is_smooth(materials_[slot])) continue;
        const Density most =
            recipe_.materials.is_cube(materials_[slot]) ? Density{0} : make_density(false, 0.5);
        for (std::size_t row = 0; row < chunk_area; ++row) {
            for (std::uint32_t bits = masks_[slot][row]; bits != 0; bits &= bits - 1) {
                Density& density = densities_[row * chunk_edge + std::countr_zero(bits)];
                if (density > 0) density = most;
            }
        }
    }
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

Chunk Generator::paint(ChunkPos pos) {
    std::array<std::uint64_t, chunk_volume / 8> slots{};
    for (std::size_t slot = 1; slot < masks_.size(); ++slot) {
        for (std::size_t i = 0; i < chunk_area; ++i) {
            const std::uint32_t row = masks_[slot][i];
            if (row == 0) continue;
            for (std::size_t part = 0; part < 4; ++part)
                slots[4 * i + part] |= spread_bits[row >> (8 * part) & 255] * slot;
        }
    }
    const std::span<std::uint8_t, chunk_volume> bytes(reinterpret_cast<std::uint8_t*>(slots.data()),
                                                      chunk_volume);
    const bool has_smooth = recipe_.materials.has_smooth();
    // Structures keep between the floor and the top.
    VoxelBox allowed = voxels_of(pos);
    if (recipe_.floor) allowed.min.y = std::max(allowed.min.y, recipe_.floor->y + 1);
    if (recipe_.top) allowed.max.y = std::min(allowed.max.y, *recipe_.top);
    Canvas canvas(allowed, bytes, materials_, has_smooth ? &densities_ : nullptr,
                  recipe_.materials);
    if (!allowed.empty()) {
        for (const Scatter& scatter : recipe_.scatters) {
            if (scatter.prefab) place_scatter(recipe_, scatter, canvas);
        }
        for (const Rooms& rooms : recipe_.rooms) build_rooms(rooms, canvas);
    }
    Chunk chunk(bytes, materials_);
    if (!has_smooth) return chunk;
    return {std::move(chunk), densities_, recipe_.materials};
}

Stains Generator::find_stains(const Chunk& chunk, std::int32_t y) {
    std::unique_ptr<ChunkStains> stains;
    for (const Staining& staining : recipe_.stains) {
        Mask stained =
            chunk.mark([&](Material m) { return std::ranges::binary_search(staining.hosts, m); });
        keep_where(evaluator_, staining.where, y, stained);
        if (!stains && any(stained)) stains = std::make_unique<ChunkStains>();
        for (int row = 0; row < chunk_area; ++row) {
            for_each_bit(stained[row], [&](int x) {
                const int index = row * chunk_edge + x;
                Stain& stain = (*stains)[index];
                const Color before = stain != Stain::none
                                         ? color_of(stain)
                                         : recipe_.materials[chunk.at(index)].side.color;
                stain = stain_of(blend(before, staining.color, staining.strength));
            });
        }
    }
    return stains ? Stains(*stains) : Stains();
}

}  // namespace karst
