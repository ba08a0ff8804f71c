#include "terrain/site_ground.hpp"

#include <cmath>

namespace karst {
namespace {

constexpr int deepest_foundation = 64;

/// The highest voxel whose centre lies under that height.
std::int32_t voxel_under(double height) {
    return static_cast<std::int32_t>(std::ceil(height - 0.5)) - 1;
}

/// Holds what its lowest layer has, without the eaves that may reach further.
VoxelBox plinth_of(const Placed& building) {
    VoxelBox plinth = VoxelBox::nothing();
    footprint_of(building.box).for_each([&](VoxelPos p) {
        if (building.at(p)) plinth = plinth.joined({p, p});
    });
    return plinth;
}

}  // namespace

SiteGround::SiteGround(const VoxelBox& area)
    : plan_{.area = footprint_of(area)}, columns_(static_cast<std::size_t>(plan_.area.volume())) {
    chunks_of(plan_.area).for_each([&](ChunkPos pos) {
        unsurveyed_.push_back(voxels_of(pos).clipped(plan_.area));
    });
}

SiteGround& SiteGround::survey(const Recipe& recipe) {
    if (unsurveyed_.empty()) return *this;
    for (SurfaceFinder finder(recipe);; checkpoint()) {
        survey_tile(unsurveyed_.back(), recipe.materials, finder);
        unsurveyed_.pop_back();
        if (unsurveyed_.empty()) break;
    }
    plan_.area.for_each([&](VoxelPos p) {
        if (!(*this)[p].water) return;
        VoxelBox{p, p}.grown(2).clipped(plan_.area).for_each([&](VoxelPos q) {
            (*this)[q].is_bank = true;
        });
    });
    return *this;
}

void SiteGround::survey_tile(const VoxelBox& tile, const MaterialTable& materials,
                             SurfaceFinder& finder) {
    std::vector<glm::dvec2> places;
    tile.for_each([&](VoxelPos p) { places.emplace_back(p.x + 0.5, p.z + 0.5); });
    const std::vector<ColumnSurface> found = finder.find(places);
    const std::vector<Material> unders = finder.materials_under(places, found, 1);
    for (std::size_t i = 0; i < found.size(); ++i) {
        Column& column = (*this)[voxel_at({places[i].x, 0, places[i].y})];
        const std::optional<double> height = found[i].height;
        if (!height || std::abs(*height) > world_limit - 256) {
            column.use = Use::closed;
            continue;
        }
        column.top = found[i].material;
        column.under = unders[i] == Material::air ? column.top : unders[i];
        column.is_smooth = materials.is_smooth(column.top);
        column.natural = column.is_smooth ? *height : voxel_under(*height) + 1;
        column.water = found[i].water;
    }
}

void SiteGround::keep_off(const SitePlan& other) {
    area().clipped(footprint_of(other.bounds)).for_each([&](VoxelPos p) {
        if (other.takes(p.x, p.z)) (*this)[p].use = Use::closed;
    });
}

std::optional<std::int32_t> SiteGround::level_under(const VoxelBox& box) const {
    std::vector<double> heights;
    double lowest = -HUGE_VAL;
    footprint_of(box).for_each([&](VoxelPos p) {
        const Column& column = (*this)[p];
        if (column.use != Use::closed) heights.push_back(column.natural);
        if (column.water) lowest = std::max(lowest, std::ceil(*column.water));
    });
    if (heights.empty()) return std::nullopt;
    std::ranges::sort(heights);
    return static_cast<std::int32_t>(
        std::max(std::floor(heights[heights.size() / 2] + 0.5), lowest));
}

void SiteGround::stand(Placed building, std::int32_t level, const Groundwork& groundwork,
                       bool levels) {
    const VoxelBox plinth = plinth_of(building);
    footprint_of(building.box.grown(1)).for_each([&](VoxelPos p) {
        Column& column = (*this)[p];
        if (column.use == Use::closed) return;
        column.use = Use::lot;
        const bool is_under = plinth.contains(p), is_low = column.natural < level;
        if (groundwork.foundation && is_low) {
            if (!is_under || level - column.natural > deepest_foundation) return;
            column.foundation = groundwork.foundation;
        } else if (!levels || (!is_under && (column.water || (column.is_bank && !is_low)))) {
            return;
        }
        column.height = level;
    });
    building.box = building.box.moved({0, level - groundwork.sink, 0});
    plan_.buildings.push_back(building);
    plan_.bounds = plan_.bounds.joined(building.box);
}

void SiteGround::make_banks() {
    std::vector<double> rise(columns_.size()), fall(columns_.size());
    area().for_each([&](VoxelPos p) {
        const Column& column = (*this)[p];
        if (!column.height || column.foundation || column.water) return;
        const double change = *column.height - column.natural;
        VoxelBox{p, p}.grown(bank_width - 1).clipped(area()).for_each([&](VoxelPos q) {
            const double away = std::sqrt((q.x - p.x) * (q.x - p.x) + (q.z - p.z) * (q.z - p.z)),
                         part = change * std::max(1 - away / bank_width, 0.0);
            rise[index_of(q)] = std::max(rise[index_of(q)], part);
            fall[index_of(q)] = std::min(fall[index_of(q)], part);
        });
    });
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        Column& column = columns_[i];
        const double change = rise[i] + (column.is_bank ? 0 : fall[i]);
        if (!column.height && !column.water && column.use != Use::closed &&
            std::abs(change) > (column.is_smooth ? 0.02 : 0.5))
            column.height = column.natural + change;
    }
}

void SiteGround::add_runs(VoxelPos p, const Column& column) {
    const double height = column.height.value();
    const auto add = [&](std::int32_t low, std::int32_t high, Material material) {
        if (low > high) return;
        plan_.runs.push_back({p.x, p.z, low, high, static_cast<float>(height - low), material});
        plan_.bounds = plan_.bounds.joined({{p.x, low, p.z}, {p.x, high, p.z}});
    };
    const std::int32_t before = voxel_under(column.natural), after = voxel_under(height);
    if (column.foundation) return add(std::min(before, after), after, *column.foundation);
    // A bridge leaves the liquid under it alone, but for its piers.
    if (column.water && column.paving)
        return add(p.x % 3 == 0 && p.z % 3 == 0 ? before + 1 : after, after, *column.paving);
    add(std::min(before, after) - 1, after - 1, column.under);
    add(after, after, column.paving.value_or(column.top));
    add(after + 1, std::max(before + 1, after + density_reach), Material::air);
}

SitePlan SiteGround::finish(VoxelPos centre) {
    make_banks();
    area().for_each([&](VoxelPos p) {
        const Column& column = (*this)[p];
        if (column.height) add_runs(p, column);
        plan_.taken.push_back(column.height.has_value() || column.use == Use::lot);
    });
    plan_.centre = centre;
    plan_.runs.shrink_to_fit();
    return std::move(plan_);
}

}  // namespace karst
