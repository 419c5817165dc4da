#pragma once

#include "mtbo/scenario.h"

namespace mtbo {

/// A scenario whose sources do not drift, so that one function reads them all.
class SteadyScenario : public Scenario {
 public:
  [[nodiscard]] const Description& description() const final { return description_; }
  [[nodiscard]] Readings online(const std::vector<Point>& arms) const final { return read(0, arms); }
  [[nodiscard]] Readings offline(const std::vector<Point>& arms,
                                 std::optional<RandomStream> window) const final {
    return simulate(0, arms, window);
  }
  [[nodiscard]] Readings simulate(int simulator, const std::vector<Point>& arms,
                                  std::optional<RandomStream> /*window*/) const final {
    return read(simulator + 1, arms);
  }

 protected:
  explicit SteadyScenario(Description description) : description_(std::move(description)) {}

  /// Source 0 is online, and source s + 1 is simulator s.
  [[nodiscard]] virtual Readings read(int source, const std::vector<Point>& arms) const = 0;

  Description description_;
};

}  // namespace mtbo
