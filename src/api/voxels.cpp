// Reading and editing voxels, and their edits as bytes.
#include <fmt/core.h>

#include "api/handle.hpp"
#include "game/brush.hpp"
#include "world/bulk.hpp"
#include "world/paste.hpp"

using namespace karst;

namespace {

Sphere sphere_from(const double* centre, double radius) {
    return {point_from(centre, "centre"), within(radius, 0, world_limit, "radius")};
}

/// One that an array of `capacity` voxels can hold.
VoxelBox box_within(const std::int32_t* corners, std::size_t capacity) {
    const VoxelBox box = box_from(corners);
    if (box.volume() > static_cast<double>(std::min<std::size_t>(capacity, 1 << 30)))
        fail_argument("box",
                      fmt::format("has {:.0f} voxels, which is more than `capacity` or than 2^30",
                                  box.volume()));
    return box;
}

/// `value(chunk, index)` gives each voxel's.
template <class Value, class ValueOf>
void read_voxels(const World& world, const VoxelBox& box, Value* out, ValueOf value) {
    read_box(world, box, out, [&](ChunkPos pos) {
        return [value, chunk = world.chunk(pos)](int index) { return value(*chunk, index); };
    });
}

using FourBytes = std::array<std::uint8_t, 4>;

void give_bytes(karst_world* world, const void** bytes, std::size_t* size,
                const std::function<std::string(World&)>& make) {
    *given(bytes, "bytes") = nullptr;
    *given(size, "size") = 0;
    World& source = world_in(world);
    world->bytes = make(source);
    *bytes = world->bytes.data();
    *size = world->bytes.size();
}

std::int64_t apply_bytes(karst_world* world, const void* bytes, std::size_t size, EditBytes kind) {
    World& target = world_to_edit(world);
    if (size == 0 && kind == EditBytes::changes) return 0;
    return apply_edit_bytes(target, {static_cast<const char*>(given(bytes, "bytes")), size}, kind);
}

}  // namespace

karst_status karst_read(karst_world* world, const std::int32_t box[6], std::uint16_t* materials,
                        std::size_t capacity, karst_error* error) {
    return guarded(error, [&] {
        const VoxelBox wanted = box_within(box, capacity);
        read_voxels(world_in(world), wanted, given(materials, "materials"),
                    [](const Chunk& chunk, int index) {
                        return static_cast<std::uint16_t>(chunk.at(index));
                    });
    });
}

karst_status karst_read_densities(karst_world* world, const std::int32_t box[6], float* densities,
                                  std::size_t capacity, karst_error* error) {
    return guarded(error, [&] {
        const World& source = world_in(world);
        const VoxelBox wanted = box_within(box, capacity);
        read_voxels(source, wanted, given(densities, "densities"),
                    [&materials = source.materials()](const Chunk& chunk, int index) {
                        return static_cast<float>(depth_of(chunk.density(index, materials)));
                    });
    });
}

karst_status karst_read_stains(karst_world* world, const std::int32_t box[6], std::uint8_t* stains,
                               std::size_t capacity, karst_error* error) {
    return guarded(error, [&] {
        const VoxelBox wanted = box_within(box, capacity);
        read_voxels(world_in(world), wanted, reinterpret_cast<FourBytes*>(given(stains, "stains")),
                    [](const Chunk& chunk, int index) {
                        const Stain stain = chunk.stain(index);
                        const Color color = color_of(stain);
                        return stain == Stain::none ? FourBytes{}
                                                    : FourBytes{color.r, color.g, color.b, 255};
                    });
    });
}

karst_status karst_read_light(karst_world* world, const std::int32_t box[6], std::uint8_t* levels,
                              std::size_t capacity, karst_error* error) {
    return guarded(error, [&] {
        constexpr std::size_t most_unleased_bytes = std::size_t{96} << 20;
        const World& source = world_in(world);
        const VoxelBox wanted = box_within(box, capacity);
        std::atomic<std::size_t> kept = source.lighting().bytes();
        read_box(source, wanted, reinterpret_cast<FourBytes*>(given(levels, "levels")),
                 [&](ChunkPos pos) {
                     if (source.lighting().bytes() > kept + most_unleased_bytes) {
                         source.lighting().trim();
                         kept = source.lighting().bytes();
                     }
                     LightLease lease;
                     return [light = source.lighting().around(pos, lease)[index_around({})]](
                                int index) { return light.at(index); };
                 });
        if (source.lighting().bytes() > most_unleased_bytes) source.lighting().trim();
    });
}

karst_status karst_light(karst_world* world, const std::int32_t voxel[3], std::uint8_t levels[4],
                         karst_error* error) {
    return guarded(error, [&] {
        std::ranges::copy(world_in(world).lighting().at(voxel_from(voxel, "voxel")),
                          given(levels, "levels"));
    });
}

karst_status karst_fill(karst_world* world, const std::int32_t box[6], std::uint32_t material,
                        std::int64_t* changed, karst_error* error) {
    return guarded(error, [&] {
        tell(changed, world_to_edit(world).apply({box_from(box), material_from(world, material)}));
    });
}

karst_status karst_sphere(karst_world* world, const double centre[3], double radius,
                          std::uint32_t material, std::int64_t* changed, karst_error* error) {
    return guarded(error, [&] {
        tell(changed, world_to_edit(world).apply(
                          {sphere_from(centre, radius), material_from(world, material)}));
    });
}

