#pragma once

#include <functional>
#include <vector>

#include "mtbo/scenario.h"

namespace mtbo {

/// One metric of a closed-form scenario, in one source.
struct NoisyFunction {
  std::function<double(const Point&)> value;
  double sem = 0;
};

/// A scenario given by formulas, without drift.
class FunctionScenario final : public Scenario {
 public:
  /// `online` and `offline` each have one function for each of the description's metrics. On a calendar, the
  /// objectives rise to their values in `ramp_days`.
  FunctionScenario(Description description, std::vector<NoisyFunction> online,
                   std::vector<NoisyFunction> offline, double ramp_days = 0)
      : description_(std::move(description)),
        online_(std::move(online)),
        offline_(std::move(offline)),
        ramp_days_(ramp_days) {}

  [[nodiscard]] const Description& description() const override { return description_; }
  [[nodiscard]] Readings online(const std::vector<Point>& arms) const override;
  [[nodiscard]] Readings offline(const std::vector<Point>& arms,
                                 std::optional<RandomStream> window) const override;

  [[nodiscard]] Readings on_days(const std::vector<Point>& arms, const std::vector<int>& days) const override;

 private:
  Description description_;
  std::vector<NoisyFunction> online_;
  std::vector<NoisyFunction> offline_;
  double ramp_days_;
};

inline double read_ramp_days(OptionReader& reader) { return reader.number("ramp_days", 0, {0, 1000}); }

/// Returns parameters named x1, x2 and so on, each in [0, 1].
std::vector<Parameter> unit_parameters(int dimensions);

inline Budget test_function_budget(int dimensions) {
  return {.initial_online = dimensions + 1,
          .initial_offline = 10 * dimensions,
          .rounds = 3,
          .candidates = 6,
          .online_per_round = 2,
          .anchors = 0};
}

/// Makes the centre of the box the status quo, and the objective there the baseline.
void centre_status_quo(Scenario::Description& description,
                       const std::function<double(const Point&)>& objective);

/// Holds each source's noise sd, as a share of the sd of its values over the box.
struct RelativeNoise {
  explicit RelativeNoise(OptionReader& reader)
      : online(reader.number("online_noise", 0.1, {0, 100})),
        offline(reader.number("offline_noise", 0.1, {0, 100})) {}

  double online;
  double offline;
};

/// Replaces a scenario's own simulator by a synthetic one, if the option `target_rho2` is given.
class Bending {
 public:
  explicit Bending(OptionReader& reader)
      : target_rho2_(reader.optional_number("target_rho2", {0, 1})), simulator_(reader.simulator()) {}
  /// A scenario without a simulator of its own gives a default target.
  Bending(OptionReader& reader, double usual_rho2)
      : target_rho2_(reader.number("target_rho2", usual_rho2, {0, 1})), simulator_(reader.simulator()) {}

  /// Returns `usual` if there is no target. Otherwise it returns the truth mixed with a smooth random
  /// function, so that the mix has the target squared correlation, and the truth's mean and sd.
  [[nodiscard]] std::function<double(const Point&)> simulator_of(
      const std::function<double(const Point&)>& truth, std::function<double(const Point&)> usual,
      const Problem& problem, RandomStream random) const;

 private:
  std::optional<double> target_rho2_;
  int simulator_;
};

NoisyFunction with_relative_noise(std::function<double(const Point&)> function, const Problem& problem,
                                  double share);

}  // namespace mtbo
