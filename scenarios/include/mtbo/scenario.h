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

  bool operator==(const Reading&) const = default;
};

/// By arm, then by metric in the order of Scenario::Description::metrics.
using Readings = std::vector<std::vector<Reading>>;

/// What a method is tried on. Immutable once built, so that threads share it. Arms are in the
/// parameters' own units.
class Scenario {
 public:
  struct Description {
    Problem problem;
    /// Those of the problem, and any others that studies may look at.
    std::vector<std::string> metrics;
    /// Present exactly if the problem names one.
    std::optional<Point> status_quo{};
    /// The objective's value that scores 0: the status quo's, if there is one.
    double baseline = 0;
    /// What a unit of constraint violation costs the score. If it is left as NaN, the study measures a
    /// penalty that does not depend on the units of the constraints.
    double penalty = kNaN;
    /// The objective's published optimum. Without one, the truth is searched.
    std::optional<double> optimum{};
    /// Of the metrics, for axis labels.
    std::string unit = "objective units";
    /// Recorded in the manifest: what calibration found, for one.
    std::vector<NamedValue> facts{};
    /// If not empty, the only arms that can be tested.
    std::vector<Point> pool{};
    /// Whether the metrics are smooth, with few peaks, in up to about 20 continuous parameters. The search of
    /// the truth then takes a fifth of the evaluations.
    bool is_smooth = false;
    /// The study fills in a weight for each constraint when it measures the penalty.
    std::vector<double> penalty_weights{};
  };

  virtual ~Scenario() = default;

  [[nodiscard]] virtual const Description& description() const = 0;
  [[nodiscard]] virtual Readings online(const std::vector<Point>& arms) const = 0;
  /// One simulator batch, drifted by `window`; undrifted without one.
  [[nodiscard]] virtual Readings offline(const std::vector<Point>& arms,
                                         std::optional<RandomStream> window) const = 0;
  /// Anything else about an arm that explains the bias; the bias study records it.
  [[nodiscard]] virtual std::vector<NamedValue> inspect(const Point& /*arm*/) const { return {}; }
  /// As `offline`, which is simulator 0, for a problem with several.
  [[nodiscard]] virtual Readings simulate(int /*simulator*/, const std::vector<Point>& arms,
                                          std::optional<RandomStream> window) const {
    return offline(arms, window);
  }
};

/// Costly parts that the scenarios of one study share. Scenarios are built one at a time.
class BuildCache {
 public:
  /// What `make` returned the first time that `key` was asked for.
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
  /// May throw InputError.
  std::function<std::shared_ptr<const Scenario>(int world_seed, BuildCache& cache)> build;
  /// Rises when the model or its constants change, and not for rounding.
  int version = 1;
  Budget budget{};
  /// The loss of score that `mtbo compare` tolerates.
  double margin = 0.1;
  /// Of one world. Recipes with the same nonempty `memory_key` share it.
  double megabytes = 0;
  std::string memory_key{};
  /// Recipes with the same nonempty key have the same problem and truth, and so one best value.
  std::string truth_key{};
  /// Those of its problem, so that a budget is checked before a world is built.
  std::vector<Simulator> simulators{{"offline"}};
  double online_cost = 1;
};

struct ScenarioEntry {
  std::string name;
  std::string summary;
  std::function<ScenarioRecipe(OptionReader&)> configure;
};

}  // namespace mtbo
