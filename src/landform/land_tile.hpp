#pragma once
#include "landform/massif.hpp"

namespace karst {

/// A square of the world, into which the massifs over it are drawn so that a point is soon looked
/// up: the land as a raster, and the reaches and cave legs in a grid of buckets.
class LandTile {
public:
    static constexpr int cells = 64, bucket_cells = 4, buckets = cells / bucket_cells;

    /// What lies in or near a square of a few cells.
    struct Bucket {
        std::vector<const Reach*> reaches, buried;
        std::vector<const Reach*> covering;  ///< Those of `reaches` whose water may lie in it.
        std::vector<const CaveLeg*> legs;
        /// These hold its land's plain heights, and the plain heights of its beds and banks.
        Interval land{largest_value, -largest_value}, banks{largest_value, -largest_value};
    };

    /// `step` is the metres between its samples.
    LandTile(RegionKey key, double step);
    LandTile(LandTile&&) = default;

    /// Metres from the water within which a reach shapes the ground.
    [[nodiscard]] static double bank_reach(double step) { return std::max(20.0, 1.5 * step); }
    /// Its corners, with a margin that holds all that may reach into it.
    [[nodiscard]] std::array<glm::dvec2, 2> surroundings() const;

    /// Draws those cells of a massif, from `first` up to but not including `end`, and takes the
    /// water and the caves that come near.
    void draw(const Massif& massif, glm::ivec2 first, glm::ivec2 end);
    /// In place of that: `heights(x, z)` gives the land at those places.
    void fill(const std::function<std::vector<double>(std::span<const double>,
                                                      std::span<const double>)>& heights);
    /// After the last of either.
    void finish();

    /// Each takes a place in steps from its corner, from 0 up to but not including `cells`. The
    /// land is a quadratic B-spline of the samples.
    [[nodiscard]] float value_at(glm::dvec2 place, int part) const;
    [[nodiscard]] glm::vec2 gradient_at(glm::dvec2 place) const;
    [[nodiscard]] const Bucket& bucket_at(glm::ivec2 place) const {
        return buckets_[place.y / bucket_cells * buckets + place.x / bucket_cells];
    }

    [[nodiscard]] std::size_t bytes() const;

private:
    /// The samples start a step before its corner, and end one past its far side.
    static constexpr int side = cells + 3;

    void draw_triangle(const std::array<const Massif::Vertex*, 3>& corners, glm::dvec2 shift);
    /// Visits the buckets that a box in metres meets, with their corners.
    template <class Visit>
    void for_buckets(glm::dvec2 low, glm::dvec2 high, Visit visit);

    double step_;
    int level_;
    glm::dvec2 corner_;
    std::vector<LandSample> samples_;
    std::vector<Reach> reaches_;
    std::vector<CaveLeg> legs_;
    std::vector<Bucket> buckets_;  ///< They point into those two.
};

}  // namespace karst
