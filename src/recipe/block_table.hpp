#pragma once
#include <map>
#include <optional>

#include "voxel/material.hpp"

namespace karst {

struct Model;
class TomlValue;

/// The text of the table that comes with Karst, and of the catalog, whose materials it names.
[[nodiscard]] std::string_view built_in_blocks();
/// Among the assets of a world whose prefabs have used it, as it was then.
inline constexpr const char* kept_blocks_name = ":blocks";

/// What a model's voxels become in a world.
struct Translation {
    /// By a voxel's value. It is empty for one that leaves what was there.
    std::vector<std::string> names;
    std::vector<std::string> states;    ///< Likewise. A material takes those that it has.
    std::vector<MaterialText> lacking;  ///< Those of them that the world has yet to be given.
    std::map<std::string, std::int64_t> unknown;  ///< Voxels of the blocks that no rule names.

    /// Once it has been given them.
    [[nodiscard]] std::vector<std::optional<Material>> materials_in(
        const MaterialTable& materials) const;
};

/// Says which material each of another game's blocks becomes.
class BlockTable {
public:
    static constexpr std::size_t max_rules = 16384;

    /// What is added later wins. These take a [blocks] table, a file that also has [materials], and
    /// another's rules.
    void add_rules(const TomlValue& blocks);
    void add_file(std::string_view text, const std::string& name);
    void add(const BlockTable& other);

    /// Throws InputError if a rule names a material that nothing defines.
    [[nodiscard]] Translation translate(const Model& model, const MaterialTable& materials) const;

private:
    struct Rule {
        std::string pattern, material;
        Location where;
    };

    [[nodiscard]] const Rule* rule_for(const std::string& block) const;

    std::vector<Rule> rules_;                         ///< The first that fits wins.
    std::map<std::string, std::string> definitions_;  ///< By name, in lower case.
};

}  // namespace karst
