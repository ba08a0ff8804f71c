#pragma once
#include <map>

#include "world/outputs.hpp"

namespace karst {

/// The library of materials and the textures that stand beside an OBJ file. Of those that are
/// there already, it replaces and removes only what an earlier export has written.
class ObjFiles {
public:
    /// Throws InputError if the library's name is taken. `guard` must outlive this.
    ObjFiles(const Path& obj, const OutputGuard& guard);

    /// A name that an OBJ file can spell.
    [[nodiscard]] const std::string& stem() const { return stem_; }
    /// From the OBJ file's folder.
    [[nodiscard]] std::string texture_path(std::string_view name) const;

    /// `textures` are PNGs by `texture_path`. If a name is taken, it throws before it writes any.
    void write(std::string_view library,
               const std::map<std::string, std::string_view>& textures) const;
    void remove() const;

private:
    void remove_textures_but(const std::map<std::string, std::string_view>& kept) const;

    Path folder_;
    std::string stem_;
    Path library_;
    const OutputGuard& guard_;
    std::set<std::string> old_textures_;  ///< That the library there now names.
};

}  // namespace karst
