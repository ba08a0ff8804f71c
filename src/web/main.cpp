// The functions that the page calls.
#include <emscripten/em_macros.h>

#include "web/page_server.hpp"

namespace {

karst::PageServer& server() {
    static karst::PageServer only;
    return only;
}

}  // namespace

extern "C" {

/// As PageServer::answer. The result lasts until the next call.
EMSCRIPTEN_KEEPALIVE const char* karst_page_call(const char* request) {
    static std::string reply;
    reply = server().answer(request);
    return reply.c_str();
}

/// As PageAudio::render.
EMSCRIPTEN_KEEPALIVE const float* karst_page_sound(std::size_t frames) {
    return server().audio().render(frames).data();
}

/// As PageAudio::room_to_record.
EMSCRIPTEN_KEEPALIVE float* karst_page_record(std::size_t frames) {
    return server().audio().room_to_record(frames).data();
}
}
