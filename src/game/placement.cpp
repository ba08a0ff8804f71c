#include "game/placement.hpp"

#include "physics/collision.hpp"

namespace karst {
namespace {

int heading_along(Vec3 direction) {
    return static_cast<int>(std::lround(YawPitch::along(direction).yaw / 90)) & 3;
}

int main_axis(Vec3 direction) {
    const Vec3 size = glm::abs(direction);
    return size.y >= std::max(size.x, size.z) ? 1 : size.x > size.z ? 0 : 2;
}

/// Two slabs in one voxel make a double one.
std::optional<Edit> doubled_slab(const ChunkSource& world, Material material, const Aim& aim) {
    const MaterialTable& materials = world.materials();
    const VoxelPos voxel = voxel_at(aim.point + aim.hit.normal * 1e-3);
    const Material there = world.at(voxel), whole = materials.with_state(there, "type", "double");
    if (materials.plain(there) != materials.plain(material) || whole == there) return std::nullopt;
    return Edit{VoxelBox{voxel, voxel}, whole};
}

/// The states that depend on the blocks round it. Unset if it cannot be there.
std::optional<Material> fitted(const ChunkSource& world, Material material, VoxelPos voxel) {
    const MaterialTable& materials = world.materials();
    const BlockShape& block = *materials[material].block;
    if (block.is_tall && materials.is_solid(world.at(voxel.along(1, 1)))) return std::nullopt;
    // Beside a door it makes a pair.
    const Material left =
        world.at(across(voxel, face_of_heading(block.heading(materials[material].variant) + 3)));
    if (materials.plain(left) == materials.plain(material) &&
        materials.state(left, "hinge") == "left")
        material = materials.with_state(material, "hinge", "right");

    std::vector<Material> tries = {material, materials.with_state(material, "hanging", "false"),
                                   materials.with_state(material, "hanging", "true")};
    for (const std::string_view heading : heading_names)
        tries.push_back(materials.with_state(material, "facing", heading));
    for (const Material tried : tries) {
        const std::optional<Face> holder = materials.variant(tried)->held_by;
        if (!holder || materials.bears(world.at(across(voxel, *holder)), opposite(*holder)))
            return tried;
    }
    return std::nullopt;
}

}  // namespace

std::optional<VoxelPos> free_voxel_at(const ChunkSource& world, const Aim& aim) {
    const MaterialTable& materials = world.materials();
    if (const Material met = world.at(aim.hit.voxel);
        materials.is_plant(met) && !materials[met].emits())
        return aim.hit.voxel;
    for (const double out : {1e-3, 0.5, 1.0}) {
        const VoxelPos voxel = voxel_at(aim.point + aim.hit.normal * out);
        if (!materials.is_solid(world.at(voxel))) return voxel;
    }
    return std::nullopt;
}

Material facing_as_aimed(const MaterialTable& materials, Material material, const Aim& aim) {
    const BlockShape* block = materials[material].block.get();
    if (block == nullptr) return material;
    const Vec3 normal = aim.hit.normal;
    const bool is_on_wall = main_axis(normal) != 1,
               is_high = is_on_wall ? glm::fract(aim.point.y) > 0.5 : normal.y < 0;
    // A ladder or a hatch faces out from its wall, and a hatch in a floor opens away from the
    // player.
    const bool is_hatch = block->with(0, "open", "true") && block->with(0, "half", "top");
    const bool faces_out = is_hatch || block->design().held_by == ShapeDesign::Support::behind;
    const int heading = heading_along(!faces_out   ? aim.direction
                                      : is_on_wall ? normal
                                                   : -aim.direction);
    const auto set = [&](std::string_view state, std::string_view value) {
        material = materials.with_state(material, state, value);
    };
    set("facing", heading_names[heading]);
    set("axis", std::array{"x", "y", "z"}[main_axis(normal)]);
    set("half", is_high ? "top" : "bottom");
    set("type", is_high ? "top" : "bottom");
    set("hanging", normal.y < -0.5 ? "true" : "false");
    return material;
}

std::optional<Edit> placement_of(const ChunkSource& world, Material material, const Aim& aim,
                                 const Body& body) {
    const MaterialTable& materials = world.materials();
    const auto is_clear = [&](VoxelPos voxel, Material m) {
        return !would_block(materials, m, voxel, body);
    };
    if (std::optional<Edit> doubled = doubled_slab(world, material, aim))
        return is_clear(bounds_of(doubled->region).min, doubled->material) ? doubled : std::nullopt;
    const std::optional<VoxelPos> voxel = free_voxel_at(world, aim);
    if (!voxel) return std::nullopt;
    Aim on_ground = aim;
    if (*voxel == aim.hit.voxel) on_ground.hit.normal = {0, 1, 0};
    const std::optional<Material> placed =
        materials[material].block
            ? fitted(world, facing_as_aimed(materials, material, on_ground), *voxel)
            : material;
    if (!placed || !is_clear(*voxel, *placed)) return std::nullopt;
    return Edit{VoxelBox{*voxel, *voxel}, *placed};
}

std::optional<Edit> use_of(const ChunkSource& world, VoxelPos voxel) {
    const MaterialTable& materials = world.materials();
    const Material now = world.at(voxel),
                   next = materials.with_state(
                       now, "open", materials.state(now, "open") == "true" ? "false" : "true");
    return next != now ? std::optional(Edit{VoxelBox{voxel, voxel}, next}) : std::nullopt;
}

}  // namespace karst
