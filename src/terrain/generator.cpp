#include "terrain/generator.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/color.hpp"
#include "terrain/masks.hpp"
#include "terrain/site_planner.hpp"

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

/// How many of the layers from `y` up lie at or below `level`.
int layers_under(std::int32_t level, std::int32_t y) {
    return static_cast<int>(std::clamp<std::int64_t>(std::int64_t{level} - y + 1, 0, chunk_edge));
}

RowMask mark_inside(const ChunkDensities& densities) {
    RowMask rows;
    for (std::size_t row = 0; row < chunk_area; ++row)
        rows[row] = karst::mark_inside(&densities[row * chunk_edge]);
    return rows;
}

void set_marked(ChunkDensities& densities, const RowMask& mask, Density value) {
    const std::uint64_t values = spread_bits[255] * static_cast<std::uint8_t>(value);
    for (std::size_t row = 0; row < chunk_area; ++row) {
        Density* first = &densities[row * chunk_edge];
        if (mask[row] == ~0U) std::fill_n(first, chunk_edge, value);
        if (mask[row] == 0 || mask[row] == ~0U) continue;
        for (std::size_t part = 0; part < 4; ++part) {
            const std::uint64_t marked = spread_bits[mask[row] >> (8 * part) & 255] * 255;
            std::uint64_t bytes = 0;
            std::memcpy(&bytes, first + 8 * part, 8);
            bytes = (bytes & ~marked) | (values & marked);
            std::memcpy(first + 8 * part, &bytes, 8);
        }
    }
}

/// Several times as fast as counting them.
template <class Value>
bool all_equal(std::span<const Value> values, Value value) {
    return values[0] == value &&
           std::memcmp(&values[0], &values[1], values.size_bytes() - sizeof value) == 0;
}

/// Whether any of `these` shares a face with a voxel of the chunk that is not `solid`.
bool is_exposed(const RowMask& these, std::span<const std::uint32_t> solid) {
    std::uint32_t exposed = 0;
    for (std::size_t row = 0; row < chunk_area; ++row) {
        const std::size_t z = row % chunk_edge;
        const std::uint32_t open = ~solid[row];
        exposed |= these[row] & (open << 1 | open >> 1 | ~solid[z > 0 ? row - 1 : row] |
                                 ~solid[z + 1 < chunk_edge ? row + 1 : row] |
                                 ~solid[row >= chunk_edge ? row - chunk_edge : row] |
                                 ~solid[row + chunk_edge < chunk_area ? row + chunk_edge : row]);
    }
    return exposed != 0;
}

}  // namespace

Generator::Generator(const Recipe& recipe)
    : recipe_(recipe),
      evaluator_(recipe.tape),
      scatterer_(recipe, recipe.scatters),
      grows_shapes_(
          std::ranges::any_of(recipe.scatters, [](const Scatter& s) { return s.prefabs.empty(); })),
      has_smooth_ground_(recipe.materials.is_smooth(recipe.material) ||
                         (recipe.floor && recipe.materials.is_smooth(recipe.floor->material)) ||
                         std::ranges::any_of(recipe.layers, [&](const Layer& layer) {
                             return recipe.materials.is_smooth(layer.material);
                         })) {
    for (const Layer& layer : recipe.layers) deepest_layer_ = std::max(deepest_layer_, layer.depth);
    solid_.resize(static_cast<std::size_t>(chunk_edge + deepest_layer_) * chunk_edge);
}

bool Generator::is_surely_air(const VoxelBox& box) {
    const auto may_fill = [&](const Flood& flood) {
        return flood.y >= box.min.y && evaluator_.bounds(flood.where, box).high > 0;
    };
    return std::ranges::none_of(recipe_.floods, may_fill) && !meets_structures(recipe_, box) &&
           evaluator_.bounds(recipe_.ground, recipe_.roots_near(box)).high <= 0 &&
           (!recipe_.waters || evaluator_.bounds(recipe_.waters->fills, box).high <= 0);
}

