#include "net/server/edit_journal.hpp"

#include <bitset>
#include "core/text.hpp"

namespace karst {
namespace {

using VoxelSet = std::bitset<chunk_volume>;

template <class Value>
void append_outside(const VoxelSet& left_out, const std::vector<ChangedRun<Value>>& runs,
                    std::vector<ChangedRun<Value>>& to) {
    for (const ChangedRun<Value>& run : runs) {
        for (int i = run.first; i < run.first + run.count; ++i) {
            if (left_out[i]) continue;
            if (i == run.first || left_out[i - 1])
                to.push_back({static_cast<std::uint16_t>(i), 0, run.before, run.after});
            ++to.back().count;
        }
    }
}

/// One chunk's inverse diffs from the newest back, and whether each is to be applied.
using ChunkPast = std::map<std::uint64_t, std::pair<const ChunkDiff*, bool>, std::greater<>>;

/// The chosen ones as one diff, less the voxels that a newer one of the others changed.
ChunkDiff merge_chosen(ChunkPos pos, const ChunkPast& past) {
    ChunkDiff merged{pos};
    VoxelSet replaced, marked;  // The second has the first, and those whose attribute changed.
    for (const auto& [order, change] : past) {
        const auto [diff, is_chosen] = change;
        if (is_chosen) {
            append_outside(replaced, diff->runs, merged.runs);
            append_outside(marked, diff->attribute_runs, merged.attribute_runs);
            continue;
        }
        for (const ChangedRun<Voxel>& run : diff->runs) {
            for (int i = 0; i < run.count && run.before.material != run.after.material; ++i)
                marked[run.first + i] = replaced[run.first + i] = true;
        }
        for (const ChangedRun<VoxelAttribute>& run : diff->attribute_runs) {
            for (int i = 0; i < run.count; ++i) marked.set(run.first + i);
        }
    }
    return merged;
}

}  // namespace

void EditJournal::record(const std::string& name, const PublicKey& identity, History::Step done,
                         double now) {
    constexpr std::size_t max_authors = 1024;
    std::size_t bytes = sizeof(Entry);
    for (ChunkDiff& diff : done) {
        diff.invert();
        bytes += diff.bytes();
    }
    Author& author = authors_[lower_case(name)];
    author.identity = identity;
    author.name = name;
    author.entries.push_back({std::move(done), author.last_order = ++recorded_, now, bytes});
    author.bytes += bytes;
    for (bytes_ += bytes; bytes_ > budget_;) {
        Author& largest = std::ranges::max_element(authors_, {}, [](const auto& one) {
                              return one.second.bytes;
                          })->second;
        const Entry& oldest = largest.entries.front();
        largest.forgotten_until = oldest.time;
        largest.bytes -= oldest.bytes;
        bytes_ -= oldest.bytes;
        largest.entries.pop_front();
    }
    if (authors_.size() <= max_authors) return;
    const auto stalest = std::ranges::min_element(
        authors_, {}, [](const auto& one) { return one.second.last_order; });
    bytes_ -= stalest->second.bytes;
    authors_.erase(stalest);
}

std::vector<std::string> EditJournal::names() const {
    std::vector<std::string> names;
    for (const auto& [key, author] : authors_) names.push_back(author.name);
    return names;
}

std::optional<PublicKey> EditJournal::identity_of(std::string_view name) const {
    const auto found = authors_.find(lower_case(name));
    return found != authors_.end() ? std::optional(found->second.identity) : std::nullopt;
}

EditJournal::Reversal EditJournal::plan(std::string_view name, double from, double to,
                                        const World& world) const {
    const auto found = authors_.find(lower_case(name));
    if (found == authors_.end()) return {};
    const Author& target = found->second;
    const auto is_chosen = [&](const Author& author, const Entry& entry) {
        return &author == &target && entry.time >= from && entry.time <= to;
    };
    Reversal reversal{.is_whole = target.forgotten_until < from};
    std::unordered_map<ChunkPos, ChunkPast, ChunkPosHash> pasts;
    for (const Entry& entry : target.entries) {
        if (!is_chosen(target, entry)) continue;
        ++reversal.edits;
        for (const ChunkDiff& diff : entry.inverse) pasts.try_emplace(diff.pos);
    }
    for (const auto& [other, author] : authors_) {
        for (const Entry& entry : author.entries) {
            for (const ChunkDiff& diff : entry.inverse) {
                if (const auto past = pasts.find(diff.pos);
                    past != pasts.end() && entry.time >= from)
                    past->second[entry.order] = {&diff, is_chosen(author, entry)};
            }
        }
    }
    for (const auto& [pos, past] : pasts) reversal.step.push_back({pos});
    world.jobs().for_each(reversal.step.size(), [&](std::size_t i) {
        const ChunkPos pos = reversal.step[i].pos;
        reversal.step[i] = merge_chosen(pos, pasts.at(pos))
                               .still_holding(*world.chunk(pos), {}, world.materials());
    });
    std::erase_if(reversal.step, [](const ChunkDiff& diff) { return diff.empty(); });
    return reversal;
}

void EditJournal::forget(std::string_view name, double from, double to) {
    const auto found = authors_.find(lower_case(name));
    if (found == authors_.end()) return;
    Author& author = found->second;
    std::erase_if(author.entries, [&](const Entry& entry) {
        if (entry.time < from || entry.time > to) return false;
        author.bytes -= entry.bytes;
        bytes_ -= entry.bytes;
        return true;
    });
}

}  // namespace karst
