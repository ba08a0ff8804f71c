#pragma once
#include "app/effects/ambience.hpp"
#include "game/multiplayer_session.hpp"
#include "render/renderer.hpp"
#include "scene/scene.hpp"
#include "view/flight_path.hpp"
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
    bool has_lamp = false;     ///< The head lamp is lit, even where the recipe's starts dark.
    bool is_panorama = false;  ///< Equirectangular, with the yaw of `look` in the middle.
    Quality quality = qualities[0];
    PassSet passes = PassSet().set();
    MultiplayerSession* multiplayer = nullptr;  ///< Of a shared world.
};

struct Shot {
    Image picture;
    Viewpoint from;
    FrameStats frame;
    SceneStats scene;
};

using RendererMaker =
    std::function<std::unique_ptr<Renderer>(const MaterialTable&, bool is_standalone)>;

/// Loads everything in view, and draws it with no window. What it has loaded serves its next shot.
class Photographer {
public:
    /// `world` must outlive this.
    Photographer(World& world, const RendererMaker& make_renderer, const ShotOptions& options);

    /// That of the options.
    [[nodiscard]] Viewpoint first_viewpoint() const;
    /// Loads what is seen from there. `seconds` moves the water, the clouds and the creatures.
    [[nodiscard]] Frame compose(const Viewpoint& from, double seconds = 0,
                                const Progress& progress = no_progress);
    /// Composes and draws.
    [[nodiscard]] Shot take(const Viewpoint& from, double seconds = 0,
                            const Progress& progress = no_progress);

private:
    [[nodiscard]] Frame frame_from(const Camera& camera, double seconds);
    /// Has the world's chunks that the light in view depends on.
    void catch_up(Vec3 centre) const;

    World& world_;
    ShotOptions options_;
    std::unique_ptr<Renderer> renderer_;
    std::optional<Scene> scene_;
    Ambience ambience_{world_};
    std::optional<EyeAdaptation> eye_;
    double last_seconds_ = 0;
};

[[nodiscard]] inline Shot take_shot(World& world, const RendererMaker& make_renderer,
                                    const ShotOptions& options) {
    Photographer photographer(world, make_renderer, options);
    return photographer.take(photographer.first_viewpoint());
}

}  // namespace karst
