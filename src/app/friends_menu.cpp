#include "app/friends_menu.hpp"

#include "app/panels.hpp"
#include "desktop/window.hpp"

namespace karst {
namespace {

/// The file of keys may be unwritable, which must not end the game.
void command_server(Outing& outing, const std::function<void(Server&)>& command) {
    try {
        command(*outing.server());
    } catch (const Error& error) {
        outing.set_news(error.what());
    }
}

void draw_invites(Outing& outing) {
    const Server& server = *outing.server();
    for (const auto& [label, right] : {std::pair{"Copy the invite", Server::Right::build},
                                       {"Copy a look-only one", Server::Right::look}}) {
        if (ImGui::Button(label)) Window::set_clipboard(server.invite(right).text());
        ImGui::SameLine();
    }
    if (ImGui::Button("New invites")) command_server(outing, &Server::renew_invites);
    // Without its key, which a stream or a screenshot would give away.
    show_text("Friends come to " + server.invite().address.text());
}

void draw_players(const Company& company, Outing& outing) {
    const std::vector<Friend> friends = company.friends();
    show_text("You are " + company.name() + (company.may_edit() ? "" : ", here to look") +
              (friends.empty() ? ". Nobody else is here." : ", with:"));
    for (const Friend& one : friends) {
        ImGui::PushID(static_cast<int>(std::hash<std::string>()(one.name)));
        if (outing.server() != nullptr) {
            if (ImGui::SmallButton("Kick"))
                command_server(outing, [&](Server& server) { server.kick(one.name); });
            ImGui::SameLine();
        }
        show_text(one.name);
        ImGui::PopID();
    }
}

}  // namespace

void draw_friends_menu(Outing& outing) {
    ImGui::PushTextWrapPos();
    if (outing.company() == nullptr) {
        if (ImGui::Button("Host on the network")) outing.host(true);
        ImGui::SameLine();
        if (ImGui::Button("Host on this computer only")) outing.host(false);
    }
    if (outing.server() != nullptr) draw_invites(outing);
    if (!outing.is_joining() && ImGui::Button("Join the invite on the clipboard"))
        outing.join(Window::clipboard());
    if (outing.company() != nullptr && outing.has_home() && !outing.is_joining()) {
        ImGui::SameLine();
        if (ImGui::Button(outing.server() != nullptr ? "Stop hosting" : "Go back to my world"))
            outing.go_home();
    }
    if (const Company* company = outing.company()) draw_players(*company, outing);
    if (!outing.news().empty()) {
        ImGui::PushStyleColor(ImGuiCol_Text, ImVec4(1, 0.85F, 0.5F, 1));
        show_text(outing.news());
        ImGui::PopStyleColor();
    }
    ImGui::PopTextWrapPos();
    ImGui::Separator();
}

}  // namespace karst
