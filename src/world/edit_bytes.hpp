// Edits as bytes, for a game's own network. They hold the voxels that changed as they now are, so
// they serve for any kind of edit, and applying them twice does no harm. docs/library.md has the
// layout.
#pragma once
#include <bitset>

#include "world/world.hpp"

namespace karst {

enum class EditBytes : std::uint8_t {
    changes,   ///< Laid over the chunks as they are.
    snapshot,  ///< Laid over the untouched terrain, in place of all other edits.
};

/// The most chunks in each kind.
inline constexpr std::array<std::size_t, 2> max_edit_bytes_chunks = {4096, 1 << 20};
/// What either may unpack to.
inline constexpr std::size_t max_unpacked_edit_bytes = (std::size_t{2} << 30) - 1;

/// Notes which voxels a world's own edits, undoing and liquids change. The world must outlive it.
/// For the world's owner.
class EditRecorder {
public:
    using Mask = std::bitset<chunk_volume>;

    explicit EditRecorder(World& world);
    ~EditRecorder() { world_.editor().record({}); }
    EditRecorder(const EditRecorder&) = delete;
    EditRecorder& operator=(const EditRecorder&) = delete;

    /// The changes since the last call, as far as they fit. Empty if there are none.
    [[nodiscard]] std::string take();
    void clear() { touched_.clear(); }

private:
    World& world_;
    std::unordered_map<ChunkPos, Mask, ChunkPosHash> touched_;
};

/// Every edit that the world has.
[[nodiscard]] std::string snapshot_of(const World& world);

/// Whole or not at all; bytes that Karst would not write for this world are an InputError. Returns
/// how many voxels change in material or stain.
std::int64_t apply_edit_bytes(World& world, std::string_view bytes, EditBytes kind);

/// Puts the header and the checksum round the materials and chunks.
[[nodiscard]] std::string seal_edit_bytes(const World& world, EditBytes kind,
                                          std::string_view body);

}  // namespace karst
