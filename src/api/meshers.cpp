// The meshers, on a caller's own arrays.
#include "api/boundary.hpp"
#include "api/wide_quads.hpp"
#include "mesh/array_blocks.hpp"
#include "mesh/faces.hpp"
#include "mesh/isosurface.hpp"

using namespace karst;

struct karst_mesher {
    ArrayBlockMesher blocks;
    PlainVector<karst_quad> quads;
    PlainVector<std::uint64_t> packed;
    PlainVector<glm::vec3> corners, normals;
    PlainVector<std::uint32_t> indices;
    PlainVector<std::byte> labels;
    Isosurface isosurface;
    ProgressReporter progress;
};

namespace {

static_assert(sizeof(karst_packed_quad) == sizeof(Quad) &&
              std::endian::native == std::endian::little &&
              KARST_FLOAT64 == static_cast<int>(SampleType::f64));

void add_triangles(karst_mesher& mesher, const ArrayBlockMesher::Tile& tile, const AxisOrder& order,
                   glm::vec3 spacing, std::size_t label_bytes) {
    const std::size_t count = tile.quads.size();
    if (mesher.corners.size() + 4 * count > UINT32_MAX)
        throw InputError({}, "the mesh has more than the limit of 2^32 vertices",
                         "mesh the array in parts");
    auto id = static_cast<std::uint32_t>(mesher.corners.size());
    const auto take = []<class T>(PlainVector<T>& buffer, std::size_t items) {
        T* first = buffer.room(items);
        buffer.advance(items);
        return first;
    };
    glm::vec3 *corners = take(mesher.corners, 4 * count),
              *normals = take(mesher.normals, 4 * count);
    std::uint32_t* indices = take(mesher.indices, 6 * count);
    std::byte* labels = take(mesher.labels, 2 * count * label_bytes);
    for (int direction = 0; direction < face_count; ++direction) {
        const auto face = static_cast<Face>(direction);
        std::array<glm::vec3, 3> units{};
        for (int axis = 0; axis < 3; ++axis) units[axis][order.axes[axis]] = 1;
        const glm::vec3 normal =
            units[normal_axis(face)] * static_cast<float>(normal_sign(face)) + 0.F;
        const auto point = [&](auto p) {
            return units[0] * static_cast<float>(p[0]) + units[1] * static_cast<float>(p[1]) +
                   units[2] * static_cast<float>(p[2]);
        };
        const glm::vec3 origin = point(tile.first) + glm::max(normal, 0.F);
        const auto winding = is_mirrored(face) != order.is_mirrored()
                                 ? std::array{0U, 2U, 1U, 1U, 2U, 3U}
                                 : std::array{0U, 1U, 2U, 1U, 3U, 2U};
        for (const Quad& quad : std::ranges::equal_range(tile.quads, face, {}, &Quad::face)) {
            const glm::vec3 low = origin + point(quad.voxel),
                            across = units[width_axis(face)] * static_cast<float>(quad.width),
                            up = units[height_axis(face)] * static_cast<float>(quad.height);
            for (const glm::vec3 corner : {low, low + across, low + up, low + across + up})
                *corners++ = corner * spacing;
            normals = std::fill_n(normals, 4, normal);
            for (const std::uint32_t corner : winding) *indices++ = id + corner;
            id += 4;
            const std::uint64_t label = tile.labels.empty() ? quad.value : tile.labels[quad.value];
            for (std::size_t i = 0; i < 2 * label_bytes; ++i)
                *labels++ = static_cast<std::byte>(label >> (8 * (i & (label_bytes - 1))));
        }
    }
}

StridedArray array_from(const karst_array* array, int least) {
    within(given(array, "array")->type, KARST_UINT8, KARST_FLOAT64, "type");
    StridedArray checked{static_cast<const std::byte*>(given(array->data, "data")),
                         static_cast<SampleType>(array->type), size_from(array->size, least)};
    for (int axis = 0; axis < 3; ++axis) {
        const double most = static_cast<double>(PTRDIFF_MAX / 4) / checked.size[axis];
        within(static_cast<double>(array->strides[axis]), -most, most, "strides");
        checked.strides[axis] = static_cast<std::ptrdiff_t>(array->strides[axis]);
    }
    return checked;
}

IsosurfaceOptions mesh_options_from(const karst_mesh_options* given_options) {
    const karst_mesh_options options =
        given_options != nullptr ? *given_options : karst_mesh_options{};
    check_reserved(options.reserved);
    within(options.margin, 0, 1, "margin");
    within(options.flags, 0, KARST_INSIDE_BELOW, "flags");
    IsosurfaceOptions checked{
        within(options.level, -IsosurfaceOptions::max_level, IsosurfaceOptions::max_level, "level"),
        options.flags != 0, glm::dvec3(1), options.margin};
    for (int axis = 0; axis < 3 && std::ranges::count(options.spacing, 0) != 3; ++axis)
        checked.spacing[axis] = within(options.spacing[axis], 1e-20, 1e20, "spacing");
    if (const Vec3& s = checked.spacing;
        std::max({s.x, s.y, s.z}) > 1e12 * std::min({s.x, s.y, s.z}))
        fail_argument("spacing", "differs between two axes by more than the limit of 10^12 times");
    return checked;
}

karst_surface surface_of(std::span<const glm::vec3> positions, std::span<const glm::vec3> normals,
                         std::span<const std::uint32_t> indices) {
    return {reinterpret_cast<const float*>(positions.data()),
            reinterpret_cast<const float*>(normals.data()), indices.data(), positions.size(),
            indices.size()};
}

karst_surface isosurface_of(karst_mesher* mesher, const StridedArray& array,
                            const IsosurfaceOptions& options, const char* name) {
    given(mesher, "mesher");
    const auto mesh = mesher->isosurface.mesh(array, options, mesher->progress.begin());
    if (!mesh) fail_argument(name, "has a number that is not finite, or is past 3e38");
    return surface_of(mesh->positions, mesh->normals, mesh->indices);
}

void mesh_bytes(karst_mesher* mesher, const std::uint8_t* voxels, const std::int32_t* size,
                int margin, const std::function<void(const ArrayBlockMesher::Tile&)>& use) {
    within(margin, 0, 1, "margin");
    mesher->blocks.mesh(StridedArray::packed(given(voxels, "voxels"), SampleType::u8,
                                             size_from(size, 1 + 2 * margin)),
                        margin, use, mesher->progress.begin());
}

}  // namespace

