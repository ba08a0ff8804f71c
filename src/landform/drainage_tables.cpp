#include "landform/drainage_tables.hpp"

namespace karst {
namespace {

/// Finds the tiles of one level, and holds up to four that meet, since points mostly come close
/// together.
class TileReader {
public:
    TileReader(const Drainage& drainage, int level)
        : drainage_(drainage), level_(level), step_(drainage.step_of(level)) {}

    /// Moves to a place in metres, and returns it in steps from its tile's corner.
    glm::dvec2 move_to(double x, double z) {
        const glm::dvec2 place = in_steps(x, z);
        if (const glm::dvec2 local = place - corner_; tile_ != nullptr &&
                                                      std::min(local.x, local.y) >= 0 &&
                                                      std::max(local.x, local.y) < LandTile::cells)
            return local;
        const glm::dvec2 key = glm::floor(place / (1.0 * LandTile::cells));
        const RegionKey wanted{static_cast<std::int32_t>(key.x), static_cast<std::int32_t>(key.y),
                               level_};
        auto& [held_key, held] = held_[(wanted.x & 1) + 2 * (wanted.z & 1)];
        if (!held || held_key != wanted) held = drainage_.tile(wanted);
        held_key = wanted;
        tile_ = held.get();
        corner_ = key * (1.0 * LandTile::cells);
        return place - corner_;
    }
    [[nodiscard]] const LandTile& tile() const { return *tile_; }

    /// Metres along x that lie well inside the bucket of a place that `move_to` has returned.
    [[nodiscard]] Interval inside_bucket(glm::dvec2 local) const {
        constexpr int size = LandTile::bucket_cells;
        const int bucket = static_cast<int>(local.x) / size;
        const double first = corner_.x + bucket * size;
        return {(first + 1e-3) * step_, (first + size - 1e-3) * step_};
    }

    /// Visits the buckets that a box meets. Returns false instead if it is wider than a tile.
    template <class Visit>
    bool for_buckets(Interval x, Interval z, Visit visit) {
        constexpr double size = LandTile::bucket_cells;
        const glm::dvec2 first = glm::floor(in_steps(x.low, z.low) / size),
                         count = glm::floor(in_steps(x.high, z.high) / size) - first + 1.0;
        if (std::max(count.x, count.y) > LandTile::buckets + 1) return false;
        // A tile at a time.
        const glm::ivec2 all(count),
            near = glm::min(all, glm::ivec2((glm::floor(first / (1.0 * LandTile::buckets)) + 1.0) *
                                                (1.0 * LandTile::buckets) -
                                            first));
        for (int quarter = 0; quarter < 4; ++quarter) {
            const glm::ivec2 from = near * glm::ivec2(quarter % 2, quarter / 2),
                             end(quarter % 2 == 0 ? near.x : all.x, quarter < 2 ? near.y : all.y);
            if (from.x == end.x || from.y == end.y) continue;
            const glm::dvec2 middle = (first + glm::dvec2(from) + 0.5) * (size * step_);
            const glm::ivec2 start(move_to(middle.x, middle.y));
            for (int row = 0; row < end.y - from.y; ++row) {
                for (int column = 0; column < end.x - from.x; ++column)
                    visit(
                        tile_->bucket_at(start + glm::ivec2(column, row) * LandTile::bucket_cells));
            }
        }
        return true;
    }

private:
    /// In whole 2^-20ths, so that taking a tile's corner from it is exact.
    [[nodiscard]] glm::dvec2 in_steps(double x, double z) const {
        constexpr double far = 1.5 * world_limit, rounder = 0x1.8p32;
        return glm::clamp(glm::dvec2(x, z), -far, far) * (1 / step_) + rounder - rounder;
    }

    const Drainage& drainage_;
    int level_;
    double step_;
    std::array<std::pair<RegionKey, std::shared_ptr<const LandTile>>, 4> held_;
    const LandTile* tile_ = nullptr;
    glm::dvec2 corner_{};
};

/// The coarsest whose samples are about as close as that.
int level_for(const Drainage& drainage, double gap) {
    int level = 0;
    while (level < Drainage::coarsest_level && drainage.step_of(level) * 1.25 < gap) ++level;
    return level;
}

/// A stream that is narrower than the gap between samples would slip through, and so is widened.
Banks banks_for(const Drainage& drainage, int level, double gap) {
    const double step = drainage.step_of(level), least = 0.55 * std::min(gap, 1.25 * step);
    return {drainage.settings(), LandTile::bank_reach(step) - (level == 0 ? least : 0), least};
}

class LandTable : public Table {
public:
    /// `gap` is the metres between the samples that will be taken, or 0 for exact ones.
    LandTable(std::shared_ptr<const Drainage> drainage, LandPart part, double gap)
        : drainage_(std::move(drainage)),
          part_(part),
          level_(level_for(*drainage_, gap)),
          banks_(banks_for(*drainage_, level_, gap)) {}

