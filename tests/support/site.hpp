#pragma once
#include "core/text.hpp"
#include "game/console.hpp"
#include "support/support.hpp"

namespace karst {

/// A building site: a world with its console.
struct Site : TestWorld {
    explicit Site(const std::string& recipe = stone_where("-y")) : TestWorld(recipe_from(recipe)) {}

    /// Runs the commands, which semicolons part, and gives the last answer.
    std::string run(const std::string& script) {
        std::string answer;
        for (const std::string_view line : split(script, ";"))
            answer = console.run(line, {}).value_or("");
        return answer;
    }
    /// With its states.
    std::string at(int x, int y, int z) const {
        return world.materials()[world.at({x, y, z})].name;
    }
    std::string state(VoxelPos p, const char* name) const {
        return std::string(world.materials().state(world.at(p), name));
    }

    Console console{world};
};

}  // namespace karst
