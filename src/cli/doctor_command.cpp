#include <fmt/format.h>

#include <thread>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/simd.hpp"
#include "desktop/displays.hpp"
#include "desktop/speakers.hpp"
#include "xr/runtime.hpp"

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

std::string examine_sound() {
    const std::string driver = Speakers().driver();
    return !driver.empty() ? driver
                           : "there is no audio device, so the game is silent\n  fix: plug one in, "
                             "or start PipeWire or PulseAudio";
}

std::string examine_openxr() { return Runtime().describe(); }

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
    report("OpenGL ES", [] { return OffscreenDevice(Backend::gl).name(); });
    report("Display", find_display);
    report("Sound", examine_sound);
    report("OpenXR", examine_openxr);
}

}  // namespace karst
