#pragma once
#include <array>

#include <memory>
#include "field/ops.hpp"

namespace karst {

/// Data from a file or from a RegionCache, which formulas call as a function. Immutable, so any
/// thread may read one. It keeps to operations that IEEE 754 rounds exactly.
class Table {
public:
    virtual ~Table() = default;

    /// With 2 it ignores y.
    [[nodiscard]] virtual int dimensions() const = 0;
    /// `at` is x, y and z. `count` is a multiple of `op_batch`, and `out` may be one of them.
    virtual void sample(const std::array<Operand, 3>& at, double* out, int count) const = 0;
    /// Holds every sample in the box.
    [[nodiscard]] virtual Interval bounds(const std::array<Interval, 3>& box) const = 0;
    /// One that is cheaper for samples `step` metres apart, or null if there is none.
    [[nodiscard]] virtual std::shared_ptr<const Table> coarsened(double /*step*/) const {
        return nullptr;
    }
};

}  // namespace karst
