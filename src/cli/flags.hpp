// Reading flags' values.
#pragma once
#include "cli/commands.hpp"
#include "core/text.hpp"
#include "formats/heightmap.hpp"
#include "game/arguments.hpp"
#include "net/client/client.hpp"

namespace karst {

[[nodiscard]] std::optional<std::int64_t> seed_of(const Options& options);
/// Refuses a --seed that is not the world's.
void check_seed(const Options& options, const WorldSource& source);
/// 0 if unset, for one a core.
[[nodiscard]] int threads_of(const Options& options);

[[nodiscard]] std::optional<VoxelBox> box_of(const Options& options);
/// Metres for each pixel of a map.
[[nodiscard]] std::optional<int> scale_of(const Options& options);
[[nodiscard]] HeightmapLayout heightmap_layout_of(const Options& options);

/// That of --name, or else `usual`.
[[nodiscard]] std::string name_of(const Options& options, const std::string& usual);
/// Throws InputError if `name` is an invite, which `command` cannot take.
void refuse_invite(const std::string& name, std::string_view command);

/// Refuses a name that is no PNG's, and a place that cannot be written.
void check_picture_output(const Path& path);

enum class Backend : std::uint8_t;
/// Of --renderer, if that is given.
[[nodiscard]] std::optional<Backend> backend_of(const Options& options);

}  // namespace karst
