// Rays, sweeps and bodies.
#include "api/handle.hpp"
#include "physics/box_sweep.hpp"

using namespace karst;

namespace {

void store_body(const World& world, const Body& from, karst_body& body) {
    store_triple(from.feet, body.feet);
    body.rising = from.rising;
    body.flying = from.flying ? 1 : 0;
    body.grounded = is_grounded(world, from) ? 1 : 0;
    body.swimming = is_swimming(world, from) ? 1 : 0;
}

karst_hit hit_of(const World& world, const std::optional<RayHit>& met) {
    if (!met) return {};
    return {{met->normal.x, met->normal.y, met->normal.z},
            met->distance,
            {met->voxel.x, met->voxel.y, met->voxel.z},
            static_cast<std::uint32_t>(world.at(met->voxel))};
}

}  // namespace

karst_status karst_ray(karst_world* world, const double origin[3], const double direction[3],
                       double reach, karst_hit* hit, karst_error* error) {
    return guarded(error, [&] {
        *given(hit, "hit") = {};
        const Vec3 along = triple_from(direction, 1e300, "direction");
        if (along == Vec3(0)) fail_argument("direction", "is 0");
        const World& terrain = world_in(world);
        *hit = hit_of(terrain, raycast(terrain, point_from(origin, "origin"), along,
                                       within(reach, 0, max_ray_reach, "reach")));
    });
}

karst_status karst_sweep(karst_world* world, const double centre[3], const double size[3],
                         const double motion[3], karst_hit* hit, karst_error* error) {
    return guarded(error, [&] {
        *given(hit, "hit") = {};
        Vec3 half;
        for (int axis = 0; axis < 3; ++axis)
            half[axis] =
                within(given(size, "size")[axis], min_swept_side, max_swept_side, "size") / 2;
        const Vec3 along = triple_from(motion, max_swept_distance, "motion");
        within(glm::length(along), 0, max_swept_distance, "motion");
        const World& terrain = world_in(world);
        *hit = hit_of(terrain, sweep_box(terrain, point_from(centre, "centre"), half, along));
    });
}

karst_status karst_spawn(karst_world* world, karst_body* body, double look[2], karst_error* error) {
    return guarded(error, [&] {
        const Player player(world_in(world));
        store_body(*world->world, player.body, *given(body, "body") = {});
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
        check_reserved(body->reserved);
        moving.resize(
            body->width == 0 ? Body::width
                             : within(body->width, Body::least_size, Body::most_size, "width"),
            body->height == 0 ? Body::height
                              : within(body->height, Body::least_size, Body::most_size, "height"));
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
        store_body(terrain, moving, *body);
    });
}
