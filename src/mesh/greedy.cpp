// Each row of voxels becomes a word with a bit for each voxel. Word operations then find the
// visible faces, cut them into runs of one value, and mark the runs that repeat the row before.
// Only the quads themselves are visited one at a time.
#include "mesh/greedy.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "core/error.hpp"

#ifndef KARST_GREEDY_SCRATCH
#define KARST_GREEDY_SCRATCH
namespace karst {

/// A word for each row of a volume, at `line * line_step + y`. Bits run along x and lines along z,
/// or the other way round once transposed. Spare words let vectors and look-ahead overrun.
struct alignas(64) RowBits {
    static constexpr int line_step = 72;
    std::array<std::uint64_t, std::size_t{69} * line_step> words;
    int shift = 0;  ///< Of every word, so that the vectors of a line can start on a boundary.

    std::uint64_t* line(int index) { return &words[(index + 1) * line_step + shift]; }
};

struct GreedyScratch {
    RowBits solid;
    RowBits same_x, same_y, same_z;  ///< The voxel equals the one before it on that axis.
    RowBits starts, ends;            ///< The first and the last face of each run.
    RowBits repeats;                 ///< The ends of runs that repeat the row before.
    std::array<std::uint16_t, 4096> open_rows;  ///< Rows in which some quad begins.
    std::vector<Quad> quads;
    std::size_t quad_count = 0;
};

}  // namespace karst
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/greedy.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
static_assert(std::endian::native == std::endian::little);

constexpr hn::CappedTag<std::uint8_t, 64> db;
constexpr hn::CappedTag<std::uint64_t, 8> dw;
using Words = hn::Vec<decltype(dw)>;
constexpr int byte_lanes = static_cast<int>(hn::MaxLanes(db));
constexpr int word_lanes = static_cast<int>(hn::MaxLanes(dw));
constexpr int pitch = PaddedVoxels::pitch;
constexpr int line_step = RowBits::line_step;

/// Padded layers, both ends included.
struct Layers {
    int first, last;
};

HWY_INLINE Words load(const std::uint64_t* from) { return hn::LoadU(dw, from); }

HWY_INLINE std::uint64_t equal_bytes(const std::uint8_t* a, const std::uint8_t* b) {
    std::uint64_t row = 0;
    for (int x = 0; x < pitch; x += byte_lanes) {
        std::uint64_t bits = 0;
        hn::StoreMaskBits(db, hn::Eq(hn::LoadU(db, a + x), hn::LoadU(db, b + x)),
                          reinterpret_cast<std::uint8_t*>(&bits));
        row |= bits << x;
    }
    return row;
}

constexpr std::uint64_t inner_bits(int edge) {
    return ((std::uint64_t{1} << (edge & 63)) - 1) << 1;
}

alignas(64) constexpr std::uint8_t air[pitch] = {};

/// Whether a layer is all solid, or else all air. It costs far less than the layer's bits.
template <bool Solid>
bool is_all(const PaddedVoxels& voxels, int y) {
    const int side = voxels.edge + 2;
    const std::uint8_t* layer = &voxels.bytes[static_cast<std::size_t>(y) * side * pitch];
    alignas(64) std::uint8_t extremes[pitch];
    hn::Vec<decltype(db)> parts[pitch / byte_lanes];
    for (auto& part : parts) part = hn::Set(db, Solid ? 255 : 0);
    for (const std::uint8_t* row = layer; row != layer + side * pitch; row += pitch) {
        for (int i = 0; i < pitch / byte_lanes; ++i) {
            const auto bytes = hn::LoadU(db, row + i * byte_lanes);
            parts[i] = Solid ? hn::Min(parts[i], bytes) : hn::Or(parts[i], bytes);
        }
    }
    for (int i = 0; i < pitch / byte_lanes; ++i) hn::Store(parts[i], db, extremes + i * byte_lanes);
    return (equal_bytes(extremes, air) ^ (Solid ? 0 : ~std::uint64_t{0})) << (64 - side) == 0;
}

