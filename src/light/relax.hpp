// The light kernel: brings rows of 32 voxels into line with their neighbours, a vector at a time.
#pragma once
#include <deque>

#include "light/chunk_light.hpp"

namespace karst {

/// The channels that are worked on together.
enum class Band : std::uint8_t { lamps, sky };

enum class Phase : std::uint8_t {
    lower,  ///< A level that nothing supports any more falls to its source's.
    raise,  ///< A level rises to what its neighbours give it.
};

/// A chunk of a LightField.
struct LightCell {
    /// The rows of one band that wait for one phase.
    struct Work {
        RowSet rows{};
        bool queued = false;
    };

    ChunkPos pos;
    ChunkLight light;
    std::array<LightCell*, 6> next{};         ///< Down x, up x, down y and so on; null if absent.
    std::array<std::array<Work, 2>, 2> work;  ///< By Band, then Phase.
    std::array<std::uint32_t, 3> changed{};   ///< On each axis, the layers in which a level moved.
    std::size_t counted_bytes = 0;

    Work& work_for(Band band, Phase phase) {
        return work[static_cast<std::size_t>(band)][static_cast<std::size_t>(phase)];
    }
    /// The rows of a layer whose levels depend on their neighbours'.
    [[nodiscard]] std::uint32_t live_rows(Band band, int y) const {
        return band == Band::sky && y >= light.sunlit->highest ? 0 : light.optics->open_rows[y];
    }
};

/// The cells that have work of one band and phase.
struct LightQueue {
    Band band;
    Phase phase;
    std::deque<LightCell*> cells;

    void add(LightCell& cell, int y, std::uint32_t rows) {
        if (rows == 0) return;
        LightCell::Work& work = cell.work_for(band, phase);
        work.rows[y] |= rows;
        if (!work.queued) cells.push_back(&cell);
        work.queued = true;
    }
};

/// Works until none of the cell's rows waits, and adds to `queue` the rows of other cells that this
/// bears on. Lowered rows are added to `raising`.
void relax(LightCell& cell, LightQueue& queue, LightQueue& raising);

/// Gives a layer of the cell sky levels that no longer follow its Sunlit.
void fix_sky(LightCell& cell, int y);

}  // namespace karst
