#include "app/effects/wildlife.hpp"

#include <numbers>

#include "voxel/random.hpp"

namespace karst {
namespace {

using Kind = Wildlife::Kind;

constexpr int haunt_cell = 16;
constexpr double whole_turn = 2 * std::numbers::pi;

struct Habits {
    double Fauna::*abundance;
    double chance;  ///< For each try at a haunt, at an abundance of 1.
    int tries;      ///< In each cell.
    int group;
    double height, radius;  ///< Metres over the floor, and of the circle.
    double speed;           ///< Metres a second.
    double sight;           ///< Metres at which they have shrunk away.
};

/// By Kind.
constexpr std::array<Habits, 4> habits_of = {{{&Fauna::birds, 0.1, 1, 6, 17, 9, 5.5, 56},
                                              {&Fauna::fireflies, 1, 2, 7, 1.6, 3, 0.45, 34},
                                              {&Fauna::fish, 1, 5, 6, 1.1, 1.3, 0.7, 30},
                                              {&Fauna::bats, 0.8, 2, 3, 2.4, 1.5, 3.2, 30}}};

/// The highest open voxel on a solid one, down from `top` through a cell.
std::optional<VoxelPos> floor_under(VoxelReader& reader, const MaterialTable& materials,
                                    VoxelPos top) {
    for (VoxelPos p = top; p.y > top.y - haunt_cell; --p.y) {
        if (const Material below = reader.at(p.along(1, -1)); materials.is_solid(below) &&
                                                              materials[below].stops_light() &&
                                                              !materials.is_solid(reader.at(p)))
            return p;
    }
    return std::nullopt;
}

bool has_room(VoxelReader& reader, const MaterialTable& materials, Kind kind, Vec3 centre) {
    // Fireflies are small, and go among the grass and the leaves.
    const double radius =
        kind == Kind::firefly ? 0 : habits_of[static_cast<std::size_t>(kind)].radius;
    for (int i = 0; i < 16; ++i) {
        const Material m = reader.at(voxel_at(centre + YawPitch{45.0 * i, 0}.forward() * radius +
                                              Vec3(0, i < 8 ? -0.3 : 1.3, 0)));
        if (kind == Kind::fish ? !materials.is_liquid(m) || materials[m].emits()
                               : materials.is_solid(m) || materials.is_liquid(m))
            return false;
    }
    return true;
}

bool suits(Kind kind, const Light& light) {
    return kind == Kind::fish ||
           (kind == Kind::bat ? light[3] < 8 : light[3] >= (kind == Kind::bird ? max_light : 24));
}

/// `beat` runs from -1 to 1, and `span` is one wing's metres.
void draw_flier(const Pose& pose, double span, double beat, glm::vec3 body, glm::vec3 wings,
                std::vector<BoxInstance>& boxes) {
    boxes.push_back(box_at(pose, {}, Vec3(0.24, 0.22, 0.8) * span, body));
    for (const double side : {-1, 1}) {
        const Pose inner{pose.position,
                         pose.rotation * glm::angleAxis(side * beat * 0.7, Vec3(0, 0, 1))};
        const Pose outer{
            inner.at({side * span * 0.55, 0, 0}),
            inner.rotation * glm::dquat(Vec3(0, -side * 0.4, side * (beat * 0.4 - 0.25)))};
        boxes.push_back(
            box_at(inner, {side * span * 0.3, 0, 0}, Vec3(0.56, 0.04, 0.4) * span, body));
        boxes.push_back(
            box_at(outer, {side * span * 0.27, 0, 0}, Vec3(0.56, 0.03, 0.28) * span, wings));
    }
}

void draw_fish(const Pose& pose, double length, double beat, glm::vec3 color,
               std::vector<BoxInstance>& boxes) {
    const Pose tail{pose.at({0, 0, 0.3 * length}),
                    pose.rotation * glm::angleAxis(0.5 * beat, Vec3(0, 1, 0))};
    boxes.push_back(box_at(pose, {}, Vec3(0.17, 0.34, 0.62) * length, color));
    boxes.push_back(
        box_at(pose, {0, 0, -0.38 * length}, Vec3(0.13, 0.2, 0.16) * length, color * 1.2F));
    boxes.push_back(box_at(tail, {0, 0, 0.08 * length}, Vec3(0.09, 0.17, 0.2) * length, color));
    boxes.push_back(
        box_at(tail, {0, 0, 0.26 * length}, Vec3(0.03, 0.38, 0.17) * length, color * 0.7F));
}

}  // namespace

void Wildlife::survey(const ChunkSource& world, Vec3 eye, const Fauna& life,
                      const LightProbe& light_at, int cells) {
    const VoxelPos own = voxel_at(eye / (1.0 * haunt_cell));
    std::erase_if(haunts_, [&](const auto& entry) {
        const auto [x, y, z] = entry.first;
        return std::max({std::abs(x - own.x), std::abs(y - own.y), std::abs(z - own.z)}) > 4;
    });
    VoxelReader reader(world);
    for (; cells > 0; --cells, next_cell_ = (next_cell_ + 1) % cells_in_reach) {
        const std::array cell = {own.x + next_cell_ % 7 - 3, own.y + next_cell_ / 49 - 2,
                                 own.z + next_cell_ / 7 % 7 - 3};
        Random random(derive_seed(derive_seed(derive_seed(7, cell[0]), cell[1]), cell[2]));
        std::vector<Haunt> found;
        bool is_known = true;
        for (std::size_t i = 0; i < habits_of.size(); ++i) {
            const Habits& habits = habits_of[i];
            const auto kind = static_cast<Kind>(i);
            for (int attempt = 0; attempt < habits.tries; ++attempt) {
                const double luck = random.real(0, 1), x = random.real(0, haunt_cell),
                             z = random.real(0, haunt_cell);
                const VoxelPos top = voxel_at(
                    Vec3(cell[0], cell[1] + 1, cell[2]) * (1.0 * haunt_cell) + Vec3(x, -1, z));
                if (luck >= habits.chance * life.*habits.abundance ||
                    !world_box.grown(-2 * haunt_cell).contains(top))
                    continue;
                const std::optional<VoxelPos> floor = floor_under(reader, world.materials(), top);
                const Vec3 centre = corner_of(floor.value_or(top)) + Vec3(0.5, habits.height, 0.5);
                if (!floor || !has_room(reader, world.materials(), kind, centre)) continue;
                const std::optional<Light> light = light_at(voxel_at(centre));
                is_known = is_known && light;
                if (light && suits(kind, *light))
                    found.push_back({kind, centre, *light, static_cast<std::uint64_t>(x * 1e9)});
            }
        }
        if (found.empty() && is_known) haunts_.erase(cell);
        if (!found.empty() && (is_known || !haunts_.contains(cell)))
            haunts_[cell] = std::move(found);
    }
}

void Wildlife::add_to(Frame& frame) const {
    const Vec3 eye = frame.cameras[0].eye;
    const double day = frame.atmosphere.sky
                           ? glm::smoothstep(-0.1F, 0.05F, daylight_at(frame.hour).towards_sun.y)
                           : 0;
    const double fair = 1 - rain_in(frame.atmosphere, frame.hour);
    for (const auto& [cell, haunts] : haunts_) {
        for (const Haunt& haunt : haunts) {
            const Habits& habits = habits_of[static_cast<std::size_t>(haunt.kind)];
            const double away = glm::distance(haunt.centre, eye);
            const double size = glm::smoothstep(0.0, 0.25, 1 - away / habits.sight) *
                                (haunt.kind == Kind::bird      ? day * fair
                                 : haunt.kind == Kind::firefly ? (1 - day) * fair
                                                               : 1);
            if (size < 0.01) continue;
            const glm::vec3 light =
                light_among(haunt.light, frame.atmosphere, frame.hour) +
                (frame.atmosphere.lamp ? static_cast<float>(0.7 / (1 + away * away / 260)) : 0);
            Random random(haunt.seed);
            const double way = random.real(0, 1) < 0.5 ? -1 : 1, start = random.real(0, whole_turn),
                         hue = random.real(0, 1);
            for (int i = 0; i < habits.group; ++i) {
                const double phase = random.real(0, whole_turn),
                             radius = habits.radius * random.real(0.55, 1),
                             lift = random.real(-1, 1);
                const double scatter = haunt.kind == Kind::bird   ? 0.25
                                       : haunt.kind == Kind::fish ? 0.6
                                                                  : 1;
                const double angle =
                    start + scatter * phase + way * frame.seconds * habits.speed / habits.radius;
                const double bob =
                    std::sin(frame.seconds * (haunt.kind == Kind::bat ? 3.1 : 0.7) + phase);
                const Vec3 position = haunt.centre + Vec3(std::cos(angle) * radius,
                                                          (lift + bob) * 0.1 * habits.radius,
                                                          std::sin(angle) * radius);
                Pose pose = Pose::looking(
                    position, YawPitch::along(Vec3(-std::sin(angle), 0, std::cos(angle)) * way));
                pose.rotation *=
                    glm::angleAxis(haunt.kind == Kind::fish ? 0 : -0.3 * way, Vec3(0, 0, 1));
                const auto beat = [&](double rate) {
                    return std::sin(frame.seconds * rate + 5 * phase);
                };
                switch (haunt.kind) {
                    case Kind::bird:  // It glides as it sinks.
                        draw_flier(
                            pose, 0.55 * size,
                            0.2 + beat(9) * glm::smoothstep(-0.4, 0.2,
                                                            std::cos(frame.seconds * 0.7 + phase)),
                            light * 0.75F, light * 0.12F, frame.box_instances);
                        break;
                    case Kind::bat:
                        draw_flier(pose, 0.24 * size, beat(27), light * glm::vec3(0.06, 0.04, 0.03),
                                   light * glm::vec3(0.04, 0.025, 0.025), frame.box_instances);
                        break;
                    case Kind::fish:
                        draw_fish(pose, 0.48 * size, beat(8),
                                  light * (hue < 0.5 ? glm::vec3(0.9, 0.35, 0.06)
                                                     : glm::vec3(0.55, 0.68, 0.75)),
                                  frame.box_instances);
                        break;
                    case Kind::firefly:
                        if (const double glow = glm::smoothstep(-0.5, 0.6, beat(1.3)); glow > 0)
                            frame.box_instances.push_back(tumbled(
                                position,
                                std::max(0.035, glm::distance(position, eye) * 0.0028) * size *
                                    glow,
                                phase,
                                glm::vec3(7, 9, 1.2) / static_cast<float>(frame.eye.exposure)));
                }
            }
        }
    }
}

}  // namespace karst
