#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mtbo/control.h"
#include "mtbo/errors.h"
#include "mtbo/estimate.h"
#include "mtbo/multi_task_model.h"
#include "mtbo/problem.h"
#include "mtbo/table.h"

/// Advice on a user's own data, as `mtbo fit`, `suggest` and `size` give it. Bad input throws InputError with
/// the file, line and cause. Warnings go to the Control of each call.
namespace mtbo {

struct DataOptions {
  /// Only rows that match all these COLUMN=VALUE filters are read.
  Texts where{};
  /// Messages refer to the two texts of Experiment::parse by these names.
  std::string problem_origin = "the problem";
  std::string data_origin = "the data";
  /// A CSV text with the parameters of each `arm_name`, for data that have only the names.
  std::string arms{};
  std::string arms_origin = "the arms";
};

/// A problem with its results so far. It is immutable, so threads may share it.
class Experiment {
 public:
  struct State;

  /// Reads the files that docs/own-data.md describes. An empty `data` is an experiment that has not begun.
  static Experiment load(const std::filesystem::path& problem, const std::filesystem::path& data,
                         const DataOptions& options = {});
  /// Reads the same formats as `load`, from strings.
  static Experiment parse(const std::string& problem, const std::string& data,
                          const DataOptions& options = {});

  [[nodiscard]] const Problem& problem() const;
  /// Returns the results and the pending arms. A parameter that a simulator or a baseline lacks is NaN.
  [[nodiscard]] std::vector<Observation> observations() const;
  /// Reads arms from a CSV text with a column for each parameter, as `--predict` and `--pool` do.
  [[nodiscard]] std::vector<NamedArm> parse_arms(const std::string& text,
                                                 const std::string& origin = "the arms") const;
  [[nodiscard]] const State& state() const { return *state_; }

 private:
  explicit Experiment(State state);

  std::shared_ptr<const State> state_;
};

struct AdviceOptions {
  int seed = 0;
  Control control{};

  void validate() const;
};

/// Says how useful one metric's simulator is. With several simulators, it describes the most useful one.
struct MetricAdvice {
  enum class Simulator : std::uint8_t { kNoOfflineData, kTooFewPoints, kHelps, kDoesNotHelp };

  std::string name{};
  Simulator simulator = Simulator::kNoOfflineData;
  int num_online = 0;
  int num_offline = 0;
  /// The correlation between simulated and online changes among nearby tested arms. Over the whole space, the
  /// correlation can be much higher.
  Estimate rho{};
  /// The online change that goes with one unit of offline change.
  double slope = kNaN;
  /// Names the simulator that is described.
  std::string source{};
  /// These results are outliers, which inform no other arm.
  std::vector<Observation> doubted{};
  /// This is true if the metric is modelled on a logarithmic scale. Predictions are then medians.
  bool is_log = false;
};

/// Describes the recommended arm's effect on one metric.
struct Effect {
  std::string metric;
  /// The mean of the arm's online rows.
  double observed = kNaN;
  Prediction predicted{};
  /// The change is the arm's value minus the status quo's, or NaN if there is no status quo.
  Prediction change{kNaN, kNaN};
  double percent_change = kNaN;
  /// These are the 95% intervals of the noiseless value, and of a new noisy result.
  Estimate interval{};
  Estimate new_result{};
  /// This is the 95% interval of the change.
  Estimate change_interval{};
};

struct TestedArm {
  std::string name{};
  Point parameters{};
  Prediction objective{};
  /// The probability that the arm meets every constraint.
  double feasibility = kNaN;
  /// Says why the arm is never recommended: `out of bounds`, `doubted` (an outlier), `infeasible`, `failed`,
  /// `outdated` (its effect has changed since it ran) or `worse` (measured clearly below the status quo). It
  /// is empty if the arm may be recommended.
  std::string obstacle{};
  /// This has a prediction of each objective, of which `objective` is the first.
  std::vector<Prediction> objectives{};
};

struct AdvisedArm {
  /// An empty name means that the status quo should stay, or that no arm is feasible.
  std::optional<std::string> arm_name{};
  Point parameters{};
  /// The probability that the arm meets every constraint.
  double feasibility = kNaN;
  bool any_feasible = false;
  std::vector<Effect> effects{};
  /// The probability that the arm's objective is truly better than the status quo's, or without one than the
  /// median arm's. It allows for the arm having been picked as the best of many. With several objectives, it
  /// is the probability of being better in all of them.
  double probability_better = kNaN;

