// Values as bytes. docs/protocol.md gives the layout.
#pragma once
#include <bit>
#include <cstring>
#include <stdexcept>
#include <variant>

#include "game/multiplayer_session.hpp"

namespace karst {

/// The other end has sent something that Karst never would.
class ProtocolError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A record goes as its fields in order. Each has a `fields` function that ties them together.
template <class T, class Record>
concept Is = std::is_same_v<std::remove_const_t<T>, Record>;

auto fields(Is<YawPitch> auto& v) { return std::tie(v.yaw, v.pitch); }
auto fields(Is<Color> auto& v) { return std::tie(v.r, v.g, v.b); }
auto fields(Is<VoxelBox> auto& v) { return std::tie(v.min, v.max); }
auto fields(Is<Sphere> auto& v) { return std::tie(v.centre, v.radius); }
auto fields(Is<SavedPlayer> auto& v) { return std::tie(v.feet, v.look, v.flying); }
auto fields(Is<MaterialText> auto& v) { return std::tie(v.name, v.definition); }
auto fields(Is<SpeechPacket> auto& v) { return std::tie(v.number, v.opus); }
auto fields(Is<Chat> auto& v) { return std::tie(v.text); }
auto fields(Is<Pointing> auto& v) { return std::tie(v.position); }
auto fields(Is<FlareThrow> auto& v) { return std::tie(v.from, v.velocity, v.rest, v.color); }
template <class T>
auto fields(T& v) -> decltype(T::tie(v)) {
    return T::tie(v);
}

/// The nearest edit that takes few bytes. It moves nothing by more than 2 mm.
[[nodiscard]] Edit coarsened(Edit edit);

/// A model goes in pieces of this many of a chunk's layers, so that each fits in a request.
inline constexpr int stamp_piece_layers = 4, max_stamp_voxels = stamp_piece_layers * chunk_area;

class Writer {
public:
    std::string bytes;

    template <std::integral T>
    void put(T value) {
        if constexpr (std::is_signed_v<T>) {
            put_number(static_cast<std::uint64_t>(value) << 1U ^
                       (value < 0 ? ~std::uint64_t{0} : 0));
        } else {
            put_number(value);
        }
    }
    void put(double value);
    void put(Vec3 point);
    void put(const std::string& text);
    void put(const Edit& edit);
    /// To a centimetre and a few tenths of a degree.
    void put(const Presence& presence);
    template <class Space>
    void put(GridPos<Space> pos) {
        for (int axis = 0; axis < 3; ++axis) put(pos[axis]);
    }
    template <std::size_t Size>
    void put(const std::array<unsigned char, Size>& raw) {
        bytes.append(reinterpret_cast<const char*>(raw.data()), Size);
    }
    template <class T>
    void put(const std::vector<T>& items) {
        put(items.size());
        for (const T& item : items) put(item);
    }
    template <class... Kinds>
    void put(const std::variant<Kinds...>& one) {
        put(one.index());
        std::visit([this](const auto& value) { this->put(value); }, one);
    }
    template <class T>
    requires requires(const T& record) { fields(record); }
    void put(const T& record) {
        std::apply([&](const auto&... field) { (put(field), ...); }, fields(record));
    }

private:
    void put_number(std::uint64_t value);
    void put_stamp(const Stamp& stamp, const VoxelBox& box);
    void put_rotation(const glm::dquat& rotation);
};

/// Throws ProtocolError for a value that is cut short or out of range. Numbers are finite, and
/// places lie within the world.
class Reader {
public:
    explicit Reader(std::string_view bytes) : rest_(bytes) {}

    [[nodiscard]] bool at_end() const { return rest_.empty(); }
    [[nodiscard]] std::string_view rest() const { return rest_; }
    template <class T>
    [[nodiscard]] T take() {
        T value{};
        get(value);
        return value;
    }
    /// From 0 to `most`.
    [[nodiscard]] std::uint64_t number(std::uint64_t most);

    template <std::integral T>
    void get(T& value) {
        if constexpr (std::is_signed_v<T>) {
            const std::uint64_t folded =
                number(std::numeric_limits<std::make_unsigned_t<T>>::max());
            value = static_cast<T>(folded >> 1U ^ (0 - (folded & 1U)));
        } else {
            value = static_cast<T>(number(std::numeric_limits<T>::max()));
        }
    }
    void get(double& value);
    void get(Vec3& point);
    void get(std::string& text) { text = raw(number(rest_.size())); }
    void get(VoxelPos& pos);
    void get(ChunkPos& pos);
    /// It may still name a material that the world lacks.
    void get(Edit& edit);
    void get(Presence& presence);
    template <std::size_t Size>
    void get(std::array<unsigned char, Size>& bytes) {
        const std::string_view taken = raw(Size);
        std::memcpy(bytes.data(), taken.data(), taken.size());
    }
    template <class T>
    void get(std::vector<T>& items) {
        for (std::uint64_t count = number(max_items); count > 0; --count)
            items.push_back(take<T>());
    }
    template <class... Kinds>
    void get(std::variant<Kinds...>& one) {
        const std::uint64_t wanted = number(sizeof...(Kinds) - 1);
        std::size_t index = 0;
        ((index++ == wanted ? void(one = take<Kinds>()) : void()), ...);
    }
    template <class T>
    requires requires(T& record) { fields(record); }
    void get(T& record) {
        std::apply([&](auto&... field) { (get(field), ...); }, fields(record));
    }

    static constexpr std::size_t max_items = 1 << 20;

private:
    std::string_view raw(std::size_t count);
    glm::dquat rotation();
    Stamp stamp(const VoxelBox& box);

    std::string_view rest_;
};

template <class T>
[[nodiscard]] std::string encode(const T& value) {
    Writer writer;
    writer.put(value);
    return std::move(writer.bytes);
}

template <class T>
[[nodiscard]] T decode(std::string_view bytes) {
    Reader reader(bytes);
    T value = reader.take<T>();
    if (!reader.at_end()) throw ProtocolError("a message runs on past its end");
    return value;
}

}  // namespace karst
