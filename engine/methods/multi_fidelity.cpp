#include "engine/methods/multi_fidelity.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "engine/acquisition/safe_search.h"
#include "engine/decision/selection.h"
#include "engine/numerics/sampling.h"
#include "engine/problem/design.h"

namespace mtbo {
namespace {

// Offline results update a SiteBelief of some promising points, which is cheap. The model is refitted, and
// the points are drawn again, after each online result and whenever the offline rows have grown by a quarter.
class MultiFidelity final : public ModelBased {
 public:
  MultiFidelity(const MethodContext& context, const Recipe& recipe, FidelityOptions options)
      : options_(std::move(options)),
        learner_(context, recipe),
        preference_{context.penalty, context.penalty_weights},
        random_(context.random),
        sources_(sources_of(context.problem)) {}

  [[nodiscard]] bool knows_sources() const override { return true; }

  [[nodiscard]] std::vector<MetricModel> models() const override { return learner_.models(); }

  void tell(const std::vector<Observation>& observations) override {
    learner_.tell(observations);
    for (const Observation& seen : observations) {
      const SourceId source = SourceId::of(seen);
      const Point point = domain().encode(seen.parameters);
      known_.emplace(source, point);
      if (seen.sem == 0 || domain().is_finite()) exhausted_.emplace(source, point);
      if (source.is_online() || ++num_rows_ > kGrowth * rows_at_fit_) sites_.reset();
      if (sites_) update_sites(seen, point);
    }
  }

  std::optional<std::vector<Choice>> choose(const Offer& offer) override {
    const double test_cost = cost_of(kOnlineSource);
    double left = offer.remaining + 1e-9 * test_cost;
    std::vector<Choice> choices = pair_tests(offer.count, left - test_cost);
    if (!choices.empty()) return choices;
    plan(offer.count, [&](const SiteBelief& sites, const Taken& taken) -> std::optional<Site> {
      // Only a tested arm can be recommended, so the budget for one test is kept to the end.
      std::vector<SourceId> affordable = sources_;
      std::erase_if(affordable,
                    [&](SourceId one) { return cost_of(one) + (one.is_online() ? 0 : test_cost) > left; });
      if (affordable.empty()) return std::nullopt;
      const bool is_last = left < 2 * test_cost;
      const bool is_due = options_.confirm > 0 && simulated_cost_ >= options_.confirm * test_cost;
      std::optional<Site> site = best_site(sites, affordable, taken);
      if (is_due || !site || (is_last && site->source.is_online())) {
        if (const std::optional<Site> untested = best_untested(sites, taken)) site = untested;
      }
      if (!site) return site;
      left -= cost_of(site->source);
      simulated_cost_ = site->source.is_online() ? 0 : simulated_cost_ + cost_of(site->source);
      choices.push_back(choice_of(sites.points()[site->point], site->source));
      return site;
    });
    return choices;
  }

  std::vector<Point> ask(const Request& request) override {
    std::vector<Point> arms;
    const SourceId source(request.source);
    plan(request.count, [&](const SiteBelief& sites, const Taken& taken) {
      std::optional<Site> site =
          source.is_online() && arms.empty() ? best_untested(sites, taken) : std::nullopt;
      if (!site) site = best_site(sites, {source}, taken);
      if (site) arms.push_back(domain().decode(sites.points()[site->point]));
      return site;
    });
    return arms;
  }

  Recommendation recommend() override {
    refresh();
    return recommendation_;
  }

 private:
  struct Site {
    int point;
    SourceId source;
    auto operator<=>(const Site&) const = default;
  };
  using Taken = std::set<Site>;

  static constexpr double kGrowth = 1.25;
  static constexpr int kMostPoolSites = 1300;
  static constexpr int kMostIncumbents = 8;

  [[nodiscard]] const Domain& domain() const { return learner_.evidence().domain(); }
  [[nodiscard]] double cost_of(SourceId source) const { return source.cost(domain().problem()); }
  [[nodiscard]] Choice choice_of(const Point& point, SourceId source) const {
    return {domain().decode(point), source.kind(), source.simulator()};
  }

