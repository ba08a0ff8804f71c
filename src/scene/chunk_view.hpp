// What a renderer is given of a chunk. Each part is immutable, and replaced by itself.
#pragma once
#include "mesh/chunk_mesh.hpp"
#include "mesh/portals.hpp"
#include "terrain/instance.hpp"

namespace karst {

/// The baked light at one voxel corner or smooth vertex, as the shaders read it.
struct VertexLight {
    static constexpr std::uint32_t steps_a_level = 8, neutral = 128;

    std::uint32_t light;  ///< Red, green, blue and sky from the lowest byte, in steps.
    /// What bounces off nearby surfaces multiplies red, green and blue by a byte over `neutral`.
    /// The top byte is a block's ambient occlusion, from 0 in a corner to 255 in the open. That of
    /// smooth rock is in its PackedVertex.
    std::uint32_t bounce;

    friend bool operator==(VertexLight, VertexLight) = default;
};

/// The shape of a liquid's surface at one corner.
struct LiquidCorner {
    static constexpr std::uint8_t still = 128, speed_steps = 30;

    std::uint8_t depth = 0;  ///< Of the liquid under it, in 16ths of a metre.
    std::uint8_t drop = 0;   ///< 256ths of a metre by which it is lowered.
    /// Along x and z: `still`, and so many steps for each metre a second.
    std::array<std::uint8_t, 2> current{still, still};

    friend bool operator==(LiquidCorner, LiquidCorner) = default;
};

/// All of a mesh that can change while its quads and triangles stay.
struct ChunkColors {
    std::vector<VertexLight> vertex_lights;
    /// Empty, or as many. A voxel's face has its Stain at its lowest corner, and above that a bit
    /// for each neighbour that is clean: left, right, below and above.
    std::vector<std::uint32_t> stains;
    std::vector<LiquidCorner> liquid;  ///< One for each vertex light of the liquid's quads.
    bool sees_sky = false;             ///< Else it casts no shadow that matters.

    [[nodiscard]] std::size_t bytes() const {
        return std::span(vertex_lights).size_bytes() + std::span(stains).size_bytes() +
               std::span(liquid).size_bytes();
    }
    friend bool operator==(const ChunkColors&, const ChunkColors&) = default;
};

struct ChunkView {
    std::shared_ptr<const ChunkMesh> mesh;      ///< Null if there is nothing to draw.
    std::shared_ptr<const ChunkColors> colors;  ///< Null along with the mesh, and for a collider.
    std::shared_ptr<const Portals> portals;     ///< Null if nothing blocks the view.
    /// Null if there are none. Only a scene of instances has them, and it has nothing else.
    std::shared_ptr<const std::vector<ScatterInstance>> instances;

    [[nodiscard]] std::size_t bytes() const {
        if (instances) return std::span(*instances).size_bytes();
        return mesh ? mesh->bytes() + (colors ? colors->bytes() : 0) +
                          (portals ? portals->bytes() : 0)
                    : 0;
    }
    friend bool operator==(const ChunkView&, const ChunkView&) = default;
};

}  // namespace karst
