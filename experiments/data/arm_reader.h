#pragma once

#include <map>
#include <string>
#include <vector>

#include "experiments/data/layout.h"

namespace mtbo {

using ArmsByName = std::map<std::string, Point>;

/// Reads the name and parameters of each line's arm, and checks that a name means one arm.
class ArmReader {
 public:
  /// If `known` is not empty, it supplies each arm's parameters, and the sheet needs only the names.
  ArmReader(const Problem& problem, const ArmColumns& columns, Sheet& sheet, ArmsByName known = {})
      : problem_(problem), columns_(columns), sheet_(sheet), known_(std::move(known)) {}

  /// Returns a line's arm. A blank parameter is NaN, as is an invalid one of the status quo. Without a column
  /// of names, an arm is named by its parameters.
  NamedArm read(const Sheet::Line& line);

 private:
  double value_of(const Sheet::Line& line, int parameter);
  void match_earlier(const Sheet::Line& line, NamedArm& arm);

  const Problem& problem_;
  const ArmColumns& columns_;
  Sheet& sheet_;
  ArmsByName known_;
  /// Maps each arm's name to the line where it first appeared, and its parameters.
  std::map<std::string, std::pair<int, Point>> seen_;
};

/// Returns each arm of a CSV text once, leaving out a status quo that has no parameters. Throws InputError.
std::vector<NamedArm> read_arms(ProblemFile file, std::string_view text, const std::string& origin);

/// Returns how far a value may have moved by being stored in single precision or printed with six digits.
double rounding_of(const Parameter& parameter, double value);

/// Returns a name such as "a=1 b=trees".
std::string name_by_parameters(const Problem& problem, const Point& arm);

}  // namespace mtbo
