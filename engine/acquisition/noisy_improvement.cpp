#include "engine/acquisition/noisy_improvement.h"

#include <algorithm>

#include "engine/numerics/parallel.h"
#include "engine/numerics/sampling.h"
#include "engine/numerics/simd/normal_tails.h"

namespace mtbo {
namespace {

double fallback_incumbent(const Criterion& objective, const Posterior& posterior) {
  double lowest = kInfinity;
  for (const Row& row : posterior.data().rows) {
    const Prediction prediction = posterior.predict(row.point);
    lowest = std::min(lowest, objective.orient(prediction.mean) - 6 * prediction.sd);
  }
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
    Member& member = members_[m];
    for (const Criterion& criterion : belief.criteria) {
      member.criteria.push_back(criterion.surrogate.member(m).draws(draws_per_member_, max_arms));
    }
    member.found.resize(draws_per_member_);
    member.incumbents.assign(draws_per_member_,
                             fallback_incumbent(belief.criteria[0], belief.criteria[0].surrogate.member(m)));
  }
  for (const Point& arm : arms) add_arm(arm);
}

void NoisyImprovement::add_arm(const Point& point) {
  std::vector<double> normals(draws_per_member_);
  std::vector<std::vector<double>> values(belief_.size());
  int first_draw = 0;
  for (Member& member : members_) {
    for (int c = 0; c < belief_.size(); ++c) {
      for (int draw = 0; draw < draws_per_member_; ++draw) {
        normals[draw] = normal_quantile(uniforms_[first_draw + draw].at(next_dimension_ + c));
      }
      values[c] = member.criteria[c]->add_arm(point, normals);
    }
    for (int draw = 0; draw < draws_per_member_; ++draw) {
      bool feasible = true;
      for (int c = 1; c < belief_.size(); ++c)
        feasible = feasible && belief_.criteria[c].orient(values[c][draw]) >= 0;
      const double objective = belief_.criteria[0].orient(values[0][draw]);
      if (feasible && (!member.found[draw] || objective > member.incumbents[draw])) {
        member.incumbents[draw] = objective;
        member.found[draw] = true;
      }
    }
    first_draw += draws_per_member_;
  }
  next_dimension_ += belief_.size();
}

class NoisyImprovement::Averager final : public Evaluator {
 public:
  explicit Averager(const NoisyImprovement& owner)
      : belief_(owner.belief_),
        members_(owner.members_),
        draws_per_member_(owner.draws_per_member_),
        exponents_(static_cast<int>(owner.uniforms_.size())),
        terms_(exponents_) {
    for (const Member& member : members_) {
      for (const auto& criterion : member.criteria) {
        draws_.push_back(criterion.get());
        laws_.push_back(criterion->make_law());
      }
    }
  }

  double value(Values point, std::span<double> gradient) override {
    for (std::size_t i = 0; i < laws_.size(); ++i) draws_[i]->evaluate(point, *laws_[i]);
    if (gradient.empty()) return combine<false>();
    const double result = combine<true>();
    std::ranges::fill(gradient, 0.0);
    for (std::size_t i = 0; i < laws_.size(); ++i) draws_[i]->add_gradient(point, *laws_[i], gradient);
    return result;
  }

  double value_of_watched(int index) override {
    for (std::size_t i = 0; i < laws_.size(); ++i) draws_[i]->evaluate_watched(index, *laws_[i]);
    return combine<false>();
  }

 private:
  /// From the laws' means and sds; leaves the derivatives in them if `kDifferentiate`.
  template <bool kDifferentiate>
  double combine();

  const Belief& belief_;
  const std::vector<Member>& members_;
  int draws_per_member_;
  /// By member, then by criterion.
  std::vector<const ConditionedDraws*> draws_;
  std::vector<std::unique_ptr<ConditionedDraws::Law>> laws_;
  PackVector exponents_;
  PackVector terms_;
};

// Each draw's term is kept as a factor and an exponent, so the sum needs only one logarithm.
template <bool kDifferentiate>
double NoisyImprovement::Averager::combine() {
  const int packs = packs_for(draws_per_member_);
  const int count = static_cast<int>(members_.size());
  Pack peaks = broadcast(-kInfinity);
  for (int m = 0; m < count; ++m) {
    for (int c = 0; c < belief_.size(); ++c) {
      ConditionedDraws::Law& law = *laws_[m * belief_.size() + c];
      const Criterion& criterion = belief_.criteria[c];
      const double inverse_sd = 1 / law.sd;
      for (int p = 0; p < packs; ++p) {
        const Pack level = c == 0 ? load_pack(members_[m].incumbents, p) : Pack{};
        const Pack z = (criterion.sign * (load_pack(law.means, p) - criterion.bound) - level) * inverse_sd;
        const NormalTail tail = normal_tail(z);
        Pack& term = terms_.pack(m * packs + p);
        Pack& exponent = exponents_.pack(m * packs + p);
        term = c == 0 ? law.sd * tail.improvement : term * tail.cdf;
        exponent = c == 0 ? tail.exponent : exponent + tail.exponent;
        if (c == belief_.size() - 1) peaks = pack_max(peaks, exponent);
        if constexpr (kDifferentiate) {
          // For now, the derivatives of the logarithm of this draw's term.
          const Pack inverse = inverse_sd / (c == 0 ? tail.improvement : tail.cdf);
          store_pack(law.by_means, p, criterion.sign * (c == 0 ? tail.cdf : tail.density) * inverse);
          store_pack(law.means, p, (c == 0 ? tail.density : -z * tail.density) * inverse);
        }
      }
    }
  }
  double peak = peaks[0];
  for (int lane = 1; lane < kLanes; ++lane) peak = std::max(peak, peaks[lane]);
  Pack sums{};
  for (int p = 0; p < count * packs; ++p) {
    terms_.pack(p) *= pack_exp(exponents_.pack(p) - peak);
    sums += terms_.pack(p);
  }
  const double total = lane_sum(sums);
  for (int m = 0; kDifferentiate && m < count; ++m) {
    for (int c = 0; c < belief_.size(); ++c) {
      ConditionedDraws::Law& law = *laws_[m * belief_.size() + c];
      Pack by_sd{};
      for (int p = 0; p < packs; ++p) {
        const Pack share = terms_.pack(m * packs + p) * (1 / total);
        store_pack(law.by_means, p, load_pack(law.by_means, p) * share);
        by_sd += share * load_pack(law.means, p);
      }
      law.by_sd = lane_sum(by_sd);
    }
  }
  return peak + std::log(total / (count * draws_per_member_));
}

std::unique_ptr<Acquisition::Evaluator> NoisyImprovement::evaluator() const {
  return std::make_unique<Averager>(*this);
}

void NoisyImprovement::watch(const std::vector<Point>& points) {
  parallel_for(static_cast<int>(members_.size()) * belief_.size(),
               [&](int i) { members_[i / belief_.size()].criteria[i % belief_.size()]->watch(points); });
}

}  // namespace mtbo
