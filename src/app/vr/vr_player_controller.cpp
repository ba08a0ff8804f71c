#include "app/vr/vr_player_controller.hpp"

#include <utility>
#include "app/vr/props.hpp"

namespace karst {
namespace {

constexpr double dead_zone = 0.2, flick = 0.7, rest = 0.35;  ///< Of a stick.

}  // namespace

void VrPlayerController::place_room(const Pose& head) {
    // Until it is first worn the headset may lie anywhere, and later it may be carried about.
    if (!centred_ || now_.recentred) {
        space_.recentre(head);
        seated_lift_.reset();
    } else if (now_.is_attended && !attended_) {
        space_.rejoin(head);
    }
    centred_ = centred_ || now_.is_attended;
    const double lift = std::clamp(Body::eye_height - head.position.y, Settings::lift_range.low,
                                   Settings::lift_range.high);
    const bool seated = settings_.vr_seated || !now_.has_floor,
               calibrates = std::exchange(wants_calibration_, false);
    if (!seated) seated_lift_.reset();
    if (seated && (calibrates || !seated_lift_)) seated_lift_ = lift;
    if (!seated && calibrates) settings_.vr_lift = lift;
    space_.set_lift(seated_lift_.value_or(settings_.vr_lift));
    now_.is_attended ? space_.follow(head) : space_.watch(head);
}

void VrPlayerController::toggle_giant() {
    constexpr double giant_size = 24;
    space_.set_size(space_.size() > 1 ? 1 : giant_size);
    blink_ = 1;
}

void VrPlayerController::turn(double seconds) {
    const double tilt = arc_ ? 0 : main_hand().stick.x;
    if (settings_.vr_smooth_turn) {
        if (std::abs(tilt) > rest) space_.turn(tilt * settings_.vr_turn_speed * seconds);
    } else if (std::abs(tilt) > flick && !std::exchange(snapped_, true)) {
        space_.turn(std::copysign(settings_.vr_snap_angle, tilt));
    }
    snapped_ = snapped_ && std::abs(tilt) > rest;
}

/// A controller with no stick teleports with the other hand's trigger.
void VrPlayerController::teleport() {
    const Hand& hand = main_hand().has_stick || off_hand().has_stick ? main_hand() : off_hand();
    const bool aims = hand.has_stick
                          ? (arc_ ? glm::length(hand.stick) > rest : hand.stick.y > flick)
                          : hand.trigger;
    if (aims && hand.aim) {
        const Pose from = space_.to_world(*hand.aim);
        if (TeleportArc& arc = arc_.emplace(game_.player().terrain(), game_.player().body, from);
            !space_.can_reach(from.position))
            arc.landing.reset();
        return;
    }
    // A hand that is lost has not let go.
    if (const auto arc = std::exchange(arc_, std::nullopt); arc && arc->landing && hand.aim) {
        space_.teleport(*arc->landing);
        blink_ = 1;
    }
}

Movement VrPlayerController::walk() {
    const glm::dvec2 stick = off_hand().stick;
    const double tilt = std::clamp((glm::length(stick) - dead_zone) / (1 - dead_zone), 0.0, 1.0);
    sprinting_ = tilt > 0 && (sprinting_ || off_hand().stick_pressed);
    Movement movement{.sprint = sprinting_,
                      .jump = main_hand().lower_button,
                      .descend = main_hand().stick.y < -flick};
    if (tilt == 0) return movement;
    const std::optional<Pose>& guide = off_hand().aim;
    const YawPitch direction =
        settings_.vr_move_by_hand && guide ? space_.to_world(*guide).look() : game_.player().look;
    const Vec3 along = glm::normalize(direction.right() * stick.x +
                                      YawPitch{direction.yaw, 0}.forward() * stick.y) *
                       tilt;
    movement.along = {along.x, along.z};
    movement.pitch = direction.pitch * stick.y;
    return movement;
}

void VrPlayerController::use_hands(bool with_tools) {
    const std::size_t main = main_side(), off = 1 - main;
    Player& player = game_.player();
    if (off_hand().aim && off_hand().has_stick && is_new(off, &Hand::trigger)) {
        player.pointer = space_.to_world(off_hand().aim.value());
        game_.act(off_hand().squeeze ? Action::point : Action::throw_flare);
    }
    player.pointer =
        main_hand().aim ? std::optional(space_.to_world(*main_hand().aim)) : std::nullopt;
    if (is_new(main, &Hand::stick_pressed) && space_.size() == 1) game_.act(Action::fly);
    if (is_new(off, &Hand::lower_button)) game_.act(Action::next_tool);
    if (main_hand().has_stick && off_hand().is_awake() && is_new(main, &Hand::upper_button))
        game_.act(Action::undo);

    const auto button_of = [&](Action action) {
        return action == Action::dig   ? &Hand::trigger
               : main_hand().has_stick ? &Hand::squeeze
                                       : &Hand::upper_button;
    };
    const bool can_use = with_tools && player.pointer && space_.can_reach(player.pointer->position);
    if (held_ && !(can_use && main_hand().*button_of(*held_))) {
        held_.reset();
        game_.tools().release();
    }
    if (held_) game_.tools().hold(*held_);
    for (const Action action : {Action::dig, Action::place}) {
        if (can_use && is_new(main, button_of(action))) game_.act(*(held_ = action));
    }
}

std::vector<MeshChange> VrPlayerController::advance(const Tracking& tracking, double seconds,
                                                    Freedom freedom) {
    before_ = now_.hands;
    now_ = tracking;
    // What is held down as a controller wakes is no new press.
    for (std::size_t side = 0; side < 2; ++side)
        before_[side] = before_[side].is_awake() ? before_[side] : now_.hands[side];
    freedom_ = tracking.head && tracking.is_attended ? freedom : Freedom::none;
    // Over a panel the stick scrolls, and it does nothing else until it has come back to rest.
    scrolling_ =
        (freedom != Freedom::all && !arc_) || (scrolling_ && glm::length(main_hand().stick) > rest);
    if (scrolling_) now_.hands[main_side()].stick = {};
    const std::uint64_t edits = game_.tools().edits_made();
    if (tracking.head) place_room(*tracking.head);
    attended_ = tracking.head && tracking.is_attended;
    Movement movement;
    if (freedom_ == Freedom::none) {
        arc_.reset();
        if (std::exchange(held_, std::nullopt)) game_.tools().release();
    } else {
        turn(seconds);
        teleport();
        use_hands(freedom_ == Freedom::all);
        movement = walk();
    }
    const Vec3 from = game_.player().feet();
    const auto placed = [&](const Hand& hand) {
        return hand.aim ? std::optional(space_.to_world(*hand.aim)) : std::nullopt;
    };
    if (tracking.head && attended_)
        game_.track(space_.to_world(*tracking.head),
                    {placed(now_.hands[0]), placed(now_.hands[1])});
    std::vector<MeshChange> changes = game_.advance(movement, seconds, freedom_ == Freedom::none);
    space_.ease(seconds);
    edited_ = game_.tools().edits_made() != edits;

    const bool spins = freedom_ != Freedom::none && settings_.vr_smooth_turn && !arc_ &&
                       std::abs(main_hand().stick.x) > rest;
    const double goal =
        spins ? 1
              : std::min(glm::distance(from, game_.player().feet()) / std::max(seconds, 1e-3) / 3,
                         1.0);
    motion_ += (goal - motion_) * (1 - std::exp(-seconds * (goal > motion_ ? 10 : 4)));
    blink_ = std::max(blink_ - seconds / 0.15, 0.0);
    return changes;
}

void VrPlayerController::show_hands(Frame& frame) const {
    const Props props(game_.world(), frame, space_.size());
    for (std::size_t side = 0; side < 2; ++side) {
        const Hand& hand = now_.hands[side];
        if (!hand.aim) continue;
        const Pose aim = space_.to_world(*hand.aim);
        props.controller(
            aim, hand.trigger,
            side == main_side() ? std::optional(game_.tools().selected()) : std::nullopt);
        if (side != main_side() && hand.squeeze) props.torch(aim);
        const HuntPresenter& hunt = game_.hunt();
        if (const std::optional<double> signal = hunt.signal(); signal && side != main_side())
            props.detector(aim, *signal, hunt.flash(), hunt.signal_color());
        if (side != main_side() || freedom_ != Freedom::all || arc_) continue;
        const auto hit = game_.player().target(game_.tools().tool() == Tool::blocks ? Player::reach
                                                                                    : Brush::reach);
        props.beam(aim.position, aim.at({0, 0, hit ? -hit->distance : -0.4 * space_.size()}));
    }
    if (arc_) props.arc(arc_->points, arc_->landing);
}

Frame VrPlayerController::frame() {
    std::vector<Camera> cameras;
    for (const Eye& eye : now_.eyes) cameras.push_back(camera_at(space_.to_world(eye.pose), eye));
    Player& player = game_.player();
    if (const std::optional<Pose>& aim = main_hand().aim) player.pointer = space_.to_world(*aim);
    Frame frame = game_.frame(std::move(cameras));
    if (!main_hand().aim || freedom_ != Freedom::all || arc_) {
        frame.highlight.reset();
        frame.brush.reset();
    }
    frame.blackout = std::max(space_.blackout(), blink_);
    frame.vignette = motion_ > 0.01 ? motion_ * settings_.vr_vignette : 0;
    show_hands(frame);
    return frame;
}

}  // namespace karst
