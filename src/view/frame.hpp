#pragma once
#include <optional>
#include <vector>

#include "view/exposure.hpp"
#include "view/mesh_table.hpp"
#include "view/moving_light.hpp"
#include "view/optional_passes.hpp"
#include "voxel/atmosphere.hpp"
#include "voxel/region.hpp"

struct ImDrawData;

namespace karst {

/// A small box of one colour.
struct BoxInstance {
    Vec3 centre;
    glm::mat3 half_sides;  ///< From there to the middles of three faces.
    glm::vec3 color;       ///< The linear light that leaves it.
};

/// A part of the panels' canvas, hung in the world.
struct WorldPanel {
    glm::vec4 part;    ///< Its left, top, right and bottom.
    Vec3 origin;       ///< Where the canvas's own top left corner would be.
    Vec3 right, down;  ///< One unit of the canvas each way.
};

/// The 32³ voxels round the eye, with a bit for each that no rain reaches.
struct RainShelter {
    VoxelPos corner;
    RowMask dry;
};

/// What one frame shows.
struct Frame {
    std::vector<Camera> cameras;  ///< One for each view of the pass.
    std::vector<Camera> culling;  ///< If not empty, these decide what is drawn instead.
    std::optional<Camera> head;   ///< What wears the lamp, if that is not the first camera.
    /// Whether to leave out what rock hides. That needs the cameras that decide to be in the open.
    bool occlusion = false;
    double reach = 256;                             ///< Metres, at which fog hides everything.
    std::size_t max_triangles = SIZE_MAX;           ///< For each view. Past them, the fog draws in.
    double detail = 0;                              ///< As in SceneStats.
    std::size_t cascades = Cascades::radii.size();  ///< Of the sun's shadows, at most.
    double hour = default_hour;
    double seconds = 0;  ///< Moves clouds and water.
    Atmosphere atmosphere;
    EyeAdaptation eye;
    PassSet passes = PassSet().set();  ///< Those that are wanted. The short shaders have none.
    bool times_passes = false;  ///< Whether to fill FrameStats::passes, which may slow the GPU.
    std::shared_ptr<const RainShelter> shelter;  ///< Without one, no rain is seen to fall.
    std::vector<MovingLight> lights;             ///< Those past the limit are ignored.
    std::vector<BoxInstance> box_instances;
    /// Drawn last, so that a hand or a pointer shows in front of a panel.
    std::vector<BoxInstance> props;
    std::vector<BoxInstance> spray;  ///< Each is the room of a cloud of drops, and its light. Only
                                     ///< an HDR frame has them.
    bool has_polished_rock = false;  ///< Whether any smooth material is glossy enough to mirror.
    std::optional<Color> liquid;     ///< Round the eye.
    std::optional<Color> sea;        ///< Of any flood or rivers, for the horizon.
    bool sea_glows = false;
    std::optional<double> focus;  ///< Metres; if set, what is nearer or further is blurred.
    std::optional<VoxelPos> highlight;
    std::optional<Region> brush;
    bool wireframe = false;
    double blackout = 0, vignette = 0;  ///< 0 to 1: black over all of the view, and from its rim.
    const ImDrawData* panels = nullptr;
    std::vector<WorldPanel> boards;  ///< Without any, the panels fill the picture.

    /// With so many of `max_triangles` spent on other things than the terrain.
    [[nodiscard]] CullLimits limits(std::size_t spent = 0) const {
        // Under liquid the fog closes before the chunks end, as LOD nodes have no sea bed.
        return {liquid && detail > 0 ? std::min(reach, detail) : reach,
                // In open country the search costs more than the few caves that it would spare.
                occlusion && (!atmosphere.sky || eye.daylight < 0.9),
                max_triangles == SIZE_MAX ? SIZE_MAX
                                          : max_triangles - std::min(spent, max_triangles / 2),
                detail};
    }
    /// Those of `cascades` that are of use.
    [[nodiscard]] std::size_t shadow_cascades() const {
        const std::size_t useful = detail == 0 ? 2 : reach > Cascades::radii[2] ? 4 : 3;
        return atmosphere.sky ? std::min(cascades, useful) : 0;
    }
};

}  // namespace karst
