#pragma once
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace karst {

/// Something that the user should know, and that stops nothing.
struct Warning {
    Location where;
    std::string cause, remedy;

    /// "file:line: warning: cause\n  fix: remedy".
    [[nodiscard]] std::string text() const;
};

/// Holds warnings until whoever faces the user takes them. Any thread may call it.
class Warnings {
public:
    /// Past this many that wait, a new one takes the place of the last.
    static constexpr std::size_t most_kept = 1024;

    void add(Warning warning);
    /// Oldest first.
    [[nodiscard]] std::vector<Warning> take();
    /// Hands `listener` those that wait, and each later one on the thread that adds it.
    void listen(std::function<void(const Warning&)> listener);

    /// How many there have been, and the last of them.
    [[nodiscard]] std::uint64_t count() const;
    [[nodiscard]] Warning latest() const;

private:
    mutable std::mutex mutex_;
    std::vector<Warning> waiting_;
    std::function<void(const Warning&)> listener_;
    Warning latest_;
    std::uint64_t count_ = 0;
};

}  // namespace karst
