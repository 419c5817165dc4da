#pragma once

#include "experiments/base/json.h"
#include "experiments/base/yaml.h"
#include "mtbo/problem.h"

namespace mtbo {

/// Throws InputError.
Problem read_problem(const Node& node);
/// In the form of the problem file.
Json problem_as_json(const Problem& problem);
std::string problem_as_yaml(const Problem& problem);

inline std::string name_of(Source source) { return source == Source::kOnline ? "online" : "offline"; }

}  // namespace mtbo
