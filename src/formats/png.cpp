#include "formats/png.hpp"

#include <fmt/core.h>
#include <png.h>

#include "core/text.hpp"

namespace karst {
namespace {

/// libpng's simple interface, which reports errors by return value.
struct Png : png_image {
    Png() : png_image{} { version = PNG_IMAGE_VERSION; }
    ~Png() { png_image_free(this); }
    Png(const Png&) = delete;
    Png& operator=(const Png&) = delete;
};

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG\r\n\x1a\n"); }

Image decode_png(std::string_view bytes, int max_side, std::string_view name,
                 const Location& where) {
    Png png;
    const auto unreadable = [&] {
        return InputError(where,
                          fmt::format("{} is not a readable PNG: {}", in_quotes(name), png.message),
                          "save it again as a PNG from an image editor");
    };
    if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) throw unreadable();
    if (std::max(png.width, png.height) > static_cast<unsigned>(max_side)) {
        throw InputError(
            where, fmt::format("{} is {} x {} pixels", in_quotes(name), png.width, png.height),
            fmt::format("scale it down to the limit of {} a side", max_side));
    }
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    Image image(static_cast<int>(png.width), static_cast<int>(png.height));
    if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) == 0)
        throw unreadable();
    return image;
}

std::string encode_png(const Image& image) {
    Png png;
    png.width = static_cast<png_uint_32>(image.width);
    png.height = static_cast<png_uint_32>(image.height);
    png.format = PNG_FORMAT_RGBA;
    // Deflate can grow data that it cannot shrink, though by far less than this.
    png_alloc_size_t size = image.pixels.size() * 5 + 1024;
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) ==
        0) {
        throw Error({}, fmt::format("cannot encode a PNG: {}", png.message),
                    "try a smaller picture");
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace karst
