#pragma once
#include <utility>

#include "net/key_file.hpp"
#include "net/server/interest_manager.hpp"
#include "net/server/request_processor.hpp"
#include "net/server/voice_router.hpp"
#include "net/transport/transport.hpp"

namespace karst {

/// The keys of the two invites, and the host's own.
struct InviteKeys {
    Key build = random_key(), look = random_key();
    KeyPair host = KeyPair::fresh();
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

    /// The file must have a host's three keys.
    void go_by(const KeyFile& file);
    [[nodiscard]] const InviteKeys& keys() const { return keys_; }
    /// How each guest of this run got in.
    [[nodiscard]] const std::vector<Pass>& admitted() const { return admitted_; }
    void forget_admitted() { admitted_.clear(); }

    void handle(const Transport::Event& event, double now);
    /// Sends the movements and the hour, and drops those who are overdue.
    void tick(double now);
    /// Sends the speech that has come since the last call.
    void forward_speech();

    /// Of those who have or lately had that name, but for the owner. Throws InputError if nobody
    /// has.
    [[nodiscard]] std::vector<PublicKey> guests_called(std::string_view name) const;
    /// Removes whoever has that name, or any of those identities.
    void kick(std::string_view name, std::span<const PublicKey> identities = {});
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
    /// Unset if that key does not let that player in.
    [[nodiscard]] std::optional<Pass> pass_for(const PublicKey& identity, const Key& key) const;
    [[nodiscard]] bool is_taken(const std::string& name, const PublicKey& asker) const;
    [[nodiscard]] Seat& new_seat(const Join& join, bool may_edit);
    void take(Seat& seat, std::string_view packet);
    void take(Seat& seat, ClientConnection& here, const ToServer& message);
    void take(Seat& seat, const Utterance& utterance);
    void sight(Seat& seat, const PoseSnapshot& snapshot);
    /// The seat is kept.
    void part(Seat& seat, const std::string& how, const std::optional<Farewell>& farewell = {});

    World& world_;
    Seats& seats_;
    const RequestProcessor& processor_;
    std::size_t max_players_;
    std::optional<Owner> owner_;
    Log log_;
    KeyFile file_;
    InviteKeys keys_;
    std::vector<Pass> admitted_;
    Key run_ = random_key();
    SharedBytes source_;
    Digest source_digest_;
    SavedPlayer spawn_;
    SavedPlayers positions_;
    std::vector<Stranger> strangers_;

    InterestManager interest_;
    VoiceRouter voices_;
    double now_ = 0, next_hour_at_ = 0;
    bool has_new_names_ = false;
};

}  // namespace karst
