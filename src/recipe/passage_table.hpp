#pragma once
#include "field/table.hpp"
#include "formats/survex.hpp"

namespace karst {

/// Metres.
struct PassageSizes {
    std::array<double, 2> usual{3, 3};    ///< The width and height where the survey gives none.
    std::array<double, 2> least{2, 2.8};  ///< Any that is tighter is opened up to this.
};

/// A surveyed cave as a function: about how many metres a point is inside its passages, or, below
/// 0, outside them. It stops at `reach` either way.
class PassageTable : public Table {
public:
    static constexpr double reach = 4, max_half_size = 500, max_length = 2e7;
    static constexpr int max_crowd = 4096;  ///< Legs that pass through one chunk.

    PassageTable() = default;
    /// `origin` is the survey's place that becomes the world's. Throws an InputError about `file`
    /// past the limits.
    PassageTable(const CaveSurvey& survey, const PassageSizes& sizes, Vec3 origin,
                 const std::string& file);

    [[nodiscard]] int dimensions() const override { return 3; }
    void sample(const std::array<Operand, 3>& at, double* out, int count) const override;
    [[nodiscard]] Interval bounds(const std::array<Interval, 3>& box) const override;

    /// A passage's cross-section is a rounded box about its middle.
    struct Ring {
        Vec3 middle;
        double half_width, half_height;
    };
    [[nodiscard]] static Ring ring_at(const CaveSurvey::Station& station,
                                      const PassageSizes& sizes);
    /// The function of one leg alone, at most `reach`.
    [[nodiscard]] static double depth_in(const Ring& from, const Ring& to, Vec3 point);
    /// All that it holds, to be copied as it lies in memory.
    [[nodiscard]] static auto fields_of(auto& table) {
        return std::tie(table.legs_, table.branches_);
    }

private:
    struct Box {
        Vec3 low, high;
    };
    struct Leg {
        Ring from, to;
        Vec3 margin;  ///< Round its line, past which it is further than `reach`.
    };
    /// Of a tree that is laid out depth first.
    struct Branch {
        Box box;
        std::uint32_t first, count;  ///< Of its legs; none but in a leaf.
        std::uint32_t next;          ///< The branch after all of its own.
    };

    void grow(std::uint32_t first, std::uint32_t count);
    /// Visits the legs that may bear on the box, until `visit` returns true. Returns whether it
    /// did.
    template <class Visit>
    bool any_near(const Box& box, Visit visit) const;

    std::vector<Leg> legs_;
    std::vector<Branch> branches_;
};

}  // namespace karst
