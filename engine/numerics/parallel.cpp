#include "engine/numerics/parallel.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <optional>
#include <utility>

namespace mtbo {

namespace {

thread_local const std::stop_token* current_stop = nullptr;

// Sets this thread's stop token until the end of the scope.
class StopScope {
 public:
  explicit StopScope(const std::stop_token* stop) : outer_(std::exchange(current_stop, stop)) {}
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope() { current_stop = outer_; }

 private:
  const std::stop_token* outer_;
};

}  // namespace

void with_stop(const std::stop_token& stop, const std::function<void()>& work) {
  const StopScope scope(&stop);
  work();
}

void parallel_for(int count, const std::function<void(int)>& step) {
  const auto work = [&, stop = current_stop](int index) {
    if (stop != nullptr && stop->stop_requested()) throw Stopped();
    const StopScope scope(stop);
    step(index);
  };
  if (count == 1 || available_threads() == 1) {
    for (int index = 0; index < count; ++index) work(index);
    return;
  }
  // With a shared context, an exception in an enclosing loop would cancel this one and leave it half done.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  // Without isolation a thread that waits here could start a whole other run.
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(0, count, work, tbb::simple_partitioner(), context); });
}

void with_threads(int threads, const std::function<void()>& work) {
  // TBB caps an arena's threads at the number of cores, unless this process-wide setting is raised.
  std::optional<tbb::global_control> more;
  if (threads > tbb::info::default_concurrency())
    more.emplace(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute([&, stop = current_stop] {
    const StopScope scope(stop);
    work();
  });
}

int available_threads() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace mtbo
