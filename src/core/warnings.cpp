#include "core/warnings.hpp"

#include <algorithm>
#include <utility>

namespace karst {

std::string Warning::text() const {
    return where.prefix() + "warning: " + cause + "\n  fix: " + remedy;
}

void Warnings::add(Warning warning) {
    const std::lock_guard lock(mutex_);
    ++count_;
    latest_ = warning;
    if (listener_) return listener_(warning);
    if (waiting_.size() == most_kept) waiting_.pop_back();
    waiting_.push_back(std::move(warning));
}

std::vector<Warning> Warnings::take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(waiting_, {});
}

void Warnings::listen(std::function<void(const Warning&)> listener) {
    const std::lock_guard lock(mutex_);
    listener_ = std::move(listener);
    std::ranges::for_each(std::exchange(waiting_, {}), listener_);
}

std::uint64_t Warnings::count() const {
    const std::lock_guard lock(mutex_);
    return count_;
}

Warning Warnings::latest() const {
    const std::lock_guard lock(mutex_);
    return latest_;
}

}  // namespace karst
