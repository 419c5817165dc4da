#include "mtbo/errors.h"
#include "mtbo/study.h"
#include "python/bindings/bindings.h"
#include "python/bindings/watch.h"

// NOLINTNEXTLINE(misc-use-anonymous-namespace, readability-identifier-naming): the macro chooses these.
PYBIND11_MODULE(_core, module) {
  using namespace mtbo;
  using namespace mtbo::python;
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const InputError& error) {
      PyErr_SetString(PyExc_ValueError, embedding::message_of(error).c_str());
    } catch (const NumericalError& error) {
      PyErr_SetString(PyExc_ArithmeticError, error.what());
    } catch (const std::system_error& error) {
      PyErr_SetString(PyExc_OSError, error.what());
    }
  });
  module.attr("version") = embedding::version();
  module.def("program_digest", embedding::build_digest);
  module.def(
      "run_command", [](const std::vector<std::string>& words) { return run_command(words); },
      py::call_guard<py::gil_scoped_release>());
  module.def("check_problem", embedding::check_problem);
  module.def("design", [](const std::string& text, int count, int seed) {
    const Problem problem = embedding::parse_problem(text);
    return matrix_of(embedding::design(problem, count, seed), problem.parameters.size());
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
