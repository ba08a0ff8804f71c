#pragma once
#include <functional>
#include <unordered_map>
#include <vector>

#include "core/progress.hpp"
#include "mesh/greedy.hpp"
#include "mesh/strided_array.hpp"

namespace karst {

/// The greedy mesher over a caller's array of whole numbers, of any size, which it cuts into tiles.
/// 0 is air, as is all outside the array. Owns working memory, so each thread needs its own.
class ArrayBlockMesher {
public:
    /// It lasts as long as the call that it is given to. A lone one lasts until the next `mesh`.
    struct Tile {
        glm::ivec3 first;  ///< Its lowest voxel, from the first within the margin.
        std::span<const Quad> quads;
        /// The bits of the array's number for each Quad::value. It is empty for an array of bytes,
        /// whose numbers are the values.
        std::span<const std::uint64_t> labels;
        bool is_alone;
    };

    /// The outer `margin` layers are the neighbours', and are not meshed.
    void mesh(const StridedArray& array, int margin, const std::function<void(const Tile&)>& use,
              const Progress& progress = no_progress);

private:
    /// Copies a tile with the voxels round it. Returns false if it has too many labels for a byte.
    template <class T>
    bool fill(const StridedArray& array, glm::ivec3 first, glm::ivec3 part, int edge);
    void mesh_tile(const StridedArray& array, int margin, glm::ivec3 first, glm::ivec3 part,
                   bool is_alone, const std::function<void(const Tile&)>& use);

    GreedyMesher greedy_;
    std::vector<std::uint8_t> padded_;
    std::vector<std::uint64_t> labels_;
    std::unordered_map<std::uint64_t, std::uint8_t> values_;
};

}  // namespace karst
