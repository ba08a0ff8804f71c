#include "world/outputs.hpp"

namespace karst {

OutputGuard::OutputGuard(const World& world) : inputs_(world.recipe().files) {
    if (!world.path()) return;
    for (const char* suffix : {"", "-wal", "-shm"})
        inputs_.emplace_back(world.path()->string() + suffix);
}

bool OutputGuard::is_input(const Path& path) const {
    return std::ranges::any_of(inputs_, [&](const Path& input) {
        std::error_code ignored;
        return std::filesystem::equivalent(path, input, ignored);
    });
}

void OutputGuard::check(const Path& path) const {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return;
    const std::string remedy = "give -o another name; nothing has been changed";
    if (is_input(path))
        throw InputError(
            {path}, "the world is read from this file, and the output would replace it", remedy);
    if (std::filesystem::file_size(path, ignored) == 0) return;
    if (WorldFile::has_signature(path))
        throw InputError(
            {path}, "this is a saved world or another database, and the output would replace it",
            remedy);
    if (const Path target = std::filesystem::canonical(path, ignored);
        extension_of(target) != extension_of(path))
        throw InputError(
            {path}, "this is a link to " + target.string() + ", and the output would replace that",
            remedy);
}

}  // namespace karst
