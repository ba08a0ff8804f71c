// Where each chunk's mesh and colours lie in the GPU's pages, and which parts of them a frame
// draws. It calls no Vulkan, so it can be tested and timed alone.
#pragma once
#include <deque>
#include <unordered_map>

#include "scene/mesh_change.hpp"
#include "view/cascades.hpp"
#include "view/portal_culler.hpp"
#include "view/range_allocator.hpp"

namespace karst {

/// Frames that the CPU may be ahead of the GPU.
inline constexpr std::size_t frames_in_flight = 2;

struct PageRange {
    std::uint32_t page, start, size;  ///< In bytes.
};

/// What is drawn with one pipeline: each RenderBucket, and then these.
inline constexpr std::size_t lod_part = quad_parts + 1, box_part = lod_part + 1,
                             drawn_parts = box_part + 1;

/// What the vertex shader knows of a part of a chunk. shaders/instance.glsl reads it.
struct ChunkInstance {
    glm::vec3 origin;  ///< Metres from the frame's base.
    /// Words into the page. With no stains, that one is 0, where no stains can lie.
    std::uint32_t vertex_lights = 0, stains = 0, liquid = 0;
    /// The same. For quads it is where the trim of the page's first would lie, or 0 if they have
    /// none.
    std::uint32_t vertices = 0;
    std::uint32_t lod_level = 0;
    /// Added to each sample's threshold, from 0 to 1; the sample is drawn if it stays in that
    /// range. So -0.3 keeps just those that 0.7 does not.
    float dissolve = 0;
};

/// Laid out as Vulkan's indexed indirect command.
struct DrawCommand {
    std::uint32_t index_count, instance_count, first_index;
    std::int32_t vertex_offset;
    std::uint32_t first_instance;
};

struct DrawList {
    std::vector<ChunkInstance> instances;  ///< Nearest first.
    /// Then by part; those that need the shaders that fade are `drawn_parts` further on.
    std::vector<std::array<std::vector<DrawCommand>, 2 * drawn_parts>> by_page;
    std::size_t chunks = 0, triangles = 0;
    std::size_t hidden_triangles = 0;  ///< In the frustum and facing the eye, but behind rock.
    double reach = 0;                  ///< Metres within which nothing is missing.
};

struct CullLimits {
    double reach;    ///< Metres.
    bool occlusion;  ///< Leaves out what rock hides. No eye may then be inside anything.
    std::size_t triangles = SIZE_MAX;  ///< The farthest chunks give way to keep within this.
    double detail = 0;                 ///< As in SceneStats.
    bool may_fade =
        true;  ///< Else nothing is listed for the shaders that fade, which shadows lack.
};

class MeshTable {
public:
    static constexpr std::uint32_t page_bytes = 32U << 20;
    static constexpr std::uint32_t max_quads_a_draw = chunk_volume / 2;

    /// Of one of the three.
    struct Upload {
        PageRange range;
        std::shared_ptr<const ChunkMesh> mesh;
        std::shared_ptr<const ChunkColors> colors;
        std::shared_ptr<const LodMesh> far;

        /// Bytes into the range, and how many, of what is read as an index buffer.
        [[nodiscard]] std::pair<std::size_t, std::size_t> indices() const;
        /// Writes the range's bytes.
        void write(std::byte* to) const;
    };

    void apply(std::vector<MeshChange> changes);

    /// Starts a frame, once the one `frames_in_flight` before is done. Returns what to copy for it.
    [[nodiscard]] std::vector<Upload> begin_frame();
    [[nodiscard]] std::size_t pages() const { return pages_.size(); }

    /// Lists the faces that any of the cameras may see.
    void cull(std::span<const Camera> cameras, const CullLimits& limits, VoxelPos base,
              DrawList& list);
    /// Lists those that cast shadows in the view, for that eye. `detail` is as in SceneStats.
    void cast(const SunView& view, Vec3 eye, double detail, VoxelPos base, DrawList& list) const;

    /// A height that a tenth of the land within a kilometre or two lies below. Unset with no
    /// horizon.
    [[nodiscard]] std::optional<double> valley_floor(Vec3 eye) const;

private:
    /// Where a BlockMesh lies: quads into the page, and vertex lights into the chunk's.
    struct Quads {
        std::uint32_t first, first_light;
        std::array<std::uint32_t, face_count + 1> face_starts;
        std::uint32_t trims = 0;  ///< As ChunkInstance::vertices.
    };
    /// A frame reads this alone, and never the mesh, which would not be in the cache.
    struct Entry {
        PageRange geometry, colors;  ///< In one page.
        std::uint32_t vertex_lights, liquid_corners, first_smooth_light;
        std::uint32_t vertices, first_index,
            indices;         ///< Words into the page, but for the last, which is a count.
        std::uint8_t parts;  ///< A bit for each that has quads.
        bool is_stained;
        std::array<Quads, quad_parts> quads;
        std::weak_ptr<const ChunkMesh> mesh;  ///< Only to know it again.
    };
    struct Spot {
        ChunkPos pos;
        bool sees_sky;
    };
    struct LodEntry {
        LodNode lod_node;
        PageRange range;
        std::array<std::uint32_t, 7> ends;  ///< As in LodMesh.
        std::uint32_t vertices, boxes;      ///< How many.
        bool is_under_chunks;
        double ground;                      ///< The height of its surface, on average.
        std::weak_ptr<const LodMesh> mesh;  ///< Only to know it again.
    };
    /// Where and how one mesh is drawn.
    struct Placing {
        glm::vec3 origin{};
        float dissolve = 0;
        bool fades = false;
    };
    struct Lister;

    std::optional<PageRange> allocate(std::uint32_t page, std::size_t bytes);
    void place(Entry& entry, const ChunkView& view);
    void place(ChunkPos pos, ChunkView view);
    void place(LodNode lod_node, std::shared_ptr<const LodMesh> mesh, bool is_under_chunks);
    void clear(DrawList& list) const;
    /// `caps` has a bit for each side whose cap is wanted. Otherwise as the next.
    static std::size_t list_lod_node(const LodEntry& entry, unsigned caps, const Placing& placing,
                                     DrawList* list);
    /// `faces` has a bit for each Face that may look towards an eye. Returns the triangles, and
    /// only counts them if `list` is null.
    static std::size_t list_parts(const Entry& entry, unsigned faces, const Placing& placing,
                                  DrawList* list);

    std::vector<RangeAllocator> pages_;
    std::vector<Spot> spots_;     ///< Close together, as each frame reads them all.
    std::vector<Entry> entries_;  ///< For each of those.
    std::unordered_map<ChunkPos, std::size_t, ChunkPosHash> positions_;
    std::vector<LodEntry> nodes_;
    std::unordered_map<LodNode, std::size_t, LodNodeHash> lod_indices_;
    PortalCuller occlusion_;
    std::vector<Upload> uploads_;
    std::deque<std::vector<PageRange>> retired_{1};  ///< By frame; the GPU may still read them.
};

}  // namespace karst
