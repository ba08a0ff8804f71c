#include "net/keys.hpp"

#include <sodium.h>

#include "core/error.hpp"

namespace karst {
namespace {

static_assert(Cipher::overhead == crypto_aead_chacha20poly1305_ietf_ABYTES &&
              sizeof(Key) >= crypto_generichash_KEYBYTES_MIN &&
              sizeof(Signature) == crypto_sign_BYTES &&
              sizeof(PublicKey) == crypto_kx_PUBLICKEYBYTES);

void start_sodium() {
    static const bool started = sodium_init() >= 0;
    if (!started) throw Error({}, "libsodium cannot start", "check that /dev/urandom can be read");
}

const unsigned char* data_of(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

using Nonce = std::array<unsigned char, crypto_aead_chacha20poly1305_ietf_NPUBBYTES>;

Nonce nonce_of(std::uint8_t channel, std::uint64_t count) {
    Nonce nonce{channel};
    for (unsigned i = 0; i < 8; ++i) nonce[4 + i] = static_cast<unsigned char>(count >> (8 * i));
    return nonce;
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

bool same_digest(const Digest& a, const Digest& b) {
    return crypto_verify_32(a.data(), b.data()) == 0;
}

std::string to_hex(const Key& key) {
    std::array<char, 2 * sizeof key + 1> text{};
    return sodium_bin2hex(text.data(), text.size(), key.data(), key.size());
}

std::optional<Key> key_from_hex(std::string_view text) {
    Key key{};
    const bool good = text.size() == 2 * key.size() &&
                      sodium_hex2bin(key.data(), key.size(), text.data(), text.size(), nullptr,
                                     nullptr, nullptr) == 0;
    return good ? std::optional(key) : std::nullopt;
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

std::string Cipher::seal(std::string_view plain, std::uint8_t channel, std::uint64_t count) const {
    std::string sealed(plain.size() + overhead, '\0');
    crypto_aead_chacha20poly1305_ietf_encrypt(
        reinterpret_cast<unsigned char*>(sealed.data()), nullptr, data_of(plain), plain.size(),
        nullptr, 0, nullptr, nonce_of(channel, count).data(), sending_.data());
    return sealed;
}

std::optional<std::string> Cipher::open(std::string_view sealed, std::uint8_t channel,
                                        std::uint64_t count) const {
    if (sealed.size() < overhead) return std::nullopt;
    std::string plain(sealed.size() - overhead, '\0');
    if (crypto_aead_chacha20poly1305_ietf_decrypt(
            reinterpret_cast<unsigned char*>(plain.data()), nullptr, nullptr, data_of(sealed),
            sealed.size(), nullptr, 0, nonce_of(channel, count).data(), receiving_.data()) != 0)
        return std::nullopt;
    return plain;
}

Exchange::Exchange() {
    start_sodium();
    crypto_kx_keypair(public_.data(), secret_.data());
}

std::optional<Cipher> Exchange::agree(const PublicKey& other, const Key& key,
                                      bool is_server) const {
    Digest in{}, out{};
    const auto derive = is_server ? crypto_kx_server_session_keys : crypto_kx_client_session_keys;
    if (derive(in.data(), out.data(), public_.data(), secret_.data(), other.data()) != 0)
        return std::nullopt;
    const auto mixed = [&](const char* label, const Digest& shared) {
        return digest_of(label + std::string(bytes_of(shared)), key);
    };
    Cipher cipher;
    cipher.receiving_ = mixed("cipher", in);
    cipher.sending_ = mixed("cipher", out);
    cipher.transcript_ = mixed("transcript", is_server ? in : out);
    return cipher;
}

}  // namespace karst
