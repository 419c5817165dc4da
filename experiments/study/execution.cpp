#include "experiments/study/execution.h"

#include <ctime>

#include "engine/numerics/parallel.h"

namespace mtbo {
namespace {

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace

RunRecord execute(const Worlds& worlds, const RunKey& run, const std::stop_token& stop) {
  const Cell& cell = worlds.plan().cells[run.cell];
  RunRecord record{.cpu_seconds = -seconds_on(CLOCK_THREAD_CPUTIME_ID),
                   .wall_seconds = -seconds_on(CLOCK_MONOTONIC)};
  record.output.tables = worlds.plan().kind->blank_tables();
  RunInput input = worlds.input_of(run);
  input.stop = stop;
  input.messages = &record.messages;
  try {
    with_stop(stop, [&] { cell.study(input, record.output); });
  } catch (const std::exception& error) {
    record.failure = error.what();
  } catch (...) {
    record.failure = "the method threw something that is no std::exception";
  }
  if (record.failure) record.output.tables.clear();
  record.cpu_seconds += seconds_on(CLOCK_THREAD_CPUTIME_ID);
  record.wall_seconds += seconds_on(CLOCK_MONOTONIC);
  return record;
}

// A thread that finds the queue empty goes on to help with the work nested in other runs.
void work_through(const Worlds& worlds, WorkQueue& queue, const std::stop_token& stop) {
  parallel_for(available_threads(), [&](int /*thread*/) {
    for (std::optional<RunKey> run; !stop.stop_requested() && (run = queue.next());) {
      RunRecord record = execute(worlds, *run, stop);
      if (!record.failure || !stop.stop_requested()) queue.store(*run, std::move(record));
    }
  });
}

}  // namespace mtbo
