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

/// Writes a row at a time, which the simple interface cannot.
class PngWriter {
public:
    explicit PngWriter(const Image& image) {
        if (!info_) throw std::bad_alloc();
        run([&] {
            png_set_write_fn(png_.get(), &bytes_, append, [](png_structp) {});
            png_set_IHDR(png_.get(), info_.get(), image.width, image.height, 8, PNG_COLOR_TYPE_RGBA,
                         PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
            png_set_sRGB(png_.get(), info_.get(), PNG_sRGB_INTENT_PERCEPTUAL);
            png_write_info(png_.get(), info_.get());
        });
    }
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;

    void add_row(const Image& image) {
        const Color* row = &image.pixels[static_cast<std::size_t>(rows++) * image.width];
        run([&] { png_write_row(png_.get(), reinterpret_cast<png_const_bytep>(row)); });
    }
    std::string finish() {
        run([&] { png_write_end(png_.get(), nullptr); });
        return std::move(bytes_);
    }

    int rows = 0;

private:
    /// libpng jumps out of `work` when it fails, so that must hold nothing that has a destructor.
    template <class Work>
    void run(Work work) {
        if (setjmp(png_jmpbuf(png_.get())) != 0)
            throw Error({}, "cannot encode a PNG of that size", "try a smaller picture");
        work();
    }
    static void append(png_structp png, png_bytep data, std::size_t count) {
        try {
            static_cast<std::string*>(png_get_io_ptr(png))
                ->append(reinterpret_cast<char*>(data), count);
            return;
        } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): no jump may leave it.
        }
        png_longjmp(png, 1);
    }

    std::string bytes_;
    std::shared_ptr<png_struct> png_{
        png_create_write_struct(
            PNG_LIBPNG_VER_STRING, nullptr,
            [](png_structp png, png_const_charp) { png_longjmp(png, 1); },
            [](png_structp, png_const_charp) {}),
        [](png_structp png) { png_destroy_write_struct(&png, nullptr); }};
    std::shared_ptr<png_info> info_{png_create_info_struct(png_.get()), [this](png_infop info) {
                                        png_destroy_info_struct(png_.get(), &info);
                                    }};
};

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

std::string encode_png(const Image& image, const Unfinished& unfinished) {
    auto& writer = unfinished.state<PngWriter>(image);
    for (const bool has_resumed = writer.rows > 0; writer.rows < image.height;
         checkpoint_in_loop(has_resumed))
        writer.add_row(image);
    return writer.finish().insert(credit_offset, credit);
}

}  // namespace karst
