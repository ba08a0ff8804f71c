#include "world/seed_search.hpp"

#include <fmt/core.h>

#include "field/columns.hpp"
#include "world/map.hpp"

namespace karst {
namespace {

constexpr int survey_side = 32;

std::vector<double> values_over(const Tape& tape, NodeId field, const VoxelBox& box) {
    const glm::dvec2 step = glm::dvec2(box.size(0), box.size(2)) / (1.0 * survey_side);
    std::vector<double> x, z;
    VoxelBox{{}, {survey_side - 1, 0, survey_side - 1}}.for_each([&](VoxelPos p) {
        x.push_back(box.min.x + (p.x + 0.5) * step.x);
        z.push_back(box.min.z + (p.z + 0.5) * step.y);
    });
    const Tape coarse = tape.with_coarse_tables(std::min(step.x, step.y));
    Columns columns(coarse);
    columns.set(x, z);
    return columns.at(field, 0);
}

}  // namespace

bool meets_condition(const Recipe& recipe, const Formula& condition, const VoxelBox& box) {
    Tape tape = recipe.tape;
    Compiler compiler(tape, static_cast<std::uint64_t>(recipe.source.seed));
    for (const auto& [name, node] : recipe.fields)
        compiler.define(name, {"0", condition.where}, [own = node](NodeId) { return own; });
    const auto define = [&](const char* name, const char* usage,
                            double (*reduce)(const std::vector<double>&)) {
        compiler.define(
            name,
            OwnFunction{1, usage,
                        [&, reduce](std::span<const NodeId> args) {
                            return tape.constant(reduce(values_over(tape, args[0], box)));
                        }},
            condition.where);
    };
    define("share", "condition", [](const std::vector<double>& values) {
        return static_cast<double>(
                   std::ranges::count_if(values, [](double value) { return value > 0; })) /
               static_cast<double>(values.size());
    });
    define("lowest", "field",
           [](const std::vector<double>& values) { return std::ranges::min(values); });
    define("highest", "field",
           [](const std::vector<double>& values) { return std::ranges::max(values); });
    const NodeId root = compiler.compile(condition);
    return holds_at(tape, root, {});
}

void search_seeds(const WorldSource& source, std::int64_t first, int count,
                  const std::optional<Formula>& condition, const VoxelBox& box, int scale,
                  ThreadPool& jobs, const Progress& progress,
                  const std::function<void(SeedMap)>& keep) {
    const int round = 8 * jobs.threads();
    for (int done = 0; done < count; done += round) {
        progress("trying seeds", 1.0 * done / count);
        std::vector<std::optional<SeedMap>> maps(std::min(round, count - done));
        jobs.for_each(maps.size(), [&](std::size_t i) {
            WorldSource seeded = source;
            seeded.seed = static_cast<std::int64_t>(static_cast<std::uint64_t>(first) + done + i);
            Recipe recipe;
            try {
                recipe = compile_recipe(seeded);
            } catch (const InputError& error) {
                maps[i] = {
                    seeded.seed,
                    {},
                    Warning{error.where(),
                            fmt::format("seed {} is left out: {}", seeded.seed, error.cause()),
                            error.remedy()}};
                return;
            }
            if (condition && !meets_condition(recipe, *condition, box)) return;
            // Each seed has one worker to itself, as a small map is too little to share out.
            ThreadPool alone(ThreadPool::Cooperative{});
            maps[i] = {seeded.seed, draw_overview(World(std::move(recipe), alone), box, scale)};
        });
        for (std::optional<SeedMap>& map : maps) {
            if (map) keep(std::move(*map));
        }
    }
    progress("trying seeds", 1);
}

}  // namespace karst
