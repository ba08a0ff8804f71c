#include "recipe/recipe_looks.hpp"

#include <fmt/core.h>

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "core/color.hpp"
#include "core/text.hpp"
#include "recipe/recipe_shapes.hpp"

namespace karst {
namespace {

constexpr std::size_t max_texture_pixels = std::size_t{64} << 20;  ///< Of all textures together.

constexpr std::array<std::string_view, 4> shape_names = {"cube", "smooth", "liquid", "plant"};

class SurfaceReader {
public:
    explicit SurfaceReader(const PictureReader& read_picture) : read_picture_(read_picture) {}

    /// What `table` leaves out stays as it is in `surface`.
    Surface read(const TomlValue& table, Surface surface) {
        if (const auto color = table.find("color")) surface.color = read_color(*color);
        if (const auto accent = table.find("accent")) surface.accent = read_color(*accent);
        if (const auto pattern = table.find("pattern")) {
            surface.pattern =
                static_cast<Pattern>(pattern->choice({pattern_names.begin(), pattern_names.end()}));
            surface.picture = nullptr;
        }
        if (const auto texture = table.find("texture")) {
            surface.picture = picture(*texture);
            if (!table.find("color")) surface.color = average(*surface.picture);
        }
        if (const auto map = table.find("normal_map")) surface.normal_map = picture(*map);
        if (const auto map = table.find("roughness_map")) surface.roughness_map = picture(*map);
        if (const auto map = table.find("emission_map")) surface.emission_map = picture(*map);
        return surface;
    }

    Surface read_side(const TomlValue& material, std::string_view side, const Surface& base) {
        const auto table = material.find(side);
        if (!table) return base;
        table->allow_only({"color", "accent", "pattern", "texture", "normal_map", "roughness_map",
                           "emission_map"});
        return read(*table, base);
    }

private:
    std::shared_ptr<const Image> picture(const TomlValue& path) {
        std::shared_ptr<const Image>& image = pictures_[{path.where().file, path.text()}];
        if (image) return image;
        image = read_picture_(path);
        pixels_ += image->pixels.size();
        if (pixels_ > max_texture_pixels) {
            path.fail(fmt::format("the textures pass the limit of {} million pixels in all",
                                  max_texture_pixels >> 20),
                      "scale some of them down");
        }
        return image;
    }

    static Color average(const Image& image) {
        std::size_t r = 0, g = 0, b = 0, count = 0;
        for (const Color pixel : image.pixels) {
            if (pixel.a == 0) continue;
            r += pixel.r;
            g += pixel.g;
            b += pixel.b;
            ++count;
        }
        const auto mean = [&](std::size_t sum) {
            return static_cast<std::uint8_t>(sum / std::max<std::size_t>(count, 1));
        };
        return {mean(r), mean(g), mean(b)};
    }

