#include "engine/methods/multi_fidelity.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "engine/decision/selection.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/sampling.h"
#include "engine/problem/design.h"

namespace mtbo {
namespace {

// Results are taken into a joint law of some promising points at once. The model is refitted, and the points
// drawn afresh, after each online result and whenever the rows have grown by a share.
class MultiFidelity final : public Method {
 public:
  MultiFidelity(const MethodContext& context, FidelityParts parts)
      : parts_(std::move(parts)),
        context_(context),
        history_(context.problem, context.pool),
        metrics_(context.problem.metrics()),
        spent_(context.problem.simulators.size() + 1),
        known_(spent_.size()) {}

  [[nodiscard]] bool knows_sources() const override { return true; }

  void tell(const std::vector<Observation>& observations) override {
    history_.add(observations);
    for (const Observation& seen : observations) {
      const int source = seen.source == Source::kOnline ? 0 : seen.simulator + 1;
      const Point point = history_.space().encode(seen.parameters);
      known_[source].insert(point);
      if (seen.sem == 0 || !history_.pool().empty()) spent_[source].insert(point);
      if (source == 0 || ++num_rows_ > kGrowth * rows_at_fit_) sites_.reset();
      if (sites_) take_in(seen, point, source);
    }
  }

  std::optional<std::vector<Choice>> choose(const Offer& offer) override {
    const Problem& problem = context_.problem;
    double left = offer.remaining + 1e-9 * problem.online_cost;
    std::vector<Choice> choices = pair_tests(offer.count, left - problem.online_cost);
    if (!choices.empty()) return choices;
    plan(offer.count, [&](const SiteBelief& sites, const Taken& taken) -> std::optional<Site> {
      // Only a tested arm can be recommended, so the money for one test is kept to the end.
      std::vector<int> sources;
      for (int s = 0; s < std::ssize(spent_); ++s) {
        if (cost_of(s) + (s == 0 ? 0 : problem.online_cost) <= left) sources.push_back(s);
      }
      if (sources.empty()) return std::nullopt;
      const bool is_last = left < 2 * problem.online_cost;
      const bool is_due = parts_.confirm > 0 && simulated_cost_ >= parts_.confirm * problem.online_cost;
      std::optional<Site> site = best_site(sites, sources, taken);
      if (is_due || !site || (is_last && site->source == 0)) {
        if (const std::optional<Site> favourite = untested_favourite(sites, taken)) site = favourite;
      }
      if (!site) return site;
      left -= cost_of(site->source);
      simulated_cost_ = site->source == 0 ? 0 : simulated_cost_ + cost_of(site->source);
      choices.push_back({history_.decode(sites.points()[site->point]),
                         site->source == 0 ? Source::kOnline : Source::kOffline,
                         std::max(site->source - 1, 0)});
      return site;
    });
    return choices;
  }

