#pragma once
#include <array>

#include "field/ops.hpp"

namespace karst {

/// Data from a file, which formulas call as a function. Immutable, so any thread may read one. It
/// keeps to operations that IEEE 754 rounds exactly.
class Table {
public:
    virtual ~Table() = default;

    /// With 2 it ignores y.
    [[nodiscard]] virtual int dimensions() const = 0;
    /// `at` is x, y and z. `count` is a multiple of `op_batch`, and `out` may be one of them.
    virtual void sample(const std::array<Operand, 3>& at, double* out, int count) const = 0;
    /// Holds every sample in the box.
    [[nodiscard]] virtual Interval bounds(const std::array<Interval, 3>& box) const = 0;
};

}  // namespace karst
