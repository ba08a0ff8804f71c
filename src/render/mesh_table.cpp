#include "render/mesh_table.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

namespace karst {

namespace {

constexpr std::uint32_t quad_bytes = sizeof(PackedQuad);

/// Where each part of a mesh starts, in bytes.
struct Layout {
    explicit Layout(const ChunkMesh& mesh)
        : liquid(rounded(mesh.blocks.bytes())),
          vertices(liquid + rounded(mesh.liquid.bytes())),
          indices(vertices + rounded(mesh.smooth.vertices.size() * sizeof(PackedVertex))),
          end(indices + rounded(mesh.smooth.indices.size() * sizeof(std::uint32_t))) {}

    static std::uint32_t rounded(std::size_t bytes) {
        return static_cast<std::uint32_t>((bytes + quad_bytes - 1) / quad_bytes * quad_bytes);
    }

    std::uint32_t liquid, vertices, indices, end;
};

template <class T>
std::byte* put(const std::vector<T>& values, std::byte* to) {
    return std::ranges::copy(std::as_bytes(std::span(values)), to).out;
}

}  // namespace

void MeshTable::Upload::write(std::byte* to) const {
    const Layout layout(*mesh);
    put(mesh->blocks.shades, put(mesh->blocks.quads, to));
    put(mesh->liquid.shades, put(mesh->liquid.quads, to + layout.liquid));
    put(mesh->smooth.vertices, to + layout.vertices);
    put(mesh->smooth.indices, to + layout.indices);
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
        const ChunkMesh& mesh = *change.mesh;
        const Layout layout(mesh);
        const PageRange range = allocate(layout.end);
        entries_[change.pos] = {range,
                                {range.start, mesh.blocks.face_starts},
                                {range.start + layout.liquid, mesh.liquid.face_starts},
                                range.start + layout.vertices,
                                range.start + layout.indices,
                                static_cast<std::uint32_t>(mesh.smooth.indices.size())};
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
        const Vec3 low = corner_of(origin_of(pos)),
                   high = low + (chunk_edge + 0.5);  // Smooth rock reaches past its chunk.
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

    list.instances.clear();
    list.chunks = seen.size();
    list.triangles = 0;
    list.by_page.resize(pages_.size());
    for (auto& parts : list.by_page) {
        for (std::vector<DrawCommand>& commands : parts) commands.clear();
    }
    for (const auto& [distance, low, entry] : seen) {
        unsigned facing = 0;
        for (int face = 0; face < face_count; ++face) {
            const int axis = normal_axis(static_cast<Face>(face));
            const bool faces_an_eye = normal_sign(static_cast<Face>(face)) > 0
                                          ? highest_eye[axis] > low[axis]
                                          : lowest_eye[axis] < low[axis] + chunk_edge;
            facing |= unsigned{faces_an_eye} << face;
        }
        const glm::vec3 origin = low - corner_of(base);
        auto& [blocks, liquid, smooth] = list.by_page[entry->range.page];
        list_quads(entry->blocks, facing, origin, blocks, list);
        list_quads(entry->liquid, ~0U, origin, liquid, list);
        if (entry->index_count == 0) continue;
        smooth.push_back({entry->index_count, 1, entry->indices / 4, 0,
                          static_cast<std::uint32_t>(list.instances.size())});
        list.instances.push_back({origin, entry->vertices});
        list.triangles += entry->index_count / 3;
    }
}

void MeshTable::list_quads(const Quads& quads, unsigned faces, glm::vec3 origin,
                           std::vector<DrawCommand>& commands, DrawList& list) {
    if (quads.face_starts.back() == 0) return;
    for (int face = 0; face < face_count; ++face) {
        const std::uint32_t count = quads.face_starts[face + 1] - quads.face_starts[face];
        if ((faces >> face & 1) == 0 || count == 0) continue;
        const std::uint32_t first = quads.start / quad_bytes + quads.face_starts[face];
        commands.push_back({count * 6, 1, 0, static_cast<std::int32_t>(first * 4),
                            static_cast<std::uint32_t>(list.instances.size())});
        list.triangles += std::size_t{count} * 2;
    }
    list.instances.push_back({origin, quads.start + quads.face_starts.back() * quad_bytes});
}

}  // namespace karst
