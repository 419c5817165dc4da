#include "experiments/study/reproduce/reproduction.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/numerics/parallel.h"
#include "experiments/base/csv.h"
#include "experiments/study/reproduce/claims.h"
#include "experiments/study/reproduce/paper_studies.h"
#include "experiments/study/study_page.h"
#include "experiments/study/tabulate.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

constexpr const char* kMarkerFile = "reproduce.json";

bool has_tables(const Path& folder) {
  return has_manifest(folder) && std::filesystem::exists(folder / "timings.csv");
}

Cells evidence_for(const Claim& claim, const Path& folder, const Manifest& manifest) {
  Cells cells = read_by_cell(folder, manifest, claim.table);
  if (claim.table != "curves") return cells;
  const Cells bounds = read_by_cell(folder, manifest, "bounds");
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

Section judge_claims(const Path& folder) {
  std::vector<Claim> testable;
  std::ranges::copy_if(claims(), std::back_inserter(testable),
                       [&](const Claim& claim) { return has_tables(folder / claim.study); });
  std::vector<Estimate> measured(testable.size());
  parallel_for(static_cast<int>(testable.size()), [&](int i) {
    const Path study = folder / testable[i].study;
    const Manifest manifest = read_manifest(study);
    measured[i] = measure_claim(testable[i], evidence_for(testable[i], study, manifest),
                                static_cast<int>(manifest.cells[0].survey.at("worlds").size()));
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
  return section;
}

}  // namespace

bool is_reproduction(const Path& folder) { return std::filesystem::exists(folder / kMarkerFile); }

void start_reproduction(const Path& folder) {
  if (is_reproduction(folder)) return;
  if (!is_unused(folder))
    throw InputError(folder.string() + ": holds other files; choose a new or empty folder");
  make_folder(folder);
  write_file(folder / kMarkerFile, Json{{"format_version", kFormatVersion}}.dump() + '\n');
}

Page judge_reproduction(const Path& folder) {
  Page page{"Letham and Bakshy (2019) on a synthetic recommender",
            "The paper's data are private, so this tests its findings and does not match its numbers. "
            "Section numbers are those of "
            "Bayesian Optimization for Policy Search via Online-Offline Experimentation, JMLR 20(145).",
            {judge_claims(folder)}};
  for (const PaperStudy& study : paper_studies(false)) {
    const Path own = folder / study.name;
    if (!has_tables(own)) continue;
    for (Section& section : study_page(own, read_manifest(own)).sections) {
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
