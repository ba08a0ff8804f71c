// Karst's C API with owners and exceptions, for C++20. karst.h tells what each function does.
#pragma once
#if __cplusplus < 202002L && (!defined(_MSVC_LANG) || _MSVC_LANG < 202002L)
// A file that cannot be found stops the compiler, where #error would be the first error of a page.
#include <karst/karst.hpp needs C++20: compile with -std=c++20, or include karst/karst.h>
#endif

#include <karst/karst.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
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

/// Is told what part of a task is done, and returns false to cancel it. It must not throw.
using ProgressFunction = std::function<bool(std::string_view task, double done)>;

namespace detail {

inline std::int32_t report(void* function, const char* task, double done) noexcept {
    return (*static_cast<const ProgressFunction*>(function))(task, done) ? 0 : 1;
}

/// Throws Failure unless an array has a value for each sample.
inline void check_size(std::size_t values, const Cell& size) {
    if (static_cast<double>(values) != 1.0 * size[0] * size[1] * size[2])
        throw Failure(KARST_BAD_INPUT,
                      "the array does not have one value for each sample\n  fix: correct the size");
}

/// For a function that gives a pointer and then a count, which follow `arguments`.
template <class Item, class Pointee = Item, class Function, class... Arguments>
std::span<const Item> ask_span(Function function, Arguments... arguments) {
    const Pointee* items = nullptr;
    const auto count = ask<std::size_t>(function, arguments..., &items);
    return {static_cast<const Item*>(items), count};
}

}  // namespace detail

/// All that a poll hands out. It lasts until the next.
struct Changes {
    std::span<const karst_change> meshes;
    std::span<const karst_lod_change> horizon;
    std::span<const karst_collider> colliders;
    std::span<const karst_planting> plantings;
};

/// Closing it saves it, and cannot tell of a failure; `save` can.
class World {
public:
    explicit World(const std::string& name, const karst_options& options = {})
        : world_(ask<karst_world*>(karst_open, name.c_str(), &options)) {}
    static World from_text(const std::string& recipe, const karst_options& options = {}) {
        return World(ask<karst_world*>(karst_open_text, recipe.c_str(), &options));
    }
    static World from_memory(const std::string& recipe, std::span<const karst_file> files,
                             const karst_options& options = {}) {
        return World(ask<karst_world*>(karst_open_memory, recipe.c_str(), files.data(),
                                       files.size(), &options));
    }
    static World from_reader(const std::string& path, karst_reader read, void* user,
                             const karst_options& options = {}) {
        return World(ask<karst_world*>(karst_open_with_reader, path.c_str(), read, user, &options));
    }
    /// Makes a saved world, and opens it.
    static World create(const std::string& path, const std::string& recipe,
                        const karst_options& options = {}) {
        call(karst_create, path.c_str(), recipe.c_str(), &options);
        return World(path, options);
    }

