#pragma once
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/image.hpp"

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
    planks
};
inline constexpr std::array<std::string_view, 10> pattern_names = {
    "grain", "plain", "grass", "fringe", "soil", "stone", "ore", "cobble", "bricks", "planks"};

/// How one side of a block looks.
struct Surface {
    Color color{160, 160, 160};
    Pattern pattern = Pattern::grain;
    std::optional<Color> accent;           ///< Of a fringe, of ore, or of mortar.
    std::shared_ptr<const Image> picture;  ///< If set, it replaces the pattern.
};

enum class Shape : std::uint8_t { cube, smooth, liquid, plant };

struct MaterialInfo {
    std::string name;
    Surface top, side, bottom;
    Shape shape = Shape::cube;
    std::array<std::uint8_t, 3> emit{};                 ///< Red, green and blue levels, 0 to 31.
    std::optional<std::array<std::uint8_t, 4>> absorb;  ///< The same and sky; opaque if unset.
};

/// A world's materials. Air is always the first.
class MaterialTable {
public:
    static constexpr std::size_t limit = 4096;

    MaterialTable() { add({.name = "air"}); }

    /// The name must be new, and there must be room.
    Material add(MaterialInfo info);

    [[nodiscard]] std::size_t size() const { return infos_.size(); }
    [[nodiscard]] const MaterialInfo& operator[](Material m) const {
        return infos_[static_cast<std::size_t>(m)];
    }
    [[nodiscard]] auto begin() const { return infos_.begin(); }
    [[nodiscard]] auto end() const { return infos_.end(); }

    /// Ignores case.
    [[nodiscard]] std::optional<Material> find(std::string_view name) const;
    /// Like `find`, but throws an InputError at `where` that suggests a name.
    [[nodiscard]] Material require(std::string_view name, const Location& where) const;

private:
    std::vector<MaterialInfo> infos_;
    std::map<std::string, Material> by_lower_name_;
};

}  // namespace karst
