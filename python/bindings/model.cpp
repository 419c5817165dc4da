#include "experiments/embedding/model.h"

#include "python/bindings/watch.h"

namespace mtbo::python {

void bind_model(py::module_& module) {
  using embedding::FittedModel;
  py::class_<FittedModel>(module, "Model")
      .def(py::init([](const Experiment& experiment, const std::string& options, int seed, Watch& watch) {
        return watch.compute([&] { return FittedModel(experiment, options, seed, watch.control()); });
      }))
      .def("predict",
           [](const FittedModel& self, const Matrix& arms, const std::string& metric,
              const std::string& source) {
             return matrix_of(self.predict(points_of(arms, self.problem()), metric, source), 2);
           })
      .def("covariance",
           [](const FittedModel& self, const Matrix& arms, const std::string& metric, const Texts& sources) {
             return matrix_of(self.covariance(points_of(arms, self.problem()), metric, sources),
                              sources.size());
           })
      .def("feasibility",
           [](const FittedModel& self, const Matrix& arms) {
             return self.feasibility(points_of(arms, self.problem()));
           })
      .def("recommend", &FittedModel::recommend)
      .def("shortlist", &FittedModel::shortlist)
      .def("lengthscales", &FittedModel::lengthscales)
      .def("correlation", &FittedModel::correlation);
}

}  // namespace mtbo::python
