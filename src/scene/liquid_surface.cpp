#include "scene/liquid_surface.hpp"

namespace karst {
namespace {

/// A corner over which there is liquid stays where it is, and one beside a source is as high as
/// that, so faces agree wherever they meet.
double drop_at(VoxelPos corner, const Neighbourhood& voxels) {
    const auto is_liquid = [&](VoxelPos p) {
        return voxels.materials.is_liquid(voxels.material(p));
    };
    const VoxelBox above{corner.moved(-1, 0, -1), corner};
    if (above.any_of(is_liquid)) return 0;
    double sum = 0, count = 0, highest = 0;
    above.moved({0, -1, 0}).for_each([&](VoxelPos p) {
        if (voxels.materials.is_solid(voxels.material(p))) return;
        const double height = is_liquid(p) ? voxels.attribute(p).surface_height() : 0;
        highest = std::max(highest, height);
        sum += height;
        ++count;
    });
    return highest == 0 ? 0
                        : 1 - (highest == liquid_height ? highest : std::max(sum / count, 0.03));
}

}  // namespace

void shape_liquid(PackedQuad quad, const Neighbourhood& voxels, LiquidCorner* corners) {
    const Face face = quad.face();
    const int width = quad.width(), height = quad.height();
    constexpr int side = chunk_edge + 2, usual_depth = 6;
    std::array<int, std::size_t{side} * side> depths;  // Of the columns under and round a top face.
    for (int row = 0; row < height + 2 && face == Face::pos_y; ++row) {
        for (int column = 0; column < width + 2; ++column) {
            const VoxelPos top = quad.voxel().moved(column - 1, 0, row - 1);
            int& depth = depths[row * side + column] = 0;
            while (depth < liquid_depth_reach &&
                   !voxels.materials.is_solid(voxels.material(top.along(1, -depth))))
                ++depth;
        }
    }
    const VoxelPos origin = quad.voxel().along(normal_axis(face), std::max(normal_sign(face), 0));
    for (int row = 0; row <= height; ++row) {
        for (int column = 0; column <= width; ++column, ++corners) {
            const int* near = &depths[row * side + column];
            const int depth =
                face == Face::pos_y ? near[0] + near[1] + near[side] + near[side + 1] : usual_depth;
            // Only a quad's own four corners are vertices.
            const double drop =
                row % height == 0 && column % width == 0
                    ? drop_at(origin.along(width_axis(face), column).along(height_axis(face), row),
                              voxels)
                    : 0;
            *corners = {static_cast<std::uint8_t>(std::min(4 * depth, 255)),
                        static_cast<std::uint8_t>(drop * 256)};
        }
    }
}

}  // namespace karst
