// Opening and closing worlds, their commands and their materials.
#include <cstring>

#include "api/handle.hpp"
#include "core/text.hpp"
#include "recipe/catalog.hpp"
#include "texture/patterns.hpp"
#include "texture/pictures.hpp"
#include "world/names.hpp"
#include "world/rescue.hpp"

using namespace karst;

namespace {

karst_options checked(const karst_options* options) {
    const karst_options all = options != nullptr ? *options : karst_options{};
    within(all.threads, 0, ThreadPool::max_threads, "threads");
    if (all.flags > (KARST_USE_SEED | KARST_READ_ONLY | KARST_MERGE_FACES | KARST_RECORD_EDITS))
        fail_argument("flags", "has a bit that this release does not know");
    if (all.seed != 0 && (all.flags & KARST_USE_SEED) == 0)
        fail_argument("seed", "needs KARST_USE_SEED among the flags");
    check_reserved(all.reserved);
    return all;
}

std::optional<std::int64_t> seed_in(const karst_options& options) {
    return (options.flags & KARST_USE_SEED) != 0 ? std::optional(options.seed) : std::nullopt;
}

std::string recipe_from(const char* text) {
    if (std::strlen(given(text, "recipe")) > Recipe::max_bytes)
        fail_argument("recipe", "is longer than the limit of 1 MiB");
    return text;
}

template <class Make>
karst_status open_with(const karst_options* given_options, karst_world** world, karst_error* error,
                       Make make) {
    return guarded(error, [&] {
        *given(world, "world") = nullptr;
        const karst_options options = checked(given_options);
        *world = std::make_unique<karst_world>(options, [&](ThreadPool& jobs, WorldOptions hooks) {
                     return make(options, jobs, std::move(hooks));
                 }).release();
    });
}

}  // namespace

karst_status karst_open(const char* name, const karst_options* options, karst_world** world,
                        karst_error* error) {
    return open_with(
        options, world, error, [&](const karst_options& all, ThreadPool& jobs, WorldOptions hooks) {
            if (std::string_view(given(name, "name")).starts_with("karst://"))
                throw InputError({}, "the library cannot take an invite",
                                 "join with `karst play INVITE`");
            if (!names_saved_world(name))
                return std::make_unique<World>(load_recipe(name, seed_in(all)), jobs,
                                               std::move(hooks));
            auto saved = std::make_unique<World>(
                name, (all.flags & KARST_READ_ONLY) != 0 ? Access::read : Access::write, jobs,
                std::move(hooks));
            if (const std::int64_t seed = saved->recipe().source.seed;
                seed_in(all).value_or(seed) != seed)
                throw InputError(
                    {name},
                    "this world was made with seed " + std::to_string(seed) + ", and keeps it",
                    "leave KARST_USE_SEED out");
            return saved;
        });
}

karst_status karst_open_text(const char* recipe, const karst_options* options, karst_world** world,
                             karst_error* error) {
    return open_with(options, world, error,
                     [&](const karst_options& all, ThreadPool& jobs, WorldOptions hooks) {
                         return std::make_unique<World>(
                             read_recipe("<recipe>", recipe_from(recipe), {}, seed_in(all)), jobs,
                             std::move(hooks));
                     });
}

karst_status karst_open_memory(const char* recipe, const karst_file* files, std::size_t count,
                               const karst_options* options, karst_world** world,
                               karst_error* error) {
    return open_with(
        options, world, error, [&](const karst_options& all, ThreadPool& jobs, WorldOptions hooks) {
            within(static_cast<double>(count), 0, 4096, "count");
            FilesInMemory by_path;
            for (const karst_file& file :
                 std::span(count > 0 ? given(files, "files") : files, count)) {
                const std::string_view bytes(
                    static_cast<const char*>(file.size > 0 ? given(file.bytes, "bytes") : ""),
                    file.size);
                if (!by_path.emplace(given(file.path, "path"), bytes).second)
                    fail_argument("files", "has " + in_quotes(file.path) + " twice");
            }
            return std::make_unique<World>(
                read_recipe_in_memory("<recipe>", recipe_from(recipe), by_path, seed_in(all)), jobs,
                std::move(hooks));
        });
}

karst_status karst_open_with_reader(const char* path, karst_reader read, void* user,
                                    const karst_options* options, karst_world** world,
                                    karst_error* error) {
    const auto reader = [=](const Path& file) {
        std::size_t size = 0;
        const void* bytes = given(read, "read")(user, file.generic_string().c_str(), &size);
        if (bytes == nullptr)
            throw InputError({file}, "there is no such file", "check its name and its folder");
        return std::string_view(static_cast<const char*>(bytes), size);
    };
    return open_with(options, world, error,
                     [&](const karst_options& all, ThreadPool& jobs, WorldOptions hooks) {
                         return std::make_unique<World>(
                             read_recipe_with(reader, given(path, "path"), seed_in(all)), jobs,
                             std::move(hooks));
                     });
}

karst_status karst_set_progress(karst_world* world, karst_progress progress, void* user,
                                karst_error* error) {
    return guarded(error, [&] { given(world, "world")->progress.set(progress, user); });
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
        world_in(world);
        world->answer = world->console.run(command, {}).value_or("");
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

karst_status karst_use_material(karst_world* world, const char* name, std::uint32_t* material,
                                karst_error* error) {
    return guarded(error, [&] {
        given(material, "material");
        const auto lacking = lacking_for(given(name, "name"), world_in(world).materials(), {});
        if (!lacking.empty()) world_to_edit(world).adopt_materials(lacking);
        *material = static_cast<std::uint32_t>(world->world->materials().require(name, {}));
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

karst_status karst_material_finish(const karst_world* world, std::uint32_t material,
                                   karst_finish* finish, karst_error* error) {
    return guarded(error, [&] {
        const MaterialInfo& info = world_in(world).materials()[material_from(world, material)];
        *given(finish, "finish") = {info.gloss, info.glow, info.emission(), info.relief};
        for (int facing = 0; facing < 3; ++facing) {
            const Image picture = picture_of(info, facing);
            finish->texture_sizes[facing] = std::max(picture.width, picture.height);
        }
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
