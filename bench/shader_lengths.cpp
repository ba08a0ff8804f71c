// Has Mesa's compiler for Radeon GPUs build each pipeline, which it can do with no such GPU, and
// prints the length of its fragment shader. `./dev shaders` runs it.
#include <fmt/core.h>

#include "render/vulkan/vulkan_renderer.hpp"

namespace karst {
namespace {

VkPhysicalDevice find_radeon(VkInstance instance) {
    for (VkPhysicalDevice device :
         enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(device, &properties);
        if (properties.vendorID == 0x1002) return device;
    }
    throw Error({}, "this driver counts no instructions", "run it with `./dev shaders`");
}

VkResult create_with_statistics(VkPhysicalDevice physical, const VkDeviceCreateInfo& plain,
                                VkDevice* device) {
    std::vector<const char*> extensions(
        plain.ppEnabledExtensionNames, plain.ppEnabledExtensionNames + plain.enabledExtensionCount);
    extensions.push_back(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
    const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR feature{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        const_cast<void*>(plain.pNext), VK_TRUE};
    VkDeviceCreateInfo info = plain;
    info.pNext = &feature;
    info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    return vkCreateDevice(physical, &info, nullptr, device);
}

std::uint64_t fragment_instructions(const Gpu& gpu, VkPipeline pipeline) {
    const auto properties_of = reinterpret_cast<PFN_vkGetPipelineExecutablePropertiesKHR>(
        vkGetDeviceProcAddr(gpu.device(), "vkGetPipelineExecutablePropertiesKHR"));
    const auto statistics_of = reinterpret_cast<PFN_vkGetPipelineExecutableStatisticsKHR>(
        vkGetDeviceProcAddr(gpu.device(), "vkGetPipelineExecutableStatisticsKHR"));
    const VkPipelineInfoKHR whole{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline};
    const auto parts =
        enumerate<VkPipelineExecutablePropertiesKHR>(properties_of, gpu.device(), &whole);
    for (std::uint32_t i = 0; i < parts.size(); ++i) {
        if (parts[i].stages != VK_SHADER_STAGE_FRAGMENT_BIT) continue;
        const VkPipelineExecutableInfoKHR part{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                               nullptr, pipeline, i};
        for (const auto& statistic :
             enumerate<VkPipelineExecutableStatisticKHR>(statistics_of, gpu.device(), &part)) {
            if (std::string_view(statistic.name) == "Instructions") return statistic.value.u64;
        }
    }
    throw Error({}, "the driver has no count of a fragment shader's instructions", "use Mesa's");
}

void print_lengths() {
    const Gpu gpu({.only_device = find_radeon, .create_device = create_with_statistics});
    const DescriptorLayout frame = make_frame_layout(gpu), page = make_page_layout(gpu);
    const Owned<VkPipelineLayout> layout =
        make_pipeline_layout(gpu, {frame.handle(), page.handle()});
    std::vector<PipelineOptions> pipelines;
    for (const TerrainDraw& draw : terrain_draws) {
        for (const bool fades : {false, true}) {
            if (draw.stage != TerrainStage::shadows) pipelines.push_back(pipeline_for(draw, fades));
        }
    }
    for (std::size_t i = 0; i < squares_shadings.size(); ++i)
        pipelines.push_back(pipeline_for(static_cast<Squares>(i)));

    for (const bool is_standalone : {false, true}) {
        const RenderPass pass(gpu, {.views = 2, .is_standalone = is_standalone});
        const HdrFrame hdr(gpu, pass.options(), frame.handle(), pass.pipelines());
        // Each shader counts as the longest of its variants.
        std::map<std::string_view, std::uint64_t> lengths;
        const auto count = [&](const PipelineTarget& target, PipelineOptions options,
                               VkPipelineLayout sets) {
            options.layout = sets;
            options.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
            std::uint64_t& length = lengths[options.shading.fragment];
            length = std::max(length, fragment_instructions(gpu, target.make(options)));
        };
        for (const PipelineOptions& options : pipelines) {
            if (!is_standalone || (!options.shading.fragment.ends_with("_mirror") &&
                                   options.shading.fragment != "spray"))
                count(is_standalone ? pass.pipelines() : hdr.scene_pipelines(), options, layout);
        }
        if (!is_standalone) {
            for (const Shading& shading : filter_shadings)
                count(hdr.filter_pipelines(), {shading}, hdr.filter_layout());
            count(pass.pipelines(), {tone_map_shading}, hdr.filter_layout());
        }
        for (const auto& [name, length] : lengths)
            fmt::print("{{\"name\":\"{}\",\"quality\":\"{}\",\"instructions\":{}}}\n", name,
                       is_standalone ? "standalone" : "desktop", length);
    }
}

}  // namespace
}  // namespace karst

int main() {
    try {
        karst::print_lengths();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
