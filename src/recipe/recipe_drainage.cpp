#include "recipe/recipe_drainage.hpp"

#include "core/text.hpp"
#include "recipe/recipe_structures.hpp"
#include "recipe/recipe_terrain.hpp"
#include "voxel/random.hpp"

namespace karst {
namespace {

constexpr std::size_t max_beds = 32;

constexpr auto land_fields = std::to_array<std::pair<const char*, LandPart>>({
    {"land_height", LandPart::height},
    {"land_slope", LandPart::slope},
    {"land_north", LandPart::north},
    {"land_wetness", LandPart::wetness},
    {"river_rise", LandPart::rise},
    {"river_distance", LandPart::distance},
    {"river_edge", LandPart::shore},
});

Beds read_beds(const TomlValue& table) {
    std::vector<Beds::Bed> beds;
    double total = 0;
    for (const TomlValue& bed : list_in(table, "beds", max_beds)) {
        const std::vector<TomlValue> parts = bed.items();
        if (parts.size() != 2)
            bed.fail("a bed needs a thickness and a steepness", "write beds = [[20, 4], [30, 1]]");
        beds.push_back({parts[0].number(1, 1000), parts[1].number(0.1, 10)});
        if ((total += beds.back().thickness) > DrainageSettings::thickest_beds)
            bed.fail("the beds are thicker than the limit of 1000 m in all",
                     "list fewer: they repeat");
    }
    return Beds(beds);
}

}  // namespace

DrainageReader::DrainageReader(TomlValue table, std::optional<double> sea, Compiler& compiler,
                               Recipe& recipe)
    : table_(std::move(table)),
      sea_(sea),
      compiler_(compiler),
      recipe_(recipe),
      tape_(recipe.tape) {
    table_.allow_only({"liquid", "base", "uplift", "summit", "sinks", "spacing", "talus", "source",
                       "width", "plains", "lakes", "beds", "seed"});
    const auto define = [&](const std::string& name, std::function<NodeId(NodeId)> node) {
        if (compiler.is_defined(name))
            table_.fail("[drainage] gives the field " + in_quotes(name) + ", and so does [fields]",
                        "rename the one under [fields]");
        compiler.define(name, {"0", table_.where()}, std::move(node));
    };
    for (const auto& [name, part] : land_fields)
        define(name, [this, its_part = part](NodeId) { return land(its_part); });
    define("conduits", [this](NodeId) { return cave(CavePart::depth); });
    define("conduit_level", [this](NodeId) { return cave(CavePart::level); });
    compiler.define(
        "with_rivers",
        {1, "height", [this](std::span<const NodeId> args) { return with_rivers(args[0]); }},
        table_.where());
}

DrainageSettings DrainageReader::read_settings() {
    const auto flat = [&](const TomlValue& value) {
        return checked_flat(tape_, value, compiler_.compile(formula_of(value)));
    };
    const auto formula = [&](std::string_view key, double otherwise) {
        const auto value = table_.find(key);
        return value ? flat(*value) : tape_.constant(otherwise);
    };
    const auto number = [&](std::string_view key, double low, double high, double otherwise) {
        const auto value = table_.find(key);
        return value ? value->number(low, high) : otherwise;
    };
    DrainageSettings settings;
    settings.base =
        flat(table_.require("base", R"x(base = "60 + 200 * perlin(x / 12000, z / 12000)")x"));
    settings.uplift = formula("uplift", 0.5);
    settings.summit = formula("summit", DrainageSettings::height_limit);
    settings.sinks = formula("sinks", 0);
    settings.tape = tape_;
    const auto seed = table_.find("seed"), spacing = table_.find("spacing");
    settings.seed =
        derive_seed(static_cast<std::uint64_t>(recipe_.source.seed),
                    (std::uint64_t{4} << 40) + (seed ? seed->integer(0, 1'000'000'000) : 0));
    if (spacing)
        settings.spacing =
            spacing->integer(DrainageSettings::min_spacing, DrainageSettings::max_spacing);
    settings.talus = number("talus", 0.1, 4, settings.talus);
    settings.source = 1e4 * number("source", 1, 1000, settings.source / 1e4);
    settings.width = number("width", 1, 40, settings.width);
    settings.plains = number("plains", 0, 400, settings.plains);
    settings.lakes = number("lakes", 0, 1, settings.lakes);
    settings.sea = std::clamp(sea_.value_or(settings.sea), settings.sea, -settings.sea);
    settings.beds = read_beds(table_);
    return settings;
}

const std::shared_ptr<const Drainage>& DrainageReader::drainage() {
    if (recipe_.drainage) return recipe_.drainage;
    is_reading_ = true;
    recipe_.drainage = std::make_shared<const Drainage>(read_settings());
    is_reading_ = false;
    return recipe_.drainage;
}

NodeId DrainageReader::land(LandPart part) {
    if (!land_.contains(part)) {
        const NodeId node =
            tape_.look_up(land_table(drainage(), part), Tape::x, Tape::zero, Tape::z);
        land_[part] = node;
    }
    return land_[part];
}

NodeId DrainageReader::cave(CavePart part) {
    if (!cave_.contains(part)) {
        const bool has_caves = drainage()->settings().sinks != Tape::zero;
        cave_[part] = tape_.look_up(cave_table(has_caves ? drainage() : nullptr, part), Tape::x,
                                    Tape::y, Tape::z);
    }
    return cave_[part];
}

NodeId DrainageReader::with_rivers(NodeId height) {
    if (is_reading_)
        table_.fail("a formula of [drainage] calls with_rivers, which needs its result",
                    "leave that call out");
    if (!ground_) ground_ = land_table(drainage(), LandPart::ground);
    return tape_.look_up(ground_, Tape::x, height, Tape::z);
}

bool DrainageReader::has_conduits(NodeId carved) const {
    const auto depth = cave_.find(CavePart::depth);
    return depth != cave_.end() && std::ranges::binary_search(tape_.needs(carved), depth->second);
}

NodeId DrainageReader::spare_beds(NodeId carved) {
    if (carved == Tape::zero || !ground_) return carved;
    const NodeId aside = tape_.apply(Op::sub, land(LandPart::shore), tape_.constant(2.5)),
                 lining =
                     tape_.apply(Op::sub, with_rivers(land(LandPart::height)), tape_.constant(4));
    NodeId free = tape_.apply(Op::max, aside, tape_.apply(Op::sub, lining, Tape::y));
    if (has_conduits(carved)) free = tape_.apply(Op::max, free, cave(CavePart::depth));
    return tape_.apply(Op::min, carved, free);
}

void DrainageReader::add_waters() {
    const TomlValue name = table_.require("liquid", R"(liquid = "water")");
    Waters waters{recipe_.materials.require(name.text(), name.where())};
    if (!recipe_.materials.is_liquid(waters.material))
        name.fail("rivers cannot be of that material", R"(name one with shape = "liquid")");
    if (!ground_)
        table_.fail("the terrain has no beds for these rivers",
                    "write density = \"with_rivers(land_height) - y\" under [terrain]");
    const auto apply = [&](Op op, NodeId a, NodeId b, NodeId c = Tape::zero) {
        return tape_.apply(op, a, b, c);
    };
    const NodeId nowhere = tape_.constant(-no_height);
    waters.river = land(LandPart::level);
    waters.shore = land(LandPart::shore);
    // A river does not fill a cave that passes under it.
    const NodeId is_shallow =
        apply(Op::less, apply(Op::sub, waters.river, tape_.constant(2)), Tape::y);
    const NodeId is_open = apply(Op::less_equal, recipe_.density, Tape::zero);
    const NodeId above =
        apply(Op::select, apply(Op::max, is_shallow, is_open), waters.river, nowhere);
    // Conduits that nothing carves hold no water.
    const bool has_caves = has_conduits(recipe_.carved);
    const NodeId below = has_caves ? cave(CavePart::level) : nowhere;
    // Rivers run on along the sea's bed, where the flood takes their place.
    const NodeId is_sea =
        sea_ ? apply(Op::select, apply(Op::less, Tape::y, tape_.constant(*sea_)),
                     apply(Op::less, Tape::zero, recipe_.sea.value().where), Tape::zero)
             : Tape::zero;
    waters.level = apply(Op::select, is_sea, nowhere, apply(Op::max, above, below));
    waters.fills = apply(Op::less, apply(Op::sub, Tape::y, tape_.constant(0.5)), waters.level);
    const NodeId is_below = apply(Op::less, above, below);
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const NodeId on_top = land(axis == 0 ? LandPart::current_x : LandPart::current_z);
        const NodeId either =
            has_caves ? apply(Op::select, is_below,
                              cave(axis == 0 ? CavePart::current_x : CavePart::current_z), on_top)
                      : on_top;
        waters.current[axis] = apply(Op::select, is_sea, Tape::zero, either);
    }
    recipe_.waters = waters;
}

}  // namespace karst
