// The arithmetic that formulas compile to. It is total: every result is a finite double, so NaN
// never arises and an interval can always hold a result.
#pragma once
#include <cstddef>
#include <cstdint>

namespace karst {

/// Results saturate at plus or minus this, which stands for infinity.
inline constexpr double largest_value = 1e100;

enum class Op : std::uint8_t {
    constant,
    x,
    y,
    z,
    square,
    abs,
    floor,
    sqrt,  ///< 0 for a negative number.
    sin,
    cos,
    exp,
    log,  ///< Takes anything below 1e-300 as that.
    atan,
    add,
    sub,
    mul,
    div,  ///< By 0: saturated with the sign of the dividend, or 0 if that is 0 too.
    min,
    max,
    less,  ///< Comparisons give 1 or 0.
    less_equal,
    equal,
    select,  ///< The second argument where the first is not 0, else the third.
    noise,
    table,
};

constexpr int argument_count(Op op) {
    return op < Op::square ? 0 : op < Op::add ? 1 : op < Op::select ? 2 : 3;
}

/// A run of values, or one value throughout.
struct Operand {
    const double* values = nullptr;
    double constant = 0;  ///< Used where `values` is null.

    [[nodiscard]] double operator[](int i) const {
        return values != nullptr ? values[i] : constant;
    }
    [[nodiscard]] Operand from(int i) const {
        return {values != nullptr ? values + i : nullptr, constant};
    }
};

struct Interval {
    double low, high;

    [[nodiscard]] bool is_point() const { return low == high; }
};

/// Every `count` below is a multiple of this.
inline constexpr int op_batch = 32;
constexpr int whole_batches(std::size_t count) {
    return static_cast<int>((count + op_batch - 1) / op_batch * op_batch);
}

/// For `square` to `select`. `out` may be one of the operands.
void run_op(Op op, Operand a, Operand b, Operand c, double* out, int count);

/// One result of `run_op`.
[[nodiscard]] double fold_op(Op op, double a, double b = 0, double c = 0);

void widen(const float* values, double* out, int count);

[[nodiscard]] Interval range_of(const double* values, int count);

/// Writes a word for each 32 values, with bits set, from the lowest, where they exceed 0.
void mark_positive(Operand values, std::uint32_t* out, int count);

}  // namespace karst
