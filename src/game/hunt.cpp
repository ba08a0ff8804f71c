#include "game/hunt.hpp"

#include <glm/common.hpp>

namespace karst {
namespace {

constexpr double body_reach = 0.6, hand_reach = 0.4;  ///< Metres from a treasure's centre.
constexpr double search_step = 12;                    ///< Metres walked between searches.
constexpr double grab_seconds = 0.5;                  ///< Between asking a server for the same one.

}  // namespace

bool touches(const Body& body, VoxelPos treasure) {
    const Vec3 centre = corner_of(treasure) + 0.5, half(Body::width / 2, 0, Body::width / 2);
    return glm::distance(centre, glm::clamp(centre, body.feet - half,
                                            body.feet + half + Vec3(0, body.stature, 0))) <=
           body_reach;
}

bool touches(Vec3 hand, VoxelPos treasure) {
    return glm::distance(hand, corner_of(treasure) + 0.5) <= hand_reach;
}

double pulse_seconds(double metres) { return 0.1 * std::pow(std::max(metres, 1.0), 0.75); }

void Hunt::search(Vec3 centre) {
    if (is_ready(search_)) {
        near_ = search_.get();
        std::erase_if(near_, [&](const Treasure& t) {
            return world_.simulation().finds().contains(t.voxel);
        });
    }
    if (world_.recipe().treasure_kinds.empty() || search_.valid() ||
        (searched_at_ && glm::distance(*searched_at_, centre) < search_step))
        return;
    searched_at_ = centre;
    search_ = tasks_.start_restartable("find treasure", Priority::normal, [this, centre] {
        // The workers that help with the search are not within its attempt.
        return map_.within(centre, detector_range + search_step, [this] {
            if (tasks_.is_cancelled()) throw GivenUp();
        });
    });
}

bool Hunt::advance(double seconds, const Body& body, std::span<const Vec3> hands,
                   bool may_collect) {
    const Vec3 centre = body.feet + Vec3(0, 0.5, 0);
    search(centre);
    since_grab_ += seconds;
    for (const Treasure& treasure : near_) {
        const auto by_hand = [&](Vec3 hand) { return touches(hand, treasure.voxel); };
        if (!may_collect || since_grab_ < grab_seconds ||
            !(touches(body, treasure.voxel) || std::ranges::any_of(hands, by_hand)))
            continue;
        world_.authority().collect(treasure.voxel, body.feet, Answer::predicted);
        since_grab_ = 0;
    }
    just_found_.clear();
    std::erase_if(near_, [&](const Treasure& treasure) {
        if (!world_.simulation().finds().contains(treasure.voxel)) return false;
        just_found_.push_back(treasure);
        since_grab_ = grab_seconds;
        return true;
    });
    const auto away = [&](const Treasure& t) { return glm::distance(t.centre(), centre); };
    std::ranges::sort(near_, {}, away);
    distance_ = !near_.empty() && away(near_[0]) <= detector_range ? std::optional(away(near_[0]))
                                                                   : std::nullopt;
    since_pulse_ += seconds;
    const bool pulses = distance_ && since_pulse_ >= pulse_seconds(*distance_);
    if (pulses) since_pulse_ = 0;
    return pulses;
}

}  // namespace karst
