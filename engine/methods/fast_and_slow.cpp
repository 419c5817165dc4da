// This method is that of Feng et al., "Experimenting, Fast and Slow" (2025). Some arms run to the end, and
// the others change in every round. Every arm's first reading is a proxy for the target-aware model.
#include <cmath>
#include <set>

#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"

namespace mtbo {
namespace {

MethodContext with_short_tests_as_a_source(MethodContext context) {
  context.problem.simulators.push_back({"short tests", context.problem.online_cost});
  return context;
}

class FastAndSlow final : public Learner {
 public:
  FastAndSlow(const MethodContext& context, const Recipe& recipe, double long_share)
      : Learner(with_short_tests_as_a_source(context), recipe),
        rule_(recipe.rule),
        num_long_(std::max(1L, std::lround(long_share * context.budget.slots))),
        short_source_(static_cast<int>(context.problem.simulators.size())),
        all_(evidence().domain()) {}

  void tell(const std::vector<Observation>& observations) override {
    all_.add(observations);
    std::vector<Observation> sorted;
    for (const Observation& one : observations) {
      const bool has_age = one.days_running > 0;
      if (has_age && std::ssize(long_arms_) < num_long_) long_arms_.insert(one.arm_name);
      if (!has_age || long_arms_.contains(one.arm_name)) sorted.push_back(one);
      // The status quo's exact result is also that of a short test.
      if (has_age ? one.days_running > budget().days_per_round
                  : budget().days == 0 || one.source != Source::kOnline)
        continue;
      sorted.push_back({one.arm_name, Source::kOffline, 0, one.metric_name, one.mean, one.sem, one.parameters,
                        short_source_});
    }
    Learner::tell(sorted);
  }

  std::vector<Point> ask(const Request& request) override {
    std::vector<Point> arms;
    for (const RunningArm& arm : request.running) {
      if (long_arms_.contains(arm.arm_name)) arms.push_back(arm.parameters);
    }
    BatchRequest batch =
        batch_request({request.round, request.source, request.count - static_cast<int>(arms.size())});
    batch.tested = all_.tested().points;
    std::ranges::copy(propose(std::move(batch)), std::back_inserter(arms));
    return arms;
  }

  Recommendation recommend() override { return {recommend_tested(all_, belief(), rule_)}; }

 private:
  Rule rule_;
  std::ptrdiff_t num_long_;
  int short_source_;
  /// This evidence has every reading as an online result, so that any tested arm can be recommended.
  Evidence all_;
  std::set<std::string> long_arms_;
};

}  // namespace

MethodFactory configure_fast_and_slow(OptionReader& reader) {
  const Recipe recipe = read_target_aware_recipe(reader);
  const double long_share = reader.number("long_share", 0.5, {0.01, 1});
  reader.flag("uses_simulators", false);
  return [=](const MethodContext& context) {
    return std::make_unique<FastAndSlow>(context, recipe, long_share);
  };
}

}  // namespace mtbo
