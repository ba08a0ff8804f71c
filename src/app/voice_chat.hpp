#pragma once
#include <map>
#include <set>

#include "app/effects/soundscape.hpp"
#include "game/multiplayer_session.hpp"
#include "sound/microphone.hpp"

namespace karst {

/// Carries the player's voice to the others, and theirs to the ear.
class VoiceChat {
public:
    /// Both must outlive this. `multiplayer` is null unless the world is shared.
    VoiceChat(MultiplayerSession* multiplayer, const Soundscape& sounds)
        : multiplayer_(multiplayer), sounds_(sounds) {}

    /// It is no setting, so that nobody joins a world with it on unawares.
    bool microphone_is_on = false;
    /// Each frame: whether the player holds the control to talk, and whether they have taken a
    /// headset off.
    bool is_pushing = false, is_away = false;

    /// Once a frame. If the microphone fails, it is turned off, and the Error is passed on.
    void speak(Microphone& microphone, bool is_voice_activated);
    /// Once a frame.
    [[nodiscard]] std::vector<Talker> listen(double seconds);

    [[nodiscard]] bool is_sending() const { return encoder_ && encoder_->is_sending(); }
    [[nodiscard]] bool is_speaking(const std::string& name) const {
        return quiet_for_.contains(name);
    }
    [[nodiscard]] bool is_muted(const std::string& name) const { return muted_.contains(name); }
    void set_muted(const std::string& name, bool mutes) {
        mutes ? void(muted_.insert(name)) : void(muted_.erase(name));
    }

private:
    MultiplayerSession* multiplayer_;
    const Soundscape& sounds_;
    std::optional<SpeechEncoder> encoder_;
    std::set<std::string> muted_;
    std::map<std::string, double> quiet_for_;  ///< Seconds, of those who have just been heard.
};

}  // namespace karst
