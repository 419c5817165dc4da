#include "experiments/advisor/next_batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/decision/selection.h"
#include "engine/methods/auto.h"
#include "engine/methods/learner.h"
#include "engine/model/failure_map.h"
#include "engine/numerics/parallel.h"
#include "engine/problem/design.h"
#include "experiments/advisor/search_belief.h"
#include "experiments/base/text.h"
#include "experiments/data/arm_reader.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

constexpr int kAnchors = 5;
constexpr int kMostIncumbents = 200;

// Six digits of the range survive any spreadsheet, so an arm is still the same when it comes back. Parameter
// constraints may need more.
Point rounded(const Problem& problem, const Point& arm) {
  for (int digits = 6; digits < 16; ++digits) {
    Point short_arm = arm;
    for (std::size_t j = 0; j < arm.size(); ++j) {
      const Parameter& parameter = problem.parameters[j];
      if (!parameter.values.empty() || parameter.step > 0) continue;
      const double step =
          std::min(parameter.log_scale ? arm[j] : kInfinity, parameter.upper - parameter.lower);
      const int decimals = std::clamp(digits - static_cast<int>(std::ceil(std::log10(step))), 0, 300);
      short_arm[j] = parameter.nearest(parse_number(fmt::format("{:.{}f}", arm[j], decimals)).value());
    }
    if (std::ranges::all_of(problem.parameter_constraints,
                            [&](const ParameterConstraint& one) { return one.holds(short_arm, 1e-9); }))
      return short_arm;
  }
  return arm;
}

class BatchPlanner {
 public:
  BatchPlanner(const UserData& user, const SuggestOptions& options, int source, RandomStream random)
      : user_(user),
        problem_(user.problem()),
        options_(options),
        space_(problem_),
        random_(random),
        source_(source == 0 ? Source::kOnline : Source::kOffline),
        simulator_(std::max(source - 1, 0)),
        // Closer arms would be near copies. A large batch in few dimensions has less room.
        separation_(std::min(0.02, 0.4 / std::pow(options.count, 1.0 / space_.dimensions()))) {
    batch_.source = problem_.source_name(source_, simulator_);
    for (const DataRow& row : user.rows) note_row(row);
    read_pool();
  }

  /// Of an online planner: the source whose next result is worth most for its cost.
  int best_source(const std::vector<MetricData>& metrics, std::string& reason) {
    const int count = static_cast<int>(problem_.simulators.size());
    std::optional<int> untried;
    for (int s = 0; s < count; ++s) {
      const bool is_known = metrics[0].data.with_simulator(s).count(Source::kOffline) >= 3;
      if (!is_known &&
          problem_.simulators[s].cost < (untried ? problem_.simulators[*untried].cost : problem_.online_cost))
        untried = s;
    }
    // A file that names no source and has only online rows has no simulator.
    if (metrics[0].data.simulators().empty() && problem_.simulators == Problem().simulators) untried.reset();
    reason = "that source has too few results for its worth to be judged";
    if (untried || tested_.size() < 2) return untried.value_or(-1) + 1;
    const Belief belief = believe(metrics);
    BatchRequest request{most_hopeful(belief, tested_, kMostIncumbents)};
    for (const auto& [point, arm] : pool_) request.pool.push_back(point);
    const std::vector<double> worths = worth_of_sources(space_, in_units_of_objective(belief), request,
                                                        kCautiousPenalty, random_.child("sources"));
    Texts parts;
    for (int s = 0; s <= count; ++s)
      parts.push_back((s == 0 ? "online" : problem_.simulators[s - 1].name) + " " +
                      format_rounded(worths[s]));
    reason = "the gain to expect of one result, for each unit of cost, is: " + joined(parts);
    return static_cast<int>(std::ranges::max_element(worths) - worths.begin());
  }

