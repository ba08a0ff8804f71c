// The shapes that caves are made of, as signed distance fields.
#pragma once
#include <limits>

#include "voxel/space.hpp"

namespace karst {

/// A passage's cross-section: an elliptic tube, with a slot from its middle down to the floor. So
/// it may be a tube, a canyon, a keyhole or a chamber. In metres.
struct CaveSection {
    float half_width = 0, half_height = 0;
    float centre = 0;   ///< Of the tube, over the station.
    float slot = 0;     ///< Half of its width.
    float channel = 0;  ///< Half the width of any water.

    [[nodiscard]] bool is_chamber() const { return half_width > 6; }
    friend bool operator==(const CaveSection&, const CaveSection&) = default;
};

struct CaveStation {
    Vec3 position;  ///< On the water's surface, or else on the floor.
    CaveSection section;

    friend bool operator==(const CaveStation&, const CaveStation&) = default;
};

struct CaveLeg {
    enum class Kind : std::uint8_t {
        stream,  ///< A passage with water in a channel, which runs from `from` to `to`.
        dry,
        sump,   ///< A tube that is full of water, up to the level of `to`.
        fall,   ///< Water that drops from `from` to `to`.
        pool,   ///< Water within a rim of its own.
        block,  ///< Fallen rock. It lies along the leg, and its section is its size.
    };
    /// A cave's distance stops at this many metres either way.
    static constexpr double reach = 2.5;

    CaveLeg(Kind its_kind, const CaveStation& start, const CaveStation& end);

    [[nodiscard]] bool meets(Vec3 least, Vec3 most) const {
        return low.y <= most.y && least.y <= high.y && low.z <= most.z && least.z <= high.z &&
               low.x <= most.x && least.x <= high.x;
    }
    friend bool operator==(const CaveLeg&, const CaveLeg&) = default;
    [[nodiscard]] bool has_water() const { return kind != Kind::dry && kind != Kind::block; }

    Kind kind;
    CaveStation from, to;
    Vec3 low, high;  ///< Outside this box it changes nothing.
};

/// What the legs near a point make of it. The order in which they are added does not matter.
class CavePoint {
public:
    explicit CavePoint(Vec3 point) : point_(point) {}

    void add(const CaveLeg& leg);

    /// About how many metres it lies within the cave, or below 0 outside it. The rock round water
    /// stands against any other passage, so no water is left as a wall.
    [[nodiscard]] double depth() const {
        return std::clamp(std::max(wet_, std::min(air_, -rock_)), -CaveLeg::reach, CaveLeg::reach);
    }
    /// The surface of the water that it is in or just over.
    [[nodiscard]] std::optional<double> level() const;
    /// Metres a second, along x and z.
    [[nodiscard]] glm::dvec2 current() const { return current_; }

private:
    static constexpr double infinity = std::numeric_limits<double>::infinity();

    void add_block(const CaveLeg& leg);

    Vec3 point_;
    double air_ = -CaveLeg::reach, rock_ = -CaveLeg::reach, wet_ = -CaveLeg::reach;
    double level_ = infinity, fall_top_ = -infinity;
    double overhead_ = -infinity;  ///< The highest stream that it lies a little way under.
    glm::dvec2 current_{};
};

/// The speed of water down a slope, in metres a second.
[[nodiscard]] inline double speed_down(double slope) {
    return std::min(0.4 + 4.5 * std::sqrt(slope), 4.0);
}

}  // namespace karst
