#include "native/friends_menu.hpp"

#include <fmt/core.h>

#include "app/ui/friends_panel.hpp"
#include "app/ui/menu.hpp"
#include "app/ui/panels.hpp"
#include "input/clipboard.hpp"
#include "native/site.hpp"

namespace karst {
namespace {

constexpr const char* is_banned = " is banned. Friends who have not yet come need the new invite";

}  // namespace

bool FriendsMenu::offer(const char* label, const std::function<std::string()>& command) {
    ImGui::BeginDisabled(asked_.valid());
    const bool is_pressed = ImGui::Button(label);
    ImGui::EndDisabled();
    if (is_pressed) asked_ = tasks_.start("host's command", Priority::urgent, command);
    return is_pressed;
}

void FriendsMenu::take_news() {
    // A file may be unwritable, which must not end the game.
    try {
        if (is_ready(asked_)) session_.set_news(asked_.get());
    } catch (const Error& error) {
        session_.set_news(error.what());
    }
}

void FriendsMenu::draw_qr_code(const std::string& link) {
    if (link != coded_link_) code_ = qr_code_of(coded_link_ = link);
    const auto modules = static_cast<float>(code_.size());
    const float side = std::max(std::floor(ImGui::GetFontSize() * 15 / modules), 2.F);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const auto at = [&](std::size_t x, std::size_t y) {
        return ImVec2(corner.x + side * static_cast<float>(x),
                      corner.y + side * static_cast<float>(y));
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, at(code_.size(), code_.size()), IM_COL32_WHITE);
    for (std::size_t y = 0; y < code_.size(); ++y) {
        for (std::size_t x = 0; x < code_.size(); ++x) {
            if (code_[y][x]) list.AddRectFilled(at(x, y), at(x + 1, y + 1), IM_COL32_BLACK);
        }
    }
    ImGui::Dummy({side * modules, side * modules});
}

void FriendsMenu::draw_invites(Server& server) {
    for (const auto& [label, right] : {std::pair{"Copy the invite", Server::Right::build},
                                       {"Copy a look-only one", Server::Right::look}}) {
        if (ImGui::Button(label)) set_clipboard(server.invite(right).text());
        ImGui::SameLine();
    }
    offer("New invites",
          [&] { return server.renew_invites(), "The old invites and links no longer work"; });
    const std::optional<Invite> link = server.link();
    if (link) {
        if (ImGui::Button("Copy the link")) set_clipboard(link->text());
        ImGui::SameLine();
        if (ImGui::Button("Copy a look-only link"))
            set_clipboard(server.link(Server::Right::look).value().text());
        ImGui::SameLine();
        ImGui::Checkbox("QR code", &shows_code_);
    } else {
        show_text("There is no link, as this Karst was built without its page.");
    }
    // The key is shown only on request, since a stream or a screenshot would give it away.
    if (link && shows_code_) draw_qr_code(link->text());
    show_text("Friends come to " + server.invite().address.text());
    if (!server.own_fingerprint().empty())
        show_text(fmt::format("{} Its fingerprint starts {}.", certificate_advice,
                              server.own_fingerprint().substr(0, 23)));
}

void FriendsMenu::draw_controls(Server& server) {
    if (!ImGui::CollapsingHeader("Backups, bans and damage")) return;
    offer("Save now", [&] { return server.save() ? "Saved" : "Nothing is kept of this world"; });
    ImGui::SameLine();
    offer("Back up now", [&] { return "Made " + server.back_up().string(); });
    show_slider("Take back", minutes_, {1, 1440}, "the last %.0f minutes",
                ImGuiSliderFlags_Logarithmic);
    for (const std::string& name : server.builders()) {
        ImGui::PushID(name.c_str());
        if (name != to_confirm_) {
            if (ImGui::Button("Take back edits")) to_confirm_ = name;
        } else {
            const auto revert = [&server, name, seconds = minutes_ * 60] {
                const auto done = server.revert(name, seconds);
                return fmt::format("Edits taken back: {}. Voxels changed: {}{}", done.edits,
                                   voxels_changed(done.step),
                                   done.is_whole ? "" : ". Older ones were too many to keep");
            };
            if (offer("Yes, for good", revert)) to_confirm_.clear();
        }
        ImGui::SameLine();
        offer("Ban##builder", [&server, name] { return server.ban(name), name + is_banned; });
        ImGui::SameLine();
        show_text(name);
        ImGui::PopID();
    }
    for (const std::string& name : server.bans()) {
        ImGui::PushID(name.c_str());
        offer("Lift the ban",
              [&server, name] { return server.unban(name), name + " may join again"; });
        ImGui::SameLine();
        show_text(name);
        ImGui::PopID();
    }
}

void FriendsMenu::draw() {
    take_news();
    Server* server = session_.server();
    ImGui::PushTextWrapPos();
    if (session_.multiplayer() == nullptr) {
        if (ImGui::Button("Host on the network")) session_.host(true);
        ImGui::SameLine();
        if (ImGui::Button("Host on this computer only")) session_.host(false);
    }
    if (server != nullptr) draw_invites(*server);
    if (!session_.is_joining() && ImGui::Button("Join the invite on the clipboard"))
        session_.join(clipboard());
    if (session_.multiplayer() != nullptr && session_.has_home() && !session_.is_joining()) {
        ImGui::SameLine();
        if (ImGui::Button(server != nullptr ? "Stop hosting" : "Go back to my world"))
            session_.go_home();
    }
    draw_friends_panel(game_, settings_, [&](const std::string& name) {
        if (server == nullptr) return;
        ImGui::SameLine();
        offer("Kick", [server, name] {
            return server->kick(name), name + " cannot return with these invites";
        });
        ImGui::SameLine();
        offer("Ban", [server, name] { return server->ban(name), name + is_banned; });
    });
    if (server != nullptr) draw_controls(*server);
    if (!session_.news().empty()) {
        ImGui::PushStyleColor(ImGuiCol_Text, ImVec4(1, 0.85F, 0.5F, 1));
        show_text(session_.news());
        ImGui::PopStyleColor();
    }
    ImGui::PopTextWrapPos();
    ImGui::Separator();
}

}  // namespace karst
