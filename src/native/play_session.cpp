#include "native/play_session.hpp"

#include <utility>

#include "core/text.hpp"
#include "native/site.hpp"
#include "net/key_file.hpp"
#include "os/os.hpp"

namespace karst {

namespace {

/// A host plays in a client's copy, and keeps their hotbar and map all the same.
void copy_player_records(World& from, World& to) {
    for (auto& [name, data] : from.saver().records("player/"))
        to.saver().put_record(name, std::move(data));
}

}  // namespace

Key own_identity() {
    try {
        return load_identity(config_folder() / "identity");
    } catch (const InputError&) {
        throw;
    } catch (const Error&) {
        static const Key for_now = random_key();
        return for_now;
    }
}

std::string own_name(const Settings& settings) {
    const std::string name = settings.name.empty() ? os::user_name() : settings.name;
    return printable(name.empty() ? "player" : name, limits::name_bytes);
}

PlaySession::PlaySession(const Home& home, ThreadPool& jobs, const Settings& settings,
                         std::string name)
    : jobs_(jobs), settings_(settings), name_(std::move(name)), home_(home) {
    open_home(jobs);
}

PlaySession::PlaySession(const Invite& invite, ThreadPool& jobs, const Settings& settings,
                         std::string name)
    : jobs_(jobs), settings_(settings), name_(std::move(name)) {
    client_ = std::make_unique<Client>(invite, jobs, client_options());
}

ClientOptions PlaySession::client_options(bool waits_to_join) {
    return {.name = name_,
            .identity = own_identity(),
            .view = settings_.view,
            .patience = 2,
            .world = {.cache_bytes = voxel_budget(settings_)},
            .waits_to_join = waits_to_join};
}

std::unique_ptr<World> PlaySession::open(const Path& path, ThreadPool& jobs) const {
    auto world = std::make_unique<World>(path, Access::write, jobs,
                                         WorldOptions{.cache_bytes = voxel_budget(settings_)});
    world->chunks().survive_damage();
    return world;
}

void PlaySession::open_home(ThreadPool& jobs) { own_ = open(home_.value().path, jobs); }

std::optional<Designer> PlaySession::designer() const {
    if (client_ || !home_ || !home_->recipe) return std::nullopt;
    return Designer(*home_->recipe, home_->seed, own_->recipe().source);
}

std::string PlaySession::title() const {
    if (!own_ || !home_) return "Karst: with friends";
    return "Karst: " + Path(home_->recipe.value_or(home_->path.string())).stem().string();
}

void PlaySession::host(bool on_network) {
    plan_ = on_network ? Plan::host_on_network : Plan::host_here;
}

void PlaySession::make_home(Home home, std::unique_ptr<World> world) {
    next_own_ = std::move(world);
    next_home_ = std::move(home);
    plan_ = Plan::home;
}

void PlaySession::join(std::string_view invite) {
    if (is_joining()) return;
    try {
        if (!Invite::looks_like_one(invite))
            throw InputError(
                {}, "the clipboard holds no invite",
                "copy the one that the host sent, which starts with karst:// or https://");
        const Invite parsed = Invite::parse(invite);
        if (server_ && (parsed.key == server_->invite().key ||
                        parsed.key == server_->invite(Server::Right::look).key))
            throw InputError({}, "that invite is your own", "send it to a friend");
        next_client_ = std::make_unique<Client>(parsed, jobs_, client_options(false));
        news_ = "Joining " + parsed.address.text();
    } catch (const Error& error) {
        news_ = error.what();
    }
}

bool PlaySession::is_ready_to_move() {
    try {
        if (is_joining() && next_client_->has_joined()) plan_ = Plan::join;
    } catch (const Error& error) {
        next_client_.reset();
        news_ = error.what();
    }
    return plan_ != Plan::stay;
}

bool PlaySession::play(PlayLoop& loop, const char* hint, const std::function<bool()>& turn) {
    loop.game().messages().announce(news_.empty() ? hint : news_);
    const auto finish_loop = [&] {
        loop.game().player().remember();
        loop.store_settings();
    };
    try {
        while (!is_ready_to_move() && turn()) continue;
    } catch (const Error& error) {
        finish_loop();
        if (!world().save()) throw;  // If this fails too, that is the worse news.
        throw Error(error.where(), error.cause() + "; the world is saved", error.remedy());
    }
    if (own_) loop.keep_picture();
    finish_loop();
    if (is_ready_to_move()) return true;
    world().save();
    return false;
}

void PlaySession::start_server(bool on_network) {
    if (!server_jobs_ && !jobs_.is_cooperative())
        server_jobs_ = std::make_unique<ThreadPool>(std::min(jobs_.threads(), 4));
    open_home(server_jobs_ ? *server_jobs_ : jobs_);
    ServerOptions options{
        .listen = Address{on_network ? "0.0.0.0" : "127.0.0.1", default_port},
        .may_take_another_port = true,
        .keys = invite_keys_for(home_.value().path, own_->warnings()),
        .owner = Owner{Identity(own_identity()).public_key(), name_},
        .backups = Backups::usual_count,
        .log = [](const std::string& line) { std::fprintf(stderr, "%s\n", line.c_str()); }};
    if (on_network && !settings_.address.empty())
        options.address = Address::parse(settings_.address, 0, {"the setting \"address\""});
    if (const Path site = site_folder(); std::filesystem::exists(site))
        options.web = WebOptions{site};
    server_ = std::make_unique<Server>(*own_, options);
    client_ = std::make_unique<Client>(server_->local_invite(), jobs_, client_options());
    copy_player_records(*own_, client_->world());
    // A headset may have no clipboard to copy it to.
    std::fprintf(stderr, "Hosting. The invite is %s\n", server_->invite().text().c_str());
    if (const auto link = server_->link())
        std::fprintf(stderr, "The link is %s\n", link->text().c_str());
}

void PlaySession::move() {
    const Plan plan = std::exchange(plan_, Plan::stay);
    std::unique_ptr<World> next_own = std::move(next_own_);
    news_.clear();
    try {
        leave([](World& world) { return world.save(); });
    } catch (const Error& error) {
        news_ = error.what();
        // Edits that are only in memory stay there, to be tried again.
        if (own_) return next_client_.reset();
    }
    own_.reset();
    if (next_own) {
        own_ = std::move(next_own);
        home_ = next_home_;
        return;
    }
    if (plan == Plan::join) {
        client_ = std::move(next_client_);
        if (news_.empty()) news_ = "You have joined as " + client_->name();
        return;
    }
    try {
        if (plan == Plan::home) return open_home(jobs_);
        start_server(plan == Plan::host_on_network);
        news_ = "You are hosting. The menu has the invite";
    } catch (const Error& error) {
        if (plan == Plan::home) throw;
        news_ = error.what();
        client_.reset();
        server_.reset();
        own_.reset();
        open_home(jobs_);
    }
}

bool PlaySession::leave(bool (*save)(World&)) {
    std::exception_ptr failure;
    bool is_kept = true;
    try {
        if (client_) is_kept = client_->world().save();
    } catch (const Error&) {
        failure = std::current_exception();
    }
    if (client_ && own_) copy_player_records(client_->world(), *own_);
    client_.reset();
    // The host's own client was told only that the world had closed.
    failure = server_ ? server_->failure() : failure;
    server_.reset();
    if (own_) save(*own_);
    if (failure) std::rethrow_exception(failure);
    return is_kept;
}

}  // namespace karst
