// Preloaded into Monado, whose remote driver would listen on every interface and has no setting
// for that.
#include <dlfcn.h>
#include <netinet/in.h>

int bind(int socket, const sockaddr* address, socklen_t size) noexcept {
    const auto real = reinterpret_cast<decltype(&bind)>(::dlsym(RTLD_NEXT, "bind"));
    if (address->sa_family != AF_INET) return real(socket, address, size);
    sockaddr_in local = *reinterpret_cast<const sockaddr_in*>(address);
    local.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return real(socket, reinterpret_cast<const sockaddr*>(&local), sizeof local);
}
