#pragma once
#include <future>
#include <optional>
#include <string>

#include "core/image.hpp"

namespace karst {

/// Writes pictures to the user's data folder, off the main thread.
class Screenshots {
public:
    void save(Image picture);
    /// Once for each picture: where it went, or why it did not.
    [[nodiscard]] std::optional<std::string> take_news();

private:
    std::vector<std::future<std::string>> writing_;
};

}  // namespace karst
