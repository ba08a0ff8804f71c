#include "mesh/spindles.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "mesh/cube_table.hpp"
#include "mesh/smooth_mesh.hpp"

namespace karst {
namespace {

constexpr int spindle_sides = 7, rings_a_metre = 3;
constexpr int step_up = PaddedDensities::steps[1];
constexpr std::array<int, 4> steps_round = {1, PaddedDensities::steps[2], -1,
                                            -PaddedDensities::steps[2]};
/// Metres. The last is how far a sheet's spindles reach into each other.
constexpr float least_radius = 0.085F, root_flare = 0.16F, greatest_radius = 0.95F, overlap = 0.68F;

/// Cosines and sines of sevenths of a turn, which no libm may round its own way.
constexpr std::array<std::array<float, 2>, spindle_sides> spokes = {{{1, 0},
                                                                     {0.62349F, 0.78183F},
                                                                     {-0.22252F, 0.97493F},
                                                                     {-0.90097F, 0.43388F},
                                                                     {-0.90097F, -0.43388F},
                                                                     {-0.22252F, -0.97493F},
                                                                     {0.62349F, -0.78183F}}};

/// -1 to 1. It repeats from chunk to chunk, so both sides of a border agree.
float wobble(VoxelPos column, int salt) {
    auto h = static_cast<std::uint32_t>((column.x & 31) + (column.z & 31) * 32 + salt * 1024);
    h = (h + 1) * 0x9e3779b1U;
    h = (h ^ h >> 15) * 0x2c1b3c6dU;
    return static_cast<float>(h >> 16) / 32768 - 1;
}

}  // namespace

/// Turns the half or whole metre of a spindle that follows one of its sections, up or down.
class Spindles::Lathe {
public:
    Lathe(const Spindles& all, int index, SmoothMesh& mesh)
        : all_(all),
          index_(index),
          voxel_(PaddedDensities::voxel_of(index)),
          own_(all.sections_.at(index)),
          mesh_(mesh) {}

    /// `way` is 1 for up, and -1 for down.
    void turn(int way) {
        const bool goes_on = all_.sections_.contains(index_ + way * step_up);
        if (goes_on && way < 0) return;  // The section below turns it.
        const End end = own_.ends[way > 0 ? 1 : 0];
        const bool is_tip = !goes_on && !end.is_rock;
        const auto first = static_cast<std::uint32_t>(mesh_.vertices.size());
        constexpr int rings = rings_a_metre + 1;
        for (int ring = 0; ring < rings; ++ring) {
            for (int spoke = 0; spoke < spindle_sides; ++spoke)
                add_ring_vertex(way, ring, spoke, is_tip ? end.length : 0);
        }
        if (!goes_on)
            add_vertex({0, static_cast<float>(way) * end.length, 0}, {0, way, 0},
                       is_tip ? 1 : 0.3F);

        const auto triangle = [&](int a, int b, int c) {
            for (const int corner : {a, way > 0 ? b : c, way > 0 ? c : b})
                mesh_.indices.push_back(first + corner);
        };
        for (int i = 0; i < rings * spindle_sides; ++i) {
            const int next = i - i % spindle_sides + (i + 1) % spindle_sides;
            if (i < (rings - 1) * spindle_sides) {
                triangle(i, i + spindle_sides, next);
                triangle(next, i + spindle_sides, next + spindle_sides);
            } else if (!goes_on) {
                triangle(i, rings * spindle_sides, next);
            }
        }
        if (goes_on || is_tip) return;
        // Its root takes on the rock's material, shade and facing.
        for (std::size_t i = first; i < mesh_.vertices.size(); ++i) {
            PackedVertex& vertex = mesh_.vertices[i];
            vertex.materials[1] = static_cast<std::uint16_t>(end.material);
            if (i - first < std::size_t{2} * spindle_sides) continue;
            vertex.corner = 1;
            vertex.ambient_occlusion = 32768;
            vertex.normal = {static_cast<std::int8_t>(vertex.normal[0] / 2),
                             static_cast<std::int8_t>(-100 * way),
                             static_cast<std::int8_t>(vertex.normal[2] / 2)};
        }
        if (way > 0) add_straws();
    }

private:
    /// On an ellipse in each quadrant.
    static float radius_of(const Section& section, int spoke) {
        const auto [x, z] = spokes[spoke];
        return 1 / glm::length(glm::vec2(x / section.radii[x > 0 ? 0 : 2],
                                         z / section.radii[z > 0 ? 1 : 3]));
    }
    /// At the centre of the next voxel that way from a section.
    [[nodiscard]] float radius_after(int index, int way, int spoke) const {
        const auto next = all_.sections_.find(index + way * step_up);
        if (next != all_.sections_.end()) return radius_of(next->second, spoke);
        const Section& section = all_.sections_.at(index);
        const float radius = radius_of(section, spoke);
        return section.ends[way > 0 ? 1 : 0].is_rock ? radius + root_flare : radius / 2;
    }
    /// Metres of radius for each metre that way. It is the gentler side's, so no curve overshoots.
    [[nodiscard]] float slope_at(int index, int way, int spoke) const {
        const float radius = radius_of(all_.sections_.at(index), spoke),
                    ahead = radius_after(index, way, spoke) - radius,
                    behind = radius - radius_after(index, -way, spoke);
        return ahead * behind <= 0 ? 0 : std::abs(ahead) < std::abs(behind) ? ahead : behind;
    }
    /// Multiplies the radius of the ring so many from the section's own.
    [[nodiscard]] float swelling(int rings_up) const {
        constexpr int period = chunk_edge * rings_a_metre;
        return 1 + 0.08F * wobble(voxel_, (voxel_.y * rings_a_metre + rings_up + period) % period);
    }

