#include "app/effects/hunt_presenter.hpp"

#include <fmt/core.h>
#include <utility>

#include "core/color.hpp"
#include "physics/raycast.hpp"

namespace karst {

std::string HuntPresenter::score() const {
    const auto goal = static_cast<std::size_t>(world_.recipe().goal);
    return score_ <= goal ? fmt::format("{} of {}", score_, goal)
                          : fmt::format("{}, past the goal of {}", score_, goal);
}

std::optional<double> HuntPresenter::signal() const {
    const std::optional<double> metres = hunt_.distance();
    if (!detector_is_on || !metres) return std::nullopt;
    return 1 - std::log(std::max(*metres / 2, 1.0)) / std::log(detector_range / 2);
}

Color HuntPresenter::signal_color() const {
    constexpr Color cold{80, 150, 255}, warm{90, 235, 150}, hot{255, 200, 60};
    const auto part = static_cast<int>(signal().value_or(0) * 512);
    return part < 256 ? blend(cold, warm, part) : blend(warm, hot, part - 256);
}

void HuntPresenter::celebrate(const Pose& head, Soundscape& sounds) {
    constexpr auto colors = std::to_array<Color>(
        {{255, 200, 60}, {255, 80, 110}, {80, 230, 150}, {90, 160, 255}, {210, 120, 255}});
    constexpr int count = 20;
    constexpr double apart = 0.35;
    Random random(score_);
    for (int i = 0; i < count; ++i) {
        const Vec3 direction =
            YawPitch{head.look().yaw + random.real(-55, 55), random.real(3, 28)}.forward();
        const auto wall = raycast(world_.chunks().resident(), head.position, direction, 12);
        const double metres = (wall ? wall->distance : 12) * 0.65;
        bursts_.push_back({head.position + direction * metres, colors[i % colors.size()],
                           clock_ + 0.4 + i * apart, std::clamp(metres / 3, 0.6, 2.2)});
    }
    celebrating_until_ = clock_ + count * apart + Burst::seconds;
    sounds.add({Sound::fanfare});
    buzz_ = {1, 0.6};
}

void HuntPresenter::advance(double seconds, double clock, const Body& body,
                            std::span<const Vec3> hands, bool may_collect, Soundscape& sounds) {
    clock_ = clock;
    buzz_.reset();
    news_.clear();
    const bool pulses = hunt_.advance(seconds, body, hands, may_collect);
    if (const std::optional<double> strength = signal(); pulses && strength) {
        sounds.add({Sound::pulse, {}, 0.4 + 0.6 * *strength, 0.8 + 0.7 * *strength});
        buzz_ = {static_cast<float>(0.1 + 0.5 * *strength), 0.025};
    }
    std::erase_if(bursts_,
                  [&](const Burst& burst) { return clock > burst.start + Burst::seconds; });
    for (const Treasure& found : hunt_.just_found())
        bursts_.push_back({found.centre() + Vec3(0, 0.5, 0), found.color, clock, 1.3});
    const std::size_t before = std::exchange(score_, world_.simulation().finds().size());
    if (score_ <= before) return;
    const auto goal = static_cast<std::size_t>(world_.recipe().goal);
    if (!hunt_.just_found().empty())
        news_ = story_.note_find(hunt_.just_found().back(), hunt_.near(),
                                 before < goal ? std::min(score_, goal) : score_, goal, clock);
    sounds.add({Sound::chime});
    buzz_ = {0.8F, 0.15};
    if (before < goal && score_ >= goal) celebrate(sounds.listener().head, sounds);
}

void HuntPresenter::add_to(Frame& frame, std::vector<Glow>& glows) const {
    constexpr std::size_t most_drawn = 24;
    for (const Treasure& treasure :
         std::span(hunt_.near()).first(std::min(hunt_.near().size(), most_drawn)))
        draw_treasure(treasure, world_.chunks().resident(), frame, glows);
    for (const Burst& burst : bursts_) burst.draw(frame, glows);
    story_.add_to(frame, glows);
}

}  // namespace karst
