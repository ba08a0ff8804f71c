#pragma once
#include <memory>

#include "exchange/part.hpp"
#include "recipe/recipe.hpp"
#include "world/outputs.hpp"

namespace karst {

/// Writes triangles as they come. The file appears at `finish`, and else never.
class MeshWriter {
public:
    virtual ~MeshWriter() = default;
    virtual void add(const Part& part) = 0;
    virtual void finish() = 0;
};

struct MeshFile {
    Path path;
    const Recipe& recipe;
    const OutputGuard& guard;        ///< For any file besides `path`.
    VoxelPos offset;                 ///< To be added to every position. An STL or a 3MF has none.
    bool is_in_millimetres = false;  ///< Else in metres, as glTF always is.
    /// Of glTF alone: what the corners' `light` is, if anything.
    enum class VertexColors : std::uint8_t {
        none,
        light,
        whole
    } vertex_colors = VertexColors::none;
    bool is_compressed = false;
};

[[nodiscard]] std::unique_ptr<MeshWriter> glb_writer(const MeshFile& file);
[[nodiscard]] std::unique_ptr<MeshWriter> obj_writer(const MeshFile& file);
[[nodiscard]] std::unique_ptr<MeshWriter> stl_writer(const MeshFile& file);

[[nodiscard]] std::unique_ptr<MeshWriter> three_mf_writer(const MeshFile& file);

/// The comment with which a 3MF's archive ends.
inline constexpr std::string_view three_mf_mark = "Karst";

/// As STL and 3MF have it. Some programs match corners by their bytes, so there is no -0.
[[nodiscard]] inline glm::vec3 turned_z_up(glm::vec3 p) { return {p.x + 0.F, 0 - p.z, p.y + 0.F}; }

/// For a writer whose format can count no further.
[[noreturn]] inline void fail_too_large(const Path& path, const std::string& limit) {
    throw InputError({path}, "it would pass its format's limit of " + limit,
                     "add --tile N to split it, or choose a smaller box");
}

}  // namespace karst
