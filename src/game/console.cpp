#include "game/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "game/arguments.hpp"
#include "game/commands.hpp"
#include "game/hunt.hpp"
#include "game/spawn.hpp"
#include "world/locate.hpp"
#include "world/paste.hpp"
#include "world/queries.hpp"
#include "world/recipe_queries.hpp"
#include "world/rescue.hpp"

namespace karst {
namespace {

using commands::after_sync;
using commands::changed;
using commands::Json;
using commands::Outcome;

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

Json position(Vec3 point) { return {rounded(point.x), rounded(point.y), rounded(point.z)}; }

Outcome get(Console& console, Arguments& args) {
    const VoxelPos voxel = args.voxel();
    args.finish();
    World& world = console.world();
    return after_sync(world, VoxelBox{voxel, voxel}, [&world, voxel] {
        const Stain stain = world.stain_at(voxel);
        const MaterialInfo& info = world.materials()[world.at(voxel)];
        Json answer{{"material", info.plain_name()}};
        for (const std::string_view state : split(info.states(), ","))
            answer["state"][std::string(state.substr(0, state.find('=')))] =
                state.substr(state.find('=') + 1);
        answer["stain"] = stain == Stain::none ? Json() : Json(color_text(color_of(stain)));
        return answer;
    });
}

Outcome light(Console& console, Arguments& args) {
    const VoxelPos voxel = args.voxel();
    args.finish();
    const VoxelBox near = VoxelBox{voxel, voxel}.grown(max_light);
    return after_sync(
        console.world(), VoxelBox{near.min, {near.max.x, world_limit, near.max.z}},
        [&console, voxel] {
            const Light levels = console.world().lighting().at(voxel);
            return Json{{"r", levels[0]}, {"g", levels[1]}, {"b", levels[2]}, {"sky", levels[3]}};
        });
}

Outcome surface(Console& console, Arguments& args) {
    glm::dvec2 place;
    for (int axis = 0; axis < 2; ++axis) place[axis] = args.coordinate(2 * axis) + 0.5;
    args.finish();
    const Recipe& recipe = console.world().recipe();
    const ColumnSurface found = SurfaceFinder(recipe).find({&place, 1})[0];
    Json answer{{"height", found.height ? Json(rounded(*found.height)) : Json()},
                {"material", found.height ? Json(recipe.materials[found.material].name) : Json()},
                {"water", found.water ? Json(*found.water) : Json()},
                {"biome", found.biome ? Json(recipe.biomes[*found.biome].name) : Json()}};
    if (recipe.waters)
        answer["flow"] =
            found.current ? Json{rounded(found.current->x), rounded(found.current->y)} : Json();
    return answer;
}

Outcome field(Console& console, Arguments& args) {
    const NodeId node = require_field(console.world().recipe(), args.word());
    const VoxelPos voxel = args.voxel();
    args.finish();
    double value = 0;
    sample_field(console.world(), node, [&](std::size_t) { return corner_of(voxel) + 0.5; },
                 {&value, 1});
    return Json{{"value", value + 0.0}};
}

Outcome nearest(Console& console, Arguments& args) {
    const std::string name = args.rest();
    const std::optional<Vec3> found = locate(console.world(), name, console.player().body.feet);
    return Json{{"position", found ? position(*found) : Json()}};
}

Outcome count(Console& console, Arguments& args) {
    const VoxelBox box = args.box();
    args.finish();
    World& world = console.world();
    return after_sync(world, box, [&world, box] {
        const std::vector<std::int64_t> counts = count_voxels(world, box);
        std::map<std::string, std::int64_t> by_name;
        for (std::size_t i = 0; i < counts.size(); ++i) {
            if (counts[i] > 0)
                by_name[std::string(world.materials()[static_cast<Material>(i)].plain_name())] +=
                    counts[i];
        }
        return Json(by_name);
    });
}

Outcome hash(Console& console, Arguments& args) {
    const VoxelBox box = args.box();
    args.finish();
    return after_sync(console.world(), box, [&console, box] {
        return Json{{"hash", fmt::format("{:016x}", hash_voxels(console.world(), box))}};
    });
}

Outcome ray(Console& console, Arguments& args) {
    const Vec3 origin = args.point();
    Vec3 direction{};
    for (int axis = 0; axis < 3; ++axis) direction[axis] = args.number(-any_size, any_size);
    const double reach = args.number(0, max_ray_reach);
    args.finish();
    if (direction == Vec3(0)) args.fail("the direction is 0 0 0");
    return after_sync(console.world(), Sphere{origin, reach + 4}, [=, &console] {
        const auto hit = raycast(console.world(), origin, direction, reach);
        if (!hit) return Json{{"hit", nullptr}};
        return Json{
            {"hit", {hit->voxel.x, hit->voxel.y, hit->voxel.z}},
            {"normal",
             {component(hit->normal.x), component(hit->normal.y), component(hit->normal.z)}},
            {"distance", rounded(hit->distance)}};
    });
}

Outcome undo(Console& console, Arguments& args) {
    args.finish();
    return changed(console.world().authority().undo_or_redo(History::Direction::undo));
}

Outcome redo(Console& console, Arguments& args) {
    args.finish();
    return changed(console.world().authority().undo_or_redo(History::Direction::redo));
}

Outcome whereabouts(Console& console) {
    const Body& body = console.player().body;
    return after_sync(console.world(), Sphere{body.feet, 8}, [&] {
        return Json{{"position", position(body.feet)},
                    {"grounded", is_grounded(console.world(), body)}};
    });
}

Outcome where(Console& console, Arguments& args) {
    args.finish();
    return whereabouts(console);
}

Outcome teleport(Console& console, Vec3 feet) {
    console.player().teleport(feet);
    console.player().remember();
    return whereabouts(console);
}

Outcome tp(Console& console, Arguments& args) {
    const Vec3 feet = args.point();
    args.finish();
    return teleport(console, feet);
}

Vec3 require_waypoint(World& world, const std::string& name) {
    const Waypoints& waypoints = world.simulation().waypoints();
    if (const std::optional<Vec3> feet = waypoints.find(name)) return *feet;
    std::vector<std::string_view> names;
    for (const auto& entry : waypoints.all()) names.emplace_back(entry.second.name);
    throw InputError({}, "there is no waypoint " + in_quotes(name),
                     names.empty() ? "make one with `mark NAME`" : suggest(name, names));
}

Outcome mark(Console& console, Arguments& args) {
    const Waypoint waypoint{args.rest(), console.player().body.feet};
    return {console.world().authority().set_waypoint(waypoint), [waypoint](std::int64_t) {
                return Json{{"marked", waypoint.name}, {"position", position(*waypoint.feet)}};
            }};
}

Outcome unmark(Console& console, Arguments& args) {
    return after_sync(console.world(), VoxelBox{}, [&world = console.world(), name = args.rest()] {
        (void)require_waypoint(world, name);
        return Outcome(world.authority().set_waypoint({name}), [name](std::int64_t) {
            return Json{{"unmarked", name}};
        });
    });
}

Outcome waypoints(Console& console, Arguments& args) {
    args.finish();
    return after_sync(console.world(), VoxelBox{}, [&console] {
        Json list = Json::array();
        for (const auto& [key, one] : console.world().simulation().waypoints().all())
            list.push_back({{"name", one.name}, {"position", position(one.feet.value())}});
        return Json{{"waypoints", list}};
    });
}

Outcome go_to(Console& console, const std::string& name) {
    return after_sync(console.world(), VoxelBox{}, [&console, name] {
        World& world = console.world();
        const bool is_spawn =
            lower_case(name) == Waypoints::home && !world.simulation().waypoints().find(name);
        return teleport(console, is_spawn ? find_spawn(world).feet : require_waypoint(world, name));
    });
}

Outcome go(Console& console, Arguments& args) { return go_to(console, args.rest()); }

Outcome home(Console& console, Arguments& args) {
    args.finish();
    return go_to(console, Waypoints::home);
}

Outcome walk(Console& console, Arguments& args) {
    Movement movement;
    for (int axis = 0; axis < 2; ++axis) movement.along[axis] = args.number(-any_size, any_size);
    const double seconds = args.number(0, max_walk_seconds);
    for (int words = 0; words < 3; ++words) {
        movement.sprint = movement.sprint || args.accept("sprint");
        movement.jump = movement.jump || args.accept("jump");
        movement.descend = movement.descend || args.accept("sneak");
    }
    args.finish();
    if (const double longer = std::max(std::abs(movement.along.x), std::abs(movement.along.y));
        longer > 0) {
        movement.along = glm::normalize(movement.along / longer);
    }
    Player& player = console.player();
    player.body.flying = false;
    const Sphere reach{player.body.feet, burial_metres + seconds * Body::top_fall_speed};
    return after_sync(console.world(), reach, [&, movement, seconds] {
        // Whole steps leave nothing over for the next command.
        if (const double steps = std::round(seconds / Body::step_seconds); steps > 0)
            player.advance(movement, steps * Body::step_seconds);
        player.remember();
        return whereabouts(console);
    });
}

/// The unfound treasure within so many metres of the player's middle, nearest first.
std::vector<Treasure> unfound(Console& console, double metres) {
    const Vec3 middle = console.player().body.feet + Vec3(0, Body::height / 2, 0);
    std::vector<Treasure> near = console.treasure().within(middle, metres);
    std::erase_if(near, [&](const Treasure& t) {
        return console.world().simulation().finds().contains(t.voxel);
    });
    return near;
}

Outcome tick(Console& console, Arguments& args) {
    const double seconds = args.number(0, max_walk_seconds);
    args.finish();
    World& world = console.world();
    world.simulation().turn_sky(seconds);
    const auto score = [&world] { return Json{{"found", world.simulation().finds().size()}}; };
    if (!console.may_edit()) return after_sync(world, VoxelBox{}, score);
    return {world.authority().flow(seconds), [&, score](std::int64_t) {
                const Body& body = console.player().body;
                for (const Treasure& near : unfound(console, Body::height + 1)) {
                    // Replies come in order, so the last stands for all.
                    if (touches(body, near.voxel)) world.authority().collect(near.voxel, body.feet);
                }
                return after_sync(world, VoxelBox{}, score);
            }};
}

Outcome time_of_day(Console& console, Arguments& args) {
    const std::optional<double> hour =
        args.is_done() ? std::nullopt : std::optional(args.number(0, 24));
    args.finish();
    World& world = console.world();
    return {hour ? world.authority().set_hour(*hour) : world.authority().sync({}),
            [&world](std::int64_t) {
                return Json{{"hour", rounded(world.simulation().hour())}};
            }};
}

Outcome treasure(Console& console, Arguments& args) {
    args.finish();
    return after_sync(console.world(), VoxelBox{}, [&console] {
        Json near = Json::array();
        for (const Treasure& one : unfound(console, detector_range))
            near.push_back({one.voxel.x, one.voxel.y, one.voxel.z});
        return Json{{"near", near}, {"found", console.world().simulation().finds().size()}};
    });
}

Outcome players(Console& console, Arguments& args) {
    args.finish();
    return after_sync(console.world(), VoxelBox{}, [&console] {
        Json list = Json::array();
        for (const Friend& one : console.multiplayer() != nullptr ? console.multiplayer()->friends()
                                                                  : std::vector<Friend>())
            list.push_back({{"name", one.name}, {"position", position(one.presence.feet)}});
        return Json{{"players", list}};
    });
}

Outcome say(Console& console, Arguments& args) {
    const std::string text = printable(args.rest(), SIZE_MAX);
    if (text.size() > Chat::max_bytes)
        throw InputError(
            {},
            fmt::format("this is {} bytes long, and the limit for a line of chat is {}",
                        text.size(), Chat::max_bytes),
            "split it");
    return {console.multiplayer() != nullptr
                ? console.multiplayer()->tell(Chat{text}, Answer::confirmed)
                : ready_reply(),
            [text](std::int64_t) {
                return Json{{"said", text}};
            }};
}

Outcome save(Console& console, Arguments& args) {
    const std::optional<std::string> copy =
        args.is_done() ? std::nullopt : std::optional(args.path(0));
    args.finish();
    if (copy && names_model(*copy)) return commands::save_clipboard(console, *copy);
    World& world = console.world();
    if (copy)
        return after_sync(world, world_box, [&world, copy] {
            save_copy(world, *copy);
            return Json{{"saved", true}, {"file", printable(*copy, SIZE_MAX)}};
        });
    const auto is_done = [&console, written = world.authority().save()] {
        const std::optional<std::int64_t> is_kept = written();
        return is_kept && console.is_stored() ? is_kept : std::nullopt;
    };
    return {is_done, [&world, line = args.where()](std::int64_t is_kept) {
                if (is_kept == 0) world.warnings().add(nothing_saved(line));
                return Json{{"saved", is_kept != 0}};
            }};
}

struct Command {
    std::string_view usage;
    Outcome (*run)(Console&, Arguments&);

