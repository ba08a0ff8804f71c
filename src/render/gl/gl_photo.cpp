#include "render/gl/gl_photo.hpp"

#include "core/error.hpp"

namespace karst {

GlPhoto::GlPhoto(int width, int height, std::size_t views) : views_(views) {
    constexpr int strip_pixels = 1 << 18;
    const int strip_rows = std::max(strip_pixels / width, 1);
    for (std::size_t view = 0; view < views; ++view) {
        views_[view].width = width;
        views_[view].height = height;
        views_[view].pixels.reserve(static_cast<std::size_t>(width) * height);
        for (int top = height; top > 0; top -= strip_rows) {
            const Strip& strip = strips_.emplace_back(Strip{view, std::min(strip_rows, top)});
            glBindBuffer(GL_PIXEL_PACK_BUFFER, strip.buffer);
            glBufferData(GL_PIXEL_PACK_BUFFER,
                         static_cast<GLsizeiptr>(sizeof(Color)) * width * strip.rows, nullptr,
                         GL_STREAM_READ);
            glReadPixels(static_cast<int>(view) * width, top - strip.rows, width, strip.rows,
                         GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        }
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    fence_ = {glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0),
              [](GLsync fence) { glDeleteSync(fence); }};
    glFlush();
}

bool GlPhoto::fetch(bool may_wait) {
    if (strips_.empty()) return true;
    // A context that is lost makes no fence.
    const GLenum state = fence_ ? glClientWaitSync(fence_.get(), 0, 0) : GL_WAIT_FAILED;
    if (state == GL_WAIT_FAILED)
        throw Error({}, "the GPU was lost before the picture was ready", "take it again");
    if (state == GL_TIMEOUT_EXPIRED && !may_wait) return false;
    if (views_[0].pixels.empty() && glGetError() == GL_OUT_OF_MEMORY)
        throw Error({}, "the GPU ran out of memory",
                    "lower the view distance, the memory setting or the picture's size");
    do {
        const Strip& strip = strips_.front();
        Image& image = views_[strip.view];
        std::vector<Color> rows(static_cast<std::size_t>(image.width) * strip.rows);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, strip.buffer);
        gl_read_buffer(GL_PIXEL_PACK_BUFFER, std::as_writable_bytes(std::span(rows)));
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        for (auto end = rows.end(); end != rows.begin(); end -= image.width)
            image.pixels.insert(image.pixels.end(), end - image.width, end);
        strips_.pop_front();
    } while (may_wait && !strips_.empty());
    if (strips_.empty()) fence_.reset();
    return strips_.empty();
}

}  // namespace karst
