#include "engine/model/tabulated_draws.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace mtbo {
namespace {

class TabulatedDraws final : public ConditionedDraws {
 public:
  TabulatedDraws(const Posterior& posterior, const std::vector<Point>& points, int num_draws)
      : joint_(posterior.joint(points, std::vector(points.size(), kOnlineTask))),
        least_variance_(1e-9 * square(posterior.spread())) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      places_.emplace(points[i], i);
      means_.emplace_back(num_draws, joint_.mean[i]);
      variances_.push_back(joint_.covariance[i][i]);
    }
  }

  [[nodiscard]] std::unique_ptr<Conditional> make_conditional() const override {
    auto conditional = std::make_unique<Conditional>();
    conditional->means = conditional->by_means = std::vector<double>(means_.at(0).size());
    return conditional;
  }

  void evaluate(Values point, Conditional& conditional) const override {
    read(places_.at({point.begin(), point.end()}), conditional);
  }
  void add_gradient(Values /*point*/, Conditional& /*conditional*/,
                    std::span<double> /*gradient*/) const override {}

  // Each arm adds a column to the Cholesky factor of the joint covariance.
  std::vector<double> add_arm(const Point& point, Values normals) override {
    const std::size_t place = places_.at(point);
    const double sd = sd_at(place);
    std::vector<double> column = joint_.covariance[place];
    for (const std::vector<double>& earlier : factor_) {
      for (std::size_t i = 0; i < column.size(); ++i) column[i] -= earlier[place] * earlier[i];
    }
    for (std::size_t i = 0; i < column.size(); ++i) {
      column[i] /= sd;
      variances_[i] -= square(column[i]);
      for (std::size_t draw = 0; draw < normals.size(); ++draw) means_[i][draw] += column[i] * normals[draw];
    }
    factor_.push_back(std::move(column));
    return means_[place];
  }

  void watch(const std::vector<Point>& points) override {
    for (const Point& point : points) watched_.push_back(places_.at(point));
  }
  void evaluate_watched(int index, Conditional& conditional) const override {
    read(watched_[index], conditional);
  }

 private:
  [[nodiscard]] double sd_at(std::size_t place) const {
    return std::sqrt(std::max(variances_[place], 0.0) + least_variance_);
  }
  void read(std::size_t place, Conditional& conditional) const {
    conditional.means = means_[place];
    conditional.sd = sd_at(place);
  }

  JointPosterior joint_;
  double least_variance_;
  std::map<Point, std::size_t> places_;
  std::vector<std::size_t> watched_;
  /// The conditional means are stored by point and then by draw.
  std::vector<std::vector<double>> means_;
  std::vector<double> variances_;
  std::vector<std::vector<double>> factor_;
};

class Tabulated final : public Posterior {
 public:
  Tabulated(std::shared_ptr<const Posterior> whole, std::vector<Point> points)
      : whole_(std::move(whole)), points_(std::move(points)) {}

  [[nodiscard]] const Dataset& data() const override { return whole_->data(); }
  [[nodiscard]] double spread() const override { return whole_->spread(); }
  [[nodiscard]] JointPosterior joint(const std::vector<Point>& points,
                                     const std::vector<int>& tasks) const override {
    return whole_->joint(points, tasks);
  }
  [[nodiscard]] std::vector<Prediction> predict_each(const std::vector<Point>& points) const override {
    return whole_->predict_each(points);
  }
  [[nodiscard]] std::unique_ptr<ConditionedDraws> draws(int num_draws, int /*max_arms*/) const override {
    return std::make_unique<TabulatedDraws>(*whole_, points_, num_draws);
  }

 private:
  std::shared_ptr<const Posterior> whole_;
  std::vector<Point> points_;
};

}  // namespace

Surrogate with_tabulated_draws(const Surrogate& surrogate, const std::vector<Point>& points) {
  Surrogate tabulated = surrogate;
  for (auto& member : tabulated.members) member = std::make_shared<const Tabulated>(member, points);
  return tabulated;
}

}  // namespace mtbo
