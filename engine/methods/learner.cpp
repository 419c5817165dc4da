#include "engine/methods/learner.h"

#include <algorithm>
#include <set>

#include "engine/numerics/parallel.h"
#include "engine/problem/choice.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

Criterion against_status_quo(const Constraint& constraint, const Surrogate& surrogate,
                             const History& history) {
  const Arms tested = history.tested(Source::kOnline);
  const std::optional<int> status_quo = tested.find(history.problem().status_quo);
  if (!status_quo) throw InputError("a relative constraint needs an online result for the status quo");
  const Point& point = tested.points[*status_quo];
  return relative_criterion(constraint, surrogate, surrogate.predict(point), point);
}

}  // namespace

Belief make_belief(const History& history, const std::vector<Surrogate>& surrogates) {
  const Problem& problem = history.problem();
  const std::vector<std::string> metrics = problem.metrics();
  Belief belief{{{surrogates[0], problem.objective.sign(), 0}}};
  for (const Constraint& constraint : problem.constraints) {
    const Surrogate& surrogate = surrogates[std::ranges::find(metrics, constraint.metric) - metrics.begin()];
    belief.criteria.push_back(constraint.relative
                                  ? against_status_quo(constraint, surrogate, history)
                                  : Criterion{surrogate, constraint.sign(), constraint.bound});
  }
  return belief;
}

std::vector<Point> search_arms(const Space& space, const Belief& belief, BatchRequest request,
                               const SearchOptions& options, RandomStream random) {
  request.stays_snapped |= space.is_sparse();
  if (!space.is_box()) request.snap = [&](const Point& point) { return space.encode(space.decode(point)); };
  std::vector<Point> arms = search_batch(belief, request, options, random);
  for (Point& arm : arms) arm = space.decode(arm);
  std::erase_if(arms, [&](const Point& arm) { return !space.problem().admits(arm); });
  return arms;
}

RandomStream search_stream(RandomStream random, const Request& request) {
  return random.child("search").child(request.round).child(static_cast<int>(request.source));
}

Learner::Learner(const MethodContext& context, const ModelOptions& model, const SearchOptions& search)
    : history_(context.problem, context.pool),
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
  BatchRequest batch = history_.batch_for(request);
  if (history_.pool().empty())
    return search_arms(history_.space(), believed, std::move(batch), search_,
                       search_stream(random_, request));
  if (batch.pool.empty()) return {};
  std::vector<Point> arms = search_batch(believed, batch, search_, search_stream(random_, request));
  for (Point& arm : arms) arm = history_.decode(arm);
  return arms;
}

Recommendation Learner::recommend(Rule rule) {
  const Belief& believed = belief();
  return recommend_tested(history_, believed, rule, fits_[0].correlation);
}

void Learner::resolve_bounds(const Belief& other) {
  Problem problem = history_.problem();
  for (std::size_t c = 0; c < problem.constraints.size(); ++c)
    problem.constraints[c] = {problem.constraints[c].metric, problem.constraints[c].limit,
                              other.criteria[c + 1].bound};
  history_.restate(std::move(problem));
}

Recommendation recommend_tested(const History& history, const Belief& belief, Rule rule, double rho) {
  const Arms tested = history.tested(Source::kOnline);
  Recommendation recommendation;
  if (const auto best = recommend_arm(belief, tested.points, tested.find(history.problem().status_quo), rule))
    recommendation.arm_name = tested.names[*best];
  if (!std::isnan(rho)) recommendation.diagnostics.push_back({"rho", rho});
  return recommendation;
}

Rule read_rule(OptionReader& reader) {
  return read_choice(reader, "recommend", Rule::kExpected,
                     {{"expected", Rule::kExpected}, {"safe", Rule::kSafe}});
}

}  // namespace mtbo
