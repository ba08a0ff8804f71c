// The plain twin of the evaluator: every node at one point, with no hoisting, bounds or vectors.
#pragma once
#include <algorithm>
#include <cmath>
#include <vector>

#include "field/tape.hpp"
#include "voxel/coords.hpp"

namespace karst {

inline double plain_op(Op op, double a, double b, double c) {
    const auto saturated = [](double v) { return std::clamp(v, -largest_value, largest_value); };
    switch (op) {
        case Op::square: return saturated(a * a);
        case Op::abs: return std::abs(a);
        case Op::floor: return std::floor(a);
        case Op::sqrt: return a > 0 ? std::sqrt(a) : 0;
        case Op::add: return saturated(a + b);
        case Op::sub: return saturated(a - b);
        case Op::mul: return saturated(a * b);
        case Op::div:
            return a == 0 ? 0 : b == 0 ? std::copysign(largest_value, a) : saturated(a / b);
        case Op::min: return std::min(a, b);
        case Op::max: return std::max(a, b);
        case Op::less: return a < b;
        case Op::less_equal: return a <= b;
        case Op::equal: return a == b;
        case Op::select: return a != 0 ? b : c;
        default: return fold_op(op, a);  // The series, which have a test against the C library.
    }
}

/// The value of every node at the voxel's centre.
inline std::vector<double> plain_values(const Tape& tape, VoxelPos p) {
    std::vector<double> values(tape.size());
    for (NodeId id = 0; id < tape.size(); ++id) {
        const Node& node = tape[id];
        const double a = values[node.args[0]], b = values[node.args[1]], c = values[node.args[2]];
        if (node.op == Op::constant) {
            values[id] = node.value;
        } else if (argument_count(node.op) == 0) {
            values[id] = p[static_cast<int>(id - Tape::x)] + 0.5;
        } else if (node.op == Op::noise) {
            float sample = 0;
            sample_points(tape.noise_of(node), {&a, 1}, {&b, 1}, {&c, 1}, {&sample, 1});
            values[id] = sample;
        } else if (node.op == Op::table) {
            std::array<double, op_batch> samples{};
            tape.table_of(node).sample({{{nullptr, a}, {nullptr, b}, {nullptr, c}}}, samples.data(),
                                       op_batch);
            values[id] = samples[0];
        } else {
            values[id] = plain_op(node.op, a, b, c);
        }
    }
    return values;
}

}  // namespace karst
