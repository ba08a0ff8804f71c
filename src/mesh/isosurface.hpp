#pragma once
#include <optional>
#include "core/progress.hpp"
#include "mesh/cell_scanner.hpp"
#include "mesh/sample_layers.hpp"

namespace karst {

struct IsosurfaceOptions {
    /// Past this, a float's excess over it could overflow.
    static constexpr double max_level = 1e30;

    double level = 0;
    bool is_inside_below = false;
    glm::dvec3 spacing{1};
    int margin = 0;  ///< So many outer layers serve only the normals.
};

/// Marching cubes over a caller's array, of any type and order. Owns working memory, so each thread
/// needs its own.
class Isosurface {
public:
    struct Result {
        std::span<const glm::vec3> positions;    ///< From the first sample within the margin.
        std::span<const glm::vec3> normals;      ///< Of length 1, outwards, from the gradient.
        std::span<const std::uint32_t> indices;  ///< Anticlockwise from outside.
    };

    /// Valid until the next call. It is unset if some sample is not finite as a float.
    [[nodiscard]] std::optional<Result> mesh(const StridedArray& array,
                                             const IsosurfaceOptions& options,
                                             const Progress& progress = no_progress);

private:
    /// Of an array that `order` has been applied to.
    bool scan(const StridedArray& array, const AxisOrder& order, const IsosurfaceOptions& options,
              const Progress& progress);

    SampleLayers layers_;
    CellScanner scanner_;
    PlainVector<glm::vec3> positions_, normals_;
};

}  // namespace karst
