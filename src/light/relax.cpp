#include "light/relax.hpp"

#include <tuple>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "light/relax.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::uint8_t, chunk_edge> d;
using Bytes = hn::Vec<decltype(d)>;
constexpr int lanes = static_cast<int>(hn::MaxLanes(d));
constexpr int parts = chunk_edge / lanes;  ///< Vectors in a row.
constexpr int last = chunk_edge - 1;
constexpr RowMask shut{};
template <int Channels>
constexpr LightLayer<Channels> darkness{};

/// The lanes of `low` and then `high`, from lane `Skip` on, which is the second or the last.
template <int Skip>
HWY_INLINE Bytes window([[maybe_unused]] Bytes low, [[maybe_unused]] Bytes high) {
#if HWY_TARGET == HWY_SCALAR
    return Skip == 0 ? low : high;
#elif HWY_MAX_BYTES == 16
    return hn::CombineShiftRightBytes<Skip>(d, high, low);
#else
    const Bytes middle = hn::ConcatLowerUpper(d, high, low);
    if constexpr (Skip == 1) return hn::CombineShiftRightBytes<1>(d, middle, low);
    return hn::CombineShiftRightBytes<15>(d, high, middle);
#endif
}

/// `inside` in the lanes of a row's part whose voxels are marked, and `outside` in the others.
HWY_INLINE Bytes choose(std::uint32_t voxels, int part, Bytes inside, Bytes outside) {
    const std::uint64_t bits = voxels >> (part * lanes);
    return hn::IfThenElse(hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&bits)), inside,
                          outside);
}

HWY_INLINE Bytes sun_in(const Sunlit& sunlit, int y, int z, int part) {
    const Bytes from = hn::Load(d, &sunlit.from[z * chunk_edge + part * lanes]);
    const Bytes under = hn::SaturatedSub(from, hn::Set(d, static_cast<std::uint8_t>(y)));
    return hn::IfThenElseZero(hn::Eq(under, hn::Zero(d)), hn::Set(d, max_light));
}

/// Makes the layers fit to write to, until they are next handed out. They are all copied if a
/// reader still holds them.
template <int Channels>
void own(std::shared_ptr<const LightLayers<Channels>>& shared) {
    if (shared.use_count() == 1) {
        // Reading the count orders nothing. Lowering it comes after the last reader let go, as a
        // fence would, but in a way that ThreadSanitizer can follow.
        std::shared_ptr(shared).reset();
        return;
    }
    const auto copy = std::make_shared<LightLayers<Channels>>();
    for (int i = 0; i < chunk_edge && shared; ++i) {
        if ((*shared)[i]) (*copy)[i] = std::make_unique<LightLayer<Channels>>(*(*shared)[i]);
    }
    shared = copy;
}

/// One of the owned layers, which is made if it is absent.
template <int Channels>
LightLayer<Channels>& layer_in(const LightLayers<Channels>& owned, const Sunlit& sunlit, int y) {
    auto& layer = const_cast<LightLayers<Channels>&>(owned)[y];
    if (layer) return *layer;
    layer = std::make_unique_for_overwrite<LightLayer<Channels>>();
    for (int i = 0; i < chunk_edge * parts; ++i) {
        for (auto& row : layer->rows[i / parts])
            hn::Store(Channels == 1 ? sun_in(sunlit, y, i / parts, i % parts) : hn::Zero(d), d,
                      &row[i % parts * lanes]);
    }
    return *layer;
}

template <Band TheBand, Phase ThePhase>
class Relaxer {
public:
    Relaxer(LightCell& cell, LightQueue& queue, LightQueue& raising)
        : cell_(cell),
          optics_(*cell.light.optics),
          waiting_(cell.work_for(TheBand, ThePhase).rows),
          queue_(queue),
          raising_(raising) {}

    /// Sweeps up and down the layers, and to and fro within each, so that light runs a long way in
    /// any direction in one go.
    void run() {
        for (bool up = true, busy = true; busy; up = !up) {
            busy = false;
            for (int i = 0; i < chunk_edge; ++i) {
                const int y = up ? i : last - i;
                if (waiting_[y] == 0) continue;
                busy = true;
                settle_layer(y);
            }
        }
    }

private:
    static constexpr int channels = TheBand == Band::lamps ? 3 : 1;
    static constexpr int first_channel = TheBand == Band::lamps ? 0 : 3;
    using Levels = LightLayer<channels>;
    using Row = Bytes[channels][parts];

