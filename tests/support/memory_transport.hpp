#pragma once
#include <deque>

#include "net/transport/transport.hpp"

namespace karst {

/// One server and its clients, joined by queues. For one thread.
class MemoryNetwork {
public:
    [[nodiscard]] TransportFactory factory() {
        return [this](const std::optional<Address>& listen, std::size_t) {
            auto end = std::make_unique<End>(*this);
            if (listen) server_ = end->inbox;
            return end;
        };
    }

private:
    using Kind = Transport::Event::Kind;
    struct Packet {
        Kind kind;
        LinkRef link;
        std::string bytes;
    };
    using Inbox = std::deque<Packet>;

    struct Pipe final : Peer {
        [[nodiscard]] bool is_open() const override { return *is_joined; }
        [[nodiscard]] std::size_t in_flight() const override { return 0; }
        void send(std::string_view packet, Channel channel) override {
            deliver(channel == stream ? Kind::packet : Kind::unreliable_packet, packet);
        }
        void close() override {
            *is_joined = false;
            deliver(Kind::lost, "");
        }
        void deliver(Kind kind, std::string_view bytes) const {
            const auto inbox = far_inbox.lock();
            if (const LinkRef link = far_link.lock(); inbox && link)
                inbox->push_back({kind, link, std::string(bytes)});
        }

        std::shared_ptr<bool> is_joined;
        std::weak_ptr<Inbox> far_inbox;
        std::weak_ptr<Link> far_link;
    };

    struct End final : Transport {
        explicit End(MemoryNetwork& owner) : network(owner) {}
        [[nodiscard]] std::uint16_t port() const override { return 1; }
        [[nodiscard]] LinkRef connect(const Address& /*address*/) override {
            auto up = std::make_unique<Pipe>(), down = std::make_unique<Pipe>();
            Pipe &to_server = *up, &to_client = *down;
            const auto ours = std::make_shared<Link>(std::move(up)),
                       theirs = std::make_shared<Link>(std::move(down));
            to_server.is_joined = to_client.is_joined = std::make_shared<bool>(true);
            to_server.far_inbox = network.server_;
            to_server.far_link = theirs;
            to_client.far_inbox = inbox;
            to_client.far_link = ours;
            to_server.deliver(Kind::connected, "");
            to_client.deliver(Kind::connected, "");
            return ours;
        }
        void service(const std::function<void(const Event&)>& handle) override {
            for (const Packet& packet : std::exchange(*inbox, {}))
                handle({packet.kind, packet.link, packet.bytes});
        }
        void transmit() override {}
        void wait(double /*seconds*/) override {
            ADD_FAILURE() << "something waited for the network";
        }
        void wake() const override {}
        [[nodiscard]] bool is_closing() const override { return false; }
        [[nodiscard]] std::uint64_t bytes_received() const override { return 0; }

        MemoryNetwork& network;
        std::shared_ptr<Inbox> inbox = std::make_shared<Inbox>();
    };

    std::weak_ptr<Inbox> server_;
};

}  // namespace karst
