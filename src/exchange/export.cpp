#include "exchange/export.hpp"

#include <fmt/core.h>

#include <glm/common.hpp>

#include "exchange/batches.hpp"
#include "exchange/mesh_writer.hpp"
#include "exchange/obj_files.hpp"
#include "exchange/schem_writer.hpp"
#include "exchange/shell.hpp"
#include "exchange/vox_writer.hpp"
#include "formats/exact_model.hpp"
#include "formats/nbt.hpp"

namespace karst {
namespace {

/// Metres from the origin within which a float holds the finest steps, and the coarsest that will
/// do.
constexpr double fine_reach = 1 << 14, coarse_reach = 1 << 20;
constexpr std::size_t light_bytes = std::size_t{96} << 20;

double reach_of(const VoxelBox& box, VoxelPos origin) {
    const Vec3 far = glm::max(glm::abs(corner_of(box.min) - corner_of(origin)),
                              glm::abs(corner_of(box.max) + 1.0 - corner_of(origin)));
    return std::max({far.x, far.y, far.z});
}

/// Far out, positions are from the box's corner, and a format that can is told where that lies.
VoxelPos origin_for(const ExportOptions& options) {
    const std::string format = extension_of(options.path);
    const bool has_offset = format == ".glb" || format == ".obj";
    return options.is_local || (has_offset && reach_of(options.box, {}) > fine_reach)
               ? options.box.min
               : VoxelPos{};
}

std::int64_t write_mesh(const World& world, const ExportOptions& options, const VoxelBox& box,
                        const Path& path, const OutputGuard& guard, Pooled<ShellMesher>& meshers,
                        const std::function<void(double)>& report) {
    const std::string format = extension_of(path);
    ShellOptions shell{.box = box,
                       .origin = origin_for(options),
                       .is_for_printing = format == ".stl",
                       .bakes_light = options.bakes_light,
                       .tolerance = static_cast<float>(options.tolerance)};
    while (shell.quantum * 1024 * fine_reach < reach_of(options.box, shell.origin))
        shell.quantum *= 2;
    const MeshFile file{path, world.recipe(), options.is_local ? VoxelPos{} : shell.origin,
                        options.bakes_light, guard};
    const auto writer = (format == ".glb"   ? glb_writer
                         : format == ".obj" ? obj_writer
                                            : stl_writer)(file);
    std::int64_t triangles = 0;
    in_batches(
        world, box,
        [&](double done) {
            if (world.lighting().bytes() > light_bytes) world.lighting().trim();
            report(done);
        },
        [&](ChunkPos pos) {
            return meshers.use([&](ShellMesher& mesher) { return mesher.mesh(pos, shell); });
        },
        [&](const std::vector<Part>& parts) {
            for (const Part& part : parts) {
                writer->add(part);
                triangles += std::ssize(part.indices) / 3;
            }
        });
    if (triangles > 0) writer->finish();
    return triangles;
}

/// By the mark that each writer leaves.
bool is_own_export(const Path& path) {
    const std::string format = extension_of(path);
    if (format == ".schem") {
        try {
            const std::string bytes = read_file(path, max_import_bytes);
            return NbtFile(bytes, "", "")
                .root["Schematic"]
                .fields()["Metadata"]
                .fields()
                .contains("Karst");
        } catch (const InputError&) {
            return false;
        }
    }
    const bool is_marked_first = format == ".obj" || format == ".stl";
    const std::string start = File::open(path).read_some(
        is_marked_first ? 16 : std::min<std::uintmax_t>(std::filesystem::file_size(path), 1 << 28));
    if (is_marked_first) return start.starts_with(format == ".obj" ? "# Karst;" : "Karst;");
    return start.find(format == ".glb" ? R"("generator":"Karst")" : exact_model_id) !=
           std::string::npos;
}

/// A tile that had something in it at an earlier export, and is empty now.
void remove_stale_tile(const Path& path, const OutputGuard& guard, Warnings& warnings) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return;
    if (!is_own_export(path))
        return warnings.add(
            {{path},
             "this tile is empty, and the file of its name is kept, as Karst did not write it",
             "move the file away if it is not meant to be one of the tiles"});
    if (extension_of(path) == ".obj") ObjFiles(path, guard).remove();
    if (std::error_code error; !std::filesystem::remove(path, error) && error)
        throw Error(
            {path},
            "this tile is empty now, and its old file cannot be removed: " + error.message(),
            "remove it yourself");
    warnings.add({{path},
                  "this tile is empty now, so its old file is removed",
                  "give -o another name to keep the tiles of an earlier export"});
}

}  // namespace

