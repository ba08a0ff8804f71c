#include "native/world_list.hpp"

#include "core/text.hpp"
#include "net/key_file.hpp"
#include "recipe/recipe.hpp"
#include "store/world_file.hpp"

namespace karst {
namespace {

/// One that any system takes as a file's, and that leads to no other folder.
void check_world_name(const std::string& name) {
    constexpr std::size_t max_bytes = 160;
    if (name.empty() || name != printable(name, max_bytes) || name[0] == '.' ||
        name.back() == '.' || name.find_first_of("/\\:*?\"<>|") != std::string::npos)
        throw InputError(
            {}, in_quotes(name) + " cannot name a world",
            fmt::format(
                "use 1 to {} letters, with no dot at either end, and none of / \\ : * ? \" < > |",
                max_bytes));
}

}  // namespace

std::vector<ListedWorld> list_worlds(const Path& folder) {
    std::vector<ListedWorld> worlds;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        if (extension_of(entry.path()) == ".karst" && entry.is_regular_file(ignored))
            worlds.push_back(
                {entry.path(), entry.last_write_time(ignored), entry.file_size(ignored)});
    }
    std::ranges::sort(worlds, std::greater(),
                      [](const ListedWorld& one) { return std::tie(one.changed, one.path); });
    return worlds;
}

Path unused_world_path(const Path& folder, const std::string& name) {
    check_world_name(name);
    std::error_code ignored;
    Path path = folder / (name + ".karst");
    for (int number = 2; std::filesystem::exists(path, ignored); ++number)
        path = folder / fmt::format("{} {}.karst", name, number);
    return path;
}

void move_world(const Path& from, const Path& to) {
    std::error_code error;
    std::filesystem::create_directories(to.parent_path(), error);
    check_can_write(to, IfExists::refuse);
    try {
        // That proves it to be free, and folds its log into it.
        const WorldFile opened(from, Access::write, generator_version);
    } catch (const InputError&) {
        // One that is damaged or newer can be moved all the same, with its log.
        if (!std::filesystem::exists(from, error)) throw;
    }
    std::filesystem::rename(from, to, error);
    if (error)
        throw Error({from}, "the world cannot be moved: " + error.message(),
                    "check that its folder is writable");
    std::filesystem::rename(Path(from) += "-wal", Path(to) += "-wal", error);
    std::filesystem::rename(Path(from).replace_extension(".backups"),
                            Path(to).replace_extension(".backups"), error);
    forget_invite_keys(to);
}

void rename_world(const Path& path, const std::string& name) {
    check_world_name(name);
    const Path to = path.parent_path() / (name + ".karst");
    if (std::error_code ignored; to != path && std::filesystem::exists(to, ignored))
        throw InputError({}, "another world is named " + in_quotes(name), "choose another name");
    if (to != path) move_world(path, to);
}

}  // namespace karst
