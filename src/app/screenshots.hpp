#pragma once
#include <future>
#include <optional>
#include <string>

#include "render/readback.hpp"

namespace karst {

/// Waits for pictures, reads them back and writes them to the user's data folder, all off the main
/// thread.
class Screenshots {
public:
    /// Of its first view.
    void save(std::unique_ptr<Readback> photo);
    /// Once for each picture: where it went, or why it did not.
    [[nodiscard]] std::optional<std::string> take_news();

private:
    std::vector<std::future<std::string>> writing_;
};

}  // namespace karst
