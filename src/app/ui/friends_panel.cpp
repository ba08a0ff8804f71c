#include "app/ui/friends_panel.hpp"

#include "app/ui/panels.hpp"

namespace karst {

void draw_friends_panel(Game& game, Settings& settings,
                        const std::function<void(const std::string&)>& draw_buttons) {
    const MultiplayerSession* multiplayer = game.multiplayer();
    if (multiplayer == nullptr) return;
    VoiceChat& voice = game.voice();
    ImGui::Checkbox("Microphone", &voice.microphone_is_on);
    ImGui::SameLine();
    if (bool pushes = !settings.voice_activation; ImGui::Checkbox("Push to talk", &pushes))
        settings.voice_activation = !pushes;
    const std::vector<Friend> friends = game.social().friends();
    show_text("You are " + multiplayer->name() + (multiplayer->may_edit() ? "" : ", here to look") +
              (friends.empty() ? ". Nobody else is here." : ", with:"));
    for (const Friend& one : friends) {
        ImGui::PushID(one.name.c_str());
        if (bool mutes = voice.is_muted(one.name); ImGui::Checkbox("Mute", &mutes))
            voice.set_muted(one.name, mutes);
        if (draw_buttons) draw_buttons(one.name);
        ImGui::SameLine();
        show_text(one.name + (one.is_speaking ? " (speaking)" : ""));
        ImGui::PopID();
    }
}

}  // namespace karst
