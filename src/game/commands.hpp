// What the console's commands have in common, and those that have a file to themselves.
#pragma once
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "game/arguments.hpp"
#include "game/console.hpp"

namespace karst::commands {

using Json = nlohmann::ordered_json;

inline constexpr double any_size = 1e300;

/// To a millionth, which hides rounding noise and the sign of a zero.
inline double rounded(double value) { return std::round(value * 1e6) / 1e6 + 0.0; }

inline Json position(Vec3 point) { return {rounded(point.x), rounded(point.y), rounded(point.z)}; }

inline Json saved_as(const std::string& file) {
    return {{"saved", true}, {"file", printable(file, SIZE_MAX)}};
}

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

/// The same for a small region, whose chunks a frame has the workers load.
inline Outcome once_resident(Console& console, const Region& region,
                             std::function<Outcome()> then) {
    return after_sync(console.world(), region, [&console, region, next = std::move(then)] {
        if (console.patience() != Answer::polled) return next();
        const auto is_resident = [&console, chunks = chunks_of(bounds_of(region))] {
            return console.world().chunks().prefetch(chunks) ? reply_done : std::nullopt;
        };
        return Outcome(is_resident, [next](std::int64_t) { return next(); });
    });
}

/// Goes on with the result of `work`, which for a frame runs on a worker. So that must own what it
/// uses but for the world, and only read that. It may take an `Unfinished`, and that and
/// `is_final` are as for BackgroundReads.
template <class Work, class Then>
Outcome meanwhile(Console& console, const Work& work, const Then& then, bool is_final = false) {
    const auto with = [&]<class... Kept>(const Kept&... fresh) -> Outcome {
        if (console.patience() != Answer::polled) return then(work(fresh...));
        const auto result = std::make_shared<std::optional<decltype(work(fresh...))>>();
        const auto attempt = [=](const Kept&... kept) { result->emplace(work(kept...)); };
        return {console.reads().start("console command", attempt, is_final),
                [=](std::int64_t) -> Outcome { return then(std::move(result->value())); }};
    };
    if constexpr (std::is_invocable_v<Work, Unfinished>) {
        return with(Unfinished());
    } else {
        return with();
    }
}

/// The same for work that gives the answer, once a client has the region.
template <class Work>
Outcome answer_meanwhile(Console& console, const std::optional<Region>& region, const Work& work) {
    const auto answer = [&console, work] {
        return meanwhile(console, work, std::identity(), true);
    };
    return region ? after_sync(console.world(), *region, answer) : answer();
}

// In query_commands.cpp.
Outcome get(Console& console, Arguments& args);
Outcome count(Console& console, Arguments& args);
Outcome hash(Console& console, Arguments& args);
Outcome light(Console& console, Arguments& args);
Outcome ray(Console& console, Arguments& args);
Outcome surface(Console& console, Arguments& args);
Outcome field(Console& console, Arguments& args);
Outcome nearest(Console& console, Arguments& args);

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
