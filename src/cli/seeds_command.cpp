#include <nlohmann/json.hpp>

#include "app/ui/legend.hpp"
#include "cli/flags.hpp"
#include "cli/open_world.hpp"
#include "cli/terminal.hpp"
#include "formats/png.hpp"
#include "world/map.hpp"
#include "world/outputs.hpp"
#include "world/seed_search.hpp"

namespace karst {

void seeds_command(const Options& options) {
    constexpr int usual_count = 24, max_count = 100'000, usual_side = 128, usual_reach = 1024;
    refuse_invite(options.world, "seeds");
    const int count = options.count
                          ? read_flag("--count", *options.count, "N",
                                      [](Arguments& args) { return args.integer(1, max_count); })
                          : usual_count;
    const std::optional<int> given_scale = scale_of(options);
    const int reach = given_scale ? *given_scale * usual_side / 2 : usual_reach;
    const VoxelBox box =
        box_of(options).value_or(VoxelBox{{-reach, -1024, -reach}, {reach - 1, 1023, reach - 1}});
    const int scale = given_scale.value_or(
        static_cast<int>((std::max(box.size(0), box.size(2)) + usual_side - 1) / usual_side));
    check_picture_output(options.output);
    ThreadPool jobs(threads_of(options));
    Options any_seed = options;
    any_seed.seed.reset();
    const OpenWorld world(any_seed, Access::read, jobs, {});
    OutputGuard(*world).check(options.output);

    std::vector<Image> maps;
    std::vector<std::string> captions;
    std::size_t left_out = 0;
    const std::optional<Formula> condition =
        options.where ? std::optional(Formula{*options.where, {"--where"}}) : std::nullopt;
    search_seeds(world->recipe().source, seed_of(options).value_or(1), count, condition, box, scale,
                 jobs, terminal_progress(), [&](SeedMap kept) {
                     if (kept.failure) return print_warning(*kept.failure);
                     print_result(json_text({{"seed", kept.seed}}));
                     if (!maps.empty() && (maps.size() + 1) * kept.map.pixels.size() >
                                              std::size_t{max_map_side} * max_map_side / 2) {
                         ++left_out;
                         return;
                     }
                     if (options.grid) draw_grid(kept.map, box.min, scale);
                     maps.push_back(std::move(kept.map));
                     captions.push_back(std::to_string(kept.seed));
                 });
    if (left_out > 0)
        print_warning({{options.output},
                       fmt::format("the sheet is full, and lacks the last {} maps", left_out),
                       "give a larger --scale, or a stricter --where"});
    if (!maps.empty()) return write_file(options.output, encode_png(contact_sheet(maps, captions)));
    // No older sheet may pass for this one.
    const Image blank(usual_side, usual_side / 4);
    write_file(options.output,
               encode_png(contact_sheet({&blank, 1}, std::array<std::string, 1>{"no seed"})));
    print_warning({{"--where"},
                   fmt::format("none of the {} seeds meets it", count),
                   "try more with --count, or ask for less"});
}

}  // namespace karst
