// The JSON in which the page and the game talk. web/src/messages.ts has the page's types for it.
#pragma once
#include <nlohmann/json.hpp>

#include "app/photo_mode.hpp"
#include "net/client/client.hpp"
#include "web/web_game.hpp"

namespace karst {

[[nodiscard]] PageFrame page_frame_from(const nlohmann::json& frame);
/// Tells `input` of the presses, motion and sticks in that frame.
void feed_input(const nlohmann::json& frame, Input& input);

[[nodiscard]] nlohmann::json json_of(const PageNews& news);
[[nodiscard]] nlohmann::json json_of(const Error& error);
[[nodiscard]] nlohmann::json json_of(const Settings& settings);
/// Takes those numbers and switches that `values` has.
void change_settings(const nlohmann::json& values, Settings& settings);

/// What the page shows over the view.
[[nodiscard]] nlohmann::json hud_of(PlayLoop& loop, const Settings& settings);
/// The friends, the chat and the microphone of a shared world.
[[nodiscard]] nlohmann::json party_of(Game& game, const Client& client);
/// Its name, and the texels of its top and side.
[[nodiscard]] nlohmann::json palette_of(const MaterialTable& materials);

/// Sets those of its controls that `values` has. Returns them all, and the size of its picture for
/// that screen.
nlohmann::json adjust(PhotoMode& photo, const nlohmann::json& values, Extent screen);

}  // namespace karst
