#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/flags.hpp"
#include "cli/host_console.hpp"
#include "cli/open_world.hpp"
#include "cli/terminal.hpp"
#include "core/interrupt.hpp"
#include "core/line_reader.hpp"
#include "native/site.hpp"
#include "net/server/server.hpp"
#include "os/os.hpp"
#include "world/names.hpp"
#include "world/rescue.hpp"

namespace karst {
namespace {

using Json = nlohmann::ordered_json;

std::optional<WebOptions> web_options(const Options& options) {
    if (!options.web && (options.cert || options.key || options.link))
        throw InputError({options.link   ? "--link"
                          : options.cert ? "--cert"
                                         : "--key"},
                         "it is for the page, which is not being served",
                         options.key && !options.cert
                             ? "add --web and --cert; or did you mean --keys?"
                             : "add --web");
    if (options.cert.has_value() != options.key.has_value())
        throw InputError({options.cert ? "--cert" : "--key"},
                         "a certificate needs both --cert and --key", "give both, or neither");
    if (!options.web) return std::nullopt;
    WebOptions web{site_folder()};
    if (options.cert && options.key) web.certificate = Certificate{*options.cert, *options.key};
    if (options.link) web.link = Address::parse_url(*options.link, {"--link"});
    return web;
}

ServerOptions server_options(const Options& options) {
    ServerOptions server{
        .may_take_another_port = !options.listen,
        .keys = options.keys,
        .web = web_options(options),
        .backups = Backups::usual_count,
        .log = [](const std::string& line) { std::fprintf(stderr, "%s\n", line.c_str()); }};
    if (options.listen) server.listen = Address::parse(*options.listen, default_port, {"--listen"});
    if (options.address) server.address = Address::parse(*options.address, 0, {"--address"});
    if (options.players)
        server.max_players = read_flag("--players", *options.players, "N", [](Arguments& args) {
            return args.integer(1, limits::players);
        });
    if (options.backups)
        server.backups = read_flag("--backups", *options.backups, "N",
                                   [](Arguments& args) { return args.integer(0, 1000); });
    return server;
}

/// Two modules to a character, black on white whatever the terminal's own colours.
void print_qr_code(const std::string& text) {
    constexpr std::array<const char*, 4> halves = {" ", "▀", "▄", "█"};
    const std::vector<std::vector<bool>> rows = qr_code_of(text);
    for (std::size_t y = 0; y < rows.size(); y += 2) {
        std::string line;
        for (std::size_t x = 0; x < rows.size(); ++x)
            line += halves[(rows[y][x] ? 1 : 0) + (y + 1 < rows.size() && rows[y + 1][x] ? 2 : 0)];
        fmt::print(stderr, "\x1b[30;107m{}\x1b[0m\n", line);
    }
}

void print_invites(const Server& server) {
    print_result(server.invite().text());
    const std::optional<Invite> link = server.link();
    if (!link) return;
    print_result(link->text());
    if (os::errors_go_to_terminal()) print_qr_code(link->text());
    if (!server.own_fingerprint().empty())
        fmt::print(stderr, "{}\nIts SHA-256 fingerprint is {}\n", certificate_advice,
                   server.own_fingerprint());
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
    print_invites(*server);
    if (!names_saved_world(options.world))
        fmt::print(stderr, "Nothing is kept of this world, unless you type `save NEW.karst`.\n");
    if (options.cert && !options.address && !options.link)
        fmt::print(stderr,
                   "The link must have the certificate's name in it: give that as --address.\n");
    if (!options.listen && !options.link)
        fmt::print(stderr, "Only this machine can join. For others, add --listen 0.0.0.0.\n");
    os::keep_running_in_background();
    LineReader lines(File::standard_input(), "<stdin>");
    if (!take_commands(
            lines, [&](const auto& words) { return obey_host(*server, words, lines.where()); })) {
        while (!is_interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    const std::exception_ptr failure = server->failure();
    server.reset();
    save_at_last(*world, lines);
    if (failure) std::rethrow_exception(failure);
}

}  // namespace karst
