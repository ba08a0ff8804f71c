#include "recipe/recipe_terrain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "field/compiler.hpp"
#include "recipe/material_condition.hpp"
#include "recipe/recipe_drainage.hpp"
#include "recipe/recipe_looks.hpp"
#include "recipe/recipe_scatter.hpp"
#include "recipe/recipe_sites.hpp"
#include "recipe/recipe_structures.hpp"
#include "recipe/recipe_tables.hpp"
#include "recipe/unused_names.hpp"
#include "voxel/random.hpp"

namespace karst {

Formula formula_of(const TomlValue& value) {
    if (value.is_number())
        return {fmt::format("{}", value.number(-largest_value, largest_value)), value.where()};
    if (!value.is_text()) {
        if (value.key() == "drop")
            value.fail("drop is under a [heading]",
                       "move it to the top of the file, beside extends");
        value.fail(in_quotes(value.key()) + " must be a number or a formula",
                   "write a number, or a formula in \"quotes\"");
    }
    // A string of many lines may drop its first line break, so count back from its end.
    Formula formula{value.text(), value.where()};
    const auto breaks = static_cast<int>(std::ranges::count(formula.text, '\n'));
    formula.where.line = std::max(formula.where.line, value.last_line() - breaks);
    return formula;
}

NodeId checked_flat(const Tape& tape, const TomlValue& value, NodeId node) {
    if ((tape[node].axes & on_y) != 0)
        value.fail(
            fmt::format("the {} depends on y", value.key() == "where" ? "condition" : value.key()),
            "use only x and z: it holds for a whole column");
    return node;
}

namespace {

class TerrainReader {
public:
    TerrainReader(Compiler& compiler, Recipe& recipe)
        : recipe_(recipe), tape_(recipe.tape), compiler_(compiler) {}

    void read(const TomlValue& root, RecipeFiles& files) {
        read_tables(root, files, compiler_);

        const TomlValue terrain =
            root.require("terrain", "a [terrain] table with a density and a material");

        if (const auto table = root.find("drainage")) {
            const auto flood = terrain.find("flood");
            drainage_.emplace(
                *table,
                flood ? std::optional(height(flood->require("y", "y = -1")) + 1.0) : std::nullopt,
                compiler_, recipe_);
        }
        read_biomes(list_in(root, "biomes", Recipe::max_biomes));
        read_terrain(terrain);
        for (const TomlValue& flood : list_in(root, "floods", Recipe::max_floods)) {
            flood.allow_only({"name", "y", "material", "where"});
            recipe_.floods.push_back(read_flood(flood));
        }
        if (recipe_.sea) recipe_.floods.push_back(*recipe_.sea);
        if (drainage_) drainage_->add_waters();
        for (const TomlValue& layer : list_in(root, "layers", Recipe::max_layers))
            read_layer(layer);
        for (const TomlValue& region : list_in(root, "regions", Recipe::max_regions))
            read_region(region);
        for (const TomlValue& lode : list_in(root, "lodes", Recipe::max_lodes)) read_lode(lode);
        const StructureReader structures(root, files, recipe_);
        for (const TomlValue& scatter : list_in(root, "scatter", Recipe::max_scatters)) {
            read_scatter(scatter, structures);
            count_materials(scatter);
        }
        for (const TomlValue& rooms : list_in(root, "rooms", Recipe::max_rooms)) {
            add_rooms(rooms, structures.read_rooms(rooms, own_seed(rooms)));
            count_materials(rooms);
        }
        read_sites(root, structures);
        for (const TomlValue& stain : list_in(root, "stains", Recipe::max_stains))
            read_stain(stain);
        for (const TomlValue& treasure_kind : list_in(root, "treasure", Recipe::max_treasure_kinds))
            read_treasure_kind(treasure_kind);
        if (const auto hunt = root.find("hunt")) {
            hunt->allow_only({"goal"});
            recipe_.goal = hunt->require("goal", "goal = 10").integer(1, 1'000'000);
        }
        if (const auto spawn = root.find("spawn")) read_spawn(*spawn);
        warn_of_unused(root, "fields", "field", compiler_.used_fields(), recipe_);
        warn_of_unused(root, "heightmaps", "heightmap", compiler_.used_functions(), recipe_);
        warn_of_unused(root, "surveys", "survey", compiler_.used_functions(), recipe_);
        warn_of_unused(root, "prefabs", "prefab", structures.used(), recipe_);
        warn_of_misspelt_materials(root, used_materials(recipe_), recipe_);
        recipe_.fields = compiler_.compile_fields();
    }

private:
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
    NodeId at_or_below(std::int32_t y) {
        return tape_.apply(Op::less, Tape::y, tape_.constant(y + 1.0));
    }

