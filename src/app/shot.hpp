#pragma once
#include "game/multiplayer_session.hpp"
#include "render/renderer.hpp"
#include "scene/scene.hpp"
#include "view/quality.hpp"

namespace karst {

struct ShotOptions {
    static constexpr int max_side = 8192;

    std::optional<Vec3> eye;       ///< The player's, if unset.
    std::optional<YawPitch> look;  ///< If unset, the player's; or with an eye, north and level.
    Extent size{1280, 720};
    double fov = 70;
    double view = SceneOptions::usual_view;
    double hour = default_hour;
    bool depth_of_field = false;
    Quality quality = qualities[0];
    MultiplayerSession* multiplayer = nullptr;  ///< Of a shared world.
};

struct Shot {
    Image picture;
    Vec3 eye;
    YawPitch look;
    FrameStats frame;
    SceneStats scene;
};

using RendererMaker =
    std::function<std::unique_ptr<Renderer>(const MaterialTable&, bool is_standalone)>;

/// Loads everything in view, and draws it with no window.
[[nodiscard]] Shot take_shot(World& world, const RendererMaker& make_renderer,
                             const ShotOptions& options, const Progress& progress = no_progress);

}  // namespace karst
