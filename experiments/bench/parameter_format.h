#pragma once

#include "experiments/base/json.h"
#include "experiments/base/map_reader.h"
#include "mtbo/problem.h"

namespace mtbo {

inline constexpr Range kAnyNumber{-1e100, 1e100};

/// Reads a parameter and calls the reader's `finish`. Throws InputError if the parameter is invalid.
Parameter read_parameter(MapReader& reader, const Node& node);
ParameterConstraint read_parameter_constraint(const Node& node, const std::vector<Parameter>& parameters);

/// Returns the parameter in the form that a problem file uses.
Json parameter_as_json(const Parameter& parameter);
Json parameter_constraint_as_json(const ParameterConstraint& constraint,
                                  const std::vector<Parameter>& parameters);

/// Returns the value's label if it has one, and otherwise the number. NaN gives a missing field.
Field value_as_field(const Parameter& parameter, double value);
/// Returns the value with the type that the user gave it.
Json value_as_json(const Parameter& parameter, double value);

/// Returns the value of the label that `text` names, ignoring letter case and how a number is written, or
/// nullopt if there is none. A blank matches the label None, since pandas writes None as a blank.
std::optional<double> find_label(const Parameter& parameter, const std::string& text);

/// Returns the header for a parameter whose own name is taken by another column.
inline std::string qualified(const std::string& parameter) { return "parameter." + parameter; }

}  // namespace mtbo
