#include "net/handshake.hpp"

#include <fmt/core.h>

#include "net/messages.hpp"

namespace karst {
namespace {

/// Every version's greeting and reply start with these bytes and its number.
constexpr std::array<unsigned char, 4> magic = {'K', 'R', 'S', 'T'};
constexpr std::uint8_t no_key_fits = 2;

std::string header() { return encode(magic) + encode(protocol_version); }

std::uint16_t version_in(Reader& reader) {
    if (reader.take<std::array<unsigned char, 4>>() != magic)
        throw ProtocolError("it does not speak Karst's protocol");
    return reader.take<std::uint16_t>();
}

Digest proof_of(const Key& key, const PublicKey& client) {
    return digest_of(header() + encode(client), key);
}

}  // namespace

std::string ClientHandshake::greeting() const {
    const PublicKey& own = exchange_.public_key();
    return header() + encode(own) + encode(proof_of(keys_[0], own)) +
           encode(proof_of(keys_[1], own));
}

Cipher ClientHandshake::finish(std::string_view reply) const {
    Reader reader(reply);
    if (const std::uint16_t version = version_in(reader); version != protocol_version)
        throw Error(
            {},
            fmt::format("the host's Karst is {} than yours: it speaks version {} of the protocol, "
                        "and yours {}",
                        version > protocol_version ? "newer" : "older", version, protocol_version),
            version > protocol_version ? "update your Karst" : "ask the host to update theirs");
    const std::uint64_t fitted = reader.number(no_key_fits);
    if (fitted == no_key_fits)
        throw InputError({}, "the host refused this invite: its key is wrong, or has been replaced",
                         "ask the host for a new invite");
    const std::optional<Cipher> cipher =
        exchange_.agree(reader.take<PublicKey>(), keys_[fitted], false);
    if (!cipher) throw ProtocolError("its public key is unsound");
    return *cipher;
}

Admission answer_handshake(std::string_view greeting, std::span<const Key> keys) {
    Reader reader(greeting);
    if (version_in(reader) != protocol_version) return {header()};
    const auto client = reader.take<PublicKey>();
    for (std::uint8_t offer = 0; offer < no_key_fits; ++offer) {
        const auto proof = reader.take<Digest>();
        for (const Key& key : keys) {
            if (!same_digest(proof, proof_of(key, client))) continue;
            const Exchange exchange;
            return {header() + encode(offer) + encode(exchange.public_key()),
                    exchange.agree(client, key, true), key};
        }
    }
    return {header() + encode(no_key_fits)};
}

}  // namespace karst
