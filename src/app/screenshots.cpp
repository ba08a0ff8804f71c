#include "app/screenshots.hpp"

#include <ctime>
#include <utility>

#include "core/files.hpp"
#include "core/task_group.hpp"
#include "formats/png.hpp"

namespace karst {

Screenshots::~Screenshots() {
    for (const auto& written : writing_) jobs_.wait(written);
}

void Screenshots::save(std::unique_ptr<Photo> photo) {
    const auto now = std::chrono::system_clock::now();
    const auto milliseconds =
        std::chrono::duration_cast<std::chrono::milliseconds>(now.time_since_epoch()).count() %
        1000;
    const std::time_t time = std::chrono::system_clock::to_time_t(now);
    std::array<char, 32> date{};
    std::strftime(date.data(), date.size(), "%Y-%m-%d_%H-%M-%S", std::localtime(&time));
    const std::string name = fmt::format("{}.{:03}.png", date.data(), milliseconds);
    writing_.push_back(tasks_.start(
        "screenshot", Priority::idle, [name, readback = std::move(photo)]() mutable -> std::string {
            try {
                const Image image = std::exchange(readback, nullptr)->picture(0);
                const Path path = data_folder("screenshots") / name;
                write_file(path, encode_png(image), IfExists::refuse);
                return "Saved " + path.string();
            } catch (const Error& error) {
                return error.what();
            }
        }));
}

std::optional<std::string> Screenshots::take_news() {
    if (writing_.empty() || !is_ready(writing_.front())) return std::nullopt;
    std::string news = writing_.front().get();
    writing_.erase(writing_.begin());
    return news;
}

}  // namespace karst
