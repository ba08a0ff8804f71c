// The C API's results as the objects of src/types.ts.
#pragma once
#include "values.hpp"

namespace karst::js {

/// What every kind of change has.
val change_of(const auto& change, const auto&... others) {
    static constexpr std::array kinds = {"came", "changed", "recolored", "went"};
    const val head = object_of("kind", val(kinds.at(change.kind)), "chunk", change.chunk);
    return change.kind == KARST_WENT
               ? head
               : val::global("Object").call<val>("assign", head, object_of(others...));
}

inline val record_of(const karst_change& change) {
    const std::span colors(change.colors, change.kind == KARST_WENT ? 0 : change.vertex_count);
    // Each of the three is four bytes, with the member that follows it.
    struct Words {
        std::uint8_t color[4], light[4], tint[4];
    };
    const std::span words(reinterpret_cast<const Words*>(colors.data()), colors.size());
    val record = change_of(change, "colors", column(words, &Words::color), "light",
                           column(words, &Words::light), "tints", column(words, &Words::tint));
    if (change.kind != KARST_CAME && change.kind != KARST_CHANGED) return record;
    const std::span vertices(change.vertices, change.vertex_count);
    const std::span blends(change.blends, change.blends != nullptr ? change.vertex_count : 0);
    record.set("geometry", object_of("positions", column(vertices, &karst_vertex::position), "uvs",
                                     column(vertices, &karst_vertex::uv), "normals",
                                     column(vertices, &karst_vertex::normal), "facings",
                                     column(vertices, &karst_vertex::facing), "materials",
                                     column<std::uint16_t>(vertices, &karst_vertex::material),
                                     "blendMaterials", column(blends, &karst_blend::materials),
                                     "blendWeights", column(blends, &karst_blend::weights),
                                     "indices", array_of(change.indices, change.index_count),
                                     "partEnds", change.part_ends));
    return record;
}

inline val record_of(const karst_lod_change& node) {
    using Vertex = karst_lod_vertex;
    const std::span vertices(node.vertices, node.vertex_count);
    const std::span boxes(node.boxes, node.box_count);
    val record = change_of(
        node, "positions", column(vertices, &Vertex::position), "morphs",
        column(vertices, &Vertex::morph), "seaDepths", column(vertices, &Vertex::sea_depth),
        "normals", column(vertices, &Vertex::normal), "daylight",
        column(vertices, &Vertex::daylight), "tops", column(vertices, &Vertex::top), "sides",
        column(vertices, &Vertex::side), "canopies", column(vertices, &Vertex::canopy), "indices",
        array_of(node.indices, node.index_count), "morphRange", node.morph_range, "canopyRange",
        node.canopy_range, "boxes",
        object_of("mins", column(boxes, &karst_lod_box::min), "maxes",
                  column(boxes, &karst_lod_box::max), "colors", column(boxes, &karst_lod_box::rgb),
                  "kinds", column(boxes, &karst_lod_box::kind)));
    record.set("level", node.level);
    return record;
}

inline val record_of(const karst_collider& collider) {
    return change_of(collider, "positions", array_of(collider.positions, 3 * collider.vertex_count),
                     "indices", array_of(collider.indices, collider.index_count), "materials",
                     array_of(collider.materials, collider.index_count / 3));
}

inline val record_of(const karst_planting& planting) {
    return change_of(
        planting, "instances",
        list_of(std::span(planting.instances, planting.count), [](const karst_instance& one) {
            return object_of("position", one.position, "scatter", std::string(one.scatter),
                             "prefab", std::string(one.prefab), "yaw", one.yaw, "length",
                             one.length, "radius", one.radius, "random", one.random, "hangs",
                             (one.flags & KARST_HANGS) != 0, "hasVoxels",
                             (one.flags & KARST_HAS_VOXELS) != 0);
        }));
}

inline val record_of(const Changes& changes) {
    const auto records = [](const auto& all) {
        return list_of(all, [](const auto& one) { return record_of(one); });
    };
    return object_of("meshes", records(changes.meshes), "horizon", records(changes.horizon),
                     "colliders", records(changes.colliders), "plantings",
                     records(changes.plantings));
}

inline val record_of(const karst_sky& sky) {
    return object_of("towardsSun", sky.towards_sun, "towardsLight", sky.towards_light, "direct",
                     sky.direct, "ambient", sky.ambient, "zenith", sky.zenith, "horizon",
                     sky.horizon, "extinction", sky.extinction, "sea", sky.sea, "clouds",
                     sky.clouds, "hasSky", sky.has_sky != 0);
}

inline val record_of(const std::optional<karst_hit>& hit) {
    return hit ? object_of("voxel", hit->voxel, "normal", hit->normal, "distance", hit->distance,
                           "material", hit->material)
               : val::null();
}

inline val record_of(const karst_body& body) {
    return object_of("feet", body.feet, "rising", body.rising, "unspent", body.unspent, "flying",
                     body.flying != 0, "grounded", body.grounded != 0, "swimming",
                     body.swimming != 0, "wantsJump", body.wants_jump != 0, "width", body.width,
                     "height", body.height);
}

inline val record_of(const karst_image& image) {
    return object_of("width", image.width, "height", image.height, "pixels",
                     array_of(image.pixels, std::size_t{4} * image.width * image.height));
}

inline val record_of(const karst_surface& surface) {
    return object_of("positions", array_of(surface.positions, 3 * surface.vertex_count), "normals",
                     array_of(surface.normals, 3 * surface.vertex_count), "indices",
                     array_of(surface.indices, surface.index_count));
}

}  // namespace karst::js
