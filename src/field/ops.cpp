// Only operations that IEEE 754 rounds exactly are used, so every CPU gives the same bits.
#include "field/ops.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "core/error.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/ops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> d;
constexpr hn::RebindToUnsigned<decltype(d)> du;
using V = hn::Vec<decltype(d)>;
constexpr int lanes = static_cast<int>(hn::MaxLanes(d));

HWY_INLINE V splat(double value) { return hn::Set(d, value); }
HWY_INLINE V within(V v, double limit) { return hn::Min(hn::Max(v, splat(-limit)), splat(limit)); }
HWY_INLINE V saturate(V v) { return within(v, largest_value); }
HWY_INLINE V nearest_whole(V v) { return hn::Floor(v + splat(0.5)); }
HWY_INLINE V truth(hn::Mask<decltype(d)> mask) { return hn::IfThenElseZero(mask, splat(1)); }

/// In [-0.5, 0.5].
HWY_INLINE V turns_of(V radians) {
    const V turns = radians * splat(0.5 * std::numbers::inv_pi);
    return within(turns - nearest_whole(turns), 0.5);
}

/// Taylor's series, for a quarter turn either way.
HWY_INLINE V sine_of_turns(V turns) {
    const V x = turns * splat(2 * std::numbers::pi), minus_square = hn::Neg(x * x);
    V sum = splat(1);
    for (int n = 21; n > 1; n -= 2)
        sum = splat(1) + sum * (minus_square * splat(1.0 / (n * (n - 1))));
    return within(x * sum, 1);
}

HWY_INLINE V sine(V radians) {
    const V turns = turns_of(radians), size = hn::Abs(turns);
    return hn::CopySign(sine_of_turns(hn::Min(size, splat(0.5) - size)), turns);
}

HWY_INLINE V exponential(V power) {
    const V x = within(power, 700), twos = nearest_whole(x * splat(std::numbers::log2e));
    // ln 2 in two parts, the first short enough to multiply exactly.
    const V rest = x - twos * splat(0x1.62e42fee00000p-1) - twos * splat(0x1.a39ef35793c76p-33);
    V sum = splat(1);
    for (int n = 14; n > 0; --n) sum = splat(1) + sum * (rest * splat(1.0 / n));
    const auto exponent = hn::ShiftLeft<52>(hn::BitCast(du, twos + splat(0x1p52 + 1023)));
    return saturate(sum * hn::BitCast(d, exponent));
}

HWY_INLINE V logarithm(V value) {
    const auto bits = hn::BitCast(du, hn::Max(value, splat(1e-300)));
    const V twos =
        hn::Or(hn::BitCast(d, hn::ShiftRight<52>(bits)), splat(0x1p52)) - splat(0x1p52 + 1023);
    const V mantissa =
        hn::Or(hn::BitCast(d, hn::ShiftRight<12>(hn::ShiftLeft<12>(bits))), splat(1));
    const auto halve = hn::Gt(mantissa, splat(std::numbers::sqrt2));
    const V near_one = hn::IfThenElse(halve, mantissa * splat(0.5), mantissa);
    const V s = (near_one - splat(1)) / (near_one + splat(1));
    V sum = splat(0);
    for (int n = 21; n > 0; n -= 2) sum = sum * (s * s) + splat(2.0 / n);
    return (twos + truth(halve)) * splat(std::numbers::ln2) + s * sum;
}

HWY_INLINE V arc_tangent(V slope) {
    const V one = splat(1), size = hn::Abs(slope);
    const auto is_steep = hn::Gt(size, one);
    V t = hn::IfThenElse(is_steep, one / hn::Max(size, one), size);
    // Halving the angle twice brings it to where Gregory's series is short.
    for (int i = 0; i < 2; ++i) t = t / (one + hn::Sqrt(one + t * t));
    V sum = splat(0);
    for (int n = 23; n > 0; n -= 2) sum = splat(4.0 / n) - sum * (t * t);
    return hn::CopySign(hn::IfThenElse(is_steep, splat(std::numbers::pi / 2) - t * sum, t * sum),
                        slope);
}

template <Op O>
HWY_INLINE V apply(V a, V b, V c) {
    const V zero = splat(0);
    if constexpr (O == Op::square) return saturate(a * a);
    if constexpr (O == Op::abs) return hn::Abs(a);
    if constexpr (O == Op::floor) return hn::Floor(a);
    if constexpr (O == Op::sqrt) return hn::Sqrt(hn::Max(a, zero));
    if constexpr (O == Op::sin) return sine(a);
    if constexpr (O == Op::cos) return sine_of_turns(splat(0.25) - hn::Abs(turns_of(a)));
    if constexpr (O == Op::exp) return exponential(a);
    if constexpr (O == Op::log) return logarithm(a);
    if constexpr (O == Op::atan) return arc_tangent(a);
    if constexpr (O == Op::add) return saturate(a + b);
    if constexpr (O == Op::sub) return saturate(a - b);
    if constexpr (O == Op::mul) return saturate(a * b);
    // Adding 0 turns -0 into 0, so that the sign of a zero never shows.
    if constexpr (O == Op::div)
        return saturate(hn::IfThenZeroElse(hn::Eq(a, zero), a / (b + zero)));
    if constexpr (O == Op::min) return hn::Min(a, b);
    if constexpr (O == Op::max) return hn::Max(a, b);
    if constexpr (O == Op::less) return truth(hn::Lt(a, b));
    if constexpr (O == Op::less_equal) return truth(hn::Le(a, b));
    if constexpr (O == Op::equal) return truth(hn::Eq(a, b));
    if constexpr (O == Op::select) return hn::IfThenElse(hn::Eq(a, zero), c, b);
}

