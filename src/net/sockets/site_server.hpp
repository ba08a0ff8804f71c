#pragma once
#include <deque>
#include <map>

#include "core/files.hpp"
#include "core/stopwatch.hpp"
#include "net/transport/send_window.hpp"

struct lws;

namespace karst {

/// Answers HTTP requests with the files of the game's page. It reads them once, so that no request
/// can name any other. For the thread of the libwebsockets context whose connections it is given.
class SiteServer {
public:
    /// Of connections that are not yet WebSockets. Past it the oldest idle one goes.
    static constexpr std::size_t max_visitors = 128;

    /// Throws InputError if a file cannot be read, or they are too large.
    explicit SiteServer(const Path& folder);

    void admit(lws* connection);
    /// It has closed, or become a WebSocket.
    void forget(lws* connection) { visitors_.erase(connection); }
    /// Each returns whether the connection is to stay.
    [[nodiscard]] bool answer(lws* connection, std::string_view path);
    [[nodiscard]] bool send_more(lws* connection);

private:
    struct Slice {
        std::size_t bytes;
        double sent_at;
    };
    struct Visitor {
        double since = 0;
        std::optional<std::string_view>
            unsent;  ///< Of the body, while a request is being answered.
        /// TCP would fill the queue of a slow uplink, and every player would wait behind it.
        SendWindow window;
        std::deque<Slice> slices;  ///< In flight.
    };

    void note(Visitor& visitor, std::size_t bytes);

    std::map<std::string, std::string, std::less<>> files_;  ///< By path.
    std::map<lws*, Visitor> visitors_;
    Stopwatch clock_;
};

}  // namespace karst
