#pragma once
#include <map>

#include "batch.hpp"

namespace karst::godot {

/// Cuts each chunk's collider into small pieces. Godot builds a shape's tree on the main thread, so
/// one piece is as long as a frame must ever wait, and an edit remakes only those that it touches.
class ColliderCutter {
public:
    static constexpr std::size_t max_triangles = 256;

    void add(const karst_collider& change, Batch& batch);

private:
    /// For each chunk, the number of each piece by a hash of its faces.
    std::map<Cell, std::map<std::size_t, std::int64_t>> pieces_;
    std::int64_t last_number_ = 0;
};

}  // namespace karst::godot
