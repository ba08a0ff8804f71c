#include "world/rescue.hpp"

#include <fmt/core.h>

#include "world/world_copy.hpp"

namespace karst {
namespace {

Path unused_name(const Path& folder, const Path& original) {
    const std::string stem = original.stem().string().substr(0, 200) + "-rescued";
    Path path = folder / (stem + ".karst");
    for (int number = 2; std::filesystem::exists(path); ++number)
        path = folder / fmt::format("{}-{}.karst", stem, number);
    return path;
}

std::string left_out(std::size_t chunks) {
    return fmt::format("{} of the chunks that were saved before could not be read", chunks);
}

}  // namespace

bool save_or_rescue(World& world) {
    try {
        return world.save();
    } catch (const Error& failure) {
        const bool has_changed =
            world.chunks().revision() != 0 || world.saver().has_unwritten_recipe();
        if (!world.path() || !has_changed) throw;
        const std::array<std::function<Path()>, 3> folders = {
            [&] { return world.path()->parent_path(); }, [] { return data_folder("worlds"); },
            [] { return std::filesystem::temp_directory_path(); }};
        for (const auto& folder : folders) {
            Path path;
            std::size_t unread = 0;
            try {
                path = unused_name(folder(), *world.path());
                unread = save_as(world, path, Readers::owner);
            } catch (const std::runtime_error&) {
                continue;
            }
            throw Error(
                failure.where(),
                fmt::format("{}; the world is kept, with its edits, in {}{}", failure.cause(),
                            path.string(), unread == 0 ? "" : ", though " + left_out(unread)),
                "go on with that file");
        }
        throw Unsaved(failure.where(),
                      failure.cause() +
                          "; the latest edits are not saved, and no new file can be made for them",
                      failure.remedy());
    }
}

Warning nothing_saved(const Location& where) {
    return {where, "nothing is saved, as this is a throw-away world",
            "keep it in a new file with the command `save NEW.karst`"};
}

void save_copy(World& world, const Path& path) {
    warn_of_unread(world, path, save_as(world, path));
}

void warn_of_unread(const World& world, const Path& path, std::size_t unread) {
    if (unread > 0)
        world.warnings().add({{path},
                              left_out(unread) + ", and have untouched terrain here",
                              "restore those from a backup"});
}

}  // namespace karst
