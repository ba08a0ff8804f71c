#pragma once
#include <fmt/core.h>

#include <map>

#include "formats/model.hpp"

namespace karst {

/// Gives each block and set of states a value in a model's palette, as a reader comes upon them.
class BlockPalette {
public:
    /// Both must outlive this.
    BlockPalette(Model& model, const ByteReader& file, ModelRules rules = {})
        : model_(model), file_(file), rules_(rules) {}

    /// `states` is such as "facing=east,half=top".
    Volume::Value value_of(std::string_view name, std::string_view states) {
        // Snow that is too deep to step onto is a block of it.
        if (rules_ == ModelRules::current && name == "minecraft:snow" &&
            states.starts_with("layers=") && states >= "layers=6")
            name = "minecraft:snow_block";
        const auto [entry, is_new] =
            values_.try_emplace({std::string(name), std::string(states)},
                                static_cast<Volume::Value>(values_.size() + 1));
        if (values_.size() > UINT16_MAX)
            file_.fail(fmt::format("it has more than the limit of {} block states", UINT16_MAX),
                       "split it into parts");
        if (is_new) {
            model_.palette.push_back({entry->first.first});
            model_.states.push_back(entry->first.second);
        }
        return entry->second;
    }

private:
    Model& model_;
    const ByteReader& file_;
    ModelRules rules_;
    std::map<std::pair<std::string, std::string>, Volume::Value> values_;
};

/// For values that lie x fastest, then z, then y.
inline void fill_from(Volume& voxels, std::span<const Volume::Value> values) {
    const VoxelPos size = voxels.size();
    voxels.fill([&](VoxelPos p) {
        return values[(static_cast<std::size_t>(p.y) * size.z + p.z) * size.x + p.x];
    });
}

}  // namespace karst
