#include "net/server/chunk_patch_cache.hpp"

#include "net/chunk_patch.hpp"
#include "net/messages.hpp"

namespace karst {
namespace {

constexpr std::size_t max_cached_bytes = std::size_t{32} << 20, bytes_an_entry = 128;
/// Few, as edits that wait for terrain queue behind them.
constexpr std::size_t max_orders = 32;

SharedBytes message_of(ChunkPos pos, std::string patch) {
    return std::make_shared<const std::string>(to_bytes(ChunkPatch{pos, std::move(patch)}));
}

}  // namespace

SharedBytes ChunkPatchCache::make(ChunkPos pos) const {
    return message_of(
        pos, make_patch(*world_.chunks().untouched(pos), *world_.chunk(pos), world_.materials()));
}

void ChunkPatchCache::keep(ChunkPos pos, const SharedBytes& message) {
    if (message_bytes_ > max_cached_bytes) {
        messages_.clear();
        message_bytes_ = 0;
    }
    message_bytes_ += message->size() + bytes_an_entry;
    messages_[pos] = message;
}

SharedBytes ChunkPatchCache::find(ChunkPos pos) {
    if (const auto found = messages_.find(pos); found != messages_.end()) return found->second;
    if (!world_.chunks().is_edited(pos)) return message_of(pos, {});
    // Here and now, or a chunk that keeps changing would never be ready.
    if (world_.chunks().find_untouched(pos) && world_.chunks().find(pos)) {
        SharedBytes message = make(pos);
        keep(pos, message);
        return message;
    }
    order(pos);
    return nullptr;
}

void ChunkPatchCache::order(ChunkPos pos) {
    if (orders_.size() >= max_orders || orders_.contains(pos) || messages_.contains(pos) ||
        !world_.chunks().is_edited(pos))
        return;
    orders_[pos].made = tasks_.start("patch", Priority::normal, [this, pos] { return make(pos); });
}

void ChunkPatchCache::forget(ChunkPos pos) {
    messages_.erase(pos);
    if (const auto found = orders_.find(pos); found != orders_.end())
        found->second.is_overtaken = true;
}

void ChunkPatchCache::collect() {
    for (auto order = orders_.begin(); order != orders_.end();) {
        if (!is_ready(order->second.made)) {
            ++order;
            continue;
        }
        const SharedBytes message = order->second.made.get();
        if (!order->second.is_overtaken) keep(order->first, message);
        order = orders_.erase(order);
    }
}

}  // namespace karst
