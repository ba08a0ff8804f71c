#include "app/screenshots.hpp"

#include <ctime>
#include <utility>

#include "core/files.hpp"
#include "core/task_group.hpp"
#include "formats/png.hpp"

namespace karst {

Screenshots::~Screenshots() {
    finish_fetching();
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
    fetching_.emplace_back(fmt::format("{}.{:03}.png", date.data(), milliseconds),
                           std::move(photo));
}

void Screenshots::fetch(bool may_wait) {
    try {
        if (!fetching_.front().second->fetch(may_wait)) return;
    } catch (const Error&) {
        std::promise<std::string> failure;
        failure.set_exception(std::current_exception());
        writing_.push_back(failure.get_future());
        return fetching_.pop_front();
    }
    auto write = [name = fetching_.front().first, photo = std::move(fetching_.front().second),
                  image = Image(), encoding = Unfinished()]() mutable {
        if (photo) image = std::exchange(photo, nullptr)->take_picture(0);
        const Path path = data_folder("screenshots") / name;
        write_file(path, encode_png(image, encoding), IfExists::refuse);
        return "Saved " + path.string();
    };
    fetching_.pop_front();
    writing_.push_back(tasks_.start_restartable("screenshot", Priority::idle, std::move(write)));
}

std::optional<std::string> Screenshots::advance() {
    if (!fetching_.empty()) fetch(false);
    if (writing_.empty() || !is_ready(writing_.front())) return std::nullopt;
    std::future<std::string> written = std::move(writing_.front());
    writing_.pop_front();
    try {
        return written.get();
    } catch (const Error& error) {
        return error.what();
    }
}

}  // namespace karst
