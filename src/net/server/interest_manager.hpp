#pragma once
#include "net/messages.hpp"

namespace karst {

/// Interest management: decides who hears of whose movements. When a tick's packet cannot hold them
/// all, near players come often and far ones seldom.
class InterestManager {
public:
    static constexpr std::size_t packet_bytes = 540;

    /// Adds the player, if they are new.
    void see(SeatId seat, const PoseSnapshot& snapshot);
    void remove(SeatId seat) {
        std::erase_if(members_, [&](const Member& member) { return member.seat == seat; });
    }
    [[nodiscard]] const PoseSnapshot& snapshot_of(SeatId seat) const;

    /// PlayerSnapshots of those who have moved since `seat` last heard. Once a tick; it may be
    /// empty.
    [[nodiscard]] std::string packet_for(SeatId seat);

private:
    /// Of one member, by another.
    struct Acquaintance {
        std::uint64_t heard = 0;  ///< The last pose snapshot, by its number.
        float need = 0;           ///< Grows each tick that a newer one is held back.
    };
    struct Member {
        SeatId seat;
        PoseSnapshot snapshot;
        std::uint64_t number;
        std::string encoded;
        std::vector<Acquaintance> others;  ///< By seat.
    };

    [[nodiscard]] std::size_t index_of(SeatId seat) const;

    std::vector<Member> members_;
    std::uint64_t snapshots_ = 0;
};

}  // namespace karst
