#include "cli/flags.hpp"

#include <fmt/core.h>

namespace karst {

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
    throw InputError({options.world},
                     fmt::format("this world was made with seed {}, and keeps it", source.seed),
                     "leave --seed out, or make another world with `karst new`");
}

int threads_of(const Options& options) {
    if (!options.threads) return 0;
    return read_flag("--threads", *options.threads, "N",
                     [](Arguments& args) { return args.integer(1, JobPool::max_threads); });
}

bool names_saved_world(const std::string& name) {
    if (is_preset(name)) return false;
    std::error_code ignored;
    return lower_case(Path(name).extension().string()) == ".karst" ||
           (std::filesystem::is_regular_file(name, ignored) && WorldFile::has_signature(name));
}

std::unique_ptr<World> open_world(const Options& options, Access access, JobPool& jobs,
                                  WorldOptions world_options) {
    const std::optional<std::int64_t> seed = seed_of(options);
    auto world =
        names_saved_world(options.world)
            ? std::make_unique<World>(options.world, access, jobs, std::move(world_options))
            : std::make_unique<World>(load_recipe(options.world, seed), jobs,
                                      std::move(world_options));
    check_seed(options, world->recipe().source);
    return world;
}

}  // namespace karst
