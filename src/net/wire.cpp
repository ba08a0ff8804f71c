#include "net/wire.hpp"

#include <bit>
#include <glm/common.hpp>
#include <glm/gtc/type_precision.hpp>
#include <numbers>

namespace karst {
namespace {

constexpr double real_steps = 256;  ///< In a unit, for numbers that take the short form.
constexpr double pose_steps = 128;  ///< In a metre.
constexpr double farthest = world_limit + 1.0;
constexpr double longest_limb = 4;  ///< Metres from the feet, along each axis.
constexpr double turn_steps = 511 * std::numbers::sqrt2;
constexpr unsigned lamp_flag = 1, first_hand_flag = 2, upright_flag = 8;
constexpr Vec3 standing_head{0, 1.62, 0};

void require(bool holds, const char* what) {
    if (!holds) throw ProtocolError(what);
}

glm::i64vec3 to_steps(Vec3 metres, double limit) {
    return glm::round(glm::clamp(metres, -limit, limit) * pose_steps);
}

}  // namespace

Edit coarsened(Edit edit) {
    const auto snap = [](auto value) { return glm::round(value * real_steps) / real_steps; };
    if (auto* sphere = std::get_if<Sphere>(&edit.region))
        *sphere = {snap(sphere->centre), snap(sphere->radius)};
    return edit;
}

void Writer::put_number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) bytes += static_cast<char>(value | 0x80U);
    bytes += static_cast<char>(value);
}

std::uint64_t Reader::number(std::uint64_t most) {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        const auto byte = static_cast<unsigned char>(raw(1)[0]);
        require(shift < 63 || byte <= 1, "a number is too long");
        value |= std::uint64_t{byte & 0x7fU} << shift;
        if (byte < 0x80) break;
    }
    require(value <= most, "a number is out of range");
    return value;
}

