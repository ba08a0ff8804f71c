#include "net/invite.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace karst {
namespace {

/// By Address::Scheme.
constexpr std::array<std::string_view, 3> schemes = {"karst://", "http://", "https://"};
constexpr std::array<std::uint16_t, 3> scheme_ports = {0, 80, 443};
constexpr std::string_view join_mark = "#join=";

/// Past the end if it starts with none.
std::size_t scheme_of(std::string_view text) {
    const std::string start = lower_case(text.substr(0, 8)) + "//";
    return std::ranges::find_if(schemes,
                                [&](std::string_view one) { return start.starts_with(one); }) -
           schemes.begin();
}

std::string_view after_scheme(std::string_view text) {
    return text.substr(std::min(schemes.at(scheme_of(text)).size(), text.size()));
}

std::string unwrapped(std::string_view text) {
    constexpr const char* wrapping = " \t\n\"'`<>()[].,/";
    std::string bare = clean_text(text);
    bare.erase(0, bare.find_first_not_of(" \t\n\"'`<(["));
    return bare.erase(bare.find_last_not_of(wrapping) + 1);
}

}  // namespace

Address Address::parse(std::string_view text, std::uint16_t usual_port, const Location& where) {
    const std::size_t colon = text.find(':');
    const std::string_view host = text.substr(0, colon);
    const auto port =
        colon == std::string_view::npos ? usual_port : parse_integer(text.substr(colon + 1));
    const bool is_name =
        !host.empty() && host.size() <= 253 && std::ranges::all_of(host, [](unsigned char c) {
            return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_';
        });
    if (!is_name || !port || *port < 0 || *port > 65535)
        throw InputError(
            where, in_quotes(text) + " is not an address",
            fmt::format(
                "write an IPv4 address or a name, and a port up to 65535, like 192.168.1.20:{}",
                default_port));
    return {std::string(host), static_cast<std::uint16_t>(*port)};
}

Address Address::parse_url(std::string_view text, const Location& where) {
    const std::size_t scheme = scheme_of(text);
    const std::string_view rest = scheme == 1 || scheme == 2 ? after_scheme(text) : "";
    const std::size_t slash = std::min(rest.find('/'), rest.size());
    std::string path(rest.substr(slash));
    // Nothing that could end the line of a request.
    const auto is_plain = [](unsigned char c) {
        return c > ' ' && c < 127 && c != '#' && c != '?';
    };
    if (rest.empty() || path.size() > 512 || !std::ranges::all_of(path, is_plain))
        throw InputError(where, in_quotes(text) + " is not the address of a page",
                         "write it like https://example.org/karst/");
    if (path.ends_with("/index.html")) path.erase(path.rfind('/'));
    Address address = parse(lower_case(rest.substr(0, slash)), scheme_ports.at(scheme), where);
    address.scheme = static_cast<Scheme>(scheme);
    address.path = path.ends_with('/') ? path : path + "/";
    return address;
}

std::string Address::url() const {
    const auto index = static_cast<std::size_t>(scheme);
    return fmt::format("{}{}{}", schemes[index], port == scheme_ports[index] ? host : text(), path);
}

std::string Invite::text() const {
    return fmt::format("{}{}{}{}", address.url(),
                       address.scheme == Address::Scheme::udp ? "" : join_mark, to_hex(key),
                       to_hex(host));
}

bool Invite::looks_like_one(std::string_view text) {
    return scheme_of(unwrapped(text)) < schemes.size();
}

Invite Invite::parse(std::string_view text) {
    const std::string bare = unwrapped(text);
    const bool is_link = scheme_of(bare) != 0;
    const std::size_t mark =
        is_link ? lower_case(bare).find(join_mark) : bare.find('/', schemes[0].size());
    const std::string keys = scheme_of(bare) < schemes.size() && mark != std::string::npos
                                 ? bare.substr(mark + (is_link ? join_mark.size() : 1))
                                 : "";
    if (key_from_hex(keys))
        throw InputError({}, "this invite is from an older Karst, or is cut short",
                         "ask the host to update theirs, and for a new invite");
    Invite invite;
    if (!from_hex(keys.substr(0, 2 * sizeof(Key)), invite.key) ||
        !from_hex(keys.substr(2 * sizeof(Key)), invite.host))
        throw InputError({}, "this invite is cut short or mistyped",
                         "copy all of it: it ends with a key of 96 letters and digits");
    // Chat programs add queries of their own.
    const std::string place = bare.substr(0, is_link ? std::min(mark, bare.find('?')) : mark);
    invite.address = is_link ? Address::parse_url(place, {})
                             : Address::parse(lower_case(after_scheme(place)), default_port, {});
    if (invite.address.port == 0)
        throw InputError({}, "this invite's port is 0", "use the invite that the host was given");
    return invite;
}

}  // namespace karst
