#include "experiments/advisor/next_batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/acquisition/expected_best.h"
#include "engine/acquisition/look_ahead.h"
#include "engine/acquisition/safe_search.h"
#include "engine/decision/selection.h"
#include "engine/methods/learner.h"
#include "engine/model/failure_map.h"
#include "engine/problem/design.h"
#include "experiments/advisor/search_belief.h"
#include "experiments/base/text.h"
#include "experiments/data/arm_reader.h"
#include "experiments/data/user_evidence.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

constexpr int kAnchors = 5;
constexpr int kMostIncumbents = 200;

// Rounds each parameter to six digits of its range, which survive any spreadsheet, so that an arm is still
// the same when its result comes back. More digits are kept if a parameter constraint needs them.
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
  BatchPlanner(const UserData& user, const Evidence& evidence, const SuggestOptions& options, SourceId source,
               RandomStream random)
      : user_(user),
        problem_(user.problem()),
        options_(options),
        space_(problem_),
        random_(random),
        source_(source),
        // Closer arms would be near copies. A large batch in few dimensions has less room.
        separation_(std::min(0.02, 0.4 / std::pow(options.count, 1.0 / space_.dimensions()))),
        taken_(evidence.started(source)),
        tested_(evidence.tested().points),
        pending_(evidence.pending(source)),
        domain_(problem_) {
    batch_.source = source.name(problem_);
    for (const DataRow& row : user.rows) note_row(row);
    read_pool();
  }

  /// Returns the source whose next result has the highest value for its cost. The planner must be online.
  SourceId best_source(const std::vector<MetricEvidence>& metrics, std::string& reason) {
    const std::vector<SourceId> sources = sources_of(problem_);
    const Dataset& objective = metrics[kObjective].data;
    SourceId untried = kOnlineSource;
    for (const SourceId source : sources) {
      if (source.cost(problem_) < untried.cost(problem_) &&
          objective.with_simulator(source.simulator()).count(Source::kOffline) < 3)
        untried = source;
    }
    // A file that names no source and has only online rows has no simulator.
    if (objective.simulators().empty() && problem_.simulators == Problem().simulators)
      untried = kOnlineSource;
    reason = "that source has too few results for its value to be judged";
    if (!untried.is_online() || tested_.size() < 2) return untried;
    const std::vector<double> values =
        value_per_cost(request_of(believe(metrics), tested_, random_.child("sources")));
    Texts parts;
    for (const SourceId source : sources)
      parts.push_back(source.name(problem_) + " " + format_rounded(values[source.number()]));
    reason = "the gain to expect of one result, for each unit of cost, is: " + joined(parts);
    return sources[std::ranges::max_element(values) - values.begin()];
  }

  NextBatch plan(const std::vector<MetricEvidence>& metrics) {
    map_failures(metrics);
    for (std::size_t k = 0; source_.is_online() && k < problem_.objectives().size(); ++k)
      retest_surprises(metrics[k]);
    std::optional<Belief> belief;
    if (tested_.size() >= 2 && has_results_) {
      belief = believe(metrics);
      if (std::ranges::none_of(
              tested_, [&](const Point& arm) { return feasibility(*belief, arm) >= kLikelyFeasible; }))
        batch_.notes.emplace_back(
            "nothing is feasible yet, so this batch looks for an arm that meets the constraints");
    } else if (source_.is_online()) {
      belief = believe_simulator(problem_, metrics, is_auto(), random_, batch_.notes);
    }
    if (is_full()) {
      belief.reset();
    } else if (belief) {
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

  [[nodiscard]] Belief believe(const std::vector<MetricEvidence>& metrics) const {
    require_online_results(user_, metrics);
    const std::vector<MetricEvidence> searched = with_surprising_controls_as_baselines(problem_, metrics);
    return is_auto() ? believe_stacked(problem_, searched, random_)
                     : believe_results(problem_, searched, random_);
  }

  [[nodiscard]] BatchRequest request_of(const Belief& belief, const std::vector<Point>& incumbents,
                                        RandomStream random) const {
    return aimed_at_safety({domain_,
                            belief,
                            {},
                            most_optimistic(belief, incumbents, kMostIncumbents),
                            options_.count - static_cast<int>(batch_.arms.size()),
                            random},
                           kSafeEnough);
  }

  [[nodiscard]] bool is_of_source(const DataRow& row) const { return SourceId::of(row) == source_; }
  [[nodiscard]] bool is_full() const { return std::ssize(batch_.arms) == options_.count; }

  // Returns an arm's point as the source sees it, without the parameters that it lacks.
  [[nodiscard]] Point seen(Point arm) const {
    for (const int j : lacked_) arm[j] = kNaN;
    return space_.encode(arm);
  }

  void note_row(const DataRow& row) {
    batch_.trial_index = std::max(batch_.trial_index, row.trial_index + 1);
    used_names_.insert(row.arm_name);
    if (user_.is_baseline(row)) return;
    if (std::ranges::none_of(row.parameters, [](double value) { return std::isnan(value); }))
      names_.emplace(row.parameters, row.arm_name);
    if (!is_of_source(row) || row.state == RunState::kFailed || row.state == RunState::kPruned) return;
    has_results_ |= row.state == RunState::kFinished;
    for (int j = 0; j < problem_.dimensions(); ++j) {
      if (std::isnan(row.parameters[j])) lacked_.insert(j);
    }
  }

  void read_pool() {
    if (options_.pool.empty()) return;
    int outside = 0;
    std::vector<Point> arms;
    for (const NamedArm& arm : options_.pool) {
      if (!problem_.admits(arm.parameters)) {
        ++outside;
      } else if (!taken_.contains(seen(arm.parameters))) {
        offers_.push_back(arm);
        arms.push_back(arm.parameters);
      }
    }
    domain_ = arms.empty() ? domain_.among({}) : Domain(problem_, arms);
    if (outside > 0)
      batch_.notes.push_back(fmt::format(
          "{} arms of the pool break the problem's bounds or parameter constraints, and are left out",
          outside));
  }

  // A run that stopped before it chose a parameter would have stopped at any value of that parameter.
  void add_failure(const Point& arm, std::set<Point>& failed, std::set<Point>& variants) const {
    failed.insert(space_.encode(arm));
    if (std::ranges::none_of(arm, [](double value) { return std::isnan(value); })) return;
    for (Point variant :
         space_filling_design(problem_, 4, random_.child("blanks").child(std::ssize(failed)))) {
      std::ranges::transform(arm, variant, variant.begin(),
                             [](double own, double drawn) { return std::isnan(own) ? drawn : own; });
      variants.insert(space_.encode(variant));
    }
  }

  // An outlier on the bad side counts as a failure too.
  void map_failures(const std::vector<MetricEvidence>& metrics) {
    std::set<Point> failed;
    std::set<Point> finished;
    std::set<Point> blank_variants;
    for (const DataRow& row : user_.rows) {
      if (user_.is_baseline(row)) continue;
      // If the problem has no constraints, no model can avoid arms that the data mark as infeasible, so they
      // count as failures.
      const bool is_bad = row.state == RunState::kFailed || row.state == RunState::kPruned ||
                          (row.is_marked_infeasible && problem_.constraints.empty());
      if (is_bad && (source_.is_online() ? is_of_source(row) || !has_results_
                                         : is_of_source(row) || row.source == Source::kOnline))
        add_failure(row.parameters, failed, blank_variants);
      if (row.state == RunState::kFinished && (is_of_source(row) || !has_results_) &&
          row.metric_name == problem_.objective.metric)
        finished.insert(space_.encode(row.parameters));
    }
    for (const MetricEvidence& metric : metrics) {
      for (const Measurement& one : metric.measurements) {
        if (!one.expected || one.source != source_ || one.row.point == metric.control_point) continue;
        const double excess = one.observed - *one.expected;
        const bool is_bad = problem_.sign_of(metric.name) * excess < 0 ||
                            std::ranges::any_of(
                                problem_.constraints,
                                [&](const Constraint& bound) {
                                  return bound.metric == metric.name && bound.sign() * excess < 0;
                                });
        if (is_bad) failed.insert(one.row.point);
      }
    }
    std::erase_if(finished, [&](const Point& point) { return failed.contains(point); });
    if (failed.empty()) return;
    batch_.notes.push_back(fmt::format(
        "this batch keeps away from where {} arm(s) failed, were pruned or gave an outlier", failed.size()));
    failed.merge(blank_variants);
    failures_.emplace(std::vector(finished.begin(), finished.end()),
                      std::vector(failed.begin(), failed.end()), random_.child("failures"));
  }

  // A surprising result that beats all others informs no search, so its arm is run again. The repeat will
  // confirm it or discount it.
  void retest_surprises(const MetricEvidence& objective) {
    const double sign = problem_.sign_of(objective.name);
    double best = -kInfinity;
    std::vector<const Measurement*> surprises;
    for (const auto& [point, own] : objective.own_results()) {
      if (point == objective.control_point) continue;
      if (own[0]->is_regular()) best = std::max(best, sign * pooled(own).mean);
      if (own.size() == 1 && own[0]->credibility == Credibility::kSurprising) surprises.push_back(own[0]);
    }
    std::ranges::stable_sort(surprises, std::greater(),
                             [&](const Measurement* one) { return sign * one->row.value; });
    for (const Measurement* one : surprises) {
      const DataRow& row = user_.rows[one->record];
      const bool is_offered = options_.pool.empty() ||
                              std::ranges::count(options_.pool, row.parameters, &NamedArm::parameters) > 0;
      const bool is_awaited = std::ranges::count(batch_.arms, row.arm_name, &NamedArm::name) > 0 ||
                              std::ranges::any_of(user_.rows, [&](const DataRow& other) {
                                return other.state == RunState::kPending && is_of_source(other) &&
                                       other.parameters == row.parameters;
                              });
      if (sign * one->row.value <= best || 4 * std::ssize(batch_.arms) >= options_.count) return;
      if (!is_offered || !is_within(problem_, row.parameters) || is_awaited) continue;
      batch_.arms.push_back({row.arm_name, row.parameters});
      pending_.push_back(one->row.point);
      batch_.notes.push_back(
          fmt::format("{} is run again, because its result is surprisingly good", excerpt(row.arm_name)));
    }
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
    // A tested arm that the problem no longer admits cannot be launched, so the search need not beat it.
    std::vector<Point> incumbents = tested_;
    std::erase_if(incumbents, [&](const Point& point) {
      return distance_between(point, space_.encode(space_.decode(point))) > 0.01;
    });
    BatchRequest request =
        request_of(belief, incumbents, search_stream(random_, {batch_.trial_index, source_.kind()}));
    request.pending = pending_;
    // The margin keeps the arms apart after they are rounded.
    request.separation = 1.01 * separation_;
    if (failures_)
      request.domain = domain_.restricted([&](const Point& point) { return failures_->allows(point); });
    for (const Point& arm :
         domain_.arms_at(is_auto() ? propose_by_expected_best(request) : gradient_proposer()(request))) {
      const NamedArm offer = offer_of(arm);
      add(offer.parameters, offer.name);
    }
  }

  // An arm of the pool keeps its name and its digits.
  [[nodiscard]] NamedArm offer_of(const Point& arm) const {
    const std::optional<int> index = domain_.find(arm);
    return index ? offers_[*index] : NamedArm{"", rounded(problem_, arm)};
  }

  // Fills the batch from a space-filling design, or with the pool's nearest arms to one. Where room runs out,
  // arms move closer to each other, and at last closer to failures.
  void fill() {
    if (is_full()) return;
    std::vector<NamedArm> offers;
    const RandomStream random = random_.child(source_.is_online() ? "online" : "offline");
    const int tried = domain_.is_finite()
                          ? options_.count
                          : 20 * (options_.count + std::min(static_cast<int>(taken_.size()), 500));
    std::set<int> used;
    for (const Point& arm : space_filling_design(problem_, tried, random)) {
      if (!domain_.is_finite()) offers.push_back(offer_of(arm));
      if (const std::optional<int> nearest = domain_.nearest(arm, used))
        offers.push_back(offers_[*used.insert(*nearest).first]);
    }
    offers.insert(offers.end(), offers_.begin(), offers_.end());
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
      if (row.arm_name == problem_.status_quo && (is_of_source(row) || source_.is_online())) add_control(row);
    }
    if (source_.is_online() && problem_.status_quo && controls.empty())
      controls.push_back({*problem_.status_quo, Point(problem_.dimensions(), kNaN)});
    // Anchors are arms that every simulator batch repeats. They come from the first batch, so they never
    // change.
    std::vector<const DataRow*> first;
    for (const DataRow& row : user_.rows) {
      if (!source_.is_online() && is_of_source(row) && row.state == RunState::kFinished &&
          row.metric_name == problem_.objective.metric && row.arm_name != problem_.status_quo &&
          (first.size() < kAnchors || row.trial_index == first[0]->trial_index))
        first.push_back(&row);
    }
    for (int k = 0; k < kAnchors && !first.empty(); ++k)
      add_control(*first[(2 * k + 1) * first.size() / (2 * std::size_t{kAnchors})]);
    if (options_.with_controls) {
      batch_.controls = controls;
      if (controls.empty())
        batch_.notes.emplace_back(source_.is_online()
                                      ? "the problem names no status_quo, so no control is added"
                                      : "this source has no earlier arms, so no anchor is added");
    } else if (!controls.empty()) {
      batch_.notes.push_back(
          fmt::format("{} too, so that drift can be told from effects; --with-controls adds the rows",
                      source_.is_online() ? fmt::format("test {} in this trial", excerpt(controls[0].name))
                                          : "run about 5 earlier offline arms in this batch"));
    }
  }

  const UserData& user_;
  const Problem& problem_;
  const SuggestOptions& options_;
  Space space_;
  RandomStream random_;
  SourceId source_;
  double separation_;
  NextBatch batch_;
  bool has_results_ = false;
  std::set<int> lacked_;
  std::map<Point, std::string> names_;
  std::set<std::string> used_names_;
  // The following points are in the unit cube.
  std::set<Point> taken_;
  std::vector<Point> tested_;
  std::vector<Point> pending_;
  std::vector<Point> chosen_;
  Domain domain_;
  /// These are the arms of the domain's pool, with their names.
  std::vector<NamedArm> offers_;
  std::optional<FailureMap> failures_;
};

}  // namespace

