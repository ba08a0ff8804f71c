// Voxel models that other programs made, turned so that +Y is up and nothing is mirrored.
#pragma once
#include "formats/bytes.hpp"
#include "voxel/volume.hpp"

namespace karst {

struct Model {
    static constexpr int max_side = 8192;
    static constexpr double max_chunks = 16384;  ///< That hold anything.
    static constexpr double max_voxels = 1 << 27;

    /// A voxel of 0 is not part of the model; any other is `palette[value - 1]`.
    Volume voxels;
    /// A colour has its definition. A block has only its name, for a BlockTable to look up.
    std::vector<MaterialText> palette;
    std::vector<std::string>
        states;  ///< Empty, or for each of those its own, such as "facing=east".
    std::vector<std::string> notes;  ///< Of what was left out, for the user.
    bool is_exact = false;  ///< Karst wrote it, and it is as it was in its world. See Stamp.
    bool air_digs = false;  ///< See Stamp.
    bool is_own = false;  ///< Its materials are those of another world, though it may not be exact.
};

/// The prefabs of worlds of generator 1 have every layer of a .mts, and every depth of snow alike.
enum class ModelRules : std::uint8_t { current, generator_1 };

/// Whether the name ends as a model's does.
[[nodiscard]] bool names_model(const std::string& file);

/// By the ending of `file`, which names it in messages. Each throws InputError.
[[nodiscard]] Model read_model(std::string_view bytes, const std::string& file,
                               ModelRules rules = {});
[[nodiscard]] Model read_vox(std::string_view bytes, const std::string& file);
[[nodiscard]] Model read_schem(std::string_view bytes, const std::string& file,
                               ModelRules rules = {});
[[nodiscard]] Model read_mts(std::string_view bytes, const std::string& file,
                             ModelRules rules = {});

[[nodiscard]] Model read_litematic(std::string_view bytes, const std::string& file);

/// For the readers: refuses a size that is empty, or past `max_side` or `max_voxels`.
void check_model_size(const ByteReader& in, VoxelPos size);

}  // namespace karst
