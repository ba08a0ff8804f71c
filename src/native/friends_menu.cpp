#include "native/friends_menu.hpp"

#include "app/ui/panels.hpp"
#include "input/clipboard.hpp"

namespace karst {
namespace {

/// The file of keys may be unwritable, which must not end the game.
void command_server(PlaySession& play_session, const std::function<void(Server&)>& command) {
    try {
        command(*play_session.server());
    } catch (const Error& error) {
        play_session.set_news(error.what());
    }
}

void draw_invites(PlaySession& play_session) {
    const Server& server = *play_session.server();
    for (const auto& [label, right] : {std::pair{"Copy the invite", Server::Right::build},
                                       {"Copy a look-only one", Server::Right::look}}) {
        if (ImGui::Button(label)) set_clipboard(server.invite(right).text());
        ImGui::SameLine();
    }
    if (ImGui::Button("New invites")) command_server(play_session, &Server::renew_invites);
    // Without its key, which a stream or a screenshot would give away.
    show_text("Friends come to " + server.invite().address.text());
}

void draw_players(const MultiplayerSession& multiplayer, PlaySession& play_session) {
    const std::vector<Friend> friends = multiplayer.friends();
    show_text("You are " + multiplayer.name() + (multiplayer.may_edit() ? "" : ", here to look") +
              (friends.empty() ? ". Nobody else is here." : ", with:"));
    for (const Friend& one : friends) {
        ImGui::PushID(static_cast<int>(std::hash<std::string>()(one.name)));
        if (play_session.server() != nullptr) {
            if (ImGui::SmallButton("Kick"))
                command_server(play_session, [&](Server& server) { server.kick(one.name); });
            ImGui::SameLine();
        }
        show_text(one.name);
        ImGui::PopID();
    }
}

}  // namespace

void draw_friends_menu(PlaySession& play_session) {
    ImGui::PushTextWrapPos();
    if (play_session.multiplayer() == nullptr) {
        if (ImGui::Button("Host on the network")) play_session.host(true);
        ImGui::SameLine();
        if (ImGui::Button("Host on this computer only")) play_session.host(false);
    }
    if (play_session.server() != nullptr) draw_invites(play_session);
    if (!play_session.is_joining() && ImGui::Button("Join the invite on the clipboard"))
        play_session.join(clipboard());
    if (play_session.multiplayer() != nullptr && play_session.has_home() &&
        !play_session.is_joining()) {
        ImGui::SameLine();
        if (ImGui::Button(play_session.server() != nullptr ? "Stop hosting"
                                                           : "Go back to my world"))
            play_session.go_home();
    }
    if (const MultiplayerSession* multiplayer = play_session.multiplayer())
        draw_players(*multiplayer, play_session);
    if (!play_session.news().empty()) {
        ImGui::PushStyleColor(ImGuiCol_Text, ImVec4(1, 0.85F, 0.5F, 1));
        show_text(play_session.news());
        ImGui::PopStyleColor();
    }
    ImGui::PopTextWrapPos();
    ImGui::Separator();
}

}  // namespace karst
