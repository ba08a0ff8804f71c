#include "landform/land_tile.hpp"

namespace karst {
namespace {

constexpr float unset_height = -1e9F;

double cross(glm::dvec2 a, glm::dvec2 b) { return a.x * b.y - a.y * b.x; }

/// The weights of the three samples round a place, which is `t` past the middle one.
glm::vec3 spline_weights(float t) {
    return {0.5F * (0.5F - t) * (0.5F - t), 0.75F - t * t, 0.5F * (0.5F + t) * (0.5F + t)};
}

float blended(const LandSample* first, int stride, int part, glm::vec3 along, glm::vec3 down) {
    const auto row = [&](const LandSample* at) {
        return at[0][part] * along.x + at[1][part] * along.y + at[2][part] * along.z;
    };
    return row(first) * down.x + row(first + stride) * down.y + row(first + 2 * stride) * down.z;
}

}  // namespace

LandTile::LandTile(RegionKey key, double step)
    : step_(step),
      level_(key.level),
      corner_(glm::dvec2(key.x, key.z) * (cells * step)),
      samples_(std::size_t{side} * side, {unset_height, 0, 0, 0}),
      buckets_(std::size_t{buckets} * buckets) {}

std::array<glm::dvec2, 2> LandTile::surroundings() const {
    const double margin = bank_reach(step_) + 3 * step_ + DrainageSettings::widest_river / 2;
    return {corner_ - margin, corner_ + cells * step_ + margin};
}

void LandTile::draw_triangle(const std::array<const Massif::Vertex*, 3>& corners,
                             glm::dvec2 shift) {
    const glm::dvec2 a = glm::dvec2(corners[0]->position) + shift,
                     b = glm::dvec2(corners[1]->position) + shift,
                     c = glm::dvec2(corners[2]->position) + shift;
    const glm::dvec2 low = glm::min(glm::min(a, b), c) * (1 / step_),
                     high = glm::max(glm::max(a, b), c) * (1 / step_);
    if (std::min(high.x, high.y) < -1 || std::max(low.x, low.y) > side) return;
    const glm::ivec2 first(glm::max(low + 0.999, 0.0)), last(glm::min(high + 0.001, side - 1.0));
    // Every product here is exact, so no sample falls between two triangles, and each has the same
    // bits in every tile that holds it.
    const double area = cross(b - a, c - a);
    for (int row = first.y; row <= last.y && area != 0; ++row) {
        for (int column = first.x; column <= last.x; ++column) {
            const glm::dvec2 p = glm::dvec2(column, row) * step_;
            const glm::dvec3 parts(cross(b - p, c - p), cross(c - p, a - p), cross(a - p, b - p));
            if (std::min({parts.x * area, parts.y * area, parts.z * area}) < 0) continue;
            const glm::vec3 weights(parts / area);
            const LandSample sample = corners[0]->sample * weights.x +
                                      corners[1]->sample * weights.y +
                                      corners[2]->sample * weights.z;
            if (LandSample& kept = samples_[row * side + column]; sample.x > kept.x) kept = sample;
        }
    }
}

void LandTile::draw(const Massif& massif, glm::ivec2 first, glm::ivec2 end) {
    const glm::dvec2 shift = massif.origin - corner_ + step_;
    for (int row = first.y; row < end.y; ++row) {
        for (int column = first.x; column < end.x; ++column) {
            const int index = row * (massif.cells + 1) + column;
            const Massif::Vertex *a = &massif.vertices[index], *b = a + 1,
                                 *c = a + massif.cells + 1, *d = c + 1;
            draw_triangle({a, b, massif.splits[index] ? d : c}, shift);
            draw_triangle({massif.splits[index] ? a : b, d, c}, shift);
        }
    }
    const auto [low, high] = surroundings();
    const auto meets = [&, &low = low, &high = high](glm::dvec2 from, glm::dvec2 to) {
        return glm::all(glm::lessThan(glm::min(from, to), high)) &&
               glm::all(glm::lessThan(low, glm::max(from, to)));
    };
    for (const Reach& reach : massif.reaches) {
        if ((level_ == 0 || reach.half_width > step_ / 16) && meets(reach.from, reach.to))
            reaches_.push_back(reach);
    }
    for (const CaveLeg& leg : massif.legs) {
        if (level_ == 0 && meets({leg.low.x, leg.low.z}, {leg.high.x, leg.high.z}))
            legs_.push_back(leg);
    }
}

void LandTile::fill(const std::function<std::vector<double>(std::span<const double>,
                                                            std::span<const double>)>& heights) {
    std::vector<double> x, z;
    for (int i = 0; i < side * side; ++i) {
        const glm::ivec2 place(i % side - 1, i / side - 1);
        x.push_back(corner_.x + place.x * step_);
        z.push_back(corner_.y + place.y * step_);
    }
    const std::vector<double> found = heights(x, z);
    for (std::size_t i = 0; i < found.size(); ++i) samples_[i] = {found[i], 0.2, 30, 150};
}

template <class Visit>
void LandTile::for_buckets(glm::dvec2 low, glm::dvec2 high, Visit visit) {
    const double size = bucket_cells * step_;
    const glm::ivec2 first(glm::max(glm::floor((low - corner_) / size - 1e-6), 0.0)),
        last(glm::min(glm::floor((high - corner_) / size + 1e-6), buckets - 1.0));
    for (int row = first.y; row <= last.y; ++row) {
        for (int column = first.x; column <= last.x; ++column)
            visit(buckets_[row * buckets + column], corner_ + glm::dvec2(column, row) * size);
    }
}

void LandTile::finish() {
    const auto widen = [](Interval& range, double low, double high) {
        range = {std::min(range.low, low), std::max(range.high, high)};
    };
    for (int i = 0; i < buckets * buckets; ++i) {
        const LandSample* first = &samples_[(i / buckets * side + i % buckets) * bucket_cells];
        for (int row = 0; row < bucket_cells + 3; ++row) {
            for (const LandSample& sample : std::span(first + row * side, bucket_cells + 3))
                widen(buckets_[i].land, sample.x - 0.01, sample.x + 0.01);  // With rounding.
        }
    }
    for (const Reach& reach : reaches_) {
        // From afar a stream is drawn up to a step wide.
        const double wide =
            std::max<double>(reach.half_width, level_ > 0 ? step_ : 0) + bank_reach(step_);
        const glm::dvec2 middle = (reach.from + reach.to) / 2.0;
        const double radius = wide + glm::distance(middle, reach.to) + 0.01;
        for_buckets(glm::min(reach.from, reach.to) - wide, glm::max(reach.from, reach.to) + wide,
                    [&](Bucket& bucket, glm::dvec2 corner) {
                        const double away = glm::distance(
                            middle, glm::clamp(middle, corner, corner + bucket_cells * step_));
                        if (away > radius) return;
                        if (!reach.is_buried &&
                            away < radius - bank_reach(step_) + (level_ == 0 ? 0.7 * step_ : 0))
                            bucket.covering.push_back(&reach);
                        (reach.is_buried ? bucket.buried : bucket.reaches).push_back(&reach);
                        widen(bucket.banks, reach.level - reach.drop - 2.0 * reach.slope - 0.01,
                              reach.level + 2.0 * reach.slope + 0.01);
                    });
    }
    for (const CaveLeg& leg : legs_)
        for_buckets({leg.low.x, leg.low.z}, {leg.high.x, leg.high.z},
                    [&](Bucket& bucket, glm::dvec2) { bucket.legs.push_back(&leg); });
}

float LandTile::value_at(glm::dvec2 place, int part) const {
    const glm::ivec2 middle(place + 0.5);
    const glm::vec2 t(place - glm::dvec2(middle));
    return blended(&samples_[middle.y * side + middle.x], side, part, spline_weights(t.x),
                   spline_weights(t.y));
}

glm::vec2 LandTile::gradient_at(glm::dvec2 place) const {
    const glm::ivec2 middle(place + 0.5);
    const glm::vec2 t(place - glm::dvec2(middle));
    const LandSample* first = &samples_[middle.y * side + middle.x];
    const auto rates = [](float at) { return glm::vec3(at - 0.5F, -2 * at, at + 0.5F); };
    return glm::vec2(blended(first, side, 0, rates(t.x), spline_weights(t.y)),
                     blended(first, side, 0, spline_weights(t.x), rates(t.y))) /
           static_cast<float>(step_);
}

std::size_t LandTile::bytes() const {
    std::size_t sum = std::span(samples_).size_bytes() + reaches_.capacity() * sizeof(Reach) +
                      legs_.capacity() * sizeof(CaveLeg) + std::span(buckets_).size_bytes();
    for (const Bucket& bucket : buckets_)
        sum += (bucket.reaches.capacity() + bucket.buried.capacity() + bucket.covering.capacity() +
                bucket.legs.capacity()) *
               sizeof(void*);
    return sum;
}

}  // namespace karst
