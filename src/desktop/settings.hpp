#pragma once
#include "core/files.hpp"
#include "desktop/controls.hpp"

namespace karst {

/// The player's preferences.
struct Settings {
    struct Range {
        double low, high;
    };
    static constexpr Range sensitivity_range{0.01, 2}, fov_range{30, 120}, view_range{32, 1024},
        memory_range{32, 16384};

    double sensitivity = 0.12;  ///< Degrees for each count of the mouse.
    double fov = 70;            ///< Vertical, in degrees.
    double view = 256;          ///< Metres.
    double memory = 512;        ///< MiB for voxels and meshes.
    int msaa = 4;
    bool invert_y = false;
    bool full_screen = false;
    bool vsync = true;
    bool depth_of_field = true;
    Bindings bindings = default_bindings();

    friend bool operator==(const Settings&, const Settings&) = default;
};

/// The defaults if there is no such file. A mistake in it is an InputError.
[[nodiscard]] Settings load_settings(const Path& path);
void save_settings(const Path& path, const Settings& settings);

}  // namespace karst
