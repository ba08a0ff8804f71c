#include "net/noise_protocol.hpp"

#include <sodium.h>

namespace karst {
namespace {

constexpr std::string_view protocol_name = "Noise_NK_25519_ChaChaPoly_SHA256";
static_assert(protocol_name.size() == sizeof(Digest) &&
              Cipher::overhead == crypto_aead_chacha20poly1305_ietf_ABYTES);

using Nonce = std::array<unsigned char, crypto_aead_chacha20poly1305_ietf_NPUBBYTES>;

Nonce nonce_of(std::uint8_t channel, std::uint64_t count) {
    Nonce nonce{};
    for (unsigned i = 0; i < 7; ++i) nonce[4 + i] = static_cast<unsigned char>(count >> (8 * i));
    nonce.back() = channel;
    return nonce;
}

std::string encrypt(const Digest& key, const Nonce& nonce, std::string_view associated,
                    std::string_view plain) {
    std::string sealed(plain.size() + Cipher::overhead, '\0');
    crypto_aead_chacha20poly1305_ietf_encrypt(
        reinterpret_cast<unsigned char*>(sealed.data()), nullptr, data_of(plain), plain.size(),
        data_of(associated), associated.size(), nullptr, nonce.data(), key.data());
    return sealed;
}

std::optional<std::string> decrypt(const Digest& key, const Nonce& nonce,
                                   std::string_view associated, std::string_view sealed) {
    if (sealed.size() < Cipher::overhead) return std::nullopt;
    std::string plain(sealed.size() - Cipher::overhead, '\0');
    if (crypto_aead_chacha20poly1305_ietf_decrypt(
            reinterpret_cast<unsigned char*>(plain.data()), nullptr, nullptr, data_of(sealed),
            sealed.size(), data_of(associated), associated.size(), nonce.data(), key.data()) != 0)
        return std::nullopt;
    return plain;
}

Digest hmac(const Digest& key, std::string_view bytes) {
    Digest digest;
    crypto_auth_hmacsha256(digest.data(), data_of(bytes), bytes.size(), key.data());
    return digest;
}

std::pair<Digest, Digest> hkdf(const Digest& chaining_key, std::string_view input) {
    const Digest key = hmac(chaining_key, input), first = hmac(key, "\x01");
    return {first, hmac(key, std::string(bytes_of(first)) + "\x02")};
}

}  // namespace

KeyPair::KeyPair(const Digest& secret_key) : secret(secret_key) {
    crypto_scalarmult_base(public_key.data(), secret.data());
}

KeyPair KeyPair::from_seed(const Key& seed) { return KeyPair(digest_of("karst host", seed)); }

KeyPair KeyPair::fresh() {
    return KeyPair(std::bit_cast<Digest>(std::array{random_key(), random_key()}));
}

std::string Cipher::seal(std::string_view plain, std::uint8_t channel, std::uint64_t count) const {
    return encrypt(sending_, nonce_of(channel, count), "", plain);
}

std::optional<std::string> Cipher::open(std::string_view sealed, std::uint8_t channel,
                                        std::uint64_t count) const {
    return decrypt(receiving_, nonce_of(channel, count), "", sealed);
}

NoiseHandshake::NoiseHandshake(std::string_view prologue, const PublicKey& server,
                               const KeyPair& ephemeral)
    : ephemeral_(ephemeral), remote_(server) {
    std::ranges::copy(protocol_name, hash_.begin());
    chaining_key_ = hash_;
    mix_hash(prologue);
    mix_hash(bytes_of(server));
}

NoiseHandshake::NoiseHandshake(std::string_view prologue, const KeyPair& own,
                               const KeyPair& ephemeral)
    : NoiseHandshake(prologue, own.public_key, ephemeral) {
    static_ = own;
}

void NoiseHandshake::mix_hash(std::string_view bytes) {
    const std::string both = std::string(bytes_of(hash_)).append(bytes);
    crypto_hash_sha256(hash_.data(), data_of(both), both.size());
}

bool NoiseHandshake::mix_key(const KeyPair& own, const PublicKey& other) {
    Digest shared;
    if (crypto_scalarmult(shared.data(), own.secret.data(), other.data()) != 0) return false;
    std::tie(chaining_key_, key_) = hkdf(chaining_key_, bytes_of(shared));
    return true;
}

// The client's message is "e, es", and the server's is "e, ee".
std::optional<std::string> NoiseHandshake::write(std::string_view payload) {
    const std::string_view own = bytes_of(ephemeral_.public_key);
    mix_hash(own);
    if (!mix_key(ephemeral_, remote_)) return std::nullopt;
    const std::string sealed = encrypt(key_, {}, bytes_of(hash_), payload);
    mix_hash(sealed);
    return std::string(own) + sealed;
}

std::optional<std::string> NoiseHandshake::read(std::string_view message) {
    if (message.size() < remote_.size()) return std::nullopt;
    std::copy_n(message.begin(), remote_.size(), remote_.begin());
    mix_hash(bytes_of(remote_));
    if (!mix_key(static_.value_or(ephemeral_), remote_)) return std::nullopt;
    const std::string_view sealed = message.substr(remote_.size());
    std::optional<std::string> payload = decrypt(key_, {}, bytes_of(hash_), sealed);
    mix_hash(sealed);
    return payload;
}

Cipher NoiseHandshake::split() const {
    Cipher cipher;
    std::tie(cipher.sending_, cipher.receiving_) = hkdf(chaining_key_, "");
    if (static_) std::swap(cipher.sending_, cipher.receiving_);
    cipher.transcript_ = hash_;
    return cipher;
}

}  // namespace karst
