#include <algorithm>

#include "engine/choice.h"
#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"
#include "engine/model/correlation_interval.h"
#include "engine/numerics/sampling.h"

namespace mtbo {
namespace {

struct AdaptiveOptions {
  ModelOptions model;
  SearchOptions search;
  Rule rule;
  double last, early, offline, local, spread, caution, least;
  bool twins, interval;
  int also;
};

Surrogate tempered(const Surrogate& surrogate, double factor) {
  Surrogate result;
  for (const auto& member : surrogate.members) {
    Dataset data = member->data();
    Hyperparameters scaled = member->hyperparameters();
    for (Row& row : data.rows) row.noise_variance *= square(factor);
    for (Component& component : scaled.components)
      for (auto& loadings : component.factor)
        for (double& loading : loadings) loading *= factor;
    for (TaskTerms& task : scaled.tasks)
      for (double* variance : {&task.offset_variance, &task.unknown_noise, &task.extra_noise})
        *variance *= square(factor);
    result.members.push_back(std::make_shared<GaussianProcess>(std::move(data), std::move(scaled)));
  }
  return result;
}

ModelOptions second(ModelOptions m, int also) {
  if (also == 1) m.model = Model::kAutoregressive;
  if (also == 2) m.kernel = m.kernel == Kernel::kRbf ? Kernel::kMatern52 : Kernel::kRbf;
  if (also == 3) m = kOnlineOnlyModel;
  return m;
}

class Adaptive final : public Method {
 public:
  Adaptive(const MethodContext& context, const AdaptiveOptions& o)
      : o_(o),
        context_(context),
        learner_(context, o.model, o.search),
        other_(context, second(o.model, o.also), o.search) {}

  void tell(const std::vector<Observation>& observations) override {
    learner_.tell(observations);
    other_.tell(observations);
  }

  Belief belief() {
    Belief b = learner_.belief();
    if (o_.also)
      for (int c = 0; c < b.size(); ++c)
        b.criteria[c].surrogate.members.push_back(other_.belief().criteria[c].surrogate.members[0]);
    return b;
  }

  std::vector<Point> ask(const Request& request) override {
    const History& history = learner_.history();
    const Problem& problem = history.problem();
    Belief b = belief();
    const bool online = request.source == Source::kOnline;
    const double factor = !online ? o_.offline : request.round == context_.budget.rounds ? o_.last : o_.early;
    if (factor != 1) b.criteria[0].surrogate = tempered(b.criteria[0].surrogate, factor);
    if (online && o_.caution != 1)
      for (int c = 1; c < b.size(); ++c)
        b.criteria[c].surrogate = tempered(b.criteria[c].surrogate, o_.caution);
    RandomStream random =
        context_.random.child("search").child(request.round).child(static_cast<int>(request.source));
    std::vector<Point> arms;
    const auto tested = history.tested(Source::kOnline).points;
    if (!online && o_.twins) {
      const auto simulated = history.tested(Source::kOffline).points;
      for (int i : select_by_merit(b, tested, tested.size()))
        if (std::ranges::count(simulated, tested[i]) == 0 && std::ssize(arms) < request.count / 3)
          arms.push_back(tested[i]);
    }
    const int local = online ? 0 : static_cast<int>(o_.local * (request.count - arms.size()));
    auto found =
        search_batch(b, {tested, request.count - static_cast<int>(arms.size()) - local}, o_.search, random);
    auto around = sobol_points(local, problem.dimensions(), random.child("local"));
    for (int i = 0; i < local; ++i) {
      const Point& centre = found[i % found.size()];
      for (std::size_t j = 0; j < centre.size(); ++j)
        around[i][j] = std::clamp(centre[j] + o_.spread * normal_quantile(around[i][j]), 0.0, 1.0);
    }
    arms.insert(arms.end(), found.begin(), found.end());
    arms.insert(arms.end(), around.begin(), around.end());
    for (Point& arm : arms) arm = problem.from_unit(arm);
    return arms;
  }

  Recommendation recommend() override {
    const Arms tested = learner_.history().tested(Source::kOnline);
    Recommendation r;
    if (const auto best = recommend_arm(belief(), tested.points, tested.find(context_.problem.status_quo),
                                        o_.rule, o_.least))
      r.arm_name = tested.names[*best];
    r.diagnostics.push_back({"rho", learner_.objective_fit().correlation});
    if (o_.interval) {
      const auto& fit = learner_.objective_fit();
      const Estimate rho = correlation_interval(fit.surrogate.member(0).data(), o_.model, fit.state);
      r.diagnostics = {{"rho", rho.value}, {"rho_low", rho.low}, {"rho_high", rho.high}};
    }
    return r;
  }

 private:
  AdaptiveOptions o_;
  MethodContext context_;
  Learner learner_, other_;
};

}  // namespace

MethodFactory configure_adaptive(OptionReader& r) {
  const AdaptiveOptions options{read_model_options(r, {.correlation = CorrelationPrior::kFree}),
                                read_search_options(r, {}),
                                read_rule(r),
                                r.number("last", 1, {0.01, 3}),
                                r.number("early", 1, {0.01, 3}),
                                r.number("offline", 1, {0.01, 3}),
                                r.number("local", 0, {0, 0.95}),
                                r.number("spread", 0.15, {0, 1}),
                                r.number("caution", 1, {0.01, 3}),
                                r.number("least", 0.05, {0, 1}),
                                r.flag("twins", false),
                                r.flag("interval", false),
                                r.integer("also", 0, {0, 3})};
  return [options](const MethodContext& context) { return std::make_unique<Adaptive>(context, options); };
}

}  // namespace mtbo
