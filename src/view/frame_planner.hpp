#pragma once
#include "view/uniforms.hpp"

namespace karst {

struct PassTime {
    const char* name;  ///< A literal.
    double seconds;
};

struct FrameStats {
    std::size_t chunks = 0, triangles = 0;
    std::size_t hidden_triangles = 0;  ///< Left out by occlusion culling.
    std::size_t shadow_triangles = 0;  ///< Drawn into shadow maps, which most frames keep.
    int draws = 0;
    /// For a snapshot, its own. Else that of the frame `frames_in_flight` before, or 0 if unknown.
    double gpu_seconds = 0;
    std::vector<PassTime> passes;  ///< Likewise, of those that drew, if the frame asks.
};

/// As the inputs of shaders/boxes.vert.
struct GpuBox {
    glm::vec3 centre, color;
    glm::mat3 half_sides;
};

/// All that a back end copies and draws for one Frame, as plain data. Positions are relative to the
/// eye's chunk.
struct FramePlan {
    static constexpr std::size_t max_occluders = MovingLight::limit + 1;

    struct ShadowCascade {
        bool is_redrawn = false;  ///< Else its map is kept, and the rest is out of date.
        Uniforms uniforms{};
        DrawList casters;
    };

    std::size_t pages = 0;  ///< That the GPU must have.
    std::vector<MeshTable::Upload> uploads;
    std::array<ShadowCascade, shadow_layers> cascades;  ///< The last is the head lamp's.
    Uniforms uniforms{};
    std::vector<RowMask>
        occluders;  ///< Of each moving light; and after their limit, any RainShelter.
    DrawList terrain;
    std::vector<GpuBox> boxes, props, spray;
    FrameStats stats;  ///< Less the draws and the time, which are the back end's.
};

/// Does all of a frame's work that needs no graphics API: allocating meshes, choosing which shadow
/// cascades to redraw, culling, and packing uniforms.
class FramePlanner {
public:
    /// For shadow maps of so many texels a side.
    explicit FramePlanner(std::uint32_t shadow_side)
        : shadow_side_(shadow_side), cascades_(static_cast<int>(shadow_side)) {}

    /// They show from the next plan.
    void apply(std::vector<MeshChange> changes);
    /// Once the GPU is done with the frame `frames_in_flight` before. The result lasts until the
    /// next call. With `is_photo`, every shadow is brought up to date.
    const FramePlan& plan(const Frame& frame, const FrameTarget& target, bool is_photo = false);

private:
    /// The height on which the mist lies. It follows the land slowly, unless `is_instant`.
    [[nodiscard]] std::optional<double> valley_floor(const Frame& frame, bool is_instant);

    std::uint32_t shadow_side_;
    Cascades cascades_;
    MeshTable meshes_;
    std::size_t last_casters_ = 0;               ///< Triangles of the cascade that was drawn last.
    std::optional<double> floor_, floor_goal_;   ///< Heights.
    double last_seconds_ = 0, next_survey_ = 0;  ///< As Frame::seconds.
    FramePlan plan_;
};

}  // namespace karst
