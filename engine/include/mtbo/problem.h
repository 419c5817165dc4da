#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace mtbo {

/// One value for each parameter of a problem.
using Point = std::vector<double>;

enum class Source : std::uint8_t { kOnline, kOffline };
enum class Goal : std::uint8_t { kMaximize, kMinimize };
enum class Limit : std::uint8_t { kAtLeast, kAtMost };

/// Records the type that the user gave to a value of a choice parameter.
enum class ValueType : std::uint8_t { kText, kInteger, kReal, kBoolean, kNull };

struct Parameter {
  std::string name;
  double lower = 0;
  double upper = 1;
  bool log_scale = false;
  bool integer = false;
  /// If the step is above 0, the only values are `lower` plus multiples of the step.
  double step = 0;
  /// A choice parameter takes only these values, rising from `lower` to `upper`. A fixed parameter has one.
  std::vector<double> values{};
  /// In a choice among strings, these name the values 0, 1, 2 and so on.
  std::vector<std::string> labels{};
  /// Gives the type of each of `values`. If it is empty, labels are text and whole numbers are integers.
  std::vector<ValueType> value_types{};

  static Parameter of_values(std::string name, std::vector<double> values);
  static Parameter of_labels(std::string name, std::vector<std::string> labels);

  /// Returns the allowed value that is nearest to `value`.
  [[nodiscard]] double nearest(double value) const;
  /// Returns whether the parameter can take `value`, up to rounding.
  [[nodiscard]] bool admits(double value) const;
};

/// Requires at_least <= the sum of weights[j] * arm[j] <= at_most, in the parameters' own units.
struct ParameterConstraint {
  std::vector<double> weights;
  double at_least = -std::numeric_limits<double>::infinity();
  double at_most = std::numeric_limits<double>::infinity();

  /// Returns whether `arm` meets the constraint within `tolerance`, or within the rounding error of the sum
  /// if that is larger. The tolerance shrinks in proportion when the terms are tiny.
  [[nodiscard]] bool holds(const Point& arm, double tolerance = 1e-6) const;
};

/// A cheap source of results.
struct Simulator {
  std::string name;
  /// One result costs this much, in the units of Problem::online_cost.
  double cost = 0.02;

  bool operator==(const Simulator&) const = default;
};

inline constexpr int kMostObjectives = 4;

struct Objective {
  std::string metric;
  Goal goal = Goal::kMaximize;
  /// Among several objectives, this is the worst value of interest. If it is empty, it is the status quo's.
  std::optional<double> threshold{};

  /// Returns the factor, 1 or -1, that makes higher values better.
  [[nodiscard]] double sign() const { return goal == Goal::kMaximize ? 1 : -1; }
};

struct Constraint {
  std::string metric;
  Limit limit = Limit::kAtLeast;
  double bound = 0;
  /// If this is true, `bound` is a percent change against the status quo.
  bool relative = false;

  /// Returns 1 or -1, so that sign() * (value - bound) >= 0 where the constraint holds.
  [[nodiscard]] double sign() const { return limit == Limit::kAtLeast ? 1 : -1; }
};

struct Problem {
  std::vector<Parameter> parameters;
  Objective objective;
  std::vector<Constraint> constraints;
  /// The name of the arm that a recommendation must beat.
  std::optional<std::string> status_quo;
  std::vector<ParameterConstraint> parameter_constraints{};
  std::vector<Simulator> simulators{{"offline"}};
  double online_cost = 1;
  /// With further objectives, a method recommends a shortlist of arms, which is scored by its hypervolume.
  std::vector<Objective> other_objectives{};

  [[nodiscard]] int dimensions() const { return static_cast<int>(parameters.size()); }
  [[nodiscard]] bool has_several_objectives() const { return !other_objectives.empty(); }
  /// Returns `objective`, followed by the others.
  [[nodiscard]] std::vector<Objective> objectives() const;
  /// The list must not be empty.
  void set_objectives(const std::vector<Objective>& all);
  /// Returns the sign of the objective that has this metric, or 0 if there is none.
  [[nodiscard]] double sign_of(const std::string& metric) const;
  /// Returns the metrics of the objectives and then those of the constraints, without repeats.
  [[nodiscard]] std::vector<std::string> metrics() const;
  /// Maps a point from the parameters' own units to the unit cube, where models work.
  [[nodiscard]] Point to_unit(const Point& point) const;
  /// Maps a point of the unit cube to the nearest valid arm, in the parameters' own units.
  [[nodiscard]] Point from_unit(const Point& unit) const;
  /// Returns whether each parameter can take its value in `arm`, and the parameter constraints hold.
  [[nodiscard]] bool admits(const Point& arm) const;
  /// Returns "online", or the name of the simulator.
  [[nodiscard]] std::string source_name(Source source, int simulator = 0) const;
  /// Throws InputError, naming the cause, unless methods can work on this problem.
  void validate() const;
};

/// One metric of one arm in one trial.
struct Observation {
  std::string arm_name;
  Source source = Source::kOnline;
  int trial_index = 0;
  std::string metric_name;
  /// NaN marks a pending arm, whose result is not in yet.
  double mean = 0;
  /// The standard error of `mean`: 0 is exact, and NaN is unknown.
  double sem = 0;
  /// The values are in the parameters' own units.
  Point parameters;
  /// Indexes Problem::simulators if the result is offline.
  int simulator = 0;
  /// If this is above 0, the arm had run for this many days, and `mean` is over all of them.
  double days_running = 0;
  /// This part of `sem` comes from a control that the arms of the test share. It adds in quadrature.
  double control_sem = 0;
};

struct Budget {
  int initial_online = 20;
  int initial_offline = 100;
  int rounds = 2;
  /// The most offline arms that a method may ask for in a round.
  int candidates = 30;
  int online_per_round = 10;
  /// This many arms of the initial offline design are run again with every simulator batch.
  int anchors = 5;
  /// If the cost is above 0, a run goes on until it has spent this much, counting its initial design.
  /// `rounds` and `anchors` are then ignored.
  double cost = 0;
  /// Under a cost budget, a method that chooses its sources may ask for this many results in a round.
  int batch = 1;
  /// If this is true, the initial online arms are the first arms of the offline design.
  bool shared_design = false;
  /// If this is above 0, the design is left to the method. A run starts with no results, and has at most this
  /// many online tests and `simulations` simulator runs in `rounds` rounds. The other counts are then
  /// ignored.
  int tests = 0;
  int simulations = 0;
  /// With several objectives, a method may recommend this many arms.
  int shortlist = 5;
  /// If this is above 0, a run follows a calendar of this many days. In each round, at most `slots` arms run
  /// for `days_per_round` days. Of the other counts, only `initial_offline` and `candidates` then apply.
  int days = 0;
  int days_per_round = 2;
  int slots = 12;
  /// If this is false, every seed starts from the same design, which is the plain Sobol sequence.
  bool scrambled_design = true;

  /// Returns the most arms that a run of `rounds` rounds can test, online and in one simulator together.
  [[nodiscard]] double num_arms() const;
  /// Throws InputError if a count or the cost is out of range, or if the counts contradict each other.
  void validate() const;
};

struct NamedArm {
  std::string name;
  /// The values are in the parameters' own units.
  Point parameters;
};

struct RunningArm {
  std::string arm_name;
  /// The values are in the parameters' own units.
  Point parameters;
  int days_running = 0;
};

struct NamedValue {
  std::string name;
  double value = 0;
};

}  // namespace mtbo
