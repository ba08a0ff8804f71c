#pragma once
#include <karst/karst.hpp>

#include "variant.hpp"

namespace karst::godot {

/// What one poll has brought, as dictionaries that Godot's servers take with no more work.
/// internal/stream.gd reads them.
struct Batch {
    void add(const char* type, std::initializer_list<std::pair<const char*, Variant>> fields) {
        Variant item = Variant::dictionary(fields);
        item.set("type", type);
        items.append(item);
    }

    Variant items = Variant::array();
    std::size_t bytes = 0;  ///< Of their vertices.
};

}  // namespace karst::godot
