#pragma once
#include "core/error.hpp"
#include "net/keys.hpp"

namespace karst {

inline constexpr std::uint16_t default_port = 24860;

struct Address {
    enum class Scheme : std::uint8_t { udp, http, https };

    std::string host;  ///< An IPv4 address, or a name.
    std::uint16_t port = 0;
    Scheme scheme = Scheme::udp;  ///< The other two are of a page, beside which is a WebSocket.
    std::string path = "/";       ///< Of that page's folder.

    [[nodiscard]] static Address loopback(std::uint16_t port = 0) { return {"127.0.0.1", port}; }
    /// From HOST:PORT, or HOST alone. Throws an InputError at `where`.
    [[nodiscard]] static Address parse(std::string_view text, std::uint16_t usual_port,
                                       const Location& where);
    /// From http://HOST[:PORT][/PATH], or the same with https. It throws likewise.
    [[nodiscard]] static Address parse_url(std::string_view text, const Location& where);
    [[nodiscard]] std::string text() const { return host + ":" + std::to_string(port); }
    /// With its scheme, and a slash at the end.
    [[nodiscard]] std::string url() const;
    [[nodiscard]] std::string socket_path() const { return path + "socket"; }
};

/// karst://HOST:PORT/KEYS, or a link: https://HOST:PORT/PATH/#join=KEYS
struct Invite {
    Address address;
    Key key{};
    PublicKey host{};  ///< Which only the true host can answer to.

    [[nodiscard]] static bool looks_like_one(std::string_view text);
    /// Takes it as it comes out of a chat or a mail: in any case, among blanks, quotes or brackets.
    /// Its InputError never repeats the key.
    [[nodiscard]] static Invite parse(std::string_view text);
    [[nodiscard]] std::string text() const;
};

}  // namespace karst
