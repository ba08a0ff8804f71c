#pragma once
#include "net/connection.hpp"
#include "net/replica.hpp"
#include "net/trail.hpp"

namespace karst {

struct ClientOptions {
    std::string name = "player";
    Key identity = random_key();
    /// Metres within which the world is kept up to date. With 0, only `World::catch_up` brings it.
    double view = 0;
    double patience = 30;  ///< Seconds that an awaited answer waits for a lost connection.
    WorldOptions world;
    std::function<bool()> is_cancelled;  ///< Any wait looks at it, and then throws an Error.
};

/// A player's copy of a served world, and the company in it. It belongs to one thread at a time,
/// which owns the world.
class Client final : public Company, Upstream {
public:
    /// Returns once the world round the player is as the server has it. Throws an Error that says
    /// why it could not join. `jobs` must outlive this.
    Client(const Invite& invite, JobPool& jobs, ClientOptions options);

    [[nodiscard]] World& world() const { return *world_; }
    /// Requests that the server has yet to answer.
    [[nodiscard]] std::size_t unanswered() const { return unanswered_.size(); }
    [[nodiscard]] std::uint64_t bytes_received() const { return connection_.bytes_received(); }

    [[nodiscard]] std::vector<News> update(double seconds) override;
    [[nodiscard]] std::vector<Friend> friends() const override;
    [[nodiscard]] const std::string& name() const override { return name_; }
    [[nodiscard]] bool may_edit() const override { return may_edit_; }
    [[nodiscard]] std::string problem() const override;
    void show(const Presence& presence) override;
    void tell(const Signal& signal, Answer answer) override;
    void set_view(double metres) override;

private:
    struct Known {
        std::string name;
        Trail trail;
    };

    std::int64_t apply(const Edit& edit, std::uint32_t stroke, Answer answer) override;
    std::int64_t retrace(History::Direction direction, Answer answer) override;
    void collect(VoxelPos treasure, Vec3 feet, Answer answer) override;
    void add_materials(std::span<const MaterialText> texts) override;
    void flow(double seconds) override;
    void remember(const SavedPlayer& player) override;
    bool save() override;
    void catch_up(const VoxelBox& box) override;

    /// Whether there is room for another guess. If not, the player is told why.
    bool may_guess(bool edits);
    void send(const Request& request);
    [[nodiscard]] bool is_in_doubt(const Request& request) const;
    std::uint64_t ask(Request::Task task, Answer answer);
    /// Returns how many voxels changed.
    std::int64_t stamp_in_pieces(const Edit& edit);
    std::int64_t await(Request::Task task);
    void wait_until(const std::function<bool()>& holds);
    /// Takes arrivals until that many have changed the world.
    void pump(std::size_t most_changes);
    void take(const Welcome& welcome);
    void take(Done done);
    void take(const ToClient& message);
    void report(News news);

    JobPool& jobs_;
    ClientOptions options_;
    std::unique_ptr<World> world_;
    std::unique_ptr<Replica> replica_;
    std::string name_;
    bool may_edit_ = false;
    std::optional<Key> seat_key_;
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
    std::deque<Request> unanswered_;
    Done last_done_;
    std::map<SeatId, Known> friends_;
    std::vector<News> news_;
    Connection connection_;
};

}  // namespace karst
