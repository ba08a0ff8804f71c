#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/flags.hpp"
#include "cli/open_world.hpp"
#include "cli/terminal.hpp"
#include "core/interrupt.hpp"
#include "core/line_reader.hpp"
#include "net/server.hpp"
#include "os/os.hpp"
#include "world/names.hpp"

namespace karst {
namespace {

using Json = nlohmann::ordered_json;

ServerOptions server_options(const Options& options) {
    ServerOptions server{
        .may_take_another_port = !options.listen,
        .keys = options.keys,
        .log = [](const std::string& line) { std::fprintf(stderr, "%s\n", line.c_str()); }};
    if (options.listen) server.listen = Address::parse(*options.listen, default_port, {"--listen"});
    if (options.address) server.address = Address::parse(*options.address, 0, {"--address"});
    if (options.players)
        server.max_players = read_flag("--players", *options.players, "N", [](Arguments& args) {
            return args.integer(1, limits::players);
        });
    return server;
}

/// Nothing for `stop`.
std::optional<Json> obey(Server& server, std::vector<std::string_view> words,
                         const Location& where) {
    const std::string command = lower_case(words[0]);
    words.erase(words.begin());
    const std::map<std::string_view, std::string> usages = {{"invite", "invite [look|new]"},
                                                            {"players", "players"},
                                                            {"kick", "kick NAME"},
                                                            {"say", "say TEXT"},
                                                            {"save", "save"},
                                                            {"stop", "stop"}};
    if (!usages.contains(command)) {
        std::vector<std::string_view> names;
        for (const auto& usage : usages) names.push_back(usage.first);
        throw InputError(where, "unknown command " + in_quotes(command), suggest(command, names));
    }
    Arguments args(std::move(words), usages.at(command), where);
    if (command == "kick" || command == "say") {
        const std::string text = printable(args.rest(), Chat::max_bytes);
        command == "kick" ? server.kick(text) : server.say(text);
        return Json{{command == "kick" ? "kicked" : "said", text}};
    }
    const bool looks = command == "invite" && args.accept("look"),
               renews = command == "invite" && !looks && args.accept("new");
    args.finish();
    if (renews) server.renew_invites();
    if (command == "invite")
        return Json{
            {"invite", server.invite(looks ? Server::Right::look : Server::Right::build).text()}};
    if (command == "players") {
        Json players = Json::array();
        for (const std::string& name : server.players()) players.push_back({{"name", name}});
        return Json{{"players", players}};
    }
    if (command == "stop") return std::nullopt;
    server.save();
    return Json{{"saved", true}};
}

/// Whoever wanted only the invite may have stopped reading, which is no reason to stop serving.
void reply(const Json& answer) {
    std::puts(json_text(answer).c_str());
    std::fflush(stdout);
}

void complain(const Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    reply({{"error", error.cause()}});
}

/// Returns whether the host has said to stop. The end of the input is no such thing.
bool take_commands(Server& server) {
    os::keep_running_in_background();
    LineReader lines(File::standard_input(), "<stdin>");
    const auto next = [&]() -> std::optional<std::string> {
        try {
            return lines.next();
        } catch (const Error& error) {
            if (!lines.is_in_refused_line()) return std::nullopt;
            complain(error);
            return "";
        }
    };
    while (const std::optional<std::string> line = next()) {
        const std::vector<std::string_view> words = split(*line, " \t");
        if (words.empty() || words[0].starts_with('#')) continue;
        try {
            const std::optional<Json> answer = obey(server, words, lines.where());
            reply(answer.value_or(Json{{"stopping", true}}));
            if (!answer) return true;
        } catch (const Error& error) {
            complain(error);
        }
    }
    return false;
}

}  // namespace

void serve_command(const Options& options) {
    refuse_invite(options.world, "serve");
    ServerOptions wanted = server_options(options);
    wanted.on_failure = interrupt;
    JobPool jobs(threads_of(options));
    const OpenWorld world(options, Access::write, jobs, {.cache_bytes = std::size_t{256} << 20});
    catch_interrupts();
    std::optional<Server> server(std::in_place, *world, wanted);
    print_result(server->invite().text());
    if (!names_saved_world(options.world))
        fmt::print(stderr,
                   "Nothing is kept of this world. To keep one, make it with `karst new`.\n");
    if (!options.listen)
        fmt::print(stderr, "Only this machine can join. For others, add --listen 0.0.0.0.\n");
    if (!take_commands(*server)) {
        while (!is_interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    const std::exception_ptr failure = server->failure();
    server.reset();
    world->save();
    if (failure) std::rethrow_exception(failure);
}

}  // namespace karst
