#include "app/ui/map_panel.hpp"

#include "app/ui/hud.hpp"

namespace karst {

void MapPanel::draw_picture(Panels& panels, float side) {
    // Each new picture is a new texture, so while the map is dragged the last one slides.
    constexpr double least_seconds = 0.05;
    const ImGuiIO& io = ImGui::GetIO();
    if ((since_painted_ += io.DeltaTime) >= least_seconds) {
        if (const Image* picture = game_.chart().draw(view_)) {
            panels.paint(*picture);
            painted_ = view_;
            since_painted_ = 0;
        }
    }
    const ImVec2 low = ImGui::GetCursorScreenPos(), high(low.x + side, low.y + side);
    ImGui::InvisibleButton("picture", {side, side});
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated())
        view_.centre -=
            glm::dvec2(io.MouseDelta.x, io.MouseDelta.y) * (view_.scale() * MapView::side / side);
    if (has_keyboard_ && ImGui::IsItemHovered()) view_.zoom_by(-static_cast<int>(io.MouseWheel));

    const auto on_screen = [&](Vec3 point) {
        const glm::vec2 part = view_.place_of(point);
        return ImVec2(low.x + part.x * side, low.y + part.y * side);
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(low, high, true);
    list.AddRectFilled(low, high, ImColor(22, 25, 32));
    if (painted_) {
        const Vec3 middle(painted_->centre.x, 0, painted_->centre.y);
        const double half = painted_->scale() * MapView::side / 2;
        panels.draw_canvas(list, {}, glm::ivec2(MapView::side), on_screen(middle - half),
                           on_screen(middle + half));
    }
    const float unit = ImGui::GetFontSize();
    for (const Landmark& mark : landmarks_of(game_)) {
        // One that is off the map shows at its edge.
        const ImVec2 at = on_screen(mark.position),
                     spot(std::clamp(at.x, low.x + unit, high.x - unit),
                          std::clamp(at.y, low.y + unit, high.y - 2 * unit));
        list.AddNgonFilled(spot, unit * 0.5F, ImColor(0, 0, 0), 4);
        list.AddNgonFilled(spot, unit * 0.38F, ImColor(mark.color.r, mark.color.g, mark.color.b),
                           4);
        draw_label(list, {spot.x, spot.y + unit * 0.4F}, mark.name);
    }
    const Player& player = game_.player();
    const ImVec2 here = on_screen(player.body.feet);
    const Vec3 right = player.look.right();
    for (const float size : {1.3F * unit, unit}) {
        const auto corner = [&](double across, double ahead) {
            return ImVec2(here.x + size * static_cast<float>(right.x * across + right.z * ahead),
                          here.y + size * static_cast<float>(right.z * across - right.x * ahead));
        };
        list.AddTriangleFilled(corner(0, 0.7), corner(0.42, -0.4), corner(-0.42, -0.4),
                               size == unit ? ImColor(255, 255, 255) : ImColor(0, 0, 0));
    }
    draw_label(list, {low.x + side / 2, low.y + 2}, "N");
    list.PopClipRect();
}

bool MapPanel::draw_waypoints() {
    const Waypoints& waypoints = game_.world().simulation().waypoints();
    const ImVec2 wide(-1, ImGui::GetFontSize() * 1.7F);
    bool has_gone = false;
    const auto go = [&](const std::string& command) {
        game_.run(command);
        has_gone = true;
    };
    if (ImGui::Button("Go home", wide)) go("home");
    if (ImGui::Button("Make this home", wide)) game_.run("mark home");
    ImGui::SetNextItemWidth(-1);
    const bool is_entered =
        has_keyboard_ &&
        ImGui::InputTextWithHint("##name", "A name for this place", name_.data(), name_.size(),
                                 ImGuiInputTextFlags_EnterReturnsTrue);
    if (ImGui::Button("Mark this place", wide) || is_entered) {
        game_.run("mark " +
                  (name_[0] != '\0' ? std::string(name_.data()) : waypoints.unused_name()));
        name_ = {};
    }
    ImGui::Separator();
    ImGui::BeginChild("waypoints");
    for (const auto& [key, waypoint] : waypoints.all()) {
        ImGui::PushID(key.c_str());
        if (ImGui::Button("Go")) go("go " + waypoint.name);
        ImGui::SameLine();
        if (ImGui::Button("x")) game_.run("unmark " + waypoint.name);
        ImGui::SameLine();
        show_text(waypoint.name);
        ImGui::PopID();
    }
    ImGui::EndChild();
    return has_gone;
}

bool MapPanel::draw(Panels& panels) {
    begin_page("map", {48, 34});
    const float unit = ImGui::GetFontSize();
    const ImVec2 room = ImGui::GetContentRegionAvail(), tall(unit * 3, unit * 1.7F);
    draw_picture(panels, std::max(std::min(room.y, room.x - unit * 13), unit));
    ImGui::SameLine();
    ImGui::BeginChild("beside");
    bool stays = !ImGui::Button("Done", {-1, tall.y});
    if (ImGui::Button("+", tall)) view_.zoom_by(-1);
    ImGui::SameLine();
    if (ImGui::Button("-", tall)) view_.zoom_by(1);
    ImGui::SameLine();
    if (ImGui::Button("Here", {-1, tall.y})) view_.centre = game_.map_view().centre;
    if (bool is_cut = view_.cut.has_value(); ImGui::Checkbox("Cut away above me", &is_cut)) {
        view_.cut = is_cut ? std::optional(voxel_at(game_.player().body.eye()).y) : std::nullopt;
        view_.zoom_by(0);
    }
    show_text(fmt::format("{:.0f} m across", view_.scale() * MapView::side));
    ImGui::Separator();
    stays = !draw_waypoints() && stays;
    ImGui::EndChild();
    ImGui::End();
    return stays;
}

}  // namespace karst
