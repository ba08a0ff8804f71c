#include "field/functions.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "voxel/random.hpp"

namespace karst {
namespace {

using Args = std::span<const NodeId>;

template <Op O>
NodeId unary(Tape& t, Args a) {
    return t.apply(O, a[0]);
}

template <Op O>
NodeId across(Tape& t, Args a) {
    NodeId result = a[0];
    for (const NodeId next : a.subspan(1)) result = t.apply(O, result, next);
    return result;
}

NodeId negated(Tape& t, NodeId value) { return t.apply(Op::sub, Tape::zero, value); }

NodeId choose(Tape& t, Args a) { return t.apply(Op::select, build_truth(t, a[0]), a[1], a[2]); }

NodeId modulo(Tape& t, Args a) { return build_modulo(t, a[0], a[1]); }

NodeId power(Tape& t, Args a) { return build_power(t, a[0], a[1]); }

NodeId clamp(Tape& t, Args a) { return t.apply(Op::min, t.apply(Op::max, a[0], a[1]), a[2]); }

/// Written so that a weight of 0 or 1 lets pruning drop one side whole.
NodeId mix(Tape& t, Args a) {
    const NodeId first = t.apply(Op::mul, a[0], t.apply(Op::sub, t.constant(1), a[2]));
    return t.apply(Op::add, first, t.apply(Op::mul, a[1], a[2]));
}

NodeId smoothstep(Tape& t, Args a) {
    const NodeId rise = t.apply(Op::sub, a[2], a[0]);
    const NodeId part = t.apply(Op::div, rise, t.apply(Op::sub, a[1], a[0]));
    const NodeId one = t.constant(1);
    const NodeId s = clamp(t, std::array{part, Tape::zero, one});
    const NodeId falling = t.apply(Op::sub, t.constant(3), t.apply(Op::add, s, s));
    return t.apply(Op::min, t.apply(Op::mul, t.apply(Op::square, s), falling), one);
}

NodeId length(Tape& t, Args a) {
    NodeId sum = t.apply(Op::square, a[0]);
    for (const NodeId part : a.subspan(1)) sum = t.apply(Op::add, sum, t.apply(Op::square, part));
    return t.apply(Op::sqrt, sum);
}

NodeId rounded(Tape& t, Args a) {
    return t.apply(Op::floor, t.apply(Op::add, a[0], t.constant(0.5)));
}

NodeId sign_of(Tape& t, Args a) {
    const NodeId above = t.apply(Op::less, Tape::zero, a[0]);
    return t.apply(Op::sub, above, t.apply(Op::less, a[0], Tape::zero));
}

NodeId angle(Tape& t, Args a) {
    const NodeId ahead = t.constant(std::numbers::pi), back = t.constant(-std::numbers::pi);
    const NodeId half_turn = t.apply(Op::select, t.apply(Op::less, a[0], Tape::zero), back, ahead);
    const NodeId turn =
        t.apply(Op::select, t.apply(Op::less, a[1], Tape::zero), half_turn, Tape::zero);
    return t.apply(Op::add, t.apply(Op::atan, t.apply(Op::div, a[0], a[1])), turn);
}

/// All three have as many coordinates.
NodeId distance_to_segment(Tape& t, Args point, Args from, Args to) {
    std::vector<NodeId> offset, span;
    NodeId along = Tape::zero, whole = Tape::zero;
    for (std::size_t i = 0; i < point.size(); ++i) {
        offset.push_back(t.apply(Op::sub, point[i], from[i]));
        span.push_back(t.apply(Op::sub, to[i], from[i]));
        along = t.apply(Op::add, along, t.apply(Op::mul, offset[i], span[i]));
        whole = t.apply(Op::add, whole, t.apply(Op::square, span[i]));
    }
    const NodeId part =
        clamp(t, std::array{t.apply(Op::div, along, whole), Tape::zero, t.constant(1)});
    for (std::size_t i = 0; i < point.size(); ++i)
        offset[i] = t.apply(Op::sub, offset[i], t.apply(Op::mul, part, span[i]));
    return length(t, offset);
}

NodeId segment_distance(Tape& t, Args a) {
    const std::size_t axes = a.size() / 3;
    return distance_to_segment(t, a.first(axes), a.subspan(axes, axes), a.last(axes));
}

NodeId path_distance(Tape& t, Args a) {
    std::vector<NodeId> distances;
    for (std::size_t i = 2; i + 2 < a.size(); i += 2)
        distances.push_back(
            distance_to_segment(t, a.first(2), a.subspan(i, 2), a.subspan(i + 2, 2)));
    return across<Op::min>(t, distances);
}

NodeId read_at(Tape& t, Args a) {
    return t.moved(a[0], {a[1], a.size() == 4 ? a[2] : Tape::y, a.back()});
}

/// An unrelated number from 0 up to 1 for each three arguments.
class RandomTable final : public Table {
public:
    explicit RandomTable(std::uint64_t seed) : seed_(seed) {}

