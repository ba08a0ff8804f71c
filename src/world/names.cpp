#include "world/names.hpp"

#include "recipe/recipe.hpp"
#include "store/world_file.hpp"

namespace karst {

bool names_saved_world(const std::string& name) {
    if (is_preset(name)) return false;
    std::error_code ignored;
    return extension_of(name) == ".karst" ||
           (std::filesystem::is_regular_file(name, ignored) && WorldFile::has_signature(name));
}

void check_new_world_name(const Path& path) {
    if (extension_of(path) != ".karst")
        throw InputError({path}, "a saved world's name ends in .karst", "add that to the name");
    check_can_write(path, IfExists::refuse);
}

Recipe create_world(const std::string& path, const std::string& recipe,
                    std::optional<std::int64_t> seed) {
    check_new_world_name(path);
    if (names_saved_world(recipe)) {
        throw InputError({recipe}, "this is a saved world, not a recipe",
                         "give a .toml file or a preset; to copy a world, use `karst backup`");
    }
    Recipe made = load_recipe(recipe, seed);
    WorldFile::create(path, made.source);
    return made;
}

void back_up_world(const Path& path, const Path& copy) {
    check_new_world_name(copy);
    WorldFile file(path, Access::read, generator_version);
    using std::filesystem::perms;
    const bool is_private =
        (std::filesystem::status(path).permissions() & perms::others_read) == perms::none;
    file.copy_to(copy, is_private ? Readers::owner : Readers::anyone);
}

}  // namespace karst
