#pragma once
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/image.hpp"
#include "core/warnings.hpp"
#include "voxel/block_shape.hpp"
#include "voxel/density.hpp"

namespace karst {

/// An index into a world's MaterialTable. Files store names instead.
enum class Material : std::uint16_t { air = 0 };

/// The textures that code can make.
enum class Pattern : std::uint8_t {
    grain,
    plain,
    grass,
    fringe,
    soil,
    stone,
    ore,
    cobble,
    bricks,
    planks,
    rock,
    scallops,
    ripples,
    cracks,
    masonry,
    tiles,
    lava,
    bark,
    rings,
    thatch,
    shingles,
    plaster,
    cloth,
    boards,
    timber,
    books,
    polished,
    flowstone,
    leaves,  ///< From here on they have see-through parts.
    pane,
    blades,
    torch,
    crystal,
    mushroom,
    flower
};
inline constexpr auto pattern_names = std::to_array<std::string_view>(
    {"grain",   "plain",  "grass",  "fringe", "soil",     "stone",    "ore",
     "cobble",  "bricks", "planks", "rock",   "scallops", "ripples",  "cracks",
     "masonry", "tiles",  "lava",   "bark",   "rings",    "thatch",   "shingles",
     "plaster", "cloth",  "boards", "timber", "books",    "polished", "flowstone",
     "leaves",  "pane",   "blades", "torch",  "crystal",  "mushroom", "flower"});

/// Of the surface of a liquid at rest, in its voxel.
inline constexpr double liquid_height = 0.875;

/// How one side of a block looks.
struct Surface {
    Color color{160, 160, 160};
    Pattern pattern = Pattern::grain;
    std::optional<Color> accent;           ///< The second colour of some patterns.
    std::shared_ptr<const Image> picture;  ///< If set, it replaces the pattern.
    /// Optional, and of linear values. The first has OpenGL's axes, with green up.
    std::shared_ptr<const Image> normal_map, roughness_map, emission_map;

    [[nodiscard]] bool has_maps() const { return normal_map || roughness_map || emission_map; }

    friend bool operator==(const Surface&, const Surface&) = default;
};

/// `boxes` is a shaped block that does not fill its voxel.
enum class Shape : std::uint8_t { cube, smooth, liquid, plant, boxes, empty };

/// How a material is drawn. Each but `none` is a part of a chunk's mesh, with a pipeline of its
/// own.
enum class RenderBucket : std::uint8_t {
    solid,   ///< A block that hides what is behind it.
    cutout,  ///< A block with holes in its texture.
    glass,
    liquid,
    plant,
    smooth,
    none
};

struct MaterialInfo {
    std::string name;  ///< In a table, a shaped block's ends in its states.
    Surface top, side, bottom;
    Shape shape = Shape::cube;
    float gloss = 0;     ///< 0 to 1.
    float relief = 1;    ///< 0 to 4: multiplies the slopes of its texture.
    float glow = 0;      ///< How strongly smooth rock seems lit from within.
    bool drips = false;  ///< Whether smooth rock is drawn as spindles where it is thin.
    std::array<std::uint8_t, 3> emit{};                 ///< Red, green and blue levels, 0 to 31.
    std::optional<std::array<std::uint8_t, 4>> absorb;  ///< The same and sky.
    bool tinted = false;                                ///< Whether it takes the tints of biomes.
    static constexpr int max_spread = 15;
    int spread = 7;      ///< Voxels that a liquid runs over level ground.
    double delay = 0.2;  ///< Seconds that it takes for each.

    std::string group;  ///< Under which the palette lists it.

    /// Null but for a shaped block. A table has a material for each of its variants, in a row.
    std::shared_ptr<const BlockShape> block;
    int variant = 0;

    [[nodiscard]] std::size_t variants() const { return block ? block->variants().size() : 1; }
    /// Without its states.
    [[nodiscard]] std::string_view plain_name() const {
        return std::string_view(name).substr(
            0, variants() > 1 && name.ends_with(']') ? name.rfind('[') : name.size());
    }
    /// Such as "facing=east,half=top".
    [[nodiscard]] std::string_view states() const {
        const std::size_t plain = plain_name().size();
        return plain == name.size()
                   ? ""
                   : std::string_view(name).substr(plain + 1, name.size() - plain - 2);
    }
    /// `facing` is 0 for the top, 1 for a side and 2 for the bottom.
    [[nodiscard]] const Surface& surface(int facing) const {
        return facing == 0 ? top : facing == 1 ? side : bottom;
    }
    /// Whether it lets no light in.
    [[nodiscard]] bool stops_light() const {
        return !absorb && (shape == Shape::cube || shape == Shape::smooth ||
                           (shape == Shape::boxes && block->variants()[variant].stops_light));
    }
    [[nodiscard]] bool shades_sky() const { return stops_light() || (absorb && (*absorb)[3] > 0); }
    /// How much of its own colour it shows in the dark, from 0 to 1.
    [[nodiscard]] float emission() const {
        return emits() ? 0.4F + 0.6F * std::ranges::max(emit) / 31 : 0;
    }
    [[nodiscard]] bool emits() const { return (emit[0] | emit[1] | emit[2]) != 0; }
};

/// A material's name, and its table from a recipe as one line of TOML: `{ color = "#ff0000" }`.
struct MaterialText {
    std::string name, definition;

    friend bool operator==(const MaterialText&, const MaterialText&) = default;
};

/// A name, and what is in any square brackets at its end.
[[nodiscard]] std::pair<std::string_view, std::string_view> split_states(std::string_view name);

/// A world's materials. Air is always the first. One thread may add to it while others read.
class MaterialTable {
public:
    static constexpr std::size_t limit = 4096;

