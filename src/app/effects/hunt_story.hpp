#pragma once
#include "app/effects/treasure_models.hpp"

namespace karst {

/// What gives a hunt its arc. The first find holds a lantern, each has a clue to one that lies
/// deeper, and the one that meets the goal gives up a great crystal. It follows from the finds,
/// which the party shares, so nothing of it is saved or sent.
class HuntStory {
public:
    /// `score` includes this find, and `unfound` are those round it. Returns what to tell the
    /// player.
    [[nodiscard]] std::string note_find(const Treasure& found, std::span<const Treasure> unfound,
                                        std::size_t score, std::size_t goal, double clock);
    void add_to(Frame& frame, std::vector<Glow>& glows) const;

private:
    struct Clue {
        Vec3 from;
        Treasure next;
        double start;  ///< On the frame's clock.
    };
    struct Prize {
        Treasure chest;
        double start;
    };

    std::optional<Clue> clue_;
    std::optional<Prize> prize_;
};

/// Adds a lantern that hangs from that point, and swings. Its light goes to `glows`.
void draw_lantern(const Pose& hook, Frame& frame, std::vector<Glow>& glows);

/// Like "10 treasures, found with Ann and Bo".
[[nodiscard]] std::string hunt_result(std::size_t score, std::vector<std::string> friends);

}  // namespace karst
