#include "net/server/edit_journal.hpp"

#include "core/text.hpp"

namespace karst {

void EditJournal::record(const std::string& name, const PublicKey& identity, History::Step done,
                         double now) {
    constexpr std::size_t max_authors = 1024;
    std::size_t bytes = sizeof(Entry);
    for (ChunkDiff& diff : done) {
        diff.invert();
        bytes += diff.bytes();
    }
    Author& author = authors_[{lower_case(name), identity}];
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
    for (const auto& [key, author] : authors_) {
        if (names.empty() || lower_case(names.back()) != key.first) names.push_back(author.name);
    }
    return names;
}

const EditJournal::AuthorKey* EditJournal::latest_called(std::string_view name) const {
    const std::string wanted = lower_case(name);
    const AuthorKey* latest = nullptr;
    for (const auto& [key, author] : authors_) {
        if (key.first == wanted &&
            (latest == nullptr || author.last_order > authors_.at(*latest).last_order))
            latest = &key;
    }
    return latest;
}

std::optional<PublicKey> EditJournal::identity_of(std::string_view name) const {
    const AuthorKey* key = latest_called(name);
    return key != nullptr ? std::optional(key->second) : std::nullopt;
}

EditJournal::Reversal EditJournal::plan(std::string_view name, double from, double to,
                                        const World& world) const {
    const AuthorKey* key = latest_called(name);
    if (key == nullptr) return {};
    const Author& target = authors_.at(*key);
    const auto is_chosen = [&](const Author& author, const Entry& entry) {
        return &author == &target && entry.time >= from && entry.time <= to;
    };
    Reversal reversal{.is_whole = target.forgotten_until < from};
    // For each chunk, its diffs from the newest back, and whether each is to be taken back.
    std::unordered_map<ChunkPos,
                       std::map<std::uint64_t, std::pair<const ChunkDiff*, bool>, std::greater<>>,
                       ChunkPosHash>
        pasts;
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
    const MaterialTable& materials = world.materials();
    for (const auto& [pos, past] : pasts) {
        const ChunkRef present = world.chunk(pos);
        Chunk chunk = *present;
        std::vector<ChunkDiff> later;
        for (const auto& [order, change] : past) {
            if (change.second) {
                chunk = change.first->still_holding(chunk, later, materials)
                            .applied_to(chunk, materials);
            } else {
                later.push_back(*change.first);
            }
        }
        if (ChunkDiff diff = ChunkDiff::between(pos, *present, chunk, materials); !diff.empty())
            reversal.step.push_back(std::move(diff));
    }
    return reversal;
}

void EditJournal::forget(std::string_view name, double from, double to) {
    const AuthorKey* key = latest_called(name);
    if (key == nullptr) return;
    Author& author = authors_.at(*key);
    std::erase_if(author.entries, [&](const Entry& entry) {
        if (entry.time < from || entry.time > to) return false;
        author.bytes -= entry.bytes;
        bytes_ -= entry.bytes;
        return true;
    });
}

}  // namespace karst
