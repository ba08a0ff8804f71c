// The first 16 bytes of a karst_quad are a shuffle of a Quad's, plus what its face and tile share.
#include "api/wide_quads.hpp"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "api/wide_quads.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {

/// `shared` is the karst_quad for a Quad of zeros.
void widen_face(std::span<const Quad> quads, Face face, const karst_quad shared, karst_quad* out) {
#if HWY_TARGET == HWY_SCALAR
    for (const Quad& quad : quads) {
        karst_quad& wide = *out++ = shared;
        for (int axis = 0; axis < 3; ++axis) wide.voxel[axis] += quad.voxel[axis];
        wide.size[width_axis(face)] = quad.width;
        wide.size[height_axis(face)] = quad.height;
        wide.value = quad.value;
    }
#else
    namespace hn = hwy::HWY_NAMESPACE;
    constexpr hn::Full128<std::uint8_t> bytes;
    constexpr hn::Full128<std::uint32_t> words;
    constexpr hn::Full64<std::uint8_t> packed;
    constexpr std::uint8_t zero = offsetof(Quad, unused);
    std::uint8_t from[16] = {0, zero, zero, zero, 1,    zero, zero, zero,
                             2, zero, zero, zero, zero, zero, zero, offsetof(Quad, value)};
    from[offsetof(karst_quad, size) + width_axis(face)] = offsetof(Quad, width);
    from[offsetof(karst_quad, size) + height_axis(face)] = offsetof(Quad, height);
    const auto shuffle = hn::LoadU(bytes, from);
    const auto base =
        hn::BitCast(words, hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(&shared)));
    std::uint32_t normal = 0;
    std::memcpy(&normal, reinterpret_cast<const std::uint8_t*>(&shared) + 16, sizeof normal);
    for (const Quad& quad : quads) {
        auto* to = reinterpret_cast<std::uint8_t*>(out++);
        const auto spread = hn::TableLookupBytes(
            hn::LoadU(packed, reinterpret_cast<const std::uint8_t*>(&quad)), shuffle);
        hn::StoreU(hn::BitCast(bytes, hn::BitCast(words, spread) + base), bytes, to);
        std::memcpy(to + 16, &normal, sizeof normal);
    }
#endif
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {

static_assert(sizeof(karst_quad) == 20 && offsetof(karst_quad, normal) == 16);
HWY_EXPORT(widen_face);

void widen_quads(std::span<const Quad> quads, glm::ivec3 offset, karst_quad* out) {
    while (!quads.empty()) {
        const Face face = quads[0].face;
        const auto count = static_cast<std::size_t>(
            std::ranges::upper_bound(quads, face, {}, &Quad::face) - quads.begin());
        karst_quad shared{{offset.x, offset.y, offset.z}};
        shared.size[normal_axis(face)] = 1;
        shared.normal[normal_axis(face)] = static_cast<std::int8_t>(normal_sign(face));
        HWY_DYNAMIC_DISPATCH(widen_face)(quads.first(count), face, shared, out);
        out += count;
        quads = quads.subspan(count);
    }
}

}  // namespace karst
#endif
