#pragma once
#include <glm/vec4.hpp>
#include <memory>
#include <string_view>
#include <vector>

struct ImFontAtlas;

namespace karst {

/// Turns text into rectangles, so that it can hang in the world like anything else: hidden by rock,
/// and the same at the desk, in a headset and in a picture.
class TextMesher {
public:
    struct Line {
        std::vector<glm::vec4> rectangles;  ///< Left, top, right and bottom, in a line 1 high.
        float width = 0;
    };

    TextMesher();
    ~TextMesher();
    TextMesher(const TextMesher&) = delete;
    TextMesher& operator=(const TextMesher&) = delete;

    [[nodiscard]] Line set(std::string_view text) const;

private:
    std::unique_ptr<ImFontAtlas> atlas_;
    unsigned char* coverage_ = nullptr;  ///< The atlas owns it.
    int width_ = 0, height_ = 0;
};

}  // namespace karst
