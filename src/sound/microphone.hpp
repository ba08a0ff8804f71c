#pragma once
#include <vector>

namespace karst {

/// Where a player's voice comes from.
class Microphone {
public:
    /// Once a frame: the mono samples, at `sample_rate`, that have come since the last call. The
    /// device is open only while it is wanted. Throws an Error if it cannot be opened.
    [[nodiscard]] virtual std::vector<float> record(bool is_wanted) = 0;

protected:
    ~Microphone() = default;
};

}  // namespace karst
