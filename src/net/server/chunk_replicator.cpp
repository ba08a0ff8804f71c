#include "net/server/chunk_replicator.hpp"

#include <utility>

namespace karst {
namespace {

constexpr std::size_t ordered_ahead = 12;
/// Chunks past the view whose voxels still decide its meshes and light, wherever the eye is in its
/// own.
constexpr int margin = 3;

}  // namespace

void ChunkReplicator::owe(ChunkPos pos) {
    if (owed_.insert(pos).second && sees_any({pos, pos}) && !must_sort_) in_view_.push_back(pos);
}

bool ChunkReplicator::owes_any(const ChunkBox& box) const {
    return !owed_.empty() && box.any_of([&](ChunkPos pos) { return owed_.contains(pos); });
}

void ChunkReplicator::set_view(double metres) {
    const int radius = metres > 0 ? static_cast<int>(std::ceil(metres / chunk_edge)) + margin : 0;
    must_sort_ = std::exchange(radius_, radius) != radius || must_sort_;
}

void ChunkReplicator::move_to(ChunkPos centre) {
    must_sort_ = std::exchange(centre_, centre) != centre || must_sort_;
}

bool ChunkReplicator::sees_any(const ChunkBox& box) const {
    ChunkPos nearest;
    for (int axis = 0; axis < 3; ++axis)
        nearest[axis] = std::clamp(centre_[axis], box.min[axis], box.max[axis]);
    return distance_squared(nearest, centre_) < radius_ * radius_;
}

void ChunkReplicator::hurry(const ChunkBox& box) {
    if (box.empty()) return;
    if (box.volume() < static_cast<double>(owed_.size())) {
        box.for_each([&](ChunkPos pos) {
            if (owed_.contains(pos)) hurried_.push_back(pos);
        });
    } else {
        std::ranges::copy_if(owed_, std::back_inserter(hurried_),
                             [&](ChunkPos pos) { return box.contains(pos); });
    }
}

bool ChunkReplicator::send_one(Link& link, ChunkPatchCache& shop, double now) {
    if (link.backlog() > max_backlog) return false;
    if (std::exchange(must_sort_, false)) {
        in_view_.clear();
        std::ranges::copy_if(owed_, std::back_inserter(in_view_), [&](ChunkPos pos) {
            return sees_any({pos, pos});
        });
        std::ranges::sort(in_view_, std::greater(),
                          [&](ChunkPos pos) { return distance_squared(pos, centre_); });
    }
    const auto skip_sent = [&](std::vector<ChunkPos>& queue) {
        while (!queue.empty() && !owed_.contains(queue.back())) queue.pop_back();
    };
    skip_sent(hurried_);
    skip_sent(in_view_);
    std::vector<ChunkPos>& queue = hurried_.empty() ? in_view_ : hurried_;
    if (queue.empty() || (hurried_.empty() && !unhurried_.has_some(now))) return false;
    const SharedBytes message = shop.find(queue.back());
    for (std::size_t i = 2; i <= std::min(ordered_ahead, queue.size()); ++i)
        shop.order(queue[queue.size() - i]);
    if (!message) return false;
    link.send(message);
    if (hurried_.empty()) unhurried_.spend(1);
    owed_.erase(queue.back());
    queue.pop_back();
    return true;
}

}  // namespace karst
