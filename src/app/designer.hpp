#pragma once
#include <functional>
#include <optional>

#include "recipe/knobs.hpp"
#include "recipe/recipe.hpp"

namespace karst {

/// Follows a recipe as its file is saved and its knobs are turned.
class Designer {
public:
    /// `origin` is the recipe's path or a preset's name, and `current` what the world has now.
    Designer(std::string origin, std::optional<std::int64_t> seed, const WorldSource& current);

    /// Call it a few times a second. If the recipe has changed, hands it to `use`. An Error from
    /// reading it, or from `use`, becomes `problem()`.
    void poll(const std::function<void(Recipe)>& use);
    /// Empty while all is well.
    [[nodiscard]] const std::string& problem() const { return problem_; }

    [[nodiscard]] const std::vector<Knob>& knobs() const { return knobs_; }
    /// What the recipe's own text says.
    [[nodiscard]] double written_value(std::size_t knob) const;
    void turn(std::size_t knob, double value);
    void reset();

    /// Writes the knobs' values into the recipe's file, or for a preset into a new copy of it in
    /// the user's data folder. Returns the path, or throws Error.
    Path write_back();

private:
    /// The file, and the pictures that it names, as far as their times and sizes tell.
    [[nodiscard]] std::string stamp() const;

    std::string origin_;
    std::optional<std::int64_t> seed_;
    std::string text_;  ///< Of the origin, when it was last good.
    /// What settles the terrain besides the recipe: the world's generator, and its table of blocks.
    WorldSource settled_;
    std::vector<Path> files_;  ///< That the recipe names.
    std::vector<Knob> written_, knobs_;
    std::string seen_stamp_, read_stamp_;
    bool turned_ = false;
    std::string problem_;
};

}  // namespace karst
