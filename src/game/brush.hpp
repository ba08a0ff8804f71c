#pragma once
#include <array>
#include <string_view>

#include "physics/raycast.hpp"
#include "recipe/recipe.hpp"
#include "world/edit.hpp"

namespace karst {

enum class Tool : std::uint8_t {
    blocks,
    dig,
    add,
    smooth,
    flatten,
    paint,
    stain,
    blast,
    line,
    wall,
    select,
    paste
};
inline constexpr auto tool_names =
    std::to_array<std::string_view>({"blocks", "dig", "add", "smooth", "flatten", "paint", "stain",
                                     "blast", "line", "wall", "select", "paste"});
/// Whether it works with the Brush.
constexpr bool sculpts(Tool tool) { return tool > Tool::blocks && tool <= Tool::blast; }

/// What the `stain` tool can leave. The first takes the colour of the chosen material.
struct Dye {
    std::string_view name;
    std::optional<Color> color;
};
inline constexpr std::array<Dye, 4> dyes = {{{"paint"},
                                             {"blood", Color{110, 12, 14}},
                                             {"soot", Color{28, 25, 24}},
                                             {"moss", Color{74, 108, 44}}}};

struct Brush {
    static constexpr double min_radius = 1, max_radius = 12;
    static constexpr double reach = 32;  ///< Metres from the eye.

    double radius = 2;
    bool boxy = false;

    /// Where the tool acts when it points along `direction` at `point`. Digging and adding take a
    /// bite of bounded depth, so that a held stroke moves at a pace that one can follow.
    [[nodiscard]] Region region(Tool tool, Vec3 point, Vec3 direction) const;
};

/// What a tool does to a region. Those that open rock up leave what digging does at height `y`.
[[nodiscard]] Edit edit_of(Tool tool, const Region& region, Material material, const Recipe& recipe,
                           double y);

/// What digging leaves at this height: the recipe's flood, or air.
[[nodiscard]] Material empty_material(const Recipe& recipe, double y);

/// The surface's normal round a hit, evened out over `radius` metres.
[[nodiscard]] Vec3 broad_normal(const ChunkSource& world, const RayHit& hit, double radius);

}  // namespace karst
