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
    try {
        folder_ = data_folder("worlds");
        refresh();
    } catch (const Error& error) {
        listing_.problem = error.what();
    }
}

WorldsPage::~WorldsPage() {
    if (working_.valid()) play_session_.jobs().wait(working_);
}

void WorldsPage::attempt(std::function<std::optional<Path>()> work) {
    if (working_.valid()) return;
    const auto job = [&session = play_session_, folder = folder_, own = std::move(work)] {
        Listing listing;
        try {
            if (const std::optional<Path> path = own()) {
                listing.chosen = *path;
                listing.opened = session.open(*path, session.jobs());
            }
        } catch (const Error& error) {
            listing.problem = error.what();
        }
        listing.worlds = list_worlds(folder);
        listing.deleted = list_worlds(bin_of(folder));
        return listing;
    };
    working_ = tasks_.start("list of worlds", Priority::urgent, job);
}

void WorldsPage::advance() {
    if (!is_ready(working_)) return;
    listing_ = working_.get();
    if (listing_.opened) play_session_.make_home({listing_.chosen}, std::move(listing_.opened));
    shows_deleted_ = shows_deleted_ && !listing_.deleted.empty();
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
    attempt([folder = folder_, preset = std::string(presets[preset_]),
             text = printable(seed_.data(), SIZE_MAX), name = printable(name_.data(), SIZE_MAX)] {
        const std::optional<std::int64_t> seed =
            text.empty() ? std::int64_t{std::random_device()() % 1'000'000} : parse_seed(text);
        if (!seed)
            throw InputError({}, "the seed " + in_quotes(text) + " is no whole number of 64 bits",
                             "give one such as 42, or none");
        const Path path =
            unused_world_path(folder, name.empty() ? fmt::format("{} {}", preset, *seed) : name);
        (void)create_world(path.string(), preset, seed);
        forget_invite_keys(path);
        return std::optional(path);
    });
}

void WorldsPage::copy(const ListedWorld& world, bool is_open) {
    World& played = play_session_.world();
    std::function<void()> save = [] {};
    if (Server* server = play_session_.server(); is_open && server != nullptr) {
        save = [server] { server->save(); };
    } else if (is_open) {
        save = [&played, saved = played.authority().save()] { played.authority().wait(saved); };
    }
    change([save, folder = folder_, world] {
        save();
        back_up_world(world.path, unused_world_path(folder, world.name() + " copy"));
    });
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
            change([path = std::exchange(renaming_, {}),
                    name = printable(new_name_.data(), SIZE_MAX)] { rename_world(path, name); });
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
            change([folder = folder_, world] {
                move_world(world.path, unused_world_path(folder, world.name()));
            });
    } else {
        is_chosen |= button("Play");
        if (button("Copy")) copy(world, is_open);
        if (!is_open && button("Rename")) {
            renaming_ = renaming_ == world.path ? Path() : world.path;
            new_name_ = {};
            printable(world.name(), new_name_.size() - 1)
                .copy(new_name_.data(), new_name_.size() - 1);
        }
        if (!is_open && button("Delete"))
            change([folder = folder_, world] {
                move_world(world.path, unused_world_path(bin_of(folder), world.name()));
            });
    }
    ImGui::NewLine();
    ImGui::EndGroup();
    ImGui::PopID();
    if (is_chosen && !is_open) attempt([world] { return world.path; });
    return is_chosen && is_open;
}

bool WorldsPage::draw(Panels& panels) {
    begin_page("worlds", {42, 35});
    bool stays = !ImGui::Button("Back to the game");
    if (!listing_.deleted.empty()) {
        ImGui::SameLine();
        if (choice_button(
                fmt::format("Deleted worlds ({})###deleted", listing_.deleted.size()).c_str(),
                shows_deleted_)) {
            shows_deleted_ = !shows_deleted_;
            is_painted_ = false;
        }
    }
    const std::span<const ListedWorld> all = shows_deleted_ ? listing_.deleted : listing_.worlds;
    const std::size_t pages =
        std::max<std::size_t>((all.size() + worlds_a_page - 1) / worlds_a_page, 1);
    page_ %= pages;
    if (pages > 1) ImGui::SameLine();
    if (pages > 1 && ImGui::Button(fmt::format("Page {} of {}###page", page_ + 1, pages).c_str())) {
        page_ = (page_ + 1) % pages;
        is_painted_ = false;
    }
    ImGui::Separator();
    ImGui::BeginDisabled(working_.valid());
    draw_new_world();
    ImGui::PushTextWrapPos();
    if (!listing_.problem.empty())
        ImGui::TextColored({1, 0.55F, 0.5F, 1}, "%s", listing_.problem.c_str());
    ImGui::PopTextWrapPos();
    ImGui::Separator();

    const auto rest = all.subspan(page_ * worlds_a_page),
               shown = rest.first(std::min(rest.size(), worlds_a_page));
    if (!std::exchange(is_painted_, true)) paint_pictures(panels, shown);
    ImGui::BeginChild("list");
    for (int slot = 0; const ListedWorld& world : shown)
        stays = !draw_row(world, slot++, panels) && stays;
    ImGui::EndChild();
    ImGui::EndDisabled();
    ImGui::End();
    return stays;
}

}  // namespace karst
