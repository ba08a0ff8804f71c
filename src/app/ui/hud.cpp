#include "app/ui/hud.hpp"

#include <fmt/core.h>

#include "core/color.hpp"
#include "recipe/catalog.hpp"

namespace karst {
namespace {

void draw_crosshair(ImDrawList& list, ImVec2 screen) {
    const float x = std::round(screen.x / 2), y = std::round(screen.y / 2),
                arm = std::round(ImGui::GetFontSize() / 2);
    for (const float rim : {1.F, 0.F}) {
        const ImColor color = rim > 0 ? ImColor(0, 0, 0, 110) : ImColor(255, 255, 255, 230);
        list.AddRectFilled({x - arm - rim, y - 1 - rim}, {x + arm + rim, y + 1 + rim}, color);
        list.AddRectFilled({x - 1 - rim, y - arm - rim}, {x + 1 + rim, y + arm + rim}, color);
    }
}

void draw_hotbar(ImDrawList& list, ImVec2 screen, const Game& game, const Panels& panels) {
    const Hotbar& hotbar = game.tools().hotbar();
    const float unit = ImGui::GetFontSize(), half = unit * 1.6F, step = half * 2.15F;
    ImVec2 centre(screen.x / 2 - step * (Hotbar::size - 1) / 2, screen.y - half - unit * 0.7F);
    for (int slot = 0; slot < Hotbar::size; ++slot) {
        const ImVec2 low(centre.x - half, centre.y - half), high(centre.x + half, centre.y + half);
        list.AddRectFilled(low, high, ImColor(14, 16, 22, 215), unit * 0.4F);
        panels.draw_icon(list, hotbar.slots()[slot], centre, half * 0.74F);
        list.AddText(ImGui::GetFont(), unit * 0.75F, {low.x + unit * 0.2F, low.y + unit * 0.1F},
                     ImColor(200, 205, 215), std::to_string(slot + 1).c_str());
        if (slot == hotbar.slot()) {
            list.AddRect(low, high, ImColor(255, 255, 255), unit * 0.4F, 0, unit / 8);
            draw_label(list, {centre.x, low.y - unit * 1.3F}, label_of(hotbar.slots()[slot]));
        }
        centre.x += step;
    }
}

ImColor to_imgui(Color color, double opacity = 1) {
    return {color.r, color.g, color.b, static_cast<int>(255 * opacity)};
}

/// A strip that shows half of the way round. Of the landmarks, the one most nearly ahead is named.
void draw_compass(ImDrawList& list, ImVec2 screen, Game& game) {
    const float unit = ImGui::GetFontSize(), half = unit * 10, middle = screen.x / 2,
                top = unit * 0.3F;
    const Player& player = game.player();
    const auto offset_of = [&](double yaw) {
        return static_cast<float>(std::remainder(yaw - player.look.yaw, 360) / 90);
    };
    list.AddRectFilled({middle - half - unit, top}, {middle + half + unit, top + unit * 1.2F},
                       ImColor(14, 16, 22, 110), unit * 0.6F);
    for (int i = 0; i < 8; ++i) {
        if (const float offset = offset_of(45.0 * i); std::abs(offset) <= 1)
            draw_label(list, {middle + offset * half, top + unit * 0.1F},
                       std::array{"N", "|", "E", "|", "S", "|", "W", "|"}[i]);
    }
    std::pair<float, std::string> ahead(0.2F, "");
    for (const Landmark& mark : landmarks_of(game)) {
        const Vec3 way = mark.position - player.body.feet;
        if (glm::length(way) < 3) continue;
        const float offset = offset_of(YawPitch::along(way).yaw);
        list.AddNgonFilled({middle + std::clamp(offset, -1.F, 1.F) * half, top + unit * 1.2F},
                           unit * 0.35F, to_imgui(mark.color), 4);
        if (std::abs(offset) < ahead.first)
            ahead = {std::abs(offset), fmt::format("{}, {:.0f} m", mark.name, glm::length(way))};
    }
    draw_label(list, {middle, top + unit * 1.6F}, ahead.second);
}

/// Those that go with the tool.
std::string keys_in_words(const Toolbelt& tools, const Bindings& bindings) {
    using enum Action;
    std::string text;
    for (const Action action : tools.tool() == Tool::paste ? std::vector{turn, mirror}
                               : tools.tool() == Tool::select && tools.builder().selection()
                                   ? std::vector{fill, replace, hollow, copy}
                                   : std::vector<Action>()) {
        if (const std::vector<Control>& controls = bindings[static_cast<std::size_t>(action)];
            !controls.empty())
            text += fmt::format("    [{}] {}", name_of(controls[0]), name_of(action));
    }
    return text;
}

/// The score, and the detector: a gem that sends out rings, and bars for its signal.
void draw_hunt(ImDrawList& list, ImVec2 screen, const HuntPresenter& hunt) {
    const float unit = ImGui::GetFontSize();
    const std::string score = "Treasure " + hunt.score();
    const float width = std::max(ImGui::CalcTextSize(score.c_str()).x, unit * 6.4F);
    const ImVec2 high(screen.x - unit * 0.7F, screen.y - unit * 0.7F),
        low(high.x - width - unit * 4.2F, high.y - unit * 3.2F);
    list.AddRectFilled(low, high, ImColor(14, 16, 22, 215), unit * 0.4F);
    list.AddText({std::round(low.x + unit * 3.4F), std::round(low.y + unit * 0.35F)},
                 ImColor(255, 255, 255), score.c_str());
    const ImVec2 gem(low.x + unit * 1.7F, low.y + unit * 1.6F);
    const ImColor dull(70, 76, 88);
    const std::optional<double> signal = hunt.signal();
    const auto flash = static_cast<float>(hunt.flash());
    list.AddNgonFilled(gem, unit * (0.6F + 0.25F * flash),
                       signal ? to_imgui(hunt.signal_color()) : dull, 4);
    list.AddCircle(gem, unit * (1.4F - 0.5F * flash), to_imgui(hunt.signal_color(), flash), 32,
                   unit / 7);
    constexpr int bars = 8;
    for (int i = 0; i < bars; ++i) {
        const auto step = static_cast<float>(i);
        const ImVec2 foot(low.x + unit * (3.4F + 0.8F * step), high.y - unit * 0.45F);
        list.AddRectFilled(
            {foot.x, foot.y - unit * (0.3F + 0.11F * step)}, {foot.x + unit * 0.6F, foot.y},
            signal && i <= *signal * bars ? to_imgui(hunt.signal_color()) : dull, unit / 10);
    }
}

void show_chatter(const ChatLog& chat_log, bool with_old) {
    for (const ChatLog::Line& line : chat_log.lines()) {
        if (!with_old && line.age >= ChatLog::fresh_seconds) continue;
        ImGui::PushStyleColor(ImGuiCol_Text,
                              ImU32{to_imgui(line.who.empty() ? Color{200, 205, 215}
                                                              : blend(color_of_player(line.who),
                                                                      {255, 255, 255}, 90))});
        show_text(line.who.empty() ? line.text : line.who + ":");
        ImGui::PopStyleColor();
        if (line.who.empty()) continue;
        ImGui::SameLine();
        show_text(line.text);
    }
}

/// The sign that the microphone is live, and who is heard.
void draw_voices(Game& game) {
    std::vector<Friend> heard = game.social().friends();
    std::erase_if(heard, [](const Friend& one) { return !one.is_speaking; });
    if (heard.empty() && !game.voice().microphone_is_on) return;
    begin_readout("voices", {0.99F, 0.015F}, {1, 0});
    const ImVec4 green(0.45F, 1, 0.55F, 1), red(1, 0.45F, 0.4F, 1);
    if (game.voice().microphone_is_on)
        ImGui::TextColored(game.voice().is_sending() ? green : red,
                           game.voice().is_sending() ? "You are speaking" : "Microphone on");
    for (const Friend& one : heard) ImGui::TextColored(green, "%s is speaking", one.name.c_str());
    ImGui::End();
}

std::string connection_problem(const Game& game) {
    return game.multiplayer() != nullptr ? game.multiplayer()->problem() : "";
}

void show_problem(const char* headline, std::string_view detail) {
    if (detail.empty()) return;
    ImGui::TextColored({1, 0.45F, 0.4F, 1}, "%s", headline);
    show_text(detail);
}

}  // namespace

void draw_label(ImDrawList& list, ImVec2 top_middle, const std::string& text) {
    const float left = std::round(top_middle.x - ImGui::CalcTextSize(text.c_str()).x / 2),
                top = std::round(top_middle.y);
    list.AddText({left + 1, top + 1}, ImColor(0, 0, 0), text.c_str());
    list.AddText({left, top}, ImColor(255, 255, 255), text.c_str());
}

std::vector<Landmark> landmarks_of(Game& game) {
    std::vector<Landmark> marks;
    for (const auto& [key, waypoint] : game.world().simulation().waypoints().all())
        marks.push_back({waypoint.name, waypoint.feet.value(),
                         key == Waypoints::home ? Color{255, 96, 80} : Color{255, 210, 90}});
    for (const Friend& one : game.social().friends())
        marks.push_back({one.name, one.presence.feet, color_of_player(one.name)});
    return marks;
}

std::string tool_label(const Toolbelt& tools) {
    if (tools.tool() > Tool::blast) return tools.builder().label();
    if (tools.tool() == Tool::blocks) return "";
    const Region region = tools.brush().region(tools.tool(), {}, {});
    const auto* sphere = std::get_if<Sphere>(&region);
    return fmt::format("{}{}: {} of {} m", tool_names[static_cast<std::size_t>(tools.tool())],
                       tools.tool() == Tool::stain ? fmt::format(" with {}", tools.dye().name) : "",
                       sphere != nullptr ? "sphere" : "box",
                       2 * (sphere != nullptr ? sphere->radius : tools.brush().radius));
}

void draw_hud(Game& game, const Panels& panels, const Settings& settings, bool is_typing) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    draw_crosshair(list, ImGui::GetIO().DisplaySize);
    draw_hotbar(list, ImGui::GetIO().DisplaySize, game, panels);
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    draw_label(list, {screen.x / 2, screen.y - ImGui::GetFontSize() * 6.8F},
               tool_label(game.tools()) + keys_in_words(game.tools(), settings.bindings));
    draw_compass(list, screen, game);
    if (const std::string hint = game.hints().text(Hints::Hands::keys, settings.bindings);
        settings.hints && !hint.empty()) {
        begin_readout("hint", {0.5F, 0.72F}, {0.5F, 0.5F});
        show_text(hint);
        ImGui::End();
    }
    if (game.hunt().is_on()) draw_hunt(list, ImGui::GetIO().DisplaySize, game.hunt());
    draw_messages(game, false);
    draw_voices(game);
    if (is_typing ? game.messages().chat_log().lines().empty()
                  : !game.messages().chat_log().has_fresh())
        return;
    begin_readout("chatter", {0.01F, 0.84F}, {0, 1});
    ImGui::PushTextWrapPos(ImGui::GetFontSize() * 24);
    show_chatter(game.messages().chat_log(), is_typing);
    ImGui::PopTextWrapPos();
    ImGui::End();
}

