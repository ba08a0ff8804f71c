#include "scene/currents.hpp"

namespace karst {

void add_currents(const Waters& waters, ChunkPos pos, const ChunkMesh& mesh, Columns& columns,
                  std::span<LiquidCorner> corners) {
    std::vector<double> x, y, z;
    std::vector<std::size_t> places;
    for (const PackedQuad quad :
         mesh.blocks[static_cast<std::size_t>(RenderBucket::liquid)].quads) {
        if (quad.material() != waters.material) continue;
        const int width = quad.width(), height = quad.height();
        std::size_t place = quad.first_light();
        // A corner takes the current of one of the quad's own voxels, as the next may be a bank.
        for (int row = 0; row <= height; ++row) {
            for (int column = 0; column <= width; ++column) {
                const Vec3 centre =
                    corner_of(origin_of(pos)) + 0.5 +
                    corner_of(quad.voxel()
                                  .along(width_axis(quad.face()), std::min(column, width - 1))
                                  .along(height_axis(quad.face()), std::min(row, height - 1)));
                x.push_back(centre.x);
                y.push_back(centre.y);
                z.push_back(centre.z);
                places.push_back(place++);
            }
        }
    }
    columns.set(x, z);
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const std::vector<double> speeds = columns.at(waters.current[axis], y);
        for (std::size_t i = 0; i < places.size(); ++i)
            corners[places[i]].current[axis] = static_cast<std::uint8_t>(
                LiquidCorner::still + 0.5 + speeds[i] * LiquidCorner::speed_steps);
    }
}

}  // namespace karst
