// The work that the desktop quality can do without.
#pragma once
#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace karst {

/// In the order in which a slow GPU gives them up. shaders/frame.glsl has their bits.
enum class OptionalPass : std::uint8_t {
    light_shafts,
    deep_clouds,
    contact_shadows,
    lamp_shadows,
    reflections,
    bloom
};
inline constexpr auto optional_pass_names = std::to_array<std::string_view>(
    {"light_shafts", "deep_clouds", "contact_shadows", "lamp_shadows", "reflections", "bloom"});
using PassSet = std::bitset<optional_pass_names.size()>;

[[nodiscard]] inline bool has(PassSet set, OptionalPass pass) {
    return set[static_cast<std::size_t>(pass)];
}

/// Gives up optional passes while the GPU is near the display's period, and takes them back once it
/// has had room for a while. It acts sooner than DynamicResolution, and relents later.
class PassShedder {
public:
    /// All in seconds. With no clock, `gpu` is 0, and the time between frames tells instead.
    void note(double gpu, double between_frames, double period);
    [[nodiscard]] PassSet kept() const { return PassSet().set() << shed_; }

private:
    std::size_t shed_ = 0;
    double strain_ = 0;               ///< The share of recent frames that were too slow.
    double calm_ = 0, patience_ = 3;  ///< Seconds with room, and those needed before a step up.
    bool is_on_trial_ = false;        ///< Whether the last step was one up.
};

}  // namespace karst
