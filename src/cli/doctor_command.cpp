#include <fmt/format.h>

#include <cstdlib>
#include <thread>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/simd.hpp"
#include "desktop/window.hpp"
#include "render/gpu.hpp"

namespace karst {
namespace {

std::string examine_cpu() {
    return fmt::format("{} threads; using {} (it has {})", std::thread::hardware_concurrency(),
                       active_simd(), fmt::join(available_simd(), ", "));
}

std::string examine_vulkan() {
    const Gpu gpu;
    const std::uint32_t version = gpu.properties().apiVersion;
    std::string found = fmt::format("{}, version {}.{}", gpu.properties().deviceName,
                                    VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version));
    if (!gpu.is_software()) return found;
    return found +
           "; it draws in software, slowly\n  fix: install your GPU's Vulkan driver, such as "
           "mesa-vulkan-drivers or nvidia-driver";
}

/// Looks where the OpenXR loader does.
std::string examine_openxr() {
    const auto variable = [](const char* name, const std::string& otherwise) {
        const char* value = std::getenv(name);
        return value != nullptr && *value != '\0' ? value : otherwise;
    };
    constexpr const char* manifest = "/openxr/1/active_runtime.json";
    for (const std::string& path :
         {variable("XR_RUNTIME_JSON", ""),
          variable("XDG_CONFIG_HOME", variable("HOME", "") + "/.config") + manifest,
          std::string("/etc/xdg") + manifest, std::string("/etc") + manifest}) {
        if (std::error_code ignored; std::filesystem::exists(path, ignored))
            return "a runtime is registered in " + path + "; this version has no VR mode";
    }
    return "no runtime is registered, and this version needs none\n  fix: for VR, install SteamVR, "
           "Monado or WiVRn and make it the active runtime";
}

void report(std::string_view topic, std::string (*examine)()) {
    std::string finding;
    try {
        finding = examine();
    } catch (const Error& error) {
        finding = error.what();
    }
    print_result(fmt::format("{}: {}", topic, finding));
}

}  // namespace

void doctor_command(const Options& /*options*/) {
    report("CPU", examine_cpu);
    report("Vulkan", examine_vulkan);
    report("Display", find_display);
    report("OpenXR", examine_openxr);
}

}  // namespace karst
