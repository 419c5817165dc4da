// The conditioned draws of a GP. One inverse Cholesky factor serves all the draws, and each arm
// extends it by a column.

#include <algorithm>

#include "engine/model/gp/simd/panel_factors.h"
#include "engine/numerics/contract.h"
#include "engine/numerics/simd/cholesky.h"

namespace mtbo {  // NOLINT(modernize-concat-nested-namespaces): a macro opens the next.
MTBO_BEGIN_WIDE
namespace {

struct Evaluation final : ConditionedDraws::Conditional {
  PackVector covariances;
  PackVector whitened;
  PackVector by_whitened;
  std::vector<PackVector> slopes;
};

class ProcessDraws final : public ConditionedDraws {
 public:
  ProcessDraws(const PanelFactors& factors, int num_draws, int max_arms);

  [[nodiscard]] std::unique_ptr<Conditional> make_conditional() const override {
    return std::make_unique<Evaluation>(make_evaluation());
  }
  void evaluate(Values point, Conditional& conditional) const override;
  void add_gradient(Values point, Conditional& conditional, std::span<double> gradient) const override;
  std::vector<double> add_arm(const Point& point, Values drawn) override;
  void watch(const std::vector<Point>& points) override;
  void evaluate_watched(int index, Conditional& conditional) const override;

 private:
  [[nodiscard]] Evaluation make_evaluation() const;
  [[nodiscard]] double sd_from(double variance) const;
  /// Writes a point's mean in each draw, from its mean given the data and its whitened covariances with the
  /// arms.
  template <typename Whitened>
  void write_means(double mean, const Whitened& whitened, Conditional& conditional) const {
    for (int p = 0; p < packs_for(num_draws_); ++p) {
      Pack sum{};
      for (int i = first_arm_; i < size_; ++i) sum += whitened(i) * normals_[i - first_arm_].pack(p);
      store_pack(conditional.means, p, mean + sum);
    }
  }
  void whiten(Values point, Evaluation& evaluation) const;
  [[nodiscard]] double mean_given_data(const PackVector& whitened) const {
    return hyperparameters_.tasks[kOnlineTask].mean + residuals_.dot(whitened);
  }
  void update_watched(const Point& point, const Evaluation& at_arm);

  const Hyperparameters& hyperparameters_;
  int first_arm_;
  const PackVector& residuals_;
  int num_draws_;
  int capacity_;
  /// Counts the observations and the arms added after them.
  int size_;
  double prior_variance_;
  std::vector<KernelPoints> points_;
  /// weights_[c][i] is B(online, task of point i) in component c.
  std::vector<PackVector> weights_;
  PanelMatrix inverse_factor_;
  std::vector<PackVector> normals_;