    /// Reads a layer's levels, however they are kept.
    struct View {
        const Levels* levels =
            &darkness<channels>;  ///< Null for sky that is just the sunlit voxels.
        const std::uint32_t* open = shut.data();
        const Sunlit* sunlit = nullptr;
        int y = 0;

        [[nodiscard]] HWY_INLINE Bytes load(int z, int channel, int part) const {
            if (TheBand == Band::sky && levels == nullptr) return sun_in(*sunlit, y, z, part);
            return hn::Load(d, &levels->rows[z][channel][part * lanes]);
        }
    };

    static View view_of(const LightCell* cell, int y) {
        if (cell == nullptr) return {};
        View view{nullptr, &cell->light.optics->open()[static_cast<std::size_t>(y) * chunk_edge],
                  cell->light.sunlit.get(), y};
        if constexpr (TheBand == Band::lamps) {
            view.levels =
                cell->light.lamps_in(y) != nullptr ? cell->light.lamps_in(y) : &darkness<channels>;
        } else {
            view.levels = cell->light.sky_in(y);
        }
        return view;
    }

    void look_at_layer(int y) {
        self_ = view_of(&cell_, y);
        for (const int side : {0, 1, 4, 5}) next_[side] = view_of(cell_.next[side], y);
        next_[2] = view_of(y > 0 ? &cell_ : cell_.next[2], (y - 1) & last);
        next_[3] = view_of(y < last ? &cell_ : cell_.next[3], (y + 1) & last);
    }

    /// What a row's settling did.
    struct Outcome {
        std::uint32_t moved = 0;  ///< Its voxels whose level did.
        std::array<std::uint32_t, 4>
            bears_on{};  ///< 1 for each row beside it that may follow: below, above, north, south.
    };

    void settle_layer(int y) {
        look_at_layer(y);
        written_ = nullptr;
        const std::uint32_t live = cell_.live_rows(TheBand, y);
        const std::uint32_t has_optics =
            optics_.absorbing.rows()[y] | (TheBand == Band::lamps ? optics_.emitting.rows()[y] : 0);
        std::uint32_t waiting = waiting_[y], moved = 0, columns = 0;
        std::array<std::uint32_t, 6> sides{};  // The rows that bear on their neighbours each way.
        // Mostly the very next row waits, and a branch for that lets the CPU start on it early.
        for (int z = std::countr_zero(waiting), direction = 1; waiting != 0;
             z = (z + direction) & last) {
            if ((waiting >> z & 1) == 0) {
                const std::uint32_t higher = waiting >> z << z, lower = waiting ^ higher;
                direction = (direction > 0 ? higher != 0 : lower == 0) ? 1 : -1;
                z = direction > 0 ? std::countr_zero(higher) : last - std::countl_zero(lower);
            }
            const auto [voxels, bears_on] =
                (has_optics >> z & 1) != 0 ? settle_row<true>(y, z) : settle_row<false>(y, z);
            waiting =
                (waiting ^ 1U << z) | ((bears_on[2] << z >> 1 | bears_on[3] << z << 1) & live);
            moved |= (voxels != 0 ? 1U : 0U) << z;
            sides[0] |= (voxels & 1) << z;
            sides[1] |= voxels >> last << z;
            for (std::size_t i = 0; i < 4; ++i) sides[2 + i] |= bears_on[i] << z;
            columns |= voxels;
        }
        cell_.changed[0] |= columns;
        waiting_[y] = 0;
        if (moved != 0) pass_on(y, moved, sides);
    }

    void pass_on(int y, std::uint32_t moved, const std::array<std::uint32_t, 6>& sides) {
        cell_.changed[1] |= 1U << y;
        cell_.changed[2] |= moved;
        if constexpr (ThePhase == Phase::lower) raising_.add(cell_, y, moved);
        const auto tell = [&](int side, int layer, std::uint32_t rows) {
            if (LightCell* other = cell_.next[side]; other != nullptr && rows != 0) {
                if (side < 2) rows &= other->light.optics->open_ends[1 - side][layer];
                queue_.add(*other, layer, rows & other->live_rows(TheBand, layer));
            }
        };
        tell(0, y, sides[0]);
        tell(1, y, sides[1]);
        tell(4, y, sides[4] << last);
        tell(5, y, sides[5] >> last);
        if (y == 0) tell(2, last, sides[2]);
        if (y == last) tell(3, 0, sides[3]);
        if (y > 0) waiting_[y - 1] |= sides[2];
        if (y < last) waiting_[y + 1] |= sides[3];
    }

