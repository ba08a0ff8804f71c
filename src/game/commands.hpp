// What the console's commands have in common, and those that have a file to themselves.
#pragma once
#include <nlohmann/json.hpp>

#include "game/arguments.hpp"
#include "game/console.hpp"

namespace karst::commands {

using Json = nlohmann::ordered_json;

/// A command's answer, or else the reply that it waits for and how it goes on from there.
struct Outcome {
    Outcome(Json done) : answer(std::move(done)) {}
    Outcome(Reply reply, std::function<Outcome(std::int64_t)> next)
        : confirmed(std::move(reply)), then(std::move(next)) {}

    Json answer;
    Reply confirmed;
    std::function<Outcome(std::int64_t)> then;
};

inline Outcome changed(Reply reply) {
    return {std::move(reply), [](std::int64_t count) { return Json{{"changed", count}}; }};
}

/// Goes on once a client has all that the server had in the box.
inline Outcome after_sync(World& world, const Region& region, std::function<Outcome()> then) {
    return {world.authority().sync(bounds_of(region)),
            [next = std::move(then)](std::int64_t) { return next(); }};
}

// In building_commands.cpp.
Outcome set(Console& console, Arguments& args);
Outcome fill(Console& console, Arguments& args);
Outcome sphere(Console& console, Arguments& args);
Outcome replace(Console& console, Arguments& args);
Outcome hollow(Console& console, Arguments& args);
Outcome stain(Console& console, Arguments& args);
Outcome blast(Console& console, Arguments& args);
Outcome use(Console& console, Arguments& args);
Outcome copy(Console& console, Arguments& args);
Outcome paste(Console& console, Arguments& args);
Outcome save_clipboard(Console& console, const std::string& file);

}  // namespace karst::commands