std::string_view Reader::raw(std::size_t count) {
    require(count <= rest_.size(), "a message is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
}

void Writer::put(double value) {
    const double steps = value * real_steps;
    if (std::abs(steps) < 0x1p52 && steps == std::floor(steps))
        return put(static_cast<std::int64_t>(steps) * 2);
    put(1);
    put(std::bit_cast<std::array<unsigned char, 8>>(value));
}

void Reader::get(double& value) {
    const auto twice = take<std::int64_t>();
    value = twice == 1 ? std::bit_cast<double>(take<std::array<unsigned char, 8>>())
                       : static_cast<double>(twice) / (2 * real_steps);
    require(std::abs(value) <= farthest, "a real number is out of range");
}

void Writer::put(Vec3 point) {
    for (int axis = 0; axis < 3; ++axis) put(std::clamp(point[axis], -farthest, farthest));
}

void Reader::get(Vec3& point) {
    for (int axis = 0; axis < 3; ++axis) get(point[axis]);
}

void Writer::put(const std::string& text) {
    put(text.size());
    bytes += text;
}

void Reader::get(VoxelPos& pos) {
    for (int axis = 0; axis < 3; ++axis) get(pos[axis]);
    require(world_box.contains(pos), "a voxel is outside the world");
}

void Reader::get(ChunkPos& pos) {
    for (int axis = 0; axis < 3; ++axis) get(pos[axis]);
    require(chunks_of(world_box).contains(pos), "a chunk is outside the world");
}

void Writer::put(const Edit& edit) {
    const auto* box = std::get_if<VoxelBox>(&edit.region);
    put(static_cast<unsigned>(edit.mode) * 2 + (box != nullptr ? 0 : 1));
    if (box != nullptr) {
        put(box->min);
        for (int axis = 0; axis < 3; ++axis) put(static_cast<std::uint64_t>(box->size(axis) - 1));
    } else {
        put(std::get<Sphere>(edit.region));
    }
    if (edit.stamp) return put_stamp(*edit.stamp, std::get<VoxelBox>(edit.region));
    put(edit.mode == Edit::Mode::stain ? static_cast<unsigned>(edit.stain)
                                       : static_cast<unsigned>(edit.material));
    if (edit.mode == Edit::Mode::replace) {
        put(static_cast<unsigned>(edit.from) * 2 + (edit.is_from_exact ? 1 : 0));
        put(unsigned{edit.given_states});
    }
    if (edit.mode != Edit::Mode::flatten) return;
    put(edit.plane_point);
    put(edit.plane_normal);
}

void Reader::get(Edit& edit) {
    const std::uint64_t kind = number(static_cast<unsigned>(Edit::Mode::stamp) * 2);
    edit.mode = static_cast<Edit::Mode>(kind / 2);
    if (kind % 2 == 0) {
        require(edit.mode != Edit::Mode::blast, "a blast is not round");
        VoxelBox box{take<VoxelPos>()};
        for (int axis = 0; axis < 3; ++axis)
            box.max[axis] = static_cast<std::int32_t>(
                box.min[axis] +
                static_cast<std::int64_t>(number(std::int64_t{world_limit} - box.min[axis])));
        edit.region = box;
    } else {
        edit.region = take<Sphere>();
        require(std::get<Sphere>(edit.region).radius >= 0, "a radius is negative");
    }
    if (edit.mode == Edit::Mode::stamp) {
        edit.stamp = std::make_shared<const Stamp>(stamp(std::get<VoxelBox>(edit.region)));
    } else if (edit.mode == Edit::Mode::stain) {
        edit.stain = static_cast<Stain>(take<std::uint32_t>());
        require(edit.stain == Stain::none || edit.stain == stain_of(color_of(edit.stain)),
                "a stain is no colour");
    } else {
        edit.material = static_cast<Material>(take<std::uint16_t>());
    }
    if (edit.mode == Edit::Mode::replace) {
        const auto from = take<std::uint16_t>();
        edit.from = static_cast<Material>(from / 2);
        edit.is_from_exact = from % 2 == 1;
        edit.given_states = static_cast<std::uint8_t>(number(UINT8_MAX));
    }
    if (edit.mode != Edit::Mode::flatten) return;
    get(edit.plane_point);
    get(edit.plane_normal);
}

/// Whether it is exact, whether its air digs, and then runs. Each is its length, and 0 for nothing
/// or else its material plus 1; an exact stamp's have a density and a stain too.
void Writer::put_stamp(const Stamp& stamp, const VoxelBox& box) {
    std::vector<std::pair<unsigned, Volume::Cell>> runs;
    box.for_each([&](VoxelPos p) {
        Volume::Cell cell = stamp.cell(p);
        const std::optional<Material> material = stamp.materials[cell.value];
        cell.value =
            material ? static_cast<Volume::Value>(static_cast<unsigned>(*material) + 1) : 0;
        if (runs.empty() || runs.back().second != cell) runs.emplace_back(0, cell);
        ++runs.back().first;
    });
    put(stamp.is_exact);
    put(stamp.air_digs);
    for (const auto& [count, cell] : runs) {
        put(count);
        put(cell.value);
        if (!stamp.is_exact) continue;
        put(cell.density);
        put(cell.attribute.bits());
    }
}

Stamp Reader::stamp(const VoxelBox& box) {
    require(box.volume() <= max_stamp_voxels && chunks_of(box).volume() <= 8,
            "a piece of a model is too large");
    const VoxelPos size = box.moved(-box.min).max.moved(1, 1, 1);
    Stamp stamp{Volume(size), {std::nullopt}, box.min, take<bool>()};
    get(stamp.air_digs);
    std::vector<Volume::Cell> cells;
    for (const auto all = static_cast<std::size_t>(box.volume()); cells.size() < all;) {
        const std::size_t count = number(all - cells.size());
        Volume::Cell cell{static_cast<Volume::Value>(number(MaterialTable::limit + 1))};
        if (stamp.is_exact) {
            get(cell.density);
            const auto bits = take<std::uint32_t>();
            cell.attribute = VoxelAttribute::from_bits(bits);
            require(cell.attribute.bits() == bits, "a stain is no colour");
        }
        cells.insert(cells.end(), count, cell);
        while (stamp.materials.size() <= cell.value)
            stamp.materials.emplace_back(static_cast<Material>(stamp.materials.size() - 1));
    }
    chunks_of(stamp.voxels.box()).for_each([&](ChunkPos pos) {
        stamp.voxels.fill_cells(
            pos, [&](VoxelPos p) { return cells[(p.y * size.z + p.z) * size.x + p.x]; });
    });
    return stamp;
}

/// The largest part is left out, and the other three take ten bits each.
void Writer::put_rotation(const glm::dquat& rotation) {
    const glm::dvec4 parts(rotation.x, rotation.y, rotation.z, rotation.w);
    int largest = 0;
    for (int i = 1; i < 4; ++i)
        largest = std::abs(parts[i]) > std::abs(parts[largest]) ? i : largest;
    auto packed = static_cast<std::uint32_t>(largest);
    for (int i = 0; i < 4; ++i) {
        if (i == largest) continue;
        const long steps = std::lround(parts[i] * std::copysign(turn_steps, parts[largest]));
        packed = packed << 10U | static_cast<std::uint32_t>(std::clamp(steps, -511L, 511L) + 511);
    }
    put(std::bit_cast<std::array<unsigned char, 4>>(packed));
}

glm::dquat Reader::rotation() {
    auto packed = std::bit_cast<std::uint32_t>(take<std::array<unsigned char, 4>>());
    const auto largest = static_cast<int>(packed >> 30U);
    glm::dvec4 parts(0);
    for (int i = 3; i >= 0; --i) {
        if (i == largest) continue;
        parts[i] = ((packed & 1023U) - 511.0) / turn_steps;
        packed >>= 10U;
    }
    parts[largest] = std::sqrt(std::max(1 - glm::dot(parts, parts), 0.0));
    return glm::normalize(glm::dquat(parts.w, parts.x, parts.y, parts.z));
}

void Writer::put(const Presence& presence) {
    const auto put_steps = [&](glm::i64vec3 steps) {
        for (int axis = 0; axis < 3; ++axis) put(steps[axis]);
    };
    const auto from_feet = [&](const Pose& pose) {
        return to_steps(pose.position - presence.feet, longest_limb);
    };
    const bool upright = from_feet(presence.head) == to_steps(standing_head, longest_limb);
    put((presence.lamp ? lamp_flag : 0) | (upright ? upright_flag : 0) |
        (presence.hands[0] ? first_hand_flag : 0) | (presence.hands[1] ? first_hand_flag * 2 : 0));
    put_steps(to_steps(presence.feet, world_limit));
    if (!upright) put_steps(from_feet(presence.head));
    put_rotation(presence.head.rotation);
    for (const std::optional<Pose>& hand : presence.hands) {
        if (!hand) continue;
        put_steps(from_feet(*hand));
        put_rotation(hand->rotation);
    }
}

void Reader::get(Presence& presence) {
    const auto metres = [&](double limit) {
        Vec3 point{};
        for (int axis = 0; axis < 3; ++axis) {
            point[axis] = static_cast<double>(take<std::int64_t>()) / pose_steps;
            require(std::abs(point[axis]) <= limit, "a player is out of range");
        }
        return point;
    };
    const std::uint64_t flags = number(2 * upright_flag - 1);
    presence.lamp = (flags & lamp_flag) != 0;
    presence.feet = metres(world_limit);
    presence.head = {
        presence.feet + ((flags & upright_flag) != 0 ? standing_head : metres(longest_limb)),
        rotation()};
    for (unsigned side = 0; side < 2; ++side) {
        if ((flags & first_hand_flag << side) != 0)
            presence.hands[side] = {presence.feet + metres(longest_limb), rotation()};
    }
}

}  // namespace karst
