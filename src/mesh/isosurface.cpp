// The array is read once, a layer at a time. Vertices are placed a vector at a time, from samples
// that are gathered while they are still in the cache.
#include "mesh/isosurface.hpp"

#include <limits>

#ifndef KARST_ISOSURFACE_WINDOW
#define KARST_ISOSURFACE_WINDOW
namespace karst {

/// What the vertices of one layer depend on.
struct SampleWindow {
    /// The layer below, its own, and the two above. Past the array's ends, the end one stands in.
    std::array<const float*, 4> layers;
    std::int32_t pitch;
    float level, sign;
    glm::ivec3 size;
    int y, margin;  ///< The first is from the array's start.
    glm::vec3 spacing;
    glm::vec3 normal_scale;
    std::array<int, 3> axes;  ///< Where each goes in the result.
};

}  // namespace karst
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/isosurface.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, CellScanner::overrun> df;
constexpr hn::RebindToSigned<decltype(df)> di;
constexpr hn::RebindToUnsigned<decltype(df)> du;
using Floats = hn::Vec<decltype(df)>;
using Ints = hn::Vec<decltype(di)>;
constexpr int lanes = static_cast<int>(hn::MaxLanes(df));

HWY_INLINE Floats splat(float value) { return hn::Set(df, value); }

/// An eighth of each sample, so that no sum of them overflows.
HWY_INLINE Floats eighth(Floats value) { return value * splat(0.125F); }

/// How to reach the samples on each side of some, along x or z. At the array's border the
/// difference is one-sided, and counts double.
struct Sides {
    Ints before, after;
    Floats weight;

    HWY_INLINE Sides(Ints at, int size, std::int32_t step) {
        const auto is_first = hn::Eq(at, hn::Zero(di)), is_last = hn::Eq(at, hn::Set(di, size - 1));
        before = hn::IfThenZeroElse(is_first, hn::Set(di, -step));
        after = hn::IfThenZeroElse(is_last, hn::Set(di, step));
        weight = hn::IfThenElse(hn::RebindMask(df, hn::Or(is_first, is_last)), splat(2), splat(1));
    }
};

/// Some vertices between their two stages. Each stage is then short enough for a CPU to overlap its
/// rounds.
struct RoughVertices {
    static constexpr std::size_t most = 128;

    alignas(64) float position[3][most];  ///< In samples.
    alignas(64) float normal[3][most];    ///< Of any length but 0.
};

template <int Axis>
HWY_INLINE void sample_edges(const SampleWindow& shared, std::span<const CellScanner::Cell> edges,
                             RoughVertices& out) {
    using Cell = CellScanner::Cell;
    const SampleWindow window = shared;  // A copy cannot be aliased by what is stored below.
    const auto y_weight = [&](int y)
                              HWY_ATTR { return splat(y == 0 || y == window.size.y - 1 ? 2 : 1); };
    const auto gather = [](const float* layer, Ints at)
                            HWY_ATTR { return hn::GatherIndex(df, layer, at); };
    for (std::size_t i = 0; i < edges.size(); i += lanes) {
        hn::Vec<decltype(du)> low, high;
        hn::LoadInterleaved2(du, reinterpret_cast<const std::uint32_t*>(&edges[i]), low, high);
        const auto field = hn::Set(du, Cell::field_mask);
        const Ints cell_x = hn::BitCast(di, hn::And(low, field)),
                   cell_z =
                       hn::BitCast(di, hn::And(hn::Or(hn::ShiftRight<Cell::field_bits>(low),
                                                      hn::ShiftLeft<32 - Cell::field_bits>(high)),
                                               field));
        const Ints x = cell_x + hn::Set(di, window.margin), z = cell_z + hn::Set(di, window.margin);
        const Ints lower = z * hn::Set(di, window.pitch) + x,
                   upper = lower + hn::Set(di, Axis == 0   ? 1
                                               : Axis == 2 ? window.pitch
                                                           : 0);
        const float *own = window.layers[1], *next = window.layers[Axis == 1 ? 2 : 1];
        const Floats from = gather(own, lower), to = gather(next, upper);
        // Their difference could overflow, and their ratio serves as well. The vertex is kept off
        // the samples, so that no triangle is a line.
        const Floats ratio = hn::Abs((to - splat(window.level)) / (from - splat(window.level)));
        const Floats t = hn::Min(hn::Max(splat(1) / (splat(1) + ratio), splat(1 / 1024.F)),
                                 splat(1023 / 1024.F));

        // The fall of the samples over two steps, at each end of the edge and then between them.
        const auto fall = [&](Floats before, Floats after, Floats weight)
                              HWY_ATTR { return (eighth(before) - eighth(after)) * weight; };
        const auto mix = [&](Floats a, Floats b) HWY_ATTR { return a + (b - a) * t; };
        const auto level_fall = [&](int axis, Ints at, std::int32_t step) HWY_ATTR {
            const Sides first(at, window.size[axis], step);
            if (axis != Axis)
                return mix(fall(gather(own, lower + first.before), gather(own, lower + first.after),
                                first.weight),
                           fall(gather(next, upper + first.before),
                                gather(next, upper + first.after), first.weight));
            const Sides second(at + hn::Set(di, 1), window.size[axis], step);
            return mix(fall(gather(own, lower + first.before), to, first.weight),
                       fall(from, gather(own, upper + second.after), second.weight));
        };
        const Floats below = gather(window.layers[0], lower), own_weight = y_weight(window.y);
        Floats normal[3] = {
            level_fall(0, x, 1),
            Axis == 1 ? mix(fall(below, to, own_weight),
                            fall(from, gather(window.layers[3], lower), y_weight(window.y + 1)))
                      : mix(fall(below, gather(window.layers[2], lower), own_weight),
                            fall(gather(window.layers[0], upper), gather(window.layers[2], upper),
                                 own_weight)),
            level_fall(2, z, window.pitch)};
        // Round a feature one sample thin, the neighbours may cancel or contradict the edge's ends.
        const Floats direction = hn::IfThenElse(hn::Gt(from, to), splat(1), splat(-1));
        normal[Axis] =
            hn::IfThenElse(hn::Gt(normal[Axis] * direction, splat(0)), normal[Axis],
                           direction * hn::Max(hn::Abs(fall(from, to, splat(2))),
                                               splat(std::numeric_limits<float>::denorm_min())));
        Floats position[3] = {hn::ConvertTo(df, cell_x),
                              splat(static_cast<float>(window.y - window.margin)),
                              hn::ConvertTo(df, cell_z)};
        position[Axis] = position[Axis] + t;
        for (int axis = 0; axis < 3; ++axis) {
            hn::Store(position[axis], df, out.position[axis] + i);
            hn::Store(normal[axis], df, out.normal[axis] + i);
        }
    }
}

