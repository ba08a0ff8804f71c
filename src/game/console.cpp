#include "game/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "game/arguments.hpp"
#include "game/hunt.hpp"
#include "world/paste.hpp"
#include "world/queries.hpp"
#include "world/rescue.hpp"

namespace karst {
namespace {

using Json = nlohmann::ordered_json;

constexpr double max_walk_seconds = 3600;
constexpr double burial_metres =
    264;  ///< Through which a buried player may rise, and a little more.
constexpr double any_size = 1e300;

/// To a millionth, which hides rounding noise and the sign of a zero.
double rounded(double value) { return std::round(value * 1e6) / 1e6 + 0.0; }

/// A cube's normal is printed in whole numbers.
Json component(double value) {
    return value == std::floor(value) ? Json(static_cast<int>(value)) : Json(rounded(value));
}

Json changed(std::int64_t count) { return {{"changed", count}}; }

Json position(Vec3 point) { return {rounded(point.x), rounded(point.y), rounded(point.z)}; }

/// In a shared world, waits for all that the server has within so many metres of a point.
void catch_up(Console& console, Vec3 point, double metres) {
    console.world().catch_up(bounds_of(Sphere{point, metres}));
}

Json get(Console& console, Arguments& args) {
    const VoxelPos voxel = args.voxel();
    args.finish();
    World& world = console.world();
    world.catch_up({voxel, voxel});
    const Stain stain = world.stain_at(voxel);

    return {{"material", world.materials()[world.at(voxel)].name},
            {"stain",
             stain == Stain::none || is_flow(stain) ? Json() : Json(color_text(color_of(stain)))}};
}

Json light(Console& console, Arguments& args) {
    const VoxelPos voxel = args.voxel();
    args.finish();
    const VoxelBox near = VoxelBox{voxel, voxel}.grown(max_light);
    console.world().catch_up({near.min, {near.max.x, world_limit, near.max.z}});
    const Light levels = console.world().lighting().at(voxel);
    return {{"r", levels[0]}, {"g", levels[1]}, {"b", levels[2]}, {"sky", levels[3]}};
}

Json count(Console& console, Arguments& args) {
    const VoxelBox box = args.box();
    args.finish();
    console.world().catch_up(box);
    const std::vector<std::int64_t> counts = count_voxels(console.world(), box);
    std::map<std::string, std::int64_t> by_name;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        if (counts[i] > 0)
            by_name[console.world().materials()[static_cast<Material>(i)].name] = counts[i];
    }
    return by_name;
}

Json hash(Console& console, Arguments& args) {
    const VoxelBox box = args.box();
    args.finish();
    console.world().catch_up(box);
    return {{"hash", fmt::format("{:016x}", hash_voxels(console.world(), box))}};
}

Json ray(Console& console, Arguments& args) {
    const Vec3 origin = args.point();
    Vec3 direction{};
    for (int axis = 0; axis < 3; ++axis) direction[axis] = args.number(-any_size, any_size);
    const double reach = args.number(0, max_ray_reach);
    args.finish();
    if (direction == Vec3(0)) args.fail("the direction is 0 0 0");
    catch_up(console, origin, reach + 4);
    const auto hit = cast_ray(console.world(), origin, direction, reach);
    if (!hit) return {{"hit", nullptr}};
    return {
        {"hit", {hit->voxel.x, hit->voxel.y, hit->voxel.z}},
        {"normal", {component(hit->normal.x), component(hit->normal.y), component(hit->normal.z)}},
        {"distance", rounded(hit->distance)}};
}

Json edit(Console& console, Arguments& args, const Region& region) {
    const Material material = args.material(console.world().materials());
    args.finish();
    return changed(console.world().apply({region, material}));
}

Json set(Console& console, Arguments& args) {
    const VoxelPos voxel = args.voxel();
    return edit(console, args, VoxelBox{voxel, voxel});
}

Json fill(Console& console, Arguments& args) { return edit(console, args, args.box()); }

Json sphere(Console& console, Arguments& args) {
    const Vec3 centre = args.point();
    return edit(console, args, Sphere{centre, args.number(0, world_limit)});
}

Json stain(Console& console, Arguments& args) {
    const Vec3 centre = args.point();
    const Edit edit{.region = Sphere{centre, args.number(0, world_limit)},
                    .mode = Edit::Mode::stain,
                    .stain = args.stain()};
    args.finish();
    return changed(console.world().apply(edit));
}

Json blast(Console& console, Arguments& args) {
    const Vec3 centre = args.point();
    const Sphere crater{centre, args.number(0, world_limit)};
    args.finish();
    return changed(console.world().apply(
        {crater, empty_material(console.world().recipe(), centre.y), Edit::Mode::blast}));
}

Json paste_file(Console& console, Arguments& args) {
    Path path = args.path(3, names_model);
    const VoxelPos corner = args.voxel();
    args.finish();
    std::error_code ignored;
    if (const Path beside_script = Path(args.where().file).parent_path() / path;
        !std::filesystem::exists(path, ignored) && std::filesystem::exists(beside_script, ignored))
        path = beside_script;
    try {
        const Pasted pasted = paste(console.world(), path, corner);
        Json answer = changed(pasted.changed);
        if (!pasted.unknown.empty()) answer["unknown"] = pasted.unknown;
        return answer;
    } catch (const InputError& error) {
        throw InputError({}, error.where().prefix() + error.cause(), error.remedy());
    }
}

Json undo(Console& console, Arguments& args) {
    args.finish();
    return changed(console.world().undo());
}

Json redo(Console& console, Arguments& args) {
    args.finish();
    return changed(console.world().redo());
}

Json where(Console& console, Arguments& args) {
    args.finish();
    const Body& body = console.player().body;
    catch_up(console, body.feet, 8);
    return {{"position", position(body.feet)}, {"grounded", is_grounded(console.world(), body)}};
}

Json tp(Console& console, Arguments& args) {
    const Vec3 feet = args.point();
    args.finish();
    console.player().teleport(feet);
    console.player().remember();
    return where(console, args);
}

Json walk(Console& console, Arguments& args) {
    Movement movement;
    for (int axis = 0; axis < 2; ++axis) movement.along[axis] = args.number(-any_size, any_size);
    const double seconds = args.number(0, max_walk_seconds);
    movement.sprint = args.accept("sprint");
    movement.jump = args.accept("jump");
    movement.sprint = movement.sprint || args.accept("sprint");
    args.finish();
    if (const double longer = std::max(std::abs(movement.along.x), std::abs(movement.along.y));
        longer > 0) {
        movement.along = glm::normalize(movement.along / longer);
    }
    Player& player = console.player();
    player.body.flying = false;
    catch_up(console, player.body.feet, burial_metres + seconds * Body::top_fall_speed);
    // Whole steps leave nothing over for the next command.
    if (const double steps = std::round(seconds / Body::step_seconds); steps > 0)
        player.advance(movement, steps * Body::step_seconds);
    player.remember();
    return where(console, args);
}

/// The unfound treasure within so many metres of the player's middle, nearest first.
std::vector<Treasure> unfound(Console& console, double metres) {
    const Vec3 middle = console.player().body.feet + Vec3(0, Body::height / 2, 0);
    std::vector<Treasure> near = console.treasure().within(middle, metres);
    catch_up(console, middle, 0);
    std::erase_if(near,
                  [&](const Treasure& t) { return console.world().finds().contains(t.voxel); });
    return near;
}

Json tick(Console& console, Arguments& args) {
    const double seconds = args.number(0, max_walk_seconds);
    args.finish();
    console.world().turn_sky(seconds);
    if (console.may_edit()) console.world().flow(seconds);
    const Body& body = console.player().body;
    for (const Treasure& near : unfound(console, Body::height + 1)) {
        if (touches(body, near.voxel) && console.may_edit())
            console.world().collect(near.voxel, body.feet);
    }
    return {{"found", console.world().finds().size()}};
}

Json time_of_day(Console& console, Arguments& args) {
    const double hour = args.is_done() ? console.world().hour() : args.number(0, 24);
    args.finish();
    console.world().set_hour(hour);
    return {{"hour", rounded(console.world().hour())}};
}

Json treasure(Console& console, Arguments& args) {
    args.finish();
    Json near = Json::array();
    for (const Treasure& one : unfound(console, detector_range))
        near.push_back({one.voxel.x, one.voxel.y, one.voxel.z});
    return {{"near", near}, {"found", console.world().finds().size()}};
}

Json players(Console& console, Arguments& args) {
    args.finish();
    catch_up(console, {}, 0);
    Json list = Json::array();
    for (const Friend& one :
         console.company() != nullptr ? console.company()->friends() : std::vector<Friend>())
        list.push_back({{"name", one.name}, {"position", position(one.presence.feet)}});
    return {{"players", list}};
}

Json say(Console& console, Arguments& args) {
    const std::string text = printable(args.rest(), SIZE_MAX);
    if (text.size() > Chat::max_bytes)
        throw InputError(
            {},
            fmt::format("this is {} bytes long, and the limit for a line of chat is {}",
                        text.size(), Chat::max_bytes),
            "split it");
    if (console.company() != nullptr) console.company()->tell(Chat{text}, Answer::awaited);
    return {{"said", text}};
}

Json save(Console& console, Arguments& args) {
    const std::optional<std::string> copy =
        args.is_done() ? std::nullopt : std::optional(args.path(0));
    args.finish();
    if (copy) {
        save_copy(console.world(), *copy);
        return {{"saved", true}, {"file", printable(*copy, SIZE_MAX)}};
    }
    if (console.world().save()) return {{"saved", true}};
    console.world().warnings().add(nothing_saved(args.where()));
    return {{"saved", false}};
}

struct Command {
    std::string_view usage;
    Json (*run)(Console&, Arguments&);

