#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"
#include "engine/problem/design.h"

namespace mtbo {
namespace {

// Its tests are blind, but its recommendation is a model's, like that of every other method.
class Sobol final : public Method {
 public:
  Sobol(const MethodContext& context, const ModelOptions& model, Rule rule)
      : random_(context.random.child("design")), learner_(context, model, {}), rule_(rule) {}

  void tell(const std::vector<Observation>& observations) override { learner_.tell(observations); }

  std::vector<Point> ask(const Request& request) override {
    if (request.source == Source::kOffline) return {};
    const Problem& problem = learner_.history().problem();
    std::vector<Point> arms = space_filling_design(problem, num_used_ + request.count, random_);
    arms.erase(arms.begin(), arms.begin() + num_used_);
    num_used_ += request.count;
    return arms;
  }

  Recommendation recommend() override { return learner_.recommend(rule_); }

 private:
  RandomStream random_;
  Learner learner_;
  Rule rule_;
  int num_used_ = 0;
};

}  // namespace

MethodFactory configure_sobol(OptionReader& reader) {
  const ModelOptions model = read_model_options(reader, kOnlineOnlyModel);
  const Rule rule = read_rule(reader);
  return [=](const MethodContext& context) { return std::make_unique<Sobol>(context, model, rule); };
}

}  // namespace mtbo
