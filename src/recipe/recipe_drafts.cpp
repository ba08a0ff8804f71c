#include "recipe/recipe_drafts.hpp"

#include "recipe/decoded_file.hpp"

namespace karst {

Recipe RecipeDrafts::compile(const Recipe& current, std::string text) {
    const auto is_file = [](const auto& asset) {
        return !is_preset(asset.first) && asset.first != kept_blocks_name;
    };
    std::ranges::copy_if(current.source.assets, std::inserter(files_, files_.end()), is_file);
    KnownFiles known{files_, decoded_, may_decode_};
    known.decoded.insert(current.decoded.begin(), current.decoded.end());
    const auto choose_seed = [&](std::int64_t own) {
        return own == current.own_seed ? current.source.seed : own;
    };
    try {
        Recipe recipe = revise_recipe(std::move(text), known, choose_seed);
        decoded_ = recipe.decoded;
        needs_files_ = std::ranges::any_of(recipe.source.assets, is_file);
        keep_files_in(recipe.source.assets);
        return recipe;
    } catch (const Undecoded&) {
        // There may be no room for a third heightmap, beside the world's and the next.
        decoded_.clear();
        known_.clear();
        for (const auto& entry : current.decoded) known_.push_back(entry.first);
        throw;
    }
}

void RecipeDrafts::keep_files_in(Assets& assets) const {
    for (const auto& file : files_) {
        // A text may spell its path in another way.
        const auto is_same = [&](const auto& asset) {
            return asset.second.view().data() == file.second.view().data();
        };
        if (std::ranges::none_of(assets, is_same)) assets.insert(file);
    }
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
