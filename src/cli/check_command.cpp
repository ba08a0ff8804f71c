#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/flags.hpp"
#include "cli/terminal.hpp"
#include "world/check.hpp"

namespace karst {

void check_command(const Options& options) {
    refuse_invite(options.world, "check");
    CheckOptions wanted{
        .recipe = options.base, .seed = seed_of(options), .progress = terminal_progress()};
    if (!options.output.empty()) wanted.output = options.output;
    const CheckReport report = check_world(options.world, wanted);

    std::vector<std::array<std::int32_t, 6>> boxes;
    for (const ChunkPos pos : report.lost_chunks) {
        const auto [low, high] = voxels_of(pos);
        boxes.push_back({low.x, low.y, low.z, high.x, high.y, high.z});
    }
    if (options.json) {
        print_result(nlohmann::ordered_json{{"sound", !report.damage},
                                            {"sound_chunks", report.sound_chunks},
                                            {"lost_boxes", boxes},
                                            {"other_losses", report.other_losses}}
                         .dump());
    } else {
        print_result(report.damage.value_or("the world is sound"));
        print_result(
            fmt::format("edited chunks: {} sound, {} lost", report.sound_chunks, boxes.size()));
        for (const auto& box : boxes)
            print_result(fmt::format("lost: the edits in {}", fmt::join(box, ",")));
        for (const std::string& loss : report.other_losses) print_result("lost: " + loss);
    }
    if (wanted.output) {
        fmt::print(stderr, "Made {} of all that is sound{}\n", options.output,
                   boxes.empty() ? "" : "; where edits are lost, it has untouched terrain");
    } else if (report.damage) {
        throw InputError({options.world}, *report.damage,
                         "restore it from a backup, or add -o NEW.karst to save what is sound");
    }
}

}  // namespace karst
