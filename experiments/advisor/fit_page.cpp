#include <fmt/format.h>

#include <algorithm>

#include "experiments/advisor/fit_output.h"

namespace mtbo {
namespace {

std::string verdict_in_words(const MetricAnalysis& metric, const SimulatorFinding& finding,
                             const Problem& problem) {
  const std::string name =
      problem.simulators.size() > 1 ? " " + problem.simulators[finding.simulator].name : "";
  if (finding.usefulness == Usefulness::kTooFewPoints)
    return fmt::format("There are too few online points ({}) to tell whether the simulator{} helps.",
                       metric.data.count(Source::kOnline), name);
  return fmt::format("The simulator{} {}: the error on held-out online arms is {} with it and {} without.",
                     name, finding.usefulness == Usefulness::kHelps ? "helps" : "does not help",
                     format_rounded(finding.mse), format_rounded(metric.average.contenders[0].mse));
}

std::string scale_in_words(const MetricScale& scale) {
  return fmt::format(
      "{} modelled on a logarithmic scale, so each prediction is a median.",
      scale.origin == 0 ? "The metric is" : "Its distance from " + format_rounded(scale.origin) + " is");
}

std::string shift_in_words(const MetricAnalysis& metric, const BatchShift& shift, const Problem& problem) {
  const std::string shifted = "shifted by " + format_rounded(shift.offset);
  const std::string scaled = "scaled by " + format_rounded(shift.scale);
  return fmt::format("Against the first {} trial, trial {} is {}.",
                     problem.source_name(shift.task.source, shift.task.simulator), shift.task.trial_index,
                     shift.task.source == Source::kOffline ? shifted + " and " + scaled
                     : metric.scale().is_log               ? scaled
                                                           : shifted);
}

Figure held_out_figure(const MetricAnalysis& metric, const Contender& contender, const std::string& name) {
  const std::vector<Row>& online = metric.average.graded;
  std::vector<double> values(online.size());
  const MetricScale scale = metric.scale();
  std::ranges::transform(online, values.begin(), [&](const Row& row) { return scale.undo(row.value); });
  // On a logarithmic scale the axes show the size of each value, or its distance from the origin.
  const std::string size = !scale.is_log || (scale.origin == 0 && scale.side > 0)
                               ? ""
                               : ", as distance from " + format_rounded(scale.origin);
  // If the mean dwarfs the spread, a round number is subtracted so that the labels of the axes differ.
  const double unit = std::pow(10, std::ceil(std::log10(10 * standard_deviation(values))));
  const double level = !scale.is_log && unit > 0 && std::abs(mean_of(values)) > 1000 * unit
                           ? unit * std::round(mean_of(values) / unit)
                           : 0;
  const std::string minus = level == 0 ? size : " minus " + format_beside(level, 10 * unit);
  const auto shown = [&](double value) { return scale.is_log ? scale.slope(value) : value - level; };
  Series series{contender.name, Series::Style::kPoints};
  for (std::size_t i = 0; i < contender.held_out.size(); ++i) {
    const HeldOut& held = contender.held_out[i];
    const double mean = held.prediction.mean;
    const double reach = scale.side * kZ95 * std::sqrt(square(held.prediction.sd) + held.noise_variance);
    series.marks.push_back({shown(online[i].value), {shown(mean), shown(mean - reach), shown(mean + reach)}});
  }
  return {.name = fmt::format("held_out_{}_{}", name, metric.name),
          .title = fmt::format("{}, {}", name, metric.name),
          .x_label = minus.empty() ? "observed online (the metric's units)" : "observed online" + minus,
          .y_label = minus.empty() ? "predicted without it" : "predicted" + minus,
          .caption =
              "Each online result, predicted from all the others, with a 95% interval that includes its "
              "noise. A good model follows the dotted diagonal.",
          .series = {series},
          .diagonal = true,
          .log_x = scale.is_log,
          .log_y = scale.is_log};
}

Figure lengthscale_figure(const MetricAnalysis& metric, const Space& space) {
  Figure figure{.name = "lengthscales_" + metric.name,
                .title = "Lengthscales, " + metric.name,
                .x_label = "",
                .y_label = "share of the parameter's range",
                .caption =
                    "The metric changes fastest along the parameters with short lengthscales. One far above "
                    "1 hardly matters.",
                .series = {{"lengthscale", Series::Style::kPoints}},
                .rule = 1,
                .log_y = true};
  for (const auto& [name, lengthscale] : lengthscales_of(metric, space)) {
    figure.series[0].marks.push_back({static_cast<double>(figure.categories.size()), {lengthscale}});
    figure.categories.push_back(name);
  }
  return figure;
}

Section metric_section(const MetricAnalysis& metric, const Space& space) {
  const Problem& problem = space.problem();
  const std::vector<Contender>& contenders = metric.average.contenders;
  Section section{fmt::format("{}: {} online and {} offline results", metric.name,
                              metric.data.count(Source::kOnline), metric.data.count(Source::kOffline)),
                  {{"model", "leave-one-out MSE", "95% coverage", "weight"}}};
  Texts used;
  for (const Contender& contender : contenders) {
    const std::string name = name_of(contender, metric.average, problem);
    section.table.add(
        {name, format_rounded(contender.mse), format_rounded(contender.coverage), contender.weight});
    if (contender.weight > 0) used.push_back(name);
    section.figures.push_back(held_out_figure(metric, contender, name));
  }
  if (metric.scale().is_log) section.notes.push_back(scale_in_words(metric.scale()));
  if (metric.long_run_sd > 0)
    section.notes.push_back(
        fmt::format("Predictions are of the long run. Each arm's latest reading is corrected for the effects "
                    "that fade with "
                    "age, and a young arm's counts for less. All arms share an error of about {} from this.",
                    format_rounded(metric.long_run_sd)));
  if (metric.has_run_drift)
    section.notes.emplace_back("Repeated runs of one arm show a drift, which is taken out of every result.");
  if (metric.has_moving_effects)
    section.notes.emplace_back(
        "The arms' effects change from trial to trial, so earlier results count for less.");
  if (metric.average.simulators.empty())
    section.notes.emplace_back("There are no offline results, so this is a single-task model.");
  for (const SimulatorFinding& finding : metric.average.simulators) {
    section.notes.push_back(verdict_in_words(metric, finding, problem));
    section.notes.push_back(fmt::format(
        "Correlation rho, of differences between nearby arms: {}. One unit offline goes with {} online.",
        format_estimate(finding.rho), format_rounded(slope_of(finding))));
  }
  if (metric.average.is_sampled)
    section.notes.push_back(
        fmt::format("The rows are many, so the models are fitted and compared on {} online results and a "
                    "summary of the offline ones.",
                    metric.average.graded.size()));
  if (metric.average.is_summarized) section.notes.push_back(fmt::format("In predictions, {}.", kSummaryNote));
  section.notes.push_back(fmt::format("Predictions come from {}{}.",
                                      used.size() > 1 ? "a weighted average of " : "", joined(used)));
  for (const BatchShift& shift : metric.shifts)
    section.notes.push_back(shift_in_words(metric, shift, problem));
  section.figures.push_back(lengthscale_figure(metric, space));
  return section;
}

}  // namespace

Page analysis_page(const Analysis& analysis) {
  Page page{"mtbo: your experiment",
            "An MSE is over the variance of the online results, so predicting their mean gives about 1.",
            {advice_section(analysis)}};
  Figure correlations{.name = "correlations",
                      .title = "Correlation of the simulator with the truth",
                      .x_label = "",
                      .y_label = "ρ",
                      .caption =
                          "With 95% intervals, from a prior that allows either sign. They are of how alike "
                          "the sources change between nearby tested arms. Over the whole space the "
                          "correlation can be much higher, above all once tests gather near an optimum.",
                      .series = {{"multi_task", Series::Style::kPoints}},
                      .rule = 0};
  for (const MetricAnalysis& metric : analysis.metrics) {
    page.sections.push_back(metric_section(metric, analysis.space));
    correlations.series[0].marks.push_back(
        {static_cast<double>(correlations.categories.size()),
         metric.average.simulators.empty() ? Estimate() : metric.average.simulators[0].rho});
    correlations.categories.push_back(metric.name);
  }
  const auto drifting = std::ranges::find_if(analysis.metrics, &MetricAnalysis::has_drift);
  if (drifting != analysis.metrics.end()) {
    page.sections[0].notes.push_back(
        fmt::format("Predicted values and absolute bounds are at the level of the latest trial, {}.",
                    drifting->data.tasks[kOnlineTask].trial_index));
  }
  page.sections[0].figures.push_back(std::move(correlations));
  return page;
}

}  // namespace mtbo
