#include "exchange/vox_writer.hpp"

#include <fmt/core.h>
#include <utility>

#include "exchange/batches.hpp"
#include "exchange/mesh_writer.hpp"
#include "formats/bytes.hpp"
#include "formats/exact_model.hpp"
#include "formats/vox.hpp"
#include "recipe/recipe_looks.hpp"

namespace karst {
namespace {

constexpr std::size_t palette_size = 255;

/// A material and a stain.
using Kind = std::pair<Material, Stain>;
using Dictionary = std::vector<std::pair<std::string, std::string>>;

/// Calls `visit(VoxelPos, Kind)` for the voxels of a chunk that are written. A plant as a cube
/// would be a lump, so only those that shine are.
template <class Visit>
void for_each_written(const World& world, ChunkPos pos, const VoxelBox& box, Visit visit) {
    const ChunkRef chunk = world.chunk(pos);
    if (chunk->is_air()) return;
    const MaterialTable& materials = world.materials();
    box.clipped(voxels_of(pos)).for_each([&](VoxelPos p) {
        const Material material = chunk->at(index_in_chunk(p));
        if (material == Material::air ||
            (materials.is_plant(material) && !materials[material].emits()))
            return;
        visit(p, Kind{material, chunk->stain(index_in_chunk(p))});
    });
}

VoxColor color_of(const Kind& kind, const MaterialTable& materials) {
    const MaterialInfo& info = materials[kind.first];
    const RenderBucket bucket = materials.bucket(kind.first);
    return {kind.second != Stain::none ? karst::color_of(kind.second) : info.top.color,
            info.emits() ? std::exp2((std::ranges::max(info.emit) - VoxColor::unit_level) /
                                     double{VoxColor::levels_a_doubling})
                         : 0,
            bucket == RenderBucket::glass || bucket == RenderBucket::liquid};
}

double difference(const VoxColor& a, const VoxColor& b) {
    const Vec3 gap(a.color.r - b.color.r, a.color.g - b.color.g, a.color.b - b.color.b);
    return glm::dot(gap, gap) +
           ((a.emission > 0) != (b.emission > 0) || a.is_glass != b.is_glass ? 1e6 : 0) +
           std::abs(a.emission - b.emission);
}

struct Palette {
    std::vector<VoxColor> colors;
    std::map<Kind, std::uint8_t> indices;  ///< From 1.

