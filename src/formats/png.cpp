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

/// The chunk "Software: Karst" with its length and checksum, and its place after the header.
constexpr std::string_view credit("\0\0\0\x0etEXtSoftware\0Karst\x00\xe4\xc0\x92", 26);
constexpr std::size_t credit_offset = 33;

/// Less its texts and colour profile, which may unpack to far more than it holds.
std::string without_extras(std::string_view bytes) {
    constexpr std::size_t signature = 8, framing = 12;
    std::string kept(bytes.substr(0, signature));
    for (bytes.remove_prefix(kept.size()); bytes.size() >= framing;) {
        std::size_t length = 0;
        for (const char c : bytes.substr(0, 4))
            length = length << 8U | static_cast<unsigned char>(c);
        const std::string_view chunk = bytes.substr(0, length + framing), kind = chunk.substr(4, 4);
        if (kind != "zTXt" && kind != "iTXt" && kind != "iCCP") kept += chunk;
        bytes.remove_prefix(chunk.size());
    }
    return kept;
}

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG\r\n\x1a\n"); }

bool is_own_png(std::string_view bytes) {
    return is_png(bytes) && bytes.size() > credit_offset &&
           bytes.substr(credit_offset).starts_with(credit);
}

Image decode_png(std::string_view bytes, int max_side, std::string_view name,
                 const Location& where) {
    Png png;
    const auto unreadable = [&] {
        return InputError(where,
                          fmt::format("{} is not a readable PNG: {}", in_quotes(name), png.message),
                          "save it again as a PNG from an image editor");
    };
    const std::string bare = without_extras(bytes);
    if (png_image_begin_read_from_memory(&png, bare.data(), bare.size()) == 0) throw unreadable();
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
    return bytes.insert(credit_offset, credit);
}

}  // namespace karst
