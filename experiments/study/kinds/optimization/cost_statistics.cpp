// This file makes the tables that compare methods by what they spend.
#include <algorithm>
#include <cmath>
#include <set>

#include "engine/numerics/statistics.h"
#include "experiments/study/kinds/optimization/parts.h"
#include "experiments/study/statistics/sample.h"

namespace mtbo {
namespace {

constexpr int kCostSteps = 40;

// Returns where a run stood when it had spent `cost`, or null during its initial design.
const TracePoint* point_at(const RunResult& run, double cost) {
  const auto after = std::ranges::upper_bound(run.trace, cost * (1 + 1e-12), {}, &TracePoint::cost);
  return after == run.trace.begin() ? nullptr : &*(after - 1);
}

double score_at(const RunResult& run, double cost) {
  const TracePoint* point = point_at(run, cost);
  return point == nullptr ? 0 : point->score;
}

// Returns a method's cost budget, or else the most that any of its runs has spent.
double allowance_of(const StoredCell& cell, const MethodResults& method) {
  double most = cell.budget_of(*cell.find(method.label)).number("cost");
  for (const RunResult& run : method.runs) most = std::fmax(most, run.trace.back().cost);
  return most;
}

void follow_costs(const StoredCell& cell, const MethodResults& method, Table& table) {
  if (method.runs.empty() || std::isnan(method.runs[0].trace[0].cost)) return;
  std::set<double> costs;
  for (const RunResult& run : method.runs) {
    for (const TracePoint& point : run.trace) costs.insert(point.cost);
  }
  if (costs.size() > kCostSteps) {
    const double first = *costs.begin();
    costs.clear();
    for (int step = 0; step <= kCostSteps; ++step)
      costs.insert(std::lerp(first, allowance_of(cell, method), 1.0 * step / kCostSteps));
  }
  for (const double cost : costs) {
    Sample scores(method.num_worlds);
    Sample regrets(method.num_worlds);
    for (const RunResult& run : method.runs) {
      const TracePoint* point = point_at(run, cost);
      scores.add(run.seed, score_at(run, cost));
      regrets.add(run.seed, point == nullptr ? 0 : point->online_regret);
    }
    for (const auto& [measure, mean] :
         {std::pair("score", scores.mean()), std::pair("online_regret", regrets.mean())})
      table.add(cell.key(), {method.label, cost, measure, mean.value, mean.low, mean.high});
  }
}

void share_spending(const StoredCell& cell, const MethodResults& method, Table& table) {
  const Problem& problem = cell.survey.problem;
  for (int source = 0; source <= std::ssize(problem.simulators); ++source) {
    std::vector<double> costs;
    Sample shares(method.num_worlds);
    for (const RunResult& run : method.runs) {
      const TracePoint& last = run.trace.back();
      if (last.spending.empty()) continue;
      costs.push_back(last.spending.at(source));
      shares.add(run.seed, costs.back() / last.cost);
    }
    const Estimate share = shares.mean();
    table.add(cell.key(), {method.label, SourceId(source).name(problem), mean_of(costs), share.value,
                           std::clamp(share.low, 0.0, 1.0), std::clamp(share.high, 0.0, 1.0)});
  }
}

// Returns how much less a method spends than the baseline to reach the baseline's final mean score, or 0 if
// it never reaches that score.
Estimate cost_saved(const RunPairs& pairs, const Sample& sample, double own_allowance,
                    double baseline_allowance) {
  constexpr int kSteps = 200;
  // The scores are indexed by side, pair and step.
  std::array<std::vector<std::vector<double>>, 2> scores;
  const std::array allowances{own_allowance, baseline_allowance};
  for (const auto& [own, baseline] : pairs) {
    for (const int side : {0, 1}) {
      std::vector<double>& curve = scores[side].emplace_back(kSteps + 1);
      for (int step = 0; step <= kSteps; ++step)
        curve[step] = score_at(side == 0 ? *own : *baseline, allowances[side] * step / kSteps);
    }
  }
  return sample.bootstrap([&](const std::vector<int>& chosen) {
    std::array<std::vector<double>, 2> sums;
    for (const int side : {0, 1}) {
      sums[side].resize(kSteps + 1);
      for (const int i : chosen)
        std::ranges::transform(sums[side], scores[side][i], sums[side].begin(), std::plus());
    }
    const auto needed = [&](int side) {
      const auto step = std::ranges::find_if(sums[side], [&](double sum) { return sum >= sums[1].back(); }) -
                        sums[side].begin();
      return step > kSteps ? kInfinity : allowances[side] * static_cast<double>(step) / kSteps;
    };
    return std::max(0.0, needed(1) - needed(0));
  });
}

// A run is compared at one of its rounds, which counts as having this cost.
struct Stand {
  double cost = 0;
  double score = 0;
};

bool are_equal_costs(double first, double second) {
  constexpr double kEqualWithin = 0.1;
  return std::abs(first - second) <= (kEqualWithin + 1e-9) * std::min(first, second);
}

// A run that ends before its cost budget is spent could have gone on, so it counts as having spent it.
Stand last_stand(const StoredCell& cell, const MethodResults& method, const RunResult& run) {
  return {std::fmax(cell.budget_of(*cell.find(method.label)).number("cost"), run.trace.back().cost),
          run.trace.back().score};
}

// The cheaper run is always taken at its end. So is the other, unless it goes on for much longer.
std::pair<Stand, Stand> matched_stands(const RunResult& own, Stand own_end, const RunResult& other,
                                       Stand other_end) {
  if (are_equal_costs(own_end.cost, other_end.cost)) return {own_end, other_end};
  const auto nearest = [](const RunResult& run, double cost) {
    const TracePoint& point =
        *std::ranges::min_element(run.trace.rbegin(), run.trace.rend(), {},
                                  [&](const TracePoint& one) { return std::abs(one.cost - cost); });
    return Stand{point.cost, point.score};
  };
  return own_end.cost < other_end.cost ? std::pair(own_end, nearest(other, own_end.cost))
                                       : std::pair(nearest(own, other_end.cost), other_end);
}

void compare_at_equal_cost(const StoredCell& cell, const CellResults& results, Table& table) {
  const MethodResults& baseline =
      cell.baseline() == nullptr ? results.methods[0] : results.method(cell.baseline()->label);
  for (const MethodResults& method : results.methods) {
    const RunPairs pairs = paired(method, baseline);
    if (&method == &baseline || pairs.empty() || std::isnan(pairs[0].first->trace[0].cost)) continue;
    std::vector<double> own_costs;
    std::vector<double> other_costs;
    const Sample differences =
        sample_of(pairs, method.num_worlds, [&](const RunResult& own, const RunResult& other) {
          const auto [first, second] =
              matched_stands(own, last_stand(cell, method, own), other, last_stand(cell, baseline, other));
          own_costs.push_back(first.cost);
          other_costs.push_back(second.cost);
          return first.score - second.score;
        });
    const double own_cost = quantile(own_costs, 0.5);
    const double other_cost = quantile(other_costs, 0.5);
    if (!are_equal_costs(own_cost, other_cost)) continue;
    const Estimate gain = differences.mean();
    const Estimate saved =
        cost_saved(pairs, differences, allowance_of(cell, method), allowance_of(cell, baseline));
    table.add(cell.key(),
              {method.label, baseline.label, std::min(own_cost, other_cost), gain.value, gain.low, gain.high,
               pairs.size(), saved.value, saved.low, saved.high, own_cost, other_cost});
  }
}

}  // namespace

Tables cost_statistics(const Manifest& manifest, const std::vector<CellResults>& cells) {
  Tables tables{
      {"costs", {manifest.columns({"method", "cost", "measure", "mean", "low", "high"})}},
      {"spending", {manifest.columns({"method", "source", "cost", "share", "low", "high"})}},
      {"equal_cost",
       {manifest.columns({"method", "versus", "cost", "difference", "low", "high", "num_pairs", "cost_saved",
                          "low_saved", "high_saved", "method_cost", "versus_cost"})}}};
  for (std::size_t c = 0; c < cells.size(); ++c) {
    for (const MethodResults& method : cells[c].methods) {
      follow_costs(manifest.cells[c], method, tables["costs"]);
      share_spending(manifest.cells[c], method, tables["spending"]);
    }
    compare_at_equal_cost(manifest.cells[c], cells[c], tables["equal_cost"]);
  }
  return tables;
}

}  // namespace mtbo
