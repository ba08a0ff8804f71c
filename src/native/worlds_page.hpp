#pragma once
#include "app/ui/panels.hpp"
#include "native/play_session.hpp"
#include "native/world_list.hpp"

namespace karst {

/// Lists the player's worlds, to play, rename, copy or delete, and makes new ones.
class WorldsPage {
public:
    /// It must outlive this.
    explicit WorldsPage(PlaySession& play_session);
    /// What has been asked for is carried out first.
    ~WorldsPage();
    WorldsPage(const WorldsPage&) = delete;
    WorldsPage& operator=(const WorldsPage&) = delete;

    /// Lists the folder again.
    void refresh() {
        change([] {});
    }
    /// Each frame, open or not: takes up what a worker has done with the files.
    void advance();
    /// Between Panels::begin and Panels::end. Returns false once it is to close.
    [[nodiscard]] bool draw(Panels& panels);

private:
    /// The folder, as it is after some work on it.
    struct Listing {
        std::vector<ListedWorld> worlds, deleted;
        std::string problem;  ///< Why the work failed, if it did.
        Path chosen;
        std::unique_ptr<World> opened;  ///< That one, to be played.
    };

    /// Gives `work` to a worker, unless that has some. It may return a world to play.
    void attempt(std::function<std::optional<Path>()> work);
    void change(const std::function<void()>& work) {
        attempt([work] { return work(), std::nullopt; });
    }
    void copy(const ListedWorld& world, bool is_open);
    void draw_new_world();
    /// Returns whether it is the open one, and has been chosen.
    bool draw_row(const ListedWorld& world, int slot, const Panels& panels);
    void paint_pictures(Panels& panels, std::span<const ListedWorld> shown);

    PlaySession& play_session_;
    Path folder_;
    Listing listing_;
    std::size_t page_ = 0, preset_ = 0;
    bool shows_deleted_ = false, is_painted_ = false;
    std::array<char, 64> name_{}, seed_{}, new_name_{};
    Path renaming_;
    std::future<Listing> working_;
    TaskGroup tasks_{play_session_.jobs()};
};

}  // namespace karst