    NodeId positive(NodeId value) { return tape_.apply(Op::less, Tape::zero, value); }
    /// Salts beyond any that a formula can give keep these apart from every other noise. A table
    /// with a name keeps its seed when others come and go.
    [[nodiscard]] std::uint64_t seed_of(const TomlValue& table,
                                        std::uint64_t salt_if_unnamed) const {
        const auto name = table.find("name");
        std::uint64_t seed = derive_seed(static_cast<std::uint64_t>(recipe_.source.seed),
                                         name ? std::uint64_t{3} << 40 : salt_if_unnamed);
        for (const char c : name ? table.key() + name->text() : "")
            seed = derive_seed(seed, static_cast<unsigned char>(c));
        return seed;
    }
    /// Of a lode, a scatter or a set of rooms.
    std::uint64_t own_seed(const TomlValue& table) {
        constexpr std::uint64_t first = std::uint64_t{1} << 40;
        const auto given = table.find("seed");
        const std::uint64_t position = given || !table.find("name") ? seeds_taken_++ : 0;
        return given ? derive_seed(static_cast<std::uint64_t>(recipe_.source.seed),
                                   first + given->integer(0, 1'000'000'000))
                     : seed_of(table, first + position);
    }

    NodeId compile_flat(const TomlValue& value) {
        return checked_flat(tape_, value, compile(value));
    }

    /// Each takes its part of what those before it have left, and becomes a field.
    void read_biomes(const std::vector<TomlValue>& tables) {
        std::vector<Formula> earlier;
        for (const TomlValue& table : tables) {
            table.allow_only({"name", "where", "color", "tint"});
            const TomlValue name = table.require("name", R"(name = "desert")");
            if (compiler_.is_defined(name.text()))
                name.fail("there is already a field " + in_quotes(name.text()),
                          "rename one of the two");
            const auto where = table.find("where"), tint = table.find("tint");
            compiler_.define(
                name.text(), where ? formula_of(*where) : Formula{"1", name.where()},
                [this, earlier, value = where.value_or(name)](NodeId part) {
                    NodeId left = tape_.constant(1);
                    for (const Formula& other : earlier)
                        left = tape_.apply(Op::sub, left, compiler_.compile(other));
                    part = tape_.apply(
                        Op::min, tape_.apply(Op::max, checked_flat(tape_, value, part), Tape::zero),
                        tape_.constant(1));
                    return tape_.apply(Op::mul, part, tape_.apply(Op::max, left, Tape::zero));
                });
            if (!where && &table != &tables.back() && !is_in_preset(table.where()))
                recipe_.warnings.push_back(
                    {table.where(),
                     fmt::format(
                         "the biome {} has no `where`, so it leaves nothing for those after it",
                         in_quotes(name.text())),
                     R"(add where = "FORMULA", or put it last)"});
            earlier.push_back({name.text(), name.where()});
            recipe_.biomes.push_back({name.text(), Tape::zero,
                                      read_color(table.require("color", R"(color = "#d9c27a")")),
                                      tint ? std::optional(read_color(*tint)) : std::nullopt});
        }
        for (std::size_t i = 0; i < earlier.size(); ++i)
            recipe_.biomes[i].share = compiler_.compile(earlier[i]);
    }

    [[nodiscard]] FillLevel read_level(const TomlValue& table, bool is_flood) const {
        const char* what = is_flood ? "flood" : "floor";
        const FillLevel level{height(table.require("y", "y = -64")), material_in(table)};
        if (level.y > recipe_.top.value_or(world_limit))
            table.fail(fmt::format("the {} is above the top", what), "lower it, or raise the top");
        if (recipe_.materials.is_liquid(level.material) != is_flood) {
            table.fail(fmt::format("the {} cannot be of that material", what),
                       "a flood needs shape = \"liquid\", and a floor any other");
        }
        return level;
    }
    Flood read_flood(const TomlValue& table) {
        const NodeId where = condition_in(table);
        const FillLevel level = read_level(table, true);
        return {level.y, level.material, where};
    }
    /// Its `where`, which holds everywhere if it is left out.
    NodeId condition_in(const TomlValue& table) {
        const auto where = table.find("where");
        return where ? compile(*where) : tape_.constant(1);
    }

    void read_sites(const TomlValue& root, const StructureReader& structures) {
        const std::vector<TomlValue> places = list_in(root, "places", Recipe::max_places);
        for (const TomlValue& table : places)
            recipe_.places.push_back(read_place(table, structures, recipe_.materials));
        if (!places.empty()) count_materials(places.back());
        for (const TomlValue& table : list_in(root, "settlements", Recipe::max_settlements)) {
            Settlement settlement = read_settlement(table, structures, recipe_.materials);
            const auto where = table.find("where");
            settlement.where = where ? compile_flat(*where) : tape_.constant(1);
            settlement.seed = own_seed(table);
            recipe_.settlements.push_back(std::move(settlement));
            count_materials(table);
        }
    }

    /// Narrows the scatter to the ground that is of those materials.
    void keep_on(const TomlValue& names, Scatter& scatter) {
        std::vector<Material> bearers;
        for (const TomlValue& name : names.items()) {
            bearers.push_back(material(name));
            if (!recipe_.materials.is_full(bearers.back()))
                name.fail("only solid ground bears a scatter", "name cubes and smooth materials");
        }
        if (bearers.empty())
            names.fail("the list of materials is empty", "name one at least, or leave this out");
        const NodeId beyond = tape_.apply(
            Op::add, Tape::y, tape_.constant(scatter.shape == Scatter::Shape::hanging ? 1 : -1));
        const NodeId is_borne = tape_.substitute(made_of(recipe_, bearers), Tape::y, beyond);
        scatter.where = scatter.where ? only_where(positive(*scatter.where), is_borne) : is_borne;
        if (tape_.size() > Compiler::max_nodes)
            names.fail(fmt::format("the formulas need more than the limit of {} operations",
                                   Compiler::max_nodes),
                       "make the layers thinner, or use `where` in place of this");
    }

    void read_terrain(const TomlValue& table) {
        if (const auto seed = table.find("seed"))
            seed->fail("the seed is under [terrain]",
                       "move it to the top of the file, above every [heading]");
        table.allow_only({"density", "threshold", "material", "top", "carve", "floor", "flood"});
        recipe_.density = compile(table.require("density", "density = \"10 - y\""));
        if (const auto threshold = table.find("threshold"))
            recipe_.density = tape_.apply(Op::sub, recipe_.density, compile(*threshold));
        recipe_.solid = recipe_.density;
        recipe_.material = material_in(table);
        if (const auto top = table.find("top")) {
            recipe_.top = height(*top);
            recipe_.solid = only_where(at_or_below(height(*top)), recipe_.solid);
        }
        if (const auto carve = table.find("carve")) recipe_.carved = compile(*carve);
        if (drainage_) recipe_.carved = drainage_->spare_beds(recipe_.carved);
        if (const auto floor = table.find("floor")) {
            floor->allow_only({"y", "material"});
            recipe_.floor = read_level(*floor, false);
        }
        if (const auto flood = table.find("flood")) {
            flood->allow_only({"y", "material", "where"});
            recipe_.sea = read_flood(*flood);
        }
        recipe_.ground =
            tape_.apply(Op::select, positive(recipe_.carved), Tape::zero, recipe_.solid);
        if (recipe_.floor)
            recipe_.ground = tape_.apply(Op::max, at_or_below(recipe_.floor->y), recipe_.ground);
    }

    [[nodiscard]] std::vector<Material> hosts_in(const TomlValue& table) const {
        const auto names = table.find("in");
        if (!names) return {recipe_.material};
        std::vector<Material> hosts;
        for (const TomlValue& name : names->items()) {
            hosts.push_back(material(name));
            if (hosts.back() == Material::air)
                name.fail("nothing can lie in air", "name solid materials");
        }
        return hosts;
    }

    void read_region(const TomlValue& table) {
        table.allow_only({"name", "material", "in", "where"});
        recipe_.lodes.push_back({material_in(table), hosts_in(table),
                                 compile(table.require("where", "where = \"y < 0\""))});
    }

    void read_scatter(const TomlValue& table, const StructureReader& structures) {
        table.allow_only({"name", "seed", "shape", "material", "prefab", "spacing", "chance",
                          "where", "length", "radius", "sink", "voxels", "on"});
        const auto chance = table.find("chance");
        const TomlValue shape =
            table.require("shape", R"(shape = "standing", or "hanging" or "column")");
        Scatter scatter{
            .shape = static_cast<Scatter::Shape>(shape.choice({"hanging", "standing", "column"})),
            .spacing = table.require("spacing", "spacing = 4").integer(1, 1024),
            .chance = chance ? compile_flat(*chance) : tape_.constant(1),
            .seed = own_seed(table)};
        if (const auto where = table.find("where")) scatter.where = compile(*where);
        if (const auto names = table.find("on")) keep_on(*names, scatter);
        if (const auto name = table.find("name")) scatter.name = name->text();
        if (const auto voxels = table.find("voxels")) scatter.has_voxels = voxels->boolean();
        read_scattered(table, structures, recipe_.materials, scatter);
        if (!scatter.is_cover()) recipe_.planted.push_back(scatter);
        if (scatter.has_voxels) recipe_.scatters.push_back(std::move(scatter));
    }

    void add_rooms(const TomlValue& table, Rooms rooms) {
        const std::string span =
            fmt::format("these rooms reach from y = {} to {}", rooms.lowest(), rooms.highest());
        if (recipe_.floor && rooms.lowest() <= recipe_.floor->y)
            table.fail(span + ", into the terrain's floor", "raise their y, or lower the floor");
        if (recipe_.top && rooms.highest() > *recipe_.top)
            table.fail(span + ", past the terrain's top", "lower their y, or raise the top");
        for (const Rooms& other : recipe_.rooms) {
            if (rooms.lowest() <= other.highest() && other.lowest() <= rooms.highest())
                table.fail(span + ", and would wall in earlier ones",
                           "give them another y, or make them a style of the earlier ones");
        }
        rooms.where = condition_in(table);
        recipe_.rooms.push_back(std::move(rooms));
    }

    /// Refuses the table if it has brought the terrain's materials past their limit.
    void count_materials(const TomlValue& table) const {
        if (used_materials(recipe_).size() > Recipe::max_terrain_materials)
            table.fail(fmt::format("the terrain is made of more than the limit of {} materials",
                                   Recipe::max_terrain_materials),
                       "use fewer in prefabs and rooms");
    }

    void read_stain(const TomlValue& table) {
        table.allow_only({"name", "color", "strength", "in", "where"});
        const auto strength = table.find("strength");
        Staining staining{
            read_color(table.require("color", "color = \"#3f5a2a\"")),
            static_cast<int>((strength ? strength->number(0, 1) : 1) * 256),
            {},
            compile(table.require("where", "where = \"perlin(x / 8, y / 8, z / 8) > 0.3\""))};
        for (std::size_t i = 0; i < recipe_.materials.size() && !table.find("in"); ++i) {
            if (recipe_.materials.is_full(static_cast<Material>(i)))
                staining.hosts.push_back(static_cast<Material>(i));
        }
        for (const TomlValue& name : list_in(table, "in", MaterialTable::limit)) {
            staining.hosts.push_back(material(name));
            if (!recipe_.materials.is_full(staining.hosts.back()))
                name.fail("only solid materials take a stain", "name cubes and smooth ones");
        }
        std::ranges::sort(staining.hosts);
        recipe_.stains.push_back(std::move(staining));
    }

    void read_treasure_kind(const TomlValue& table) {
        table.allow_only({"name", "color", "spacing", "chance", "buried", "where"});
        // A seed apart from the terrain's, so that a new scatter or lode moves no treasure.
        TreasureKind treasure_kind{
            .where = condition_in(table),
            .seed = seed_of(table, (std::uint64_t{2} << 40) + recipe_.treasure_kinds.size())};
        if (const auto color = table.find("color")) treasure_kind.color = read_color(*color);
        if (const auto spacing = table.find("spacing"))
            treasure_kind.spacing =
                spacing->integer(TreasureKind::min_spacing, TreasureKind::max_spacing);
        if (const auto chance = table.find("chance")) treasure_kind.chance = chance->number(0, 1);
        if (const auto buried = table.find("buried")) {
            // The recipe counts the solid voxels that lie over it.
            const int cover = buried->integer(0, TreasureKind::max_buried);
            treasure_kind.buried = cover == 0 ? 0 : cover + 1;
        }
        recipe_.treasure_kinds.push_back(treasure_kind);
    }

    void read_spawn(const TomlValue& table) {
        table.allow_only({"where", "at", "look", "flying"});
        const auto look = table.find("look"), flying = table.find("flying");
        if (!table.find("at") && !look && !flying) {
            recipe_.spawn =
                compile_flat(table.require("where", R"(where = "ground > 2", or at = [0, 10, 0])"));
            return;
        }
        if (const auto where = table.find("where"))
            compile_flat(*where);  // `at` wins, as over a base's.
        Start start{table.require("at", "at = [0, 10, 0]").point(world_limit),
                    {},
                    flying && flying->boolean()};
        if (look) {
            const std::vector<TomlValue> angles = look->items();
            if (angles.size() != 2)
                look->fail("look needs two numbers", "write [yaw, pitch], in degrees");
            start.look = {angles[0].number(-360, 360), angles[1].number(-90, 90)};
        }
        recipe_.start = start;
    }

    void read_layer(const TomlValue& table) {
        table.allow_only({"name", "material", "depth", "where"});
        recipe_.layers.push_back({material_in(table),
                                  table.require("depth", "depth = 3").integer(1, Layer::max_depth),
                                  condition_in(table)});
    }

    void read_lode(const TomlValue& table) {
        table.allow_only(
            {"name", "seed", "material", "in", "scale", "threshold", "min_y", "max_y", "where"});
        Lode lode{material_in(table), hosts_in(table), Tape::zero};
        lode.scale = table.require("scale", "scale = 12").number(0.5, 1e6);
        const NodeId scale = tape_.constant(lode.scale);
        const auto scaled = [&](NodeId axis) { return tape_.apply(Op::div, axis, scale); };
        const Noise noise{.seed = own_seed(table)};
        const NodeId value = tape_.noise(noise, scaled(Tape::x), scaled(Tape::y), scaled(Tape::z));
        lode.where =
            tape_.apply(Op::less, compile(table.require("threshold", "threshold = 0.5")), value);

        const auto low = table.find("min_y"), high = table.find("max_y");
        if (low && high && height(*low) > height(*high))
            low->fail("min_y is above max_y", "swap them");
        if (low)
            lode.where = only_where(tape_.apply(Op::less, tape_.constant(height(*low)), Tape::y),
                                    lode.where);
        if (high) lode.where = only_where(at_or_below(height(*high)), lode.where);
        if (const auto where = table.find("where")) {
            lode.where = only_where(positive(compile(*where)), lode.where);
        }
        recipe_.lodes.push_back(std::move(lode));
    }

    Recipe& recipe_;
    Tape& tape_;
    Compiler& compiler_;
    std::optional<DrainageReader> drainage_;
    std::uint64_t seeds_taken_ = 0;
};

}  // namespace

void read_terrain(const TomlValue& root, RecipeFiles& files, Compiler& compiler, Recipe& recipe) {
    for (Warning& warning : misspelt_tables(root)) recipe.warnings.push_back(std::move(warning));
    try {
        TerrainReader(compiler, recipe).read(root, files);
    } catch (const InputError& error) {
        throw with_base_name(root, error);
    }
}

}  // namespace karst
