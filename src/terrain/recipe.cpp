#include "terrain/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "core/coords.hpp"
#include "core/embedded.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "field/compiler.hpp"
#include "terrain/recipe_materials.hpp"

namespace karst {

std::span<const EmbeddedFile> embedded_presets();

namespace {

constexpr std::size_t max_asset_bytes = std::size_t{32} << 20;

Formula formula_of(const TomlValue& value) {
    if (value.is_number())
        return {fmt::format("{}", value.number(-largest_value, largest_value)), value.where()};
    if (!value.is_text()) {
        value.fail(in_quotes(value.key()) + " must be a number or a formula",
                   "write a number, or a formula in \"quotes\"");
    }
    // A string of many lines may drop its first line break, so count back from its end.
    Formula formula{value.text(), value.where()};
    const auto breaks = static_cast<int>(std::ranges::count(formula.text, '\n'));
    formula.where.line = std::max(formula.where.line, value.last_line() - breaks);
    return formula;
}

/// Reads what shapes the ground into a recipe that has its seed and materials.
class TerrainReader {
public:
    explicit TerrainReader(Recipe& recipe)
        : recipe_(recipe),
          tape_(recipe.tape),
          compiler_(recipe.tape, static_cast<std::uint64_t>(recipe.source.seed)) {}

    void read(const TomlValue& root) {
        if (const auto fields = root.find("fields")) {
            for (const TomlValue& field : fields->entries())
                compiler_.define(field.key(), formula_of(field));
        }
        read_terrain(root.require("terrain", "a [terrain] table with a density and a material"));
        for (const TomlValue& layer : list(root, "layers", Recipe::max_layers)) read_layer(layer);
        for (const TomlValue& lode : list(root, "lodes", Recipe::max_lodes)) read_lode(lode);
        compiler_.check_fields();
    }

private:
    static std::vector<TomlValue> list(const TomlValue& root, std::string_view key,
                                       std::size_t limit) {
        const auto value = root.find(key);
        if (!value) return {};
        std::vector<TomlValue> items = value->items();
        if (items.size() > limit)
            items[limit].fail(fmt::format("there are more than the limit of {} {}", limit, key),
                              "merge some of them");
        return items;
    }
    NodeId compile(const TomlValue& value) { return compiler_.compile(formula_of(value)); }
    [[nodiscard]] Material material(const TomlValue& name) const {
        return recipe_.materials.require(name.text(), name.where());
    }
    [[nodiscard]] Material material_in(const TomlValue& table) const {
        return material(table.require("material", "material = \"NAME\""));
    }
    static std::int32_t height(const TomlValue& value) {
        return value.integer(-world_limit, world_limit);
    }

    /// The cheap test comes first, so that bounds can drop the other.
    NodeId only_where(NodeId gate, NodeId condition) {
        return tape_.apply(Op::select, gate, condition, Tape::zero);
    }
    NodeId at_or_below(const TomlValue& y) {
        return tape_.apply(Op::less, Tape::y, tape_.constant(height(y) + 1.0));
    }

    void read_terrain(const TomlValue& table) {
        table.allow_only({"density", "threshold", "material", "top", "carve", "floor"});
        const NodeId density = compile(table.require("density", "density = \"10 - y\""));
        const auto threshold = table.find("threshold");
        recipe_.solid =
            tape_.apply(Op::less, threshold ? compile(*threshold) : Tape::zero, density);
        recipe_.material = material_in(table);
        const auto top = table.find("top");
        if (top) recipe_.solid = only_where(at_or_below(*top), recipe_.solid);
        if (const auto carve = table.find("carve")) recipe_.carved = compile(*carve);
        if (const auto floor = table.find("floor")) {
            floor->allow_only({"y", "material"});
            recipe_.floor = Floor{height(floor->require("y", "y = -64")), material_in(*floor)};
            if (top && height(*top) < recipe_.floor->y)
                floor->fail("the floor is above the top", "lower the floor, or raise the top");
        }
    }

    void read_layer(const TomlValue& table) {
        table.allow_only({"material", "depth", "where"});
        const auto where = table.find("where");
        recipe_.layers.push_back({material_in(table),
                                  table.require("depth", "depth = 3").integer(1, Layer::max_depth),
                                  where ? compile(*where) : tape_.constant(1)});
    }

