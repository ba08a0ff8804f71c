#pragma once
#include "field/table.hpp"
#include "formats/heightmap.hpp"

namespace karst {

/// A heightmap as a function of x and z. Its north-west corner is the origin, and each sample lies
/// in the middle of its cell. Between them it curves, with no overshoot; past its edges, those go
/// on.
class HeightTable : public Table {
public:
    /// The values are metres, and all have data.
    explicit HeightTable(Heightmap map);

    [[nodiscard]] std::size_t samples() const { return map_.values.size(); }
    [[nodiscard]] int dimensions() const override { return 2; }
    void sample(const std::array<Operand, 3>& at, double* out, int count) const override;
    [[nodiscard]] Interval bounds(const std::array<Interval, 3>& box) const override;

private:
    static constexpr int first_shift = 3;

    struct MipLevel {
        int width;
        std::vector<std::array<float, 2>> ranges;  ///< The least and the most of each square.
    };

    Heightmap map_;
    std::vector<MipLevel>
        levels_;  ///< Of squares of 2^first_shift samples a side, and each twice the last.
};

}  // namespace karst
