#include "exchange/export.hpp"

#include <fmt/core.h>

#include <glm/common.hpp>

#include "exchange/batches.hpp"
#include "exchange/light_model.hpp"
#include "exchange/mesh_writer.hpp"
#include "exchange/obj_files.hpp"
#include "exchange/print_model.hpp"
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

bool is_scaled(const ExportOptions& options) { return options.fit > 0 || options.is_print; }

/// Far out, positions are from the box's corner, and a format that can is told where that lies.
VoxelPos origin_for(const ExportOptions& options) {
    const std::string format = extension_of(options.path);
    const bool has_offset = format == ".glb" || format == ".obj";
    return options.is_local || is_scaled(options) ||
                   (has_offset && reach_of(options.box, {}) > fine_reach)
               ? options.box.min
               : VoxelPos{};
}

bool is_z_up(const std::string& format) { return format == ".stl" || format == ".3mf"; }

/// Gives `use` the full model's parts as they are made.
void make_full_model(const World& world, const ExportOptions& options, const VoxelBox& box,
                     Pooled<ShellMesher>& meshers, const std::function<void(double)>& report,
                     const std::function<void(const Part&)>& use) {
    const std::string format = extension_of(options.path);
    ShellOptions shell{.box = box,
                       .origin = origin_for(options),
                       .is_for_printing = is_z_up(format),
                       .has_materials = format != ".stl",
                       .is_surface = options.is_surface,
                       .bakes_light = options.bakes_light,
                       .tolerance = static_cast<float>(options.tolerance)};
    while (shell.quantum * 1024 * fine_reach < reach_of(options.box, shell.origin))
        shell.quantum *= 2;
    in_batches(
        world, box,
        [&](double done) {
            if (world.lighting().bytes() > light_bytes) world.lighting().trim();
            report(done);
        },
        [&](ChunkPos pos) {
            return meshers.use([&](ShellMesher& mesher) { return mesher.mesh(pos, shell); });
        },
        [&](const std::vector<Part>& parts) { std::ranges::for_each(parts, use); });
}

/// Scales them to `longest` millimetres, or with 0 to one for each metre, and stands them at the
/// origin, all on the positive side of the file's axes. Returns their width, depth and height.
Vec3 fit_parts(std::vector<Part>& parts, double longest, const std::string& format) {
    Vec3 low(HUGE_VAL), high(-HUGE_VAL);
    for (const Part& part : parts) {
        for (const std::uint32_t index : part.indices) {
            low = glm::min(low, Vec3(part.corners[index].position));
            high = glm::max(high, Vec3(part.corners[index].position));
        }
    }
    const Vec3 size = high - low, start(low.x, low.y, is_z_up(format) ? high.z : low.z);
    const double scale = longest > 0 ? longest / std::max({size.x, size.y, size.z}) : 1;
    for (Part& part : parts) {
        for (Corner& corner : part.corners)
            corner.position =
                (Vec3(corner.position) - start) * (format == ".glb" ? scale / 1000 : scale);
    }
    return Vec3(size.x, size.z, size.y) * scale;
}

Exported write_mesh(const World& world, ExportOptions options, const VoxelBox& box,
                    const Path& path, const OutputGuard& guard, Pooled<ShellMesher>& meshers,
                    const std::function<void(double)>& report) {
    using enum MeshFile::VertexColors;
    const std::string format = extension_of(path);
    const bool is_light = options.triangles > 0 && !options.is_print;
    const MeshFile file{path,
                        world.recipe(),
                        guard,
                        options.is_local || is_scaled(options) ? VoxelPos{} : origin_for(options),
                        is_scaled(options),
                        is_light              ? whole
                        : options.bakes_light ? light
                                              : none,
                        options.is_compressed};
    const auto writer = (format == ".glb"   ? glb_writer
                         : format == ".obj" ? obj_writer
                         : format == ".stl" ? stl_writer
                                            : three_mf_writer)(file);
    Exported exported{path, box, 0};
    const auto write = [&](const Part& part) {
        writer->add(part);
        exported.count += std::ssize(part.indices) / 3;
    };

    std::vector<Part> held;
    if (options.is_print) {
        PrintModel model = make_print_model(world, options, format != ".stl", report);
        held = std::move(model.parts);
        exported.print = model.changes;
        if (!is_z_up(format)) std::ranges::for_each(held, &Part::shade_flat);
    } else if (is_light) {
        const VoxelPos origin = origin_for(options);
        options.box = box;
        Part model = make_light_model(world, options, origin, report);
        if (format != ".glb") held = split_by_color(model);
        if (format == ".glb" && !model.indices.empty()) held.push_back(std::move(model));
    } else {
        // Only a model that is to be scaled must wait for its last part.
        make_full_model(world, options, box, meshers, report, [&](const Part& part) {
            is_scaled(options) ? held.push_back(part) : write(part);
        });
    }
    if (is_scaled(options) && !held.empty())
        exported.millimetres = fit_parts(held, options.fit, format);
    std::ranges::for_each(held, write);
    if (exported.count > 0) writer->finish();
    report(1);
    return exported;
}

