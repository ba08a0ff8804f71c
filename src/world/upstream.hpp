#pragma once
#include "store/world_file.hpp"
#include "world/edit.hpp"
#include "world/history.hpp"

namespace karst {

/// How a call returns when a server decides its outcome. A world of one's own knows at once.
enum class Answer : std::uint8_t {
    awaited,  ///< With the server's word.
    guessed,  ///< At once, with what it will likely be; the world is put right later.
};

/// The server that a copy of a shared world follows. Each function is that of World.
class Upstream {
public:
    /// `stroke` is as for History::record.
    virtual std::int64_t apply(const Edit& edit, std::uint32_t stroke, Answer answer) = 0;
    virtual std::int64_t retrace(History::Direction direction, Answer answer) = 0;
    virtual void collect(VoxelPos treasure, Vec3 feet, Answer answer) = 0;
    virtual void add_materials(std::span<const MaterialText> texts) = 0;
    virtual void flow(double seconds) = 0;
    virtual void remember(const SavedPlayer& player) = 0;
    virtual bool save() = 0;
    virtual void catch_up(const VoxelBox& box) = 0;

protected:
    ~Upstream() = default;
};

}  // namespace karst
