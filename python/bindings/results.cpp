// Results, their figures, and the gate.
#include "experiments/plot/looks.h"
#include "experiments/store/manifest_file.h"
#include "experiments/store/seeds.h"
#include "experiments/study/collection.h"
#include "experiments/study/gate/formats.h"
#include "experiments/study/joint_report.h"
#include "experiments/study/study_page.h"
#include "mtbo/run.h"
#include "python/bindings/watch.h"

namespace mtbo::python {
namespace {

/// A manifest, and a record or nothing for each of its runs.
using Stored = std::pair<std::string, Texts>;

template <typename Visit>
void for_each_run(const Manifest& manifest, const Visit& visit) {
  for (const StoredCell& cell : manifest.cells) {
    for (const StoredMethod& method : cell.methods) {
      for (const int seed : seeds_in(method.seeds)) visit(RunAddress{cell, method, seed});
    }
  }
}

Stored store_results(const Results& results) {
  const Results::State& state = state_of(results);
  Stored stored{manifest_as_text(state.manifest), {}};
  for_each_run(state.manifest, [&](const RunAddress& run) {
    const std::optional<RunRecord> record = state.store->read(run);
    stored.second.push_back(record ? encode_record(*record) : "");
  });
  return stored;
}

Results restore_results(const Stored& stored) {
  const Manifest manifest = parse_manifest(stored.first, "the pickled results");
  const auto store = std::make_shared<MemoryStore>();
  std::size_t next = 0;
  for_each_run(manifest, [&](const RunAddress& run) {
    if (std::optional<RunRecord> record = decode_record(stored.second.at(next++))) store->write(run, *record);
  });
  return collect(manifest, store);
}

std::vector<Parameter> parameters_of(const Results& results) {
  std::vector<Parameter> parameters;
  for (const CellResults& cell : results.cells)
    std::ranges::copy(cell.problem.parameters, std::back_inserter(parameters));
  return parameters;
}

py::dict figure_as_dict(const Figure& figure, const Looks& looks) {
  py::list all;
  for (const Series& series : figure.series) {
    std::vector<std::vector<double>> marks;
    marks.reserve(series.marks.size());
    for (const auto& [x, y] : series.marks) marks.push_back({x, y.value, y.low, y.high});
    const Look& look = looks.at(series.key());
    all.append(py::make_tuple(series.label, series.style == Series::Style::kLine, matrix_of(marks, 4),
                              std::pair(look.colour, look.dashes)));
  }
  using py::literals::operator""_a;
  return py::dict("name"_a = figure.name, "title"_a = figure.title, "x_label"_a = figure.x_label,
                  "y_label"_a = figure.y_label, "categories"_a = figure.categories, "rule"_a = figure.rule,
                  "series"_a = all);
}

py::list sections_of(const Results& results, Watch& watch) {
  py::list sections;
  const Page page = watch.compute([&] { return study_page(results); });
  const Looks looks = choose_looks(page);
  for (const Section& section : page.sections) {
    py::list figures;
    for (const Figure& figure : section.figures) {
      if (figure.grid.rows.empty()) figures.append(figure_as_dict(figure, looks));
    }
    sections.append(py::make_tuple(section.title, columns_of(section.table), section.notes, figures));
  }
  return sections;
}

std::pair<std::string, std::string> gate(const Results& baseline, const Results& candidate,
                                         std::optional<double> margin, Watch& watch) {
  const Comparison comparison = watch.compute([&] { return compare(baseline, candidate, {margin}); });
  return {as_json(comparison), as_plain_text(comparison)};
}

}  // namespace

void bind_results(py::module_& module) {
  py::class_<Results>(module, "Results")
      .def_readonly("problems", &Results::problems)
      .def("table_names", &Results::table_names)
      .def("table",
           [](const Results& results, const std::string& name, Watch& watch) {
             return columns_of(watch.compute([&] { return results.table(name); }),
                               name == "observations" ? parameters_of(results) : std::vector<Parameter>());
           })
      .def("text",
           [](const Results& results, Watch& watch) { return watch.compute([&] { return results.text(); }); })
      .def("sections", sections_of)
      .def("save",
           [](const Results& results, const std::string& folder, Watch& watch) {
             watch.wait_for([&] { return merge({results}, folder, {}, watch.control()); });
           })
      .def("report",
           [](const Results& results, const std::string& folder, Watch& watch) {
             watch.wait_for([&] { return draw_report(results, folder, watch.control()); });
           })
      .def(py::pickle(&store_results, &restore_results));
  module.def("load", [](const std::string& folder, Watch& watch) {
    return watch.compute([&] { return load_results(folder, watch.control()); });
  });
  module.def("report", [](const std::vector<Results>& all, const std::string& folder, const Texts& methods,
                          const std::map<std::string, std::string>& names, const std::string& baseline,
                          double width, double font_size, Watch& watch) {
    return watch.wait_for([&] {
      const JointReport joint = report_on(all, {methods, names, baseline, {width, font_size}});
      Session session(watch.control());
      session.warn_of(joint.unpaired);
      if (folder.empty()) return joint.results;
      write_report_tables(joint.results, folder);
      draw_page(joint.page, folder, session, "mtbo.report(...)");
      return joint.results;
    });
  });
  module.def("compare", gate);
}

}  // namespace mtbo::python
