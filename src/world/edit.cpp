#include "world/edit.hpp"

#include <glm/common.hpp>

#include "core/color.hpp"
#include "voxel/random.hpp"

namespace karst {
namespace {

/// A voxel's centre, seen from a region.
struct Placing {
    bool inside;
    double distance;  ///< Metres to the region's surface.
};

Placing place_in(const Region& region, VoxelPos p) {
    if (const auto* sphere = std::get_if<Sphere>(&region)) {
        const Vec3 offset = corner_of(p) + 0.5 - sphere->centre;
        const double squared = glm::dot(offset, offset);
        return {squared <= sphere->radius * sphere->radius,
                std::abs(std::sqrt(squared) - sphere->radius)};
    }
    const auto& box = std::get<VoxelBox>(region);
    const Vec3 out =
        glm::max(corner_of(box.min) - corner_of(p), corner_of(p) - corner_of(box.max)) - 0.5;
    const double most = std::max({out.x, out.y, out.z});
    return {most < 0, most < 0 ? -most : glm::length(glm::max(out, 0.0))};
}

/// A density this part of its neighbour's puts the surface 4 cm short of the face between them.
constexpr double inset = 0.85;

constexpr int soot_reach = 3;
constexpr Color soot{36, 32, 30};

/// A blast's sphere, drawn in here and there by up to 0.8 m.
Placing place_in_crater(const Sphere& sphere, VoxelPos p) {
    const double depth = sphere.radius - glm::distance(corner_of(p) + 0.5, sphere.centre);
    if (std::abs(depth) > soot_reach) return {depth > 0, std::abs(depth)};
    const double ragged = depth - random_at(0, p).real(0, std::min(sphere.radius / 8, 0.8));
    return {ragged >= 0, std::abs(ragged)};
}

class Editor {
public:
    Editor(const Edit& edit, const MaterialTable& materials,
           const std::function<Voxel(VoxelPos)>& read)
        : edit_(edit), materials_(materials), read_(read), shape_(materials.shape(edit.material)) {}

    [[nodiscard]] Placing place(VoxelPos p) const {
        return edit_.mode == Edit::Mode::blast ? place_in_crater(std::get<Sphere>(edit_.region), p)
                                               : place_in(edit_.region, p);
    }

    /// Set where an exact stamp puts that material.
    [[nodiscard]] std::optional<VoxelAttribute> stamped_attribute(VoxelPos p,
                                                                  Material material) const {
        if (!edit_.stamp || !edit_.stamp->is_exact ||
            stamp_at(p).value_or(Material::air) == Material::air)
            return std::nullopt;
        const VoxelAttribute attribute = edit_.stamp->cell(p).attribute;
        return attribute.suits(material, materials_) ? attribute : VoxelAttribute();
    }

    /// For a voxel whose material stays.
    [[nodiscard]] VoxelAttribute attribute_after(VoxelPos p, Material material, VoxelAttribute old,
                                                 Placing at) const {
        if (edit_.mode == Edit::Mode::overwrite) return old;
        // A model is laid down clean, and putting a liquid where it flows makes a source.
        if (edit_.mode == Edit::Mode::stamp)
            return stamp_at(p) && !edit_.stamp->is_exact ? Stain::none : old;
        if (!materials_.is_solid(material))
            return at.inside && material == edit_.material && edit_.mode != Edit::Mode::stain
                       ? Stain::none
                       : old;
        if (edit_.mode == Edit::Mode::stain) return at.inside ? edit_.stain : old;
        if (edit_.mode != Edit::Mode::blast ||
            at.distance >= std::min<double>(soot_reach, std::get<Sphere>(edit_.region).radius))
            return old;
        // In a few steps, so that neighbours share a run.
        const int part = at.distance < 1 ? 176 : at.distance < 2 ? 128 : 72;
        return stain_of(blend(
            old.stain() != Stain::none ? color_of(old.stain()) : materials_[material].side.color,
            soot, part));
    }

    [[nodiscard]] Voxel edited(VoxelPos p, Voxel voxel, Placing at) const {
        switch (edit_.mode) {
            case Edit::Mode::stain: return voxel;
            case Edit::Mode::stamp:
                return edit_.stamp->is_exact ? restored(p, voxel) : stamped(p, voxel);
            case Edit::Mode::overwrite:
                return stamp_at(p) ? Voxel{*stamp_at(p), edit_.stamp->cell(p).density} : voxel;
            case Edit::Mode::blast:
            case Edit::Mode::put: return put(p, voxel, at, edit_.material);
            case Edit::Mode::add:
                if (!materials_.is_solid(voxel.material)) return put(p, voxel, at, edit_.material);
                return shape_ == Shape::smooth && materials_.is_smooth(voxel.material)
                           ? put(p, voxel, at, voxel.material)
                           : voxel;
            case Edit::Mode::paint:
                return at.inside && materials_.shape(voxel.material) == shape_ &&
                               (shape_ != Shape::boxes || materials_[voxel.material].block ==
                                                              materials_[edit_.material].block)
                           ? Voxel{in_place_of(voxel.material), voxel.density}
                           : voxel;
            case Edit::Mode::replace: return replaced(p, voxel, at);
            default:
                // With no smooth rock, chunks keep no densities to reshape.
                return at.inside && materials_.has_smooth() && !materials_.is_cube(voxel.material)
                           ? reshape(p, voxel, at)
                           : voxel;
        }
    }

private:
    template <class Visit>
    void for_each_neighbour(VoxelPos p, Visit visit) const {
        for (int i = 0; i < 6; ++i) {
            VoxelPos next = p;
            next[i / 2] += i % 2 * 2 - 1;
            visit(next, read_(next));
        }
    }

