#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mtbo/estimate.h"
#include "mtbo/option_reader.h"
#include "mtbo/problem.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// A noiseless value, and the sd of the Gaussian noise that an observation of it gets.
struct Reading {
  double value = 0;
  double sem = 0;
  /// This part of `sem` comes from the control, and adds in quadrature. The arms of a test may share it.
  double control_sem = 0;

  bool operator==(const Reading&) const = default;
};

/// Readings are indexed by arm, then by metric in the order of Scenario::Description::metrics.
using Readings = std::vector<std::vector<Reading>>;

/// A scenario is a benchmark problem that methods are run on. It is immutable once built, so threads may
/// share it. Arms are in the parameters' own units.
class Scenario {
 public:
  struct Description {
    Problem problem;
    /// Lists the problem's metrics, and any others that studies may look at.
    std::vector<std::string> metrics;
    /// This must be set if and only if the problem names a status quo.
    std::optional<Point> status_quo{};
    /// This value of the objective scores 0. It is the status quo's value, if there is a status quo.
    double baseline = 0;
    /// The score loses this much for each unit of constraint violation. If it is left as NaN, the study
    /// measures a penalty that does not depend on the units of the constraints.
    double penalty = kNaN;
    /// The objective's published optimum. Without one, the study searches the noiseless values for it.
    /// With several objectives, it always searches, and neither the baseline nor the penalty has an effect.
    std::optional<double> optimum{};
    /// Names the unit of the metrics, for axis labels.
    std::string unit = "objective units";
    /// These values, such as the results of calibration, are recorded in the manifest.
    std::vector<NamedValue> facts{};
    /// If the pool is not empty, only its arms can be tested.
    std::vector<Point> pool{};
    /// Set this if the metrics are smooth, with few peaks, in up to about 20 continuous parameters. The
    /// search for the optimum then takes a fifth of the evaluations.
    bool is_smooth = false;
    /// The study fills in a weight for each constraint when it measures the penalty.
    std::vector<double> penalty_weights{};
    /// Says whether the arms of a test share their control's noise. By default, they do only on a calendar.
    std::optional<bool> shares_control{};
  };

  virtual ~Scenario() = default;

  [[nodiscard]] virtual const Description& description() const = 0;
  [[nodiscard]] virtual Readings online(const std::vector<Point>& arms) const = 0;
  /// Returns the readings of one simulator batch. `window` seeds the batch's drift; without it there is none.
  [[nodiscard]] virtual Readings offline(const std::vector<Point>& arms,
                                         std::optional<RandomStream> window) const = 0;
  /// Returns any other measurements of an arm that explain the simulator's bias. The bias study records them.
  [[nodiscard]] virtual std::vector<NamedValue> inspect(const Point& /*arm*/) const { return {}; }
  /// Returns a batch from one of several simulators. Simulator 0 must agree with `offline`.
  [[nodiscard]] virtual Readings simulate(int /*simulator*/, const std::vector<Point>& arms,
                                          std::optional<RandomStream> window) const {
    return offline(arms, window);
  }
  /// Returns what each arm shows on the given day of its test, of which the first is 1. In the long run this
  /// must approach `online`, whose standard errors are taken to be those of 14 days.
  [[nodiscard]] virtual Readings on_days(const std::vector<Point>& arms,
                                         const std::vector<int>& /*days*/) const {
    return online(arms);
  }
};

/// Caches costly parts that the scenarios of one study share. Scenarios are built one at a time.
class BuildCache {
 public:
  /// Returns the value stored under `key`, calling `make` only the first time that the key is asked for.
  template <typename Value, typename Make>
  std::shared_ptr<const Value> get(const std::string& key, const Make& make) {
    std::shared_ptr<const void>& slot = parts_[key];
    if (!slot) slot = std::make_shared<const Value>(make());
    return std::static_pointer_cast<const Value>(slot);
  }

 private:
  std::map<std::string, std::shared_ptr<const void>> parts_;
};

/// A scenario whose options are read but whose world is not yet built.
struct ScenarioRecipe {
  /// Builds one world, and may throw InputError.
  std::function<std::shared_ptr<const Scenario>(int world_seed, BuildCache& cache)> build;
  /// Raise this when the scenario's model or constants change, but not for changes in rounding.
  int version = 1;
  Budget budget{};
  /// `mtbo compare` tolerates this much loss of score.
  double margin = 0.1;
  /// One world takes this much memory. Recipes with the same nonempty `memory_key` share that memory.
  double megabytes = 0;
  std::string memory_key{};
  /// Recipes with the same nonempty key have the same problem and truth, and so one best value.
  std::string truth_key{};
  /// These repeat the problem's simulators and costs, so that a budget is checked before a world is built.
  std::vector<Simulator> simulators{{"offline"}};
  double online_cost = 1;
};

struct ScenarioEntry {
  std::string name;
  std::string summary;
  std::function<ScenarioRecipe(OptionReader&)> configure;
};

}  // namespace mtbo
