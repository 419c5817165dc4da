// The public doors of the advisor.
#include <fmt/format.h>

#include "engine/diagnostics/sizing.h"
#include "experiments/advisor/fit_output.h"
#include "experiments/advisor/next_batch.h"
#include "experiments/advisor/size_page.h"
#include "experiments/advisor/states.h"
#include "experiments/base/session.h"
#include "experiments/bench/problem_format.h"

namespace mtbo {
namespace {

Experiment::State read_texts(const std::string& problem, const std::string& problem_origin,
                             const std::string& data, const std::string& data_origin,
                             const DataOptions& options) {
  Problem read = read_problem(parse_yaml(problem, problem_origin));
  Sheet sheet(data, data_origin);
  UserData rows = read_user_data(std::move(read), sheet, options.where);
  return {std::move(rows), std::move(sheet), digest_of(problem) + digest_of(data)};
}

RandomStream random_of(int seed) { return RandomStream(seed).child("own data"); }

void require_within(const char* name, double value, double lowest, double highest) {
  if (!(value >= lowest && value <= highest))
    throw InputError(fmt::format("{} must be from {} to {}, but is {}", name, lowest, highest, value));
}

}  // namespace

Experiment::Experiment(State state) : state_(std::make_shared<const State>(std::move(state))) {}

Experiment Experiment::load(const Path& problem, const Path& data, const DataOptions& options) {
  const std::string problem_text = read_file(problem, limits::kConfigBytes);
  return Experiment(read_texts(problem_text, problem.string(),
                               data.empty() ? "" : read_file(data, limits::kDataBytes), data.string(),
                               options));
}

Experiment Experiment::parse(const std::string& problem, const std::string& data,
                             const DataOptions& options) {
  return Experiment(read_texts(problem, "the problem", data, "the data", options));
}

const Problem& Experiment::problem() const { return state_->data.problem; }
const std::vector<Observation>& Experiment::observations() const { return state_->data.observations; }

void AdviceOptions::validate() const {
  control.validate();
  require_within("seed", seed, 0, limits::kSeed);
}

void SuggestOptions::validate() const {
  AdviceOptions{seed, control}.validate();
  require_within("count", count, 1, limits::kSuggestions);
}

void SizeOptions::validate() const {
  AdviceOptions{seed, control}.validate();
  require_within("rho2", rho2, 0, 1);
  require_within("online_noise", online_noise, 0, 1000);
  require_within("target_mse", target_mse, 1e-6, 1000);
}

Advice fit(const Experiment& experiment, const AdviceOptions& options) {
  options.validate();
  const Experiment::State& given = experiment.state();
  require_online_results(given.data, given.sheet.origin());
  Session session(options.control);
  const auto state = std::make_shared<const Advice::State>(
      Advice::State{session.perform([&] { return analyse(given.data, random_of(options.seed)); }),
                    options.control.threads});
  Advice advice{state->analysis.advice, {}, state->analysis.warnings, state};
  for (const MetricAnalysis& metric : state->analysis.metrics) {
    advice.metrics.push_back({metric.name, static_cast<MetricAdvice::Simulator>(metric.average.evidence),
                              metric.data.count(Source::kOnline), metric.data.count(Source::kOffline),
                              metric.average.rho, metric.slope});
  }
  session.warn_of(advice.warnings);
  return advice;
}

Table Advice::predict(const std::vector<NamedArm>& arms) const {
  const int dimensions = state->analysis.problem.dimensions();
  for (const NamedArm& arm : arms) {
    if (std::ssize(arm.parameters) != dimensions) {
      throw InputError(fmt::format("the arm {} has {} parameters, and the problem {}", excerpt(arm.name),
                                   arm.parameters.size(), dimensions));
    }
  }
  return Session({state->threads}).perform([&] { return predict_arms(state->analysis, arms); });
}

std::string Advice::text() const { return as_plain_text(analysis_page(state->analysis)); }

NextBatch suggest(const Experiment& experiment, const SuggestOptions& options) {
  options.validate();
  const std::string source = normalized(options.source);
  if (source != "online" && source != "offline")
    throw InputError("the source must be offline or online, but is " + excerpt(options.source));
  const Experiment::State& given = experiment.state();
  Session session(options.control);
  session.warn_of(given.data.warnings);
  NextBatch batch = session.perform([&] {
    return choose_next_batch(given.data, given.sheet.origin(),
                             source == "online" ? Source::kOnline : Source::kOffline, options.count,
                             random_of(options.seed));
  });
  batch.csv = batch_as_csv(batch, given.data, given.sheet);
  return batch;
}

Sizing size_experiment(const Experiment& experiment, const SizeOptions& options) {
  options.validate();
  const UserData& given = experiment.state().data;
  Session session(options.control);
  session.warn_of(given.warnings);
  const std::string wanted = options.metric.empty() ? given.problem.objective.metric : options.metric;
  const auto metric = std::ranges::find(given.metrics, normalized(wanted), normalized);
  if (metric == given.metrics.end())
    throw InputError(
        fmt::format("unknown metric {}; {}", excerpt(wanted), suggestion(wanted, given.metrics)));
  const Dataset data = given.history().dataset(*metric);
  constexpr int kLeastOffline = 5;
  if (data.count(Source::kOffline) < kLeastOffline) {
    throw InputError(fmt::format("{}: {} has {} offline results, and sizing needs {}",
                                 experiment.state().sheet.origin(), excerpt(*metric),
                                 data.count(Source::kOffline), kLeastOffline));
  }
  return session.perform([&] {
    TwoTaskPrior prior = prior_from_simulator(data, random_of(options.seed));
    prior.rho2 = options.rho2;
    prior.online_noise_variance = square(options.online_noise);
    return size_for(*metric, prior, data.count(Source::kOffline), options.target_mse,
                    random_of(options.seed));
  });
}

}  // namespace mtbo
