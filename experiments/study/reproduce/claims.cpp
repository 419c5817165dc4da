#include "experiments/study/reproduce/claims.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/numerics/statistics.h"
#include "experiments/study/statistics/table_statistics.h"

namespace mtbo {
namespace {

CellStatistic averaged(Statistic statistic) {
  return [statistic = std::move(statistic)](const Cells& cells) {
    return over_seeds(cells.at(0), statistic, 1).value;
  };
}

Statistic of_model(const char* model, Statistic statistic) {
  return [=, statistic = std::move(statistic)](const Table& rows) {
    return statistic(rows.where("model", model));
  };
}

// The objective's rows come first.
Statistic of_objective(Statistic statistic) {
  return [statistic = std::move(statistic)](const Table& rows) {
    return statistic(rows.where("metric_name", rows.text("metric_name")));
  };
}

void add_world_claims(std::vector<Claim>& list) {
  const auto add = [&](const std::string& name, const char* paper, const std::string& statistic,
                       Threshold threshold, const ClaimMeasure& evidence) {
    const bool drifts = evidence.study == "drift";
    list.push_back({name,
                    "world",
                    paper,
                    statistic,
                    threshold,
                    evidence,
                    {drifts ? "drift_control" : "bias_control", evidence.table, evidence.measure},
                    drifts ? "no drift" : "no mechanism"});
  };
  const char* overstates = "2.2: replay overstates effects";
  add("replay_overstates_effects", overstates, "slope of online on offline, objective", {false, 0.95},
      {"bias", "bias", averaged(of_objective(bias_slope))});
  add("replay_overstates_all_metrics", overstates, "the same slope, mean over the metrics", {false, 0.95},
      {"bias", "bias", averaged(over_metrics(bias_slope))});
  add("model_error_grows_with_distance", "2.1: event models err more away from the logging policy",
      "correlation of their error with the distance from the status quo", {true, 0.05},
      {"bias", "policies", averaged([](const Table& rows) {
         const std::vector<double> distances = rows.where("name", "distance").numbers("value");
         const std::vector<double> errors = rows.where("name", "logit_rmse").numbers("value");
         if (distances.size() != errors.size()) return kNaN;
         return standard_deviation(errors) > 0 ? correlation(distances, errors) : 0;
       })});
  for (const char* mechanism : {"model_error", "cascade", "satiation", "elasticity", "habit"}) {
    add(fmt::format("{}_adds_bias", mechanism), "2.1: replay misses how users respond",
        fmt::format("RMS bias of the objective over its sd, with {} alone", mechanism), {true, 0.02},
        {"mechanisms",
         "bias",
         averaged(of_objective(bias_size)),
         {{"label", fmt::format("{} alone", mechanism)}}});
  }
  add("batches_differ", "4.3, Fig. 11: simulator batches differ",
      "RMS difference between batches over the sd, objective", {true, 0.02},
      {"drift", "drift", averaged(of_objective(drift_size))});
  add("batch_shifts_are_linear", "4.3, Fig. 11: the shifts are nearly linear",
      "share of the squared difference between batches that a line explains, objective", {true, 0.5},
      {"drift", "drift", averaged(of_objective(drift_explained))});
}

void add_prediction_claims(std::vector<Claim>& list) {
  const auto evidence = [](const Statistic& statistic) {
    return ClaimMeasure{"cross_validation", "cross_validation", averaged(statistic)};
  };
  const auto add = [&](const char* name, const char* paper, const char* words, Threshold threshold,
                       const Statistic& statistic, const char* cell, const char* control_case) {
    list.push_back({name,
                    "paper",
                    paper,
                    words,
                    threshold,
                    evidence(statistic),
                    {"cross_validation_control", "cross_validation", averaged(statistic), {{"label", cell}}},
                    control_case});
  };
  add("single_task_predicts_little", "5.1, Fig. 2: with 20 online points a single-task GP predicts little",
      "its standardized leave-one-out MSE, objective", {true, 0.5},
      of_objective(of_model("online_only", prediction_error)), "exact",
      "a smooth function of two parameters");
  add("multi_task_predicts_well", "5.1, Fig. 3: the MTGP predicts well",
      "its standardized leave-one-out MSE, objective", {false, 0.3},
      of_objective(of_model("multi_task", prediction_error)), "useless", "an unrelated simulator");
  add("bias_is_learned_as_a_function", "3.3: the MTGP learns the bias as a smooth function",
      "held-out MSE of an affine correction minus the MTGP's, mean over the metrics", {true, 0.02},
      over_metrics([](const Table& rows) {
        return prediction_error(rows.where("model", "affine")) -
               prediction_error(rows.where("model", "multi_task"));
      }),
      "exact", "a simulator without bias");
  const auto coverage = [&](double width) {
    return evidence(of_objective(
        of_model("multi_task", [=](const Table& rows) { return coverage_within(rows, width); })));
  };
  list.push_back({"multi_task_intervals_cover",
                  "extension",
                  "5.1, Fig. 3: its intervals hold the outcomes",
                  "coverage of its 95% intervals, objective",
                  {true, 0.92},
                  coverage(kZ95),
                  coverage(kZ95 / 2),
                  "intervals of half the width"});
}

// On Hartmann6 the paper measures the best value tested, which is minimized and 0 if there is none.
ClaimMeasure lead_of(const std::string& method, const std::string& other, const std::string& study,
                     std::vector<Setting> cells = {}) {
  const auto last = [by_score = study != "hartmann6"](const Table& rows) {
    const double value = rows.number(by_score ? "score" : "best_tested", rows.rows.size() - 1);
    if (by_score || rows.rows.empty()) return value;
    return std::isnan(value) ? 0 : -value;
  };
  return {study, "trace", averaged([=](const Table& rows) {
            return last(rows.where("method", method)) - last(rows.where("method", other));
          }),
          std::move(cells)};
}

void add_optimization_claims(std::vector<Claim>& list) {
  // A lead must be large enough to matter, so that a control can show its absence.
  constexpr Threshold kLead{true, 0.3};
  for (const bool is_stale : {true, false}) {
    list.push_back(
        {is_stale ? "task_per_batch_beats_pooling_stale" : "task_per_batch_beats_pooling",
         is_stale ? "paper" : "extension", "4.3: a task per batch beats pooling the batches",
         fmt::format("lead of mtbo over pooled_batches in final score, {}",
                     is_stale ? "stale baseline" : "baseline from the same window"),
         kLead,
         lead_of("mtbo", "pooled_batches", "pooling", {{"baseline", is_stale ? "stale" : "same_window"}}),
         lead_of("mtbo", "pooled_batches", "pooling_control"), "no drift"});
  }
  list.push_back({"low_rank_kernel_suffices",
                  "paper",
                  "4.3: a low-rank task kernel suffices for the batches",
                  "lead of rank 2, one for the batches and one for online, over full rank in final score",
                  {true, -kLead.value},
                  lead_of("low_rank", "full_rank", "low_rank"),
                  lead_of("low_rank", "full_rank", "low_rank_control"),
                  "rank 1, with an unrelated simulator"});

  for (const std::string method : {"mtbo_2019_ml", "mtbo_2019", "mtbo"}) {
    const auto add = [&](const char* name, bool counts, const char* paper, const char* where,
                         const char* study, const std::vector<Setting>& cells) {
      list.push_back({method + name, counts && method == "mtbo_2019_ml" ? "paper" : "extension", paper,
                      fmt::format("lead of {} over online_only in final {}", method, where), kLead,
                      lead_of(method, "online_only", study, cells),
                      lead_of("no_simulator", "online_only", study, cells), "no simulator runs"});
    };
    const char* paper = "4.2: Algorithm 1 finds better policies than online-only search";
    add("_wins_in_10_dimensions", true, paper, "score, 10 dimensions", "optimization", {{"dimensions", 10}});
    add("_wins_in_20_dimensions", false, paper, "score, 20 dimensions", "optimization", {{"dimensions", 20}});
    add("_wins_on_hartmann6", true, "Appendix: Algorithm 1 beats online-only search on Hartmann6",
        "best_tested, Hartmann6", "hartmann6", {});
  }

  // The lead is over whichever length of long test did better.
  const auto lead_over_long_tests = [](const std::string& method) {
    return ClaimMeasure{"fast_and_slow", "trace", [=](const Cells& cells) {
                          return std::min(lead_of(method, "long_tests", "").measure(cells),
                                          lead_of(method, "two_long_tests", "").measure(cells));
                        }};
  };
  list.push_back({"mixing_short_and_long_tests_wins",
                  "extension",
                  "Feng et al. (2025): mixing short and long tests beats long ones alone",
                  "lead of fast_and_slow over long_tests in final score, ramped Hartmann6",
                  {true, 0.1},
                  lead_over_long_tests("fast_and_slow"),
                  lead_over_long_tests("no_short_tests"),
                  "no short tests"});
}

}  // namespace

const std::vector<Claim>& claims() {
  static const std::vector<Claim> all = [] {
    std::vector<Claim> list;
    add_prediction_claims(list);
    add_curve_claims(list);
    add_optimization_claims(list);
    add_world_claims(list);
    std::ranges::stable_sort(list, {},
                             [](const Claim& claim) { return std::pair(claim.kind != "paper", claim.kind); });
    return list;
  }();
  return all;
}

}  // namespace mtbo