    /// Takes the colour that is missed the most, until all are there or it is full.
    Palette(const std::map<Kind, std::int64_t>& counts, const MaterialTable& materials) {
        struct Wanted {
            VoxColor color;
            double weight, error;
            std::uint8_t* index;
        };
        std::vector<Wanted> wanted;
        for (const auto& [kind, count] : counts)
            wanted.push_back({color_of(kind, materials), std::sqrt(static_cast<double>(count)), 1e9,
                              &indices[kind]});
        while (colors.size() < palette_size) {
            const Wanted& worst = *std::ranges::max_element(
                wanted, {}, [](const Wanted& one) { return one.weight * one.error; });
            if (worst.error == 0) break;
            colors.push_back(worst.color);
            for (Wanted& one : wanted) {
                const double error = difference(one.color, colors.back());
                if (error < one.error)
                    std::tie(one.error, *one.index) =
                        std::pair(error, static_cast<std::uint8_t>(colors.size()));
            }
        }
    }
};

template <class... Values>
std::string words(Values... values) {
    std::string bytes;
    append_values(bytes, static_cast<std::int32_t>(values)...);
    return bytes;
}

std::string bytes_of(const Dictionary& entries) {
    std::string bytes = words(entries.size());
    for (const auto& [key, value] : entries)
        bytes.append(words(key.size())).append(key).append(words(value.size())).append(value);
    return bytes;
}

std::string chunk(const char* id, const std::string& content) {
    return id + words(content.size(), 0) + content;
}

std::string scene_of(const std::vector<std::string>& positions) {
    std::string group = words(1, 0, positions.size()), nodes;
    for (std::size_t model = 0; model < positions.size(); ++model) {
        const std::size_t id = 2 + 2 * model;
        group += words(id);
        nodes +=
            chunk("nTRN", words(id, 0, id + 1, -1, 0, 1) + bytes_of({{"_t", positions[model]}})) +
            chunk("nSHP", words(id + 1, 0, 1, model, 0));
    }
    return chunk("nTRN", words(0, 0, 1, -1, -1, 1, 0)) + chunk("nGRP", group) + nodes +
           chunk("LAYR", words(0, 0, -1));
}

std::string palette_chunks(const Palette& palette) {
    std::string colors, materials;
    for (std::size_t i = 0; i < palette.colors.size(); ++i) {
        const VoxColor& entry = palette.colors[i];
        append_values(colors, Color{entry.color.r, entry.color.g, entry.color.b});
        const double power = entry.emission > 1 ? std::ceil(std::log2(entry.emission)) : 0;
        if (entry.emission > 0) {
            materials += chunk(
                "MATL",
                words(i + 1) +
                    bytes_of({{"_type", "_emit"},
                              {"_emit", fmt::format("{:.3f}", entry.emission / std::exp2(power))},
                              {"_flux", fmt::format("{}", power)}}));
        } else if (entry.is_glass) {
            materials += chunk(
                "MATL", words(i + 1) +
                            bytes_of({{"_type", "_glass"}, {"_trans", "0.6"}, {"_alpha", "0.6"}}));
        }
    }
    while (colors.size() < 256 * sizeof(Color)) append_values(colors, Color{128, 128, 128});
    return chunk("RGBA", colors) + materials;
}

/// Appends the chunk that only Karst reads. `crc` is of all the chunks before it.
void append_exact_model(const World& world, const VoxelBox& box, std::uint32_t crc,
                        AtomicFile& atomic_file, const std::function<void(double)>& report) {
    const VoxelBox own = box.moved(-box.min);
    const MaterialTable& materials = world.materials();
    const std::uint64_t start = atomic_file.size();
    const auto header = [&](std::uint64_t end, std::size_t records) {
        return std::string(exact_model_id) + words(end - start - 12, 0, exact_model_version, crc,
                                                   own.size(0), own.size(1), own.size(2), records);
    };
    atomic_file.append(header(start, 0));
    std::map<Volume::Value, MaterialText> used;
    std::size_t records = 0;
    using Record = std::pair<std::string, std::set<Material>>;
    in_batches(
        world, own, report,
        [&](ChunkPos pos) {
            Record record;
            const VoxelBox part = own.clipped(voxels_of(pos));
            if (!chunks_of(part.moved(box.min)).any_of([&](ChunkPos at) {
                    return !world.chunk(at)->is_air() || !world.chunk(at)->is_plain();
                }))
                return record;
            VoxelReader reader(world);
            std::optional<Material> last;
            record.first = encode_exact_chunk(pos, [&](VoxelPos p) {
                if (!part.contains(p)) return Volume::Cell{};
                p = p.moved(box.min.x, box.min.y, box.min.z);
                const auto [material, density] = reader.voxel(p);
                const bool is_plain = density == materials.plain_density(material);
                if (material == Material::air && is_plain) return Volume::Cell{};
                if (std::exchange(last, material) != material) record.second.insert(material);
                return Volume::Cell{static_cast<Volume::Value>(static_cast<int>(material) + 1),
                                    is_plain ? Volume::Cell::plain : density, reader.attribute(p)};
            });
            return record;
        },
        [&](const Record& record) {
            records += record.first.empty() ? 0 : 1;
            atomic_file.append(record.first);
            for (const Material material : record.second) {
                const auto [entry, is_new] =
                    used.try_emplace(static_cast<Volume::Value>(static_cast<int>(material) + 1));
                if (!is_new) continue;
                entry->second = text_of(materials[material]);
                if (const std::string_view states = materials[material].states(); !states.empty())
                    entry->second.name.append(" ").append(states);
            }
        });
    atomic_file.append(encode_exact_materials(used));
    atomic_file.write_at(start, header(atomic_file.size(), records));
}

}  // namespace

std::int64_t write_vox(const World& world, const VoxelBox& box, VoxelPos origin, const Path& path,
                       const std::function<void(double)>& report) {
    std::map<Kind, std::int64_t> counts;
    std::int64_t total = 0;
    in_batches(
        world, box, [&](double done) { report(done / 3); },
        [&](ChunkPos pos) {
            std::map<Kind, std::int64_t> some;
            auto last = some.end();
            for_each_written(world, pos, box, [&](VoxelPos, const Kind& kind) {
                if (last == some.end() || last->first != kind) last = some.try_emplace(kind).first;
                ++last->second;
            });
            return some;
        },
        [&](const std::map<Kind, std::int64_t>& some) {
            for (const auto& [kind, count] : some) {
                counts[kind] += count;
                total += count;
            }
            // The rest is for the scene.
            if (4 * total > INT32_MAX - (16 << 20)) fail_too_large(path, "2 GiB");
        });
    if (total == 0) return 0;
    const Palette palette(counts, world.materials());

    AtomicFile atomic_file(path);
    atomic_file.append("VOX " + words(150) + chunk("MAIN", ""));
    const std::uint64_t head = atomic_file.size();
    std::uint32_t crc = 0;
    const auto append = [&](std::string_view bytes) {
        crc = crc_of(bytes, crc);
        atomic_file.append(bytes);
    };
    std::vector<std::string> positions;
    double done = 0;
    for (const VoxelBox& model : tiles_of(box, vox_max_side)) {
        std::string voxels;
        in_batches(
            world, model,
            [&](double part) { report((1 + (done + part * model.volume()) / box.volume()) / 3); },
            [&](ChunkPos pos) {
                std::string some;
                auto last = palette.indices.begin();
                for_each_written(world, pos, model, [&](VoxelPos p, const Kind& kind) {
                    if (last->first != kind) last = palette.indices.find(kind);
                    append_values(some, (p.x - model.min.x) | (model.max.z - p.z) << 8 |
                                            (p.y - model.min.y) << 16 | last->second << 24);
                });
                return some;
            },
            [&](const std::string& some) { voxels += some; });
        done += model.volume();
        if (voxels.empty()) continue;
        append(chunk("SIZE", words(model.size(0), model.size(2), model.size(1))) + "XYZI" +
               words(voxels.size() + 4, 0, voxels.size() / 4));
        append(voxels);
        // A model is placed by its middle.
        positions.push_back(fmt::format("{} {} {}", model.size(0) / 2 + model.min.x - origin.x,
                                        model.size(2) / 2 - 1 - model.max.z + origin.z,
                                        model.size(1) / 2 + model.min.y - origin.y));
    }
    append(scene_of(positions) + palette_chunks(palette));
    // A larger box is no model that Karst could read.
    if (std::max({box.size(0), box.size(1), box.size(2)}) <= Model::max_side)
        append_exact_model(world, box, crc, atomic_file,
                           [&](double part) { report((2 + part) / 3); });
    if (atomic_file.size() > INT32_MAX) fail_too_large(path, "2 GiB");
    report(1);
    atomic_file.write_at(head - 4, words(atomic_file.size() - head));
    atomic_file.finish();
    return total;
}

}  // namespace karst