std::int32_t Generator::ceiling(ChunkPos pos) {
    constexpr std::size_t most_kept = 4096;
    pos.y = 0;
    if (const auto known = ceilings_.find(pos); known != ceilings_.end()) return known->second;
    if (ceilings_.size() == most_kept) ceilings_.clear();
    evaluator_.set_tile(origin_of(pos).x, origin_of(pos).z);
    constexpr std::int32_t far = world_limit + 4 * chunk_edge;
    const auto highest = [&](const auto& bounds) {
        std::int64_t unproved = -far, clear = far;
        // Columns near each other are much alike, so it strides out from the last one's answer.
        for (std::int64_t stride = 4, tried = last_ceiling_; clear - unproved > 1; stride *= 4) {
            if (tried <= unproved || tried >= clear) tried = (clear + unproved) >> 1;
            const bool is_clear = bounds(static_cast<std::int32_t>(tried)).high <= 0;
            (is_clear ? clear : unproved) = tried;
            stride = std::min<std::int64_t>(stride, far);
            tried += is_clear ? -stride : stride;
        }
        return last_ceiling_ = static_cast<std::int32_t>(unproved);
    };
    // Cover stands a voxel high.
    std::int32_t top =
        1 + highest([&](std::int32_t y) { return evaluator_.tile_bounds(recipe_.ground, y, far); });
    if (!recipe_.scatters.empty())
        top = std::max(top, recipe_.roots_near({}).max.y + highest([&](std::int32_t y) {
                                return scatterer_.bounds_of_ground(pos, y, far);
                            }));
    for (const Flood& flood : recipe_.floods) {
        if (flood.y > top && evaluator_.tile_bounds(flood.where, top, flood.y).high > 0)
            top = flood.y;
    }
    if (recipe_.waters) {
        // Its bounds lie within the land's limits.
        const double level = evaluator_.tile_bounds(recipe_.waters->level, top, far).high;
        top = std::max(top, static_cast<std::int32_t>(std::ceil(level)));
    }
    for (const Rooms& rooms : recipe_.rooms) top = std::max(top, rooms.highest());
    const VoxelBox column{origin_of(pos), {voxels_of(pos).max.x, far, voxels_of(pos).max.z}};
    return ceilings_[pos] = std::max(top, top_of_sites(recipe_, column).value_or(top));
}

Chunk Generator::generate(ChunkPos pos) {
    const VoxelPos origin = origin_of(pos);
    const int near = has_smooth_ground_ ? density_reach : 0;
    if (recipe_.floor && origin.y + chunk_edge - 1 + near <= recipe_.floor->y &&
        recipe_.stains.empty())
        return Chunk(recipe_.floor->material);
    if (has_smooth_ground_ ? is_surely_air(voxels_of(pos).grown(near)) : origin.y > ceiling(pos))
        return Chunk(Material::air);

    evaluator_.set_tile(origin.x, origin.z);
    has_densities_ = has_hollow_ = false;
    Mask ground = has_smooth_ground_ ? find_ground_and_densities(pos) : find_ground(pos);
    const int floor_rows =
        recipe_.floor ? layers_under(recipe_.floor->y, origin.y) * chunk_edge : 0;
    Mask bare = ground;
    std::fill_n(bare.begin(), floor_rows, 0);
    std::fill_n(ground.begin(), floor_rows, ~0U);

    assign_materials(origin.y, bare);
    if (recipe_.floor) std::fill_n(slots_.of(recipe_.floor->material).begin(), floor_rows, ~0U);
    if (!has_smooth_ground_) find_densities_if_needed(pos);
    if (has_densities_ && grows_shapes_) grow_scatters(pos);
    flood(origin.y);
    has_densities_ = has_densities_ && recipe_.materials.has_smooth();
    if (has_densities_) settle_densities();
    Chunk chunk = paint(pos, ground);
    AttributeRuns attributes = find_attributes(chunk, origin.y);
    return std::move(chunk).with_attributes(std::move(attributes));
}