    [[nodiscard]] int dimensions() const override { return 3; }
    void sample(const std::array<Operand, 3>& at, double* out, int count) const override {
        for (int i = 0; i < count; ++i) {
            std::uint64_t seed = seed_;
            // Adding 0 turns -0 into 0.
            for (const Operand& part : at)
                seed = derive_seed(seed, std::bit_cast<std::uint64_t>(part[i] + 0.0));
            out[i] = Random(seed).real();
        }
    }
    [[nodiscard]] Interval bounds(const std::array<Interval, 3>& /*box*/) const override {
        return {0, 1};
    }

private:
    std::uint64_t seed_;
};

NodeId random_number(Tape& t, Noise noise, Args a) {
    const auto arg = [&](std::size_t i) { return i < a.size() ? a[i] : Tape::zero; };
    return t.look_up(std::make_shared<const RandomTable>(noise.seed), arg(0), arg(1), arg(2));
}

/// The rise over the next metre east and the next south, together.
NodeId slope(Tape& t, Args a) {
    const auto rise = [&](NodeId axis) {
        return t.apply(Op::sub, t.substitute(a[0], axis, t.apply(Op::add, axis, t.constant(1))),
                       a[0]);
    };
    return length(t, std::array{rise(Tape::x), rise(Tape::z)});
}

/// The greater density, rounded off by a parabola where the two are within `a[2]` of each other.
NodeId smooth_union(Tape& t, Args a) {
    const NodeId gap = t.apply(Op::abs, t.apply(Op::sub, a[0], a[1]));
    const NodeId overlap = t.apply(Op::max, t.apply(Op::sub, a[2], gap), Tape::zero);
    const NodeId width = t.apply(Op::mul, a[2], t.constant(4));
    const NodeId fillet = t.apply(Op::div, t.apply(Op::square, overlap), width);
    return t.apply(Op::add, t.apply(Op::max, a[0], a[1]), fillet);
}

NodeId smooth_subtract(Tape& t, Args a) {
    return negated(t, smooth_union(t, std::array{negated(t, a[0]), a[1], a[2]}));
}

NodeId with_floor(Tape& t, Args a) {
    return smooth_union(t, std::array{a[0], t.apply(Op::sub, a[1], Tape::y), a[2]});
}

NodeId with_ceiling(Tape& t, Args a) {
    return smooth_union(t, std::array{a[0], t.apply(Op::sub, Tape::y, a[1]), a[2]});
}

NodeId sample(Tape& t, Noise noise, Args a) {
    noise.dimensions = static_cast<int>(a.size());
    return t.noise(noise, a[0], a.size() == 3 ? a[1] : Tape::zero, a.back());
}

/// Two noises are both 0 along winding lines; in two dimensions, the lines of each cross in a net.
NodeId worms(Tape& t, Noise noise, Args a) {
    const NodeId first = sample(t, noise, a);
    noise.seed = derive_seed(noise.seed, 1);
    const NodeId second = sample(t, noise, a);
    if (a.size() == 3) return length(t, std::array{first, second});
    return t.apply(Op::min, t.apply(Op::abs, first), t.apply(Op::abs, second));
}

/// One value for each unit of its argument, with a short ramp from each to the next.
NodeId strata(Tape& t, Noise noise, Args a) {
    const NodeId bed = t.apply(Op::floor, a[0]);
    const NodeId ramp =
        smoothstep(t, std::array{t.constant(0.6), t.constant(1), t.apply(Op::sub, a[0], bed)});
    const NodeId position = t.apply(Op::mul, t.apply(Op::add, bed, ramp), t.constant(0.618));
    return sample(t, noise, std::array{Tape::zero, position, Tape::zero});
}

constexpr std::string_view noise_usage = "x, z) or (x, y, z";
constexpr std::size_t many = 64;

constexpr auto functions = std::to_array<Function>({
    {"abs", "value", 1, 1, unary<Op::abs>},
    {"floor", "value", 1, 1, unary<Op::floor>},
    {"sqrt", "value", 1, 1, unary<Op::sqrt>},
    {"sin", "radians", 1, 1, unary<Op::sin>},
    {"cos", "radians", 1, 1, unary<Op::cos>},
    {"exp", "value", 1, 1, unary<Op::exp>},
    {"log", "value", 1, 1, unary<Op::log>},
    {"round", "value", 1, 1, rounded},
    {"sign", "value", 1, 1, sign_of},
    {"atan2", "z, x", 2, 2, angle},
    {"at", "field, x, z) or (field, x, y, z", 3, 4, read_at},
    {.name = "segment_distance",
     .usage = "x, z, x1, z1, x2, z2) or (x, y, z, x1, y1, z1, x2, y2, z2",
     .fewest = 6,
     .most = 9,
     .build = segment_distance,
     .group = 3},
    {.name = "path_distance",
     .usage = "x, z, x1, z1, x2, z2, ...",
     .fewest = 6,
     .most = 2 * many + 2,
     .build = path_distance,
     .group = 2},
    {"random", ") or (a, b, c", 0, 3, nullptr, random_number},
    {"min", "a, b, ...", 2, many, across<Op::min>},
    {"max", "a, b, ...", 2, many, across<Op::max>},
    {"mod", "value, period", 2, 2, modulo},
    {"pow", "base, exponent", 2, 2, power},
    {"if", "condition, then, otherwise", 3, 3, choose},
    {"clamp", "value, low, high", 3, 3, clamp},
    {"mix", "a, b, weight", 3, 3, mix},
    {"smoothstep", "from, to, value", 3, 3, smoothstep},
    {"length", "x, z) or (x, y, z", 2, 3, length},
    {"slope", "height", 1, 1, slope},
    {"smooth_union", "a, b, width", 3, 3, smooth_union},
    {"smooth_subtract", "a, b, width", 3, 3, smooth_subtract},
    {"with_floor", "density, height, width", 3, 3, with_floor},
    {"with_ceiling", "density, height, width", 3, 3, with_ceiling},
    {"worms", noise_usage, 2, 3, nullptr, worms},
    {"strata", "height", 1, 1, nullptr, strata},
    {"perlin", noise_usage, 2, 3, nullptr, sample, NoiseKind::perlin},
    {"simplex", noise_usage, 2, 3, nullptr, sample, NoiseKind::simplex},
    {"cellular", noise_usage, 2, 3, nullptr, sample, NoiseKind::cellular},
    {"ridged_perlin", noise_usage, 2, 3, nullptr, sample, NoiseKind::perlin, true},
    {"ridged_simplex", noise_usage, 2, 3, nullptr, sample, NoiseKind::simplex, true},
    {"ridged_cellular", noise_usage, 2, 3, nullptr, sample, NoiseKind::cellular, true},
});

NodeId whole_power(Tape& t, NodeId base, unsigned exponent) {
    if (exponent <= 1) return exponent == 0 ? t.constant(1) : base;
    const NodeId even = t.apply(Op::square, whole_power(t, base, exponent / 2));
    return exponent % 2 == 0 ? even : t.apply(Op::mul, even, base);
}

}  // namespace

std::span<const Function> formula_functions() { return functions; }

NodeId build_truth(Tape& tape, NodeId value) {
    const Op op = tape[value].op;
    const bool is_truth = op == Op::less || op == Op::less_equal || op == Op::equal;
    return is_truth ? value : tape.apply(Op::less, Tape::zero, value);
}

NodeId build_not(Tape& tape, NodeId value) { return tape.apply(Op::less_equal, value, Tape::zero); }

NodeId build_modulo(Tape& tape, NodeId value, NodeId period) {
    const NodeId times = tape.apply(Op::floor, tape.apply(Op::div, value, period));
    return tape.apply(Op::sub, value, tape.apply(Op::mul, times, period));
}

NodeId build_power(Tape& tape, NodeId base, NodeId exponent) {
    const Node power = tape[exponent];
    if (power.op == Op::constant && power.value == 0.5) return tape.apply(Op::sqrt, base);
    if (power.op == Op::constant && std::abs(power.value) <= 1024 &&
        power.value == std::floor(power.value)) {
        const NodeId product =
            whole_power(tape, base, static_cast<unsigned>(std::abs(power.value)));
        return power.value < 0 ? tape.apply(Op::div, tape.constant(1), product) : product;
    }
    const NodeId logarithm = tape.apply(Op::log, tape.apply(Op::abs, base));
    const NodeId size = tape.apply(Op::exp, tape.apply(Op::mul, logarithm, exponent));
    // A base of 0 or less has no real power but a whole one: even keeps the size, odd negates it.
    const NodeId parity = build_modulo(tape, exponent, tape.constant(2));
    const NodeId even = tape.apply(Op::equal, parity, Tape::zero);
    const NodeId sign = tape.apply(Op::sub, even, tape.apply(Op::equal, parity, tape.constant(1)));
    const NodeId signed_size = tape.apply(Op::mul, size, sign);
    return tape.apply(Op::select, tape.apply(Op::less, Tape::zero, base), size, signed_size);
}

}  // namespace karst
