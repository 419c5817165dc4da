// Arms and tables, as NumPy arrays and Python lists.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "experiments/bench/parameter_format.h"
#include "mtbo/errors.h"
#include "python/bindings/bindings.h"

namespace mtbo::python {
namespace {

py::buffer array_of(const std::vector<double>& values, const py::tuple& shape) {
  py::buffer array = py::module_::import("numpy").attr("empty")(shape);
  std::ranges::copy(values, static_cast<double*>(array.request(true).ptr));
  return array;
}

bool is_continuous(const Parameter& parameter) {
  return parameter.values.empty() && !parameter.integer && parameter.step == 0;
}

// Several scenarios may each have a parameter of one name, so the first that has the value decides.
py::object typed_value(const Field& field, const std::vector<const Parameter*>& parameters) {
  const double number = field.number().value_or(kNaN);
  for (const Parameter* parameter : parameters) {
    const auto label = std::ranges::find(parameter->labels, field.text());
    if (parameter->labels.empty() ? std::isnan(number) : label == parameter->labels.end()) continue;
    const Json value = value_as_json(
        *parameter,
        parameter->labels.empty() ? number : static_cast<double>(label - parameter->labels.begin()));
    if (value.is_string()) return py::str(value.get<std::string>());
    if (value.is_boolean()) return py::bool_(value.get<bool>());
    if (value.is_number_integer()) return py::int_(value.get<std::int64_t>());
    return value.is_null() ? py::none() : py::object(py::float_(number));
  }
  return py::float_(number);
}

// A column of whole numbers becomes integers, as in pandas.read_csv, unless it is a continuous parameter's.
py::object column_of(const Table& table, std::size_t column,
                     const std::vector<const Parameter*>& parameters) {
  static const Texts text_columns{"scenario",   "method", "versus",      "arm_name",
                                  "trial_type", "source", "metric_name", "message"};
  py::list values;
  if (std::ranges::any_of(parameters, [](const Parameter* one) { return !is_continuous(*one); })) {
    for (const std::vector<Field>& row : table.rows) values.append(typed_value(row[column], parameters));
    return values;
  }
  const bool is_text = parameters.empty() && std::ranges::count(text_columns, table.columns[column]) > 0;
  std::vector<double> numbers;
  for (const std::vector<Field>& row : table.rows) {
    const std::optional<double> number = is_text ? std::nullopt : row[column].number();
    if (!number) break;
    numbers.push_back(*number);
  }
  if (numbers.size() < table.rows.size()) {
    for (const std::vector<Field>& row : table.rows) values.append(row[column].text());
    return values;
  }
  const py::object array = array_of(numbers, py::make_tuple(numbers.size()));
  const bool is_whole = std::ranges::all_of(
      numbers, [](double number) { return number == std::round(number) && std::abs(number) < 1e15; });
  return is_whole && parameters.empty() ? array.attr("astype")("int64") : array;
}

}  // namespace

std::vector<Point> points_of(const Matrix& arms, const Problem& problem) {
  const py::buffer_info view = arms.request();
  if (view.ndim != 2 || view.shape[1] != problem.dimensions() || view.format != "d")
    throw InputError(fmt::format("arms must be floats of the shape (n, {})", problem.dimensions()));
  std::vector points(view.shape[0], Point(view.shape[1]));
  for (py::ssize_t i = 0; i < view.shape[0]; ++i) {
    for (py::ssize_t j = 0; j < view.shape[1]; ++j)
      std::memcpy(&points[i][j],
                  static_cast<const char*>(view.ptr) + i * view.strides[0] + j * view.strides[1],
                  sizeof(double));
  }
  return points;
}

Matrix matrix_of(const std::vector<std::vector<double>>& rows, std::size_t columns) {
  std::vector<double> values;
  values.reserve(rows.size() * columns);
  for (const std::vector<double>& row : rows) std::copy_n(row.begin(), columns, std::back_inserter(values));
  return array_of(values, py::make_tuple(rows.size(), columns));
}

py::dict columns_of(const Table& table, const std::vector<Parameter>& parameters) {
  py::dict columns;
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    std::vector<const Parameter*> own;
    for (const Parameter& parameter : parameters) {
      const std::string header = qualified(parameter.name);
      if (table.columns[c] == (table.has(header) ? header : parameter.name)) own.push_back(&parameter);
    }
    columns[py::str(table.columns[c])] = column_of(table, c, own);
  }
  return columns;
}

}  // namespace mtbo::python