Generator::Mask Generator::find_ground(ChunkPos pos) {
    const std::int32_t y = origin_of(pos).y;
    Mask ground;
    evaluator_.test(recipe_.solid, y, ground);
    std::ranges::copy(ground, solid_.begin());
    Mask hollow = ground;
    if (!recipe_.materials.has_smooth()) {
        keep_where(evaluator_, recipe_.carved, y, hollow);
    } else {
        has_hollow_ = any(ground) &&
                      distances_.sample(evaluator_, recipe_.carved, origin_of(pos),
                                        SdfSampler::Trust::tile, hollow_) != Coverage::none &&
                      !all_equal<Density>(hollow_, far_outside);
        hollow = has_hollow_ ? mark_inside(hollow_) : Mask{};
    }
    remove(ground, hollow);
    return ground;
}

Generator::Mask Generator::find_ground_and_densities(ChunkPos pos) {
    const VoxelPos origin = origin_of(pos);
    const auto sample = [&](NodeId root, ChunkDensities& out) {
        return distances_.sample(evaluator_, root, origin, SdfSampler::Trust::box, out) !=
               Coverage::none;
    };
    has_densities_ = true;
    has_hollow_ = sample(recipe_.density, densities_) && sample(recipe_.carved, hollow_);
    cut_at_top(recipe_, densities_, origin.y + 0.5, 1);
    Mask ground = mark_inside(densities_);
    std::ranges::copy(ground, solid_.begin());
    carve_densities();
    if (has_hollow_) ground = mark_inside(densities_);
    fill_to_floor(recipe_, densities_, origin.y + 0.5, 1);
    return ground;
}

void Generator::carve_densities() {
    if (!has_hollow_) return;
    for (std::size_t i = 0; i < chunk_volume; ++i)
        densities_[i] = carved_density(densities_[i], hollow_[i]);
}

void Generator::find_densities_if_needed(ChunkPos pos) {
    if (!grows_shapes_ && !recipe_.materials.has_smooth()) return;
    const VoxelPos origin = origin_of(pos);
    Mask smooth{}, filled{};
    for (std::size_t slot = 1; slot < slots_.masks.size(); ++slot) {
        if (recipe_.materials.is_smooth(slots_.materials[slot])) add(smooth, slots_.masks[slot]);
        add(filled, slots_.masks[slot]);
    }
    const bool crops_out = any(smooth) && is_exposed(smooth, solid_);
    has_densities_ = crops_out || has_hollow_ || (grows_shapes_ && scatterer_.may_grow(pos));
    if (!has_densities_) return;
    if (crops_out) {
        distances_.sample(evaluator_, recipe_.density, origin, SdfSampler::Trust::box, densities_);
        cut_at_top(recipe_, densities_, origin.y + 0.5, 1);
    } else {
        add(filled, slots_.masks[0]);
        densities_.fill(far_outside);
        if (has_hollow_) std::copy_n(solid_.begin(), chunk_area, filled.begin());
        set_marked(densities_, filled, deep_inside);
    }
    carve_densities();
    fill_to_floor(recipe_, densities_, origin.y + 0.5, 1);
}

void Generator::grow_scatters(ChunkPos pos) {
    if (all_equal<Density>(densities_, deep_inside)) return;
    Mask before = mark_inside(densities_);
    for (std::size_t i = 0; i < recipe_.scatters.size(); ++i) {
        if (!recipe_.scatters[i].prefabs.empty()) continue;
        scatterer_.grow(i, pos, densities_);
        cut_at_top(recipe_, densities_, origin_of(pos).y + 0.5, 1);
        Mask grown = mark_inside(densities_);
        remove(grown, before);
        add(before, grown);
        add(slots_.of(recipe_.scatters[i].material), grown);
    }
}

