#include "net/server/interest_manager.hpp"

namespace karst {

std::size_t InterestManager::index_of(SeatId seat) const {
    return std::ranges::find(members_, seat, &Member::seat) - members_.begin();
}

void InterestManager::see(SeatId seat, const PoseSnapshot& snapshot) {
    const std::size_t index = index_of(seat);
    if (index == members_.size()) members_.push_back({seat});
    Member& member = members_[index];
    member.snapshot = snapshot;
    member.number = ++snapshots_;
    member.encoded = encode(PlayerSnapshot{seat, snapshot});
}

const PoseSnapshot& InterestManager::snapshot_of(SeatId seat) const {
    return members_.at(index_of(seat)).snapshot;
}

std::string InterestManager::packet_for(SeatId seat) {
    constexpr double close = 8,
                     far = 240;  ///< Metres, between which the need falls with the distance.
    Member& listener = members_.at(index_of(seat));
    std::vector<std::pair<float, const Member*>> due;
    for (const Member& other : members_) {
        if (other.seat >= listener.others.size()) listener.others.resize(other.seat + 1);
        Acquaintance& known = listener.others[other.seat];
        if (other.seat == seat || known.heard == other.number) continue;
        const double metres =
            glm::distance(other.snapshot.presence.feet, listener.snapshot.presence.feet);
        due.emplace_back(known.need += static_cast<float>(1 / std::clamp(metres, close, far)),
                         &other);
    }
    std::ranges::sort(due, std::greater());
    if (due.empty()) return "";
    std::string packet(1, static_cast<char>(Row::snapshots));
    for (const auto& [need, other] : due) {
        if (packet.size() + other->encoded.size() > packet_bytes) break;
        packet += other->encoded;
        listener.others[other->seat] = {other->number};
    }
    return packet;
}

}  // namespace karst
