// Survex's processed surveys, versions 3 to 8. They are turned so that east is +X and north -Z.
#pragma once
#include <optional>
#include <vector>

#include "formats/bytes.hpp"
#include "voxel/space.hpp"

namespace karst {

struct CaveSurvey {
    static constexpr std::size_t max_items = 1 << 21;  ///< Legs, stations and sections together.

    /// A passage's dimensions at a station, in metres.
    struct Section {
        std::optional<double> left, right, up, down;
        Vec3 direction{};  ///< In which left and right are meant. Level, and of length 1 or else 0.
    };
    struct Station {
        Vec3 position;
        std::optional<Section> section;
        bool is_entrance = false;
    };

    std::string title;
    std::vector<Station> stations;  ///< Those of the legs. No two are in one place.
    std::vector<std::array<std::uint32_t, 2>> legs;  ///< Underground, and no splays.
    std::size_t surface_legs = 0, splays = 0;

    /// Metres, of all the legs.
    [[nodiscard]] double length() const {
        double sum = 0;
        for (const auto [from, to] : legs)
            sum += glm::distance(stations[from].position, stations[to].position);
        return sum;
    }
};

/// `file` names it in messages. Throws InputError, also if it has no underground leg.
[[nodiscard]] CaveSurvey read_survex(std::string_view bytes, const std::string& file);

}  // namespace karst
