// This file binds studies, their first worlds and the runs whose loop the user keeps.
#include "experiments/embedding/study.h"

#include "python/bindings/python_host.h"

namespace mtbo::python {
namespace {

using embedding::HostedStudy;
using embedding::Key;
using embedding::Loop;

// This holds a study together with the Python objects that it calls.
struct BoundStudy {
  BoundStudy(const std::string& config, const std::string& origin, const Texts& settings, py::object own_host,
             std::shared_ptr<Watch> own_watch)
      : watch(std::move(own_watch)),
        host(std::move(own_host), *watch),
        study(watch->wait_for([&] { return HostedStudy(config, origin, settings, host); })) {}

  std::shared_ptr<Watch> watch;
  PythonHost host;
  HostedStudy study;
};

// An exception of the user's code takes precedence over the failure that it caused in the library.
py::bytes execute_run(BoundStudy& self, const Key& key) {
  std::string record;
  try {
    const py::gil_scoped_release release;
    record = self.study.execute(key);
  } catch (...) {
    self.watch->throw_any_failure();
    throw;
  }
  self.watch->throw_any_failure();
  return record;
}

void bind_loop(py::module_& module) {
  py::class_<Loop>(module, "LoopRun")
      .def("introduce", &Loop::introduce)
      .def("observations", &Loop::observations)
      .def("remaining", &Loop::remaining)
      .def("test",
           [](Loop& run, const Matrix& arms, const std::string& source, Watch& watch) {
             watch.compute([&, points = points_of(arms, run.problem())] {
               run.test(points, source);
               return true;
             });
           })
      .def("recommend", &Loop::recommend)
      .def("record", [](const Loop& run) { return py::bytes(run.record()); });
}

void bind_world(py::class_<BoundStudy>& bound) {
  bound
      .def("describe",
           [](BoundStudy& self) { return self.watch->compute([&] { return self.study.describe(); }); })
      .def("status_quo", [](const BoundStudy& self) { return self.study.status_quo(); })
      .def("survey",
           [](BoundStudy& self) { return self.watch->compute([&] { return self.study.survey(); }); })
      .def("truth",
           [](BoundStudy& self, const Matrix& arms, const std::string& source) {
             const std::vector<Point> points = points_of(arms, self.study.problem());
             return matrix_of(self.watch->compute([&] { return self.study.truth(points, source); }),
                              self.study.num_metrics());
           })
      .def("score",
           [](BoundStudy& self, const Matrix& arms) {
             const std::vector<Point> points = points_of(arms, self.study.problem());
             return self.watch->compute([&] { return self.study.score(points); });
           })
      .def("test", [](BoundStudy& self, const Matrix& arms, const std::string& source, int seed) {
        const std::vector<Point> points = points_of(arms, self.study.problem());
        return self.watch->compute([&] { return self.study.test(points, source, seed); });
      });
}

}  // namespace

void bind_study(py::module_& module) {
  module.def("config_text", embedding::read_config);
  module.def("record_of_failure", [](int round, const std::string& cause) {
    return py::bytes(embedding::record_of_failure(round, cause));
  });
  module.def("is_failure", embedding::is_failure);
  module.def("have_same_results", embedding::have_same_results);
  bind_loop(module);
  py::class_<BoundStudy> bound(module, "Study");
  bound
      .def(py::init<const std::string&, const std::string&, const Texts&, py::object,
                    std::shared_ptr<Watch>>())
      .def_readonly("watch", &BoundStudy::watch)
      .def_property_readonly("num_runs", [](const BoundStudy& self) { return self.study.num_runs(); })
      .def_property_readonly("has_pending", [](const BoundStudy& self) { return self.study.has_pending(); })
      .def("title", [](const BoundStudy& self, int cell) { return self.study.title(cell); })
      .def("costs", [](const BoundStudy& self) { return self.study.costs(); })
      .def("best_scores", [](const BoundStudy& self, int cell) { return self.study.best_scores(cell); })
      .def("give_best_scores",
           [](BoundStudy& self, int cell, std::vector<double> scores) {
             self.study.give_best_scores(cell, std::move(scores));
           })
      .def("open",
           [](BoundStudy& self, const std::string& folder) {
             return self.watch->wait_for([&] { return self.study.open(folder, self.watch->control()); });
           })
      .def("check",
           [](BoundStudy& self, const Key& key, const std::string& record) { self.study.check(key, record); })
      .def("begin", [](BoundStudy& self) { return self.watch->wait_for([&] { return self.study.begin(); }); })
      .def("execute", execute_run)
      .def(
          "begin_loop",
          [](BoundStudy& self, const Key& key) {
            return self.watch->compute([&] { return self.study.begin_loop(key); });
          },
          py::keep_alive<0, 1>())
      .def("store",
           [](BoundStudy& self, const Key& key, const std::string& record) {
             self.study.store(key, record);
             self.watch->show();
           })
      .def("work",
           [](BoundStudy& self) {
             self.watch->wait_for([&] {
               self.study.work();
               return true;
             });
           })
      .def("finish",
           [](BoundStudy& self) { return self.watch->wait_for([&] { return self.study.finish(); }); });
  bind_world(bound);
}

}  // namespace mtbo::python
