#include "net/handshake.hpp"

#include <fmt/core.h>

#include "net/messages.hpp"

namespace karst {
namespace {

/// Every version's greeting and reply start with these bytes and its number.
constexpr std::array<unsigned char, 4> magic = {'K', 'R', 'S', 'T'};

std::string header() { return encode(magic) + encode(protocol_version); }

std::uint16_t version_in(Reader& reader) {
    if (reader.take<std::array<unsigned char, 4>>() != magic)
        throw ProtocolError("it does not speak Karst's protocol");
    return reader.take<std::uint16_t>();
}

}  // namespace

ClientHandshake::ClientHandshake(const Invite& invite, const std::optional<Key>& seat)
    : noise_(header(), invite.host) {
    const auto message = noise_.write(encode(seat.value_or(invite.key)) + encode(invite.key));
    if (!message) throw InputError({}, "this invite is mistyped", "copy all of it again");
    greeting_ = header() + *message;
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
    if (reader.at_end())
        throw InputError({}, "the host refused this invite: its key is wrong, or has been replaced",
                         "ask the host for a new invite");
    NoiseHandshake noise = noise_;
    if (!noise.read(reader.rest()))
        throw Error({}, "whoever answers at that address is not the host who made this invite",
                    "check the address, or join from another network");
    return noise.split();
}

Admission answer_handshake(std::string_view greeting, const KeyPair& host,
                           std::span<const Key> keys) {
    Reader reader(greeting);
    if (version_in(reader) != protocol_version) return {header()};
    NoiseHandshake noise(header(), host);
    const std::string offers = noise.read(reader.rest()).value_or("");
    for (Reader row(offers.size() == 2 * sizeof(Key) ? std::string_view(offers) : "");
         !row.at_end();) {
        const auto offer = row.take<Key>();
        for (const Key& key : keys) {
            if (!same_secret(offer, key)) continue;
            const std::string reply = header() + noise.write("").value();
            return {reply, noise.split(), key};
        }
    }
    return {header()};
}

}  // namespace karst
