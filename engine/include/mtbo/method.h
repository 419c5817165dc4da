#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "mtbo/option_reader.h"
#include "mtbo/problem.h"
#include "mtbo/random_stream.h"

namespace mtbo {

struct Request {
  /// Rounds count from 1, since round 0 is the initial design.
  int round = 1;
  Source source = Source::kOnline;
  int count = 0;
  /// On a calendar, an online request lists the arms that ran in the last round. An arm keeps running if the
  /// answer has it again, and otherwise stops.
  std::vector<RunningArm> running{};
};

struct Recommendation {
  /// Names an arm that was tested online. Leaving it empty keeps the status quo, or recommends nothing if the
  /// problem has no status quo.
  std::optional<std::string> arm_name{};
  /// These values are recorded in diagnostics.csv.
  std::vector<NamedValue> diagnostics{};
  /// With several objectives, this shortlist takes the place of `arm_name`. It has at most Budget::shortlist
  /// arms that were tested online.
  std::vector<std::string> arm_names{};
};

/// Says what a method may spend in one round of a run with a cost budget.
struct Offer {
  int round = 1;
  /// The method may return at most this many choices.
  int count = 1;
  /// This much of the cost budget is still unspent.
  double remaining = 0;
};

/// Says what is left of a budget of tests, at the start of a round. On a calendar, `tests` and `simulations`
/// are the slots and the candidates of this round alone.
struct Remainder {
  /// Rounds count from 1.
  int round = 1;
  /// This many rounds are left, counting this one.
  int rounds = 1;
  int tests = 0;
  int simulations = 0;
};

/// The sizes of one round under a budget of tests.
struct RoundPlan {
  /// Simulator batches of these sizes are run one after another, before the online tests.
  std::vector<int> simulations{};
  int tests = 0;
};

struct Choice {
  Point arm{};
  Source source = Source::kOnline;
  /// Indexes Problem::simulators if the choice is offline.
  int simulator = 0;
};

/// An optimizer that serves one run. An exception from any call fails that run alone.
class Method {
 public:
  virtual ~Method() = default;

  virtual void tell(const std::vector<Observation>& observations) = 0;
  /// Returns up to `request.count` arms, in the parameters' own units and within their bounds.
  virtual std::vector<Point> ask(const Request& request) = 0;
  virtual Recommendation recommend() = 0;

  /// Returns whether the method is told the results of every simulator, and not only of the first.
  [[nodiscard]] virtual bool knows_sources() const { return false; }
  /// Returns the arms and sources to run next under a cost budget. Choices that the budget does not cover are
  /// dropped, and the run ends if none is left. If this returns nullopt, `ask` is called instead, with the
  /// counts that the budget sets.
  virtual std::optional<std::vector<Choice>> choose(const Offer& /*offer*/) { return std::nullopt; }
  /// Returns the sizes of the next round under a budget of tests or a calendar. `ask` is then called for each
  /// batch, even before any result. Sizes are cut to what is left. If this returns nullopt, the round gets an
  /// equal share of what is left, and the first round is space-filling.
  virtual std::optional<RoundPlan> plan(const Remainder& /*left*/) { return std::nullopt; }
};

/// Holds all that a method may know besides its observations.
struct MethodContext {
  Problem problem;
  Budget budget;
  RandomStream random{0};
  /// Seeds a method that brings its own generator. It changes whenever `random` does.
  int seed = 0;
  /// The run ends at its next step once a stop is requested. A method that waits long should poll this.
  std::stop_token stop{};
  /// The score loses this much for each unit of constraint violation.
  double penalty = 2;
  /// If the pool is not empty, only its arms can be tested. Any other arm is replaced by the nearest one in
  /// the pool that the source has not yet run.
  std::vector<Point> pool{};
  /// If set, this saves a human-readable log with the run, in the result folder.
  std::function<void(const std::string&)> keep_messages{};
  /// Each constraint's violation is multiplied by its weight before `penalty` applies. If this is empty,
  /// every weight is 1.
  std::vector<double> penalty_weights{};
};

/// Creates the method for one run. It may be called from several threads at once.
using MethodFactory = std::function<std::unique_ptr<Method>(const MethodContext&)>;

struct MethodEntry {
  std::string name;
  std::string summary;
  /// Reads the method's options, before any run starts.
  std::function<MethodFactory(OptionReader&)> configure;
  /// Raise this when the method's choices change on purpose. A result folder never mixes two versions.
  int version = 1;
  /// If this is true, the method's option `offline_metrics` defaults to `all`.
  bool takes_all_metrics = false;
  /// If this is false, the method is told no simulator result and is charged for none.
  bool uses_simulators = true;
  /// If this is false, a study refuses to run the method on a problem with several objectives.
  bool takes_several_objectives = false;
};

}  // namespace mtbo
