// The console for people: answers in words, and names that complete themselves.
#pragma once
#include <string>
#include <vector>

#include "world/world.hpp"

namespace karst {

/// `answer` is what Console gave for the line.
[[nodiscard]] std::string sentence_for(std::string_view line, const std::string& answer);

struct Completion {
    std::string line;                  ///< With as much added as all the choices share.
    std::vector<std::string> choices;  ///< Of the last word, if there are several.
};

/// Of the line's last word: a command, a material, a state or a waypoint.
[[nodiscard]] Completion complete(const std::string& line, World& world);

}  // namespace karst
