#include "core/checkpoint.hpp"

#include "core/task_group.hpp"
#include "support/support.hpp"

namespace karst {
namespace {

TEST(Checkpoint, GivesUpOnlyWithinAnAttemptThatIsOverOrCancelled) {
    std::atomic<bool> cancelled = false;
    EXPECT_TRUE(Attempts().run(60, cancelled, checkpoint));
    EXPECT_FALSE(Attempts().run(0, cancelled, checkpoint));
    EXPECT_NO_THROW(checkpoint());
    cancelled = true;
    EXPECT_FALSE(Attempts().run(60, cancelled, checkpoint));
    EXPECT_TRUE(Attempts().run(0, cancelled, [] {}));
}

TEST(Checkpoint, WorkThatKeepsNothingStillEnds) {
    EXPECT_GT(attempts_to([] {
                  for (int i = 0; i < 100; ++i) checkpoint_in_loop(false);
              }),
              1);
}

TEST(Checkpoint, ALongLoopThatKeepsItsPlaceGetsNoMoreTimeAtItsEnd) {
    int done = 0;
    EXPECT_EQ(attempts_to([&] {
                  for (const bool has_resumed = done > 0; done < 2000;) {
                      ++done;
                      checkpoint_in_loop(has_resumed);
                  }
              }),
              2001);
}

TEST(ThreadPool, RestartableTasksTakeTurnsAndPassOnTheirResultsAndErrors) {
    ThreadPool jobs{ThreadPool::Cooperative{}};
    TaskGroup tasks(jobs);
    std::string order;
    const auto spell = [&](char letter, Priority priority = Priority::normal) {
        return tasks.start_restartable("spell", priority, [&order, letter] {
            for (; std::ranges::count(order, letter) < 3; checkpoint()) order += letter;
            if (letter == 'b') throw Error({}, "no b", "try a");
            return 7;
        });
    };
    std::future<int> a = spell('a'), b = spell('b');
    jobs.wait(b);
    EXPECT_EQ(order, "ababab");
    EXPECT_EQ(a.get(), 7);
    EXPECT_THROW((void)b.get(), Error);
    std::future<int> c = spell('c', Priority::urgent), d = spell('d', Priority::urgent);
    jobs.wait(d);
    EXPECT_EQ(order, "abababcccddd");
    EXPECT_EQ(c.get(), 7);
}

TEST(ThreadPool, CancellingEndsARestartableTaskAtItsNextCheckpoint) {
    for (const int threads : {1, 2}) {
        ThreadPool jobs(threads);
        std::atomic<bool> has_begun = false;
        TaskGroup tasks(jobs);
        tasks.start_restartable("endless", Priority::normal, [&] {
            for (;; checkpoint()) has_begun = true;
        });
        ASSERT_TRUE(eventually([&] { return has_begun.load(); }));
        // Even a lone worker gets round to this.
        std::future<int> other = tasks.start("other", Priority::normal, [] { return 7; });
        EXPECT_EQ(other.get(), 7);
        tasks.cancel();
    }
}

}  // namespace
}  // namespace karst
