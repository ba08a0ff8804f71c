#pragma once
#include "native/play_session.hpp"

namespace karst {

/// The part of the pause menu that hosts, joins and governs. It lasts for one world.
class FriendsMenu {
public:
    /// All must outlive this.
    FriendsMenu(PlaySession& play_session, Game& game, Settings& settings)
        : session_(play_session), game_(game), settings_(settings) {}

    /// A command that has been given is carried out first.
    ~FriendsMenu() {
        if (asked_.valid()) session_.jobs().wait(asked_);
    }
    FriendsMenu(const FriendsMenu&) = delete;
    FriendsMenu& operator=(const FriendsMenu&) = delete;

    void draw();

private:
    void draw_invites(Server& server);
    void draw_qr_code(const std::string& link);
    void draw_controls(Server& server);
    /// A button whose `command` goes to a worker once it is pressed, and gives the news. All are
    /// disabled meanwhile.
    bool offer(const char* label, const std::function<std::string()>& command);
    void take_news();

    PlaySession& session_;
    Game& game_;
    Settings& settings_;
    bool shows_code_ = false;
    std::string coded_link_;
    std::vector<std::vector<bool>> code_;
    double minutes_ = 10;     ///< Of edits to take back.
    std::string to_confirm_;  ///< Whose.
    std::future<std::string> asked_;
    TaskGroup tasks_{session_.jobs()};
};

}  // namespace karst
