#include "exchange/schem_writer.hpp"

#include <utility>
#include "core/embedded.hpp"
#include "core/text.hpp"
#include "formats/schem.hpp"
#include "recipe/catalog.hpp"
#include "recipe/recipe_looks.hpp"
#include "world/bulk.hpp"

namespace karst {

std::span<const EmbeddedFile> embedded_minecraft_names();

namespace {

std::string_view shape_source(const MaterialInfo& info) {
    return info.block ? std::string_view(info.block->design().source) : "";
}

/// The catalog's of that name and shape, or else the one that looks most like it.
const MaterialInfo& nearest_in_catalog(const MaterialInfo& material) {
    const auto kind = [](const MaterialInfo& info) {
        return info.block || info.shape == Shape::smooth ? Shape::cube : info.shape;
    };
    return *std::ranges::min_element(catalog(), {}, [&](const MaterialInfo& info) {
        const Color a = info.side.color, b = material.side.color;
        const glm::ivec3 gap(a.r - b.r, a.g - b.g, a.b - b.b);
        return std::tuple(
            kind(info) != kind(material), shape_source(info) != shape_source(material),
            info.block != nullptr, info.name != material.plain_name(),
            info.emits() != material.emits(),
            info.absorb.has_value() != material.absorb.has_value(),
            (info.side.pattern == Pattern::leaves) != (material.side.pattern == Pattern::leaves),
            3 * gap.r * gap.r + 4 * gap.g * gap.g + 2 * gap.b * gap.b +
                (info.side.pattern != material.side.pattern ? 3000 : 0));
    });
}

std::string minecraft_block(const MaterialInfo& material, const TomlValue& names) {
    constexpr std::string_view prefix = "minecraft:";
    if (material.shape == Shape::empty) return "minecraft:air";
    // An import has left the names of the blocks that it did not know.
    if (material.name.starts_with(prefix) &&
        material.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_", prefix.size()) ==
            std::string::npos)
        return material.name;
    const MaterialInfo& like = nearest_in_catalog(material);
    const auto other = names.find(like.name);
    std::string block = std::string(prefix) + (other ? other->text() : like.name);
    if (material.states().empty() || shape_source(like) != shape_source(material)) return block;
    char before = '[';
    for (const auto& state : like.block->design().states) {
        std::string_view value = material.block->value(material.variant, state.first);
        if (like.block->design().name == "wall" && state.first != "up")
            value = value == "true" ? "low" : "none";
        block += fmt::format("{}{}={}", std::exchange(before, ','), state.first, value);
    }
    return block + ']';
}

}  // namespace

std::int64_t write_schem(const World& world, const VoxelBox& box, const Path& path) {
    if (box.volume() > Model::max_voxels ||
        std::max({box.size(0), box.size(1), box.size(2)}) > Model::max_side)
        throw InputError(
            {path},
            fmt::format("the box passes a schematic's limits of {} a side and {} voxels",
                        Model::max_side, Model::max_voxels),
            "choose a smaller box, or split it with --tile N");
    std::vector<std::uint16_t> voxels(static_cast<std::size_t>(box.volume()));
    read_box(world, box, voxels.data(), [&](ChunkPos pos) {
        return [chunk = world.chunk(pos)](int index) {
            return static_cast<std::uint16_t>(chunk->at(index));
        };
    });
    const auto count = std::ssize(voxels) - std::ranges::count(voxels, 0);
    if (count == 0) return 0;

    const TomlFile names(embedded_minecraft_names()[0].bytes, "Minecraft's names");
    std::vector<SchemBlock> palette;
    std::vector<int> places(world.materials().size(), -1);
    for (std::uint16_t& voxel : voxels) {
        if (places[voxel] < 0) {
            const MaterialInfo& material = world.materials()[static_cast<Material>(voxel)];
            places[voxel] = static_cast<int>(palette.size());
            palette.push_back({minecraft_block(material, names.root()), text_of(material),
                               std::string(material.states())});
        }
        voxel = static_cast<std::uint16_t>(places[voxel]);
    }
    write_file(path, encode_schem(box.moved(-box.min).max.moved(1, 1, 1), voxels, palette));
    return count;
}

}  // namespace karst
