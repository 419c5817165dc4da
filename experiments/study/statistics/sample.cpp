#include "experiments/study/statistics/sample.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "engine/numerics/statistics.h"
#include "mtbo/random_stream.h"

namespace mtbo {

std::vector<std::vector<int>> Sample::groups() const {
  const bool has_one_world = std::ranges::adjacent_find(worlds_, std::not_equal_to()) == worlds_.end();
  std::map<int, std::size_t> places;
  std::vector<std::vector<int>> found;
  for (int i = 0; i < std::ssize(values_); ++i) {
    const auto [place, is_new] = places.try_emplace(has_one_world ? i : worlds_[i], found.size());
    if (is_new) found.emplace_back();
    found[place->second].push_back(i);
  }
  return found;
}

std::vector<double> Sample::units() const {
  const std::vector<std::vector<int>> all = groups();
  if (all.size() == size()) return values_;
  const double centre = mean_of(values_);
  const double weight = static_cast<double>(all.size()) / static_cast<double>(size());
  std::vector<double> found;
  for (const std::vector<int>& group : all) {
    double& unit = found.emplace_back(centre);
    for (const int i : group) unit += weight * (values_[i] - centre);
  }
  return found;
}

Estimate Sample::mean(double confidence) const {
  Estimate estimate = estimate_mean(units(), confidence);
  estimate.value = mean_of(values_);
  return estimate;
}

double Sample::p_value() const { return t_test_p_value(units()); }

Estimate Sample::share() const {
  if (values_.empty()) return {};
  const double share = mean_of(values_);
  const std::vector<double> independent = units();
  auto count = static_cast<double>(size());
  // The count becomes the effective sample size of Korn and Graubard (1998).
  if (const auto worlds = static_cast<double>(independent.size()); worlds < count) {
    count = std::fmin(count, share * (1 - share) / square(standard_error(independent))) *
            square(student_quantile(0.975, count - 1) / student_quantile(0.975, worlds - 1));
  }
  const double weight = square(kZ95) / count;
  const double centre = (share + weight / 2) / (1 + weight);
  const double reach = std::sqrt(weight * share * (1 - share) + square(weight) / 4) / (1 + weight);
  return {share, std::clamp(centre - reach, 0.0, share), std::clamp(centre + reach, share, 1.0)};
}

Estimate Sample::bootstrap(const std::function<double(const std::vector<int>& chosen)>& statistic) const {
  if (values_.empty()) return {};
  std::vector<int> chosen(size());
  std::iota(chosen.begin(), chosen.end(), 0);
  const double value = statistic(chosen);
  if (size() == 1) return {value};
  const std::vector<std::vector<int>> all = groups();
  const int count = static_cast<int>(all.size());
  RandomStream random = RandomStream(0).child("bootstrap");
  std::vector<double> resampled(1000);
  for (double& one : resampled) {
    chosen.clear();
    for (int i = 0; i < count; ++i) std::ranges::copy(all[random.below(count)], std::back_inserter(chosen));
    one = statistic(chosen);
  }
  if (all.size() == size()) return {value, quantile(resampled, 0.025), quantile(resampled, 0.975)};
  // Worlds are few, so the interval is expanded (Hesterberg 2015).
  const double tail = normal_cdf(std::sqrt(count / (count - 1.0)) * student_quantile(0.025, count - 1));
  return {value, quantile(resampled, tail), quantile(resampled, 1 - tail)};
}

}  // namespace mtbo
