#include "engine/model/screening/outliers.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "engine/model/fitting/fit.h"
#include "engine/model/sparse/distillation.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/sampling.h"

namespace mtbo {
namespace {

constexpr int kLeastRowsToScore = 4;
constexpr int kLeastRowsToScreen = 5;
constexpr std::size_t kMostRowsInScreen = 250;
constexpr double kOutlierShare = 0.01;
constexpr double kLeastOdds = 10;
constexpr double kFarOut = 5;
// These limits are in sds of the regular rows. A value further out would drown them, even if it is real.
constexpr double kSteepestCliff = 30;
constexpr double kLongestTail = 100;
constexpr double kHighestPeak = 1000;

struct Residual {
  double expected = 0;
  double z = 0;
  /// This is the error divided by the sd of the regular values.
  double size = 0;
  double log_density = kNaN;
};

// An outlier's error has either sign, and spreads over six decades.
double outlier_density(double z) { return kOutlierShare / (2 * std::max(1.0, std::abs(z)) * std::log(1e6)); }

double log_student(double z, double freedom) {
  // std::lgamma is not safe from several threads.
  return std::log(std::tgamma((freedom + 1) / 2) / std::tgamma(freedom / 2) /
                  std::sqrt(freedom * std::numbers::pi)) -
         (freedom + 1) / 2 * std::log1p(z * z / freedom);
}

class Screen {
 public:
  Screen(const Dataset& data, RandomStream random) : data_(data), random_(random) {}

  // Suspects are set aside until the other rows look regular. Each is then restored unless it is an outlier
  // beside those rows.
  std::set<int> run() {
    residuals_.resize(data_.size());
    if (data_.size() < kLeastRowsToScore) return {};
    if (data_.size() >= kLeastRowsToScreen && !suspect_extremes()) return {};
    predict();
    if (data_.size() < kLeastRowsToScreen) return {};
    for (int round = 0; round < 3 && suspect_misfits(); ++round) predict();
    while (restore() && !suspects_.empty()) predict();
    return suspects_;
  }

  [[nodiscard]] const Residual& residual(int row) const { return residuals_[row]; }
  /// Returns a row's distance from the median of its trial, in robust sds.
  [[nodiscard]] double deviation(int row) const { return deviations_[row]; }

  /// Returns how far a heavy tail reaches on one side, or 0 if there is none. A tail is heavy if one row in
  /// 25, and at least three rows, lie far out.
  [[nodiscard]] double tail(double side) const {
    if (deviations_.empty()) return 0;
    std::vector<double> ranked = deviations_;
    std::ranges::sort(ranked, std::greater(), [&](double value) { return side * value; });
    const double usual = side * ranked[std::max(2, data_.size() / 25)];
    return usual > kFarOut ? 6 * usual : 0;
  }

 private:
  [[nodiscard]] bool has_room() const { return 3 * (std::ssize(suspects_) + 1) <= data_.size(); }

  // Flags extreme values without a model, which one huge value would ruin. Returns false if the values have
  // no spread to judge by.
  bool suspect_extremes() {
    std::vector<double> all;
    std::vector<double> sems;
    std::vector<std::vector<double>> by_task(data_.num_tasks());
    for (const Row& row : data_.rows) {
      all.push_back(row.value);
      by_task[row.task].push_back(row.value);
      sems.push_back(row.noise_variance > 0 ? std::sqrt(row.noise_variance) : 0);
    }
    const double middle = quantile(all, 0.5);
    std::vector<double> centres;
    for (std::vector<double>& values : by_task) {
      if (values.size() < 3) values.push_back(middle);
      centres.push_back(quantile(values, 0.5));
    }
    for (int i = 0; i < data_.size(); ++i) all[i] -= centres[data_.rows[i].task];
    const double scale = std::max(robust_spread(all), quantile(sems, 0.5));
    std::vector<int> order = permutation(data_.size(), random_);
    std::ranges::stable_sort(order, std::greater(), [&](int i) { return std::abs(all[i]); });
    for (const int i : order) {
      if (std::abs(all[i]) > kFarOut * scale && has_room()) suspects_.insert(i);
    }
    if (scale == 0) return false;
    for (const double value : all) deviations_.push_back(value / scale);
    return true;
  }

