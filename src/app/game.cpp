#include "app/game.hpp"

#include <utility>
#include "core/profiler.hpp"
#include "texture/relief.hpp"
#include "view/world_frame.hpp"

namespace karst {
namespace {

constexpr double poll_seconds = 0.15, remember_seconds = 2;

/// Those that the player's body and tools may soon need.
ChunkBox surroundings_of(const Player& player) {
    constexpr int metres = 40;
    return chunks_of(player.body.voxels().grown(metres));
}

double loaded_round(const Player& player, const Scene& scene) {
    const ChunkBox near = chunks_of(player.body.voxels().grown(chunk_edge / 2));
    double ready = 0;
    near.for_each([&](ChunkPos pos) { ready += scene.has_loaded(pos) ? 1 : 0; });
    return ready / near.volume();
}

}  // namespace

Game::Game(World& world, const SceneOptions& options, std::optional<Designer> designer,
           MultiplayerSession* multiplayer)
    : console_(world, multiplayer), scene_(world, options), designer_(std::move(designer)) {
    if (multiplayer != nullptr) multiplayer->set_view(options.view);
    surroundings_of(player_).for_each([&](ChunkPos pos) { (void)world.chunk(pos); });
    player_.stop_loading();
    sounds_.advance(0, player_.body, Pose::looking(player_.eye(), player_.look), 1);
}

void Game::set_view(double metres) {
    scene_.set_view(metres);
    if (multiplayer() != nullptr) multiplayer()->set_view(metres);
}

void Game::stop_tracking() {
    tracked_.reset();
    player_.pointer.reset();
    player_.size = 1;
    player_.set_stature(Body::height);
    if (player_.body.stature < Body::height) {
        player_.body.stature = Body::height;
        player_.get_clear();
    }
    tools_.release();
}

void Game::act(Action action) {
    hints_.note(action);
    const auto toggle = [&](bool& flag, const char* on, const char* off) {
        messages_.announce((flag = !flag) ? on : off);
    };
    switch (action) {
        case Action::fly: return toggle(player_.body.flying, "Flying", "Walking");
        case Action::detector: return toggle(hunt_->detector_is_on, "Detector on", "Detector off");
        case Action::freeze_culling:
            return toggle(freeze_culling_, "Culling frozen", "Culling follows the view");
        case Action::map: return chart_.refresh();
        case Action::wireframe: wireframe_ = !wireframe_; break;
        case Action::lamp: lamp_ = !lamp_; break;
        case Action::throw_flare:
            return social_.tell(effects_.aim_flare(player_.tool_position(),
                                                   player_.tool_direction(), tools_.selected()));
        case Action::point:
            if (const auto hit = player_.target(std::min(scene_.stats().reach, 128.0)))
                social_.tell(Pointing{player_.point_of(*hit)});
            break;
        default: tools_.act(action);
    }
}

Reply Game::change_recipe(std::function<Recipe()> read) {
    const auto change = std::make_shared<std::optional<RecipeChange>>();
    recipe_change_ = change;
    const auto start = [this, change, read_recipe = std::move(read)] {
        change->reset();
        const auto work = [change, read_recipe, rebase = world().rebaser(),
                           &old = world().recipe().source,
                           underfoot = chunk_of(voxel_at(player_.body.feet))](const Unfinished&) {
            if (!*change) change->emplace(RecipeChange{read_recipe()});
            if (change->value().recipe.source == old) return change->reset();
            rebase(change->value());
            prepare_reliefs(change->value().recipe.materials);
            // The recipe keeps the regions that this needs, for lifting the player clear.
            (void)Generator(change->value().recipe).generate(underfoot);
        };
        return console_.reads().start("rebase on a recipe", work);
    };
    return [this, change, start, is_rebased = Reply(), revision = std::uint64_t{0}]() mutable {
        // After an edit the worker's result is stale, and so is any fault that it has found.
        const bool is_stale = !is_rebased || revision != world().chunks().revision();
        try {
            if (is_rebased && !is_rebased()) return std::optional<std::int64_t>();
        } catch (const Error&) {
            if (!is_stale) throw;
        }
        if (is_stale) {
            revision = world().chunks().revision();
            is_rebased = start();
            return std::optional<std::int64_t>();
        }
        if (*change && world().saver().is_writing()) return std::optional<std::int64_t>();
        if (*change) adopt(std::exchange(*change, {}).value());
        return reply_done;
    };
}

void Game::adopt(RecipeChange change) {
    const Recipe &old = world().recipe(), &recipe = change.recipe;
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
        hunt_ = std::make_unique<HuntPresenter>(world());
        hunt_->detector_is_on = detects;
    };
    console_.expect_new_recipe();
    chart_.refresh();
    try {
        scene_.change_recipe(std::move(change));
    } catch (...) {
        restart_hunt();
        throw;
    }
    restart_hunt();
    if (!only_knobs) materials_shown_ = 0;
    tools_.refresh();
    prefetched_ = ChunkBox::nothing();
    player_.get_clear();
}

