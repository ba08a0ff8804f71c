#pragma once
#include <vector>

#include "world/world.hpp"

namespace karst {

/// Stands between a command and the files that its output would replace or remove.
class OutputGuard {
public:
    /// For a command that has read nothing.
    OutputGuard() = default;
    /// For one that has read that world: its file, or its recipe with all that this names.
    explicit OutputGuard(const World& world);

    /// Throws InputError if `path` is one of the command's inputs, a saved world by any name, or a
    /// link to a file of another kind.
    void check(const Path& path) const;
    [[nodiscard]] bool is_input(const Path& path) const;

private:
    std::vector<Path> inputs_;
};

}  // namespace karst
