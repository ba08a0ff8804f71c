#include "net/patch_shop.hpp"

#include "net/messages.hpp"
#include "net/patch.hpp"

namespace karst {
namespace {

constexpr std::size_t max_message_bytes = std::size_t{32} << 20, bytes_an_entry = 128;
/// Few, as edits that wait for terrain queue behind them.
constexpr std::size_t max_orders = 32;

SharedBytes message_of(ChunkPos pos, std::string patch) {
    return std::make_shared<const std::string>(to_bytes(Patch{pos, std::move(patch)}));
}

}  // namespace

PatchShop::Made PatchShop::make(ChunkPos pos, ChunkRef untouched) const {
    if (!untouched) untouched = world_.untouched(pos);
    return {untouched,
            message_of(pos, make_patch(*untouched, *world_.chunk(pos), world_.materials()))};
}

void PatchShop::keep(ChunkPos pos, const SharedBytes& message) {
    if (message_bytes_ > max_message_bytes) {
        messages_.clear();
        message_bytes_ = 0;
    }
    message_bytes_ += message->size() + bytes_an_entry;
    messages_[pos] = message;
}

SharedBytes PatchShop::find(ChunkPos pos) {
    if (const auto found = messages_.find(pos); found != messages_.end()) return found->second;
    if (!world_.is_edited(pos)) return message_of(pos, {});
    // Here and now, or a chunk that keeps changing would never be ready.
    if (ChunkRef untouched = untouched_.find(pos); untouched && world_.is_at_hand(pos)) {
        SharedBytes message = make(pos, std::move(untouched)).message;
        keep(pos, message);
        return message;
    }
    order(pos);
    return nullptr;
}

void PatchShop::order(ChunkPos pos) {
    if (orders_.size() >= max_orders || orders_.contains(pos) || messages_.contains(pos) ||
        !world_.is_edited(pos))
        return;
    orders_[pos].made = errands_.start(
        [this, pos, untouched = untouched_.find(pos)] { return make(pos, untouched); });
}

void PatchShop::forget(ChunkPos pos) {
    messages_.erase(pos);
    if (const auto found = orders_.find(pos); found != orders_.end())
        found->second.is_overtaken = true;
}

void PatchShop::collect() {
    for (auto order = orders_.begin(); order != orders_.end();) {
        if (!is_ready(order->second.made)) {
            ++order;
            continue;
        }
        const Made made = order->second.made.get();
        untouched_.put(order->first, made.untouched);
        if (!order->second.is_overtaken) keep(order->first, made.message);
        order = orders_.erase(order);
    }
}

}  // namespace karst
