#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "experiments/base/map_reader.h"
#include "experiments/base/table.h"
#include "mtbo/method.h"
#include "mtbo/scenario.h"

namespace mtbo {

/// A method as a config gives it. Studies without methods have one, with an empty label.
struct Entrant {
  std::string label{};
  /// With `name`, and with all defaults.
  Json settings = Json::object();
  MethodFactory factory{};
  int method_seed = 0;
};

struct RunInput {
  const Scenario& scenario;
  const Budget& budget;
  const Entrant& entrant;
  int seed;
};

struct RunOutput {
  std::map<std::string, Table> tables{};
  /// The one under way, which a failure is recorded with.
  int round = 0;
};

struct StudyRecipe {
  /// Fills the study's tables, which come with their columns.
  std::function<void(const RunInput&, RunOutput&)> run;
  /// Roughly what one run does, for an estimate of its time.
  double arms_evaluated = 0;
  double model_seconds = 0;
};

struct StudyEntry {
  std::string name;
  /// Each table of a run, without rows.
  std::map<std::string, Table> tables;
  StudyRecipe (*configure)(MapReader& reader, const Budget& budget);
};

inline constexpr const char* kOptimization = "optimization";

StudyRecipe configure_optimization(MapReader& reader, const Budget& budget);
StudyRecipe configure_bias(MapReader& reader, const Budget& budget);
StudyRecipe configure_drift(MapReader& reader, const Budget& budget);
StudyRecipe configure_cross_validation(MapReader& reader, const Budget& budget);
StudyRecipe configure_learning_curves(MapReader& reader, const Budget& budget);

const std::vector<StudyEntry>& studies();
/// Throws InputError if there is none.
const StudyEntry& study_named(const std::string& name);

/// Roughly, for one metric with this many observations.
double seconds_to_fit(int observations);

}  // namespace mtbo
