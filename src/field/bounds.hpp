#pragma once
#include <optional>

#include "field/ops.hpp"

namespace karst {

/// Holds every result that `run_op` can give for arguments in these intervals, rounding included.
[[nodiscard]] Interval bound_op(Op op, Interval a, Interval b, Interval c);

/// The argument, from 0, that the result equals throughout these intervals, if there is one.
[[nodiscard]] std::optional<int> deciding_argument(Op op, Interval a, Interval b);

}  // namespace karst