  /// Returns whether `probability_better` is at least 0.95.
  [[nodiscard]] bool is_clear() const { return probability_better >= 0.95; }
};

struct Advice {
  struct State;

  AdvisedArm recommendation{};
  std::vector<MetricAdvice> metrics{};
  Texts warnings{};
  /// Lists every arm that was tested online, except the status quo.
  std::vector<TestedArm> tested{};
  /// The state is internal to the library.
  std::shared_ptr<const State> state{};
  /// With several objectives, these are the safe tested arms that no other is predicted to dominate, which
  /// may include the status quo. The recommendation is then the one with the largest hypervolume.
  std::vector<AdvisedArm> front{};

  /// Returns the names of at most `size` arms of the front, which together have the largest hypervolume.
  [[nodiscard]] Texts shortlist(int size) const;

  /// Returns the predicted online values of the arms, with the columns of predictions.csv.
  [[nodiscard]] Table predict(const std::vector<NamedArm>& arms) const;
  /// Returns the summary that `mtbo fit` prints.
  [[nodiscard]] std::string text() const;
};

/// Fits models to the results and recommends an arm. The problem's metrics must have online results.
Advice fit(const Experiment& experiment, const AdviceOptions& options = {});

struct SuggestOptions {
  /// Names the source that the batch is for. `best` picks the source that is most informative for its cost,
  /// unless a source has that name.
  std::string source = "online";
  int count = 1;
  int seed = 0;
  Control control{};
  /// Adds the status quo, or a simulator's anchors, so that drift can be told from effects.
  bool with_controls = false;
  /// If the pool is not empty, arms are chosen only from it.
  std::vector<NamedArm> pool{};
  /// The batch uses the model and search of this method, which is `adaptive` or `auto`. If it is empty, it is
  /// `auto` once the objective has both online and simulator results.
  std::string method{};

  void validate() const;
};

struct NextBatch {
  std::string source{};
  int trial_index = 0;
  std::vector<NamedArm> arms{};
  /// These earlier arms should be run again with the batch.
  std::vector<NamedArm> controls{};
  /// These notes are for showing to the user beside the rows.
  Texts notes{};
  /// The CSV text has a header, and then pending rows in the layout of the experiment's data.
  std::string csv{};
};

/// Returns the next arms to run, which are space-filling until there are results to model. Throws InputError
/// if the parameters do not allow that many new arms.
NextBatch suggest(const Experiment& experiment, const SuggestOptions& options);

struct SizeOptions {
  /// The squared correlation that is expected of the simulator.
  double rho2 = kNaN;
  /// An online test's standard error, divided by the metric's sd across arms.
  double online_noise = kNaN;
  /// The mean squared error to reach, divided by the metric's variance across arms.
  double target_mse = kNaN;
  /// An empty name means the objective. The first simulator with results for the metric is used.
  std::string metric{};
  int seed = 0;
  Control control{};

  void validate() const;
};

struct Sizing {
  struct State;

  /// This many online tests meet the target, given the existing offline runs. It is empty if 512 do not.
  std::optional<int> online_tests{};
  /// The table has the columns num_online, num_offline, mse and bound.
  Table table{};
  /// The state is internal to the library.
  std::shared_ptr<const State> state{};
};

/// Estimates, from offline results alone, how many online tests reach the target error.
Sizing size_experiment(const Experiment& experiment, const SizeOptions& options);

}  // namespace mtbo