void Generator::settle_densities() {
    Mask cubes{}, open{};
    for (std::size_t slot = 0; slot < slots_.masks.size(); ++slot) {
        if (!recipe_.materials.is_smooth(slots_.materials[slot]))
            add(recipe_.materials.is_cube(slots_.materials[slot]) ? cubes : open,
                slots_.masks[slot]);
    }
    const Mask inside = mark_inside(densities_);
    for (std::size_t row = 0; row < chunk_area; ++row) {
        cubes[row] &= inside[row];
        open[row] &= inside[row];
    }
    set_marked(densities_, cubes, 0);
    set_marked(densities_, open, make_density(false, 0.5));
}

void Generator::flood(std::int32_t y) {
    const auto fill = [&](Material liquid, NodeId where, int layers) -> std::optional<Mask> {
        if (layers == 0) return std::nullopt;
        Mask open{};
        std::fill_n(open.begin(), layers * chunk_edge, ~0U);
        for (std::size_t slot = 1; slot < slots_.masks.size(); ++slot)
            remove(open, slots_.masks[slot]);
        if (!keep_where(evaluator_, where, y, open)) return std::nullopt;
        add(slots_.of(liquid), open);
        return open;
    };
    if (recipe_.waters)
        watered_ = fill(recipe_.waters->material, recipe_.waters->fills, chunk_edge);
    for (const Flood& flood : recipe_.floods)
        fill(flood.material, flood.where, layers_under(flood.y, y));
}

void Generator::slope_waters(const Chunk& chunk, std::int32_t y,
                             std::unique_ptr<ChunkAttributes>& attributes) {
    if (!recipe_.waters || !watered_) return;
    std::vector<double> levels(chunk_area);
    for (int layer = 0; layer < chunk_edge; ++layer) {
        RowSet tops;
        for (int z = 0; z < chunk_edge; ++z) {
            const int row = layer * chunk_edge + z;
            tops[z] =
                (*watered_)[row] & (layer + 1 < chunk_edge ? ~(*watered_)[row + chunk_edge] : ~0U);
        }
        if (!any(tops)) continue;
        evaluator_.sample(recipe_.waters->level, y + layer, levels);
        for (int z = 0; z < chunk_edge; ++z) {
            for_each_bit(tops[z], [&](int x) {
                const int column = z * chunk_edge + x, index = layer * chunk_area + column;
                const double part = levels[column] - (y + layer);
                if (part >= 1 || chunk.at(index) != recipe_.waters->material) return;
                if (!attributes) attributes = std::make_unique<ChunkAttributes>();
                (*attributes)[index] = VoxelAttribute::part_full(part);
            });
        }
    }
}

void Generator::assign_materials(std::int32_t y, const Mask& ground) {
    const bool may_have_layers = deepest_layer_ > 0 && any(ground);
    if (may_have_layers)
        evaluator_.test(recipe_.solid, y + chunk_edge, std::span(solid_).subspan(chunk_area));
    const bool is_buried = !may_have_layers || all_equal<std::uint32_t>(solid_, ~0U);
    const auto keep_layer = [&](const Layer& layer, Mask& mask) {
        if (is_buried) return false;
        Mask covered = mask;
        for (std::size_t up = 1; up <= static_cast<std::size_t>(layer.depth); ++up) {
            for (std::size_t i = 0; i < covered.size(); ++i)
                covered[i] &= solid_[i + up * chunk_edge];
        }
        remove(mask, covered);
        return keep_where(evaluator_, layer.where, y, mask);
    };
    slots_.assign(recipe_, ground, keep_layer, [&](const Lode& lode, Mask& mask) {
        return keep_where(evaluator_, lode.where, y, mask);
    });
}

