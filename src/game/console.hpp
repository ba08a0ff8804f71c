#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "formats/model.hpp"
#include "game/multiplayer_session.hpp"
#include "game/player.hpp"
#include "world/treasure_map.hpp"

namespace karst {

/// The command language of scripts and of the game's console. The world must outlive it.
class Console {
public:
    /// `multiplayer` is null unless the world is shared, and then must outlive this too.
    explicit Console(World& world, MultiplayerSession* multiplayer = nullptr)
        : world_(world), multiplayer_(multiplayer) {}

    /// The answer as one line of JSON, or nothing for a blank line or a comment. A bad command
    /// throws an InputError at `where`, and changes nothing.
    std::optional<std::string> run(std::string_view line, const Location& where);

    /// The same for a frame, which cannot wait. The result is empty for a blank line or a
    /// comment. Otherwise poll it, with `may_wait` false, until it gives the answer or throws. With
    /// Answer::polled, no poll loads terrain or takes long, and none must be told that it may wait.
    using PendingAnswer = std::function<std::optional<std::string>(bool may_wait)>;
    [[nodiscard]] PendingAnswer start(std::string_view line, const Location& where,
                                      Answer patience = Answer::confirmed);

    /// False for a blank line or a comment. Throws InputError if it starts with no command's name.
    [[nodiscard]] static bool is_command(std::string_view line, const Location& where);

    /// Whether the line is a command that does more than look.
    [[nodiscard]] static bool may_change_world(std::string_view line);

    [[nodiscard]] World& world() const { return world_; }
    [[nodiscard]] MultiplayerSession* multiplayer() const { return multiplayer_; }
    [[nodiscard]] bool may_edit() const {
        return multiplayer_ == nullptr || multiplayer_->may_edit();
    }
    [[nodiscard]] TreasureMap& treasure() {
        return treasure_ ? *treasure_ : treasure_.emplace(world_);
    }
    /// Where a polled command does what would take long.
    [[nodiscard]] BackgroundReads& reads() { return reads_; }
    /// Call it before the recipe changes. Commands that are with the workers then fail.
    void expect_new_recipe() {
        reads_.cancel();
        treasure_.reset();
    }
    /// Spawns on first use, so that a script that never moves leaves the saved player alone.
    [[nodiscard]] Player& player();

    /// Whether all that is in the world's file is durable, or else it throws why that has failed.
    /// Set it where the file lies in memory and is copied elsewhere, as in a browser. `save` waits
    /// for it.
    std::function<bool()> is_stored = [] { return true; };

    /// Set it where there may be no thread for `save_model`, which has no checkpoints, as in a
    /// browser. It is given the bytes of `encode_exact_model`, and the file's name.
    std::function<Reply(std::string_view, const std::string&)> save_model_elsewhere;
    /// Set it where the world's file is copied elsewhere, and another copy can be made from there
    /// at no cost to a frame. It is given the name, and replies 0 if it cannot.
    std::function<Reply(const std::string&)> copy_world_elsewhere;

    /// Null until something is copied.
    std::shared_ptr<const Model> clipboard;
    /// Lives while a polled `walk` is moving the player, whom nothing else must move meanwhile.
    std::weak_ptr<void> walk;
    /// How the command that is running is to ask for an edit.
    [[nodiscard]] Answer patience() const { return patience_; }

    /// Each command with its arguments, a line each.
    [[nodiscard]] static std::string usage();

private:
    World& world_;
    MultiplayerSession* multiplayer_;
    Answer patience_ = Answer::confirmed;
    std::optional<Player> player_;
    std::optional<TreasureMap> treasure_;
    BackgroundReads reads_{world_.editor(), world_.jobs()};
};

}  // namespace karst
