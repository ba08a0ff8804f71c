#pragma once
#include "core/plain_vector.hpp"
#include "mesh/strided_array.hpp"

namespace karst {

/// An array's layers as floats, in rows along x. Floats that lie that way are used where they are.
/// Any other array is converted a layer at a time, so it is never copied whole.
class SampleLayers {
public:
    /// A sample is inside where `sign` times its excess over `level` is positive. That excess is
    /// multiplied by `gain` for types that are wider than a float.
    void start(const StridedArray& array, double level, float sign, double gain);
    /// Ask for the layers in order. The latest four stay valid.
    [[nodiscard]] const float* layer(int y);

    /// Floats from one row to the next.
    [[nodiscard]] std::int32_t pitch() const { return pitch_; }
    /// These two are as for `start`, but of the floats.
    [[nodiscard]] float level() const { return float_level_; }
    [[nodiscard]] float sign() const { return is_wide_ ? 1 : sign_; }
    /// Whether every sample so far is too near the level for a float to place the surface well.
    [[nodiscard]] bool needs_gain() const { return is_wide_ && !has_large_; }

private:
    template <class T>
    void convert(int y, float* out);

    StridedArray array_{};
    double level_ = 0, gain_ = 1;
    float float_level_ = 0, sign_ = 1;
    bool is_in_place_ = false, is_wide_ = false, has_large_ = false;
    std::int32_t pitch_ = 0;
    int converted_ = 0;
    PlainVector<float> ring_;
};

}  // namespace karst
