// The one packet each way that comes before a link is sealed.
#pragma once
#include <span>

#include "net/invite.hpp"
#include "net/noise_protocol.hpp"

namespace karst {

/// A client's side. It offers the key of its seat, if it has had one, and that of its invite.
class ClientHandshake {
public:
    /// Throws InputError if the invite's public key is unsound.
    ClientHandshake(const Invite& invite, const std::optional<Key>& seat);

    [[nodiscard]] const std::string& greeting() const { return greeting_; }
    /// From the server's reply. Throws an Error that says why the server refused, or ProtocolError.
    [[nodiscard]] Cipher finish(std::string_view reply) const;

private:
    NoiseHandshake noise_;
    std::string greeting_;
};

struct Admission {
    std::string reply;
    std::optional<Cipher> cipher;  ///< Unset if it is refused.
    Key key{};                     ///< The one that fitted.
};

/// The server's side. Throws ProtocolError if the greeting is not Karst's.
[[nodiscard]] Admission answer_handshake(std::string_view greeting, const KeyPair& host,
                                         std::span<const Key> keys);

}  // namespace karst
