#pragma once
#include "field/table.hpp"
#include "formats/heightmap.hpp"
#include "voxel/space.hpp"

namespace karst {

/// A heightmap with its min-max pyramid. All of its samples must have data.
struct HeightPyramid {
    static constexpr int first_shift = 3;

    struct MipLevel {
        int width;
        std::vector<std::array<float, 2>> ranges;  ///< The least and the most of each square.
    };

    HeightPyramid() = default;
    explicit HeightPyramid(Heightmap heights);

    Heightmap map;
    /// Of squares of 2^first_shift samples a side, and each twice the last.
    std::vector<MipLevel> levels;
};

/// A heightmap as a function of x and z. Its north-west corner is the origin, and each sample lies
/// in the middle of its cell. Between them it curves, with no overshoot; past its edges, those go
/// on.
class HeightTable : public Table {
public:
    /// `scale` has the metres between samples along x and z, and in y those of a value of 1, which
    /// are not negative.
    HeightTable(std::shared_ptr<const HeightPyramid> heights, Vec3 scale)
        : heights_(std::move(heights)), scale_(scale) {}

    [[nodiscard]] int dimensions() const override { return 2; }
    void sample(const std::array<Operand, 3>& at, double* out, int count) const override;
    [[nodiscard]] Interval bounds(const std::array<Interval, 3>& box) const override;

private:
    /// Saved worlds depend on its rounding.
    [[nodiscard]] float metres_of(float value) const {
        return static_cast<float>(value * scale_.y);
    }

    std::shared_ptr<const HeightPyramid> heights_;
    Vec3 scale_;
};

}  // namespace karst
