// The other players in a shared world, as the game knows them.
#pragma once
#include <variant>

#include "sound/speech_packet.hpp"
#include "voxel/pose.hpp"
#include "world/authority.hpp"

namespace karst {

/// What others see of a player.
struct Presence {
    Vec3 feet{};
    Pose head;
    std::array<std::optional<Pose>, 2> hands;  ///< Left, then right; unset unless they are tracked.
    bool lamp = false;
};

struct Friend {
    std::string name;
    Presence presence;
    bool is_speaking = false;
};

struct FriendSpeech {
    std::string name;
    SpeechPacket packet;
};

struct Chat {
    static constexpr std::size_t max_bytes = 400;

    std::string text;
};

struct Pointing {
    Vec3 position;
};

struct FlareThrow {
    Vec3 from, velocity;
    Vec3 rest;  ///< Where it ends up, for those who are not there to see it fly.
    Color color;
};

/// What a player tells the others.
using Signal = std::variant<Chat, Pointing, FlareThrow>;

/// A line of the game's own, such as that someone has left.
struct Notice {
    std::string text;
};

/// A treasure that someone has collected.
struct Find {
    VoxelPos voxel;
};

struct News {
    std::string who;  ///< Empty for a notice.
    std::variant<Notice, Chat, Pointing, FlareThrow, Find, Edit> what;
};

/// For the thread that owns the world.
class MultiplayerSession {
public:
    /// Brings the world and the friends up to date, as far as suits a frame that long. An Edit in
    /// the news is a friend's, and has been made.
    [[nodiscard]] virtual std::vector<News> update(double seconds) = 0;
    /// As they are to be drawn, which is a moment behind where they are.
    [[nodiscard]] virtual std::vector<Friend> friends() const = 0;
    /// This player's, as the others see it.
    [[nodiscard]] virtual const std::string& name() const = 0;
    /// False on a look-only invite.
    [[nodiscard]] virtual bool may_edit() const = 0;
    /// Empty while the connection is sound.
    [[nodiscard]] virtual std::string problem() const = 0;

    /// What those in earshot have said since the last call.
    [[nodiscard]] virtual std::vector<FriendSpeech> take_speech() = 0;

    virtual void speak(const SpeechPacket& packet) = 0;
    virtual void show(const Presence& presence) = 0;
    /// It comes back in this player's news too.
    virtual Reply tell(const Signal& signal, Answer answer) = 0;
    /// Metres within which the world is to be kept up to date.
    virtual void set_view(double metres) = 0;
    [[nodiscard]] virtual bool has_view() const = 0;

protected:
    ~MultiplayerSession() = default;
};

}  // namespace karst
