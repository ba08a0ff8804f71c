// Viewers, what they are handed, and the sky over them.
#include "api/handle.hpp"
#include "light/daylight.hpp"
#include "os/os.hpp"

using namespace karst;

namespace {

Viewers& viewers_in(karst_world* world) { return given(world, "world")->viewers; }

karst_view view_from(const karst_view* given_view) {
    const karst_view view = *given(given_view, "view");
    check_reserved(view.reserved);
    for (const auto& [metres, name] : {std::pair{view.meshes, "meshes"},
                                       {view.colliders, "colliders"},
                                       {view.instances, "instances"}}) {
        if (metres != 0) within(metres, SceneOptions::min_view, Viewers::max_distance, name);
    }
    if (view.horizon == 0) return view;
    if (view.meshes < ViewRange::least_detail)
        throw InputError({}, "a horizon needs `meshes` of 64 m or more",
                         "raise that, or leave the horizon out");
    within(view.horizon, view.meshes, SceneOptions::max_view, "horizon");
    return view;
}

}  // namespace

karst_status karst_add_viewer(karst_world* world, const double eye[3], double distance,
                              std::uint32_t* viewer, karst_error* error) {
    return guarded(error, [&] {
        given(viewer, "viewer");
        *viewer = viewers_in(world).add(
            point_from(eye, "eye"),
            {within(distance, SceneOptions::min_view, Viewers::max_distance, "distance")});
    });
}

karst_status karst_add_view(karst_world* world, const double eye[3], const karst_view* view,
                            std::uint32_t* viewer, karst_error* error) {
    return guarded(error, [&] {
        given(viewer, "viewer");
        *viewer = viewers_in(world).add(point_from(eye, "eye"), view_from(view));
    });
}

karst_status karst_set_view(karst_world* world, std::uint32_t viewer, const karst_view* view,
                            karst_error* error) {
    return guarded(error, [&] { viewers_in(world).set_view(viewer, view_from(view)); });
}

karst_status karst_move_viewer(karst_world* world, std::uint32_t viewer, const double eye[3],
                               const double forward[3], karst_error* error) {
    return guarded(error, [&] {
        viewers_in(world).move(
            viewer, point_from(eye, "eye"),
            forward != nullptr ? triple_from(forward, 1e100, "forward") : Vec3(0));
    });
}

karst_status karst_remove_viewer(karst_world* world, std::uint32_t viewer, karst_error* error) {
    return guarded(error, [&] { viewers_in(world).remove(viewer); });
}

karst_status karst_poll(karst_world* world, const karst_change** changes, std::size_t* count,
                        karst_error* error) {
    return guarded(error, [&] {
        *given(count, "count") = 0;
        *given(changes, "changes") = nullptr;
        if (!viewers_in(world).has_only_meshes())
            throw InputError({},
                             "a viewer of this world has asked for more than karst_poll hands out",
                             "call karst_poll_all");
        const karst_changes all = viewers_in(world).poll();
        *changes = all.meshes;
        *count = all.mesh_count;
    });
}

karst_status karst_poll_all(karst_world* world, karst_changes* changes, karst_error* error) {
    return guarded(error, [&] {
        *given(changes, "changes") = {};
        *changes = viewers_in(world).poll();
    });
}

karst_status karst_is_ready(karst_world* world, const std::int32_t box[6], std::int32_t kind,
                            std::int32_t* ready, karst_error* error) {
    return guarded(error, [&] {
        *given(ready, "ready") = 0;
        within(kind, KARST_MESHES, KARST_INSTANCES, "kind");
        *ready = viewers_in(world).is_ready(box_from(box), static_cast<SceneContent>(kind)) ? 1 : 0;
    });
}

karst_status karst_wait(karst_world* world, double seconds, std::int32_t* loaded,
                        karst_error* error) {
    return guarded(error, [&] {
        tell(loaded, viewers_in(world).wait(within(seconds, 0, 60, "seconds")) ? 1 : 0);
    });
}

void karst_lower_thread_priority() { os::yield_to_main_thread(); }

karst_status karst_sky_at(const karst_world* world, double hour, karst_sky* sky,
                          karst_error* error) {
    return guarded(error, [&] {
        const Recipe& recipe = world_in(world).recipe();
        const Atmosphere& air = recipe.atmosphere;
        const Daylight light = daylight_in(air, within(hour, 0, 24, "hour"));
        *given(sky, "sky") = {.clouds = air.sky ? static_cast<float>(air.clouds) : 0,
                              .has_sky = air.sky ? 1 : 0};
        store_triple(light.towards_sun, sky->towards_sun);
        store_triple(light.towards_light, sky->towards_light);
        store_triple(light.direct, sky->direct);
        store_triple(light.ambient, sky->ambient);
        store_triple(light.zenith, sky->zenith);
        store_triple(light.horizon, sky->horizon);
        store_triple(extinction_of(air), sky->extinction);
        if (const std::optional<Material> liquid = recipe.far_liquid())
            store_triple(to_linear(recipe.materials[*liquid].top.color), sky->sea);
    });
}
