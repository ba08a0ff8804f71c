#include "render/mesh_table.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

namespace karst {

void MeshTable::Upload::write(std::byte* to) const {
    to = std::ranges::copy(std::as_bytes(std::span(mesh->quads)), to).out;
    std::ranges::copy(std::as_bytes(std::span(mesh->shades)), to);
}

PageRange MeshTable::allocate(std::size_t bytes) {
    // Coarse sizes leave fewer slivers between meshes.
    const auto size = static_cast<std::uint32_t>((bytes + 255) / 256 * 256);
    for (std::uint32_t page = 0;; ++page) {
        if (page == pages_.size()) pages_.emplace_back(page_bytes);
        if (const auto start = pages_[page].allocate(size)) return {page, *start, size};
    }
}

void MeshTable::apply(std::vector<MeshChange> changes) {
    for (MeshChange& change : changes) {
        if (const auto old = entries_.extract(change.pos))
            retired_.back().push_back(old.mapped().range);
        if (!change.mesh) continue;
        const PageRange range = allocate(change.mesh->bytes());
        entries_[change.pos] = {range, change.mesh->face_starts};
        uploads_.push_back({range, std::move(change.mesh)});
    }
}

std::vector<MeshTable::Upload> MeshTable::begin_frame() {
    if (retired_.size() > frames_in_flight) {
        for (const PageRange& range : retired_.front())
            pages_[range.page].free(range.start, range.size);
        retired_.pop_front();
    }
    retired_.emplace_back();
    return std::exchange(uploads_, {});
}

void MeshTable::cull(std::span<const Camera> cameras, double reach, VoxelPos base,
                     DrawList& list) const {
    const std::vector<Frustum> frustums(cameras.begin(), cameras.end());
    Vec3 lowest_eye = cameras[0].eye, highest_eye = lowest_eye;
    for (const Camera& camera : cameras) {
        lowest_eye = glm::min(lowest_eye, camera.eye);
        highest_eye = glm::max(highest_eye, camera.eye);
    }
    struct Seen {
        double distance;
        Vec3 low;
        const Entry* entry;
    };
    std::vector<Seen> seen;
    for (const auto& [pos, entry] : entries_) {
        const Vec3 low = corner_of(origin_of(pos)), high = low + double{chunk_edge};
        if (glm::length(glm::max(glm::max(low - highest_eye, lowest_eye - high), 0.0)) > reach)
            continue;
        if (std::ranges::none_of(
                frustums, [&](const Frustum& frustum) { return frustum.may_see(low, high); }))
            continue;
        seen.push_back({glm::distance((low + high) / 2.0, lowest_eye), low, &entry});
    }
    std::ranges::sort(seen, [](const Seen& a, const Seen& b) {
        return std::tie(a.distance, a.low.x, a.low.y, a.low.z) <
               std::tie(b.distance, b.low.x, b.low.y, b.low.z);
    });

    list.chunks.clear();
    list.triangles = 0;
    list.by_page.resize(pages_.size());
    for (std::vector<DrawCommand>& commands : list.by_page) commands.clear();
    for (const auto& [distance, low, entry] : seen) {
        const auto instance = static_cast<std::uint32_t>(list.chunks.size());
        constexpr std::uint32_t quad_bytes = sizeof(PackedQuad);
        list.chunks.push_back(
            {low - corner_of(base), entry->range.start + entry->face_starts.back() * quad_bytes});
        for (int face = 0; face < face_count; ++face) {
            const int axis = normal_axis(static_cast<Face>(face));
            const bool faces_an_eye = normal_sign(static_cast<Face>(face)) > 0
                                          ? highest_eye[axis] > low[axis]
                                          : lowest_eye[axis] < low[axis] + chunk_edge;
            const std::uint32_t quads = entry->face_starts[face + 1] - entry->face_starts[face];
            if (!faces_an_eye || quads == 0) continue;
            const std::uint32_t first = entry->range.start / quad_bytes + entry->face_starts[face];
            list.by_page[entry->range.page].push_back(
                {quads * 6, 1, 0, static_cast<std::int32_t>(first * 4), instance});
            list.triangles += std::size_t{quads} * 2;
        }
    }
}

}  // namespace karst
