#include "scenarios/penalty.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/statistics.h"
#include "scenarios/measure.h"

namespace mtbo {
namespace {

// A typical violation costs this many standard deviations of the objective. `suggest` is as cautious.
constexpr double kMeasuredPenalty = 10;
constexpr int kPenaltySample = 64;

// Medians keep a few huge values from making every other violation look small.
double typical_distance_from_bound(const std::vector<Standing>& sample, std::size_t constraint) {
  std::vector<double> distances;
  std::vector<double> violations;
  for (const Standing& standing : sample) {
    const double slack = standing.slacks[constraint];
    if (slack != 0 && std::isfinite(slack)) distances.push_back(std::abs(slack));
    if (slack < 0 && std::isfinite(slack)) violations.push_back(-slack);
  }
  return distances.empty() ? 1 : std::fmin(quantile(distances, 0.5), quantile(violations, 0.5));
}

class MeasuredPenalty final : public Scenario {
 public:
  explicit MeasuredPenalty(std::shared_ptr<const Scenario> scenario)
      : scenario_(std::move(scenario)), description_(scenario_->description()) {
    const std::size_t num_constraints = description_.problem.constraints.size();
    description_.penalty = num_constraints == 0 ? kBuiltInPenalty : kMeasuredPenalty;
    if (num_constraints == 0) return;
    const Judge judge(*scenario_);
    const int count = std::max(kPenaltySample, static_cast<int>(description_.pool.size()));
    std::vector<Standing> sample;
    std::vector<double> objectives;
    for (const std::vector<Reading>& truth :
         scenario_->online(survey_arms(*scenario_, count, RandomStream(0).child("penalty"))))
      objectives.push_back(sample.emplace_back(judge(truth)).objective);
    const double spread = standard_deviation(objectives);
    for (std::size_t c = 0; c < num_constraints; ++c)
      description_.penalty_weights.push_back((spread > 0 ? spread : 1) /
                                             typical_distance_from_bound(sample, c));
  }

  [[nodiscard]] const Description& description() const override { return description_; }
  [[nodiscard]] Readings online(const std::vector<Point>& arms) const override {
    return scenario_->online(arms);
  }
  [[nodiscard]] Readings offline(const std::vector<Point>& arms,
                                 std::optional<RandomStream> window) const override {
    return scenario_->offline(arms, window);
  }
  [[nodiscard]] Readings simulate(int simulator, const std::vector<Point>& arms,
                                  std::optional<RandomStream> window) const override {
    return scenario_->simulate(simulator, arms, window);
  }
  [[nodiscard]] Readings on_days(const std::vector<Point>& arms,
                                 const std::vector<int>& days) const override {
    return scenario_->on_days(arms, days);
  }
  [[nodiscard]] std::vector<NamedValue> inspect(const Point& arm) const override {
    return scenario_->inspect(arm);
  }

 private:
  std::shared_ptr<const Scenario> scenario_;
  Description description_;
};

}  // namespace

std::shared_ptr<const Scenario> with_penalty(std::shared_ptr<const Scenario> scenario) {
  if (!std::isnan(scenario->description().penalty)) return scenario;
  return std::make_shared<const MeasuredPenalty>(std::move(scenario));
}

}  // namespace mtbo
