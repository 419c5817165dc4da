#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "mtbo/problem.h"

namespace mtbo {

/// Names the online system or one simulator. Its number indexes lists that have an entry for each source:
/// 0 is the online system, and the simulators follow in the order of Problem::simulators.
class SourceId {
 public:
  /// The default is the online system.
  constexpr SourceId() = default;
  constexpr explicit SourceId(int number) : number_(number) {}
  constexpr explicit SourceId(Source kind, int simulator = 0)
      : number_(kind == Source::kOnline ? 0 : simulator + 1) {}

  /// Returns the source of an observation, a choice or a task.
  template <typename Sourced>
  static SourceId of(const Sourced& sourced) {
    return SourceId(sourced.source, sourced.simulator);
  }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_online() const { return number_ == 0; }
  [[nodiscard]] Source kind() const { return is_online() ? Source::kOnline : Source::kOffline; }
  /// Returns the index in Problem::simulators, or 0 for the online system.
  [[nodiscard]] int simulator() const { return std::max(number_ - 1, 0); }

  [[nodiscard]] std::string name(const Problem& problem) const {
    return problem.source_name(kind(), simulator());
  }
  /// Returns the cost of one result.
  [[nodiscard]] double cost(const Problem& problem) const {
    return is_online() ? problem.online_cost : problem.simulators[simulator()].cost;
  }

  auto operator<=>(const SourceId&) const = default;

 private:
  int number_ = 0;
};

inline constexpr SourceId kOnlineSource;
inline constexpr SourceId kFirstSimulator(Source::kOffline);

/// Returns the online system, followed by each simulator.
inline std::vector<SourceId> sources_of(const Problem& problem) {
  std::vector<SourceId> sources;
  for (int number = 0; number <= std::ssize(problem.simulators); ++number) sources.emplace_back(number);
  return sources;
}

}  // namespace mtbo