/// Scales them, and writes them in the caller's order of axes.
HWY_INLINE void finish_vertices(const SampleWindow& window, const RoughVertices& rough,
                                std::size_t count, float* positions, float* normals) {
    const float *position[3], *normal[3];
    Floats spacing[3], normal_scale[3];
    for (int axis = 0; axis < 3; ++axis) {
        const int to = window.axes[axis];
        position[to] = rough.position[axis];
        normal[to] = rough.normal[axis];
        spacing[to] = splat(window.spacing[axis]);
        normal_scale[to] = splat(window.normal_scale[axis]);
    }
    for (std::size_t i = 0; i < count; i += lanes) {
        hn::StoreInterleaved3(hn::Load(df, position[0] + i) * spacing[0],
                              hn::Load(df, position[1] + i) * spacing[1],
                              hn::Load(df, position[2] + i) * spacing[2], df, positions + 3 * i);
        Floats n[3] = {hn::Load(df, normal[0] + i), hn::Load(df, normal[1] + i),
                       hn::Load(df, normal[2] + i)};
        const Floats largest = hn::Max(hn::Abs(n[0]), hn::Max(hn::Abs(n[1]), hn::Abs(n[2])));
        // A power of 2 that brings the largest part near 1, so that squares stay in range.
        const Floats gain =
            hn::BitCast(df, hn::Set(di, 0x7f000000) -
                                hn::And(hn::BitCast(di, largest), hn::Set(di, 0x7f800000)));
        for (int axis = 0; axis < 3; ++axis) n[axis] = n[axis] * gain * normal_scale[axis];
        const Floats scale = splat(1) / hn::Sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
        hn::StoreInterleaved3(n[0] * scale, n[1] * scale, n[2] * scale, df, normals + 3 * i);
    }
}

/// Marks the samples of a row that are inside. Returns bits that are all 0 if they are finite.
template <bool Below>
HWY_INLINE Floats mark_floats(const float* row, int points, float level, std::uint64_t* out) {
    Floats spoiled = hn::Zero(df);
    mark_row<lanes>(
        points, out,
        [&](int x) HWY_ATTR {
            const Floats samples = hn::LoadU(df, row + x);
            spoiled = hn::Or(spoiled, hn::Sub(samples, samples));
            std::uint64_t bits = 0;
            hn::StoreMaskBits(df,
                              Below ? hn::Lt(samples, splat(level)) : hn::Gt(samples, splat(level)),
                              reinterpret_cast<std::uint8_t*>(&bits));
            return bits;
        },
        [&](int x) HWY_ATTR {
            spoiled = hn::Or(spoiled, hn::Sub(splat(row[x]), splat(row[x])));
            return Below ? row[x] < level : row[x] > level;
        });
    return spoiled;
}

}  // namespace

