#include "structures/rooms.hpp"

#include "structures/furnish.hpp"

namespace karst {
namespace {

enum class Roll : std::uint8_t {
    shape,
    style,
    tree,
    gate,
    loop,
    door,
    stair,
    extra_stair,
    furniture,
    stone
};

constexpr int stair_width = 3;

/// Answers questions about cells, each from the seed alone. A cell's y is its level.
class Plan {
public:
    explicit Plan(const Rooms& rooms) : rooms_(rooms) {}

    [[nodiscard]] Random random(Roll roll, VoxelPos p) const {
        return random_at(rooms_.seed + static_cast<std::uint64_t>(roll), p);
    }

    /// Only every other cell may have one, so that no room has a stair both up and down.
    [[nodiscard]] bool has_stair_down(VoxelPos cell) const {
        if (cell.y < 0 || cell.y + 1 >= rooms_.levels || ((cell.x + cell.y + cell.z) & 1) != 0)
            return false;
        const int pick =
            random(Roll::stair, block_of(cell)).integer(0, Rooms::block * Rooms::block / 2 - 1);
        return (in_block(cell.z) * Rooms::block + in_block(cell.x)) / 2 == pick ||
               random(Roll::extra_stair, cell).real() < 2 * rooms_.stairs;
    }

    /// The two rooms that a stair joins have the same floor plan.
    [[nodiscard]] VoxelBox room(VoxelPos cell) const {
        const VoxelPos planned = has_stair_down(cell.along(1, -1)) ? cell.along(1, -1) : cell;
        Random dice = random(Roll::shape, planned);
        const int stair_axis = has_stair_down(planned) ? stair_axis_of(planned) : -1;
        const std::int32_t y = rooms_.y - cell.y * rooms_.storey;
        VoxelBox box{{0, y, 0}, {0, y + dice.integer(rooms_.height[0], rooms_.height[1]) - 1, 0}};
        for (const int axis : {0, 2}) {
            int length = dice.integer(rooms_.size[0], rooms_.size[1]);
            if (stair_axis >= 0)
                length = std::max(length, axis == stair_axis ? rooms_.stair_room()
                                                             : stair_width + 2 * Rooms::aisle);
            box.min[axis] = cell[axis] * rooms_.cell +
                            dice.integer(Rooms::margin, rooms_.cell - Rooms::margin - length);
            box.max[axis] = box.min[axis] + length - 1;
        }
        return box;
    }

    [[nodiscard]] const RoomStyle& style(VoxelPos cell) const {
        int total = 0;
        for (const RoomStyle& style : rooms_.styles) total += style.weight;
        int pick = random(Roll::style, cell).integer(0, std::max(total, 1) - 1);
        return *std::ranges::find_if(
            rooms_.styles, [&](const RoomStyle& style) { return (pick -= style.weight) < 0; });
    }

    /// From the cell's room to that of the cell before it on the axis: out to the border between
    /// them, along that, and in again. Empty if they are not joined.
    [[nodiscard]] std::vector<VoxelBox> corridor(VoxelPos cell, int axis) const {
        if (!is_joined(cell, axis)) return {};
        const int across = 2 - axis, width = rooms_.corridor_width;
        const VoxelBox here = room(cell), there = room(cell.along(axis, -1));
        Random dice = random(Roll::door, cell.along(1, axis << 8));
        // A door keeps off the corners, which may have something in them.
        const auto door = [&](const VoxelBox& box) {
            return dice.integer(box.min[across] + 1, box.max[across] - width);
        };
        const std::int32_t near = door(here), far = door(there),
                           border = cell[axis] * rooms_.cell - width / 2;
        const auto piece = [&](std::int32_t from, std::int32_t to, std::int32_t left,
                               std::int32_t right) {
            VoxelBox box{{0, here.min.y, 0}, {0, here.min.y + rooms_.corridor_height - 1, 0}};
            std::tie(box.min[axis], box.max[axis]) = std::pair(from, to);
            std::tie(box.min[across], box.max[across]) = std::pair(left, right + width - 1);
            return box;
        };
        return {piece(border, here.min[axis] - 1, near, near),
                piece(border, border + width - 1, std::min(near, far), std::max(near, far)),
                piece(there.max[axis] + 1, border + width - 1, far, far)};
    }

