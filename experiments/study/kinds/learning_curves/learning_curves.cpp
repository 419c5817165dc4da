// The cross-validation and learning-curve studies, which model the initial design of a seed.

#include "engine/diagnostics/learning_curves.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/diagnostics/cross_validation.h"
#include "engine/methods/history.h"
#include "experiments/bench/laboratory.h"
#include "experiments/study/kind.h"
#include "scenarios/measure.h"

namespace mtbo {
namespace {

struct Pool {
  /// Its online rows come first, in the order of `arm_names` and `truth`.
  Dataset data;
  std::vector<std::string> arm_names;
  std::vector<double> truth;
  /// Between the noiseless sources, over the offline arms.
  double correlation;
};

std::vector<Pool> pools_of(const RunInput& input, const std::vector<std::string>& metrics) {
  Laboratory laboratory(input.scenario, input.seed);
  const std::vector<Point> offline_arms =
      laboratory.initial_design(Source::kOffline, input.budget.initial_offline);
  const Trial online = laboratory.run(
      Source::kOnline, 0, laboratory.initial_design(Source::kOnline, input.budget.initial_online));
  const Trial offline = laboratory.run(Source::kOffline, 0, offline_arms);
  const Readings offline_arms_online = input.scenario.online(offline_arms);
  History history(input.scenario.description().problem);
  history.add(online.observations);
  history.add(offline.observations);
  std::vector<Pool> pools;
  for (const std::string& metric : metrics) {
    const int m = metric_index(input.scenario, metric);
    pools.push_back({history.dataset(metric), online.arm_names, values_of(online.readings, m),
                     correlation(values_of(offline_arms_online, m), values_of(offline.readings, m))});
  }
  return pools;
}

void require_pool(const MapReader& reader, const Budget& budget) {
  if (budget.initial_online < 4 || budget.initial_offline < 4) {
    reader.refuse("budget", "this study needs an initial_online and an initial_offline of at least 4");
  }
}

std::vector<std::string> chosen_metrics(const RunInput& input, bool all) {
  std::vector<std::string> metrics = input.scenario.description().problem.metrics();
  if (!all) metrics.resize(1);
  return metrics;
}

// Two points of the pool are always left to score on.
std::vector<int> read_grid(MapReader& reader, const std::string& key, std::vector<int> usual, int least,
                           int pool) {
  std::erase_if(usual, [&](int count) { return count > pool - 2; });
  std::vector<int> grid = reader.integers(key, usual, {1.0 * least, pool - 2.0});
  std::ranges::sort(grid);
  return grid;
}

}  // namespace

StudyRecipe configure_cross_validation(MapReader& reader, const Budget& budget) {
  require_pool(reader, budget);
  const bool all = reader.choice("metrics", "all", {"objective", "all"}) == "all";
  const ModelOptions multi_task = read_model_options(reader, {.correlation = CorrelationPrior::kFree});
  const int folds = reader.integer("folds", 20, {2, 1000});
  const auto run = [=](const RunInput& input, RunOutput& output) {
    const std::vector<std::string> metrics = chosen_metrics(input, all);
    const std::vector<Pool> pools = pools_of(input, metrics);
    ModelOptions single_task = kOnlineOnlyModel;
    single_task.kernel = multi_task.kernel;
    for (std::size_t m = 0; m < metrics.size(); ++m) {
      const Pool& pool = pools[m];
      const RandomStream random = RandomStream(input.seed).child("fit").child(metrics[m]);
      const auto add = [&](const char* model, const std::vector<HeldOut>& results) {
        for (std::size_t i = 0; i < results.size(); ++i) {
          const Row& row = pool.data.rows[i];
          output.tables["cross_validation"].add({model, pool.arm_names[i], metrics[m], row.value,
                                                 std::sqrt(row.noise_variance), pool.truth[i],
                                                 results[i].prediction.mean, results[i].prediction.sd});
        }
      };
      add("online_only", cross_validate(pool.data, single_task, folds, random));
      add("multi_task", cross_validate(pool.data, multi_task, folds, random));
      add("affine", cross_validate_affine(pool.data, single_task, random));
    }
  };
  const int arms = budget.initial_online + budget.initial_offline;
  return {run, 2.0 * arms, (all ? 3 : 1) * std::min(folds, budget.initial_online) * seconds_to_fit(arms)};
}

StudyRecipe configure_learning_curves(MapReader& reader, const Budget& budget) {
  require_pool(reader, budget);
  const bool all = reader.choice("metrics", "objective", {"objective", "all"}) == "all";
  const CurveGrid grid{
      .online = read_grid(reader, "num_online", {2, 4, 6, 10, 14, 18}, 2, budget.initial_online),
      .offline = read_grid(reader, "num_offline", {0, 10, 30, 90}, 0, budget.initial_offline),
      .draws = reader.integer("draws", 20, {1, 10000})};
  const auto run = [=](const RunInput& input, RunOutput& output) {
    const std::vector<std::string> metrics = chosen_metrics(input, all);
    const std::vector<Pool> pools = pools_of(input, metrics);
    for (std::size_t m = 0; m < metrics.size(); ++m) {
      for (const auto& [prior, inference] : {std::pair("maximum_likelihood", Inference::kMaximumLikelihood),
                                             std::pair("best", Inference::kMap)}) {
        const LearningCurves curves =
            measure_learning_curves(pools[m].data, pools[m].truth, pools[m].correlation, grid, inference,
                                    RandomStream(input.seed).child("curves"));
        for (const CurvePoint& point : curves.errors) {
          output.tables["curves"].add({point.curve, prior, metrics[m], point.num_online, point.num_offline,
                                       point.mse, point.mse_sem, point.true_mse, point.lengthscale.low,
                                       point.lengthscale.value, point.lengthscale.high});
        }
        for (const CurvePoint& point : curves.bounds) {
          output.tables["bounds"].add(
              {point.curve, prior, metrics[m], point.num_online, point.num_offline, point.mse});
        }
      }
    }
  };
  double seconds = 0;
  for (const int online : grid.online) {
    for (const int offline : grid.offline)
      seconds += seconds_to_fit(online + offline) + seconds_to_fit(online);
  }
  return {run, 2.0 * (budget.initial_online + budget.initial_offline),
          (all ? 3 : 1) * 3 * grid.draws * seconds};
}

}  // namespace mtbo