NextBatch choose_next_batch(const UserData& user, SuggestOptions options, RandomStream random,
                            Texts& warnings) {
  const auto has_results = [&](Source kind) {
    return std::ranges::any_of(user.rows, [&](const DataRow& row) {
      return row.source == kind && row.state == RunState::kFinished &&
             row.metric_name == user.problem().objective.metric;
    });
  };
  if (options.method.empty())
    options.method = has_results(Source::kOnline) && has_results(Source::kOffline) ? "auto" : "adaptive";
  const std::optional<int> named = find_source(user.problem(), options.source);
  if (!named && normalized(options.source) != "best")
    throw InputError(fmt::format("--for must be {}, but is {}; `best` chooses by cost",
                                 list_sources(user.problem()), excerpt(options.source)));
  const Evidence evidence = evidence_of(user);
  const std::vector<MetricEvidence> metrics = screen_metrics(
      user, evidence, options.method == "auto" ? user.metrics : user.problem().metrics(), random, warnings);
  std::string reason;
  const SourceId source =
      named ? SourceId(*named)
            : BatchPlanner(user, evidence, options, kOnlineSource, random).best_source(metrics, reason);
  NextBatch batch = BatchPlanner(user, evidence, options, source, random).plan(metrics);
  if (!reason.empty())
    batch.notes.push_back(fmt::format("this batch is for {}, since {}", batch.source, reason));
  return batch;
}

}  // namespace mtbo
