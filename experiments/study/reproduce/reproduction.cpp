#include "experiments/study/reproduce/reproduction.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/numerics/parallel.h"
#include "experiments/base/csv.h"
#include "experiments/store/manifest_file.h"
#include "experiments/study/collection.h"
#include "experiments/study/reproduce/claims.h"
#include "experiments/study/reproduce/paper_studies.h"
#include "experiments/study/study_page.h"
#include "mtbo/errors.h"
#include "mtbo/run.h"

namespace mtbo {
namespace {

constexpr const char* kMarkerFile = "reproduce.json";

using Studies = std::map<std::string, Results>;

// The positions of a claim's cells; none if the study, as `--set` changed it, lacks one.
std::vector<std::size_t> cells_for(const Claim& claim, const Manifest& manifest) {
  if (claim.cells.empty()) return {0};
  std::vector<std::size_t> positions;
  for (const Setting& wanted : claim.cells) {
    const auto found = std::ranges::find_if(manifest.cells, [&](const StoredCell& cell) {
      Settings settings = cell.conditions.scenario;
      settings.set({"label", cell.scenario});
      const Setting* own = settings.find(wanted.key);
      return own != nullptr && own->value == wanted.value;
    });
    if (found == manifest.cells.end()) return {};
    positions.push_back(found - manifest.cells.begin());
  }
  return positions;
}

Cells evidence_in(const std::string& table_name, const StoredTables& stored) {
  Cells cells = stored.by_cell(table_name);
  if (table_name != "curves") return cells;
  const Cells bounds = stored.by_cell("bounds");
  for (std::size_t c = 0; c < cells.size(); ++c) {
    Table both{{"model", "prior", "seed", "num_online", "num_offline", "true_mse"}};
    const auto append = [&](const Table& table, const char* name, const char* value) {
      for (std::size_t row = 0; row < table.rows.size(); ++row) {
        both.add({table.text(name, row), table.text("prior", row), table.text("seed", row),
                  table.text("num_online", row), table.text("num_offline", row), table.text(value, row)});
      }
    };
    append(cells[c], "model", "true_mse");
    append(bounds[c], "curve", "mse");
    cells[c] = std::move(both);
  }
  return cells;
}

Section judge_claims(const Path& folder, const Studies& studies) {
  std::vector<Claim> testable;
  Texts untested;
  std::map<Texts, Cells> evidence;
  for (const Claim& claim : claims()) {
    if (!studies.contains(claim.study)) continue;
    const Results& results = studies.at(claim.study);
    if (std::ranges::count(results.table_names(), claim.table) == 0 ||
        cells_for(claim, results.state->manifest).empty()) {
      untested.push_back(claim.name);
      continue;
    }
    testable.push_back(claim);
    Cells& cells = evidence[{claim.study, claim.table}];
    if (cells.empty()) cells = evidence_in(claim.table, tables_of(results));
  }
  std::vector<Estimate> measured(testable.size());
  parallel_for(static_cast<int>(testable.size()), [&](int i) {
    const Claim& claim = testable[i];
    const Manifest& manifest = studies.at(claim.study).state->manifest;
    Cells cells;
    for (const std::size_t cell : cells_for(claim, manifest))
      cells.push_back(evidence.at({claim.study, claim.table})[cell]);
    measured[i] = measure_claim(claim, cells, static_cast<int>(manifest.cells[0].survey.worlds.size()));
  });
  Table stored{{"claim", "paper", "measured", "low", "high", "verdict", "statistic", "rule", "study"}};
  Section section{"Claims", {{"verdict", "the paper finds", "statistic", "holds if", "measured [95%]"}}};
  for (std::size_t i = 0; i < testable.size(); ++i) {
    const Claim& claim = testable[i];
    const std::string rule = fmt::format("{} {}", claim.above ? "above" : "below", claim.threshold);
    const std::string verdict = verdict_on(claim, measured[i]);
    stored.add({claim.name, claim.paper, measured[i].value, measured[i].low, measured[i].high, verdict,
                claim.statistic, rule, claim.study});
    section.table.add({verdict, claim.paper, claim.statistic, rule, format_estimate(measured[i])});
  }
  write_file(folder / "claims.csv", as_csv(stored));
  const auto count = [&](const char* verdict) { return stored.where("verdict", verdict).rows.size(); };
  section.notes = {
      fmt::format("{} reproduced, {} not reproduced, {} inconclusive.", count("reproduced"),
                  count("not_reproduced"), count("inconclusive")),
      "A verdict needs the whole interval on one side of the threshold. Intervals are over independent "
      "worlds, each with "
      "its own designs. A share of a gap is left empty where the MTGP is no better than the online kernel."};
  if (!untested.empty())
    section.notes.push_back("Not tested, since these settings lack their scenarios: " + joined(untested) +
                            ".");
  return section;
}

}  // namespace

bool is_reproduction(const Path& folder) { return std::filesystem::exists(folder / kMarkerFile); }

void start_reproduction(const Path& folder) {
  if (is_reproduction(folder)) return;
  if (!is_unused(folder))
    throw InputError(folder.string() + ": holds other files; choose a new or empty folder");
  make_folder(folder);
  write_file(folder / kMarkerFile, Json{{"format_version", 1}}.dump() + '\n');
}

Page judge_reproduction(const Path& folder, const Control& control) {
  Studies studies;
  for (const PaperStudy& study : paper_studies(false)) {
    if (has_manifest(folder / study.name)) studies[study.name] = refresh(folder / study.name, control);
  }
  Page page{"Letham and Bakshy (2019) on a synthetic recommender",
            "The paper's data are private, so this tests its findings and does not match its numbers. "
            "Section numbers are those of "
            "Bayesian Optimization for Policy Search via Online-Offline Experimentation, JMLR 20(145).",
            {judge_claims(folder, studies)}};
  for (const PaperStudy& study : paper_studies(false)) {
    const Path own = folder / study.name;
    if (!studies.contains(study.name)) continue;
    for (Section& section : study_page(studies.at(study.name)).sections) {
      section.title = study.heading + ": " + section.title;
      section.command =
          fmt::format("mtbo run {} --out {} && mtbo report {}", shell_word((own / "config.yaml").string()),
                      shell_word(own.string()), shell_word(folder.string()));
      for (Figure& figure : section.figures) {
        if (study.name == "pooling" || study.name == "mechanisms")
          figure.name = study.name + "_" + figure.name;
      }
      page.sections.push_back(std::move(section));
    }
  }
  return page;
}

}  // namespace mtbo
