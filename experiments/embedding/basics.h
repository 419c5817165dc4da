#pragma once

/// This layer is the library as another language sees it. Its headers need only the public ones, and it
/// passes plain values. Anything here may throw InputError, and may change in any release.

#include <cstdint>
#include <functional>
#include <variant>

#include "mtbo/control.h"
#include "mtbo/problem.h"
#include "mtbo/table.h"

namespace mtbo::embedding {

/// A matrix has a row of numbers for each arm.
using Rows = std::vector<std::vector<double>>;

/// The value of a parameter keeps the type that the user gave it.
using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

struct Column {
  std::string name;
  /// A column holds either numbers alone, or values of any type.
  std::variant<std::vector<double>, std::vector<Value>> values;
  /// Whole numbers are integers, as in pandas.read_csv, unless they belong to a continuous parameter.
  bool has_integers = false;
};
using Columns = std::vector<Column>;

/// Returns the columns of a table, in which the `parameters` have their own types.
Columns columns_of(const Table& table, const std::vector<Parameter>& parameters = {});

std::string version();
/// Returns a digest that changes with the library's code and the width of its vectors.
std::string build_digest();
/// Returns the message of an error in the terms of a caller that gives settings as keyword arguments.
std::string message_of(const std::exception& error);

/// Calls `work` with the threads that `control` and the machine allow.
void perform(const Control& control, const std::function<void()>& work);
int allowed_threads(const Control& control);
/// Calls `work`, which a stop may cut short anywhere with an exception.
void interruptibly(const std::stop_token& stop, const std::function<void()>& work);

/// Checks the text of a problem file, and returns the problem as JSON.
std::string check_problem(const std::string& text, const std::string& origin);
/// Reads the JSON that `check_problem` returns.
Problem parse_problem(const std::string& json);
/// Returns a space-filling design.
Rows design(const Problem& problem, int count, int seed);
/// Returns the number of a source: 0 is online, and the simulators follow.
int source_named(const Problem& problem, const std::string& name);

}  // namespace mtbo::embedding
