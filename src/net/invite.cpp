#include "net/invite.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace karst {
namespace {

constexpr std::string_view scheme = "karst://";

std::string unwrapped(std::string_view text) {
    constexpr const char* wrapping = " \t\n\"'`<>()[].,/";
    std::string bare = lower_case(clean_text(text));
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

bool Invite::looks_like_one(std::string_view text) {
    return (unwrapped(text) + "//").starts_with(scheme);
}

Invite Invite::parse(std::string_view text) {
    const std::string bare = unwrapped(text);
    const std::size_t slash = bare.find('/', scheme.size());
    const auto key = bare.starts_with(scheme) && slash != std::string::npos
                         ? key_from_hex(bare.substr(slash + 1))
                         : std::nullopt;
    if (!key)
        throw InputError(
            {}, "this invite is cut short or mistyped",
            "copy all of it: karst://, an address, a slash, and a key of 32 letters and digits");
    const Address address =
        Address::parse(bare.substr(scheme.size(), slash - scheme.size()), default_port, {});
    if (address.port == 0)
        throw InputError({}, "this invite's port is 0", "use the invite that the host was given");
    return {address, *key};
}

}  // namespace karst
