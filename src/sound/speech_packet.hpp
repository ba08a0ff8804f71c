#pragma once
#include <cstdint>
#include <string>

namespace karst {

/// 20 ms of one player's voice.
struct SpeechPacket {
    static constexpr std::size_t max_bytes = 160;

    std::uint32_t number = 0;  ///< Counts those that are sent, so a gap is a loss and not a pause.
    std::string opus;
};

/// Metres within which a voice is heard.
inline constexpr double earshot_metres = 48;

}  // namespace karst
