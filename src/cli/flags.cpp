#include "cli/flags.hpp"

#include <fmt/core.h>

#include "app/outing.hpp"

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

std::optional<std::int64_t> seed_of(const Options& options) {
    if (!options.seed) return std::nullopt;
    const auto seed = parse_integer(*options.seed);
    if (!seed)
        throw InputError({"--seed"}, in_quotes(*options.seed) + " is not a whole number of 64 bits",
                         "write one like --seed 42 or --seed -7");
    return seed;
}

void check_seed(const Options& options, const WorldSource& source) {
    if (seed_of(options).value_or(source.seed) == source.seed) return;
    throw InputError({Invite::looks_like_one(options.world) ? "--seed" : options.world},
                     fmt::format("this world was made with seed {}, and keeps it", source.seed),
                     "leave --seed out, or make another world with `karst new`");
}

int threads_of(const Options& options) {
    if (!options.threads) return 0;
    return read_flag("--threads", *options.threads, "N",
                     [](Arguments& args) { return args.integer(1, JobPool::max_threads); });
}

RawLayout raw_layout_of(const Options& options) {
    RawLayout layout{.order = options.big_endian ? std::endian::big : std::endian::little};
    if (options.size)
        std::tie(layout.width, layout.depth) =
            read_flag("--size", *options.size, "WxH", [](Arguments& args) {
                return std::pair{args.integer(1, Heightmap::max_side),
                                 args.integer(1, Heightmap::max_side)};
            });
    return layout;
}

std::string name_of(const Options& options, const std::string& usual) {
    if (!options.name) return usual;
    std::string name = printable(*options.name, SIZE_MAX);
    if (name.empty() || name.size() > limits::name_bytes)
        throw InputError({"--name"}, in_quotes(*options.name) + " cannot be a name",
                         fmt::format("give one of 1 to {} bytes", limits::name_bytes));
    return name;
}

void refuse_invite(const std::string& name, std::string_view command) {
    if (Invite::looks_like_one(name))
        throw InputError({}, fmt::format("`karst {}` cannot take an invite", command),
                         "join with `karst play INVITE`");
}

OpenWorld::OpenWorld(const Options& options, Access access, JobPool& jobs,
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
}

}  // namespace karst
