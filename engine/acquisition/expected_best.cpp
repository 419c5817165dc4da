#include "engine/acquisition/expected_best.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "engine/acquisition/batch_search.h"
#include "engine/acquisition/front_search.h"
#include "engine/acquisition/plausible_optima.h"
#include "engine/decision/utility.h"
#include "engine/model/joint_draws.h"
#include "engine/numerics/contract.h"
#include "engine/numerics/parallel.h"

namespace mtbo {
namespace {

constexpr int kDraws = 256;

}  // namespace

ExpectedBest::ExpectedBest(const BatchRequest& request, std::vector<Point> candidates)
    : candidates_(std::move(candidates)), best_(kDraws, -kInfinity) {
  const Belief& belief = request.belief;
  std::vector<Point> points = candidates_;
  std::ranges::copy(request.started(), std::back_inserter(points));
  std::vector<int> all(points.size());
  std::iota(all.begin(), all.end(), 0);
  // The oriented values are stored by criterion, point and draw.
  std::vector<std::vector<std::vector<double>>> drawn(belief.size());
  parallel_for(belief.size(), [&](int c) {
    const Criterion& criterion = belief.criteria[c];
    const JointPosterior joint = criterion.surrogate.joint(points, std::vector(points.size(), kOnlineTask));
    drawn[c] = draw_values(joint, all, kDraws / 2, request.random.child("draws").child(c));
    for (const int i : all) {
      std::vector<double>& values = drawn[c][i];
      // Each draw gets an antithetic partner, which costs nothing and reduces the error.
      for (int draw = 0; draw < kDraws / 2; ++draw) values.push_back(2 * joint.mean[i] - values[draw]);
      for (double& value : values) value = criterion.orient(value);
    }
  });
  scores_.assign(points.size(), std::vector<double>(kDraws));
  for (const int i : all) {
    for (int draw = 0; draw < kDraws; ++draw) {
      scores_[i][draw] = expected_utility(belief, request.preference,
                                          [&](int c) { return Prediction{drawn[c][i][draw], 0}; });
    }
    if (i >= std::ssize(candidates_))
      std::ranges::transform(best_, scores_[i], best_.begin(), std::ranges::max);
  }
}

class ExpectedBest::Gain final : public Evaluator {
 public:
  explicit Gain(const ExpectedBest& owner) : owner_(owner) {}

  double value(Values point, std::span<double> gradient) override {
    std::ranges::fill(gradient, 0.0);
    return value_of_watched(owner_.place_of(point));
  }

  // Where no draw gains, or there is no arm to gain on, the mean score decides.
  double value_of_watched(int index) override {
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

std::vector<Point> propose_by_expected_best(BatchRequest request, AcquisitionMaker for_front) {
  if (request.belief.num_objectives > 1) return propose_along_front(std::move(request), for_front);
  const std::vector<Point> started = request.started();
  std::set<Point> seen(started.begin(), started.end());
  std::vector<Point> candidates;
  for (int pass = 0; pass < 8 && std::ssize(candidates) < 2 * request.count; ++pass) {
    std::ranges::copy_if(plausible_optima(request, std::max(kMostCandidatesOfPool, 2 * request.count),
                                          request.random.child(pass)),
                         std::back_inserter(candidates), [&](const Point& point) {
                           return seen.insert(point).second && request.is_open(point);
                         });
  }
  if (candidates.empty()) return {};
  ExpectedBest acquisition(request, candidates);
  request.domain = request.domain.among(candidates);
  return maximize_batch(acquisition, candidates, request, {.starts = 1});
}

}  // namespace mtbo