HWY_FLATTEN void place_vertices(const SampleWindow& window, int axis,
                                std::span<const CellScanner::Cell> edges, float* positions,
                                float* normals) {
    RoughVertices rough;
    for (std::size_t first = 0; first < edges.size(); first += RoughVertices::most) {
        const auto some = edges.subspan(first, std::min(edges.size() - first, RoughVertices::most));
        if (axis == 0) sample_edges<0>(window, some, rough);
        if (axis == 1) sample_edges<1>(window, some, rough);
        if (axis == 2) sample_edges<2>(window, some, rough);
        finish_vertices(window, rough, some.size(), positions + 3 * first, normals + 3 * first);
    }
}

/// Marks `layer`, which is the yth within the margin. Returns whether those samples are finite.
HWY_FLATTEN bool mark_samples(const SampleWindow& window, const float* layer, int y,
                              CellScanner& scanner) {
    const glm::ivec3 points = window.size - 2 * window.margin;
    const std::ptrdiff_t pitch = window.pitch;
    const float level = window.level;
    const bool is_below = window.sign < 0;
    const float* first = layer + window.margin * (pitch + 1);
    Floats spoiled = hn::Zero(df);
    for (int z = 0; z < points.z; ++z)
        spoiled = hn::Or(
            spoiled,
            is_below ? mark_floats<true>(first + z * pitch, points.x, level, scanner.row(y, z))
                     : mark_floats<false>(first + z * pitch, points.x, level, scanner.row(y, z)));
    return hn::AllTrue(df, hn::Eq(spoiled, hn::Zero(df)));
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {
namespace {

HWY_EXPORT(place_vertices);
HWY_EXPORT(mark_samples);

/// Of the samples of a layer that lie in a margin of 1, which marking does not read.
bool is_margin_finite(const SampleWindow& window, const float* layer, int y) {
    const glm::ivec3 last = window.size - 1;
    bool is_finite = true;
    for (int z = 0; z <= last.z; ++z) {
        const int step = y == 0 || y == last.y || z == 0 || z == last.z ? 1 : last.x;
        for (int x = 0; x <= last.x; x += step)
            is_finite &= std::isfinite(layer[std::ptrdiff_t{z} * window.pitch + x]);
    }
    return is_finite;
}

}  // namespace

bool Isosurface::scan(const StridedArray& array, const AxisOrder& order,
                      const IsosurfaceOptions& options, const Progress& progress) {
    constexpr std::size_t samples_a_report = 1 << 20;
    const int margin = options.margin, layers = array.size.y - 2 * margin;
    const glm::dvec3 spacing = order.applied_to(options.spacing);
    SampleWindow window{
        .pitch = layers_.pitch(),
        .level = layers_.level(),
        .sign = layers_.sign(),
        .size = array.size,
        .margin = margin,
        .spacing = spacing,
        .normal_scale = std::min({spacing.x, spacing.y, spacing.z}) * layers_.sign() / spacing,
        .axes = order.axes};
    scanner_.start(array.size - 2 * margin, order.is_mirrored());
    positions_.clear();
    normals_.clear();
    const auto layer = [&](int y) { return layers_.layer(std::clamp(y, 0, array.size.y - 1)); };
    const auto mark = [&](int y) {
        return (margin == 0 || is_margin_finite(window, layer(y + margin), y + margin)) &&
               (y < 0 || y == layers ||
                HWY_DYNAMIC_DISPATCH(mark_samples)(window, layer(y + margin), y, scanner_));
    };
    if (!mark(-1) || !mark(0)) return false;
    std::size_t unreported = 0;
    for (int y = 0; y < layers; ++y) {
        if (!mark(y + 1)) return false;
        scanner_.scan(y);
        window.y = y + margin;
        for (int i = 0; i < 4; ++i) window.layers[i] = layer(window.y - 1 + i);
        for (int axis = 0; axis < 3; ++axis) {
            const std::span<const CellScanner::Cell> edges = scanner_.edges(axis);
            const auto take = [&](PlainVector<glm::vec3>& buffer) {
                auto* first =
                    reinterpret_cast<float*>(buffer.room(edges.size() + CellScanner::overrun));
                buffer.advance(edges.size());
                return first;
            };
            HWY_DYNAMIC_DISPATCH(place_vertices)
            (window, axis, edges, take(positions_), take(normals_));
        }
        if ((unreported += static_cast<std::size_t>(array.size.x) * array.size.z) >=
            samples_a_report) {
            progress("meshing", (y + 1.0) / layers);
            unreported = 0;
        }
    }
    return true;
}

std::optional<Isosurface::Result> Isosurface::mesh(const StridedArray& array,
                                                   const IsosurfaceOptions& options,
                                                   const Progress& progress) {
    const AxisOrder order(array);
    const StridedArray ordered = order.reordered(array);
    for (int doublings = 0;; doublings += 84) {
        layers_.start(ordered, options.level, options.is_inside_below ? -1 : 1,
                      std::ldexp(1, doublings));
        if (!scan(ordered, order, options, progress)) return std::nullopt;
        if (!layers_.needs_gain() || positions_.size() == 0)
            return Result{positions_.items(), normals_.items(), scanner_.indices()};
    }
}

}  // namespace karst
#endif
