#include "mesh/portals.hpp"
#include "mesh/local_bytes.hpp"

#include <algorithm>
#include <utility>

namespace karst {
namespace {

constexpr int last = chunk_edge - 1, half = chunk_edge / 2;

/// The connected groups of set bits in some layers of 32 rows, found by joining runs.
class Groups {
public:
    struct Run {
        std::uint32_t bits, parent;
    };

    /// With `cut`, no group reaches across the middle of any axis.
    Groups(std::span<const std::uint32_t> rows, bool cut) : starts(rows.size() + 1) {
        const std::size_t span = cut ? half : chunk_edge;
        runs.reserve(2 * rows.size());
        for (std::size_t row = 0; row < rows.size(); ++row) {
            for (std::uint32_t rest = rows[row]; rest != 0;) {
                const std::uint32_t part = cut && (rest & 0xffff) != 0 ? rest & 0xffff : rest;
                const std::uint32_t run = part & ~(part + (part & (0 - part)));
                rest ^= run;
                runs.push_back({run, static_cast<std::uint32_t>(runs.size())});
                if ((row & (span - 1)) > 0) join_last_to(row - 1);
                if ((row / chunk_edge & (span - 1)) > 0) join_last_to(row - chunk_edge);
            }
            starts[row + 1] = static_cast<std::uint32_t>(runs.size());
        }
        for (Run& run : runs) run.parent = runs[run.parent].parent;
    }

    [[nodiscard]] std::uint32_t group_at(int index) const {
        const Run* run = &runs[starts[index / chunk_edge]];
        while ((run->bits >> (index % chunk_edge) & 1) == 0) ++run;
        return run->parent;
    }

    std::vector<Run> runs;  ///< A group is named by its first run, which ends up each one's parent.
    std::vector<std::uint32_t> starts;

private:
    std::uint32_t root(std::uint32_t run) {
        while (runs[run].parent != run) run = runs[run].parent = runs[runs[run].parent].parent;
        return run;
    }
    void join_last_to(std::size_t row) {
        for (std::uint32_t other = starts[row]; other < starts[row + 1]; ++other) {
            if ((runs[other].bits & runs.back().bits) == 0) continue;
            const std::uint32_t a = root(other), b = root(runs.back().parent);
            runs.back().parent = std::min(a, b);
            runs[std::max(a, b)].parent = std::min(a, b);
        }
    }
};

/// The voxels that lie wholly within smooth rock: those whose 26 neighbours are in it too.
RowMask deep_in_rock(const Neighbourhood& around) {
    constexpr int side = chunk_edge + 2;
    std::array<std::uint32_t, std::size_t{side} * side> along_x;
    for (int y = -1; y <= chunk_edge; ++y) {
        for (int z = -1; z <= chunk_edge; ++z) {
            const ChunkPos offset = chunk_of({0, y, z});
            const Chunk& chunk = around.at(offset);
            const int first = index_in_chunk({0, y, z});
            const auto inside = [&](int dx, int x) {
                return around.at(offset.along(0, dx)).density(first + x, around.materials) > 0 ? 1U
                                                                                               : 0U;
            };
            std::uint32_t row = 0;
            if (chunk.densities() != nullptr) {
                row = mark_inside(&(*chunk.densities())[first]);
            } else if (chunk.is_uniform()) {
                row = 0 - inside(0, 0);
            } else {
                for (int x = 0; x < chunk_edge; ++x) row |= inside(0, x) << x;
            }
            along_x[(y + 1) * side + z + 1] =
                row == 0 ? 0
                         : row & (row << 1 | inside(-1, last)) & (row >> 1 | inside(1, 0) << last);
        }
    }
    RowMask deep;
    for (int row = 0; row < chunk_area; ++row) {
        deep[row] = ~0U;
        for (int i = 0; i < 9; ++i)
            deep[row] &= along_x[(row / chunk_edge + i / 3) * side + row % chunk_edge + i % 3];
    }
    return deep;
}

/// A plane of a chunk's voxels.
struct Sheet {
    int axis, layer;

