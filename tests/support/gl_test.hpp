#pragma once
#include "desktop/window.hpp"
#include "render/gl/gl_renderer.hpp"
#include "support/gpu_test.hpp"

namespace karst {

/// For tests that draw with both back ends. Any error of OpenGL's fails the test.
class GlTest : public GpuTest {
protected:
    void SetUp() override {
        GpuTest::SetUp();
        try {
            window.emplace(std::nullopt, Backend::gl);
        } catch (const Error& error) {
            if (error.cause().find("no OpenGL ES 3 driver") == std::string::npos) throw;
            GTEST_SKIP() << error.what();
        }
    }
    void TearDown() override {
        EXPECT_TRUE(!window || glGetError() == GL_NO_ERROR);
        window.reset();
        GpuTest::TearDown();
    }

    std::optional<Window> window;
};

}  // namespace karst