  std::vector<Point> ask(const Request& request) override {
    std::vector<Point> arms;
    const int source = request.source == Source::kOnline ? 0 : 1;
    plan(request.count, [&](const SiteBelief& sites, const Taken& taken) {
      std::optional<Site> site =
          source == 0 && arms.empty() ? untested_favourite(sites, taken) : std::nullopt;
      if (!site) site = best_site(sites, {source}, taken);
      if (site) arms.push_back(history_.decode(sites.points()[site->point]));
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
    int source;
    auto operator<=>(const Site&) const = default;
  };
  using Taken = std::set<Site>;
  static constexpr double kGrowth = 1.25;

  static constexpr int kMostPoolSites = 1300;

  [[nodiscard]] double cost_of(int source) const {
    return source == 0 ? context_.problem.online_cost : context_.problem.simulators[source - 1].cost;
  }
  [[nodiscard]] bool is_open(const SiteBelief& sites, const Site& site, const Taken& taken) const {
    const Point& point = sites.points()[site.point];
    return !taken.contains(site) && !spent_[site.source].contains(point) &&
           (history_.pool().empty() || history_.pool().contains(point));
  }

  // A simulator's slope is learnt at arms that both sources ran, and no worth counts that. Without them, a
  // slope near 0 by chance makes a good simulator look worthless, so that it is never run again.
  std::vector<Choice> pair_tests(int count, double money) {
    if (parts_.paired == 0) return {};
    const std::vector<Point> tested = history_.tested(Source::kOnline).points;
    std::vector<Choice> choices;
    for (int i = 0; i < std::min(parts_.paired, static_cast<int>(tested.size())); ++i) {
      for (int s = 1; s < std::ssize(known_) && std::ssize(choices) < count; ++s) {
        if (cost_of(s) > std::min(money, cost_of(0) - paired_cost_) || !known_[s].insert(tested[i]).second)
          continue;
        money -= cost_of(s);
        paired_cost_ += cost_of(s);
        choices.push_back({history_.decode(tested[i]), Source::kOffline, s - 1});
      }
    }
    return choices;
  }

  void take_in(const Observation& seen, const Point& point, int source) {
    const auto place = std::ranges::find(sites_->points(), point);
    if (place == sites_->points().end() || !std::isfinite(sites_->laws()[0].noise_variances[source]))
      return sites_.reset();
    for (int c = 0; c < belief_.size(); ++c) {
      if (seen.metric_name != (c == 0 ? metrics_[0] : context_.problem.constraints[c - 1].metric)) continue;
      sites_->observe(c, sites_->site(static_cast<int>(place - sites_->points().begin()), source),
                      belief_.criteria[c].orient(seen.mean), sites_->laws()[c].noise_variances[source]);
    }
  }

  // Later sites of a batch are chosen as if the earlier ones had given what was expected.
  void plan(int count, const std::function<std::optional<Site>(const SiteBelief&, const Taken&)>& next) {
    refresh();
    std::optional<SiteBelief> fancied;
    Taken taken;
    while (const std::optional<Site> site = next(fancied ? *fancied : *sites_, taken)) {
      taken.insert(*site);
      if (std::ssize(taken) == count) return;
      if (!fancied) fancied = sites_;
      const int index = fancied->site(site->point, site->source);
      for (int c = 0; c < belief_.size(); ++c)
        fancied->observe(c, index, fancied->laws()[c].mean[index],
                         fancied->laws()[c].noise_variances[site->source]);
    }
  }

  std::optional<Site> best_site(const SiteBelief& sites, const std::vector<int>& sources,
                                const Taken& taken) {
    const Worth worth = parts_.worth(sites, context_.random.child("worth").child(num_steps_++));
    std::optional<Site> best;
    double most = -1;
    for (const int source : sources) {
      for (int point = 0; point < sites.num_points(); ++point) {
        const double value = worth(point, source) / cost_of(source);
        if (!(value > most) || !is_open(sites, {point, source}, taken)) continue;
        best = {point, source};
        most = value;
      }
    }
    return best;
  }

  // The open point whose test should most improve on the best tested arm, if it is believed better than that.
  [[nodiscard]] std::optional<Site> untested_favourite(const SiteBelief& sites, const Taken& taken) const {
    double incumbent = -kInfinity;
    for (const int point : tested_) incumbent = std::max(incumbent, sites.utility(point, context_.penalty));
    std::optional<Site> best;
    for (int point = 0; point < sites.num_points(); ++point) {
      const double utility = sites.utility(point, context_.penalty);
      if (utility <= incumbent || !is_open(sites, {point, 0}, taken)) continue;
      best = {point, 0};
      incumbent = utility;
    }
    return best;
  }

  // The pool's most promising arms; or else the cube, and clouds of three sizes around the best points known.
  [[nodiscard]] std::vector<Point> draw_points(const std::vector<Point>& tested, RandomStream random) const {
    const Space& space = history_.space();
    std::vector<Point> points;
    if (!history_.pool().empty()) {
      for (const auto& [point, arm] : history_.pool()) points.push_back(point);
      return most_hopeful(belief_, points,
                          std::max(parts_.points, kMostPoolSites / static_cast<int>(spent_.size())));
    }
    std::vector<Point> centres = tested;
    points = parts_.search(history_, belief_, random);
    centres.insert(centres.end(), points.begin(), points.end());
    std::ranges::copy(history_.tested(Source::kOffline).points, std::back_inserter(centres));
    const std::vector<int> best =
        select_by_merit(belief_, centres, std::min(4, static_cast<int>(centres.size())));
    for (const int centre : best) points.push_back(centres[centre]);
    for (const Point& arm :
         space_filling_design(space.problem(), parts_.points * 2 / 5, random.child("cover")))
      points.push_back(space.encode(arm));
    for (Point& point : sobol_points(parts_.points * 3 / 5, space.dimensions(), random.child("near"))) {
      const Point& centre = centres[best[points.size() % best.size()]];
      const double spread = std::array{0.03, 0.08, 0.2}[points.size() / best.size() % 3];
      for (std::size_t j = 0; j < point.size(); ++j)
        point[j] = std::clamp(centre[j] + spread * normal_quantile(point[j]), 0.0, 1.0);
      if (const Point arm = space.decode(point); space.problem().admits(arm))
        points.push_back(space.encode(arm));
    }
    return points;
  }

  void refresh() {
    if (sites_) return;
    const RandomStream random = context_.random.child("refresh").child(num_steps_++);
    Outlook outlook = parts_.refit(history_, random.child("fit"));
    belief_ = std::move(outlook.belief);
    recommendation_ = std::move(outlook.recommendation);
    rows_at_fit_ = num_rows_;
    const std::vector<Point> tested = history_.tested(Source::kOnline).points;
    std::vector<Point> points;
    tested_.clear();
    for (const int best : select_by_merit(belief_, tested, std::min(8, static_cast<int>(tested.size())))) {
      tested_.push_back(static_cast<int>(points.size()));
      points.push_back(tested[best]);
    }
    std::set<Point> seen(points.begin(), points.end());
    std::ranges::copy_if(draw_points(tested, random), std::back_inserter(points),
                         [&](const Point& point) { return seen.insert(point).second; });
    sites_.emplace(belief_, std::move(points), latest_tasks(belief_, static_cast<int>(spent_.size())));
  }

  FidelityParts parts_;
  MethodContext context_;
  History history_;
  std::vector<std::string> metrics_;

  /// By source: the points that a repeat would tell nothing of.
  std::vector<std::set<Point>> spent_;
  /// By source: the points that were run, or chosen for a pair.
  std::vector<std::set<Point>> known_;

  Belief belief_;
  std::optional<SiteBelief> sites_;
  std::vector<int> tested_;
  Recommendation recommendation_;
  int num_rows_ = 0;
  int rows_at_fit_ = 0;
  int num_steps_ = 0;
  double simulated_cost_ = 0;
  double paired_cost_ = 0;
};

}  // namespace

std::unique_ptr<Method> make_multi_fidelity(const MethodContext& context, FidelityParts parts) {
  return std::make_unique<MultiFidelity>(context, std::move(parts));
}

}  // namespace mtbo
