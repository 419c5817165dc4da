#include <fmt/format.h>

#include <algorithm>

#include "experiments/advisor/fit_output.h"
#include "experiments/bench/problem_format.h"

namespace mtbo {
namespace {

Estimate interval_of(const Prediction& prediction) {
  return {prediction.mean, prediction.mean - kZ95 * prediction.sd, prediction.mean + kZ95 * prediction.sd};
}

std::string verdict_in_words(const MetricAnalysis& metric) {
  const std::vector<Contender>& contenders = metric.average.contenders;
  if (metric.average.evidence == Evidence::kNoSimulator)
    return "There are no offline results, so this is a single-task model.";
  if (metric.average.evidence == Evidence::kTooFewPoints) {
    return fmt::format("There are too few online points ({}) to tell whether the simulator helps.",
                       metric.data.count(Source::kOnline));
  }
  const double best =
      std::ranges::min_element(contenders.begin() + 1, contenders.end(), {}, &Contender::mse)->mse;
  return fmt::format("The simulator {}: the error on held-out online arms is {} with it and {} without.",
                     metric.average.evidence == Evidence::kHelps ? "helps" : "does not help",
                     format_rounded(best), format_rounded(contenders[0].mse));
}

Figure held_out_figure(const MetricAnalysis& metric, const Contender& contender) {
  const std::vector<Row> online = metric.data.only(Source::kOnline).rows;
  Series series{contender.name, Series::Style::kPoints};
  for (std::size_t i = 0; i < contender.held_out.size(); ++i) {
    const HeldOut& held = contender.held_out[i];
    series.marks.push_back(
        {online[i].value,
         interval_of({held.prediction.mean, std::sqrt(square(held.prediction.sd) + held.noise_variance)})});
  }
  return {.name = fmt::format("held_out_{}_{}", contender.name, metric.name),
          .title = fmt::format("{}, {}", contender.name, metric.name),
          .x_label = "observed online (the metric's units)",
          .y_label = "predicted without it",
          .caption =
              "Each online result, predicted from all the others, with a 95% interval that includes its "
              "noise. A good model "
              "follows the dotted diagonal.",
          .series = {series},
          .diagonal = true};
}

Figure lengthscale_figure(const MetricAnalysis& metric, const Problem& problem) {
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
  for (int j = 0; j < problem.dimensions(); ++j) {
    figure.categories.push_back(problem.parameters[j].name);
    figure.series[0].marks.push_back(
        {1.0 * j, {metric.described().hyperparameters().components[0].lengthscales[j]}});
  }
  return figure;
}

Section metric_section(const MetricAnalysis& metric, const Problem& problem) {
  const std::vector<Contender>& contenders = metric.average.contenders;
  Section section{fmt::format("{}: {} online and {} offline results", metric.name,
                              metric.data.count(Source::kOnline), metric.data.count(Source::kOffline)),
                  {{"model", "leave-one-out MSE", "95% coverage", "weight"}},
                  {verdict_in_words(metric)}};
  Texts used;
  for (const Contender& contender : contenders) {
    section.table.add({contender.name, format_rounded(contender.mse), format_rounded(contender.coverage),
                       contender.weight});
    if (contender.weight > 0) used.push_back(contender.name);
    section.figures.push_back(held_out_figure(metric, contender));
  }
  if (contenders.size() > 1) {
    section.notes.push_back(fmt::format("Correlation rho: {}. One unit offline goes with {} online.",
                                        format_estimate(metric.average.rho), format_rounded(metric.slope)));
  }
  section.notes.push_back(fmt::format("Predictions come from {}{}.",
                                      used.size() > 1 ? "a weighted average of " : "", joined(used)));
  for (const BatchShift& shift : metric.shifts) {
    section.notes.push_back(fmt::format(
        "Against the first {0} trial, trial {1} is shifted by {2}{3}.", name_of(shift.task.source),
        shift.task.trial_index, format_rounded(shift.offset),
        shift.task.source == Source::kOffline ? " and scaled by " + format_rounded(shift.scale) : ""));
  }
  section.figures.push_back(lengthscale_figure(metric, problem));
  return section;
}

Section advice_section(const Analysis& analysis) {
  const AdvisedArm& advice = analysis.advice;
  if (!advice.arm_name) {
    return advice.any_feasible
               ? Section{.title = "Recommendation: keep the status quo",
                         .notes = {"No arm that is likely feasible is predicted to beat it."}}
               : Section{
                     .title = "Recommendation: none feasible",
                     .notes = {
                         "Nothing is feasible yet: no arm tested online is likely to meet the constraints."}};
  }
  Section section{"Recommendation: " + *advice.arm_name, {{"metric", "observed", "predicted [95%]"}}};
  if (analysis.problem.status_quo)
    section.table.columns.push_back(fmt::format("against {} [95%]", *analysis.problem.status_quo));
  for (const Effect& effect : advice.effects) {
    section.table.add(
        {effect.metric, format_rounded(effect.observed), format_estimate(interval_of(effect.predicted))});
    if (!analysis.problem.status_quo) continue;
    section.table.rows.back().emplace_back(
        format_estimate(interval_of(effect.change)) +
        (std::isnan(effect.percent_change) ? "" : fmt::format(", {:+.1f}%", effect.percent_change)));
  }
  Texts values;
  for (std::size_t j = 0; j < advice.parameters.size(); ++j) {
    values.push_back(fmt::format("{} = {:.6g}", analysis.problem.parameters[j].name, advice.parameters[j]));
  }
  section.notes = {fmt::format("Probability of feasibility: {:.2f}.", advice.feasibility),
                   fmt::format("Parameters: {}.", joined(values)), fmt::format("Rule: {}.", kAdviceRule)};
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
                      .caption = "With 95% intervals, from a prior that allows either sign.",
                      .series = {{"multi_task", Series::Style::kPoints}},
                      .rule = 0};
  for (const MetricAnalysis& metric : analysis.metrics) {
    page.sections.push_back(metric_section(metric, analysis.problem));
    correlations.series[0].marks.push_back(
        {static_cast<double>(correlations.categories.size()), metric.average.rho});
    correlations.categories.push_back(metric.name);
  }
  page.sections[0].figures.push_back(std::move(correlations));
  return page;
}

}  // namespace mtbo
