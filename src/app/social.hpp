#pragma once
#include "app/effects/avatars.hpp"
#include "app/effects/effects.hpp"
#include "app/effects/soundscape.hpp"
#include "app/messages.hpp"
#include "app/voice_chat.hpp"

namespace karst {

/// Turns what players do and signal into avatars, chat, flares and sound. Alone, it shows the
/// player's own signals.
class Social {
public:
    /// All must outlive this. `multiplayer` is null unless the world is shared.
    Social(const World& world, MultiplayerSession* multiplayer, Effects& effects,
           Soundscape& sounds, Messages& messages)
        : multiplayer_(multiplayer),
          effects_(effects),
          sounds_(sounds),
          messages_(messages),
          avatars_(world),
          voice_(multiplayer, sounds) {}

    void tell(const Signal& signal);
    /// Takes in what the server has sent.
    void receive(double seconds);
    /// Sends the player's pose, and moves the avatars.
    void advance(double seconds, const Presence& own);
    void add_to(Frame& frame, std::vector<Glow>& glows) { avatars_.add_to(frame, glows); }

    [[nodiscard]] VoiceChat& voice() { return voice_; }
    /// As MultiplayerSession's, with who is speaking. Alone there are none.
    [[nodiscard]] std::vector<Friend> friends() const;

private:
    void show(const News& news);

    MultiplayerSession* multiplayer_;
    Effects& effects_;
    Soundscape& sounds_;
    Messages& messages_;
    Avatars avatars_;
    VoiceChat voice_;
};

}  // namespace karst