    [[nodiscard]] VoxelPos voxel(int column, int row) const {
        return VoxelPos{}
            .along(axis, layer)
            .along(axis == 0 ? 2 : 0, column)
            .along(axis == 1 ? 2 : 1, row);
    }
    [[nodiscard]] std::uint32_t row_of(const RowMask& mask, int row) const {
        if (axis != 0) return mask[index_in_chunk(voxel(0, row)) / chunk_edge];
        std::uint32_t bits = 0;
        for (int z = 0; z < chunk_edge; ++z) bits |= (mask[row * chunk_edge + z] >> layer & 1) << z;
        return bits;
    }
};

/// Calls `visit(box, voxel)` with a box round each patch of the sheet's `rows`, and a voxel in that
/// patch.
template <class Visit>
void for_each_patch(Sheet sheet, std::span<const std::uint32_t> rows, bool cut, Visit visit) {
    const Groups patches(rows, cut);
    std::vector<VoxelBox> boxes(patches.runs.size(), VoxelBox::nothing());
    for (int row = 0; row < chunk_edge; ++row) {
        for (std::uint32_t i = patches.starts[row]; i < patches.starts[row + 1]; ++i) {
            const auto [bits, patch] = patches.runs[i];
            boxes[patch] = boxes[patch].joined({sheet.voxel(std::countr_zero(bits), row),
                                                sheet.voxel(last - std::countl_zero(bits), row)});
        }
    }
    for (std::size_t patch = 0; patch < boxes.size(); ++patch) {
        if (patches.runs[patch].parent == patch)
            visit(boxes[patch], sheet.voxel(std::countr_zero(patches.runs[patch].bits),
                                            boxes[patch].min[sheet.axis == 1 ? 2 : 1]));
    }
}

}  // namespace

Portals::Portals(const RowMask& clear, bool in_octants) {
    const Groups spaces(clear, in_octants);
    std::vector<std::uint32_t> numbered;  // The groups that have portals.
    const auto number_at = [&](VoxelPos p) {
        const std::uint32_t group = spaces.group_at(index_in_chunk(p));
        const auto number = std::ranges::find(numbered, group) - numbered.begin();
        if (number == std::ssize(numbered) && numbered.size() <= max_portals)
            numbered.push_back(group);
        return static_cast<std::uint8_t>(number);
    };
    for (int plane = 0; plane < planes; ++plane) {
        const bool inner = plane >= first_cut;
        const Sheet sheet =
            inner ? Sheet{plane - first_cut, half} : Sheet{plane / 2, plane % 2 * last};
        std::array<std::uint32_t, chunk_edge> rows{};
        for (int row = 0; row < chunk_edge && (in_octants || !inner); ++row)
            rows[row] = sheet.row_of(clear, row) &
                        (inner ? Sheet{sheet.axis, half - 1}.row_of(clear, row) : ~0U);
        for_each_patch(sheet, rows, in_octants, [&](const VoxelBox& box, VoxelPos p) {
            portals_.push_back({bytes_of(box.min), bytes_of(box.max), number_at(p),
                                number_at(p.along(sheet.axis, inner ? -1 : 0))});
        });
        starts_[plane + 1] = static_cast<std::uint32_t>(portals_.size());
    }
    if (std::max(portals_.size(), numbered.size()) > max_portals) {
        merge_all();
        return;
    }
    std::uint32_t group = ~0U;
    for (int row = 0; row < chunk_area; ++row) {
        for (std::uint32_t i = spaces.starts[row]; i < spaces.starts[row + 1]; ++i) {
            if (std::exchange(group, spaces.runs[i].parent) == spaces.runs[i].parent) continue;
            Stretch& stretch = stretches_.emplace_back(Stretch{static_cast<std::uint16_t>(
                row * chunk_edge + std::countr_zero(spaces.runs[i].bits))});
            if (const auto found = std::ranges::find(numbered, group); found != numbered.end())
                stretch.space = static_cast<std::uint8_t>(found - numbered.begin());
        }
    }
}

void Portals::merge_all() {
    std::vector<Portal> merged;
    decltype(starts_) starts{};
    for (int side = 0; side < planes; ++side) {
        for (const Portal& portal : side < first_cut ? on_plane(side) : std::span<const Portal>()) {
            if (merged.size() == starts[side]) merged.push_back({portal.min, portal.max, 0, 0});
            for (std::size_t axis = 0; axis < 3; ++axis) {
                merged.back().min[axis] = std::min(merged.back().min[axis], portal.min[axis]);
                merged.back().max[axis] = std::max(merged.back().max[axis], portal.max[axis]);
            }
        }
        starts[side + 1] = static_cast<std::uint32_t>(merged.size());
    }
    portals_ = std::move(merged);
    starts_ = starts;
    stretches_ = {{0, 0}};
}

std::optional<std::uint8_t> Portals::space_at(int index) const {
    const auto after = std::ranges::upper_bound(stretches_, index, {}, &Stretch::first);
    return after == stretches_.begin() ? std::nullopt : std::prev(after)->space;
}

const Portals& Portals::wide_open() {
    static const Portals open(
        [] {
            RowMask all;
            all.fill(~0U);
            return all;
        }(),
        false);
    return open;
}

std::shared_ptr<const Portals> Portals::of(const Neighbourhood& around) {
    // Never destroyed, as a caller's static world may be at work until the very end.
    static const auto& shut = *new auto(std::make_shared<const Portals>(RowMask{}, false));
    const MaterialTable& materials = around.materials;
    RowMask clear = around.at({}).mark([&](Material m) { return !materials.hides_faces(m); });
    const bool has_rock = std::ranges::any_of(around.at({}).palette(),
                                              [&](Material m) { return materials.is_smooth(m); });
    if (has_rock) {
        if (std::ranges::all_of(around.chunks, [&](const ChunkRef& chunk) {
                return chunk->densities() == nullptr &&
                       std::ranges::all_of(chunk->palette(),
                                           [&](Material m) { return materials.is_smooth(m); });
            }))
            return shut;
        const RowMask deep = deep_in_rock(around);
        for (int row = 0; row < chunk_area; ++row) clear[row] &= ~deep[row];
    }
    if (clear == RowMask{}) return shut;
    return std::ranges::count(clear, ~0U) == chunk_area
               ? nullptr
               : std::make_shared<const Portals>(clear, has_rock);
}

}  // namespace karst
