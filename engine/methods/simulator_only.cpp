#include "engine/methods/method_table.h"
#include "engine/methods/simulator_learner.h"

namespace mtbo {
namespace {

// This method searches as if the simulator were the truth, and tests its best arms online. An online-only
// model then recommends among them.
class SimulatorOnly final : public Learner {
 public:
  SimulatorOnly(const MethodContext& context, const Recipe& recipe)
      : Learner(context, recipe), simulated_(context, recipe) {}

  void tell(const std::vector<Observation>& observations) override {
    Learner::tell(observations);
    for (const Observation& observation : observations) {
      if (observation.source == Source::kOffline) simulated_.tell_simulated(observation);
    }
    if (std::ranges::any_of(evidence().problem().constraints, &Constraint::relative) &&
        !evidence().tested().points.empty())
      simulated_.resolve_bounds(belief());
  }

  std::vector<Point> ask(const Request& request) override {
    if (request.source == Source::kOnline) return simulated_.best_untested(evidence(), request.count);
    return simulated_.num_simulated() == 0 ? Learner::ask(request) : simulated_.ask(request);
  }

 private:
  SimulatorLearner simulated_;
};

}  // namespace

MethodFactory configure_simulator_only(OptionReader& reader) {
  return [recipe = read_recipe(reader, kOnlineOnlyModel)](const MethodContext& context) {
    return std::make_unique<SimulatorOnly>(context, recipe);
  };
}

}  // namespace mtbo
