#include <SDL.h>

#include <future>

#include "input/window_thread.hpp"

namespace karst {
namespace {

WindowThread* window_thread = nullptr;

}  // namespace

WindowThread::WindowThread() : thread_([this] { run(); }) { window_thread = this; }

WindowThread::~WindowThread() {
    post([this] { is_ending_ = true; });
    thread_.join();
    window_thread = nullptr;
}

void WindowThread::post(std::function<void()> task) {
    if (window_thread == nullptr) return task();
    const std::lock_guard lock(window_thread->mutex_);
    window_thread->tasks_.push_back(std::move(task));
    window_thread->wake_.notify_one();
}

void WindowThread::call(const std::function<void()>& task) {
    const auto work = std::make_shared<std::packaged_task<void()>>(task);
    std::future<void> result = work->get_future();
    post([work] { (*work)(); });
    result.get();
}

void WindowThread::pump() {
    if (window_thread == nullptr) SDL_PumpEvents();
}

void WindowThread::run() {
    while (!is_ending_) {
        SDL_PumpEvents();
        std::unique_lock lock(mutex_);
        wake_.wait_for(lock, std::chrono::milliseconds(8), [this] { return !tasks_.empty(); });
        const auto tasks = std::exchange(tasks_, {});
        lock.unlock();
        for (const auto& task : tasks) task();
    }
}

}  // namespace karst
