#include "app/game.hpp"

#include "app/glows.hpp"

namespace karst {
namespace {

constexpr double repeat_seconds = 0.25, dab_seconds = 0.12, blast_seconds = 0.6;
constexpr double poll_seconds = 0.15;
constexpr double remember_seconds = 2;
constexpr double announce_seconds = 4;

}  // namespace

Game::Game(World& world, const SceneOptions& options, std::optional<Designer> designer,
           Company* company)
    : console_(world, company),
      player_(&console_.player()),
      scene_(world, options),
      designer_(std::move(designer)),
      tool_(world.materials().is_smooth(world.recipe().material) ? Tool::dig : Tool::blocks),
      effects_(world),
      sounds_(world),
      hunt_(std::make_unique<HuntShow>(world)),
      avatars_(world),
      lamp_(world.recipe().atmosphere.lamp) {
    selected_ = std::min(1, last_material());
    if (company != nullptr) company->set_view(options.view);
}

void Game::set_view(double metres) {
    scene_.set_view(metres);
    if (company() != nullptr) company()->set_view(metres);
}

void Game::tell(const Signal& signal) {
    if (company() != nullptr) return company()->tell(signal, Answer::guessed);
    std::visit([&](const auto& own) { hear({"", own}); }, signal);
}

void Game::hear(const News& news) {
    const Vec3 eye = player().eye();
    if (const auto* notice = std::get_if<Notice>(&news.what)) {
        chatter_.add("", notice->text);
    } else if (const auto* chat = std::get_if<Chat>(&news.what)) {
        chatter_.add(news.who, chat->text);
        sounds_.add({Sound::ping, {}, 0.4, 1.3});
    } else if (const auto* pointing = std::get_if<Pointing>(&news.what)) {
        avatars_.point(news.who, pointing->place);
        // From that way, however far off it is.
        const double metres = glm::distance(eye, pointing->place);
        sounds_.add({Sound::ping, glm::mix(eye, pointing->place, 3 / std::max(metres, 3.0))});
    } else if (const auto* flare = std::get_if<FlareThrow>(&news.what)) {
        effects_.add_flare(*flare, eye);
        if (flare->velocity != Vec3(0)) sounds_.add({Sound::flare, flare->from});
    } else if (std::holds_alternative<Find>(news.what)) {
        chatter_.add("", news.who + " found treasure");
    } else {
        sounds_.add_edit(std::get<Edit>(news.what));
    }
}

Presence Game::presence() {
    Presence shown =
        tracked_.value_or(Presence{.head = Pose::looking(player().eye(), player().look)});
    shown.feet = player().feet();
    shown.lamp = lamp_;
    return shown;
}

void Game::idle(double seconds) {
    if (company() == nullptr) return;
    for (const News& news : company()->update(seconds)) hear(news);
}

void Game::act(Action action) {
    switch (action) {
        case Action::fly:
            player().body.flying = !player().body.flying;
            announce(player().body.flying ? "Flying" : "Walking");
            break;
        case Action::dig:
        case Action::place: release(); return use_tool(action);
        case Action::next_tool:
        case Action::previous_tool: {
            const std::size_t steps = action == Action::next_tool ? 1 : tool_names.size() - 1;
            return take(
                static_cast<Tool>((static_cast<std::size_t>(tool_) + steps) % tool_names.size()));
        }
        case Action::brush_shape: brush_.boxy = !brush_.boxy; break;
        case Action::brush_larger:
            brush_.radius =
                std::min(brush_.radius + (brush_.radius < 4 ? 0.5 : 1), Brush::max_radius);
            break;
        case Action::brush_smaller:
            brush_.radius =
                std::max(brush_.radius - (brush_.radius <= 4 ? 0.5 : 1), Brush::min_radius);
            break;
        case Action::lamp: lamp_ = !lamp_; break;
        case Action::throw_flare:
            return tell(effects_.aim_flare(player().tool_place(), player().tool_way(), selected()));
        case Action::point:
            if (const auto hit = player().target(std::min(scene_.stats().reach, 128.0)))
                tell(Pointing{player().point_of(*hit)});
            break;
        case Action::detector:
            hunt_->detector_is_on = !hunt_->detector_is_on;
            announce(hunt_->detector_is_on ? "Detector on" : "Detector off");
            break;
        case Action::next_stain:
            if (std::exchange(tool_, Tool::stain) == Tool::stain) dye_ = (dye_ + 1) % dyes.size();
            return release();
        case Action::pick:
            if (const auto hit = player().target())
                select(static_cast<int>(world().at(hit->voxel)));
            break;
        case Action::undo:
        case Action::redo: {
            const bool back = action == Action::undo;
            if ((back ? world().undo(Answer::guessed) : world().redo(Answer::guessed)) == 0)
                return announce(back ? "Nothing to undo" : "Nothing to redo");
            ++edits_made_;
            break;
        }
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
    if (clock_ >= next_repeat_) use_tool(action);
}

/// The second button does the opposite of the first: it digs with `add`, washes with `stain`, and
/// adds with the others.
void Game::use_tool(Action action) {
    const bool first = action == Action::dig;
    next_repeat_ = clock_ + (tool_ == Tool::blocks           ? repeat_seconds
                             : tool_ == Tool::blast && first ? blast_seconds
                                                             : dab_seconds);
    std::optional<Edit> made;
    if (tool_ == Tool::blocks) {
        made = first ? player().dig() : player().place(selected());
    } else if (tool_ == Tool::stain) {
        made = player().sculpt(
            tool_, brush_, selected(),
            first ? stain_of(dye().color.value_or(world().materials()[selected()].side.color))
                  : Stain::none);
    } else {
        const bool blasts = tool_ == Tool::blast && first && console_.may_edit();
        if (const auto crater = blasts ? player().aim(tool_, brush_) : std::nullopt)
            effects_.blast(std::get<Sphere>(*crater), -player().tool_way());
        made = player().sculpt(first                ? tool_
                               : tool_ == Tool::add ? Tool::dig
                                                    : Tool::add,
                               brush_, selected());
    }
    if (!made) return;
    ++edits_made_;
    sounds_.add_edit(*made);
}

void Game::adopt(Recipe recipe) {
    const Recipe& old = world().recipe();
    if (recipe.source == old.source) return;
    // Knobs alone cannot change a material, and textures take a while to make.
    const std::string& name = old.source.name;
    const bool only_knobs =
        recipe.source.assets == old.source.assets &&
        with_knobs(old.source.recipe, name, find_knobs(recipe.source.recipe, name)) ==
            recipe.source.recipe;
    if (recipe.atmosphere.lamp != old.atmosphere.lamp) lamp_ = recipe.atmosphere.lamp;
    // The search for treasure must stop while the terrain changes.
    const bool detects = std::exchange(hunt_, nullptr)->detector_is_on;
    const auto restart_hunt = [&] {
        hunt_ = std::make_unique<HuntShow>(world());
        hunt_->detector_is_on = detects;
    };
    console_.forget_treasure();
    try {
        scene_.change_recipe(std::move(recipe));
    } catch (...) {
        restart_hunt();
        throw;
    }
    restart_hunt();
    new_materials_ = new_materials_ || !only_knobs;
    selected_ = std::min(std::max(selected_, 1), last_material());
    first_in_hotbar_ = 1;
    select(selected_);
    player().get_clear();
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

std::vector<MeshChange> Game::advance(const Movement& movement, double seconds, bool paused) {
    if (paused && company() == nullptr) seconds = 0;
    clock_ += seconds;
    idle(seconds);
    chatter_.advance(seconds);
    show_warnings();
    if (designer_ && clock_ >= next_poll_) {
        next_poll_ = clock_ + poll_seconds;
        designer_->poll([this](Recipe recipe) { adopt(std::move(recipe)); });
    }
    world().turn_sky(seconds);
    world().flow(seconds, Answer::guessed);
    if (!paused) player().advance(movement, seconds);
    const Presence shown = presence();
    std::vector<Vec3> hands;
    for (const std::optional<Pose>& hand : shown.hands) {
        if (hand) hands.push_back(hand->place);
    }
    sounds_.advance(seconds, player().body, shown.head, effects_.daylight());
    hunt_->advance(seconds, clock_, player().body, hands, !paused && console_.may_edit(), sounds_);
    if (const std::size_t score = world().finds().size();
        std::exchange(score_, score) < score && tracked_)
        announce("Treasure " + hunt_->score());
    if (company() != nullptr) company()->show(shown);
    for (const Vec3 feet : avatars_.advance(
             company() != nullptr ? company()->friends() : std::vector<Friend>(), seconds))
        sounds_.add_footfall(feet);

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
    Atmosphere air = world().recipe().atmosphere;
    air.lamp = lamp_;
    const Vec3 eye = player().eye();
    effects_.advance(seconds, eye, scene_.has_loaded(chunk_of(voxel_at(eye))), air);
    return scene_.update({eye, player().look.forward()});
}

Frame Game::frame(std::vector<Camera> cameras) {
    Frame frame = frame_in(world(), cameras[0]);
    frame.occlusion =
        frame.occlusion && (cameras.size() == 1 || is_in_the_open(world(), cameras[1].eye));
    frame.cameras = std::move(cameras);
    if (!freeze_culling_)
        std::tie(frozen_, frozen_in_the_open_) = std::tie(frame.cameras, frame.occlusion);
    std::tie(frame.culling, frame.occlusion) = std::tie(frozen_, frozen_in_the_open_);
    frame.reach = scene_.stats().reach;
    frame.detail = scene_.stats().detail;
    frame.seconds = clock_;
    frame.atmosphere.lamp = lamp_;
    frame.wireframe = wireframe_;
    const Camera& head = frame.cameras[0];
    std::vector<Glow> glows;
    effects_.add_to(
        frame, selected(),
        player().pointer ? player().tool_place() : head.eye + head.axes * Vec3(0.2, -0.15, 0),
        glows);
    hunt_->add_to(frame, glows);
    avatars_.add_to(frame, glows);
    light_with(std::move(glows), world(), frame);
    if (tool_ != Tool::blocks) {
        frame.brush = player().aim(tool_, brush_);
    } else if (const auto target = player().target();
               target && !world().materials().is_smooth(world().at(target->voxel))) {
        frame.highlight = target->voxel;
    } else if (target) {
        frame.brush = Sphere{player().point_of(*target), 0.5};
    }
    return frame;
}

double Game::refocus(double seconds) {
    // The eye takes a moment, evenly in dioptres.
    constexpr double farthest = 64;
    const auto seen = player().target(farthest);
    return focus_ = 1 / std::lerp(1 / focus_, 1 / std::max(seen ? seen->distance : farthest, 0.3),
                                  1 - std::exp(-8 * seconds));
}

void Game::show_warnings() {
    constexpr std::size_t most_shown = 4;
    const std::vector<Warning> warnings = world().warnings().take();
    std::string text;
    for (std::size_t i = 0; i < std::min(warnings.size(), most_shown); ++i)
        text += fmt::format("{}{}", i > 0 ? "\n" : "", warnings[i].text());
    if (warnings.size() > most_shown)
        text += fmt::format("\nand {} more", warnings.size() - most_shown);
    if (!text.empty()) announce(std::move(text));
}

void Game::announce(std::string text) {
    constexpr double letters_a_second = 15;
    announced_until_ =
        clock_ + std::max(announce_seconds, static_cast<double>(text.size()) / letters_a_second);
    announcement_ = std::move(text);
}

}  // namespace karst
