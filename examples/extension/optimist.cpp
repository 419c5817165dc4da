#include "optimist.h"

#include <mtbo/multi_task_model.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

namespace {

class Optimist final : public mtbo::Method {
 public:
  Optimist(const mtbo::MethodContext& context, double optimism)
      : problem_(context.problem), random_(context.random), optimism_(optimism) {}

  void tell(const std::vector<mtbo::Observation>& observations) override {
    seen_.insert(seen_.end(), observations.begin(), observations.end());
  }

  std::vector<mtbo::Point> ask(const mtbo::Request& request) override {
    const mtbo::MultiTaskModel model = fit();
    std::vector<std::pair<double, mtbo::Point>> ranked(100 * request.count);
    for (auto& [bound, arm] : ranked) {
      arm = random_arm();
      const mtbo::Prediction prediction = model.predict({arm})[0];
      bound = problem_.objective.sign() * prediction.mean + optimism_ * prediction.sd;
    }
    std::ranges::sort(ranked, std::greater());
    std::vector<mtbo::Point> arms(request.count);
    for (int i = 0; i < request.count; ++i) arms[i] = ranked[i].second;
    return arms;
  }

  mtbo::Recommendation recommend() override {
    const mtbo::MultiTaskModel model = fit();
    mtbo::Recommendation recommendation{.arm_name = {}, .diagnostics = {{"rho", model.correlation()}}};
    double best = -std::numeric_limits<double>::infinity();
    for (const mtbo::Observation& observation : seen_) {
      if (observation.source != mtbo::Source::kOnline) continue;
      const double value = problem_.objective.sign() * model.predict({observation.parameters})[0].mean;
      if (value > best) {
        best = value;
        recommendation.arm_name = observation.arm_name;
      }
    }
    return recommendation;
  }

 private:
  [[nodiscard]] mtbo::MultiTaskModel fit() const {
    return {problem_, seen_, problem_.objective.metric, random_.child("fit")};
  }

  mtbo::Point random_arm() {
    mtbo::Point unit(problem_.dimensions());
    for (double& coordinate : unit) coordinate = random_.uniform();
    return problem_.from_unit(unit);
  }

  mtbo::Problem problem_;
  mtbo::RandomStream random_;
  double optimism_;
  std::vector<mtbo::Observation> seen_;
};

}  // namespace

mtbo::MethodFactory configure_optimist(mtbo::OptionReader& reader) {
  const double optimism = reader.number("optimism", 1, {0, 10});
  return [optimism](const mtbo::MethodContext& context) {
    return std::make_unique<Optimist>(context, optimism);
  };
}
