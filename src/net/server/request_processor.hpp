#pragma once
#include "net/server/edit_journal.hpp"
#include "net/server/seat.hpp"

namespace karst {

using Log = std::function<void(const std::string& line)>;

/// Carries out the clients' requests, which puts their edits in one order, and tells each client
/// what it needs of the result. It never waits: terrain, large edits and saving are other threads'
/// work. For the server's thread.
class RequestProcessor {
public:
    /// The first two must outlive this. `wake` runs on a worker whenever there may be more to do.
    RequestProcessor(World& world, Seats& seats, std::function<void()> wake, Log log)
        : world_(world),
          seats_(seats),
          log_(std::move(log)),
          tasks_(world.jobs(), std::move(wake)) {}

    /// Gives each client a turn: one request and a few patches. Returns whether any had a use for
    /// it.
    bool take_turns(double now);
    /// Lets the day pass and the liquids flow, but only while somebody is looking. So for scripts
    /// alone, time passes when they say.
    void pass_time(double seconds);
    /// Tells a client that has just come of the flares that burn.
    void show_flares(Seat& seat, double now) const;

    [[nodiscard]] const EditJournal& journal() const { return journal_; }
    /// Takes back what that player changed between two times, as EditJournal::plan. It waits for
    /// the terrain.
    EditJournal::Reversal revert(std::string_view name, double from, double to);

private:
    struct Burning {
        Told told;
        double since;
    };

    /// Prepares the planning of just some chunks, or with null of all. Any thread may run the
    /// result.
    using Planner = std::function<std::function<History::Step()>(const ChunkSet* only)>;

    bool serve(Seat& seat, ClientConnection& here);
    [[nodiscard]] std::optional<Done> answer_to(Seat& seat, ClientConnection& here);
    /// Nothing until the plan is ready and holds for the world as it is. It reads the chunks of
    /// `reads`, and its author is charged for `voxels`.
    std::optional<Plan> work_out(Seat& seat, RequestProgress& progress,
                                 const std::vector<ChunkPos>& reads, double voxels,
                                 const Planner& planner);
    /// Each returns nothing until it is done, and throws an Error to fail.
    std::optional<Done> carry_out(Seat& seat, ClientConnection& here, const DoEdit& task);
    std::optional<Done> carry_out(Seat& seat, ClientConnection& here, const UndoRedo& task);
    std::optional<Done> carry_out(Seat& seat, ClientConnection& here, const Grab& task);
    std::optional<Done> carry_out(Seat& seat, ClientConnection& here, const Save& task);
    std::optional<Done> carry_out(Seat& seat, ClientConnection& here, const Sync& task);
    std::optional<Done> carry_out(Seat& seat, ClientConnection& here, const Signal& signal);
    std::optional<Done> carry_out(Seat& seat, ClientConnection& here, const FastForward& task);
    std::optional<Done> carry_out(Seat& seat, ClientConnection& here, const NewMaterials& task);
    std::optional<Done> carry_out(Seat& seat, ClientConnection& here, const PastePiece& task);
    std::optional<Done> carry_out(Seat& seat, ClientConnection& here, const Paste& task);
    std::optional<Done> carry_out(Seat& seat, ClientConnection& here, const Hour& task);
    std::optional<Done> carry_out(Seat& seat, ClientConnection& here, const Mark& task);
    void flow(double seconds);
    /// Clients that can make `edit` themselves are told to; the others are owed the chunks. Returns
    /// whether the author, who has predicted, can.
    bool commit(const Seat* author, const Plan& plan, const Edit* edit);

    World& world_;
    Seats& seats_;
    Log log_;
    double now_ = 0;
    TreasureMap treasure_{world_};
    std::unordered_map<ChunkPos, std::uint64_t, ChunkPosHash>
        changed_at_;  ///< The world's revision.
    std::deque<Burning> flares_;
    EditJournal journal_;
    ChunkPatchCache shop_{world_, tasks_};
    TaskGroup tasks_;
};

}  // namespace karst
