#include "support/support.hpp"

#include <cstdlib>
#include <thread>

#include "core/checkpoint.hpp"
#include "core/simd.hpp"
#include "core/stopwatch.hpp"

namespace karst {
namespace {

/// Keeps the keys and the rescued worlds of every test, and of what it runs, out of the user's
/// home.
class OwnHome : public testing::Environment {
    void SetUp() override {
        for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"})
            os::set_variable(name, (folder_ / "").c_str());
    }

    TempFolder folder_;
};

const auto* const own_home = testing::AddGlobalTestEnvironment(new OwnHome);

}  // namespace

std::string contents(const Path& path) { return read_file(path, std::size_t{1} << 30); }

std::string refusal(const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

void on_every_simd(const std::function<void()>& work) {
    for (const std::string& name : available_simd()) {
        SCOPED_TRACE(name);
        cap_simd(name);
        ASSERT_EQ(active_simd(), name);
        work();
    }
    cap_simd(available_simd()[0]);
}

bool eventually(const std::function<bool()>& condition) {
    for (const Stopwatch waited; waited.seconds() < 60;
         std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
        if (condition()) return true;
    }
    return false;
}

int attempts_to(const std::function<void()>& work) {
    const std::atomic<bool> cancelled = false;
    int count = 1;
    for (Attempts attempts; !attempts.run(0, cancelled, work);) ++count;
    return count;
}

Recipe recipe_from(const std::string& text) { return read_recipe("test.toml", text, {}); }

std::string stone_where(const std::string& density) {
    return "[materials.stone]\n[materials.brick]\n[terrain]\nmaterial = 'stone'\ndensity = '" +
           density + "'\n";
}

std::string rock_where(const std::string& density) {
    return "[materials.stone]\nshape = 'smooth'\n[materials.brick]\n[materials.clay]\nshape = "
           "'smooth'\n[terrain]\nmaterial = 'stone'\ndensity = '" +
           density + "'\n";
}

}  // namespace karst
