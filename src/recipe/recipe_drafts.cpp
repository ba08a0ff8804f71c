#include "recipe/recipe_drafts.hpp"

#include "recipe/decoded_file.hpp"

namespace karst {

Recipe RecipeDrafts::compile(const Recipe& current, std::string text) {
    files_.insert(current.source.assets.begin(), current.source.assets.end());
    KnownFiles known{files_, decoded_, may_decode_};
    known.decoded.insert(current.decoded.begin(), current.decoded.end());
    known_.clear();
    for (const auto& entry : known.decoded) known_.push_back(entry.first);
    Recipe recipe = revise_recipe(std::move(text), known, [&](std::int64_t own) {
        return own == current.own_seed ? current.source.seed : own;
    });
    decoded_ = recipe.decoded;
    return recipe;
}

void RecipeDrafts::take_decoded(const Path& path, const Unfinished& unfinished) {
    decoded_.merge(unpack_decoded(path, unfinished));
}

void decode_for_drafts(std::string text, std::int64_t seed, Assets files,
                       std::span<const std::string> known, const Path& path) {
    DecodedFiles decoded = revise_recipe(std::move(text), {std::move(files)}, [=](std::int64_t) {
                               return seed;
                           }).decoded;
    for (const std::string& key : known) decoded.erase(key);
    pack_decoded(decoded, path);
}

}  // namespace karst