    /// The edit's material, in the states of the old one but for those that the edit gives.
    [[nodiscard]] Material in_place_of(Material old) const {
        const auto& block = materials_[edit_.material].block;
        if (!block || !materials_[old].block) return edit_.material;
        Material material = materials_.with_states(edit_.material, materials_[old].states());
        unsigned given = edit_.given_states;
        for (const auto& [name, values] : block->design().states) {
            if (given % 2 == 1 &&
                !(block->is_tall && materials_[old].block->is_tall && name == "half"))
                material =
                    materials_.with_state(material, name, materials_.state(edit_.material, name));
            given /= 2;
        }
        return material;
    }

    [[nodiscard]] Voxel replaced(VoxelPos p, Voxel voxel, Placing at) const {
        if (!at.inside ||
            (edit_.is_from_exact ? voxel.material : materials_.plain(voxel.material)) != edit_.from)
            return voxel;
        const Material material = in_place_of(voxel.material);
        // No surface moves between two materials of a kind, nor between two that are open.
        if (materials_.shape(material) == materials_.shape(voxel.material) ||
            (!materials_.is_full(material) && !materials_.is_full(voxel.material)))
            return {material, voxel.density};
        return put(p, voxel, {true, 0.5}, material);
    }

    [[nodiscard]] std::optional<Material> stamp_at(VoxelPos p) const {
        return std::get<VoxelBox>(edit_.region).contains(p) ? edit_.stamp->at(p) : std::nullopt;
    }

    /// The model as it was. Unless its air digs, its rock is joined with the world's.
    [[nodiscard]] Voxel restored(VoxelPos p, Voxel voxel) const {
        const std::optional<Material> own = stamp_at(p);
        if (own == Material::air && edit_.stamp->cell(p).density == Volume::Cell::plain)
            return voxel.material == Material::air ? voxel
                                                   : put(p, voxel, {true, 0.5}, Material::air);
        const bool yields = own == Material::air && !edit_.stamp->air_digs;
        if (!own || (yields && materials_.is_solid(voxel.material))) return voxel;
        const Material material = yields ? voxel.material : *own;
        Density density = edit_.stamp->cell(p).density;
        // This world's material of that name may have another shape.
        if (density == Volume::Cell::plain || !materials_.has_smooth() ||
            (!materials_.is_cube(material) && materials_.is_smooth(material) != (density > 0)))
            density = materials_.plain_density(material);
        if (materials_.is_cube(material))
            return {material,
                    materials_.is_smooth(voxel.material) ? under_cube(p, voxel.density) : density};
        const bool is_same_side = !edit_.stamp->air_digs && !materials_.is_cube(voxel.material) &&
                                  (voxel.density > 0) == (density > 0);
        return {material, is_same_side ? std::max(voxel.density, density) : density};
    }

    /// As if each of the model's voxels were put by itself, its cubes first.
    [[nodiscard]] Voxel stamped(VoxelPos p, Voxel voxel) const {
        const std::optional<Material> own = stamp_at(p);
        if (own) voxel = put(p, voxel, {true, 0.5}, *own);
        if (!materials_.has_smooth() || (own && !materials_.is_cube(*own))) return voxel;
        for (int i = 0; i < 6; ++i) {
            const std::optional<Material> next = stamp_at(p.along(i / 2, i % 2 * 2 - 1));
            if (next && !materials_.is_cube(*next)) voxel = put(p, voxel, {false, 0.5}, *next);
        }
        return voxel;
    }

    /// The union with the region, or the difference from it.
    [[nodiscard]] Voxel put(VoxelPos p, Voxel voxel, Placing at, Material material) const {
        if (!materials_.has_smooth())
            return at.inside ? Voxel{material, materials_.plain_density(material)} : voxel;
        const Shape shape = materials_.shape(material);
        const bool was_cube = materials_.is_cube(voxel.material);
        if (shape == Shape::cube)
            return at.inside
                       ? Voxel{material, was_cube ? voxel.density : under_cube(p, voxel.density)}
                       : voxel;
        if (was_cube && !at.inside) {
            // New rock is drawn into the cube, and digging leaves no skin of rock on it.
            if (shape == Shape::smooth)
                return {voxel.material,
                        at.distance < 1 ? std::max(voxel.density, Density{0}) : voxel.density};
            return {voxel.material,
                    std::min(voxel.density, make_density(true, at.distance * inset))};
        }
        const Material result = at.inside ? material : voxel.material;
        if (shape == Shape::smooth)
            return {result, std::max(voxel.density, make_density(at.inside, at.distance))};
        bool near_rock = !was_cube;
        if (was_cube)
            for_each_neighbour(
                p, [&](VoxelPos, Voxel next) { near_rock = near_rock || next.density > 0; });
        return {result, near_rock ? std::min(voxel.density, make_density(!at.inside, at.distance))
                                  : far_outside};
    }