    [[nodiscard]] std::string_view name() const { return usage.substr(0, usage.find(' ')); }
};

constexpr auto commands = std::to_array<Command>({
    {"get X Y Z", get},
    {"count X1 Y1 Z1 X2 Y2 Z2", count},
    {"hash X1 Y1 Z1 X2 Y2 Z2", hash},
    {"light X Y Z", light},
    {"ray X Y Z DX DY DZ REACH", ray},
    {"set X Y Z MATERIAL", set},
    {"fill X1 Y1 Z1 X2 Y2 Z2 MATERIAL", fill},
    {"sphere X Y Z RADIUS MATERIAL", sphere},
    {"stain X Y Z RADIUS #RRGGBB|none", stain},
    {"blast X Y Z RADIUS", blast},
    {"paste FILE X Y Z", paste_file},
    {"undo", undo},
    {"redo", redo},
    {"where", where},
    {"tp X Y Z", tp},
    {"walk DX DZ SECONDS [sprint] [jump]", walk},
    {"tick SECONDS", tick},
    {"time [HOUR]", time_of_day},
    {"treasure", treasure},
    {"players", players},
    {"say TEXT", say},
    {"save [NEW.karst]", save},
});

std::vector<std::string_view> words_of(std::string_view line) { return split(line, " \t\v\f"); }

/// Null for a blank line or a comment.
const Command* command_of(const std::vector<std::string_view>& words, const Location& where) {
    if (words.empty() || words[0].starts_with('#')) return nullptr;
    const auto* command = std::ranges::find(commands, lower_case(words[0]), &Command::name);
    if (command == commands.end()) {
        std::vector<std::string_view> names;
        for (const Command& known : commands) names.push_back(known.name());
        throw InputError(where, "unknown command " + in_quotes(words[0]), suggest(words[0], names));
    }
    return command;
}

}  // namespace

