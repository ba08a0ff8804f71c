#include "game/chart.hpp"

#include <utility>
#include "core/text.hpp"
#include "world/map.hpp"

namespace karst {
namespace {

constexpr std::string_view seen_prefix = "player/seen/";
/// Pixels. Slopes are shaded by the pixels to the north-west, so a tile has a margin on those
/// sides.
constexpr int tile_side = 128, tile_margin = 4;

}  // namespace

Chart::Chart(World& world) : world_(world), tasks_(world.jobs()) {
    for (const auto& [name, data] : world.saver().records(seen_prefix)) {
        const std::vector<std::string_view> numbers =
            split(std::string_view(name).substr(seen_prefix.size()), ",");
        Key key{};
        if (numbers.size() != key.size() || data.size() * 8 != SeenRegion().size()) continue;
        for (std::size_t i = 0; i < key.size(); ++i)
            key[i] = static_cast<std::int32_t>(parse_integer(numbers[i]).value_or(0));
        SeenRegion& region = seen_[key];
        for (std::size_t i = 0; i < region.size(); ++i)
            region[i] = (data[i / 8] >> (i % 8) & 1) != 0;
    }
}

bool Chart::has_seen(std::int32_t x, std::int32_t layer, std::int32_t z) const {
    const auto found =
        seen_.find({floor_divide(x, region_side), layer, floor_divide(z, region_side)});
    return found != seen_.end() &&
           found->second[(z & (region_side - 1)) * region_side + (x & (region_side - 1))];
}

void Chart::visit(Vec3 feet, bool is_underground) {
    const ChunkPos here = chunk_of(voxel_at(feet));
    if (const std::pair now(here, is_underground); std::exchange(last_visit_, now) == now) return;
    heights_ = {std::max(origin_of(here).y - 1024, -world_limit),
                std::min(origin_of(here).y + 1024, world_limit)};
    std::set<Key> changed;
    const auto see = [&](ChunkPos pos, std::int32_t layer) {
        if (has_seen(pos.x, layer, pos.z)) return;
        const Key key{floor_divide(pos.x, region_side), layer, floor_divide(pos.z, region_side)};
        seen_[key].set((pos.z & (region_side - 1)) * region_side + (pos.x & (region_side - 1)));
        changed.insert(key);
    };
    ChunkBox{here, here}.grown(cave_sight).for_each([&](ChunkPos pos) { see(pos, pos.y); });
    if (!is_underground)
        ChunkBox{here.moved(-sight, 0, -sight), here.moved(sight, 0, sight)}.for_each(
            [&](ChunkPos pos) {
                if (distance_squared(pos, here) <= std::int64_t{sight} * (sight + 1))
                    see(pos, surface);
            });
    for (const Key& key : changed) {
        const SeenRegion& region = seen_[key];
        std::string data(region.size() / 8, '\0');
        for (std::size_t i = 0; i < region.size(); ++i)
            data[i / 8] = static_cast<char>(data[i / 8] | int{region[i]} << (i % 8));
        world_.saver().put_record(fmt::format("{}{},{},{}", seen_prefix, key[0], key[1], key[2]),
                                  std::move(data));
        shown_.reset();
    }
}

void Chart::refresh() {
    tasks_.cancel();
    tiles_.clear();
    shown_.reset();
}

const Image* Chart::tile_of(const VoxelBox& box, int step, std::optional<std::int32_t> cut) {
    const auto [entry, is_new] =
        tiles_.try_emplace({box.min.x, box.min.z, step, cut.value_or(surface)});
    Tile& tile = entry->second;
    if (is_new)
        tile.drawing = tasks_.start_restartable(
            "map", Priority::urgent,
            [&world = world_, box, step, cut, unfinished = Unfinished()]() mutable {
                return cut ? draw_cutaway(world, box, *cut)
                           : draw_map(world, box, step, unfinished);
            });
    return tile.drawing.valid() ? nullptr : &tile.picture;
}

const Image* Chart::draw(const MapView& view) {
    constexpr std::size_t most_tiles = 256;
    bool has_news = std::exchange(shown_, view) != view;
    for (auto& [key, tile] : tiles_) {
        if (!tile.drawing.valid() || !is_ready(tile.drawing)) continue;
        tile.picture = tile.drawing.get();
        has_news = true;
    }
    if (!has_news) return nullptr;
    if (tiles_.size() > most_tiles) refresh();

    const double scale = view.scale();
    const int step = view.cut ? 1 : std::max(static_cast<int>(scale), 1), span = tile_side * step;
    const std::int32_t layer = view.cut ? *view.cut >> chunk_shift : surface;
    std::array<std::array<std::int32_t, MapView::side>, 2>
        metres{};  // Of each column, and each row.
    for (int axis = 0; axis < 2; ++axis) {
        for (int i = 0; i < MapView::side; ++i)
            metres[axis][i] = static_cast<std::int32_t>(
                std::floor(std::clamp<double>(view.centre[axis] + (i - MapView::side / 2.0) * scale,
                                              -world_limit, world_limit - 1)));
    }
    // The picture is filled a chunk's footprint at a time.
    std::array<std::vector<int>, 2> starts;
    for (int axis = 0; axis < 2; ++axis) {
        for (int i = 0; i <= MapView::side; ++i) {
            if (i == 0 || i == MapView::side ||
                metres[axis][i] >> chunk_shift != metres[axis][i - 1] >> chunk_shift)
                starts[axis].push_back(i);
        }
    }
    std::vector<glm::ivec4> patches;  // Left, top, right and bottom.
    for (std::size_t row = 1; row < starts[1].size(); ++row) {
        for (std::size_t column = 1; column < starts[0].size(); ++column) {
            const glm::ivec4 patch(starts[0][column - 1], starts[1][row - 1], starts[0][column],
                                   starts[1][row]);
            if (has_seen(metres[0][patch.x] >> chunk_shift, layer,
                         metres[1][patch.y] >> chunk_shift))
                patches.push_back(patch);
        }
    }
    std::ranges::sort(patches, {}, [](glm::ivec4 p) {
        return std::abs(p.x + p.z - MapView::side) + std::abs(p.y + p.w - MapView::side);
    });

    picture_ = Image(MapView::side, MapView::side);
    std::ranges::fill(picture_.pixels, Color{0, 0, 0, 0});
    is_complete_ = true;
    for (const glm::ivec4 patch : patches) {
        const VoxelPos corner{floor_divide(metres[0][patch.x], span) * span, heights_[0],
                              floor_divide(metres[1][patch.y], span) * span};
        const Image* tile = tile_of({corner.moved(-tile_margin * step, 0, -tile_margin * step),
                                     {corner.x + span - 1, heights_[1], corner.z + span - 1}},
                                    step, view.cut);
        is_complete_ = is_complete_ && tile != nullptr;
        for (int y = patch.y; y < patch.w && tile != nullptr; ++y) {
            for (int x = patch.x; x < patch.z; ++x)
                picture_.at(x, y) = tile->at((metres[0][x] - corner.x) / step + tile_margin,
                                             (metres[1][y] - corner.z) / step + tile_margin);
        }
    }
    return &picture_;
}

}  // namespace karst
