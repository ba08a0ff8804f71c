#include "net/server/voice_router.hpp"

namespace karst {

std::vector<std::string> VoiceRouter::packets_for(SeatId listener, Vec3 ear) const {
    constexpr std::size_t packet_bytes = 1100;
    std::vector<std::pair<double, const Waiting*>> heard;
    for (const Waiting& speech : waiting_) {
        const double metres = glm::distance(speech.mouth, ear);
        if (speech.seat != listener && metres < earshot_metres) heard.emplace_back(metres, &speech);
    }
    if (heard.size() > max_packets) {
        std::ranges::sort(heard);
        heard.resize(max_packets);
    }
    std::vector<std::string> packets;
    for (const auto& [metres, speech] : heard) {
        if (packets.empty() || packets.back().size() + speech->encoded.size() > packet_bytes)
            packets.emplace_back(1, static_cast<char>(Row::speech));
        packets.back() += speech->encoded;
    }
    return packets;
}

}  // namespace karst
