#pragma once
#include <glm/vec4.hpp>
#include <set>

#include "exchange/part.hpp"
#include "recipe/recipe.hpp"

namespace karst {

/// A MaterialKey as other programs understand it.
struct Swatch {
    std::string name;     ///< Safe in a file's name, and unlike any other's.
    glm::vec4 factor{1};  ///< Linear colour and alpha, which multiply any texture.
    Color mean;           ///< Roughly that of the two together.
    std::string png;      ///< May be empty.
    RenderBucket bucket = RenderBucket::solid;
    float emission = 0, roughness = 1;
};

/// Each byte that is not a letter, a digit, `-`, `.` or past ASCII becomes `_`.
[[nodiscard]] std::string safe_name(std::string_view text);

/// Numbers the MaterialKeys of one file, in the order that they come.
class Swatches {
public:
    /// `recipe` must outlive this.
    explicit Swatches(const Recipe& recipe) : recipe_(recipe) {}

    [[nodiscard]] std::size_t index_of(MaterialKey key);
    [[nodiscard]] const std::vector<Swatch>& all() const { return all_; }

private:
    [[nodiscard]] Swatch make(const MaterialKey& key);

    const Recipe& recipe_;
    std::map<MaterialKey, std::size_t> indices_;
    std::set<std::string> names_;
    std::vector<Swatch> all_;
};

}  // namespace karst
