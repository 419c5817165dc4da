#include "engine/acquisition/noisy_improvement.h"

#include <algorithm>

#include "engine/acquisition/acquisition_table.h"
#include "engine/decision/front.h"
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
                                   int num_draws, RandomStream random, FrontValue front_value)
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
    member.incumbents.assign(
        draws_per_member_,
        belief.num_objectives > 1
            ? 0
            : fallback_incumbent(belief.objective(), belief.objective().surrogate.member(m)));
    member.front.num_objectives = belief.num_objectives;
  }
  if (belief.num_objectives > 1 && front_value == FrontValue::kScalarized) {
    prepare_scalarizing(arms, max_added, random);
  } else if (belief.num_objectives > 1) {
    regions_.assign(count, std::vector(draws_per_member_, OpenRegion(belief.num_objectives)));
  }
  for (const Point& arm : arms) draw_at(arm);
  lay_out_fronts();
}

// Each objective is scaled from its threshold to the best value that is predicted of an arm.
void NoisyImprovement::prepare_scalarizing(const std::vector<Point>& arms, int max_added,
                                           RandomStream random) {
  constexpr double kLeastRangeInSpreads = 0.1;
  const int objectives = belief_.num_objectives;
  Point ideal(objectives, kLeastRangeInSpreads);
  for (const Point& outcome : predicted_outcomes(belief_, arms))
    std::ranges::transform(ideal, outcome, ideal.begin(), std::ranges::max);
  for (int k = 0; k < objectives; ++k) ideal[k] *= belief_.criteria[k].surrogate.spread();
  shares_ = sobol_points(max_added + 1, objectives, random.child("weights"));
  std::ranges::transform(shares_, shares_.begin(), simplex_weights);
  std::ranges::reverse(shares_);
  for (int m = 0; m < std::ssize(members_); ++m) {
    FrontDraws& front = members_[m].front;
    front.ideal = ideal;
    const std::vector<Point> uniforms =
        sobol_points(FrontDraws::kSamples * draws_per_member_, objectives, random.child("samples").child(m));
    Point worst(objectives);
    for (int k = 0; k < objectives; ++k)
      worst[k] = fallback_incumbent(belief_.criteria[k], belief_.criteria[k].surrogate.member(m));
    outcomes_.emplace_back(draws_per_member_, std::vector<Point>(1, worst));
    front.normals.resize(uniforms.size() * objectives);
    for (int i = 0; i < std::ssize(front.normals); ++i) {
      const int row = i / draws_per_member_;
      const int sample = i % draws_per_member_ * FrontDraws::kSamples + row / objectives;
      front.normals[i] = normal_quantile(uniforms[sample][row % objectives]);
    }
  }
}

void NoisyImprovement::lay_out_fronts() {
  for (std::size_t m = 0; m < regions_.size(); ++m) members_[m].front.set_regions(regions_[m]);
  for (std::size_t m = 0; m < outcomes_.size(); ++m)
    members_[m].front.set_weights(shares_.back(), outcomes_[m]);
  if (!shares_.empty()) shares_.pop_back();
}

std::unique_ptr<Acquisition> make_noisy_improvement(const BatchRequest& request, int draws) {
  return std::make_unique<NoisyImprovement>(request.belief, request.started(), request.count, draws,
                                            request.random.child("draws"));
}

std::unique_ptr<Acquisition> make_parego(const BatchRequest& request, int draws) {
  return std::make_unique<NoisyImprovement>(request.belief, request.started(), request.count, draws,
                                            request.random.child("draws"),
                                            NoisyImprovement::FrontValue::kScalarized);
}

void NoisyImprovement::add_arm(const Point& point) {
  draw_at(point);
  lay_out_fronts();
}

void NoisyImprovement::draw_at(const Point& point) {
  Point outcome(belief_.num_objectives);
  std::vector<double> normals(draws_per_member_);
  std::vector<std::vector<double>> values(belief_.size());
  int first_draw = 0;
  for (std::size_t m = 0; m < members_.size(); ++m) {
    MemberDraws& member = members_[m];
    for (int c = 0; c < belief_.size(); ++c) {
      for (int draw = 0; draw < draws_per_member_; ++draw) {
        normals[draw] = normal_quantile(uniforms_[first_draw + draw].at(next_dimension_ + c));
      }
      values[c] = member.criteria[c]->add_arm(point, normals);
    }
    for (int draw = 0; draw < draws_per_member_; ++draw) {
      const auto oriented = [&](int c) { return belief_.criteria[c].orient(values[c][draw]); };
      if (!belief_.is_feasible(oriented)) continue;
      for (int k = 0; k < belief_.num_objectives; ++k) outcome[k] = oriented(k);
      if (!regions_.empty()) {
        regions_[m][draw].cover(outcome);
      } else if (!outcomes_.empty()) {
        outcomes_[m][draw].push_back(outcome);
      } else if (!member.found[draw] || outcome[kObjective] > member.incumbents[draw]) {
        member.incumbents[draw] = outcome[kObjective];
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
