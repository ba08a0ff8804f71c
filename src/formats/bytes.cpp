#include "formats/bytes.hpp"

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>

#include <memory>

namespace karst {

std::string ByteReader::inflate(std::size_t limit) {
    constexpr int either_header = 15 + 32;
    const auto run = [&](std::string* out) {
        z_stream stream{.next_in = reinterpret_cast<const Bytef*>(rest_.data()),
                        .avail_in = static_cast<uInt>(rest_.size())};
        if (inflateInit2_(&stream, either_header, ZLIB_VERSION, sizeof stream) != Z_OK)
            throw std::bad_alloc();
        const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
        std::string piece(1 << 16, '\0');
        for (int status = Z_OK; status != Z_STREAM_END;) {
            stream.next_out = reinterpret_cast<Bytef*>(piece.data());
            stream.avail_out = static_cast<uInt>(piece.size());
            status = ::inflate(&stream, Z_NO_FLUSH);
            if (status == Z_BUF_ERROR) fail_short();
            if (status != Z_OK && status != Z_STREAM_END) fail("its compressed data are damaged");
            if (stream.total_out > limit && limit < max_import_bytes)
                fail("it unpacks to more data than its header announces");
            if (stream.total_out > limit)
                fail(fmt::format("it unpacks to more than the limit of {} MiB", limit >> 20),
                     "split it into parts");
            if (out != nullptr) out->append(piece, 0, piece.size() - stream.avail_out);
        }
        return std::pair(stream.total_in, stream.total_out);
    };
    // The first pass keeps nothing, so a file that is refused costs no memory.
    const auto [packed, unpacked] = run(nullptr);
    std::string bytes;
    bytes.reserve(unpacked);
    run(&bytes);
    take(packed);
    return bytes;
}

std::string deflate(std::string_view bytes) {
    uLongf size = compressBound(static_cast<uLong>(bytes.size()));
    std::string packed(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                  reinterpret_cast<const Bytef*>(bytes.data()), static_cast<uLong>(bytes.size()),
                  Z_BEST_SPEED) != Z_OK)
        throw std::bad_alloc();
    packed.resize(size);
    return packed;
}

std::string gzip(std::string_view bytes) {
    constexpr int with_gzip_header = 15 + 16, memory_level = 8;
    z_stream stream{.next_in = reinterpret_cast<const Bytef*>(bytes.data()),
                    .avail_in = static_cast<uInt>(bytes.size())};
    if (deflateInit2_(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, with_gzip_header, memory_level,
                      Z_DEFAULT_STRATEGY, ZLIB_VERSION, sizeof stream) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, deflateEnd);
    std::string packed(deflateBound(&stream, stream.avail_in), '\0');
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    if (::deflate(&stream, Z_FINISH) != Z_STREAM_END) throw std::bad_alloc();
    packed.resize(stream.total_out);
    return packed;
}

std::uint32_t crc_of(std::string_view bytes, std::uint32_t so_far) {
    return static_cast<std::uint32_t>(
        crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace karst
