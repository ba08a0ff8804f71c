#pragma once
#include <glm/vec3.hpp>

#include "field/columns.hpp"
#include "recipe/recipe.hpp"
#include "voxel/space.hpp"

namespace karst {

/// How a place on the ground looks from afar. Colours are linear.
struct GroundSample {
    glm::vec3 top, side;  ///< Of its blocks.
    Material material;
    double sea_depth;  ///< Metres of sea or river over it; less than 0 by how far it stands clear.
    Material liquid;   ///< Of that, if there is any.
    glm::vec3 canopy{};
    float cover = 0;  ///< The part of it that scattered prefabs hide from above.
};

/// Asks a recipe about scattered places, with no chunks. Owns working memory, so each thread needs
/// its own.
class TerrainSampler {
public:
    /// Both must outlive this. `tape` is the recipe's, or one made coarser for places `step` metres
    /// apart. With a step of 0, materials are exactly the generator's.
    TerrainSampler(const Recipe& recipe, const Tape& tape, double step)
        : recipe_(recipe), step_(step), columns_(tape) {}

    /// The other calls concern these places.
    void set(std::span<const Vec3> positions);
    [[nodiscard]] Columns& columns() { return columns_; }

    /// The height of the uppermost ground from `low` to `high` in each column, carving aside, or
    /// minus infinity. It looks at `looks` heights, and then closes in.
    [[nodiscard]] std::vector<double> heights(double low, double high, int looks);
    /// The same from as high to as low as bounds allow any, between these layers.
    [[nodiscard]] std::vector<double> surface(std::int32_t low = -4096, std::int32_t high = 4096);
    /// Multiplies the linear colour of tinted materials in each column.
    [[nodiscard]] std::vector<glm::vec3> tints();
    /// For places on or close to the ground or the sea. `rises` has for each how far the ground
    /// climbs in a metre there; it is negative under an overhang.
    [[nodiscard]] std::vector<GroundSample> ground(std::span<const double> rises);

    /// What lies `depths` voxels below the ground at `y`.
    [[nodiscard]] std::vector<Material> materials(std::span<const double> y,
                                                  std::span<const double> depths);

private:
    /// As `heights`, from `low` to `high` over each column's own base.
    [[nodiscard]] std::vector<double> heights_over(std::span<const double> bases, double low,
                                                   double high, int looks);

    /// The surface of the water that covers a column, or else of the nearest.
    struct Water {
        double surface;
        std::optional<Material> covering;
    };
    [[nodiscard]] std::vector<Water> waters();

    /// Moves each height onto the ground, as far as the densities within `reach` metres tell.
    [[nodiscard]] std::vector<double> settled(std::span<const double> y, double reach);

    void add_canopy(std::span<const double> levels, std::span<const glm::vec3> tint,
                    std::vector<GroundSample>& samples);

    const Recipe& recipe_;
    double step_;
    Columns columns_;
    std::vector<double> y_;
};

/// Where a Waters' level is drawn, since a full voxel's surface lies a little under its top.
[[nodiscard]] inline double drawn_level(double level) {
    const double layer = std::ceil(level) - 1;
    return layer + (level - layer) * liquid_height;
}

/// As `ground` takes it, for a surface whose normal has that y.
[[nodiscard]] inline double rise_under(double up) {
    return up < -0.3 ? -1 : std::sqrt(std::max(1 - up * up, 0.0)) / std::max(up, 0.1);
}

/// The mean linear colour of a surface.
[[nodiscard]] glm::vec3 mean_color(const Surface& surface);

}  // namespace karst
