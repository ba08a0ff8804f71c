// Reading flags' values, and opening the world that they name.
#pragma once
#include <memory>

#include "cli/commands.hpp"
#include "core/text.hpp"
#include "game/arguments.hpp"
#include "world/world.hpp"

namespace karst {

/// Returns `read(Arguments&)` over the parts of a flag's value. `form` is like "X,Y,Z".
template <class Read>
auto read_flag(const std::string& flag, const std::string& value, const std::string& form,
               Read read) {
    Arguments args(split(value, form == "WxH" ? "xX" : ", "), flag + " " + form, {flag});
    const auto result = read(args);
    args.finish();
    return result;
}

[[nodiscard]] std::optional<std::int64_t> seed_of(const Options& options);
/// Refuses a --seed that is not the world's.
void check_seed(const Options& options, const WorldSource& source);
/// 0 if unset, for one a core.
[[nodiscard]] int threads_of(const Options& options);

/// Whether `name` stands for a saved world, and not for a recipe or a preset.
[[nodiscard]] bool names_saved_world(const std::string& name);

/// A saved world, or a throw-away one from a recipe or a preset.
[[nodiscard]] std::unique_ptr<World> open_world(const Options& options, Access access,
                                                JobPool& jobs, WorldOptions world_options);

}  // namespace karst
