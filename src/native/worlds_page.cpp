#include "native/worlds_page.hpp"

#include <fmt/chrono.h>

#include <random>
#include "app/play_loop.hpp"
#include "core/text.hpp"
#include "formats/png.hpp"
#include "net/key_file.hpp"
#include "world/names.hpp"

namespace karst {
namespace {

constexpr std::size_t worlds_a_page = 5;
constexpr glm::ivec2 thumbnail(picture_extent.width, picture_extent.height);

std::string date_and_size(const ListedWorld& world) {
    const std::time_t time =
        std::chrono::system_clock::to_time_t(std::chrono::time_point_cast<std::chrono::seconds>(
            std::chrono::file_clock::to_sys(world.changed)));
    return fmt::format("{:%Y-%m-%d %H:%M}, {} kB", fmt::localtime(time),
                       (world.bytes + 999) / 1000);
}

}  // namespace

WorldsPage::WorldsPage(PlaySession& play_session) : play_session_(play_session) {
    const std::vector<std::string_view> presets = preset_names();
    preset_ = static_cast<std::size_t>(std::ranges::find(presets, "karst") - presets.begin()) %
              presets.size();
    attempt([&] { folder_ = data_folder("worlds"); });
}

void WorldsPage::attempt(const std::function<void()>& work) {
    problem_.clear();
    try {
        work();
    } catch (const Error& error) {
        problem_ = error.what();
    }
    worlds_ = list_worlds(folder_);
    deleted_ = list_worlds(bin_of(folder_));
    shows_deleted_ = shows_deleted_ && !deleted_.empty();
    is_painted_ = false;
}

void WorldsPage::draw_new_world() {
    const float unit = ImGui::GetFontSize();
    const std::vector<std::string_view> presets = preset_names();
    for (std::size_t i = 0; i < presets.size(); ++i) {
        if (i > 0) ImGui::SameLine();
        if (choice_button(std::string(presets[i]).c_str(), i == preset_)) preset_ = i;
    }
    ImGui::SetNextItemWidth(unit * 14);
    bool is_asked = ImGui::InputTextWithHint("##name", "Name", name_.data(), name_.size(),
                                             ImGuiInputTextFlags_EnterReturnsTrue);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(unit * 12);
    is_asked |= ImGui::InputTextWithHint("##seed", "Seed (or a random one)", seed_.data(),
                                         seed_.size(), ImGuiInputTextFlags_EnterReturnsTrue);
    ImGui::SameLine();
    if (!ImGui::Button("Make a new world", {-1, 0}) && !is_asked) return;
    asked_ = [this, preset = std::string(presets[preset_])] {
        const std::string text = printable(seed_.data(), SIZE_MAX),
                          name = printable(name_.data(), SIZE_MAX);
        const std::optional<std::int64_t> seed =
            text.empty() ? std::int64_t{std::random_device()() % 1'000'000} : parse_seed(text);
        if (!seed)
            throw InputError({}, "the seed " + in_quotes(text) + " is no whole number of 64 bits",
                             "give one such as 42, or none");
        const Path path =
            unused_world_path(folder_, name.empty() ? fmt::format("{} {}", preset, *seed) : name);
        (void)create_world(path.string(), preset, seed);
        forget_invite_keys(path);
        play_session_.open({path});
    };
}

void WorldsPage::paint_pictures(Panels& panels, std::span<const ListedWorld> shown) {
    for (int slot = 0; const ListedWorld& world : shown) {
        Image picture(thumbnail.x, thumbnail.y);
        std::ranges::fill(picture.pixels, Color{40, 48, 60});
        try {
            if (Image kept = decode_png(WorldFile::peek_record(world.path, picture_record),
                                        thumbnail.x, "", {});
                kept.width == thumbnail.x && kept.height == thumbnail.y)
                picture = std::move(kept);
        } catch (const InputError&) {
            std::ranges::fill(picture.pixels, Color{32, 38, 48});  // It has never been played.
        }
        panels.paint(picture, {0, slot++ * thumbnail.y});
    }
}

bool WorldsPage::draw_row(const ListedWorld& world, int slot, const Panels& panels) {
    const float unit = ImGui::GetFontSize();
    std::error_code ignored;
    const bool is_open =
        play_session_.home_path() &&
        std::filesystem::equivalent(*play_session_.home_path(), world.path, ignored);
    ImGui::PushID(slot);
    bool is_chosen =
        ImGui::InvisibleButton("picture", {unit * 7.5F, unit * 4.2F}) && !shows_deleted_;
    panels.draw_canvas(*ImGui::GetWindowDrawList(), {0, slot * thumbnail.y}, thumbnail,
                       ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    ImGui::SameLine();
    ImGui::BeginGroup();
    if (renaming_ == world.path) {
        if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(0)) ImGui::SetKeyboardFocusHere();
        if (ImGui::InputText("##rename", new_name_.data(), new_name_.size(),
                             ImGuiInputTextFlags_EnterReturnsTrue))
            asked_ = [this] {
                rename_world(std::exchange(renaming_, {}), printable(new_name_.data(), SIZE_MAX));
            };
    } else {
        show_text(printable(world.name(), 200) + (is_open ? " (open now)" : ""));
        ImGui::TextDisabled("%s", date_and_size(world).c_str());
    }
    const auto button = [&](const char* label) {
        const bool is_pressed = ImGui::Button(label, {unit * 5.5F, 0});
        ImGui::SameLine();
        return is_pressed;
    };
    if (shows_deleted_) {
        if (button("Restore"))
            asked_ = [this, world] {
                move_world(world.path, unused_world_path(folder_, world.name()));
            };
    } else {
        is_chosen |= button("Play");
        if (button("Copy"))
            asked_ = [this, world, is_open] {
                if (is_open) play_session_.world().save();
                back_up_world(world.path, unused_world_path(folder_, world.name() + " copy"));
            };
        if (!is_open && button("Rename")) {
            renaming_ = renaming_ == world.path ? Path() : world.path;
            new_name_ = {};
            printable(world.name(), new_name_.size() - 1)
                .copy(new_name_.data(), new_name_.size() - 1);
        }
        if (!is_open && button("Delete"))
            asked_ = [this, world] {
                move_world(world.path, unused_world_path(bin_of(folder_), world.name()));
            };
    }
    ImGui::NewLine();
    ImGui::EndGroup();
    ImGui::PopID();
    if (is_chosen && !is_open) asked_ = [this, world] { play_session_.open({world.path}); };
    return is_chosen && is_open;
}

bool WorldsPage::draw(Panels& panels) {
    begin_page("worlds", {42, 35});
    bool stays = !ImGui::Button("Back to the game");
    if (!deleted_.empty()) {
        ImGui::SameLine();
        if (choice_button(fmt::format("Deleted worlds ({})###deleted", deleted_.size()).c_str(),
                          shows_deleted_))
            asked_ = [this] { shows_deleted_ = !shows_deleted_; };
    }
    const std::span<const ListedWorld> all = shows_deleted_ ? deleted_ : worlds_;
    const std::size_t pages =
        std::max<std::size_t>((all.size() + worlds_a_page - 1) / worlds_a_page, 1);
    page_ %= pages;
    if (pages > 1) ImGui::SameLine();
    if (pages > 1 && ImGui::Button(fmt::format("Page {} of {}###page", page_ + 1, pages).c_str()))
        asked_ = [this] { ++page_; };
    ImGui::Separator();
    draw_new_world();
    ImGui::PushTextWrapPos();
    if (!problem_.empty()) ImGui::TextColored({1, 0.55F, 0.5F, 1}, "%s", problem_.c_str());
    ImGui::PopTextWrapPos();
    ImGui::Separator();

    const auto rest = all.subspan(page_ * worlds_a_page),
               shown = rest.first(std::min(rest.size(), worlds_a_page));
    if (!std::exchange(is_painted_, true)) paint_pictures(panels, shown);
    ImGui::BeginChild("list");
    for (int slot = 0; const ListedWorld& world : shown)
        stays = !draw_row(world, slot++, panels) && stays;
    ImGui::EndChild();
    ImGui::End();
    if (asked_) attempt(std::exchange(asked_, nullptr));
    return stays;
}

}  // namespace karst
