#pragma once

#include <map>

#include "experiments/base/json.h"
#include "experiments/base/yaml.h"
#include "experiments/bench/parameter_format.h"
#include "mtbo/problem.h"

namespace mtbo {

/// By the name in the problem: the header in a data file.
using NamedColumns = std::map<std::string, std::string>;

/// A problem, with what its file says of the data's headers.
struct ProblemFile {
  Problem problem{};
  NamedColumns parameter_columns{};
  NamedColumns metric_columns{};
  /// By source: those that it has of its own.
  std::map<std::string, NamedColumns> source_columns{};
  /// Read from a wide table, and reported by the simulators of a `table` scenario.
  Texts extra_metrics{};
  /// What the data call a source in their column `trial_type`, where that is not its name.
  std::map<std::string, std::string> trial_types{};
};

/// Throws InputError.
ProblemFile read_problem(const Node& node);

/// Throws InputError unless it is above 0.
double read_cost(MapReader& reader, const std::string& key, double fallback);

/// In the form of the problem file.
Json problem_as_json(const Problem& problem);
Json problem_as_json(const ProblemFile& file);
Json sources_as_json(const Problem& problem);
/// The reverse of problem_as_json, for a stored problem. Throws InputError.
Problem problem_from_json(const Json& stored);
std::string problem_as_yaml(const Problem& problem);

}  // namespace mtbo
