#pragma once
#include "net/client/client.hpp"
#include "recipe/recipe_drafts.hpp"
#include "web/page_audio.hpp"
#include "web/page_downloads.hpp"
#include "web/page_json.hpp"

namespace karst {

/// Answers the page's calls, on the main thread. Files are in the page's memory, and it keeps them.
class PageServer {
public:
    /// Takes `[name, arguments]`, and gives `{"result": ...}` or `{"error": ...}`.
    [[nodiscard]] std::string answer(std::string_view request);
    [[nodiscard]] PageAudio& audio() { return audio_; }

private:
    using Json = nlohmann::json;

    Json call_without_world(const std::string& name, const Json& given);
    Json call_with_world(const std::string& name, const Json& given);
    void start_jobs(const Json& given);
    [[nodiscard]] WorldOptions world_options() const;
    Console& start_game(World& world, MultiplayerSession* multiplayer);
    void open(const Json& given);
    /// It returns at once. `enter` then starts the game, and returns true, once it has joined.
    void join(const Json& given);
    bool enter();
    Json idle(const Json& given);
    void add_news_to(Json& news);
    Json frame(const Json& given);
    /// Null for a name that is none of its.
    std::optional<Json> call_for_panels(const std::string& name, const Json& given);
    void run_commands();
    /// Unless it `applies`, the text is only checked. With no threads, the answer may instead ask
    /// for files to be `decoded` in a Web Worker.
    Console::PendingAnswer change_recipe(const Json& given);

    PageAudio audio_;
    PageCanvas canvas_;
    PlayContext context_{{}, {}, audio_, audio_, canvas_};
    std::optional<ThreadPool> jobs_;
    std::optional<RecipeDrafts> drafts_;  ///< The job of the pending request uses it.
    std::optional<World> own_world_;
    std::optional<Client> client_;
    std::optional<WebGame> game_;
    /// As the page last said: whether it has stored all of the world's file, and why it cannot.
    bool is_stored_ = true;
    std::optional<Error> storage_failure_;
    /// Each starts a command or a change of recipe. They are answered in order.
    std::deque<std::function<Console::PendingAnswer()>> requests_;
    Console::PendingAnswer pending_;
    Json answers_ = Json::array();  ///< They wait for a frame that does not fail.
    PageDownloads downloads_;
    Json last_hud_, last_party_;
};

}  // namespace karst