/// How many layers, from `y` on by `step`, are all solid or are all air.
int count_alike(const PaddedVoxels& voxels, int y, int step, int most) {
    const bool solid = voxels.bytes[PaddedVoxels::index(voxels.edge, -1, y - 1, -1)] != 0;
    int count = 0;
    while (count < most && (solid ? is_all<true> : is_all<false>)(voxels, y + count * step))
        ++count;
    return count;
}

/// Fills `solid` in and next to them, and returns the layers that can have a face: those with
/// something solid that have air in or next to them.
Layers find_solid(const PaddedVoxels& voxels, GreedyScratch& s) {
    const int side = voxels.edge + 2;
    const std::uint64_t used = ~std::uint64_t{0} >> (64 - side);
    const int below = count_alike(voxels, 0, 1, side),
              above = count_alike(voxels, side - 1, -1, side - below);
    const int first = std::max(below - 2, 0), end = std::min(side - above + 2, side);
    const std::uint8_t* row = &voxels.bytes[static_cast<std::size_t>(first) * side * pitch];
    std::uint64_t with_solid = 0, with_air = 0;
    for (int y = first; y < end; ++y) {
        std::uint64_t any = 0, all = used;
        for (int z = 0; z < side; ++z, row += pitch) {
            const std::uint64_t bits = ~equal_bytes(row, air);
            s.solid.line(z)[y] = bits;
            any |= bits;
            all &= bits;
        }
        with_solid |= std::uint64_t{(any & used) != 0} << y;
        with_air |= std::uint64_t{all != used} << y;
    }
    const std::uint64_t active =
        with_solid & (with_air | with_air << 1 | with_air >> 1) & inner_bits(voxels.edge);
    return {std::countr_zero(active), 63 - std::countl_zero(active)};
}

void find_same(const PaddedVoxels& voxels, Layers layers, GreedyScratch& s) {
    const int edge = voxels.edge, layer_bytes = (edge + 2) * pitch;
    for (int y = layers.first; y <= layers.last; ++y) {
        const std::uint8_t* row = &voxels.bytes[PaddedVoxels::index(edge, -1, y - 1, 0)];
        for (int z = 1; z <= edge; ++z, row += pitch) {
            const std::uint64_t x_bits = equal_bytes(row, row - 1);
            const std::uint64_t y_bits = equal_bytes(row, row - layer_bytes);
            const std::uint64_t z_bits = equal_bytes(row, row - pitch);
            s.same_x.line(z)[y] = x_bits;
            s.same_y.line(z)[y] = y_bits;
            s.same_z.line(z)[y] = z_bits;
        }
    }
}

/// Exchanges blocks of `Size` bits between those of eight words that are `Apart` apart.
template <int Size, int Apart>
HWY_INLINE void swap_blocks(Words (&rows)[8]) {
    const Words low_blocks = hn::Set(dw, ~std::uint64_t{0} / ((std::uint64_t{1} << Size) + 1));
    for (int i = 0; i < 8; ++i) {
        if ((i & Apart) != 0) continue;
        const Words change =
            hn::And(hn::Xor(hn::ShiftRight<Size>(rows[i]), rows[i + Apart]), low_blocks);
        rows[i + Apart] = hn::Xor(rows[i + Apart], change);
        rows[i] = hn::Xor(rows[i], hn::ShiftLeft<Size>(change));
    }
}

/// Three of the six rounds of a 64 × 64 transposition, on lines that are `Unit` apart.
template <int Unit>
HWY_INLINE void transpose_rounds(std::uint64_t* column) {
    for (int group = 0; group < 8; ++group) {
        std::uint64_t* first = column + std::ptrdiff_t{group} * (8 / Unit) * line_step;
        Words rows[8];
        for (std::ptrdiff_t i = 0; i < 8; ++i) rows[i] = load(first + i * Unit * line_step);
        swap_blocks<4 * Unit, 4>(rows);
        swap_blocks<2 * Unit, 2>(rows);
        swap_blocks<Unit, 1>(rows);
        for (std::ptrdiff_t i = 0; i < 8; ++i)
            hn::StoreU(rows[i], dw, first + i * Unit * line_step);
    }
}

