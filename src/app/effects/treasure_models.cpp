#include "app/effects/treasure_models.hpp"

#include <numbers>

#include "core/color.hpp"
#include "physics/raycast.hpp"

namespace karst {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

/// `base` is the middle of its underside. The gem is all that lights it.
void draw_chest(const Pose& base, glm::vec3 gem, float dimmed, Random random,
                std::vector<BoxInstance>& box_instances) {
    const glm::vec3 wood = glm::vec3(0.2, 0.075, 0.025) * dimmed,
                    brass = glm::vec3(0.75, 0.45, 0.09) * dimmed;
    const auto half = [&](const Pose& pose, double height, double back, float light) {
        for (const double plank : {0.25, 0.75})
            box_instances.push_back(box_at(pose, {0, height * plank, back},
                                           {0.66, height * 0.47, 0.44},
                                           wood * light * static_cast<float>(0.7 + 0.5 * plank)));
        box_instances.push_back(
            box_at(pose, {0, height / 2, back}, {0.64, height * 0.9, 0.42}, wood * 0.3F));
        for (const double x : {-0.29, 0.29})
            box_instances.push_back(
                box_at(pose, {x, height / 2, back}, {0.06, height + 0.012, 0.46}, brass * light));
    };
    half(base, 0.32, 0, 1);
    half({base.at({0, 0.32, 0.22}), base.rotation * glm::angleAxis(1.85, Vec3(1, 0, 0))}, 0.12,
         -0.22, 2);
    box_instances.push_back(box_at(base, {0, 0.24, -0.225}, {0.09, 0.11, 0.02}, brass * 1.5F));
    for (int i = 0; i < 26; ++i) {
        const double x = random.real(-0.23, 0.23), z = random.real(-0.15, 0.15);
        const Pose coin{
            base.at({x, 0.33 + random.real(0, 0.1) * (1 - std::abs(x) * 3.5), z}),
            glm::dquat(Vec3{random.real(-0.5, 0.5), random.real(0, 3), random.real(-0.5, 0.5)})};
        box_instances.push_back(
            box_at(coin, {}, {0.11, 0.035, 0.11},
                   glm::mix(glm::vec3(1, 0.55, 0.06), gem, i % 3 == 0 ? 1.F : 0.F) *
                       static_cast<float>(random.real(0.7, 2.2)) * dimmed));
    }
}

}  // namespace

void draw_treasure(const Treasure& treasure, const ChunkSource& world, Frame& frame,
                   std::vector<Glow>& glows) {
    const Vec3 centre = treasure.centre();
    const double away = glm::distance(centre, frame.cameras[0].eye);
    if (away > treasure_sight) return;
    const auto dimmed = static_cast<float>(1 / frame.eye.exposure);
    const glm::vec3 color = to_linear(treasure.color);
    Random random = random_at(0, treasure.voxel);
    const double yaw = random.real(0, 360), t = frame.seconds + yaw;
    const bool is_buried = world.materials().is_full(world.at(treasure.voxel));

    if (!is_buried) {
        const auto floor =
            raycast(world, centre + Vec3(0, 0.4, 0), {0, -1, 0}, 1.6, Through::plants);
        const Pose base = Pose::looking(
            centre + Vec3(0, floor && floor->distance > 0 ? 0.38 - floor->distance : -0.5, 0),
            {yaw, 0});
        draw_chest(base, color, dimmed, random, frame.box_instances);
        // A cube on its corner, through another, makes a star.
        const Vec3 star = base.at({0, 0.72 + 0.04 * std::sin(t * 2), -0.04});
        const glm::dquat upright(glm::normalize(Vec3(1)), Vec3(0, 1, 0));
        for (const int i : {0, 1})
            frame.box_instances.push_back(
                box_at({star, glm::angleAxis(t * 1.3 + i * full_turn / 6, Vec3(0, 1, 0)) * upright},
                       {}, Vec3(0.15), (color * (i == 0 ? 3.5F : 1.8F) + 0.08F) * dimmed));
        glows.push_back({star + Vec3(0, 0.2, 0),
                         (color * 5.F + 0.1F) * static_cast<float>(1 + 0.12 * std::sin(t * 3))});
    }
    for (int i = 0; i < 10 && away < (is_buried ? 10 : 32); ++i) {
        const double part = std::fmod(t * 0.22 + i * 0.1, 1.0),
                     angle = random.real(0, full_turn) + t * 0.7;
        const double out = 0.2 + 0.35 * part;
        frame.box_instances.push_back(tumbled(
            centre +
                Vec3(std::cos(angle) * out, part * (is_buried ? 2.8 : 1.7), std::sin(angle) * out),
            0.045 * std::sin(part * full_turn / 2), t * 2 + i, (color * 4.F + 0.5F) * dimmed));
    }
}

void Burst::draw(Frame& frame, std::vector<Glow>& glows) const {
    const double age = frame.seconds - start, left = 1 - age / seconds;
    if (age < 0 || left <= 0) return;
    Random random = random_at(1, voxel_at(position));
    const glm::vec3 linear = to_linear(color);
    for (int i = 0; i < 70; ++i) {
        const double y = random.real(-1, 1), angle = random.real(0, full_turn),
                     ring = std::sqrt(1 - y * y);
        const double flown = size * random.real(0.6, 1) * (1 - std::exp(-4 * age));
        frame.box_instances.push_back(
            tumbled(position + Vec3(std::cos(angle) * ring, y, std::sin(angle) * ring) * flown -
                        Vec3(0, 0.25 * age * age, 0),
                    0.03 * size * left, age * 6 + i,
                    (linear * 3.F + 0.03F) / static_cast<float>(frame.eye.exposure)));
    }
    glows.push_back({position, linear * static_cast<float>(size * left * left)});
}

}  // namespace karst
