#include "engine/acquisition/noisy_improvement.h"

#include <algorithm>

#include "engine/acquisition/acquisition_table.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/sampling.h"

namespace mtbo {
namespace {

double fallback_incumbent(const Criterion& objective, const Posterior& posterior) {
  std::vector<Point> points(posterior.data().size());
  std::ranges::transform(posterior.data().rows, points.begin(), &Row::point);
  double lowest = kInfinity;
  for (const auto [mean, sd] : posterior.predict_each(points))
    lowest = std::min(lowest, objective.orient(mean) - 6 * sd);
  return lowest;
}

}  // namespace

NoisyImprovement::NoisyImprovement(const Belief& belief, const std::vector<Point>& arms, int max_added,
                                   int num_draws, RandomStream random)
    : belief_(belief), members_(belief.num_members()) {
  const int count = belief.num_members();
  draws_per_member_ = in_whole_blocks((num_draws + count - 1) / count);
  const int max_arms = static_cast<int>(arms.size()) + max_added;
  uniforms_ = sobol_points(count * draws_per_member_, max_arms * belief.size(), random);
  for (int m = 0; m < count; ++m) {
    MemberDraws& member = members_[m];
    for (const Criterion& criterion : belief.criteria) {
      member.criteria.push_back(criterion.surrogate.member(m).draws(draws_per_member_, max_arms));
    }
    member.found.resize(draws_per_member_);
    member.incumbents.assign(draws_per_member_,
                             fallback_incumbent(belief.objective(), belief.objective().surrogate.member(m)));
  }
  for (const Point& arm : arms) add_arm(arm);
}

std::unique_ptr<Acquisition> make_noisy_improvement(const BatchRequest& request, int draws) {
  return std::make_unique<NoisyImprovement>(request.belief, request.started(), request.count, draws,
                                            request.random.child("draws"));
}

void NoisyImprovement::add_arm(const Point& point) {
  std::vector<double> normals(draws_per_member_);
  std::vector<std::vector<double>> values(belief_.size());
  int first_draw = 0;
  for (MemberDraws& member : members_) {
    for (int c = 0; c < belief_.size(); ++c) {
      for (int draw = 0; draw < draws_per_member_; ++draw) {
        normals[draw] = normal_quantile(uniforms_[first_draw + draw].at(next_dimension_ + c));
      }
      values[c] = member.criteria[c]->add_arm(point, normals);
    }
    for (int draw = 0; draw < draws_per_member_; ++draw) {
      const auto oriented = [&](int c) { return belief_.criteria[c].orient(values[c][draw]); };
      const double objective = oriented(kObjective);
      if (belief_.is_feasible(oriented) && (!member.found[draw] || objective > member.incumbents[draw])) {
        member.incumbents[draw] = objective;
        member.found[draw] = true;
      }
    }
    first_draw += draws_per_member_;
  }
  next_dimension_ += belief_.size();
}

std::unique_ptr<Acquisition::Evaluator> NoisyImprovement::evaluator() const {
  return MTBO_WIDE(average_improvement)(belief_, members_);
}

void NoisyImprovement::watch(const std::vector<Point>& points) {
  parallel_for(static_cast<int>(members_.size()) * belief_.size(),
               [&](int i) { members_[i / belief_.size()].criteria[i % belief_.size()]->watch(points); });
}

}  // namespace mtbo
