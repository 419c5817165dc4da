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
  /// From 1; round 0 is the initial design.
  int round = 1;
  Source source = Source::kOnline;
  int count = 0;
};

struct Recommendation {
  /// An arm tested online. None keeps the status quo, or recommends nothing where there is none.
  std::optional<std::string> arm_name;
  /// Recorded in diagnostics.csv.
  std::vector<NamedValue> diagnostics;
};

/// A round of a run with a cost budget.
struct Offer {
  int round = 1;
  /// The most choices.
  int count = 1;
  /// Of the budget's cost.
  double remaining = 0;
};

struct Choice {
  Point arm{};
  Source source = Source::kOnline;
  /// Of an offline choice: its place in Problem::simulators.
  int simulator = 0;
};

/// An optimizer, for one run. An exception from any call fails that run alone.
class Method {
 public:
  virtual ~Method() = default;

  virtual void tell(const std::vector<Observation>& observations) = 0;
  /// Up to `request.count` arms, in the parameters' own units and within their bounds.
  virtual std::vector<Point> ask(const Request& request) = 0;
  virtual Recommendation recommend() = 0;

  /// Whether it is told of every simulator, and not only of the first.
  [[nodiscard]] virtual bool knows_sources() const { return false; }
  /// Under a cost budget: what to run next. Choices that the money does not cover are dropped, and the run
  /// ends if none is left. A method that gives no list at all is asked by the budget's pattern instead.
  virtual std::optional<std::vector<Choice>> choose(const Offer& /*offer*/) { return std::nullopt; }
};

/// All that a method may know besides its observations.
struct MethodContext {
  Problem problem;
  Budget budget;
  RandomStream random{0};
  /// For a method that brings its own generator. It changes whenever `random` does.
  int seed = 0;
  /// The run ends at its next step once this is requested. A method that waits long should look at it.
  std::stop_token stop{};
  /// What a unit of constraint violation costs the score.
  double penalty = 2;
  /// If not empty, the only arms that can be tested. Any other moves to the nearest that its source has not
  /// run.
  std::vector<Point> pool{};
  /// If set, keeps a text for people with the run, in the result folder.
  std::function<void(const std::string&)> keep_messages{};
  /// Each constraint's violation is multiplied by its weight before `penalty` applies. If this is empty,
  /// every weight is 1.
  std::vector<double> penalty_weights{};
};

/// Called once for each run, from several threads at once.
using MethodFactory = std::function<std::unique_ptr<Method>(const MethodContext&)>;

struct MethodEntry {
  std::string name;
  std::string summary;
  /// Reads the method's options, before any run starts.
  std::function<MethodFactory(OptionReader&)> configure;
  /// Rises when its choices change on purpose. A result folder never mixes two versions.
  int version = 1;
  /// The default of its key `offline_metrics` is then `all`.
  bool takes_all_metrics = false;
  /// If this is false, the method is told no simulator result and is charged for none.
  bool uses_simulators = true;
};

}  // namespace mtbo
