#include "net/keys.hpp"

#include <sodium.h>

#include "core/error.hpp"

namespace karst {
namespace {

static_assert(sizeof(Key) >= crypto_generichash_KEYBYTES_MIN &&
              sizeof(Signature) == crypto_sign_BYTES &&
              sizeof(PublicKey) == crypto_sign_PUBLICKEYBYTES);

void start_sodium() {
    static const bool started = sodium_init() >= 0;
    if (!started) throw Error({}, "libsodium cannot start", "check that /dev/urandom can be read");
}

}  // namespace

Key random_key() {
    start_sodium();
    Key key;
    randombytes_buf(key.data(), key.size());
    return key;
}

Digest digest_of(std::string_view bytes, const std::optional<Key>& key) {
    start_sodium();
    Digest digest;
    crypto_generichash(digest.data(), digest.size(), data_of(bytes), bytes.size(),
                       key ? key->data() : nullptr, key ? key->size() : 0);
    return digest;
}

bool same_secret(const Key& a, const Key& b) { return crypto_verify_16(a.data(), b.data()) == 0; }

std::string to_hex(std::span<const unsigned char> bytes) {
    std::string text(2 * bytes.size(), '\0');
    sodium_bin2hex(text.data(), text.size() + 1, bytes.data(), bytes.size());
    return text;
}

bool from_hex(std::string_view text, std::span<unsigned char> bytes) {
    return text.size() == 2 * bytes.size() &&
           sodium_hex2bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, nullptr,
                          nullptr) == 0;
}

std::optional<Key> key_from_hex(std::string_view text) {
    Key key{};
    return from_hex(text, key) ? std::optional(key) : std::nullopt;
}

Identity::Identity(const Key& seed) {
    crypto_sign_seed_keypair(public_.data(), secret_.data(),
                             digest_of("karst identity", seed).data());
}

Signature Identity::sign(const Digest& transcript) const {
    Signature signature;
    crypto_sign_detached(signature.data(), nullptr, transcript.data(), transcript.size(),
                         secret_.data());
    return signature;
}

bool Identity::verify(const PublicKey& signer, const Digest& transcript,
                      const Signature& signature) {
    return crypto_sign_verify_detached(signature.data(), transcript.data(), transcript.size(),
                                       signer.data()) == 0;
}

}  // namespace karst
