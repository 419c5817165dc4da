#include "engine/model/regression/stacked_model.h"

#include <cmath>

#include "engine/acquisition/expected_best.h"
#include "engine/acquisition/plausible_optima.h"
#include "engine/model/modeler.h"
#include "engine/numerics/sampling.h"
#include "tests/support/catch.h"
#include "tests/support/waves.h"

namespace mtbo {
namespace {

double hill(const Point& x) { return std::sin(5 * x[0]) + std::cos(4 * x[1]); }
double ridge(const Point& x) { return std::cos(7 * x[0] * x[1]); }

Dataset stacked_rows(const std::function<double(const Point&)>& online, int num_online,
                     const std::function<double(const Point&)>& offline, int num_offline) {
  Dataset data{2, {Task{}, Task{Source::kOffline, 1}}};
  for (const Point& x : sobol_points(num_online, 2, RandomStream(1)))
    data.rows.push_back({x, 0, online(x), 1e-4});
  for (const Point& x : sobol_points(num_offline, 2, RandomStream(2)))
    data.rows.push_back({x, 1, offline(x), 1e-4});
  return data;
}

Surrogate stacked(const std::vector<MetricEvidence>& metrics) {
  return stacked_modeler()(metrics, 1, RandomStream(0), Effort::kFull)[0].surrogate;
}

double stacked_error(const Surrogate& surrogate, const std::function<double(const Point&)>& truth) {
  double sum = 0;
  for (const Point& x : sobol_points(64, 2, RandomStream(3)))
    sum += square(surrogate.predict(x).mean - truth(x));
  return std::sqrt(sum / 64);
}

TEST_CASE("The stacked model finds a bias that another metric of the simulator explains") {
  const auto truth = [](const Point& x) { return 3 - 2 * hill(x) + ridge(x); };
  const MetricEvidence own{"own", stacked_rows(truth, 8, hill, 80)};
  const MetricEvidence other{"other", stacked_rows(truth, 0, ridge, 80)};
  CHECK(stacked_error(stacked({own, other}), truth) < 0.1);
  CHECK(stacked_error(stacked({own}), truth) > 0.3);
}

TEST_CASE("The stacked model leaves out an unrelated simulator, once the online rows can tell") {
  const auto waves = [](const Point& x) { return std::sin(9 * x[0]) * std::cos(8 * x[1]); };
  const auto shared_doubt = [](const Dataset& data) {
    const Surrogate surrogate = stacked({{"own", data}});
    return surrogate.member(0).joint({{0.3, 0.8}, {0.3, 0.8}}, {0, 1}).covariance[0][1];
  };
  CHECK(shared_doubt(stacked_rows(waves, 24, hill, 20)) == 0);
  CHECK(shared_doubt(stacked_rows(waves, 3, hill, 20)) != 0);
  CHECK(shared_doubt(stacked_rows(waves, 24, waves, 20)) > 0);
}

TEST_CASE("The stacked model does not depend on the units of either source") {
  const auto fitted = [](double scale, double shift) {
    Dataset data = stacked_rows(hill, 6, [](const Point& x) { return hill(x) + ridge(x); }, 20);
    for (Row& row : data.rows) {
      row.value = scale * row.value + shift * (1 + row.task);
      row.noise_variance *= square(scale);
    }
    return stacked({{"own", data}}).predict({0.3, 0.8});
  };
  CHECK_THAT((fitted(1e4, -7).mean + 7) / 1e4, WithinAbs(fitted(1, 0).mean, 1e-3));
  CHECK_THAT(fitted(1e4, -7).sd / 1e4, WithinAbs(fitted(1, 0).sd, 1e-3));
}

TEST_CASE("The stacked model's joint distribution is a covariance, and agrees with its predictions") {
  const Surrogate surrogate = stacked({{"own", stacked_rows(hill, 5, hill, 8)}});
  std::vector<Point> points = sobol_points(6, 2, RandomStream(4));
  const std::vector<Prediction> each = surrogate.member(0).predict_each(points);
  points.insert(points.end(), {points[0], points[1], points[2]});
  JointPosterior distribution = surrogate.member(0).joint(points, {0, 0, 0, 0, 0, 0, 1, 1, 1});
  for (std::size_t i = 0; i < each.size(); ++i) {
    CHECK_THAT(distribution.mean[i], WithinAbs(each[i].mean, 1e-8));
    CHECK_THAT(distribution.covariance[i][i], WithinAbs(square(each[i].sd), 1e-8));
  }
  CHECK(distribution.covariance[0][6] > 0);
  // Gaussian elimination has positive pivots exactly on a positive definite matrix.
  auto& matrix = distribution.covariance;
  for (std::size_t k = 0; k < matrix.size(); ++k) {
    REQUIRE(matrix[k][k] > 0);
    for (std::size_t i = k + 1; i < matrix.size(); ++i) {
      for (std::size_t j = k + 1; j < matrix.size(); ++j)
        matrix[i][j] -= matrix[i][k] * matrix[k][j] / matrix[k][k];
    }
  }
}

TEST_CASE("Without constraints, the expected rise of the best of two arms has its closed form") {
  const Belief belief{{{stacked({{"own", stacked_rows(hill, 4, ridge, 8)}})}}};
  const Point held{0.2, 0.2};
  const Point offered{0.5, 0.1};
  const auto [mean, sd] = belief.objective().surrogate.member(0).contrast(offered, held);
  double sum = 0;
  for (int seed = 0; seed < 40; ++seed) {
    BatchRequest request = testing::request_of(belief, 1, RandomStream(seed));
    request.tested = {held};
    sum += ExpectedBest(request, {offered}).evaluator()->value_of_watched(0);
  }
  CHECK_THAT(sum / 40, WithinAbs(sd * normal_improvement(mean / sd), 0.03 * sd));
}

TEST_CASE("The first plausible optimum of a well-known function is its maximum") {
  const Belief belief{{{stacked({{"own", stacked_rows(hill, 20, hill, 80)}})}}};
  CHECK_THAT(hill(plausible_optima(testing::request_of(belief, 1), 0, RandomStream(0))[0]),
             WithinAbs(2, 0.01));
}

}  // namespace
}  // namespace mtbo
