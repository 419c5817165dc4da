// This file has the claims about learning curves. Their cells are rho^2 of 0.95, 0.80 and 0.09. The rows are
// those of curves.csv and bounds.csv together, with a bound's name as its model and its value as true_mse.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/numerics/statistics.h"
#include "experiments/study/reproduce/claims.h"

namespace mtbo {
namespace {

constexpr std::array kOnlineCounts{2, 4, 6, 10, 14, 18};
constexpr std::array kLevels{0.95, 0.8, 0.09};

// A variant is one way to fit the models. The first variant is the paper's.
struct CurveVariant {
  std::string prior;
  std::string study;
  std::string suffix;
  std::string words;
};

class CurveClaims {
 public:
  CurveClaims(std::vector<Claim>& list, CurveVariant variant, bool counts)
      : list_(list), variant_(std::move(variant)), counts_(counts) {}

  void add_gains() {
    const auto helps_more = [curve = curve_](int better, int worse) {
      return [=](const Cells& cells) {
        const auto fall = [&](int c) {
          return mean_of(curve(cells.at(c), "multi_task", 0)) - mean_of(curve(cells.at(c), "multi_task", 90));
        };
        return fall(better) - fall(worse);
      };
    };
    const char* rises = "5.2, Fig. 7: offline data help more as ρ² rises";
    const char* fall = "fall in MSE from 90 offline points at ρ² = {:.2f}, minus that at {:.2f}";
    add("offline_helps_more", true, rises, fmt::format(fmt::runtime(fall), kLevels[0], kLevels[2]),
        {true, 0.3}, helps_more(0, 2), in_control({"useless", "useless", "also useless"}, helps_more(0, 2)),
        "two unrelated simulators");
    for (const int c : {0, 1}) {
      add(fmt::format("offline_helps_more_at_{:.2f}", kLevels[c]), false, rises,
          fmt::format(fmt::runtime(fall), kLevels[c], kLevels[c + 1]), {true, 0}, helps_more(c, c + 1),
          in_control({"useless", "exact"}, helps_more(0, 1)), "an unrelated simulator, against an exact one");
    }

    const auto with_two = [curve = curve_](const Cells& cells) {
      return curve(cells.at(0), "multi_task", 90).front();
    };
    add("two_online_predict_well", true, "5.2: at ρ² = 0.95, 2 online and 90 offline points predict well",
        "their MSE", {false, 0.3}, with_two, in_control({"useless"}, with_two), "an unrelated simulator",
        "about 0.2");
    const auto mismatch = [=, curve = curve_](const Cells& cells) {
      const auto [low, high] = std::minmax({with_two(cells), curve(cells.at(0), "online_kernel", 0).back()});
      return high / std::min(low, 0.5);
    };
    add("two_online_match_eighteen", true, "5.2: there, 18 online points alone predict about as well",
        "the larger of the two MSEs over the smaller, or over 0.5 if neither predicts", {false, 1.5},
        mismatch, in_control({"useless"}, mismatch), "an unrelated simulator", "about 1");
    list_.back().caveat =
        "The summary contradicts itself: it also says that 20 online points predict little.";

    const auto closed = [curve = curve_](int c) {
      return [=](const Cells& cells) {
        const auto error = [&](const char* model) { return curve(cells.at(c), model, 90).back(); };
        const double gap = error("online_kernel") - error("multi_task");
        return gap > 0 ? (error("online_kernel") - error("offline_kernel")) / gap : kNaN;
      };
    };
    for (const int c : {0, 1, 2}) {
      add(fmt::format("offline_kernel_closes_gap_at_{:.2f}", kLevels[c]), c > 0,
          fmt::format("5.3, Fig. 10: at ρ² = {:.2f} an offline kernel nearly closes the gap to the MTGP",
                      kLevels[c]),
          "share of the gap closed at 18 online points", {true, 0.8}, closed(c),
          in_control({"exact"}, closed(0)), "an exact simulator, whose values are the gain");
    }
    // The least gain keeps the share finite where the simulator is of no use.
    const auto kernel_share = [curve = curve_](const Cells& cells) {
      constexpr double kLeastGain = 0.05;
      double by_kernel = 0;
      double by_both = 0;
      for (const Table& cell : cells) {
        const double alone = curve(cell, "online_kernel", 90).back();
        by_kernel += alone - curve(cell, "offline_kernel", 90).back();
        by_both += alone - curve(cell, "multi_task", 90).back();
      }
      return by_kernel / std::max(by_both, kLeastGain);
    };
    add("kernel_inference_drives_gain", true,
        "Abstract: kernel inference is a significant driver of the MTGP's gain",
        "share of the MTGP's gain at 18 online points that an offline kernel gives, over all ρ²",
        {true, 0.25}, kernel_share, in_control({"rough"}, kernel_share),
        "a simulator that is much rougher than the truth");
  }

