#include "net/sockets/certificate.hpp"

#include <fmt/format.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "net/keys.hpp"

namespace karst {
namespace {

constexpr long day_seconds = 24L * 3600;
constexpr long days_valid = 800;  ///< Apple's systems take none for over 825.

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// The first of its kind in the file, or null.
template <class T>
Owned<T> read_pem(const Path& path, T* (*parse)(BIO*, T**, pem_password_cb*, void*),
                  void (*release)(T*)) {
    const std::string text = read_file(path, 1 << 20);
    const Owned<BIO> source(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())),
                            BIO_free_all);
    // OpenSSL would ask for a passphrase at the terminal.
    return {parse(
                source.get(), nullptr, [](char*, int, int, void*) { return -1; }, nullptr),
            release};
}

Owned<X509> read_certificate(const Path& path) {
    Owned<X509> certificate = read_pem(path, PEM_read_bio_X509, X509_free);
    if (!certificate)
        throw InputError({path}, "it holds no certificate",
                         "give a file of PEM, with a line -----BEGIN CERTIFICATE-----, or delete "
                         "this one if Karst made it");
    return certificate;
}

std::string self_signed(const std::string& host) {
    const Owned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
    const Owned<X509> made(X509_new(), X509_free);
    X509_set_version(made.get(), X509_VERSION_3);
    // Firefox refuses a second certificate with the issuer and serial number of one that it has
    // seen.
    ASN1_INTEGER_set_uint64(X509_get_serialNumber(made.get()),
                            std::bit_cast<std::array<std::uint64_t, 2>>(random_key())[0]);
    X509_gmtime_adj(X509_getm_notBefore(made.get()), -day_seconds);
    X509_gmtime_adj(X509_getm_notAfter(made.get()), days_valid * day_seconds);
    X509_NAME* name = X509_get_subject_name(made.get());
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, data_of("Karst"), -1, -1, 0);
    X509_set_issuer_name(made.get(), name);
    const bool is_numeric =
        Owned<ASN1_OCTET_STRING>(a2i_IPADDRESS(host.c_str()), ASN1_OCTET_STRING_free) != nullptr;
    for (const auto& [kind, value] :
         {std::pair{NID_subject_alt_name, (is_numeric ? "IP:" : "DNS:") + host},
          {NID_ext_key_usage, "serverAuth"},
          {NID_basic_constraints, "critical,CA:FALSE"}}) {
        const Owned<X509_EXTENSION> extension(
            X509V3_EXT_conf_nid(nullptr, nullptr, kind, value.c_str()), X509_EXTENSION_free);
        X509_add_ext(made.get(), extension.get(), -1);
    }
    const Owned<BIO> out(BIO_new(BIO_s_mem()), BIO_free_all);
    if (X509_set_pubkey(made.get(), key.get()) != 1 ||
        X509_sign(made.get(), key.get(), EVP_sha256()) == 0 ||
        PEM_write_bio_X509(out.get(), made.get()) != 1 ||
        PEM_write_bio_PrivateKey(out.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) != 1)
        throw Error({}, "OpenSSL cannot make a certificate", "give one with --cert and --key");
    std::string text(BIO_ctrl_pending(out.get()), '\0');
    BIO_read(out.get(), text.data(), static_cast<int>(text.size()));
    return text;
}

}  // namespace

Certificate own_certificate(const Path& folder, const std::string& host) {
    const Path path = folder / (lower_case(host) + ".pem");
    std::time_t soon = std::time(nullptr) + 30 * day_seconds;
    if (!std::filesystem::exists(path) ||
        X509_cmp_time(X509_get0_notAfter(read_certificate(path).get()), &soon) <= 0)
        write_file(path, self_signed(host), IfExists::replace, Readers::owner);
    return {path, path};
}

std::string fingerprint_of(const Certificate& certificate) {
    const Owned<X509> leaf = read_certificate(certificate.chain);
    const Owned<EVP_PKEY> key = read_pem(certificate.key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
    if (!key)
        throw InputError({certificate.key}, "it holds no private key that can be read",
                         "give a file of PEM with no passphrase");
    if (X509_check_private_key(leaf.get(), key.get()) != 1)
        throw InputError({certificate.key}, "it is not the key of " + certificate.chain.string(),
                         "give the two files that were issued together");
    Digest digest{};
    X509_digest(leaf.get(), EVP_sha256(), digest.data(), nullptr);
    return fmt::format("{:02X}", fmt::join(digest, ":"));
}

}  // namespace karst