    MaterialTable();
    MaterialTable(const MaterialTable& other) : MaterialTable() { *this = other; }
    MaterialTable& operator=(const MaterialTable& other);
    ~MaterialTable() = default;

    /// The name must be new, and there must be room. Returns the first of its variants.
    Material add(MaterialInfo info);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const MaterialInfo& operator[](Material m) const {
        return begin()[static_cast<std::size_t>(m)];
    }
    [[nodiscard]] const MaterialInfo* begin() const { return infos_.data(); }
    [[nodiscard]] const MaterialInfo* end() const { return begin() + size(); }

    [[nodiscard]] RenderBucket bucket(Material m) const {
        return buckets_[static_cast<std::size_t>(m)];
    }
    [[nodiscard]] Shape shape(Material m) const { return shapes_[static_cast<std::size_t>(m)]; }
    [[nodiscard]] bool is_cube(Material m) const { return shape(m) == Shape::cube; }
    [[nodiscard]] bool is_smooth(Material m) const { return shape(m) == Shape::smooth; }
    [[nodiscard]] bool is_liquid(Material m) const { return shape(m) == Shape::liquid; }
    [[nodiscard]] bool is_plant(Material m) const { return shape(m) == Shape::plant; }
    [[nodiscard]] bool is_boxes(Material m) const { return shape(m) == Shape::boxes; }

    /// It fills its voxel.
    [[nodiscard]] bool is_full(Material m) const { return is_cube(m) || is_smooth(m); }
    /// It is no air, liquid or plant. So it takes stains, and keeps liquid out.
    [[nodiscard]] bool is_solid(Material m) const { return is_full(m) || is_boxes(m); }
    /// It hides any face that lies against it.
    [[nodiscard]] bool hides_faces(Material m) const {
        return is_cube(m) && bucket(m) == RenderBucket::solid;
    }
    /// The boxes that bodies meet. Smooth rock has a surface instead.
    [[nodiscard]] std::span<const ShapeBox> colliders(Material m) const {
        return is_cube(m)    ? whole_
               : is_boxes(m) ? variant(m)->colliders
                             : std::span<const ShapeBox>();
    }
    /// The same for rays, but for plants.
    [[nodiscard]] std::span<const ShapeBox> targets(Material m) const {
        return is_boxes(m) ? variant(m)->targets : colliders(m);
    }
    /// Whether a torch or a plant can be fixed to that face of it.
    [[nodiscard]] bool bears(Material m, Face face) const;

    /// Null but for a shaped block.
    [[nodiscard]] const ShapeVariant* variant(Material m) const {
        return variants_[static_cast<std::size_t>(m)];
    }
    /// The same material, with the default of every state.
    [[nodiscard]] Material plain(Material m) const { return with_variant(m, 0); }
    /// Empty if it has no such state.
    [[nodiscard]] std::string_view state(Material m, std::string_view name) const {
        return (*this)[m].block ? (*this)[m].block->value((*this)[m].variant, name) : "";
    }
    /// Each leaves alone the states, and values, that the material does not have. `states` is such
    /// as "facing=east,half=top".
    [[nodiscard]] Material with_state(Material m, std::string_view name,
                                      std::string_view value) const;
    [[nodiscard]] Material with_states(Material m, std::string_view states) const;
    [[nodiscard]] Material oriented(Material m, Orientation orientation) const {
        return (*this)[m].block
                   ? with_variant(m, (*this)[m].block->oriented((*this)[m].variant, orientation))
                   : m;
    }

    [[nodiscard]] bool has_shapes() const { return has_shapes_.load(std::memory_order_relaxed); }
    [[nodiscard]] bool has_smooth() const { return has_smooth_.load(std::memory_order_relaxed); }
    /// Smooth, and glossy enough to mirror what stands on it.
    [[nodiscard]] bool has_polished_rock() const { return has_polished_rock_; }
    [[nodiscard]] bool has_liquid() const { return has_liquid_.load(std::memory_order_relaxed); }
    /// That of a voxel with no smooth surface near it.
    [[nodiscard]] Density plain_density(Material m) const {
        return is_smooth(m) ? deep_inside : is_cube(m) ? Density{0} : far_outside;
    }

    /// Ignores case. A shaped block's name may be followed by states, in any order.
    [[nodiscard]] std::optional<Material> find(std::string_view name) const;
    /// Like `find`, but throws an InputError at `where` that suggests a name.
    [[nodiscard]] Material require(std::string_view name, const Location& where) const;

private:
    [[nodiscard]] Material with_variant(Material m, int variant) const {
        return static_cast<Material>(static_cast<int>(m) - (*this)[m].variant + variant);
    }
    [[nodiscard]] std::optional<Material> find_plain(std::string_view name) const;
    /// Unset, with the reason in `mistake`, unless it has them all.
    [[nodiscard]] std::optional<Material> in_states(Material m, std::string_view states,
                                                    Warning& mistake) const;

    static constexpr std::array<ShapeBox, 1> whole_{};
    std::array<const ShapeVariant*, limit + 1> variants_{};
    std::vector<MaterialInfo> infos_;  ///< It has room for all, so none ever moves.
    std::array<Shape, limit + 1> shapes_{};
    std::array<RenderBucket, limit + 1> buckets_{};
    std::atomic<std::size_t> size_ = 0;
    std::atomic<bool> has_smooth_ = false, has_polished_rock_ = false, has_liquid_ = false,
                      has_shapes_ = false;
    mutable std::mutex mutex_;  ///< Guards the next.
    std::map<std::string, Material> by_lower_name_;
};

}  // namespace karst
