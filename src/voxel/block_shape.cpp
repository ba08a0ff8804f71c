#include "voxel/block_shape.hpp"

#include <algorithm>
#include <bit>
#include <glm/common.hpp>
#include <utility>

namespace karst {
namespace {

using ShapePart = ShapeDesign::Part;

void flip(ShapeBox& box, int axis) {
    box.low[axis] = shape_steps - std::exchange(box.high[axis], shape_steps - box.low[axis]);
}

void swap_axes(ShapeBox& box, int a, int b) {
    std::swap(box.low[a], box.low[b]);
    std::swap(box.high[a], box.high[b]);
}

/// Clockwise from above.
void turn(ShapeBox& box, int turns) {
    for (; turns > 0; --turns) {
        swap_axes(box, 0, 2);
        flip(box, 0);
    }
}

std::uint16_t row_bits(int first, int end) {
    return static_cast<std::uint16_t>((1U << end) - (1U << first));
}

/// Adds the rectangles that make up `area`, which it empties. `look` is a QuadTrim's upper bits.
void add_rectangles(SideMask& area, Face face, std::uint32_t look, std::vector<ShapeFace>& faces) {
    for (int bottom = 0; bottom < shape_steps; ++bottom) {
        while (area[bottom] != 0) {
            const int left = std::countr_zero(area[bottom]),
                      right = left + std::countr_one(unsigned{area[bottom]} >> left);
            const std::uint16_t bits = row_bits(left, right);
            ShapeFace made{face};
            int top = bottom;
            for (; top < shape_steps && (area[top] & bits) == bits; ++top)
                area[top] ^= made.area[top] = bits;
            made.trim.bits =
                look | static_cast<std::uint32_t>(left | bottom << 4 | (shape_steps - right) << 8 |
                                                  (shape_steps - top) << 12);
            faces.push_back(made);
        }
    }
}

/// The surface of the union of the parts. Where they overlap, the later shows. The material's top
/// and bottom lie along the `grain`.
std::vector<ShapeFace> surface_of(std::span<const ShapePart> parts, int grain) {
    std::vector<ShapeFace> faces;
    for (int i = 0; i < face_count; ++i) {
        const auto face = static_cast<Face>(i);
        const int axis = normal_axis(face), right = width_axis(face), up = height_axis(face);
        SideMask ahead{};
        for (int depth = 0; depth < shape_steps; ++depth) {
            const int layer = normal_sign(face) > 0 ? shape_steps - 1 - depth : depth;
            SideMask filled{};
            std::array<SideMask, 3> shown{};
            for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
                if (layer < part->box.low[axis] || layer >= part->box.high[axis]) continue;
                const int facing = part->facing.value_or(axis == grain ? 1 - normal_sign(face) : 1);
                const std::uint16_t bits = row_bits(part->box.low[right], part->box.high[right]);
                for (int row = part->box.low[up]; row < part->box.high[up]; ++row) {
                    shown[facing][row] |=
                        static_cast<std::uint16_t>(bits & ~filled[row] & ~ahead[row]);
                    filled[row] |= bits;
                }
            }
            for (unsigned facing = 0; facing < 3; ++facing)
                add_rectangles(shown[facing], face,
                               static_cast<unsigned>(depth) << 16 | (facing + 1) << 20 |
                                   unsigned{grain == right} << 22,
                               faces);
            ahead = filled;
        }
    }
    return faces;
}

}  // namespace

BlockShape::BlockShape(ShapeDesign design) : design_(std::move(design)) {
    has_arms = std::ranges::all_of(heading_names, [&](std::string_view side) {
        return with(0, side, "true") && with(0, side, "false");
    });
    has_corners = with(0, "shape", "inner_left") && with(0, "shape", "straight");
    is_tall = with(0, "half", "upper") && with(0, "half", "lower");
    std::size_t count = 1;
    for (const auto& state : design_.states) count *= state.second.size();
    while (variants_.size() < count)
        variants_.push_back(make_variant(static_cast<int>(variants_.size())));
}

std::string_view BlockShape::value(int variant, std::string_view state) const {
    for (const auto& [name, values] : design_.states) {
        if (name == state) return values[variant % values.size()];
        variant /= static_cast<int>(values.size());
    }
    return {};
}

std::optional<int> BlockShape::with(int variant, std::string_view state,
                                    std::string_view value) const {
    int stride = 1;
    for (const auto& [name, values] : design_.states) {
        const auto count = static_cast<int>(values.size());
        if (name == state) {
            const auto place = static_cast<int>(std::ranges::find(values, value) - values.begin());
            if (place == count) break;
            return variant + (place - variant / stride % count) * stride;
        }
        stride *= count;
    }
    return std::nullopt;
}