/// Refuses flags that do not go together.
void check_flags(const ExportOptions& options) {
    const std::string format = extension_of(options.path);
    const bool has_budget = options.triangles > 0,
               has_voxels = format == ".vox" || format == ".schem";
    const auto refuse = [](bool is_wrong, const char* flag, const std::string& cause,
                           const char* remedy = "leave this out") {
        if (is_wrong) throw InputError({flag}, cause, remedy);
    };
    refuse(options.bakes_light && format != ".glb", "--light", "only glTF can hold baked light",
           "write a .glb file, or leave this out");
    refuse(options.is_compressed && format != ".glb", "--compress", "only glTF can be compressed",
           "write a .glb file, or leave this out");
    for (const auto& [is_given, flag] : {std::pair{options.tolerance > 0, "--simplify"},
                                         {has_budget, "--triangles"},
                                         {options.is_print, "--print"},
                                         {options.fit > 0, "--fit"},
                                         {options.is_surface, "--surface"}})
        refuse(is_given && has_voxels, flag, "a " + format + " file has no triangles");
    refuse(options.bakes_light && (has_budget || options.is_print), "--light",
           "this model has its own plain colours");
    refuse(options.tolerance > 0 && has_budget, "--simplify",
           "--triangles decides how far to simplify");
    refuse(options.is_surface && options.is_print, "--surface", "a print must be closed");
    refuse(options.tile > 0 && is_scaled(options), "--tile",
           "each tile would get a scale of its own",
           "leave this out, and export each part by its own --box");
    refuse(!options.is_print && (options.nozzle > 0 || options.has_liquids),
           options.has_liquids ? "--liquids" : "--nozzle", "this is only for a print",
           "add --print, or leave this out");
    refuse(options.is_cast && options.has_liquids, "--liquids",
           "a cast has its cave's liquids already");
    refuse(options.is_print && options.fit > 0 && options.fit < 10 * options.nozzle_width(),
           "--fit", fmt::format("{} mm is under 10 widths of the nozzle", options.fit),
           "make it larger, or give a finer --nozzle");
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
    if (format == ".3mf")
        return File::open(path)
            .read_some(std::min<std::uintmax_t>(std::filesystem::file_size(path), 1 << 28))
            .ends_with(three_mf_mark);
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
    constexpr auto formats =
        std::to_array<std::string_view>({".glb", ".obj", ".stl", ".3mf", ".vox", ".schem"});
    if (std::ranges::count(formats, format) == 0)
        throw InputError({options.path}, "Karst does not write that format",
                         "end the name in .glb, .obj, .stl, .3mf, .vox or .schem");
    check_flags(options);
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
        const Exported file =
            extension_of(path) == ".vox"
                ? Exported{path, box, write_vox(world, box, origin_for(options), path, report)}
            : extension_of(path) == ".schem"
                ? Exported{path, box, write_schem(world, box, path)}
                : write_mesh(world, options, box, path, guard, meshers, report);
        const std::int64_t count = file.count;
        if (count > 0) written(file);
        if (count == 0 && options.tile > 0) remove_stale_tile(path, guard, world.warnings());
        is_empty = is_empty && count == 0;
    }
    // One shard of many may well have only empty tiles.
    if (!is_empty || options.shards > 1) return;
    const Warning nothing{
        {"--box"},
        options.is_cast ? "there is no cave in it to cast" : "there is nothing in it to export",
        fmt::format("choose a box that holds {}; `karst map --slice` shows where that is",
                    options.is_cast ? "a cave" : "some ground")};
    if (options.tile == 0) throw InputError(nothing.where, nothing.cause, nothing.remedy);
    world.warnings().add(nothing);
}

}  // namespace karst
