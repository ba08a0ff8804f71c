// Which shaders draw what, and with what fixed state. Both back ends build their pipelines from
// this.
#pragma once
#include <string_view>

#include "view/mesh_table.hpp"

namespace karst {

enum class DrawStyle : std::uint8_t {
    solid,        ///< Tests and writes depth; culls back faces.
    two_sided,    ///< The same, and culls nothing.
    tinting,      ///< Multiplies what is solid behind it; culls back faces.
    glowing,      ///< Adds to what is solid behind it; culls back faces.
    background,   ///< Fills what nothing solid has covered.
    translucent,  ///< Blends, from both sides, over what is solid behind it.
    overlay,      ///< Blends over everything.
    panel,        ///< The same, and writes its depth.
    replacing,    ///< Writes colour and depth over everything.
};

/// What a style asks of a pipeline. No blend changes alpha.
struct FixedState {
    enum class Blend : std::uint8_t { none, over, multiply, add };

    constexpr explicit FixedState(DrawStyle style) {
        using enum DrawStyle;
        culls = style == solid || style == tinting || style == glowing;
        tests_depth = style != overlay && style != panel && style != replacing;
        writes_depth = style == solid || style == two_sided || style == panel || style == replacing;
        blend = style == tinting                                             ? Blend::multiply
                : style == glowing                                           ? Blend::add
                : style == translucent || style == overlay || style == panel ? Blend::over
                                                                             : Blend::none;
    }

    bool culls = false, tests_depth = false, writes_depth = false;
    Blend blend = Blend::none;
};

/// A pipeline's two shaders, by their names in shaders/, and its style.
struct Shading {
    std::string_view vertex, fragment;
    DrawStyle style;
    bool has_standalone = false;  ///< Whether both have that variant.
};

enum class TerrainStage : std::uint8_t {
    shadows,
    solid,
    rock_reflections,
    far_reflections,
    blended
};

/// One drawing of a part of the terrain. All but those of shadows have a fading variant too.
struct TerrainDraw {
    template <class Part>
    constexpr TerrainDraw(TerrainStage when, Part what, std::string_view vertex,
                          std::string_view fragment, DrawStyle style = DrawStyle::solid)
        : stage(when),
          part(static_cast<std::size_t>(what)),
          shading{vertex, fragment, style,
                  when == TerrainStage::solid || when == TerrainStage::blended} {}

    /// It reads the opaque image.
    [[nodiscard]] constexpr bool needs_hdr() const {
        return stage == TerrainStage::rock_reflections || stage == TerrainStage::far_reflections;
    }
    /// Else it is of quads.
    [[nodiscard]] constexpr bool has_own_indices() const {
        return part == quad_parts || part == lod_part;
    }

    TerrainStage stage;
    std::size_t part;  ///< As in DrawList.
    Shading shading;
};

/// In the order of drawing.
inline constexpr auto terrain_draws = std::to_array<TerrainDraw>({
    {TerrainStage::shadows, RenderBucket::solid, "blocks", "depth"},
    {TerrainStage::shadows, RenderBucket::smooth, "smooth", "depth"},
    {TerrainStage::shadows, RenderBucket::cutout, "cutout_shadow", "cutout_shadow"},
    {TerrainStage::shadows, lod_part, "lod", "depth"},
    {TerrainStage::shadows, box_part, "lod_box", "depth"},
    {TerrainStage::solid, RenderBucket::solid, "blocks", "blocks"},
    {TerrainStage::solid, RenderBucket::smooth, "smooth", "smooth"},
    {TerrainStage::solid, RenderBucket::cutout, "blocks", "cutout", DrawStyle::two_sided},
    {TerrainStage::solid, RenderBucket::plant, "plants", "plants", DrawStyle::two_sided},
    {TerrainStage::solid, box_part, "lod_box", "lod"},
    {TerrainStage::solid, lod_part, "lod", "lod"},
    {TerrainStage::rock_reflections, RenderBucket::smooth, "smooth", "smooth_mirror",
     DrawStyle::glowing},
    {TerrainStage::far_reflections, lod_part, "lod", "lod_mirror", DrawStyle::glowing},
    {TerrainStage::blended, RenderBucket::liquid, "liquid", "liquid_tint", DrawStyle::tinting},
    {TerrainStage::blended, RenderBucket::liquid, "liquid", "liquid", DrawStyle::translucent},
    {TerrainStage::blended, RenderBucket::glass, "blocks", "glass_tint", DrawStyle::tinting},
    {TerrainStage::blended, RenderBucket::glass, "blocks", "glass", DrawStyle::glowing},
});

/// What is drawn from squares that the vertex shader makes up. From `spray` to `props` each
/// instance has a GpuBox, and from `props` on they are drawn after the tone map.
enum class Squares : std::uint8_t { sky, specks, rain, spray, boxes, props, veil };

inline constexpr auto squares_shadings = std::to_array<Shading>({
    {"sky", "sky", DrawStyle::background, true},
    {"specks", "specks", DrawStyle::translucent},
    {"rain", "rain", DrawStyle::translucent},
    {"spray", "spray", DrawStyle::translucent},
    {"boxes", "boxes", DrawStyle::two_sided},
    {"boxes", "props", DrawStyle::two_sided},
    {"sky", "veil", DrawStyle::overlay},
});

inline constexpr Shading panel_shading{"panels", "panels", DrawStyle::panel};

/// For so many quads: two triangles each, of four vertices.
[[nodiscard]] std::vector<std::uint32_t> quad_indices(std::uint32_t quads);

}  // namespace karst
