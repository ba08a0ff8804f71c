// Secrets, digests and signatures, by libsodium.
#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <span>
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
[[nodiscard]] bool same_secret(const Key& a, const Key& b);

[[nodiscard]] std::string to_hex(std::span<const unsigned char> bytes);
/// False unless the text is just as long as it takes to fill them.
[[nodiscard]] bool from_hex(std::string_view text, std::span<unsigned char> bytes);
[[nodiscard]] std::optional<Key> key_from_hex(std::string_view text);

[[nodiscard]] inline const unsigned char* data_of(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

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

}  // namespace karst
