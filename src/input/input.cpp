#include "input/input.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

namespace karst {

void Input::release_pad() {
    axes_ = {};
    std::erase_if(held_,
                  [](Control control) { return control.device >= Control::Device::pad_button; });
}

void Input::dispatch(const std::function<bool(const InputEvent&)>& take) {
    poll();
    tapped_ = std::exchange(newly_tapped_, {});
    while (!events_.empty() && take(events_.front())) events_.pop_front();
}

void Input::change(InputEvent press, bool down) {
    if (!down) {
        held_.erase(press.control);
    } else if (held_.insert(press.control).second) {
        newly_tapped_.insert(press.control);
        events_.push_back(std::move(press));
    }
}

glm::dvec2 Input::stick(std::size_t first_axis) const {
    constexpr double dead_zone = 0.18;
    const glm::dvec2 raw(axes_[first_axis], axes_[first_axis + 1]);
    const double tilt = glm::length(raw);
    return tilt <= dead_zone ? glm::dvec2(0)
                             : raw / tilt * std::min((tilt - dead_zone) / (1 - dead_zone), 1.0);
}

}  // namespace karst
