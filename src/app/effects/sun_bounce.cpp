#include "app/effects/sun_bounce.hpp"

#include <bit>

#include "core/color.hpp"

namespace karst {
namespace {

constexpr int patch_shift = 3;  ///< Its cells are 8 m wide.
constexpr int survey_reach = 12;
constexpr std::size_t most_patches = 3;

float strength_of(const Glow& glow) { return glow.color.r + glow.color.g + glow.color.b; }

/// The last voxel of the mask on the way from a point, unless it meets a marked one.
std::optional<VoxelPos> way_out(const RowMask& opaque, glm::vec3 from, glm::vec3 direction) {
    for (glm::ivec3 last(from);;) {
        from += direction * 0.6F;
        const glm::ivec3 at(glm::floor(from));
        if (((at.x | at.y | at.z) & -chunk_edge) != 0) return VoxelPos{last.x, last.y, last.z};
        if ((opaque[at.y * chunk_edge + at.z] >> at.x & 1) != 0) return std::nullopt;
        last = at;
    }
}

}  // namespace

void SunBounce::clear() {
    for (auto& [cell, patch] : patches_) patch.goal.color = {};
}

void SunBounce::survey(const ChunkSource& world, Vec3 eye, const Daylight& day,
                       const LightProbe& light_at) {
    const VoxelPos corner = corner_round(eye);
    const RowMask opaque = mark_opaque_from(world, corner);
    constexpr int first = chunk_edge / 2 - survey_reach, last = chunk_edge / 2 + survey_reach;
    constexpr std::uint32_t columns = (1U << last) - (1U << first);
    struct Sum {
        Vec3 position{};
        glm::vec3 albedo{};
        int count = 0;
    };
    std::map<std::array<int, 3>, Sum> sums;
    VoxelReader reader(world);
    for (int z = first; z < last; ++z) {
        std::uint32_t roofed = 0;
        for (int y = chunk_edge - 1; y >= first; --y) {
            const std::uint32_t here = opaque[y * chunk_edge + z];
            roofed |= here;
            for (std::uint32_t floors = roofed & ~here & opaque[(y - 1) * chunk_edge + z] & columns;
                 floors != 0; floors &= floors - 1) {
                const int x = std::countr_zero(floors);
                const std::optional<VoxelPos> out = way_out(
                    opaque, glm::vec3(x, y, z) + glm::vec3(0.5, 0.05, 0.5), day.towards_light);
                if (!out) continue;
                const std::optional<Light> beyond = light_at(corner.moved(out->x, out->y, out->z));
                if (!beyond) return;
                if ((*beyond)[3] < max_light) continue;
                const VoxelPos p = corner.moved(x, y, z);
                Sum& sum = sums[{p.x >> patch_shift, p.y >> patch_shift, p.z >> patch_shift}];
                sum.position += corner_of(p) + Vec3(0.5, 0.7, 0.5);
                sum.albedo += to_linear(world.materials()[reader.at(p.along(1, -1))].top.color);
                ++sum.count;
            }
        }
    }
    clear();
    for (const auto& [cell, sum] : sums) {
        // A wide patch is no point, so its light grows more slowly than its area.
        const Glow glow{sum.position / (1.0 * sum.count),
                        day.direct * sum.albedo *
                            (1.1F * std::sqrt(std::max(day.towards_light.y, 0.F) /
                                              static_cast<float>(sum.count)))};
        patches_.try_emplace(cell, Patch{{glow.position, {}}}).first->second.goal = glow;
    }
}

void SunBounce::advance(double seconds) {
    const double part = 1 - std::exp(-seconds / 0.5);
    for (auto& [cell, patch] : patches_)
        patch.shown = {glm::mix(patch.shown.position, patch.goal.position, part),
                       glm::mix(patch.shown.color, patch.goal.color, part)};
    std::erase_if(patches_, [](const auto& entry) {
        return strength_of(entry.second.shown) + strength_of(entry.second.goal) < 1e-3F;
    });
}

void SunBounce::add_to(std::vector<Glow>& glows) const {
    std::vector<Glow> all;
    for (const auto& [cell, patch] : patches_) all.push_back(patch.shown);
    std::ranges::sort(all, std::greater(), strength_of);
    // The last fades as the first that is left out catches up, so none is seen to switch on.
    const float left_out = all.size() > most_patches ? strength_of(all[most_patches]) : 0;
    for (const Glow& glow : std::span(all).first(std::min(all.size(), most_patches)))
        glows.push_back(
            {glow.position,
             glow.color * std::min(4 * (1 - left_out / (strength_of(glow) + 1e-6F)), 1.F)});
}

}  // namespace karst
