#include "recipe/catalog.hpp"

#include "core/embedded.hpp"
#include "core/text.hpp"
#include "formats/toml_reader.hpp"
#include "recipe/recipe_looks.hpp"

namespace karst {

std::span<const EmbeddedFile> embedded_catalog();

std::string_view catalog_text() { return embedded_catalog()[0].bytes; }

const std::vector<MaterialInfo>& catalog() {
    // Never destroyed, as a caller's static world may be at work until the very end.
    static const auto& all = *new std::vector<MaterialInfo>(read_material_list(
        TomlFile(catalog_text(), "the catalog").root().require("materials", ""), refuse_picture));
    return all;
}

std::vector<MaterialText> lacking_for(std::string_view name, const MaterialTable& materials,
                                      const Location& where) {
    if (materials.find(name)) return {};
    const std::string plain = lower_case(split_states(name).first);
    if (const auto found = std::ranges::find(catalog(), plain, &MaterialInfo::name);
        found != catalog().end() && !materials.find(plain)) {
        MaterialTable alone;
        alone.add(*found);
        (void)alone.require(name, where);
        return {text_of(*found)};
    }
    if (materials.find(plain) || plain.find('[') != std::string::npos) {
        (void)materials.require(name, where);
        return {};
    }
    std::vector<std::string_view> names = {"air"};
    for (const MaterialInfo* info : materials_on_offer(materials))
        names.push_back(info->plain_name());
    throw InputError(where, "unknown material " + in_quotes(split_states(name).first),
                     suggest(plain, names) + ", or define it under [materials] in the recipe");
}

std::vector<const MaterialInfo*> materials_on_offer(const MaterialTable& materials) {
    std::vector<const MaterialInfo*> own, rest;
    for (const MaterialInfo& info : materials) {
        if (info.variant == 0 && info.shape != Shape::empty && info.group.empty())
            own.push_back(&info);
    }
    // One that came from the catalog keeps its place there, so the palette never shuffles.
    for (const MaterialInfo& info : catalog()) {
        const std::optional<Material> had = materials.find(info.name);
        if (!had) rest.push_back(&info);
        if (had && !materials[*had].group.empty()) rest.push_back(&materials[*had]);
    }
    for (const MaterialInfo& info : materials) {
        if (info.variant == 0 && !info.group.empty() && std::ranges::count(rest, &info) == 0)
            own.push_back(&info);
    }
    own.insert(own.end(), rest.begin(), rest.end());
    return own;
}

}  // namespace karst
