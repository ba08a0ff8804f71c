#pragma once
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/color.hpp"
#include "core/files.hpp"
#include "core/warnings.hpp"
#include "field/tape.hpp"
#include "recipe/block_table.hpp"
#include "structures/rooms.hpp"
#include "structures/sites.hpp"
#include "voxel/atmosphere.hpp"
#include "voxel/material.hpp"
#include "voxel/space.hpp"
#include "voxel/world_source.hpp"

namespace karst {

/// Raised whenever the same recipe and seed would give other voxels. A saved world names its
/// version, and must keep its terrain. The versions differ only in how they read other programs'
/// files; docs/world-format.md lists how.
inline constexpr int generator_version = 2;

/// Ground that lies within `depth` voxels of open air above it.
struct Layer {
    static constexpr int max_depth = 64;

    Material material;
    int depth;
    NodeId where;
};

/// Pockets of one material in others.
struct Lode {
    Material material;
    std::vector<Material> hosts;
    NodeId where;
    double scale = largest_value;  ///< Metres across its pockets.
};

/// Patches of colour on some materials.
struct Staining {
    Color color;
    int strength;                 ///< In 256ths, from the colour that the voxel had.
    std::vector<Material> hosts;  ///< Sorted.
    NodeId where;

    [[nodiscard]] bool takes(Material material) const {
        return std::ranges::binary_search(hosts, material);
    }
    [[nodiscard]] Color over(Color before) const { return blend(before, color, strength); }
};

/// A material that reaches from far below up to and including `y`.
struct FillLevel {
    std::int32_t y;
    Material material;
};

/// A liquid that fills what would be air, at or below `y`.
struct Flood {
    std::int32_t y;
    Material material;
    NodeId where;
};

class Drainage;

/// The rivers, lakes and cave streams of a drainage. Each level is the height of a surface, and is
/// very low where there is none.
struct Waters {
    Material material;
    NodeId level = Tape::zero;  ///< Of the water that a voxel is in or just over.
    NodeId fills = Tape::zero;  ///< Where that is above the voxel's bottom.
    /// These ignore y: the level of the water under the sky in a column, and the metres to its
    /// edge.
    NodeId river = Tape::zero, shore = Tape::zero;
    std::array<NodeId, 2> current{};  ///< Along x and z, each within 4 metres a second.
};

/// A kind of country. The shares of all biomes sum to 1 at most in each column.
struct Biome {
    std::string name;
    NodeId share;
    Color color;                ///< On a map.
    std::optional<Color> tint;  ///< Multiplies tinted materials by each channel over 128.
};

/// Shapes that grow from the ground's own ceilings and floors.
struct Scatter {
    enum class Shape : std::uint8_t { hanging, standing, column };
    static constexpr double max_length = 32, max_radius = 8;
    static constexpr double max_swell = 1.15;  ///< Of a shape's radius, from layer to layer.

    Shape shape;
    Material material;
    int spacing;
    NodeId chance;  ///< That a cell of the grid has shapes; it ignores y.
    Interval length, radius;
    std::uint64_t seed;
    std::optional<NodeId> where;  ///< At the first open voxel from the ground.
    /// If there are any, one stands in place of a tapering shape. `length` and `radius` then hold
    /// all.
    std::vector<std::shared_ptr<const Prefab>> prefabs;
    int sink = 0;  ///< Voxels by which a prefab is set into the ground.

    std::string name;
    bool has_voxels = true;  ///< Else it only tells a game where its instances are.

    /// Whether it puts down single voxels, as of grass.
    [[nodiscard]] bool is_cover() const {
        return has_voxels && !prefabs.empty() && sink == 0 && length.high == 1 && radius.high < 1;
    }

    /// Voxels from its axis within which a shape of that radius changes densities.
    static int reach_of(double shape_radius) {
        return static_cast<int>(shape_radius * max_swell) + density_reach + 1;
    }

    /// Holds all the ground that decides which shapes reach into `box`.
    [[nodiscard]] VoxelBox roots_near(const VoxelBox& box) const {
        const int wide = reach_of(radius.high);
        const int tall = static_cast<int>(length.high) + density_reach + 3;
        return {box.min.moved(-wide, -tall, -wide), box.max.moved(wide, tall, wide)};
    }
};

/// Treasure of one kind: one at most in each cube of a grid, on a floor or under one.
struct TreasureKind {
    static constexpr int min_spacing = 8, max_spacing = 256, max_buried = 32;

    Color color{255, 196, 60};
    int spacing = 32;
    double chance = 1;
    int buried = 0;  ///< Voxels under the first open one above the floor.
    NodeId where;    ///< At that open voxel.
    std::uint64_t seed;
};

/// Where players start, if the recipe says just where.
struct Start {
    Vec3 feet;
    YawPitch look;
    bool flying = false;
};

/// A recipe's pictures, models, heightmaps and surveys, each by a text that has its file and how it
/// was read.
using DecodedFiles = std::map<std::string, std::shared_ptr<const struct DecodedFile>>;

/// A recipe, checked and compiled. Each NodeId is a condition, true where it exceeds 0.
/// Any thread may read one, even while its owner adds materials.
struct Recipe {
    static constexpr std::size_t max_bytes = 1 << 20;
    static constexpr std::size_t max_layers = 64, max_regions = 32, max_lodes = 128,
                                 max_scatters = 32, max_biomes = 32, max_bases = 8, max_stains = 32,
                                 max_rooms = 8, max_floods = 64, max_places = 1024,
                                 max_settlements = 8, max_treasure_kinds = 8;
    /// Different ones that the terrain is made of, air included: a chunk is painted in bytes.
    static constexpr std::size_t max_terrain_materials = 256;

