#pragma once
#include "world/world.hpp"

namespace karst {

struct ExportOptions {
    static constexpr double max_chunks = 1 << 22,
                            max_tiles = 1 << 20;  ///< In one file, and in all.

    static constexpr int min_triangles = 12, max_triangles = 2'000'000;
    /// Millimetres.
    static constexpr double min_fit = 1, max_fit = 10'000, min_nozzle = 0.01, max_nozzle = 5,
                            usual_nozzle = 0.4;

    VoxelBox box;
    Path path;  ///< Its ending chooses the format.
    bool bakes_light = false;
    bool is_local = false;  ///< The box's lowest corner becomes the origin.
    double tolerance = 0;   ///< Metres, to simplify by.
    int tile = 0;           ///< Voxels a side, or 0 for one file.
    /// It writes the tiles whose numbers, from 1, leave the same remainder by `shards` as `shard`
    /// does.
    int shard = 0, shards = 1;
    Progress progress = no_progress;

    double fit = 0;             ///< Millimetres for the longest side, or 0 for its own size.
    std::size_t triangles = 0;  ///< A budget, or 0 for none.
    bool is_surface = false;    ///< Just what can be seen from outside, and so not closed.
    bool is_compressed = false;
    bool is_print = false;
    /// Each is of a print: it is of the caves' air; it has liquids as if they were solid.
    bool is_cast = false, has_liquids = false;
    double nozzle = 0;  ///< Millimetres, or 0 for the usual.

    [[nodiscard]] double nozzle_width() const { return nozzle > 0 ? nozzle : usual_nozzle; }
};

/// What it took to make a box printable.
struct PrintChanges {
    double detail = 0;  ///< Metres: it has nothing finer.
    /// Loose pieces that were stood on pillars or left out, and sealed caves.
    std::int64_t joined = 0, dropped = 0, filled = 0;
    std::int64_t thickened =
        0;  ///< Cells that were filled, where a part was too thin or two barely met.
};

struct Exported {
    Path path;
    VoxelBox box;
    std::int64_t count;  ///< Of triangles, or of a .vox file's voxels.
    std::optional<Vec3>
        millimetres;  ///< Of one that is fitted or printed: its width, depth and height.
    std::optional<PrintChanges> print;
};

/// Throws InputError if that cannot be exported, whatever the world.
void check_export(const ExportOptions& options);

/// Tells `written` of each file. A tile with nothing in it has none, and an empty box is an
/// InputError.
void export_box(const World& world, const ExportOptions& options,
                const std::function<void(const Exported&)>& written);

}  // namespace karst
