#pragma once
#include <optional>
#include <vector>

#include "mesh/neighbourhood.hpp"

namespace karst {

/// The ways through which one may see into and out of a chunk. Voxels that do not wholly block the
/// view form spaces, and a portal is a patch where a space meets a side of the chunk. Immutable.
class Portals {
public:
    struct Portal {
        std::array<std::uint8_t, 3> min, max;  ///< Round its voxels.
        std::uint8_t side;                     ///< Down x, up x, down y and so on.
        std::uint8_t space;
    };

    /// Past this many, all spaces count as one, with one portal a side.
    static constexpr std::size_t max_portals = 128;

    explicit Portals(const RowMask& clear);
    /// Null if nothing in the chunk blocks the view.
    static std::shared_ptr<const Portals> of(const Neighbourhood& around);
    static const Portals& wide_open();

    [[nodiscard]] std::span<const Portal> on_side(int side) const {
        return {portals_.data() + side_starts_[side], portals_.data() + side_starts_[side + 1]};
    }
    /// The space of a voxel that does not block the view; unset if it has no portal.
    [[nodiscard]] std::optional<std::uint8_t> space_at(int index) const;
    [[nodiscard]] std::size_t bytes() const {
        return sizeof *this + portals_.size() * sizeof(Portal) +
               stretches_.size() * sizeof(Stretch);
    }

private:
    /// The clear voxels from `first` to the next stretch's.
    struct Stretch {
        std::uint16_t first;
        std::optional<std::uint8_t> space;
    };

    void merge_all();

    std::vector<Portal> portals_;
    std::array<std::uint32_t, 7> side_starts_{};
    std::vector<Stretch> stretches_;
};

}  // namespace karst
