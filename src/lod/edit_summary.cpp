#include "lod/edit_summary.hpp"

#include <bit>

#include "core/color.hpp"
#include "terrain/terrain_sampler.hpp"

namespace karst {
namespace {

constexpr std::size_t max_proxy_boxes = 1024, fewest_boxes = 4, most_known = 16384;

/// Half as many cells a side. One that holds anything keeps the colour of its highest part.
std::vector<std::uint32_t> halved(const std::vector<std::uint32_t>& cells, int side) {
    std::vector<std::uint32_t> fewer(cells.size() / 8);
    VoxelBox{{}, {side - 1, side - 1, side - 1}}.for_each([&](VoxelPos p) {
        if (const std::uint32_t cell = cells[(p.y * side + p.z) * side + p.x]; cell != 0)
            fewer[(p.y / 2 * (side / 2) + p.z / 2) * (side / 2) + p.x / 2] = cell;
    });
    return fewer;
}

}  // namespace

EditSummary::EditSummary(const Chunk& untouched, const Chunk& edited,
                         const MaterialTable& materials) {
    const auto is_filled = [&](Material m) {
        // From afar a roof of stairs is one of cubes, and a fence is nothing.
        return materials.is_full(m) || materials.is_liquid(m) || materials[m].stops_light();
    };
    std::vector<Color> colors;
    for (const Material material : edited.palette())
        colors.push_back(to_color(mean_color(materials[material].top) *
                                  (materials.is_liquid(material) ? 0.5F : 1)));
    ChunkVoxels before, after;
    untouched.unpack(before);
    edited.unpack(after);
    RowMask dug{};
    std::vector<std::uint32_t> cells(chunk_volume);  // A colour with its kind plus 1, or 0.
    bool any_built = false;
    for (int i = 0; i < chunk_volume; ++i) {
        const Stain stain = edited.stain(i);
        if (before[i] == after[i] && (stain == Stain::none || stain == untouched.stain(i)))
            continue;
        if (is_filled(before[i]) && !materials.is_full(after[i]))
            dug[i / chunk_edge] |= 1U << (i % chunk_edge);
        if (!is_filled(after[i])) continue;
        Color color = stain != Stain::none ? color_of(stain) : colors[edited.entry(i)];
        color.a = 1 + (materials[after[i]].emits() ? LodBox::glowing : LodBox::built);
        cells[i] = std::bit_cast<std::uint32_t>(color);
        any_built = true;
    }
    if (dug != RowMask{}) dug_ = std::make_unique<const RowMask>(dug);
    for (int size = 1; any_built; size *= 2) {
        std::vector<Block> blocks = merge(cells, size);
        const std::size_t count = blocks.size();
        if (count <= max_proxy_boxes) versions_.push_back(std::move(blocks));
        if (count <= fewest_boxes) break;
        cells = halved(cells, chunk_edge / size);
    }
}

std::vector<EditSummary::Block> EditSummary::merge(std::vector<std::uint32_t> cells, int size) {
    const int side = chunk_edge / size;
    const auto cell = [&](VoxelPos p) -> std::uint32_t& {
        return cells[(p.y * side + p.z) * side + p.x];
    };
    std::vector<Block> blocks;
    VoxelBox{{}, {side - 1, side - 1, side - 1}}.for_each([&](VoxelPos first) {
        const std::uint32_t value = cell(first);
        if (value == 0) return;
        VoxelBox box{first, first};
        for (const int axis : {0, 2, 1}) {
            for (VoxelBox next = box; ++next.max[axis] < side; box.max = next.max) {
                next.min[axis] = next.max[axis];
                if (next.any_of([&](VoxelPos p) { return cell(p) != value; })) break;
            }
        }
        box.for_each([&](VoxelPos p) { cell(p) = 0; });
        Block& block = blocks.emplace_back(Block{.color = std::bit_cast<Color>(value)});
        --block.color.a;
        for (int axis = 0; axis < 3; ++axis) {
            block.min[axis] = static_cast<std::uint8_t>(box.min[axis] * size);
            block.end[axis] = static_cast<std::uint8_t>((box.max[axis] + 1) * size);
        }
    });
    return blocks;
}

void EditSummary::add_boxes(ChunkPos pos, LodNode lod_node, std::vector<LodBox>& boxes) const {
    const std::size_t budget =
        std::max(max_proxy_boxes >> (2 * (lod_node.level - 1)), fewest_boxes);
    const auto version = std::ranges::find_if(
        versions_, [&](const auto& blocks) { return blocks.size() <= budget; });
    if (version == versions_.end()) return;
    const Vec3 origin = corner_of(origin_of(pos)) - lod_node.corner();
    for (const auto& [min, end, color] : *version) {
        const Vec3 low(min[0], min[1], min[2]), high(end[0], end[1], end[2]);
        // A mast stays a pixel or so wide, and paint stands clear of the coarse ground.
        const Vec3 growth =
            glm::max((lod_node.step() / 6 - (high - low)) / 2.0, lod_node.step() / 64);
        LodBox::add(boxes, lod_node, origin + low - growth, origin + high + growth, color,
                    static_cast<LodBox::Kind>(color.a));
    }
}

EditSummaryMap EditSummaries::within(const ChunkBox& chunks) {
    EditSummaryMap found;
    const std::vector<ChunkPos> edited = world_.chunks().edited(chunks);
    std::unique_lock lock(mutex_);
    // Those within the box stay, so that the attempt after a checkpoint finds them.
    for (auto next = known_.begin(); known_.size() > most_known && next != known_.end();)
        next = chunks.meets({next->first, next->first}) ? std::next(next) : known_.erase(next);
    lock.unlock();
    for (const ChunkPos pos : edited) {
        lock.lock();
        auto& entry = known_[pos];
        if (!entry) entry = std::make_shared<std::shared_ptr<const EditSummary>>();
        const auto position = entry;
        if (!*position) {
            lock.unlock();
            auto summary = std::make_shared<const EditSummary>(
                *world_.chunks().untouched(pos), *world_.chunk(pos), world_.materials());
            lock.lock();
            *position = std::move(summary);
            checkpoint();
        }
        found[pos] = *position;
        lock.unlock();
    }
    return found;
}

void EditSummaries::forget(ChunkPos pos) {
    const std::lock_guard lock(mutex_);
    known_.erase(pos);
}

void EditSummaries::clear() {
    const std::lock_guard lock(mutex_);
    known_.clear();
}

}  // namespace karst
