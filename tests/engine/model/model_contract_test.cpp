// Every model must pass these tests, whatever its form.
#include <cmath>
#include <map>

#include "engine/model/averaging/model_average.h"
#include "engine/model/model_table.h"
#include "engine/model/modeler.h"
#include "engine/model/regression/kernel_regression.h"
#include "engine/model/regression/target_aware_model.h"
#include "engine/numerics/parallel.h"
#include "tests/support/catch.h"
#include "tests/support/finite_difference.h"
#include "tests/support/waves.h"

namespace mtbo::testing {
namespace {

using Fitter = std::function<Surrogate(const Dataset&)>;

std::map<std::string, Fitter> all_models() {
  const auto by = [](const Modeler& modeler) -> Fitter {
    return [modeler](const Dataset& data) {
      return Modeler(modeler)({{"metric", data}}, 1, RandomStream(0), Effort::kFull)[0].surrogate;
    };
  };
  std::map<std::string, Fitter> models{
      {"online_only", by(separate_modeler(kOnlineOnlyModel))},
      {"slice", by(separate_modeler({.inference = Inference::kSliceSampling}))},
      {"sampled rows", by(separate_modeler({.rows = {.sample = {{12, RandomStream(0)}}}}))},
      {"target_aware", by(separate_modeler({.fit = fit_target_aware}))},
      {"stacked", by(stacked_modeler())},
      {"average", [](const Dataset& data) { return average_models(data, RandomStream(0)).surrogate; }}};
  for (const ModelEntry& entry : kModels)
    models[entry.name] = by(separate_modeler({.fit = entry.fit, .tasks = entry.tasks}));
  return models;
}

// The truth rises linearly, which any model can follow, and the simulator agrees with it.
Dataset slope_data(int online, int offline, double noise_variance = 1e-4) {
  Dataset data{2, {Task{}, Task{Source::kOffline, 1}}};
  for (const Point& x : sobol_points(online + offline, 2, RandomStream(1)))
    data.rows.push_back({x, data.size() < online ? kOnlineTask : 1, 3 + 2 * x[0] - x[1], noise_variance});
  return data;
}

TEST_CASE("Every model keeps the contract") {
  const auto [name, fit] = GENERATE(from_range(all_models()));
  CAPTURE(name);
  const std::vector<Point> points = sobol_points(6, 2, RandomStream(2));
  const Surrogate surrogate = fit(slope_data(16, 20));
  SECTION("it follows precise data, and its marginals are those of its joint distribution") {
    const JointPosterior joint = surrogate.joint(points, std::vector(points.size(), kOnlineTask));
    for (std::size_t i = 0; i < points.size(); ++i) {
      const auto [mean, sd] = surrogate.predict_each(points)[i];
      CHECK_THAT(mean, WithinAbs(3 + 2 * points[i][0] - points[i][1], 0.25));
      CHECK_THAT(joint.mean[i], WithinAbs(mean, 1e-6));
      CHECK_THAT(joint.covariance[i][i], WithinAbs(sd * sd, 1e-6));
      for (std::size_t j = 0; j < i; ++j) {
        CHECK_THAT(joint.covariance[i][j], WithinAbs(joint.covariance[j][i], 1e-9));
        CHECK(square(joint.covariance[i][j]) <= joint.covariance[i][i] * joint.covariance[j][j] + 1e-12);
      }
    }
  }
  SECTION("it answers for every task that it knows") {
    for (const auto& member : surrogate.members) {
      for (int task = 0; task < member->data().num_tasks(); ++task)
        CHECK_THAT(member->joint({{0.5, 0.5}}, {task}).mean.at(0), WithinAbs(3.5, 0.25));
    }
  }
  SECTION("the metric's units and the number of threads do not matter") {
    Dataset scaled = slope_data(16, 20, 1e-4 * square(1024));
    for (Row& row : scaled.rows) row.value *= 1024;
    Prediction found;
    with_threads(1, [&, &fitter = fit] { found = fitter(scaled).predict(points[0]); });
    CHECK_THAT(found.mean / 1024, WithinAbs(surrogate.predict(points[0]).mean, 2e-3));
    CHECK_THAT(found.sd / 1024, WithinAbs(surrogate.predict(points[0]).sd, 2e-3));
  }
  SECTION("one more result pulls the mean towards it by the Kalman gain") {
    const Posterior& before = surrogate.member(0);
    const auto [mean, sd] = before.predict(points[0]);
    const double noise = square(sd) + 1e-2;
    const Prediction after =
        before.conditioned_on({points[0], kOnlineTask, mean + 1, noise})->predict(points[0]);
    CHECK_THAT(after.mean - mean, WithinAbs(square(sd) / (square(sd) + noise), 1e-3));
    CHECK(after.sd <= sd + 1e-9);
  }
  SECTION("few rows, no simulator, exact values and unknown noise give finite predictions") {
    for (const Dataset& data : {slope_data(1, 8), slope_data(6, 0).only(Source::kOnline), slope_data(6, 8, 0),
                                slope_data(6, 8, kNaN)}) {
      const auto [mean, sd] = fit(data).predict(points[0]);
      CHECK((std::isfinite(mean) && sd >= 0 && std::isfinite(sd)));
    }
  }
  SECTION("no rows give a finite prior") {
    // The advisor averages models only of a metric that has online results.
    if (name == "average") return;
    const auto [mean, sd] = fit(Dataset{2}).predict(points[0]);
    CHECK((std::isfinite(mean) && sd > 0 && std::isfinite(sd)));
  }
  SECTION("a search on it finds the best corner") {
    const Point best = gradient_proposer()(request_of({{{surrogate}}}, 1)).at(0);
    CHECK(2 * best[0] - best[1] > 1.5);
  }
}

TEST_CASE("A search by every acquisition function goes to the best feasible place, under either goal") {
  const AcquisitionEntry entry = GENERATE(from_range(kAcquisitions));
  const double sign = GENERATE(1.0, -1.0);
  CAPTURE(entry.name, sign);
  Dataset first_coordinate = slope_data(16, 20);
  for (Row& row : first_coordinate.rows) row.value = row.point[0];
  Belief belief{{{fit_surrogate(slope_data(16, 20), {}, RandomStream(0)).surrogate, sign}}};
  belief.add_bound("x", fit_surrogate(first_coordinate, {}, RandomStream(0)).surrogate, {-sign, 0.5});
  BatchRequest request = request_of(belief, 1);
  request.preference = {10};
  const Point best = gradient_proposer({.acquisition = entry.make})(request).at(0);
  CHECK_THAT(best[0], WithinAbs(0.5, 0.1));
  CHECK_THAT(best[1], WithinAbs(sign > 0 ? 0 : 1, 0.25));
}

TEST_CASE("Conditioning any posterior on a noisy result of another source agrees with a GP of all the data") {
  const FitResult fit = fit_surrogate(waves_dataset({3, 6, 20}), {}, RandomStream(0));
  const Row result{{0.2, 0.5, 0.9}, 1, 2.5, 0.04};
  const auto general = fit.process().Posterior::conditioned_on(result);
  const auto exact = fit.process().conditioned_on(result);
  const Point near{0.25, 0.5, 0.85};
  CHECK(std::abs(exact->predict(near).mean - fit.process().predict(near).mean) > 0.01);
  // The GP adds its noise floor of 1e-6 of the variance.
  CHECK_THAT(general->predict(near).mean, WithinAbs(exact->predict(near).mean, 1e-3));
  CHECK_THAT(general->predict(near).sd, WithinAbs(exact->predict(near).sd, 1e-3));
}

TEST_CASE("The target-aware model maximizes the leave-one-out density of the online rows") {
  const Dataset data = waves_dataset({2, 10, 30});
  const ModelOptions options{.fit = fit_target_aware,
                             .kernel = GENERATE(Kernel::kRbf, Kernel::kMatern52),
                             .inference = Inference::kMaximumLikelihood};
  const FitResult fit = fit_surrogate(data, options, RandomStream(0));
  // This density comes from the one GP of all rows, and so shares no algebra with the fit.
  const auto log_density = [&](const Hyperparameters& hyperparameters) {
    const GaussianProcess process(data, hyperparameters);
    double sum = 0;
    for (const int row : data.indices(Source::kOnline)) {
      const auto [mean, sd] = process.leave_one_out(row);
      const double total = std::sqrt(square(sd) + process.noise_variance(row));
      sum += std::log(normal_density((data.rows[row].value - mean) / total) / total);
    }
    return sum;
  };
  const Hyperparameters& fitted = fit.process().hyperparameters();
  for (const double factor : {0.8, 1.25}) {
    std::vector moved(4, fitted);
    moved[0].components[0].factor[0][0] *= factor;
    moved[1].components[1].factor[0][0] *= factor;
    moved[2].components[1].lengthscales[0] *= factor;
    moved[3].tasks[0].mean += factor - 1;
    for (const Hyperparameters& other : moved) CHECK(log_density(other) < log_density(fitted) + 0.02);
  }
}

TEST_CASE("The gradients of both regression losses agree with finite differences") {
  const LossFunction loss = GENERATE(&marginal_loss, &leave_one_out_loss);
  const Matrix features = columns_of(sobol_points(5, 3, RandomStream(1)), 3);
  const std::array<Matrix, 2> terms{inner_products(features, features), Matrix::Identity(5, 5)};
  Vector residuals = features.row(0).array().sin() - 0.3;
  Point log_sds{0.2, -1};
  Point gradient(2);
  Point unused(2);
  const auto value = [&] {
    return loss_of_terms(loss, Matrix::Ones(5, 5), terms, log_sds, residuals, unused).value().value;
  };
  const NormalLoss found =
      loss_of_terms(loss, Matrix::Ones(5, 5), terms, log_sds, residuals, gradient).value();
  for (int t = 0; t < 2; ++t) {
    CHECK_THAT(gradient[t], WithinAbs(finite_difference(log_sds[t], value), 1e-6));
    CHECK_THAT(found.by_residuals[t], WithinAbs(finite_difference(residuals[t], value), 1e-6));
  }
}

}  // namespace
}  // namespace mtbo::testing
