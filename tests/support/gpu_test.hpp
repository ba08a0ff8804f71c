#pragma once
#include <optional>

#include "render/vulkan/gpu.hpp"
#include "support/support.hpp"

namespace karst {

/// For tests that draw: the validation layers are on, and any word from them fails the test.
class GpuTest : public testing::Test {
protected:
    void SetUp() override {
        try {
            gpu.emplace(GpuOptions{.validate = !on_windows});  // Wine has no layers.
        } catch (const Error& error) {
            // Any other error is a fault.
            for (const char* absent :
                 {"no Vulkan driver", "no Vulkan 1.1 device", "validation layers are missing"}) {
                if (error.cause().find(absent) != std::string::npos) GTEST_SKIP() << error.what();
            }
            throw;
        }
    }
    void TearDown() override {
        gpu.reset();
        EXPECT_EQ(Gpu::validation_messages(), 0);
    }

    std::optional<Gpu> gpu;
};

}  // namespace karst
