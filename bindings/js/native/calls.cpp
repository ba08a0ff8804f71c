// The C API as one function of JavaScript's: call(name, arguments). src/calls.ts has the type of
// each. A worker has one world, and the paths here are of its own files, in memory.
#include <emscripten/bind.h>

#include <map>

#include "records.hpp"

namespace karst::js {
namespace {

std::optional<World> opened;

karst_options options_of(const val& options) {
    const bool has_seed = !options["seed"].isUndefined();
    return {.seed = has_seed ? options["seed"].as<std::int64_t>() : 0,
            .flags = (has_seed ? KARST_USE_SEED : 0U) |
                     flag(options, "mergeFaces", KARST_MERGE_FACES) |
                     flag(options, "recordEdits", KARST_RECORD_EDITS)};
}

void open_text(const val& recipe, const val& files, const val& options) {
    std::vector<std::pair<std::string, std::vector<std::uint8_t>>> contents;
    for (const val& file : emscripten::vecFromJSArray<val>(files))
        contents.emplace_back(text(file[0], "files"), vector_of<std::uint8_t>(file[1], "files"));
    std::vector<karst_file> listed;
    listed.reserve(contents.size());
    for (const auto& [path, bytes] : contents)
        listed.push_back({path.c_str(), bytes.data(), bytes.size()});
    opened = World::from_memory(text(recipe, "recipe"), listed, options_of(options));
}

std::string import_world(const val& path, const val& output, const val& given) {
    const karst_options seeded = options_of(given);
    const std::string encoding = text(!given["encoding"] ? val("") : given["encoding"], "encoding");
    karst_import_options options{.seed = seeded.seed,
                                 .flags = (seeded.flags & KARST_USE_SEED) |
                                          flag(given, "smooth", KARST_SMOOTH_GROUND) |
                                          flag(given, "bigEndian", KARST_BIG_ENDIAN),
                                 .encoding = encoding.empty() ? nullptr : encoding.c_str(),
                                 .spacing = option(given, "spacing"),
                                 .height = option(given, "height"),
                                 .exaggerate = option(given, "exaggerate")};
    if (!given["size"].isUndefined()) read_into(options.size, given["size"], "size");
    return import_file(text(path, "name"), text(output, "output"), options);
}

std::uint32_t material_of(const val& material) {
    return material.isString() ? opened->material(text(material, "material"))
                               : number<std::uint32_t>(material, "material");
}

/// For so many samples. Karst's own limit of 2^30 is more than a worker's memory holds.
template <class T>
std::vector<T> room_for(double count) {
    if (count > 0x1p27)
        throw Failure(KARST_BAD_INPUT,
                      "that is more than the limit of 2^27 samples\n  fix: ask for it in parts");
    return std::vector<T>(static_cast<std::size_t>(std::max(count, 0.0)));
}

template <class T, int Channels = 1>
val read_box(karst_status (*read)(karst_world*, const std::int32_t*, T*, std::size_t, karst_error*),
             const val& corners) {
    const Box box = box_of(corners);
    double count = 1;
    for (int axis = 0; axis < 3; ++axis) count *= std::abs(1.0 * box[axis + 3] - box[axis]) + 1;
    auto values = room_for<std::array<T, Channels>>(count);
    karst::call(read, opened->get(), box.data(), values.data()->data(), values.size());
    return array_of(values.data()->data(), values.size() * Channels);
}

karst_view view_from(const val& view) {
    return {option(view, "meshes"), option(view, "horizon"), option(view, "colliders"),
            option(view, "instances")};
}

karst_brush brush_of(const val& given) {
    const bool has_color = !given["color"].isUndefined(), has_plane = !given["plane"].isUndefined();
    karst_brush brush{
        .tool = choice(given["tool"], "tool",
                       {"blocks", "dig", "add", "smooth", "flatten", "paint", "stain", "blast"}),
        .flags = flag(given, "boxy", KARST_BOXY) | (has_color ? 0U : KARST_WASH),
        .radius = number(given["radius"], "radius"),
        .plane_normal = {0, 1, 0}};
    if (brush.tool == KARST_TOOL_BLOCKS || brush.tool == KARST_TOOL_ADD ||
        brush.tool == KARST_TOOL_PAINT)
        brush.material = material_of(given["material"]);
    read_into(brush.centre, given["centre"], "centre");
    read_into(brush.plane_point, has_plane ? given["plane"]["point"] : given["centre"], "point");
    if (has_plane) read_into(brush.plane_normal, given["plane"]["normal"], "normal");
    if (has_color) read_into(brush.rgb, given["color"], "color");
    return brush;
}

val move_body(const val& given, const val& along, const val& seconds, const val& options) {
    karst_body body{.rising = option(given, "rising"),
                    .unspent = option(given, "unspent"),
                    .flying = !given["flying"] ? 0 : 1,
                    .wants_jump = !given["wantsJump"] ? 0 : 1,
                    .width = option(given, "width"),
                    .height = option(given, "height")};
    read_into(body.feet, given["feet"], "feet");
    opened->move(body, numbers<double, 2>(along, "along"),
                 flag(options, "sprint", KARST_SPRINT) | flag(options, "jump", KARST_JUMP) |
                     flag(options, "descend", KARST_DESCEND),
                 number(seconds, "seconds"));
    return record_of(body);
}

val columns(const val& origin, const val& step, const val& sides) {
    const auto size = numbers<std::int32_t, 2>(sides, "size");
    auto found = room_for<karst_column>(1.0 * size[0] * size[1]);
    opened->column_grid(numbers<double, 2>(origin, "origin"),
                        {number(step, "step"), number(step, "step")}, size, found);
    const std::span<const karst_column> all = found;
    return object_of("heights", column(all, &karst_column::height), "water",
                     column(all, &karst_column::water), "materials",
                     column<std::uint16_t>(all, &karst_column::material), "biomes",
                     column(all, &karst_column::biome));
}

val noise(const val& kind, const val& sides, const val& options) {
    const bool is_flat = !sides || sides["length"] == val(2);
    const auto triple = [&](const val& values, const char* name, auto middle) {
        using T = decltype(middle);
        if (!is_flat) return numbers<T>(values, name);
        const auto [x, z] = numbers<T, 2>(values, name);
        return std::array<T, 3>{x, middle, z};
    };
    const Cell size = triple(sides, "size", std::int32_t{1});
    const Point first =
        options["origin"].isUndefined() ? Point{} : triple(options["origin"], "origin", 0.0);
    const double scale = option(options, "scale", 50.0);
    if (!(scale >= 1e-20 && scale <= 1e20)) refuse("scale", "from 1e-20 to 1e20");
    auto values = room_for<float>(1.0 * size[0] * size[1] * size[2]);
    // Each coordinate is worked out as a recipe would, for the same bits.
    std::array<std::vector<double>, 3> axes;
    for (int axis = 0; axis < 3; ++axis) {
        if (size[axis] < 1) refuse("size", "1 or more on each axis");
        axes[axis] = room_for<double>(size[axis]);
        for (int i = 0; i < size[axis]; ++i) axes[axis][i] = (first[axis] + 0.5 + i) / scale;
    }
    noise_axes({options_of(options).seed, choice(kind, "kind", {"perlin", "simplex", "cellular"}),
                is_flat ? 2 : 3, option(options, "octaves", 1), !options["ridged"] ? 0 : 1,
                option(options, "lacunarity", 2.0), option(options, "gain", 0.5)},
               axes[0], axes[1], axes[2], values);
    return array_of(values);
}

/// With x fastest, then z, then y.
template <class T>
karst_array array_from(const std::vector<T>& samples, std::int32_t type, const val& sides) {
    const Cell size = numbers<std::int32_t>(sides, "size");
    api::detail::check_size(samples.size(), size);
    constexpr std::int64_t bytes = sizeof(T);
    return {samples.data(),
            type,
            {size[0], size[1], size[2]},
            {bytes, bytes * size[0] * size[2], bytes * size[0]}};
}

val count_of(std::int64_t count) { return val(static_cast<double>(count)); }
val bytes_of(std::span<const std::byte> bytes) {
    return array_of(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

/// One of the functions below, which takes a `val` for each argument and returns anything or
/// nothing.
class Call {
public:
    template <class Function>
    Call(Function function) : Call(+function, 0) {}  // NOLINT(google-explicit-constructor)
    val operator()(const val& arguments) const { return run_(arguments); }

private:
    template <class Result, class... Arguments>
    Call(Result (*function)(Arguments...), int /*tag*/)
        : run_([function](const val& all) {
              const auto run = [&]<std::size_t... I>(std::index_sequence<I...>) {
                  return function(all[I]...);
              };
              if constexpr (std::is_void_v<Result>)
                  return run(std::index_sequence_for<Arguments...>()), val::undefined();
              else
                  return val(run(std::index_sequence_for<Arguments...>()));
          }) {}

    std::function<val(const val&)> run_;
};

using In = const val&;

const std::map<std::string, Call>& calls() {
    static const std::map<std::string, Call> all = {
        {"open",
         [](In name, In options) { opened.emplace(text(name, "name"), options_of(options)); }},
        {"openText", open_text},
        {"importFile", import_world},
        {"warning", [] { return opened ? val(opened->warning().value_or("")) : val(""); }},
        {"command", [](In line) { return opened->command(text(line, "command")); }},
        {"lightGlsl", [] { return std::string(karst_light_glsl()); }},
        {"materialCount", [] { return opened->material_count(); }},
        {"describe",
         [](In material) {
             const karst_material about = opened->describe(material_of(material));
             return object_of("name", std::string(about.name), "part", about.part, "emit",
                              about.emit, "colors",
                              list_of(about.colors, [](const auto& rgb) { return list_of(rgb); }));
         }},
        {"texture",
         [](In material, In facing, In size) {
             return array_of(opened->texture(material_of(material),
                                             choice(facing, "facing", {"top", "side", "bottom"}),
                                             number<int>(size, "size")));
         }},
        {"sky", [](In hour) { return record_of(opened->sky(number(hour, "hour"))); }},

        {"addViewer",
         [](In eye, In view) { return opened->add_view(numbers(eye, "eye"), view_from(view)); }},
        {"setView",
         [](In id, In view) {
             opened->set_view(number<std::uint32_t>(id, "viewer"), view_from(view));
         }},
        {"moveViewer",
         [](In id, In eye, In forward) {
             opened->move_viewer(number<std::uint32_t>(id, "viewer"), numbers(eye, "eye"),
                                 numbers(forward, "forward"));
         }},
        {"removeViewer", [](In id) { opened->remove_viewer(number<std::uint32_t>(id, "viewer")); }},
        {"poll", [] { return record_of(opened->poll_all()); }},
        {"wait", [](In seconds) { return opened->wait(number(seconds, "seconds")); }},
        {"isReady",
         [](In box, In kind) {
             return opened->is_ready(box_of(box),
                                     choice(kind, "kind", {"meshes", "colliders", "instances"}));
         }},

        {"read", [](In box) { return read_box(karst_read, box); }},
        {"densities", [](In box) { return read_box(karst_read_densities, box); }},
        {"stains", [](In box) { return read_box<std::uint8_t, 4>(karst_read_stains, box); }},
        {"light", [](In box) { return read_box<std::uint8_t, 4>(karst_read_light, box); }},
        {"write",
         [](In box, In materials, In densities) {
             return count_of(opened->write(
                 box_of(box), vector_of<std::uint16_t>(materials, "materials"),
                 !densities ? std::vector<float>() : vector_of<float>(densities, "densities")));
         }},
        {"fill",
         [](In box, In material) {
             return count_of(opened->fill(box_of(box), material_of(material)));
         }},
        {"sphere",
         [](In centre, In radius, In material) {
             return count_of(opened->sphere(numbers(centre, "centre"), number(radius, "radius"),
                                            material_of(material)));
         }},
        {"brush", [](In brush) { return count_of(opened->use_brush(brush_of(brush))); }},
        {"paste",
         [](In path, In corner) {
             return count_of(
                 opened->paste(text(path, "name"), numbers<std::int32_t>(corner, "corner")));
         }},
        {"beginStroke", [] { opened->begin_stroke(); }},
        {"endStroke", [] { opened->end_stroke(); }},
        {"undo", [] { return count_of(opened->undo()); }},
        {"redo", [] { return count_of(opened->redo()); }},
        {"tick", [](In seconds) { opened->tick(number(seconds, "seconds")); }},

        {"takeEdits", [] { return bytes_of(opened->take_edits()); }},
        {"snapshot", [] { return bytes_of(opened->snapshot()); }},
        {"applyEdits",
         [](In edits) {
             const auto bytes = vector_of<std::uint8_t>(edits, "edits");
             return count_of(opened->apply_edits(std::as_bytes(std::span(bytes))));
         }},
        {"loadSnapshot",
         [](In snapshot) {
             const auto bytes = vector_of<std::uint8_t>(snapshot, "snapshot");
             return count_of(opened->load_snapshot(std::as_bytes(std::span(bytes))));
         }},

        {"biomes", [] { return list_of(opened->biomes()); }},
        {"fields", [] { return list_of(opened->fields()); }},
        {"columns", columns},
        {"field",
         [](In name, In points) {
             const auto places = vector_of<double>(points, "points");
             if (places.size() % 3 != 0) refuse("points", "three numbers for each place");
             return array_of(opened->field_points(
                 text(name, "name"),
                 {reinterpret_cast<const Point*>(places.data()), places.size() / 3}));
         }},

        {"ray",
         [](In origin, In direction, In reach) {
             return record_of(opened->ray(numbers(origin, "origin"),
                                          numbers(direction, "direction"), number(reach, "reach")));
         }},
        {"sweep",
         [](In centre, In size, In motion) {
             return record_of(opened->sweep(numbers(centre, "centre"), numbers(size, "size"),
                                            numbers(motion, "motion")));
         }},
        {"spawn",
         [] {
             std::array<double, 2> look{};
             const karst_body body = opened->spawn(&look);
             return object_of("body", record_of(body), "yaw", look[0], "pitch", look[1]);
         }},
        {"move", move_body},

        {"export",
         [](In path, In box, In options) {
             opened->export_box(
                 text(path, "format"), box_of(box),
                 {.flags = flag(options, "light", KARST_BAKE_LIGHT) |
                           flag(options, "local", KARST_LOCAL) |
                           flag(options, "surface", KARST_SURFACE) |
                           flag(options, "compress", KARST_COMPRESS) |
                           flag(options, "print", KARST_PRINT) | flag(options, "cast", KARST_CAST) |
                           flag(options, "liquids", KARST_PRINT_LIQUIDS),
                  .simplify = option(options, "simplify"),
                  .triangles = option<std::int32_t>(options, "triangles"),
                  .fit = option(options, "fit"),
                  .nozzle = option(options, "nozzle")});
         }},
        {"map",
         [](In box, In scale) {
             return record_of(opened->map(box_of(box), number<std::int32_t>(scale, "scale")));
         }},
        {"slice",
         [](In box, In axis) {
             return record_of(opened->slice(box_of(box), choice(axis, "axis", {"x", "y", "z"})));
         }},

        {"noise", noise},
        {"marchingCubes",
         [](In volume, In size, In options) {
             const auto samples = vector_of<float>(volume, "volume");
             return record_of(
                 Mesher().isosurface(array_from(samples, KARST_FLOAT32, size),
                                     {.level = option(options, "level"),
                                      .flags = flag(options, "insideBelow", KARST_INSIDE_BELOW)}));
         }},
        {"meshBlocks",
         [](In labels, In size) {
             const auto voxels = vector_of<std::uint16_t>(labels, "labels");
             Mesher mesher;
             const void* found = nullptr;
             const karst_surface surface =
                 mesher.cubes(array_from(voxels, KARST_UINT16, size), {}, &found);
             val record = record_of(surface);
             record.set("labels", array_of(static_cast<const std::uint16_t*>(found),
                                           surface.index_count / 3));
             return record;
         }},
    };
    return all;
}

/// Gives {value}, or {status, message}.
val call_by_name(const std::string& name, const val& arguments) {
    try {
        return object_of("value", calls().at(name)(arguments));
    } catch (const Failure& failure) {
        return object_of("status", failure.status, "message", std::string(failure.what()));
    } catch (const std::bad_alloc&) {
        return object_of("status", int{KARST_OUT_OF_MEMORY}, "message",
                         std::string("out of memory\n  fix: ask for a smaller box or view"));
    }
}

}  // namespace

EMSCRIPTEN_BINDINGS(karst) { emscripten::function("call", call_by_name); }

}  // namespace karst::js
