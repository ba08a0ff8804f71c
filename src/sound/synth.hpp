// Every sound of the game, made from noise and sines.
#pragma once
#include <cstdint>
#include <vector>

namespace karst {

inline constexpr int sample_rate = 48'000;

enum class Sound : std::uint8_t {
    step,
    splash,
    dig,
    place,
    blast,
    drip,
    stream,
    waterfall,
    flare,
    pulse,
    chime,
    fanfare,
    ping
};
inline constexpr std::size_t sound_count = static_cast<std::size_t>(Sound::ping) + 1;

/// Mono samples within -1 to 1, which start and end at silence. Each `take` is a little different.
[[nodiscard]] std::vector<float> synthesize(Sound sound, int take);

}  // namespace karst
