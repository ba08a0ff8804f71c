#include "net/transport/link.hpp"

#include <utility>

#include "net/wire.hpp"

namespace karst {
namespace {

constexpr std::size_t max_length_bytes = 5;

using Count = std::array<unsigned char, 4>;

}  // namespace

void Link::close() {
    if (!is_open()) return;
    hand_on(2 * SendWindow::max_bytes);
    peer_->close();
}

void Link::secure(const Cipher& cipher, std::size_t max_message_bytes) {
    cipher_ = cipher;
    max_message_bytes_ = max_message_bytes;
}

void Link::send(std::string_view message) {
    const std::size_t before = tail_.size();
    (tail_ += encode(message.size())) += message;
    waiting_bytes_ += tail_.size() - before;
}

void Link::send(const SharedBytes& message) {
    const std::string length = encode(message->size());
    waiting_.push_back(std::make_shared<const std::string>(std::exchange(tail_, {}) + length));
    waiting_.push_back(message);
    waiting_bytes_ += length.size() + message->size();
}

void Link::hand_on(std::size_t window) {
    const std::size_t most =
        std::min(SendWindow::packet_bytes(window), max_packet_bytes - Cipher::overhead);
    while (waiting_bytes_ > 0 && cipher_ && is_open() && peer_->in_flight() < window) {
        std::string plain;
        while (plain.size() < std::min(most, waiting_bytes_)) {
            if (waiting_.empty())
                waiting_.push_back(std::make_shared<const std::string>(std::exchange(tail_, {})));
            const std::string_view part =
                std::string_view(*waiting_.front()).substr(handed_, most - plain.size());
            plain += part;
            handed_ += part.size();
            if (handed_ < waiting_.front()->size()) continue;
            waiting_.pop_front();
            handed_ = 0;
        }
        waiting_bytes_ -= plain.size();
        post(cipher_->seal(plain, stream, sent_[stream]++), stream);
    }
    is_held_back_ = waiting_bytes_ > 0;
}

void Link::send_unreliable(std::string_view bytes) {
    // At 100 a second, the count lasts more than a year.
    if (!cipher_ || sent_[unreliable] == std::numeric_limits<std::uint32_t>::max()) return;
    const auto count = static_cast<std::uint32_t>(++sent_[unreliable]);
    post(encode(std::bit_cast<Count>(count)) + cipher_->seal(bytes, unreliable, count), unreliable);
}

std::vector<std::string> Link::receive(std::string_view packet) {
    const std::optional<std::string> plain =
        cipher_ ? cipher_->open(packet, stream, received_[stream]++) : std::nullopt;
    if (!plain) throw ProtocolError("a packet is not sealed with the key");
    arriving_ += *plain;
    std::vector<std::string> messages;
    std::string_view rest = arriving_;
    for (;;) {
        const std::string_view head = rest.substr(0, max_length_bytes);
        const auto last = std::ranges::find_if(head, [](char byte) { return (byte & 0x80) == 0; });
        if (last == head.end() && head.size() < max_length_bytes) break;
        const std::size_t length = Reader(head).number(max_message_bytes_),
                          start = last - head.begin() + 1;
        if (rest.size() < start + length) break;
        messages.emplace_back(rest.substr(start, length));
        rest.remove_prefix(start + length);
    }
    if (!messages.empty()) arriving_ = std::string(rest);
    return messages;
}

std::optional<std::string> Link::receive_unreliable(std::string_view packet) {
    if (!cipher_ || packet.size() < sizeof(Count)) return std::nullopt;
    const auto count = std::bit_cast<std::uint32_t>(Reader(packet).take<Count>());
    std::optional<std::string> plain =
        count > received_[unreliable]
            ? cipher_->open(packet.substr(sizeof(Count)), unreliable, count)
            : std::nullopt;
    if (plain) received_[unreliable] = count;
    return plain;
}

}  // namespace karst