    [[nodiscard]] karst_world* get() const { return world_.get(); }
    /// For karst_close, which tells of a failure. Nothing else may be called afterwards.
    [[nodiscard]] karst_world* release() { return world_.release(); }
    void save() { call(karst_save, get()); }
    void set_progress(ProgressFunction function) {
        auto kept = function ? std::make_unique<ProgressFunction>(std::move(function)) : nullptr;
        call(karst_set_progress, get(), kept ? detail::report : nullptr, kept.get());
        progress_ = std::move(kept);
    }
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
    std::uint32_t use_material(const std::string& name) {
        return ask<std::uint32_t>(karst_use_material, get(), name.c_str());
    }
    [[nodiscard]] karst_material describe(std::uint32_t material) const {
        return ask<karst_material>(karst_describe_material, get(), material);
    }
    [[nodiscard]] karst_finish finish(std::uint32_t material) const {
        return ask<karst_finish>(karst_material_finish, get(), material);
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
    std::uint32_t add_view(const Point& eye, const karst_view& view) {
        return ask<std::uint32_t>(karst_add_view, get(), eye.data(), &view);
    }
    void set_view(std::uint32_t viewer, const karst_view& view) {
        call(karst_set_view, get(), viewer, &view);
    }
    void move_viewer(std::uint32_t viewer, const Point& eye, const Point& forward = {}) {
        call(karst_move_viewer, get(), viewer, eye.data(), forward.data());
    }
    void remove_viewer(std::uint32_t viewer) { call(karst_remove_viewer, get(), viewer); }
    /// They last until the next poll.
    [[nodiscard]] std::span<const karst_change> poll() {
        return detail::ask_span<karst_change>(karst_poll, get());
    }
    [[nodiscard]] Changes poll_all() {
        const auto all = ask<karst_changes>(karst_poll_all, get());
        return {{all.meshes, all.mesh_count},
                {all.horizon, all.horizon_count},
                {all.colliders, all.collider_count},
                {all.plantings, all.planting_count}};
    }
    [[nodiscard]] bool is_ready(const Box& box, std::int32_t kind = KARST_MESHES) {
        return ask<std::int32_t>(karst_is_ready, get(), box.data(), kind) != 0;
    }
    [[nodiscard]] karst_sky sky(double hour) const {
        return ask<karst_sky>(karst_sky_at, get(), hour);
    }
    /// Whether all is loaded.
    bool wait(double seconds) { return ask<std::int32_t>(karst_wait, get(), seconds) != 0; }

    void read(const Box& box, std::span<std::uint16_t> materials) {
        call(karst_read, get(), box.data(), materials.data(), materials.size());
    }
    void read_densities(const Box& box, std::span<float> densities) {
        call(karst_read_densities, get(), box.data(), densities.data(), densities.size());
    }
    void read_stains(const Box& box, std::span<std::array<std::uint8_t, 4>> stains) {
        call(karst_read_stains, get(), box.data(), reinterpret_cast<std::uint8_t*>(stains.data()),
             stains.size());
    }
    void read_light(const Box& box, std::span<std::array<std::uint8_t, 4>> levels) {
        call(karst_read_light, get(), box.data(), reinterpret_cast<std::uint8_t*>(levels.data()),
             levels.size());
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
    std::int64_t write(const Box& box, std::span<const std::uint16_t> materials,
                       std::span<const float> densities = {}) {
        if (!densities.empty() && densities.size() != materials.size())
            throw Failure(KARST_BAD_INPUT,
                          "the densities and the materials are not as many\n  fix: give one of "
                          "each for each voxel");
        return ask<std::int64_t>(karst_write, get(), box.data(), materials.data(),
                                 densities.empty() ? nullptr : densities.data(), materials.size());
    }
    std::int64_t use_brush(const karst_brush& brush) {
        return ask<std::int64_t>(karst_use_brush, get(), &brush);
    }
    std::int64_t apply_edits(std::span<const std::byte> bytes) {
        return ask<std::int64_t>(karst_apply_edits, get(), bytes.data(), bytes.size());
    }
    std::int64_t load_snapshot(std::span<const std::byte> bytes) {
        return ask<std::int64_t>(karst_load_snapshot, get(), bytes.data(), bytes.size());
    }
    std::int64_t undo() { return ask<std::int64_t>(karst_undo, get()); }
    std::int64_t redo() { return ask<std::int64_t>(karst_redo, get()); }

    void begin_stroke() { call(karst_begin_stroke, get()); }
    void end_stroke() { call(karst_end_stroke, get()); }
    void tick(double seconds) { call(karst_tick, get(), seconds); }
    /// Each lasts until the next call of either.
    [[nodiscard]] std::span<const std::byte> take_edits() {
        return detail::ask_span<std::byte, void>(karst_take_edits, get());
    }
    [[nodiscard]] std::span<const std::byte> snapshot() {
        return detail::ask_span<std::byte, void>(karst_snapshot, get());
    }

    [[nodiscard]] karst_column column(double x, double z) {
        return ask<karst_column>(karst_columns, get(), std::array{x, z}.data(), std::size_t{1});
    }
    [[nodiscard]] std::vector<karst_column> columns(std::span<const std::array<double, 2>> places) {
        std::vector<karst_column> found(places.size());
        call(karst_columns, get(), reinterpret_cast<const double*>(places.data()), places.size(),
             found.data());
        return found;
    }
    void column_grid(const std::array<double, 2>& origin, const std::array<double, 2>& step,
                     const std::array<std::int32_t, 2>& size, std::span<karst_column> found) {
        detail::check_size(found.size(), {size[0], size[1], 1});
        call(karst_column_grid, get(), origin.data(), step.data(), size.data(), found.data());
    }
    [[nodiscard]] std::vector<std::string> biomes() const { return names(karst_biome_name); }
    [[nodiscard]] std::vector<std::string> fields() const { return names(karst_field_name); }
    [[nodiscard]] std::vector<double> field_points(const std::string& name,
                                                   std::span<const Point> points) {
        std::vector<double> values(points.size());
        call(karst_field_points, get(), name.c_str(),
             reinterpret_cast<const double*>(points.data()), points.size(), values.data());
        return values;
    }
    void field_grid(const std::string& name, const Point& origin, const Point& step,
                    const Cell& size, std::span<double> values) {
        detail::check_size(values.size(), size);
        call(karst_field_grid, get(), name.c_str(), origin.data(), step.data(), size.data(),
             values.data());
    }

    std::int64_t export_box(const std::string& path, const Box& box,
                            const karst_export_options& options = {}) {
        return ask<std::int64_t>(karst_export, get(), path.c_str(), box.data(), &options);
    }
    [[nodiscard]] karst_image map(const Box& box, std::int32_t scale = 1) {
        return ask<karst_image>(karst_map, get(), box.data(), scale);
    }
    [[nodiscard]] karst_image slice(const Box& box, std::int32_t axis) {
        return ask<karst_image>(karst_slice, get(), box.data(), axis);
    }

    [[nodiscard]] std::optional<karst_hit> ray(const Point& origin, const Point& direction,
                                               double reach) {
        const auto hit = ask<karst_hit>(karst_ray, get(), origin.data(), direction.data(), reach);
        return hit.material != KARST_AIR ? std::optional(hit) : std::nullopt;
    }
    [[nodiscard]] std::optional<karst_hit> sweep(const Point& centre, const Point& size,
                                                 const Point& motion) {
        const auto hit =
            ask<karst_hit>(karst_sweep, get(), centre.data(), size.data(), motion.data());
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

    std::vector<std::string> names(const char* (*name_of)(const karst_world*,
                                                          std::uint32_t)) const {
        std::vector<std::string> all;
        for (std::uint32_t i = 0; const char* name = name_of(get(), i); ++i) all.emplace_back(name);
        return all;
    }

    std::unique_ptr<ProgressFunction> progress_;
    std::unique_ptr<karst_world, Closer> world_;
};

/// Returns what the user should know, a line each.
inline std::string import_file(const std::string& path, const std::string& output,
                               const karst_import_options& options = {},
                               ProgressFunction progress = {}) {
    std::string notes(1 << 16, '\0');
    call(karst_import, path.c_str(), output.c_str(), &options, progress ? detail::report : nullptr,
         &progress, notes.data(), notes.size());
    return notes.erase(notes.find('\0'));
}

inline void noise_grid(const karst_noise& noise, const Point& origin, const Point& step,
                       const Cell& size, std::span<float> values) {
    detail::check_size(values.size(), size);
    call(karst_noise_grid, &noise, origin.data(), step.data(), size.data(), values.data());
}

inline void noise_axes(const karst_noise& noise, std::span<const double> x,
                       std::span<const double> y, std::span<const double> z,
                       std::span<float> values) {
    const auto count = [](std::span<const double> axis) {
        return static_cast<std::int32_t>(std::min<std::size_t>(axis.size(), INT32_MAX));
    };
    const Cell size = {count(x), count(y), count(z)};
    detail::check_size(values.size(), size);
    call(karst_noise_axes, &noise, x.data(), y.data(), z.data(), size.data(), values.data());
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
        return detail::ask_span<karst_quad>(karst_mesh_blocks, mesher_.get(), voxels.data(),
                                            size.data(), margin);
    }
    [[nodiscard]] std::span<const karst_packed_quad> packed(std::span<const std::uint8_t> voxels,
                                                            const Cell& size, int margin = 0) {
        detail::check_size(voxels.size(), size);
        return detail::ask_span<karst_packed_quad>(karst_mesh_packed, mesher_.get(), voxels.data(),
                                                   size.data(), margin);
    }
    [[nodiscard]] karst_surface cubes(const karst_array& array,
                                      const karst_mesh_options& options = {},
                                      const void** labels = nullptr) {
        karst_surface surface{};
        call(karst_mesh_cubes, mesher_.get(), &array, &options, &surface, labels);
        return surface;
    }
    [[nodiscard]] karst_surface isosurface(const karst_array& array,
                                           const karst_mesh_options& options = {}) {
        return ask<karst_surface>(karst_mesh_isosurface, mesher_.get(), &array, &options);
    }
    void set_progress(ProgressFunction function) {
        auto kept = function ? std::make_unique<ProgressFunction>(std::move(function)) : nullptr;
        call(karst_set_mesher_progress, mesher_.get(), kept ? detail::report : nullptr, kept.get());
        progress_ = std::move(kept);
    }
    [[nodiscard]] karst_surface smooth(std::span<const float> densities, const Cell& size,
                                       int margin = 0) {
        detail::check_size(densities.size(), size);
        return ask<karst_surface>(karst_mesh_smooth, mesher_.get(), densities.data(), size.data(),
                                  margin);
    }

private:
    std::unique_ptr<ProgressFunction> progress_;
    std::unique_ptr<karst_mesher, void (*)(karst_mesher*)> mesher_{
        ask<karst_mesher*>(karst_create_mesher), karst_destroy_mesher};
};

}  // namespace api
}  // namespace karst
