#include "emulated_network.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <map>

#include "core/stopwatch.hpp"
#include "voxel/random.hpp"

namespace karst {

bool run_in_own_network(const std::function<void()>& work) {
    std::fflush(nullptr);
    if (const pid_t child = ::fork(); child != 0) {
        int status = 1;
        return child > 0 && ::waitpid(child, &status, 0) == child && status == 0;
    }
    if (::unshare(::geteuid() == 0 ? CLONE_NEWNET : CLONE_NEWNET | CLONE_NEWUSER) != 0 ||
        ::access("/dev/net/tun", W_OK) != 0)
        std::_Exit(1);
    work();
    std::fflush(nullptr);
    std::_Exit(0);
}

EmulatedNetwork::EmulatedNetwork(Conditions conditions)
    : device_(::open("/dev/net/tun", O_RDWR | O_NONBLOCK | O_CLOEXEC)) {
    ifreq request{};
    request.ifr_flags = IFF_TUN | IFF_NO_PI;
    KARST_ASSERT(::ioctl(device_, TUNSETIFF, &request) == 0);
    const int control = ::socket(AF_INET, SOCK_DGRAM, 0);
    for (const auto& [setting, host] :
         {std::pair{SIOCSIFADDR, server_host}, {SIOCSIFDSTADDR, remote_host}}) {
        const sockaddr_in address{.sin_family = AF_INET, .sin_addr = {::inet_addr(host)}};
        std::memcpy(&request.ifr_addr, &address, sizeof address);
        KARST_ASSERT(::ioctl(control, setting, &request) == 0);
    }
    request.ifr_flags = IFF_UP;
    KARST_ASSERT(::ioctl(control, SIOCSIFFLAGS, &request) == 0);
    ::close(control);
    thread_ = std::thread(&EmulatedNetwork::run, this, conditions);
}

EmulatedNetwork::~EmulatedNetwork() {
    stopping_ = true;
    thread_.join();
    ::close(device_);
}

void EmulatedNetwork::run(Conditions conditions) const {
    // In a packet of IPv4 with no options. The swap leaves both checksums as they are.
    constexpr std::size_t source = 12, destination = 16, source_port = 20;
    std::multimap<double, std::vector<unsigned char>> due;
    std::array<unsigned char, 2048> packet{};
    Random random(1);
    double busy_until = 0;
    for (const Stopwatch clock; !stopping_;) {
        pollfd device{device_, POLLIN, 0};
        ::poll(&device, 1, 1);
        for (ssize_t size = 0; (size = ::read(device_, packet.data(), packet.size())) > 0;) {
            if (packet[0] != 0x45 || random.real() < conditions.loss) continue;
            double leaves = clock.seconds();
            if (256 * packet[source_port] + packet[source_port + 1] == server_port) {
                if (busy_until > leaves + 1) continue;
                leaves = busy_until = std::max(busy_until, leaves) +
                                      8 * static_cast<double>(size) / conditions.uplink_bits;
            }
            std::swap_ranges(&packet[source], &packet[destination], &packet[destination]);
            due.emplace(leaves + conditions.delay,
                        std::vector(packet.begin(), packet.begin() + size));
        }
        for (; !due.empty() && due.begin()->first <= clock.seconds(); due.erase(due.begin()))
            KARST_ASSERT(::write(device_, due.begin()->second.data(), due.begin()->second.size()) >
                         0);
    }
}

}  // namespace karst
