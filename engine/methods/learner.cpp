#include "engine/methods/learner.h"

#include <cmath>
#include <set>

#include "engine/decision/front.h"
#include "engine/decision/selection.h"

namespace mtbo {

Recipe read_recipe(OptionReader& reader, const ModelOptions& model) {
  return {separate_modeler(read_model_options(reader, model)), gradient_proposer(read_search_options(reader)),
          read_rule(reader)};
}

RandomStream search_stream(RandomStream random, const Request& request) {
  return random.child("search").child(request.round).child(static_cast<int>(request.source));
}

Learner::Learner(const MethodContext& context, Recipe recipe)
    : recipe_(std::move(recipe)),
      problem_(context.problem),
      evidence_(Domain(context.problem, context.pool)),
      preference_{context.penalty, context.penalty_weights},
      random_(context.random),
      budget_(context.budget) {}

void Learner::tell(const std::vector<Observation>& observations) {
  evidence_.add(observations);
  belief_.reset();
}

const Belief& Learner::refit(RandomStream random) {
  std::vector<MetricEvidence> metrics;
  for (const std::string& name : evidence_.metrics())
    metrics.push_back(arrange_metric(evidence_, name, recipe_.reference, recipe_.ages));
  fits_ = recipe_.modeler(metrics, static_cast<int>(problem_.metrics().size()), random, effort());
  return belief_.emplace(belief_of(problem_, metrics, surrogates_of(fits_)));
}

const Belief& Learner::belief() {
  return belief_ ? *belief_ : refit(random_.child("fit").child(num_fits_++));
}

std::vector<MetricModel> Learner::models() const {
  std::vector<MetricModel> models(fits_.size());
  std::ranges::transform(fits_, models.begin(),
                         [](const FitResult& fit) { return MetricModel{fit.surrogate}; });
  return models;
}

const FitResult& Learner::objective_fit() {
  belief();
  return fits_[kObjective];
}

std::vector<Point> Learner::incumbents() {
  constexpr int kMostIncumbents = 40;
  std::vector<Point> tested = evidence_.tested().points;
  if (effort() == Effort::kFull || std::ssize(tested) <= kMostIncumbents) return tested;
  std::vector<Point> best;
  for (const int index : select_by_merit(belief(), tested, kMostIncumbents)) best.push_back(tested[index]);
  return best;
}

BatchRequest Learner::batch_request(const Request& request) {
  const SourceId source(request.source);
  // An arm that was tested online has nothing to gain from a simulator.
  std::set<Point> used = evidence_.started(source);
  used.merge(evidence_.started(kOnlineSource));
  return {.domain = evidence_.domain().without(used),
          .belief = belief(),
          .preference = preference_,
          .tested = incumbents(),
          .count = request.count,
          .random = search_stream(random_, request),
          .pending = evidence_.pending(source),
          .is_last = source.is_online() && request.round >= budget_.rounds};
}

std::vector<Point> Learner::ask(const Request& request) {
  if (request.source == Source::kOffline && !recipe_.simulates) return {};
  return propose(batch_request(request));
}

std::vector<Point> Learner::propose(BatchRequest request) const {
  return evidence_.domain().arms_at(recipe_.proposer(std::move(request)));
}

Recommendation Learner::recommend() {
  Recommendation recommendation;
  if (problem_.has_several_objectives()) {
    recommendation.arm_names = recommend_shortlist(evidence_, belief(), recipe_.rule, budget_.shortlist);
  } else {
    recommendation.arm_name = recommend_tested(evidence_, belief(), recipe_.rule);
  }
  if (const double rho = objective_fit().correlation; !std::isnan(rho))
    recommendation.diagnostics = {{"rho", rho}};
  return recommendation;
}

void Learner::resolve_bounds(const Belief& other) {
  for (std::size_t k = 0; k < problem_.constraints.size(); ++k) {
    problem_.constraints[k].bound = other.bounds[k].level;
    problem_.constraints[k].relative = false;
  }
}

MethodFactory learners_of(Recipe recipe) {
  return [recipe = std::move(recipe)](const MethodContext& context) {
    return std::make_unique<Learner>(context, recipe);
  };
}

}  // namespace mtbo
