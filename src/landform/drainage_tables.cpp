#include "landform/drainage_tables.hpp"

namespace karst {
namespace {

/// Finds the tiles of one level, and holds the latest, since points mostly come close together.
class TileReader {
public:
    TileReader(const Drainage& drainage, int level)
        : drainage_(drainage), level_(level), step_(drainage.step_of(level)) {}

    /// Moves to a place in metres, and returns it in steps from its tile's corner.
    glm::dvec2 move_to(double x, double z) {
        const glm::dvec2 place = in_steps(x, z);
        if (const glm::dvec2 local = place - corner_; tile_ && std::min(local.x, local.y) >= 0 &&
                                                      std::max(local.x, local.y) < LandTile::cells)
            return local;
        const glm::dvec2 key = glm::floor(place / (1.0 * LandTile::cells));
        tile_ = drainage_.tile(
            {static_cast<std::int32_t>(key.x), static_cast<std::int32_t>(key.y), level_});
        corner_ = key * (1.0 * LandTile::cells);
        return place - corner_;
    }
    [[nodiscard]] const LandTile& tile() const { return *tile_; }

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
        return glm::clamp(glm::dvec2(x, z), -far, far) / step_ + rounder - rounder;
    }

    const Drainage& drainage_;
    int level_;
    double step_;
    std::shared_ptr<const LandTile> tile_;
    glm::dvec2 corner_{};
};

class LandTable : public Table {
public:
    /// `gap` is the metres between the samples that will be taken, or 0 for exact ones.
    LandTable(std::shared_ptr<const Drainage> drainage, LandPart part, double gap)
        : drainage_(std::move(drainage)), part_(part) {
        while (level_ < Drainage::coarsest_level && drainage_->step_of(level_) * 1.25 < gap)
            ++level_;
        const double step = drainage_->step_of(level_);
        reach_ = LandTile::bank_reach(step);
        // A narrower stream would slip between the samples.
        least_half_width_ = std::min(0.55 * gap, level_ > 0 ? step : 0.55 * step * 1.25);
        if (level_ == 0) reach_ -= least_half_width_;
    }

    [[nodiscard]] int dimensions() const override { return 2; }

    void sample(const std::array<Operand, 3>& at, double* out, int count) const override {
        TileReader reader(*drainage_, level_);
        for (int i = 0; i < count; ++i) {
            const glm::dvec2 place(at[0][i], at[2][i]), local = reader.move_to(place.x, place.y);
            out[i] = part_ < LandPart::shore ? land_at(reader.tile(), local)
                                             : water_at(reader.tile().bucket_at(local), place);
        }
    }

    [[nodiscard]] Interval bounds(const std::array<Interval, 3>& box) const override {
        constexpr double limit = 2 * DrainageSettings::height_limit;
        switch (part_) {
            case LandPart::wetness: return {0, 1.001};
            case LandPart::rise:
            case LandPart::distance:
            case LandPart::slope: return {0, no_height};
            case LandPart::north: return {-no_height, no_height};
            case LandPart::current_x:
            case LandPart::current_z: return {-4, 4};
            default: break;
        }
        Interval range{largest_value, -largest_value};
        const auto member =
            part_ == LandPart::height ? &LandTile::Bucket::land : &LandTile::Bucket::banks;
        if (!TileReader(*drainage_, level_)
                 .for_buckets(box[0], box[2], [&](const LandTile::Bucket& bucket) {
                     range = {std::min(range.low, (bucket.*member).low),
                              std::max(range.high, (bucket.*member).high)};
                 }))
            range = {-limit, limit};
        if (part_ == LandPart::height) return range;
        const bool is_dry = range.low > range.high;
        const Beds& beds = drainage_->settings().beds;
        if (part_ == LandPart::shore) return {is_dry ? reach_ : -no_height, reach_};
        if (part_ == LandPart::highest)
            return {is_dry ? no_height : beds.mapped(range.low) - Banks::margin, no_height};
        return {-no_height, is_dry ? -no_height : beds.mapped(range.high) + 1};
    }

    [[nodiscard]] std::shared_ptr<const Table> coarsened(double step) const override {
        return std::make_shared<const LandTable>(drainage_, part_, step);
    }

private:
    [[nodiscard]] double land_at(const LandTile& tile, glm::dvec2 local) const {
        if (part_ < LandPart::slope) return tile.value_at(local, static_cast<int>(part_));
        const glm::vec2 gradient = tile.gradient_at(local);
        return part_ == LandPart::slope ? glm::length(gradient) : gradient.y;
    }
    [[nodiscard]] double water_at(const LandTile::Bucket& bucket, glm::dvec2 place) const {
        const Banks banks(bucket.reaches, place, reach_, least_half_width_, drainage_->settings());
        return std::array{banks.shore,   banks.level,     banks.lowest,
                          banks.highest, banks.current.x, banks.current.y}[static_cast<int>(part_) -
                                                                           static_cast<int>(
                                                                               LandPart::shore)];
    }