  void add_bounds() {
    const auto joined = [curve = curve_](const Cells& cells, const char* model) {
      std::vector<double> errors;
      for (const Table& cell : cells) std::ranges::copy(curve(cell, model, 90), std::back_inserter(errors));
      return errors;
    };
    const auto gap = [=](const Cells& cells) {
      const std::vector<double> online = joined(cells, "online_kernel");
      std::vector<double> gaps = joined(cells, "offline_single_task");
      for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i] = std::abs(gaps[i] - online[i]);
      return mean_of(gaps) / mean_of(online);
    };
    add("offline_curve_stands_in", true,
        "6.1, Fig. 8: the offline single-task curve stands in for the online one",
        "mean absolute gap between the curves, over the online MSE", {false, 0.25}, gap,
        in_control({"rough"}, gap), "a simulator that is much rougher than the truth");

    const auto agreement = [=](bool is_reversed) {
      return [=](const Cells& cells) {
        return correlation(joined(is_reversed ? Cells(cells.rbegin(), cells.rend()) : cells, "plug_in"),
                           joined(cells, "multi_task"));
      };
    };
    add("bound_predicts_shape_and_order", true, "6.2, Fig. 9: the bound predicts the curves' shape and order",
        "correlation of the plug-in bound with the MTGP's MSE, over online counts and ρ²", {true, 0.8},
        agreement(false), in_study(agreement(true)), "the bound of the wrong ρ²");

    const auto lead = [curve = curve_](const char* model) {
      return [=](const Cells& cells) {
        std::vector<double> leads;
        for (const Table& cell : cells) {
          leads.push_back(mean_of(Values(curve(cell, "plug_in", 90)).first(3)) -
                          mean_of(Values(curve(cell, model, 90)).first(3)));
        }
        return mean_of(leads);
      };
    };
    add("multi_task_beats_plug_in", true, "6.2, Fig. 9: the MTGP beats the bound at few online points",
        "plug-in bound minus the MTGP's MSE at 2 to 6 online points, mean over ρ²", {true, 0},
        lead("multi_task"), in_study(lead("online_kernel")), "a model that ignores the simulator");
    list_.back().caveat =
        "The summary contradicts itself: it also calls the bound optimistic, and a limit on how well the "
        "MTGP can do.";

    // The claim about the bound involves no fit, so it has no variants.
    if (!counts_) return;
    const auto least_ratio = [curve = curve_](int num_offline_in_bound) {
      return [=](const Cells& cells) {
        double least = kInfinity;
        for (const Table& cell : cells) {
          const std::vector<double> bound = curve(cell, "true_bound", num_offline_in_bound);
          const std::vector<double> variance = curve(cell, "two_task_variance", 90);
          for (std::size_t i = 0; i < bound.size(); ++i) least = std::min(variance[i] / bound[i], least);
        }
        return least;
      };
    };
    add("chai_inequality_holds", true,
        "6.1: with a known kernel, the two-task variance is above Chai's bound",
        "least ratio of the two with 90 offline points, over online counts and ρ²", {true, 0.999},
        least_ratio(90), in_study(least_ratio(0)), "the bound without its offline points", "at least 1");
  }

 private:
  [[nodiscard]] ClaimMeasure in_study(CellStatistic measure) const {
    ClaimMeasure evidence{variant_.study, "curves", std::move(measure)};
    for (const double level : kLevels) evidence.cells.push_back({"target_rho2", level});
    return evidence;
  }

  [[nodiscard]] ClaimMeasure in_control(const Texts& labels, CellStatistic measure) const {
    ClaimMeasure evidence{variant_.study + "_control", "curves", std::move(measure)};
    for (const std::string& label : labels) evidence.cells.push_back({"label", label});
    return evidence;
  }

  void add(const std::string& name, bool is_finding, const std::string& paper, const std::string& statistic,
           Threshold threshold, CellStatistic measure, ClaimMeasure control, const char* control_case,
           const char* paper_value = "") {
    list_.push_back({name + variant_.suffix, is_finding && counts_ ? "paper" : "extension", paper,
                     statistic + "; " + variant_.words, threshold, in_study(std::move(measure)),
                     std::move(control), control_case, paper_value});
  }

  std::vector<Claim>& list_;
  CurveVariant variant_;
  bool counts_;
  // Returns the mean error at each online count.
  std::function<std::vector<double>(const Table&, const char*, int)> curve_ =
      [prior = variant_.prior](const Table& cell, const char* model, int num_offline) {
        const Table rows = cell.where("model", model).where("prior", prior).where("num_offline", num_offline);
        std::vector<double> errors;
        errors.reserve(kOnlineCounts.size());
        for (const int count : kOnlineCounts)
          errors.push_back(mean_of(rows.where("num_online", count).numbers("true_mse")));
        return errors;
      };
};

}  // namespace

void add_curve_claims(std::vector<Claim>& list) {
  const std::array<CurveVariant, 4> variants{
      {{"maximum_likelihood", "learning_curves_pool", "_pool",
        "maximum likelihood, standardized on the pool"},
       {"best", "learning_curves_pool", "_pool_best_prior", "best priors, standardized on the pool"},
       {"maximum_likelihood", "learning_curves", "", "maximum likelihood, standardized on the training set"},
       {"best", "learning_curves", "_best_prior", "best priors, standardized on the training set"}}};
  for (const CurveVariant& variant : variants) {
    CurveClaims group(list, variant, &variant == variants.data());
    group.add_gains();
    group.add_bounds();
  }
}

}  // namespace mtbo
