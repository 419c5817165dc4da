#include "experiments/study/reproduce/claims.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "experiments/study/statistics/table_statistics.h"

namespace mtbo {
namespace {

constexpr bool kAbove = true;
constexpr bool kBelow = false;

using Measurement = std::function<double(const Cells&)>;

Measurement averaged(Statistic statistic) {
  return [statistic = std::move(statistic)](const Cells& cells) {
    return over_seeds(cells.at(0), statistic).value;
  };
}

Statistic of(const char* column, const char* value, Statistic statistic) {
  return [=, statistic = std::move(statistic)](const Table& rows) {
    return statistic(rows.where(column, value));
  };
}

Statistic of_objective(Statistic statistic) { return of("metric_name", "msi", std::move(statistic)); }

void add_simulator_claims(std::vector<Claim>& list) {
  const char* overstates = "2.2: replay overstates effects";
  list.push_back({"replay_overstates_effects", overstates, "bias", "bias",
                  "slope of online on offline, objective", kBelow, 0.95, averaged(of_objective(bias_slope))});
  list.push_back({"replay_overstates_all_metrics", overstates, "bias", "bias",
                  "the same slope, mean over the metrics", kBelow, 0.95, averaged(over_metrics(bias_slope))});
  list.push_back({"model_error_grows_with_distance",
                  "2.1: event models err more away from the logging policy", "bias", "policies",
                  "correlation of their error with the distance from the status quo", kAbove, 0,
                  averaged([](const Table& rows) {
                    const std::vector<double> distances = rows.where("name", "distance").numbers("value");
                    const std::vector<double> errors = rows.where("name", "logit_rmse").numbers("value");
                    return distances.size() == errors.size() ? correlation(distances, errors) : kNaN;
                  })});
  for (const char* mechanism : {"model_error", "cascade", "satiation", "elasticity", "habit"}) {
    list.push_back({fmt::format("{}_adds_bias", mechanism),
                    "2.1: replay misses how users respond",
                    "mechanisms",
                    "bias",
                    fmt::format("RMS bias of the objective over its sd, with {} alone", mechanism),
                    kAbove,
                    0.02,
                    averaged(of_objective(bias_size)),
                    {{"label", fmt::format("{} alone", mechanism)}}});
  }
  list.push_back({"batches_differ", "4.3, Fig. 11: simulator batches differ", "drift", "drift",
                  "RMS difference between batches over the sd, objective", kAbove, 0.02,
                  averaged(of_objective(drift_size))});
  list.push_back({"batch_shifts_are_linear", "4.3, Fig. 11: the shifts are nearly linear", "drift", "drift",
                  "R² of a line between batches, objective", kAbove, 0.95,
                  averaged(of_objective(drift_linearity))});
}

void add_prediction_claims(std::vector<Claim>& list) {
  const auto add = [&](const char* name, const char* paper, const char* statistic, bool side,
                       double threshold, Statistic measure) {
    list.push_back({name, paper, "cross_validation", "cross_validation", statistic, side, threshold,
                    averaged(std::move(measure))});
  };
  add("single_task_predicts_little", "5.1, Fig. 2: with 20 online points a single-task GP predicts little",
      "its standardized leave-one-out MSE, objective", kAbove, 0.5,
      of_objective(of("model", "online_only", prediction_error)));
  add("multi_task_predicts_well", "5.1, Fig. 3: the MTGP predicts well",
      "its standardized leave-one-out MSE, objective", kBelow, 0.3,
      of_objective(of("model", "multi_task", prediction_error)));
  add("multi_task_intervals_cover", "5.1, Fig. 3: its intervals hold the outcomes",
      "coverage of its 95% intervals, objective", kAbove, 0.85,
      of_objective(of("model", "multi_task", prediction_coverage)));
  add("bias_is_learned_as_a_function", "3.3: the MTGP learns the bias as a smooth function",
      "held-out MSE of an affine correction minus the MTGP's, mean over the metrics", kAbove, 0,
      over_metrics([](const Table& rows) {
        return prediction_error(rows.where("model", "affine")) -
               prediction_error(rows.where("model", "multi_task"));
      }));
}

// The cells of the learning curves are rho^2 of 0.95, 0.80 and 0.09. Their rows are those of
// curves.csv and bounds.csv together, with a bound's name as its model and its value as true_mse.
void add_curve_claims(std::vector<Claim>& list, const std::string& prior) {
  static constexpr std::array kOnlineCounts{2, 4, 6, 10, 14, 18};
  const auto curve = [prior](const Table& cell, const char* model, int num_offline) {
    const Table rows = cell.where("model", model).where("prior", prior).where("num_offline", num_offline);
    std::vector<double> errors;
    errors.reserve(kOnlineCounts.size());
    for (const int count : kOnlineCounts)
      errors.push_back(mean_of(rows.where("num_online", count).numbers("true_mse")));
    return errors;
  };
  const auto joined_curves = [=](const Cells& cells, const char* model) {
    std::vector<double> errors;
    for (const Table& cell : cells) std::ranges::copy(curve(cell, model, 90), std::back_inserter(errors));
    return errors;
  };
  const auto add = [&](const std::string& name, const char* paper, const std::string& statistic, bool side,
                       double threshold, Measurement measure) {
    list.push_back({name + (prior == "best" ? "_best_prior" : ""),
                    paper,
                    "learning_curves",
                    "curves",
                    statistic + (prior == "best" ? "; best priors" : "; maximum likelihood"),
                    side,
                    threshold,
                    std::move(measure),
                    {{"target_rho2", 0.95}, {"target_rho2", 0.8}, {"target_rho2", 0.09}}});
  };
  const std::array levels{"0.95", "0.80", "0.09"};
  const auto help = [=](const Table& cell) {
    return mean_of(curve(cell, "multi_task", 0)) - mean_of(curve(cell, "multi_task", 90));
  };
  for (const int c : {0, 1}) {
    add(fmt::format("offline_helps_more_at_{}", levels[c]), "5.2, Fig. 7: offline data help more as ρ² rises",
        fmt::format("fall in MSE from 90 offline points at ρ² = {}, minus that at {}", levels[c],
                    levels[c + 1]),
        kAbove, 0, [=](const Cells& cells) { return help(cells.at(c)) - help(cells.at(c + 1)); });
  }
  add("two_online_match_eighteen",
      "5.2: at ρ² = 0.95, 2 online and 90 offline points are about as good as 18 online",
      "ratio of the two MSEs", kBelow, 1.25, [=](const Cells& cells) {
        return curve(cells.at(0), "multi_task", 90).front() / curve(cells.at(0), "online_kernel", 0).back();
      });
  for (const int c : {0, 1, 2}) {
    add(fmt::format("offline_kernel_closes_gap_at_{}", levels[c]),
        "5.3, Fig. 10: an offline kernel nearly closes the gap to the MTGP",
        fmt::format("share of the gap closed at 18 online points, ρ² = {}", levels[c]), kAbove, 0.8,
        [=](const Cells& cells) {
          const auto error = [&](const char* model) { return curve(cells.at(c), model, 90).back(); };
          const double gap = error("online_kernel") - error("multi_task");
          return gap > 0 ? (error("online_kernel") - error("offline_kernel")) / gap : kNaN;
        });
  }
  add("offline_curve_stands_in", "6.1, Fig. 8: the offline single-task curve stands in for the online one",
      "mean absolute gap between the curves, over the online MSE", kBelow, 0.25, [=](const Cells& cells) {
        const std::vector<double> online = joined_curves(cells, "online_kernel");
        std::vector<double> gaps = joined_curves(cells, "offline_single_task");
        for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i] = std::abs(gaps[i] - online[i]);
        return mean_of(gaps) / mean_of(online);
      });
  add("bound_predicts_shape_and_order", "6.2, Fig. 9: the bound predicts the curves' shape and order",
      "correlation of the plug-in bound with the MTGP's MSE, over online counts and ρ²", kAbove, 0.8,
      [=](const Cells& cells) {
        return correlation(joined_curves(cells, "plug_in"), joined_curves(cells, "multi_task"));
      });
  add("multi_task_beats_plug_in", "6.2, Fig. 9: the MTGP beats the bound at few online points",
      "plug-in bound minus the MTGP's MSE at 2 to 6 online points, mean over ρ²", kAbove, 0,
      [=](const Cells& cells) {
        std::vector<double> leads;
        for (const Table& cell : cells) {
          leads.push_back(mean_of(Values(curve(cell, "plug_in", 90)).first(3)) -
                          mean_of(Values(curve(cell, "multi_task", 90)).first(3)));
        }
        return mean_of(leads);
      });
}

void add_optimization_claims(std::vector<Claim>& list) {
  const auto add = [&](const std::string& name, const char* paper, const char* study, const Setting& cell,
                       const char* method, const char* other, const char* where) {
    // On Hartmann6 the paper measures the best value tested, which is minimized and 0 if there is none.
    const bool by_score = std::string(study) != "hartmann6";
    const auto last = [by_score](const Table& rows) {
      const double value = rows.number(by_score ? "score" : "best_tested", rows.rows.size() - 1);
      return by_score ? value : (std::isnan(value) ? 0 : -value);
    };
    list.push_back({name,
                    paper,
                    study,
                    "trace",
                    fmt::format("lead of {} over {} in final {}, {}", method, other,
                                by_score ? "score" : "best_tested", where),
                    kAbove,
                    0,
                    averaged([=](const Table& rows) {
                      return last(rows.where("method", method)) - last(rows.where("method", other));
                    }),
                    {cell}});
  };
  const char* pooling = "4.3: a task per batch beats pooling the batches";
  add("task_per_batch_beats_pooling", pooling, "pooling", {"baseline", "same_window"}, "mtbo",
      "pooled_batches", "baseline from the same window");
  add("task_per_batch_beats_pooling_stale", pooling, "pooling", {"baseline", "stale"}, "mtbo",
      "pooled_batches", "stale baseline");
  for (const char* method : {"mtbo_2019", "mtbo"}) {
    const char* paper = "4.2: Algorithm 1 finds better policies than online-only search";
    add(fmt::format("{}_wins_in_10_dimensions", method), paper, "optimization", {"dimensions", 10}, method,
        "online_only", "10 dimensions");
    add(fmt::format("{}_wins_in_20_dimensions", method), paper, "optimization", {"dimensions", 20}, method,
        "online_only", "20 dimensions");
    add(fmt::format("{}_wins_on_hartmann6", method), "Appendix: the same on Hartmann6", "hartmann6",
        {"name", "hartmann6"}, method, "online_only", "Hartmann6");
  }
}

}  // namespace

const std::vector<Claim>& claims() {
  static const std::vector<Claim> all = [] {
    std::vector<Claim> list;
    add_simulator_claims(list);
    add_prediction_claims(list);
    add_curve_claims(list, "maximum_likelihood");
    add_curve_claims(list, "best");
    add_optimization_claims(list);
    return list;
  }();
  return all;
}

}  // namespace mtbo
