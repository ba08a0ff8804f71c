// Noise_NK_25519_ChaChaPoly_SHA256, as revision 34 of the Noise Protocol Framework has it, on
// libsodium's primitives. The client knows the server's public key beforehand.
#pragma once
#include "net/keys.hpp"

namespace karst {

/// For X25519.
struct KeyPair {
    explicit KeyPair(const Digest& secret_key);
    [[nodiscard]] static KeyPair from_seed(const Key& seed);
    [[nodiscard]] static KeyPair fresh();

    Digest secret;
    PublicKey public_key{};
};

/// ChaCha20-Poly1305, with a key for each direction of one connection.
class Cipher {
public:
    static constexpr std::size_t overhead = 16;

    /// No pair of `channel` and `count` may be sealed twice. A count is under 2^56.
    [[nodiscard]] std::string seal(std::string_view plain, std::uint8_t channel,
                                   std::uint64_t count) const;
    /// Nothing unless the other end sealed just this, with the same numbers.
    [[nodiscard]] std::optional<std::string> open(std::string_view sealed, std::uint8_t channel,
                                                  std::uint64_t count) const;
    /// The handshake hash: the same at both ends, and different for each connection.
    [[nodiscard]] const Digest& transcript() const { return transcript_; }

private:
    friend class NoiseHandshake;
    Digest sending_{}, receiving_{}, transcript_{};
};

/// One end of the two messages. The client writes and then reads, and the server reads and then
/// writes.
class NoiseHandshake {
public:
    /// The client's end.
    NoiseHandshake(std::string_view prologue, const PublicKey& server,
                   const KeyPair& ephemeral = KeyPair::fresh());
    /// The server's.
    NoiseHandshake(std::string_view prologue, const KeyPair& own,
                   const KeyPair& ephemeral = KeyPair::fresh());

    /// Each gives nothing if the other end's key is unsound, or its message is not authentic. The
    /// handshake is then of no more use.
    [[nodiscard]] std::optional<std::string> write(std::string_view payload);
    [[nodiscard]] std::optional<std::string> read(std::string_view message);
    /// After both.
    [[nodiscard]] Cipher split() const;

private:
    void mix_hash(std::string_view bytes);
    /// With the Diffie-Hellman result of the two.
    [[nodiscard]] bool mix_key(const KeyPair& own, const PublicKey& other);

    KeyPair ephemeral_;
    std::optional<KeyPair> static_;  ///< Only the server has one.
    PublicKey remote_;  ///< The server's static key, and then the other end's ephemeral one.
    Digest hash_{}, chaining_key_{}, key_{};
};

}  // namespace karst
