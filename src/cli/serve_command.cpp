#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/flags.hpp"
#include "cli/open_world.hpp"
#include "cli/terminal.hpp"
#include "core/interrupt.hpp"
#include "core/line_reader.hpp"
#include "net/server/server.hpp"
#include "os/os.hpp"
#include "world/names.hpp"
#include "world/rescue.hpp"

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

/// The file of `save NEW.karst`, if that is given.
std::optional<std::string> copy_named_in(Arguments& args) {
    std::optional<std::string> name = args.is_done() ? std::nullopt : std::optional(args.path(0));
    args.finish();
    return name;
}

Json save(Server& server, const std::optional<std::string>& copy) {
    if (copy) {
        server.save_as(*copy);
        return {{"saved", true}, {"file", *copy}};
    }
    if (server.save()) return {{"saved", true}};
    print_warning(nothing_saved());
    return {{"saved", false}};
}

/// Nothing for `stop`.
std::optional<Json> obey(Server& server, std::vector<std::string_view> words,
                         const Location& where) {
    const std::string command = lower_case(words[0]);
    words.erase(words.begin());
    const std::map<std::string_view, std::string> usages = {
        {"invite", "invite [look|new]"}, {"players", "players"},
        {"kick", "kick NAME"},           {"say", "say TEXT"},
        {"save", "save [NEW.karst]"},    {"stop", "stop"}};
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
    if (command == "save") return save(server, copy_named_in(args));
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
    return std::nullopt;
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

/// Nothing for a command that ends the reading.
using Obey = std::function<std::optional<Json>(const std::vector<std::string_view>& words)>;

/// Returns whether a command has ended it. The end of the input is no such thing.
bool take_commands(LineReader& lines, const Obey& obey) {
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
            const std::optional<Json> answer = obey(words);
            reply(answer.value_or(Json{{"stopping", true}}));
            if (!answer) return true;
        } catch (const Error& error) {
            complain(error);
        }
    }
    return false;
}

/// If no file takes the edits, they wait in memory for as long as the host may still say where.
void save_at_last(World& world, LineReader& lines) {
    try {
        save_or_rescue(world);
    } catch (const Unsaved& failure) {
        if (is_interrupted()) throw;
        complain(Error(failure.where(), failure.cause(),
                       "make room and type `save`, or type `save NEW.karst` for another disk; "
                       "`stop` gives them up"));
        bool is_kept = false;
        take_commands(lines,
                      [&](const std::vector<std::string_view>& words) -> std::optional<Json> {
                          Arguments args(words, "save [NEW.karst], or stop", lines.where());
                          if (args.accept("stop")) return std::nullopt;
                          if (!args.accept("save")) args.fail("the server has stopped");
                          const std::optional<std::string> copy = copy_named_in(args);
                          copy ? save_copy(world, *copy) : void(world.save());
                          is_kept = true;
                          reply({{"saved", true}});
                          return std::nullopt;
                      });
        if (!is_kept) throw;
    } catch (const Error& error) {
        reply({{"saved", false}, {"error", error.cause()}});
        throw;
    }
}

}  // namespace

void serve_command(const Options& options) {
    refuse_invite(options.world, "serve");
    ServerOptions wanted = server_options(options);
    wanted.on_failure = interrupt;
    ThreadPool jobs(threads_of(options));
    const OpenWorld world(options, Access::write, jobs, {.cache_bytes = std::size_t{256} << 20});
    if (!wanted.keys && world->path())
        wanted.keys = invite_keys_for(*world->path(), world->warnings());
    catch_interrupts();
    std::optional<Server> server(std::in_place, *world, wanted);
    print_result(server->invite().text());
    if (!names_saved_world(options.world))
        fmt::print(stderr, "Nothing is kept of this world, unless you type `save NEW.karst`.\n");
    if (!options.listen)
        fmt::print(stderr, "Only this machine can join. For others, add --listen 0.0.0.0.\n");
    os::keep_running_in_background();
    LineReader lines(File::standard_input(), "<stdin>");
    if (!take_commands(lines,
                       [&](const auto& words) { return obey(*server, words, lines.where()); })) {
        while (!is_interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    const std::exception_ptr failure = server->failure();
    server.reset();
    save_at_last(*world, lines);
    if (failure) std::rethrow_exception(failure);
}

}  // namespace karst
