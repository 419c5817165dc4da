#include "experiments/study/loop_run.h"

#include <fmt/format.h>

#include "mtbo/errors.h"

namespace mtbo {

LoopRun::LoopRun(const Worlds& worlds, const RunKey& key)
    : kind_(*worlds.plan().kind), input_(worlds.input_of(key)), run_(input_, log_, true) {
  log_.trace.push_back(run_.score(standing_));
}

std::vector<Observation> LoopRun::observations() const {
  std::vector<Observation> seen = log_.observations;
  std::erase_if(seen, [&](const Observation& row) {
    return row.source == Source::kOffline && !input_.entrant.uses_simulators;
  });
  return seen;
}

void LoopRun::test(int source, const std::vector<Point>& arms) {
  const int count = static_cast<int>(arms.size());
  run_.check(arms, count);
  if (source > 0 && !input_.entrant.uses_simulators)
    throw InputError("a loop with uses_simulators=False cannot run a simulator");
  if (const int most = run_.account().affordable(source, count, budget().cost); most < count) {
    throw InputError(
        fmt::format("the remaining budget of {:.6g} and the limit on results allow {} of these {} arms",
                    remaining(), most, count));
  }
  const std::size_t before = log_.observations.size();
  run_.test(SourceId(source), arms);
  if (log_.observations.size() > before) log_.trace.push_back(run_.score(standing_));
}

void LoopRun::recommend(const Texts& arm_names) {
  Recommendation recommendation{.arm_names = arm_names};
  if (arm_names.size() == 1 && !description().problem.has_several_objectives())
    recommendation = {arm_names[0]};
  TracePoint point = run_.score(recommendation);
  point.round = log_.trace.back().round;
  log_.trace.back() = point;
  standing_ = recommendation;
}

RunRecord LoopRun::record() const {
  RunRecord record{.wall_seconds =
                       std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count()};
  record.output.tables = kind_.blank_tables();
  kind_.write_log(log_, description().problem, record.output.tables);
  return record;
}

}  // namespace mtbo
