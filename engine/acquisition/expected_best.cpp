#include "engine/acquisition/expected_best.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/model/joint_draws.h"
#include "engine/numerics/contract.h"
#include "engine/numerics/parallel.h"

namespace mtbo {
namespace {

constexpr int kDraws = 256;

}  // namespace

ExpectedBest::ExpectedBest(const Belief& belief, const std::vector<Point>& arms,
                           std::vector<Point> candidates, double penalty, double exploration,
                           RandomStream random)
    : candidates_(std::move(candidates)), best_(kDraws, -kInfinity) {
  std::vector<Point> points = candidates_;
  points.insert(points.end(), arms.begin(), arms.end());
  std::vector<int> all(points.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::vector<std::vector<double>>> parts(belief.size());
  parallel_for(belief.size(), [&](int c) {
    const Criterion& criterion = belief.criteria[c];
    const JointPosterior law =
        criterion.surrogate.member(0).joint(points, std::vector(points.size(), kOnlineTask));
    parts[c] = draw_values(law, all, kDraws / 2, random.child(c));
    for (const int i : all) {
      std::vector<double>& values = parts[c][i];
      // Each draw has its mirror image, which costs nothing and halves the error.
      for (int draw = 0; draw < kDraws / 2; ++draw) values.push_back(2 * law.mean[i] - values[draw]);
      for (double& value : values) {
        value = c == 0 ? criterion.orient(std::lerp(law.mean[i], value, exploration))
                       : penalty * criterion.unit * std::min(0.0, criterion.orient(value));
      }
    }
  });
  scores_ = std::move(parts[0]);
  for (const int i : all) {
    for (int c = 1; c < belief.size(); ++c)
      std::ranges::transform(scores_[i], parts[c][i], scores_[i].begin(), std::plus());
    if (i >= std::ssize(candidates_))
      std::ranges::transform(best_, scores_[i], best_.begin(), std::ranges::max);
  }
}

class ExpectedBest::Gain final : public Evaluator {
 public:
  explicit Gain(const ExpectedBest& owner) : owner_(owner) {}

  double value(Values point, std::span<double> gradient) override {
    std::ranges::fill(gradient, 0.0);
    return value_of_watched(owner_.place_of(point), -kInfinity);
  }

  // Where no draw gains, or there is no arm to gain on, the mean score decides.
  double value_of_watched(int index, double /*floor*/) override {
    const std::vector<double>& scores = owner_.scores_[index];
    const std::vector<double>& best = owner_.best_;
    if (best[0] == -kInfinity) return mean_of(scores);
    double gain = 0;
    double lead = 0;
    for (int draw = 0; draw < kDraws; ++draw) {
      gain += std::max(0.0, scores[draw] - best[draw]);
      lead += scores[draw] - best[draw];
    }
    return (gain > 0 ? gain : lead) / kDraws;
  }

 private:
  const ExpectedBest& owner_;
};

std::unique_ptr<Acquisition::Evaluator> ExpectedBest::evaluator() const {
  return std::make_unique<Gain>(*this);
}

void ExpectedBest::watch(const std::vector<Point>& points) {
  expects(points == candidates_, "the watched points are the candidates");
}

void ExpectedBest::add_arm(const Point& point) {
  std::ranges::transform(best_, scores_[place_of(point)], best_.begin(), std::ranges::max);
}

int ExpectedBest::place_of(Values point) const {
  const auto found =
      std::ranges::find_if(candidates_, [&](const Point& known) { return std::ranges::equal(known, point); });
  expects(found != candidates_.end(), "the point is a candidate");
  return static_cast<int>(found - candidates_.begin());
}

}  // namespace mtbo
