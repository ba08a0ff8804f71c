// Grids of samples with no header.
#include <fmt/core.h>

#include <cmath>

#include "core/files.hpp"
#include "formats/heightmap.hpp"

namespace karst {
namespace {

/// One way to read the bytes. Samples of 4 bytes are floats, and the others unsigned.
struct Reading {
    std::size_t width = 0, depth = 0, sample_bytes = 2;
    std::endian order = std::endian::little;

    [[nodiscard]] bool fits(std::string_view bytes) const {
        return width > 0 && width * depth * sample_bytes == bytes.size();
    }
    /// NaN for no data.
    [[nodiscard]] float at(std::string_view bytes, std::size_t index) const {
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < sample_bytes; ++i) {
            const std::size_t next = order == std::endian::big ? i : sample_bytes - 1 - i;
            bits = bits << 8U | static_cast<std::uint8_t>(bytes[index * sample_bytes + next]);
        }
        if (sample_bytes < 4) return static_cast<float>(bits);
        const auto value = std::bit_cast<float>(bits);
        return std::abs(value) <= max_sample_height ? value : NAN;
    }
    [[nodiscard]] Reading swapped() const {
        return {width, depth, sample_bytes,
                order == std::endian::big ? std::endian::little : std::endian::big};
    }
};

/// Of that size of sample, in the layout's grid or else in a square.
Reading reading_of(std::string_view bytes, const HeightmapLayout& layout,
                   std::size_t sample_bytes) {
    const std::size_t side = exact_root(bytes.size() / sample_bytes);
    return {layout.width > 0 ? layout.width : side, layout.width > 0 ? layout.depth : side,
            sample_bytes, layout.order};
}

/// How much the slope changes from one sample to the next, as a part of the range of heights. It is
/// near 0 for ground, and above a half for noise. Infinite for floats that are no heights.
double roughness(std::string_view bytes, const Reading& reading) {
    constexpr std::size_t most_rows = 64;
    double bends = 0, count = 0, unlikely = 0, low = HUGE_VAL, high = -HUGE_VAL;
    for (std::size_t z = 0; z < reading.depth; z += 1 + reading.depth / most_rows) {
        for (std::size_t i = z * reading.width + 2; i < (z + 1) * reading.width; ++i, ++count) {
            const double here = reading.at(bytes, i),
                         bend = here - 2.0 * reading.at(bytes, i - 1) + reading.at(bytes, i - 2);
            unlikely += std::isnan(here) || (here != 0 && std::abs(here) < 1e-12) ? 1 : 0;
            if (std::isnan(bend)) continue;
            bends += std::abs(bend);
            low = std::min(low, here);
            high = std::max(high, here);
        }
    }
    return unlikely > count / 4 ? HUGE_VAL : high > low ? bends / count / (high - low) : 0;
}

void refuse_noise(std::string_view bytes, const std::string& file, const HeightmapLayout& layout,
                  const Reading& chosen) {
    constexpr std::size_t least_telling_width = 8;
    const double own = roughness(bytes, chosen);
    if (chosen.width < least_telling_width || own < 0.02) return;
    const auto is_far_smoother = [&](const Reading& other) {
        const double theirs = other.fits(bytes) && other.width >= least_telling_width
                                  ? roughness(bytes, other)
                                  : HUGE_VAL;
        return theirs < 0.1 && theirs * 8 < own;
    };
    const auto advice_on_order = [&](const Reading& other) {
        return other.order == chosen.order ? ""
               : other.order == std::endian::big
                   ? "add --big-endian, or big_endian = true in a recipe"
                   : "leave out --big-endian, or big_endian in a recipe";
    };
    if (const Reading floats = reading_of(bytes, layout, 4); chosen.sample_bytes < 4) {
        for (const Reading& other : {floats, floats.swapped()}) {
            if (!is_far_smoother(other)) continue;
            throw InputError(
                {file},
                fmt::format("it is noise as {} x {} samples of {} bits, and smooth ground as {} x "
                            "{} floats",
                            chosen.width, chosen.depth, 8 * chosen.sample_bytes, other.width,
                            other.depth),
                fmt::format("give --size {0}x{1}, or size = [{0}, {1}] in a recipe{2}{3}",
                            other.width, other.depth, other.order == chosen.order ? "" : "; and ",
                            advice_on_order(other)));
        }
    }
    if (is_far_smoother(chosen.swapped()))
        throw InputError({file},
                         "it is noise in this order of bytes, and smooth ground in the other",
                         advice_on_order(chosen.swapped()));
}

}  // namespace

Heightmap read_raw_heights(std::string_view bytes, const std::string& file,
                           const HeightmapLayout& layout) {
    // No square is twice another, so the size tells 8 bits from 16. A square of floats is one of
    // bytes too, and so needs its ending or its size.
    const std::string ending = extension_of(file);
    const auto sizes = ending == ".r32"   ? std::vector<std::size_t>{4}
                       : ending == ".r16" ? std::vector<std::size_t>{2}
                                          : std::vector<std::size_t>{1, 2, 4};
    const auto sample_bytes = std::ranges::find_if(
        sizes, [&](std::size_t size) { return reading_of(bytes, layout, size).fits(bytes); });
    if (sample_bytes == sizes.end())
        throw InputError(
            {file},
            fmt::format(
                "it is truncated, or not {}: its {} bytes do not make such a grid",
                layout.width > 0 ? fmt::format("{} x {}", layout.width, layout.depth) : "square",
                bytes.size()),
            "give its true size, as --size WxH or as size = [W, H] in a recipe");
    const Reading reading = reading_of(bytes, layout, *sample_bytes);
    if (layout.checks_for_noise) refuse_noise(bytes, file, layout, reading);
    Heightmap map;
    set_size(map, static_cast<double>(reading.width), static_cast<double>(reading.depth), {file});
    map.values.resize(reading.width * reading.depth);
    for (std::size_t i = 0; i < map.values.size(); ++i) map.values[i] = reading.at(bytes, i);
    if (reading.sample_bytes == 4) {
        infer_unit_of_floats(map);
    } else {
        map.white = reading.sample_bytes == 1 ? 255 : 65535;
    }
    return map;
}

}  // namespace karst