    /// `tip` is the metres to one, or 0.
    void add_ring_vertex(int way, int ring, int spoke, float tip) {
        const float t = static_cast<float>(ring) / rings_a_metre, from = radius_of(own_, spoke),
                    leaving = slope_at(index_, way, spoke);
        float along = t, radius = from, slope = leaving;
        if (tip > 0 && ring > 0) {
            // A stalactite is sharp, and a stalagmite blunt. Each ring has its part of the way, its
            // share of the radius, and its slope.
            constexpr std::array<std::array<float, 3>, 6> shapes = {{{0.25F, 0.82F, -0.1F},
                                                                     {0.55F, 0.5F, -0.15F},
                                                                     {0.85F, 0.28F, -0.2F},
                                                                     {0.42F, 0.98F, -0.05F},
                                                                     {0.76F, 0.86F, -0.4F},
                                                                     {0.95F, 0.5F, -1.4F}}};
            const auto [part, share, lean] = shapes[(way > 0 ? 3 : 0) + ring - 1];
            along = part * tip;
            radius = from * share;
            slope = lean;
        } else if (tip == 0) {
            // A cubic Hermite curve, which flares like a trumpet into rock.
            const float rise = radius_after(index_, way, spoke) - from;
            const int next = index_ + way * step_up;
            const float arriving =
                all_.sections_.contains(next) ? slope_at(next, way, spoke) : 2.2F * rise;
            const float a = leaving + arriving - 2 * rise, b = 3 * rise - 2 * leaving - arriving;
            radius = ring == rings_a_metre ? radius_after(index_, way, spoke)
                                           : ((a * t + b) * t + leaving) * t + from;
            slope = (3 * a * t + 2 * b) * t + leaving;
        }
        const float swollen = swelling(way * ring), flute = 1 + 0.13F * wobble(voxel_, 100 + spoke);
        slope += radius * (swelling(way * (ring + 1)) - swelling(way * (ring - 1))) * rings_a_metre;
        radius = std::min(radius * swollen * flute, greatest_radius);
        const auto [x, z] = spokes[spoke];
        add_vertex({x * radius, static_cast<float>(way) * along, z * radius},
                   {x, -slope * static_cast<float>(way), z}, 0.8F + 1.2F * (swollen * flute - 1));
    }

    /// Soda straws hang round a stalactite's root.
    void add_straws() {
        for (int spoke = 0; spoke < spindle_sides; ++spoke) {
            const float length = 0.7F + 0.9F * wobble(voxel_, 110 + spoke);
            if (length < 0.85F) continue;
            const float out = std::min(radius_of(own_, spoke) + 0.2F, 0.6F);
            const glm::vec3 root(spokes[spoke][0] * out, 1, spokes[spoke][1] * out);
            const auto first = static_cast<std::uint32_t>(mesh_.vertices.size());
            for (const int corner : {0, 2, 5}) {
                const glm::vec3 normal(spokes[corner][0], 0, spokes[corner][1]);
                add_vertex(root + normal * 0.11F, normal, 0.4F);
            }
            add_vertex(root - glm::vec3(0, std::min(length, 1.45F), 0), {0, -1, 0}, 0.9F);
            for (const std::uint32_t corner : {0, 1, 3, 1, 2, 3, 2, 0, 3, 0, 2, 1})
                mesh_.indices.push_back(first + corner);
        }
    }

