#pragma once
#include "terrain/surface_finder.hpp"

namespace karst {

/// The ground round a site while it is planned: as it lies, and as it is to be. Its results rest on
/// operations that IEEE 754 rounds exactly, as saved worlds depend on them.
class SiteGround {
public:
    /// A closed column has no ground under the sky, or another site.
    enum class Use : std::uint8_t { free, closed, path, lot };

    struct Column {
        double natural = 0;           ///< The height of the ground.
        std::optional<double> water;  ///< That of any liquid over it.
        Material top = Material::air, under = Material::air;
        bool is_smooth = false;
        bool is_bank = false;  ///< It holds liquid back, and so is never lowered.

        Use use = Use::free;
        std::optional<double> height;  ///< Set where the plan decides it.
        std::optional<Material> paving, foundation;

        /// What one would stand or float on.
        [[nodiscard]] double surface() const { return water.value_or(natural); }
    };

    explicit SiteGround(const VoxelBox& area);
    /// Before all else. It has checkpoints, and goes on from the last.
    SiteGround& survey(const Recipe& recipe);

    /// Each ignores y.
    [[nodiscard]] const VoxelBox& area() const { return plan_.area; }
    [[nodiscard]] std::size_t index_of(VoxelPos p) const {
        return static_cast<std::size_t>((p.z - area().min.z) * area().size(0) +
                                        (p.x - area().min.x));
    }
    [[nodiscard]] Column& operator[](VoxelPos p) { return columns_[index_of(p)]; }
    [[nodiscard]] const Column& operator[](VoxelPos p) const { return columns_[index_of(p)]; }

    void keep_off(const SitePlan& other);
    /// The height of a floor that needs the least earth moved, and is clear of any liquid. Unset if
    /// there is no ground under the box.
    [[nodiscard]] std::optional<std::int32_t> level_under(const VoxelBox& box) const;
    /// `building` has its lowest layer at 0, and is raised to stand at `level`. With `levels`, the
    /// ground under it and just round it is cut or filled to that.
    void stand(Placed building, std::int32_t level, const Groundwork& groundwork,
               bool levels = true);
    /// Slopes the ground round all that has a height, and gives the plan. Once only.
    [[nodiscard]] SitePlan finish(VoxelPos centre);

private:
    void survey_tile(const VoxelBox& tile, const MaterialTable& materials, SurfaceFinder& finder);
    void make_banks();
    void add_runs(VoxelPos p, const Column& column);

    SitePlan plan_;
    std::vector<Column> columns_;
    std::vector<VoxelBox> unsurveyed_;
};

/// The columns of a box, as a box whose y is 0.
constexpr VoxelBox footprint_of(const VoxelBox& box) {
    return {{box.min.x, 0, box.min.z}, {box.max.x, 0, box.max.z}};
}

}  // namespace karst
