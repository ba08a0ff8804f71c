#include "recipe/recipe_shapes.hpp"

#include <mutex>

#include "core/embedded.hpp"
#include "core/text.hpp"

namespace karst {

std::span<const EmbeddedFile> embedded_shapes();

namespace {

std::string state_word(const TomlValue& value, const std::string& word) {
    if (word.empty() ||
        word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
        value.fail(in_quotes(word) + " cannot name a state or its value",
                   "use small letters, digits and _");
    return word;
}

std::vector<std::string> state_values(const TomlValue& list) {
    std::vector<std::string> values;
    const std::vector<TomlValue> items = list.items();
    if (items.empty() || items.size() > BlockShape::max_variants)
        list.fail(
            fmt::format("{} needs 1 to {} values", in_quotes(list.key()), BlockShape::max_variants),
            R"(list them, like ["bottom", "top"])");
    for (const TomlValue& item : items) {
        const std::string word = state_word(item, item.is_text() ? item.text() : item.as_line());
        if (std::ranges::count(values, word) > 0)
            item.fail(in_quotes(word) + " is listed twice", "leave one out");
        values.push_back(word);
    }
    return values;
}

/// `entry` has just added to the states.
void check_states(const TomlValue& entry, const ShapeDesign& design) {
    std::size_t variants = 1, text_bytes = 1;
    for (const auto& [name, values] : design.states) {
        variants *= values.size();
        text_bytes += name.size() + std::ranges::max(values, {}, &std::string::size).size() + 2;
    }
    if (variants > BlockShape::max_variants || text_bytes > BlockShape::max_state_text_bytes)
        entry.fail(
            fmt::format("the states pass the limits of {} combinations and {} bytes of names",
                        BlockShape::max_variants, BlockShape::max_state_text_bytes),
            "use fewer, or split the shape in two; arms are four states");
}

void read_states(const TomlValue& table, ShapeDesign& design) {
    for (const TomlValue& entry : table.entries()) {
        const std::vector<std::string>& values = design.states[state_word(entry, entry.key())] =
            state_values(entry);
        if (values.size() < 2)
            entry.fail("a state needs two values at least", "add one, or leave the state out");
        for (const std::string& value : values) {
            if (entry.key() == "facing" && std::ranges::count(heading_names, value) == 0)
                entry.fail("a block cannot face " + in_quotes(value),
                           "use north, east, south and west");
        }
        check_states(entry, design);
    }
}

ShapeDesign::Condition read_condition(const TomlValue& table, const ShapeDesign& design) {
    std::vector<std::string_view> names;
    for (const auto& state : design.states) names.push_back(state.first);
    table.allow_only(names);
    ShapeDesign::Condition condition;
    for (const TomlValue& entry : table.entries()) {
        const std::vector<std::string>& known = design.states.at(entry.key());
        for (const std::string& value : condition[entry.key()] = state_values(entry)) {
            if (std::ranges::count(known, value) == 0)
                entry.fail(
                    fmt::format("the state {} has no value {}", entry.key(), in_quotes(value)),
                    suggest(value, {known.begin(), known.end()}));
        }
    }
    return condition;
}

/// True, false, or the states in which it is true.
std::optional<ShapeDesign::Condition> read_when(const TomlValue& value, const ShapeDesign& design) {
    if (value.is_table()) return read_condition(value, design);
    return value.boolean() ? std::optional(ShapeDesign::Condition{}) : std::nullopt;
}

ShapeDesign::Part read_part(const TomlValue& item, const ShapeDesign& design) {
    ShapeDesign::Part part;
    if (item.is_table()) {
        item.allow_only({"box", "when", "surface"});
        if (const auto when = item.find("when")) part.when = read_condition(*when, design);
        if (const auto surface = item.find("surface"))
            part.facing = static_cast<int>(surface->choice({"top", "side", "bottom"}));
    }
    const TomlValue box =
        item.is_table() ? item.require("box", "box = [0, 0, 0, 16, 8, 16]") : item;
    const std::vector<TomlValue> numbers = box.items();
    if (numbers.size() != 6)
        box.fail("a box needs six numbers",
                 "give two opposite corners in 16ths, like [[0, 0, 0, 16, 8, 16]]");
    for (int axis = 0; axis < 3; ++axis) {
        std::tie(part.box.low[axis], part.box.high[axis]) = std::minmax(
            {numbers[axis].integer(0, shape_steps), numbers[axis + 3].integer(0, shape_steps)});
        if (part.box.low[axis] == part.box.high[axis])
            box.fail("this box has no thickness", "make it one 16th thick at least");
    }
    return part;
}

std::shared_ptr<const BlockShape> read_shape(const TomlValue& table, std::string name,
                                             std::string source) {
    table.allow_only({"name", "states", "boxes", "arms", "joins", "held_by", "stops_light",
                      "collides", "hull", "barrier", "climbs"});
    // The source stands alone in a model or a message, so it carries the name that joins go by.
    if (const auto own = table.find("name")) {
        name = lower_case(own->text());
    } else if (name.empty()) {
        name = source;
    } else if (source.starts_with('{')) {
        source.insert(2, "name = " + toml_string(name) + ", ");
    }
    ShapeDesign design{std::move(name), std::move(source)};
    if (const auto states = table.find("states")) read_states(*states, design);
    const auto add_parts = [&](const TomlValue& list, bool are_arms) {
        for (const TomlValue& item : list.items()) {
            if (design.parts.size() == BlockShape::max_parts)
                item.fail(fmt::format("the shape has more than the limit of {} boxes",
                                      BlockShape::max_parts),
                          "merge some of them");
            design.parts.emplace_back(read_part(item, design)).is_arm = are_arms;
        }
    };
    const auto arms = table.find("arms");
    if (arms) {
        for (const std::string_view side : heading_names)
            design.states[std::string(side)] = {"false", "true"};
        check_states(*arms, design);
        add_parts(*arms, true);
    }
    add_parts(table.require("boxes", "boxes = [[0, 0, 0, 16, 8, 16]]"), false);
    if (const auto joins = table.find("joins")) {
        for (const TomlValue& item : joins->items()) design.joins.push_back(item.text());
    } else {
        design.joins = {design.name};
    }
    if (const auto held = table.find("held_by"))
        design.held_by = static_cast<ShapeDesign::Support>(1 + held->choice({"below", "behind"}));
    if (const auto stops = table.find("stops_light"))
        design.stops_light = read_when(*stops, design);
    if (const auto collides = table.find("collides"))
        design.collides = read_when(*collides, design);
    const auto flag = [&](std::string_view key) {
        const auto value = table.find(key);
        return value && value->boolean();
    };
    std::tie(design.is_hull, design.is_barrier, design.climbs) =
        std::tuple(flag("hull"), flag("barrier"), flag("climbs"));

    auto shape = std::make_shared<const BlockShape>(std::move(design));
    for (int i = 0; i < std::ssize(shape->variants()); ++i) {
        if (shape->variants()[i].faces.empty())
            table.fail("the shape has no box in the states " + shape->state_text(i),
                       "give it one, or nobody could dig it");
    }
    return shape;
}

/// Each is made when it is first asked for.
std::shared_ptr<const BlockShape> built_in_shape(const std::string& name,
                                                 std::vector<std::string>& names) {
    static std::mutex mutex;
    // Never destroyed, as a caller's static world may be at work until the very end.
    static const TomlFile& file = *new TomlFile(embedded_shapes()[0].bytes, "the built-in shapes");
    static auto& made = *new std::map<std::string, std::shared_ptr<const BlockShape>>();
    const std::lock_guard lock(mutex);
    if (const auto known = made.find(name); known != made.end()) return known->second;
    for (const TomlValue& entry : file.root().require("shapes", "").entries()) {
        if (entry.key() == name) return made[name] = read_shape(entry, name, toml_string(name));
        names.push_back(entry.key());
    }
    return nullptr;
}

}  // namespace

ShapeReader::ShapeReader(const std::optional<TomlValue>& shapes) {
    for (const TomlValue& entry : shapes ? shapes->entries() : std::vector<TomlValue>()) {
        if (own_.size() == max_shapes)
            entry.fail(fmt::format("there are more than the limit of {} shapes", max_shapes),
                       "give several materials the same one");
        own_[lower_case(entry.key())] = read_shape(entry, lower_case(entry.key()), entry.as_line());
    }
}

std::shared_ptr<const BlockShape> ShapeReader::read(const TomlValue& value,
                                                    std::vector<std::string_view> others) const {
    if (value.is_table()) return read_shape(value, "", value.as_line());
    const std::string name = lower_case(value.text());
    if (const auto found = own_.find(name); found != own_.end()) return found->second;
    std::vector<std::string> built_in;
    if (auto shape = built_in_shape(name, built_in)) return shape;
    others.insert(others.end(), built_in.begin(), built_in.end());
    for (const auto& entry : own_) others.push_back(entry.first);
    value.fail("unknown shape " + in_quotes(value.text()), suggest(name, others));
}

}  // namespace karst
