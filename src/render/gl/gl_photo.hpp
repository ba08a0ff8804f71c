#pragma once
#include <deque>

#include "render/gl/gl_api.hpp"
#include "render/renderer.hpp"

namespace karst {

/// Asynchronous readback: the GPU copies the pixels into pixel buffers, and once a fence says that
/// it has, each frame fetches one of those.
class GlPhoto final : public Photo {
public:
    /// Of the framebuffer that is bound, which has the views side by side.
    GlPhoto(int width, int height, std::size_t views);

    bool fetch(bool may_wait) override;
    [[nodiscard]] Image take_picture(std::size_t view) override { return std::move(views_[view]); }

private:
    /// Some rows of a view, the lowest first.
    struct Strip {
        std::size_t view;
        int rows;
        GlObject buffer{GlKind::buffer};
    };

    std::vector<Image> views_;  ///< Each has the rows that have been fetched.
    std::deque<Strip> strips_;  ///< From the top.
    std::shared_ptr<std::remove_pointer_t<GLsync>> fence_;
};

}  // namespace karst
