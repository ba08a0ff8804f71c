// TIFF and GeoTIFF, through libtiff. Of a GeoTIFF's keys only the units and the spacing are wanted.
#include <fmt/core.h>
#include <tiffio.h>

#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <numbers>

#include "core/text.hpp"
#include "formats/heightmap.hpp"

namespace karst {
namespace {

constexpr std::uint32_t pixel_scale_tag = 33550, tie_point_tag = 33922, transformation_tag = 34264,
                        key_directory_tag = 34735, key_texts_tag = 34737, gdal_metadata_tag = 42112,
                        gdal_no_data_tag = 42113;
constexpr std::uint16_t model_type_key = 1024, projected_system_key = 3072, linear_unit_key = 3076,
                        vertical_system_key = 4096, vertical_unit_key = 4099;
constexpr std::uint16_t geographic_model = 2, web_mercator = 3857, foot = 9002, survey_foot = 9003,
                        kilometre = 9036;
constexpr tmsize_t max_block_bytes = tmsize_t{768} << 20;

/// A TIFF in memory, which must outlive this. Its faults are InputErrors.
class TiffFile {
public:
    TiffFile(std::string_view bytes, const std::string& file)
        : bytes_(bytes), in_(bytes, file, std::endian::little) {
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
            TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
        if (!options) throw std::bad_alloc();
        TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), max_block_bytes);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, this);
        TIFFOpenOptionsSetWarningHandlerExtR(
            options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; },
            nullptr);
        handle_.reset(TIFFClientOpenExt(
            "", "rm", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, seek,
            [](thandle_t) { return 0; },
            [](thandle_t self) { return toff_t{static_cast<TiffFile*>(self)->bytes_.size()}; },
            nullptr, nullptr, options.get()));
        if (!handle_) fail_unreadable();
    }
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile() = default;

    [[nodiscard]] TIFF* get() const { return handle_.get(); }

    template <class T>
    [[nodiscard]] T field(std::uint32_t tag) const {
        T value{};
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }
    /// Of a tag that libtiff does not know. Empty if it is absent, or of another type.
    template <class T>
    [[nodiscard]] std::span<const T> values(std::uint32_t tag, TIFFDataType type) const {
        const TIFFField* about = TIFFFindField(get(), tag, type);
        if (about == nullptr) return {};
        const T* first = nullptr;
        // Another library in the process may have taught it the tag, in any of three forms.
        if (TIFFFieldPassCount(about) == 0) {
            if constexpr (std::is_same_v<T, char>) {
                if (TIFFGetField(get(), tag, &first) != 0 && first != nullptr)
                    return {first, std::strlen(first)};
            }
            return {};
        }
        std::uint32_t count = 0;
        std::uint16_t short_count = 0;
        const int found = TIFFFieldReadCount(about) == TIFF_VARIABLE2
                              ? TIFFGetField(get(), tag, &count, &first)
                              : TIFFGetField(get(), tag, &short_count, &first);
        return found != 0 && first != nullptr ? std::span(first, count + short_count)
                                              : std::span<const T>();
    }
    [[nodiscard]] std::string_view text(std::uint32_t tag) const {
        const std::span<const char> letters = values<char>(tag, TIFF_ASCII);
        const std::string_view all(letters.data(), letters.size());
        return all.substr(0, all.find('\0'));
    }
    /// 0 if it is absent.
    [[nodiscard]] std::uint16_t geo_key(std::uint16_t key) const {
        const auto keys = values<std::uint16_t>(key_directory_tag, TIFF_SHORT);
        for (std::size_t i = 4; i + 4 <= keys.size(); i += 4) {
            if (keys[i] == key && keys[i + 1] == 0) return keys[i + 3];
        }
        return 0;
    }

    [[noreturn]] void fail_unreadable() const {
        in_.fail("it is not a readable TIFF: " + printable(message_.data(), message_.size()));
    }
    [[noreturn]] void fail_unsupported(const std::string& cause) const {
        in_.fail(cause, "write it again as one band of heights with north up, as gdalwarp does");
    }