bool has_messages(Game& game, bool with_chatter) {
    return (with_chatter && game.messages().chat_log().has_fresh()) ||
           game.hunt().is_celebrating() || !connection_problem(game).empty() ||
           !game.messages().announcement().empty() || !game.messages().save_failure().empty() ||
           (game.designer() != nullptr && !game.designer()->problem().empty());
}

std::string victory_text(Game& game) {
    std::vector<std::string> names;
    for (const Friend& one : game.social().friends()) names.push_back(one.name);
    return "The hunt is won! " +
           hunt_result(game.world().simulation().finds().size(), std::move(names));
}

void draw_messages(Game& game, bool with_chatter) {
    if (!has_messages(game, with_chatter)) return;
    const std::string mistake = game.designer() != nullptr ? game.designer()->problem() : "";
    begin_readout("message", {0.5F, 0.085F}, {0.5F, 0});
    ImGui::PushTextWrapPos(ImGui::GetIO().DisplaySize.x * 0.8F);
    show_problem("Your edits are not being saved. Karst keeps trying.",
                 game.messages().save_failure());
    show_problem("The recipe has a mistake, so the world stays as it was.", mistake);
    show_problem("The connection to the host is down.", connection_problem(game));
    if (game.hunt().is_celebrating())
        ImGui::TextColored({1, 0.82F, 0.3F, 1}, "%s", victory_text(game).c_str());
    if (!game.messages().announcement().empty()) show_text(game.messages().announcement());
    if (with_chatter) show_chatter(game.messages().chat_log(), false);
    ImGui::PopTextWrapPos();
    ImGui::End();
}

