// This file binds results, their reports and the gate.
#include "experiments/embedding/results.h"

#include "mtbo/run.h"
#include "python/bindings/python_host.h"

namespace mtbo::python {

namespace {

py::list list_of(const std::vector<embedding::ReportSection>& sections) {
  py::list list;
  for (const auto& section : sections)
    list.append(py::make_tuple(section.title, dict_of(section.table), section.opening, section.notes,
                               section.charts));
  return list;
}

}  // namespace

void bind_results(py::module_& module) {
  py::class_<Results>(module, "Results")
      .def_readonly("problems", &Results::problems)
      .def("table_names", &Results::table_names)
      .def("table",
           [](const Results& results, const std::string& name, Watch& watch) {
             return dict_of(watch.compute([&] { return embedding::table_of(results, name); }));
           })
      .def("text",
           [](const Results& results, Watch& watch) { return watch.compute([&] { return results.text(); }); })
      .def("sections",
           [](const Results& results, Watch& watch) {
             return list_of(watch.compute([&] { return embedding::sections_of(results); }));
           })
      .def("explain",
           [](const Results& results, const py::object& host, const std::string& method, int seed,
              const Texts& where, const std::string& folder, Watch& watch) {
             const PythonHost own(host, watch);
             const embedding::ExplainedRun run = watch.wait_for([&] {
               return embedding::explain_run(results, own, method, seed, where, folder, watch.control());
             });
             return py::make_tuple(dict_of(run.rounds), dict_of(run.arms), run.text, list_of(run.sections));
           })
      .def("save",
           [](const Results& results, const std::string& folder, Watch& watch) {
             watch.wait_for([&] { return merge({results}, folder, {}, watch.control()); });
           })
      .def("report",
           [](const Results& results, const std::string& folder, Watch& watch) {
             watch.wait_for([&] { return draw_report(results, folder, watch.control()); });
           })
      .def(py::pickle(&embedding::pack, &embedding::unpack));
  py::class_<embedding::Folder>(module, "Folder")
      .def(py::init<const std::string&>())
      .def("is_finished", &embedding::Folder::is_finished)
      .def("table_names", &embedding::Folder::table_names)
      .def("stored_table",
           [](const embedding::Folder& folder, const std::string& name, Watch& watch) -> py::object {
             const auto columns = watch.compute([&] { return folder.stored_table(name); });
             return columns ? py::object(dict_of(*columns)) : py::none();
           })
      .def("read", [](const embedding::Folder& folder, Watch& watch) {
        return watch.compute([&] { return folder.read(watch.control()); });
      });
  module.def("report", [](const std::vector<Results>& all, const std::string& folder, const Texts& methods,
                          const std::map<std::string, std::string>& names,
                          const std::map<std::string, std::string>& latex_names, const std::string& baseline,
                          double width, double font_size, Watch& watch) {
    return watch.wait_for([&] {
      return embedding::joint_report(all, folder, methods, names, latex_names, baseline, width, font_size,
                                     watch.control());
    });
  });
  module.def("compare", [](const Results& baseline, const Results& candidate, std::optional<double> margin,
                           Watch& watch) {
    return watch.compute([&] { return embedding::gate(baseline, candidate, margin); });
  });
}

}  // namespace mtbo::python