void Generator::place_scatters(ChunkPos pos, const Mask& ground, Canvas& canvas) {
    std::array<std::optional<Mask>, 2> roots;  // Over floors, and under ceilings.
    for (std::size_t i = 0; i < recipe_.scatters.size(); ++i) {
        const Scatter& scatter = recipe_.scatters[i];
        if (!scatter.is_cover()) {
            if (!scatter.prefabs.empty()) scatterer_.place(i, pos, canvas);
            continue;
        }
        const bool hangs = scatter.shape == Scatter::Shape::hanging;
        std::optional<Mask>& open = roots[hangs ? 1 : 0];
        if (!open) {
            const std::span<std::uint32_t> rows = open.emplace();
            const std::span<std::uint32_t> edge =
                hangs ? rows.last(chunk_edge) : rows.first(chunk_edge);
            std::copy_n(&ground[hangs ? chunk_edge : 0], chunk_area - chunk_edge,
                        &rows[hangs ? 0 : chunk_edge]);
            std::ranges::fill(edge, ~0U);
            remove(*open, ground);
            // A plant would leave a hole in a river.
            if (watered_) remove(*open, *watered_);
            keep_where(evaluator_, recipe_.ground, origin_of(pos).y + (hangs ? chunk_edge : -1),
                       edge);
        }
        if (any(*open)) scatterer_.cover(i, pos, *open, evaluator_, canvas);
    }
}

Chunk Generator::paint(ChunkPos pos, const Mask& ground) {
    std::array<std::uint64_t, chunk_volume / 8> slots{};
    for (std::size_t slot = 1; slot < slots_.masks.size(); ++slot) {
        for (std::size_t i = 0; i < chunk_area; ++i) {
            const std::uint32_t row = slots_.masks[slot][i];
            if (row == 0) continue;
            for (std::size_t part = 0; part < 4; ++part)
                slots[4 * i + part] |= spread_bits[row >> (8 * part) & 255] * slot;
        }
    }
    const std::span<std::uint8_t, chunk_volume> bytes(reinterpret_cast<std::uint8_t*>(slots.data()),
                                                      chunk_volume);

    // Structures keep between the floor and the top.
    VoxelBox allowed = voxels_of(pos);
    if (recipe_.floor) allowed.min.y = std::max(allowed.min.y, recipe_.floor->y + 1);
    if (recipe_.top) allowed.max.y = std::min(allowed.max.y, *recipe_.top);
    Canvas canvas(allowed, bytes, slots_.materials, has_densities_ ? &densities_ : nullptr,
                  recipe_.materials);
    if (!allowed.empty()) {
        place_scatters(pos, ground, canvas);
        for (const Rooms& rooms : recipe_.rooms) {
            if (rooms.lowest() > allowed.max.y || rooms.highest() < allowed.min.y) continue;
            Mask within;
            if (evaluator_.test(rooms.where, origin_of(pos).y, within) == Coverage::none) continue;
            canvas.confine(&within);
            build_rooms(rooms, canvas);
            canvas.confine(nullptr);
        }
        for_each_site(recipe_, allowed, [&](const SitePlanRef& plan) {
            if (plan->bounds.meets(allowed)) plan->draw(canvas);
        });
    }
    Chunk chunk(bytes, slots_.materials);
    if (!has_densities_) return chunk;
    return {std::move(chunk), densities_, recipe_.materials};
}

AttributeRuns Generator::find_attributes(const Chunk& chunk, std::int32_t y) {
    std::unique_ptr<ChunkAttributes> attributes;
    slope_waters(chunk, y, attributes);
    for (const Staining& staining : recipe_.stains) {
        Mask stained = chunk.mark([&](Material m) { return staining.takes(m); });
        keep_where(evaluator_, staining.where, y, stained);
        if (!attributes && any(stained)) attributes = std::make_unique<ChunkAttributes>();
        for (int row = 0; row < chunk_area; ++row) {
            for_each_bit(stained[row], [&](int x) {
                const int index = row * chunk_edge + x;
                const Stain before = (*attributes)[index].stain();
                (*attributes)[index] = stain_of(staining.over(
                    before != Stain::none ? color_of(before)
                                          : recipe_.materials[chunk.at(index)].side.color));
            });
        }
    }
    return attributes ? AttributeRuns(*attributes) : AttributeRuns();
}

}  // namespace karst
