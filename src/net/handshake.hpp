// The one packet each way that comes before a link is sealed.
#pragma once
#include <span>

#include "net/transport/link.hpp"

namespace karst {

/// A client's side. It offers the key of its seat, if it has had one, and that of its invite.
class ClientHandshake {
public:
    ClientHandshake(const Key& invite, const std::optional<Key>& seat)
        : keys_{seat.value_or(invite), invite} {}

    [[nodiscard]] std::string greeting() const;
    /// From the server's reply. Throws an Error that says why the server refused, or ProtocolError.
    [[nodiscard]] Cipher finish(std::string_view reply) const;

private:
    std::array<Key, 2> keys_;
    Exchange exchange_;
};

struct Admission {
    std::string reply;
    std::optional<Cipher> cipher;  ///< Unset if it is refused.
    Key key{};                     ///< The one that fitted.
};

/// The server's side. Throws ProtocolError if the greeting is not Karst's.
[[nodiscard]] Admission answer_handshake(std::string_view greeting, std::span<const Key> keys);

}  // namespace karst