    std::shared_ptr<const Drainage> drainage_;
    LandPart part_;
    int level_ = 0;
    double reach_, least_half_width_;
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
        for (int first = 0; first < count; first += op_batch) {
            // Most rows and columns of voxels meet no leg at all.
            std::array<Interval, 3> box{};
            for (std::size_t axis = 0; axis < 3; ++axis)
                box[axis] = at[axis].values != nullptr
                                ? range_of(at[axis].values + first, op_batch)
                                : Interval{at[axis].constant, at[axis].constant};
            bool is_near = std::max(box[0].high - box[0].low, box[2].high - box[2].low) > 96;
            if (!is_near) for_legs(reader, box, [&](const CaveLeg*) { is_near = true; });
            if (!is_near) {
                std::fill_n(out + first, op_batch, value_of(CavePoint({})));
                continue;
            }
            for (int i = first; i < first + op_batch; ++i) {
                CavePoint point({at[0][i], at[1][i], at[2][i]});
                const glm::dvec2 local = reader.move_to(at[0][i], at[2][i]);
                for (const CaveLeg* leg : reader.tile().bucket_at(local).legs) point.add(*leg);
                out[i] = value_of(point);
            }
        }
    }

    [[nodiscard]] Interval bounds(const std::array<Interval, 3>& box) const override {
        if (part_ > CavePart::level) return {-4, 4};
        double top = -no_height;
        const auto note = [&](const CaveLeg* leg) {
            const bool is_dry =
                leg->kind == CaveLeg::Kind::dry || leg->kind == CaveLeg::Kind::block;
            if (part_ == CavePart::depth || !is_dry)
                top = std::max({top, leg->from.position.y, leg->to.position.y});
        };
        if (drainage_) {
            TileReader reader(*drainage_, 0);
            if (!for_legs(reader, box, note)) top = 2 * DrainageSettings::height_limit;
        }
        if (part_ == CavePart::level) return {-no_height, top > -no_height ? top + 1e-6 : top};
        return {-CaveLeg::reach, top > -no_height ? CaveLeg::reach : -CaveLeg::reach};
    }

    /// From further off, a cave's mouth is smaller than the gaps between the samples.
    [[nodiscard]] std::shared_ptr<const Table> coarsened(double step) const override {
        return std::make_shared<const CaveTable>(step < 3 ? drainage_ : nullptr, part_);
    }

private:
    template <class Visit>
    static bool for_legs(TileReader& reader, const std::array<Interval, 3>& box, Visit visit) {
        const Vec3 low(box[0].low, box[1].low, box[2].low),
            high(box[0].high, box[1].high, box[2].high);
        return reader.for_buckets(box[0], box[2], [&](const LandTile::Bucket& bucket) {
            for (const CaveLeg* leg : bucket.legs) {
                if (glm::all(glm::lessThanEqual(leg->low, high)) &&
                    glm::all(glm::lessThanEqual(low, leg->high)))
                    visit(leg);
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

class BedsTable : public Table {
public:
    explicit BedsTable(Beds beds) : beds_(std::move(beds)) {}

    [[nodiscard]] int dimensions() const override { return 2; }
    void sample(const std::array<Operand, 3>& at, double* out, int count) const override {
        for (int i = 0; i < count; ++i) out[i] = mapped(at[0][i]);
    }
    [[nodiscard]] Interval bounds(const std::array<Interval, 3>& box) const override {
        return {mapped(box[0].low) - 1e-6, mapped(box[0].high) + 1e-6};
    }

private:
    [[nodiscard]] double mapped(double height) const {
        return beds_.mapped(std::clamp(height, -no_height, no_height));
    }

    Beds beds_;
};

}  // namespace

std::shared_ptr<const Table> land_table(std::shared_ptr<const Drainage> drainage, LandPart part) {
    return std::make_shared<const LandTable>(std::move(drainage), part, 0);
}

std::shared_ptr<const Table> cave_table(std::shared_ptr<const Drainage> drainage, CavePart part) {
    return std::make_shared<const CaveTable>(std::move(drainage), part);
}

std::shared_ptr<const Table> beds_table(Beds beds) {
    return std::make_shared<const BedsTable>(std::move(beds));
}

}  // namespace karst
