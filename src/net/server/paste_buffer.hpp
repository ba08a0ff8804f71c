#pragma once
#include "net/messages.hpp"

namespace karst {

/// Gathers the pieces of one player's model, so that it is placed whole or not at all. Each call
/// throws InputError if a piece is missing, out of place or past the limit.
class PasteBuffer {
public:
    void add(const PastePiece& piece, const MaterialTable& materials);
    /// The edit that places it. The buffer is then empty.
    [[nodiscard]] Edit take(const Paste& paste);

private:
    VoxelBox whole_;
    std::shared_ptr<Stamp> stamp_;  ///< Its chunks line up with the world's.
    std::uint32_t pieces_ = 0;
    std::size_t bytes_ = 0;
};

}  // namespace karst
