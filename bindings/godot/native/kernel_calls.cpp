// The calls that need no world: noise, meshers and imports.
#include "calls.hpp"

namespace karst::godot {
namespace {

using Given = const Arguments&;

karst_noise noise_from(const Variant& settings) {
    return {settings.at(0).as<std::int64_t>(),
            settings.at(1).int32(),
            settings.at(2).int32(),
            settings.at(3).int32(),
            settings.at(4).as<bool>() ? 1 : 0,
            settings.at(5).number(),
            settings.at(6).number()};
}

Variant grid_of_noise(Given given) {
    const auto size = given[3].as<Vector3i>();
    Variant values = Variant::zeros<float>(Arguments::count_of(size));
    noise_grid(noise_from(given[0]), given.point(1), given.vector(2), size,
               values.items_to_write<float>());
    return values;
}

Variant points_of_noise(Given given) {
    const Variant list = given[1];
    std::vector<Point> points;
    for (const Vector3& point : list.items<Vector3>()) points.push_back(given.absolute(point));
    if (points.empty()) return Variant::zeros<float>(0);
    return Variant::packed<float>(noise_points(noise_from(given[0]), points));
}

/// With Godot's winding, which is clockwise.
Variant surface_of(const karst_surface& surface) {
    const auto vectors = [&](const float* values) {
        return Variant::packed<Vector3>(
            std::span(reinterpret_cast<const Vector3*>(values), surface.vertex_count));
    };
    std::vector<std::int32_t> indices(surface.indices, surface.indices + surface.index_count);
    for (std::size_t i = 0; i < indices.size(); i += 3) std::swap(indices[i + 1], indices[i + 2]);
    return Variant::dictionary({{"positions", vectors(surface.positions)},
                                {"normals", vectors(surface.normals)},
                                {"indices", Variant::packed<std::int32_t>(indices)}});
}

template <class Item>
karst_array array_of(const Variant& values, std::int32_t type, const Cell& size) {
    const std::span<const Item> items = values.items<Item>();
    detail::check_size(items.size(), size);
    constexpr std::int64_t bytes = sizeof(Item);
    return {items.data(),
            type,
            {size[0], size[1], size[2]},
            {bytes, bytes * size[0] * size[2], bytes * size[0]}};
}

Variant mesh_smooth(Given given) {
    const Variant values = given[0];
    Mesher mesher;
    return surface_of(
        mesher.isosurface(array_of<float>(values, KARST_FLOAT32, given[1].as<Vector3i>()),
                          {.level = given[3].number(), .margin = given[2].int32()}));
}

Variant mesh_blocks(Given given) {
    const Variant values = given[0];
    Mesher mesher;
    const void* labels = nullptr;
    const karst_surface cubes =
        mesher.cubes(array_of<std::uint8_t>(values, KARST_UINT8, given[1].as<Vector3i>()),
                     {.margin = given[2].int32()}, &labels);
    Variant surface = surface_of(cubes);
    std::vector<Vector2> uvs(cubes.vertex_count);
    for (std::size_t i = 0; i < cubes.index_count; ++i) {
        const std::uint8_t label = static_cast<const std::uint8_t*>(labels)[i / 3];
        uvs[cubes.indices[i]][0] = label;
    }
    surface.set("labels", Variant::packed<Vector2>(uvs));
    return surface;
}

Variant import_world(Given given) {
    const Variant options = given[2];
    const auto number = [&](const char* key) { return options.get(key, 0).number(); };
    const auto flag = [&](const char* key, std::uint32_t bit) {
        return options.get(key, false).as<bool>() ? bit : 0;
    };
    const auto or_null = [](const std::string& text) {
        return text.empty() ? nullptr : text.c_str();
    };
    const std::string recipe = options.get("recipe", "").text(),
                      blocks = options.get("blocks", "").text(),
                      encoding = options.get("encoding", "").text();
    const auto seed = options.get("seed", 0).as<std::int64_t>();
    const auto at = options.get("at", Vector3i{}).as<Vector3i>();
    return import_file(
        given[0].text(), given[1].text(),
        {.seed = seed,
         .flags = flag("smooth", KARST_SMOOTH_GROUND) | flag("big_endian", KARST_BIG_ENDIAN) |
                  (seed != 0 ? std::uint32_t{KARST_USE_SEED} : 0U),
         .recipe = or_null(recipe),
         .blocks = or_null(blocks),
         .at = {at[0], at[1], at[2]},
         .size = {options.get("width", 0).int32(), options.get("depth", 0).int32()},
         .encoding = or_null(encoding),
         .spacing = number("spacing"),
         .height = number("height"),
         .exaggerate = number("exaggerate"),
         .clearance = {number("clearance_width"), number("clearance_height")}},
        progress_from(options.get("progress", {})));
}

}  // namespace

const Calls<>& kernel_calls() {
    static const Calls<> calls = {{"noise_grid", grid_of_noise},
                                  {"noise_points", points_of_noise},
                                  {"mesh_smooth", mesh_smooth},
                                  {"mesh_blocks", mesh_blocks},
                                  {"import", import_world}};
    return calls;
}

}  // namespace karst::godot