    [[nodiscard]] int dimensions() const override { return part_ == LandPart::ground ? 3 : 2; }

    void sample(const std::array<Operand, 3>& at, double* out, int count) const override {
        TileReader reader(*drainage_, level_);
        const auto each = [&](const auto& value) {
            for (int i = 0; i < count; ++i) {
                const glm::dvec2 local = reader.move_to(at[0][i], at[2][i]);
                out[i] = value(reader.tile(), local);
            }
        };
        const auto by_reaches = [&](const auto& value) {
            Banks::Bucket narrowed;
            for (int first = 0, end = 0; first < count; first = end) {
                // Few of a bucket's reaches bear on one row of its places.
                glm::dvec2 low(at[0][first], at[2][first]), high = low;
                const glm::dvec2 local = reader.move_to(low.x, low.y);
                const Banks::Bucket* near = &reader.tile().bucket_at(local);
                const auto [least, most] = reader.inside_bucket(local);
                for (end = first + 1;
                     end < count && at[2][end] == low.y && at[0][end] > least && at[0][end] < most;
                     ++end) {
                    low.x = std::min(low.x, at[0][end]);
                    high.x = std::max(high.x, at[0][end]);
                }
                if (end - first >= 4) {
                    banks_.narrow(*near, low, high, narrowed);
                    near = &narrowed;
                }
                for (int i = first; i < end; ++i)
                    out[i] = value(*near, glm::dvec2(at[0][i], at[2][i]), i);
            }
        };
        using Tile = const LandTile&;
        using Near = const Banks::Bucket&;
        switch (part_) {
            case LandPart::slope:
                return each(
                    [](Tile tile, glm::dvec2 p) { return glm::length(tile.gradient_at(p)); });
            case LandPart::north:
                return each([](Tile tile, glm::dvec2 p) { return tile.gradient_at(p).y; });
            case LandPart::shore:
                return by_reaches(
                    [&](Near near, glm::dvec2 p, int) { return banks_.shore(near, p); });
            case LandPart::ground:
                return by_reaches([&](Near near, glm::dvec2 p, int i) {
                    return banks_.ground(near, p, std::clamp(at[1][i], -no_height, no_height));
                });
            case LandPart::level:
                return by_reaches(
                    [&](Near near, glm::dvec2 p, int) { return banks_.water(near, p).level; });
            case LandPart::current_x:
            case LandPart::current_z:
                return by_reaches([&](Near near, glm::dvec2 p, int) {
                    return banks_.water(near, p).current[part_ == LandPart::current_x ? 0 : 1];
                });
            default:
                return each([&](Tile tile, glm::dvec2 p) {
                    return tile.value_at(p, static_cast<int>(part_));
                });
        }
    }

    [[nodiscard]] Interval bounds(const std::array<Interval, 3>& box) const override {
        switch (part_) {
            case LandPart::height: return range_over(box, &LandTile::Bucket::land);
            case LandPart::wetness: return {0, 1.001};
            case LandPart::rise:
            case LandPart::distance:
            case LandPart::slope: return {0, no_height};
            case LandPart::north: return {-no_height, no_height};
            case LandPart::current_x:
            case LandPart::current_z: return {-4.001, 4.001};
            default: break;
        }
        const Interval banks = range_over(box, &LandTile::Bucket::banks);
        const bool is_dry = banks.low > banks.high;
        const auto mapped = [&](double height) {
            return drainage_->settings().beds.mapped(std::clamp(height, -no_height, no_height));
        };
        if (part_ == LandPart::shore) return {is_dry ? banks_.reach() : -no_height, banks_.reach()};
        if (part_ == LandPart::level)
            return {-no_height, is_dry ? -no_height : mapped(banks.high) + 1};
        const Interval ground{mapped(box[1].low) - 1e-6, mapped(box[1].high) + 1e-6};
        return is_dry ? ground
                      : Interval{std::min(ground.low, mapped(banks.low) - Banks::margin),
                                 std::max(ground.high, mapped(banks.high) + 1)};
    }

    [[nodiscard]] std::shared_ptr<const Table> coarsened(double step) const override {
        return std::make_shared<const LandTable>(drainage_, part_, step);
    }

private:
    [[nodiscard]] Interval range_over(const std::array<Interval, 3>& box,
                                      Interval LandTile::Bucket::*member) const {
        constexpr double limit = 2 * DrainageSettings::height_limit;
        Interval range{largest_value, -largest_value};
        const bool is_known = TileReader(*drainage_, level_)
                                  .for_buckets(box[0], box[2], [&](const LandTile::Bucket& bucket) {
                                      range = {std::min(range.low, (bucket.*member).low),
                                               std::max(range.high, (bucket.*member).high)};
                                  });
        return is_known ? range : Interval{-limit, limit};
    }

