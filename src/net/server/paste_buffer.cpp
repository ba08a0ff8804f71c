#include "net/server/paste_buffer.hpp"

#include <fmt/core.h>
#include <utility>

namespace karst {
namespace {

[[noreturn]] void fail_incomplete() {
    throw InputError({}, "the host lacks a part of the model, so none of it is pasted",
                     "paste it again");
}

}  // namespace

void PasteBuffer::add(const PastePiece& piece, const MaterialTable& materials) {
    const auto* box = std::get_if<VoxelBox>(&piece.edit.region);
    if (!piece.edit.stamp || box == nullptr || box->clipped(piece.whole) != *box ||
        chunks_of(*box).volume() != 1)
        fail_incomplete();
    check_edit(piece.edit, materials);
    const Stamp& part = *piece.edit.stamp;
    if (piece.number == 0) {
        check_edit({piece.whole}, materials);
        const VoxelPos origin = origin_of(chunk_of(piece.whole.min));
        *this = {};
        whole_ = piece.whole;
        stamp_ = std::make_shared<Stamp>(Stamp{Volume(whole_.moved(-origin).max.moved(1, 1, 1)),
                                               {},
                                               origin,
                                               part.is_exact,
                                               {},
                                               part.air_digs});
    }
    if (!stamp_ || piece.number != pieces_ || piece.whole != whole_) fail_incomplete();
    // Every piece numbers the materials as the world does.
    if (part.materials.size() > stamp_->materials.size()) stamp_->materials = part.materials;

    Volume& voxels = stamp_->voxels;
    const ChunkPos pos = chunk_of(box->moved(-stamp_->origin).min);
    const auto held = [&] { return voxels.find(pos) != nullptr ? voxels.find(pos)->bytes() : 0; };
    bytes_ -= held();
    voxels.fill_cells(pos, [&](VoxelPos p) {
        const VoxelPos in_world = p.moved(stamp_->origin.x, stamp_->origin.y, stamp_->origin.z);
        return box->contains(in_world) ? part.cell(in_world) : voxels.cell(p);
    });
    bytes_ += held();
    ++pieces_;
    if (bytes_ <= limits::paste_bytes) return;
    *this = {};
    throw InputError({},
                     fmt::format("the model takes more than the limit of {} MiB for a shared world",
                                 limits::paste_bytes >> 20),
                     "split it into parts");
}

Edit PasteBuffer::take(const Paste& paste) {
    const PasteBuffer gathered = std::exchange(*this, {});
    if (!gathered.stamp_ || gathered.pieces_ != paste.pieces) fail_incomplete();
    return {.region = gathered.whole_, .mode = Edit::Mode::stamp, .stamp = gathered.stamp_};
}

}  // namespace karst
