#include "formats/model.hpp"

#include <fmt/core.h>

#include "core/files.hpp"

namespace karst {

bool names_model(const std::string& file) {
    const std::string extension = extension_of(file);
    return extension == ".vox" || extension == ".schem" || extension == ".schematic" ||
           extension == ".litematic" || extension == ".mts";
}

Model read_model(std::string_view bytes, const std::string& file, ModelRules rules) {
    if (!names_model(file))
        throw InputError({file}, "this is not a model that Karst reads",
                         "give a .vox, .schem, .schematic, .litematic or .mts file");
    const std::string extension = extension_of(file);
    if (extension == ".vox") return read_vox(bytes, file);
    if (extension == ".litematic") return read_litematic(bytes, file);
    return (extension == ".mts" ? read_mts : read_schem)(bytes, file, rules);
}

void check_model_size(const ByteReader& in, VoxelPos size) {
    const VoxelBox box{{1, 1, 1}, size};
    const std::string said = fmt::format("its size is {} x {} x {}", size.x, size.y, size.z);
    if (box.empty()) in.fail(said + ", which holds nothing");
    if (box.volume() > Model::max_voxels || std::max({size.x, size.y, size.z}) > Model::max_side ||
        chunks_of(Volume(size).box()).volume() > Model::max_chunks)
        in.fail(fmt::format("{}, past the limits of {} a side, {} voxels and {} chunks", said,
                            Model::max_side, Model::max_voxels, Model::max_chunks),
                "split it into parts");
}

}  // namespace karst
