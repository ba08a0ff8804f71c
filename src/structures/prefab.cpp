#include "structures/prefab.hpp"

namespace karst {

Placed Placed::turned(const Prefab& prefab, int turns, int height) {
    VoxelPos far{prefab.size.x - 1, height - 1, prefab.size.z - 1};
    if (turns % 2 == 1) std::swap(far.x, far.z);
    return {&prefab, {{}, far}, turns};
}

Placed Placed::centred_on(VoxelPos p) const {
    return {prefab, box.moved(p.moved(-(box.max.x + 1) / 2, 0, -(box.max.z + 1) / 2)), turns};
}

void Placed::draw(Canvas& canvas, bool gently) const {
    const VoxelPos size = prefab->size;
    const int extra = static_cast<int>(box.size(1)) - size.y;
    box.clipped(canvas.box()).for_each([&](VoxelPos p) {
        const int west = p.x - box.min.x, east = box.max.x - p.x, north = p.z - box.min.z,
                  south = box.max.z - p.z;
        const int x = std::array{west, north, east, south}[turns],
                  z = std::array{north, east, south, west}[turns];
        int y = p.y - box.min.y;
        if (prefab->stretch && y > *prefab->stretch) y = std::max(y - extra, *prefab->stretch);
        const std::optional<Material> material = prefab->voxels[(y * size.z + z) * size.x + x];
        if (material && !(gently && canvas.is_full(p))) canvas.put(p, *material);
    });
}

}  // namespace karst
