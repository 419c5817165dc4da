#include "engine/numerics/statistics.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "experiments/bench/regret_split.h"
#include "experiments/study/kinds/optimization/parts.h"
#include "experiments/study/statistics/sample.h"

namespace mtbo {
namespace {

Texts key_of(const CellResults& cell) {
  Texts key = cell.swept;
  key.insert(key.begin(), cell.scenario);
  return key;
}

const WorldFacts& world_of(const CellResults& cell, const RunResult& run) {
  return cell.worlds[run.seed % cell.worlds.size()];
}

// A run that has ended stays where it stood. A negative round is the last.
const TracePoint& point_in(const RunResult& run, std::size_t round) {
  return run.trace[std::min(round, run.trace.size() - 1)];
}

// A run without a feasible arm or a recommendation counts as the baseline, which breaks no constraint;
// dropping it would flatter the method.
double value_of(const CellResults& cell, const RunResult& run, Measure measure, int round = -1) {
  const double stored = measure_of(point_in(run, round), measure);
  if (!std::isnan(stored) || measure >= kRegret) return stored;
  return measure == kFeasible ? 1 : world_of(cell, run).baseline;
}

const MethodResults* method_named(const CellResults& cell, const std::string& name) {
  const auto found = std::ranges::find(cell.methods, name, &MethodResults::name);
  return found == cell.methods.end() ? nullptr : &*found;
}

void summarize(const CellResults& cell, const StoredCell& stored, Table& table) {
  for (const MethodResults& method : cell.methods) {
    int last_round = stored.last_round(*stored.find(method.label)).value_or(0);
    for (const RunResult& run : method.runs) last_round = std::max(last_round, run.trace.back().round);
    for (int round = 0; round <= last_round; ++round) {
      for (int measure = 0; measure < kNumMeasures; ++measure) {
        Sample values(method.num_worlds);
        int empty = 0;
        for (const RunResult& run : method.runs) {
          values.add(run.seed, value_of(cell, run, static_cast<Measure>(measure), round));
          empty +=
              static_cast<int>(std::isnan(measure_of(point_in(run, round), static_cast<Measure>(measure))));
        }
        const Estimate mean = measure == kFeasible || measure == kHarmful ? values.share() : values.mean();
        table.add(key_of(cell), {method.label, round, kMeasureNames[measure], mean.value, mean.low, mean.high,
                                 values.size(), empty, method.failures.size()});
      }
    }
  }
}

// Returns the methods that a report compares the others with: the first, the baseline and the best.
std::set<std::string> references_of(const CellResults& cell, const StoredCell& stored) {
  const MethodResults& best = *std::ranges::max_element(cell.methods, {}, [](const MethodResults& method) {
    return method.runs.empty() ? -kInfinity : mean_of(method.scores());
  });
  return {cell.methods[0].label, best.label,
          stored.baseline() == nullptr ? best.label : stored.baseline()->label};
}

// The family of tests is every pair of methods in every cell, for one measure. The sink gets one part for
// each cell.
void compare_methods(const Manifest& manifest, const std::vector<CellResults>& cells, Measure measure,
                     bool is_whole, const Table& blank, const TableSink& sink) {
  const auto for_each_pair = [&](const CellResults& cell, const auto& visit) {
    for (auto first = cell.methods.begin(); first != cell.methods.end(); ++first) {
      for (auto second = first + 1; second != cell.methods.end(); ++second) {
        visit(first->label, second->label,
              sample_of(paired(*first, *second), first->num_worlds,
                        [&](const RunResult& one, const RunResult& other) {
                          return value_of(cell, one, measure) - value_of(cell, other, measure);
                        }));
      }
    }
  };
  std::vector<double> p_values;
  for (const CellResults& cell : cells) {
    for_each_pair(cell, [&](const std::string&, const std::string&, const Sample& differences) {
      p_values.push_back(differences.p_value());
    });
  }
  const std::vector<double> adjusted = holm_adjust(p_values);
  std::size_t test = 0;
  for (const CellResults& cell : cells) {
    const std::set<std::string> references = references_of(cell, manifest.cells[&cell - cells.data()]);
    Table table = blank;
    for_each_pair(cell, [&](const std::string& first, const std::string& second, const Sample& differences) {
      const double p = adjusted[test++];
      if (!is_whole && !references.contains(first) && !references.contains(second)) return;
      const Estimate alone = differences.mean();
      const Estimate joint = differences.mean(1 - 0.05 / static_cast<double>(p_values.size()));
      table.add(key_of(cell), {first, second, kMeasureNames[measure], alone.value, alone.low, alone.high, p,
                               differences.size(), joint.low, joint.high});
      table.add(key_of(cell), {second, first, kMeasureNames[measure], 0 - alone.value, 0 - alone.high,
                               0 - alone.low, p, differences.size(), 0 - joint.high, 0 - joint.low});
    });
    sink("comparisons", std::move(table));
  }
}

bool solved_by_sobol(const CellResults& cell) {
  const MethodResults* sobol = method_named(cell, "sobol");
  if (sobol == nullptr) return false;
  double score = 0;
  double regret = 0;
  for (const RunResult& run : sobol->runs) {
    score += value_of(cell, run, kScore);
    regret += value_of(cell, run, kRegret);
  }
  return !sobol->runs.empty() && score >= 0.95 * (score + regret);
}

// Methods are ranked within each seed that all of them finished. Ties share their ranks.
void rank(const CellResults& cell, Table& table) {
  std::map<int, std::vector<double>> scores;
  for (const MethodResults& method : cell.methods) {
    for (const RunResult& run : method.runs) scores[run.seed].push_back(value_of(cell, run, kScore));
  }
  for (std::size_t m = 0; m < cell.methods.size(); ++m) {
    Sample ranks(cell.methods[m].num_worlds);
    for (const auto& [seed, values] : scores) {
      if (values.size() < cell.methods.size()) continue;
      ranks.add(seed, rank_among(values, values[m]));
    }
    const Estimate mean = rank_interval(ranks.mean(), ranks.size(), cell.methods.size());
    table.add(key_of(cell), {cell.methods[m].label, mean.value, mean.low, mean.high,
                             static_cast<int>(solved_by_sobol(cell))});
  }
}

// Returns how many fewer online tests a method needs than the baseline to reach the baseline's final mean
// score, or 0 if it never reaches that score. Scores are interpolated between rounds.
double tests_saved(const RunPairs& pairs, const std::vector<int>& chosen) {
  const auto mean = [&](bool of_baseline, std::size_t round, Measure measure) {
    double sum = 0;
    for (const int i : chosen)
      sum += measure_of(point_in(*(of_baseline ? pairs[i].second : pairs[i].first), round), measure);
    return sum / static_cast<double>(chosen.size());
  };
  std::size_t last = 0;
  for (const auto& [first, second] : pairs)
    last = std::max({last, first->trace.size() - 1, second->trace.size() - 1});
  const double target = mean(true, last, kScore);
  const auto tests_needed = [&](bool of_baseline) {
    for (std::size_t round = 0; round <= last; ++round) {
      const double score = mean(of_baseline, round, kScore);
      if (score < target) continue;
      const double tests = mean(of_baseline, round, kNumOnline);
      if (round == 0) return tests;
      const double before = mean(of_baseline, round - 1, kScore);
      return std::lerp(mean(of_baseline, round - 1, kNumOnline), tests, (target - before) / (score - before));
    }
    return kInfinity;
  };
  return std::max(0.0, tests_needed(true) - tests_needed(false));
}

void count_savings(const CellResults& cell, const StoredCell& stored, Table& table) {
  const MethodResults* baseline =
      stored.baseline() == nullptr ? nullptr : &cell.method(stored.baseline()->label);
  for (const MethodResults& method : cell.methods) {
    if (baseline == nullptr || &method == baseline) continue;
    const auto pairs = paired(method, *baseline);
    const Estimate saved =
        sample_of(pairs, method.num_worlds, [](const RunResult&, const RunResult&) {
          return 0;
        }).bootstrap([&](const std::vector<int>& chosen) { return tests_saved(pairs, chosen); });
    table.add(key_of(cell), {method.label, baseline->label, saved.value, saved.low, saved.high});
  }
}

void check_correlation(const CellResults& cell, Table& table) {
  for (const MethodResults& method : cell.methods) {
    std::vector<double> estimates;
    std::vector<double> truths;
    for (const RunResult& run : method.runs) {
      if (std::isnan(last_rho(run))) continue;
      estimates.push_back(last_rho(run));
      truths.push_back(world_of(cell, run).rho);
    }
    if (estimates.empty()) continue;
    table.add(key_of(cell), {method.label, mean_of(truths), quantile(estimates, 0.5),
                             quantile(estimates, 0.1), quantile(estimates, 0.9)});
  }
}

void split_losses(const CellResults& cell, Table& table) {
  for (const MethodResults& method : cell.methods) {
    for (std::size_t part = 0; part < kLossNames.size(); ++part) {
      Sample losses(method.num_worlds);
      for (const RunResult& run : method.runs)
        losses.add(run.seed, split_regret(cell.problem, world_of(cell, run), run.trace.back())[part]);
      const Estimate mean = losses.mean();
      table.add(key_of(cell), {method.label, kLossNames[part], mean.value, mean.low, mean.high});
    }
  }
}

}  // namespace

double last_rho(const RunResult& run) {
  double rho = kNaN;
  for (const TracePoint& point : run.trace) {
    for (const NamedValue& diagnostic : point.diagnostics)
      rho = diagnostic.name == "rho" ? diagnostic.value : rho;
  }
  return rho;
}

Estimate rank_interval(Estimate mean, std::size_t count, std::size_t num_methods) {
  const auto worst = static_cast<double>(num_methods);
  if (mean.low == mean.high) {
    // All ranks are equal, so the interval allows for the share of other ranks that may have gone unseen.
    const double unseen = 1 - std::pow(0.025, 1 / static_cast<double>(count));
    return {mean.value, std::lerp(mean.value, 1, unseen), std::lerp(mean.value, worst, unseen)};
  }
  return {mean.value, std::max(mean.low, 1.0), std::min(mean.high, worst)};
}

RunPairs paired(const MethodResults& first, const MethodResults& second) {
  RunPairs pairs;
  for (const RunResult& run : first.runs) {
    const auto twin = std::ranges::lower_bound(second.runs, run.seed, {}, &RunResult::seed);
    if (twin != second.runs.end() && twin->seed == run.seed) pairs.emplace_back(&run, &*twin);
  }
  return pairs;
}

void optimization_statistics(const Manifest& manifest, const std::vector<CellResults>& cells, bool is_whole,
                             const TableSink& sink) {
  const Table summary{manifest.columns(
      {"method", "round", "measure", "mean", "low", "high", "num_runs", "num_empty", "num_failed"})};
  const Table comparisons{manifest.columns({"method", "versus", "measure", "difference", "low", "high",
                                            "p_adjusted", "num_pairs", "low_adjusted", "high_adjusted"})};
  Table ranks{manifest.columns({"method", "mean_rank", "low", "high", "solved_by_sobol"})};
  Table savings{manifest.columns({"method", "versus", "tests_saved", "low", "high"})};
  Table correlations{manifest.columns({"method", "true_rho", "median", "decile_1", "decile_9"})};
  Table losses{manifest.columns({"method", "measure", "mean", "low", "high"})};
  sink("summary", summary);
  sink("comparisons", comparisons);
  for (const CellResults& cell : cells) {
    const StoredCell& stored = manifest.cells[&cell - cells.data()];
    Table part = summary;
    summarize(cell, stored, part);
    sink("summary", std::move(part));
    rank(cell, ranks);
    count_savings(cell, stored, savings);
    check_correlation(cell, correlations);
    split_losses(cell, losses);
  }
  for (const Measure measure : {kScore, kBestTested, kRecommended, kFeasible, kStrictScore}) {
    if (is_whole || measure == kScore) compare_methods(manifest, cells, measure, is_whole, comparisons, sink);
  }
  sink("ranks", std::move(ranks));
  sink("savings", std::move(savings));
  sink("correlation", std::move(correlations));
  sink("losses", std::move(losses));
  sink("worlds", world_statistics(manifest, cells));
  sink("targets", target_statistics(manifest, cells));
  for (auto& [name, table] : cost_statistics(manifest, cells)) sink(name, std::move(table));
}

}  // namespace mtbo
