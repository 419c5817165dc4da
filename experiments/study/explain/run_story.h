#pragma once

#include <map>

#include "engine/methods/model_based.h"
#include "experiments/study/collection.h"
#include "mtbo/extensions.h"

namespace mtbo {

/// One result of one arm. Its lists have an entry for each of the problem's metrics, which is NaN if unknown.
struct ArmResult {
  std::string name;
  std::string source;
  int round = 0;
  Point parameters{};
  Point means{};
  Point sems{};
  /// These are the true online values of the long run, whichever source ran the arm.
  Point truths{};

  [[nodiscard]] bool is_online() const { return source == "online"; }
};

/// Holds all that is known of one run.
struct RunStory {
  RunAddress address;
  Problem problem;
  WorldFacts facts;
  std::vector<TracePoint> trace{};
  /// The results are in the order in which they came. An arm on a calendar has only its last reading, under
  /// the round in which it started.
  std::vector<ArmResult> results{};
  /// Each constraint has its bound in the metric's own units.
  std::vector<double> bounds{};
  /// The world is null if it cannot be built again.
  std::shared_ptr<const Scenario> world{};
  /// Some rounds have the models of a built-in method, as they were when it recommended.
  std::map<int, std::vector<MetricModel>> models{};
  Texts warnings{};

  [[nodiscard]] std::size_t metric_index(const std::string& metric) const;
  /// Returns the online results, without the status quo's exact one.
  [[nodiscard]] std::vector<ArmResult> tests() const;
  /// Returns the last online result of each arm that was recommended in the end.
  [[nodiscard]] std::vector<ArmResult> recommended() const;
  /// Returns the metrics whose constraints these values break.
  [[nodiscard]] Texts broken_by(const Point& values) const;
  /// Returns the true values of the problem's metrics at some arms. It needs the world.
  [[nodiscard]] std::vector<Point> truths_at(const std::vector<Point>& arms) const;
};

/// Reads a run, builds its world again if that is possible, and repeats it if its method is built in. Throws
/// InputError if the run failed or is missing.
RunStory tell_story(const Results::State& state, const RunAddress& run, const Extensions& extensions);

/// These add the topics about the arms that were run, and about what the method's models believed.
void add_arm_topics(const RunStory& story, Section& section);
void add_model_topics(const RunStory& story, Section& section);

}  // namespace mtbo
