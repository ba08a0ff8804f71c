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
    VoxelPos offset;  ///< To be added to every position. An STL has none.
    bool has_light;
    const OutputGuard& guard;  ///< For any file besides `path`.
};

[[nodiscard]] std::unique_ptr<MeshWriter> glb_writer(const MeshFile& file);
[[nodiscard]] std::unique_ptr<MeshWriter> obj_writer(const MeshFile& file);
[[nodiscard]] std::unique_ptr<MeshWriter> stl_writer(const MeshFile& file);

/// For a writer whose format can count no further.
[[noreturn]] inline void fail_too_large(const Path& path, const std::string& limit) {
    throw InputError({path}, "it would pass its format's limit of " + limit,
                     "add --tile N to split it, or choose a smaller box");
}

}  // namespace karst
