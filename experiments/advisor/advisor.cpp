// This file implements the advisor's public interface.
#include <fmt/format.h>

#include "engine/diagnostics/sizing.h"
#include "engine/problem/hypervolume.h"
#include "experiments/advisor/fit_output.h"
#include "experiments/advisor/next_batch.h"
#include "experiments/advisor/size_page.h"
#include "experiments/advisor/states.h"
#include "experiments/base/session.h"
#include "experiments/bench/problem_format.h"
#include "experiments/data/arm_reader.h"
#include "experiments/data/user_evidence.h"

namespace mtbo {
namespace {

Experiment::State read_texts(const std::string& problem, const std::string& problem_origin,
                             const std::string& data, const std::string& data_origin,
                             const DataOptions& options) {
  const ProblemFile file = read_problem(parse_yaml(problem, problem_origin));
  const std::vector<NamedArm> arms =
      options.arms.empty() ? std::vector<NamedArm>() : read_arms(file, options.arms, options.arms_origin);
  return {read_user_data(file, data, data_origin, options.where, arms),
          digest_of(problem) + digest_of(data) + digest_of(options.arms)};
}

void require_parameters(const UserData& data, const char* task) {
  if (data.lacks_parameters)
    data.sheet.refuse_header(
        fmt::format("{} needs the arms' parameters, and their columns are missing, as in Ax's Data.df; add "
                    "them, or give them with --arms",
                    task));
}

void require_values(const Problem& problem, const std::vector<NamedArm>& arms) {
  const auto is_usable = [](const Parameter& parameter, double value) {
    return std::isfinite(value) && (!parameter.log_scale || value > 0) &&
           (parameter.labels.empty() || parameter.admits(value));
  };
  for (const NamedArm& arm : arms) {
    if (!std::ranges::equal(problem.parameters, arm.parameters, is_usable))
      throw InputError(fmt::format("the arm {} needs a value for each of the {} parameters",
                                   excerpt(arm.name), problem.dimensions()));
  }
}

MetricAdvice advice_on(const MetricAnalysis& metric, const UserData& user) {
  MetricAdvice advice{.name = metric.name,
                      .num_online = metric.data.count(Source::kOnline),
                      .num_offline = metric.data.count(Source::kOffline),
                      .is_log = metric.scale().is_log};
  for (const Measurement& one : metric.measurements) {
    if (one.expected) advice.doubted.push_back(user.rows[one.record]);
  }
  if (metric.average.simulators.empty()) return advice;
  const SimulatorFinding& best = metric.average.simulators[0];
  advice.simulator = static_cast<MetricAdvice::Simulator>(best.usefulness);
  advice.rho = best.rho;
  advice.slope = slope_of(best);
  advice.source = user.problem().simulators[best.simulator].name;
  return advice;
}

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
  return Experiment(read_texts(problem, options.problem_origin, data, options.data_origin, options));
}

const Problem& Experiment::problem() const { return state_->data.problem(); }

std::vector<Observation> Experiment::observations() const {
  std::vector<Observation> found;
  for (const DataRow& row : state_->data.rows) {
    if (row.state == RunState::kFinished || row.state == RunState::kPending) found.push_back(row);
  }
  return found;
}

std::vector<NamedArm> Experiment::parse_arms(const std::string& text, const std::string& origin) const {
  require_parameters(state_->data, "a prediction");
  return read_arms(state_->data.file, text, origin);
}

void AdviceOptions::validate() const {
  control.validate();
  require_within("seed", seed, 0, limits::kSeed);
}

void SuggestOptions::validate() const {
  AdviceOptions{seed, control}.validate();
  require_within("count", count, 1, limits::kSuggestions);
  if (!method.empty() && method != "adaptive" && method != "auto")
    throw InputError("method must be adaptive or auto, but is " + excerpt(method));
}

void SizeOptions::validate() const {
  AdviceOptions{seed, control}.validate();
  require_within("rho2", rho2, 0, 1);
  require_within("online_noise", online_noise, 0, 1000);
  require_within("target_mse", target_mse, 1e-6, 1000);
}

Advice fit(const Experiment& experiment, const AdviceOptions& options) {
  options.validate();
  Session session(options.control);
  const auto state = std::make_shared<const Advice::State>(Advice::State{
      experiment,
      session.perform([&] { return analyse(experiment.state().data, advice_stream(options.seed)); }),
      options.control.threads});
  Advice advice{state->analysis.advice, {},    state->analysis.warnings,
                state->analysis.arms,   state, state->analysis.front};
  for (const MetricAnalysis& metric : state->analysis.metrics)
    advice.metrics.push_back(advice_on(metric, experiment.state().data));
  session.warn_of(advice.warnings);
  return advice;
}

Table Advice::predict(const std::vector<NamedArm>& arms) const {
  require_values(state->analysis.problem(), arms);
  return Session({state->threads}).perform([&] { return predict_arms(state->analysis, arms); });
}

Texts Advice::shortlist(int size) const {
  Texts names;
  for (const int index : choose_shortlist(state->analysis.front_outcomes, size))
    names.push_back(front[index].arm_name.value());
  return names;
}

std::string Advice::text() const { return as_plain_text(analysis_page(state->analysis)); }

NextBatch suggest(const Experiment& experiment, const SuggestOptions& options) {
  options.validate();
  require_values(experiment.problem(), options.pool);
  const UserData& given = experiment.state().data;
  Session session(options.control);
  require_parameters(given, "a new batch");
  session.warn_of(given.warnings);
  Texts warnings;
  NextBatch batch = session.perform(
      [&] { return choose_next_batch(given, options, advice_stream(options.seed), warnings); });
  session.warn_of(warnings);
  batch.csv = batch_as_csv(given, batch);
  return batch;
}

Sizing size_experiment(const Experiment& experiment, const SizeOptions& options) {
  options.validate();
  const UserData& given = experiment.state().data;
  Session session(options.control);
  require_parameters(given, "sizing");
  session.warn_of(given.warnings);
  const std::string wanted = options.metric.empty() ? given.problem().objective.metric : options.metric;
  const auto metric = std::ranges::find(given.metrics, normalized(wanted), normalized);
  if (metric == given.metrics.end())
    throw InputError(
        fmt::format("unknown metric {}; {}", excerpt(wanted), suggestion(wanted, given.metrics)));
  Texts warnings;
  const MetricEvidence arranged = session.perform([&] {
    return screen_metrics(given, evidence_of(given), {*metric}, advice_stream(options.seed), warnings)
        .front();
  });
  session.warn_of(warnings);
  const std::vector<int> simulators = arranged.data.simulators();
  const Dataset data = arranged.data.with_simulator(simulators.empty() ? 0 : simulators[0]);
  constexpr int kLeastOffline = 5;
  if (data.count(Source::kOffline) < kLeastOffline) {
    throw InputError(fmt::format("{}: {} has {} offline results, and sizing needs {}", given.sheet.origin(),
                                 excerpt(*metric), data.count(Source::kOffline), kLeastOffline));
  }
  return session.perform([&] {
    TwoTaskPrior prior = prior_from_simulator(data, advice_stream(options.seed));
    prior.rho2 = options.rho2;
    prior.online_noise_variance = square(options.online_noise);
    return size_for(*metric, prior, data.count(Source::kOffline), options.target_mse,
                    advice_stream(options.seed));
  });
}

}  // namespace mtbo
