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

    /// Between Panels::begin and Panels::end. Returns false once it is to close.
    [[nodiscard]] bool draw(Panels& panels);

private:
    /// Lists the folder again afterwards, and shows any failure.
    void attempt(const std::function<void()>& work);
    void draw_new_world();
    /// Returns whether it is the open one, and has been chosen.
    bool draw_row(const ListedWorld& world, int slot, const Panels& panels);
    void paint_pictures(Panels& panels, std::span<const ListedWorld> shown);

    PlaySession& play_session_;
    Path folder_;
    std::vector<ListedWorld> worlds_, deleted_;
    std::size_t page_ = 0, preset_ = 0;
    bool shows_deleted_ = false, is_painted_ = false;
    std::array<char, 64> name_{}, seed_{}, new_name_{};
    Path renaming_;
    std::function<void()> asked_;  ///< Done once the list is no longer being drawn.
    std::string problem_;
};

}  // namespace karst
