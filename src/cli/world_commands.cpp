// play, new, backup and run.
#include <fmt/core.h>
#include <xxhash.h>

#include "cli/flags.hpp"
#include "cli/open_world.hpp"
#include "cli/terminal.hpp"
#include "core/interrupt.hpp"
#include "core/line_reader.hpp"
#include "core/stopwatch.hpp"
#include "game/console.hpp"
#include "native/desktop_play.hpp"
#include "native/vr_play.hpp"
#include "native/world_list.hpp"
#include "render/vulkan/gpu.hpp"
#include "world/names.hpp"
#include "xr/runtime.hpp"

namespace karst {
namespace {

/// Makes the world that playing a recipe or a preset saves to, unless it is there already.
Path world_in_data_folder(const Options& options) {
    const Recipe recipe = load_recipe(options.world, seed_of(options));
    std::ranges::for_each(recipe.warnings, print_warning);
    const WorldSource& source = recipe.source;
    std::string name = Path(options.world).stem().string().substr(0, 128);
    if (is_preset(options.world) || options.seed) name += fmt::format("_{}", source.seed);
    if (!is_preset(options.world)) {
        const std::string whole_path = std::filesystem::weakly_canonical(options.world).string();
        name += fmt::format("_{:016x}", XXH3_64bits(whole_path.data(), whole_path.size()));
    }
    Path path = data_folder("worlds") / (name + ".karst");
    if (std::filesystem::exists(path)) return path;
    WorldFile::create(path, source);
    forget_invite_keys(path);
    return path;
}

}  // namespace

void play_command(const Options& options) {
    const std::optional<Backend> backend = backend_of(options);
    ThreadPool jobs(threads_of(options));
    const Path settings_file = config_folder() / "settings.toml";
    const Settings settings = load_settings(settings_file);
    const auto runtime = options.vr ? std::make_unique<Runtime>() : nullptr;
    const std::string name = name_of(options, own_name(settings));
    std::optional<PlaySession> play_session;
    if (Invite::looks_like_one(options.world)) {
        const Invite invite = Invite::parse(options.world);
        play_session.emplace(invite, jobs, settings, name);
        fmt::print(stderr, "Playing at {} as {}\n", invite.address.text(),
                   play_session->multiplayer()->name());
    } else {
        const Home home = names_saved_world(options.world) ? Home{options.world}
                                                           : Home{world_in_data_folder(options),
                                                                  options.world, seed_of(options)};
        play_session.emplace(home, jobs, settings, name);
        play_session->starts_with_list =
            !options.names_world && !options.seed && list_worlds(data_folder("worlds")).size() > 1;
        fmt::print(stderr, "Playing {}\n", home.path.string());
    }
    check_seed(options, play_session->world().recipe().source);
    catch_interrupts();
    try {
        runtime ? play_in_vr(*runtime, *play_session, settings, settings_file)
                : play(*play_session, settings, settings_file, backend);
    } catch (const Error&) {
        play_session->finish();
        throw;
    }
    play_session->finish();
}

void new_command(const Options& options) {
    refuse_invite(options.world, "new");
    refuse_invite(options.recipe, "new");
    const Recipe recipe = create_world(options.world, options.recipe, seed_of(options));
    forget_invite_keys(options.world);
    std::ranges::for_each(recipe.warnings, print_warning);
    fmt::print(stderr, "Made {} from {}, with seed {}\n", options.world, options.recipe,
               recipe.source.seed);
}

void backup_command(const Options& options) {
    if (Invite::looks_like_one(options.world) || !names_saved_world(options.world))
        throw InputError(
            {Invite::looks_like_one(options.world) ? "" : options.world},
            "only a saved world can be backed up",
            "give a .karst file; `save NEW.karst` in `karst run` copies any other world");
    back_up_world(options.world, options.output);
    fmt::print(stderr, "Made {} from {}\n", options.output, options.world);
}

void run_command(const Options& options) {
    ThreadPool jobs(threads_of(options));
    LineReader lines = options.script == "-" ? LineReader(File::standard_input(), "<stdin>")
                                             : LineReader::open(options.script);
    const auto stop_if_interrupted = [&] {
        if (is_interrupted())
            throw Error(lines.where(),
                        names_saved_world(options.world)
                            ? "interrupted; the edits before this line are saved"
                            : "interrupted before this line",
                        "run the rest to go on");
    };
    const Progress progress = [&, show = terminal_progress()](std::string_view task, double done) {
        stop_if_interrupted();
        show(task, done);
    };
    // A server gets a moment to answer, so that an interrupted script's edits are saved too.
    const auto has_waited_enough = [since = std::optional<Stopwatch>()]() mutable {
        if (is_interrupted() && !since) since.emplace();
        return since && since->seconds() > 3;
    };
    const OpenWorld world(options, Access::write, jobs, {.progress = progress}, has_waited_enough);
    Console console(*world, world.multiplayer());
    catch_interrupts();
    try {
        while (const auto line = lines.next()) {
            stop_if_interrupted();
            world->saver().check();
            if (const auto answer = console.run(*line, lines.where())) print_result(*answer);
        }
    } catch (const Error&) {
        save_or_rescue(*world);  // If this fails too, that is the worse news.
        throw;
    }
    save_or_rescue(*world);
}

}  // namespace karst
