#pragma once
#include <condition_variable>
#include <map>

#include "core/stopwatch.hpp"
#include "core/thread_pool.hpp"
#include "net/handshake.hpp"
#include "net/messages.hpp"
#include "net/transport/transport.hpp"
#include "terrain/generator.hpp"

namespace karst {

/// A client's line to its server. A Service keeps it alive, makes it again when it drops,
/// and turns patches into chunks. Any one other thread may call it.
class Connection {
public:
    /// The recipe, checked and compiled, comes before the first Welcome; a patch comes as its
    /// chunk.
    using Arrival = std::variant<std::unique_ptr<Recipe>, PlacedChunk, ToClient>;

    struct Status {
        bool is_joined = false;
        double seconds_down = 0;  ///< Since it last was.

        /// Why it has given up. It does so if the first try fails, or if the server will not have
        /// it.
        std::exception_ptr failure;
        std::string farewell;  ///< Why the server has sent it away for now, if it has.
    };

    /// `jobs` must outlive this. With no `transport` it takes the one that suits the invite.
    Connection(Invite invite, std::string name, const Key& identity, ThreadPool& jobs,
               const TransportFactory& transport = {});
    /// Delivers what has been sent, if that takes no more than a moment, and leaves.
    ~Connection();
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    /// In order.
    [[nodiscard]] std::optional<Arrival> take();
    /// Until there is something to take, it has failed, or `seconds` are up.
    void wait(double seconds);
    /// The last few of each player.
    [[nodiscard]] std::map<SeatId, std::vector<PoseSnapshot>> take_snapshots();
    /// The last second's or so.
    [[nodiscard]] std::deque<PlayerSpeech> take_speech();
    [[nodiscard]] Status status() const;
    /// It covers all that has been taken.
    [[nodiscard]] std::uint64_t bytes_received() const { return bytes_received_; }

    /// It is refused unless the last Welcome taken is that of the present link.
    bool send(const ToServer& message);
    /// The latest goes out 30 times a second, or seldom if it is the same.
    void show(const Presence& presence);
    /// It goes out at once, or never.
    void speak(const SpeechPacket& packet);

private:
    bool step(bool may_block);
    void exchange();
    void handle(const Transport::Event& event);
    void take_rows(const Rows& rows);
    void receive(const std::string& bytes);
    void adopt(Source source, const Digest& digest);
    void add_materials(std::span<const MaterialText> texts);
    void deliver(Arrival arrival, std::size_t bytes);
    /// Tries again in a moment, or throws `why` if it never has joined.
    void drop(const Error& why);
    void send_presence();
    void read_some(double seconds);

    ThreadPool& jobs_;
    // The service's own.
    Invite invite_;
    std::string name_;
    Identity identity_;
    std::unique_ptr<Transport> transport_;
    std::optional<Stopwatch> closing_;
    LinkRef link_;
    std::optional<ClientHandshake> handshake_;
    std::optional<Key> seat_key_;
    std::vector<MaterialText> added_;
    std::optional<Recipe> recipe_;
    std::optional<Generator> generator_;
    Digest source_digest_{};
    std::deque<std::string> unread_;
    std::size_t unread_bytes_ = 0;
    std::string last_shown_;
    double next_try_ = 0, next_show_ = 0, shown_at_ = 0, heard_at_ = 0;

    const Stopwatch clock_;
    mutable std::mutex mutex_;  ///< Guards all down to the atomics.
    std::condition_variable arrived_;
    std::deque<std::pair<Arrival, std::size_t>> arrivals_;
    std::size_t arrival_bytes_ = 0;
    std::map<SeatId, std::vector<PoseSnapshot>> snapshots_;
    std::deque<PlayerSpeech> speech_;
    std::vector<std::string> outgoing_, spoken_;
    std::optional<Presence> presence_;
    double presence_at_ = 0, down_since_ = 0;
    std::uint64_t welcomes_ = 0, welcomes_taken_ = 0;
    bool is_joined_ = false;
    std::string farewell_;
    std::exception_ptr failure_;
    std::atomic<bool> stopping_ = false;
    std::atomic<std::uint64_t> bytes_received_ = 0;
    Service service_{jobs_, "connection", [this](bool may_block) { return step(may_block); }};
};

}  // namespace karst