/// Exchanges bits and lines, in one layer for each lane.
void transpose(RowBits& bits, Layers layers) {
    for (int y = layers.first; y <= layers.last; y += word_lanes) {
        transpose_rounds<8>(bits.line(0) + y);
        transpose_rounds<1>(bits.line(0) + y);
    }
}

/// Where one direction's faces lie among the words.
template <Face F>
struct Layout {
    static constexpr bool level = normal_axis(F) == 1;
    static constexpr int to_front = normal_sign(F) * (level ? 1 : line_step);
    static constexpr int to_next_row = level ? line_step : 1;
};

/// Fills `starts`, `ends`, `repeats` and `open_rows`, and returns how many rows are open.
template <Face F>
int find_runs(int edge, Layers layers, GreedyScratch& s) {
    using L = Layout<F>;
    const std::uint64_t* solid = s.solid.line(0);
    const std::uint64_t* along = (normal_axis(F) == 0 ? s.same_z : s.same_x).line(0);
    const std::uint64_t* across = (L::level ? s.same_z : s.same_y).line(0);
    std::uint64_t *starts = s.starts.line(0), *ends = s.ends.line(0), *repeats = s.repeats.line(0);
    const Words inner = hn::Set(dw, inner_bits(edge));

    Words any_face = hn::Zero(dw);
    for (int line = 1; line <= edge; ++line) {
        for (int i = line * line_step + layers.first; i <= line * line_step + layers.last;
             i += word_lanes) {
            const Words faces =
                hn::AndNot(load(solid + i + L::to_front), hn::And(load(solid + i), inner));
            any_face = hn::Or(any_face, faces);
            const Words joined = hn::And(hn::And(faces, hn::ShiftLeft<1>(faces)), load(along + i));
            hn::StoreU(hn::AndNot(joined, faces), dw, starts + i);
            hn::StoreU(hn::AndNot(hn::ShiftRight<1>(joined), faces), dw, ends + i);
        }
        starts[line * line_step + layers.first - 1] = 0;
    }
    // Open country has no ceilings.
    if (hn::AllTrue(dw, hn::Eq(any_face, hn::Zero(dw)))) return 0;
    std::fill_n(starts, line_step, 0);

    int open = 0;
    for (int line = 1; line <= edge; ++line) {
        const int origin = line * line_step;
        std::uint64_t rows = 0;
        for (int y = layers.first; y <= layers.last; y += word_lanes) {
            const int i = origin + y, before = i - L::to_next_row;
            const Words end = load(ends + i), end_before = load(ends + before);
            const Words shared_starts =
                hn::And(hn::And(load(starts + i), load(starts + before)), load(across + i));
            // A carry travels from each shared start to the first end in either row.
            const Words reached = hn::Not(hn::Or(end, end_before)) + shared_starts;
            const Words repeat = hn::And(reached, hn::And(end, end_before));
            hn::StoreU(repeat, dw, repeats + i);
            std::uint8_t bits[8];
            hn::StoreMaskBits(dw, hn::Not(hn::Eq(repeat, end)), bits);
            rows |= std::uint64_t{bits[0]} << y;
        }
        repeats[origin + layers.last + 1] = 0;
        for (rows &= ~std::uint64_t{0} >> (63 - layers.last); rows != 0; rows &= rows - 1) {
            s.open_rows[open++] = static_cast<std::uint16_t>(line << 6 | std::countr_zero(rows));
        }
    }
    std::fill_n(s.repeats.line(edge + 1), line_step, 0);
    return open;
}

