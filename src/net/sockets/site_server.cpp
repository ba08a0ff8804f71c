#include "net/sockets/site_server.hpp"

#include "core/error.hpp"
#include "net/keys.hpp"
#include "net/sockets/lws.hpp"
#include "os/os.hpp"

namespace karst {
namespace {

constexpr std::size_t max_site_bytes = 64 << 20;
constexpr int stalled_seconds = 15;

const char* media_type(std::string_view path) {
    constexpr auto types = std::to_array<std::pair<std::string_view, const char*>>(
        {{".html", "text/html; charset=utf-8"},
         {".js", "text/javascript"},
         {".css", "text/css"},
         {".svg", "image/svg+xml"},
         {".png", "image/png"},
         {".jpg", "image/jpeg"},
         {".txt", "text/plain; charset=utf-8"},
         {".webmanifest", "application/manifest+json"}});
    for (const auto& [ending, type] : types) {
        if (path.ends_with(ending)) return type;
    }
    return "application/octet-stream";
}

/// Returns how many bytes that was, or 0 if it failed.
std::size_t send_headers(lws* connection, unsigned status, std::string_view path,
                         std::size_t length) {
    // These have a digest of their contents in their paths.
    const bool never_changes = path.starts_with("/assets/") || path.starts_with("/engine-");
    std::array<unsigned char, LWS_PRE + 1024> room{};
    unsigned char *start = &room[LWS_PRE], *at = start, *end = &room.back();
    if (lws_add_http_common_headers(connection, status, media_type(path), length, &at, end) != 0)
        return 0;
    // With the first two, the page's threads may share memory.
    for (const auto& [name, value] : std::to_array<std::pair<std::string_view, std::string_view>>(
             {{"cross-origin-opener-policy:", "same-origin"},
              {"cross-origin-embedder-policy:", "require-corp"},
              {"x-content-type-options:", "nosniff"},
              {"x-frame-options:", "deny"},
              {"cache-control:", never_changes ? "max-age=31536000, immutable" : "no-cache"}})) {
        if (lws_add_http_header_by_name(connection, data_of(name), data_of(value),
                                        static_cast<int>(value.size()), &at, end) != 0)
            return 0;
    }
    return lws_finalize_write_http_header(connection, start, &at, end) == 0 ? at - start : 0;
}

}  // namespace

SiteServer::SiteServer(const Path& folder) {
    std::size_t bytes = 0;
    std::error_code failure;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, failure)) {
        if (!entry.is_regular_file() || entry.is_symlink()) continue;
        const std::string path = ("/" / entry.path().lexically_relative(folder)).generic_string();
        if (path.find("/.") == std::string::npos)
            bytes += (files_[path] = read_file(entry.path(), max_site_bytes - bytes)).size();
    }
    if (!files_.contains("/index.html"))
        throw InputError(
            {folder}, "the game's page is not here",
            "in a checkout, build it with ./dev web --build; else install Karst again");
}

void SiteServer::admit(lws* connection) {
    if (visitors_.size() >= max_visitors) {
        const auto oldest = std::ranges::min_element(visitors_, {}, [](const auto& entry) {
            return std::pair(entry.second.unsent.has_value(), entry.second.since);
        });
        lws_set_timeout(oldest->first, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
        visitors_.erase(oldest);
    }
    visitors_[connection].since = clock_.seconds();
}

void SiteServer::note(Visitor& visitor, std::size_t bytes) {
    visitor.window.send(bytes);
    visitor.slices.push_back({bytes, clock_.seconds()});
}

bool SiteServer::answer(lws* connection, std::string_view path) {
    const auto visitor = visitors_.find(connection);
    if (visitor == visitors_.end()) return false;
    const bool gets = lws_hdr_total_length(connection, WSI_TOKEN_GET_URI) > 0;
    if (!gets && lws_hdr_total_length(connection, WSI_TOKEN_HEAD_URI) == 0) {
        (void)send_headers(connection, HTTP_STATUS_NOT_IMPLEMENTED, ".txt", 0);
        return false;
    }
    const auto file = files_.find(path == "/" ? "/index.html" : path);
    const bool is_found = file != files_.end();
    const std::string_view body =
        is_found ? std::string_view(file->second) : "Karst has no such file.\n";
    const std::size_t sent =
        send_headers(connection, is_found ? HTTP_STATUS_OK : HTTP_STATUS_NOT_FOUND,
                     is_found ? file->first : ".txt", body.size());
    note(visitor->second, sent);
    visitor->second.unsent = gets ? body : "";
    lws_set_timeout(connection, PENDING_TIMEOUT_HTTP_CONTENT, stalled_seconds);
    lws_callback_on_writable(connection);
    return sent > 0;
}

bool SiteServer::send_more(lws* connection) {
    const auto found = visitors_.find(connection);
    if (found == visitors_.end()) return false;
    Visitor& visitor = found->second;
    if (!visitor.unsent) return true;
    std::string_view& unsent = *visitor.unsent;
    SendWindow& window = visitor.window;
    const std::size_t queued =
        os::unacknowledged_bytes(static_cast<std::intptr_t>(lws_get_socket_fd(connection)));
    for (; !visitor.slices.empty() && window.in_flight() - visitor.slices[0].bytes >= queued;
         visitor.slices.pop_front())
        window.acknowledge(visitor.slices[0].bytes, visitor.slices[0].sent_at, clock_.seconds());
    if (window.in_flight() >= window.size()) {
        // The longer it has been, the less a millisecond matters.
        const double seconds =
            std::clamp((clock_.seconds() - visitor.slices[0].sent_at) / 16, 0.001, 0.1);
        lws_set_timer_usecs(connection, static_cast<lws_usec_t>(1e6 * seconds));
        return true;
    }
    if (unsent.empty()) {
        visitor.unsent.reset();
        return lws_http_transaction_completed(connection) == 0;
    }
    const std::size_t bytes = std::min(unsent.size(), SendWindow::packet_bytes(window.size()));
    std::vector<unsigned char> room(LWS_PRE + bytes);
    std::copy_n(unsent.begin(), bytes, &room[LWS_PRE]);
    unsent.remove_prefix(bytes);
    note(visitor, bytes);
    lws_set_timeout(connection, PENDING_TIMEOUT_HTTP_CONTENT, stalled_seconds);
    lws_callback_on_writable(connection);
    return lws_write(connection, &room[LWS_PRE], bytes,
                     unsent.empty() ? LWS_WRITE_HTTP_FINAL : LWS_WRITE_HTTP) >= 0;
}

}  // namespace karst
