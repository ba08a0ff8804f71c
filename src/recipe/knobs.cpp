#include "recipe/knobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/text.hpp"
#include "field/ops.hpp"
#include "formats/toml_reader.hpp"

namespace karst {
namespace {

/// A knob, and what to write round its value in place of which bytes of the clean text.
struct KnobSpan {
    Knob knob;
    std::size_t start, length;
    std::string before, after;
};

std::vector<KnobSpan> place_knobs(const std::string& text, const std::string& name) {
    const TomlFile file(text, name);
    std::vector<KnobSpan> found;
    const auto add = [&](const TomlValue& value, const std::string& label) {
        if (!value.is_number()) return;
        const std::size_t start = value.offset_in(text),
                          end = std::min(text.find_first_of(" \t\n#,}", start), text.size());
        const bool whole =
            text.substr(start, end - start).find_first_of(".eE") == std::string::npos;
        const Knob knob{label, value.number(-largest_value, largest_value), whole};
        found.push_back({knob, start, end - start});
    };
    if (const auto fields = file.root().find("fields")) {
        for (const TomlValue& field : fields->entries()) add(field, field.key());
    }
    const auto terrain = file.root().find("terrain");
    const auto density = terrain ? terrain->find("density") : std::nullopt;
    if (!terrain || !density) return found;
    if (const auto threshold = terrain->find("threshold")) {
        add(*threshold, "terrain.threshold");
        return found;
    }
    // A threshold that is left out goes in just before the density's key, in the same manner.
    const std::size_t value = density->offset_in(text),
                      start = text.find_last_of("\n{,", value) + 1;
    std::string key = text.substr(start, value - start);
    const std::size_t word = key.rfind("density");
    if (word == std::string::npos) return found;
    const bool own_line = start == 0 || text[start - 1] == '\n';
    const Knob absent{"terrain.threshold", 0, false};
    found.push_back({absent, start, 0, key.replace(word, 7, "threshold"), own_line ? "\n" : ","});
    return found;
}

std::string literal(const Knob& knob) {
    const std::string digits = fmt::format("{}", knob.value);
    return knob.whole || digits.find_first_of(".e") != std::string::npos ? digits : digits + ".0";
}

}  // namespace

std::vector<Knob> find_knobs(const std::string& recipe, const std::string& name) {
    std::vector<Knob> knobs;
    for (const KnobSpan& placed : place_knobs(clean_text(recipe), name))
        knobs.push_back(placed.knob);
    return knobs;
}

std::string with_knobs(const std::string& recipe, const std::string& name,
                       const std::vector<Knob>& knobs) {
    const std::string clean = clean_text(recipe);
    std::string text = clean;
    std::vector<KnobSpan> positions = place_knobs(clean, name);
    std::ranges::sort(positions, std::greater{}, &KnobSpan::start);
    for (const KnobSpan& position : positions) {
        const auto knob = std::ranges::find(knobs, position.knob.name, &Knob::name);
        if (knob != knobs.end() && knob->value != position.knob.value)
            text.replace(position.start, position.length,
                         position.before + literal(*knob) + position.after);
    }
    if (text == clean) return recipe;
    std::string out = recipe.starts_with("\xef\xbb\xbf") ? recipe.substr(0, 3) : "";
    const bool returns = recipe.find('\r') != std::string::npos;
    for (const char c : text) out += c == '\n' && returns ? "\r\n" : std::string(1, c);
    return out;
}

}  // namespace karst
