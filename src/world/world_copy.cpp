#include "world/world_copy.hpp"

#include "world/names.hpp"

namespace karst {

void WorldCopy::add_chunks(std::span<const ChunkPos> positions, const Unfinished& unfinished) {
    auto& done = unfinished.state<Checklist>(positions.size());
    const bool has_resumed = !done.empty() && done[0] != 0;
    // Not WorldEditor::in_parallel, as a report of progress may cancel, and this may be a rescue.
    world_.jobs().for_each(positions.size(), [&](std::size_t i) {
        if (done[i] != 0) return;
        world_.editor().check_interruption();
        add_chunk(positions[i]);
        done[i] = 1;
        checkpoint_in_loop(has_resumed);
    });
}

void WorldCopy::add_chunk(ChunkPos pos) {
    ChunkRef kept;
    try {
        kept = world_.chunk(pos);
    } catch (const Error&) {
        kept = nullptr;
    }
    if (!kept || world_.chunks().is_damaged(pos)) return void(++unread_);
    file_.write({{{pos, kept}}}, world_.materials());
}

void WorldCopy::add_state() {
    const Finds& finds = world_.simulation().finds();
    Records records = world_.saver().records("");
    std::erase_if(records, [](const auto& record) { return record.first.starts_with("undo"); });
    file_.write({{},
                 world_.saver().players(),
                 {finds.begin(), finds.end()},
                 world_.simulation().disturb({}),
                 world_.added_materials(),
                 records},
                world_.materials());
}

std::size_t WorldCopy::write(const Path& path, Readers readers) {
    file_.copy_to(path, readers);
    return unread_;
}

std::size_t save_as(World& world, const Path& path, Readers readers) {
    check_new_world_name(path);
    WorldCopy copy(world);
    copy.add_chunks(world.chunks().edited());
    copy.add_state();
    return copy.write(path, readers);
}

}  // namespace karst
