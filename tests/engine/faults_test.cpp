// Faults that users have reported against other Bayesian-optimization libraries.

#include <algorithm>
#include <set>

#include "engine/acquisition/noisy_improvement.h"
#include "engine/decision/selection.h"
#include "engine/methods/learner.h"
#include "engine/numerics/sampling.h"
#include "mtbo/errors.h"
#include "tests/support/catch.h"

namespace mtbo::testing {
namespace {

using Observations = std::vector<Observation>;
using Function = std::function<double(double)>;

std::vector<double> grid(int count) {
  std::vector<double> positions(count);
  for (int i = 0; i < count; ++i) positions[i] = i / (count - 1.0);
  return positions;
}

// Arms are named by their position.
Observations observe(Source source, const std::vector<double>& positions, const Function& function,
                     double sem = 0.01, const std::string& metric = "f") {
  Observations observations;
  observations.reserve(positions.size());
  for (const double x : positions) {
    observations.push_back(
        {std::to_string(x), source, static_cast<int>(source), metric, function(x), sem, {x}});
  }
  return observations;
}

Observations operator+(Observations first, const Observations& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Learner learn(const Observations& observations, const std::vector<Constraint>& constraints = {},
              const ModelOptions& model = {}) {
  Learner learner({{{{"x"}}, {"f"}, constraints, {}}, {}, RandomStream(1)}, {separate_modeler(model)});
  learner.tell(observations);
  return learner;
}

double propose(Learner learner) { return learner.ask({1, Source::kOnline, 1}).at(0).at(0); }

Prediction predict(Learner learner, double x) { return learner.belief().objective().surrogate.predict({x}); }

double hill(double x) { return -square(x - 0.7); }

TEST_CASE("The simulator's level does not become the incumbent") {
  const auto proposal = [](double level) {
    return propose(learn(observe(Source::kOnline, {0.1, 0.4, 0.9}, hill) +
                         observe(Source::kOffline, grid(11), [&](double x) { return hill(x) + level; })));
  };
  CHECK_THAT(proposal(0), WithinAbs(0.7, 0.1));
  CHECK_THAT(proposal(100), WithinAbs(proposal(0), 1e-6));
}

TEST_CASE("With nothing feasible yet the search moves on, whatever the objective's level") {
  const auto learner = [](double level) {
    const std::vector<double> positions{0.1, 0.2, 0.3, 0.4};
    return learn(observe(Source::kOnline, positions, [&](double x) { return level - x; }) +
                     observe(Source::kOnline, positions, std::identity(), 0.01, "c"),
                 {{"c", Limit::kAtLeast, 0.9}});
  };
  CHECK(propose(learner(0)) > 0.6);
  CHECK_THAT(propose(learner(-1000)), WithinAbs(propose(learner(0)), 1e-6));
  CHECK_FALSE(learner(0).recommend().arm_name);
}

TEST_CASE("A recommendation keeps to the limits, or there is none") {
  const Rule rule = GENERATE(Rule(), Rule{Rule::Merit::kMean, 0.95});
  const Observations observations =
      observe(
          Source::kOnline, grid(3), [](double x) { return 5 - 2 * x; }, 0) +
      observe(Source::kOnline, grid(3), [](double x) { return 120 - 50 * x - 20 * x * x; }, 0, "latency");
  const auto recommended = [&](double limit) {
    Learner learner = learn(observations, {{"latency", Limit::kAtMost, limit}});
    return recommend_tested(learner.evidence(), learner.belief(), rule);
  };
  CHECK(recommended(100) == std::to_string(0.5));
  CHECK(recommended(90) == std::to_string(0.5));
  CHECK_FALSE(recommended(10));
}

TEST_CASE("A lucky reading does not win") {
  Learner learner = learn(observe(Source::kOnline, grid(10), [](double x) { return -square(x - 0.5); }) +
                          observe(Source::kOnline, {0.95}, [](double) { return 1; }, 5));
  CHECK_THAT(std::stod(learner.recommend().arm_name.value()), WithinAbs(0.5, 0.06));
  CHECK_THAT(predict(learner, 0.95).mean, WithinAbs(-square(0.45), 0.03));
}

TEST_CASE("Exact readings at almost one point are fitted with bounded jitter") {
  Learner learner = learn(observe(Source::kOnline, {0.1, 0.5, 0.5 + 1e-9, 0.9}, hill, 0));
  const GaussianProcess& process = learner.objective_fit().process();
  CHECK_THAT(process.predict({0.5}).mean, WithinAbs(hill(0.5), 1e-4));
  CHECK(process.noise_variance(1) < 1e-4 * process.hyperparameters().task_covariance(0, 0));

  // Without the fit's noise floor the covariance is singular, and the GP must mend it.
  Hyperparameters bare = process.hyperparameters();
  bare.tasks[0].extra_noise = 0;
  CHECK_THAT(GaussianProcess(process.data(), bare).predict({0.5}).mean, WithinAbs(hill(0.5), 1e-4));
}

TEST_CASE("Two exact values at one point give a prediction between them") {
  const Learner learner = learn(observe(Source::kOnline, {0.1, 0.5, 0.9}, std::identity(), 0) +
                                observe(Source::kOnline, {0.5}, [](double) { return 0.7; }, 0));
  CHECK_THAT(predict(learner, 0.5).mean, WithinAbs(0.6, 0.01));
}

TEST_CASE("Dense exact data leaves variances, noisy EI and its gradient finite") {
  Learner learner = learn(observe(Source::kOnline, grid(30), std::identity(), 0) +
                              observe(Source::kOffline, grid(30), std::identity(), 0),
                          {}, {.kernel = GENERATE(Kernel::kRbf, Kernel::kMatern52)});
  const Belief& belief = learner.belief();
  const NoisyImprovement improvement(belief, learner.evidence().tested().points, 0, 32, RandomStream(1));
  const auto evaluator = improvement.evaluator();
  for (const double x : grid(30)) {
    for (const Point& point : {Point{x}, Point{x + 1e-9}, Point{x - 1e-4}}) {
      Point gradient(1);
      CHECK(belief.objective().surrogate.predict(point).sd >= 0);
      CHECK(std::isfinite(evaluator->value(point, gradient)));
      CHECK(std::isfinite(gradient[0]));
    }
  }
}

TEST_CASE("Tasks stay apart however rows are ordered and trials numbered") {
  const Observations plain = observe(Source::kOnline, grid(6), std::identity()) +
                             observe(Source::kOffline, grid(11), [](double x) { return 10 - 3 * x; });
  const ModelOptions model{.correlation = GENERATE(CorrelationPrior::kPositive, CorrelationPrior::kFree)};
  const int seed = GENERATE(1, 2, 3);
  Observations mixed;
  for (const int i : permutation(static_cast<int>(plain.size()), RandomStream(seed))) {
    mixed.push_back(plain[i]);
    mixed.back().trial_index = plain[i].source == Source::kOnline ? 42 : 7;
  }
  const double expected = predict(learn(plain, {}, model), 0.5).mean;
  CHECK_THAT(expected, WithinAbs(0.5, 0.01));
  CHECK_THAT(predict(learn(mixed, {}, model), 0.5).mean, WithinAbs(expected, 1e-6));
}

TEST_CASE("The units of either source change neither the search nor the correlation") {
  const std::vector<double> positions = GENERATE(std::vector{0.1, 0.4, 0.9}, std::vector{0.4});
  CAPTURE(positions);
  const auto learner = [&](double online, double offline, double level) {
    return learn(
        observe(
            Source::kOnline, positions, [&](double x) { return online * hill(x); }, online * 0.01) +
        observe(
            Source::kOffline, grid(11), [&](double x) { return offline * hill(x) + level; }, offline * 0.01));
  };
  Learner plain = learner(1, 1, 0);
  Learner scaled = learner(1e-9, 1e6, 1e9);
  CHECK_THAT(propose(scaled), WithinAbs(propose(plain), 1e-6));
  CHECK_THAT(scaled.objective_fit().correlation, WithinAbs(plain.objective_fit().correlation, 1e-6));
  CHECK_THAT(predict(scaled, 0.2).mean, WithinRel(1e-9 * predict(plain, 0.2).mean, 1e-6));
  CHECK_THAT(predict(scaled, 0.2).sd, WithinRel(1e-9 * predict(plain, 0.2).sd, 1e-6));
}

TEST_CASE("A constant metric is predicted as that constant, and the search goes on") {
  const double level = GENERATE(0.0, 7.0, 1e9);
  const double sem = GENERATE(0.0, 0.1, kNaN);
  CAPTURE(level, sem);
  const auto constant = [&](double) { return level; };
  Learner learner = learn(observe(Source::kOnline, {0.1, 0.4, 0.9}, constant, sem) +
                          observe(Source::kOffline, grid(5), constant, sem));
  CHECK_THAT(predict(learner, 0.6).mean, WithinAbs(level, 1e-6));
  CHECK(learner.ask({1, Source::kOnline, 4}).size() == 4);
}

TEST_CASE("A selection has distinct arms though one is far ahead, and never comes back short") {
  Learner learner =
      learn(observe(Source::kOnline, grid(30), [](double x) { return std::exp(20 * (x - 1)); }));
  const std::vector<Point> candidates = learner.evidence().tested().points;
  const bool thompson = GENERATE(true, false);
  const auto select = [&](int count) {
    return thompson ? select_by_thompson(learner.belief(), candidates, count, RandomStream(1))
                    : select_by_merit(learner.belief(), candidates, count);
  };
  const std::vector<int> chosen = select(8);
  CHECK(chosen.front() == 29);
  CHECK(std::set(chosen.begin(), chosen.end()).size() == 8);
  CHECK_THROWS_AS(select_by_thompson(learner.belief(), candidates, 31, RandomStream(1)), InputError);
}

TEST_CASE("An arm that is infeasible in a draw cannot win it") {
  Learner learner = learn(observe(Source::kOnline, grid(11), std::identity()) +
                              observe(Source::kOnline, grid(11), std::identity(), 0.01, "c"),
                          {{"c", Limit::kAtMost, 0.55}});
  const std::vector<Point> candidates = learner.evidence().tested().points;
  CHECK(select_by_thompson(learner.belief(), candidates, 8, RandomStream(1)) ==
        std::vector{5, 4, 3, 2, 1, 0, 6, 7});
}

}  // namespace
}  // namespace mtbo::testing