/// Reads an operand a batch at a time, with no branch on whether it is constant.
class Reader {
public:
    HWY_INLINE Reader(const Operand& operand, double* spare)
        : at_(operand.values != nullptr ? operand.values : spare),
          step_(operand.values != nullptr ? op_batch : 0) {
        if (step_ == 0) std::fill_n(spare, op_batch, operand.constant);
    }
    HWY_INLINE V operator[](int i) const { return hn::LoadU(d, at_ + i); }
    HWY_INLINE void next() { at_ += step_; }

private:
    const double* at_;
    int step_;
};

template <Op O>
void run(const Operand& a, const Operand& b, const Operand& c, double* out, int count) {
    alignas(64) double spare[3][op_batch];
    Reader as(a, spare[0]), bs(b, spare[1]), cs(c, spare[2]);
    for (int done = 0; done < count; done += op_batch, as.next(), bs.next(), cs.next()) {
        for (int i = 0; i < op_batch; i += lanes)
            hn::StoreU(apply<O>(as[i], bs[i], cs[i]), d, out + done + i);
    }
}

template <int... Index>
constexpr auto runners(std::integer_sequence<int, Index...> /*ops*/) {
    return std::array{run<static_cast<Op>(static_cast<int>(Op::square) + Index)>...};
}

}  // namespace

void run_kernel(Op op, const Operand& a, const Operand& b, const Operand& c, double* out,
                int count) {
    constexpr int first = static_cast<int>(Op::square), end = static_cast<int>(Op::noise);
    static constexpr auto table = runners(std::make_integer_sequence<int, end - first>{});
    table[static_cast<int>(op) - first](a, b, c, out, count);
}

void widen_kernel(const float* values, double* out, int count) {
    const hn::Rebind<float, decltype(d)> narrow;
    for (int i = 0; i < count; i += lanes)
        hn::StoreU(hn::PromoteTo(d, hn::LoadU(narrow, values + i)), d, out + i);
}

Interval range_kernel(const double* values, int count) {
    V low = hn::LoadU(d, values), high = low;
    // Four at a time, so that no step waits for the one before.
    static_assert(op_batch % (4 * lanes) == 0);
    for (const double* end = values + count; values != end; values += 4 * lanes) {
        const V a = hn::LoadU(d, values), b = hn::LoadU(d, values + lanes),
                c = hn::LoadU(d, values + 2 * lanes), e = hn::LoadU(d, values + 3 * lanes);
        low = hn::Min(low, hn::Min(hn::Min(a, b), hn::Min(c, e)));
        high = hn::Max(high, hn::Max(hn::Max(a, b), hn::Max(c, e)));
    }
    return {hn::GetLane(hn::MinOfLanes(d, low)), hn::GetLane(hn::MaxOfLanes(d, high))};
}

void mark_kernel(const double* values, std::uint32_t* out, int count) {
    for (int done = 0; done < count; done += 32) {
        std::uint32_t row = 0;
        for (int i = 0; i < 32; i += lanes) {
            std::uint8_t bits[8];
            hn::StoreMaskBits(d, hn::Gt(hn::LoadU(d, values + done + i), splat(0)), bits);
            row |= std::uint32_t{bits[0]} << i;
        }
        *out++ = row;
    }
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {

HWY_EXPORT(run_kernel);
HWY_EXPORT(widen_kernel);
HWY_EXPORT(range_kernel);
HWY_EXPORT(mark_kernel);

void run_op(Op op, Operand a, Operand b, Operand c, double* out, int count) {
    KARST_ASSERT(op >= Op::square && op <= Op::select);
    HWY_DYNAMIC_DISPATCH(run_kernel)(op, a, b, c, out, count);
}

double fold_op(Op op, double a, double b, double c) {
    std::array<double, op_batch> out{};
    run_op(op, {nullptr, a}, {nullptr, b}, {nullptr, c}, out.data(), op_batch);
    return out[0];
}

void widen(const float* values, double* out, int count) {
    HWY_DYNAMIC_DISPATCH(widen_kernel)(values, out, count);
}

Interval range_of(const double* values, int count) {
    return HWY_DYNAMIC_DISPATCH(range_kernel)(values, count);
}

void mark_positive(Operand values, std::uint32_t* out, int count) {
    if (values.values == nullptr) {
        std::fill_n(out, count / 32, values.constant > 0 ? ~0U : 0U);
    } else {
        HWY_DYNAMIC_DISPATCH(mark_kernel)(values.values, out, count);
    }
}

}  // namespace karst
#endif
