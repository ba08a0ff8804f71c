#pragma once
#include <functional>
#include <optional>

#include "recipe/knobs.hpp"
#include "recipe/recipe.hpp"
#include "world/authority.hpp"

namespace karst {

/// Follows a recipe as its file is saved and its knobs are turned.
class Designer {
public:
    /// `origin` is the recipe's path or a preset's name, and `current` what the world has now.
    Designer(std::string origin, std::optional<std::int64_t> seed, const WorldSource& current);

    /// Call it a few times a second, and each frame while it is busy. If the recipe has changed, it
    /// gives `use` a function that reads it on any thread, and is busy until the reply comes. An
    /// Error from that becomes `problem()`.
    void poll(const std::function<Reply(std::function<Recipe()>)>& use);
    [[nodiscard]] bool is_busy() const { return taken_ != nullptr; }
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
    /// What is found out in reading the recipe.
    struct Reading {
        std::string text;
        std::optional<std::vector<Path>> files;  ///< Unset unless it compiles.
    };

    void finish_reading();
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
    Reply taken_;
    std::shared_ptr<Reading> reading_;  ///< A worker's, until `taken_` is ready.
};

}  // namespace karst
