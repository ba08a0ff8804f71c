#include "cli/open_world.hpp"

#include "cli/flags.hpp"
#include "cli/terminal.hpp"
#include "native/play_session.hpp"
#include "world/names.hpp"

namespace karst {
namespace {

/// As in the game, so that a picture is taken from where that was left. No script fails for its
/// settings.
std::string usual_name() {
    try {
        return own_name(load_settings(config_folder() / "settings.toml"));
    } catch (const Error&) {
        return own_name({});
    }
}

}  // namespace

OpenWorld::OpenWorld(const Options& options, Access access, ThreadPool& jobs,
                     WorldOptions world_options, std::function<bool()> is_cancelled) {
    const std::optional<std::int64_t> seed = seed_of(options);
    if (Invite::looks_like_one(options.world)) {
        const Invite invite = Invite::parse(options.world);
        client_ = std::make_unique<Client>(invite, jobs,
                                           ClientOptions{.name = name_of(options, usual_name()),
                                                         .identity = own_identity(),
                                                         .world = std::move(world_options),
                                                         .is_cancelled = std::move(is_cancelled)});
    } else if (names_saved_world(options.world)) {
        own_ = std::make_unique<World>(options.world, access, jobs, std::move(world_options));
    } else {
        own_ = std::make_unique<World>(load_recipe(options.world, seed), jobs,
                                       std::move(world_options));
    }
    check_seed(options, (*this)->recipe().source);
    (*this)->warnings().listen(print_warning);
}

}  // namespace karst
