#include "experiments/embedding/model.h"

#include <fmt/format.h>

#include "engine/decision/recommendation.h"
#include "engine/model/modeler.h"
#include "experiments/advisor/screening.h"
#include "experiments/advisor/states.h"
#include "experiments/base/map_reader.h"
#include "experiments/base/text.h"
#include "experiments/bench/arm_check.h"
#include "experiments/data/user_evidence.h"
#include "mtbo/errors.h"

namespace mtbo::embedding {

struct FittedModel::State {
  Evidence evidence;
  std::vector<FitResult> fits{};
  Belief belief{};

  [[nodiscard]] std::vector<Point> encoded(Rows arms) const {
    check_arms(box_of(evidence.problem()), arms, static_cast<int>(arms.size()));
    for (Point& arm : arms) arm = evidence.domain().encode(arm);
    return arms;
  }

  [[nodiscard]] const Surrogate& surrogate_of(const std::string& metric) const {
    const Texts metrics = evidence.problem().metrics();
    const auto found = std::ranges::find(metrics, metric);
    if (found == metrics.end())
      throw InputError(fmt::format("unknown metric {}; {}", excerpt(metric), suggestion(metric, metrics)));
    return fits[found - metrics.begin()].surrogate;
  }

  [[nodiscard]] int task_of(const Surrogate& surrogate, const std::string& source) const {
    if (const auto task = surrogate.data().task_of(SourceId(source_named(evidence.problem(), source))))
      return *task;
    throw InputError(fmt::format("the model has no result of the source {}", excerpt(source)));
  }
};

FittedModel::FittedModel(const Experiment& experiment, const std::string& options, int seed,
                         const Control& control) {
  MapReader reader(parse_yaml(options, "the options", false), "the model's options");
  Modeler modeler = separate_modeler(read_model_options(reader, kAdaptiveModel));
  static_cast<void>(reader.finish());
  const UserData& user = experiment.state().data;
  State state{evidence_of(user)};
  Texts warnings;
  const std::vector<MetricEvidence> metrics =
      screen_metrics(user, state.evidence, user.problem().metrics(), advice_stream(seed), warnings);
  require_online_results(user, metrics);
  std::ranges::for_each(warnings, control.on_warning);
  state.fits = modeler(metrics, static_cast<int>(metrics.size()), advice_stream(seed));
  state.belief = belief_of(user.problem(), metrics, surrogates_of(state.fits));
  state_ = std::make_shared<const State>(std::move(state));
}

const Problem& FittedModel::problem() const { return state_->evidence.problem(); }

Rows FittedModel::predict(const Rows& arms, const std::string& metric, const std::string& source) const {
  const Surrogate& surrogate = state_->surrogate_of(metric);
  const int task = state_->task_of(surrogate, source);
  Rows rows;
  for (const Point& point : state_->encoded(arms)) {
    const auto [mean, sd] =
        surrogate.mixture_of([&](const Posterior& member) { return member.predict(point, task); });
    rows.push_back({mean, sd});
  }
  return rows;
}

Rows FittedModel::covariance(const Rows& arms, const std::string& metric, const Texts& sources) const {
  constexpr std::size_t kMostArms = 5000;
  const Surrogate& surrogate = state_->surrogate_of(metric);
  const std::vector<Point> points = state_->encoded(arms);
  if (sources.size() != points.size()) throw InputError("give one source, or one for each arm");
  if (points.size() > kMostArms)
    throw InputError(fmt::format("a covariance takes at most {} arms", kMostArms));
  std::vector<int> tasks;
  tasks.reserve(sources.size());
  for (const std::string& source : sources) tasks.push_back(state_->task_of(surrogate, source));
  return surrogate.joint(points, tasks).covariance;
}

std::vector<double> FittedModel::feasibility(const Rows& arms) const {
  return feasibilities(state_->belief, state_->encoded(arms));
}

std::optional<std::string> FittedModel::recommend() const {
  return recommend_tested(state_->evidence, state_->belief, {}, {});
}

double FittedModel::correlation() const { return state_->fits[kObjective].correlation; }

}  // namespace mtbo::embedding
