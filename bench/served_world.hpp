#pragma once
#include "net/server/server.hpp"

namespace karst {

/// A saved world and a site to serve with it, which go when this does.
struct ServedFiles {
    /// As large as the game's page.
    static constexpr std::size_t page_bytes = 2'200'000;

    explicit ServedFiles(const char* preset);
    /// Thousands of small pits and heaps round the spawn, which pack far worse than one large box
    /// would. Returns how many voxels changed.
    std::int64_t edit_a_million_voxels() const;  // NOLINT(modernize-use-nodiscard)
    /// With TLS.
    [[nodiscard]] WebOptions web() const;

    TempFolder folder;
    Path world = folder / "world.karst";
};

}  // namespace karst
