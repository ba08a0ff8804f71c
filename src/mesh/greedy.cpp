// Each row of voxels becomes a word with a bit for each voxel. Word operations then find the
// visible faces, cut them into runs of one value, and mark the runs that repeat the row before.
// Only the quads themselves are visited one at a time, from lists, so that few branches depend on
// the voxels.
#include "mesh/greedy.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/error.hpp"
#include "core/plain_vector.hpp"

#ifndef KARST_GREEDY_SCRATCH
#define KARST_GREEDY_SCRATCH
namespace karst {

/// A word for each row of a volume, at `line * line_step + y`, in each of `Planes` planes. Bits run
/// along x and lines along z, or the other way round once transposed. Spare words let vectors and
/// look-ahead overrun.
template <std::size_t Planes>
struct alignas(64) RowPlanes {
    static constexpr int line_step = 72, plane_step = 69 * line_step;
    std::array<std::uint64_t, Planes * plane_step> words;
    int shift = 0;  ///< Of every word, so that the vectors of a line can start on a boundary.

    std::uint64_t* line(int index) { return &words[(index + 1) * line_step + shift]; }
};
using RowBits = RowPlanes<1>;

/// The planes of GreedyScratch::runs, as offsets, so that one pointer reaches all of a row's words.
/// They mark the first and the last face of each run, and the last of each that repeats the row
/// before.
constexpr std::ptrdiff_t starts = 0, ends = RowBits::plane_step, repeats = 2 * ends;

/// A row in which some quads have yet to be made.
struct OpenRow {
    std::uint64_t left;  ///< The ends of their first runs.
    const std::uint64_t* runs;
    const std::uint8_t* voxels;
    std::uint64_t unit;  ///< The Quad of one face at bit 0, less its value.
};

struct GreedyScratch {
    RowBits solid;
    RowBits same_x, same_y, same_z;  ///< The voxel equals the one before it on that axis.
    RowPlanes<3> runs;
    /// Each has room for the quads of 64 rows.
    std::array<OpenRow, std::size_t{64} * 64> queue;
    std::array<Quad*, std::size_t{64} * 64> tall;
    PlainVector<Quad> quads;
};

}  // namespace karst
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/greedy.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <utility>

HWY_BEFORE_NAMESPACE();
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
// Every such CPU has this instruction, and on some the one that stands in for it is slow.
HWY_PUSH_ATTRIBUTES(HWY_TARGET_STR ",lzcnt")
#endif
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

/// Sets the bits of `word` from `x` on, for a vector's worth. Those below must have been set.
HWY_INLINE void mark_equal(hn::Vec<decltype(db)> bytes, const std::uint8_t* others, int x,
                           std::uint64_t& word) {
    const auto equal = hn::Eq(bytes, hn::LoadU(db, others));
    if constexpr (byte_lanes >= 8) {
        hn::StoreMaskBits(db, equal, reinterpret_cast<std::uint8_t*>(&word) + x / 8);
    } else {
        word = (x == 0 ? 0 : word) | std::uint64_t{hn::AllTrue(db, equal)} << x;
    }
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
        with_solid & (with_air | with_air << 1 | with_air >> 1) & inner_bits(voxels.part[1]);
    return {std::countr_zero(active), 63 - std::countl_zero(active)};
}

