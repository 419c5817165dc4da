// A method whose model is no GP, on the engine's own acquisition and search.
#include <Eigen/Dense>

#include "engine/acquisition/batch_search.h"
#include "engine/decision/selection.h"
#include "engine/methods/learner.h"
#include "tests/support/catch.h"
#include "tests/support/waves.h"

namespace mtbo::testing {
namespace {

// Bayesian regression on 1, x and x^2 of each parameter.
class Parabola final : public Posterior {
 public:
  explicit Parabola(Dataset data) : data_(std::move(data)) {
    const int size = 1 + 2 * data_.dimensions;
    Matrix precision = Matrix::Identity(size, size) / 100;
    Vector pull = Vector::Zero(size);
    for (const Row& row : data_.rows) {
      precision += features(row.point) * features(row.point).transpose() / row.noise_variance;
      pull += features(row.point) * row.value / row.noise_variance;
    }
    covariance_ = precision.llt().solve(Matrix::Identity(size, size));
    weights_ = covariance_ * pull;
  }

  [[nodiscard]] const Dataset& data() const override { return data_; }

  [[nodiscard]] JointPosterior joint(const std::vector<Point>& points,
                                     const std::vector<int>& /*tasks*/) const override {
    JointPosterior law;
    for (const Point& point : points) {
      law.mean.push_back(static_cast<double>(features(point).dot(weights_)));
      std::vector<double>& row = law.covariance.emplace_back();
      for (const Point& other : points)
        row.push_back(static_cast<double>(features(point).dot(covariance_ * features(other))));
    }
    return law;
  }

 private:
  using Matrix = Eigen::MatrixX<long double>;
  using Vector = Eigen::VectorX<long double>;

  static Vector features(const Point& point) {
    const Vector x =
        Eigen::Map<const Eigen::VectorX<double>>(point.data(), std::ssize(point)).cast<long double>();
    return (Vector(1 + 2 * x.size()) << 1, x, x.cwiseAbs2()).finished();
  }

  Dataset data_;
  Vector weights_;
  Matrix covariance_;
};

class ParabolaMethod final : public Method {
 public:
  explicit ParabolaMethod(const MethodContext& context)
      : history_(context.problem), random_(context.random) {}

  void tell(const std::vector<Observation>& observations) override { history_.add(observations); }

  std::vector<Point> ask(const Request& request) override {
    return search_batch(belief(), {history_.tested(Source::kOnline).points, request.count}, {}, random_);
  }

  Recommendation recommend() override {
    const Arms tested = history_.tested(Source::kOnline);
    return {tested.names[recommend_arm(belief(), tested.points, {}, Rule::kExpected).value()], {}};
  }

 private:
  [[nodiscard]] Belief belief() const {
    return make_belief(history_, {{{std::make_shared<Parabola>(history_.dataset("y"))}}});
  }

  History history_;
  RandomStream random_;
};

TEST_CASE("A model that is no GP finds a bowl's bottom through the engine's noisy EI") {
  ParabolaMethod method({{{{"a"}, {"b"}}, {"y", Goal::kMinimize}, {}, {}}, {}});
  const auto test = [&](const std::string& name, const Point& x) {
    method.tell({{name, Source::kOnline, 0, "y", square(x[0] - 0.3) + square(x[1] - 0.8), 0.002, x}});
  };
  int count = 0;
  for (const Point& x : sobol_points(7, 2, RandomStream(1))) test(std::to_string(count++), x);
  const Point asked = method.ask({1, Source::kOnline, 2}).at(0);
  CHECK_THAT(asked[0], WithinAbs(0.3, 0.02));
  CHECK_THAT(asked[1], WithinAbs(0.8, 0.02));
  test("asked", asked);
  CHECK(method.recommend().arm_name == "asked");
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

}  // namespace
}  // namespace mtbo::testing
