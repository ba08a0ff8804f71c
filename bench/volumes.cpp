#include "volumes.hpp"

#include <zlib.h>

#include <algorithm>

#include "voxel/random.hpp"
#include "world/world.hpp"

namespace karst {
namespace {

std::vector<std::uint8_t> gunzip(const Path& path) {
    constexpr unsigned piece = 1 << 20;
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    std::vector<std::uint8_t> bytes;
    int count = file ? 1 : -1, status = Z_OK;
    while (count > 0 && bytes.size() <= std::size_t{1} << 30) {
        bytes.resize(bytes.size() + piece);
        count = gzread(file.get(), &bytes[bytes.size() - piece], piece);
        bytes.resize(bytes.size() - piece + std::max(count, 0));
        gzerror(file.get(), &status);
    }
    if (count != 0 || status != Z_OK)
        throw InputError({path}, "it is not a whole gzip file of at most 1 GiB",
                         "fetch or make it again");
    return bytes;
}

template <class Value>
Volumes make(const char* name, int count, int lowest_y, Value value, int side = block_volume_side) {
    Volumes volumes{name, {}};
    for (int i = 0; i < count; ++i) {
        const VoxelPos low{i * 200, lowest_y, 0};
        const int last = side - 1;
        VoxelBox{low, low.moved(last, last, last)}.for_each(
            [&](VoxelPos p) { volumes.bytes.push_back(static_cast<std::uint8_t>(value(p))); });
    }
    return volumes;
}

}  // namespace

std::vector<Volumes> read_volumes(const Path& folder, std::string_view prefix,
                                  std::string_view suffix) {
    std::error_code error;
    std::vector<Volumes> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        const std::string name = entry.path().filename();
        if (name.starts_with(prefix) && name.ends_with(suffix))
            found.push_back({name.substr(0, name.size() - suffix.size()), gunzip(entry.path())});
    }
    if (error)
        throw InputError({folder}, "cannot list it: " + error.message(),
                         "give --data a folder of volumes");
    std::ranges::sort(found, {}, &Volumes::name);
    return found;
}

std::vector<Volumes> make_block_volumes() {
    ThreadPool jobs(1);
    const World hills(load_recipe("hills"), jobs);
    VoxelReader reader(hills);
    Random random(1);
    const auto terrain = [&](VoxelPos p) { return reader.at(p); };
    return {make("blocks_hills", 16, 0, terrain), make("blocks_caves", 16, -64, terrain),
            make("blocks_noise", 4, 0,
                 [&](VoxelPos) { return random.integer(0, 1) * random.integer(1, 4); }),
            make("blocks_checker", 4, 0, [](VoxelPos p) { return (p.x + p.y + p.z) & 1; }),
            make("blocks_uniform", 2, 0, [](VoxelPos p) { return p.x < 200; })};
}

std::vector<Volumes> make_smooth_volumes() {
    ThreadPool jobs(1);
    const World cave(load_recipe("sea-cave"), jobs);
    VoxelReader reader(cave);
    return {make(
                "iso_caves65", 8, -32, [&](VoxelPos p) { return reader.voxel(p).density; }, 65),
            make(
                "iso_sphere65", 1, 0,
                [](VoxelPos p) { return density_at_depth(28 - glm::length(corner_of(p) - 32.0)); },
                65)};
}

}  // namespace karst
