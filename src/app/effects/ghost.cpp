#include "app/effects/ghost.hpp"

#include "app/effects/boxes.hpp"
#include "core/color.hpp"

namespace karst {

Ghost::Ghost(const Model& model, const MaterialTable& materials) : size_(model.voxels.size()) {
    std::vector<Material> by_value = {Material::air};
    for (std::size_t i = 0; i < model.palette.size(); ++i)
        by_value.push_back(materials.with_states(
            materials.find(model.palette[i].name).value_or(Material::air), model.states.at(i)));
    const auto at = [&](VoxelPos p) {
        return model.voxels.box().contains(p) ? by_value[model.voxels.at(p)] : Material::air;
    };
    constexpr double most_samples = 1 << 14;
    for (stride_ =
             std::max(static_cast<int>(std::cbrt(model.voxels.box().volume() / most_samples)), 1);
         ; stride_ += 1 + stride_ / 4) {
        blocks_.clear();
        const VoxelPos last = model.voxels.box().max;
        const bool is_too_fine =
            VoxelBox{{}, {last.x / stride_, last.y / stride_, last.z / stride_}}.any_of(
                [&](VoxelPos cell) {
                    const VoxelPos p{cell.x * stride_, cell.y * stride_, cell.z * stride_};
                    for (int side = 0; side < 6 && at(p) != Material::air; ++side) {
                        if (materials.is_full(at(p.along(side / 2, (side % 2 * 2 - 1) * stride_))))
                            continue;
                        blocks_.emplace_back(p, at(p));
                        break;
                    }
                    return blocks_.size() > max_blocks;
                });
        if (!is_too_fine) return;
    }
}

void Ghost::add_block(Frame& frame, const MaterialTable& materials, Material material,
                      VoxelPos voxel, int side) {
    constexpr double shrunk = 0.62;
    const glm::vec3 color =
        glm::mix(to_linear(materials[material].top.color), glm::vec3(0.7, 0.9, 1), 0.12F) *
        static_cast<float>(1.5 / frame.eye.exposure);
    const std::span<const ShapeBox> boxes = materials.is_boxes(material) && side == 1
                                                ? materials.targets(material)
                                                : std::span<const ShapeBox>();
    const Vec3 middle = corner_of(voxel) + 0.5;
    if (boxes.empty())
        frame.box_instances.push_back(box_at({middle}, {}, Vec3(shrunk * side), color));
    for (const ShapeBox& box : boxes.first(std::min<std::size_t>(boxes.size(), 3))) {
        const Bounds bounds = Bounds::of(box, voxel);
        frame.box_instances.push_back(box_at({middle},
                                             ((bounds.low + bounds.high) / 2.0 - middle) * shrunk,
                                             (bounds.high - bounds.low) * shrunk, color));
    }
}

void Ghost::add_to(Frame& frame, const MaterialTable& materials, VoxelPos corner,
                   Orientation orientation) const {
    const Orientation back{orientation.is_mirrored ? orientation.turns : -orientation.turns & 3,
                           orientation.is_mirrored};
    for (const auto& [p, material] : blocks_) {
        const VoxelPos turned = back.source(p, orientation.size(size_));
        add_block(frame, materials, materials.oriented(material, orientation),
                  corner.moved(turned.x, turned.y, turned.z), stride_);
    }
}

}  // namespace karst
