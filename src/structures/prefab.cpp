#include "structures/prefab.hpp"
#include "voxel/block_rules.hpp"

namespace karst {

void Prefab::settle(const MaterialTable& materials) {
    const VoxelBox box{{}, size.moved(-1, -1, -1)};
    const auto voxel = [&](VoxelPos p) -> auto& {
        return voxels[(p.y * size.z + p.z) * size.x + p.x];
    };
    const auto at = [&](VoxelPos p) {
        return box.contains(p) ? voxel(p).value_or(Material::air) : Material::air;
    };
    const BlockRules rules(
        materials, [](VoxelPos) { return Material::air; }, at);
    std::vector<BlockRules::Result> results;
    box.for_each([&](VoxelPos p) {
        if (materials[at(p)].block) rules.settle(p, results);
    });
    for (const auto [p, material] : results) {
        if (box.contains(p)) voxel(p) = material;
    }
}

Placed Placed::turned(const Prefab& prefab, int turns, int height) {
    VoxelPos far{prefab.size.x - 1, height - 1, prefab.size.z - 1};
    if (turns % 2 == 1) std::swap(far.x, far.z);
    return {&prefab, {{}, far}, turns};
}

Placed Placed::centred_on(VoxelPos p) const {
    return {prefab, box.moved(p.moved(-(box.max.x + 1) / 2, 0, -(box.max.z + 1) / 2)), turns};
}

std::optional<Material> Placed::at(VoxelPos p) const {
    const VoxelPos size = prefab->size;
    const int extra = static_cast<int>(box.size(1)) - size.y;
    auto [x, y, z] = Orientation{turns}.source(p.moved(-box.min.x, -box.min.y, -box.min.z), size);
    if (prefab->stretch && y > *prefab->stretch) y = std::max(y - extra, *prefab->stretch);
    return prefab->voxels[(y * size.z + z) * size.x + x];
}

void Placed::draw(Canvas& canvas, bool gently) const {
    box.clipped(canvas.box()).for_each([&](VoxelPos p) {
        const std::optional<Material> material = at(p);
        if (material && !(gently && canvas.is_full(p)))
            canvas.put(p, canvas.materials().oriented(*material, {turns}));
    });
}

}  // namespace karst
