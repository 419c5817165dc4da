#include <fmt/format.h>

#include "engine/problem/design.h"
#include "experiments/base/program.h"
#include "experiments/base/text.h"
#include "experiments/bench/problem_format.h"
#include "experiments/data/layout.h"
#include "mtbo/errors.h"
#include "mtbo/study.h"
#include "python/bindings/bindings.h"
#include "python/bindings/watch.h"

namespace mtbo::python {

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
  module.def("program_digest", program_digest);
  module.def(
      "run_command", [](const std::vector<std::string>& words) { return run_command(words); },
      py::call_guard<py::gil_scoped_release>());
  module.def("check_problem", [](const std::string& text, const std::string& origin) {
    return problem_as_json(read_problem(parse_yaml(text, origin))).dump();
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
