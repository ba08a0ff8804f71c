#include "voxel/block_rules.hpp"

namespace karst {

bool BlockRules::loses_support(VoxelPos p) const {
    const Material m = after_(p);
    if (before_(p) != m) return false;
    const ShapeVariant* variant = materials_.variant(m);
    const std::optional<Face> face =
        variant != nullptr ? variant->held_by : anchor_of(materials_, p, before_);
    return face && materials_.bears(before_(across(p, *face)), opposite(*face)) &&
           !materials_.bears(after_(across(p, *face)), opposite(*face));
}

bool BlockRules::is_half(Material m, Material of, std::string_view half) const {
    return materials_.plain(m) == materials_.plain(of) && materials_.state(m, "half") == half;
}

Material BlockRules::settle_tall(VoxelPos p, std::vector<Result>& results) const {
    const Material m = after_(p);
    const std::string_view own = materials_.state(m, "half"),
                           other = own == "lower" ? "upper" : "lower";
    const VoxelPos q = p.along(1, own == "lower" ? 1 : -1);
    const Material was = before_(q), is = after_(q);
    if (before_(p) != m) {
        if (own == "lower" && !materials_.is_solid(is))
            results.push_back({q, materials_.with_state(m, "half", other)});
        return m;
    }
    if (!is_half(is, m, other)) {
        // A new door below gets this voxel as its own upper half, but only once it is free.
        const bool is_taken = own == "upper" && materials_.state(is, "half") == "lower";
        if (is_taken) return materials_.with_state(is, "half", own);
        return is_half(was, m, other) ? Material::air : m;
    }
    if (loses_support(q)) return Material::air;
    return was != is ? materials_.with_state(is, "half", own) : m;
}

Material BlockRules::joined(VoxelPos p, Material m) const {
    const std::vector<std::string>& friends = materials_[m].block->design().joins;
    unsigned arms = 0;
    for (int heading = 0; heading < 4; ++heading) {
        const Face face = face_of_heading(heading);
        const Material next = after_(across(p, face));
        const MaterialInfo& info = materials_[next];
        bool joins = materials_.is_full(next) && materials_.bucket(next) != RenderBucket::cutout;
        if (info.shape == Shape::boxes &&
            std::ranges::count(friends, info.block->design().name) > 0) {
            // A gate is joined at its ends.
            joins = info.block->has_arms || (info.block->heading(info.variant) + heading) % 2 == 1;
        } else if (info.shape == Shape::boxes) {
            // A stair's corner is not settled yet, so only its back counts.
            const Material plain = materials_.with_state(next, "shape", "straight");
            joins = !info.block->design().is_hull &&
                    (materials_.variant(plain)->sealed >> static_cast<unsigned>(opposite(face)) &
                     1) != 0;
        }
        m = materials_.with_state(m, heading_names[heading], joins ? "true" : "false");
        arms |= unsigned{joins} << heading;
    }
    return materials_.with_state(m, "up", arms == 0b0101 || arms == 0b1010 ? "false" : "true");
}

Material BlockRules::cornered(VoxelPos p, Material m) const {
    // The heading of the stair that way, if it is the same way up.
    const auto stair = [&](int way) -> std::optional<int> {
        const Material next = after_(across(p, face_of_heading(way)));
        const MaterialInfo& info = materials_[next];
        if (!info.block || !info.block->has_corners ||
            materials_.state(next, "half") != materials_.state(m, "half"))
            return std::nullopt;
        return info.block->heading(info.variant);
    };
    const int own = materials_[m].block->heading(materials_[m].variant), left = (own + 3) % 4;
    std::string_view shape = "straight";
    if (const auto back = stair(own); back && (*back + own) % 2 == 1 && stair(*back + 2) != own) {
        shape = *back == left ? "outer_left" : "outer_right";
    } else if (const auto front = stair(own + 2);
               front && (*front + own) % 2 == 1 && stair(*front) != own) {
        shape = *front == left ? "inner_left" : "inner_right";
    }
    return materials_.with_state(m, "shape", shape);
}

void BlockRules::settle(VoxelPos p, std::vector<Result>& results) const {
    const Material now = after_(p);
    const BlockShape* block = materials_[now].block.get();
    Material next = now;
    if (loses_support(p)) {
        next = Material::air;
    } else if (block != nullptr && block->is_tall) {
        next = settle_tall(p, results);
    } else if (block != nullptr && (block->has_arms || block->has_corners)) {
        bool is_near = before_(p) != now;
        for (int heading = 0; heading < 4 && !is_near; ++heading) {
            const VoxelPos q = across(p, face_of_heading(heading));
            is_near = before_(q) != after_(q);
        }
        if (is_near) next = block->has_arms ? joined(p, now) : cornered(p, now);
    }
    if (next != now) results.push_back({p, next});
}

}  // namespace karst
