#pragma once
#include <algorithm>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "core/checkpoint.hpp"

namespace karst {

/// A square of the plane. Its size, and what `level` means, are the cache's owner's to say.
struct RegionKey {
    std::int32_t x = 0, z = 0;
    int level = 0;

    friend auto operator<=>(const RegionKey&, const RegionKey&) = default;
};

/// Results that take a whole region to work out, for the tables that formulas read. Each must be a
/// pure function of its key, so one that is dropped and made again has the same bits. It may read
/// the regions of an earlier cache, and never those of its own. The least recently used are dropped
/// to keep within a budget. Any thread may ask, and each region is made by just one.
template <class Region>
class RegionCache {
public:
    /// One that gives up at a checkpoint is called again later, with what it has left unfinished.
    using Make = std::function<Region(RegionKey, Unfinished&)>;

    /// `budget` bounds the sum of the regions' `bytes()`, less those that callers still hold.
    explicit RegionCache(std::size_t budget, Make make = {})
        : budget_(budget), make_(std::move(make)) {}

    [[nodiscard]] std::shared_ptr<const Region> at(RegionKey key) const { return at(key, make_); }
    /// For an owner that cannot say how to make a region until it asks for one.
    [[nodiscard]] std::shared_ptr<const Region> at(RegionKey key, const Make& make) const {
        std::unique_lock lock(mutex_);
        const auto [found, is_new] = places_.try_emplace(key);
        if (is_new) found->second = order_.insert(order_.begin(), std::make_shared<Slot>(key));
        order_.splice(order_.begin(), order_, found->second);
        const std::shared_ptr<Slot> slot = order_.front();
        if (!slot->region) {
            lock.unlock();
            fill(*slot, make);
            checkpoint();
        }
        return {slot, slot->region.get()};
    }

    [[nodiscard]] std::size_t bytes() const {
        const std::lock_guard lock(mutex_);
        return bytes_;
    }

private:
    struct Slot {
        explicit Slot(RegionKey its_key) : key(its_key) {}

        RegionKey key;
        std::mutex making;
        std::unique_ptr<const Region> region;  ///< Set once, under both locks.
        bool is_listed = true;
    };
    using Order = std::list<std::shared_ptr<Slot>>;

    /// More than there are kinds of job to take turns. Older ones belong to requests that were
    /// dropped, and the budget does not count them.
    static constexpr std::size_t most_unfinished = 6;

    Unfinished take_unfinished(RegionKey key) const {
        const std::lock_guard lock(mutex_);
        const auto found =
            std::ranges::find(unfinished_, key, &std::pair<RegionKey, Unfinished>::first);
        if (found == unfinished_.end()) return {};
        Unfinished taken = std::move(found->second);
        unfinished_.erase(found);
        return taken;
    }

    void fill(Slot& slot, const Make& make) const {
        const std::lock_guard making(slot.making);
        if (slot.region) return;
        Unfinished unfinished = take_unfinished(slot.key);
        std::unique_ptr<const Region> region;
        try {
            region = std::make_unique<const Region>(make(slot.key, unfinished));
        } catch (const GivenUp&) {
            const std::lock_guard lock(mutex_);
            unfinished_.emplace_front(slot.key, std::move(unfinished));
            if (unfinished_.size() > most_unfinished) unfinished_.pop_back();
            throw;
        }
        const std::lock_guard lock(mutex_);
        slot.region = std::move(region);
        if (slot.is_listed) bytes_ += slot.region->bytes();
        for (; bytes_ > budget_; order_.pop_back()) {
            Slot& oldest = *order_.back();
            if (oldest.region) bytes_ -= oldest.region->bytes();
            oldest.is_listed = false;
            places_.erase(oldest.key);
        }
    }

    std::size_t budget_;
    Make make_;
    mutable std::mutex mutex_;  ///< Never held while a region is made.
    mutable Order order_;       ///< The latest used is first.
    mutable std::map<RegionKey, typename Order::iterator> places_;
    mutable std::list<std::pair<RegionKey, Unfinished>> unfinished_;  ///< The latest is first.
    mutable std::size_t bytes_ = 0;
};

}  // namespace karst
