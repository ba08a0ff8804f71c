#include "app/effects/avatars.hpp"

#include <numbers>
#include <utility>

#include "core/color.hpp"

namespace karst {
namespace {

constexpr double half_turn = std::numbers::pi, step_metres = 1.5, mark_seconds = 12;
constexpr double sight_metres = 160, name_metres = 64, lit_metres = 48;
constexpr std::size_t max_names = 8;

/// `top` is the middle of its lower edge. It faces the eye, and grows so as to stay legible.
/// Bars dance over it while `speaking`, in seconds, is not 0.
void draw_name(const TextMesher::Line& name, Vec3 top, glm::vec3 color, double speaking,
               Frame& frame) {
    const Vec3 direction = top - frame.cameras[0].eye;
    const double height = std::max(0.17, glm::length(direction) * 0.03);
    const Pose board = Pose::looking(top, {YawPitch::along(direction).yaw, 0});
    const auto dimmed = static_cast<float>(1 / frame.eye.exposure);
    frame.box_instances.push_back(box_at(board, Vec3(0, 0.55, -0.06) * height,
                                         Vec3(name.width + 0.5, 1.1, 0.01) * height,
                                         color * 0.06F * dimmed));
    add_letters(frame.box_instances, name, board, {0, 1.05, 0}, height, glm::vec3(2.2F * dimmed));
    for (int bar = -2; speaking > 0 && bar <= 2; ++bar) {
        const double size =
            (1 - 0.2 * std::abs(bar)) * (0.75 + 0.25 * std::sin(speaking * 14 + bar * 2));
        frame.box_instances.push_back(box_at(board, Vec3(0.3 * bar, 1.75, 0) * height,
                                             Vec3(0.17, size, 0.01) * height,
                                             glm::vec3(0.15, 1.8, 0.3) * dimmed));
    }
}

/// The mouth moves while `speaking`, in seconds, is not 0.
void draw_head(const Presence& who, double speaking, glm::vec3 coat, glm::vec3 light,
               Frame& frame) {
    const auto box = [&](Vec3 centre, Vec3 size, glm::vec3 color) {
        frame.box_instances.push_back(box_at(who.head, centre, size, color * light));
    };
    box({0, -0.02, 0.06}, {0.24, 0.26, 0.24}, {0.56, 0.36, 0.24});
    box({0, 0.01, 0.12}, {0.25, 0.16, 0.13}, {0.08, 0.045, 0.025});
    box({0, 0.12, 0.06}, {0.29, 0.12, 0.3}, coat * 1.3F);
    box({0, 0.07, 0.04}, {0.31, 0.02, 0.36}, coat);
    box({0, 0.125, -0.105}, {0.09, 0.075, 0.04}, glm::vec3(0.03F));
    if (who.hands[0] || who.hands[1]) {
        box({0, 0, -0.08}, {0.22, 0.1, 0.08}, {0.04, 0.045, 0.06});
    } else {
        const double open = std::fmod(frame.seconds + 9 * coat.r, 4.3) < 4.15 ? 1 : 0.15;
        for (const double x : {-0.055, 0.055}) {
            box({x, 0, -0.06}, {0.06, 0.04 * open, 0.006}, glm::vec3(0.85F));
            box({x * 0.9, 0, -0.062}, {0.028, 0.036 * open, 0.008}, {0.02, 0.03, 0.05});
            box({x, 0.04, -0.06}, {0.066, 0.012, 0.01}, {0.08, 0.045, 0.025});
        }
    }
    for (const double x : {-0.044, 0.044})
        box({x, -0.091, -0.06}, {0.013, 0.013, 0.006}, {0.16, 0.03, 0.025});
    box({0, -0.042, -0.068}, {0.034, 0.04, 0.024}, {0.6, 0.34, 0.23});
    box({0, -0.1, -0.06}, {0.08, 0.012 + 0.028 * std::abs(std::sin(speaking * 11)), 0.006},
        {0.16, 0.03, 0.025});
    frame.box_instances.push_back(box_at(
        who.head, {0, 0.125, -0.126}, {0.065, 0.05, 0.006},
        who.lamp ? glm::vec3(9, 8.5, 7) / static_cast<float>(frame.eye.exposure) : light * 0.4F));
}

/// The body hangs under the head, and shrinks to fit a crouch.
void draw_body(const Presence& who, double swing, glm::vec3 coat, glm::vec3 light,
               std::vector<BoxInstance>& box_instances) {
    const Vec3 neck = who.head.at({0, -0.15, 0.06});
    const Pose stance = Pose::looking({neck.x, who.feet.y, neck.z}, {who.head.look().yaw, 0});
    const double shoulders = std::clamp(neck.y - who.feet.y, 0.3, 2.2), hips = shoulders * 0.55;
    const glm::vec3 dark = glm::vec3(0.05, 0.055, 0.075) * light;
    box_instances.push_back(box_at(stance, {0, (shoulders + hips) / 2, 0},
                                   {0.42, shoulders - hips, 0.24}, coat * light));
    box_instances.push_back(box_at(stance, {0, hips + 0.03, 0}, {0.44, 0.07, 0.26}, dark));
    box_instances.push_back(
        box_at(stance, {0, shoulders * 0.83, 0}, {0.425, 0.04, 0.245}, light * 0.8F));
    box_instances.push_back(box_at(stance, {0, shoulders * 0.8, 0.19},
                                   {0.3, shoulders * 0.27, 0.15},
                                   glm::vec3(0.16, 0.1, 0.05) * light));
    for (std::size_t side = 0; side < 2; ++side) {
        const double direction = side == 0 ? -1 : 1;
        const Pose leg{stance.at({0.11 * direction, hips, 0}),
                       stance.rotation * glm::angleAxis(swing * direction, Vec3(1, 0, 0))};
        box_instances.push_back(
            box_at(leg, {0, -hips / 2, 0}, {0.17, hips, 0.19}, coat * light * 0.3F + dark));
        box_instances.push_back(box_at(leg, {0, 0.07 - hips, -0.03}, {0.18, 0.14, 0.27}, dark));
        const Pose arm{stance.at({0.27 * direction, shoulders - 0.06, 0}),
                       stance.rotation * glm::angleAxis(-swing * direction, Vec3(1, 0, 0))};
        const Pose hand = who.hands[side].value_or(
            Pose{arm.at({0.02 * direction, -shoulders * 0.4, -0.05}), arm.rotation});
        box_instances.push_back(
            rod_between(arm.position, hand.at({0, 0, 0.06}), 0.11, coat * light * 0.8F));
        // A palm, fingers that curl in, and a thumb.
        const glm::vec3 glove = glm::vec3(0.6, 0.5, 0.32) * light;
        box_instances.push_back(box_at(hand, {0, 0, 0.05}, {0.06, 0.1, 0.11}, glove));
        box_instances.push_back(
            box_at(hand, {-0.02 * direction, -0.008, -0.02}, {0.085, 0.08, 0.036}, glove * 0.85F));
        box_instances.push_back(
            box_at(hand, {-0.035 * direction, 0.05, 0.015}, {0.03, 0.03, 0.08}, glove));
    }
}

}  // namespace

Color color_of_player(std::string_view name) {
    constexpr auto colors = std::to_array<Color>({{240, 90, 50},
                                                  {250, 190, 40},
                                                  {90, 200, 80},
                                                  {40, 200, 200},
                                                  {70, 130, 250},
                                                  {170, 100, 250},
                                                  {245, 100, 170},
                                                  {250, 140, 30},
                                                  {190, 220, 50}});
    std::uint64_t hash = 0;
    for (const char c : name) hash = derive_seed(hash, static_cast<unsigned char>(c));
    return colors[hash % colors.size()];
}

std::vector<Vec3> Avatars::advance(const std::vector<Friend>& friends, double seconds) {
    std::vector<Vec3> footfalls;
    std::map<std::string, Figure> before = std::exchange(figures_, {});
    for (const Friend& one : friends) {
        auto known = before.extract(one.name);
        Figure& figure = known ? figures_.insert(std::move(known)).position->second
                               : figures_[one.name] = {one.presence, text_mesher_.set(one.name)};
        figure.speaking = one.is_speaking ? figure.speaking + std::max(seconds, 1e-4) : 0;
        const Vec3 moved = one.presence.feet - std::exchange(figure.presence, one.presence).feet;
        const double metres = std::hypot(moved.x, moved.z),
                     speed = metres / std::max(seconds, 1e-4);
        const bool walks = speed < 9 && std::abs(moved.y) <= metres;
        figure.pace +=
            ((walks ? std::min(speed / 4, 1.0) : 0) - figure.pace) * std::min(seconds * 10, 1.0);
        const double next = figure.stride + (walks ? metres / step_metres * half_turn : 0);
        if (std::floor(next / half_turn) !=
            std::floor(std::exchange(figure.stride, next) / half_turn))
            footfalls.push_back(one.presence.feet);
    }
    for (auto& [who, mark] : marks_) mark.age += seconds;
    std::erase_if(marks_, [](const auto& entry) { return entry.second.age > mark_seconds; });
    return footfalls;
}

void Avatars::add_to(Frame& frame, std::vector<Glow>& glows, bool may_work) {
    const Vec3 eye = frame.cameras[0].eye;
    std::vector<std::pair<double, const std::string*>> by_distance;
    for (const auto& [name, figure] : figures_)
        by_distance.emplace_back(glm::distance(figure.presence.head.position, eye), &name);
    std::ranges::sort(by_distance);
    std::size_t names = 0;
    for (const auto& [away, name] : by_distance) {
        Figure& figure = figures_.at(*name);
        const Presence& who = figure.presence;
        // All start on one spot, and nobody wants to look out of another's body.
        const Vec3 spine{who.head.position.x,
                         std::min(std::max(eye.y, who.feet.y), who.head.position.y),
                         who.head.position.z};
        if (glm::distance(eye, spine) < 0.45 || away > std::min(frame.reach, sight_metres))
            continue;
        if (away < lit_metres)
            figure.light = world_.lighting()
                               .peek(voxel_at(who.head.position), may_work)
                               .value_or(figure.light);
        const float lamps =
            (frame.atmosphere.lamp ? static_cast<float>(1 / (1 + away * away / 260)) : 0) +
            (who.lamp ? 0.2F : 0.04F);
        const glm::vec3 light = light_among(figure.light, frame.atmosphere, frame.hour) + lamps,
                        coat = to_linear(color_of_player(*name));
        draw_head(who, figure.speaking, coat, light, frame);
        draw_body(who, 0.6 * figure.pace * std::cos(figure.stride), coat, light,
                  frame.box_instances);
        if (away < name_metres && (names++ < max_names || figure.speaking > 0))
            draw_name(figure.name, who.head.position + Vec3(0, 0.3, 0), coat, figure.speaking,
                      frame);
        if (who.lamp) glows.push_back({who.head.at({0, 0.12, -0.28}), {1.3, 1.25, 1.1}});
    }
    for (const auto& [who, mark] : marks_) {
        const glm::vec3 color = to_linear(color_of_player(who));
        const glm::vec3 bright = (color * 3.F + 0.1F) / static_cast<float>(frame.eye.exposure);
        const double size = std::max(0.5, glm::distance(mark.position, eye) * 0.04) *
                            std::min({mark.age * 6 + 0.2, mark_seconds - mark.age, 1.0});
        // An arrow that bobs over the place.
        const Vec3 tip = mark.position + Vec3(0, size * (0.2 + 0.12 * std::sin(mark.age * 5)), 0);
        frame.box_instances.push_back(
            rod_between(tip, tip + Vec3(0, 1.8 * size, 0), 0.1 * size, bright));
        for (int i = 0; i < 4; ++i)
            frame.box_instances.push_back(rod_between(
                tip, tip + YawPitch{90.0 * i + mark.age * 90, 55}.forward() * (0.7 * size),
                0.1 * size, bright));
        glows.push_back({mark.position + Vec3(0, 0.4, 0), color * 1.5F});
    }
}

}  // namespace karst
