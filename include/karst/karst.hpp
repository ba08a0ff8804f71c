// Karst's C API with owners and exceptions, for C++20. karst.h tells what each function does.
#pragma once
#if __cplusplus < 202002L && (!defined(_MSVC_LANG) || _MSVC_LANG < 202002L)
// A file that cannot be found stops the compiler, where #error would be the first error of a page.
#include <karst/karst.hpp needs C++20: compile with -std=c++20, or include karst/karst.h>
#endif

#include <karst/karst.h>

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace karst {
// The engine has types by these names too, which this keeps apart from them.
inline namespace api {

using Point = std::array<double, 3>;
using Cell = std::array<std::int32_t, 3>;
using Box = std::array<std::int32_t, 6>;

class Failure : public std::runtime_error {
public:
    Failure(karst_status code, const char* message) : std::runtime_error(message), status(code) {}

    karst_status status;
};

/// Calls a function of the C API with all but its last argument. Throws Failure.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
    karst_error error;
    if (const karst_status status = function(arguments..., &error); status != KARST_OK)
        throw Failure(status, error.message);
}

/// The same with all but its last two, of which the first is the result.
template <class Result, class Function, class... Arguments>
Result ask(Function function, Arguments... arguments) {
    Result result{};
    call(function, arguments..., &result);
    return result;
}

/// Closing it saves it, and cannot tell of a failure; `save` can.
class World {
public:
    explicit World(const std::string& name, const karst_options& options = {})
        : world_(ask<karst_world*>(karst_open, name.c_str(), &options)) {}
    static World from_text(const std::string& recipe, const karst_options& options = {}) {
        return World(ask<karst_world*>(karst_open_text, recipe.c_str(), &options));
    }
    /// Makes a saved world, and opens it.
    static World create(const std::string& path, const std::string& recipe,
                        const karst_options& options = {}) {
        call(karst_create, path.c_str(), recipe.c_str(), &options);
        return World(path, options);
    }

    [[nodiscard]] karst_world* get() const { return world_.get(); }
    void save() { call(karst_save, get()); }
    /// The oldest that waits, if any.
    [[nodiscard]] std::optional<std::string> warning() {
        const char* text = karst_warning(get());
        return text != nullptr ? std::optional<std::string>(text) : std::nullopt;
    }
    std::string command(const std::string& line) {
        return ask<const char*>(karst_command, get(), line.c_str());
    }

    [[nodiscard]] std::uint32_t material_count() const { return karst_material_count(get()); }
    [[nodiscard]] std::uint32_t material(const std::string& name) const {
        return ask<std::uint32_t>(karst_find_material, get(), name.c_str());
    }
    [[nodiscard]] karst_material describe(std::uint32_t material) const {
        return ask<karst_material>(karst_describe_material, get(), material);
    }
    [[nodiscard]] std::vector<std::uint8_t> texture(std::uint32_t material, int facing,
                                                    int size) const {
        std::vector<std::uint8_t> pixels(size > 0 && size <= 2048 ? std::size_t{4} * size * size
                                                                  : 1);
        call(karst_material_texture, get(), material, facing, size, pixels.data());
        return pixels;
    }

    std::uint32_t add_viewer(const Point& eye, double distance) {
        return ask<std::uint32_t>(karst_add_viewer, get(), eye.data(), distance);
    }
    void move_viewer(std::uint32_t viewer, const Point& eye, const Point& forward = {}) {
        call(karst_move_viewer, get(), viewer, eye.data(), forward.data());
    }
    void remove_viewer(std::uint32_t viewer) { call(karst_remove_viewer, get(), viewer); }
    /// They last until the next poll.
    [[nodiscard]] std::span<const karst_change> poll() {
        const karst_change* changes = nullptr;
        const auto count = ask<std::size_t>(karst_poll, get(), &changes);
        return {changes, count};
    }
    /// Whether all is loaded.
    bool wait(double seconds) { return ask<std::int32_t>(karst_wait, get(), seconds) != 0; }

    void read(const Box& box, std::span<std::uint16_t> materials) {
        call(karst_read, get(), box.data(), materials.data(), materials.size());
    }
    [[nodiscard]] std::uint32_t at(const Cell& p) {
        std::uint16_t material = 0;
        read({p[0], p[1], p[2], p[0], p[1], p[2]}, {&material, 1});
        return material;
    }
    [[nodiscard]] std::array<std::uint8_t, 4> light(const Cell& voxel) {
        std::array<std::uint8_t, 4> levels{};
        call(karst_light, get(), voxel.data(), levels.data());
        return levels;
    }

    /// Each returns how many voxels changed.
    std::int64_t fill(const Box& box, std::uint32_t material) {
        return ask<std::int64_t>(karst_fill, get(), box.data(), material);
    }
    std::int64_t sphere(const Point& centre, double radius, std::uint32_t material) {
        return ask<std::int64_t>(karst_sphere, get(), centre.data(), radius, material);
    }
    std::int64_t stain(const Point& centre, double radius,
                       const std::optional<std::array<std::uint8_t, 3>>& rgb) {
        return ask<std::int64_t>(karst_stain, get(), centre.data(), radius,
                                 rgb ? rgb->data() : nullptr);
    }
    std::int64_t paste(const std::string& path, const Cell& corner) {
        return ask<std::int64_t>(karst_paste, get(), path.c_str(), corner.data());
    }
    std::int64_t undo() { return ask<std::int64_t>(karst_undo, get()); }
    std::int64_t redo() { return ask<std::int64_t>(karst_redo, get()); }
    void tick(double seconds) { call(karst_tick, get(), seconds); }

    [[nodiscard]] std::optional<karst_hit> ray(const Point& origin, const Point& direction,
                                               double reach) {
        const auto hit = ask<karst_hit>(karst_ray, get(), origin.data(), direction.data(), reach);
        return hit.material != KARST_AIR ? std::optional(hit) : std::nullopt;
    }
    [[nodiscard]] karst_body spawn(std::array<double, 2>* look = nullptr) {
        karst_body body{};
        call(karst_spawn, get(), &body, look != nullptr ? look->data() : nullptr);
        return body;
    }
    void move(karst_body& body, const std::array<double, 2>& along, std::uint32_t flags,
              double seconds) {
        call(karst_move_body, get(), &body, along.data(), flags, seconds);
    }

private:
    struct Closer {
        void operator()(karst_world* world) const { karst_close(world, nullptr); }
    };

    explicit World(karst_world* world) : world_(world) {}

    std::unique_ptr<karst_world, Closer> world_;
};

namespace detail {

/// Throws Failure unless an array has a value for each sample.
inline void check_size(std::size_t values, const Cell& size) {
    if (static_cast<double>(values) != 1.0 * size[0] * size[1] * size[2])
        throw Failure(KARST_BAD_INPUT, "the array does not have one value for each sample");
}

}  // namespace detail

inline void noise_grid(const karst_noise& noise, const Point& origin, const Point& step,
                       const Cell& size, std::span<float> values) {
    detail::check_size(values.size(), size);
    call(karst_noise_grid, &noise, origin.data(), step.data(), size.data(), values.data());
}

[[nodiscard]] inline std::vector<float> noise_points(const karst_noise& noise,
                                                     std::span<const Point> points) {
    std::vector<float> values(points.size());
    call(karst_noise_points, &noise, reinterpret_cast<const double*>(points.data()), points.size(),
         values.data());
    return values;
}

/// Its results last until its next call.
class Mesher {
public:
    [[nodiscard]] std::span<const karst_quad> blocks(std::span<const std::uint8_t> voxels,
                                                     const Cell& size, int margin = 0) {
        detail::check_size(voxels.size(), size);
        const karst_quad* quads = nullptr;
        const auto count = ask<std::size_t>(karst_mesh_blocks, mesher_.get(), voxels.data(),
                                            size.data(), margin, &quads);
        return {quads, count};
    }
    [[nodiscard]] karst_surface smooth(std::span<const float> densities, const Cell& size,
                                       int margin = 0) {
        detail::check_size(densities.size(), size);
        return ask<karst_surface>(karst_mesh_smooth, mesher_.get(), densities.data(), size.data(),
                                  margin);
    }

private:
    std::unique_ptr<karst_mesher, void (*)(karst_mesher*)> mesher_{
        ask<karst_mesher*>(karst_create_mesher), karst_destroy_mesher};
};

}  // namespace api
}  // namespace karst
