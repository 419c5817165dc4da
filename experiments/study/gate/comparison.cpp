#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/numerics/statistics.h"
#include "experiments/base/csv.h"
#include "experiments/base/text.h"
#include "experiments/store/manifest_file.h"
#include "experiments/store/table_index.h"
#include "experiments/study/collection.h"
#include "experiments/study/gate/verdict.h"
#include "mtbo/errors.h"
#include "mtbo/gate.h"

namespace mtbo {
namespace {

struct FinalRun {
  /// The score is NaN if the run failed.
  double score = kNaN;
  bool infeasible = false;
  bool is_harmful = false;
  double cpu_seconds = kNaN;
};

struct Side {
  std::string name;
  Manifest manifest;
  /// The runs are keyed by cell and method label, and then by seed.
  std::map<std::pair<Texts, std::string>, std::map<int, FinalRun>> runs{};
};

Side read_side(const std::string& side_name, const StoredTables& stored) {
  Side side{side_name, stored.manifest};
  if (!kind_named(side.manifest.study).has_methods) {
    throw InputError(fmt::format("{}: a {} study has no scores to compare", side.name, side.manifest.study));
  }
  const auto for_each_row = [&](const std::string& name, const auto& visit) {
    const std::vector<Table> tables = stored.by_cell(name);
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
                 const StoredMethod* method = cell.find(table.text("method", row));
                 // Under a cost budget, no round is known to be the last, so the latest row wins.
                 if (method == nullptr ||
                     (cell.last_round(*method) && *cell.last_round(*method) != table.number("round", row)))
                   return;
                 const bool is_infeasible = table.number("recommended_feasible", row) == 0;
                 runs[seed] = {table.number("score", row), is_infeasible,
                               is_harmful(cell.survey.problem, cell.survey.world_of(seed),
                                          table.number("recommended", row), is_infeasible)};
               });
  for_each_row("timings", [](auto& runs, int seed, const StoredCell&, const Table& table, std::size_t row) {
    if (runs.contains(seed)) runs[seed].cpu_seconds = table.number("cpu_seconds", row);
  });
  return side;
}

Side read_folder_side(const Path& folder, Texts& notes) {
  const Manifest manifest = read_manifest(folder);
  return read_side(
      folder.string(),
      {manifest, [&](const std::string& name) {
         const Path path = folder / (name + ".csv");
         // An interrupted study has no tables yet, so its runs count as missing.
         if (!std::filesystem::exists(path)) return Table();
         if (fails_digest(manifest, name, MappedFile(path).text()))
           notes.push_back(
               path.string() +
               " has changed since it was written; `mtbo report` on its folder restores it from the runs.");
         return read_table(path);
       }});
}

ComparedCell pair_runs(Side& baseline, Side& candidate, const StoredCell& cell, const StoredMethod& method) {
  const StoredCell* twin = candidate.manifest.find(cell);
  ComparedCell compared{baseline.manifest.title(cell), method.label};
  Pairing& pairing = compared.pairing;
  const auto& before = baseline.runs[{cell.key(), method.label}];
  const auto& after = candidate.runs[{twin == nullptr ? cell.key() : twin->key(), method.label}];
  std::vector<double> old_scores;
  double old_seconds = 0;
  double new_seconds = 0;
  for (const int seed : seeds_in(method.seeds)) {
    if (!before.contains(seed) || !after.contains(seed)) {
      ++pairing.missing;
      continue;
    }
    const FinalRun& old_run = before.at(seed);
    const FinalRun& new_run = after.at(seed);
    if (std::isnan(old_run.score)) {
      ++pairing.baseline_failed;
      continue;
    }
    if (std::isnan(new_run.score)) {
      ++pairing.newly_failed;
      continue;
    }
    old_scores.push_back(old_run.score);
    pairing.differences.push_back(new_run.score - old_run.score);
    pairing.newly_infeasible += static_cast<int>(new_run.infeasible && !old_run.infeasible);
    pairing.newly_feasible += static_cast<int>(old_run.infeasible && !new_run.infeasible);
    pairing.newly_harmful += static_cast<int>(new_run.is_harmful && !old_run.is_harmful);
    pairing.newly_harmless += static_cast<int>(old_run.is_harmful && !new_run.is_harmful);
    old_seconds += old_run.cpu_seconds;
    new_seconds += new_run.cpu_seconds;
  }
  compared.baseline_score = mean_of(old_scores);
  compared.candidate_score = compared.baseline_score + mean_of(pairing.differences);
  compared.cpu_ratio = new_seconds / old_seconds;
  return compared;
}

// The margin is capped at a quarter of the baseline's score. Otherwise a method that scores less than the
// scenario's margin could lose everything and pass. A baseline that scores 0 has nothing to lose.
double default_margin(const StoredCell& cell, double baseline_score) {
  return baseline_score > 0 ? std::min(cell.margin, baseline_score / 4) : cell.margin;
}

Texts unpaired(const Manifest& baseline, const Manifest& candidate) {
  Texts notes;
  for (const StoredCell& cell : candidate.cells) {
    const StoredCell* old_cell = baseline.find(cell);
    for (const StoredMethod& method : cell.methods) {
      const StoredMethod* old_method = old_cell == nullptr ? nullptr : old_cell->find(method.label);
      if (old_method != nullptr && united(old_method->seeds, method.seeds) == old_method->seeds) continue;
      notes.push_back(fmt::format("{}, {}: the baseline lacks {}, which cannot be compared.",
                                  candidate.title(cell), method.label,
                                  old_method == nullptr ? "these runs" : "some seeds"));
    }
  }
  return notes;
}

Comparison compare_sides(Side baseline, Side candidate, const GateOptions& options) {
  options.validate();
  const auto require_same = [&](const std::string& subject, const auto& first, const auto& second) {
    if (const auto found = difference(first, second, baseline.name, candidate.name)) {
      throw InputError(fmt::format("cannot compare {}: {}", subject, *found));
    }
  };
  require_same("the studies", Settings{{{"sweep", joined(baseline.manifest.swept_keys)}}},
               Settings{{{"sweep", joined(candidate.manifest.swept_keys)}}});
  Comparison comparison{.cells = {}, .notes = unpaired(baseline.manifest, candidate.manifest)};
  bool overlap = false;
  for (const StoredCell& cell : baseline.manifest.cells) {
    const StoredCell* twin = candidate.manifest.find(cell);
    if (twin != nullptr)
      require_same(excerpt(baseline.manifest.title(cell)), cell.conditions, twin->conditions);
    for (const StoredMethod& method : cell.methods) {
      if (const StoredMethod* same = twin == nullptr ? nullptr : twin->find(method.label)) {
        overlap = true;
        require_same("the budgets of " + excerpt(method.label), cell.budget_of(method),
                     twin->budget_of(*same));
      }
      comparison.cells.push_back(pair_runs(baseline, candidate, cell, method));
      comparison.cells.back().pairing.margin =
          options.margin.value_or(default_margin(cell, comparison.cells.back().baseline_score));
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

}  // namespace

void GateOptions::validate() const {
  if (margin && !(*margin >= 0 && std::isfinite(*margin)))
    throw InputError(fmt::format("the margin must be 0 or more, but is {}", *margin));
}

Comparison compare(const Results& baseline, const Results& candidate, const GateOptions& options) {
  return compare_sides(read_side("the baseline", tables_of(baseline)),
                       read_side("the candidate", tables_of(candidate)), options);
}

Comparison compare_folders(const Path& baseline, const Path& candidate, const GateOptions& options) {
  Texts notes;
  Side before = read_folder_side(baseline, notes);
  Comparison comparison = compare_sides(std::move(before), read_folder_side(candidate, notes), options);
  comparison.notes.insert(comparison.notes.end(), notes.begin(), notes.end());
  return comparison;
}

}  // namespace mtbo