int BlockShape::heading(int variant) const {
    return static_cast<int>(std::ranges::find(heading_names, value(variant, "facing")) -
                            heading_names.begin()) &
           3;
}

int BlockShape::oriented(int variant, Orientation orientation) const {
    int result = variant;
    const auto set = [&](std::string_view state, std::string_view to) {
        result = with(result, state, to).value_or(result);
    };
    set("facing", heading_names[orientation.heading(heading(variant))]);
    for (int side = 0; side < 4; ++side)
        set(heading_names[orientation.heading(side)], value(variant, heading_names[side]));
    if (const std::string_view axis = value(variant, "axis");
        orientation.turns % 2 == 1 && axis != "y")
        set("axis", axis == "x" ? "z" : "x");
    for (const std::string_view state : {"hinge", "shape"}) {
        const std::string_view old = value(variant, state);
        if (!orientation.is_mirrored) break;
        if (old.ends_with("left")) set(state, std::string(old.substr(0, old.size() - 4)) + "right");
        if (old.ends_with("right")) set(state, std::string(old.substr(0, old.size() - 5)) + "left");
    }
    return result;
}

std::string BlockShape::state_text(int variant) const {
    std::string text;
    for (const auto& state : design_.states)
        text.append(text.empty() ? "[" : ",")
            .append(state.first)
            .append("=")
            .append(value(variant, state.first));
    return text.empty() ? text : text + ']';
}

bool BlockShape::holds(const ShapeDesign::Condition& condition, int variant) const {
    return std::ranges::all_of(condition, [&](const auto& entry) {
        return std::ranges::count(entry.second, value(variant, entry.first)) > 0;
    });
}

std::vector<ShapePart> BlockShape::parts_of(int variant) const {
    std::vector<ShapePart> parts;
    const auto is = [&](std::string_view state, std::string_view wanted) {
        return value(variant, state) == wanted;
    };
    for (const ShapePart& part : design_.parts) {
        if (!holds(part.when, variant)) continue;
        ShapeBox box = part.box;
        if (is("hinge", "right")) flip(box, 0);
        if (is("half", "top") || is("type", "top")) flip(box, 1);
        if (is("axis", "x") || is("axis", "z")) swap_axes(box, 1, is("axis", "x") ? 0 : 2);
        for (int side = 0; side < 4; ++side) {
            if (part.is_arm ? is(heading_names[side], "true") : side == heading(variant))
                turn(parts.emplace_back(ShapePart{.box = box, .facing = part.facing}).box, side);
        }
    }
    return parts;
}

ShapeVariant BlockShape::make_variant(int variant) const {
    const std::vector<ShapePart> parts = parts_of(variant);
    const std::string_view axis = value(variant, "axis");
    const int grain = axis == "x" ? 0 : axis == "z" ? 2 : 1;
    ShapeVariant made{.faces = surface_of(parts, grain)};
    if (parts.empty()) return made;

    made.hull = parts[0].box;
    for (const ShapePart& part : parts) {
        made.hull = {glm::min(made.hull.low, part.box.low),
                     glm::max(made.hull.high, part.box.high)};
        made.targets.push_back(part.box);
    }
    made.hull_faces = surface_of(std::array{ShapePart{made.hull}}, grain);
    made.is_cube = made.hull == ShapeBox{} && made.faces.size() == face_count;
    if (design_.is_hull) made.targets = {made.hull};
    if (design_.collides && holds(*design_.collides, variant)) made.colliders = made.targets;
    for (ShapeBox& box : design_.is_barrier ? std::span(made.colliders) : std::span<ShapeBox>())
        std::tie(box.low.y, box.high.y) = std::pair(0, barrier_steps);

    for (const ShapeFace& face : made.faces) {
        for (int row = 0; row < shape_steps && face.trim.depth() == 0; ++row)
            made.cover[static_cast<std::size_t>(face.face)][row] |= face.area[row];
    }
    for (const ShapeFace& face : made.hull_faces) {
        const auto side = static_cast<std::size_t>(face.face);
        if ((face.trim.bits & 0xfffff) == 0 &&
            (design_.is_hull || covers(made.cover[side], face.area)))
            made.sealed |= 1U << side;
    }
    made.stops_light = design_.stops_light && holds(*design_.stops_light, variant);
    if (design_.held_by == ShapeDesign::Support::behind)
        made.held_by = face_of_heading(heading(variant) + 2);
    if (design_.held_by == ShapeDesign::Support::below && value(variant, "half") != "upper")
        made.held_by = value(variant, "hanging") == "true" ? Face::pos_y : Face::neg_y;
    return made;
}

}  // namespace karst
