#include "experiments/bench/calendar.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/statistics.h"

namespace mtbo {

double noise_of(const Reading& reading, double own, double control) {
  if (reading.control_sem == 0) return reading.sem * own;
  return std::sqrt(std::max(0.0, square(reading.sem) - square(reading.control_sem))) * own +
         reading.control_sem * control;
}

std::vector<Point> Calendar::recognized(const std::vector<Point>& arms) const {
  const Problem& problem = scenario_.description().problem;
  std::vector<Point> distinct;
  for (const Point& arm : arms) {
    const auto same = std::ranges::find_if(order_, [&](const Point& other) {
      return distance_between(problem.to_unit(arm), problem.to_unit(other)) < 1e-9;
    });
    const Point& known = same == order_.end() ? arm : *same;
    if (std::ranges::count(distinct, known) == 0) distinct.push_back(known);
  }
  return distinct;
}

std::vector<Calendar::Result> Calendar::advance(const std::vector<Point>& arms, const Readings& long_run,
                                                int days) {
  const std::vector<std::string>& metrics = scenario_.description().metrics;
  std::erase_if(sums_, [&](const auto& entry) { return std::ranges::count(arms, entry.first) == 0; });
  order_ = arms;
  std::vector<Point> repeated;
  std::vector<int> ages;
  for (const Point& arm : arms) {
    for (int day = 1; day <= days; ++day) {
      repeated.push_back(arm);
      ages.push_back(sums_[arm].days_running + day);
    }
  }
  const Readings daily = arms.empty() ? Readings() : scenario_.on_days(repeated, ages);
  std::vector<Result> results;
  for (int slot = 0; slot < std::ssize(arms); ++slot) {
    Result& sums = sums_[arms[slot]];
    sums.readings.resize(metrics.size());
    sums.noises.resize(metrics.size());
    sums.days_running += days;
    Result& result = results.emplace_back(sums);
    const double shrinkage = std::sqrt(kDaysOfStatedError / sums.days_running);
    for (std::size_t m = 0; m < metrics.size(); ++m) {
      const Reading& stated = long_run[slot][m];
      for (int day = 0; day < days; ++day) {
        const RandomStream today = random_.child(day_ + day).child(metrics[m]);
        sums.readings[m].value += daily[slot * days + day][m].value;
        sums.noises[m] += std::sqrt(kDaysOfStatedError) *
                          noise_of(stated, today.child(slot).normal(), today.child("control").normal());
      }
      result.readings[m] = {sums.readings[m].value / sums.days_running, shrinkage * stated.sem,
                            shrinkage * stated.control_sem};
      result.noises[m] = sums.noises[m] / sums.days_running;
    }
  }
  day_ += days;
  return results;
}

}  // namespace mtbo
