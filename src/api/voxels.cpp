// Reading and editing voxels, and what moves among them.
#include <fmt/core.h>

#include "api/handle.hpp"
#include "world/paste.hpp"

using namespace karst;

namespace {

Sphere sphere_from(const double* centre, double radius) {
    return {point_from(centre, "centre"), within(radius, 0, world_limit, "radius")};
}

void store(const World& world, const Body& from, karst_body& body) {
    for (int axis = 0; axis < 3; ++axis) body.feet[axis] = from.feet[axis];
    body.rising = from.rising;
    body.flying = from.flying ? 1 : 0;
    body.grounded = is_grounded(world, from) ? 1 : 0;
    body.swimming = is_swimming(world, from) ? 1 : 0;
}

}  // namespace

karst_status karst_read(karst_world* world, const std::int32_t box[6], std::uint16_t* materials,
                        std::size_t capacity, karst_error* error) {
    return guarded(error, [&] {
        const VoxelBox wanted = box_from(box);
        if (wanted.volume() > static_cast<double>(std::min<std::size_t>(capacity, 1 << 30)))
            fail_argument(
                "box", fmt::format("has {:.0f} voxels, which is more than `capacity` or than 2^30",
                                   wanted.volume()));
        given(materials, "materials");
        const std::vector<ChunkPos> chunks = list_chunks(wanted, 1 << 22, "a read");
        world_in(world).jobs().for_each(chunks.size(), [&](std::size_t i) {
            const ChunkRef chunk = world->world->chunk(chunks[i]);
            wanted.clipped(voxels_of(chunks[i])).for_each([&](VoxelPos p) {
                materials[((p.y - wanted.min.y) * wanted.size(2) + (p.z - wanted.min.z)) *
                              wanted.size(0) +
                          (p.x - wanted.min.x)] =
                    static_cast<std::uint16_t>(chunk->at(index_in_chunk(p)));
            });
        });
    });
}

karst_status karst_light(karst_world* world, const std::int32_t voxel[3], std::uint8_t levels[4],
                         karst_error* error) {
    return guarded(error, [&] {
        std::ranges::copy(world_in(world).lighting().at(voxel_from(voxel, "voxel")),
                          given(levels, "levels"));
    });
}

karst_status karst_fill(karst_world* world, const std::int32_t box[6], std::uint32_t material,
                        std::int64_t* changed, karst_error* error) {
    return guarded(error, [&] {
        tell(changed, world_to_edit(world).apply({box_from(box), material_from(world, material)}));
    });
}

karst_status karst_sphere(karst_world* world, const double centre[3], double radius,
                          std::uint32_t material, std::int64_t* changed, karst_error* error) {
    return guarded(error, [&] {
        tell(changed, world_to_edit(world).apply(
                          {sphere_from(centre, radius), material_from(world, material)}));
    });
}

karst_status karst_stain(karst_world* world, const double centre[3], double radius,
                         const std::uint8_t rgb[3], std::int64_t* changed, karst_error* error) {
    return guarded(error, [&] {
        tell(changed,
             world_to_edit(world).apply(
                 {.region = sphere_from(centre, radius),
                  .mode = Edit::Mode::stain,
                  .stain = rgb != nullptr ? stain_of({rgb[0], rgb[1], rgb[2]}) : Stain::none}));
    });
}

karst_status karst_paste(karst_world* world, const char* path, const std::int32_t corner[3],
                         std::int64_t* changed, karst_error* error) {
    return guarded(error, [&] {
        tell(
            changed,
            paste(world_to_edit(world), given(path, "path"), voxel_from(corner, "corner")).changed);
    });
}

karst_status karst_undo(karst_world* world, std::int64_t* changed, karst_error* error) {
    return guarded(error, [&] { tell(changed, world_to_edit(world).undo()); });
}

karst_status karst_redo(karst_world* world, std::int64_t* changed, karst_error* error) {
    return guarded(error, [&] { tell(changed, world_to_edit(world).redo()); });
}

karst_status karst_tick(karst_world* world, double seconds, karst_error* error) {
    return guarded(error, [&] {
        world_to_edit(world).simulation().flow(within(seconds, 0, 3600, "seconds"));
    });
}

karst_status karst_ray(karst_world* world, const double origin[3], const double direction[3],
                       double reach, karst_hit* hit, karst_error* error) {
    return guarded(error, [&] {
        *given(hit, "hit") = {};
        const Vec3 along = triple_from(direction, 1e300, "direction");
        if (along == Vec3(0)) fail_argument("direction", "is 0");
        const auto met = raycast(world_in(world), point_from(origin, "origin"), along,
                                 within(reach, 0, max_ray_reach, "reach"));
        if (!met) return;
        *hit = {{met->normal.x, met->normal.y, met->normal.z},
                met->distance,
                {met->voxel.x, met->voxel.y, met->voxel.z},
                static_cast<std::uint32_t>(world->world->at(met->voxel))};
    });
}

karst_status karst_spawn(karst_world* world, karst_body* body, double look[2], karst_error* error) {
    return guarded(error, [&] {
        const Player player(world_in(world));
        store(*world->world, player.body, *given(body, "body") = {});
        if (look != nullptr)
            std::tie(look[0], look[1]) = std::pair(player.look.yaw, player.look.pitch);
    });
}

karst_status karst_move_body(karst_world* world, karst_body* body, const double along[2],
                             std::uint32_t flags, double seconds, karst_error* error) {
    return guarded(error, [&] {
        const World& terrain = world_in(world);
        within(flags, 0, KARST_SPRINT | KARST_JUMP | KARST_DESCEND, "flags");
        Body moving{point_from(given(body, "body")->feet, "feet"),
                    within(body->rising, -1000, 1000, "rising"), body->flying != 0};
        if (std::ranges::count(body->reserved, 0) != std::ssize(body->reserved))
            fail_argument("reserved", "is not 0");
        Movement movement{.sprint = (flags & KARST_SPRINT) != 0,
                          .descend = (flags & KARST_DESCEND) != 0};
        for (int axis = 0; axis < 2; ++axis)
            movement.along[axis] = within(given(along, "along")[axis], -1e100, 1e100, "along");
        movement.along /= std::max(glm::length(movement.along), 1.0);
        FixedTimestep stride{within(body->unspent, -1, 1, "unspent"), body->wants_jump != 0};
        movement.jump = (flags & KARST_JUMP) != 0;
        stride.advance(terrain, moving, movement, within(seconds, 0, 60, "seconds"));
        body->unspent = stride.unspent_seconds;
        body->wants_jump = stride.jump_waits ? 1 : 0;
        store(terrain, moving, *body);
    });
}