karst_status karst_stain(karst_world* world, const double centre[3], double radius,
                         const std::uint8_t rgb[3], std::int64_t* changed, karst_error* error) {
    return guarded(error, [&] {
        tell(changed,
             world_to_edit(world).apply(
                 {.region = sphere_from(centre, radius),
                  .mode = Edit::Mode::stain,
                  .stain = rgb != nullptr ? stain_of({rgb[0], rgb[1], rgb[2]}) : Stain::none}));
    });
}

karst_status karst_paste(karst_world* world, const char* path, const std::int32_t corner[3],
                         std::int64_t* changed, karst_error* error) {
    return guarded(error, [&] {
        tell(
            changed,
            paste(world_to_edit(world), given(path, "path"), voxel_from(corner, "corner")).changed);
    });
}

karst_status karst_write(karst_world* world, const std::int32_t box[6],
                         const std::uint16_t* materials, const float* densities, std::size_t count,
                         std::int64_t* changed, karst_error* error) {
    return guarded(error, [&] {
        static_assert(keep_voxel == KARST_KEEP);
        World& target = world_to_edit(world);
        const VoxelBox wanted = box_from(box);
        if (wanted.volume() != static_cast<double>(count))
            fail_argument("count", fmt::format("is {}, and the box has {:.0f} voxels", count,
                                               wanted.volume()));
        tell(changed, target.apply(box_write(target, wanted, {given(materials, "materials"), count},
                                             {densities, densities != nullptr ? count : 0})));
    });
}

karst_status karst_use_brush(karst_world* world, const karst_brush* brush, std::int64_t* changed,
                             karst_error* error) {
    return guarded(error, [&] {
        static_assert(KARST_TOOL_BLAST == static_cast<int>(Tool::blast) &&
                      KARST_TOOL_PAINT == static_cast<int>(Tool::paint));
        World& target = world_to_edit(world);
        check_reserved(given(brush, "brush")->reserved);
        within(brush->tool, KARST_TOOL_BLOCKS, KARST_TOOL_BLAST, "tool");
        within(brush->flags, 0, KARST_BOXY | KARST_WASH, "flags");
        const auto tool = static_cast<Tool>(brush->tool);
        const Sphere ball = sphere_from(brush->centre, within(brush->radius, 0, 400, "radius"));
        const Region region = tool == Tool::blast
                                  ? ball
                                  : Brush{ball.radius, (brush->flags & KARST_BOXY) != 0}.region(
                                        tool, ball.centre, {});
        Edit edit = edit_of(tool, region, material_from(world, brush->material), target.recipe(),
                            ball.centre.y);
        if ((brush->flags & KARST_WASH) == 0)
            edit.stain = stain_of({brush->rgb[0], brush->rgb[1], brush->rgb[2]});
        if (tool == Tool::flatten) {
            const Vec3 normal = triple_from(brush->plane_normal, 1e100, "plane_normal");
            if (!(glm::length(normal) > 0)) fail_argument("plane_normal", "is 0");
            edit.plane_normal = glm::normalize(normal);
            edit.plane_point = point_from(brush->plane_point, "plane_point");
        }
        tell(changed, target.apply(edit));
    });
}

karst_status karst_begin_stroke(karst_world* world, karst_error* error) {
    return guarded(error, [&] {
        Authority& authority = world_to_edit(world).authority();
        if (world->open_strokes++ == 0) authority.begin_stroke();
    });
}

karst_status karst_end_stroke(karst_world* world, karst_error* error) {
    return guarded(error, [&] {
        Authority& authority = world_to_edit(world).authority();
        if (world->open_strokes == 0)
            throw InputError({}, "no stroke has begun", "begin one first");
        if (--world->open_strokes == 0) authority.end_stroke();
    });
}

karst_status karst_undo(karst_world* world, std::int64_t* changed, karst_error* error) {
    return guarded(error, [&] { tell(changed, world_to_edit(world).undo()); });
}

karst_status karst_redo(karst_world* world, std::int64_t* changed, karst_error* error) {
    return guarded(error, [&] { tell(changed, world_to_edit(world).redo()); });
}

karst_status karst_tick(karst_world* world, double seconds, karst_error* error) {
    return guarded(error, [&] {
        world_to_edit(world).simulation().flow(within(seconds, 0, 3600, "seconds"));
    });
}

karst_status karst_take_edits(karst_world* world, const void** bytes, std::size_t* size,
                              karst_error* error) {
    return guarded(error, [&] {
        give_bytes(world, bytes, size, [&](World&) {
            if (!world->recorder)
                throw InputError({}, "the world does not record its edits",
                                 "open it with KARST_RECORD_EDITS");
            return world->recorder->take();
        });
    });
}

karst_status karst_apply_edits(karst_world* world, const void* bytes, std::size_t size,
                               std::int64_t* changed, karst_error* error) {
    return guarded(error,
                   [&] { tell(changed, apply_bytes(world, bytes, size, EditBytes::changes)); });
}

karst_status karst_snapshot(karst_world* world, const void** bytes, std::size_t* size,
                            karst_error* error) {
    return guarded(error, [&] { give_bytes(world, bytes, size, snapshot_of); });
}

karst_status karst_load_snapshot(karst_world* world, const void* bytes, std::size_t size,
                                 std::int64_t* changed, karst_error* error) {
    return guarded(error, [&] {
        tell(changed, apply_bytes(world, bytes, size, EditBytes::snapshot));
        if (world->recorder) world->recorder->clear();
    });
}
