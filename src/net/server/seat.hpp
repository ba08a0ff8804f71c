#pragma once
#include <list>

#include "net/messages.hpp"
#include "net/server/chunk_replicator.hpp"
#include "net/server/paste_buffer.hpp"
#include "net/server/token_bucket.hpp"
#include "world/treasure_map.hpp"

namespace karst {

/// What an edit, an undo or a redo will do.
struct Plan {
    History::Step step;
    ChunkMap made;  ///< The chunks that result, as far as they have been worked out.
};

/// How far the server has got with the first of a client's requests.
struct RequestProgress {
    std::optional<DoEdit> paste;
    std::future<Plan> plan;
    int plans_begun = 0;
    std::uint64_t planned_at = 0;  ///< The world's revision.
    std::future<std::vector<Treasure>> treasure;
    Reply saved;
    std::int64_t fast_forwarded = 0;  ///< Microseconds.
    std::optional<Done> answer;       ///< It waits for the chunks that have been hurried.
};

/// What lasts for one connection.
struct ClientConnection {
    LinkRef link;
    std::size_t max_backlog;  ///< Past it, the client is dropped.
    ChunkReplicator replicator;
    std::deque<Request> requests;
    RequestProgress progress;
    std::size_t chunks_held = 0;
    bool is_urgent = false;  ///< Something on the link should not wait for the tick.
};

/// A player as the server knows them. The seat is kept for a while after its connection drops.
struct Seat {
    SeatId id = 0;
    std::string name;
    Key key{};
    PublicKey identity{};
    std::string position_key;  ///< In the world file.
    bool may_edit = false;
    SavedPlayer position;

    std::optional<ClientConnection> present;
    double away_since = 0;

    History history{limits::history_bytes};
    PasteBuffer model;
    /// The latest answers to requests that must not be carried out twice.
    std::deque<Done> answers;
    TokenBucket messages{4000, 8000}, requests{1000, 1000}, voxels{1 << 22, 1 << 25},
        signals{4, 16}, speech{60, 50};

    void send(const ToClient& message) {
        if (present) present->link->send(to_bytes(message));
    }
};

using Seats = std::list<Seat>;

/// To all who are present, but `except`.
inline void broadcast(Seats& seats, const ToClient& message, const Seat* except = nullptr) {
    const std::string bytes = to_bytes(message);
    for (Seat& seat : seats) {
        if (seat.present && &seat != except) seat.present->link->send(bytes);
    }
}

}  // namespace karst