bool Console::is_command(std::string_view line, const Location& where) {
    return command_of(words_of(line), where) != nullptr;
}

bool Console::may_change_world(std::string_view line) {
    const Command* command = command_of(words_of(line), {});
    constexpr std::array looking = {get, count, hash, light, ray, where, karst::treasure, players};
    return command != nullptr && std::ranges::count(looking, command->run) == 0;
}

std::optional<std::string> Console::run(std::string_view line, const Location& where) {
    std::vector<std::string_view> words = words_of(line);
    const Command* command = command_of(words, where);
    if (command == nullptr) return std::nullopt;
    words.erase(words.begin());
    Arguments args(std::move(words), std::string(command->usage), where);
    try {
        const std::uint64_t warnings = world_.warnings().count();
        Json answer = command->run(*this, args);
        if (command->run != count && answer.contains("changed") &&
            world_.warnings().count() != warnings)
            answer["warning"] = printable(world_.warnings().latest().cause, SIZE_MAX);
        return answer.dump();
    } catch (const InputError& error) {
        if (!error.where().file.empty()) throw;
        throw InputError(where, error.cause(), error.remedy());
    }
}

Player& Console::player() {
    if (const std::optional<SavedPlayer>& start = world_.saved_player(); !player_ && start)
        catch_up(*this, start->feet, 64);
    return player_ ? *player_ : player_.emplace(world_);
}

std::string Console::usage() {
    std::string text;
    for (const Command& command : commands) text += fmt::format("  {}\n", command.usage);
    return text;
}

}  // namespace karst
