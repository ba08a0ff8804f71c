#include "voxel/material.hpp"

#include <fmt/ranges.h>
#include "core/text.hpp"

namespace karst {
namespace {

bool has_holes(const Surface& surface) {
    if (!surface.picture) return surface.pattern == Pattern::leaves;
    return std::ranges::any_of(surface.picture->pixels, [](Color pixel) { return pixel.a == 0; });
}

RenderBucket bucket_of(const MaterialInfo& info) {
    switch (info.shape) {
        case Shape::smooth: return RenderBucket::smooth;
        case Shape::liquid: return RenderBucket::liquid;
        case Shape::plant: return RenderBucket::plant;
        case Shape::empty: return RenderBucket::none;
        case Shape::cube:
        case Shape::boxes: break;
    }
    if (!info.absorb) return RenderBucket::solid;
    return has_holes(info.top) || has_holes(info.side) || has_holes(info.bottom)
               ? RenderBucket::cutout
               : RenderBucket::glass;
}

}  // namespace

std::pair<std::string_view, std::string_view> split_states(std::string_view name) {
    const std::size_t open = name.rfind('[');
    if (open == std::string_view::npos || !name.ends_with(']')) return {name, {}};
    return {name.substr(0, open), name.substr(open + 1, name.size() - open - 2)};
}

MaterialTable::MaterialTable() {
    infos_.reserve(limit + 1);
    add({.name = "air", .shape = Shape::empty});
}

MaterialTable& MaterialTable::operator=(const MaterialTable& other) {
    if (this == &other) return *this;
    infos_.clear();
    by_lower_name_.clear();
    size_ = 0;
    has_smooth_ = has_polished_rock_ = has_liquid_ = has_shapes_ = false;
    for (MaterialInfo info : other) {
        info.name.resize(info.plain_name().size());
        if (info.variant == 0) add(std::move(info));
    }
    return *this;
}

Material MaterialTable::add(MaterialInfo info) {
    KARST_ASSERT(size() + info.variants() <= limit + 1 && !find_plain(info.name));
    const std::size_t first = size();
    const std::lock_guard lock(mutex_);
    const std::string name = info.name;
    for (info.variant = 0; info.variant < static_cast<int>(info.variants()); ++info.variant) {
        const std::size_t index = infos_.size();
        variants_[index] = info.block ? &info.block->variants()[info.variant] : nullptr;
        if (info.block) {
            info.name = name + info.block->state_text(info.variant);
            info.shape = variants_[index]->is_cube ? Shape::cube : Shape::boxes;
        }
        shapes_[index] = info.shape;
        buckets_[index] = info.variant == 0 ? bucket_of(info) : buckets_[first];
        infos_.push_back(info);
    }
    by_lower_name_.emplace(lower_case(name), static_cast<Material>(first));
    if (info.shape == Shape::smooth) has_smooth_ = true;
    // As in shaders/smooth_mirror.frag.
    if (info.shape == Shape::smooth && info.gloss > 0.6F) has_polished_rock_ = true;
    if (info.shape == Shape::liquid) has_liquid_ = true;
    if (info.block) has_shapes_ = true;
    size_ = infos_.size();
    return static_cast<Material>(first);
}

bool MaterialTable::bears(Material m, Face face) const {
    if (!is_boxes(m)) return is_full(m);
    // What is held holds nothing, so one loss never sets off a chain of them.
    constexpr SideMask middle = {0, 0, 0, 0, 0, 0, 0, 0x180, 0x180};
    return (*this)[m].block->design().held_by == ShapeDesign::Support::none &&
           !(*this)[m].block->is_tall &&
           covers(variant(m)->cover[static_cast<std::size_t>(face)], middle);
}

Material MaterialTable::with_state(Material m, std::string_view name,
                                   std::string_view value) const {
    const MaterialInfo& info = (*this)[m];
    return info.block
               ? with_variant(m, info.block->with(info.variant, name, value).value_or(info.variant))
               : m;
}

Material MaterialTable::with_states(Material m, std::string_view states) const {
    for (const std::string_view pair : split(states, ", ")) {
        const std::size_t equals = pair.find('=');
        m = with_state(m, pair.substr(0, equals), pair.substr(equals + 1));
    }
    return m;
}

std::optional<Material> MaterialTable::in_states(Material m, std::string_view states,
                                                 Warning& mistake) const {
    const MaterialInfo& info = (*this)[m];
    const std::string text = lower_case(states), whose = in_quotes(info.plain_name());
    if (info.variants() == 1 && !text.empty()) {
        mistake = {{}, whose + " has no states", "leave out the square brackets"};
        return std::nullopt;
    }
    for (const std::string_view pair : split(text, ", ")) {
        const std::string name(pair.substr(0, pair.find('=')));
        const auto& known = info.block->design().states;
        const auto state = known.find(name);
        if (state == known.end()) {
            std::vector<std::string_view> names;
            for (const auto& entry : known) names.push_back(entry.first);
            mistake = {{}, whose + " has no state " + in_quotes(name), suggest(name, names)};
            return std::nullopt;
        }
        const std::string_view value = pair.substr(std::min(name.size() + 1, pair.size()));
        if (std::ranges::count(state->second, value) == 0) {
            mistake = {
                {},
                fmt::format("the {} of {} cannot be {}", name, whose, in_quotes(value)),
                fmt::format("write {}= and one of: {}", name, fmt::join(state->second, ", "))};
            return std::nullopt;
        }
        m = with_state(m, name, value);
    }
    return m;
}

std::optional<Material> MaterialTable::find_plain(std::string_view name) const {
    const std::lock_guard lock(mutex_);
    const auto found = by_lower_name_.find(lower_case(name));
    if (found == by_lower_name_.end()) return std::nullopt;
    return found->second;
}

std::optional<Material> MaterialTable::find(std::string_view name) const {
    if (const auto whole = find_plain(name)) return whole;
    const auto [plain, states] = split_states(name);
    const std::optional<Material> material = find_plain(plain);
    Warning ignored;
    return material && (*this)[*material].block ? in_states(*material, states, ignored)
                                                : std::nullopt;
}

Material MaterialTable::require(std::string_view name, const Location& where) const {
    if (const auto material = find(name)) return *material;
    const auto [plain, states] = split_states(name);
    if (const auto material = find_plain(plain)) {
        Warning mistake;
        if (const auto found = in_states(*material, states, mistake)) return *found;
        throw InputError(where, mistake.cause, mistake.remedy);
    }
    if (name.find('[') != std::string_view::npos && !name.ends_with(']'))
        throw InputError(where, "the states in " + in_quotes(name) + " are not closed",
                         "end them with ]");
    std::vector<std::string_view> names;
    for (const MaterialInfo& info : *this) {
        if (info.variant == 0) names.push_back(info.plain_name());
    }
    throw InputError(where, "unknown material " + in_quotes(plain),
                     suggest(plain, names) + ", or define it under [materials] in the recipe");
}

}  // namespace karst
