// Opening and closing worlds, their materials, and their viewers.
#include <cstring>

#include "api/handle.hpp"
#include "core/text.hpp"
#include "texture/patterns.hpp"
#include "texture/pictures.hpp"
#include "world/names.hpp"
#include "world/rescue.hpp"

using namespace karst;

namespace {

karst_options checked(const karst_options* options) {
    const karst_options all = options != nullptr ? *options : karst_options{};
    within(all.threads, 0, ThreadPool::max_threads, "threads");
    if (all.flags > (KARST_USE_SEED | KARST_READ_ONLY | KARST_MERGE_FACES))
        fail_argument("flags", "has a bit that this release does not know");
    if (all.seed != 0 && (all.flags & KARST_USE_SEED) == 0)
        fail_argument("seed", "needs KARST_USE_SEED among the flags");
    if (std::ranges::count(all.reserved, 0) != std::ssize(all.reserved))
        fail_argument("reserved", "is not 0");
    return all;
}

std::optional<std::int64_t> seed_in(const karst_options& options) {
    return (options.flags & KARST_USE_SEED) != 0 ? std::optional(options.seed) : std::nullopt;
}

template <class Make>
karst_status open_with(const karst_options* given_options, karst_world** world, karst_error* error,
                       Make make) {
    return guarded(error, [&] {
        *given(world, "world") = nullptr;
        const karst_options options = checked(given_options);
        *world = std::make_unique<karst_world>(options, [&](ThreadPool& jobs) {
                     return make(options, jobs);
                 }).release();
    });
}

}  // namespace

karst_status karst_open(const char* name, const karst_options* options, karst_world** world,
                        karst_error* error) {
    return open_with(options, world, error, [&](const karst_options& all, ThreadPool& jobs) {
        if (std::string_view(given(name, "name")).starts_with("karst://"))
            throw InputError({}, "the library cannot take an invite",
                             "join with `karst play INVITE`");
        if (!names_saved_world(name))
            return std::make_unique<World>(load_recipe(name, seed_in(all)), jobs);
        auto saved = std::make_unique<World>(
            name, (all.flags & KARST_READ_ONLY) != 0 ? Access::read : Access::write, jobs);
        if (const std::int64_t seed = saved->recipe().source.seed;
            seed_in(all).value_or(seed) != seed)
            throw InputError(
                {name}, "this world was made with seed " + std::to_string(seed) + ", and keeps it",
                "leave KARST_USE_SEED out");
        return saved;
    });
}

karst_status karst_open_text(const char* recipe, const karst_options* options, karst_world** world,
                             karst_error* error) {
    return open_with(options, world, error, [&](const karst_options& all, ThreadPool& jobs) {
        if (std::strlen(given(recipe, "recipe")) > Recipe::max_bytes)
            fail_argument("recipe", "is longer than the limit of 1 MiB");
        return std::make_unique<World>(read_recipe("<recipe>", recipe, {}, seed_in(all)), jobs);
    });
}

karst_status karst_create(const char* path, const char* recipe, const karst_options* options,
                          karst_error* error) {
    return guarded(error, [&] {
        create_world(given(path, "path"), given(recipe, "recipe"), seed_in(checked(options)));
    });
}

karst_status karst_save(karst_world* world, karst_error* error) {
    return guarded(error, [&] {
        if (!given(world, "world")->is_read_only && !world->world->save())
            world->world->warnings().add(nothing_saved());
    });
}

karst_status karst_close(karst_world* world, karst_error* error) {
    const std::unique_ptr<karst_world> owner(world);
    return guarded(error, [&] {
        if (world != nullptr && !world->is_read_only) save_or_rescue(*world->world);
    });
}

const char* karst_warning(karst_world* world) {
    const char* text = nullptr;
    guarded(nullptr, [&] {
        std::deque<std::string>& waiting = given(world, "world")->warnings;
        for (const Warning& warning : world->world->warnings().take())
            waiting.push_back(warning.text());
        if (waiting.empty()) return;
        world->warning = std::move(waiting.front());
        waiting.pop_front();
        text = world->warning.c_str();
    });
    return text;
}