    HWY_INLINE static std::uint32_t mark_nonzero(const Bytes (&row)[parts]) {
        std::uint64_t zeros = 0;
        for (int p = 0; p < parts; ++p) {
            std::uint64_t bits = 0;
            hn::StoreMaskBits(d, hn::Eq(row[p], hn::Zero(d)),
                              reinterpret_cast<std::uint8_t*>(&bits));
            zeros |= bits << (p * lanes);
        }
        return ~static_cast<std::uint32_t>(zeros);
    }

    HWY_INLINE void lay(const SparseLevels& sparse, int row, int extra, Row& values) const {
        for (const SparseLevels::Group& group : sparse.in_row(row)) {
            for (int c = 0; c < channels; ++c) {
                const Bytes level =
                    hn::Set(d, static_cast<std::uint8_t>(group.levels[first_channel + c] + extra));
                for (int p = 0; p < parts; ++p)
                    values[c][p] = choose(group.voxels, p, level, values[c][p]);
            }
        }
    }

    /// Raises the ends of `beside` to the levels in the next chunks along x.
    HWY_INLINE void add_ends(int z, Row& beside) const {
        for (int c = 0; c < channels; ++c) {
            Bytes &west = beside[c][0], &east = beside[c][parts - 1];
            west = hn::Max(west, window<lanes - 1>(next_[0].load(z, c, parts - 1), hn::Zero(d)));
            east = hn::Max(east, window<1>(hn::Zero(d), next_[1].load(z, c, 0)));
        }
    }

    /// Carries a change one voxel along the row, and returns whether there was one. `fed` is what
    /// each voxel has without its neighbours in the row.
    HWY_INLINE static bool spread_along(Row& level, const Row& cost, const Row& source,
                                        const Row& fed) {
        Bytes moved = hn::Zero(d);
        for (int c = 0; c < channels; ++c) {
            for (int p = 0; p < parts; ++p) {
                const Bytes now = level[c][p];
                const Bytes given = hn::SaturatedSub(
                    hn::Max(window<lanes - 1>(p > 0 ? level[c][p - 1] : hn::Zero(d), now),
                            window<1>(now, p + 1 < parts ? level[c][p + 1] : hn::Zero(d))),
                    cost[c][p]);
                if constexpr (ThePhase == Phase::raise) {
                    level[c][p] = hn::Max(now, given);
                } else {
                    const Bytes due = hn::Max(given, fed[c][p]);
                    level[c][p] = hn::IfThenElse(hn::Eq(hn::Max(now, due), due), now, source[c][p]);
                }
                moved = hn::Or(moved, hn::Xor(now, level[c][p]));
            }
        }
        return !hn::AllTrue(d, hn::Eq(moved, hn::Zero(d)));
    }

