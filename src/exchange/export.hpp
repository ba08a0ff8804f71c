#pragma once
#include "world/world.hpp"

namespace karst {

struct ExportOptions {
    static constexpr double max_chunks = 1 << 22,
                            max_tiles = 1 << 20;  ///< In one file, and in all.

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
};

struct Exported {
    Path path;
    VoxelBox box;
    std::int64_t count;  ///< Of triangles, or of a .vox file's voxels.
};

/// Throws InputError if that cannot be exported, whatever the world.
void check_export(const ExportOptions& options);

/// Tells `written` of each file. A tile with nothing in it has none, and an empty box is an
/// InputError.
void export_box(const World& world, const ExportOptions& options,
                const std::function<void(const Exported&)>& written);

}  // namespace karst
