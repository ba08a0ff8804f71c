// The subcommands. Each prints its results, and throws an Error to fail.
#pragma once
#include <optional>
#include <string>
#include <vector>

namespace karst {

inline constexpr const char* default_preset = "karst";

/// The command line, with values as they were typed. Each command reads those that it has.
struct Options {
    bool names_world = false;  ///< For `play`: else it is the default.
    std::string world =
        default_preset;  ///< Or the file of `new`, `info`, `check`, `backup` and `import`.
    std::string recipe = default_preset;
    std::string script = "-";
    std::string output;
    std::optional<std::string> seed, threads, at, look, size, view, time, box, scale, quality, name,
        listen, address, players, keys, base, blocks, height, exaggerate, clearance, simplify, tile,
        shard, spacing, encoding, renderer, cert, key, link, backups, field, frames, without, fit,
        triangles, nozzle, count, where;
    std::vector<std::string> via;
    bool json = false, slice = false, depth_of_field = false, vr = false, smooth = false,
         big_endian = false, light = false, local = false, web = false, panorama = false,
         lamp = false, grid = false, print = false, cast = false, liquids = false, surface = false,
         compress = false;
};

void play_command(const Options& options);
void new_command(const Options& options);
void run_command(const Options& options);
void serve_command(const Options& options);
void shot_command(const Options& options);
void map_command(const Options& options);
void seeds_command(const Options& options);
void info_command(const Options& options);
void check_command(const Options& options);
void backup_command(const Options& options);
void import_command(const Options& options);
void export_command(const Options& options);
void doctor_command(const Options& options);

}  // namespace karst
