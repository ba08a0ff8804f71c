#include "lod/lod_prefabs.hpp"

#include <cmath>

#include "core/color.hpp"
#include "terrain/scatter.hpp"

namespace karst {

namespace {

bool is_dug(const EditSummaryMap& edit_summaries, VoxelPos p) {
    const auto summary = edit_summaries.find(chunk_of(p));
    return summary != edit_summaries.end() && summary->second->is_dug(p);
}

/// A building is hollow, so each box holds all of some layers, and has the colour of their outside.
void add_building(const Placed& building, const MaterialTable& materials, LodNode lod_node,
                  const EditSummaryMap& edit_summaries, std::vector<LodBox>& boxes) {
    const int layers = std::max(lod_node.level - 1, 1);
    for (VoxelBox slab = building.box; slab.min.y <= building.box.max.y; slab.min.y += layers) {
        slab.max.y = std::min(slab.min.y + layers - 1, building.box.max.y);
        VoxelBox held = VoxelBox::nothing();
        const auto is_solid = [&](VoxelPos p) {
            return materials.is_solid(building.at(p).value_or(Material::air));
        };
        slab.for_each([&](VoxelPos p) { held = is_solid(p) ? held.joined({p, p}) : held; });
        glm::vec4 sum(0);
        held.for_each([&](VoxelPos p) {
            if (is_solid(p) &&
                (p.x == held.min.x || p.x == held.max.x || p.z == held.min.z ||
                 p.z == held.max.z) &&
                !is_dug(edit_summaries, p))
                sum += glm::vec4(mean_color(materials[building.at(p).value_or(Material::air)].side),
                                 1);
        });
        if (sum.w == 0) continue;
        // The coarse ground is not levelled, and may lie lower.
        const Vec3 sunk(0, slab.min.y == building.box.min.y ? 2 : 0, 0);
        LodBox::add(boxes, lod_node, corner_of(held.min) - sunk - lod_node.corner(),
                    corner_of(held.max) + 1.0 - lod_node.corner(), to_color(glm::vec3(sum) / sum.w),
                    LodBox::built);
    }
}

}  // namespace

std::vector<LodPrefabs::Tier> LodPrefabs::tiers_of(const Prefab& prefab,
                                                   const MaterialTable& materials, int level) {
    std::vector<Tier> tiers;
    const int area = prefab.size.x * prefab.size.z;
    for (int y = 0; y < prefab.size.y; ++y) {
        Tier tier{y, 1, 0, {}, {}};
        for (const std::optional<Material> voxel :
             std::span(prefab.voxels).subspan(y * area, area)) {
            if (!voxel || !materials.is_solid(*voxel)) continue;
            ++tier.area;
            (materials[*voxel].tinted ? tier.tinted : tier.plain) +=
                mean_color(materials[*voxel].side);
        }
        if (tier.area == 0) continue;
        tier.plain /= tier.area;
        tier.tinted /= tier.area;
        tiers.push_back(tier);
    }
    const auto volume = [](const Tier& tier) { return tier.area * tier.layers; };
    const auto cost = [&](std::size_t i) {
        return std::abs(std::log(tiers[i].area / tiers[i + 1].area)) *
                   std::min(tiers[i].layers, tiers[i + 1].layers) +
               8 * glm::distance(tiers[i].plain + tiers[i].tinted,
                                 tiers[i + 1].plain + tiers[i + 1].tinted);
    };
    // The most alike of the neighbours become one.
    while (tiers.size() > (level == 1 ? 4U : level == 2 ? 3U : 2U)) {
        std::size_t best = 0;
        for (std::size_t i = 1; i + 1 < tiers.size(); ++i) best = cost(i) < cost(best) ? i : best;
        const Tier lower = tiers[best], upper = tiers[best + 1];
        const double total = volume(lower) + volume(upper);
        const auto part = static_cast<float>(volume(upper) / total);
        tiers[best] = {lower.first, upper.first + upper.layers - lower.first,
                       total / (lower.layers + upper.layers),
                       glm::mix(lower.plain, upper.plain, part),
                       glm::mix(lower.tinted, upper.tinted, part)};
        tiers.erase(tiers.begin() + static_cast<std::ptrdiff_t>(best) + 1);
    }
    // What would cover hardly a pixel or two is left out.
    const double least = std::pow(LodNode{level}.step() / 3.2, 2);
    std::erase_if(tiers,
                  [&](const Tier& tier) { return std::sqrt(tier.area) * tier.layers < least; });
    return tiers;
}

LodPrefabs::LodPrefabs(const Recipe& recipe, int level) : recipe_(recipe) {
    for (const Scatter& scatter : recipe.scatters) {
        for (const auto& prefab : scatter.prefabs) {
            if (level > LodMesh::last_with_prefabs || scatter.is_cover() ||
                scatter.shape != Scatter::Shape::standing)
                continue;
            if (std::vector<Tier> tiers = tiers_of(*prefab, recipe.materials, level);
                !tiers.empty())
                tiers_[prefab.get()] = std::move(tiers);
        }
    }
}

std::vector<SitePlanRef> LodPrefabs::sites_round(LodNode lod_node) const {
    if (lod_node.level > LodMesh::last_with_prefabs) return {};
    return sites_near(recipe_, lod_node.voxels().grown(Scatter::reach_of(Prefab::max_side / 2.0) +
                                                       clearing_reach));
}

void LodPrefabs::add_buildings(LodNode lod_node, const EditSummaryMap& edit_summaries,
                               std::vector<LodBox>& boxes) const {
    if (lod_node.level > LodMesh::last_with_prefabs) return;
    for_each_site(recipe_, lod_node.voxels(), [&](const SitePlanRef& plan) {
        for (const Placed& building : plan->buildings) {
            if (building.box.grown(2).meets(lod_node.voxels()))
                add_building(building, recipe_.materials, lod_node, edit_summaries, boxes);
        }
    });
}

void LodPrefabs::add_boxes(LodNode lod_node, TerrainSampler& sampler,
                           const std::vector<SitePlanRef>& sites,
                           const EditSummaryMap& edit_summaries, std::vector<LodBox>& boxes) const {
    for (const Scatter& scatter : recipe_.scatters) {
        if (std::ranges::none_of(scatter.prefabs,
                                 [&](const auto& prefab) { return tiers_.contains(prefab.get()); }))
            continue;
        const VoxelBox near = scatter.roots_near(lod_node.voxels());
        const std::vector<Candidate> candidates = candidates_in(scatter, near);
        std::vector<Vec3> positions;
        for (const Candidate& candidate : candidates)
            positions.push_back(corner_of(candidate.column) + 0.5);
        sampler.set(positions);
        const std::vector<double> chances = sampler.columns().at(scatter.chance, 0);
        std::size_t kept = 0;
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            if (candidates[i].is_chosen(chances[i])) positions[kept++] = positions[i];
        }
        positions.resize(kept);
        sampler.set(positions);

        std::vector<double> roots =
            sampler.heights(near.min.y, lod_node.voxels().max.y + scatter.sink + 2, 12);
        for (double& y : roots) y = std::max(std::round(y), near.min.y - 1.0) + 0.5;
        const std::vector<double> allowed =
            sampler.columns().at(scatter.where.value_or(scatter.chance), roots);
        for (double& y : roots) --y;
        const std::vector<double> ground = sampler.columns().at(recipe_.ground, roots);
        const std::vector<glm::vec3> tints = sampler.tints();
        for (std::size_t i = 0; i < kept; ++i) {
            if (allowed[i] <= 0 || ground[i] <= 0 || roots[i] + 1 < near.min.y) continue;
            const VoxelPos root = voxel_at({positions[i].x, roots[i] + 1, positions[i].z});
            if (is_cleared(sites, scatter, root)) continue;
            const Placed placed = prefab_at(scatter, root);
            const auto tiers = tiers_.find(placed.prefab);
            if (tiers == tiers_.end()) continue;
            const Vec3 foot = (corner_of(placed.box.min) +
                               corner_of({placed.box.max.x, placed.box.min.y, placed.box.max.z}) +
                               Vec3(1, 0, 1)) /
                              2.0;
            for (const Tier& tier : tiers->second) {
                const VoxelPos middle = voxel_at(foot + Vec3(0, tier.first + tier.layers - 0.5, 0));
                if (is_dug(edit_summaries, middle)) continue;
                // The coarse ground may lie a little lower than the true one.
                const double half = std::sqrt(tier.area) / 2,
                             bottom = tier.first == 0 ? -lod_node.step() / 3 : tier.first;
                LodBox::add(boxes, lod_node, foot - lod_node.corner() + Vec3(-half, bottom, -half),
                            foot - lod_node.corner() + Vec3(half, tier.first + tier.layers, half),
                            to_color(tier.plain + tier.tinted * tints[i]), LodBox::grown);
            }
        }
    }
}

}  // namespace karst