    [[nodiscard]] std::string_view name() const { return usage.substr(0, usage.find(' ')); }
};

constexpr auto all_commands = std::to_array<Command>({
    {"get X Y Z", get},
    {"count X1 Y1 Z1 X2 Y2 Z2", count},
    {"hash X1 Y1 Z1 X2 Y2 Z2", hash},
    {"light X Y Z", light},
    {"ray X Y Z DX DY DZ REACH", ray},
    {"surface X Z", surface},
    {"field NAME X Y Z", field},
    {"locate NAME", nearest},
    {"set X Y Z MATERIAL", commands::set},
    {"fill X1 Y1 Z1 X2 Y2 Z2 MATERIAL", commands::fill},
    {"sphere X Y Z RADIUS MATERIAL", commands::sphere},
    {"replace X1 Y1 Z1 X2 Y2 Z2 FROM TO", commands::replace},
    {"hollow X1 Y1 Z1 X2 Y2 Z2", commands::hollow},
    {"stain X Y Z RADIUS #RRGGBB|none", commands::stain},
    {"blast X Y Z RADIUS", commands::blast},
    {"use X Y Z", commands::use},
    {"copy X1 Y1 Z1 X2 Y2 Z2", commands::copy},
    {"paste FILE X Y Z [turn DEGREES] [mirror x|z]", commands::paste},
    {"undo", undo},
    {"redo", redo},
    {"where", where},
    {"tp X Y Z", tp},
    {"mark NAME", mark},
    {"unmark NAME", unmark},
    {"waypoints", waypoints},
    {"go NAME", go},
    {"home", home},
    {"walk DX DZ SECONDS [sprint] [jump] [sneak]", walk},
    {"tick SECONDS", tick},
    {"time [HOUR]", time_of_day},
    {"treasure", treasure},
    {"players", players},
    {"say TEXT", say},
    {"save [NEW.karst|NEW.schem|NEW.vox]", save},
});

std::vector<std::string_view> words_of(std::string_view line) { return split(line, " \t\v\f"); }

/// Null for a blank line or a comment.
const Command* command_of(const std::vector<std::string_view>& words, const Location& where) {
    if (words.empty() || words[0].starts_with('#')) return nullptr;
    const auto command = std::ranges::find(all_commands, lower_case(words[0]), &Command::name);
    if (command == all_commands.end()) {
        std::vector<std::string_view> names;
        for (const Command& known : all_commands) names.push_back(known.name());
        throw InputError(where, "unknown command " + in_quotes(words[0]), suggest(words[0], names));
    }
    return &*command;
}

}  // namespace

bool Console::is_command(std::string_view line, const Location& where) {
    return command_of(words_of(line), where) != nullptr;
}

bool Console::may_change_world(std::string_view line) {
    const Command* command = command_of(words_of(line), {});
    constexpr std::array looking = {get,       count,          hash,   light,           ray,
                                    surface,   field,          where,  karst::treasure, players,
                                    waypoints, commands::copy, nearest};
    return command != nullptr && std::ranges::count(looking, command->run) == 0;
}

std::optional<std::string> Console::run(std::string_view line, const Location& where) {
    const PendingAnswer pending = start(line, where);
    return pending ? pending(true) : std::nullopt;
}

Console::PendingAnswer Console::start(std::string_view line, const Location& where,
                                      Answer patience) {
    std::vector<std::string_view> words = words_of(line);
    const Command* command = command_of(words, where);
    if (command == nullptr) return {};
    words.erase(words.begin());
    Arguments args(std::move(words), std::string(command->usage), where);
    args.origin = [this] { return player().body.feet; };
    const auto at_line = [this, where, patience](auto work) {
        try {
            patience_ = patience;
            return work();
        } catch (const InputError& error) {
            if (!error.where().file.empty()) throw;
            throw InputError(where, error.cause(), error.remedy());
        }
    };
    const std::uint64_t warnings = world_.warnings().count();
    return [=, this,
            outcome = at_line([&] { return command->run(*this, args); })](bool may_wait) mutable {
        return at_line([&]() -> std::optional<std::string> {
            while (outcome.confirmed) {
                const std::optional<std::int64_t> result =
                    may_wait ? world_.authority().wait(outcome.confirmed) : outcome.confirmed();
                if (!result) return std::nullopt;
                outcome = outcome.then(*result);
            }
            if (command->run != count && outcome.answer.contains("changed") &&
                world_.warnings().count() != warnings)
                outcome.answer["warning"] = printable(world_.warnings().latest().cause, SIZE_MAX);
            return outcome.answer.dump();
        });
    };
}

Player& Console::player() {
    // A game has that already, and in a browser it could wait for ever.
    const bool is_kept_up = multiplayer_ != nullptr && multiplayer_->has_view();
    if (const std::optional<SavedPlayer>& start = world_.saved_player();
        !player_ && start && !is_kept_up)
        world_.catch_up(bounds_of(Sphere{start->feet, 64}));
    return player_ ? *player_ : player_.emplace(world_);
}

std::string Console::usage() {
    std::string text;
    for (const Command& command : all_commands) text += fmt::format("  {}\n", command.usage);
    return text;
}

}  // namespace karst