    /// A row has optics if something in it absorbs or emits.
    template <bool HasOptics>
    HWY_INLINE Outcome settle_row(int y, int z) {
        const int row = y * chunk_edge + z;
        const std::uint32_t open = self_.open[z];
        Row cost, source, beside, fed, old, level;
        for (int p = 0; p < parts; ++p) {
            const Bytes step = choose(open, p, hn::Set(d, 1), hn::Set(d, 255));
            for (int c = 0; c < channels; ++c) {
                cost[c][p] = step;
                source[c][p] = TheBand == Band::sky ? sun_in(*self_.sunlit, y, z, p) : hn::Zero(d);
            }
        }
        if constexpr (HasOptics) lay(optics_.absorbing, row, 1, cost);
        if constexpr (HasOptics && TheBand == Band::lamps) lay(optics_.emitting, row, 0, source);

        const View &below = next_[2], &above = next_[3];
        const View &north = z > 0 ? self_ : next_[4], &south = z < last ? self_ : next_[5];
        for (int c = 0; c < channels; ++c) {
            for (int p = 0; p < parts; ++p) {
                beside[c][p] = hn::Max(
                    hn::Max(below.load(z, c, p), above.load(z, c, p)),
                    hn::Max(north.load((z - 1) & last, c, p), south.load((z + 1) & last, c, p)));
            }
        }
        if ((open & (1U | 1U << last)) != 0) add_ends(z, beside);
        for (int c = 0; c < channels; ++c) {
            for (int p = 0; p < parts; ++p) {
                fed[c][p] = hn::Max(source[c][p], hn::SaturatedSub(beside[c][p], cost[c][p]));
                old[c][p] = self_.load(z, c, p);
                level[c][p] = ThePhase == Phase::raise ? hn::Max(old[c][p], fed[c][p]) : old[c][p];
            }
        }
        while (spread_along(level, cost, source, fed)) continue;

        Bytes moved[parts];
        for (int p = 0; p < parts; ++p) {
            moved[p] = hn::Zero(d);
            for (int c = 0; c < channels; ++c)
                moved[p] = hn::Or(moved[p], hn::Xor(old[c][p], level[c][p]));
        }
        const std::uint32_t voxels = mark_nonzero(moved);
        if (voxels == 0) return {};
        if (written_ == nullptr) begin_writing(y);
        for (int c = 0; c < channels; ++c) {
            for (int p = 0; p < parts; ++p)
                hn::Store(level[c][p], d, &written_->rows[z][c][p * lanes]);
        }
        // A neighbour can rise only if it is two levels behind, and fall only if it was behind and
        // lit.
        const auto bears_on = [&](const View& view, int other) HWY_ATTR
            __attribute__((always_inline)) {
            Bytes follows[parts];
            for (int p = 0; p < parts; ++p) {
                follows[p] = hn::Zero(d);
                for (int c = 0; c < channels; ++c) {
                    const Bytes theirs = view.load(other, c, p);
                    follows[p] = hn::Or(
                        follows[p],
                        ThePhase == Phase::raise
                            ? hn::SaturatedSub(hn::SaturatedSub(level[c][p], hn::Set(d, 1)), theirs)
                            : hn::Min(hn::SaturatedSub(old[c][p], theirs), theirs));
                }
            }
            return (mark_nonzero(follows) & voxels & view.open[other]) != 0 ? 1U : 0U;
        };
        return {voxels,
                {bears_on(below, z), bears_on(above, z), bears_on(north, (z - 1) & last),
                 bears_on(south, (z + 1) & last)}};
    }

    HWY_NOINLINE void begin_writing(int y) {
        constexpr std::size_t band = TheBand == Band::lamps ? 0 : 1;
        auto& layers = std::get<band>(std::tie(cell_.light.lamps, cell_.light.sky));
        if (!std::exchange(owns_layers_, true)) {
            own<channels>(layers);
            look_at_layer(y);  // An old copy may be freed by its reader at any time.
        }
        self_.levels = written_ = &layer_in<channels>(*layers, *cell_.light.sunlit, y);
    }

    LightCell& cell_;
    const Optics& optics_;
    RowSet& waiting_;
    LightQueue &queue_, &raising_;
    View self_;  ///< The layer in hand, and then those round it.
    std::array<View, 6> next_{};
    Levels* written_ = nullptr;
    bool owns_layers_ = false;
};

template <Band TheBand>
void relax_band(LightCell& cell, LightQueue& queue, LightQueue& raising) {
    if (queue.phase == Phase::lower)
        return Relaxer<TheBand, Phase::lower>(cell, queue, raising).run();
    Relaxer<TheBand, Phase::raise>(cell, queue, raising).run();
}

}  // namespace

void relax_cell(LightCell& cell, LightQueue& queue, LightQueue& raising) {
    (queue.band == Band::lamps ? relax_band<Band::lamps> : relax_band<Band::sky>)(cell, queue,
                                                                                  raising);
}

void own_sky(LightCell& cell, int y) {
    own<1>(cell.light.sky);
    layer_in<1>(*cell.light.sky, *cell.light.sunlit, y);
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {

HWY_EXPORT(relax_cell);
HWY_EXPORT(own_sky);

void relax(LightCell& cell, LightQueue& queue, LightQueue& raising) {
    HWY_DYNAMIC_DISPATCH(relax_cell)(cell, queue, raising);
}

void fix_sky(LightCell& cell, int y) { HWY_DYNAMIC_DISPATCH(own_sky)(cell, y); }

}  // namespace karst
#endif
