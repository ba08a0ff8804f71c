#pragma once
#include <span>
#include <vector>

namespace karst {

/// Level beds of hard and soft rock, which repeat upwards and downwards from y = 0. Land is eroded
/// as if all rock were alike, and its heights are then mapped so that hard beds stand as cliffs and
/// soft ones lie as benches. The map never reverses two heights, so water still runs downhill.
class Beds {
public:
    struct Bed {
        double thickness;  ///< Metres, once it is mapped.
        double steepness;  ///< Of its slopes, beside those of the other beds.
    };

    /// With none, the map changes nothing.
    explicit Beds(std::span<const Bed> beds = {});

    [[nodiscard]] bool empty() const { return tops_.empty(); }
    [[nodiscard]] double mapped(double plain) const {
        return empty() ? plain : between(plain_tops_, tops_, plain);
    }
    [[nodiscard]] double plain(double mapped) const {
        return empty() ? mapped : between(tops_, plain_tops_, mapped);
    }

private:
    static double between(std::span<const double> from, std::span<const double> to, double height);

    std::vector<double> plain_tops_, tops_;  ///< Each starts at 0, and they end alike.
};

}  // namespace karst
