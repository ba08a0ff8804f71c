#include "net/crowd.hpp"

namespace karst {

std::size_t Crowd::index_of(SeatId seat) const {
    return std::ranges::find(members_, seat, &Member::seat) - members_.begin();
}

void Crowd::see(SeatId seat, const Sighting& sighting) {
    const std::size_t index = index_of(seat);
    if (index == members_.size()) members_.push_back({seat});
    Member& member = members_[index];
    member.sighting = sighting;
    member.number = ++sightings_;
    member.glimpse = encode(Glimpse{seat, sighting});
}

const Sighting& Crowd::sighting_of(SeatId seat) const {
    return members_.at(index_of(seat)).sighting;
}

std::string Crowd::packet_for(SeatId seat) {
    constexpr double close = 8,
                     far = 240;  ///< Metres, between which the need falls with the distance.
    Member& listener = members_.at(index_of(seat));
    std::vector<std::pair<float, const Member*>> due;
    for (const Member& other : members_) {
        if (other.seat >= listener.others.size()) listener.others.resize(other.seat + 1);
        Acquaintance& known = listener.others[other.seat];
        if (other.seat == seat || known.heard == other.number) continue;
        const double metres =
            glm::distance(other.sighting.presence.feet, listener.sighting.presence.feet);
        due.emplace_back(known.need += static_cast<float>(1 / std::clamp(metres, close, far)),
                         &other);
    }
    std::ranges::sort(due, std::greater());
    std::string packet;
    for (const auto& [need, other] : due) {
        if (packet.size() + other->glimpse.size() > packet_bytes) break;
        packet += other->glimpse;
        listener.others[other->seat] = {other->number};
    }
    return packet;
}

}  // namespace karst
