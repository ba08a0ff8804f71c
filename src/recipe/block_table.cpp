#include "recipe/block_table.hpp"

#include <fmt/core.h>

#include <climits>
#include <set>

#include "core/embedded.hpp"
#include "core/text.hpp"
#include "formats/model.hpp"
#include "recipe/catalog.hpp"
#include "recipe/recipe_looks.hpp"
#include "voxel/random.hpp"

namespace karst {

std::span<const EmbeddedFile> embedded_tables();

namespace {

constexpr std::size_t max_block_bytes = 256;
/// Past this many materials a new colour takes the nearest old one's, which leaves room for blocks.
constexpr std::size_t most_exact_colors = MaterialTable::limit - 1024;

/// A `*` in the pattern stands for any text.
bool fits(std::string_view pattern, std::string_view name) {
    std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) return pattern == name;
    if (!name.starts_with(pattern.substr(0, star))) return false;
    for (std::size_t found = 0; star != std::string_view::npos; star = pattern.find('*')) {
        found = name.find(pattern.substr(0, star));
        if (found == std::string_view::npos) return false;
        name.remove_prefix(found + star);
        pattern.remove_prefix(star + 1);
    }
    return name.ends_with(pattern);
}

/// A cube of a quiet colour that tells it from others.
MaterialText stand_in_for(const std::string& block) {
    const std::uint64_t hash = hash_of_text(block);
    std::string name = printable(block, max_block_bytes);
    std::ranges::replace_if(
        name, [](char c) { return c == ' ' || c == '#'; }, '_');
    if (name.empty() || name.size() > max_material_name_bytes)
        name = fmt::format("{}~{:08x}", printable(name, max_material_name_bytes - 9),
                           static_cast<std::uint32_t>(hash));
    const auto channel = [&](unsigned shift) {
        return static_cast<std::uint8_t>(110 + (hash >> shift) % 64);
    };
    return {name, fmt::format(R"({{ color = "{}" }})",
                              color_text({channel(32), channel(40), channel(48)}))};
}

/// Of the world's materials that models' colours have brought, the most like `name`, which is such
/// as vox_ff8000_glass.
std::optional<std::string> nearest_color(const std::string& name, const MaterialTable& materials) {
    constexpr std::size_t prefix = 4, digits = 6;
    if (!name.starts_with("vox_") || name.size() < prefix + digits) return std::nullopt;
    const std::optional<Color> wanted =
        parse_color(fmt::format("#{}", name.substr(prefix, digits)));
    std::optional<std::string> best;
    int least = INT_MAX;
    for (const MaterialInfo& info : materials) {
        if (!wanted || info.name.size() != name.size() ||
            !info.name.starts_with(name.substr(0, prefix)) ||
            !info.name.ends_with(name.substr(prefix + digits)))
            continue;
        const Color has = info.side.color;
        const int r = has.r - wanted->r, g = has.g - wanted->g, b = has.b - wanted->b;
        if (const int apart = 3 * r * r + 4 * g * g + 2 * b * b; apart < least)
            std::tie(least, best) = std::pair(apart, info.name);
    }
    return best;
}

}  // namespace

std::string_view built_in_blocks() {
    static const std::string text =
        fmt::format("{}\n{}", embedded_tables()[0].bytes, catalog_text());
    return text;
}

std::vector<std::optional<Material>> Translation::materials_in(
    const MaterialTable& materials) const {
    std::vector<std::optional<Material>> found;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::optional<Material> plain = materials.find(names[i]);
        found.push_back(plain ? std::optional(materials.with_states(*plain, states[i])) : plain);
    }
    return found;
}

void BlockTable::add_rules(const TomlValue& blocks) {
    std::vector<Rule> rules;
    for (const TomlValue& entry : blocks.entries()) {
        for (const std::string_view pattern : split(entry.key(), " "))
            rules.push_back({lower_case(pattern), entry.text(), entry.where()});
        if (rules.size() > max_rules)
            entry.fail(fmt::format("there are more than the limit of {} block names", max_rules),
                       "write * for the parts that differ");
    }
    // A whole name wins, and then the pattern that says the most.
    std::ranges::stable_sort(rules, std::greater(), [](const Rule& rule) {
        const std::ptrdiff_t stars = std::ranges::count(rule.pattern, '*');
        return std::pair(stars == 0, std::ssize(rule.pattern) - stars);
    });
    rules_.insert(rules_.begin(), rules.begin(), rules.end());
}

void BlockTable::add_file(std::string_view text, const std::string& name) {
    const TomlFile file(text, name);
    file.root().allow_only({"blocks", "materials", "shapes"});
    if (const auto blocks = file.root().find("blocks")) add_rules(*blocks);
    const auto materials = file.root().find("materials");
    if (!materials) return;
    for (const MaterialInfo& info :
         read_material_list(*materials, refuse_picture, file.root().find("shapes")))
        definitions_[lower_case(info.name)] = text_of(info).definition;
}

void BlockTable::add(const BlockTable& other) {
    rules_.insert(rules_.begin(), other.rules_.begin(), other.rules_.end());
    for (const auto& [name, definition] : other.definitions_) definitions_[name] = definition;
}

const BlockTable::Rule* BlockTable::rule_for(const std::string& block) const {
    const std::string whole = lower_case(block.substr(0, max_block_bytes)),
                      bare = whole.substr(whole.find(':') + 1);
    const auto found = std::ranges::find_if(rules_, [&](const Rule& rule) {
        return fits(rule.pattern, rule.pattern.find(':') == std::string::npos ? bare : whole);
    });
    return found == rules_.end() ? nullptr : &*found;
}

Translation BlockTable::translate(const Model& model, const MaterialTable& materials) const {
    const std::vector<bool> present = model.voxels.present(model.palette.size() + 1);
    std::vector<std::int64_t> counts;
    Translation result{std::vector<std::string>(present.size()),
                       std::vector<std::string>(present.size())};
    std::set<std::string> listed;
    for (std::size_t value = 1; value < present.size(); ++value) {
        if (!present[value]) continue;
        MaterialText text = model.palette[value - 1];
        if (value <= model.states.size()) result.states[value] = model.states[value - 1];
        const Rule* rule = text.definition.empty() ? rule_for(text.name) : nullptr;
        if (rule != nullptr) {
            if (rule->material.empty()) continue;
            std::string name = rule->material;
            const auto own = materials.find(name);
            if (own ? materials[*own].block != nullptr : !definitions_.contains(lower_case(name))) {
                // A rule's own states come last, and so win.
                const auto [plain, states] = split_states(rule->material);
                name = plain;
                result.states[value] += "," + lower_case(states);
            }
            const auto definition = definitions_.find(lower_case(name));
            if (definition == definitions_.end())
                (void)materials.require(rule->material, rule->where);
            text = {name, definition == definitions_.end() ? "" : definition->second};
        } else if (text.definition.empty()) {
            text = stand_in_for(text.name);
            if (counts.empty()) counts = model.voxels.counts(present.size());
            result.unknown[text.name] += counts[value];
        } else if (materials.size() + result.lacking.size() >= most_exact_colors &&
                   !materials.find(text.name)) {
            text.name = nearest_color(text.name, materials).value_or(text.name);
        }
        if (model.is_own && !materials.has_smooth()) text = without_smoothness(std::move(text));
        result.names[value] = text.name;
        if (!materials.find(text.name) && listed.insert(lower_case(text.name)).second)
            result.lacking.push_back(std::move(text));
    }
    return result;
}

}  // namespace karst
