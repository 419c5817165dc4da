#include "engine/acquisition/improvement_average.h"

#include <algorithm>

#include "engine/acquisition/simd/front_factors.h"

namespace mtbo {
MTBO_BEGIN_WIDE
namespace {

// One criterion's factor in a draw's term is value * exp(exponent). The derivatives are those of `value` in
// the oriented mean and in the sd, both multiplied by the sd.
struct Factor {
  Pack exponent;
  Pack value;
  Pack by_mean;
  Pack by_sd;
};

// The objective's factor is its expected improvement, in sds.
inline Factor improvement_factor(Pack z) {
  const NormalTail tail = normal_tail(z);
  return {tail.exponent, tail.improvement, tail.cdf, tail.density};
}

// A constrained metric's factor is its probability of lying from 0 to `width`, both in sds.
inline Factor feasibility_factor(Pack z, double width) {
  if (width == kInfinity) {
    const NormalTail tail = normal_tail(z);
    return {tail.exponent, tail.cdf, tail.density, -z * tail.density};
  }
  // The band is mirrored so that the mean is nearer to its lower side, where the tails are accurate.
  width = std::max(width, 1e-6);
  const Pack nearer = z > 0.5 * width ? width - z : z;
  const NormalTail inside = normal_tail(nearer);
  const NormalTail past = normal_tail(nearer - width);
  const Pack ratio = pack_exp(past.exponent - inside.exponent);
  const Pack slope = inside.density - ratio * past.density;
  return {inside.exponent, inside.cdf - ratio * past.cdf, z > 0.5 * width ? -slope : slope,
          -nearer * slope - width * ratio * past.density};
}

class Averager final : public Acquisition::Evaluator {
 public:
  Averager(const Belief& belief, const std::vector<MemberDraws>& members)
      : belief_(belief),
        members_(members),
        draws_per_member_(static_cast<int>(members[0].incumbents.size())),
        exponents_(static_cast<int>(members.size()) * draws_per_member_),
        terms_(exponents_) {
    for (const MemberDraws& member : members_) {
      for (const auto& criterion : member.criteria) {
        draws_.push_back(criterion.get());
        conditionals_.push_back(criterion->make_conditional());
      }
    }
  }

  double value(Values point, std::span<double> gradient) override {
    for (std::size_t i = 0; i < conditionals_.size(); ++i) draws_[i]->evaluate(point, *conditionals_[i]);
    if (gradient.empty()) return combine<false>();
    const double result = combine<true>();
    std::ranges::fill(gradient, 0.0);
    for (std::size_t i = 0; i < conditionals_.size(); ++i)
      draws_[i]->add_gradient(point, *conditionals_[i], gradient);
    return result;
  }

  double value_of_watched(int index) override {
    for (std::size_t i = 0; i < conditionals_.size(); ++i)
      draws_[i]->evaluate_watched(index, *conditionals_[i]);
    return combine<false>();
  }

 private:
  /// Returns the acquisition value from the conditional means and sds. If `kDifferentiate` is true, it also
  /// writes the value's derivatives in them.
  template <bool kDifferentiate>
  double combine();
  /// Starts a member's terms with the improvement of several objectives.
  template <bool kDifferentiate>
  void start_with_front(int member);
  [[nodiscard]] NormalOutcome outcome_of(int member, int pack) const;

