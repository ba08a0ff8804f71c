#pragma once
#include <optional>
#include <vector>

#include "mesh/neighbourhood.hpp"

namespace karst {

/// The ways through which one may see into and out of a chunk. Voxels that do not wholly block the
/// view form spaces, and a portal is a patch where a space meets a side of the chunk. Immutable.
///
/// Smooth caves are wide and winding, so their chunks are cut into octants, with portals between.
class Portals {
public:
    struct Portal {
        std::array<std::uint8_t, 3> min,
            max;  ///< Round its voxels; for an inner one, those above the cut.
        std::uint8_t space;
        std::uint8_t lower_space;  ///< Of an inner one: that below the cut.
    };

    /// Past this many, all spaces count as one, with one portal a side.
    static constexpr std::size_t max_portals = 200;
    /// The planes are down x, up x, down y and so on, and then from here the cut across each axis.
    static constexpr int first_cut = 6, planes = 9;

    Portals(const RowMask& clear, bool in_octants);
    /// Null if nothing in the chunk blocks the view.
    static std::shared_ptr<const Portals> of(const Neighbourhood& around);
    static const Portals& wide_open();

    [[nodiscard]] std::span<const Portal> on_plane(int plane) const {
        return {portals_.data() + starts_[plane], portals_.data() + starts_[plane + 1]};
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
    std::array<std::uint32_t, planes + 1> starts_{};
    std::vector<Stretch> stretches_;
};

}  // namespace karst
