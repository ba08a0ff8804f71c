#include <CLI/CLI.hpp>

#include "benchmarks.hpp"
#include "core/error.hpp"
#include "core/profiler.hpp"
#include "core/simd.hpp"
#include "measure.hpp"
#include "render/vulkan/gpu.hpp"

namespace karst {
namespace {

void run_on_gpu(const char* name, void (*bench)(const Gpu&)) {
    try {
        bench(Gpu());
    } catch (const NoVulkan& error) {
        print({{"name", name}, {"skipped", error.what()}});
    }
}

int run(int count, char** words) {
    CLI::App app("Karst's benchmarks. Each result is a line of JSON.", "karst_bench");
    std::string data;
    std::vector<std::string> only, surveys, lands = {"overworld", "karst", "alpine", "canyon"};
    std::vector<double> views = {1024, 2048, 4096, 8192};
    double metres = 450;
    app.add_option("--data", data, "Time just the kernels, on the volumes in this folder")
        ->type_name("DIR");
    app.add_option("--only", only, "Run just these")
        ->delimiter(',')
        ->check(CLI::IsMember({"load",     "horizon", "journey", "flight",  "generate", "brush",
                               "light",    "torch",   "blast",   "lamps",   "culling",  "vr",
                               "gpu",      "crowd",   "join",    "export",  "threads",  "scale",
                               "hour",     "blocks",  "smooth",  "noise",   "speech",   "uplink",
                               "building", "waters",  "caves",   "shimmer", "finding",  "models"}));
    app.add_option("--lands", lands,
                   "The presets for horizon, journey, generate, waters, finding and models")
        ->delimiter(',');
    app.add_option("--views", views, "Metres, for horizon")
        ->delimiter(',')
        ->check(CLI::Range(256.0, 8192.0));
    app.add_option("--surveys", surveys, "Real caves (.3d) to measure beside ours")
        ->type_name("FILE");
    app.add_option("--metres", metres, "The length of the flight and the journey")
        ->check(CLI::Range(30.0, 1e6))
        ->capture_default_str();
    try {
        app.parse(count, words);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    cap_simd_from_environment();
    const std::unique_ptr<TraceRecorder> trace = TraceRecorder::if_asked();
    if (only.empty() && !data.empty()) only = {"blocks", "smooth", "noise"};
    const auto wanted = [&](const char* name) {
        return only.empty() || std::ranges::count(only, name) > 0;
    };
    if (wanted("load")) {
        bench_load("hills", 256);
        bench_load("ice-cave", 128);
        bench_load("sea-cave", 128);
        bench_load("dungeon", 256);
    }
    for (const std::string& land : lands) {
        for (const double view : wanted("horizon") ? views : std::vector<double>())
            bench_horizon(land.c_str(), view);
        if (wanted("journey")) bench_journey(land.c_str(), metres);
        if (wanted("generate")) bench_lit_generation(land.c_str());
        if (!only.empty() && wanted("waters") && land != "overworld") bench_waters(land.c_str());
    }
    for (const std::string& land : lands) {
        if (wanted("finding")) bench_finding(land.c_str());
        if (wanted("models")) bench_light_models(land.c_str());
    }
    if (wanted("caves")) bench_cave_shapes(surveys);
    if (wanted("flight")) bench_flight(metres);
    if (wanted("generate")) bench_generation();
    if (wanted("brush")) bench_brush();
    const auto run_on = [&](const char* name, void (*bench)(const char*),
                            std::initializer_list<const char*> presets) {
        if (wanted(name)) std::ranges::for_each(presets, bench);
    };
    run_on("light", bench_fresh_light, {"dungeon", "hills"});
    run_on("torch", bench_torch, {"overworld", "dungeon", "hills", "ice-cave"});
    run_on("blast", bench_blast, {"dungeon", "hills", "ice-cave"});
    run_on("vr", bench_vr_play, {"overworld", "hills", "dungeon", "ice-cave"});

    run_on("crowd", bench_crowd, {"dungeon", "ice-cave"});
    run_on("join", bench_join, {"dungeon", "ice-cave"});
    run_on("threads", bench_threads, {"overworld", "hills", "dungeon", "ice-cave"});
    if (wanted("scale")) bench_scale();
    if (!only.empty() && wanted("hour")) bench_hour();
    if (!only.empty() && wanted("speech")) bench_speech();
    if (!only.empty() && wanted("uplink")) bench_uplink();
    if (wanted("export")) bench_export();
    if (wanted("building")) bench_building();
    if (wanted("lamps")) run_on_gpu("lamps", bench_lamps);
    if (!only.empty() && wanted("gpu")) run_on_gpu("gpu", bench_gpu);
    if (!only.empty() && wanted("shimmer")) run_on_gpu("shimmer", bench_shimmer);
    if (wanted("culling")) {
        for (const char* preset : {"dungeon", "hills", "ice-cave", "sea-cave"})
            bench_culling(preset, 256);
    }
    const auto folder = data.empty() ? std::nullopt : std::optional<Path>(data);
    if (wanted("blocks")) bench_blocks(folder);
    if (wanted("smooth")) bench_smooth(folder);
    if (wanted("noise")) bench_noise();
    return 0;
}

}  // namespace
}  // namespace karst

int main(int count, char** words) {
    try {
        return karst::run(count, words);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return dynamic_cast<const karst::InputError*>(&error) != nullptr ? 2 : 1;
    }
}
