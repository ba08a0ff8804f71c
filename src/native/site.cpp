#include "native/site.hpp"

#include <SDL.h>

#include <qrcodegen.hpp>

#include "os/os.hpp"

namespace karst {

Path site_folder() {
    if (std::string chosen = os::variable("KARST_SITE"); !chosen.empty()) return chosen;
    const std::unique_ptr<char, void (*)(void*)> programs(SDL_GetBasePath(), SDL_free);
    const Path folder = programs ? programs.get() : ".",
               prefix = (folder / "..").lexically_normal();
    if (std::filesystem::exists(folder / "web")) return folder / "web";
    return std::filesystem::exists(prefix / "share/karst") ? prefix / "share/karst/web"
                                                           : prefix / "web";
}

std::vector<std::vector<bool>> qr_code_of(const std::string& text) {
    constexpr int quiet = 4;
    const auto code = qrcodegen::QrCode::encodeText(text.c_str(), qrcodegen::QrCode::Ecc::LOW);
    std::vector<std::vector<bool>> rows;
    for (int y = -quiet; y < code.getSize() + quiet; ++y) {
        rows.emplace_back();
        for (int x = -quiet; x < code.getSize() + quiet; ++x)
            rows.back().push_back(code.getModule(x, y));
    }
    return rows;
}

}  // namespace karst
