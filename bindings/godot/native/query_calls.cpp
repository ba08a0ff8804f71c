// The calls that only look at a world.
#include "calls.hpp"

namespace karst::godot {
namespace {

using Given = const Arguments&;

template <class Number>
Vector3 vector_of(const Number (&values)[3]) {
    return {static_cast<float>(values[0]), static_cast<float>(values[1]),
            static_cast<float>(values[2])};
}

Variant array_of(const std::vector<std::string>& names) {
    Variant array = Variant::array();
    for (const std::string& name : names) array.append(name);
    return array;
}

Variant image_of(const karst_image& image) {
    const std::span pixels(image.pixels, std::size_t{4} * image.width * image.height);
    return Variant::dictionary({{"width", image.width},
                                {"height", image.height},
                                {"pixels", Variant::packed<std::uint8_t>(pixels)}});
}

Variant hit_of(const World& world, const std::optional<karst_hit>& hit) {
    if (!hit) return Variant::dictionary();
    return Variant::dictionary({{"normal", vector_of(hit->normal)},
                                {"distance", hit->distance},
                                {"voxel", std::to_array(hit->voxel)},
                                {"material", world.describe(hit->material).name}});
}

Variant columns_of(std::span<const karst_column> columns, Given given) {
    std::vector<float> heights, waters;
    std::vector<std::int32_t> materials, biomes;
    for (const karst_column& column : columns) {
        heights.push_back(static_cast<float>(column.height - given.origin[1]));
        waters.push_back(static_cast<float>(column.water - given.origin[1]));
        materials.push_back(static_cast<std::int32_t>(column.material));
        biomes.push_back(column.biome);
    }
    return Variant::dictionary({{"heights", Variant::packed<float>(heights)},
                                {"waters", Variant::packed<float>(waters)},
                                {"materials", Variant::packed<std::int32_t>(materials)},
                                {"biomes", Variant::packed<std::int32_t>(biomes)}});
}

Variant columns(World& world, Given given) {
    const Variant list = given[0];
    std::vector<std::array<double, 2>> places;
    for (const Vector2& place : list.items<Vector2>()) {
        const Point point = given.absolute({place[0], 0, place[1]});
        places.push_back({point[0], point[2]});
    }
    return columns_of(places.empty() ? std::vector<karst_column>() : world.columns(places), given);
}

Variant column_grid(World& world, Given given) {
    const Point first = given.point(0), step = given.vector(1);
    const auto size = given[2].as<Vector3i>();
    std::vector<karst_column> found(Arguments::count_of(size));
    world.column_grid({first[0], first[2]}, {step[0], step[2]}, {size[0], size[2]}, found);
    return columns_of(found, given);
}

Variant field_points(World& world, Given given) {
    const Variant list = given[1];
    std::vector<Point> points;
    for (const Vector3& point : list.items<Vector3>()) points.push_back(given.absolute(point));
    if (points.empty()) return Variant::zeros<double>(0);
    return Variant::packed<double>(world.field_points(given[0].text(), points));
}

Variant field_grid(World& world, Given given) {
    const auto size = given[3].as<Vector3i>();
    Variant values = Variant::zeros<double>(Arguments::count_of(size));
    world.field_grid(given[0].text(), given.point(1), given.vector(2), size,
                     values.items_to_write<double>());
    return values;
}

Variant read_materials(World& world, Given given) {
    std::vector<std::uint16_t> materials(Arguments::count_of(given.box(0)));
    world.read(given.box(0), materials);
    return Variant::packed<std::int32_t>(materials);
}

Variant read_densities(World& world, Given given) {
    Variant densities = Variant::zeros<float>(Arguments::count_of(given.box(0)));
    world.read_densities(given.box(0), densities.items_to_write<float>());
    return densities;
}

/// For those that give four bytes a voxel.
template <auto Read>
Variant read_bytes(World& world, Given given) {
    const Box box = given.box(0);
    const std::size_t count = Arguments::count_of(box);
    Variant bytes = Variant::zeros<std::uint8_t>(4 * count);
    call(Read, world.get(), box.data(), bytes.items_to_write<std::uint8_t>().data(), count);
    return bytes;
}

Variant describe(World& world, Given given) {
    const std::uint32_t number = material_from(world, given[0]);
    const karst_material material = world.describe(number);
    const karst_finish finish = world.finish(number);
    return Variant::dictionary(
        {{"id", number},
         {"name", material.name},
         {"part", material.part},
         {"colors", Variant::packed<std::uint8_t>(
                        std::span(reinterpret_cast<const std::uint8_t*>(material.colors), 9))},
         {"emit", Vector3i{material.emit[0], material.emit[1], material.emit[2]}},
         {"gloss", finish.gloss},
         {"glow", finish.glow}});
}

Variant sky_at(World& world, Given given) {
    const karst_sky sky = world.sky(given[0].number());
    return Variant::dictionary({{"towards_sun", vector_of(sky.towards_sun)},
                                {"towards_light", vector_of(sky.towards_light)},
                                {"direct", vector_of(sky.direct)},
                                {"ambient", vector_of(sky.ambient)},
                                {"zenith", vector_of(sky.zenith)},
                                {"horizon", vector_of(sky.horizon)},
                                {"extinction", vector_of(sky.extinction)},
                                {"sea", vector_of(sky.sea)},
                                {"clouds", sky.clouds},
                                {"has_sky", sky.has_sky != 0}});
}

Variant spawn(World& world, Given given) {
    std::array<double, 2> look{};
    const karst_body body = world.spawn(&look);
    return Variant::dictionary(
        {{"feet", given.relative(body.feet)}, {"yaw", look[0]}, {"pitch", look[1]}});
}

Variant move_body(World& world, Given given) {
    Variant state = given[0];
    karst_body body{.rising = state.get("rising", 0).number(),
                    .unspent = state.get("unspent", 0).number(),
                    .flying = state.get("flying", false).as<bool>() ? 1 : 0,
                    .wants_jump = state.get("wants_jump", false).as<bool>() ? 1 : 0,
                    .width = state.get("width", 0).number(),
                    .height = state.get("height", 0).number()};
    std::ranges::copy(given.absolute(state.at("feet").as<Vector3>()), body.feet);
    const auto along = given[1].as<Vector2>();
    world.move(body, {along[0], along[1]}, given[2].int32(), given[3].number());
    state.set("feet", given.relative(body.feet));
    state.set("rising", body.rising);
    state.set("unspent", body.unspent);
    state.set("wants_jump", body.wants_jump != 0);
    state.set("grounded", body.grounded != 0);
    state.set("swimming", body.swimming != 0);
    return true;
}

Variant export_box(World& world, Given given) {
    return world.export_box(
        given[0].text(), given.box(1),
        {static_cast<std::uint32_t>(given[3].int32()), given[4].int32(), given[5].number(),
         given[6].int32(), given[7].number(), given[8].number()});
}

}  // namespace

const Calls<World>& query_calls() {
    static const Calls<World> calls = {
        {"warnings",
         [](World& world, Given) {
             Variant all = Variant::array();
             while (const auto warning = world.warning()) all.append(*warning);
             return all;
         }},
        {"material_count", [](World& world, Given) { return Variant(world.material_count()); }},
        {"find_material",
         [](World& world, Given given) { return Variant(material_from(world, given[0])); }},
        {"describe", describe},
        {"texture",
         [](World& world, Given given) {
             const std::int32_t size = given[2].int32();
             const auto pixels =
                 world.texture(material_from(world, given[0]), given[1].int32(), size);
             return image_of({pixels.data(), size, size});
         }},
        {"voxel",
         [](World& world, Given given) {
             return Variant(world.describe(world.at(given[0].as<Vector3i>())).name);
         }},
        {"read_materials", read_materials},
        {"read_densities", read_densities},
        {"read_stains", read_bytes<karst_read_stains>},
        {"read_light", read_bytes<karst_read_light>},
        {"columns", columns},
        {"column_grid", column_grid},
        {"biomes", [](World& world, Given) { return array_of(world.biomes()); }},
        {"fields", [](World& world, Given) { return array_of(world.fields()); }},
        {"field_points", field_points},
        {"field_grid", field_grid},
        {"sky", sky_at},
        {"ray",
         [](World& world, Given given) {
             return hit_of(world, world.ray(given.point(0), given.vector(1), given[2].number()));
         }},
        {"sweep",
         [](World& world, Given given) {
             return hit_of(world, world.sweep(given.point(0), given.vector(1), given.vector(2)));
         }},
        {"spawn", spawn},
        {"move_body", move_body},
        {"export", export_box},
        {"map", [](World& world,
                   Given given) { return image_of(world.map(given.box(0), given[2].int32())); }},
        {"slice",
         [](World& world, Given given) {
             return image_of(world.slice(given.box(0), given[2].int32()));
         }},
    };
    return calls;
}

}  // namespace karst::godot