private:
    static tmsize_t read(thandle_t handle, void* out, tmsize_t count) {
        TiffFile& self = *static_cast<TiffFile*>(handle);
        const std::size_t copied = self.at_ < self.bytes_.size()
                                       ? self.bytes_.copy(static_cast<char*>(out), count, self.at_)
                                       : 0;
        self.at_ += copied;
        return static_cast<tmsize_t>(copied);
    }
    static toff_t seek(thandle_t handle, toff_t offset, int whence) {
        TiffFile& self = *static_cast<TiffFile*>(handle);
        return self.at_ = offset + (whence == SEEK_CUR   ? self.at_
                                    : whence == SEEK_END ? self.bytes_.size()
                                                         : 0);
    }
    static int note_error(TIFF* /*file*/, void* self, const char* /*module*/, const char* format,
                          va_list arguments) {
        auto& message = static_cast<TiffFile*>(self)->message_;
        std::vsnprintf(message.data(), message.size(), format, arguments);
        return 1;
    }

    std::string_view bytes_;
    toff_t at_ = 0;
    ByteReader in_;
    std::array<char, 200> message_{};
    std::unique_ptr<TIFF, void (*)(TIFF*)> handle_{nullptr, TIFFClose};
};

using SampleReader = double (*)(const char*);

template <class T>
double read_sample(const char* bytes) {
    T value{};
    std::memcpy(&value, bytes, sizeof value);
    return static_cast<double>(value);
}

SampleReader sample_reader(const TiffFile& tiff, int format, int bits) {
    const bool is_signed = format == SAMPLEFORMAT_INT;
    if (format == SAMPLEFORMAT_IEEEFP) {
        if (bits == 32) return read_sample<float>;
        if (bits == 64) return read_sample<double>;
    } else if (is_signed || format == SAMPLEFORMAT_UINT) {
        if (bits == 8) return is_signed ? read_sample<std::int8_t> : read_sample<std::uint8_t>;
        if (bits == 16) return is_signed ? read_sample<std::int16_t> : read_sample<std::uint16_t>;
        if (bits == 32) return is_signed ? read_sample<std::int32_t> : read_sample<std::uint32_t>;
    }
    tiff.fail_unsupported(
        fmt::format("its samples, of {} bits, are of a kind that Karst does not read", bits));
}

/// Sets each sample of `map` to `height` of that pixel's first `bands` bands, which are 4 at most.
void read_pixels(const TiffFile& tiff, Heightmap& map, int bands,
                 const std::function<float(const std::array<double, 4>&)>& height) {
    const int bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const SampleReader sample =
        sample_reader(tiff, tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), bits);
    const bool is_tiled = TIFFIsTiled(tiff.get()) != 0,
               has_planes =
                   tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const std::int64_t wide = is_tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : map.width,
                       deep = is_tiled
                                  ? tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                  : std::min<std::uint32_t>(
                                        tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), map.depth),
                       pixel_bytes =
                           bits / 8 *
                           (has_planes ? 1 : tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL));
    const auto padded = [](std::int64_t side, std::int64_t block) {
        return static_cast<double>(side + block - 1 - (side - 1) % block);
    };
    if (wide < 1 || deep < 1 ||
        padded(map.width, wide) * padded(map.depth, deep) *
                static_cast<double>(pixel_bytes * (has_planes ? bands : 1)) >
            max_block_bytes)
        tiff.fail_unsupported(
            fmt::format("it unpacks to more than the limit of {} MiB", max_block_bytes >> 20));

    map.values.assign(static_cast<std::size_t>(map.width) * map.depth, NAN);
    std::vector<std::string> planes(has_planes ? bands : 1,
                                    std::string(wide * deep * pixel_bytes, '\0'));
    // False for a block that a sparse file leaves out.
    const auto unpack = [&](std::int64_t x, std::int64_t z, std::int64_t rows) {
        for (std::size_t plane = 0; plane < planes.size(); ++plane) {
            const auto band = static_cast<std::uint16_t>(plane);
            const auto row = static_cast<std::uint32_t>(z);
            const std::uint32_t block =
                is_tiled ? TIFFComputeTile(tiff.get(), static_cast<std::uint32_t>(x), row, 0, band)
                         : TIFFComputeStrip(tiff.get(), row, band);
            if (TIFFGetStrileByteCount(tiff.get(), block) == 0) return false;
            if ((is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                    tiff.get(), block, planes[plane].data(), std::ssize(planes[plane])) <
                rows * wide * pixel_bytes)
                tiff.fail_unreadable();
        }
        return true;
    };
    for (std::int64_t north = 0; north < map.depth; north += deep) {
        for (std::int64_t west = 0; west < map.width; west += wide) {
            const std::int64_t rows = std::min(deep, map.depth - north),
                               columns = std::min(wide, map.width - west);
            if (!unpack(west, north, rows)) continue;
            for (std::int64_t z = 0; z < rows; ++z) {
                for (std::int64_t x = 0; x < columns; ++x) {
                    std::array<double, 4> pixel{};
                    const std::int64_t at = (z * wide + x) * pixel_bytes;
                    for (int band = 0; band < bands; ++band)
                        pixel[band] = sample(has_planes ? &planes[band][at]
                                                        : &planes[0][at + band * bits / 8]);
                    map.values[(north + z) * map.width + west + x] = height(pixel);
                }
            }
        }
    }
}

