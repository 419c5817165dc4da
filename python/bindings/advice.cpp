// fit and suggest.
#include "experiments/advisor/fit_output.h"
#include "experiments/advisor/states.h"
#include "experiments/bench/parameter_format.h"
#include "experiments/bench/problem_format.h"
#include "python/bindings/watch.h"

namespace mtbo::python {
namespace {

py::dict columns_of_batch(const NextBatch& batch, const Problem& problem) {
  Table table{{"arm_name", "trial_type", "trial_index"}};
  for (const Parameter& parameter : problem.parameters)
    table.columns.push_back(table.has(parameter.name) ? qualified(parameter.name) : parameter.name);
  for (const auto* arms : {&batch.arms, &batch.controls}) {
    for (const NamedArm& arm : *arms) {
      std::vector<Field> row{arm.name, batch.source, batch.trial_index};
      std::ranges::transform(problem.parameters, arm.parameters, std::back_inserter(row), value_as_field);
      table.add(std::move(row));
    }
  }
  return columns_of(table, problem.parameters);
}

std::pair<py::dict, Texts> next_batch(const Experiment& experiment, const std::string& source, int count,
                                      int seed, bool with_controls, const std::string& method,
                                      const std::string& pool, Watch& watch) {
  const NextBatch batch = watch.compute([&] {
    return suggest(
        experiment,
        {source, count, seed, watch.control(), with_controls,
         pool.empty() ? std::vector<NamedArm>() : experiment.parse_arms(pool, "the pool"), method});
  });
  return {columns_of_batch(batch, experiment.problem()), batch.notes};
}

}  // namespace

void bind_advice(py::module_& module) {
  py::class_<Experiment>(module, "Experiment")
      .def(py::init([](const std::string& problem, const std::string& problem_origin, const std::string& data,
                       const std::string& data_origin, const Texts& where, const std::string& arms,
                       const std::string& arms_origin) {
        return Experiment::parse(problem, data, {where, problem_origin, data_origin, arms, arms_origin});
      }))
      .def("problem",
           [](const Experiment& experiment) { return problem_as_json(experiment.state().data.file).dump(); })
      .def("suggest", next_batch);
  py::class_<Advice>(module, "Advice")
      .def(py::init([](const Experiment& experiment, int seed, Watch& watch) {
        return watch.compute([&] { return fit(experiment, {seed, watch.control()}); });
      }))
      .def("text", &Advice::text)
      .def("json", [](const Advice& advice) { return analysis_as_json(advice.state->analysis).dump(); })
      .def("arms", [](const Advice& advice) { return columns_of(arms_table(advice.state->analysis)); })
      .def("predict", [](const Advice& advice, const std::string& arms, Watch& watch) {
        return columns_of(
            watch.compute([&] { return advice.predict(advice.state->experiment.parse_arms(arms)); }));
      });
}

}  // namespace mtbo::python
