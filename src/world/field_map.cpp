#include "world/field_map.hpp"

#include <utility>

#include "core/color.hpp"
#include "core/pooled.hpp"
#include "terrain/terrain_sampler.hpp"
#include "world/map.hpp"

namespace karst {

Color field_color(double part) {
    // Each is lighter than the last, so the order shows without colour.
    constexpr auto stops = std::to_array<Color>(
        {{38, 62, 110}, {56, 122, 110}, {132, 168, 96}, {214, 190, 130}, {244, 240, 232}});
    const double place = std::clamp(part, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t first = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return blend(stops[first], stops[first + 1],
                 static_cast<int>(256 * (place - static_cast<double>(first))));
}

FieldMap draw_field(const World& world, NodeId field, const VoxelBox& box, int scale) {
    Image image = blank_map((box.size(0) + scale - 1) / scale, (box.size(2) + scale - 1) / scale);
    const int width = image.width;
    const Tape tape = scale > 1 ? world.recipe().tape.coarsened(scale) : world.recipe().tape;
    Pooled<TerrainSampler> samplers(
        [&] { return std::make_unique<TerrainSampler>(world.recipe(), tape, scale); });
    std::vector<float> values(image.pixels.size());
    Checklist drawn;
    for_each_square(
        world, image, box, scale, drawn,
        [&](std::span<const std::size_t> pixels, const std::vector<Vec3>& centres) {
            const std::vector<double> found = samplers.use([&](TerrainSampler& sampler) {
                sampler.set(centres);
                return sampler.columns().at(field, std::midpoint(box.min.y, box.max.y) + 0.5);
            });
            for (std::size_t i = 0; i < found.size(); ++i)
                values[pixels[i]] = static_cast<float>(std::clamp(found[i], -1e30, 1e30));
        });

    const auto [low, high] = std::ranges::minmax(values);
    // The relief is scaled by the mean step, so a field of any units shows its forms.
    const auto rise_at = [&](std::size_t i) {
        return 1.0 * values[i] -
               values[i - (i % width > 0 ? 1 : 0) - (std::cmp_less(i, width) ? 0 : width)];
    };
    double usual = 1e-30;
    for (std::size_t i = 0; i < values.size(); ++i)
        usual += std::abs(rise_at(i)) / static_cast<double>(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double rise = rise_at(i) / usual;
        image.pixels[i] =
            lit(field_color(high > low ? (1.0 * values[i] - low) / (1.0 * high - low) : 0.5),
                0.95 + 0.6 * rise / (2.5 + std::abs(rise)));
    }
    return {std::move(image), {low, high}};
}

}  // namespace karst