  NextBatch plan(const std::vector<MetricData>& metrics) {
    map_failures(metrics);
    std::optional<Belief> belief;
    if (tested_.size() >= 2 && has_results_) {
      belief = believe(metrics);
      if (std::ranges::none_of(tested_,
                               [&](const Point& arm) { return belief->feasibility(arm) >= kLikelyFeasible; }))
        batch_.notes.emplace_back(
            "nothing is feasible yet, so this batch looks for an arm that meets the constraints");
    } else if (source_ == Source::kOnline) {
      belief =
          believe_simulator(problem_, {metrics.begin(), metrics.begin() + std::ssize(problem_.metrics())},
                            random_, batch_.notes);
    }
    if (belief) {
      if (std::ranges::any_of(belief->criteria,
                              [](const Criterion& one) { return one.surrogate.member(0).is_summarized(); }))
        batch_.notes.emplace_back(kSummaryNote);
      search(*belief);
    } else {
      batch_.notes.emplace_back("there are too few results to model, so this is a space-filling design");
    }
    fill();
    choose_controls();
    return batch_;
  }

 private:
  [[nodiscard]] bool is_auto() const { return options_.method == "auto"; }

  [[nodiscard]] Belief believe(const std::vector<MetricData>& metrics) const {
    require_online_results(user_, metrics);
    return (is_auto() ? believe_stacked : believe_results)(problem_, metrics, random_);
  }

  [[nodiscard]] bool is_of_source(const DataRow& row) const {
    return row.source == source_ && row.simulator == simulator_;
  }
  [[nodiscard]] bool is_full() const { return std::ssize(batch_.arms) == options_.count; }

  // As the source sees it.
  [[nodiscard]] Point seen(Point arm) const {
    for (const int j : lacked_) arm[j] = kNaN;
    return space_.encode(arm);
  }

  void note_row(const DataRow& row) {
    batch_.trial_index = std::max(batch_.trial_index, row.trial_index + 1);
    used_names_.insert(row.arm_name);
    if (user_.is_baseline(row)) return;
    const Point point = space_.encode(row.parameters);
    const auto add_once = [&](std::vector<Point>& points) {
      if (std::ranges::find(points, point) == points.end()) points.push_back(point);
    };
    if (std::ranges::none_of(row.parameters, [](double value) { return std::isnan(value); }))
      names_.emplace(row.parameters, row.arm_name);
    if (row.source == Source::kOnline && row.state == RunState::kFinished) add_once(tested_);
    if (row.state == RunState::kPending && (row.source == Source::kOnline || is_of_source(row)))
      add_once(pending_);
    if (!is_of_source(row)) return;
    taken_.insert(point);
    has_results_ |= row.state == RunState::kFinished;
    for (int j = 0; j < problem_.dimensions(); ++j) {
      if (std::isnan(row.parameters[j])) lacked_.insert(j);
    }
  }

  void read_pool() {
    int outside = 0;
    for (const NamedArm& arm : options_.pool) {
      if (!problem_.admits(arm.parameters)) {
        ++outside;
      } else if (!taken_.contains(seen(arm.parameters))) {
        pool_.emplace(space_.encode(arm.parameters), &arm);
      }
    }
    if (outside > 0)
      batch_.notes.push_back(fmt::format(
          "{} arms of the pool break the problem's bounds or parameter constraints, and are left out",
          outside));
  }

  // A wild result on the bad side is a failure too.
  void map_failures(const std::vector<MetricData>& metrics) {
    std::set<Point> failed;
    std::set<Point> finished;
    for (const DataRow& row : user_.rows) {
      if (user_.is_baseline(row)) continue;
      // No model knows of a constraint that only the exporting tool has judged.
      const bool is_bad = row.state == RunState::kFailed || row.state == RunState::kPruned ||
                          (row.is_marked_infeasible && problem_.constraints.empty());
      if (is_bad && (source_ == Source::kOnline ? row.source == source_ || !has_results_
                                                : is_of_source(row) || row.source == Source::kOnline))
        failed.insert(space_.encode(row.parameters));
      if (row.state == RunState::kFinished && (is_of_source(row) || !has_results_) &&
          row.metric_name == metrics[0].name)
        finished.insert(space_.encode(row.parameters));
    }
    for (const MetricData& metric : metrics) {
      for (const Measurement& one : metric.measurements) {
        if (!one.expected || !is_of_source(*one.origin)) continue;
        const double excess = one.origin->mean - *one.expected;
        const bool is_bad = (&metric == metrics.data() && problem_.objective.sign() * excess < 0) ||
                            std::ranges::any_of(problem_.constraints, [&](const Constraint& bound) {
                              return bound.metric == metric.name && bound.sign() * excess < 0;
                            });
        if (is_bad) failed.insert(one.row.point);
      }
    }
    std::erase_if(finished, [&](const Point& point) { return failed.contains(point); });
    if (failed.empty()) return;
    failures_.emplace(std::vector(finished.begin(), finished.end()),
                      std::vector(failed.begin(), failed.end()), random_.child("failures"));
    batch_.notes.push_back(fmt::format(
        "this batch keeps away from where {} arm(s) failed, were pruned or gave an outlier", failed.size()));
  }

