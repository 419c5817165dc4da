#include "engine/model/own_effects.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/decision/certainty.h"
#include "engine/model/fitting/fit.h"
#include "engine/model/screening/screened_metric.h"
#include "tests/support/catch.h"

namespace mtbo::testing {
namespace {

TEST_CASE("An outlier's arm gets its own measurement, and no other arm moves") {
  const Problem problem{{{"x", 0, 1}}, {"y"}, {}, {}};
  const double sem = GENERATE(0.0, 0.05);
  const double peak = GENERATE(-30.0, 30.0, 1e9);
  Evidence evidence{Domain(problem)};
  for (int i = 0; i < 12; ++i)
    evidence.add({"a" + std::to_string(i),
                  Source::kOnline,
                  0,
                  "y",
                  i == 5 ? peak : std::sin(i / 4.0) - 0.5,
                  sem,
                  {i / 11.0}});
  const MetricEvidence metric = screen_metric(evidence, "y", ScaleChoice::kLinear, RandomStream(0));
  const Surrogate smooth = fit_surrogate(metric.data, kOnlineOnlyModel, RandomStream(0)).surrogate;
  const Surrogate own = with_own_effects(smooth, metric, problem);
  const std::vector<Point> points{{5 / 11.0}, {0.46}, {6 / 11.0}};
  const std::vector<Prediction> each = own.predict_each(points);
  CHECK(std::abs(each[0].mean - peak) < 1e-3);
  CHECK(std::abs(each[0].sd - sem) < 1e-3);
  CHECK(each[1].mean == smooth.predict_each(points)[1].mean);
  CHECK(std::abs(each[2].mean - (std::sin(1.5) - 0.5)) < 0.05);
  const JointPosterior joint = own.joint(points, {0, 0, 0});
  for (std::size_t i = 0; i < points.size(); ++i) {
    CHECK(std::abs(joint.mean[i] - each[i].mean) < 1e-5);
    CHECK(std::abs(joint.covariance[i][i] - square(each[i].sd)) < 1e-8);
  }
}

TEST_CASE("The best of equal arms is called better at most one time in twenty") {
  const int arms = GENERATE(2, 3, 5, 10, 50);
  constexpr int kTests = 4000;
  RandomStream random(arms);
  int clear = 0;
  for (int test = 0; test < kTests; ++test) {
    const double control = random.normal();
    std::vector<double> leads(arms - 1);
    for (double& lead : leads) lead = (random.normal() - control) / std::numbers::sqrt2;
    std::ranges::sort(leads, std::greater());
    clear += probability_better(leads[0], Values(leads).subspan(1)) >= 0.95 ? 1 : 0;
  }
  CHECK(clear > 0);
  CHECK(clear < kTests / 20);
  CHECK(probability_better(0, {}) == 0.5);
  CHECK(probability_better(4, std::vector<double>(8)) > 0.95);
}

}  // namespace
}  // namespace mtbo::testing
