#include "mesh/sample_layers.hpp"

#include <cmath>
#include <limits>

namespace karst {
namespace {

template <class T>
constexpr bool is_wider_than_float = sizeof(T) > 2 && !std::is_same_v<T, float>;

}  // namespace

void SampleLayers::start(const StridedArray& array, double level, float sign, double gain) {
    constexpr std::ptrdiff_t bytes = sizeof(float);
    array_ = array;
    level_ = level;
    sign_ = sign;
    gain_ = gain;
    converted_ = 0;
    has_large_ = false;
    is_wide_ = with_sample_type(array.type, []<class T>(T) { return is_wider_than_float<T>; });
    is_in_place_ =
        array.type == SampleType::f32 && array.strides.x == bytes &&
        (reinterpret_cast<std::intptr_t>(array.data) | array.strides.y | array.strides.z) % bytes ==
            0 &&
        std::abs(array.strides.z) / bytes <= (1 << 30) / array.size.z;
    pitch_ = is_in_place_ ? static_cast<std::int32_t>(array.strides.z / bytes) : array.size.x;
    // Rounded to the outside, it divides the floats just as the level does.
    float_level_ = is_wide_ ? 0 : static_cast<float>(level);
    if (!is_wide_ && (float_level_ - level) * sign > 0)
        float_level_ = std::nextafter(float_level_, -sign * HUGE_VALF);
}

template <class T>
void SampleLayers::convert(int y, float* out) {
    const double level = level_, gain = gain_ * sign_;
    const int count = array_.size.x;
    unsigned large = 0;
    const auto convert_row = [&](const std::byte* row, auto stride) {
        for (int x = 0; x < count; ++x) {
            const T sample = StridedArray::read<T>(row + x * std::ptrdiff_t{stride});
            if constexpr (is_wider_than_float<T>) {
                const double excess = (static_cast<double>(sample) - level) * gain;
                // What is barely inside must not round to 0.
                constexpr double least = std::numeric_limits<float>::denorm_min();
                out[x] = static_cast<float>(excess + (excess > 0 ? least : 0));
                large |= std::abs(out[x]) > 1e-20F ? 1 : 0;
            } else {
                out[x] = static_cast<float>(sample);
            }
        }
    };
    for (int z = 0; z < array_.size.z; ++z, out += count) {
        // A stride that the compiler knows lets it use vectors.
        array_.strides.x == sizeof(T)
            ? convert_row(array_.address(0, y, z), std::integral_constant<int, sizeof(T)>())
            : convert_row(array_.address(0, y, z), array_.strides.x);
    }
    has_large_ = has_large_ || large != 0;
}

const float* SampleLayers::layer(int y) {
    if (is_in_place_) return reinterpret_cast<const float*>(array_.address(0, y, 0));
    const std::size_t area = static_cast<std::size_t>(array_.size.x) * array_.size.z;
    float* ring = ring_.room(area * std::min(array_.size.y, 4));
    for (; converted_ <= y; ++converted_)
        with_sample_type(array_.type, [&]<class T>(T) {
            convert<T>(converted_, ring + area * (converted_ % 4));
        });
    return ring + area * (y % 4);
}

}  // namespace karst