  [[nodiscard]] static bool is_clear_of(const std::vector<Point>& others, const Point& point,
                                        double separation) {
    return std::ranges::all_of(
        others, [&](const Point& other) { return distance_between(point, other) >= separation; });
  }

  void add(const Point& arm, std::string name) {
    if (is_full() || !taken_.insert(seen(arm)).second) return;
    chosen_.push_back(space_.encode(arm));
    if (name.empty()) name = fmt::format("{}_{}", batch_.trial_index, batch_.arms.size());
    while (used_names_.contains(name)) name += "b";
    NamedArm& added = batch_.arms.emplace_back(NamedArm{names_.contains(arm) ? names_[arm] : name, arm});
    used_names_.insert(added.name);
    for (const int j : lacked_) added.parameters[j] = kNaN;
  }

  void search(const Belief& belief) {
    // An arm outside the problem is no incumbent, however good.
    std::vector<Point> incumbents = tested_;
    std::erase_if(incumbents, [&](const Point& point) {
      return distance_between(point, space_.encode(space_.decode(point))) > 0.01;
    });
    BatchRequest request{.arms = most_hopeful(belief, incumbents, kMostIncumbents),
                         .count = options_.count,
                         .stays_snapped = failures_.has_value(),
                         .separation = 1.01 * separation_};
    std::ranges::copy(pending_, std::back_inserter(request.arms));
    request.allows = [&](const Point& point) {
      return is_clear_of(pending_, point, separation_) && (!failures_ || failures_->allows(point));
    };
    const RandomStream random = search_stream(random_, {batch_.trial_index, source_});
    const auto penalized = [&] {
      return search_penalized(space_, in_units_of_objective(belief), request, {kCautiousPenalty}, random);
    };
    if (options_.pool.empty()) {
      for (const Point& found : is_auto() ? penalized() : search_arms(space_, belief, request, {}, random))
        add(rounded(problem_, is_auto() ? space_.decode(found) : found), "");
      return;
    }
    for (const auto& [point, arm] : pool_) request.pool.push_back(point);
    if (request.pool.empty()) return;
    for (const Point& point : is_auto() ? penalized() : search_batch(belief, request, {}, random))
      add(pool_.at(point)->parameters, pool_.at(point)->name);
  }

  // With a design, or the pool's nearest arms to one. Where room runs out, arms move closer, and at last near
  // failures.
  void fill() {
    if (is_full()) return;
    std::vector<NamedArm> offers;
    const RandomStream random = random_.child(source_ == Source::kOnline ? "online" : "offline");
    const int tried = options_.pool.empty()
                          ? 20 * (options_.count + std::min(static_cast<int>(taken_.size()), 500))
                          : options_.count;
    for (const Point& arm : space_filling_design(problem_, tried, random)) {
      if (options_.pool.empty()) offers.push_back({"", rounded(problem_, arm)});
      if (pool_.empty()) continue;
      const auto nearest =
          std::ranges::min_element(pool_, {}, [&, point = space_.encode(arm)](const auto& entry) {
            return distance_between(entry.first, point);
          });
      offers.push_back(*pool_.extract(nearest).mapped());
    }
    for (const auto& [point, arm] : pool_) offers.push_back(*arm);
    for (const auto& [separation, cautious] : {std::pair(separation_, true), std::pair(separation_ / 2, true),
                                               std::pair(separation_, false), std::pair(0.0, false)}) {
      for (const NamedArm& offer : offers) {
        if (is_full()) return;
        const Point point = space_.encode(offer.parameters);
        if (is_clear_of(chosen_, point, separation) && is_clear_of(pending_, point, separation) &&
            (!cautious || !failures_ || failures_->allows(point)))
          add(offer.parameters, offer.name);
      }
    }
    if (is_full()) return;
    throw InputError(fmt::format("-n {}: only {} distinct arms are left{} to test {}", options_.count,
                                 batch_.arms.size(), options_.pool.empty() ? "" : " in the pool",
                                 batch_.source));
  }

