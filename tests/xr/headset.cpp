#include "xr/headset.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <fmt/core.h>
#include <csignal>

namespace karst {
namespace {

constexpr const char* fetched = KARST_BUILD "/monado/run";

sockaddr_in loopback(std::uint16_t port) {
    return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
}

std::uint16_t free_port() {
    const int probe = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    KARST_ASSERT(::bind(probe, reinterpret_cast<sockaddr*>(&address), size) == 0);
    ::getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size);
    ::close(probe);
    return ntohs(address.sin_port);
}

}  // namespace

void Headset::State::DevicePose::set(const Pose& pose) {
    const glm::quat q(pose.rotation);
    const glm::vec3 p(pose.position);
    *this = {{q.x, q.y, q.z, q.w}, {p.x, p.y, p.z}};
}

std::string Headset::missing() {
    if (!is_installed("Xvfb")) return "Xvfb is not installed";
    return std::filesystem::exists(fetched) || is_installed("monado-service")
               ? ""
               : "there is no Monado; ./dev test fetches one";
}

Headset::Headset(const TempFolder& folder, bool shows) : folder_(folder) {
    server_.emplace(
        Launch{{"Xvfb", "-displayfd", "1", "-screen", "0", shows ? "960x540x24" : "320x240x24",
                "-fbdir", folder / "", "-nolisten", "tcp", "-noreset"}});
    environment_ = {"DISPLAY=:" + server_->read_line().value(),
                    "XRT_NO_STDIN=1",
                    "KARST_VALIDATE=1",
                    "XRT_COMPOSITOR_FORCE_XCB=1",
                    "XRT_COMPOSITOR_SCALE_PERCENTAGE=40",
                    "XRT_COMPOSITOR_DEFAULT_FRAMERATE=10",
                    std::string("XRT_COMPOSITOR_NULL=") + (shows ? "0" : "1"),
                    "XR_RUNTIME_JSON=/usr/share/openxr/1/openxr_monado.json"};
    for (const char* name :
         {"XDG_RUNTIME_DIR=", "XDG_DATA_HOME=", "XDG_CONFIG_HOME=", "XDG_CACHE_HOME="})
        environment_.push_back(name + folder / "");
    environment_.emplace_back(shared_shader_cache);
    const std::uint16_t port = free_port();
    std::filesystem::create_directory(folder / "monado");
    folder.write("monado/config_v0.json",
                 R"({"active":"remote","remote":{"version":0,"view_count":2,"port":)" +
                     std::to_string(port) + "}}");
    Launch service = launch({"monado-service"});
    service.environment.emplace_back("LD_PRELOAD=" KARST_LOOPBACK);
    service_.emplace(service);

    KARST_ASSERT(eventually([&] {
        if (!std::filesystem::exists(folder / "monado_comp_ipc")) return false;
        ::close(std::exchange(socket_, ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)));
        const sockaddr_in address = loopback(port);
        return ::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
    }));
    // Whoever reaches the driver moves the headset. The state 0A is listening.
    KARST_ASSERT(
        contents("/proc/net/tcp").find(fmt::format("0100007F:{:04X} 00000000:0000 0A", port)) !=
        std::string::npos);
    send();
}

Headset::~Headset() {
    service_.reset();
    ::close(socket_);
    if (server_) server_->signal(SIGTERM);
    if (server_) server_->finish();
}

Launch Headset::launch(std::vector<std::string> words) const {
    if (std::filesystem::exists(fetched)) words.insert(words.begin(), fetched);
    return {words, environment_};
}

void Headset::send() const {
    EXPECT_EQ(::send(socket_, &state, sizeof state, MSG_NOSIGNAL),
              static_cast<ssize_t>(sizeof state));
}

Image Headset::screen() const {
    // An X window dump: a header of big-endian words, a colour map, and rows of blue, green, red
    // and nothing.
    const std::string dump = contents(folder_ / "Xvfb_screen0");
    const auto byte = [&](std::size_t at) { return static_cast<std::uint8_t>(dump.at(at)); };
    const auto word = [&](std::size_t i) { return byte(4 * i + 2) * 256 + byte(4 * i + 3); };
    Image image(word(4), word(5));
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const std::size_t at = word(0) + 12 * word(19) + y * word(12) + 4 * x;
            image.at(x, y) = {byte(at + 2), byte(at + 1), byte(at)};
        }
    }
    return image;
}

}  // namespace karst
