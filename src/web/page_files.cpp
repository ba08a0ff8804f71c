#include "web/page_files.hpp"

#include "core/text.hpp"
#include "exchange/import.hpp"
#include "formats/exact_model.hpp"
#include "game/arguments.hpp"
#include "recipe/recipe_tables.hpp"

namespace karst {
namespace {

std::optional<std::int64_t> seed_in(const nlohmann::json& given) {
    const std::string text = given.value("seed", "");
    if (text.empty()) return std::nullopt;
    if (const std::optional<std::int64_t> seed = parse_seed(text)) return seed;
    throw InputError({}, "the seed " + in_quotes(text) + " is no whole number of 64 bits",
                     "give one such as 42, or none");
}

ImportOptions import_options_in(const nlohmann::json& given) {
    ImportOptions options{.file = given.at("file"), .output = given.at("path").get<std::string>()};
    if (const std::string name = given.at("encoding"); !name.empty())
        options.layout.encoding = encoding_named(name, {});
    if (const std::string metres = given.at("spacing"); !metres.empty())
        options.spacing = read_flag("the spacing", metres, "METRES", [](Arguments& args) {
            return args.number(min_spacing_metres, max_spacing_metres);
        });
    if (const std::string size = given.at("size"); !size.empty())
        std::tie(options.layout.width, options.layout.depth) =
            read_flag("the size", size, "WxH", [](Arguments& args) {
                return std::pair{args.integer(1, Heightmap::max_side),
                                 args.integer(1, Heightmap::max_side)};
            });
    return options;
}

}  // namespace

Recipe recipe_in(const nlohmann::json& given) {
    if (given.contains("recipe"))
        return read_recipe_in_memory("recipe", given.at("recipe"), {}, seed_in(given));
    const std::string preset = given.at("preset");
    if (!is_preset(preset))
        throw InputError({}, "there is no preset " + in_quotes(preset),
                         suggest(preset, preset_names()));
    return load_recipe(preset, seed_in(given));
}

nlohmann::json decoding_request(const RecipeDrafts& drafts, const Undecoded& lack) {
    nlohmann::json files = nlohmann::json::array();
    for (const auto& [name, bytes] : drafts.files())
        files.push_back({{"name", name},
                         {"address", reinterpret_cast<std::uintptr_t>(bytes.view().data())},
                         {"size", bytes.view().size()}});
    return {{"files", files}, {"known", drafts.known()}, {"seed", std::to_string(lack.seed)}};
}

std::optional<nlohmann::json> call_for_files(const std::string& name, const nlohmann::json& given) {
    const auto path = [&](const char* key) { return given.at(key).get<std::string>(); };
    if (name == "import") {
        ThreadPool here{ThreadPool::Cooperative{}};
        return nlohmann::json(import_file(import_options_in(given), here));
    }
    if (name == "create") {
        WorldFile::create(path("path"), recipe_in(given).source);
    } else if (name == "verify") {
        (void)compile_recipe(WorldFile(path("path"), Access::read, generator_version).source());
    } else if (name == "decodeFiles") {
        Assets files;
        for (const nlohmann::json& file : given.at("files"))
            files[file.at("name")] =
                FileBytes(read_file(file.at("path").get<std::string>(), max_import_bytes));
        decode_for_drafts(given.at("text"), seed_in(given).value(), std::move(files),
                          given.at("known").get<std::vector<std::string>>(), path("path"));
    } else if (name == "saveModel") {
        ThreadPool here{ThreadPool::Cooperative{}};
        const std::string bytes = read_file(path("file"), max_import_bytes);
        ByteReader in(bytes, "the clipboard", std::endian::little);
        save_model(read_exact_model(in), path("path"), here);
    } else {
        return std::nullopt;
    }
    return nlohmann::json();
}

}  // namespace karst
