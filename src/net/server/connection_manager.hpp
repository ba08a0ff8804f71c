#pragma once
#include <utility>

#include "net/server/interest_manager.hpp"
#include "net/server/request_processor.hpp"
#include "net/transport/enet_transport.hpp"

namespace karst {

/// The keys of the two invites.
struct InviteKeys {
    Key build = random_key(), look = random_key();
};

/// Who plays as the world file's own player.
struct Owner {
    PublicKey identity;
    std::string name;
};

/// Who is in a served world: it lets clients in, takes their messages, and lets them go. For the
/// server's thread.
class ConnectionManager {
public:
    static constexpr std::size_t max_strangers = 64;  ///< Connections that have not yet joined.

    /// The first three must outlive this. Throws InputError if the recipe is too large to send.
    ConnectionManager(World& world, Seats& seats, const RequestProcessor& processor,
                      int max_players, std::optional<Owner> owner, Log log);

    InviteKeys keys;
    std::vector<PublicKey> banned;

    void handle(const Transport::Event& event, double now);
    /// Sends the movements, and drops those who are overdue.
    void tick(double now);

    /// Returns who is banned by it. Throws InputError if nobody has that name.
    std::vector<PublicKey> kick(std::string_view name);
    void dismiss_all(const Farewell& farewell);
    [[nodiscard]] std::vector<std::string> names() const;
    /// Whether anyone has come or gone since the last call.
    [[nodiscard]] bool take_new_names() { return std::exchange(has_new_names_, false); }

private:
    struct Stranger {
        LinkRef link;
        double since;
        Key key{};
    };

    void greet(Stranger& stranger, std::string_view packet);
    void admit(const Stranger& stranger, const Join& join);
    [[nodiscard]] Seat& new_seat(const Join& join, bool may_edit);
    void take(Seat& seat, std::string_view packet);
    void take(Seat& seat, ClientConnection& here, const ToServer& message);
    void sight(Seat& seat, const PoseSnapshot& snapshot);
    /// The seat is kept.
    void part(Seat& seat, const std::string& how, const std::optional<Farewell>& farewell = {});

    World& world_;
    Seats& seats_;
    const RequestProcessor& processor_;
    std::size_t max_players_;
    std::optional<Owner> owner_;
    Log log_;
    SharedBytes source_;
    Digest source_digest_;
    SavedPlayer spawn_;
    SavedPlayers positions_;
    std::vector<Stranger> strangers_;

    InterestManager interest_;
    double now_ = 0;
    bool has_new_names_ = false;
};

}  // namespace karst
