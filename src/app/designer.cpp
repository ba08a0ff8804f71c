#include "app/designer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace karst {

Designer::Designer(std::string origin, std::optional<std::int64_t> seed, const WorldSource& current)
    : origin_(std::move(origin)),
      seed_(seed),
      text_(current.recipe),
      knobs_(find_knobs(text_, origin_)) {
    settled_ = {.name = origin_, .generator_version = current.generator_version};
    if (const auto table = current.assets.find(kept_blocks_name); table != current.assets.end())
        settled_.assets.insert(*table);
    for (const auto& asset : current.assets)
        files_.push_back(Path(origin_).parent_path() / asset.first);
    // A preset's world keeps the knobs as they were left, and may be of an older text altogether.
    if (is_preset(origin_) && with_knobs(recipe_text(origin_), origin_, knobs_) == text_)
        text_ = recipe_text(origin_);
    written_ = find_knobs(text_, origin_);
}

std::string Designer::stamp() const {
    if (is_preset(origin_)) return "";
    std::vector<Path> files = files_;
    files.emplace_back(origin_);
    std::string stamp;
    for (const Path& file : files) {
        std::error_code ignored;
        stamp += fmt::format(
            "{} {};", std::filesystem::last_write_time(file, ignored).time_since_epoch().count(),
            std::filesystem::file_size(file, ignored));
    }
    return stamp;
}

void Designer::poll(const std::function<Reply(std::function<Recipe()>)>& use) {
    if (is_busy()) return finish_reading();
    // A file is read only once it has held still from one poll to the next, as editors save in
    // steps.
    const std::string now = stamp();
    const bool saved =
        std::exchange(seen_stamp_, now) == now && std::exchange(read_stamp_, now) != now;
    if (!std::exchange(turned_, false) && !saved) return;
    reading_ = std::make_shared<Reading>();
    taken_ = use([saved, reading = reading_, origin = origin_, seed = seed_, settled = settled_,
                  old_text = text_, knobs = knobs_] {
        const std::string& text = reading->text = saved ? recipe_text(origin) : old_text;
        WorldSource source = settled;
        source.recipe =
            with_knobs(text, origin, text == old_text ? knobs : find_knobs(text, origin));
        Recipe recipe = read_recipe(std::move(source), Path(origin).parent_path(), seed);
        reading->files = recipe.files;
        return recipe;
    });
    finish_reading();
}

void Designer::finish_reading() {
    try {
        if (!taken_()) return;
        written_ = find_knobs(reading_->text, origin_);
        // With the same text, the knobs stay as they have been turned meanwhile.
        if (std::exchange(text_, reading_->text) != reading_->text) knobs_ = written_;
        problem_.clear();
    } catch (const Error& error) {
        problem_ = error.what();
    }
    files_ = reading_->files.value_or(files_);
    taken_ = nullptr;
}

double Designer::written_value(std::size_t knob) const {
    const auto found = std::ranges::find(written_, knobs_[knob].name, &Knob::name);
    return found != written_.end() ? found->value : knobs_[knob].value;
}

void Designer::turn(std::size_t knob, double value) {
    knobs_[knob].value = value;
    turned_ = true;
}

void Designer::reset() {
    knobs_ = written_;
    turned_ = true;
}

Path Designer::write_back() {
    const std::string text = with_knobs(text_, origin_, knobs_);
    if (is_preset(origin_)) {
        const auto numbered = [&](int n) {
            return data_folder("recipes") / fmt::format("{}-{}.toml", origin_, n);
        };
        int n = 1;
        while (std::filesystem::exists(numbered(n))) ++n;
        write_file(numbered(n), text, IfExists::refuse);
        return numbered(n);
    }
    if (recipe_text(origin_) != text_) {
        throw InputError({origin_}, "the file has changes that the world has not taken up",
                         "mend and save it, then set the sliders again");
    }
    write_file(origin_, text);
    return origin_;
}

}  // namespace karst
