#include "view/flight_path.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace karst {

Viewpoint along_path(std::span<const Viewpoint> stops, double part) {
    const auto last = std::ssize(stops) - 1;
    const double reached = part * static_cast<double>(last), t = reached - std::floor(reached);
    const auto stop = [&](std::ptrdiff_t after) {
        return stops[std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(reached) + after, 0,
                                                last)];
    };
    // Each leg's share of the way from the stop just passed.
    const std::array<double, 3> shares = {t * (1 - t) * (1 - t) / 2, t * (0.5 + t * (1.5 - t)),
                                          t * t * (t - 1) / 2};
    Viewpoint view = stop(0);
    for (std::ptrdiff_t leg = 0; leg < 3; ++leg) {
        const Viewpoint from = stop(leg - 1), to = stop(leg);
        view.eye += (to.eye - from.eye) * shares[leg];
        view.look.yaw += std::remainder(to.look.yaw - from.look.yaw, 360) * shares[leg];
        view.look.pitch += (to.look.pitch - from.look.pitch) * shares[leg];
    }
    view.look.pitch = std::clamp(view.look.pitch, -90.0, 90.0);
    return view;
}

}  // namespace karst
