#include "experiments/study/kinds/optimization/derived_tables.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/statistics.h"
#include "experiments/study/statistics/bootstrap.h"

namespace mtbo {
namespace {

void summarize(const CellOutcomes& cell, Table& table) {
  const int last_round = cell.cell->settings.at("budget").at("rounds");
  for (const MethodOutcomes& method : cell.methods) {
    for (int round = 0; round <= last_round; ++round) {
      for (int measure = 0; measure < kNumMeasures; ++measure) {
        std::vector<double> values;
        int empty = 0;
        for (const RunOutcome& run : method.runs) {
          values.push_back(cell.value(run, static_cast<Measure>(measure), round));
          empty += static_cast<int>(std::isnan(run.rounds[round][measure]));
        }
        const Estimate mean = measure == kFeasible ? estimate_share(values) : estimate_mean(values);
        table.add(cell.cell->key(), {method.method->label, round, kMeasureNames[measure], mean.value,
                                     mean.low, mean.high, values.size(), empty, method.num_failed});
      }
    }
  }
}

// The family of tests is every pair of methods in every cell, for one measure.
void compare(const std::vector<CellOutcomes>& cells, Measure measure, Table& table) {
  const auto for_each_pair = [&](const auto& visit) {
    for (const CellOutcomes& cell : cells) {
      for (auto first = cell.methods.begin(); first != cell.methods.end(); ++first) {
        for (auto second = first + 1; second != cell.methods.end(); ++second) {
          std::vector<double> differences;
          for (const auto& [one, other] : paired(*first, *second)) {
            differences.push_back(cell.value(*one, measure) - cell.value(*other, measure));
          }
          visit(cell.cell->key(), first->method->label, second->method->label, differences);
        }
      }
    }
  };
  std::vector<double> p_values;
  for_each_pair([&](const Texts&, const std::string&, const std::string&, Values differences) {
    p_values.push_back(t_test_p_value(differences));
  });
  const std::vector<double> adjusted = holm_adjust(p_values);
  std::size_t test = 0;
  for_each_pair(
      [&](const Texts& key, const std::string& first, const std::string& second, Values differences) {
        const Estimate alone = estimate_mean(differences);
        const Estimate joint = estimate_mean(differences, 1 - 0.05 / static_cast<double>(p_values.size()));
        table.add(key, {first, second, kMeasureNames[measure], alone.value, alone.low, alone.high,
                        adjusted[test], differences.size(), joint.low, joint.high});
        table.add(key, {second, first, kMeasureNames[measure], 0 - alone.value, 0 - alone.high, 0 - alone.low,
                        adjusted[test], differences.size(), 0 - joint.high, 0 - joint.low});
        ++test;
      });
}

bool solved_by_sobol(const CellOutcomes& cell) {
  const MethodOutcomes* sobol = cell.named("sobol");
  if (sobol == nullptr) return false;
  double score = 0;
  double regret = 0;
  for (const RunOutcome& run : sobol->runs) {
    score += cell.value(run, kScore);
    regret += cell.value(run, kRegret);
  }
  return !sobol->runs.empty() && score >= 0.95 * (score + regret);
}

// Within each seed that every method finished; ties share their ranks.
void rank(const CellOutcomes& cell, Table& table) {
  std::map<int, std::vector<double>> scores;
  for (const MethodOutcomes& method : cell.methods) {
    for (const RunOutcome& run : method.runs) scores[run.seed].push_back(cell.value(run, kScore));
  }
  for (std::size_t m = 0; m < cell.methods.size(); ++m) {
    std::vector<double> ranks;
    for (const auto& [seed, values] : scores) {
      if (values.size() < cell.methods.size()) continue;
      double place = 0.5;
      for (const double other : values) place += other > values[m] ? 1 : (other == values[m] ? 0.5 : 0);
      ranks.push_back(place);
    }
    const Estimate mean = estimate_mean(ranks);
    table.add(cell.cell->key(), {cell.methods[m].method->label, mean.value, mean.low, mean.high,
                                 static_cast<int>(solved_by_sobol(cell))});
  }
}

// The online tests by which a method's mean score, interpolated between rounds, reaches the
// baseline's final one before the baseline does. 0 if it never does.
double tests_saved(const std::vector<std::pair<const RunOutcome*, const RunOutcome*>>& pairs,
                   const std::vector<int>& chosen) {
  const auto mean = [&](bool of_baseline, std::size_t round, Measure measure) {
    double sum = 0;
    for (const int i : chosen)
      sum += (of_baseline ? pairs[i].second : pairs[i].first)->rounds[round][measure];
    return sum / static_cast<double>(chosen.size());
  };
  const std::size_t last = pairs[0].first->rounds.size() - 1;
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

void count_savings(const CellOutcomes& cell, Table& table) {
  const MethodOutcomes* baseline = cell.named("online_only");
  for (const MethodOutcomes& method : cell.methods) {
    if (baseline == nullptr || &method == baseline) continue;
    const auto pairs = paired(method, *baseline);
    const Estimate saved =
        bootstrap(pairs.size(), [&](const std::vector<int>& chosen) { return tests_saved(pairs, chosen); });
    table.add(cell.cell->key(),
              {method.method->label, baseline->method->label, saved.value, saved.low, saved.high});
  }
}

void check_correlation(const CellOutcomes& cell, Table& table) {
  for (const MethodOutcomes& method : cell.methods) {
    std::vector<double> estimates;
    std::vector<double> truths;
    for (const RunOutcome& run : method.runs) {
      if (std::isnan(run.rho)) continue;
      estimates.push_back(run.rho);
      truths.push_back(cell.cell->world_fact(run.seed, "rho"));
    }
    if (estimates.empty()) continue;
    table.add(cell.cell->key(), {method.method->label, mean_of(truths), quantile(estimates, 0.5),
                                 quantile(estimates, 0.1), quantile(estimates, 0.9)});
  }
}

}  // namespace

std::map<std::string, Table> derived_tables(const Manifest& manifest,
                                            const std::vector<CellOutcomes>& cells) {
  Table summary{manifest.columns(
      {"method", "round", "measure", "mean", "low", "high", "num_runs", "num_empty", "num_failed"})};
  Table comparisons{manifest.columns({"method", "versus", "measure", "difference", "low", "high",
                                      "p_adjusted", "num_pairs", "low_adjusted", "high_adjusted"})};
  Table ranks{manifest.columns({"method", "mean_rank", "low", "high", "solved_by_sobol"})};
  Table savings{manifest.columns({"method", "versus", "tests_saved", "low", "high"})};
  Table correlations{manifest.columns({"method", "true_rho", "median", "decile_1", "decile_9"})};
  for (const CellOutcomes& cell : cells) {
    summarize(cell, summary);
    rank(cell, ranks);
    count_savings(cell, savings);
    check_correlation(cell, correlations);
  }
  for (const Measure measure : {kScore, kBestTested, kRecommended, kFeasible})
    compare(cells, measure, comparisons);
  return {{"summary", summary},
          {"comparisons", comparisons},
          {"ranks", ranks},
          {"savings", savings},
          {"correlation", correlations}};
}

}  // namespace mtbo
