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

/// The type that a value of a choice had where the user gave it.
enum class ValueType : std::uint8_t { kText, kInteger, kReal, kBoolean, kNull };

struct Parameter {
  std::string name;
  double lower = 0;
  double upper = 1;
  bool log_scale = false;
  bool integer = false;
  /// Above 0, the only values are `lower` plus its multiples.
  double step = 0;
  /// The only values of a choice, rising from `lower` to `upper`. A fixed parameter has one.
  std::vector<double> values{};
  /// Of a choice among texts: the names of the values 0, 1, 2 and so on.
  std::vector<std::string> labels{};
  /// The type of each value. If it is empty, labels are text and whole numbers are integers.
  std::vector<ValueType> value_types{};

  static Parameter of_values(std::string name, std::vector<double> values);
  static Parameter of_labels(std::string name, std::vector<std::string> labels);

  /// The value that it can take nearest to any number.
  [[nodiscard]] double nearest(double value) const;
  /// Whether it can take this value, but for rounding.
  [[nodiscard]] bool admits(double value) const;
};

/// at_least <= the sum of weights[j] * arm[j] <= at_most, in the parameters' own units.
struct ParameterConstraint {
  std::vector<double> weights;
  double at_least = -std::numeric_limits<double>::infinity();
  double at_most = std::numeric_limits<double>::infinity();

  /// Within `tolerance`, or the rounding of the sum if that is more.
  [[nodiscard]] bool holds(const Point& arm, double tolerance = 1e-6) const;
};

/// A cheap source of results.
struct Simulator {
  std::string name;
  /// Of one result, in the units of Problem::online_cost.
  double cost = 0.02;

  bool operator==(const Simulator&) const = default;
};

struct Objective {
  std::string metric;
  Goal goal = Goal::kMaximize;

  /// The factor that makes higher better.
  [[nodiscard]] double sign() const { return goal == Goal::kMaximize ? 1 : -1; }
};

struct Constraint {
  std::string metric;
  Limit limit = Limit::kAtLeast;
  double bound = 0;
  /// Whether `bound` is a percent change against the status quo.
  bool relative = false;

  /// sign() * (value - bound) >= 0 where the constraint holds.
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

  [[nodiscard]] int dimensions() const { return static_cast<int>(parameters.size()); }
  /// The objective's metric, then those of the constraints, each once.
  [[nodiscard]] std::vector<std::string> metrics() const;
  /// From the parameters' own units to the unit cube, where models work.
  [[nodiscard]] Point to_unit(const Point& point) const;
  /// The reverse, moved to the nearest arm that the problem admits.
  [[nodiscard]] Point from_unit(const Point& unit) const;
  /// Whether each parameter can take its value, and the parameter constraints hold.
  [[nodiscard]] bool admits(const Point& arm) const;
  /// `online`, or a simulator's.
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
  /// In the parameters' own units.
  Point parameters;
  /// Of an offline result: its place in Problem::simulators.
  int simulator = 0;
};

struct Budget {
  int initial_online = 20;
  int initial_offline = 100;
  int rounds = 2;
  /// The most offline arms that a method may ask for in a round.
  int candidates = 30;
  int online_per_round = 10;
  /// Arms of the initial offline design that are run again with every simulator batch.
  int anchors = 5;
  /// Above 0, a run goes on until this is spent, with its initial design, and `rounds` and `anchors` are
  /// ignored.
  double cost = 0;
  /// The most results that a method which chooses its sources may ask for in a round of such a run.
  int batch = 1;
  /// The initial online arms are the first of the offline design.
  bool shared_design = false;

  /// The most arms that one run of `rounds` tests, online and in one simulator.
  [[nodiscard]] double num_arms() const;
  /// Throws InputError.
  void validate() const;
};

struct NamedArm {
  std::string name;
  /// In the parameters' own units.
  Point parameters;
};

struct NamedValue {
  std::string name;
  double value = 0;
};

}  // namespace mtbo
