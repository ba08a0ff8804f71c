// Certificates for HTTPS, by OpenSSL.
#pragma once
#include "core/files.hpp"

namespace karst {

/// Files of PEM, which may be one and the same.
struct Certificate {
    Path chain, key;
};

/// The one in `folder` that is self-signed for that name or IPv4 address. It is made if it is
/// missing or about to expire, and only its owner can read it.
[[nodiscard]] Certificate own_certificate(const Path& folder, const std::string& host);

/// SHA-256, as browsers show it. Throws InputError unless the files hold a certificate and its key.
[[nodiscard]] std::string fingerprint_of(const Certificate& certificate);

}  // namespace karst
