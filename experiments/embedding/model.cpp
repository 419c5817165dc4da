#include "experiments/embedding/model.h"

#include <fmt/format.h>

#include "engine/decision/front.h"
#include "engine/model/modeler.h"
#include "engine/model/own_effects.h"
#include "engine/problem/design.h"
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
  std::vector<MetricEvidence> metrics{};
  /// The surrogates include the own effects of the tested arms.
  std::vector<FitResult> fits{};
  std::vector<Surrogate> smooth{};
  Belief belief{};

  [[nodiscard]] std::vector<Point> encoded(Rows arms) const {
    check_arms(box_of(evidence.problem()), arms, static_cast<int>(arms.size()));
    for (Point& arm : arms) arm = evidence.domain().encode(arm);
    return arms;
  }

  [[nodiscard]] std::ptrdiff_t index_of(const std::string& metric) const {
    const Texts names = evidence.problem().metrics();
    const auto found = std::ranges::find(names, metric);
    if (found == names.end())
      throw InputError(fmt::format("unknown metric {}; {}", excerpt(metric), suggestion(metric, names)));
    return found - names.begin();
  }

  [[nodiscard]] MetricScale scale_of(const std::string& metric, const std::string& source) const {
    return metrics[index_of(metric)].scale(SourceId(source_named(evidence.problem(), source)));
  }

  [[nodiscard]] int task_of(const Surrogate& surrogate, const std::string& source) const {
    if (const auto task = surrogate.data().task_of(SourceId(source_named(evidence.problem(), source))))
      return *task;
    throw InputError(fmt::format("the model has no result of the source {}", excerpt(source)));
  }
};

FittedModel::FittedModel(const Experiment& experiment, const std::string& options, int seed,
                         const Control& control) {
  const Node keys = parse_yaml(options, "the options", false);
  MapReader reader(keys, "the model's options");
  const bool is_auto = keys.find("model") != nullptr && lower_case(reader.node("model")->text) == "auto";
  Modeler modeler =
      is_auto ? stacked_modeler() : separate_modeler(read_model_options(reader, kAdaptiveModel));
  static_cast<void>(reader.finish());
  const UserData& user = experiment.state().data;
  State state{evidence_of(user)};
  Texts warnings;
  std::vector<MetricEvidence>& metrics = state.metrics = screen_metrics(
      user, state.evidence, is_auto ? user.metrics : user.problem().metrics(), advice_stream(seed), warnings);
  require_online_results(user, metrics);
  std::ranges::for_each(warnings, control.on_warning);
  state.fits =
      modeler(metrics, static_cast<int>(user.problem().metrics().size()), advice_stream(seed), Effort::kFull);
  // Further metrics served only as features.
  metrics.erase(metrics.begin() + std::ssize(state.fits), metrics.end());
  const std::vector<Surrogate>& smooth = state.smooth = surrogates_of(state.fits);
  for (std::size_t m = 0; m < metrics.size(); ++m)
    state.fits[m].surrogate = with_own_effects(smooth[m], metrics[m], user.problem());
  state.belief = belief_of(user.problem(), metrics, surrogates_of(state.fits));
  judge_bounds_cautiously(metrics, smooth, state.belief);
  state_ = std::make_shared<const State>(std::move(state));
}

const Problem& FittedModel::problem() const { return state_->evidence.problem(); }

Rows FittedModel::predict(const Rows& arms, const std::string& metric, const std::string& source) const {
  const Surrogate& surrogate = state_->fits[state_->index_of(metric)].surrogate;
  const int task = state_->task_of(surrogate, source);
  const MetricScale scale = state_->scale_of(metric, source);
  Rows rows;
  for (const Point& point : state_->encoded(arms)) {
    const auto [mean, sd] = scale.undo(
        surrogate.mixture_of([&](const Posterior& member) { return member.predict(point, task); }));
    rows.push_back({mean, sd});
  }
  return rows;
}

Rows FittedModel::covariance(const Rows& arms, const std::string& metric, const Texts& sources) const {
  constexpr std::size_t kMostArms = 5000;
  const Surrogate& surrogate = state_->fits[state_->index_of(metric)].surrogate;
  const std::vector<Point> points = state_->encoded(arms);
  if (sources.size() != points.size()) throw InputError("give one source, or one for each arm");
  if (points.size() > kMostArms)
    throw InputError(fmt::format("a covariance takes at most {} arms", kMostArms));
  std::vector<int> tasks;
  tasks.reserve(sources.size());
  for (const std::string& source : sources) tasks.push_back(state_->task_of(surrogate, source));
  JointPosterior joint = surrogate.joint(points, tasks);
  std::vector<double> slopes(points.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    slopes[i] = state_->scale_of(metric, sources[i]).slope(joint.mean[i]);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < points.size(); ++j) joint.covariance[i][j] *= slopes[i] * slopes[j];
  }
  return joint.covariance;
}

std::vector<double> FittedModel::feasibility(const Rows& arms) const {
  return feasibilities(state_->belief, state_->encoded(arms));
}

std::optional<std::string> FittedModel::recommend() const {
  return recommend_tested(state_->evidence, state_->belief, {});
}

Texts FittedModel::shortlist(int size) const {
  return recommend_shortlist(state_->evidence, state_->belief, {}, size);
}

double FittedModel::correlation() const {
  if (const double fitted = state_->fits[kObjective].correlation; !std::isnan(fitted)) return fitted;
  return state_->smooth[kObjective].predicted_correlation(
      state_->encoded(space_filling_design(problem(), 128, RandomStream(0))));
}

std::vector<double> FittedModel::lengthscales(const std::string& metric) const {
  const std::vector<double> by_coordinate = state_->smooth[state_->index_of(metric)].lengthscales();
  const Space space(problem());
  std::vector<double> by_parameter(problem().dimensions(), kNaN);
  for (std::size_t j = 0; j < by_coordinate.size(); ++j)
    by_parameter[space.owners()[j]] = std::fmin(by_parameter[space.owners()[j]], by_coordinate[j]);
  return by_parameter;
}

}  // namespace mtbo::embedding