  const Belief& belief_;
  const std::vector<MemberDraws>& members_;
  int draws_per_member_;
  /// The criteria from this index on each have a factor of their own.
  int first_single_ = belief_.num_objectives > 1 ? belief_.num_objectives : 0;
  /// The draws and the conditionals are stored by member and then by criterion.
  std::vector<const ConditionedDraws*> draws_;
  std::vector<std::unique_ptr<ConditionedDraws::Conditional>> conditionals_;
  PackVector exponents_;
  PackVector terms_;
};

NormalOutcome Averager::outcome_of(int member, int pack) const {
  NormalOutcome outcome{.index = pack, .num_packs = packs_for(draws_per_member_)};
  for (int k = 0; k < belief_.num_objectives; ++k) {
    const ConditionedDraws::Conditional& conditional = *conditionals_[member * belief_.size() + k];
    const Criterion& objective = belief_.criteria[k];
    outcome.means[k] = objective.sign * (load_pack(conditional.means, pack) - objective.origin);
    outcome.sds[k] = conditional.sd;
  }
  return outcome;
}

template <bool kDifferentiate>
void Averager::start_with_front(int member) {
  const FrontDraws& front = members_[member].front;
  const int packs = packs_for(draws_per_member_);
  for (int p = 0; p < packs; ++p) {
    const FrontFactor factor = front.weights.empty()
                                   ? hypervolume_factor<kDifferentiate>(front, outcome_of(member, p))
                                   : scalarized_factor<kDifferentiate>(front, outcome_of(member, p));
    terms_.pack(member * packs + p) = factor.value;
    exponents_.pack(member * packs + p) = factor.exponent;
    for (int k = 0; kDifferentiate && k < belief_.num_objectives; ++k) {
      ConditionedDraws::Conditional& conditional = *conditionals_[member * belief_.size() + k];
      store_pack(conditional.by_means, p, belief_.criteria[k].sign * factor.by_mean[k] / factor.value);
      store_pack(conditional.means, p, factor.by_sd[k] / factor.value);
    }
  }
}

// Each draw's term is kept as a factor and an exponent, so the sum needs only one logarithm.
template <bool kDifferentiate>
double Averager::combine() {
  const int packs = packs_for(draws_per_member_);
  const int count = static_cast<int>(members_.size());
  Pack peaks = broadcast(-kInfinity);
  for (int m = 0; m < count; ++m) {
    if (first_single_ > 0) start_with_front<kDifferentiate>(m);
    for (int c = first_single_; c < belief_.size(); ++c) {
      ConditionedDraws::Conditional& conditional = *conditionals_[m * belief_.size() + c];
      const Criterion& criterion = belief_.criteria[c];
      const double inverse_sd = 1 / conditional.sd;
      for (int p = 0; p < packs; ++p) {
        const Pack level = c == kObjective ? load_pack(members_[m].incumbents, p) : Pack{};
        const Pack z =
            (criterion.sign * (load_pack(conditional.means, p) - criterion.origin) - level) * inverse_sd;
        const Factor factor =
            c == kObjective ? improvement_factor(z) : feasibility_factor(z, criterion.width * inverse_sd);
        Pack& term = terms_.pack(m * packs + p);
        Pack& exponent = exponents_.pack(m * packs + p);
        term = c == kObjective ? conditional.sd * factor.value : term * factor.value;
        exponent = c == kObjective ? factor.exponent : exponent + factor.exponent;
        if constexpr (kDifferentiate) {
          // These derivatives of the logarithm of this draw's term are weighted below, by its share of the
          // sum.
          const Pack inverse = inverse_sd / factor.value;
          store_pack(conditional.by_means, p, criterion.sign * factor.by_mean * inverse);
          store_pack(conditional.means, p, factor.by_sd * inverse);
        }
      }
    }
  }
  for (int p = 0; p < count * packs; ++p) peaks = pack_max(peaks, exponents_.pack(p));
  const double peak = lane_max(peaks);
  Pack sums{};
  for (int p = 0; p < count * packs; ++p) {
    terms_.pack(p) *= pack_exp(exponents_.pack(p) - peak);
    sums += terms_.pack(p);
  }
  const double total = lane_sum(sums);
  for (int m = 0; kDifferentiate && m < count; ++m) {
    for (int c = 0; c < belief_.size(); ++c) {
      ConditionedDraws::Conditional& conditional = *conditionals_[m * belief_.size() + c];
      Pack by_sd{};
      for (int p = 0; p < packs; ++p) {
        const Pack share = terms_.pack(m * packs + p) * (1 / total);
        store_pack(conditional.by_means, p, load_pack(conditional.by_means, p) * share);
        by_sd += share * load_pack(conditional.means, p);
      }
      conditional.by_sd = lane_sum(by_sd);
    }
  }
  return peak + std::log(total / (count * draws_per_member_));
}

}  // namespace

std::unique_ptr<Acquisition::Evaluator> average_improvement(const Belief& belief,
                                                            const std::vector<MemberDraws>& members) {
  return std::make_unique<Averager>(belief, members);
}

MTBO_END_WIDE
}  // namespace mtbo
