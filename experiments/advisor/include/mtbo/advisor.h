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
  /// COLUMN=VALUE filters on the rows.
  Texts where{};
  /// Name the two texts of Experiment::parse in messages.
  std::string problem_origin = "the problem";
  std::string data_origin = "the data";
  /// A CSV text with the parameters of each `arm_name`, for data that have only the names.
  std::string arms{};
  std::string arms_origin = "the arms";
};

/// A problem with its results so far. Immutable, so threads may share it.
class Experiment {
 public:
  struct State;

  /// From the files of docs/own-data.md. An empty `data` is an experiment that has not begun.
  static Experiment load(const std::filesystem::path& problem, const std::filesystem::path& data,
                         const DataOptions& options = {});
  /// From the texts of those files.
  static Experiment parse(const std::string& problem, const std::string& data,
                          const DataOptions& options = {});

  [[nodiscard]] const Problem& problem() const;
  /// The results and the pending arms. A parameter that a simulator or a baseline lacks is NaN.
  [[nodiscard]] std::vector<Observation> observations() const;
  /// The arms of a CSV text with a column for each parameter, as `--predict` and `--pool` read them.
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

/// What one metric's offline results are worth: those of the most useful simulator, if there are several.
struct MetricAdvice {
  enum class Simulator : std::uint8_t { kNoOfflineData, kTooFewPoints, kHelps, kDoesNotHelp };

  std::string name{};
  Simulator simulator = Simulator::kNoOfflineData;
  int num_online = 0;
  int num_offline = 0;
  /// How alike the simulator and the truth change between nearby tested arms. Over the whole space their
  /// correlation can be
  /// much higher.
  Estimate rho{};
  /// The online change that goes with one unit of offline change.
  double slope = kNaN;
  /// The name of that simulator.
  std::string source{};
  /// The results that are left out as wild.
  std::vector<Observation> doubted{};
};

/// Of the recommended arm on one metric.
struct Effect {
  std::string metric;
  /// The mean of the arm's online rows.
  double observed = kNaN;
  Prediction predicted{};
  /// The arm minus the status quo, if there is one.
  Prediction change{kNaN, kNaN};
  double percent_change = kNaN;
  /// With 95% intervals: of the noiseless value, and of a new result.
  Estimate interval{};
  Estimate new_result{};
};

struct TestedArm {
  std::string name{};
  Point parameters{};
  Prediction objective{};
  /// The probability that it meets every constraint.
  double feasibility = kNaN;
  /// Why it is never recommended: `out of bounds`, `doubted`, `infeasible` or `failed`. Empty if it may be.
  std::string obstacle{};
};

struct AdvisedArm {
  /// None keeps the status quo, or says that nothing is feasible.
  std::optional<std::string> arm_name{};
  Point parameters{};
  /// The probability that it meets every constraint.
  double feasibility = kNaN;
  bool any_feasible = false;
  std::vector<Effect> effects{};
};

struct Advice {
  struct State;

  AdvisedArm recommendation{};
  std::vector<MetricAdvice> metrics{};
  Texts warnings{};
  /// Each that was tested online, but for the status quo.
  std::vector<TestedArm> tested{};
  /// The library's own.
  std::shared_ptr<const State> state{};

  /// With the columns of predictions.csv.
  [[nodiscard]] Table predict(const std::vector<NamedArm>& arms) const;
  /// What `mtbo fit` prints.
  [[nodiscard]] std::string text() const;
};

/// The problem's metrics must have online results.
Advice fit(const Experiment& experiment, const AdviceOptions& options = {});

struct SuggestOptions {
  /// The name of the source that the batch is for. `best`, unless a source has that name, is the one that
  /// tells most for its cost.
  std::string source = "online";
  int count = 1;
  int seed = 0;
  Control control{};
  /// Adds the status quo, or a simulator's anchors, so that drift can be told from effects.
  bool with_controls = false;
  /// If not empty, the only arms to choose from.
  std::vector<NamedArm> pool{};
  /// Whose model and search it takes: `adaptive` or `auto`.
  std::string method = "adaptive";

  void validate() const;
};

struct NextBatch {
  std::string source{};
  int trial_index = 0;
  std::vector<NamedArm> arms{};
  /// Earlier arms to run again with them.
  std::vector<NamedArm> controls{};
  /// For the user, beside the rows.
  Texts notes{};
  /// A header, then pending rows in the layout of the experiment's data.
  std::string csv{};
};

/// Space-filling until there are results to model. Throws InputError if the parameters do not allow that many
/// new arms.
NextBatch suggest(const Experiment& experiment, const SuggestOptions& options);

struct SizeOptions {
  /// The squared correlation that is expected of the simulator.
  double rho2 = kNaN;
  /// An online test's standard error, over the metric's sd across arms.
  double online_noise = kNaN;
  /// The error to reach, over the metric's variance across arms.
  double target_mse = kNaN;
  /// Empty is the objective. The first simulator that has it is taken.
  std::string metric{};
  int seed = 0;
  Control control{};

  void validate() const;
};

struct Sizing {
  struct State;

  /// With the offline runs that there are; none if 512 do not meet the target.
  std::optional<int> online_tests{};
  /// num_online, num_offline, mse and bound.
  Table table{};
  /// The library's own.
  std::shared_ptr<const State> state{};
};

/// From offline results alone.
Sizing size_experiment(const Experiment& experiment, const SizeOptions& options);

}  // namespace mtbo
