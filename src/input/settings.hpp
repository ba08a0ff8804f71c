#pragma once
#include "core/files.hpp"
#include "input/controls.hpp"
#include "voxel/coords.hpp"

namespace karst {

/// The player's preferences.
struct Settings {
    struct Range {
        double low, high;
    };
    static constexpr Range sensitivity_range{0.01, 2}, fov_range{30, 120},
        view_range{32, max_view_metres}, memory_range{32, 16384}, snap_angle_range{10, 90},
        turn_speed_range{30, 360}, vignette_range{0, 1}, lift_range{-1, 2}, volume_range{0, 1};

    double sensitivity = 0.12;  ///< Degrees for each count of the mouse.
    double fov = 70;            ///< Vertical, in degrees.
    double view = 4096;         ///< Metres.
    double memory = 512;        ///< MiB for voxels and meshes.
    double volume = 0.8;
    std::string name;     ///< Empty for the login.
    std::string address;  ///< That a host's invites name. Empty for this machine's own.
    int msaa = 4;
    bool hints = true;  ///< The game turns it off once they have been followed.
    bool invert_y = false;
    bool full_screen = false;
    bool vsync = true;
    bool depth_of_field = true;
    bool light_shafts = true, deep_clouds = true, contact_shadows = true, lamp_shadows = true,
         reflections = true, bloom = true;
    bool shed_passes = true;       ///< Whether a slow GPU gives those six up by itself.
    bool voice_activation = true;  ///< Else it is push-to-talk.
    Bindings bindings = default_bindings();

    bool vr_left_handed = false, vr_move_by_hand = false, vr_smooth_turn = false, vr_seated = false;
    bool vr_standalone = false, vr_adaptive = true, vr_mirror = true;
    double vr_snap_angle = 45;   ///< Degrees.
    double vr_turn_speed = 120;  ///< Degrees a second.
    double vr_vignette = 0.6;
    double vr_lift = 0;  ///< Metres added to a standing player's height.

    friend bool operator==(const Settings&, const Settings&) = default;
};

/// The keys of the settings file that hold numbers, and those that hold true or false.
struct NumberSetting {
    std::string_view key;
    double Settings::*member;
    Settings::Range range;
};
struct SwitchSetting {
    std::string_view key;
    bool Settings::*member;
};
[[nodiscard]] std::span<const NumberSetting> number_settings();
[[nodiscard]] std::span<const SwitchSetting> switch_settings();

/// The share of the memory setting that goes to voxels; meshes have the rest.
[[nodiscard]] inline std::size_t voxel_budget(const Settings& settings) {
    return static_cast<std::size_t>(settings.memory * (1 << 20) / 4);
}

/// The defaults if there is no such file. A mistake in it is an InputError.
[[nodiscard]] Settings load_settings(const Path& path);
void save_settings(const Path& path, const Settings& settings);

}  // namespace karst
