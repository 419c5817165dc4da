#pragma once

#include <map>

#include "engine/model/screening/screened_metric.h"
#include "experiments/base/json.h"
#include "experiments/base/yaml.h"
#include "experiments/bench/parameter_format.h"
#include "mtbo/problem.h"

namespace mtbo {

/// Maps a name in the problem to its header in a data file.
using NamedColumns = std::map<std::string, std::string>;

/// Says how a metric is recorded and modelled.
struct MetricFormat {
  ScaleChoice scale = ScaleChoice::kByEvidence;
  /// If these are not empty, the metric is a rate, and they are the headers of its two counts.
  std::string successes{};
  std::string trials{};

  [[nodiscard]] bool is_counted() const { return !trials.empty(); }
};

/// A problem, with what its file says of the data's headers.
struct ProblemFile {
  Problem problem{};
  NamedColumns parameter_columns{};
  NamedColumns metric_columns{};
  /// Maps a source's name to the metric columns that are specific to that source.
  std::map<std::string, NamedColumns> source_columns{};
  /// These metrics are also read from a wide table, and reported by the simulators of a `table` scenario.
  Texts extra_metrics{};
  /// Maps a source's name to the word for it in the data's column `trial_type`, if that differs.
  std::map<std::string, std::string> trial_types{};
  std::map<std::string, MetricFormat> metric_formats{};

  [[nodiscard]] MetricFormat format_of(const std::string& metric) const;
};

/// Throws InputError, with the location, if the node is not a valid problem.
ProblemFile read_problem(const Node& node);

/// Throws InputError unless the cost is above 0.
double read_cost(MapReader& reader, const std::string& key, double fallback);

/// Returns the problem in the form that a problem file uses.
Json problem_as_json(const Problem& problem);
Json problem_as_json(const ProblemFile& file);
Json sources_as_json(const Problem& problem);
/// Reads a stored problem that problem_as_json wrote. Throws InputError if it is invalid.
Problem problem_from_json(const Json& stored);
std::string problem_as_yaml(const Problem& problem);

}  // namespace mtbo
