// All use of libsodium.
#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace karst {

/// A secret that lets its holder in.
using Key = std::array<unsigned char, 16>;
using Digest = std::array<unsigned char, 32>;
using PublicKey = std::array<unsigned char, 32>;
using Signature = std::array<unsigned char, 64>;

[[nodiscard]] Key random_key();
/// BLAKE2b; with a key, it shows that its maker has the key.
[[nodiscard]] Digest digest_of(std::string_view bytes, const std::optional<Key>& key = {});
/// Takes as long whatever they hold.
[[nodiscard]] bool same_digest(const Digest& a, const Digest& b);

[[nodiscard]] std::string to_hex(const Key& key);
[[nodiscard]] std::optional<Key> key_from_hex(std::string_view text);

template <std::size_t Size>
[[nodiscard]] std::string_view bytes_of(const std::array<unsigned char, Size>& array) {
    return {reinterpret_cast<const char*>(array.data()), Size};
}

/// Who a player is from one visit to the next: an Ed25519 key pair. A server never learns enough to
/// pass for them elsewhere.
class Identity {
public:
    explicit Identity(const Key& seed);

    [[nodiscard]] const PublicKey& public_key() const { return public_; }
    [[nodiscard]] Signature sign(const Digest& transcript) const;
    [[nodiscard]] static bool verify(const PublicKey& signer, const Digest& transcript,
                                     const Signature& signature);

private:
    PublicKey public_{};
    std::array<unsigned char, 64> secret_{};
};

/// ChaCha20-Poly1305, with a key for each direction of one connection.
class Cipher {
public:
    static constexpr std::size_t overhead = 16;

    /// No pair of `channel` and `count` may be sealed twice.
    [[nodiscard]] std::string seal(std::string_view plain, std::uint8_t channel,
                                   std::uint64_t count) const;
    /// Nothing unless the other end sealed just this, with the same numbers.
    [[nodiscard]] std::optional<std::string> open(std::string_view sealed, std::uint8_t channel,
                                                  std::uint64_t count) const;
    /// The same at both ends, and different for each connection.
    [[nodiscard]] const Digest& transcript() const { return transcript_; }

private:
    friend class Exchange;
    Digest sending_{}, receiving_{}, transcript_{};
};

/// One end's fresh X25519 key pair, which makes a recording useless even to one who gets the key.
class Exchange {
public:
    Exchange();

    [[nodiscard]] const PublicKey& public_key() const { return public_; }
    /// Both ends get matching ciphers only if they have the same `key`. Nothing if `other` is
    /// unsound.
    [[nodiscard]] std::optional<Cipher> agree(const PublicKey& other, const Key& key,
                                              bool is_server) const;

private:
    PublicKey public_{};
    std::array<unsigned char, 32> secret_{};
};

}  // namespace karst
