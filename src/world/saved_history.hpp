#pragma once
#include <set>

#include "world/history.hpp"
#include "world/saver.hpp"

namespace karst {

/// Keeps the latest steps of a History among a world's records, so that undo outlasts closing.
/// docs/world-format.md has the layout. For the world's owner.
class SavedHistory {
public:
    static constexpr std::size_t max_steps = 1000, max_bytes = std::size_t{32} << 20;

    /// Both must outlive this, and `materials` the saver too.
    SavedHistory(Saver& saver, const MaterialTable& materials)
        : saver_(saver), materials_(materials) {}

    /// Returns whether there were any steps. `terrain` is the world's fingerprint; steps that were
    /// made on other terrain, or that cannot be read, count as forgotten.
    bool load(History& history, std::uint64_t terrain);
    /// Before the history changes. A crash then leaves no steps that skip the latest edits.
    void invalidate();
    /// Writes only the steps that are new, which the saver encodes.
    void store(const History& history, std::uint64_t terrain);

private:
    Saver& saver_;
    const MaterialTable& materials_;
    std::set<std::string> stored_;      ///< The names of the steps' records.
    std::vector<std::string> orphans_;  ///< Those of steps that were not loaded.
    bool is_stale_ = false;
};

}  // namespace karst
