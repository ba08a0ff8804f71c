#pragma once
#include "field/compiler.hpp"
#include "formats/toml_reader.hpp"
#include "landform/drainage_tables.hpp"
#include "recipe/recipe.hpp"

namespace karst {

/// Reads [drainage], which gives formulas some fields and a function. It must outlive their use.
class DrainageReader {
public:
    /// Defines those, after the recipe's own fields and before any formula is compiled. The table's
    /// formulas are compiled when the first is used, so they may use fields and biomes in any
    /// order. `sea` is the height of the sea's surface, if there is one.
    DrainageReader(TomlValue table, std::optional<double> sea, Compiler& compiler, Recipe& recipe);
    DrainageReader(const DrainageReader&) = delete;
    DrainageReader& operator=(const DrainageReader&) = delete;

    /// Returns what is left of `carved` once it spares the rivers' beds and banks. Only the
    /// conduits may cut those.
    [[nodiscard]] NodeId spare_beds(NodeId carved);
    /// Fills the rivers and the caves with their water, once the recipe has its ground.
    void add_waters();

private:
    [[nodiscard]] DrainageSettings read_settings();
    NodeId land(LandPart part);
    NodeId cave(CavePart part);
    NodeId with_rivers(NodeId height);
    [[nodiscard]] bool has_conduits(NodeId carved) const;
    const std::shared_ptr<const Drainage>& drainage();

    TomlValue table_;
    std::optional<double> sea_;
    Compiler& compiler_;
    Recipe& recipe_;
    Tape& tape_;
    std::map<LandPart, NodeId> land_;
    std::map<CavePart, NodeId> cave_;
    std::shared_ptr<const Table> ground_;  ///< Null until a formula calls `with_rivers`.
    bool is_reading_ = false;
};

}  // namespace karst
