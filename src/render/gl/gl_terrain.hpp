#pragma once
#include "render/gl/gl_pipeline.hpp"
#include "view/frame_planner.hpp"

namespace karst {

/// For each of `terrain_draws`, the plain variant and the one that fades, where there are such.
using GlTerrainPipelines =
    std::array<std::array<std::optional<GlPipeline>, 2>, terrain_draws.size()>;

/// Keeps the chunks' meshes in textures, and draws them. With multi-draw each part of each page
/// takes one call, and otherwise each run of faces takes one.
class GlTerrain {
public:
    explicit GlTerrain(bool has_multi_draw);

    /// Copies the plan's meshes, and a record of each of its draws.
    void upload(const FramePlan& plan);
    /// `list` is one of that plan's. Returns how many calls it took.
    int draw(const DrawList& list, TerrainStage stage, GlTerrainPipelines& pipelines) const;

private:
    /// WebGL lets no buffer be read both as indices and as anything else.
    struct Page {
        GlObject texture, indices;
    };
    /// As shaders/instance.glsl reads it.
    struct Record {
        glm::vec3 origin;
        float dissolve;
        std::array<std::uint32_t, 4> words;
        std::array<std::uint32_t, 4> base_vertex;
    };
    /// The draws of one part of one page.
    struct Batch {
        const DrawList* list;
        std::size_t page, part, first, count;
    };

    void copy(const MeshTable::Upload& upload);
    void add_batches(const DrawList& list);
    void upload_records();

    bool has_multi_draw_;
    GlObject vertex_array_{GlKind::vertex_array}, quad_indices_{GlKind::buffer};
    std::vector<Page> pages_;
    std::vector<std::byte> staging_;
    std::vector<Batch> batches_;
    std::vector<Record> records_;  ///< These three have one for each draw.
    std::vector<GLsizei> counts_;
    std::vector<const void*> offsets_;
    /// They take turns, so that none is written while the GPU reads it.
    std::deque<GlObject> record_textures_;
    std::size_t record_rows_ = 0;
};

}  // namespace karst
