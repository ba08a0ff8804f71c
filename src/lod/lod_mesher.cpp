#include "lod/lod_mesher.hpp"

#include "core/color.hpp"
#include "mesh/caps.hpp"

namespace karst {
namespace {

constexpr int grid_side = LodNode::cells + 3;
constexpr float units_a_cell = 1.F * lod_units / LodNode::cells;

/// Far more than any real forest or town needs, and few enough for a page of the GPU's.
constexpr std::size_t most_prefab_boxes = 16384, most_boxes = 131072;

void thin_out(std::vector<LodBox>& boxes, std::size_t most) {
    if (boxes.size() <= most) return;
    for (std::size_t i = 0; i < most; ++i) boxes[i] = boxes[i * boxes.size() / most];
    boxes.resize(most);
    boxes.shrink_to_fit();
}

LodPoint point_at(glm::vec3 cells) {
    const glm::vec<3, std::uint16_t> units(cells * units_a_cell + 0.5F);
    return {units.x, units.y, units.z};
}

/// The shaders square it again, which is near enough to sRGB and far cheaper.
Color packed(glm::vec3 linear, float alpha) {
    const glm::vec<4, std::uint8_t> bytes(
        glm::clamp(glm::vec4(glm::sqrt(glm::max(linear, 0.F)), alpha), 0.F, 1.F) * 255.F + 0.5F);
    return {bytes.r, bytes.g, bytes.b, bytes.a};
}

LodVertex vertex_of(const SurfaceVertex& vertex, const GroundSample& look, float geomorph,
                    const MaterialTable& materials) {
    const glm::vec<3, std::int8_t> normal(glm::ivec3(vertex.normal * 127.F + 127.5F) - 127);
    // Little of the sky's light gets under an overhang.
    const float daylight = 1 - 0.88F * glm::smoothstep(0.15F, 0.95F, -vertex.normal.y);
    LodVertex made{
        point_at(vertex.position),
        static_cast<std::int16_t>(geomorph * units_a_cell),
        {normal.x, normal.y, normal.z},
        static_cast<std::uint8_t>(std::clamp(
            (look.sea_depth + LodVertex::most_clear) * LodVertex::depth_steps, 0.0, 255.0)),
        packed(look.top, 0),
        packed(look.side, daylight),
        packed(look.canopy, look.cover)};
    made.top.a = materials[look.material].emits()     ? LodVertex::glowing
                 : materials.is_smooth(look.material) ? LodVertex::smooth
                                                      : LodVertex::blocks;
    return made;
}

}  // namespace

void LodMesher::dig(LodNode lod_node, const EditSummaryMap& edit_summaries) {
    // Each sample is placed by its number from the origin, so that neighbours agree on its voxel.
    const auto voxel_of = [&](int axis, int sample) {
        const std::int64_t number =
            std::int64_t{lod_node.first[axis] >> lod_node.level} * LodNode::cells + sample - 1;
        return static_cast<std::int32_t>(
            std::floor(static_cast<double>(number * lod_node.side()) / LodNode::cells - 0.01));
    };
    for (const auto& [pos, summary] : edit_summaries) {
        if (!summary->has_dug()) continue;
        VoxelBox samples = VoxelBox::nothing();
        for (int axis = 0; axis < 3; ++axis) {
            for (int i = 0; i < grid_side; ++i) {
                if (voxel_of(axis, i) >> chunk_shift != pos[axis]) continue;
                samples.min[axis] = std::min(samples.min[axis], i);
                samples.max[axis] = i;
            }
        }
        samples.for_each([&, &dug = *summary](VoxelPos p) {
            if (dug.is_dug({voxel_of(0, p.x), voxel_of(1, p.y), voxel_of(2, p.z)}))
                densities_[index_in_chunk(p)] = far_outside;
        });
    }
}

float LodMesher::coarser_depth(glm::vec3 position) const {
    const glm::ivec3 cell = glm::min(glm::ivec3(position) / 2 * 2, LodNode::cells - 2);
    const glm::vec3 t = (position - glm::vec3(cell)) / 2.F;
    const auto at = [&](int x, int y, int z) {
        return static_cast<float>(
            densities_[index_in_chunk({cell.x + x + 1, cell.y + y + 1, cell.z + z + 1})]);
    };
    const auto layer = [&](int y) {
        return glm::mix(glm::mix(at(0, y, 0), at(2, y, 0), t.x),
                        glm::mix(at(0, y, 2), at(2, y, 2), t.x), t.z);
    };
    return (glm::mix(layer(0), layer(2), t.y) - 0.5F) / density_steps;
}

void LodMesher::add_surface(LodNode lod_node, TerrainSampler& sampler, LodMesh& mesh) {
    grid_.resize(std::size_t{grid_side} * grid_side * grid_side);
    for (int row = 0; row < grid_side * grid_side; ++row)
        std::copy_n(&densities_[index_in_chunk({0, row / grid_side, row % grid_side})], grid_side,
                    &grid_[row * grid_side]);
    const DensityGrid grid{grid_, grid_side, 1};
    const MarchingCubes::Result surface = cubes_.mesh(grid);

    std::vector<Vec3> positions;
    std::vector<double> rises;
    for (const SurfaceVertex& vertex : surface.vertices) {
        positions.push_back(lod_node.corner() + Vec3(vertex.position) * lod_node.step());
        rises.push_back(rise_under(vertex.normal.y));
    }
    sampler.set(positions);
    std::vector<GroundSample> looks = sampler.ground(rises);
    for (std::size_t i = 0; i < looks.size(); ++i) {
        const SurfaceVertex& vertex = surface.vertices[i];
        const float up = vertex.normal.y,
                    geomorph = std::clamp(
                        coarser_depth(vertex.position) * up / std::max(up * up, 0.4F), -0.7F, 0.7F);
        const bool is_wet = looks[i].sea_depth > 0;
        // The renderer knows of one liquid. Any other is as ground of its colour.
        if (const Material liquid = looks[i].liquid;
            liquid != Material::air && liquid != recipe_.far_liquid()) {
            const glm::vec3 color = mean_color(recipe_.materials[liquid].top);
            if (is_wet) looks[i] = {color, color, liquid};
            looks[i].sea_depth = -LodVertex::most_clear;
        }
        mesh.vertices.push_back(
            vertex_of(vertex, looks[i], is_wet ? 0 : geomorph, recipe_.materials));
    }

    // Only the rim of a cap and its shallows can show above ground, so those look like the surface
    // beside them.
    const Caps caps = make_caps(grid, surface.vertices);
    const Color rock = packed(mean_color(recipe_.materials[recipe_.material].side), 0);
    for (const auto& [position, nearest, is_shallow] : caps.corners) {
        LodVertex vertex = nearest ? mesh.vertices[*nearest]
                                   : LodVertex{.normal = {0, 127, 0}, .top = rock, .side = rock};
        const float away =
            nearest ? glm::distance(position, surface.vertices[*nearest].position) : 0;
        vertex.position = point_at(position);
        if (away > 1.5F) vertex.geomorph = 0;
        if (is_shallow && !nearest) vertex.side.a = 255;
        if (away > 3 && !is_shallow &&
            vertex.sea_depth <= LodVertex::most_clear * LodVertex::depth_steps)
            vertex.side.a = 0;
        mesh.vertices.push_back(vertex);
    }
    mesh.indices.reserve(surface.indices.size() + caps.indices.size());
    mesh.indices.assign(surface.indices.begin(), surface.indices.end());
    mesh.indices.insert(mesh.indices.end(), caps.indices.begin(), caps.indices.end());
    mesh.ends[0] = static_cast<std::uint32_t>(surface.indices.size());
    for (std::size_t side = 0; side < caps.ends.size(); ++side)
        mesh.ends[side + 1] = mesh.ends[0] + caps.ends[side];
}

LodView LodMesher::mesh(LodNode lod_node, const EditSummaryMap& edit_summaries) {
    if (!samplers_ || samplers_->level != lod_node.level)
        samplers_ = std::make_unique<LevelSamplers>(recipe_, lod_node.level);
    std::unique_ptr<LodPrefabs>& prefabs = prefabs_[lod_node.level];
    if (!prefabs) prefabs = std::make_unique<LodPrefabs>(recipe_, lod_node.level);
    // What has checkpoints comes before the work that they would waste.
    const std::vector<SitePlanRef> sites = prefabs->sites_round(lod_node);
    const Coverage coverage = samplers_->ground.sample(lod_node, densities_);
    dig(lod_node, edit_summaries);

    LodMesh mesh;
    // Solid rock shows only beside chunks, where it closes their caves.
    if (coverage == Coverage::some ||
        (coverage == Coverage::all && (lod_node.level == 1 || !edit_summaries.empty())))
        add_surface(lod_node, samplers_->sampler, mesh);
    if (coverage == Coverage::some)
        prefabs->add_boxes(lod_node, samplers_->sampler, sites, edit_summaries, mesh.boxes);
    thin_out(mesh.boxes, most_prefab_boxes);
    prefabs->add_buildings(lod_node, edit_summaries, mesh.boxes);
    // A place may hang in the air, far from any ground.
    bool has_detail =
        coverage == Coverage::some || !mesh.boxes.empty() ||
        std::ranges::any_of(recipe_.places, [&](const Place& place) {
            return !place.is_on_ground && place.placed()
                                              .box.moved({0, place.at.y - place.groundwork.sink, 0})
                                              .meets(lod_node.voxels());
        });
    for (const auto& [pos, summary] : edit_summaries) {
        if (!lod_node.chunks().contains(pos)) continue;
        summary->add_boxes(pos, lod_node, mesh.boxes);
        has_detail = true;
    }
    thin_out(mesh.boxes, most_boxes);
    mesh.vertices.shrink_to_fit();
    return {mesh.triangles() > 0 ? std::make_shared<const LodMesh>(std::move(mesh)) : nullptr,
            has_detail};
}

}  // namespace karst