    const PictureReader& read_picture_;
    std::map<std::pair<std::string, std::string>, std::shared_ptr<const Image>>
        pictures_;  ///< By recipe and path.
    std::size_t pixels_ = 0;
};

void check_name(const TomlValue& material, bool is_taken) {
    const std::string& name = material.key();
    const bool has_blank =
        std::ranges::any_of(name, [](unsigned char c) { return c <= ' ' || c == 0x7f; });
    if (name.empty() || name.size() > max_material_name_bytes || name[0] == '#' || has_blank) {
        material.fail(in_quotes(name) + " cannot name a material",
                      "use 1 to 64 characters, with no spaces and no # first");
    }
    if (is_taken) {
        material.fail("there is already a material " + in_quotes(name),
                      "choose another name; case is ignored, and air is built in");
    }
}

template <std::size_t Count>
std::array<std::uint8_t, Count> read_levels(const TomlValue& value, std::string_view usage) {
    const std::vector<TomlValue> items = value.items();
    if (items.size() != Count) {
        value.fail(fmt::format("{} needs {} levels", in_quotes(value.key()), Count),
                   fmt::format("write {}, each from 0 to 31", usage));
    }
    std::array<std::uint8_t, Count> levels{};
    for (std::size_t i = 0; i < Count; ++i)
        levels[i] = static_cast<std::uint8_t>(items[i].integer(0, 31));
    return levels;
}

/// What glows is taken for lava, and is slow unless the recipe says otherwise.
void read_flow(const TomlValue& table, MaterialInfo& info) {
    const auto spread = table.find("spread"), delay = table.find("delay");
    if (const auto& given = spread ? spread : delay; given && info.shape != Shape::liquid)
        given->fail("only a liquid flows", R"(add shape = "liquid", or leave this out)");
    info.spread = spread ? spread->integer(0, MaterialInfo::max_spread) : info.emits() ? 3 : 7;
    info.delay = delay ? delay->number(0.2, 10) : info.emits() ? 1 : 0.2;
}

void read_shape_of(const TomlValue& value, const ShapeReader& shapes, MaterialInfo& info) {
    const auto simple = static_cast<std::size_t>(
        std::ranges::find(shape_names, value.is_text() ? lower_case(value.text()) : "") -
        shape_names.begin());
    info.block = simple < shape_names.size()
                     ? nullptr
                     : shapes.read(value, {shape_names.begin(), shape_names.end()});
    info.shape = info.block ? Shape::boxes : static_cast<Shape>(simple);
}

/// `like` is the material that it takes what it leaves out from, if any.
MaterialInfo read_material(const TomlValue& entry, const MaterialInfo* like,
                           SurfaceReader& surfaces, const ShapeReader& shapes) {
    MaterialInfo info = like != nullptr ? *like : MaterialInfo();
    info.name = entry.key();
    if (const auto shape = entry.find("shape")) read_shape_of(*shape, shapes, info);
    const bool is_block = info.shape == Shape::cube || info.block;
    if (const auto emit = entry.find("emit"))
        info.emit = read_levels<3>(*emit, "[red, green, blue]");
    if (like == nullptr)
        info.top = info.side =
            info.bottom = {info.emits() ? color_of_light(info.emit) : Surface{}.color,
                           info.shape == Shape::plant         ? Pattern::blades
                           : is_block && entry.find("absorb") ? Pattern::pane
                                                              : Pattern::grain};
    info.top = surfaces.read_side(entry, "top", surfaces.read(entry, info.top));
    info.side = surfaces.read_side(entry, "side", surfaces.read(entry, info.side));
    info.bottom = surfaces.read_side(entry, "bottom", surfaces.read(entry, info.bottom));
    if (const auto gloss = entry.find("gloss"))
        info.gloss = static_cast<float>(gloss->number(0, 1));
    if (const auto glow = entry.find("glow")) info.glow = static_cast<float>(glow->number(0, 4));
    if (const auto relief = entry.find("relief"))
        info.relief = static_cast<float>(relief->number(0, 4));
    if (const auto drips = entry.find("drips")) info.drips = drips->boolean();
    if (const auto absorb = entry.find("absorb")) {
        info.absorb = read_levels<4>(*absorb, "[red, green, blue, sky]");
        if (info.shape == Shape::plant && std::ranges::max(*info.absorb) > 0)
            absorb->fail("a plant absorbs no light",
                         "leave it out, or make a cube with pattern = \"leaves\"");
    }
    if (const auto tinted = entry.find("tinted")) {
        info.tinted = tinted->boolean();
        if (info.tinted && !is_block && info.shape != Shape::plant)
            tinted->fail("only blocks and plants take a biome's tint", "leave it out");
    }
    if (const auto group = entry.find("group"))
        info.group = printable(group->text(), max_material_name_bytes);
    read_flow(entry, info);
    return info;
}

/// Whether the newest name and an earlier one are "a[...]" and a shaped block "a". A saved chunk
/// could not tell them apart.
bool is_taken_by_states(const std::string& name, const std::map<std::string, std::size_t>& places,
                        const std::vector<MaterialInfo>& infos) {
    const auto plain = places.find(std::string(split_states(name).first));
    if (plain != places.end() && plain->first != name && infos[plain->second].block) return true;
    const auto next = places.lower_bound(name + '[');
    return infos.back().block && next != places.end() && next->first.starts_with(name + '[');
}

static_assert(max_material_name_bytes + BlockShape::max_state_text_bytes <= UINT8_MAX,
              "a saved chunk gives the length of a name in one byte");

}  // namespace

Color read_color(const TomlValue& value) {
    const std::string text = value.text();
    const auto color = parse_color(text);
    if (!color)
        value.fail(in_quotes(text) + " is not a colour",
                   "write # and six hex digits, like \"#8a8078\"");
    return *color;
}

std::vector<MaterialInfo> read_material_list(const TomlValue& table,
                                             const PictureReader& read_picture,
                                             const std::optional<TomlValue>& shapes) {
    std::vector<MaterialInfo> infos;
    std::map<std::string, std::size_t> places;  // By name, in lower case.
    SurfaceReader surfaces(read_picture);
    const ShapeReader shape_reader(shapes);
    std::size_t variants = 0;
    for (const TomlValue& entry : table.entries()) {
        const std::string name = lower_case(entry.key());
        check_name(entry, name == "air" || places.contains(name));
        entry.allow_only({"shape",        "color",  "accent", "pattern",    "texture",
                          "top",          "side",   "bottom", "normal_map", "roughness_map",
                          "emission_map", "relief", "gloss",  "glow",       "drips",
                          "emit",         "absorb", "tinted", "spread",     "delay",
                          "like",         "group"});
        const MaterialInfo* like = nullptr;
        if (const auto other = entry.find("like")) {
            const auto found = places.find(lower_case(other->text()));
            if (found == places.end())
                other->fail("no material " + in_quotes(other->text()) + " comes before this one",
                            "define it further up");
            like = &infos[found->second];
        }
        infos.push_back(read_material(entry, like, surfaces, shape_reader));
        places[name] = infos.size() - 1;
        if (is_taken_by_states(name, places, infos))
            entry.fail("a material is named like a state of a shaped block",
                       "rename one of the two");
        if ((variants += infos.back().variants()) > MaterialTable::limit)
            entry.fail(
                fmt::format("there are more than the limit of {} materials", MaterialTable::limit),
                "merge some of them; each state of a shaped block counts as one");
    }
    return infos;
}

std::shared_ptr<const Image> refuse_picture(const TomlValue& path) {
    path.fail("only a recipe's material can have a texture",
              "give it a pattern, or define it in the recipe");
}

std::vector<MaterialInfo> read_additions(std::span<const MaterialText> texts,
                                         const MaterialTable& materials) {
    std::vector<MaterialInfo> infos;
    std::set<std::string> names;
    std::size_t total = materials.size();
    for (const auto& [name, definition] : texts) {
        if (materials.find(name) || !names.insert(lower_case(name)).second) continue;
        if (definition.size() > max_definition_bytes)
            throw InputError({},
                             fmt::format("the material {} takes more than the limit of {} bytes",
                                         in_quotes(name), max_definition_bytes),
                             "shorten it");
        const TomlFile file(toml_string(name) + " = " + definition, "");
        std::vector<MaterialInfo> one = read_material_list(file.root(), refuse_picture);
        if (one.size() != 1 || one[0].name != name)
            throw InputError({}, in_quotes(name) + " cannot name a material", "rename it");
        const auto is_clash = [&](const MaterialInfo& old) {
            const auto names_a_state = [](const MaterialInfo& a, const MaterialInfo& b) {
                return !a.block && b.block &&
                       lower_case(a.name).starts_with(lower_case(b.plain_name()) + '[');
            };
            return names_a_state(old, one[0]) || names_a_state(one[0], old);
        };
        if (std::ranges::any_of(materials, is_clash) || std::ranges::any_of(infos, is_clash))
            throw InputError({},
                             in_quotes(name) + " would share a name with a state of a shaped block",
                             "rename it");
        // Terrain has densities only if some material is smooth.
        if (one[0].shape == Shape::smooth && !materials.has_smooth())
            throw InputError(
                {},
                "the material " + in_quotes(name) + " is smooth, and this world has only blocks",
                "make it a cube, or define it in the recipe");
        if ((total += one[0].variants()) > MaterialTable::limit + 1)
            throw InputError(
                {},
                fmt::format("the world would have more than the limit of {} materials",
                            MaterialTable::limit),
                "use a model with fewer colours, or map its blocks to fewer materials");
        infos.push_back(std::move(one[0]));
    }
    return infos;
}

MaterialText text_of(const MaterialInfo& material) {
    if (material.shape == Shape::empty) return {material.name, "{}"};
    std::string keys =
        "shape = " + (material.block
                          ? material.block->design().source
                          : toml_string(shape_names[static_cast<std::size_t>(material.shape)]));
    for (int facing = 0; facing < 3; ++facing) {
        const Surface& surface = material.surface(facing);
        keys += fmt::format(
            R"(, {} = {{ color = "{}", pattern = "{}"{} }})",
            std::array{"top", "side", "bottom"}[facing], color_text(surface.color),
            pattern_names[static_cast<std::size_t>(surface.pattern)],
            surface.accent ? fmt::format(R"(, accent = "{}")", color_text(*surface.accent)) : "");
    }
    keys += fmt::format(", gloss = {}, glow = {}, emit = [{}], tinted = {}", material.gloss,
                        material.glow, fmt::join(material.emit, ", "), material.tinted);
    if (material.relief != 1) keys += fmt::format(", relief = {}", material.relief);
    if (material.drips) keys += ", drips = true";
    if (material.absorb) keys += fmt::format(", absorb = [{}]", fmt::join(*material.absorb, ", "));
    if (material.shape == Shape::liquid)
        keys += fmt::format(", spread = {}, delay = {}", material.spread, material.delay);
    if (!material.group.empty()) keys += ", group = " + toml_string(material.group);
    return {std::string(material.plain_name()), "{ " + keys + " }"};
}

MaterialText without_smoothness(MaterialText text) {
    constexpr std::string_view smooth = R"({ shape = "smooth")";
    if (text.definition.starts_with(smooth))
        text.definition.replace(0, smooth.size(), R"({ shape = "cube")");
    return text;
}

Atmosphere read_atmosphere(const TomlValue& table) {
    table.allow_only({"sky", "ambient", "fog", "fog_distance", "lamp", "day", "clouds", "mist",
                      "wind", "rain", "snow_line", "birds", "fireflies", "fish", "bats"});
    Atmosphere atmosphere;
    if (const auto sky = table.find("sky")) atmosphere.sky = sky->boolean();
    if (const auto ambient = table.find("ambient")) atmosphere.ambient = read_color(*ambient);
    if (const auto fog = table.find("fog")) atmosphere.fog = read_color(*fog);
    if (const auto distance = table.find("fog_distance"))
        atmosphere.fog_distance = distance->number(1, 1e6);
    if (const auto day = table.find("day")) {
        atmosphere.day = day->number(0, 1e6);
        if (atmosphere.day > 0 && atmosphere.day < 1)
            day->fail("a day takes a second at least",
                      "give its length in seconds, or 0 to stop the sun");
    }
    for (const auto& [key, part] : {std::pair{"clouds", &atmosphere.clouds},
                                    {"mist", &atmosphere.mist},
                                    {"wind", &atmosphere.wind},
                                    {"birds", &atmosphere.life.birds},
                                    {"fireflies", &atmosphere.life.fireflies},
                                    {"fish", &atmosphere.life.fish},
                                    {"bats", &atmosphere.life.bats}}) {
        if (const auto value = table.find(key)) *part = value->number(0, 1);
    }
    if (const auto rain = table.find("rain")) {
        const std::vector<TomlValue> hours = rain->items();
        if (!hours.empty() && hours.size() != 2)
            rain->fail("'rain' needs two hours",
                       "write [from, until], such as [14, 15.5], or [] for none");
        if (!hours.empty()) atmosphere.rain = {hours[0].number(0, 24), hours[1].number(0, 24)};
    }
    if (const auto line = table.find("snow_line")) atmosphere.snow_line = line->number(-1e10, 1e10);
    const auto lamp = table.find("lamp");
    atmosphere.lamp = lamp ? lamp->boolean() : !atmosphere.sky;
    return atmosphere;
}

}  // namespace karst
