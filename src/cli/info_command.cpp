#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/flags.hpp"
#include "cli/terminal.hpp"
#include "core/line_reader.hpp"
#include "desktop/settings.hpp"
#include "formats/png.hpp"
#include "game/console.hpp"

namespace karst {
namespace {

using Json = nlohmann::ordered_json;

Json describe_recipe(const char* type, const Recipe& recipe) {
    Json json = {{"type", type},
                 {"recipe", recipe.source.name},
                 {"seed", recipe.source.seed},
                 {"generator_version", recipe.source.generator_version},
                 {"goal", recipe.hoards.empty() ? Json() : Json(recipe.goal)},
                 {"materials", Json::array()},
                 {"assets", Json::array()}};
    for (const MaterialInfo& material : recipe.materials)
        json["materials"].push_back(material.name);
    for (const auto& asset : recipe.source.assets) json["assets"].push_back(asset.first);
    return json;
}

Json describe_world(const Options& options) {
    const WorldFile file(options.world, Access::read, generator_version);
    check_seed(options, file.source());
    Json json = describe_recipe("world", compile_recipe(file.source()));
    json["format_version"] = world_format_version;
    json["edited_chunks"] = file.chunk_positions().size();
    json["found"] = file.finds().size();
    const auto player = file.player();
    json["player"] = player ? Json{player->feet.x, player->feet.y, player->feet.z} : Json();
    return json;
}

Json describe_script(const std::string& path) {
    LineReader lines(File::open(path), path);
    int commands = 0;
    while (const auto line = lines.next())
        commands += Console::is_command(*line, lines.where()) ? 1 : 0;
    return {{"type", "script"}, {"commands", commands}};
}

Json describe(const Options& options) {
    const std::string& name = options.world;
    const std::string extension = lower_case(Path(name).extension().string());
    if (Invite::looks_like_one(name))
        return {{"type", "invite"}, {"address", Invite::parse(name).address.text()}};
    if (names_saved_world(name)) return describe_world(options);
    if (Path(name).filename() == "settings.toml" && std::filesystem::exists(name)) {
        const Settings settings = load_settings(name);
        return {{"type", "settings"},
                {"view", settings.view},
                {"fov", settings.fov},
                {"sensitivity", settings.sensitivity}};
    }
    if (extension == ".toml" || is_preset(name) || !std::filesystem::exists(name))
        return describe_recipe("recipe", load_recipe(name, seed_of(options)));
    if (extension != ".png" && !is_png(File::open(name).read_some(8))) return describe_script(name);
    const Image image = decode_png(read_file(name, std::size_t{256} << 20), 8192, name, {name});
    return {{"type", "image"}, {"width", image.width}, {"height", image.height}};
}

}  // namespace

void info_command(const Options& options) {
    const Json json = describe(options);
    // A file's name need not be UTF-8.
    const auto text = [](const Json& value) {
        return value.dump(-1, ' ', false, Json::error_handler_t::replace);
    };
    if (options.json) return print_result(text(json));
    for (const auto& item : json.items())
        print_result(fmt::format("{}: {}", item.key(), text(item.value())));
}

}  // namespace karst
