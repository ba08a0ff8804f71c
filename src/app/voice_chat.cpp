#include "app/voice_chat.hpp"

namespace karst {
namespace {

constexpr double speaking_seconds = 0.3;  ///< After their last packet.

}  // namespace

void VoiceChat::speak(Microphone& microphone, bool is_voice_activated) {
    using enum SpeechEncoder::Gate;
    constexpr std::size_t most_samples =
        sample_rate * 3 / 10;  // After a stall, older ones are stale.
    const bool is_wanted = std::exchange(microphone_is_on, false) && multiplayer_ != nullptr;
    if (encoder_ && !is_wanted) encoder_->forget();
    const std::vector<float> samples = microphone.record(is_wanted);
    microphone_is_on = is_wanted;
    if (!is_wanted) return;
    if (!encoder_) encoder_.emplace();
    const auto gate = is_away              ? shut
                      : is_pushing         ? open
                      : is_voice_activated ? voice_activated
                                           : shut;
    for (const SpeechPacket& packet :
         encoder_->encode(std::span(samples).last(std::min(samples.size(), most_samples)), gate))
        multiplayer_->speak(packet);
}

std::vector<Talker> VoiceChat::listen(double seconds) {
    if (multiplayer_ == nullptr) return {};
    for (auto& [name, quiet] : quiet_for_) quiet += seconds;
    std::map<std::string, std::vector<SpeechPacket>> heard;
    for (auto& [name, packet] : multiplayer_->take_speech()) {
        if (is_muted(name)) continue;
        quiet_for_[name] = 0;
        heard[name].push_back(std::move(packet));
    }
    std::erase_if(quiet_for_, [](const auto& entry) { return entry.second > speaking_seconds; });
    if (quiet_for_.empty()) return {};
    std::vector<Talker> talkers;
    for (const Friend& one : multiplayer_->friends()) {
        if (!is_speaking(one.name)) continue;
        const Vec3 mouth = one.presence.head.position;
        talkers.push_back({std::hash<std::string>()(one.name), mouth, sounds_.clearness_from(mouth),
                           std::move(heard[one.name])});
    }
    return talkers;
}

}  // namespace karst
