#pragma once
#include "core/files.hpp"

namespace karst {

/// Where the game's page should be: at KARST_SITE, beside the program, in the installation, or
/// beside the build.
[[nodiscard]] Path site_folder();

/// For a host whose certificate is self-signed.
inline constexpr std::string_view certificate_advice =
    "Browsers will warn that the connection is not private, as Karst made the certificate itself. "
    "Friends choose Advanced, and then to proceed.";

/// Rows of modules, true for dark, with the quiet zone round them.
[[nodiscard]] std::vector<std::vector<bool>> qr_code_of(const std::string& text);

}  // namespace karst
