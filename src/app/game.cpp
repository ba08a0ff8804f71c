#include "app/game.hpp"

namespace karst {
namespace {

constexpr double repeat_seconds = 0.25;
constexpr double remember_seconds = 2;
constexpr double announce_seconds = 4;

}  // namespace

Game::Game(World& world, const SceneOptions& options)
    : console_(world), player_(&console_.player()), scene_(world, options) {
    selected_ = std::min(1, last_material());
}

void Game::act(Action action) {
    switch (action) {
        case Action::fly:
            player().body.flying = !player().body.flying;
            announce(player().body.flying ? "Flying" : "Walking");
            break;
        case Action::dig:
        case Action::place:
            action == Action::dig ? player().dig() : player().place(selected());
            next_repeat_ = clock_ + repeat_seconds;
            break;
        case Action::pick:
            if (const auto hit = player().target())
                select(static_cast<int>(world().at(hit->voxel)));
            break;
        case Action::undo:
            if (world().undo() == 0) announce("Nothing to undo");
            break;
        case Action::redo:
            if (world().redo() == 0) announce("Nothing to redo");
            break;
        case Action::next_slot: select(selected_ == last_material() ? 1 : selected_ + 1); break;
        case Action::previous_slot: select(selected_ == 1 ? last_material() : selected_ - 1); break;
        case Action::wireframe: wireframe_ = !wireframe_; break;
        case Action::freeze_culling:
            freeze_culling_ = !freeze_culling_;
            announce(freeze_culling_ ? "Culling frozen" : "Culling follows the view");
            break;
        default:
            if (action >= Action::slot_1)
                select(first_in_hotbar_ + static_cast<int>(action) -
                       static_cast<int>(Action::slot_1));
    }
}

void Game::hold(Action action) {
    if (clock_ >= next_repeat_) act(action);
}

void Game::select(int material) {
    if (material < 1 || material > last_material()) return;
    selected_ = material;
    first_in_hotbar_ = std::clamp(first_in_hotbar_, material - hotbar_slots + 1, material);
}

std::vector<Material> Game::hotbar() const {
    std::vector<Material> materials;
    for (int i = first_in_hotbar_; i < first_in_hotbar_ + hotbar_slots && i <= last_material(); ++i)
        materials.push_back(static_cast<Material>(i));
    return materials;
}

std::vector<MeshChange> Game::advance(const Movement& movement, double seconds) {
    clock_ += seconds;
    player().advance(movement, seconds);
    if (clock_ >= next_remember_) {
        next_remember_ = clock_ + remember_seconds;
        player().remember();
        try {
            world().check_saving();
            save_failure_.clear();
        } catch (const Error& error) {
            save_failure_ = error.what();
        }
    }
    return scene_.update({player().eye(), player().look.forward()});
}

Frame Game::frame(double fov, double aspect) {
    const std::vector cameras = {Camera::looking(player().eye(), player().look, fov, aspect)};
    if (!freeze_culling_) frozen_ = cameras;
    const auto target = player().target();
    return {.cameras = cameras,
            .culling = frozen_,
            .reach = scene_.stats().reach,
            .seconds = clock_,
            .highlight = target ? std::optional(target->voxel) : std::nullopt,
            .wireframe = wireframe_};
}

void Game::announce(std::string text) {
    announcement_ = std::move(text);
    announced_until_ = clock_ + announce_seconds;
}

}  // namespace karst
