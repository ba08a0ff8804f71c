#include "app/ui/palette.hpp"

#include "core/text.hpp"
#include "recipe/catalog.hpp"

namespace karst {
namespace {

/// One of `across` in a row. `height` is in font sizes.
bool cell_button(std::string_view label, int index, int across, float height,
                 bool is_chosen = false) {
    if (index % across > 0) ImGui::SameLine();
    const float gap = ImGui::GetStyle().ItemSpacing.x,
                width = (ImGui::GetWindowContentRegionMax().x -
                         ImGui::GetWindowContentRegionMin().x + gap) /
                            static_cast<float>(across) -
                        gap;
    return choice_button(fmt::format("{}###{} {}", label, height, index).c_str(), is_chosen,
                         {width, ImGui::GetFontSize() * height});
}

/// On the button that was last made.
void draw_icon_on_button(const Panels& panels, std::string_view name) {
    const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    if (ImGui::IsItemVisible())
        panels.draw_icon(*ImGui::GetWindowDrawList(), name,
                         {(low.x + high.x) / 2, (low.y + high.y) / 2}, (high.y - low.y) * 0.44F);
}

void draw_slots(Hotbar& hotbar, const Panels& panels, int across, float height) {
    for (int i = 0; i < Hotbar::size; ++i) {
        if (cell_button("", i, across, height, i == hotbar.slot())) hotbar.choose_slot(i);
        draw_icon_on_button(panels, hotbar.slots()[i]);
    }
}

void draw_tool_buttons(Toolbelt& tools, int across) {
    for (std::size_t i = 0; i < tool_names.size(); ++i) {
        if (cell_button(tool_names[i], static_cast<int>(i), across, 1.6F,
                        static_cast<Tool>(i) == tools.tool()))
            tools.take(static_cast<Tool>(i));
    }
}

}  // namespace

std::optional<Action> draw_wrist_panel(Game& game, const Panels& panels, ImVec2 corner,
                                       ImVec2 size) {
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(size);
    ImGui::SetNextWindowFocus();  // It is nearer than the notices, and so must be drawn last.
    ImGui::Begin("wrist", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav);
    Toolbelt& tools = game.tools();
    std::optional<Action> asked;
    draw_slots(tools.hotbar(), panels, 5, 2.5F);
    if (cell_button("all", Hotbar::size, 5, 2.5F)) asked = Action::palette;
    show_text(fmt::format("{}; facing {}{}",
                          label_of(tools.hotbar().slots()[tools.hotbar().slot()]),
                          heading_names[std::lround(game.player().look.yaw / 90) & 3],
                          game.hunt().is_on() ? "; treasure " + game.hunt().score() : ""));
    draw_tool_buttons(tools, 4);
    ImGui::Separator();
    using Command = std::pair<std::string_view, Action>;
    std::vector<Command> commands = {{"smaller", Action::brush_smaller},
                                     {"larger", Action::brush_larger},
                                     {tools.brush().boxy ? "box" : "sphere", Action::brush_shape},
                                     {tools.dye().name, Action::next_stain}};
    if (tools.tool() == Tool::select)
        commands = {{"fill", Action::fill},
                    {"replace", Action::replace},
                    {"hollow", Action::hollow},
                    {"copy", Action::copy}};
    if (tools.tool() == Tool::paste)
        commands = {{"turn", Action::turn},
                    {"mirror", Action::mirror},
                    {"smaller", Action::brush_smaller},
                    {"larger", Action::brush_larger}};
    commands.insert(commands.end(), {{"undo", Action::undo},
                                     {"redo", Action::redo},
                                     {"fly", Action::fly},
                                     {game.player().size > 1 ? "shrink" : "giant", Action::giant},
                                     {"map", Action::map},
                                     {"lamp", Action::lamp},
                                     {"detector", Action::detector},
                                     {"flare", Action::throw_flare},
                                     {"console", Action::console},
                                     {"photo", Action::screenshot},
                                     {"design", Action::design},
                                     {"menu", Action::menu}});
    for (std::size_t i = 0; i < commands.size(); ++i) {
        if (cell_button(commands[i].first, static_cast<int>(i), 4, 1.5F))
            asked = commands[i].second;
    }
    ImGui::End();
    return asked;
}

bool Palette::is_shown(const MaterialInfo& material) const {
    if (search_[0] == '\0') return group_.empty() || group_ == group_of(material);
    const std::string text =
                          lower_case(fmt::format("{} {}", material.plain_name(), material.group)),
                      search = lower_case(search_.data());
    return std::ranges::all_of(split(search, " _"), [&](std::string_view word) {
        return text.find(word) != std::string::npos;
    });
}

void Palette::draw_groups(std::span<const MaterialInfo* const> offered) {
    std::vector<std::string> groups = {""};
    for (const MaterialInfo* material : offered) {
        if (std::ranges::count(groups, group_of(*material)) == 0)
            groups.emplace_back(group_of(*material));
    }
    for (int i = 0; const std::string& group : groups) {
        const std::string label = group.empty() ? "all" : group;
        ImGui::SameLine();
        if (i == 0 || ImGui::GetContentRegionAvail().x <
                          ImGui::CalcTextSize(label.c_str()).x + ImGui::GetFontSize())
            ImGui::NewLine();
        if (choice_button(fmt::format("{}###group {}", label, i++).c_str(),
                          group == group_ && search_[0] == '\0')) {
            group_ = group;
            search_ = {};
        }
    }
}

bool Palette::draw(Game& game, const Panels& panels) {
    constexpr int across = 12;
    Hotbar& hotbar = game.tools().hotbar();
    const float unit = ImGui::GetFontSize();
    begin_page("palette", {48, 34});
    bool stays = !ImGui::Button("Done", {unit * 5, 0}), is_entered = false;
    if (has_keyboard_) {
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-1);
        if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(0)) ImGui::SetKeyboardFocusHere();
        is_entered = ImGui::InputTextWithHint(
            "##search", "Type to search, and press Return to take the first", search_.data(),
            search_.size(), ImGuiInputTextFlags_EnterReturnsTrue);
    }
    std::vector<const MaterialInfo*> shown = materials_on_offer(game.world().materials());
    draw_groups(shown);
    std::erase_if(shown, [&](const MaterialInfo* material) { return !is_shown(*material); });
    std::ranges::stable_partition(shown, [&](const MaterialInfo* material) {
        return label_of(lower_case(material->plain_name())) == label_of(lower_case(search_.data()));
    });
    if (is_entered && search_[0] != '\0' && !shown.empty())
        hotbar.put(std::string(shown[0]->plain_name()));
    stays = stays && !is_entered;

    std::string_view named = hotbar.slots()[hotbar.slot()];
    ImGui::BeginChild("materials", {0, -unit * 9.2F});
    for (int i = 0; const MaterialInfo* material : shown) {
        const std::string_view name = material->plain_name();
        if (cell_button("", i++, across, 3.3F, name == hotbar.slots()[hotbar.slot()]))
            hotbar.put(std::string(name));
        if (ImGui::IsItemHovered()) named = name;
        draw_icon_on_button(panels, name);
    }
    if (shown.empty()) show_text("No material has that name.");
    ImGui::EndChild();
    show_text(label_of(named));
    draw_slots(hotbar, panels, Hotbar::size, 3);
    draw_tool_buttons(game.tools(), 6);
    ImGui::End();
    if (!stays) search_ = {};
    return stays;
}

}  // namespace karst
