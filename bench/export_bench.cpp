#include <random>

#include "benchmarks.hpp"
#include "core/stopwatch.hpp"
#include "exchange/export.hpp"
#include "measure.hpp"

namespace karst {

void bench_export() {
    const Path folder = std::filesystem::temp_directory_path() /
                        ("karst-bench-" + std::to_string(std::random_device()()));
    std::filesystem::create_directory(folder);
    for (const std::string name : {"plain.glb", "lit.glb", "plain.obj", "plain.stl", "plain.vox"}) {
        const Stopwatch watch;
        ThreadPool jobs;
        const World world(load_recipe("overworld"), jobs);
        export_box(world,
                   {.box = {{-256, -64, -256}, {255, 63, 255}},
                    .path = folder / name,
                    .bakes_light = name == "lit.glb"},
                   [&](const Exported& file) {
                       print({{"name", "export_" + name},
                              {"seconds", tidy(watch.seconds())},
                              {"target_seconds", 5},
                              {"count", file.count},
                              {"megabytes", std::filesystem::file_size(file.path) / 1000000}});
                   });
    }
    std::filesystem::remove_all(folder);
}

}  // namespace karst
