// The functions of the formula language, each built from a tape's few operations.
#pragma once
#include <optional>
#include <span>
#include <string_view>

#include "field/tape.hpp"

namespace karst {

struct Function {
    std::string_view name;
    std::string_view usage;  ///< Its arguments, for messages.
    std::size_t fewest, most;
    NodeId (*build)(Tape&, std::span<const NodeId>) = nullptr;
    /// In place of `build`, for one that takes a noise's options.
    NodeId (*build_noise)(Tape&, Noise, std::span<const NodeId>) = nullptr;
    NoiseKind noise = NoiseKind::perlin;
    bool ridged = false;
    std::size_t group = 1;  ///< Arguments past the fewest come so many at a time.
};

[[nodiscard]] std::span<const Function> formula_functions();

[[nodiscard]] NodeId build_power(Tape& tape, NodeId base, NodeId exponent);
[[nodiscard]] NodeId build_modulo(Tape& tape, NodeId value, NodeId period);
/// 1 where `value` exceeds 0, else 0; and the opposite.
[[nodiscard]] NodeId build_truth(Tape& tape, NodeId value);
[[nodiscard]] NodeId build_not(Tape& tape, NodeId value);

}  // namespace karst
