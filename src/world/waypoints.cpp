#include "world/waypoints.hpp"

#include "core/text.hpp"
#include "store/cursor.hpp"
#include "world/saver.hpp"

namespace karst {
namespace {

constexpr std::string_view waypoint_prefix = "waypoint/";

bool may_name_waypoint(const std::string& name) {
    return !name.empty() && name == printable(name, Waypoints::max_name_bytes);
}

bool is_in_world(Vec3 feet) { return SavedPlayer{feet}.is_in_range(); }

}  // namespace

Waypoints::Waypoints(Saver& saver) : saver_(saver) {
    for (const auto& record : saver.records(waypoint_prefix)) {
        ByteCursor<std::endian::little> in{record.second};
        Vec3 feet;
        for (int axis = 0; axis < 3; ++axis) feet[axis] = std::bit_cast<double>(in.number(8));
        if (const std::string name(in.rest);
            may_name_waypoint(name) && is_in_world(feet) && all_.size() < max_count)
            all_[lower_case(name)] = {name, feet};
    }
}

std::optional<Vec3> Waypoints::find(std::string_view name) const {
    const auto found = all_.find(lower_case(name));
    return found != all_.end() ? found->second.feet : std::nullopt;
}

void Waypoints::set(const Waypoint& waypoint) {
    const std::string key = lower_case(waypoint.name);
    if (!may_name_waypoint(waypoint.name))
        throw InputError({}, in_quotes(waypoint.name) + " cannot name a waypoint",
                         fmt::format("use 1 to {} letters on one line", max_name_bytes));
    std::string data;
    if (waypoint.feet) {
        if (!is_in_world(*waypoint.feet))
            throw InputError({}, "that place is outside the world", "choose one within it");
        if (all_.size() == max_count && !all_.contains(key))
            throw InputError({}, fmt::format("the world has its limit of {} waypoints", max_count),
                             "remove one with `unmark NAME`");
        for (int axis = 0; axis < 3; ++axis)
            put_number(data, std::bit_cast<std::uint64_t>((*waypoint.feet)[axis]), 8);
        data += waypoint.name;
    }
    waypoint.feet ? void(all_[key] = waypoint) : void(all_.erase(key));
    saver_.put_record(std::string(waypoint_prefix) + key, std::move(data));
}

std::string Waypoints::unused_name() const {
    for (int number = 1;; ++number) {
        if (std::string name = fmt::format("place {}", number); !all_.contains(name)) return name;
    }
}

void Waypoints::clear() {
    while (!all_.empty()) set({all_.begin()->second.name});
}

}  // namespace karst