karst_status karst_create_mesher(karst_mesher** mesher, karst_error* error) {
    return guarded(error, [&] {
        *given(mesher, "mesher") = nullptr;
        *mesher = std::make_unique<karst_mesher>().release();
    });
}

void karst_destroy_mesher(karst_mesher* mesher) { delete mesher; }

karst_status karst_set_mesher_progress(karst_mesher* mesher, karst_progress progress, void* user,
                                       karst_error* error) {
    return guarded(error, [&] { given(mesher, "mesher")->progress.set(progress, user); });
}

karst_status karst_mesh_blocks(karst_mesher* mesher, const std::uint8_t* voxels,
                               const std::int32_t size[3], std::int32_t margin,
                               const karst_quad** quads, std::size_t* count, karst_error* error) {
    return guarded(error, [&] {
        *given(count, "count") = 0;
        *given(quads, "quads") = nullptr;
        PlainVector<karst_quad>& all = given(mesher, "mesher")->quads;
        all.clear();
        mesh_bytes(mesher, voxels, size, margin, [&](const ArrayBlockMesher::Tile& tile) {
            widen_quads(tile.quads, tile.first, all.room(tile.quads.size()));
            all.advance(tile.quads.size());
        });
        *quads = all.items().data();
        *count = all.size();
    });
}

karst_status karst_mesh_packed(karst_mesher* mesher, const std::uint8_t* voxels,
                               const std::int32_t size[3], std::int32_t margin,
                               const karst_packed_quad** quads, std::size_t* count,
                               karst_error* error) {
    return guarded(error, [&] {
        *given(count, "count") = 0;
        *given(quads, "quads") = nullptr;
        for (int axis = 0; axis < 3; ++axis)
            within(given(size, "size")[axis], 1, 256 + 2.0 * margin, "size");
        PlainVector<std::uint64_t>& all = given(mesher, "mesher")->packed;
        all.clear();
        std::span<const std::byte> result;
        mesh_bytes(mesher, voxels, size, margin, [&](const ArrayBlockMesher::Tile& tile) {
            if (tile.is_alone) return void(result = std::as_bytes(tile.quads));
            const auto first =
                static_cast<std::uint64_t>(tile.first.x | tile.first.y << 8 | tile.first.z << 16);
            std::ranges::transform(tile.quads, all.room(tile.quads.size()), [&](Quad quad) {
                return std::bit_cast<std::uint64_t>(quad) + first;
            });
            all.advance(tile.quads.size());
            result = std::as_bytes(all.items());
        });
        *quads = reinterpret_cast<const karst_packed_quad*>(result.data());
        *count = result.size() / sizeof(karst_packed_quad);
    });
}

karst_status karst_mesh_cubes(karst_mesher* mesher, const karst_array* array,
                              const karst_mesh_options* options, karst_surface* surface,
                              const void** labels, karst_error* error) {
    return guarded(error, [&] {
        *given(surface, "surface") = {};
        const IsosurfaceOptions wanted = mesh_options_from(options);
        const StridedArray voxels = array_from(array, 1 + 2 * wanted.margin);
        within(array->type, KARST_UINT8, KARST_INT64, "type");
        given(mesher, "mesher")->corners.clear();
        mesher->normals.clear();
        mesher->indices.clear();
        mesher->labels.clear();
        const AxisOrder order(voxels);
        const std::size_t label_bytes =
            with_sample_type(voxels.type, [](auto sample) { return sizeof sample; });
        mesher->blocks.mesh(
            order.reordered(voxels), wanted.margin,
            [&](const ArrayBlockMesher::Tile& tile) {
                add_triangles(*mesher, tile, order, wanted.spacing, label_bytes);
            },
            mesher->progress.begin());
        *surface =
            surface_of(mesher->corners.items(), mesher->normals.items(), mesher->indices.items());
        tell(labels, mesher->labels.items().data());
    });
}

karst_status karst_mesh_smooth(karst_mesher* mesher, const float* densities,
                               const std::int32_t size[3], std::int32_t margin,
                               karst_surface* surface, karst_error* error) {
    return guarded(error, [&] {
        *given(surface, "surface") = {};
        within(margin, 0, 1, "margin");
        const glm::ivec3 all = size_from(size, 2 + 2 * margin);
        *surface = isosurface_of(
            mesher, StridedArray::packed(given(densities, "densities"), SampleType::f32, all),
            {.margin = margin}, "densities");
    });
}

karst_status karst_mesh_isosurface(karst_mesher* mesher, const karst_array* array,
                                   const karst_mesh_options* options, karst_surface* surface,
                                   karst_error* error) {
    return guarded(error, [&] {
        *given(surface, "surface") = {};
        const IsosurfaceOptions wanted = mesh_options_from(options);
        *surface = isosurface_of(mesher, array_from(array, 2 + 2 * wanted.margin), wanted, "array");
    });
}
