#pragma once

#include <chrono>

#include "experiments/store/record.h"
#include "experiments/study/worlds.h"

namespace mtbo {

/// This is the name of a method whose user keeps the loop.
inline constexpr const char* kLoopMethod = "loop";

/// This is a run under a cost budget that its user drives. Each test is a round, scored by the recommendation
/// that stands when the next test begins. Every call throws InputError for bad input, and then changes
/// nothing.
class LoopRun {
 public:
  /// `worlds` must outlive this object.
  LoopRun(const Worlds& worlds, const RunKey& key);
  LoopRun(const LoopRun&) = delete;
  LoopRun& operator=(const LoopRun&) = delete;

  [[nodiscard]] const Scenario::Description& description() const { return input_.scenario.description(); }
  [[nodiscard]] const Budget& budget() const { return input_.budget; }
  /// Returns the results that the loop may see.
  [[nodiscard]] std::vector<Observation> observations() const;
  [[nodiscard]] double remaining() const { return budget().cost - run_.account().spent(); }

  /// Source 0 is online.
  void test(int source, const std::vector<Point>& arms);
  /// The list has at most one name, unless there are several objectives.
  void recommend(const Texts& arm_names);
  [[nodiscard]] RunRecord record() const;

 private:
  const StudyKind& kind_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  RunInput input_;
  RunLog log_;
  OpenRun run_;
  Recommendation standing_;
};

}  // namespace mtbo
