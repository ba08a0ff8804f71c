#include "support/support.hpp"

#include <cstdlib>
#include <thread>

#include "core/simd.hpp"
#include "core/stopwatch.hpp"

namespace karst {

TempFolder::TempFolder() {
    std::string name = std::filesystem::temp_directory_path() / "karst-test-XXXXXX";
    KARST_ASSERT(::mkdtemp(name.data()) != nullptr);
    path_ = name;
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::write(const std::string& name, std::string_view bytes) const {
    write_file(path_ / name, bytes);
    return path_ / name;
}

std::vector<std::string> TempFolder::names() const {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(path_))
        found.push_back(entry.path().filename());
    std::sort(found.begin(), found.end());
    return found;
}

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
