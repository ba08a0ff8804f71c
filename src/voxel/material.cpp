#include "voxel/material.hpp"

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
        case Shape::cube: break;
    }
    if (info.stops_light()) return RenderBucket::solid;
    return has_holes(info.top) || has_holes(info.side) || has_holes(info.bottom)
               ? RenderBucket::cutout
               : RenderBucket::glass;
}

}  // namespace

MaterialTable::MaterialTable() {
    infos_.reserve(limit + 1);
    add({.name = "air", .shape = Shape::empty});
}

MaterialTable& MaterialTable::operator=(const MaterialTable& other) {
    if (this == &other) return *this;
    infos_.clear();
    by_lower_name_.clear();
    size_ = 0;
    has_smooth_ = has_liquid_ = false;
    for (const MaterialInfo& info : other) add(info);
    return *this;
}

Material MaterialTable::add(MaterialInfo info) {
    KARST_ASSERT(size() <= limit && !find(info.name));
    const auto material = static_cast<Material>(size());
    const std::lock_guard lock(mutex_);
    by_lower_name_.emplace(lower_case(info.name), material);
    shapes_[size()] = info.shape;
    buckets_[size()] = bucket_of(info);
    if (info.shape == Shape::smooth) has_smooth_ = true;
    if (info.shape == Shape::liquid) has_liquid_ = true;
    infos_.push_back(std::move(info));
    ++size_;
    return material;
}

std::optional<Material> MaterialTable::find(std::string_view name) const {
    const std::lock_guard lock(mutex_);
    const auto found = by_lower_name_.find(lower_case(name));
    if (found == by_lower_name_.end()) return std::nullopt;
    return found->second;
}

Material MaterialTable::require(std::string_view name, const Location& where) const {
    if (const auto material = find(name)) return *material;
    std::vector<std::string_view> names;
    for (const MaterialInfo& info : *this) names.emplace_back(info.name);
    throw InputError(where, "unknown material " + in_quotes(name),
                     suggest(name, names) + ", or define it under [materials] in the recipe");
}

}  // namespace karst
