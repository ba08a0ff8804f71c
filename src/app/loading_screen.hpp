#pragma once
#include "app/effects/text_mesher.hpp"
#include "view/frame.hpp"

namespace karst {

/// A line of text in the dark, which needs no world, materials or panels. It hangs before the
/// first cameras that it is given, and stays there however a head then moves.
class LoadingScreen {
public:
    explicit LoadingScreen(std::string_view text) : line_(TextMesher().set(text)) {}

    [[nodiscard]] Frame frame(std::vector<Camera> cameras);

private:
    TextMesher::Line line_;
    std::vector<BoxInstance> letters_;
};

}  // namespace karst