void check_export(const ExportOptions& options) {
    const std::string format = extension_of(options.path);
    const bool has_voxels = format == ".vox" || format == ".schem";
    if (format != ".glb" && format != ".obj" && format != ".stl" && !has_voxels)
        throw InputError({options.path}, "Karst does not write that format",
                         "end the name in .glb, .obj, .stl, .vox or .schem");
    if (options.bakes_light && format != ".glb")
        throw InputError({"--light"}, "only glTF can hold baked light",
                         "write a .glb file, or leave this out");
    if (options.tolerance > 0 && has_voxels)
        throw InputError({"--simplify"}, "a " + format + " file has no triangles",
                         "leave this out");
    VoxelBox one = options.box;
    if (options.tile > 0) {
        if (const double tiles = count_tiles(options.box, options.tile);
            tiles > ExportOptions::max_tiles)
            throw InputError({"--tile"},
                             fmt::format("that makes {:.0f} tiles, and the limit is {}", tiles,
                                         ExportOptions::max_tiles),
                             "make them larger, or the box smaller");
        one = VoxelBox{{}, {options.tile - 1, options.tile - 1, options.tile - 1}}
                  .moved(one.min)
                  .clipped(one);
    }
    if (chunks_of(one).volume() > ExportOptions::max_chunks)
        throw InputError(
            {"--box"},
            fmt::format(
                "a file would span {:.0f} chunks of 32 x 32 x 32 voxels, and the limit is {}",
                chunks_of(one).volume(), ExportOptions::max_chunks),
            "choose a smaller box, or split it with --tile N");
    if (format != ".schem" && reach_of(options.box, origin_for(options)) > coarse_reach)
        throw InputError(
            {"--box"},
            fmt::format("it reaches past {} m from the file's origin, which is the limit of the "
                        "format's precision",
                        coarse_reach),
            "add --local to put its lowest corner at the origin, and keep it smaller than that");
    check_can_write(options.path);
}

void export_box(const World& world, const ExportOptions& options,
                const std::function<void(const Exported&)>& written) {
    check_export(options);
    std::vector<VoxelBox> tiles = {options.box};
    if (options.tile > 0) {
        const std::vector<VoxelBox> all = tiles_of(options.box, options.tile);
        tiles.clear();
        for (std::size_t i = (options.shard + options.shards - 1) % options.shards; i < all.size();
             i += options.shards)
            tiles.push_back(all[i]);
    }
    Pooled<ShellMesher> meshers([&] { return std::make_unique<ShellMesher>(world); });
    const auto path_of = [&](const VoxelBox& box) {
        Path path = options.path;
        if (options.tile > 0)
            path.replace_filename(fmt::format("{}_{}_{}_{}{}", path.stem().string(), box.min.x,
                                              box.min.y, box.min.z, path.extension().string()));
        return path;
    };
    const OutputGuard guard(world);
    for (const VoxelBox& box : tiles) {
        guard.check(path_of(box));
        if (extension_of(options.path) == ".obj") (void)ObjFiles(path_of(box), guard);
    }
    bool is_empty = true;
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        const VoxelBox& box = tiles[i];
        const Path path = path_of(box);
        const auto report = [&](double done) {
            options.progress("exporting",
                             (static_cast<double>(i) + done) / static_cast<double>(tiles.size()));
        };
        const std::int64_t count =
            extension_of(path) == ".vox" ? write_vox(world, box, origin_for(options), path, report)
            : extension_of(path) == ".schem"
                ? write_schem(world, box, path)
                : write_mesh(world, options, box, path, guard, meshers, report);
        if (count > 0) written({path, box, count});
        if (count == 0 && options.tile > 0) remove_stale_tile(path, guard, world.warnings());
        is_empty = is_empty && count == 0;
    }
    // One shard of many may well have only empty tiles.
    if (!is_empty || options.shards > 1) return;
    const Warning nothing{
        {"--box"},
        "there is nothing in it to export",
        "choose a box that holds some ground; `karst map --slice` shows where that is"};
    if (options.tile == 0) throw InputError(nothing.where, nothing.cause, nothing.remedy);
    world.warnings().add(nothing);
}

}  // namespace karst
