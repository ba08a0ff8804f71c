#include <nlohmann/json.hpp>

#include "app/shot.hpp"
#include "cli/flags.hpp"
#include "cli/open_world.hpp"
#include "cli/terminal.hpp"
#include "desktop/displays.hpp"
#include "formats/png.hpp"
#include "world/outputs.hpp"

namespace karst {
namespace {

constexpr int frames_a_second = 30, max_frames = 99'999;

YawPitch read_look(Arguments& args) { return {args.number(-1e6, 1e6), args.number(-90, 90)}; }

PassSet passes_without(const std::string& list) {
    PassSet passes = PassSet().set();
    for (const std::string_view name : split(list, ", ")) {
        const auto* const found = std::ranges::find(optional_pass_names, lower_case(name));
        if (found == optional_pass_names.end())
            throw InputError(
                {"--without"}, "unknown pass " + in_quotes(name),
                suggest(name, {optional_pass_names.begin(), optional_pass_names.end()}));
        passes.reset(found - optional_pass_names.begin());
    }
    return passes;
}

ShotOptions shot_options(const Options& options) {
    ShotOptions shot{.depth_of_field = options.depth_of_field,
                     .has_lamp = options.lamp,
                     .is_panorama = options.panorama};
    if (options.panorama && options.depth_of_field)
        throw InputError({"--panorama"}, "a panorama has no one thing to focus on",
                         "leave --depth-of-field or --panorama out");
    if (options.panorama) shot.size = {4096, 2048};
    if (options.without) shot.passes = passes_without(*options.without);
    if (options.at)
        shot.eye =
            read_flag("--at", *options.at, "X,Y,Z", [](Arguments& args) { return args.point(); });
    if (options.look) shot.look = read_flag("--look", *options.look, "YAW,PITCH", read_look);
    if (options.size) {
        shot.size = read_flag("--size", *options.size, "WxH", [](Arguments& args) {
            const auto side = [&] {
                return static_cast<std::uint32_t>(args.integer(1, ShotOptions::max_side));
            };
            return Extent{side(), side()};
        });
    }
    if (options.view) {
        shot.view = read_flag("--view", *options.view, "METRES", [](Arguments& args) {
            return args.number(SceneOptions::min_view, SceneOptions::max_view);
        });
    }
    if (options.time)
        shot.hour = read_flag("--time", *options.time, "HOUR",
                              [](Arguments& args) { return args.number(0, 24); });
    if (options.quality) {
        const auto found =
            std::ranges::find(qualities, lower_case(*options.quality), &Quality::name);
        if (found == qualities.end())
            throw InputError({"--quality"}, "unknown quality " + in_quotes(*options.quality),
                             suggest(*options.quality, {qualities[0].name, qualities[1].name}));
        shot.quality = *found;
    }
    return shot;
}

/// The stops after the first.
std::vector<Viewpoint> stops_of(const Options& options) {
    if (options.frames && options.via.empty())
        throw InputError({"--frames"}, "there is no flight to draw",
                         "add --via X,Y,Z,YAW,PITCH for each of its stops");
    std::vector<Viewpoint> stops;
    for (const std::string& stop : options.via)
        stops.push_back(read_flag("--via", stop, "X,Y,Z,YAW,PITCH", [](Arguments& args) {
            return Viewpoint{args.point(), read_look(args)};
        }));
    return stops;
}

/// The output itself, or a numbered file beside it for each frame of a flight.
std::vector<Path> files_of(const Options& options) {
    if (options.via.empty()) return {options.output};
    const std::int64_t count =
        options.frames
            ? read_flag("--frames", *options.frames, "N",
                        [](Arguments& args) { return args.integer(2, max_frames); })
            : std::min<std::int64_t>(2 * frames_a_second * std::ssize(options.via), max_frames);
    const Path output = options.output;
    std::vector<Path> files;
    for (int i = 1; i <= count; ++i)
        files.push_back(output.parent_path() / fmt::format("{}-{:05}{}", output.stem().string(), i,
                                                           output.extension().string()));
    return files;
}

nlohmann::ordered_json json_of(const Shot& shot, const OffscreenDevice& device) {
    nlohmann::ordered_json passes = nlohmann::ordered_json::array();
    for (const PassTime& pass : shot.frame.passes)
        passes.push_back(
            {{"name", pass.name}, {"milliseconds", std::round(pass.seconds * 1e6) / 1e3}});
    return {{"triangles", shot.frame.triangles},
            {"hidden_triangles", shot.frame.hidden_triangles},
            {"shadow_triangles", shot.frame.shadow_triangles},
            {"draws", shot.frame.draws},
            {"chunks", shot.frame.chunks},
            {"width", shot.picture.width},
            {"height", shot.picture.height},
            {"at", {shot.from.eye.x, shot.from.eye.y, shot.from.eye.z}},
            {"look", {shot.from.look.yaw, shot.from.look.pitch}},
            {"view", shot.scene.reach},
            {"renderer", backend_names[static_cast<std::size_t>(device.backend())]},
            {"device", device.name()},
            {"passes", passes}};
}

}  // namespace

void shot_command(const Options& options) {
    ShotOptions wanted = shot_options(options);
    const std::optional<Backend> backend = backend_of(options);
    std::vector<Viewpoint> stops = stops_of(options);
    const std::vector<Path> files = files_of(options);
    check_picture_output(files[0]);
    ThreadPool jobs(threads_of(options));
    const OpenWorld world(options, Access::read, jobs, {});
    const OutputGuard guard(*world);
    for (const Path& file : files) guard.check(file);
    wanted.multiplayer = world.multiplayer();
    const OffscreenDevice device(backend);
    Photographer photographer(*world, std::bind_front(&OffscreenDevice::make_renderer, &device),
                              wanted);
    stops.insert(stops.begin(), photographer.first_viewpoint());
    const Progress progress = terminal_progress();
    for (std::size_t i = 0; i < files.size(); ++i) {
        const auto frame = static_cast<double>(i);
        if (files.size() > 1) progress("Drawing frames", frame / static_cast<double>(files.size()));
        const Shot shot = photographer.take(
            along_path(stops, frame / std::max(static_cast<double>(files.size()) - 1, 1.0)),
            frame / frames_a_second, files.size() > 1 ? no_progress : progress);
        write_file(files[i], encode_png(shot.picture));
        if (options.json) print_result(json_of(shot, device).dump());
    }
    if (files.size() > 1) progress("Drawing frames", 1);
}

}  // namespace karst
