#pragma once
#include <nlohmann/json.hpp>

#include "game/console.hpp"

namespace karst {

/// Files that the page makes in a Web Worker and offers to the player. For the main thread.
class PageDownloads {
public:
    /// As Console::save_model_elsewhere.
    [[nodiscard]] Reply save_model(std::string_view bytes, const std::string& name);
    /// As Console::copy_world_elsewhere: it is the browser's stored copy, once that is up to date.
    [[nodiscard]] Reply copy_world(Console& console, const std::string& name);

    /// Those that the page has yet to be told of, or else null.
    [[nodiscard]] nlohmann::json take_requests() { return std::exchange(requests_, {}); }
    void finish(int id, std::optional<Error> failure) { outcomes_[id] = std::move(failure); }

private:
    Reply request(nlohmann::json download);

    nlohmann::json requests_;
    std::map<int, std::optional<Error>> outcomes_;
    int count_ = 0;
};

}  // namespace karst
