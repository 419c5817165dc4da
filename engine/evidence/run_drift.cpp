#include "engine/evidence/run_drift.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/statistics.h"

namespace mtbo {
namespace {

// A steady level is taken to drift, or a straight line not to fit, with about this probability.
constexpr double kFalseAlarm = 0.02;

// The readings of the reference arm are in order of time.
struct Readings {
  std::vector<double> times{};
  std::vector<double> values{};
  /// This is the mean noise variance, which is NaN if it is unknown.
  double noise = 0;

  [[nodiscard]] int size() const { return static_cast<int>(times.size()); }
  [[nodiscard]] Readings without(int index) const {
    Readings rest = *this;
    rest.times.erase(rest.times.begin() + index);
    rest.values.erase(rest.values.begin() + index);
    return rest;
  }
};

std::vector<Measurement*> online_results(MetricEvidence& metric) {
  std::vector<Measurement*> online;
  for (std::vector<Measurement>* results : {&metric.measurements, &metric.baseline}) {
    for (Measurement& one : *results) {
      if (one.source.is_online() && one.is_regular()) online.push_back(&one);
    }
  }
  return online;
}

// A lone jump that the next reading takes back is a bad reading, and no drift.
Readings without_spikes(Readings readings) {
  if (readings.size() < 5) return readings;
  std::vector<double> steps;
  for (int i = 1; i < readings.size(); ++i)
    steps.push_back(std::abs(readings.values[i] - readings.values[i - 1]));
  const double most = 6 * std::fmax(quantile(steps, 0.4), std::sqrt(readings.noise));
  const std::vector<double> values = readings.values;
  for (int i = readings.size() - 2; i > 0; --i) {
    if (std::min(steps[i - 1], steps[i]) > std::max(most, 3 * std::abs(values[i + 1] - values[i - 1])))
      readings = readings.without(i);
  }
  return readings;
}

// Returns the reference arm's point, which is empty for a baseline, with its readings.
std::pair<Point, Readings> reference_of(const std::vector<Measurement*>& online, const Point& control) {
  std::map<Point, std::map<int, std::vector<const Measurement*>>> arms;
  for (const Measurement* one : online) arms[one->row.point][one->trial_index].push_back(one);
  const auto most = std::ranges::max_element(arms, {}, [&](const auto& arm) {
    return arm.first == control && arm.second.size() > 1 ? online.size() : arm.second.size();
  });
  if (most == arms.end() || (most->first != control && most->second.size() < 3)) return {};
  Readings readings;
  for (const auto& [trial, own] : most->second) {
    const auto [mean, sd] = pooled(own);
    readings.times.push_back(trial);
    readings.values.push_back(mean);
    readings.noise += square(sd) / static_cast<double>(most->second.size());
  }
  return {most->first, without_spikes(readings)};
}

// A straight line is fitted to the readings by least squares.
struct Trend {
  explicit Trend(const Readings& readings)
      : line(fit_line(readings.times, readings.values)),
        count(readings.size()),
        centre(mean_of(readings.times)),
        moment((count - 1) * square(standard_deviation(readings.times))) {
    for (int i = 0; i < readings.size(); ++i) residuals.push_back(readings.values[i] - at(readings.times[i]));
    for (const double residual : residuals) misfit += square(residual);
  }

  [[nodiscard]] double at(double time) const { return line.intercept + line.slope * time; }

  [[nodiscard]] bool has_slope(double noise) const {
    if (!std::isnan(noise))
      return square(line.slope) * moment > square(normal_quantile(1 - kFalseAlarm / 2)) * noise;
    return count > 2 && square(line.slope) * moment >
                            square(student_quantile(1 - kFalseAlarm, count - 2)) * misfit / (count - 2);
  }

  // Without a known noise, a bend shows as neighbouring residuals that are alike (Durbin and Watson, 1950).
  [[nodiscard]] bool fits(double noise) const {
    if (count == 2) return true;
    if (!std::isnan(noise)) return misfit <= chi_squared_quantile(1 - kFalseAlarm, count - 2) * noise;
    double steps = 0;
    for (std::size_t i = 1; i < residuals.size(); ++i) steps += square(residuals[i] - residuals[i - 1]);
    return count < 5 ||
           steps >= 2 * (1 + (1 - normal_quantile(1 - kFalseAlarm) * std::sqrt(count)) / count) * misfit;
  }

  Line line;
  double count;
  double centre;
  double moment;
  std::vector<double> residuals{};
  double misfit = 0;
};

// The level joins the readings on either side, and follows the trend beyond the first and the last. What the
// trend does not explain of a step could have come at any time within it.
Prediction level_between(const Readings& readings, double slope, double time) {
  const auto next = std::ranges::lower_bound(readings.times, time) - readings.times.begin();
  if (next == 0 || next == readings.size()) {
    const auto end = next == 0 ? 0 : next - 1;
    const double change = slope * (time - readings.times[end]);
    return {readings.values[end] + change, std::sqrt(readings.noise + square(change / 2))};
  }
  const double span = readings.times[next] - readings.times[next - 1];
  const double share = (time - readings.times[next - 1]) / span;
  const double step = readings.values[next] - readings.values[next - 1];
  return {readings.values[next - 1] + share * step,
          std::sqrt(readings.noise * (square(share) + square(1 - share)) +
                    share * (1 - share) * square(step - slope * span) / 2)};
}

}  // namespace

void remove_run_drift(MetricEvidence& metric) {
  if (!metric.counts_runs) return;
  const std::vector<Measurement*> online = online_results(metric);
  const auto [reference, readings] = reference_of(online, metric.control_point.value_or(Point()));
  if (readings.size() < 2) return;
  const Trend trend(readings);
  const bool is_straight = trend.fits(readings.noise);
  if (is_straight && !trend.has_slope(readings.noise)) return;
  const double latest = is_straight ? trend.at(readings.times.back()) : readings.values.back();
  for (Measurement* one : online) {
    const double time = one->trial_index;
    Prediction level{trend.at(time),
                     std::abs(time - trend.centre) * std::sqrt(readings.noise / trend.moment)};
    if (!is_straight) {
      // A reading of the reference is compared with its neighbours, so that its noise still shows.
      const auto place = std::ranges::find(readings.times, time) - readings.times.begin();
      const bool is_inner = one->row.point == reference && place > 0 && place + 1 < readings.size();
      level = level_between(is_inner ? readings.without(static_cast<int>(place)) : readings, trend.line.slope,
                            time);
    }
    one->row.value += latest - level.mean;
    if (level.sd > 0) one->row.noise_variance += square(level.sd);
  }
  metric.has_run_drift = true;
}

}  // namespace mtbo
