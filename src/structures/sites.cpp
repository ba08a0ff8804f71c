#include "structures/sites.hpp"

namespace karst {

bool SitePlan::takes(std::int32_t x, std::int32_t z) const {
    return !taken.empty() && area.contains({x, 0, z}) &&
           taken[static_cast<std::size_t>((z - area.min.z) * area.size(0) + (x - area.min.x))];
}

bool SitePlan::clears(VoxelPos root, int radius) const {
    if (root.y < bounds.min.y - bank_width || root.y > bounds.max.y) return false;
    return takes(root.x, root.z) || std::ranges::any_of(buildings, [&](const Placed& building) {
               return building.box.grown(radius).contains({root.x, building.box.min.y, root.z});
           });
}

void SitePlan::draw(Canvas& canvas) const {
    for (const Run& run : runs) {
        const VoxelBox column{{run.x, run.low, run.z}, {run.x, run.high, run.z}};
        if (!column.meets(canvas.box())) continue;
        Canvas::Ink ink = canvas.ink_of(run.material);
        const bool is_smooth = canvas.materials().is_smooth(run.material);
        column.clipped(canvas.box()).for_each([&](VoxelPos p) {
            const Density density = density_at_depth(run.surface - (p.y - run.low + 0.5));
            ink.density = is_smooth ? std::max<Density>(density, 1) : std::min<Density>(density, 0);
            canvas.put(p, ink);
        });
    }
    for (const Placed& building : buildings) building.draw(canvas);
}

}  // namespace karst
