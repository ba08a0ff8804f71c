#include "game/sentences.hpp"

#include <fmt/ranges.h>

#include "core/text.hpp"
#include "game/commands.hpp"
#include "recipe/catalog.hpp"
#include "world/locate.hpp"

namespace karst {
namespace {

using Answered = commands::Json;

std::string text_in(const Answered& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string place_in_words(const Answered& point) {
    std::vector<double> parts;
    for (const double part : point) parts.push_back(std::round(part * 10) / 10 + 0.0);
    return fmt::format("{:.12g}", fmt::join(parts, " "));
}

std::string blocks_in_words(std::int64_t count) {
    return count == 1 ? "1 block" : fmt::format("{} blocks", count);
}

std::string listed(const Answered& items,
                   const std::function<std::string(const std::string&, const Answered&)>& one) {
    std::vector<std::string> parts;
    for (const auto& item : items.items()) parts.push_back(one(item.key(), item.value()));
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string counts_in_words(const Answered& counts) {
    return listed(counts, [](const std::string& name, const Answered& count) {
        return count.dump() + " " + name;
    });
}

std::string change_in_words(const std::string& command, const Answered& answer) {
    const std::int64_t count = answer["changed"];
    std::string text =
        command == "use" ? (count > 0 ? "Done." : "Nothing there opens.")
        : command == "undo" || command == "redo"
            ? (count > 0 ? fmt::format("{} a change to {}.", command == "undo" ? "Undid" : "Redid",
                                       blocks_in_words(count))
                         : "Nothing to " + command + ".")
        : count > 0 ? fmt::format("Changed {}.", blocks_in_words(count))
                    : "Nothing changed.";
    if (answer.contains("unknown"))
        text += " Blocks that Karst does not know are plain cubes: " +
                counts_in_words(answer["unknown"]) + ".";
    if (answer.contains("warning")) text += " Mind that " + text_in(answer["warning"]) + ".";
    return text;
}

std::string voxel_in_words(const Answered& answer) {
    std::string text = "That is " + text_in(answer["material"]);
    if (answer.contains("state"))
        text += " (" +
                listed(answer["state"],
                       [](const std::string& name, const Answered& value) {
                           return name + "=" + text_in(value);
                       }) +
                ")";
    return text + (answer["stain"].is_null() ? "." : ", stained " + text_in(answer["stain"]) + ".");
}

std::string ground_in_words(const Answered& answer) {
    if (answer["height"].is_null()) return "There is no ground there.";
    return fmt::format(
        "The ground there is {} at height {:.1f}{}{}.", text_in(answer["material"]),
        answer["height"].get<double>(),
        answer["water"].is_null() ? "" : ", under liquid up to " + text_in(answer["water"]),
        answer["biome"].is_null() ? "" : ", in the " + text_in(answer["biome"]));
}

std::string places_in_words(const Answered& list, const char* none) {
    return list.empty() ? none : listed(list, [](const std::string&, const Answered& one) {
                                     return text_in(one["name"]) + " is at " +
                                            place_in_words(one["position"]);
                                 }) + ".";
}

std::vector<std::string> state_choices(const MaterialInfo& info, const std::string& word) {
    const std::size_t start = word.find_last_of("[,") + 1;
    std::vector<std::string> choices;
    for (const auto& [name, values] : info.block->design().states) {
        if (word.find('=', start) == std::string::npos)
            choices.push_back(word.substr(0, start) + name + "=");
        for (const std::string& value :
             word.find('=', start) != std::string::npos ? values : std::vector<std::string>())
            choices.push_back(fmt::format("{}{}={}", word.substr(0, start), name, value));
    }
    return choices;
}

/// What may stand after those words. `word` is what has been typed of it.
std::vector<std::string> choices_after(const std::vector<std::string_view>& before,
                                       const std::string& word, World& world) {
    std::vector<std::string> choices;
    std::string wanted;
    const std::string usage = Console::usage(),
                      command = before.empty() ? "" : lower_case(before[0]);
    for (const std::string_view row : split(usage, "\n")) {
        const std::vector<std::string_view> parts = split(row, " ");
        if (before.empty()) choices.emplace_back(parts[0]);
        if (parts[0] == command && before.size() < parts.size()) wanted = parts[before.size()];
    }
    if (wanted == "MATERIAL" || wanted == "FROM" || wanted == "TO") {
        choices = {"air"};
        for (const MaterialInfo* info : materials_on_offer(world.materials())) {
            choices.emplace_back(info->plain_name());
            if (info->block && word.starts_with(choices.back() + "["))
                return state_choices(*info, word);
        }
    }
    if (command == "paste" && before.size() >= 5) choices = {"turn", "mirror"};
    if (command == "paste" && wanted == "FILE") {
        choices = {"clipboard"};
        for (const auto& entry : world.recipe().prefabs) choices.push_back(entry.first);
    }
    if (command == "locate" && wanted == "NAME") {
        for (const std::string_view name : locatable_names(world.recipe()))
            choices.emplace_back(name);
    }
    if (wanted == "NAME" && (command == "go" || command == "unmark")) {
        for (const auto& entry : world.simulation().waypoints().all())
            choices.push_back(entry.second.name);
    }
    return choices;
}

}  // namespace

std::string sentence_for(std::string_view line, const std::string& answer) {
    const std::string command = lower_case(split(line, " \t\v\f").at(0));
    const Answered a = Answered::parse(answer);
    if (command == "count") return "The box holds " + counts_in_words(a) + ".";
    if (a.contains("changed")) return change_in_words(command, a);
    if (a.contains("grounded")) return "You are at " + place_in_words(a["position"]) + ".";
    if (command == "get") return voxel_in_words(a);
    if (command == "surface") return ground_in_words(a);
    if (command == "locate")
        return a["position"].is_null()
                   ? fmt::format("There is none within {} km.", locate_reach / 1000)
                   : "The nearest is at " + place_in_words(a["position"]) + ".";
    if (command == "copy") return fmt::format("Copied {}.", blocks_in_words(a["copied"]));
    if (command == "hash") return "The box's hash is " + text_in(a["hash"]) + ".";
    if (command == "field") return "Its value there is " + text_in(a["value"]) + ".";
    if (command == "light")
        return fmt::format("The light there is {} red, {} green, {} blue and {} sky, out of 31.",
                           a["r"].dump(), a["g"].dump(), a["b"].dump(), a["sky"].dump());
    if (command == "ray")
        return a["hit"].is_null()
                   ? "The ray meets nothing."
                   : fmt::format("The ray meets {} after {:.2f} m.", place_in_words(a["hit"]),
                                 a["distance"].get<double>());
    if (command == "mark")
        return fmt::format("Marked {} at {}.", text_in(a["marked"]), place_in_words(a["position"]));
    if (command == "unmark") return "Removed the waypoint " + text_in(a["unmarked"]) + ".";
    if (command == "waypoints")
        return places_in_words(a["waypoints"], "There are no waypoints. Make one with: mark NAME");
    if (command == "players") return places_in_words(a["players"], "Nobody else is here.");
    if (command == "say") return "You said: " + text_in(a["said"]);
    if (command == "time") {
        const int minutes = static_cast<int>(std::lround(a["hour"].get<double>() * 60)) % (24 * 60);
        return fmt::format("It is {}:{:02}.", minutes / 60, minutes % 60);
    }
    if (command == "save")
        return a.contains("file")   ? "Saved " + text_in(a["file"]) + "."
               : a["saved"] == true ? "The world is saved."
                                    : "This world has no file. Keep it with: save NEW.karst";
    if (command == "treasure" && !a["near"].empty())
        return fmt::format("The score is {}. The nearest treasure is at {}.", a["found"].dump(),
                           place_in_words(a["near"][0]));
    if (a.contains("found"))
        return fmt::format("{} The score is {}.",
                           command == "tick" ? "Time has passed." : "No treasure is near.",
                           a["found"].dump());
    return answer;
}

Completion complete(const std::string& line, World& world) {
    const std::size_t start = line.rfind(' ') + 1;
    const std::string head = line.substr(0, start), word = lower_case(line.substr(start));
    std::vector<std::string> choices = choices_after(split(head, " "), word, world);
    std::erase_if(choices,
                  [&](const std::string& choice) { return !lower_case(choice).starts_with(word); });
    if (choices.empty()) return {line};
    if (choices.size() == 1) return {head + choices[0] + (head.empty() ? " " : "")};
    std::ranges::sort(choices);
    const auto shared =
        std::ranges::mismatch(choices.front(), choices.back()).in1 - choices.front().begin();
    // It may end within a letter of several bytes.
    const std::string common = choices[0].substr(0, shared);
    return {
        common.size() > word.size() && common == printable(common, SIZE_MAX) ? head + common : line,
        choices};
}

}  // namespace karst
