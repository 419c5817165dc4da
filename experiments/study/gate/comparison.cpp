#include "experiments/study/gate/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "experiments/base/text.h"
#include "experiments/study/config/config.h"
#include "experiments/study/plan.h"
#include "experiments/study/tabulate.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

struct FinalRun {
  /// NaN if the run failed.
  double score = kNaN;
  bool infeasible = false;
  double cpu_seconds = kNaN;
};

struct Side {
  std::string name;
  Manifest manifest;
  /// By cell and label, then by seed.
  std::map<std::pair<Texts, std::string>, std::map<int, FinalRun>> runs{};
};

Side read_side(const Path& folder) {
  Side side{folder.string(), read_manifest(folder)};
  if (side.manifest.study != kOptimization) {
    throw InputError(fmt::format("{}: a {} study has no scores to compare", side.name, side.manifest.study));
  }
  // An interrupted study has no tables yet, so its runs count as missing.
  const auto for_each_row = [&](const std::string& name, const auto& visit) {
    if (!std::filesystem::exists(folder / (name + ".csv"))) return;
    const std::vector<Table> tables = read_by_cell(folder, side.manifest, name);
    for (std::size_t c = 0; c < tables.size(); ++c) {
      for (std::size_t row = 0; row < tables[c].rows.size(); ++row) {
        const double seed = tables[c].number("seed", row);
        if (std::isnan(seed) || seed < 0 || seed > limits::kSeed)
          throw InputError(tables[c].origin + ": a row has no valid seed");
        visit(side.runs[{side.manifest.cells[c].key(), tables[c].text("method", row)}],
              static_cast<int>(seed), side.manifest.cells[c], tables[c], row);
      }
    }
  };
  for_each_row("failures",
               [](auto& runs, int seed, const StoredCell&, const Table&, std::size_t) { runs[seed] = {}; });
  for_each_row("trace",
               [](auto& runs, int seed, const StoredCell& cell, const Table& table, std::size_t row) {
                 if (cell.settings.at("budget").at("rounds") != table.number("round", row)) return;
                 runs[seed] = {table.number("score", row), table.number("recommended_feasible", row) == 0};
               });
  for_each_row("timings", [](auto& runs, int seed, const StoredCell&, const Table& table, std::size_t row) {
    if (runs.contains(seed)) runs[seed].cpu_seconds = table.number("cpu_seconds", row);
  });
  return side;
}

// With the defaults of any keys that were added since the folder was written.
Json conditions_of(const StoredCell& cell) {
  Json settings = cell.settings;
  try {
    settings = make_plan(parse_config(settings.dump(), "manifest.json")).cells[0].settings;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // Another program's scenario is compared as stored.
  }
  settings["scenario"]["version"] = cell.version;
  return settings;
}

ComparedCell pair_runs(Side& baseline, Side& candidate, const StoredCell& cell, const StoredMethod& method) {
  ComparedCell compared{baseline.manifest.title(cell), method.label};
  Pairing& pairing = compared.pairing;
  const auto& before = baseline.runs[{cell.key(), method.label}];
  const auto& after = candidate.runs[{cell.key(), method.label}];
  std::vector<double> old_scores;
  double old_seconds = 0;
  double new_seconds = 0;
  for (const int seed : method.seeds()) {
    if (!before.contains(seed) || !after.contains(seed)) {
      ++pairing.missing;
      continue;
    }
    const FinalRun& old_run = before.at(seed);
    const FinalRun& new_run = after.at(seed);
    if (std::isnan(old_run.score)) continue;
    if (std::isnan(new_run.score)) {
      ++pairing.newly_failed;
      continue;
    }
    old_scores.push_back(old_run.score);
    pairing.differences.push_back(new_run.score - old_run.score);
    pairing.newly_infeasible += static_cast<int>(new_run.infeasible && !old_run.infeasible);
    pairing.newly_feasible += static_cast<int>(old_run.infeasible && !new_run.infeasible);
    old_seconds += old_run.cpu_seconds;
    new_seconds += new_run.cpu_seconds;
  }
  compared.baseline_score = mean_of(old_scores);
  compared.candidate_score = compared.baseline_score + mean_of(pairing.differences);
  compared.cpu_ratio = new_seconds / old_seconds;
  return compared;
}

Texts unpaired(const Manifest& baseline, const Manifest& candidate) {
  Texts notes;
  for (const StoredCell& cell : candidate.cells) {
    const StoredCell* old_cell = baseline.find(cell.key());
    for (const StoredMethod& method : cell.methods) {
      const StoredMethod* old_method = old_cell == nullptr ? nullptr : old_cell->find(method.label);
      if (old_method != nullptr && std::ranges::includes(old_method->seeds(), method.seeds())) continue;
      notes.push_back(fmt::format("{}, {}: the baseline lacks {}, which cannot be compared.",
                                  candidate.title(cell), method.label,
                                  old_method == nullptr ? "these runs" : "some seeds"));
    }
  }
  return notes;
}

}  // namespace

Comparison compare_folders(const Path& baseline_folder, const Path& candidate_folder,
                           std::optional<double> margin) {
  Side baseline = read_side(baseline_folder);
  Side candidate = read_side(candidate_folder);
  const auto require_same = [&](const std::string& subject, const Json& first, const Json& second) {
    if (const auto found = difference(first, second, baseline.name, candidate.name)) {
      throw InputError(fmt::format("cannot compare {}: {}", subject, *found));
    }
  };
  require_same("the studies", {{"sweep", joined(baseline.manifest.swept_keys)}},
               {{"sweep", joined(candidate.manifest.swept_keys)}});
  Comparison comparison{.cells = {}, .notes = unpaired(baseline.manifest, candidate.manifest)};
  bool overlap = false;
  for (const StoredCell& cell : baseline.manifest.cells) {
    const StoredCell* twin = candidate.manifest.find(cell.key());
    if (twin != nullptr)
      require_same(excerpt(baseline.manifest.title(cell)), conditions_of(cell), conditions_of(*twin));
    for (const StoredMethod& method : cell.methods) {
      overlap |= twin != nullptr && twin->find(method.label) != nullptr;
      comparison.cells.push_back(pair_runs(baseline, candidate, cell, method));
      comparison.cells.back().pairing.margin = margin.value_or(cell.margin);
    }
  }
  if (!overlap) {
    const auto first_of = [](const Side& side) {
      const StoredCell& cell = side.manifest.cells[0];
      return fmt::format("{} starts with {} on {}", side.name, excerpt(cell.methods[0].label),
                         excerpt(side.manifest.title(cell)));
    };
    throw InputError(
        fmt::format("cannot compare: no scenario and method label is in both folders; {}, and {}",
                    first_of(baseline), first_of(candidate)));
  }
  for (ComparedCell& cell : comparison.cells) {
    cell.judgement = judge_pairing(cell.pairing, static_cast<int>(comparison.cells.size()));
    comparison.verdict = std::max(comparison.verdict, cell.judgement.verdict);
  }
  return comparison;
}

}  // namespace mtbo