    /// A box for each step, from the top one down: from the lower level's floor up to its tread.
    [[nodiscard]] std::vector<VoxelBox> steps(VoxelPos cell) const {
        if (!has_stair_down(cell)) return {};
        const VoxelBox top = room(cell);
        const int axis = stair_axis_of(cell), across = 2 - axis;
        const bool forwards = (random(Roll::stair, cell).next() & 2) != 0;
        std::vector<VoxelBox> boxes;
        for (int step = 0; step < rooms_.storey - 1; ++step) {
            VoxelBox box{{0, top.min.y - rooms_.storey, 0}, {0, top.min.y - 2 - step, 0}};
            box.min[axis] = box.max[axis] = forwards ? top.min[axis] + Rooms::aisle + step
                                                     : top.max[axis] - Rooms::aisle - step;
            box.min[across] =
                top.min[across] + static_cast<int>(top.size(across) - stair_width) / 2;
            box.max[across] = box.min[across] + stair_width - 1;
            boxes.push_back(box);
        }
        return boxes;
    }

private:
    static int in_block(std::int32_t v) { return v & (Rooms::block - 1); }
    static VoxelPos block_of(VoxelPos cell) {
        return {floor_divide(cell.x, Rooms::block), cell.y, floor_divide(cell.z, Rooms::block)};
    }
    [[nodiscard]] int stair_axis_of(VoxelPos cell) const {
        return (random(Roll::stair, cell).next() & 4) != 0 ? 0 : 2;
    }

    /// Each cell of a block but its first is joined to the one before it on one axis or the other.
    [[nodiscard]] bool is_joined(VoxelPos cell, int axis) const {
        if (random(Roll::loop, cell.along(1, axis << 8)).real() < rooms_.loops) return true;
        const int along = in_block(cell[axis]), across = in_block(cell[2 - axis]);
        if (along == 0)
            return across == random(Roll::gate, block_of(cell).along(1, axis << 8))
                                 .integer(0, Rooms::block - 1);
        return across == 0 || random(Roll::tree, cell).integer(0, 1) * 2 == axis;
    }

    const Rooms& rooms_;
};

/// Like GridHash, which is free to change; saved worlds depend on this one.
std::uint64_t scrambled(VoxelPos p) {
    const std::uint64_t sum = static_cast<std::uint64_t>(p.x) * 0x9e3779b97f4a7c15U +
                              static_cast<std::uint64_t>(p.y) * 0xc2b2ae3d27d4eb4fU +
                              static_cast<std::uint64_t>(p.z) * 0x165667b19e3779f9U;
    return sum ^ (sum >> 32);
}

VoxelBox headroom(const std::vector<VoxelBox>& steps) {
    VoxelBox box = steps.front().joined(steps.back());
    ++box.max.y;
    return box;
}

std::vector<VoxelBox> corridors_of(const Plan& plan, VoxelPos cell) {
    std::vector<VoxelBox> boxes = plan.corridor(cell, 0);
    std::ranges::copy(plan.corridor(cell, 2), std::back_inserter(boxes));
    return boxes;
}

class Builder {
public:
    Builder(const Rooms& rooms, Canvas& canvas)
        : rooms_(rooms),
          plan_(rooms),
          canvas_(canvas),
          stones_(derive_seed(rooms.seed, static_cast<std::uint64_t>(Roll::stone))) {}

    void line_corridors(VoxelPos cell) {
        for (const VoxelBox& box : corridors_of(plan_, cell)) line(box, plan_.style(cell));
    }
    void line_room(VoxelPos cell) { line(plan_.room(cell), plan_.style(cell)); }
    void hollow(VoxelPos cell) {
        fill(plan_.room(cell), air_);
        for (const VoxelBox& box : corridors_of(plan_, cell)) fill(box, air_);
    }

    void build_stair(VoxelPos cell) {
        const std::vector<VoxelBox> steps = plan_.steps(cell);
        if (steps.empty()) return;
        const RoomStyle& style = plan_.style(cell.along(1, 1));
        const std::int32_t ceiling = plan_.room(cell.along(1, 1)).max.y + 1,
                           floor = plan_.room(cell).min.y - 1;
        VoxelBox well = headroom(steps);
        well.min.y = ceiling + 1;
        well.max.y = floor - 1;
        fill({well.min.moved(-1, 0, -1), well.max.moved(1, 0, 1)}, style.wall);
        for (const VoxelBox& step : steps) {
            const VoxelPos tread{step.min.x, step.max.y, step.min.z};
            fill(step, style.wall);
            fill({tread, step.max}, style.floor);
            // Room to jump from one step to the next.
            fill({tread.along(1, 1), {step.max.x, std::min(step.max.y + 5, floor), step.max.z}},
                 air_);
        }
    }

