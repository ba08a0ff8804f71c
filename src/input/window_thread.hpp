#pragma once
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace karst {

/// A thread that owns the window and pumps its events, for a game that must go on meanwhile:
/// Windows holds that thread for as long as the window is dragged. There is at most one, made and
/// ended by the game's thread. While there is none, the game's thread is the window's.
class WindowThread {
public:
    WindowThread();
    /// Runs what has been posted first.
    ~WindowThread();
    WindowThread(const WindowThread&) = delete;
    WindowThread& operator=(const WindowThread&) = delete;

    /// Runs `task` on the window's thread, after those before it. It must not throw.
    static void post(std::function<void()> task);
    /// The same, but this waits, and throws what it throws.
    static void call(const std::function<void()>& task);
    /// Brings SDL's queue of events up to date, unless such a thread does.
    static void pump();

private:
    void run();

    std::mutex mutex_;  ///< Guards the tasks.
    std::condition_variable wake_;
    std::deque<std::function<void()>> tasks_;
    bool is_ending_ = false;  ///< For that thread alone.
    std::thread thread_;
};

}  // namespace karst
