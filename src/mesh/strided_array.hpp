#pragma once
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <glm/vec3.hpp>
#include <tuple>

namespace karst {

enum class SampleType : std::uint8_t { u8, i8, u16, i16, u32, i32, u64, i64, f32, f64 };

/// Returns `visit(T{})` for the type's T.
template <class Visit>
decltype(auto) with_sample_type(SampleType type, Visit visit) {
    switch (type) {
        case SampleType::u8: return visit(std::uint8_t{});
        case SampleType::i8: return visit(std::int8_t{});
        case SampleType::u16: return visit(std::uint16_t{});
        case SampleType::i16: return visit(std::int16_t{});
        case SampleType::u32: return visit(std::uint32_t{});
        case SampleType::i32: return visit(std::int32_t{});
        case SampleType::u64: return visit(std::uint64_t{});
        case SampleType::i64: return visit(std::int64_t{});
        case SampleType::f32: return visit(float{});
        default: return visit(double{});
    }
}

/// A caller's three-dimensional array, in any order. Its samples need not be aligned.
struct StridedArray {
    const std::byte* data;
    SampleType type;
    glm::ivec3 size;
    glm::vec<3, std::ptrdiff_t> strides;  ///< Bytes from one sample to the next on each axis.

    /// With x fastest, then z, then y.
    template <class T>
    static StridedArray packed(const T* samples, SampleType type, glm::ivec3 size) {
        constexpr std::ptrdiff_t bytes = sizeof(T);
        return {reinterpret_cast<const std::byte*>(samples),
                type,
                size,
                {bytes, bytes * size.x * size.z, bytes * size.x}};
    }

    [[nodiscard]] const std::byte* address(int x, int y, int z) const {
        return data + x * strides.x + y * strides.y + z * strides.z;
    }
    template <class T>
    static T read(const std::byte* at) {
        T value;
        std::memcpy(&value, at, sizeof value);
        return value;
    }
};

/// Which of an array's axes a mesher takes as its x, y and z, so as to read memory in order.
struct AxisOrder {
    explicit AxisOrder(const StridedArray& array) {
        std::array fastest_first = {0, 2, 1};
        std::ranges::sort(fastest_first, {}, [&](int axis) {
            return std::tuple(array.size[axis] == 1, std::abs(array.strides[axis]), axis);
        });
        axes = {fastest_first[0], fastest_first[2], fastest_first[1]};
    }

    /// Whether that turns a right-handed frame into a left-handed one.
    [[nodiscard]] bool is_mirrored() const { return axes[1] != (axes[0] + 1) % 3; }
    template <class Triple>
    [[nodiscard]] Triple applied_to(Triple v) const {
        return {v[axes[0]], v[axes[1]], v[axes[2]]};
    }
    [[nodiscard]] StridedArray reordered(const StridedArray& array) const {
        return {array.data, array.type, applied_to(array.size), applied_to(array.strides)};
    }

    std::array<int, 3> axes{};
};

}  // namespace karst
