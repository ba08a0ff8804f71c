#pragma once
#include "core/checkpoint.hpp"
#include "recipe/recipe.hpp"

namespace karst {

/// Compiles one text after another in place of a world's recipe, as an editor does that has no
/// disk. For one thread at a time.
///
/// The world's files may be the only copies, so a draft keeps even those that its text does not
/// name. What has been decoded for the world or for the last text is shared.
class RecipeDrafts {
public:
    /// Unless it `may_decode`, it leaves the files that are slow to decode to another engine.
    explicit RecipeDrafts(bool may_decode) : may_decode_(may_decode) {}

    /// Throws InputError, or `Undecoded`. The world keeps its seed until the text's is changed.
    [[nodiscard]] Recipe compile(const Recipe& current, std::string text);

    /// Whether the last text that compiled names any file.
    [[nodiscard]] bool needs_files() const { return needs_files_; }

    /// After `Undecoded`, `decode_for_drafts` needs these two. The files last as long as this.
    [[nodiscard]] const Assets& files() const { return files_; }
    [[nodiscard]] const std::vector<std::string>& known() const { return known_; }
    /// Takes what that has written, with checkpoints.
    void take_decoded(const Path& path, const Unfinished& unfinished = {});

private:
    void keep_files_in(Assets& assets) const;

    bool may_decode_, needs_files_ = false;
    Assets files_;
    DecodedFiles decoded_;
    std::vector<std::string> known_;
};

/// For the other engine. Throws the text's InputError.
void decode_for_drafts(std::string text, std::int64_t seed, Assets files,
                       std::span<const std::string> known, const Path& path);

}  // namespace karst
