#pragma once
#include <map>

#include "app/effects/boxes.hpp"
#include "app/effects/glows.hpp"
#include "app/effects/text_mesher.hpp"
#include "game/multiplayer_session.hpp"

namespace karst {

/// The colour of a player's helmet, coat and marks. The same name has the same one everywhere.
[[nodiscard]] Color color_of_player(std::string_view name);

/// Draws friends as cavers with names over their heads, and the places that they point at.
class Avatars {
public:
    /// `world` must outlive this.
    explicit Avatars(const World& world) : world_(world) {}

    /// Once a frame. Returns the feet of those who have just put a foot down.
    std::vector<Vec3> advance(const std::vector<Friend>& friends, double seconds);
    /// It replaces that player's last mark.
    void point(const std::string& who, Vec3 position) { marks_[who] = {position}; }
    /// With `may_work`, it waits for the light where they stand. Their lamps go to `glows`.
    void add_to(Frame& frame, std::vector<Glow>& glows, bool may_work = false);

private:
    struct Figure {
        Presence presence;
        TextMesher::Line name;
        double stride = 0;    ///< Radians.
        double pace = 0;      ///< 0 to 1, of the limbs' swing.
        double speaking = 0;  ///< Seconds for which they have been.
        Light light{0, 0, 0, max_light};
    };
    struct Mark {
        Vec3 position;
        double age = 0;  ///< Seconds.
    };

    const World& world_;
    TextMesher text_mesher_;
    std::map<std::string, Figure> figures_;
    std::map<std::string, Mark> marks_;
};

}  // namespace karst
