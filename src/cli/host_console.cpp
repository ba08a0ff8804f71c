#include "cli/host_console.hpp"

#include <nlohmann/json.hpp>

#include "cli/terminal.hpp"
#include "net/server/server.hpp"
#include "world/rescue.hpp"

namespace karst {
namespace {

using HostAnswer = nlohmann::ordered_json;

std::string text_in(Arguments& args) { return printable(args.rest(), Chat::max_bytes); }

HostAnswer names_as_json(const std::vector<std::string>& names) {
    HostAnswer all = HostAnswer::array();
    for (const std::string& name : names) all.push_back({{"name", name}});
    return all;
}

HostAnswer with_invite(HostAnswer answer, const Server& server,
                       Server::Right right = Server::Right::build) {
    answer["invite"] = server.invite(right).text();
    if (const std::optional<Invite> link = server.link(right)) answer["link"] = link->text();
    return answer;
}

HostAnswer answer_invite(Server& server, Arguments& args) {
    const bool looks = args.accept("look"), renews = !looks && args.accept("new");
    args.finish();
    if (renews) server.renew_invites();
    return with_invite({}, server, looks ? Server::Right::look : Server::Right::build);
}

HostAnswer answer_revert(Server& server, Arguments& args) {
    constexpr double most_minutes = 1e7;
    const double from = args.number(0, most_minutes), to = args.number(0, from);
    const EditJournal::Reversal done = server.revert(text_in(args), 60 * from, 60 * to);
    if (!done.is_whole)
        print_warning({{},
                       "the oldest of those edits were too many to keep, and stay",
                       "go back to a backup"});
    return {{"edits", done.edits}, {"changed", voxels_changed(done.step)}};
}

HostAnswer answer_save(Server& server, Arguments& args) {
    if (const std::optional<std::string> copy = copy_named_in(args)) {
        server.save_as(*copy);
        return {{"saved", true}, {"file", *copy}};
    }
    if (server.save()) return {{"saved", true}};
    print_warning(nothing_saved());
    return {{"saved", false}};
}

/// For a command that takes the rest of the line, and says it back under that key.
HostAnswer answer_text(Server& server, Arguments& args, void (Server::*work)(std::string_view),
                       const char* key) {
    const std::string text = text_in(args);
    (server.*work)(text);
    return {{key, text}};
}

struct HostCommand {
    std::string_view usage;
    HostAnswer (*answer)(Server&, Arguments&);  ///< Null for `stop`.

    [[nodiscard]] std::string_view name() const { return usage.substr(0, usage.find(' ')); }
};

constexpr auto host_commands = std::to_array<HostCommand>({
    {"invite [look|new]", answer_invite},
    {"players",
     [](Server& server, Arguments& args) -> HostAnswer {
         return args.finish(), HostAnswer{{"players", names_as_json(server.players())}};
     }},
    {"kick NAME",
     [](Server& server, Arguments& args) {
         return answer_text(server, args, &Server::kick, "kicked");
     }},
    {"ban NAME",
     [](Server& server, Arguments& args) {
         return with_invite(answer_text(server, args, &Server::ban, "banned"), server);
     }},
    {"unban NAME",
     [](Server& server, Arguments& args) {
         return answer_text(server, args, &Server::unban, "unbanned");
     }},
    {"bans",
     [](Server& server, Arguments& args) -> HostAnswer {
         return args.finish(), HostAnswer{{"bans", names_as_json(server.bans())}};
     }},
    {"revert FROM_MINUTES_AGO TO_MINUTES_AGO NAME", answer_revert},
    {"say TEXT", [](Server& server,
                    Arguments& args) { return answer_text(server, args, &Server::say, "said"); }},
    {"save [NEW.karst]", answer_save},
    {"backup",
     [](Server& server, Arguments& args) -> HostAnswer {
         return args.finish(), HostAnswer{{"file", server.back_up().string()}};
     }},
    {"stop", nullptr},
});

}  // namespace

std::vector<std::string_view> host_command_usages() {
    std::vector<std::string_view> usages;
    for (const HostCommand& command : host_commands) usages.push_back(command.usage);
    return usages;
}

std::optional<HostAnswer> obey_host(Server& server, std::vector<std::string_view> words,
                                    const Location& where) {
    const std::string name = lower_case(words[0]);
    words.erase(words.begin());
    std::vector<std::string_view> names;
    for (const HostCommand& command : host_commands) {
        if (names.emplace_back(command.name()) != name) continue;
        Arguments args(words, std::string(command.usage), where);
        if (command.answer != nullptr) return std::make_optional(command.answer(server, args));
        args.finish();
        return std::nullopt;
    }
    throw InputError(where, "unknown command " + in_quotes(name), suggest(name, names));
}

std::optional<std::string> copy_named_in(Arguments& args) {
    std::optional<std::string> name = args.is_done() ? std::nullopt : std::optional(args.path(0));
    args.finish();
    return name;
}

}  // namespace karst
