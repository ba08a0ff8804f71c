#include "recipe/recipe_structures.hpp"

#include <fmt/core.h>

#include <set>

#include "core/text.hpp"
#include "formats/model.hpp"
#include "recipe/recipe_looks.hpp"

namespace karst {
namespace {

constexpr std::size_t max_styles = 64, max_furnishings = 32, max_choices = 64;

int integer_in(const TomlValue& table, std::string_view key, int low, int high, int otherwise) {
    const auto value = table.find(key);
    return value ? value->integer(low, high) : otherwise;
}

double chance_in(const TomlValue& table, std::string_view key, double otherwise) {
    const auto value = table.find(key);
    return value ? value->number(0, 1) : otherwise;
}

/// The rows of a layer, with no blanks in them.
std::vector<std::string> rows_of(const TomlValue& layer) {
    std::vector<std::string> rows;
    const std::string text = layer.text();
    for (const std::string_view line : split(text, "\n/")) {
        std::string row(line);
        std::erase_if(row, [](char c) { return c == ' ' || c == '\t'; });
        if (!row.empty()) rows.push_back(std::move(row));
    }
    return rows;
}

/// It is cropped to what is not air. `blocks` is made for the first model that needs it.
Prefab import_prefab(const TomlValue& table, RecipeFiles& files, Recipe& recipe,
                     std::optional<BlockTable>& blocks) {
    table.allow_only({"file", "stretch"});
    const TomlValue file = table.require("file", "");
    // The recipe keeps it.
    const Model& model =
        *files.import_once(file, fmt::format("model {}", files.generator()),
                           [&](std::string_view bytes, const std::string& name) {
                               return read_model(bytes, name,
                                                 files.generator() == 1 ? ModelRules::generator_1
                                                                        : ModelRules::current);
                           });
    if (!blocks &&
        std::ranges::any_of(model.palette, &std::string::empty, &MaterialText::definition))
        blocks.emplace(files.kept_blocks()).add(recipe.blocks);
    const Translation translation =
        (blocks ? *blocks : recipe.blocks).translate(model, recipe.materials);
    try {
        for (MaterialInfo& info : read_additions(translation.lacking, recipe.materials))
            recipe.materials.add(std::move(info));
    } catch (const InputError& error) {
        file.fail(error.cause(), error.remedy());
    }
    auto materials = translation.materials_in(recipe.materials);
    if (model.is_exact)
        std::ranges::replace(materials, std::optional(Material::air), std::optional<Material>());
    VoxelBox box = VoxelBox::nothing();
    for (const ChunkPos pos : model.voxels.filled()) {
        model.voxels.box().clipped(voxels_of(pos)).for_each([&](VoxelPos p) {
            if (materials[model.voxels.at(p)].value_or(Material::air) != Material::air)
                box = box.joined({p, p});
        });
        if (std::max({box.size(0), box.size(1), box.size(2)}) > Prefab::max_side)
            file.fail(fmt::format("the model passes a prefab's limit of {} voxels a side",
                                  Prefab::max_side),
                      "make it smaller, or place it with the paste command");
    }
    if (box.empty()) file.fail("the model is empty", "check that it is the right file");
    Prefab prefab{box.moved(-box.min).max.moved(1, 1, 1)};
    box.for_each([&](VoxelPos p) { prefab.voxels.push_back(materials[model.voxels.at(p)]); });
    return prefab;
}

}  // namespace

std::array<int, 2> range_in(const TomlValue& table, std::string_view key, int low, int high,
                            std::array<int, 2> otherwise, std::string_view limited_by) {
    const auto value = table.find(key);
    if (!value) return {std::clamp(otherwise[0], low, high), std::clamp(otherwise[1], low, high)};
    const std::vector<TomlValue> ends = value->items();
    if (ends.empty() || ends.size() > 2)
        value->fail(in_quotes(key) + " needs one or two numbers", "write [least, most]");
    const std::array range = {ends.front().integer(1, 1024), ends.back().integer(1, 1024)};
    if (std::min(range[0], range[1]) < low || std::max(range[0], range[1]) > high)
        value->fail(fmt::format("{} must be from {} to {} here", in_quotes(key), low, high),
                    fmt::format("keep within that, or change {}", limited_by));
    if (range[0] > range[1]) value->fail("the least is more than the most", "swap them");
    return range;
}

std::vector<TomlValue> list_in(const TomlValue& table, std::string_view key, std::size_t limit) {
    const auto value = table.find(key);
    if (!value) return {};
    std::vector<TomlValue> items = value->items();
    if (items.size() > limit)
        items[limit].fail(fmt::format("there are more than the limit of {} {}", limit, key),
                          "merge some of them");
    std::set<std::string> names;
    for (const TomlValue& item : items) {
        const auto name = item.is_table() ? item.find("name") : std::nullopt;
        if (name && !names.insert(name->text()).second)
            name->fail(fmt::format("two {} are named {}", key, in_quotes(name->text())),
                       "rename one");
    }
    return items;
}

StructureReader::StructureReader(const TomlValue& root, RecipeFiles& files, Recipe& recipe)
    : materials_(recipe.materials), prefabs_(recipe.prefabs) {
    const auto prefabs = root.find("prefabs");
    if (!prefabs) return;
    std::optional<BlockTable> blocks;
    for (const TomlValue& entry : prefabs->entries()) {
        Prefab prefab =
            entry.find("file") ? import_prefab(entry, files, recipe, blocks) : read_prefab(entry);
        if (const auto stretch = entry.find("stretch"))
            prefab.stretch = stretch->integer(1, prefab.size.y) - 1;
        prefab.name = entry.key();
        prefab.settle(recipe.materials);
        prefabs_[entry.key()] = std::make_shared<const Prefab>(std::move(prefab));
    }
}

Prefab StructureReader::read_prefab(const TomlValue& table) const {
    table.allow_only({"key", "layers", "stretch", "file"});
    std::map<char, std::optional<Material>> key = {{'.', std::nullopt}};
    for (const TomlValue& entry : table.require("key", R"(key = { s = "stone" })").entries()) {
        const std::string& sign = entry.key();
        if (sign.size() != 1 || sign[0] <= ' ' || sign == "." || sign == "/")
            entry.fail(in_quotes(sign) + " cannot stand for a material",
                       "use one ASCII letter, digit or sign, other than . and /");
        key[sign[0]] = material(entry);
    }
    const TomlValue all = table.require("layers", R"(layers = ["ss / ss", "s. / .."])");
    Prefab prefab{.size = {}};
    for (const TomlValue& layer : all.items()) {
        const std::vector<std::string> rows = rows_of(layer);
        if (rows.empty())
            layer.fail("this layer has no rows", "write . where the prefab leaves a voxel alone");
        if (++prefab.size.y > Prefab::max_side ||
            std::max(rows.size(), rows[0].size()) > Prefab::max_side)
            layer.fail(
                fmt::format("the prefab passes the limit of {} voxels a side", Prefab::max_side),
                "split it into parts");
        if (prefab.size.y == 1)
            prefab.size = {static_cast<int>(rows[0].size()), 1, static_cast<int>(rows.size())};
        for (const std::string& row : rows) {
            for (const char sign : row) {
                if (!key.contains(sign))
                    layer.fail(
                        fmt::format("the row {} has a sign that is not in the key", in_quotes(row)),
                        "add it to the key, or write . to leave a voxel alone");
                prefab.voxels.push_back(key[sign]);
            }
            if (std::ssize(rows) != prefab.size.z || std::ssize(row) != prefab.size.x)
                layer.fail(
                    fmt::format("this layer is not {} rows of {} like the first row and layer",
                                prefab.size.z, prefab.size.x),
                    "fill it out with .");
        }
    }
    if (prefab.size.y == 0) all.fail("the prefab has no layers", "list them from the bottom up");

    return prefab;
}

std::shared_ptr<const Prefab> StructureReader::prefab_in(const TomlValue& table) const {
    const auto name = table.find("prefab");
    if (!name)
        return std::make_shared<const Prefab>(
            Prefab{.voxels = {material(
                       table.require("material", R"(material = "NAME", or prefab = "NAME")"))}});
    if (table.find("material"))
        name->fail("there is both a prefab and a material", "leave one of them out");
    return prefab_named(*name);
}

std::shared_ptr<const Prefab> StructureReader::prefab_named(const TomlValue& name) const {
    const auto found = prefabs_.find(name.text());
    if (found != prefabs_.end()) {
        used_.insert(found->first);
        return found->second;
    }
    std::vector<std::string_view> names;
    for (const auto& known : prefabs_) names.emplace_back(known.first);
    name.fail(
        "unknown prefab " + in_quotes(name.text()),
        (names.empty() ? "" : suggest(name.text(), names) + ", or ") + "define it under [prefabs]");
}

Furnishing StructureReader::read_furnishing(const TomlValue& table) const {
    table.allow_only({"prefab", "material", "on", "spacing", "chance", "height", "sink"});
    using On = Furnishing::On;
    Furnishing what{prefab_in(table),
                    static_cast<On>(table.require("on", R"(on = "floor")")
                                        .choice({"floor", "ceiling", "wall", "corner", "centre"})),
                    integer_in(table, "spacing", 1, 1024, 1),
                    chance_in(table, "chance", 1),
                    integer_in(table, "height", 0, 64, 0),
                    integer_in(table, "sink", 0, Furnishing::max_sink, 0)};
    if (const auto height = table.find("height"); height && what.on != On::wall)
        height->fail("only what is on a wall has a height",
                     R"(leave it out, or write on = "wall")");
    const VoxelPos size = what.prefab->size;
    if ((what.on == On::wall && size.z - what.sink > 1) ||
        (what.on == On::corner && size.x * size.z > 1)) {
        table.fail(
            "this prefab stands more than one voxel out from the wall, and could bar the way",
            R"(make it thinner, sink it into the wall, or write on = "floor")");
    }
    return what;
}

RoomStyle StructureReader::read_style(const TomlValue& table) const {
    table.allow_only({"weight", "wall", "floor", "ceiling", "scatter"});
    const auto choices = [&](std::string_view key, std::vector<Material> otherwise) {
        if (table.find(key)) otherwise.clear();
        for (const TomlValue& name : list_in(table, key, max_choices)) {
            otherwise.push_back(material(name));
            if (!materials_.is_full(otherwise.back()))
                name.fail("a room is lined with solid materials, and " + in_quotes(name.text()) +
                              " is not one",
                          "name a cube or a smooth one");
        }
        if (otherwise.empty())
            table.fail(fmt::format("the style has no {} material", key),
                       fmt::format(R"(add {} = "NAME")", key));
        return otherwise;
    };
    RoomStyle style{.weight = integer_in(table, "weight", 1, 1000, 1), .wall = choices("wall", {})};
    style.floor = choices("floor", style.wall);
    style.ceiling = choices("ceiling", style.wall);
    for (const TomlValue& item : list_in(table, "scatter", max_furnishings))
        style.furnishings.push_back(read_furnishing(item));
    return style;
}

Rooms StructureReader::read_rooms(const TomlValue& table, std::uint64_t seed) const {
    table.allow_only({"name", "seed", "where", "y", "levels", "storey", "cell", "size", "height",
                      "corridor_width", "corridor_height", "loops", "stairs", "styles"});
    Rooms rooms{.seed = seed};
    constexpr int deepest = 1 << 15;  // More than all levels together.
    rooms.y = integer_in(table, "y", deepest - world_limit, world_limit - deepest, rooms.y);
    rooms.levels = integer_in(table, "levels", 1, 256, rooms.levels);
    rooms.storey = integer_in(table, "storey", 6, 64, rooms.storey);
    rooms.cell = integer_in(table, "cell", 16, 128, rooms.cell);
    rooms.corridor_width = integer_in(table, "corridor_width", 1, 4, rooms.corridor_width);
    // A ceiling and the floor above it each take a voxel, and a rock between keeps them apart.
    const int tallest = rooms.storey - 3, longest = rooms.cell - 2 * Rooms::margin;
    rooms.corridor_height = integer_in(table, "corridor_height", 2, tallest, rooms.corridor_height);
    rooms.size = range_in(table, "size", std::max(rooms.corridor_width + 2, 5), longest, rooms.size,
                          "cell or corridor_width");
    rooms.height = range_in(table, "height", std::max(rooms.corridor_height, 3), tallest,
                            rooms.height, "storey or corridor_height");
    rooms.loops = chance_in(table, "loops", rooms.loops);
    rooms.stairs = chance_in(table, "stairs", rooms.stairs);
    if (rooms.levels > 1 && rooms.stair_room() > longest) {
        table.fail(fmt::format("a stair down a storey of {} does not fit in a cell of {}",
                               rooms.storey, rooms.cell),
                   fmt::format("write cell = {} or more, or lower the storey",
                               rooms.stair_room() + 2 * Rooms::margin));
    }
    for (const TomlValue& style : list_in(table, "styles", max_styles))
        rooms.styles.push_back(read_style(style));
    if (rooms.styles.empty())
        table.fail("the rooms have no style", R"(add a [[rooms.styles]] table with wall = "NAME")");
    return rooms;
}

}  // namespace karst
