#include "game/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "game/arguments.hpp"
#include "game/commands.hpp"
#include "game/hunt.hpp"
#include "game/spawn.hpp"
#include "world/dirty_chunks.hpp"
#include "world/names.hpp"
#include "world/rescue.hpp"
#include "world/world_copy.hpp"

namespace karst::commands {
namespace {

constexpr double max_walk_seconds = 3600;
constexpr double burial_metres =
    264;  ///< Through which a buried player may rise, and a little more.

Outcome undo(Console& console, Arguments& args) {
    args.finish();
    return changed(
        console.world().authority().undo_or_redo(History::Direction::undo, console.patience()));
}

Outcome redo(Console& console, Arguments& args) {
    args.finish();
    return changed(
        console.world().authority().undo_or_redo(History::Direction::redo, console.patience()));
}

Outcome whereabouts(Console& console) {
    const Body& body = console.player().body;
    return once_resident(console, Sphere{body.feet, 8}, [&console, body] {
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
        if (lower_case(name) != Waypoints::home || world.simulation().waypoints().find(name))
            return teleport(console, require_waypoint(world, name));
        return meanwhile(
            console,
            [&world](const Unfinished& unfinished) { return find_spawn(world, unfinished).feet; },
            [&console](Vec3 feet) { return teleport(console, feet); });
    });
}

Outcome go(Console& console, Arguments& args) { return go_to(console, args.rest()); }

Outcome home(Console& console, Arguments& args) {
    args.finish();
    return go_to(console, Waypoints::home);
}

/// Takes the steps in slices, each once the terrain round the player is resident.
Reply walk_in_slices(Console& console, const Movement& movement, double steps) {
    const auto left = std::make_shared<double>(steps);
    console.walk = left;
    return [&console, movement, left] {
        Player& player = console.player();
        for (const Stopwatch spent;
             *left > 0 && spent.seconds() < poll_slice_seconds &&
             console.world().chunks().prefetch(chunks_of(player.body.voxels().grown(4)));
             --*left)
            player.advance(movement, Body::step_seconds);
        return *left > 0 ? std::nullopt : reply_done;
    };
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
    // Whole steps leave nothing over for the next command.
    const double steps = std::round(seconds / Body::step_seconds);
    return after_sync(console.world(), reach, [&, movement, steps] {
        const bool is_sliced = console.patience() == Answer::polled;
        if (!is_sliced && steps > 0) player.advance(movement, steps * Body::step_seconds);
        return Outcome(is_sliced ? walk_in_slices(console, movement, steps) : ready_reply(),
                       [&](std::int64_t) {
                           player.remember();
                           return whereabouts(console);
                       });
    });
}

/// Goes on with the unfound treasure within so many metres of the player's middle, nearest first.
Outcome with_unfound(Console& console, double metres,
                     const std::function<Outcome(const std::vector<Treasure>&)>& then) {
    const Vec3 middle = console.player().body.feet + Vec3(0, Body::height / 2, 0);
    return meanwhile(
        console,
        [&map = console.treasure(), middle, metres](const Unfinished&) {
            return map.within(middle, metres);
        },
        [&console, then](std::vector<Treasure> near) {
            std::erase_if(near, [&](const Treasure& one) {
                return console.world().simulation().finds().contains(one.voxel);
            });
            return then(near);
        });
}

Outcome tick(Console& console, Arguments& args) {
    const double seconds = args.number(0, max_walk_seconds);
    args.finish();
    World& world = console.world();
    world.simulation().turn_sky(seconds);
    const auto score = [&world] { return Json{{"found", world.simulation().finds().size()}}; };
    if (!console.may_edit()) return after_sync(world, VoxelBox{}, score);
    const auto collect = [&, score](const std::vector<Treasure>& near) {
        const Body& body = console.player().body;
        for (const Treasure& one : near) {
            // Replies come in order, so the last stands for all.
            if (touches(body, one.voxel)) world.authority().collect(one.voxel, body.feet);
        }
        return after_sync(world, VoxelBox{}, score);
    };
    return {world.authority().flow(seconds, console.patience()), [&console, collect](std::int64_t) {
                return with_unfound(console, Body::height + 1, collect);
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
        return with_unfound(console, detector_range, [&](const std::vector<Treasure>& unfound) {
            Json near = Json::array();
            for (const Treasure& one : unfound)
                near.push_back({one.voxel.x, one.voxel.y, one.voxel.z});
            return Json{{"near", near}, {"found", console.world().simulation().finds().size()}};
        });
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

/// The copy is of the moment at which its last chunk has been read.
Outcome save_new_world(Console& console, const std::string& file) {
    check_new_world_name(file);
    World& world = console.world();
    const auto copy = std::make_shared<WorldCopy>(world);
    const auto dirty = std::make_shared<DirtyChunks>(world.editor(), chunks_of(world_box), 0);
    const auto write = [&world, copy, file] {
        warn_of_unread(world, file, copy->write(file));
        return saved_as(file);
    };
    const auto add_chunks = [copy, edited = world.chunks().edited()](const Unfinished& unfinished) {
        copy->add_chunks(edited, unfinished);
        return true;
    };
    return meanwhile(console, add_chunks, [&console, copy, dirty, write](bool) {
        copy->add_chunks(std::vector(dirty->chunks().begin(), dirty->chunks().end()));
        copy->add_state();
        return answer_meanwhile(console, {}, write);
    });
}

Outcome save(Console& console, Arguments& args) {
    const std::optional<std::string> copy =
        args.is_done() ? std::nullopt : std::optional(args.path(0));
    args.finish();
    if (copy && names_model(*copy)) return save_clipboard(console, *copy);
    World& world = console.world();
    if (copy && console.copy_world_elsewhere) {
        check_new_world_name(*copy);
        return {console.copy_world_elsewhere(*copy), [&console, copy](std::int64_t is_copied) {
                    return is_copied != 0 ? saved_as(*copy) : save_new_world(console, *copy);
                }};
    }
    if (copy)
        return after_sync(world, world_box,
                          [&console, copy] { return save_new_world(console, *copy); });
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
    {"set X Y Z MATERIAL", set},
    {"fill X1 Y1 Z1 X2 Y2 Z2 MATERIAL", fill},
    {"sphere X Y Z RADIUS MATERIAL", sphere},
    {"replace X1 Y1 Z1 X2 Y2 Z2 FROM TO", replace},
    {"hollow X1 Y1 Z1 X2 Y2 Z2", hollow},
    {"stain X Y Z RADIUS #RRGGBB|none", stain},
    {"blast X Y Z RADIUS", blast},
    {"use X Y Z", use},
    {"copy X1 Y1 Z1 X2 Y2 Z2", copy},
    {"paste FILE X Y Z [turn DEGREES] [mirror x|z]", paste},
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

constexpr std::array looking = {get,   count,    hash,    light,     ray,  surface, field,
                                where, treasure, players, waypoints, copy, nearest};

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
}  // namespace karst::commands

namespace karst {

using commands::Command;
using commands::command_of;
using commands::words_of;

bool Console::is_command(std::string_view line, const Location& where) {
    return command_of(words_of(line), where) != nullptr;
}

bool Console::may_change_world(std::string_view line) {
    const Command* command = command_of(words_of(line), {});
    return command != nullptr && std::ranges::count(commands::looking, command->run) == 0;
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
            if (command->run != commands::count && outcome.answer.contains("changed") &&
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
    for (const Command& command : commands::all_commands)
        text += fmt::format("  {}\n", command.usage);
    return text;
}

}  // namespace karst
