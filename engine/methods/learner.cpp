#include "engine/methods/learner.h"

#include <algorithm>

#include "engine/choice.h"
#include "engine/numerics/parallel.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

Criterion relative_criterion(const Constraint& constraint, const Surrogate& surrogate,
                             const History& history) {
  const Arms tested = history.tested(Source::kOnline);
  const std::optional<int> status_quo = tested.find(history.problem().status_quo);
  if (!status_quo) throw InputError("a relative constraint needs an online result for the status quo");
  const Point& point = tested.points[*status_quo];
  const Prediction level = surrogate.predict(point);
  if (constraint.bound != 0 && std::abs(level.mean) <= 2 * level.sd) {
    throw InputError("the status quo's '" + constraint.metric +
                     "' cannot be told from 0, so a percent change against it means nothing; if the data are "
                     "changes already, remove `relative`");
  }
  const double ratio = 1 + std::copysign(0.01, level.mean) * constraint.bound;
  return {surrogate, constraint.sign(), ratio * level.mean, point, ratio};
}

}  // namespace

Belief make_belief(const History& history, const std::vector<Surrogate>& surrogates) {
  const Problem& problem = history.problem();
  const std::vector<std::string> metrics = problem.metrics();
  Belief belief{{{surrogates[0], problem.objective.sign(), 0}}};
  for (const Constraint& constraint : problem.constraints) {
    const Surrogate& surrogate = surrogates[std::ranges::find(metrics, constraint.metric) - metrics.begin()];
    belief.criteria.push_back(constraint.relative
                                  ? relative_criterion(constraint, surrogate, history)
                                  : Criterion{surrogate, constraint.sign(), constraint.bound});
  }
  return belief;
}

Learner::Learner(const MethodContext& context, const ModelOptions& model, const SearchOptions& search)
    : history_(context.problem),
      model_(model),
      search_(search),
      random_(context.random),
      fits_(context.problem.metrics().size()) {}

void Learner::tell(const std::vector<Observation>& observations) {
  history_.add(observations);
  belief_.reset();
}

const Belief& Learner::belief() {
  if (belief_) return *belief_;
  const std::vector<std::string> metrics = history_.problem().metrics();
  const RandomStream random = random_.child("fit").child(num_fits_++);
  std::vector<Surrogate> surrogates(metrics.size());
  parallel_for(static_cast<int>(metrics.size()), [&](int m) {
    fits_[m] = fit_surrogate(history_.dataset(metrics[m]), model_, random.child(m), fits_[m].state);
    surrogates[m] = fits_[m].surrogate;
  });
  return belief_.emplace(make_belief(history_, surrogates));
}

const FitResult& Learner::objective_fit() {
  belief();
  return fits_[0];
}

std::vector<Point> Learner::search(const Request& request, const Belief& believed) const {
  const Problem& problem = history_.problem();
  BatchRequest batch{history_.tested(Source::kOnline).points, request.count};
  for (const Source source : {Source::kOnline, Source::kOffline}) {
    if (source == Source::kOffline && request.source == Source::kOnline) continue;
    std::ranges::copy(history_.pending(source).points, std::back_inserter(batch.arms));
  }
  if (std::ranges::any_of(problem.parameters, &Parameter::integer)) {
    batch.snap = [&](const Point& point) { return problem.to_unit(problem.from_unit(point)); };
  }
  const RandomStream random =
      random_.child("search").child(request.round).child(static_cast<int>(request.source));
  std::vector<Point> arms = search_batch(believed, batch, search_, random);
  for (Point& arm : arms) arm = problem.from_unit(arm);
  return arms;
}

Recommendation Learner::recommend(Rule rule) {
  const Arms tested = history_.tested(Source::kOnline);
  Recommendation recommendation;
  if (const auto best =
          recommend_arm(belief(), tested.points, tested.find(history_.problem().status_quo), rule)) {
    recommendation.arm_name = tested.names[*best];
  }
  if (!std::isnan(fits_[0].correlation)) recommendation.diagnostics.push_back({"rho", fits_[0].correlation});
  return recommendation;
}

Rule read_rule(OptionReader& reader) {
  return read_choice(reader, "recommend", Rule::kExpected,
                     {{"expected", Rule::kExpected}, {"safe", Rule::kSafe}});
}

}  // namespace mtbo
