// A PNG's samples as they are stored. libpng's simple interface would apply a gamma to them.
#include <png.h>

#include <array>
#include <cmath>
#include <cstring>

#include "formats/heightmap.hpp"
#include "formats/png.hpp"

namespace karst {
namespace {

class PngReader {
public:
    PngReader(std::string_view bytes, const std::string& file)
        : in_(bytes, file, std::endian::big) {
        if (png == nullptr || info == nullptr) throw std::bad_alloc();
        png_set_read_fn(png, this, [](png_structp from, png_bytep out, std::size_t count) {
            ByteReader& in = static_cast<PngReader*>(png_get_io_ptr(from))->in_;
            if (count > in.left()) png_error(from, "it is truncated");
            std::memcpy(out, in.take(count).data(), count);
        });
    }
    ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;

    /// libpng jumps out of `work` when it fails, so that must hold nothing that has a destructor.
    template <class Work>
    void run(Work work) {
        if (setjmp(png_jmpbuf(png)) != 0)
            in_.fail(std::string("it is not a readable PNG: ") + message_.data());
        work();
    }

    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                             [](png_structp, png_const_charp) {});
    png_infop info = png_create_info_struct(png);

private:
    static void on_error(png_structp from, png_const_charp text) {
        auto& message = static_cast<PngReader*>(png_get_error_ptr(from))->message_;
        std::strncpy(message.data(), text, message.size() - 1);
        png_longjmp(from, 1);
    }

    ByteReader in_;
    std::array<char, 200> message_{};
};

}  // namespace

Heightmap read_png_heights(std::string_view bytes, const std::string& file,
                           std::optional<Encoding> encoding) {
    const ByteReader whole(bytes, file, std::endian::big);
    if (!is_png(bytes)) whole.fail("this is not a PNG: it does not start as one");
    PngReader reader(bytes, file);
    png_structp png = reader.png;
    png_infop info = reader.info;
    reader.run([&] {
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        // Its texts and profiles may unpack to far more than it holds.
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_read_info(png, info);
    });
    Heightmap map;
    set_size(map, png_get_image_width(png, info), png_get_image_height(png, info), {file});
    constexpr std::size_t best_deflation = 1032;
    if (png_get_rowbytes(png, info) * map.depth / best_deflation > bytes.size()) whole.fail_short();
    reader.run([&] {
        png_set_expand(png);
        png_set_interlace_handling(png);
        png_read_update_info(png, info);
    });
    const std::size_t row_bytes = png_get_rowbytes(png, info);
    std::string pixels(row_bytes * map.depth, '\0');
    std::vector<png_bytep> rows;
    for (int z = 0; z < map.depth; ++z)
        rows.push_back(reinterpret_cast<png_bytep>(&pixels[z * row_bytes]));
    reader.run([&] {
        png_read_image(png, rows.data());
        png_read_end(png, nullptr);
    });

    const bool is_deep = png_get_bit_depth(png, info) == 16;
    const int channels = png_get_channels(png, info);
    const PixelDecoder decoder(map, is_deep ? 65535 : 255, encoding, file);
    map.values.resize(static_cast<std::size_t>(map.width) * map.depth);
    ByteReader in = whole.over(pixels);
    const auto sample = [&]() -> int {
        return is_deep ? in.number<std::uint16_t>() : in.number<std::uint8_t>();
    };
    for (float& value : map.values) {
        const int first = sample(), green = channels > 2 ? sample() : first,
                  blue = channels > 2 ? sample() : first;
        value = channels % 2 == 0 && sample() == 0 ? NAN : decoder.height(first, green, blue);
    }
    return map;
}

}  // namespace karst
