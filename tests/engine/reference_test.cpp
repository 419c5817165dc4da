// Against values that GPyTorch and BoTorch computed; tests/reference/README.md defines them.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "engine/acquisition/noisy_improvement.h"
#include "engine/model/gp/likelihood.h"
#include "engine/model/tabulated_draws.h"
#include "tests/support/catch.h"
#include "tests/support/waves.h"

namespace mtbo::testing {
namespace {

using Json = nlohmann::json;
using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;

// The cases that have `key`.
std::vector<Json> read_cases(const std::string& key) {
  const char* folder = std::getenv("MTBO_REFERENCE_DIR");
  std::vector<std::filesystem::path> paths;
  for (const auto& entry :
       std::filesystem::directory_iterator(folder != nullptr ? folder : MTBO_SOURCE_DIR "/tests/reference")) {
    if (entry.path().extension() == ".json") paths.push_back(entry.path());
  }
  REQUIRE(!paths.empty());
  std::ranges::sort(paths);
  std::vector<Json> cases;
  for (const std::filesystem::path& path : paths) {
    Json read = Json::parse(std::ifstream(path));
    read["name"] = path.stem().string();
    if (read.contains(key)) cases.push_back(std::move(read));
  }
  return cases;
}

Dataset read_data(const Json& model) {
  Dataset data{.dimensions = static_cast<int>(model.at("lengthscales").size())};
  for (int t = 1; t < std::ssize(model.at("mean")); ++t) data.tasks.push_back({Source::kOffline, t});
  for (std::size_t i = 0; i < model.at("y").size(); ++i) {
    data.rows.push_back({model.at("x")[i].get<Point>(), model.at("task")[i].get<int>(),
                         model.at("y")[i].get<double>(), model.at("noise_variance")[i].get<double>()});
  }
  return data;
}

Hyperparameters read_hyperparameters(const Json& model) {
  Hyperparameters result{model.at("kernel") == "rbf" ? Kernel::kRbf : Kernel::kMatern52,
                         {{model.at("lengthscales").get<Vector>(), model.at("L").get<Matrix>()}}};
  for (const double mean : model.at("mean").get<Vector>()) result.tasks.push_back({.mean = mean});
  return result;
}

void check_close(double actual, const Json& stored) {
  const auto expected = stored.get<double>();
  CHECK_THAT(actual, WithinAbs(expected, 1e-9 * std::max(1.0, std::abs(expected))));
}

template <typename Value>
void check_close(const std::vector<Value>& actual, const Json& stored) {
  REQUIRE(actual.size() == stored.size());
  for (std::size_t i = 0; i < actual.size(); ++i) check_close(actual[i], stored[i]);
}

Criterion read_criterion(const Json& model) {
  return {{{std::make_shared<const GaussianProcess>(read_data(model), read_hyperparameters(model))}}};
}

constexpr int kScrambles = 16;

// By test point, then by scramble. With `whole_batch`, the pending arms' own gains are added.
Matrix noisy_improvements(const Json& reference, int draws, bool whole_batch) {
  Belief belief{{read_criterion(reference.at("objective"))}};
  for (const Json& model : reference.at("constraints"))
    belief.add_bound(std::to_string(belief.size()), read_criterion(model).surrogate, {});
  const auto pending = reference.at("x_pending").get<Matrix>();
  const auto points = reference.at("x_test").get<Matrix>();
  Matrix values(points.size());
  for (int scramble = 0; scramble < kScrambles; ++scramble) {
    NoisyImprovement improvement(belief, online_arms(belief), static_cast<int>(pending.size()), draws,
                                 RandomStream(scramble));
    const auto evaluator = improvement.evaluator();
    double gained = 0;
    for (const Point& arm : pending) {
      if (whole_batch) gained += std::exp(evaluator->value(arm, {}));
      improvement.add_arm(arm);
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
      values[i].push_back(gained + std::exp(evaluator->value(points[i], {})));
    }
  }
  return values;
}

void check_improvements(const Json& reference, const std::string& field) {
  const auto expected = reference.at("expected").at(field).get<Vector>();
  const auto errors = reference.at("expected").at(field + "_standard_error").get<Vector>();
  Matrix values;
  bool precise = false;
  for (int draws = 2048; !precise && draws <= 131072; draws *= 2) {
    values = noisy_improvements(reference, draws, field == "batch_nei");
    precise = true;
    for (std::size_t i = 0; i < values.size(); ++i) {
      precise = precise && standard_error(values[i]) <= std::max(1e-4, 2 * errors[i]);
    }
  }
  REQUIRE(precise);
  for (std::size_t i = 0; i < values.size(); ++i) {
    CAPTURE(field, i);
    CHECK_THAT(mean_of(values[i]),
               WithinAbs(expected[i], 5 * std::hypot(errors[i], standard_error(values[i]))));
  }
}

TEST_CASE("The noisy expected hypervolume improvement matches BoTorch's, from both kinds of draws") {
  const bool is_tabulated = GENERATE(false, true);
  for (const Json& reference : read_cases("thresholds")) {
    INFO(reference.at("name").get<std::string>());
    Belief belief{.criteria = {}, .num_objectives = static_cast<int>(reference.at("objectives").size())};
    for (const Json& model : reference.at("objectives")) {
      const double threshold = reference.at("thresholds")[belief.size()];
      belief.criteria.push_back({read_criterion(model).surrogate, 1, threshold});
    }
    for (const Json& model : reference.at("constraints"))
      belief.add_bound("constraint", read_criterion(model).surrogate, {});
    Matrix arms = online_arms(belief);
    std::ranges::copy(reference.at("x_pending").get<Matrix>(), std::back_inserter(arms));
    const auto points = reference.at("x_test").get<Matrix>();
    Matrix all = arms;
    all.insert(all.end(), points.begin(), points.end());
    for (Criterion& criterion : belief.criteria) {
      if (is_tabulated) criterion.surrogate = with_tabulated_draws(criterion.surrogate, all);
    }
    Matrix values(points.size());
    for (int scramble = 0; scramble < 8; ++scramble) {
      const NoisyImprovement improvement(belief, arms, 0, 256, RandomStream(scramble));
      const auto evaluator = improvement.evaluator();
      for (std::size_t i = 0; i < points.size(); ++i)
        values[i].push_back(std::exp(evaluator->value(points[i], {})));
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double error = reference.at("expected").at("standard_error")[i];
      CHECK_THAT(mean_of(values[i]), WithinAbs(reference.at("expected").at("nehvi")[i].get<double>(),
                                               1e-4 + 5 * std::hypot(error, standard_error(values[i]))));
    }
  }
}

TEST_CASE("The likelihood and its gradient match the reference values") {
  for (const Json& reference : read_cases("model")) {
    INFO(reference.at("name").get<std::string>());
    const Json& expected = reference.at("expected");
    const Dataset data = read_data(reference.at("model"));
    Hyperparameters gradient;
    check_close(
        make_likelihood(data)->value_and_gradient(read_hyperparameters(reference.at("model")), gradient),
        expected.at("log_marginal_likelihood"));
    check_close(gradient.components[0].lengthscales, expected.at("grad_log_lengthscales"));
    check_close(gradient.components[0].factor, expected.at("grad_L"));
    for (int t = 0; t < data.num_tasks(); ++t)
      check_close(gradient.tasks[t].mean, expected.at("grad_mean")[t]);
  }
}

TEST_CASE("The posterior and leave-one-out predictions match the reference values") {
  for (const Json& reference : read_cases("model")) {
    INFO(reference.at("name").get<std::string>());
    const Json& expected = reference.at("expected");
    const GaussianProcess process(read_data(reference.at("model")),
                                  read_hyperparameters(reference.at("model")));
    const auto points = reference.at("x_test").get<Matrix>();
    const JointPosterior joint = process.joint(points, std::vector(points.size(), kOnlineTask));
    check_close(joint.mean, expected.at("posterior_mean"));
    check_close(joint.covariance, expected.at("posterior_covariance"));
    for (std::size_t i = 0; i < points.size(); ++i) {
      check_close(process.predict(points[i]).mean, expected.at("posterior_mean")[i]);
      check_close(square(process.predict(points[i]).sd), expected.at("posterior_covariance")[i][i]);
    }
    for (std::size_t i = 0; i < expected.at("loo_index").size(); ++i) {
      const Prediction prediction = process.leave_one_out(expected.at("loo_index")[i].get<int>());
      check_close(prediction.mean, expected.at("loo_mean")[i]);
      check_close(square(prediction.sd), expected.at("loo_variance")[i]);
    }
  }
}

TEST_CASE("Noisy EI matches the reference values") {
  for (const Json& reference : read_cases("objective")) {
    INFO(reference.at("name").get<std::string>());
    check_improvements(reference, "nei");
    if (reference.at("expected").contains("batch_nei")) check_improvements(reference, "batch_nei");
  }
}

}  // namespace
}  // namespace mtbo::testing
