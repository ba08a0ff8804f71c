#pragma once
#include <functional>
#include <memory>
#include <vector>

#include <mutex>

namespace karst {

/// Lends out objects that own working memory, one to each thread that needs one at the moment.
template <class T>
class Pooled {
public:
    explicit Pooled(std::function<std::unique_ptr<T>()> make) : make_(std::move(make)) {}

    /// Returns `work(T&)`. An object that was in use when `work` threw is discarded.
    template <class Work>
    auto use(Work&& work) {
        std::unique_lock lock(mutex_);
        std::unique_ptr<T> object;
        if (!idle_.empty()) {
            object = std::move(idle_.back());
            idle_.pop_back();
        }
        lock.unlock();
        if (!object) object = make_();
        auto result = work(*object);
        lock.lock();
        idle_.push_back(std::move(object));
        return result;
    }

    /// While none is in use.
    void clear() { idle_.clear(); }

private:
    std::function<std::unique_ptr<T>()> make_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<T>> idle_;
};

}  // namespace karst