  [[nodiscard]] bool is_open(const SiteBelief& sites, const Site& site, const Taken& taken) const {
    const Point& point = sites.points()[site.point];
    return !taken.contains(site) && !exhausted_.contains({site.source, point}) && domain().contains(point);
  }

  // A simulator's slope is learnt at arms that both sources ran, which no acquisition value accounts for.
  // Without such arms, a slope that is near 0 by chance keeps a good simulator from ever being run again.
  std::vector<Choice> pair_tests(int count, double budget) {
    if (options_.paired == 0) return {};
    const std::vector<Point> tested = learner_.evidence().tested().points;
    std::vector<Choice> choices;
    for (int i = 0; i < std::min(options_.paired, static_cast<int>(tested.size())); ++i) {
      for (const SourceId source : sources_) {
        const double cost = cost_of(source);
        if (std::ssize(choices) == count || cost > std::min(budget, cost_of(kOnlineSource) - paired_cost_) ||
            !known_.emplace(source, tested[i]).second)
          continue;
        budget -= cost;
        paired_cost_ += cost;
        choices.push_back(choice_of(tested[i], source));
      }
    }
    return choices;
  }

  void update_sites(const Observation& seen, const Point& point) {
    const SourceId source = SourceId::of(seen);
    const auto place = std::ranges::find(sites_->points(), point);
    if (place == sites_->points().end() ||
        !std::isfinite(sites_->distribution(kObjective).noise_variances[source.number()]))
      return sites_.reset();
    for (int c = 0; c < sites_->belief().size(); ++c) {
      const Criterion& criterion = sites_->belief().criteria[c];
      if (seen.metric_name == criterion.metric)
        sites_->observe(c, static_cast<int>(place - sites_->points().begin()), source,
                        criterion.orient(seen.mean));
    }
  }

  // Later sites of a batch are chosen as if the earlier ones had given their predicted results.
  void plan(int count, const std::function<std::optional<Site>(const SiteBelief&, const Taken&)>& next) {
    refresh();
    std::optional<SiteBelief> imagined;
    Taken taken;
    while (const std::optional<Site> site = next(imagined ? *imagined : *sites_, taken)) {
      taken.insert(*site);
      if (std::ssize(taken) == count) return;
      if (!imagined) imagined = sites_;
      const int index = imagined->site(site->point, site->source);
      for (int c = 0; c < imagined->belief().size(); ++c)
        imagined->observe(c, site->point, site->source, imagined->distribution(c).mean[index]);
    }
  }

  std::optional<Site> best_site(const SiteBelief& sites, const std::vector<SourceId>& sources,
                                const Taken& taken) {
    const SiteValue value_of =
        options_.site_value(sites, preference_, random_.child("worth").child(num_steps_++));
    double incumbent = -kInfinity;
    for (int i = 0; i < num_incumbents_; ++i) incumbent = std::max(incumbent, sites.utility(i, preference_));
    const auto improvement_at = [&](int point) {
      const double sd = sites.predict(kObjective, point).sd;
      return sd * normal_improvement((sites.utility(point, preference_) - incumbent) / sd);
    };
    std::optional<Site> best;
    double highest = -1;
    for (const SourceId source : sources) {
      for (int point = 0; point < sites.num_points(); ++point) {
        const bool by_improvement = options_.values_tests_by_improvement && source.is_online();
        const double value =
            (by_improvement ? improvement_at(point) : value_of(point, source)) / cost_of(source);
        if (!(value > highest) || !is_open(sites, {point, source}, taken)) continue;
        best = {point, source};
        highest = value;
      }
    }
    return best;
  }

