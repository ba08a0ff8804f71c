#pragma once
#include <atomic>
#include <thread>

#include "net/invite.hpp"

namespace karst {

/// Runs `work` in a child process that has a network namespace of its own. Call it with no other
/// threads running. Returns false if the system allows none.
bool run_in_own_network(const std::function<void()>& work);

/// A slow or lossy path for TCP and UDP alike, within such a namespace: a TUN device that sends
/// each packet back with its addresses swapped.
class EmulatedNetwork {
public:
    /// A server listens at the first, and is reached through the path at the second.
    static constexpr const char *server_host = "10.9.0.1", *remote_host = "10.9.0.2";
    static constexpr std::uint16_t server_port = default_port;

    struct Conditions {
        double delay = 0,
               loss = 0;  ///< Each way, between a player and the server. The first is in seconds.
        double uplink_bits =
            1e10;  ///< A second, of all that the server sends. Its queue holds a second's worth.
    };

    explicit EmulatedNetwork(Conditions conditions);
    ~EmulatedNetwork();
    EmulatedNetwork(const EmulatedNetwork&) = delete;
    EmulatedNetwork& operator=(const EmulatedNetwork&) = delete;

private:
    void run(Conditions conditions) const;

    int device_;
    std::atomic<bool> stopping_ = false;
    std::thread thread_;
};

}  // namespace karst
