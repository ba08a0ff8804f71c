// The rules that the Generator and the horizon's samplers share, so that what shows from afar is
// what is there.
#pragma once
#include "core/color.hpp"
#include "recipe/recipe.hpp"
#include "terrain/masks.hpp"

namespace karst {

/// Which material each of up to 32³ points has, as a bit mask for each material. The points are a
/// chunk's voxels, or scattered samples.
struct MaterialMasks {
    std::vector<Material> materials;  ///< Air is first.
    std::vector<RowMask> masks;       ///< They never overlap.

    RowMask& of(Material material) {
        const auto index =
            static_cast<std::size_t>(std::ranges::find(materials, material) - materials.begin());
        if (index == materials.size()) {
            materials.push_back(material);
            masks.emplace_back();
        }
        return masks[index];
    }

    /// Starts afresh, and gives the points of `ground` the recipe's layers, then its terrain's
    /// material, and then its regions and lodes. Each of these clears bits of a mask, and returns
    /// whether any is left: `keep_layer(layer, mask)` and `keep_lode(lode, mask)` keep the points
    /// that the one or the other fits.
    template <class KeepLayer, class KeepLode>
    void assign(const Recipe& recipe, RowMask ground, KeepLayer keep_layer, KeepLode keep_lode) {
        materials.clear();
        masks.clear();
        of(Material::air);
        for (const Layer& layer : recipe.layers) {
            RowMask claimed = ground;
            if (!keep_layer(layer, claimed)) continue;
            remove(ground, claimed);
            add(of(layer.material), claimed);
        }
        add(of(recipe.material), ground);
        for (const Lode& lode : recipe.lodes) {
            RowMask pockets{};
            for (std::size_t i = 0; i < materials.size(); ++i) {
                if (std::ranges::count(lode.hosts, materials[i]) > 0) add(pockets, masks[i]);
            }
            if (!keep_lode(lode, pockets)) continue;
            for (RowMask& mask : masks) remove(mask, pockets);
            add(of(lode.material), pockets);
        }
    }
};

/// What is left of a density where `hollow` is carved out of it.
constexpr Density carved_density(Density density, Density hollow) {
    return std::min(density, static_cast<Density>(1 - hollow));
}

/// Cuts the ground off at the recipe's `top`, or fills it up to its `floor`, in a lattice of 32³
/// samples that are `step` metres apart, from the height `first` in steps.
void cut_at_top(const Recipe& recipe, ChunkDensities& densities, double first, double step);
void fill_to_floor(const Recipe& recipe, ChunkDensities& densities, double first, double step);

}  // namespace karst
