#pragma once
#include <map>
#include <optional>
#include <string>

#include "voxel/space.hpp"

namespace karst {

class Saver;

/// A named place, or with no position the lack of one.
struct Waypoint {
    std::string name;
    std::optional<Vec3> feet;
};

/// A world's named places, which all of its players share. For the world's owner.
class Waypoints {
public:
    static constexpr std::size_t max_count = 256, max_name_bytes = 40;
    static constexpr const char* home = "home";

    /// They are kept among its records. It must outlive this.
    explicit Waypoints(Saver& saver);

    /// By name, in lower case.
    [[nodiscard]] const std::map<std::string, Waypoint>& all() const { return all_; }
    /// Ignores case.
    [[nodiscard]] std::optional<Vec3> find(std::string_view name) const;
    /// Adds, moves or removes one. Throws InputError for a bad name, or past the limit.
    void set(const Waypoint& waypoint);
    void clear();
    /// Such as "place 3".
    [[nodiscard]] std::string unused_name() const;

private:
    Saver& saver_;
    std::map<std::string, Waypoint> all_;
};

}  // namespace karst
