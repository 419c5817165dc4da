// This file binds `fit` and `suggest`.
#include "experiments/embedding/advice.h"

#include "python/bindings/watch.h"

namespace mtbo::python {
namespace {

std::pair<py::dict, Texts> next_batch(const Experiment& experiment, const std::string& source, int count,
                                      int seed, bool with_controls, const std::string& method,
                                      const std::string& pool, Watch& watch) {
  const NextBatch batch = watch.compute([&] {
    return suggest(
        experiment,
        {source, count, seed, watch.control(), with_controls,
         pool.empty() ? std::vector<NamedArm>() : experiment.parse_arms(pool, "the pool"), method});
  });
  return {dict_of(embedding::arms_of(batch, experiment.problem())), batch.notes};
}

}  // namespace

void bind_advice(py::module_& module) {
  py::class_<Experiment>(module, "Experiment")
      .def(py::init([](const std::string& problem, const std::string& problem_origin, const std::string& data,
                       const std::string& data_origin, const Texts& where, const std::string& arms,
                       const std::string& arms_origin) {
        return Experiment::parse(problem, data, {where, problem_origin, data_origin, arms, arms_origin});
      }))
      .def("problem", embedding::problem_json)
      .def("suggest", next_batch);
  py::class_<Advice>(module, "Advice")
      .def(py::init([](const Experiment& experiment, int seed, Watch& watch) {
        return watch.compute([&] { return fit(experiment, {seed, watch.control()}); });
      }))
      .def("text", &Advice::text)
      .def("json", embedding::advice_json)
      .def("arms", [](const Advice& advice) { return dict_of(embedding::arms_of(advice)); })
      .def("predict", [](const Advice& advice, const std::string& arms, Watch& watch) {
        return dict_of(watch.compute([&] { return embedding::predictions_of(advice, arms); }));
      });
}

}  // namespace mtbo::python