  // Flags only the worst few rows, since an outlier also spoils the predictions of its neighbours.
  bool suspect_misfits() {
    std::vector<int> order = regular_rows();
    std::ranges::stable_sort(order, std::greater(), [&](int i) { return std::abs(residuals_[i].z); });
    const std::size_t before = suspects_.size();
    for (const int i : order) {
      const double least = std::max(2.0, 0.8 * std::abs(residuals_[order[0]].z));
      if (std::abs(residuals_[i].z) >= least && std::abs(residuals_[i].size) > 1 && has_room())
        suspects_.insert(i);
    }
    return suspects_.size() > before;
  }

  bool restore() {
    const std::vector<int> regular = regular_rows();
    // Few rows cannot show that the tails are light.
    const double lightest = std::clamp(static_cast<double>(regular.size()) / 2, 4.0, 30.0);
    std::pair best{-kInfinity, lightest};
    for (const double freedom : {2.0, 3.0, 4.0, 6.0, 10.0, 30.0}) {
      double fit = 0;
      for (const int i : regular) fit += log_student(residuals_[i].z, std::min(freedom, lightest));
      best = std::max(best, {fit, std::min(freedom, lightest)});
    }
    return std::erase_if(suspects_, [&](int i) {
             const double z = std::max(1.0, std::abs(residuals_[i].z));
             return std::log(outlier_density(z) / kLeastOdds) < log_student(std::min(z, 1e50), best.second);
           }) > 0;
  }

  [[nodiscard]] std::vector<int> regular_rows() const {
    std::vector<int> rows = permutation(data_.size(), random_);
    std::erase_if(rows, [&](int i) { return suspects_.contains(i); });
    return rows;
  }

  // Predicts each row from the regular rows other than itself.
  void predict() {
    std::vector<int> used = regular_rows();
    std::vector<double> values;
    values.reserve(used.size());
    for (const int i : used) values.push_back(data_.rows[i].value);
    used.resize(std::min(used.size(), kMostRowsInScreen));
    const FitResult fit = fit_surrogate(data_.select(used), kScreenModel, random_);
    const GaussianProcess& process = fit.process();
    for (std::size_t k = 0; k < used.size(); ++k) values[k] -= process.offset(data_.rows[used[k]].task);
    const double spread = standard_deviation(values);
    parallel_for(data_.size(), [&](int i) {
      const Row& row = data_.rows[i];
      const auto place = std::ranges::find(used, i);
      const auto [mean, sd] = place != used.end()
                                  ? process.leave_one_out(static_cast<int>(place - used.begin()))
                                  : process.predict(row.point, row.task);
      const double noise = std::isnan(row.noise_variance)
                               ? process.hyperparameters().tasks[row.task].unknown_noise
                               : row.noise_variance;
      // A GP of precise data can be far too sure, and so small an error would harm no fit.
      const double scale = std::sqrt(square(sd) + noise + square(0.1 * spread));
      const double error = row.value - mean;
      const double sharp = std::sqrt(square(sd) + noise + square(0.01 * spread));
      const double density = std::exp(log_student(error / sharp, 4)) + outlier_density(error / sharp);
      residuals_[i] = {mean, error / scale, error / std::max(spread, scale), std::log(density / sharp)};
    });
  }

