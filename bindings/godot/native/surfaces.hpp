#pragma once
#include <map>

#include "batch.hpp"

namespace karst::godot {

/// Lays meshes out as RenderingServer keeps them. shaders/chunk.gdshaderinc and
/// shaders/horizon.gdshader tell what each attribute holds.
class SurfacePacker {
public:
    void add(const karst_change& change, Batch& batch);
    static void add(const karst_lod_change& change, Batch& batch);

private:
    /// Godot keeps colours in one buffer with the attributes that never change.
    struct Kept {
        std::uint32_t first_vertex, count;
        std::size_t stride;
        Variant attributes;
    };

    std::map<Cell, std::vector<Kept>> chunks_;
};

}  // namespace karst::godot
