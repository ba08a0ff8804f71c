#pragma once
#include "net/client/connection.hpp"
#include "net/client/interpolation_buffer.hpp"
#include "net/client/replica.hpp"

namespace karst {

struct ClientOptions {
    std::string name = "player";
    Key identity = random_key();
    /// Metres within which the world is kept up to date. With 0, only `World::catch_up` brings it.
    double view = 0;
    double patience = 30;  ///< Seconds that a confirmed request waits for a lost connection.
    WorldOptions world;
    TransportFactory transport;  ///< As for Connection.
    bool waits_to_join =
        true;  ///< Else the constructor returns at once, and `has_joined` is to be polled.
    std::function<bool()> is_cancelled;  ///< Any wait looks at it, and then throws an Error.
};

/// A player's copy of a served world, and the other players in it. It belongs to one thread at a
/// time, which owns the world.
class Client final : public MultiplayerSession, Authority {
public:
    /// Returns once the world round the player is as the server has it. Throws an Error that says
    /// why it could not join. `jobs` must outlive this.
    Client(const Invite& invite, ThreadPool& jobs, ClientOptions options);

    /// Whether that has happened. It throws likewise, and never waits.
    [[nodiscard]] bool has_joined();

    [[nodiscard]] World& world() const { return *world_; }
    /// Requests that the server has yet to answer.
    [[nodiscard]] std::size_t unanswered() const { return unanswered_.size(); }
    /// Those of them that are edits.
    [[nodiscard]] std::size_t unconfirmed_edits() const;
    [[nodiscard]] std::uint64_t bytes_received() const { return connection_.bytes_received(); }

    [[nodiscard]] std::vector<News> update(double seconds) override;
    [[nodiscard]] std::vector<Friend> friends() const override;
    [[nodiscard]] const std::string& name() const override { return name_; }
    [[nodiscard]] bool may_edit() const override { return may_edit_; }
    [[nodiscard]] std::string problem() const override;
    [[nodiscard]] std::vector<FriendSpeech> take_speech() override;
    void speak(const SpeechPacket& packet) override { connection_.speak(packet); }
    void show(const Presence& presence) override;
    Reply tell(const Signal& signal, Answer answer) override;
    void set_view(double metres) override;
    [[nodiscard]] bool has_view() const override { return options_.view > 0; }

private:
    struct Known {
        std::string name;
        InterpolationBuffer poses;
    };

    /// The outcome of some requests that share a reply. After one fails, no more of them are sent.
    struct Ticket {
        std::size_t unanswered = 0;
        std::int64_t changed = 0;
        std::exception_ptr failure;
    };
    struct Pending {
        Request request;
        std::shared_ptr<Ticket> ticket;  ///< Null for a predicted request.
    };

    Reply apply(const Edit& edit, Answer answer) override;
    Reply undo_or_redo(History::Direction direction, Answer answer) override;
    [[nodiscard]] const History& history() const override { return replica_->history(); }
    Reply collect(VoxelPos treasure, Vec3 feet, Answer answer) override;
    Reply add_materials(std::span<const MaterialText> texts) override;
    Reply flow(double seconds, Answer answer) override;
    Reply set_hour(double hour) override { return ask({Hour{hour}}); }
    Reply set_waypoint(const Waypoint& waypoint) override { return ask({Mark::of(waypoint)}); }
    Reply sync(const VoxelBox& box) override;
    Reply save() override;
    void remember(const SavedPlayer& player) override;
    std::int64_t wait(const Reply& reply) override;

    /// Whether there is room for another prediction. If not, the player is told why.
    bool may_predict(bool edits);
    /// Sends a predicted request, and returns its number.
    std::uint64_t post(Request::Task task);
    /// Queues requests that the server is to confirm. The reply is that of the last.
    Reply ask(std::vector<Request::Task> tasks);
    Reply stamp_in_pieces(const Edit& edit);
    void send_queued();
    void send(const Request& request);
    [[nodiscard]] bool is_in_doubt(const Request& request) const;
    /// Throws if there is no use in waiting any longer.
    void check_patience() const;

    /// Takes arrivals until that many have changed the world. Without `may_load` it also stops at
    /// an edit whose chunks are not resident, and has them prefetched.
    void pump(std::size_t most_changes, bool may_load);
    void take(const Welcome& welcome);
    void take(Done done);
    void take(const ToClient& message);
    void report(News news);

    ThreadPool& jobs_;
    ClientOptions options_;
    std::unique_ptr<World> world_;
    std::unique_ptr<Replica> replica_;
    std::string name_;
    bool may_edit_ = false;
    std::optional<Key> seat_key_;
    Key run_{};
    std::optional<SavedPlayer> place_;  ///< As last remembered.
    bool is_shown_ = false;             ///< The game gives its presence, and not only its place.
    bool has_unsaved_ = false;       ///< The server has made a change of ours since it last saved.
    bool has_history_ = false;       ///< The seat has had an edit of ours.
    bool has_lost_history_ = false;  ///< So had an earlier seat.
    bool has_lost_edits_ = false;    ///< It may have, by starting again after that.
    std::uint64_t last_request_ = 0, last_sent_ = 0;
    /// Edits up to this request went to a seat that is gone, and nobody knows whether they were
    /// made.
    std::uint64_t last_in_doubt_ = 0;
    std::deque<Pending> unsent_, unanswered_;
    std::optional<Connection::Arrival> next_;
    Connection::Status status_;  ///< As it was before the last arrivals were taken.
    Reply surroundings_;         ///< Joining is over when this is ready.
    std::map<SeatId, Known> friends_;
    std::vector<News> news_;
    Connection connection_;
};

}  // namespace karst
