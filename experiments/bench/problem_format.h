#pragma once

#include "experiments/base/json.h"
#include "experiments/base/yaml.h"
#include "mtbo/problem.h"

namespace mtbo {

/// Throws InputError.
Problem read_problem(const Node& node);
/// In the form of the problem file.
Json problem_as_json(const Problem& problem);
/// The reverse, for a stored problem. Throws InputError.
Problem problem_from_json(const Json& stored);
std::string problem_as_yaml(const Problem& problem);

/// The header of a parameter whose own name is that of another column.
inline std::string qualified(const std::string& parameter) { return "parameter." + parameter; }

inline std::string name_of(Source source) { return source == Source::kOnline ? "online" : "offline"; }

}  // namespace mtbo
