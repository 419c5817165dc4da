#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"
#include "engine/problem/design.h"

namespace mtbo {
namespace {

// This method tests quasi-random arms, and recommends by a model like every other method.
class Sobol final : public Learner {
 public:
  Sobol(const MethodContext& context, const Recipe& recipe)
      : Learner(context, recipe), design_random_(context.random.child("design")) {}

  std::vector<Point> ask(const Request& request) override {
    if (request.source == Source::kOffline) return {};
    std::vector<Point> arms =
        space_filling_design(evidence().problem(), num_used_ + request.count, design_random_);
    arms.erase(arms.begin(), arms.begin() + num_used_);
    num_used_ += request.count;
    return arms;
  }

 private:
  RandomStream design_random_;
  int num_used_ = 0;
};

}  // namespace

MethodFactory configure_sobol(OptionReader& reader) {
  const Recipe recipe{.modeler = separate_modeler(read_model_options(reader, kOnlineOnlyModel)),
                      .rule = read_rule(reader)};
  return [recipe](const MethodContext& context) { return std::make_unique<Sobol>(context, recipe); };
}

}  // namespace mtbo