  const Dataset& data_;
  RandomStream random_;
  std::set<int> suspects_;
  std::vector<Residual> residuals_;
  std::vector<double> deviations_;
};

struct Finding {
  Outlier outlier;
  double size = 0;
  double deviation = 0;
  bool is_confirmed = false;
};

struct Findings {
  std::vector<Finding> rows;
  /// This holds the longest tail of any source, for each side.
  std::map<double, double> tails;
  std::vector<double> log_densities;
};

int nearest_row(const Dataset& data, int row) {
  std::pair nearest{kInfinity, row};
  for (int other = 0; other < data.size(); ++other) {
    if (other != row)
      nearest = std::min(nearest, {distance_between(data.rows[row].point, data.rows[other].point), other});
  }
  return nearest.second;
}

// `own` is one source, as Dataset::only gives it, and `places` has the positions of its rows.
void screen_source(const Dataset& own, const std::vector<int>& places, RandomStream random,
                   Findings& findings) {
  Screen screen(own, random);
  const std::set<int> outliers = screen.run();
  for (int i = 0; i < own.size(); ++i) findings.log_densities[places[i]] = screen.residual(i).log_density;
  for (const double side : {-1.0, 1.0}) {
    std::vector<int> group;
    std::ranges::copy_if(outliers, std::back_inserter(group),
                         [&](int i) { return side * screen.residual(i).size > 0; });
    const auto with_a_like_neighbour = std::ranges::count_if(group, [&](int i) {
      const int other = nearest_row(own, i);
      const double ratio = screen.residual(other).size / screen.residual(i).size;
      return outliers.contains(other) && ratio > 1.0 / 3 && ratio < 3;
    });
    findings.tails[side] = std::max(findings.tails[side], screen.tail(side));
    for (const int i : group) {
      findings.rows.push_back({{places[i], screen.residual(i).expected},
                               screen.residual(i).size,
                               std::abs(screen.deviation(i)),
                               2 * with_a_like_neighbour > std::ssize(group)});
    }
  }
}

// A lone online peak is real if a linear regression on a simulator's predictions explains most of it.
void restore_predicted(const Dataset& data, int simulator, RandomStream random,
                       std::vector<Outlier>& outliers) {
  const auto is_online = [&](const Outlier& one) {
    return data.source(data.rows[one.index]) == Source::kOnline;
  };
  if (std::ranges::none_of(outliers, is_online)) return;
  std::vector<int> dropped(outliers.size());
  std::ranges::transform(outliers, dropped.begin(), &Outlier::index);
  const Dataset regular = data.without(dropped).with_simulator(simulator);
  if (regular.count(Source::kOffline) < kLeastRowsToScreen) return;
  const Dataset small = distil(regular, kScreenModel.kernel, kMostRowsToFit, random).small;
  const Surrogate simulated = fit_surrogate(small.only(Source::kOffline), kScreenModel, random).surrogate;
  std::vector<double> offline;
  std::vector<double> online;
  for (const int i : small.indices(Source::kOnline)) {
    offline.push_back(simulated.predict(small.rows[i].point).mean);
    online.push_back(small.rows[i].value);
  }
  const Line line = fit_line(offline, online);
  std::erase_if(outliers, [&](const Outlier& one) {
    const Row& row = data.rows[one.index];
    const double predicted = line.intercept + line.slope * simulated.predict(row.point).mean;
    return is_online(one) && std::abs(row.value - predicted) < 0.5 * std::abs(row.value - one.expected);
  });
}

}  // namespace

Screening screen_rows(const Dataset& data, double sign, RandomStream random) {
  Findings findings;
  findings.log_densities.resize(data.size());
  screen_source(data.only(Source::kOnline), data.indices(Source::kOnline), random, findings);
  for (const int simulator : data.simulators()) {
    std::vector<int> places = data.indices(Source::kOffline);
    std::erase_if(places, [&](int i) { return data.tasks[data.rows[i].task].simulator != simulator; });
    screen_source(data.with_simulator(simulator).only(Source::kOffline), places, random, findings);
  }
  std::vector<Outlier> outliers;
  for (const Finding& finding : findings.rows) {
    const bool seen_twice = std::ranges::any_of(findings.rows, [&](const Finding& other) {
      return &other != &finding && other.size * finding.size > 0 &&
             data.rows[other.outlier.index].point == data.rows[finding.outlier.index].point;
    });
    const bool is_usual = finding.deviation < findings.tails[std::copysign(1.0, finding.size)];
    const bool stays = (finding.is_confirmed || seen_twice || is_usual) &&
                       std::abs(finding.size) < (finding.size * sign > 0             ? kHighestPeak
                                                 : is_usual && !finding.is_confirmed ? kLongestTail
                                                                                     : kSteepestCliff);
    if (!stays) outliers.push_back(finding.outlier);
  }
  for (const int simulator : data.simulators()) restore_predicted(data, simulator, random, outliers);
  std::ranges::sort(outliers, {}, &Outlier::index);
  return {outliers, findings.log_densities};
}

}  // namespace mtbo
