#pragma once

#include "experiments/base/json.h"
#include "experiments/base/map_reader.h"
#include "mtbo/problem.h"

namespace mtbo {

inline constexpr Range kAnyNumber{-1e100, 1e100};

/// Finishes the reader. Throws InputError.
Parameter read_parameter(MapReader& reader, const Node& node);
ParameterConstraint read_parameter_constraint(const Node& node, const std::vector<Parameter>& parameters);

/// In the form of the problem file.
Json parameter_as_json(const Parameter& parameter);
Json parameter_constraint_as_json(const ParameterConstraint& constraint,
                                  const std::vector<Parameter>& parameters);

/// A label, or else the number. NaN is missing.
Field value_as_field(const Parameter& parameter, double value);
/// Returns the value with the type that the user gave it.
Json value_as_json(const Parameter& parameter, double value);

/// The value of a label in any letter case, or of a number however it is written; none if there is no such
/// label. A blank is the label None, which pandas writes so.
std::optional<double> find_label(const Parameter& parameter, const std::string& text);

/// The header of a parameter whose own name is that of another column.
inline std::string qualified(const std::string& parameter) { return "parameter." + parameter; }

}  // namespace mtbo