  std::vector<KernelPoints> watched_points_;
  PanelMatrix watched_whitened_;
  /// These are the means given the data alone.
  std::vector<double> watched_means_;
  PackVector watched_variances_;
};

ProcessDraws::ProcessDraws(const PanelFactors& factors, int num_draws, int max_arms)
    : hyperparameters_(factors.hyperparameters),
      first_arm_(factors.sites.size()),
      residuals_(factors.residuals),
      num_draws_(num_draws),
      capacity_(first_arm_ + max_arms),
      size_(first_arm_),
      prior_variance_(hyperparameters_.task_covariance(kOnlineTask, kOnlineTask)),
      inverse_factor_(capacity_, capacity_) {
  for (int i = 0; i < packs_for(size_); ++i) {
    std::copy_n(factors.inverse_factor.panel(i), size_, inverse_factor_.panel(i));
  }
  for (const Component& component : hyperparameters_.components) {
    points_.emplace_back(hyperparameters_.kernel, component.lengthscales, capacity_);
    weights_.emplace_back(capacity_);
    for (int i = 0; i < size_; ++i) {
      const std::size_t dimensions = component.lengthscales.size();
      points_.back().add(std::span(factors.sites.coordinates).subspan(i * dimensions, dimensions));
      weights_.back()[i] = component.task_covariance(kOnlineTask, factors.sites.tasks[i]);
    }
  }
}

// The floor keeps the factor well conditioned when an arm repeats, and z-scores finite.
double ProcessDraws::sd_from(double variance) const {
  return std::sqrt(std::max(variance, 0.0) + 1e-9 * prior_variance_);
}

Evaluation ProcessDraws::make_evaluation() const {
  Evaluation evaluation;
  evaluation.means = evaluation.by_means = std::vector<double>(num_draws_);
  evaluation.covariances = evaluation.whitened = evaluation.by_whitened = PackVector(capacity_);
  evaluation.slopes.assign(points_.size(), evaluation.whitened);
  return evaluation;
}

void ProcessDraws::whiten(Values point, Evaluation& evaluation) const {
  evaluation.covariances.set_zero();
  for (std::size_t c = 0; c < points_.size(); ++c) {
    points_[c].add_covariances(point, weights_[c], evaluation.covariances, evaluation.slopes[c]);
  }
  multiply_upper_transposed(inverse_factor_, size_, evaluation.covariances, evaluation.whitened);
}

void ProcessDraws::evaluate(Values point, Conditional& conditional) const {
  auto& evaluation = static_cast<Evaluation&>(conditional);
  whiten(point, evaluation);
  const PackVector& whitened = evaluation.whitened;
  evaluation.sd = sd_from(prior_variance_ - whitened.dot(whitened));
  write_means(mean_given_data(whitened), [&](int i) { return whitened[i]; }, conditional);
}

void ProcessDraws::evaluate_watched(int index, Conditional& conditional) const {
  conditional.sd = sd_from(watched_variances_[index]);
  write_means(watched_means_[index], [&](int i) { return watched_whitened_(index, i); }, conditional);
}

void ProcessDraws::add_gradient(Values point, Conditional& conditional, std::span<double> gradient) const {
  auto& evaluation = static_cast<Evaluation&>(conditional);
  Pack total{};
  for (int p = 0; p < packs_for(num_draws_); ++p) total += load_pack(conditional.by_means, p);
  const double by_mean = lane_sum(total);
  PackVector& by_whitened = evaluation.by_whitened;
  for (int p = 0; p < packs_for(size_); ++p) {
    by_whitened.pack(p) = -evaluation.by_sd / evaluation.sd * evaluation.whitened.pack(p);
  }
  for (int p = 0; p < residuals_.num_packs(); ++p) by_whitened.pack(p) += by_mean * residuals_.pack(p);
  for (int i = first_arm_; i < size_; ++i) {
    Pack sum{};
    for (int p = 0; p < packs_for(num_draws_); ++p)
      sum += load_pack(conditional.by_means, p) * normals_[i - first_arm_].pack(p);
    by_whitened[i] += lane_sum(sum);
  }

  PackVector& by_covariances = evaluation.covariances;
  multiply_upper(inverse_factor_, size_, by_whitened, by_covariances);
  for (std::size_t c = 0; c < points_.size(); ++c) {
    points_[c].add_gradient(point, evaluation.slopes[c], by_covariances, gradient);
  }
}

std::vector<double> ProcessDraws::add_arm(const Point& point, Values drawn) {
  expects(size_ < capacity_, "no more arms are drawn than were announced");
  PackVector normals(num_draws_);
  for (int draw = 0; draw < num_draws_; ++draw) normals[draw] = drawn[draw];
  Evaluation at_arm = make_evaluation();
  evaluate(point, at_arm);
  if (!watched_means_.empty()) update_watched(point, at_arm);

  PackVector column(capacity_);
  multiply_upper(inverse_factor_, size_, at_arm.whitened, column);
  column[size_] = -1;
  for (int p = 0; p < packs_for(size_ + 1); ++p)
    *inverse_factor_.panel(p, size_) = column.pack(p) / -at_arm.sd;
  for (std::size_t c = 0; c < points_.size(); ++c) {
    points_[c].add(point);
    weights_[c][size_] = hyperparameters_.components[c].task_covariance(kOnlineTask, kOnlineTask);
  }
  normals_.push_back(normals);
  ++size_;

  for (int draw = 0; draw < num_draws_; ++draw) at_arm.means[draw] += at_arm.sd * drawn[draw];
  return std::move(at_arm.means);
}

void ProcessDraws::watch(const std::vector<Point>& points) {
  const int count = static_cast<int>(points.size());
  for (const Component& component : hyperparameters_.components) {
    watched_points_.emplace_back(hyperparameters_.kernel, component.lengthscales, count);
    for (const Point& point : points) watched_points_.back().add(point);
  }
  watched_whitened_ = PanelMatrix(count, capacity_);
  watched_variances_ = PackVector(count);

  Evaluation evaluation = make_evaluation();
  for (int i = 0; i < count; ++i) {
    whiten(points[i], evaluation);
    for (int j = 0; j < size_; ++j) watched_whitened_(i, j) = evaluation.whitened[j];
    watched_means_.push_back(mean_given_data(evaluation.whitened));
    watched_variances_[i] = prior_variance_ - evaluation.whitened.dot(evaluation.whitened);
  }
}

void ProcessDraws::update_watched(const Point& point, const Evaluation& at_arm) {
  const int count = static_cast<int>(watched_means_.size());
  PackVector covariances(count);
  PackVector weights(count);
  PackVector slopes(count);
  for (std::size_t c = 0; c < watched_points_.size(); ++c) {
    const double weight = hyperparameters_.components[c].task_covariance(kOnlineTask, kOnlineTask);
    for (int i = 0; i < count; ++i) weights[i] = weight;
    watched_points_[c].add_covariances(point, weights, covariances, slopes);
  }
  for (int p = 0; p < covariances.num_packs(); ++p) {
    Pack* whitened = watched_whitened_.panel(p);
    Tile sums{};  // One sum for each lane hides the latency of the additions.
    for (int j = 0; j < size_; j += kLanes) {
#pragma GCC unroll 8
      for (int c = 0; c < kLanes; ++c) sums[c] += whitened[j + c] * at_arm.whitened[j + c];
    }
    for (int c = 1; c < kLanes; ++c) sums[0] += sums[c];
    whitened[size_] = (covariances.pack(p) - sums[0]) / at_arm.sd;
    watched_variances_.pack(p) -= whitened[size_] * whitened[size_];
  }
}

}  // namespace

std::unique_ptr<ConditionedDraws> PanelFactors::draws(int num_draws, int max_arms) const {
  expects(num_draws % kDrawBlock == 0, "draws come in whole blocks");
  return std::make_unique<ProcessDraws>(*this, num_draws, max_arms);
}

MTBO_END_WIDE
}  // namespace mtbo
