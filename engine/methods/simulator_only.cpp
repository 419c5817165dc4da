#include <algorithm>
#include <set>

#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"

namespace mtbo {
namespace {

// Searches as if the simulator were the truth, tests its favourites online, and lets an
// online-only model say whether any of them is worth launching.
class SimulatorOnly final : public Method {
 public:
  SimulatorOnly(const MethodContext& context, const ModelOptions& model, const SearchOptions& search,
                Rule rule)
      : simulated_(context, model, search), confirmed_(context, model, search), rule_(rule) {}

  void tell(const std::vector<Observation>& observations) override {
    confirmed_.tell(observations);
    std::vector<Observation> offline;
    for (const Observation& observation : observations) {
      if (observation.source == Source::kOnline) {
        std::erase(untested_, observation.parameters);
        tested_.insert(observation.parameters);
        continue;
      }
      offline.push_back(observation);
      offline.back().source = Source::kOnline;
      if (std::ranges::count(seen_, observation.parameters) == 0) {
        seen_.push_back(observation.parameters);
        if (!tested_.contains(observation.parameters)) untested_.push_back(observation.parameters);
      }
    }
    if (!offline.empty()) simulated_.tell(offline);
    const Problem& problem = confirmed_.history().problem();
    if (std::ranges::any_of(problem.constraints, &Constraint::relative) &&
        !confirmed_.history().tested(Source::kOnline).names.empty())
      simulated_.resolve_bounds(confirmed_.belief());
  }

  std::vector<Point> ask(const Request& request) override {
    if (request.source == Source::kOffline) return (seen_.empty() ? confirmed_ : simulated_).search(request);
    std::vector<Point> points;
    points.reserve(untested_.size());
    for (const Point& arm : untested_) points.push_back(simulated_.history().space().encode(arm));
    std::vector<Point> arms;
    if (points.empty()) return arms;
    const int count = std::min(request.count, static_cast<int>(points.size()));
    for (const int index : select_by_merit(simulated_.belief(), points, count))
      arms.push_back(untested_[index]);
    return arms;
  }

  Recommendation recommend() override { return confirmed_.recommend(rule_); }

 private:
  Learner simulated_;
  Learner confirmed_;
  Rule rule_;
  std::vector<Point> seen_;
  std::vector<Point> untested_;
  std::set<Point> tested_;
};

}  // namespace

MethodFactory configure_simulator_only(OptionReader& reader) {
  const ModelOptions model = read_model_options(reader, kOnlineOnlyModel);
  const SearchOptions search = read_search_options(reader, {});
  const Rule rule = read_rule(reader);
  return [=](const MethodContext& context) {
    return std::make_unique<SimulatorOnly>(context, model, search, rule);
  };
}

}  // namespace mtbo
