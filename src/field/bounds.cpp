// Exactly rounded operations are monotonic, so their results at the ends of an interval bound
// those within it. Only the series (sin, cos, exp, log, atan) need a margin.
#include "field/bounds.hpp"

#include <algorithm>
#include <cmath>

namespace karst {
namespace {

constexpr Interval anything{-largest_value, largest_value};

template <class... More>
[[gnu::always_inline]] inline Interval spanning(double first, More... more) {
    double low = first, high = first;
    ((low = std::min(low, more), high = std::max(high, more)), ...);
    return {std::min(std::max(low, anything.low), anything.high),
            std::min(std::max(high, anything.low), anything.high)};
}

Interval magnitude(Interval a) {
    return {std::max({a.low, -a.high, 0.0}), std::max(-a.low, a.high)};
}

Interval truth(bool always, bool never) { return {always ? 1.0 : 0.0, never ? 0.0 : 1.0}; }

/// The slope of a wave never exceeds 1.
Interval wave(Op op, Interval a) {
    const double reach = (a.high - a.low) / 2 + 1e-9 + magnitude(a).high * 1e-14;
    if (reach >= 2) return {-1, 1};
    const double middle = fold_op(op, (a.low + a.high) / 2);
    return {std::max(middle - reach, -1.0), std::min(middle + reach, 1.0)};
}

}  // namespace

Interval bound_op(Op op, Interval a, Interval b, Interval c) {
    switch (op) {
        case Op::square: a = magnitude(a); return spanning(a.low * a.low, a.high * a.high);
        case Op::abs: return magnitude(a);
        case Op::floor: return {std::floor(a.low), std::floor(a.high)};
        case Op::sqrt: return {std::sqrt(std::max(a.low, 0.0)), std::sqrt(std::max(a.high, 0.0))};
        case Op::sin:
        case Op::cos: return wave(op, a);
        case Op::exp:
            return spanning(fold_op(op, a.low) * (1 - 1e-9), fold_op(op, a.high) * (1 + 1e-9));
        case Op::atan:
        case Op::log: return {fold_op(op, a.low) - 1e-9, fold_op(op, a.high) + 1e-9};
        case Op::add: return spanning(a.low + b.low, a.high + b.high);
        case Op::sub: return spanning(a.low - b.high, a.high - b.low);
        case Op::mul:
            return spanning(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
        case Op::div:
            if (b.low <= 0 && b.high >= 0) return anything;
            return spanning(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
        case Op::min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
        case Op::max: return {std::max(a.low, b.low), std::max(a.high, b.high)};
        case Op::less: return truth(a.high < b.low, a.low >= b.high);
        case Op::less_equal: return truth(a.high <= b.low, a.low > b.high);
        case Op::equal:
            return truth(a.low == b.high && a.high == b.low, a.high < b.low || b.high < a.low);
        case Op::select:
            if (const auto chosen = deciding_argument(op, a, b)) return *chosen == 1 ? b : c;
            return spanning(b.low, b.high, c.low, c.high);
        default: return anything;
    }
}

std::optional<int> deciding_argument(Op op, Interval a, Interval b) {
    const auto is = [](Interval i, double value) { return i.low == value && i.high == value; };
    switch (op) {
        case Op::abs:
            if (a.low >= 0) return 0;
            break;
        case Op::add:
        case Op::mul: {
            const double identity = op == Op::add ? 0 : 1;
            if (is(b, identity)) return 0;
            if (is(a, identity)) return 1;
            break;
        }
        case Op::sub:
            if (is(b, 0)) return 0;
            break;
        case Op::min:
        case Op::max:
            if (a.high <= b.low) return op == Op::min ? 0 : 1;
            if (b.high <= a.low) return op == Op::min ? 1 : 0;
            break;
        case Op::select:
            if (a.low > 0 || a.high < 0) return 1;
            if (is(a, 0)) return 2;
            break;
        default: break;
    }
    return std::nullopt;
}

}  // namespace karst
