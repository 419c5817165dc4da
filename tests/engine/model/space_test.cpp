#include "engine/problem/space.h"

#include "engine/model/fitting/log_posterior.h"
#include "engine/model/regression/simulator_regression.h"
#include "engine/problem/admission.h"
#include "tests/support/catch.h"
#include "tests/support/finite_difference.h"
#include "tests/support/waves.h"

namespace mtbo::testing {
namespace {

Problem mixture_of(int count) {
  Problem problem{{}, {"y"}, {}, {}, {{std::vector<double>(count, 1), 1, 1}}};
  for (int j = 0; j < count; ++j) problem.parameters.push_back({"w" + std::to_string(j)});
  return problem;
}

TEST_CASE("The nearest mixture is the projection onto the simplex") {
  // Sorting gives the shift: (0.9 + 0.6 - 1) / 2.
  const Point nearest = nearest_admitted(mixture_of(4), {0.9, 0.1, 0.6, 0.2}).value();
  for (const auto& [j, share] :
       {std::pair(0, 0.65), std::pair(1, 0.0), std::pair(2, 0.35), std::pair(3, 0.0)})
    CHECK_THAT(nearest[j], WithinAbs(share, 1e-12));
}

TEST_CASE("A design of mixtures is uniform on the simplex") {
  const int count = GENERATE(3, 17);
  const std::vector<Point> design = space_filling_design(mixture_of(count), 600, RandomStream(1));
  CHECK(space_filling_design(mixture_of(count), 3, RandomStream(1)) ==
        std::vector(design.begin(), design.begin() + 3));
  std::vector<double> shares;
  for (const Point& arm : design) shares.insert(shares.end(), arm.begin(), arm.end());
  // Each share is Beta(1, count - 1).
  CHECK_THAT(standard_deviation(shares), WithinRel(std::sqrt((count - 1.0) / (count + 1)) / count, 0.05));
}

TEST_CASE("Any point of the cube decodes to an admitted arm, which encodes and decodes to itself") {
  const Problem problem{{Parameter::of_labels("kind", {"a", "b", "c"}),
                         Parameter::of_values("width", {64, 8, 16}),
                         Parameter::of_values("fixed", {3}),
                         {"share", 0, 1, false, false, 0.1},
                         {"rest", 0, 1, false, false, 0.05},
                         {"rate", 1e-3, 100, true}},
                        {"y"},
                        {},
                        {},
                        {{{0, 0, 0, 1, 2, 0}, 1.5, 1.5}, {{0, 1, 1, 0, 0, 1}, -kInfinity, 50}}};
  problem.validate();
  const Space space(problem);
  REQUIRE(space.dimensions() == 7);
  for (const Point& point : sobol_points(300, 7, RandomStream(2))) {
    const Point arm = space.decode(point);
    REQUIRE(problem.admits(arm));
    REQUIRE_THAT(arm[3] + 2 * arm[4], WithinAbs(1.5, 1e-12));
    REQUIRE((arm[1] + 3 + arm[5] <= 50 + 1e-9 && arm[3] == std::round(10 * arm[3]) / 10));
    REQUIRE(distance_between(space.decode(space.encode(arm)), arm) < 1e-9);
  }
}

TEST_CASE("With several simulators the gradient agrees with differences, and each gets its own correlation") {
  Dataset data = waves_dataset({.dimensions = 2, .online = 15, .offline = 80, .batches = 4});
  data.tasks[2].simulator = 1;
  data.tasks[3].simulator = data.tasks[4].simulator = 2;
  for (Row& row : data.rows) {
    if (row.task == 2) row.value = std::sin(9 * row.point[0] * row.point[1]);
    if (row.task > 2) row = {row.point, row.task, -40 * row.value, 1600 * row.noise_variance};
  }
  LogPosterior posterior(data, {});
  std::vector<double> point = posterior.start();
  for (double& coordinate : point) coordinate += 0.1;
  std::vector<double> gradient = point;
  std::vector<double> unused = point;
  posterior.value_and_gradient(point, gradient);
  for (std::size_t j = 0; j < point.size(); ++j) {
    const double expected =
        finite_difference(point[j], [&] { return posterior.value_and_gradient(point, unused); });
    CHECK_THAT(gradient[j], WithinAbs(expected, 1e-4 * std::max(1.0, std::abs(expected))));
  }
  const FitResult fit = fit_surrogate(data, {}, RandomStream(0));
  const auto rho = [&, fitted = fit.process().hyperparameters()](int task) {
    return fitted.task_covariance(0, task) /
           std::sqrt(fitted.task_covariance(0, 0) * fitted.task_covariance(task, task));
  };
  CHECK(rho(1) > 0.8);
  CHECK(std::abs(rho(2)) < 0.5);
  CHECK(rho(3) < -0.8);
}

TEST_CASE("Where the truth is a line through a rough simulator, the regression finds that line") {
  RandomStream random(4);
  Dataset simulated{1};
  Dataset online{1};
  for (const Point& point : sobol_points(40, 1, random)) {
    simulated.rows.push_back({point, 0, random.normal(), kNaN});
    if (online.size() < 10) online.rows.push_back({point, 0, 3 - 2 * simulated.rows.back().value, kNaN});
  }
  const auto readings = std::make_shared<SimulatorReadings>(
      fit_surrogate(simulated, kOnlineOnlyModel, random).processes[0], simulated);
  const SimulatorRegression model({readings}, online, online);
  for (const Row& row : simulated.rows)
    CHECK_THAT(model.predict(row.point).mean, WithinAbs(3 - 2 * row.value, 0.05));
  // Leaving a row out in closed form is conditioning without it.
  const SimulatorRegression without({readings}, online, online.without({2}));
  CHECK_THAT(model.leave_one_out(2).mean, WithinAbs(without.predict(online.rows[2].point).mean, 1e-7));
  CHECK_THAT(model.leave_one_out(2).sd, WithinRel(without.predict(online.rows[2].point).sd, 1e-4));
}

}  // namespace
}  // namespace mtbo::testing
