// What scripts may ask of the library, by name.
#pragma once
#include <map>
#include <shared_mutex>

#include "streamer.hpp"

namespace karst::godot {

/// What a KarstNative holds. Scripts may use it from any thread.
struct Session {
    /// Held alone to open or close, and shared by every other call.
    std::shared_mutex life;
    Variant progress;  ///< A Callable, or nil.
    std::optional<SharedWorld> world;
    std::optional<Streamer> streamer;  ///< Whenever there is a world.
};

/// A call's arguments. Scripts give points from `origin`, so that single precision serves anywhere.
struct Arguments {
    /// Of values in an array that is made for an answer.
    static constexpr double max_samples = 1 << 27;

    const Variant& list;
    Vector3i origin;

    [[nodiscard]] Variant operator[](int index) const { return list.at(index); }
    [[nodiscard]] Point absolute(Vector3 point) const;
    [[nodiscard]] Vector3 relative(const double (&point)[3]) const;
    [[nodiscard]] Point point(int index) const { return absolute((*this)[index].as<Vector3>()); }
    /// A direction or a size, which the origin does not change.
    [[nodiscard]] Point vector(int index) const;
    /// Of two corners.
    [[nodiscard]] Box box(int first) const;
    /// Each throws past `max_samples`.
    [[nodiscard]] static std::size_t count_of(const Cell& size);
    [[nodiscard]] static std::size_t count_of(const Box& box);
};

template <class... Subject>
using Calls = std::map<std::string_view, Variant (*)(Subject&..., const Arguments&)>;

/// The first two run under the world's lock, and the last needs no world.
[[nodiscard]] const Calls<World>& edit_calls();
[[nodiscard]] const Calls<World>& query_calls();
[[nodiscard]] const Calls<>& kernel_calls();

/// Throws Failure.
[[nodiscard]] Variant dispatch(Session& session, const std::string& name, const Arguments& given);

/// Of a Callable that takes a task and the part done, and gives true to cancel it. Null if that is
/// nil.
[[nodiscard]] ProgressFunction progress_from(const Variant& callable);

/// Of a name or a number. One of the catalog is added to the world.
[[nodiscard]] std::uint32_t material_from(World& world, const Variant& material);

}  // namespace karst::godot
