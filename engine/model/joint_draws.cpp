#include "engine/model/joint_draws.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/numerics/dense.h"

namespace mtbo {
namespace {

class JointDraws final : public ConditionedDraws {
 public:
  JointDraws(const Posterior& posterior, int num_draws)
      : posterior_(posterior), num_draws_(num_draws), least_variance_(1e-9 * square(posterior.spread())) {}

  [[nodiscard]] std::unique_ptr<Conditional> make_conditional() const override {
    auto conditional = std::make_unique<Conditional>();
    conditional->means = conditional->by_means = std::vector<double>(num_draws_);
    return conditional;
  }

  void evaluate(Values point, Conditional& conditional) const override {
    condition({point.begin(), point.end()}, conditional);
  }

  void add_gradient(Values point, Conditional& conditional, std::span<double> gradient) const override {
    constexpr double kStep = 1e-5;
    Conditional nearby;
    for (std::size_t j = 0; j < point.size(); ++j) {
      for (const double step : {kStep, -kStep}) {
        Point moved(point.begin(), point.end());
        moved[j] += step;
        condition(moved, nearby);
        gradient[j] += std::inner_product(conditional.by_means.begin(), conditional.by_means.end(),
                                          nearby.means.begin(), conditional.by_sd * nearby.sd) /
                       (2 * step);
      }
    }
  }

  std::vector<double> add_arm(const Point& point, Values normals) override {
    Conditional conditional;
    factor_.push_back(condition(point, conditional));
    factor_.back().push_back(conditional.sd);
    arms_.push_back(point);
    normals_.emplace_back(normals.begin(), normals.end());
    for (int draw = 0; draw < num_draws_; ++draw) conditional.means[draw] += conditional.sd * normals[draw];
    return conditional.means;
  }

  void watch(const std::vector<Point>& points) override { watched_ = points; }
  void evaluate_watched(int index, Conditional& conditional) const override {
    evaluate(watched_[index], conditional);
  }

 private:
  // Writes the conditional distribution at `point`, and returns its loading on each arm's normal variate.
  std::vector<double> condition(const Point& point, Conditional& conditional) const {
    std::vector<Point> points = arms_;
    points.push_back(point);
    const JointPosterior joint = posterior_.joint(points, std::vector(points.size(), kOnlineTask));
    std::vector<double> loadings = joint.covariance.back();
    double variance = loadings.back();
    loadings.pop_back();
    conditional.means.assign(num_draws_, joint.mean.back());
    for (std::size_t i = 0; i < arms_.size(); ++i) {
      for (std::size_t k = 0; k < i; ++k) loadings[i] -= factor_[i][k] * loadings[k];
      loadings[i] /= factor_[i][i];
      variance -= square(loadings[i]);
      for (int draw = 0; draw < num_draws_; ++draw)
        conditional.means[draw] += loadings[i] * normals_[i][draw];
    }
    conditional.sd = std::sqrt(std::max(variance, 0.0) + least_variance_);
    return loadings;
  }

  const Posterior& posterior_;
  int num_draws_;
  double least_variance_;
  std::vector<Point> arms_;
  /// The Cholesky factor of the arms' covariance, by rows.
  std::vector<std::vector<double>> factor_;
  std::vector<std::vector<double>> normals_;
  std::vector<Point> watched_;
};

}  // namespace

// The Cholesky factorization skips any point that the earlier points all but determine.
std::vector<std::vector<double>> draw_values(const JointPosterior& joint, const std::vector<int>& points,
                                             int count, RandomStream random) {
  const std::size_t size = points.size();
  // The factor and the normals are column-major, and each point adds at most one column to each.
  std::vector<double> factor;
  std::vector<double> normals;
  std::vector<double> column(size);
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t i = j; i < size; ++i) column[i] = joint.covariance[points[j]][points[i]];
    double left = column[j];
    for (std::size_t k = j; k < factor.size(); k += size) left -= square(factor[k]);
    if (left <= 1e-4 * std::abs(column[j])) continue;
    for (std::size_t k = 0; k < factor.size(); k += size) {
      const double share = factor[k + j];
      for (std::size_t i = j; i < size; ++i) column[i] -= share * factor[k + i];
    }
    const double inverse = 1 / std::sqrt(left);
    factor.resize(factor.size() + size);
    for (std::size_t i = j; i < size; ++i) factor[factor.size() - size + i] = column[i] * inverse;
    for (int draw = 0; draw < count; ++draw) normals.push_back(random.normal());
  }
  const std::ptrdiff_t rank = count == 0 ? 0 : std::ssize(normals) / count;
  std::vector<double> deviations(size * count);
  multiply({normals.data(), count, rank}, MatrixView{factor.data(), std::ssize(points), rank}.transposed(),
           deviations.data());
  std::vector values(size, std::vector<double>(count));
  for (std::size_t i = 0; i < size; ++i) {
    for (int draw = 0; draw < count; ++draw)
      values[i][draw] = joint.mean[points[i]] + deviations[i * count + draw];
  }
  return values;
}

std::unique_ptr<ConditionedDraws> draws_from_joint(const Posterior& posterior, int num_draws) {
  return std::make_unique<JointDraws>(posterior, num_draws);
}

}  // namespace mtbo
