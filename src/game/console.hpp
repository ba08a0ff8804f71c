#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "game/player.hpp"

namespace karst {

/// The command language of scripts and of the game's console. The world must outlive it.
class Console {
public:
    explicit Console(World& world) : world_(world) {}

    /// The answer as one line of JSON, or nothing for a blank line or a comment. A bad command
    /// throws an InputError at `where`, and changes nothing.
    std::optional<std::string> run(std::string_view line, const Location& where);

    /// False for a blank line or a comment. Throws InputError if it starts with no command's name.
    [[nodiscard]] static bool is_command(std::string_view line, const Location& where);

    [[nodiscard]] World& world() const { return world_; }
    /// Spawns on first use, so that a script that never moves leaves the saved player alone.
    [[nodiscard]] Player& player();

    /// Each command with its arguments, a line each.
    [[nodiscard]] static std::string usage();

private:
    World& world_;
    std::optional<Player> player_;
};

}  // namespace karst
