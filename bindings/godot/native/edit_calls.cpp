// The calls that change a world, or save it.
#include "calls.hpp"

namespace karst::godot {
namespace {

using Given = const Arguments&;

std::array<std::uint8_t, 3> rgb_of(const Variant& number) {
    const auto rgb = number.as<std::int64_t>();
    return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
            static_cast<std::uint8_t>(rgb)};
}

Variant bytes_of(std::span<const std::byte> bytes) {
    return Variant::packed<std::uint8_t>(
        std::span(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()));
}

Variant use_brush(World& world, Given given) {
    karst_brush brush{.tool = given[0].int32(),
                      .flags = static_cast<std::uint32_t>(given[1].int32()),
                      .radius = given[3].number(),
                      .material = material_from(world, given[4])};
    std::ranges::copy(given.point(2), brush.centre);
    std::ranges::copy(rgb_of(given[5]), brush.rgb);
    std::ranges::copy(given.point(6), brush.plane_point);
    std::ranges::copy(given.vector(7), brush.plane_normal);
    return world.use_brush(brush);
}

Variant write(World& world, Given given) {
    const Variant numbers = given[2], densities = given[3];
    std::vector<std::uint16_t> materials;
    for (const std::int32_t number : numbers.items<std::int32_t>()) {
        if (number < -1 || number >= KARST_KEEP)
            refuse("there is no material " + std::to_string(number),
                   "use find_material, or KEEP to leave a voxel alone");
        materials.push_back(static_cast<std::uint16_t>(number));
    }
    return world.write(given.box(0), materials, densities.items<float>());
}

template <void (World::*Act)()>
Variant act(World& world, Given /*given*/) {
    (world.*Act)();
    return true;
}

template <std::int64_t (World::*Apply)(std::span<const std::byte>)>
Variant apply(World& world, Given given) {
    const Variant bytes = given[0];
    return (world.*Apply)(std::as_bytes(bytes.items<std::uint8_t>()));
}

}  // namespace

const Calls<World>& edit_calls() {
    static const Calls<World> calls = {
        {"run", [](World& world, Given given) { return Variant(world.command(given[0].text())); }},
        {"save", act<&World::save>},
        {"fill",
         [](World& world, Given given) {
             return Variant(world.fill(given.box(0), material_from(world, given[2])));
         }},
        {"sphere",
         [](World& world, Given given) {
             return Variant(
                 world.sphere(given.point(0), given[1].number(), material_from(world, given[2])));
         }},
        {"paste",
         [](World& world, Given given) {
             return Variant(world.paste(given[0].text(), given[1].as<Vector3i>()));
         }},
        {"write", write},
        {"brush", use_brush},
        {"begin_stroke", act<&World::begin_stroke>},
        {"end_stroke", act<&World::end_stroke>},
        {"undo", [](World& world, Given) { return Variant(world.undo()); }},
        {"redo", [](World& world, Given) { return Variant(world.redo()); }},
        {"tick",
         [](World& world, Given given) {
             world.tick(given[0].number());
             return Variant(true);
         }},
        {"take_edits", [](World& world, Given) { return bytes_of(world.take_edits()); }},
        {"snapshot", [](World& world, Given) { return bytes_of(world.snapshot()); }},
        {"apply_edits", apply<&World::apply_edits>},
        {"load_snapshot", apply<&World::load_snapshot>},
    };
    return calls;
}

}  // namespace karst::godot
