#include "experiments/embedding/results.h"

#include <algorithm>

#include "experiments/embedding/study_state.h"
#include "experiments/plot/chart.h"
#include "experiments/store/manifest_file.h"
#include "experiments/study/collection.h"
#include "experiments/study/explain/explanation.h"
#include "experiments/study/folder/opened_folder.h"
#include "experiments/study/gate/formats.h"
#include "experiments/study/joint_report.h"
#include "experiments/study/study_page.h"

namespace mtbo::embedding {
namespace {

template <typename Visit>
void for_each_run(const Manifest& manifest, const Visit& visit) {
  for (const StoredCell& cell : manifest.cells) {
    for (const StoredMethod& method : cell.methods) {
      for (const int seed : seeds_in(method.seeds)) visit(RunAddress{cell, method, seed});
    }
  }
}

Columns typed_columns(const Manifest& manifest, const std::string& name, const Table& table) {
  std::vector<Parameter> parameters;
  for (const StoredCell& cell : manifest.cells) {
    if (name == "observations")
      std::ranges::copy(cell.survey.problem.parameters, std::back_inserter(parameters));
  }
  return columns_of(table, parameters);
}

std::vector<ReportSection> sections_in(Page page) {
  prepare_figures(page);
  const Looks looks = choose_looks(page);
  std::vector<ReportSection> sections;
  for (const Section& section : page.sections) {
    Json charts = Json::array();
    for (const Figure& figure : section.figures) charts.push_back(chart_as_json(chart_of(figure, looks)));
    sections.push_back(
        {section.title, columns_of(section.table), section.opening, section.notes, charts.dump()});
  }
  return sections;
}

}  // namespace

PackedResults pack(const Results& results) {
  const Results::State& state = state_of(results);
  PackedResults packed{manifest_as_text(state.manifest), {}};
  for_each_run(state.manifest, [&](const RunAddress& run) {
    const std::optional<RunRecord> record = state.store->read(run);
    packed.second.push_back(record ? encode_record(*record) : "");
  });
  return packed;
}

Results unpack(const PackedResults& packed) {
  const Manifest manifest = parse_manifest(packed.first, "the pickled results");
  const auto store = std::make_shared<MemoryStore>();
  std::size_t next = 0;
  for_each_run(manifest, [&](const RunAddress& run) {
    if (std::optional<RunRecord> record = decode_record(packed.second.at(next++))) store->write(run, *record);
  });
  return collect(manifest, store);
}

Columns table_of(const Results& results, const std::string& name) {
  return typed_columns(state_of(results).manifest, name, results.table(name));
}

Folder::Folder(const std::string& path) : opened_(std::make_shared<const OpenedFolder>(path)) {}

bool Folder::is_finished() const { return opened_->is_finished(); }

Texts Folder::table_names() const { return table_names_of(opened_->manifest()); }

std::optional<Columns> Folder::stored_table(const std::string& name) const {
  const std::optional<Table> table = opened_->stored_table(name);
  return table ? std::optional(typed_columns(opened_->manifest(), name, *table)) : std::nullopt;
}

Results Folder::read(const Control& control) const {
  Session session(control);
  return session.perform([&] { return opened_->read(session); });
}

std::vector<ReportSection> sections_of(const Results& results) { return sections_in(study_page(results)); }

ExplainedRun explain_run(const Results& results, const Host& host, const std::string& method, int seed,
                         const Texts& where, const std::string& folder, const Control& control) {
  const Explanation explanation = explain(results, {method, seed, where}, extensions_of(host));
  Session session(control);
  session.warn_of(explanation.warnings);
  if (!folder.empty()) {
    write_explanation_tables(explanation, folder);
    draw_page(explanation.page, folder, session, "results.explain(...)");
  }
  return {columns_of(explanation.rounds), columns_of(explanation.arms), as_plain_text(explanation.page, true),
          sections_in(explanation.page)};
}

Results joint_report(const std::vector<Results>& all, const std::string& folder, const Texts& methods,
                     const std::map<std::string, std::string>& names,
                     const std::map<std::string, std::string>& latex_names, const std::string& baseline,
                     double width, double font_size, const Control& control) {
  const JointReport joint = report_on(all, {methods, names, baseline, {width, font_size}, latex_names});
  Session session(control);
  session.warn_of(joint.unpaired);
  if (folder.empty()) return joint.results;
  write_report_tables(joint.results, folder);
  draw_page(joint.page, folder, session, "mtbo.report(...)");
  return joint.results;
}

std::pair<std::string, std::string> gate(const Results& baseline, const Results& candidate,
                                         std::optional<double> margin) {
  const Comparison comparison = compare(baseline, candidate, {margin});
  return {as_json(comparison), as_plain_text(comparison)};
}

}  // namespace mtbo::embedding
