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
    leaves,  ///< From here on they have see-through parts.
    pane,
    blades,
    torch,
    crystal,
    mushroom,
    flower
};
inline constexpr std::array<std::string_view, 25> pattern_names = {
    "grain",  "plain", "grass",    "fringe",  "soil",    "stone",    "ore",   "cobble", "bricks",
    "planks", "rock",  "scallops", "ripples", "cracks",  "masonry",  "tiles", "lava",   "bark",
    "leaves", "pane",  "blades",   "torch",   "crystal", "mushroom", "flower"};

/// Of the surface of a liquid at rest, in its voxel.
inline constexpr double liquid_height = 0.875;

/// How one side of a block looks.
struct Surface {
    Color color{160, 160, 160};
    Pattern pattern = Pattern::grain;
    std::optional<Color> accent;           ///< The second colour of some patterns.
    std::shared_ptr<const Image> picture;  ///< If set, it replaces the pattern.

    friend bool operator==(const Surface&, const Surface&) = default;
};

enum class Shape : std::uint8_t { cube, smooth, liquid, plant, empty };

/// How a material is drawn. Each but `none` is a part of a chunk's mesh, with a pipeline of its
/// own.
enum class RenderBucket : std::uint8_t {
    solid,   ///< A cube that hides what is behind it.
    cutout,  ///< A cube with holes in its texture.
    glass,
    liquid,
    plant,
    smooth,
    none
};

struct MaterialInfo {
    std::string name;
    Surface top, side, bottom;
    Shape shape = Shape::cube;
    float gloss = 0;                     ///< 0 to 1, of smooth rock.
    float glow = 0;                      ///< How strongly smooth rock seems lit from within.
    std::array<std::uint8_t, 3> emit{};  ///< Red, green and blue levels, 0 to 31.
    std::optional<std::array<std::uint8_t, 4>> absorb;  ///< The same and sky.
    bool tinted = false;                                ///< Whether it takes the tints of biomes.
    static constexpr int max_spread = 15;
    int spread = 7;      ///< Voxels that a liquid runs over level ground.
    double delay = 0.2;  ///< Seconds that it takes for each.

    /// `facing` is 0 for the top, 1 for a side and 2 for the bottom.
    [[nodiscard]] const Surface& surface(int facing) const {
        return facing == 0 ? top : facing == 1 ? side : bottom;
    }
    /// Whether it lets no light in.
    [[nodiscard]] bool stops_light() const {
        return !absorb && (shape == Shape::cube || shape == Shape::smooth);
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

/// A world's materials. Air is always the first. One thread may add to it while others read.
class MaterialTable {
public:
    static constexpr std::size_t limit = 4096;

    MaterialTable();
    MaterialTable(const MaterialTable& other) : MaterialTable() { *this = other; }
    MaterialTable& operator=(const MaterialTable& other);
    ~MaterialTable() = default;

    /// The name must be new, and there must be room.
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
    [[nodiscard]] bool is_full(Material m) const { return is_cube(m) || is_smooth(m); }
    [[nodiscard]] bool has_smooth() const { return has_smooth_.load(std::memory_order_relaxed); }
    [[nodiscard]] bool has_liquid() const { return has_liquid_.load(std::memory_order_relaxed); }
    /// That of a voxel with no smooth surface near it.
    [[nodiscard]] Density plain_density(Material m) const {
        return is_smooth(m) ? deep_inside : is_cube(m) ? Density{0} : far_outside;
    }

    /// Ignores case.
    [[nodiscard]] std::optional<Material> find(std::string_view name) const;
    /// Like `find`, but throws an InputError at `where` that suggests a name.
    [[nodiscard]] Material require(std::string_view name, const Location& where) const;

private:
    std::vector<MaterialInfo> infos_;  ///< It has room for all, so none ever moves.
    std::array<Shape, limit + 1> shapes_{};
    std::array<RenderBucket, limit + 1> buckets_{};
    std::atomic<std::size_t> size_ = 0;
    std::atomic<bool> has_smooth_ = false, has_liquid_ = false;
    mutable std::mutex mutex_;  ///< Guards the next.
    std::map<std::string, Material> by_lower_name_;
};

}  // namespace karst