    /// The density nearest to what a new cube's voxel had that puts the smooth surface just
    /// inside each of its outer faces: no gap to the rock, no rock over it, and no shared plane
    /// to flicker.
    [[nodiscard]] Density under_cube(VoxelPos p, Density before) const {
        double depth = std::abs(depth_of(before));
        bool near_surface = std::abs(depth_of(before)) < 1;
        for_each_neighbour(p, [&](VoxelPos at, Voxel next) {
            if ((next.density > 0) == (before > 0) || materials_.is_cube(next.material)) return;
            near_surface = true;
            if (edit_.stamp ? !stamp_at(at) : !place_in(edit_.region, at).inside)
                depth = std::min(depth, std::abs(depth_of(next.density)) * inset);
        });
        return before > 0 || near_surface ? make_density(before > 0, depth) : Density{0};
    }

    [[nodiscard]] Voxel reshape(VoxelPos p, Voxel voxel, Placing at) const {
        double mean = 0;
        Voxel deepest = voxel;
        for_each_neighbour(p, [&](VoxelPos, Voxel next) {
            mean += depth_of(materials_.is_cube(next.material) ? voxel.density : next.density) / 6;
            if (next.density > deepest.density && materials_.is_smooth(next.material))
                deepest = next;
        });
        const double below_plane =
            glm::dot(edit_.plane_point - corner_of(p) - 0.5, edit_.plane_normal);
        const double aim = edit_.mode == Edit::Mode::smooth
                               ? mean
                               : std::clamp<double>(below_plane, -density_reach, density_reach);
        // It fades towards the region's surface, and so leaves no rim.
        const Density density = density_at_depth(
            glm::mix(depth_of(voxel.density), aim, std::min(at.distance / 2, 0.7)));
        if ((density > 0) == (voxel.density > 0)) return {voxel.material, density};
        if (density <= 0) return {edit_.material, density};
        return deepest.density > 0 ? Voxel{deepest.material, density} : voxel;
    }

    const Edit& edit_;
    const MaterialTable& materials_;
    const std::function<Voxel(VoxelPos)>& read_;
    Shape shape_;
};

}  // namespace

int Edit::reach(const MaterialTable& materials) const {
    if (mode == Mode::blast) return std::max(soot_reach, density_reach);
    return materials.has_smooth() && mode != Mode::stain && mode != Mode::overwrite ? density_reach
                                                                                    : 0;
}

bool overlaps(const Region& region, const VoxelBox& box) {
    return box.any_of([&](VoxelPos p) { return place_in(region, p).inside; });
}

ChunkDiff diff_of(const Edit& edit, const VoxelBox& within, ChunkPos pos, const Chunk& chunk,
                  const MaterialTable& materials, const std::function<Voxel(VoxelPos)>& read) {
    ChunkDiff diff{pos, {}};
    if (edit.mode == Edit::Mode::put && chunk.is_plain() && chunk.at(0) == edit.material)
        return diff;
    if (edit.stamp && !edit.stamp->may_reach(voxels_of(pos).grown(1))) return diff;
    const Editor editor(edit, materials, read);
    // One open voxel that takes another's place, as a torch does air's, moves no rock.
    const auto* box = std::get_if<VoxelBox>(&edit.region);
    if (edit.mode == Edit::Mode::put && box != nullptr && box->min == box->max &&
        !materials.is_full(edit.material) && within.contains(box->min)) {
        if (const Voxel before = read(box->min); !materials.is_full(before.material)) {
            const VoxelAttribute held = chunk.attributes().at(index_in_chunk(box->min));
            if (chunk_of(box->min) == pos)
                diff.note(index_in_chunk(box->min), before, {edit.material, before.density}, held,
                          materials.is_boxes(edit.material) &&
                                  materials.plain(before.material) == materials.plain(edit.material)
                              ? held
                              : VoxelAttribute());
            return diff;
        }
    }
    within.clipped(voxels_of(pos)).for_each([&](VoxelPos p) {
        const int index = index_in_chunk(p);
        const Placing at = editor.place(p);
        const Voxel before = chunk.voxel(index, materials), after = editor.edited(p, before, at);
        const VoxelAttribute attribute = chunk.attributes().at(index);
        diff.note(
            index, before, after, attribute,
            editor.stamped_attribute(p, after.material)
                .value_or(after.material == before.material || materials.plain(after.material) ==
                                                                   materials.plain(before.material)
                              ? editor.attribute_after(p, after.material, attribute, at)
                              : Stain::none));
    });
    diff.runs.shrink_to_fit();
    diff.attribute_runs.shrink_to_fit();
    return diff;
}

}  // namespace karst
