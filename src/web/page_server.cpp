#include "web/page_server.hpp"

#include "core/text.hpp"
#include "formats/bytes.hpp"
#include "game/sentences.hpp"
#include "recipe/catalog.hpp"
#include "texture/icons.hpp"
#include "texture/relief.hpp"
#include "web/page_files.hpp"

namespace karst {
namespace {

Error out_of_memory() {
    return {{}, "the page is out of memory", "lower the view distance, or ask for less at once"};
}

std::optional<Error> failure_in(const nlohmann::json& given) {
    if (!given.is_object()) return std::nullopt;
    return Error({}, given.at("cause"), given.at("remedy"));
}

nlohmann::json findings_of(const Recipe& recipe, bool needs_files) {
    nlohmann::json warnings = nlohmann::json::array();
    for (const Warning& warning : recipe.warnings)
        warnings.push_back(json_of(Error(warning.where, warning.cause, warning.remedy)));
    return {{"warnings", warnings},
            {"seed", std::to_string(recipe.source.seed)},
            {"needsFiles", needs_files}};
}

}  // namespace

std::string PageServer::answer(std::string_view request) {
    Json reply;
    try {
        const Json parts = Json::parse(request);
        reply["result"] = call_without_world(parts.at(0), parts.at(1));
    } catch (const Error& error) {
        reply = {{"error", json_of(error)}};
    } catch (const std::bad_alloc&) {
        reply = {{"error", json_of(out_of_memory())}};
    } catch (const std::exception& error) {
        reply = {{"error", json_of(Error({}, error.what(), "load the page again"))}};
    }
    return reply.dump(-1, ' ', false, Json::error_handler_t::replace);
}

PageServer::Json PageServer::call_without_world(const std::string& name, const Json& given) {
    Settings& settings = context_.settings;
    if (name == "loadSettings") {
        context_.settings_file = given.at("path").get<std::string>();
        context_.stored = settings = load_settings(context_.settings_file);
    } else if (name == "settings") {
        change_settings(given, settings);
        return json_of(settings);
    } else if (name == "bind") {
        bind(settings.bindings, action_named(given.at("action").get<std::string>()).value(),
             control_named(given.at("control").get<std::string>()).value());
    } else if (name == "resetBindings") {
        settings.bindings = default_bindings();
    } else if (std::optional<Json> result = call_for_files(name, given)) {
        return *std::move(result);
    } else if (name == "open") {
        open(given);
    } else if (name == "join") {
        join(given);
    } else if (name == "enter") {
        return enter();
    } else {
        return call_with_world(name, given);
    }
    return nullptr;
}

void PageServer::start_jobs(const Json& given) {
    KARST_ASSERT(!game_);
    client_.reset();
    const int threads = given.at("threads");
    if (!jobs_) threads > 0 ? jobs_.emplace(threads) : jobs_.emplace(ThreadPool::Cooperative{});
}

WorldOptions PageServer::world_options() const {
    return {.cache_bytes = voxel_budget(context_.settings), .history_bytes = std::size_t{32} << 20};
}

void PageServer::join(const Json& given) {
    const Invite link = Invite::parse(given.at("link").get<std::string>());
    start_jobs(given);
    client_.emplace(
        link, *jobs_,
        ClientOptions{
            .name = printable(given.at("name").get<std::string>(), limits::name_bytes),
            .identity =
                key_from_hex(given.at("identity").get<std::string>()).value_or(random_key()),
            .view = context_.settings.view,
            .patience = 5,
            .world = world_options(),
            .waits_to_join = false});
}

bool PageServer::enter() {
    jobs_.value().run_slice(0.02);
    if (!client_.value().has_joined()) return false;
    start_game(client_->world(), &*client_);
    return true;
}

Console& PageServer::start_game(World& world, MultiplayerSession* multiplayer) {
    Console& console = game_.emplace(world, multiplayer, context_, canvas_).game().console();
    console.save_model_elsewhere = std::bind_front(&PageDownloads::save_model, &downloads_);
    return console;
}

void PageServer::open(const Json& given) {
    start_jobs(given);
    World* world = given.contains("path")
                       ? &own_world_.emplace(given.at("path").get<std::string>(), Access::write,
                                             *jobs_, world_options())
                       : &own_world_.emplace(recipe_in(given), *jobs_, world_options());
    world->chunks().survive_damage();
    // These take a while, and a worker can make them while this thread finds the spawn.
    jobs_->submit("reliefs", Priority::urgent,
                  [materials = world->materials()] { prepare_reliefs(materials); });
    Console& console = start_game(*world, nullptr);
    if (world->path())
        console.copy_world_elsewhere =
            std::bind_front(&PageDownloads::copy_world, &downloads_, std::ref(console));
    console.is_stored = [this] {
        if (storage_failure_) throw Error(*storage_failure_);
        return is_stored_;
    };
}

PageServer::Json PageServer::call_with_world(const std::string& name, const Json& given) {
    Game& game = game_.value().game();
    if (name == "frame") return frame(given);
    if (name == "idle") return idle(given);
    if (name == "hasUnsavedPhotos") return canvas_.renderer && game_->loop().has_unsaved_photos();
    if (name == "recipe") return game.world().recipe().source.recipe;
    if (std::optional<Json> result = call_for_panels(name, given)) return *result;
    if (name == "run") {
        requests_.emplace_back([&game, line = given.at("command").get<std::string>()] {
            return lower_case(line) == "help" ? [](bool) { return Json(Console::usage()).dump(); }
                                              : game.console().start(line, {}, Answer::polled);
        });
    } else if (name == "changeRecipe") {
        requests_.emplace_back(std::bind_front(&PageServer::change_recipe, this, given));
    } else if (name == "downloaded") {
        downloads_.finish(given.at("id"), failure_in(given.at("failure")));
    } else if (name == "errand") {
        game.run(given.at("command"));
    } else if (name == "chooseSlot") {
        game.tools().hotbar().choose_slot(given.at("slot"));
    } else if (name == "putInSlot") {
        game.tools().hotbar().put(given.at("name"));
    } else if (name == "takeTool") {
        game.tools().take(
            static_cast<Tool>(given.at("tool").get<std::size_t>() % tool_names.size()));
    } else if (name == "say") {
        game.social().tell(Chat{printable(given.at("text").get<std::string>(), Chat::max_bytes)});
    } else if (name == "microphone") {
        game.voice().microphone_is_on = given.at("on");
    } else if (name == "mute") {
        game.voice().set_muted(given.at("name"), given.at("mutes"));
    } else if (name == "announce") {
        game.messages().announce(given.at("text"));
    } else if (name == "flyTo") {
        const auto [x, y, z, yaw, pitch] = given.at("place").get<std::array<double, 5>>();
        game.player().body.flying = true;
        game.player().body.feet = {x, y, z};
        game.player().look = {yaw, pitch};
    } else if (name == "leavePhotoMode") {
        game_->leave_photo_mode();
    } else if (name == "work") {
        jobs_.value().run_slice(given.at("seconds"));
    } else if (name == "saveSoon") {
        game_->save_soon();
    } else if (name == "loseContext") {
        game_->loop().finish_photos();
        canvas_.renderer.reset();
    } else {
        KARST_ASSERT(name == "restoreContext");
        game_->loop().renew_renderer();
    }
    return nullptr;
}

std::optional<PageServer::Json> PageServer::call_for_panels(const std::string& name,
                                                            const Json& given) {
    Game& game = game_.value().game();
    // Pixels are too many for JSON.
    const auto hand_over = [&](const Image& picture) {
        write_file(given.at("path").get<std::string>(), bytes_in(std::span(picture.pixels)));
    };
    if (name == "photoMode") return adjust(game_->photo_mode(), given, game_->extent());
    if (name == "tools") return Json(tool_names);
    if (name == "palette") return palette_of(game.world().materials());
    if (name == "icon") {
        const std::vector<const MaterialInfo*> offered =
            materials_on_offer(game.world().materials());
        const auto found = std::ranges::find(offered, given.at("name").get<std::string>(),
                                             &MaterialInfo::plain_name);
        hand_over(draw_icon(found != offered.end() ? **found : MaterialInfo()));
        return Json(icon_side);
    }
    if (name == "sentence")
        return Json(sentence_for(given.at("command").get<std::string>(), given.at("answer")));
    if (name == "complete") {
        const Completion completion = complete(given.at("line"), game.world());
        return Json{{"line", completion.line}, {"choices", completion.choices}};
    }
    if (name == "waypoints") {
        const Waypoints& waypoints = game.world().simulation().waypoints();
        Json names = Json::array();
        for (const auto& entry : waypoints.all()) names.push_back(entry.second.name);
        return Json{{"names", names}, {"unused", waypoints.unused_name()}};
    }
    if (name != "map") return std::nullopt;
    MapView view = game.map_view();
    if (const Json& asked = given.at("view"); !asked.is_null()) {
        view = {{asked.at("x").get<double>(), asked.at("z").get<double>()},
                0,
                asked.at("cut").get<bool>() ? std::optional(voxel_at(game.player().body.eye()).y)
                                            : std::nullopt};
        view.zoom_by(asked.at("zoom"));
    }
    const Image* picture = game.chart().draw(view);
    if (picture != nullptr) hand_over(*picture);
    return Json{{"view",
                 {{"x", view.centre.x},
                  {"z", view.centre.y},
                  {"zoom", view.zoom},
                  {"cut", view.cut.has_value()}}},
                {"scale", view.scale()},
                {"isNew", picture != nullptr},
                {"isComplete", game.chart().is_complete()}};
}

void PageServer::run_commands() {
    while (pending_ || !requests_.empty()) {
        try {
            if (!pending_) {
                const auto start = std::move(requests_.front());
                requests_.pop_front();
                pending_ = start();
            }
            const std::optional<std::string> answer = pending_ ? pending_(false) : "null";
            if (!answer) break;
            answers_.push_back({{"result", *answer}});
        } catch (const Error& error) {
            answers_.push_back({{"error", json_of(error)}});
        } catch (const std::bad_alloc&) {
            answers_.push_back({{"error", json_of(out_of_memory())}});
        }
        pending_ = nullptr;
    }
}

PageServer::Json PageServer::frame(const Json& given) {
    const Json& storage = given.at("storage");
    is_stored_ = storage == true;
    storage_failure_ = failure_in(storage);
    // First, while what the page has said of its storage still holds.
    run_commands();
    Json news;
    feed_input(given, game_->input());
    if (canvas_.renderer) {
        news = json_of(game_->frame(page_frame_from(given)));
    } else {
        news = json_of(PageNews{.compiled = 0});
    }
    add_news_to(news);
    return news;
}

PageServer::Json PageServer::idle(const Json& given) {
    run_commands();
    game_->idle(given.at("seconds"));
    Json news = json_of(PageNews{});
    add_news_to(news);
    return news;
}

void PageServer::add_news_to(Json& news) {
    news["answers"] = std::exchange(answers_, Json::array());
    if (Json wanted = downloads_.take_requests(); !wanted.empty()) news["downloads"] = wanted;
    if (Json hud = hud_of(game_->loop(), context_.settings); hud != last_hud_)
        news["hud"] = last_hud_ = std::move(hud);
    const Player& player = game_->game().player();
    news["place"] = {std::round(player.body.feet.x), std::round(player.body.feet.z),
                     std::round(player.look.yaw)};
    if (!client_) return;
    if (Json party = party_of(game_->game(), *client_); party != last_party_)
        news["party"] = last_party_ = std::move(party);
}

Console::PendingAnswer PageServer::change_recipe(const Json& given) {
    if (client_)
        throw InputError({}, "the recipe of a shared world stays as it is",
                         "download the world, and change your copy");
    Game& game = game_->game();
    if (!drafts_) drafts_.emplace(!jobs_.value().is_cooperative());
    RecipeDrafts& drafts = *drafts_;
    const auto findings = std::make_shared<Json>();
    // An edit meanwhile starts the change again, with a new copy of `read`.
    const auto unpacking = std::make_shared<Unfinished>();
    const auto read = [unpacking, text = given.at("text").get<std::string>(),
                       decoded = given.value("decoded", ""), findings, &drafts,
                       &current = game.world().recipe()] {
        if (!decoded.empty()) drafts.take_decoded(decoded, *unpacking);
        Recipe recipe = drafts.compile(current, text);
        *findings = findings_of(recipe, drafts.needs_files());
        return recipe;
    };
    Reply reply = given.at("applies").get<bool>()
                      ? game.change_recipe(read)
                      : game.console().reads().start("check recipe",
                                                     [read](const Unfinished&) { (void)read(); });
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the closure owns it.
    return [is_done = std::move(reply), findings, &drafts](bool) -> std::optional<std::string> {
        try {
            if (!is_done()) return std::nullopt;
        } catch (const Undecoded& lack) {
            return Json{{"undecoded", decoding_request(drafts, lack)}}.dump();
        }
        return findings->dump();
    };
}

}  // namespace karst