  // Returns the open online site with the highest utility, if that beats every tested arm.
  [[nodiscard]] std::optional<Site> best_untested(const SiteBelief& sites, const Taken& taken) const {
    double incumbent = -kInfinity;
    std::optional<Site> best;
    for (int point = 0; point < sites.num_points(); ++point) {
      const double utility = sites.utility(point, preference_);
      const bool is_tested = point < num_incumbents_;
      if (utility <= incumbent || !(is_tested || is_open(sites, {point, kOnlineSource}, taken))) continue;
      if (!is_tested) best = {point, kOnlineSource};
      incumbent = utility;
    }
    return best;
  }

  // The candidates cover the cube, and form clouds of three sizes around the best known points.
  [[nodiscard]] std::vector<Point> draw_candidates(const BatchRequest& request) const {
    std::vector<Point> points = options_.promising_points(request);
    std::vector<Point> centres = request.tested;
    centres.insert(centres.end(), points.begin(), points.end());
    std::ranges::copy(learner_.evidence().tested(Source::kOffline).points, std::back_inserter(centres));
    const std::vector<int> best = select_by_merit(request.belief, centres, 4);
    for (const int centre : best) points.push_back(centres[centre]);
    for (const Point& arm :
         space_filling_design(domain().problem(), options_.points * 2 / 5, request.random.child("cover")))
      points.push_back(domain().encode(arm));
    for (Point& point :
         sobol_points(options_.points * 3 / 5, request.belief.dimensions(), request.random.child("near"))) {
      const Point& centre = centres[best[points.size() % best.size()]];
      const double spread = std::array{0.03, 0.08, 0.2}[points.size() / best.size() % 3];
      for (std::size_t j = 0; j < point.size(); ++j)
        point[j] = std::clamp(centre[j] + spread * normal_quantile(point[j]), 0.0, 1.0);
      if (const Point arm = domain().decode(point); domain().problem().admits(arm))
        points.push_back(domain().encode(arm));
    }
    return points;
  }

  void refresh() {
    if (sites_) return;
    const RandomStream random = random_.child("refresh").child(num_steps_++);
    BatchRequest request{domain(),    learner_.refit(random.child("fit")),
                         preference_, learner_.evidence().tested().points,
                         1,           random};
    if (options_.aim) request = aimed_at_safety(std::move(request), *options_.aim);
    preference_ = request.preference;
    recommendation_ = learner_.recommend();
    rows_at_fit_ = num_rows_;
    std::vector<Point> points;
    for (const int best : select_by_merit(request.belief, request.tested, kMostIncumbents))
      points.push_back(request.tested[best]);
    num_incumbents_ = static_cast<int>(points.size());
    const int num_sources = static_cast<int>(sources_.size());
    const std::vector<Point> candidates =
        domain().candidates([&] { return draw_candidates(request); },
                            [&](const std::vector<Point>& pool) {
                              return most_optimistic(request.belief, pool,
                                                     std::max(options_.points, kMostPoolSites / num_sources));
                            });
    std::set<Point> seen(points.begin(), points.end());
    std::ranges::copy_if(candidates, std::back_inserter(points),
                         [&](const Point& point) { return seen.insert(point).second; });
    sites_.emplace(request.belief, std::move(points), num_sources);
  }

  FidelityOptions options_;
  Learner learner_;
  Preference preference_;
  RandomStream random_;
  std::vector<SourceId> sources_;
  /// Running one of these points again in its source would tell nothing.
  std::set<std::pair<SourceId, Point>> exhausted_;
  /// These points were run in their source, or were chosen to pair an online test.
  std::set<std::pair<SourceId, Point>> known_;
  std::optional<SiteBelief> sites_;
  /// The points of `sites_` start with this many of the best tested arms.
  int num_incumbents_ = 0;
  Recommendation recommendation_;
  int num_rows_ = 0;
  int rows_at_fit_ = 0;
  int num_steps_ = 0;
  double simulated_cost_ = 0;
  double paired_cost_ = 0;
};

}  // namespace

std::unique_ptr<Method> make_multi_fidelity(const MethodContext& context, const Recipe& recipe,
                                            FidelityOptions options) {
  return std::make_unique<MultiFidelity>(context, recipe, std::move(options));
}

}  // namespace mtbo
