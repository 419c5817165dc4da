#include <fmt/format.h>

#include "engine/model/admission.h"
#include "experiments/base/program.h"
#include "experiments/base/text.h"
#include "experiments/bench/problem_format.h"
#include "experiments/data/layout.h"
#include "mtbo/errors.h"
#include "mtbo/study.h"
#include "python/bindings/bindings.h"
#include "python/bindings/watch.h"

namespace mtbo::python {

std::vector<Point> points_of(const Matrix& arms, const Problem& problem) {
  if (arms.ndim() != 2 || arms.shape(1) != problem.dimensions())
    throw InputError(fmt::format("arms must have the shape (n, {})", problem.dimensions()));
  std::vector<Point> points;
  for (const double* row = arms.data(); std::ssize(points) < arms.shape(0); row += arms.shape(1))
    points.emplace_back(row, row + arms.shape(1));
  return points;
}

Matrix matrix_of(const std::vector<std::vector<double>>& rows, std::size_t columns) {
  Matrix matrix({rows.size(), columns});
  double* place = matrix.mutable_data();
  for (const std::vector<double>& row : rows) place = std::copy_n(row.begin(), columns, place);
  return matrix;
}

py::dict columns_of(const Table& table, Texts text_columns) {
  text_columns.insert(text_columns.end(), {"scenario", "method", "versus", "arm_name", "trial_type", "source",
                                           "metric_name", "message"});
  py::dict columns;
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    const py::str name = table.columns[c];
    std::vector<double> numbers;
    for (std::size_t row = 0;
         row < table.rows.size() && std::ranges::count(text_columns, table.columns[c]) == 0; ++row) {
      const std::optional<double> number = table.rows[row][c].number();
      if (!number) break;
      numbers.push_back(*number);
    }
    if (numbers.size() == table.rows.size()) {
      columns[name] = py::array(std::ssize(numbers), numbers.data());
      continue;
    }
    py::list texts;
    for (const std::vector<Field>& row : table.rows) texts.append(row[c].text());
    columns[name] = texts;
  }
  return columns;
}

int source_named(const Problem& problem, const std::string& name) {
  if (const std::optional<int> source = find_source(problem, name)) return *source;
  throw InputError(fmt::format("source must be {}, but is {}", list_sources(problem), excerpt(name)));
}

}  // namespace mtbo::python

// NOLINTNEXTLINE(misc-use-anonymous-namespace, readability-identifier-naming): the macro's own.
PYBIND11_MODULE(_core, module) {
  using namespace mtbo;
  using namespace mtbo::python;
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const InputError& error) {
      // A keyword argument reaches the library as a setting.
      const std::string message = printable(error.what());
      PyErr_SetString(PyExc_ValueError, message.substr(message.starts_with("--set ") ? 6 : 0).c_str());
    } catch (const NumericalError& error) {
      PyErr_SetString(PyExc_ArithmeticError, error.what());
    } catch (const std::system_error& error) {
      PyErr_SetString(PyExc_OSError, error.what());
    }
  });
  module.attr("version") = program_version();
  module.def(
      "run_command", [](const std::vector<std::string>& words) { return run_command(words); },
      py::call_guard<py::gil_scoped_release>());
  module.def("check_problem", [](const std::string& text, const std::string& origin) {
    const ProblemFile file = read_problem(parse_yaml(text, origin));
    return std::pair(problem_as_json(file.problem).dump(), file.extra_metrics);
  });
  module.def("design", [](const std::string& text, int count, int seed) {
    const Problem problem = problem_from_json(parse_json(text));
    if (count < 0 || std::cmp_greater(count, limits::kPredictions))
      throw InputError(fmt::format("count must be from 0 to {}, but is {}", limits::kPredictions, count));
    return matrix_of(space_filling_design(problem, count, RandomStream(seed)), problem.parameters.size());
  });
  py::class_<Watch, std::shared_ptr<Watch>>(module, "Watch")
      .def(py::init<int, py::object>())
      .def_property_readonly("threads", &Watch::threads)
      .def("take_warnings", &Watch::take_warnings);
  bind_advice(module);
  bind_model(module);
  bind_results(module);
  bind_study(module);
}
