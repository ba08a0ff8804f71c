// Other programs' files, made byte by byte from their specifications.
#pragma once
#include <map>
#include <variant>

#include "support/basics.hpp"

namespace karst {

/// Each as four bytes, lowest first.
[[nodiscard]] std::string little(std::initializer_list<std::int64_t> values);
[[nodiscard]] std::string big(std::uint64_t value, int bytes);
[[nodiscard]] std::string deflated(std::string_view bytes, bool as_gzip);

[[nodiscard]] std::string vox_chunk(const std::string& id, const std::string& content);
[[nodiscard]] std::string vox_keys(const std::map<std::string, std::string>& entries);
/// A voxel is x, y, z and a colour, in the file's own axes.
[[nodiscard]] std::string vox_model(VoxelPos size, const std::vector<std::array<int, 4>>& voxels);
[[nodiscard]] std::string vox_transform(int id, int child,
                                        const std::map<std::string, std::string>& frame,
                                        int layer = 0);
[[nodiscard]] std::string vox_group(int id, const std::vector<int>& children);
[[nodiscard]] std::string vox_shape(int id, int model);
[[nodiscard]] std::string vox_file(const std::string& chunks);

/// `blocks` run x fastest, then z, then y. `more` is tags to add.
[[nodiscard]] std::string schem_file(int version, VoxelPos size,
                                     const std::vector<std::string>& blocks,
                                     const std::string& more = "");
/// `nodes` run x fastest, then y, then z. One that starts with ? has no chance.
[[nodiscard]] std::string mts_file(int version, VoxelPos size,
                                   const std::vector<std::string>& nodes, std::string param2 = "");

[[nodiscard]] std::string mcedit_file(VoxelPos size, const std::string& ids,
                                      const std::string& data);
/// A row of 22 from stone to a slab, which takes two words, and a stone two above its end.
[[nodiscard]] std::string litematic_file(int first_words);

/// `rows` are packed as the colour type and depth say. `chunks` come before the data.
[[nodiscard]] std::string png_file(int width, int depth, int color_type,
                                   const std::vector<std::string>& rows,
                                   const std::string& chunks = "");
[[nodiscard]] std::string png_chunk(const std::string& kind, const std::string& data);

/// A tag's values are shorts, doubles or text.
using TiffTags =
    std::map<int, std::variant<std::vector<std::uint16_t>, std::vector<double>, std::string>>;
/// One uncompressed strip of one band. `format` is 1 for unsigned, 2 for signed and 3 for floats.
/// `more` adds tags, or replaces those.
[[nodiscard]] std::string tiff_file(int width, int depth, int bits, int format,
                                    const std::string& samples, TiffTags more = {});

/// What Survex's cavern makes of a survey's text.
[[nodiscard]] std::string survex_file(const std::string& survey, int version = 8);

}  // namespace karst
