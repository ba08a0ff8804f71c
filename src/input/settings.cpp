#include "input/settings.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "formats/toml_reader.hpp"

namespace karst {
namespace {

constexpr auto numbers = std::to_array<NumberSetting>(
    {{"sensitivity", &Settings::sensitivity, Settings::sensitivity_range},
     {"fov", &Settings::fov, Settings::fov_range},
     {"view", &Settings::view, Settings::view_range},
     {"memory", &Settings::memory, Settings::memory_range},
     {"volume", &Settings::volume, Settings::volume_range},
     {"vr_snap_angle", &Settings::vr_snap_angle, Settings::snap_angle_range},
     {"vr_turn_speed", &Settings::vr_turn_speed, Settings::turn_speed_range},
     {"vr_vignette", &Settings::vr_vignette, Settings::vignette_range},
     {"vr_lift", &Settings::vr_lift, Settings::lift_range}});

constexpr auto switches =
    std::to_array<SwitchSetting>({{"invert_y", &Settings::invert_y},
                                  {"full_screen", &Settings::full_screen},
                                  {"vsync", &Settings::vsync},
                                  {"hints", &Settings::hints},
                                  {"depth_of_field", &Settings::depth_of_field},
                                  {"light_shafts", &Settings::light_shafts},
                                  {"deep_clouds", &Settings::deep_clouds},
                                  {"contact_shadows", &Settings::contact_shadows},
                                  {"lamp_shadows", &Settings::lamp_shadows},
                                  {"reflections", &Settings::reflections},
                                  {"bloom", &Settings::bloom},
                                  {"shed_passes", &Settings::shed_passes},
                                  {"voice_activation", &Settings::voice_activation},
                                  {"vr_left_handed", &Settings::vr_left_handed},
                                  {"vr_move_by_hand", &Settings::vr_move_by_hand},
                                  {"vr_smooth_turn", &Settings::vr_smooth_turn},
                                  {"vr_seated", &Settings::vr_seated},
                                  {"vr_standalone", &Settings::vr_standalone},
                                  {"vr_adaptive", &Settings::vr_adaptive},
                                  {"vr_mirror", &Settings::vr_mirror}});

void read_bindings(const TomlValue& table, Bindings& bindings) {
    std::vector<std::string_view> actions;
    for (std::size_t i = 0; i < action_count; ++i)
        actions.push_back(name_of(static_cast<Action>(i)));
    table.allow_only(actions);
    for (std::size_t i = 0; i < action_count; ++i) {
        const auto list = table.find(actions[i]);
        if (!list) continue;
        bindings[i].clear();
        for (const TomlValue& item : list->items()) {
            const auto control = control_named(item.text());
            if (!control) {
                const std::vector<std::string> names = control_names();
                item.fail("unknown key or button " + in_quotes(item.text()),
                          suggest(item.text(), {names.begin(), names.end()}));
            }
            bindings[i].push_back(*control);
            // A file may be older than these actions, and have given their keys to others.
            for (const Action later : {Action::palette, Action::map, Action::copy, Action::paste,
                                       Action::fill, Action::replace, Action::hollow, Action::turn,
                                       Action::mirror, Action::talk, Action::photo_mode}) {
                if (!table.find(name_of(later)))
                    std::erase(bindings[static_cast<std::size_t>(later)], *control);
            }
        }
    }
}

constexpr std::string_view heading =
    "# Karst rewrites this file when a setting changes in the game. Defaults are comments.";

/// The key that a line sets, or that it shows the default of.
std::string_view key_on(std::string_view line) {
    const std::vector<std::string_view> words = split(line.substr(0, line.find('=')), " \t#\"");
    return words.size() == 1 && line.find('=') != std::string_view::npos ? words[0] : "";
}

/// Puts each of the old file's comments above the line of the key that it was written by.
std::string with_comments(const std::string& fresh, const std::string& old) {
    std::map<std::string_view, std::string> above;
    for (const std::string_view line : split(fresh, "\n")) above[key_on(line)];
    std::string waiting;
    for (const std::string_view line : split(old, "\n")) {
        const std::string_view key = key_on(line);
        const bool is_setting = !key.empty() && above.contains(key);
        // A default is a comment from its start, and only what follows its value is the user's.
        const std::size_t start = comment_start(line, is_setting ? line.find('=') : 0);
        if (start != std::string_view::npos && line != heading)
            (waiting += line.substr(start)) += '\n';
        if (is_setting) above[key] += std::exchange(waiting, {});
    }
    std::string text;
    for (const std::string_view line : split(fresh, "\n"))
        text +=
            fmt::format("{}{}{}\n", line.starts_with('[') ? "\n" : "", above[key_on(line)], line);
    return text + waiting;
}

}  // namespace

std::span<const NumberSetting> number_settings() { return numbers; }
std::span<const SwitchSetting> switch_settings() { return switches; }

Settings load_settings(const Path& path) {
    Settings settings;
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) return settings;
    const TomlFile file(read_file(path, 1 << 20), path.string());
    const TomlValue root = file.root();
    std::vector<std::string_view> keys = {"msaa", "name", "address", "bindings"};
    for (const auto& [key, member, range] : numbers) {
        keys.push_back(key);
        if (const auto value = root.find(key))
            settings.*member = value->number(range.low, range.high);
    }
    for (const auto& [key, member] : switches) {
        keys.push_back(key);
        if (const auto value = root.find(key)) settings.*member = value->boolean();
    }
    root.allow_only(keys);
    if (const auto msaa = root.find("msaa")) settings.msaa = msaa->integer(1, 8);
    if (const auto name = root.find("name")) settings.name = name->text();
    if (const auto address = root.find("address")) settings.address = address->text();
    if (const auto bindings = root.find("bindings")) read_bindings(*bindings, settings.bindings);
    return settings;
}

void save_settings(const Path& path, const Settings& settings) {
    std::string text = fmt::format("{}\n", heading);
    // So a default that a later Karst changes reaches those who never chose otherwise.
    const auto add = [&](std::string_view key, const auto& value, bool is_default) {
        text += fmt::format("{}{} = {}\n", is_default ? "# " : "", key, value);
    };
    const Settings usual;
    for (const auto& [key, member, range] : numbers)
        add(key, settings.*member, settings.*member == usual.*member);
    for (const auto& [key, member] : switches)
        add(key, settings.*member, settings.*member == usual.*member);
    add("name", toml_string(settings.name), settings.name == usual.name);
    add("address", toml_string(settings.address), settings.address == usual.address);
    add("msaa", settings.msaa, settings.msaa == usual.msaa);
    text += "\n[bindings]\n";
    for (std::size_t i = 0; i < action_count; ++i) {
        std::vector<std::string> names;
        for (const Control control : settings.bindings[i])
            names.push_back(toml_string(name_of(control)));
        // A default that shares a key with another action may not be read back unless it is
        // written.
        const bool shares_a_key = std::ranges::any_of(settings.bindings[i], [&](Control control) {
            return std::ranges::count_if(settings.bindings, [&](const std::vector<Control>& other) {
                       return std::ranges::count(other, control) > 0;
                   }) > 1;
        });
        add(name_of(static_cast<Action>(i)), fmt::format("[{}]", fmt::join(names, ", ")),
            settings.bindings[i] == usual.bindings[i] && !shares_a_key);
    }
    std::error_code absent;
    write_file(path, with_comments(text, std::filesystem::exists(path, absent)
                                             ? clean_text(read_file(path, 1 << 20))
                                             : ""));
}

}  // namespace karst