/// Of an EPSG unit of length. 1 for none.
double metres_in(std::uint16_t unit) {
    return unit == foot          ? 0.3048
           : unit == survey_foot ? 1200.0 / 3937
           : unit == kilometre   ? 1000
                                 : 1;
}

/// GDAL's note on the first band. Empty if there is none.
std::string_view gdal_item(const TiffFile& tiff, std::string_view role) {
    const std::string_view xml = tiff.text(gdal_metadata_tag);
    const std::string opening = fmt::format(R"(sample="0" role="{}">)", role);
    const std::size_t found = xml.find(opening);
    if (found == std::string_view::npos) return {};
    const std::string_view rest = xml.substr(found + opening.size());
    return rest.substr(0, rest.find('<'));
}

/// Metres for each unit of the map, and for each of height.
struct Units {
    double across = 1, up = 1;
};

Units units_of(const TiffFile& tiff) {
    // GeoTIFF 1.1 leaves out a unit that a system's code implies. EPSG's names give any feet, as in
    // "NAD83 / California zone 3 (ftUS) + NAVD88 height (ftUS)".
    const std::string_view names = tiff.text(key_texts_tag);
    const std::size_t plus = std::min(names.find(" + "), names.size());
    const auto unit_in = [&](std::uint16_t key, std::string_view name) {
        return metres_in(tiff.geo_key(key) != 0                          ? tiff.geo_key(key)
                         : name.find("(ftUS)") != std::string_view::npos ? survey_foot
                         : name.find("(ft)") != std::string_view::npos   ? foot
                                                                         : 0);
    };
    const double across = unit_in(linear_unit_key, names.substr(0, plus));
    if (tiff.geo_key(vertical_system_key) != 0 || tiff.geo_key(vertical_unit_key) != 0)
        return {across, unit_in(vertical_unit_key, names.substr(plus))};
    // With no word on heights, they are in the map's unit, as gdaldem takes them.
    const std::string band = lower_case(gdal_item(tiff, "unittype"));
    return {across, band.empty()                               ? across
                    : band.starts_with("us") || band == "ftus" ? metres_in(survey_foot)
                    : band.starts_with('f')                    ? metres_in(foot)
                                                               : 1};
}

/// How the samples lie on the map, in the map's unit.
struct Placement {
    double east = 1, south = 1;  ///< From one sample to the next.
    double middle_northing = 0;
};

std::optional<Placement> placement_of(const TiffFile& tiff, int depth) {
    const auto scale = tiff.values<double>(pixel_scale_tag, TIFF_DOUBLE),
               tie = tiff.values<double>(tie_point_tag, TIFF_DOUBLE),
               matrix = tiff.values<double>(transformation_tag, TIFF_DOUBLE);
    if (scale.size() >= 2)
        return Placement{scale[0], scale[1],
                         tie.size() >= 6 ? tie[4] + (tie[1] - depth / 2.0) * scale[1] : 0};
    if (matrix.size() < 16) return std::nullopt;
    if (matrix[1] != 0 || matrix[4] != 0) tiff.fail_unsupported("its grid is turned from north");
    return Placement{matrix[0], -matrix[5], matrix[7] + matrix[5] * depth / 2};
}

/// Web Mercator's metres are true at the equator alone. A series, as terrain must not rest on libm.
double mercator_stretch(double northing) {
    const double angle = std::clamp(northing / 6378137, -std::numbers::pi, std::numbers::pi);
    double cosh = 1;
    for (int n = 24; n > 0; n -= 2) cosh = 1 + cosh * angle * angle / (n * (n - 1));
    return cosh;
}

