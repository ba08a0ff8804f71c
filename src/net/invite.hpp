#pragma once
#include "core/error.hpp"
#include "net/keys.hpp"

namespace karst {

inline constexpr std::uint16_t default_port = 24860;

struct Address {
    std::string host;  ///< An IPv4 address, or a name.
    std::uint16_t port = 0;

    [[nodiscard]] static Address loopback(std::uint16_t port = 0) { return {"127.0.0.1", port}; }
    /// From HOST:PORT, or HOST alone. Throws an InputError at `where`.
    [[nodiscard]] static Address parse(std::string_view text, std::uint16_t usual_port,
                                       const Location& where);
    [[nodiscard]] std::string text() const { return host + ":" + std::to_string(port); }
};

/// karst://HOST:PORT/KEY
struct Invite {
    Address address;
    Key key{};

    [[nodiscard]] static bool looks_like_one(std::string_view text);
    /// Takes it as it comes out of a chat or a mail: in any case, among blanks, quotes or brackets.
    /// Its InputError never repeats the key.
    [[nodiscard]] static Invite parse(std::string_view text);
    [[nodiscard]] std::string text() const {
        return "karst://" + address.text() + "/" + to_hex(key);
    }
};

}  // namespace karst
