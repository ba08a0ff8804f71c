#include <fmt/format.h>

#include "cli/flags.hpp"
#include "cli/host_console.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/profiler.hpp"
#include "core/simd.hpp"
#include "core/text.hpp"
#include "desktop/window.hpp"
#include "game/console.hpp"
#include "os/os.hpp"
// Last, since on Windows it brings in the system's headers, which make macros of everyday words.
#include <CLI/CLI.hpp>

namespace karst {
namespace {

constexpr int exit_failure = 1, exit_bad_input = 2;

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "karst " KARST_VERSION);
        app_.require_subcommand(1);
        const std::string presets = fmt::format("{}", fmt::join(preset_names(), ", "));
        const std::string world_help =
            "A saved world (.karst), a recipe (.toml), an invite (karst://...), or a preset: " +
            presets;
        app_.footer("WORLD: " + world_help +
                    ".\nKARST_SIMD=scalar|sse4|avx2|avx512 caps the instruction set.");

        CLI::App* play =
            add("play", "Play in a window or a headset. Edits are saved", play_command);
        play->add_option("WORLD", options_.world, world_help)->each([this](const std::string&) {
            options_.names_world = true;
        });
        play->add_flag("--vr", options_.vr, "Play in the headset of the active OpenXR runtime");

        CLI::App* make = add("new", "Make a saved world", new_command);
        make->footer("");
        make->add_option("FILE", options_.world, "The .karst file to make; it must not exist")
            ->required();
        make->add_option("--recipe", options_.recipe, "A recipe (.toml), or a preset: " + presets)
            ->type_name("RECIPE");

        CLI::App* script = add("run", "Run console commands, with no window", run_command);
        script->add_option("WORLD", options_.world, world_help)->required();
        script->add_option("SCRIPT", options_.script,
                           "One command a line; standard input if left out");
        script->footer("Commands:\n" + Console::usage());

        CLI::App* serve =
            add("serve", "Host a world for friends; prints the invite first", serve_command);
        serve
            ->add_option("WORLD", options_.world,
                         "A saved world (.karst); of a recipe or a preset, nothing is kept")
            ->required();
        flag(serve, "--listen", "ADDRESS[:PORT]", options_.listen,
             "127.0.0.1:24860 by default; 0.0.0.0 is every network, and port 0 any free one");
        flag(serve, "--address", "HOST[:PORT]", options_.address,
             "What invites name, such as a router's public address");
        flag(serve, "--players", "N", options_.players, "At most this many at once; 64 by default");
        flag(serve, "--keys", "FILE", options_.keys,
             "Keep the invites' keys here, and not in the configuration folder");
        flag(serve, "--backups", "N", options_.backups,
             "Hourly copies to keep, beside a week of daily ones; 6 by default, and 0 for none");
        serve->add_flag("--web", options_.web,
                        "Serve the game to browsers too; prints the link second");
        flag(serve, "--cert", "FILE", options_.cert,
             "With --web: a certificate chain, in place of a self-signed one");
        flag(serve, "--key", "FILE", options_.key, "That certificate's private key");
        flag(serve, "--link", "URL", options_.link,
             "With --web: the page's address behind a reverse proxy");
        serve->footer(fmt::format("Commands on standard input:\n  {}",
                                  fmt::join(host_command_usages(), "\n  ")));

        CLI::App* shot = add("shot", "Render a view to a PNG, with no window", shot_command);
        CLI::App* map = add("map", "Draw the world from above to a PNG", map_command);
        for (CLI::App* command : {shot, map}) {
            command->add_option("WORLD", options_.world, world_help)->required();
            command->add_option("-o,--output", options_.output, "The picture to write")
                ->required()
                ->type_name("F.png");
        }
        for (CLI::App* command : {play, script, shot, map})
            flag(command, "--name", "NAME", options_.name, "Your name in a shared world");
        for (CLI::App* command : {play, shot})
            flag(command, "--renderer", "NAME", options_.renderer,
                 "vulkan, or gl for OpenGL ES 3; by default the first that works");
        flag(shot, "--at", "X,Y,Z", options_.at, "The eye; the player's by default");
        flag(shot, "--look", "YAW,PITCH", options_.look,
             "Degrees: yaw 0 is north and 90 east, and pitch is up");
        flag(shot, "--size", "WxH", options_.size, "Pixels; 1280x720 by default");
        flag(shot, "--view", "METRES", options_.view,
             "How far to see, up to 8192; 4096 by default");
        flag(shot, "--time", "HOUR", options_.time, "0 to 24; 9.5 by default");
        flag(shot, "--quality", "NAME", options_.quality,
             "desktop, or standalone for a headset's budget");
        shot->add_flag("--depth-of-field", options_.depth_of_field,
                       "Focus on what is in the middle");
        shot->add_flag("--lamp", options_.lamp, "Light the head lamp");
        flag(shot, "--without", "PASS,...", options_.without,
             "Any of light_shafts, deep_clouds, contact_shadows, lamp_shadows, reflections and "
             "bloom");
        shot->add_flag("--panorama", options_.panorama,
                       "All round the eye, equirectangular; 4096x2048 by default");
        shot->add_option("--via", options_.via, "The next stop of a flight; give it once for each")
            ->type_name("X,Y,Z,YAW,PITCH")
            ->allow_extra_args(false);
        flag(shot, "--frames", "N", options_.frames,
             "Of the flight, at 30 a second; by default 60 for each --via");
        shot->add_flag("--json", options_.json, "Print what was drawn");
        flag(map, "--box", "X1,Y1,Z1,X2,Y2,Z2", options_.box,
             "Opposite corners; round the player by default");

