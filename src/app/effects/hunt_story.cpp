#include "app/effects/hunt_story.hpp"

#include <fmt/format.h>

#include "core/color.hpp"

namespace karst {
namespace {

constexpr double clue_seconds = 25, trail_metres = 12, least_drop = 2;

std::string directions(Vec3 way) {
    constexpr std::array points = {"north", "north-east", "east", "south-east",
                                   "south", "south-west", "west", "north-west"};
    const std::string level =
        std::abs(way.y) < least_drop
            ? ""
            : fmt::format(", and {:.0f} m {}", std::abs(way.y), way.y < 0 ? "deeper" : "higher");
    return fmt::format("{:.0f} m to the {}{}", std::hypot(way.x, way.z),
                       points[std::lround(YawPitch::along(way).yaw / 45) & 7], level);
}

}  // namespace

std::string HuntStory::note_find(const Treasure& found, std::span<const Treasure> unfound,
                                 std::size_t score, std::size_t goal, double clock) {
    clue_.reset();
    if (score == goal) {
        prize_ = {found, clock};
        return "The last chest gives up a great crystal";
    }
    const std::string lantern = score == 1 ? "The chest holds a lantern. " : "";
    const auto next = std::ranges::min_element(unfound, {}, [&](const Treasure& one) {
        return std::pair(one.voxel.y > found.voxel.y - least_drop,
                         glm::distance(one.centre(), found.centre()));
    });
    if (next == unfound.end()) return lantern + "There is no more treasure near here";
    clue_ = {found.centre(), *next, clock};
    return lantern + "A clue in the lid: " + directions(next->centre() - found.centre());
}

void HuntStory::add_to(Frame& frame, std::vector<Glow>& glows) const {
    const auto dimmed = static_cast<float>(1 / frame.eye.exposure);
    if (clue_ && frame.seconds < clue_->start + clue_seconds) {
        // Sparks wind out of the chest towards it.
        const Vec3 way = clue_->next.centre() - clue_->from;
        const Pose aim = Pose::looking(clue_->from + Vec3(0, 0.9, 0), YawPitch::along(way));
        const double age = frame.seconds - clue_->start,
                     length = std::min(glm::length(way), trail_metres);
        for (int i = 0; i < 24; ++i) {
            const double part = std::fmod(age * 0.25 + i / 24.0, 1.0), angle = part * 14 + i;
            if (part < age * 0.25)
                frame.box_instances.push_back(tumbled(
                    aim.at({0.16 * std::cos(angle), 0.16 * std::sin(angle), -part * length}),
                    0.06 * (1 - part) * std::min(clue_seconds - age, 1.0), angle,
                    (to_linear(clue_->next.color) * 6.F + 0.6F) * dimmed));
        }
    }
    if (!prize_ || glm::distance(prize_->chest.centre(), frame.cameras[0].eye) > treasure_sight)
        return;
    const double age = frame.seconds - prize_->start, grown = glm::smoothstep(0.0, 4.0, age);
    const glm::vec3 color = to_linear(prize_->chest.color);
    const Pose heart = Pose::looking(
        prize_->chest.centre() + Vec3(0, grown * (1.1 + 0.06 * std::sin(age)), 0), {age * 20, 0});
    Random random = random_at(2, prize_->chest.voxel);
    for (int i = 0; i < 22; ++i) {
        // Each spike is a prism, with a cube on its corner for a point.
        const Pose spike{heart.position,
                         heart.rotation * Pose::looking({}, {i * 137.5, 90 - i * 6.5}).rotation};
        const double length = grown * (i == 0 ? 0.95 : random.real(0.35, 0.75)),
                     width = length * 0.19;
        const glm::vec3 shade = glm::mix(color, glm::vec3(0.5, 0.8, 1), i % 3 == 2 ? 0.8F : 0.F) *
                                static_cast<float>(1.3 + 0.7 * std::sin(age * 2 + i)) * dimmed;
        frame.box_instances.push_back(
            box_at(spike, {0, 0, -length / 2}, {width, width, length}, shade));
        frame.box_instances.push_back(
            box_at({spike.at({0, 0, -length}),
                    spike.rotation * glm::dquat(glm::normalize(Vec3(1)), Vec3(0, 0, 1))},
                   {}, Vec3(width * 0.72), shade * 3.F));
    }
    glows.push_back({heart.position, (color * 9.F + 1.F) * static_cast<float>(grown)});
}

void draw_lantern(const Pose& hook, Frame& frame, std::vector<Glow>& glows) {
    const double t = frame.seconds;
    const Pose hung{hook.position, hook.rotation * glm::dquat(Vec3(0.05 * std::sin(t * 2.3), 0.5,
                                                                   0.07 * std::sin(t * 1.7)))};
    const auto dimmed = static_cast<float>(1 / frame.eye.exposure),
               flicker = static_cast<float>(1 + 0.04 * std::sin(t * 11) + 0.03 * std::sin(t * 17));
    const auto part = [&](Vec3 centre, Vec3 size, glm::vec3 color) {
        frame.box_instances.push_back(box_at(hung, centre, size, color * dimmed));
    };
    const glm::vec3 brass(0.16, 0.085, 0.02), flame = glm::vec3(1, 0.58, 0.22) * flicker;
    part({0, -0.015, 0}, {0.03, 0.03, 0.005}, brass);
    part({0, -0.04, 0}, {0.05, 0.02, 0.05}, brass);
    part({0, -0.1, 0}, {0.062, 0.09, 0.062}, flame * 2.6F);
    for (const double y : {-0.055, -0.15}) part({0, y, 0}, {0.085, 0.014, 0.085}, brass);
    for (int post = 0; post < 4; ++post)
        part({post % 2 == 0 ? 0.033 : -0.033, -0.1, post < 2 ? 0.033 : -0.033},
             {0.009, 0.09, 0.009}, brass * 0.6F);
    glows.push_back({hung.at({0, -0.1, 0}), flame * 0.8F});
}

std::string hunt_result(std::size_t score, std::vector<std::string> friends) {
    std::string text = fmt::format("{} treasure{}", score, score == 1 ? "" : "s");
    if (friends.empty()) return text;
    constexpr std::size_t most_named = 5;
    std::ranges::sort(friends);
    if (friends.size() > most_named) {
        const std::size_t others = friends.size() - most_named + 1;
        friends.resize(most_named);
        friends.back() = fmt::format("{} others", others);
    }
    return fmt::format("{}, found with {}{}{}", text,
                       fmt::join(friends.begin(), friends.end() - 1, ", "),
                       friends.size() > 1 ? " and " : "", friends.back());
}

}  // namespace karst