void Overlay::record(double frame_seconds, double engine_seconds, const FrameStats& stats) {
    frame_ms_[next_] = static_cast<float>(frame_seconds * 1000);
    next_ = (next_ + 1) % frame_ms_.size();
    engine_ms_ += (engine_seconds * 1000 - engine_ms_) * 0.1;
    stats_ = stats;
}

void Overlay::draw(Game& game) const {
    begin_readout("overlay", {0.01F, 0.015F}, {0, 0});
    const float last = frame_ms_[(next_ + frame_ms_.size() - 1) % frame_ms_.size()],
                worst = std::ranges::max(frame_ms_);
    show_text(
        fmt::format("frame {:.1f} ms, worst {:.1f}; engine {:.2f} ms", last, worst, engine_ms_));
    ImGui::PlotLines("##frames", frame_ms_.data(), static_cast<int>(frame_ms_.size()),
                     static_cast<int>(next_), nullptr, 0, std::max(worst, 20.F),
                     {ImGui::GetFontSize() * 21, ImGui::GetFontSize() * 3});
    show_text(counters(game));
    ImGui::End();
}

std::string Overlay::counters(Game& game) const {
    const Player& player = game.player();
    const Vec3 feet = player.body.feet;
    const ChunkPos chunk = chunk_of(voxel_at(feet));
    const SceneStats scene = game.scene().stats();
    constexpr double mebibyte = 1 << 20;
    std::string passes;
    for (std::size_t i = 0; i < stats_.passes.size(); ++i)
        passes += fmt::format("{}{} {:.2f} ms", i % 2 == 0 ? "\n" : ", ", stats_.passes[i].name,
                              stats_.passes[i].seconds * 1000);
    return fmt::format("position {:.2f} {:.2f} {:.2f}\nchunk {} {} {}; yaw {:.0f}, pitch {:.0f}\n",
                       feet.x, feet.y, feet.z, chunk.x, chunk.y, chunk.z, player.look.yaw,
                       player.look.pitch) +
           fmt::format("chunks {} drawn, {} meshed, {} queued\n", stats_.chunks, scene.meshes,
                       scene.queued) +
           fmt::format("triangles {} of {}, {} behind rock; {} draws\n", stats_.triangles,
                       scene.triangles, stats_.hidden_triangles, stats_.draws) +
           fmt::format("edits remeshed {} chunks, and recoloured {}\n", scene.remeshed,
                       scene.recolored) +
           fmt::format("voxels {:.1f} MiB, meshes {:.1f}, light {:.1f}; view {:.0f} m",
                       static_cast<double>(game.world().chunks().cached_bytes()) / mebibyte,
                       static_cast<double>(scene.mesh_bytes) / mebibyte,
                       static_cast<double>(game.world().lighting().bytes()) / mebibyte,
                       scene.reach) +
           passes + (game.is_culling_frozen() ? "\nculling frozen" : "");
}

}  // namespace karst