std::vector<MeshChange> Game::advance(const Movement& movement, double seconds, bool paused) {
    const ProfileZone zone("advance game");
    if (paused && multiplayer() == nullptr) seconds = 0;
    clock_ += seconds;
    social_.receive(seconds);
    if (designer_ && (clock_ >= next_poll_ || designer_->is_busy())) {
        if (!designer_->is_busy()) next_poll_ = clock_ + poll_seconds;
        designer_->poll(std::bind_front(&Game::change_recipe, this));
    }
    if (const ChunkBox near = surroundings_of(player_);
        near != prefetched_ || clock_ >= next_prefetch_) {
        // Asking again now and then keeps the cache from letting go of them.
        next_prefetch_ = clock_ + 0.25;
        world().chunks().prefetch(prefetched_ = near);
    }
    tools_.advance(seconds);
    errands_.advance();
    messages_.advance(console_, seconds);
    world().simulation().turn_sky(seconds);
    if (recipe_change_.expired()) world().authority().flow(seconds, Answer::predicted);
    if (!paused && console_.walk.expired()) player_.advance(movement, seconds);
    if (!paused) hints_.advance(movement, seconds);
    chart_.visit(player_.body.feet, is_underground());
    if (clock_ >= next_remember_) {
        next_remember_ = clock_ + remember_seconds;
        player_.remember();
    }

    const Vec3 eye = player_.eye();
    Presence own = tracked_.value_or(Presence{.head = Pose::looking(eye, player_.look)});
    own.feet = player_.feet();
    own.lamp = lamp_;
    std::vector<Vec3> hands;
    for (const std::optional<Pose>& hand : own.hands) {
        if (hand) hands.push_back(hand->position);
    }
    sounds_.advance(seconds, player_.body, own.head, effects_.daylight());
    // The first search for treasure makes much terrain, which would put off the first picture.
    if (loaded_ == 1)
        hunt_->advance(seconds, clock_, player_.body, hands, !paused && console_.may_edit(),
                       sounds_);
    if (const std::size_t score = world().simulation().finds().size(); score > score_) {
        lamp_ = lamp_ || score_ == 0;
        const std::string& news = hunt_->news();
        if (tracked_ || !news.empty())
            messages_.announce(
                tracked_ ? "Treasure " + hunt_->score() + (news.empty() ? "" : ". " + news) : news);
    }
    score_ = world().simulation().finds().size();
    social_.advance(seconds, own);
    Atmosphere air = world().recipe().atmosphere;
    air.lamp = lamp_;
    effects_.advance(seconds, eye, scene_.has_loaded(chunk_of(voxel_at(eye))), air);
    std::vector<MeshChange> changes = scene_.update({eye, player_.look.forward()});
    if (loaded_ < 1) loaded_ = loaded_round(player_, scene_);
    return changes;
}

Pose Game::lantern_hook() const {
    // In a headset it hangs from the belt, and on a screen at the corner of the view.
    const Pose head = tracked_ ? tracked_->head : Pose::looking(player_.eye(), player_.look);
    const Pose level = Pose::looking(head.position, {head.look().yaw, 0});
    return {tracked_ ? level.at({-0.24, -0.6, -0.1}) : head.at({-0.42, -0.2, -0.6}),
            level.rotation};
}

MapView Game::map_view() const {
    const Vec3 feet = player_.body.feet;
    return {.centre = {feet.x, feet.z},
            .zoom = is_underground() ? 0 : 1,
            .cut = is_underground() ? std::optional(voxel_at(player_.body.eye()).y) : std::nullopt};
}

Frame Game::frame(std::vector<Camera> cameras, std::optional<double> hour) {
    const ProfileZone zone("describe frame");
    Frame frame = frame_in(world(), player_.terrain(), std::move(cameras));
    frame.hour = hour.value_or(frame.hour);
    if (!freeze_culling_)
        std::tie(frozen_, frozen_in_the_open_) = std::tie(frame.cameras, frame.occlusion);
    std::tie(frame.culling, frame.occlusion) = std::tie(frozen_, frozen_in_the_open_);
    frame.reach = scene_.stats().reach;
    frame.detail = scene_.stats().detail;
    frame.seconds = clock_;
    frame.atmosphere.lamp = lamp_;
    frame.wireframe = wireframe_;

    const Camera& head = frame.cameras[0];
    const Vec3 hand =
        player_.pointer ? player_.tool_position() : head.eye + head.axes * Vec3(0.2, -0.15, 0);
    std::vector<Glow> glows;
    frame.eye = hour ? effects_.settled_eye(frame) : effects_.eye();
    effects_.add_to(frame, tools_.selected(), hand, glows);
    ambience_.add_to(frame, glows);
    hunt_->add_to(frame, glows);
    if (lamp_ && hunt_->has_lantern() && !hour) draw_lantern(lantern_hook(), frame, glows);
    social_.add_to(frame, glows);
    light_with(std::move(glows), player_.terrain(), frame);
    if (!hour) tools_.add_to(frame);
    return frame;
}

}  // namespace karst