void find_same(const PaddedVoxels& voxels, Layers layers, GreedyScratch& s) {
    const int edge = voxels.edge, layer_bytes = (edge + 2) * pitch, rows = voxels.part[2];
    for (int y = layers.first; y <= layers.last; ++y) {
        const std::uint8_t* row = &voxels.bytes[PaddedVoxels::index(edge, -1, y - 1, 0)];
        std::uint64_t *same_x = s.same_x.line(0) + y, *same_y = s.same_y.line(0) + y,
                      *same_z = s.same_z.line(0) + y;
        for (std::ptrdiff_t i = line_step; i <= std::ptrdiff_t{rows} * line_step;
             i += line_step, row += pitch) {
            for (int x = 0; x < pitch; x += byte_lanes) {
                const auto bytes = hn::LoadU(db, row + x);
                mark_equal(bytes, row + x - 1, x, same_x[i]);
                mark_equal(bytes, row + x - layer_bytes, x, same_y[i]);
                mark_equal(bytes, row + x - pitch, x, same_z[i]);
            }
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

/// Runs are found this many layers at a time, whatever the vectors, which fixes the quads' order.
constexpr int band = 4;
constexpr hn::CappedTag<std::uint64_t, band> dr;
using Rows = hn::Vec<decltype(dr)>;
constexpr int row_lanes = static_cast<int>(hn::MaxLanes(dr));

constexpr int lines_a_word = 64 / band;

HWY_INLINE Rows rows_at(const std::uint64_t* from) { return hn::LoadU(dr, from); }

/// Fills `starts` and `ends` in the band from `y` up, and returns whether it has any face.
template <Face F>
HWY_NOINLINE bool find_runs(int bits_used, int lines, int y, int last_layer, GreedyScratch& s) {
    const std::uint64_t* solid = s.solid.line(0);
    const std::uint64_t* along = (normal_axis(F) == 0 ? s.same_z : s.same_x).line(0);
    std::uint64_t* runs = s.runs.line(0);
    Rows any_face = hn::Zero(dr);
    for (int first = y; first < y + band; first += row_lanes) {
        const Rows inner =
            hn::IfThenElseZero(hn::FirstN(dr, std::clamp(last_layer + 1 - first, 0, row_lanes)),
                               hn::Set(dr, inner_bits(bits_used)));
        for (std::ptrdiff_t i = line_step + first; i < std::ptrdiff_t{lines + 1} * line_step;
             i += line_step) {
            const Rows faces = hn::AndNot(rows_at(solid + i + Layout<F>::to_front),
                                          hn::And(rows_at(solid + i), inner));
            any_face = hn::Or(any_face, faces);
            const Rows joined = hn::And(hn::And(faces, faces + faces), rows_at(along + i));
            hn::StoreU(hn::AndNot(joined, faces), dr, runs + starts + i);
            hn::StoreU(hn::AndNot(hn::ShiftRight<1>(joined), faces), dr, runs + ends + i);
        }
    }
    return !hn::AllTrue(dr, hn::Eq(any_face, hn::Zero(dr)));
}

/// Fills `repeats` in some lines of a band, and returns a bit for each row in which a quad begins.
template <Face F>
HWY_INLINE std::uint64_t find_repeats(int first_line, int lines, int y, GreedyScratch& s) {
    const std::uint64_t* across = (Layout<F>::level ? s.same_z : s.same_y).line(first_line) + y;
    std::uint64_t* runs = s.runs.line(first_line) + y;
    std::uint64_t closed = ~std::uint64_t{0};
    for (std::ptrdiff_t first = std::ptrdiff_t{lines - 1} * line_step; first >= 0;
         first -= line_step) {
        closed <<= band;
        for (int lane = 0; lane < band; lane += row_lanes) {
            const std::ptrdiff_t i = first + lane, before = i - Layout<F>::to_next_row;
            const Rows own = rows_at(runs + ends + i), last = rows_at(runs + ends + before);
            const Rows shared_starts =
                hn::And(hn::And(rows_at(runs + starts + i), rows_at(runs + starts + before)),
                        rows_at(across + i));
            // A carry travels from each shared start to the first end in either row.
            const Rows reached = hn::Not(hn::Or(own, last)) + shared_starts;
            const Rows repeat = hn::And(reached, hn::And(own, last));
            hn::StoreU(repeat, dr, runs + repeats + i);
            std::uint8_t bits[8];
            hn::StoreMaskBits(dr, hn::Eq(repeat, own), bits);
            closed |= std::uint64_t{bits[0]} << lane;
        }
    }
    return ~closed;
}

/// Makes the quads of one direction. A row gives one quad, and joins a queue if it has more: a loop
/// over each row's quads would mispredict its end.
template <Face F>
class QuadBuilder {
public:
    QuadBuilder(const PaddedVoxels& voxels, GreedyScratch& s)
        : bytes_(voxels.bytes.data()),
          layer_bytes_(std::size_t{pitch} * (voxels.edge + 2)),
          s_(s),
          runs_(s.runs.line(0)) {
        for (std::size_t which = 0; which < steps_.size(); ++which)
            steps_[which] = step_to(which % band, which / band);
    }

    /// Of the rows that `find_repeats` has returned. Returns their end.
    HWY_NOINLINE Quad* build(std::uint64_t rows, std::size_t first_y, std::size_t first_line,
                             Quad* out) const {
        OpenRow* tail = s_.queue.data();
        Quad** tall = s_.tall.data();
        const Step base = step_to(first_y, first_line);
        const OpenRow first{0, runs_ + base.runs, bytes_ + base.voxels, unit + base.unit};
        for (; rows != 0; rows &= rows - 1) {
            const Step& step = steps_[lowest_bit(rows)];
            const std::uint64_t* runs = first.runs + step.runs;
            OpenRow open{runs[ends] & ~runs[repeats], runs, first.voxels + step.voxels,
                         first.unit + step.unit};
            // A row with many faces that join nothing, as in a lattice or rubble, needs less.
            if (HWY_UNLIKELY(std::popcount(open.left) > 12) &&
                (open.left & (~runs[starts] | runs[repeats + next])) == 0) {
                for (; open.left != 0; open.left &= open.left - 1) {
                    const std::size_t bit = lowest_bit(open.left);
                    *out++ =
                        std::bit_cast<Quad>(open.unit + (bit << bit_shift) +
                                            (std::uint64_t{open.voxels[bit * bit_bytes]} << 48));
                }
                continue;
            }
            take_one(open, out++, tail, tall);
        }
        for (const OpenRow* head = s_.queue.data(); head != tail; ++head)
            take_one(*head, out++, tail, tall);
        for (Quad* quad : std::span(s_.tall.data(), tall)) finish(*quad);
        return out;
    }

private:
    static constexpr std::size_t next = Layout<F>::to_next_row;
    static constexpr bool bits_along_z = normal_axis(F) == 0;
    static constexpr int bit_shift = bits_along_z ? 16 : 0, bit_bytes = bits_along_z ? pitch : 1;
    /// It also takes the padding off each coordinate.
    static constexpr std::uint64_t unit = (std::uint64_t{static_cast<std::uint8_t>(F)} << 40) +
                                          (std::uint64_t{1} << 32) + (1U << 24) - 0x010101;

    static HWY_INLINE std::size_t lowest_bit(std::uint64_t bits) {
        return hwy::Num0BitsBelowLS1Bit_Nonzero64(bits);
    }
    /// What moving by some layers and lines adds to each part of an OpenRow.
    struct alignas(32) Step {
        std::size_t runs, voxels;
        std::uint64_t unit;
    };
    [[nodiscard]] HWY_INLINE Step step_to(std::size_t y, std::size_t line) const {
        return {line * line_step + y, y * layer_bytes_ + line * (pitch / bit_bytes),
                (y << 8) + (line << (16 - bit_shift))};
    }

    /// Each list takes the row or the quad, and moves on only if it belongs there.
    static HWY_INLINE void take_one(OpenRow open, Quad* quad, OpenRow*& tail, Quad**& tall) {
        const std::size_t bit = lowest_bit(open.left);
        const auto wider =
            static_cast<std::uint64_t>(std::countl_zero(open.runs[starts] << (~bit & 63)));
        const std::uint64_t two_high = open.runs[repeats + next] >> bit & 1,
                            three_high = open.runs[repeats + 2 * next] >> bit & two_high;
        const std::uint64_t word =
            open.unit + ((bit - wider) << bit_shift) + (wider << 24) + (two_high << 32);
        const std::uint8_t value = open.voxels[bit * bit_bytes];
        std::memcpy(quad, &word, sizeof word);
        quad->value = value;
        open.left &= open.left - 1;
        *tail = open;
        tail += open.left != 0 ? 1 : 0;
        *tall = quad;
        tall += three_high;
    }

    /// Finds the height of one that is three high at least.
    HWY_INLINE void finish(Quad& quad) const {
        const std::size_t bit = std::size_t{quad.voxel[bits_along_z ? 2 : 0]} + quad.width;
        const std::uint64_t* row = runs_ + repeats +
                                   (std::size_t{quad.voxel[bits_along_z ? 0 : 2]} + 1) * line_step +
                                   quad.voxel[1] + 1;
        std::size_t height = 3;
        for (std::uint64_t rises = 1; rises != 0;) {
            const std::uint64_t* from = row + height * next;
            for (std::size_t i = 0; i < 4; ++i) height += rises &= from[i * next] >> bit;
        }
        quad.height = static_cast<std::uint8_t>(height);
    }

    const std::uint8_t* bytes_;
    std::size_t layer_bytes_;
    GreedyScratch& s_;
    const std::uint64_t* runs_;
    std::array<Step, 64> steps_;  ///< For each bit of the rows that `build` takes.
};

/// It works from the top and the last line back, since a quad's height depends on the rows after
/// its first. So each part is used while it is still in the cache.
template <Face F>
HWY_NOINLINE void add_quads(const PaddedVoxels& voxels, Layers layers, GreedyScratch& s) {
    constexpr bool bits_along_z = normal_axis(F) == 0, level = Layout<F>::level;
    const int bits = voxels.part[bits_along_z ? 2 : 0], lines = voxels.part[bits_along_z ? 0 : 2];
    const QuadBuilder<F> builder(voxels, s);
    const auto clear_layer = [&](std::ptrdiff_t plane, int y) {
        std::uint64_t* layer = s.runs.line(0) + plane + y;
        for (std::ptrdiff_t line = 1; line <= lines; ++line) layer[line * line_step] = 0;
    };
    const int top = layers.first + (layers.last - layers.first) / band * band;
    if (level) std::fill_n(s.runs.line(0) + starts, line_step, 0);
    if (level) std::fill_n(s.runs.line(lines + 1) + repeats, line_step, 0);
    bool has_faces = !level && find_runs<F>(bits, lines, top, layers.last, s), had_faces = false;
    for (int y = top; y >= layers.first; y -= band) {
        // Upright faces look a layer down, into the next band.
        const bool next_has_faces =
            !level && y > layers.first && find_runs<F>(bits, lines, y - band, layers.last, s);
        if (level) has_faces = find_runs<F>(bits, lines, y, layers.last, s);
        if (!level && has_faces && y == layers.first) clear_layer(starts, y - 1);
        if (!level && has_faces && !had_faces) clear_layer(repeats, y + band);
        for (int line = (lines - 1) / lines_a_word * lines_a_word + 1; line > 0 && has_faces;
             line -= lines_a_word) {
            const std::uint64_t rows =
                find_repeats<F>(line, std::min(lines + 1 - line, lines_a_word), y, s);
            Quad* first = s.quads.room(std::size_t{64} * bits);
            s.quads.advance(static_cast<std::size_t>(builder.build(rows, y, line, first) - first));
        }
        had_faces = std::exchange(has_faces, next_has_faces);
    }
}

}  // namespace

void mesh_greedily(const PaddedVoxels& voxels, GreedyScratch& s) {
    s.quads.clear();
    const Layers layers = find_solid(voxels, s);
    if (layers.first > layers.last) return;
    s.same_x.shift = s.same_y.shift = s.same_z.shift = s.runs.shift = -layers.first & 7;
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
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
HWY_POP_ATTRIBUTES
#endif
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
    return scratch_->quads.items();
}

}  // namespace karst
#endif
