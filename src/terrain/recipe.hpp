#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/material.hpp"
#include "core/world_source.hpp"
#include "field/tape.hpp"

namespace karst {

/// Raised whenever the same recipe and seed would give other voxels. A saved world names its
/// version, and must keep its terrain.
inline constexpr int generator_version = 1;

/// Ground that lies within `depth` voxels of open air above it.
struct Layer {
    static constexpr int max_depth = 64;

    Material material;
    int depth;
    NodeId where;
};

/// Pockets of one material in others.
struct Lode {
    Material material;
    std::vector<Material> hosts;
    NodeId where;
};

/// Everything at or below `y` is `material`, and no edit changes it.
struct Floor {
    std::int32_t y;
    Material material;
};

/// A recipe, checked and compiled. Each NodeId is a condition, true where it exceeds 0.
/// Immutable, so any thread may read one.
struct Recipe {
    static constexpr std::size_t max_bytes = 1 << 20;
    static constexpr std::size_t max_layers = 64, max_lodes = 128;

    WorldSource source;
    MaterialTable materials;
    Tape tape;
    NodeId solid = Tape::zero;
    NodeId carved = Tape::zero;  ///< Hollowed out after the layers are laid.
    Material material = Material::air;
    std::optional<Floor> floor;
    std::vector<Layer> layers;  ///< The first that fits wins.
    std::vector<Lode> lodes;    ///< Each works on the result of those before.
};

/// Compiles a recipe whose seed and assets are settled, as a saved world's are.
[[nodiscard]] Recipe compile_recipe(WorldSource source);

/// Compiles a recipe's text, reading its assets from `folder`. `seed` overrides its own.
[[nodiscard]] Recipe read_recipe(std::string name, std::string text, const Path& folder,
                                 std::optional<std::int64_t> seed = {});

/// A preset by its name, or else a recipe file.
[[nodiscard]] Recipe load_recipe(const std::string& name, std::optional<std::int64_t> seed = {});

[[nodiscard]] std::vector<std::string_view> preset_names();
[[nodiscard]] bool is_preset(std::string_view name);

}  // namespace karst