void place(const TiffFile& tiff, const Placement& placement, Heightmap& map) {
    const double east = placement.east, south = std::abs(placement.south);
    if (!(east > 0 && east <= 1e6 && south > 0 && south <= 1e6 &&
          std::isfinite(placement.middle_northing)))
        tiff.fail_unsupported("its pixels have no sound size");
    const auto row = [&](int z) { return map.values.begin() + std::ptrdiff_t{z} * map.width; };
    for (int z = 0; z < map.depth / 2 && placement.south < 0; ++z)
        std::swap_ranges(row(z), row(z + 1), row(map.depth - 1 - z));
    if (tiff.geo_key(model_type_key) == geographic_model)
        return set_spacing_in_degrees(map, east, south, placement.middle_northing);
    const double metres = tiff.geo_key(projected_system_key) == web_mercator
                              ? 1 / mercator_stretch(placement.middle_northing)
                              : units_of(tiff).across;
    map.spacing_x = east * metres;
    map.spacing_z = south * metres;
}

void read_elevations(const TiffFile& tiff, Heightmap& map) {
    const std::string_view marked = tiff.text(gdal_no_data_tag);
    const std::optional<double> no_data = parse_number(marked);
    const double scale = parse_number(gdal_item(tiff, "scale")).value_or(1),
                 offset = parse_number(gdal_item(tiff, "offset")).value_or(0),
                 unit = units_of(tiff).up;
    read_pixels(tiff, map, 1, [&](const std::array<double, 4>& pixel) {
        const double metres = (pixel[0] * scale + offset) * unit;
        const bool is_void =
            marked.empty() ? pixel[0] == INT16_MIN || pixel[0] == -9999
                           : no_data && std::abs(pixel[0] - *no_data) <= std::abs(*no_data) * 1e-7;
        if (is_void || !(std::abs(metres) <= max_sample_height)) return NAN;
        map.is_rounded = map.is_rounded && metres == std::floor(metres);
        return static_cast<float>(metres);
    });
}

}  // namespace

Heightmap read_tiff_heights(std::string_view bytes, const std::string& file,
                            std::optional<Encoding> encoding) {
    const TiffFile tiff(bytes, file);
    Heightmap map;
    set_size(map, tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
             tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH), {file});
    const int colors = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC),
              bands = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
              format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT),
              compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    const bool is_rgb = colors == PHOTOMETRIC_RGB && bands >= 3;
    if (map.width == 0 || map.depth == 0 || bands == 0) tiff.fail_unsupported("it has no pixels");
    if (!is_rgb && colors != PHOTOMETRIC_MINISBLACK && colors != PHOTOMETRIC_MINISWHITE)
        tiff.fail_unsupported("its pixels are neither heights, nor grey, nor red, green and blue");
    // Decoders of JPEG differ in their last bits, and a saved world must not.
    if (compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG)
        tiff.fail_unsupported("it is compressed as JPEG, which spoils heights");

    const std::optional<Placement> placement = placement_of(tiff, map.depth);
    if (format == SAMPLEFORMAT_UINT && (is_rgb || encoding || !placement)) {
        const double white =
            std::ldexp(1, std::min<int>(tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE), 32)) - 1;
        const PixelDecoder decoder(map, white, encoding, file);
        const bool has_alpha = is_rgb && bands > 3;
        read_pixels(tiff, map,
                    has_alpha ? 4
                    : is_rgb  ? 3
                              : 1,
                    [&](const std::array<double, 4>& pixel) {
                        const double grey =
                            colors == PHOTOMETRIC_MINISWHITE ? white - pixel[0] : pixel[0];
                        return has_alpha && pixel[3] == 0 ? NAN
                               : is_rgb ? decoder.height(pixel[0], pixel[1], pixel[2])
                                        : decoder.height(grey, grey, grey);
                    });
    } else {
        if (encoding)
            throw InputError({file}, "its samples are heights, and not colours",
                             "leave the encoding out");
        read_elevations(tiff, map);
        if (format == SAMPLEFORMAT_IEEEFP && !placement) infer_unit_of_floats(map);
    }
    if (placement) place(tiff, *placement, map);
    return map;
}

}  // namespace karst