karst_status karst_command(karst_world* world, const char* line, const char** answer,
                           karst_error* error) {
    return guarded(error, [&] {
        const std::string text = clean_text(given(line, "line"));
        const std::vector<std::string_view> lines = split(text, "\n");
        if (lines.size() > 1) fail_argument("line", "has more than one line");
        const std::string_view command = lines.empty() ? "" : lines[0];
        if (Console::may_change_world(command)) world_to_edit(world);
        karst_world& open = *given(world, "world");
        open.answer = open.console.run(command, {}).value_or("");
        tell(answer, world->answer.c_str());
    });
}

std::uint32_t karst_material_count(const karst_world* world) {
    return world != nullptr ? static_cast<std::uint32_t>(world->world->materials().size()) : 0;
}

karst_status karst_find_material(const karst_world* world, const char* name,
                                 std::uint32_t* material, karst_error* error) {
    return guarded(error, [&] {
        *given(material, "material") = static_cast<std::uint32_t>(
            world_in(world).materials().require(given(name, "name"), {}));
    });
}

karst_status karst_describe_material(const karst_world* world, std::uint32_t material,
                                     karst_material* description, karst_error* error) {
    return guarded(error, [&] {
        const MaterialTable& materials = world_in(world).materials();
        const Material which = material_from(world, material);
        *given(description, "description") = {
            materials[which].name.c_str(),
            which == Material::air ? KARST_UNSEEN
                                   : static_cast<std::int32_t>(materials.bucket(which))};
        for (int facing = 0; facing < 3; ++facing)
            std::memcpy(description->colors[facing], &materials[which].surface(facing).color, 3);
        std::memcpy(description->emit, materials[which].emit.data(), 3);
    });
}

karst_status karst_material_texture(const karst_world* world, std::uint32_t material,
                                    std::int32_t facing, std::int32_t size, std::uint8_t* pixels,
                                    karst_error* error) {
    return guarded(error, [&] {
        within(facing, KARST_TOP, KARST_BOTTOM, "facing");
        within(size, 1, 2048, "size");
        const Image picture = resized(
            picture_of(world_in(world).materials()[material_from(world, material)], facing), size);
        std::memcpy(given(pixels, "pixels"), picture.pixels.data(),
                    std::span(picture.pixels).size_bytes());
    });
}

karst_status karst_add_viewer(karst_world* world, const double eye[3], double distance,
                              std::uint32_t* viewer, karst_error* error) {
    return guarded(error, [&] {
        given(viewer, "viewer");
        *viewer = given(world, "world")->viewers.add(point_from(eye, "eye"), distance);
    });
}

karst_status karst_move_viewer(karst_world* world, std::uint32_t viewer, const double eye[3],
                               const double forward[3], karst_error* error) {
    return guarded(error, [&] {
        given(world, "world")
            ->viewers.move(viewer, point_from(eye, "eye"),
                           forward != nullptr ? triple_from(forward, 1e100, "forward") : Vec3(0));
    });
}

karst_status karst_remove_viewer(karst_world* world, std::uint32_t viewer, karst_error* error) {
    return guarded(error, [&] { given(world, "world")->viewers.remove(viewer); });
}

karst_status karst_poll(karst_world* world, const karst_change** changes, std::size_t* count,
                        karst_error* error) {
    return guarded(error, [&] {
        *given(count, "count") = 0;
        *given(changes, "changes") = nullptr;
        const std::span<const karst_change> all = given(world, "world")->viewers.poll();
        *changes = all.data();
        *count = all.size();
    });
}

karst_status karst_wait(karst_world* world, double seconds, std::int32_t* loaded,
                        karst_error* error) {
    return guarded(error, [&] {
        tell(loaded,
             given(world, "world")->viewers.wait(within(seconds, 0, 60, "seconds")) ? 1 : 0);
    });
}
