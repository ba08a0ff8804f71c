// Each parser of ours, with enough of what follows it to try what it lets through.
#pragma once
#include <span>
#include <string_view>

namespace karst {

struct FuzzTarget {
    std::string_view name;
    /// Throws InputError or ProtocolError to refuse the bytes. Anything else is a fault.
    void (*parse)(std::string_view bytes);

    /// Whether they were not refused.
    bool accepts(std::string_view bytes) const;
};

[[nodiscard]] std::span<const FuzzTarget> fuzz_targets();
/// Throws Bug if there is none.
[[nodiscard]] const FuzzTarget& fuzz_target(std::string_view name);

}  // namespace karst
