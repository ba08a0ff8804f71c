#pragma once
#include "batch.hpp"

namespace karst::godot {

/// The pictures of a world's materials, and a table that tells the shaders how each looks.
class Palette {
public:
    /// Adds nothing unless there are new materials.
    void update(const World& world, Batch& batch);

private:
    struct Picture {
        std::uint32_t material;
        std::int32_t facing, size;
        std::vector<std::uint8_t> pixels;
    };
    struct TextureArray {
        std::vector<Picture> pictures;  ///< All different.
        std::size_t sent = 0;
    };

    /// Null unless it has grown.
    static Variant layers_of(const World& world, TextureArray& array);

    TextureArray blocks_, rock_;
    /// Twelve for each material: a layer, its gloss, glow and emission, for each facing.
    std::vector<float> looks_;
};

}  // namespace karst::godot
