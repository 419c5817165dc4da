#include "engine/acquisition/noisy_improvement.h"

#include <algorithm>

#include "engine/numerics/normal_tails.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/sampling.h"

namespace mtbo {
namespace {

double fallback_incumbent(const Criterion& objective, const GaussianProcess& process) {
  double lowest = kInfinity;
  for (const Row& row : process.data().rows) {
    const Prediction prediction = process.predict(row.point);
    lowest = std::min(lowest, objective.orient(prediction.mean) - 6 * prediction.sd);
  }
  return lowest;
}

}  // namespace

NoisyImprovement::NoisyImprovement(const Belief& belief, const std::vector<Point>& arms, int max_added,
                                   int num_draws, RandomStream random)
    : belief_(belief), members_(belief.num_members()) {
  constexpr int kWidestPack = 8;  // So that the number of draws is the same on every processor.
  const int count = belief.num_members();
  draws_per_member_ = (num_draws + count * kWidestPack - 1) / (count * kWidestPack) * kWidestPack;
  const int max_arms = static_cast<int>(arms.size()) + max_added;
  uniforms_ = sobol_points(count * draws_per_member_, max_arms * belief.size(), random);
  for (int m = 0; m < count; ++m) {
    Member& member = members_[m];
    for (const Criterion& criterion : belief.criteria) {
      member.criteria.emplace_back(criterion.surrogate.member(m), draws_per_member_, max_arms);
    }
    member.incumbents = member.found = PackVector(draws_per_member_);
    const double fallback = fallback_incumbent(belief.criteria[0], belief.criteria[0].surrogate.member(m));
    for (int draw = 0; draw < draws_per_member_; ++draw) member.incumbents[draw] = fallback;
  }
  for (const Point& arm : arms) add_arm(arm);
}

void NoisyImprovement::add_arm(const Point& point) {
  PackVector normals(draws_per_member_);
  std::vector<PackVector> values(belief_.size());
  int first_draw = 0;
  for (Member& member : members_) {
    for (int c = 0; c < belief_.size(); ++c) {
      for (int draw = 0; draw < draws_per_member_; ++draw) {
        normals[draw] = normal_quantile(uniforms_[first_draw + draw].at(next_dimension_ + c));
      }
      values[c] = member.criteria[c].add_arm(point, normals);
    }
    for (int draw = 0; draw < draws_per_member_; ++draw) {
      bool feasible = true;
      for (int c = 1; c < belief_.size(); ++c)
        feasible = feasible && belief_.criteria[c].orient(values[c][draw]) >= 0;
      const double objective = belief_.criteria[0].orient(values[0][draw]);
      if (feasible && (member.found[draw] == 0 || objective > member.incumbents[draw])) {
        member.incumbents[draw] = objective;
        member.found[draw] = 1;
      }
    }
    first_draw += draws_per_member_;
  }
  next_dimension_ += belief_.size();
}

NoisyImprovement::Workspace NoisyImprovement::make_workspace() const {
  const PackVector by_draw(static_cast<int>(uniforms_.size()));
  Workspace workspace{{}, by_draw, by_draw};
  for (const Member& member : members_) {
    workspace.evaluations.emplace_back();
    for (const ConditionedDraws& draws : member.criteria)
      workspace.evaluations.back().push_back(draws.make_evaluation());
  }
  return workspace;
}

// Each draw's term is kept as a factor and an exponent, so the sum needs only one logarithm.
template <bool kDifferentiate>
double NoisyImprovement::combine(Workspace& workspace) const {
  const int packs = packs_for(draws_per_member_);
  const int count = static_cast<int>(members_.size());
  Pack peaks = broadcast(-kInfinity);
  for (int m = 0; m < count; ++m) {
    for (int c = 0; c < belief_.size(); ++c) {
      ConditionedDraws::Evaluation& law = workspace.evaluations[m][c];
      const Criterion& criterion = belief_.criteria[c];
      const double inverse_sd = 1 / law.sd;
      for (int p = 0; p < packs; ++p) {
        const Pack level = c == 0 ? members_[m].incumbents.pack(p) : Pack{};
        const Pack z = (criterion.sign * (law.means.pack(p) - criterion.bound) - level) * inverse_sd;
        const NormalTail tail = normal_tail(z);
        Pack& term = workspace.terms.pack(m * packs + p);
        Pack& exponent = workspace.exponents.pack(m * packs + p);
        term = c == 0 ? law.sd * tail.improvement : term * tail.cdf;
        exponent = c == 0 ? tail.exponent : exponent + tail.exponent;
        if (c == belief_.size() - 1) peaks = pack_max(peaks, exponent);
        if constexpr (kDifferentiate) {
          // For now, the derivatives of the logarithm of this draw's term.
          const Pack inverse = inverse_sd / (c == 0 ? tail.improvement : tail.cdf);
          law.by_means.pack(p) = criterion.sign * (c == 0 ? tail.cdf : tail.density) * inverse;
          law.means.pack(p) = (c == 0 ? tail.density : -z * tail.density) * inverse;
        }
      }
    }
  }
  double peak = peaks[0];
  for (int lane = 1; lane < kLanes; ++lane) peak = std::max(peak, peaks[lane]);
  Pack sums{};
  for (int p = 0; p < count * packs; ++p) {
    workspace.terms.pack(p) *= pack_exp(workspace.exponents.pack(p) - peak);
    sums += workspace.terms.pack(p);
  }
  const double total = lane_sum(sums);
  for (int m = 0; kDifferentiate && m < count; ++m) {
    for (ConditionedDraws::Evaluation& law : workspace.evaluations[m]) {
      Pack by_sd{};
      for (int p = 0; p < packs; ++p) {
        const Pack share = workspace.terms.pack(m * packs + p) * (1 / total);
        law.by_means.pack(p) *= share;
        by_sd += share * law.means.pack(p);
      }
      law.by_sd = lane_sum(by_sd);
    }
  }
  return peak + std::log(total / (count * draws_per_member_));
}

double NoisyImprovement::log_value(std::span<const double> point, std::span<double> gradient,
                                   Workspace& workspace) const {
  for (std::size_t m = 0; m < members_.size(); ++m) {
    for (int c = 0; c < belief_.size(); ++c)
      members_[m].criteria[c].evaluate(point, workspace.evaluations[m][c]);
  }
  if (gradient.empty()) return combine<false>(workspace);
  const double value = combine<true>(workspace);
  std::ranges::fill(gradient, 0.0);
  for (std::size_t m = 0; m < members_.size(); ++m) {
    for (int c = 0; c < belief_.size(); ++c) {
      members_[m].criteria[c].add_gradient(point, workspace.evaluations[m][c], gradient);
    }
  }
  return value;
}

void NoisyImprovement::watch(const std::vector<Point>& points) {
  parallel_for(static_cast<int>(members_.size()) * belief_.size(),
               [&](int i) { members_[i / belief_.size()].criteria[i % belief_.size()].watch(points); });
}

double NoisyImprovement::log_value_of_watched(int index, Workspace& workspace) const {
  for (std::size_t m = 0; m < members_.size(); ++m) {
    for (int c = 0; c < belief_.size(); ++c) {
      workspace.evaluations[m][c].means = members_[m].criteria[c].watched_means(index);
      workspace.evaluations[m][c].sd = members_[m].criteria[c].watched_sd(index);
    }
  }
  return combine<false>(workspace);
}

}  // namespace mtbo