    void add_furniture(VoxelPos cell) {
        if (!plan_.room(cell).grown(Furnishing::max_sink).meets(canvas_.box())) return;
        for (const Placed& one : furniture_in(rooms_, cell)) one.draw(canvas_);
    }

private:
    void fill(const VoxelBox& box, const std::vector<Material>& materials) {
        const VoxelBox part = box.clipped(canvas_.box());
        if (part.empty()) return;
        inks_.clear();
        for (const Material material : materials) inks_.push_back(canvas_.ink_of(material));
        // Copies, which the bytes that are drawn cannot alias.
        Canvas canvas = canvas_;
        const std::span<const Canvas::Ink> inks = inks_;
        const int last = static_cast<int>(inks.size()) - 1;
        if (last == 0) return part.for_each([&, ink = inks[0]](VoxelPos p) { canvas.put(p, ink); });
        part.for_each([&](VoxelPos p) {
            canvas.put(p, inks[Random(stones_ + scrambled(p)).integer(0, last)]);
        });
    }

    void line(const VoxelBox& open, const RoomStyle& style) {
        const VoxelBox outer = open.grown(1);
        for (const int axis : {0, 2, 1}) {
            VoxelBox low = outer, high = outer;
            low.max[axis] = low.min[axis];
            high.min[axis] = high.max[axis];
            fill(low, axis == 1 ? style.floor : style.wall);
            fill(high, axis == 1 ? style.ceiling : style.wall);
        }
    }

    const std::vector<Material> air_{Material::air};
    const Rooms& rooms_;
    Plan plan_;
    Canvas& canvas_;
    std::uint64_t stones_;
    std::vector<Canvas::Ink> inks_;
};

}  // namespace

VoxelBox room_in(const Rooms& rooms, VoxelPos cell) { return Plan(rooms).room(cell); }

std::vector<Placed> furniture_in(const Rooms& rooms, VoxelPos cell) {
    const Plan plan(rooms);
    std::vector<VoxelBox> taken = corridors_of(plan, cell);
    for (const int axis : {0, 2})
        std::ranges::copy(plan.corridor(cell.along(axis, 1), axis), std::back_inserter(taken));
    // A door keeps clear the voxels in front of it, and a corridor its lining.
    for (VoxelBox& box : taken) box = box.grown(1);
    for (const VoxelPos top : {cell, cell.along(1, -1)}) {
        if (const auto steps = plan.steps(top); !steps.empty()) {
            const VoxelBox well = headroom(steps);
            taken.push_back(
                {well.min.moved(-1, -Furnishing::max_sink, -1), well.max.moved(1, 3, 1)});
        }
    }
    return furnish(plan.room(cell), plan.style(cell), taken, plan.random(Roll::furniture, cell));
}

void build_rooms(const Rooms& rooms, Canvas& canvas) {
    const VoxelBox box = canvas.box();
    if (box.max.y < rooms.lowest() || box.min.y > rooms.highest()) return;
    // A cell's corridors run back into the cells before it, and its stair down to the next level.
    const auto level_at = [&](std::int32_t y) { return floor_divide(rooms.y - y, rooms.storey); };
    const VoxelBox cells{{floor_divide(box.min.x, rooms.cell), std::max(level_at(box.max.y) - 1, 0),
                          floor_divide(box.min.z, rooms.cell)},
                         {floor_divide(box.max.x, rooms.cell) + 1,
                          std::min(level_at(box.min.y) + 1, rooms.levels - 1),
                          floor_divide(box.max.z, rooms.cell) + 1}};
    Builder builder(rooms, canvas);
    for (const auto stage : {&Builder::line_corridors, &Builder::line_room, &Builder::hollow,
                             &Builder::build_stair, &Builder::add_furniture})
        cells.for_each([&](VoxelPos cell) { (builder.*stage)(cell); });
}

}  // namespace karst
