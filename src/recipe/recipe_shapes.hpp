// The [shapes] part of a recipe, and the shapes that come with Karst.
#pragma once
#include <map>
#include <memory>
#include <string>

#include "formats/toml_reader.hpp"
#include "voxel/block_shape.hpp"

namespace karst {

/// Finds the shape that a material's `shape` names or describes.
class ShapeReader {
public:
    static constexpr std::size_t max_shapes = 256;

    /// `shapes` is a recipe's table of its own, which win over the built-in ones.
    explicit ShapeReader(const std::optional<TomlValue>& shapes = {});

    /// `others` are the names that are no block's shape, for an error to list.
    [[nodiscard]] std::shared_ptr<const BlockShape> read(
        const TomlValue& value, std::vector<std::string_view> others) const;

private:
    std::map<std::string, std::shared_ptr<const BlockShape>> own_;
};

}  // namespace karst