        flag(map, "--scale", "METRES", options_.scale, "For each pixel");
        flag(map, "--field", "NAME", options_.field, "Draw this field of the recipe instead");
        map->add_flag("--slice", options_.slice,
                      "Draw a cut through the density instead, across the box's thinnest side");

        add_seeds(map);

        CLI::App* info = add("info", "Describe any file that Karst reads", info_command);
        info->add_option("FILE", options_.world, "The file, or a preset")->required();
        info->add_flag("--json", options_.json, "Print one line of JSON");

        CLI::App* check =
            add("check", "Verify a saved world, and salvage a damaged one", check_command);
        check->footer("");
        check->add_option("FILE", options_.world, "The saved world; it is not changed")->required();
        check
            ->add_option("-o,--output", options_.output, "A new world to make of all that is sound")
            ->type_name("F.karst");
        flag(check, "--recipe", "RECIPE", options_.base,
             "What the world was made from, if its own copy is lost");
        check->add_flag("--json", options_.json, "Print one line of JSON");

        CLI::App* backup =
            app_.add_subcommand("backup", "Copy a saved world, even while it is played")
                ->footer("")
                ->callback([this] { command_ = backup_command; });
        backup->add_option("FILE", options_.world, "The saved world")->required();
        backup->add_option("-o,--output", options_.output, "The copy to make; it must not exist")
            ->required()
            ->type_name("F.karst");

        add_import(info);
        add_export(world_help);

        app_.add_subcommand("doctor",
                            "Check the CPU, Vulkan, OpenGL ES, the display, sound and OpenXR")
            ->footer("")
            ->callback([this] { command_ = doctor_command; });
    }

    int run(std::vector<std::string> words) {
        // A double click gives nothing, and a world that is dropped on the program gives its path.
        if (os::is_desktop_program() &&
            (words.empty() || (words.size() == 1 && Path(words[0]).is_absolute())))
            words.insert(words.begin(), "play");
        try {
            app_.parse(std::vector(words.rbegin(), words.rend()));
        } catch (const CLI::Success& help) {
            return app_.exit(help);
        } catch (const CLI::ParseError& error) {
            refuse(error, words.empty() ? "" : words[0]);
        }
        cap_simd_from_environment();
        (void)threads_of(options_);  // A bad value is refused even where nothing needs threads.
        command_(options_);
        return 0;
    }

