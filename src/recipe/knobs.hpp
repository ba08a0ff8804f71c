// The plain numbers of a recipe, which a designer can turn while playing.
#pragma once
#include <string>
#include <vector>

namespace karst {

struct Knob {
    std::string name;  ///< A field's, or "terrain.threshold".
    double value;
    bool whole;  ///< The recipe writes it with no decimal point.
};

/// Each plain number in [fields], then the threshold unless that is a formula. `name` is for
/// messages. Throws InputError if the text is not TOML.
[[nodiscard]] std::vector<Knob> find_knobs(const std::string& recipe, const std::string& name);

/// The recipe with these knobs' values, and with its comments, layout and line ends as they were.
[[nodiscard]] std::string with_knobs(const std::string& recipe, const std::string& name,
                                     const std::vector<Knob>& knobs);

}  // namespace karst
