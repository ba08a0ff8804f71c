#pragma once
#include "app/avatars.hpp"
#include "app/effects.hpp"
#include "app/messages.hpp"
#include "app/soundscape.hpp"

namespace karst {

/// Turns what players do and signal into avatars, chat, flares and sound. Alone, it shows the
/// player's own signals.
class Social {
public:
    /// All must outlive this. `company` is null unless the world is shared.
    Social(const World& world, Company* company, Effects& effects, Soundscape& sounds,
           Messages& messages)
        : company_(company),
          effects_(effects),
          sounds_(sounds),
          messages_(messages),
          avatars_(world) {}

    void tell(const Signal& signal);
    /// Takes in what the server has sent.
    void receive(double seconds);
    /// Sends the player's pose, and moves the avatars.
    void advance(double seconds, const Presence& own);
    void add_to(Frame& frame, std::vector<Glow>& glows) { avatars_.add_to(frame, glows); }

private:
    void show(const News& news);

    Company* company_;
    Effects& effects_;
    Soundscape& sounds_;
    Messages& messages_;
    Avatars avatars_;
};

}  // namespace karst
