#pragma once
#include <glm/vec2.hpp>

#include "terrain/terrain_sampler.hpp"

namespace karst {

/// The generated ground in one column, without what is scattered on it, rooms or edits.
struct ColumnSurface {
    /// Where the density crosses 0 over the highest voxel of ground. It is unset if there is none
    /// under an open sky.
    std::optional<double> height;
    Material material = Material::air;
    std::optional<double>
        water;  ///< The surface of the flood, a river or a lake, if one covers it.
    std::optional<glm::dvec2> current;  ///< Of a river there, in metres a second along x and z.
    std::optional<std::size_t> biome;   ///< The one with the greatest share.
};

/// Finds the ground with no chunks, exactly where the generator puts it. Owns working memory, so
/// each thread needs its own.
class SurfaceFinder {
public:
    /// A column gives up after this many voxels that bounds cannot prove to be open.
    static constexpr int max_searched = 8192;

    /// `recipe` must outlive this.
    explicit SurfaceFinder(const Recipe& recipe)
        : recipe_(recipe), sampler_(recipe, recipe.tape, 0) {}

    /// Each place is x and z, in metres. It is fastest for a few hundred that lie close together.
    [[nodiscard]] std::vector<ColumnSurface> find(std::span<const glm::dvec2> places);

    /// What lies so many voxels under the top one, in each column that `find` has answered for.
    [[nodiscard]] std::vector<Material> materials_under(std::span<const glm::dvec2> places,
                                                        std::span<const ColumnSurface> found,
                                                        int depth);

private:
    /// Above it, bounds prove one column or else all to be open.
    [[nodiscard]] std::optional<std::int32_t> ceiling(std::optional<std::size_t> column);
    [[nodiscard]] std::optional<std::int32_t> highest_ground(std::size_t column, std::int32_t from);
    /// How many voxels up from `top` the first is that no layer counts as cover.
    [[nodiscard]] int depth_under_open(std::size_t column, std::int32_t top);
    /// For each of the sampler's columns, between the centres of the top voxel and the next.
    [[nodiscard]] std::vector<double> crossings(std::vector<double> low);

    /// For the sampler's columns, whose ground is known.
    void add_rivers(const Waters& waters, std::span<ColumnSurface> found);

    const Recipe& recipe_;
    TerrainSampler sampler_;
};

}  // namespace karst