    /// `offset` is from the section's centre, and `openness` is 0.5 on a plane.
    void add_vertex(glm::vec3 offset, glm::vec3 normal, float openness) {
        const glm::vec<3, std::uint16_t> position(
            glm::ivec3(voxel_.x, voxel_.y, voxel_.z) * PackedVertex::steps_a_metre +
            glm::ivec3(glm::floor((offset + 0.5F) * float{PackedVertex::steps_a_metre} + 0.5F)));
        const glm::vec<3, std::int8_t> packed(glm::round(glm::normalize(normal) * 127.F));
        // It takes its light from beside it, where a sheet is thin.
        const bool by_x =
            std::abs(offset.x) * (own_.radii[1] + own_.radii[3]) *
                (own_.radii[1] + own_.radii[3]) >=
            std::abs(offset.z) * (own_.radii[0] + own_.radii[2]) * (own_.radii[0] + own_.radii[2]);
        const int axis = by_x ? 0 : 2;
        const int centre = (by_x ? voxel_.x : voxel_.z) * PackedVertex::steps_a_metre +
                           PackedVertex::steps_a_metre / 2;
        const auto material = static_cast<std::uint16_t>(own_.material);
        mesh_.vertices.push_back(
            {{position.x, position.y, position.z},
             0,
             {material, material, material},
             static_cast<std::uint16_t>(std::clamp(openness, 0.F, 1.F) * 65535),
             {packed.x, packed.y, packed.z},
             static_cast<std::uint8_t>(2 * axis + (position[axis] >= centre ? 1 : 0))});
    }

    const Spindles& all_;
    int index_;
    VoxelPos voxel_;
    const Section& own_;
    SmoothMesh& mesh_;
};

bool Spindles::may_be_in(const Neighbourhood& around) {
    return std::ranges::any_of(around.chunks, [&](const ChunkRef& chunk) {
        return std::ranges::any_of(chunk->palette(),
                                   [&](Material m) { return around.materials[m].drips; });
    });
}

Spindles::Spindles(const Neighbourhood& around, std::span<Density> densities) {
    std::vector<std::pair<int, Density>> fillings;
    const auto is_thin = [&](VoxelPos p) {
        const auto is_open = [&](int step) {
            return densities[PaddedDensities::index_of(p) + step] <= 0;
        };
        const auto is_thin_along = [&](int step) { return is_open(step) && is_open(-step); };
        return !is_open(0) && (is_thin_along(steps_round[0]) || is_thin_along(steps_round[1])) &&
               around.materials.is_smooth(around.material(p)) &&
               around.materials[around.material(p)].drips;
    };
    // Those in the margin bend the normals of the rock, and the curves of the spindles.
    VoxelBox{{}, {chunk_edge, chunk_edge, chunk_edge}}.grown(1).for_each([&](VoxelPos p) {
        if (!is_thin(p)) return;
        const int index = PaddedDensities::index_of(p);
        bool is_root = false;
        Section section{.material = around.material(p)};
        int sum = 0, open = 0;
        for (std::size_t i = 0; i < steps_round.size(); ++i) {
            const Density beside = densities[index + steps_round[i]];
            section.radii[i] =
                beside > 0 ? overlap : std::max(crossing(densities[index], beside), least_radius);
            sum += std::min<int>(beside, 0);
            open += beside > 0 ? 0 : 1;
        }
        for (const int way : {-1, 1}) {
            const Density next = densities[index + way * step_up];
            const Material beyond = around.material(p.along(1, way));
            is_root = is_root || (next > 0 && !is_thin(p.along(1, way)));

            section.ends[way > 0 ? 1 : 0] = {
                next > 0, next > 0 ? 1 : std::max(crossing(densities[index], next), 0.3F),
                around.materials.is_smooth(beyond) ? beyond : section.material};
        }
        sections_.emplace(index, section);
        // Marching cubes keeps a root too, which it blends into the rock better than a spindle can.
        if (!is_root) fillings.emplace_back(index, static_cast<Density>(sum / std::max(open, 1)));
    });
    for (const auto& [index, density] : fillings) densities[index] = density;
}

void Spindles::add_to(SmoothMesh& mesh) const {
    // Packed positions cannot be negative, so a chunk has the columns one further up each axis.
    constexpr VoxelBox cells{{1, 0, 1}, {chunk_edge, chunk_edge - 1, chunk_edge}};
    for (const auto& [index, section] : sections_) {
        const VoxelPos p = PaddedDensities::voxel_of(index);
        Lathe lathe(*this, index, mesh);
        if (cells.contains(p)) lathe.turn(1);
        if (cells.contains(p.along(1, -1))) lathe.turn(-1);
    }
}

}  // namespace karst
