#include "render/pipelines.hpp"

namespace karst {

std::vector<std::uint32_t> quad_indices(std::uint32_t quads) {
    std::vector<std::uint32_t> indices;
    for (std::uint32_t quad = 0; quad < quads; ++quad) {
        for (const std::uint32_t corner : {0, 1, 2, 2, 1, 3}) indices.push_back(quad * 4 + corner);
    }
    return indices;
}

}  // namespace karst