private:
    void add_seeds(CLI::App* map) {
        CLI::App* seeds = add("seeds", "Draw a sheet of maps, one for each seed", seeds_command);
        seeds
            ->add_option("WORLD", options_.world,
                         "A recipe (.toml), a preset, or a saved world whose recipe to use")
            ->required();
        seeds->add_option("-o,--output", options_.output, "The picture to write")
            ->required()
            ->type_name("F.png");
        seeds->footer("--seed is the first to try; 1 by default.");
        flag(seeds, "--count", "N", options_.count, "How many seeds to try; 24 by default");
        flag(seeds, "--where", "CONDITION", options_.where,
             "Keep those for which this formula holds, at the origin");
        flag(seeds, "--box", "X1,Y1,Z1,X2,Y2,Z2", options_.box,
             "What each map shows; 2 km round the origin by default");
        flag(seeds, "--scale", "METRES", options_.scale,
             "For each pixel; by default so that a map has 128 a side");
        for (CLI::App* command : {map, seeds})
            command->add_flag("--grid", options_.grid, "Add coordinates and a scale");
    }

    void add_import(CLI::App* info) {
        CLI::App* in =
            add("import", "Make a world from a model, heightmap or cave survey", import_command);
        in->add_option("FILE", options_.world,
                       ".vox, .schem, .schematic, .litematic or .mts; .png, .tif, .raw, .r16, "
                       ".r32, .hgt or .asc; or Survex's .3d")
            ->required();
        in->add_option("-o,--output", options_.output,
                       "The world to make; or a recipe (.toml), of a heightmap or survey")
            ->required()
            ->type_name("F.karst");
        in->footer("");
        flag(in, "--recipe", "RECIPE", options_.base,
             "A world to stand a model in; else there is nothing round it");
        flag(in, "--at", "X,Y,Z", options_.at, "A model's lowest corner; 0,0,0 by default");
        flag(in, "--blocks", "F.toml", options_.blocks,
             "More rules for what a schematic's blocks become");
        flag(in, "--spacing", "METRES", options_.spacing,
             "Between a heightmap's samples; the file's own, or 1");
        flag(in, "--height", "METRES", options_.height,
             "Of white, in a picture or RAW file; 255 by default");
        flag(in, "--exaggerate", "FACTOR", options_.exaggerate, "Multiplies a heightmap's heights");
        in->add_flag("--smooth", options_.smooth,
                     "Make smooth ground of a heightmap, and not blocks");
        for (CLI::App* command : {in, info}) {
            flag(command, "--size", "WxH", options_.size,
                 "Of a RAW heightmap that is not square, or that holds floats");
            flag(command, "--encoding", "NAME", options_.encoding,
                 "How a coloured picture holds heights: terrain-rgb, terrarium or brightness");
            command->add_flag("--big-endian", options_.big_endian,
                              "A RAW heightmap has the high byte first");
        }
        flag(in, "--clearance", "WxH", options_.clearance,
             "Metres to which tight passages are opened; 2x2.8 by default");
    }

    void add_export(const std::string& world_help) {
        CLI::App* out =
            add("export", "Write a part of the world as a closed model", export_command);
        out->add_option("WORLD", options_.world, world_help)->required();
        out->add_option("-o,--output", options_.output,
                        "A .glb, .obj, .stl, .3mf, .vox or .schem file")
            ->required()
            ->type_name("F.glb");
        flag(out, "--box", "X1,Y1,Z1,X2,Y2,Z2", options_.box, "Opposite corners, both included")
            ->required();
        out->add_flag("--light", options_.light, "Bake the light into a .glb");
        flag(out, "--simplify", "METRES", options_.simplify,
             "Give smooth rock fewer triangles, moving it by about that much");
        flag(out, "--triangles", "N", options_.triangles,
             "A budget: a light model, with its colours at its corners");
        out->add_flag("--surface", options_.surface, "Only what can be seen from outside");
        out->add_flag("--compress", options_.compress, "Pack a .glb with meshopt");
        flag(out, "--fit", "MM", options_.fit, "Scale the longest side to this many millimetres");
        out->add_flag("--print", options_.print, "Make one solid body on a base, for a 3D printer");
        out->add_flag("--cast", options_.cast, "Print the air of the caves instead");
        out->add_flag("--liquids", options_.liquids, "Print liquids as if they were solid");
        flag(out, "--nozzle", "MM", options_.nozzle,
             "No part of a print is thinner; 0.4 by default");
        out->add_flag("--local", options_.local, "Put the box's lowest corner at the origin");
        flag(out, "--tile", "N", options_.tile, "Write a file for each cube of N voxels a side");
        flag(out, "--shard", "I/K", options_.shard, "Write only every Kth tile, from the Ith");
        flag(out, "--name", "NAME", options_.name, "Your name in a shared world");
    }

    CLI::App* add(const char* name, const char* help, void (*command)(const Options&)) {
        CLI::App* added =
            app_.add_subcommand(name, help)->callback([this, command] { command_ = command; });
        flag(added, "--seed", "N", options_.seed, "Use this seed, not the recipe's");
        flag(added, "--threads", "N", options_.threads, "Worker threads; one a core by default");
        return added;
    }

    static CLI::Option* flag(CLI::App* command, const char* name, const char* form,
                             std::optional<std::string>& value, const char* help) {
        return command
            ->add_option_function<std::string>(
                name, [&value](const std::string& text) { value = text; }, help)
            ->type_name(form);
    }

    [[noreturn]] void refuse(const CLI::ParseError& error, std::string_view first_word) const {
        if (!app_.get_subcommands().empty()) {
            throw InputError(
                {}, error.what(),
                fmt::format("see `karst {} --help`", app_.get_subcommands()[0]->get_name()));
        }
        const std::string usage = Console::usage();
        if (std::ranges::any_of(split(usage, "\n"), [&](std::string_view line) {
                return split(line, " ")[0] == first_word;
            }))
            throw InputError({}, in_quotes(first_word) + " is a command of the console",
                             "give it as a line to `karst run WORLD`; see `karst run --help`");
        std::vector<std::string_view> names;
        for (const CLI::App* command : app_.get_subcommands({}))
            names.emplace_back(command->get_name());
        throw InputError({},
                         first_word.empty() ? "no command was given"
                                            : "unknown command " + in_quotes(first_word),
                         suggest(first_word, names) + "; `karst --help` says more");
    }

    CLI::App app_{"Karst: endless voxel worlds to walk, dig and build in.", "karst"};
    Options options_;
    void (*command_)(const Options&) = nullptr;
};

void report_failure(const std::string& message) {
    std::fprintf(stderr, "%s\n", message.c_str());
    if (os::errors_go_unseen()) show_fatal_error(message);
}

}  // namespace
}  // namespace karst

int main(int count, char** words) {
    try {
        const std::vector<std::string> arguments = karst::os::start_program(count, words);
        const auto trace = karst::TraceRecorder::if_asked();
        return karst::CommandLine().run(arguments);
    } catch (const std::bad_alloc&) {
        karst::report_failure("out of memory\n  fix: ask for a smaller box, view or picture");
    } catch (const std::exception& error) {
        karst::report_failure(error.what());
        if (dynamic_cast<const karst::InputError*>(&error) != nullptr) return karst::exit_bad_input;
    }
    return karst::exit_failure;
}