    WorldSource source;             ///< As `without_local_paths` leaves it.
    std::vector<Path> files;        ///< All that it was read from. A saved world's has none.
    std::vector<Warning> warnings;  ///< Nor has it any of these.
    std::set<std::string> unnamed;  ///< Assets that its source keeps, and that it does not read.
    DecodedFiles decoded;
    std::int64_t own_seed = 0;  ///< That of its text, which the source's may override.
    MaterialTable materials;
    Tape tape;
    NodeId density = Tape::zero;  ///< Less the threshold.
    NodeId solid = Tape::zero;    ///< That, cut off at the top.
    NodeId carved = Tape::zero;   ///< Hollowed out after the layers are laid.
    Material material = Material::air;
    NodeId ground = Tape::zero;  ///< Solid and not carved, or floor.
    std::optional<std::int32_t> top;
    std::optional<FillLevel> floor;  ///< No edit changes it.
    std::optional<Flood> sea;        ///< The terrain's own `flood`.
    std::vector<Flood> floods;       ///< The first that fits wins. The sea is last among them.
    std::shared_ptr<const Drainage> drainage;
    std::optional<Waters> waters;  ///< They fill what would be air, where the sea does not.

    /// Where players may start. It ignores y.
    std::optional<NodeId> spawn;
    std::optional<Start> start;
    BlockTable blocks;  ///< Its own rules alone.
    std::vector<Biome> biomes;
    std::vector<Layer> layers;      ///< The first that fits wins.
    std::vector<Lode> lodes;        ///< Regions first. Each works on the result of those before.
    std::vector<Scatter> scatters;  ///< Those that have voxels.
    std::vector<Scatter> planted;   ///< Those that have instances: all but cover.
    std::map<std::string, NodeId, std::less<>> fields;  ///< The biomes' shares are among them.
    std::map<std::string, std::shared_ptr<const Prefab>, std::less<>> prefabs;
    std::vector<Rooms> rooms;
    std::vector<Place> places;
    std::vector<Settlement> settlements;
    std::vector<Staining> stains;
    std::vector<TreasureKind> treasure_kinds;
    int goal = 10;  ///< How much treasure the team is to find.
    Atmosphere atmosphere;

    /// The liquid that the horizon draws with waves and depths. Any other is a flat colour there.
    [[nodiscard]] std::optional<Material> far_liquid() const {
        if (waters && !sea) return waters->material;
        return floods.empty() ? std::nullopt : std::optional(floods.back().material);
    }
    /// Holds `box`, and all the ground that decides what is scattered in it.
    [[nodiscard]] VoxelBox roots_near(const VoxelBox& box) const {
        VoxelBox near = box;
        for (const Scatter& scatter : scatters) near = near.joined(scatter.roots_near(box));
        return near;
    }
};

/// Compiles a recipe whose seed and assets are settled, as a saved world's are.
[[nodiscard]] Recipe compile_recipe(WorldSource source);

/// Compiles a recipe's text, reading its assets from `folder`. `seed` overrides its own.
[[nodiscard]] Recipe read_recipe(std::string name, std::string text, const Path& folder,
                                 std::optional<std::int64_t> seed = {});

/// The same, of which some assets are at hand already. A generator version of 0 is the newest.
[[nodiscard]] Recipe read_recipe(WorldSource source, const Path& folder,
                                 std::optional<std::int64_t> seed = {});

/// Gives a file's bytes, which last until its next call, or throws InputError.
using FileReader = std::function<std::string_view(const Path&)>;
/// Compiles the recipe at `path`. That and its assets come from `reader`, and not from the disk.
[[nodiscard]] Recipe read_recipe_with(const FileReader& reader, const Path& path,
                                      std::optional<std::int64_t> seed = {});

/// Files by the paths that a recipe gives them.
using FilesInMemory = std::map<std::string, std::string_view>;
/// Compiles a recipe's text, whose assets are all in `files`. It never reads the disk.
[[nodiscard]] Recipe read_recipe_in_memory(std::string name, std::string text,
                                           const FilesInMemory& files,
                                           std::optional<std::int64_t> seed = {});

/// What earlier recipes have read, for a later one to share.
struct KnownFiles {
    Assets assets;
    DecodedFiles decoded;
    bool may_decode = true;  ///< Even those that are slow to decode.
};

/// Thrown by a recipe that needs a file which it may not decode.
struct Undecoded {
    std::int64_t seed;  ///< As it was chosen.
};

/// Gives the seed to use, from that of a recipe's text.
using SeedChoice = std::function<std::int64_t(std::int64_t)>;
/// Compiles a recipe's text, whose assets are all `known`. Messages call it "recipe".
[[nodiscard]] Recipe revise_recipe(std::string text, const KnownFiles& known,
                                   const SeedChoice& choose_seed);

/// The text of a preset, or else of a recipe file.
[[nodiscard]] std::string recipe_text(const std::string& name);

/// A preset by its name, or else a recipe file.
[[nodiscard]] Recipe load_recipe(const std::string& name, std::optional<std::int64_t> seed = {});

[[nodiscard]] std::vector<std::string_view> preset_names();
[[nodiscard]] bool is_preset(std::string_view name);

}  // namespace karst