    void read_lode(const TomlValue& table) {
        table.allow_only({"material", "in", "scale", "threshold", "min_y", "max_y", "where"});
        Lode lode{material_in(table), {recipe_.material}, Tape::zero};
        if (const auto hosts = table.find("in")) {
            lode.hosts.clear();
            for (const TomlValue& host : hosts->items()) {
                lode.hosts.push_back(material(host));
                if (lode.hosts.back() == Material::air)
                    host.fail("a lode cannot lie in air", "name solid materials");
            }
        }
        const NodeId scale = tape_.constant(table.require("scale", "scale = 12").number(0.5, 1e6));
        const auto scaled = [&](NodeId axis) { return tape_.apply(Op::div, axis, scale); };
        // Salts beyond any that a formula can give keep lodes apart from every other noise.
        const Noise noise{.seed = derive_seed(static_cast<std::uint64_t>(recipe_.source.seed),
                                              (std::uint64_t{1} << 40) + recipe_.lodes.size())};
        const NodeId value = tape_.noise(noise, scaled(Tape::x), scaled(Tape::y), scaled(Tape::z));
        lode.where =
            tape_.apply(Op::less, compile(table.require("threshold", "threshold = 0.5")), value);

        const auto low = table.find("min_y"), high = table.find("max_y");
        if (low && high && height(*low) > height(*high))
            low->fail("min_y is above max_y", "swap them");
        if (low)
            lode.where = only_where(tape_.apply(Op::less, tape_.constant(height(*low)), Tape::y),
                                    lode.where);
        if (high) lode.where = only_where(at_or_below(*high), lode.where);
        if (const auto where = table.find("where")) {
            lode.where = only_where(tape_.apply(Op::less, Tape::zero, compile(*where)), lode.where);
        }
        recipe_.lodes.push_back(std::move(lode));
    }

    Recipe& recipe_;
    Tape& tape_;
    Compiler compiler_;
};

/// With no `folder`, the source must hold every asset already.
Recipe compile(WorldSource source, std::optional<std::int64_t> seed,
               const std::optional<Path>& folder) {
    Recipe recipe{.source = std::move(source)};
    const TomlFile file(recipe.source.recipe, recipe.source.name);
    const TomlValue root = file.root();
    root.allow_only({"seed", "materials", "fields", "terrain", "layers", "lodes"});
    using Limits = std::numeric_limits<std::int64_t>;
    const auto own_seed = root.find("seed");
    recipe.source.seed =
        seed.value_or(own_seed ? own_seed->long_integer(Limits::min(), Limits::max()) : 0);

    const auto read_asset = [&](const TomlValue& value) -> std::string_view {
        const std::string path = value.text();
        auto& assets = recipe.source.assets;
        if (assets.contains(path)) return assets[path];
        if (!folder)
            value.fail(in_quotes(path) + " is missing from the world",
                       "restore the world from a backup");
        try {
            return assets[path] = read_file(*folder / path, max_asset_bytes);
        } catch (const InputError& error) {
            value.fail(in_quotes(path) + ": " + error.cause(),
                       error.remedy() + "; paths start at the recipe's folder");
        }
    };
    if (const auto materials = root.find("materials"))
        recipe.materials = read_materials(*materials, read_asset);
    TerrainReader(recipe).read(root);
    return recipe;
}

}  // namespace

Recipe compile_recipe(WorldSource source) {
    const std::int64_t seed = source.seed;
    return compile(std::move(source), seed, std::nullopt);
}

Recipe read_recipe(std::string name, std::string text, const Path& folder,
                   std::optional<std::int64_t> seed) {
    return compile({.name = std::move(name),
                    .recipe = std::move(text),
                    .generator_version = generator_version},
                   seed, folder);
}

Recipe load_recipe(const std::string& name, std::optional<std::int64_t> seed) {
    for (const EmbeddedFile& preset : embedded_presets()) {
        if (preset.name == name) return read_recipe(name, std::string(preset.bytes), {}, seed);
    }
    const Path path = name;
    std::error_code ignored;
    if (!path.has_extension() && !path.has_parent_path() &&
        !std::filesystem::exists(path, ignored)) {
        throw InputError({}, "unknown preset " + in_quotes(name),
                         suggest(name, preset_names()) + ", or give a file's path");
    }
    return read_recipe(name, read_file(path, Recipe::max_bytes), path.parent_path(), seed);
}

std::vector<std::string_view> preset_names() {
    std::vector<std::string_view> names;
    for (const EmbeddedFile& preset : embedded_presets()) names.push_back(preset.name);
    return names;
}

bool is_preset(std::string_view name) { return std::ranges::count(preset_names(), name) > 0; }

}  // namespace karst
