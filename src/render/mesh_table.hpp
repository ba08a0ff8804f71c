// Where each chunk's mesh lies in the GPU's pages, and which parts of them a frame draws.
// It calls no Vulkan, so it can be tested and timed alone.
#pragma once
#include <deque>
#include <unordered_map>

#include "render/camera.hpp"
#include "render/range_allocator.hpp"
#include "scene/scene.hpp"

namespace karst {

/// Frames that the CPU may be ahead of the GPU.
inline constexpr std::size_t frames_in_flight = 2;

struct PageRange {
    std::uint32_t page, start, size;  ///< In bytes.
};

/// What the vertex shader knows of a chunk.
struct ChunkInstance {
    glm::vec3 origin;    ///< Metres from the frame's base.
    std::uint32_t data;  ///< Bytes into the page: its shades, or if it is smooth its vertices.
};

/// Laid out as Vulkan's indexed indirect command.
struct DrawCommand {
    std::uint32_t index_count, instance_count, first_index;
    std::int32_t vertex_offset;
    std::uint32_t first_instance;
};

/// The parts of a ChunkMesh, each with a pipeline of its own.
enum class MeshPart : std::uint8_t { blocks, liquid, smooth };
inline constexpr std::size_t mesh_parts = 3;

struct DrawList {
    std::vector<ChunkInstance> instances;  ///< Nearest first.
    std::vector<std::array<std::vector<DrawCommand>, mesh_parts>> by_page;
    std::size_t chunks = 0, triangles = 0;
};

class MeshTable {
public:
    static constexpr std::uint32_t page_bytes = 32U << 20;
    static constexpr std::uint32_t max_quads_a_draw = chunk_volume / 2;

    struct Upload {
        PageRange range;
        std::shared_ptr<const ChunkMesh> mesh;

        /// Writes the range's bytes.
        void write(std::byte* to) const;
    };

    void apply(std::vector<MeshChange> changes);

    /// Starts a frame, once the one `frames_in_flight` before is done. Returns what to copy for it.
    [[nodiscard]] std::vector<Upload> begin_frame();
    [[nodiscard]] std::size_t pages() const { return pages_.size(); }

    /// Lists the faces that may be seen within `reach` metres of any of the cameras.
    void cull(std::span<const Camera> cameras, double reach, VoxelPos base, DrawList& list) const;

private:
    /// Where a BlockMesh lies.
    struct Quads {
        std::uint32_t start;
        std::array<std::uint32_t, face_count + 1> face_starts;
    };
    struct Entry {
        PageRange range;
        Quads blocks, liquid;
        std::uint32_t vertices, indices, index_count;  ///< The first two in bytes into the page.
    };

    PageRange allocate(std::size_t bytes);
    /// `faces` has a bit for each Face to draw.
    static void list_quads(const Quads& quads, unsigned faces, glm::vec3 origin,
                           std::vector<DrawCommand>& commands, DrawList& list);

    std::vector<RangeAllocator> pages_;
    std::unordered_map<ChunkPos, Entry, ChunkPosHash> entries_;
    std::vector<Upload> uploads_;
    std::deque<std::vector<PageRange>> retired_{1};  ///< By frame; the GPU may still read them.
};

}  // namespace karst
