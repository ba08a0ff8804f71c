#include "terrain/terrain_sampler.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/vec4.hpp>

#include "core/color.hpp"
#include "terrain/material_masks.hpp"

namespace karst {
namespace {

constexpr double deepest_bed = 24;  ///< Metres; no sea looks deeper.

std::vector<double> shifted(std::span<const double> y, double by) {
    std::vector<double> moved(y.begin(), y.end());
    for (double& height : moved) height += by;
    return moved;
}

/// What a prefab shows from above: its area, and the sums of the colours that are tinted and not.
struct Crown {
    float area = 0;
    glm::vec3 plain{}, tinted{};
};

Crown crown_of(const Scatter& scatter, const MaterialTable& materials) {
    Crown crown;
    const float share = 1 / static_cast<float>(scatter.prefabs.size());
    for (const auto& prefab : scatter.prefabs) {
        const int area = prefab->size.x * prefab->size.z;
        for (int column = 0; column < area; ++column) {
            for (int y = prefab->size.y - 1; y >= scatter.sink; --y) {
                const Material material = prefab->voxels[y * area + column].value_or(Material::air);
                if (!materials.is_full(material)) continue;
                crown.area += share;
                (materials[material].tinted ? crown.tinted : crown.plain) +=
                    mean_color(materials[material].top) * share;
                break;
            }
        }
    }
    return crown;
}

}  // namespace

glm::vec3 mean_color(const Surface& surface) {
    const float accent = surface.picture || !surface.accent   ? 0
                         : surface.pattern == Pattern::fringe ? 0.4F
                         : surface.pattern == Pattern::bricks ? 0.3F
                                                              : 0.1F;
    return glm::mix(to_linear(surface.color), to_linear(surface.accent.value_or(surface.color)),
                    accent);
}

void TerrainSampler::set(std::span<const Vec3> positions) {
    std::vector<double> x, z;
    y_.clear();
    for (const Vec3& position : positions) {
        x.push_back(position.x);
        y_.push_back(position.y);
        z.push_back(position.z);
    }
    columns_.set(x, z);
}

std::vector<double> TerrainSampler::heights(double low, double high, int looks) {
    return heights_over(std::vector<double>(y_.size()), low, high, looks);
}

std::vector<double> TerrainSampler::heights_over(std::span<const double> bases, double low,
                                                 double high, int looks) {
    std::vector<double> found(y_.size(), -HUGE_VAL);
    double gap = (high - low) / (looks - 1);
    std::vector<bool> was_open(y_.size());
    for (int look = 0; look < looks && std::ranges::count(found, -HUGE_VAL) > 0; ++look) {
        const double y = high - look * gap;
        const std::vector<double> solid = columns_.at(recipe_.solid, shifted(bases, y));
        for (std::size_t i = 0; i < found.size(); ++i) {
            if (solid[i] > 0 && was_open[i]) found[i] = std::max(found[i], y);
            was_open[i] = solid[i] <= 0;
        }
    }
    std::vector<double> tried(found.size());
    while ((gap /= 2) > 0.05) {
        for (std::size_t i = 0; i < found.size(); ++i)
            tried[i] = bases[i] + std::max(found[i], low) + gap;
        const std::vector<double> solid = columns_.at(recipe_.solid, tried);
        for (std::size_t i = 0; i < found.size(); ++i) found[i] += solid[i] > 0 ? gap : 0;
    }
    for (std::size_t i = 0; i < found.size(); ++i) found[i] += bases[i];
    return found;
}

std::vector<double> TerrainSampler::surface(std::int32_t low, std::int32_t high) {
    if (y_.empty()) return {};
    for (std::int32_t stride = world_limit; stride > 0; stride /= 2) {
        const auto fits = [&] { return std::int64_t{high} - low > stride; };
        if (fits() && columns_.over(recipe_.solid, std::nullopt, high - stride, high).high <= 0)
            high -= stride;
        if (fits() && columns_.over(recipe_.solid, std::nullopt, low, low + stride).low > 0)
            low += stride;
    }
    return heights(low, high + 1.0, 32);
}

std::vector<glm::vec3> TerrainSampler::tints() {
    std::vector<glm::vec3> tint(y_.size(), glm::vec3(1));
    for (const Biome& biome : recipe_.biomes) {
        if (!biome.tint) continue;
        const glm::vec3 change =
            glm::vec3(biome.tint->r, biome.tint->g, biome.tint->b) / 128.F - 1.F;
        const std::vector<double> shares = columns_.at(biome.share, 0);
        for (std::size_t i = 0; i < tint.size(); ++i)
            tint[i] += change * static_cast<float>(shares[i]);
    }
    return tint;
}

std::vector<double> TerrainSampler::settled(std::span<const double> y, double reach) {
    const std::vector<double> below = columns_.at(recipe_.density, shifted(y, -reach)),
                              above = columns_.at(recipe_.density, shifted(y, reach));
    std::vector<double> ground(y.begin(), y.end());
    for (std::size_t i = 0; i < ground.size(); ++i) {
        if (below[i] > above[i])
            ground[i] += std::clamp(reach * (below[i] + above[i]) / (below[i] - above[i]),
                                    -64 * reach, 64 * reach);
        if (recipe_.top) ground[i] = std::min(ground[i], *recipe_.top + 1.0);
    }
    return ground;
}

std::vector<Material> TerrainSampler::materials(std::span<const double> y,
                                                std::span<const double> depths) {
    std::vector<double> at(y.size());
    for (std::size_t i = 0; i < at.size(); ++i)
        at[i] = y[i] - std::min(depths[i], 2.0 * Layer::max_depth) + 0.5;
    std::vector<Material> found(y.size(), recipe_.material);
    for (std::size_t first = 0; first < found.size(); first += chunk_volume) {
        const std::size_t count = std::min<std::size_t>(found.size() - first, chunk_volume);
        const auto keep = [&](RowMask& mask, NodeId where, double deepest) {
            if (!any(mask)) return false;
            const std::vector<double> holds = columns_.at(where, at);
            for (std::size_t i = 0; i < count; ++i) {
                if (holds[first + i] <= 0 || depths[first + i] > deepest)
                    mask[i / chunk_edge] &= ~(1U << i % chunk_edge);
            }
            return any(mask);
        };
        RowMask all{};
        for (std::size_t i = 0; i < count; ++i) all[i / chunk_edge] |= 1U << i % chunk_edge;
        MaterialMasks slots;
        slots.assign(
            recipe_, all,
            [&](const Layer& layer, RowMask& mask) { return keep(mask, layer.where, layer.depth); },
            [&](const Lode& lode, RowMask& mask) {
                // Pockets of a few samples would only be noise, and those of air are no colour.
                return (step_ == 0 ||
                        (lode.scale >= 4 * step_ && lode.material != Material::air)) &&
                       keep(mask, lode.where, HUGE_VAL);
            });
        for (std::size_t slot = 0; slot < slots.masks.size(); ++slot) {
            for (std::size_t row = 0; row * chunk_edge < count; ++row)
                for_each_bit(slots.masks[slot][row], [&](int x) {
                    found[first + row * chunk_edge + x] = slots.materials[slot];
                });
        }
    }
    for (std::size_t i = 0; i < found.size() && recipe_.floor; ++i) {
        if (step_ == 0 ? at[i] < recipe_.floor->y + 1 : y_[i] < recipe_.floor->y + 1.5)
            found[i] = recipe_.floor->material;
    }
    return found;
}

void TerrainSampler::add_canopy(std::span<const double> levels, std::span<const glm::vec3> tint,
                                std::vector<GroundSample>& samples) {
    const std::vector<double> roots = shifted(levels, 0.5);
    for (const Scatter& scatter : recipe_.scatters) {
        if (scatter.shape != Scatter::Shape::standing || scatter.prefabs.empty()) continue;
        const Crown crown = crown_of(scatter, recipe_.materials);
        if (crown.area == 0) continue;
        const std::vector<double> chances = columns_.at(scatter.chance, 0),
                                  allowed =
                                      scatter.where ? columns_.at(*scatter.where, roots) : chances;
        for (std::size_t i = 0; i < samples.size(); ++i) {
            if (allowed[i] <= 0) continue;
            const auto each = static_cast<float>(std::clamp(chances[i], 0.0, 1.0) /
                                                 scatter.spacing / scatter.spacing);
            samples[i].canopy += (crown.plain + crown.tinted * tint[i]) * each;
            samples[i].cover += crown.area * each;
        }
    }
    for (GroundSample& look : samples) {
        look.canopy = look.cover > 0 ? look.canopy / look.cover : look.top;
        look.cover = look.sea_depth > 0 ? 0 : 1 - std::exp(-look.cover);
    }
}

std::vector<TerrainSampler::Water> TerrainSampler::waters() {
    std::vector<Water> found(y_.size(),
                             {recipe_.sea ? recipe_.sea->y + liquid_height : -largest_value});
    for (const Flood& flood : recipe_.floods) {
        const std::vector<double> flooded = columns_.at(flood.where, flood.y + 0.5);
        for (std::size_t i = 0; i < found.size(); ++i) {
            if (flooded[i] > 0 && (!found[i].covering || flood.y > found[i].surface))
                found[i] = {flood.y + liquid_height, flood.material};
        }
    }
    if (!recipe_.waters) return found;
    const std::vector<double> rivers = columns_.at(recipe_.waters->river, 0),
                              shores = columns_.at(recipe_.waters->shore, 0);
    for (std::size_t i = 0; i < found.size(); ++i) {
        // Dry ground counts as a bank that rises gently from the nearest river.
        const double foot = y_[i] - shores[i] / 4;
        const Water river =
            shores[i] < 0 ? Water{drawn_level(rivers[i]), recipe_.waters->material} : Water{foot};
        const bool is_under_sea = found[i].covering && found[i].surface >= river.surface;
        if (!is_under_sea && (river.covering || foot > found[i].surface)) found[i] = river;
    }
    return found;
}

std::vector<GroundSample> TerrainSampler::ground(std::span<const double> rises) {
    const std::size_t count = y_.size();
    std::vector<GroundSample> samples(count);
    std::vector<double> levels = settled(y_, step_ / 2), tops(count), sides(count);
    const std::vector<Water> water = waters();
    std::vector<double> at_sea, beds;
    for (std::size_t i = 0; i < count; ++i) {
        const double sea = water[i].surface;
        const bool is_afloat = water[i].covering && y_[i] < sea + step_ / 4;
        if (is_afloat && beds.empty()) {
            std::vector<double> surfaces;
            for (const Water& one : water) surfaces.push_back(one.covering ? one.surface : sea);
            at_sea = columns_.at(recipe_.solid, surfaces);
            beds = heights_over(surfaces, -deepest_bed, 0, 7);
        }
        if (is_afloat)
            levels[i] = at_sea[i] > 0 ? std::clamp(levels[i], sea, sea + step_)
                                      : std::max(beds[i], sea - deepest_bed);
        samples[i].liquid = water[i].covering.value_or(Material::air);
        samples[i].sea_depth = is_afloat ? sea - levels[i] : -std::max(std::abs(y_[i] - sea), 0.1);
        // The place is well under that ground only in a cutting, or on a wall.
        if (rises[i] < 0 || rises[i] > 2 || (!is_afloat && levels[i] < y_[i] - step_))
            levels[i] = std::min(levels[i], y_[i] + 2 * step_);
        if (!is_afloat) levels[i] = std::max(levels[i], y_[i] - step_);
        tops[i] = rises[i] < 0 ? HUGE_VAL : std::max(levels[i] - y_[i] - step_, 0.0) + 1;
        sides[i] = tops[i] + std::max(0.6 * rises[i] - 0.7, 0.0);
    }
    const std::vector<Material> top = materials(levels, tops), side = materials(levels, sides);
    const std::vector<glm::vec3> tint = tints();
    for (std::size_t i = 0; i < count; ++i) {
        const MaterialInfo &above = recipe_.materials[top[i]], &beside = recipe_.materials[side[i]];
        samples[i].material = top[i];
        samples[i].top = mean_color(rises[i] < 0 ? above.bottom : above.top) *
                         (above.tinted ? tint[i] : glm::vec3(1));
        samples[i].side = mean_color(beside.side) * (beside.tinted ? tint[i] : glm::vec3(1));
    }
    for (const Staining& staining : recipe_.stains) {
        const std::vector<double> holds = columns_.at(staining.where, shifted(levels, -0.5));
        for (std::size_t i = 0; i < count; ++i) {
            for (const auto& [color, material] :
                 {std::pair{&samples[i].top, top[i]}, {&samples[i].side, side[i]}}) {
                if (holds[i] > 0 && staining.takes(material))
                    *color = to_linear(staining.over(to_color(*color)));
            }
        }
    }
    add_canopy(levels, tint, samples);
    return samples;
}

}  // namespace karst