  void choose_controls() {
    std::vector<NamedArm> controls;
    const auto add_control = [&](const DataRow& row) {
      if (std::ranges::count(controls, row.arm_name, &NamedArm::name) == 0)
        controls.push_back({row.arm_name, row.parameters});
    };
    for (const DataRow& row : user_.rows) {
      if (row.arm_name == problem_.status_quo && (is_of_source(row) || source_ == Source::kOnline))
        add_control(row);
    }
    if (source_ == Source::kOnline && problem_.status_quo && controls.empty())
      controls.push_back({*problem_.status_quo, Point(problem_.dimensions(), kNaN)});
    // Anchors are spread over the first batch, and so are the same each time.
    std::vector<const DataRow*> first;
    for (const DataRow& row : user_.rows) {
      if (source_ == Source::kOffline && is_of_source(row) && row.state == RunState::kFinished &&
          row.metric_name == problem_.objective.metric && row.arm_name != problem_.status_quo &&
          (first.size() < kAnchors || row.trial_index == first[0]->trial_index))
        first.push_back(&row);
    }
    for (int k = 0; k < kAnchors && !first.empty(); ++k)
      add_control(*first[(2 * k + 1) * first.size() / (2 * std::size_t{kAnchors})]);
    if (options_.with_controls) {
      batch_.controls = controls;
      if (controls.empty())
        batch_.notes.emplace_back(source_ == Source::kOnline
                                      ? "the problem names no status_quo, so no control is added"
                                      : "this source has no earlier arms, so no anchor is added");
    } else if (!controls.empty()) {
      batch_.notes.push_back(fmt::format(
          "{} too, so that drift can be told from effects; --with-controls adds the rows",
          source_ == Source::kOnline ? fmt::format("test {} in this trial", excerpt(controls[0].name))
                                     : "run about 5 earlier offline arms in this batch"));
    }
  }

  const UserData& user_;
  const Problem& problem_;
  const SuggestOptions& options_;
  Space space_;
  RandomStream random_;
  Source source_;
  int simulator_;
  double separation_;
  NextBatch batch_;
  bool has_results_ = false;
  std::set<int> lacked_;
  std::map<Point, std::string> names_;
  std::set<std::string> used_names_;
  // The rest are in the unit cube.
  std::set<Point> taken_;
  std::vector<Point> tested_;
  std::vector<Point> pending_;
  std::vector<Point> chosen_;
  std::map<Point, const NamedArm*> pool_;
  std::optional<FailureMap> failures_;
};

}  // namespace

NextBatch choose_next_batch(const UserData& user, const SuggestOptions& options, RandomStream random,
                            Texts& warnings) {
  std::optional<int> source = find_source(user.problem(), options.source);
  if (!source && normalized(options.source) != "best")
    throw InputError(fmt::format("--for must be {}, but is {}; `best` chooses by cost",
                                 list_sources(user.problem()), excerpt(options.source)));
  const Space space(user.problem());
  std::vector<MetricData> metrics(options.method == "auto" ? user.metrics.size()
                                                           : user.problem().metrics().size());
  parallel_for(static_cast<int>(metrics.size()),
               [&](int m) { metrics[m] = arrange_metric(user, space, user.metrics[m], random); });
  for (const MetricData& metric : metrics) std::ranges::copy(metric.warnings, std::back_inserter(warnings));
  std::string reason;
  if (!source) source = BatchPlanner(user, options, 0, random).best_source(metrics, reason);
  NextBatch batch = BatchPlanner(user, options, *source, random).plan(metrics);
  if (!reason.empty())
    batch.notes.push_back(fmt::format("this batch is for {}, since {}", batch.source, reason));
  return batch;
}

}  // namespace mtbo