    std::shared_ptr<const Drainage> drainage_;
    LandPart part_;
    int level_;
    Banks banks_;
};

class CaveTable : public Table {
public:
    /// With no `drainage` there are no caves.
    CaveTable(std::shared_ptr<const Drainage> drainage, CavePart part)
        : drainage_(std::move(drainage)), part_(part) {}

    [[nodiscard]] int dimensions() const override { return 3; }

    void sample(const std::array<Operand, 3>& at, double* out, int count) const override {
        if (!drainage_) return void(std::fill_n(out, count, value_of(CavePoint({}))));
        TileReader reader(*drainage_, 0);
        std::vector<CaveLeg> near;  // Copies, as the reader lets go of tiles that it has left.
        for (int first = 0; first < count; first += op_batch) {
            // A row or a column of voxels meets few legs, and mostly none.
            std::array<Interval, 3> box{};
            for (std::size_t axis = 0; axis < 3; ++axis)
                box[axis] = at[axis].values != nullptr
                                ? range_of(at[axis].values + first, op_batch)
                                : Interval{at[axis].constant, at[axis].constant};
            const bool is_close = std::max(box[0].high - box[0].low, box[2].high - box[2].low) < 80;
            near.clear();
            const auto gather = [&](const CaveLeg& leg) {
                if (std::ranges::count(near, leg) == 0) near.push_back(leg);
            };
            if (is_close && for_legs(reader, box, gather) && near.empty()) {
                std::fill_n(out + first, op_batch, value_of(CavePoint({})));
                continue;
            }
            for (int i = first; i < first + op_batch; ++i) {
                CavePoint point({at[0][i], at[1][i], at[2][i]});
                for (const CaveLeg& leg : near) point.add(leg);
                if (!is_close) {
                    const glm::dvec2 local = reader.move_to(at[0][i], at[2][i]);
                    for (const CaveLeg* leg : reader.tile().bucket_at(local).legs) point.add(*leg);
                }
                out[i] = value_of(point);
            }
        }
    }

    [[nodiscard]] Interval bounds(const std::array<Interval, 3>& box) const override {
        if (part_ > CavePart::level) return {-4.001, 4.001};
        double top = -no_height;
        if (drainage_) {
            TileReader reader(*drainage_, 0);
            if (!for_legs(reader, box, [&](const CaveLeg& leg) {
                    top = std::max({top, leg.from.position.y, leg.to.position.y});
                }))
                top = 2 * DrainageSettings::height_limit;
        }
        if (part_ == CavePart::level) return {-no_height, top > -no_height ? top + 1e-6 : top};
        return {-CaveLeg::reach, top > -no_height ? CaveLeg::reach : -CaveLeg::reach};
    }

    /// From further off, a cave's mouth is smaller than the gaps between the samples.
    [[nodiscard]] std::shared_ptr<const Table> coarsened(double step) const override {
        return std::make_shared<const CaveTable>(step < 3 ? drainage_ : nullptr, part_);
    }

private:
    /// Visits those that bear on its part within a box, some more than once.
    template <class Visit>
    bool for_legs(TileReader& reader, const std::array<Interval, 3>& box, Visit visit) const {
        const Vec3 low(box[0].low, box[1].low, box[2].low),
            high(box[0].high, box[1].high, box[2].high);
        return reader.for_buckets(box[0], box[2], [&](const LandTile::Bucket& bucket) {
            for (const CaveLeg* leg : bucket.legs) {
                if ((part_ == CavePart::depth || leg->has_water()) && leg->meets(low, high))
                    visit(*leg);
            }
        });
    }

    [[nodiscard]] double value_of(const CavePoint& point) const {
        return part_ == CavePart::depth   ? point.depth()
               : part_ == CavePart::level ? point.level().value_or(-no_height)
                                          : point.current()[part_ == CavePart::current_x ? 0 : 1];
    }

    std::shared_ptr<const Drainage> drainage_;
    CavePart part_;
};

}  // namespace

std::shared_ptr<const Table> land_table(std::shared_ptr<const Drainage> drainage, LandPart part) {
    return std::make_shared<const LandTable>(std::move(drainage), part, 0);
}

std::shared_ptr<const Table> cave_table(std::shared_ptr<const Drainage> drainage, CavePart part) {
    return std::make_shared<const CaveTable>(std::move(drainage), part);
}

}  // namespace karst