template <Face F>
void add_quads(const PaddedVoxels& voxels, Layers layers, GreedyScratch& s) {
    constexpr std::ptrdiff_t next = Layout<F>::to_next_row;
    constexpr bool bits_along_z = normal_axis(F) == 0;
    const int edge = voxels.edge;
    const int open = find_runs<F>(edge, layers, s);
    const std::size_t most = s.quad_count + static_cast<std::size_t>(open) * edge;
    if (s.quads.size() < most) s.quads.resize(most);

    Quad* out = s.quads.data() + s.quad_count;
    for (int n = 0; n < open; ++n) {
        const int line = s.open_rows[n] >> 6, y = s.open_rows[n] & 63;
        const std::uint64_t* repeats = s.repeats.line(line) + y;
        const std::uint64_t starts = s.starts.line(line)[y];
        const std::uint64_t two_high = repeats[next], three_high = two_high & repeats[2 * next];
        const std::uint64_t higher = three_high & repeats[3 * next];
        const std::uint8_t* values =
            &voxels.bytes[bits_along_z ? PaddedVoxels::index(edge, line - 1, y - 1, -1)
                                       : PaddedVoxels::index(edge, -1, y - 1, line - 1)];
        // A Quad is built as one word, to be stored at once.
        constexpr int bit_shift = bits_along_z ? 16 : 0, line_shift = 16 - bit_shift;
        const std::uint64_t row_part =
            (std::uint64_t{static_cast<std::uint8_t>(F)} << 40) + (std::uint64_t{1} << 32) +
            (1U << 24) - (1U << bit_shift) +
            static_cast<std::uint64_t>((line - 1) << line_shift | (y - 1) << 8);
        std::uint64_t begun = s.ends.line(line)[y] & ~repeats[0];
        // A row with many faces that join nothing, as in a lattice or rubble, needs less.
        if (std::popcount(begun) > 12 && (begun & (~starts | two_high)) == 0) {
            for (; begun != 0; begun &= begun - 1) {
                const auto at = static_cast<std::uint64_t>(std::countr_zero(begun));
                *out++ = std::bit_cast<Quad>(
                    row_part + (at << bit_shift) +
                    (std::uint64_t{values[bits_along_z ? at * pitch : at]} << 48));
            }
            continue;
        }
        do {
            const auto end = static_cast<std::uint64_t>(std::countr_zero(begun));
            const auto extra_width =
                static_cast<std::uint64_t>(std::countl_zero(starts << (63 - end)));
            std::uint64_t extra_height = (two_high >> end & 1) + (three_high >> end & 1);
            if (HWY_UNLIKELY(higher >> end & 1)) {
                for (const std::uint64_t* row = repeats + 3 * next; *row >> end & 1; row += next)
                    ++extra_height;
            }
            const std::uint64_t value = values[bits_along_z ? end * pitch : end];
            *out++ =
                std::bit_cast<Quad>(row_part + ((end - extra_width) << bit_shift) +
                                    (extra_width << 24) + (extra_height << 32) + (value << 48));
            begun &= begun - 1;
        } while (begun != 0);
    }
    s.quad_count = static_cast<std::size_t>(out - s.quads.data());
}

}  // namespace

void mesh_greedily(const PaddedVoxels& voxels, GreedyScratch& s) {
    s.quad_count = 0;
    const Layers layers = find_solid(voxels, s);
    if (layers.first > layers.last) return;
    for (RowBits* bits : {&s.same_x, &s.same_y, &s.same_z, &s.starts, &s.ends, &s.repeats})
        bits->shift = -layers.first & 7;
    find_same(voxels, layers, s);
    add_quads<Face::neg_z>(voxels, layers, s);
    add_quads<Face::pos_z>(voxels, layers, s);
    add_quads<Face::neg_y>(voxels, layers, s);
    add_quads<Face::pos_y>(voxels, layers, s);
    for (RowBits* bits : {&s.solid, &s.same_y, &s.same_z}) transpose(*bits, layers);
    add_quads<Face::neg_x>(voxels, layers, s);
    add_quads<Face::pos_x>(voxels, layers, s);
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {

HWY_EXPORT(mesh_greedily);

GreedyMesher::GreedyMesher() : scratch_(std::make_unique<GreedyScratch>()) {}
GreedyMesher::~GreedyMesher() = default;

std::span<const Quad> GreedyMesher::mesh(const PaddedVoxels& voxels) {
    KARST_ASSERT(voxels.edge >= 1 && voxels.edge <= PaddedVoxels::max_edge);
    KARST_ASSERT(voxels.bytes.size() == PaddedVoxels::size(voxels.edge));
    HWY_DYNAMIC_DISPATCH(mesh_greedily)(voxels, *scratch_);
    return {scratch_->quads.data(), scratch_->quad_count};
}

}  // namespace karst
#endif
