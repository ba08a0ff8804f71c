#pragma once
#include <map>

#include "net/keys.hpp"
#include "world/world.hpp"

namespace karst {

/// Who changed what and when, since the server started, so that the host can take one player's
/// changes back. Unlike a History it outlasts the player's stay, and they cannot shorten it by
/// undoing.
class EditJournal {
public:
    /// Past the budget, the player who takes most of it loses their oldest changes.
    explicit EditJournal(std::size_t budget_bytes = 128 << 20) : budget_(budget_bytes) {}

    /// `now` is in seconds. A name, in any case, must always come with the same identity.
    void record(const std::string& name, const PublicKey& identity, History::Step done, double now);

    [[nodiscard]] std::size_t author_count() const { return authors_.size(); }
    [[nodiscard]] std::vector<std::string> names() const;
    /// Of whoever has changed anything under that name.
    [[nodiscard]] std::optional<PublicKey> identity_of(std::string_view name) const;

    struct Reversal {
        History::Step step;
        std::size_t edits = 0;
        bool is_whole = true;  ///< Else some from that time had been forgotten.
    };
    /// What takes back that player's changes between two times. It leaves every voxel that has been
    /// changed since, by them or by anyone.
    [[nodiscard]] Reversal plan(std::string_view name, double from, double to,
                                const World& world) const;
    /// Once that has been applied.
    void forget(std::string_view name, double from, double to);

private:
    struct Entry {
        History::Step inverse;
        std::uint64_t order;
        double time;
        std::size_t bytes;
    };
    struct Author {
        std::string name;
        PublicKey identity{};
        std::deque<Entry> entries;
        std::size_t bytes = 0;
        std::uint64_t last_order = 0;
        double forgotten_until = -HUGE_VAL;
    };

    std::map<std::string, Author> authors_;  ///< By name, in lower case.
    std::size_t budget_, bytes_ = 0;
    std::uint64_t recorded_ = 0;
};

}  // namespace karst
