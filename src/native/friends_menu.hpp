#pragma once
#include "native/play_session.hpp"

namespace karst {

/// The part of the pause menu that hosts, joins and governs. It lasts for one world.
class FriendsMenu {
public:
    /// All must outlive this.
    FriendsMenu(PlaySession& play_session, Game& game, Settings& settings)
        : session_(play_session), game_(game), settings_(settings) {}

    void draw();

private:
    void draw_invites(Server& server);
    void draw_qr_code(const std::string& link);
    void draw_controls(Server& server);
    /// A button whose `command` runs once it is pressed, and gives the news.
    void offer(const char* label, const std::function<std::string()>& command);

    PlaySession& session_;
    Game& game_;
    Settings& settings_;
    bool shows_code_ = false;
    std::string coded_link_;
    std::vector<std::vector<bool>> code_;
    double minutes_ = 10;     ///< Of edits to take back.
    std::string to_confirm_;  ///< Whose.
};

}  // namespace karst
