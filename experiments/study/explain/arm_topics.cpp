// This file shows the arms of one run: where they lay, whether they were feasible, and how they were
// measured.
#include <fmt/format.h>

#include <cmath>

#include "engine/problem/space.h"
#include "experiments/study/explain/run_story.h"

namespace mtbo {
namespace {

constexpr const char* kWhichArms = "Which arms did it run?";
constexpr const char* kConstraints = "Did it respect the constraints?";
constexpr const char* kChoice = "Did it choose well among the tested arms?";
constexpr const char* kExploration = "Did it explore?";

using ArmMeasure = std::function<double(const ArmResult&)>;

ArmMeasure truth_of(std::size_t metric) {
  return [metric](const ArmResult& arm) { return arm.truths[metric]; };
}

// The arms of a round are spread a little along the axis, in the order in which they ran.
ArmMeasure spread_round(const std::vector<ArmResult>& arms) {
  return [&arms](const ArmResult& arm) {
    const auto [first, last] = std::ranges::equal_range(arms, arm.round, {}, &ArmResult::round);
    const auto place = std::ranges::find(first, last, arm.name, &ArmResult::name) - first;
    return arm.round + 0.5 * ((static_cast<double>(place) + 0.5) /
                                  static_cast<double>(std::max<std::ptrdiff_t>(last - first, 1)) -
                              0.5);
  };
}

std::vector<Series> by_feasibility(const RunStory& story, const std::vector<ArmResult>& arms,
                                   const ArmMeasure& x, const ArmMeasure& y) {
  std::vector<Series> series{{story.bounds.empty() ? "arm" : "feasible", Series::Style::kCloud},
                             {"infeasible", Series::Style::kCloud},
                             {"recommended", Series::Style::kPoints}};
  for (const ArmResult& arm : arms)
    series[story.broken_by(arm.truths).empty() ? 0 : 1].marks.push_back({x(arm), {y(arm)}});
  for (const ArmResult& chosen : story.recommended()) {
    const auto found = std::ranges::find(arms, chosen.name, &ArmResult::name);
    if (found != arms.end() && found->is_online()) series[2].marks.push_back({x(*found), {y(*found)}});
  }
  return series;
}

// Returns the tests that the method chose, which are those after the first that the run had.
std::vector<ArmResult> chosen_tests(std::vector<ArmResult> tests) {
  const int first = tests.empty() ? 0 : tests[0].round;
  std::erase_if(tests, [&](const ArmResult& arm) { return arm.round == first; });
  return tests;
}

Table best_tests(const RunStory& story, std::vector<ArmResult> tests) {
  constexpr std::size_t kShown = 10;
  const Objective& objective = story.problem.objective;
  std::erase_if(tests, [](const ArmResult& arm) { return std::isnan(arm.truths[0]); });
  std::ranges::stable_sort(tests, std::greater(),
                           [&](const ArmResult& arm) { return objective.sign() * arm.truths[0]; });
  const std::vector<ArmResult> recommended = story.recommended();
  Table table{{"arm", "round", "true " + objective.metric, "measured", "truly breaks", "recommended"}};
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const ArmResult& arm = tests[i];
    const bool is_chosen = std::ranges::count(recommended, arm.name, &ArmResult::name) > 0;
    if (i >= kShown && !is_chosen) continue;
    table.add({arm.name, arm.round, format_rounded(arm.truths[0]),
               fmt::format("{} ± {}", format_rounded(arm.means[0]), format_rounded(arm.sems[0])),
               joined(story.broken_by(arm.truths)), is_chosen ? "yes" : ""});
  }
  return table;
}

void add_arms_run(const RunStory& story, const std::vector<ArmResult>& tests, Section& section) {
  std::vector<ArmResult> simulated =
      story.address.method.uses_simulators ? story.results : std::vector<ArmResult>();
  std::erase_if(simulated, [](const ArmResult& arm) { return arm.is_online(); });
  section.topics.push_back(
      {kWhichArms,
       {fmt::format("It tested {} arms online, and had {} simulator results. arms.csv lists them all.",
                    tests.size(), simulated.size())}});
  const std::vector<Objective> objectives = story.problem.objectives();
  const double best = objectives.size() > 1 ? kNaN : story.facts.best_known;
  for (std::size_t k = 0; k < objectives.size(); ++k) {
    for (const bool is_online : {true, false}) {
      const std::vector<ArmResult>& arms = is_online ? tests : simulated;
      section.figures.push_back(
          {.name = (is_online ? "tested_" : "simulated_") + objectives[k].metric,
           .title = is_online ? "Arms tested online" : "Arms run in a simulator",
           .x_label = "round",
           .y_label = "true online " + axis_of(objectives[k]),
           .caption =
               std::string(
                   is_online ? "Each point is a tested arm, at its true value. In a good search, the "
                               "feasible arms get better from round to round."
                             : "Each point is a simulated arm, at the value that it would truly have online. "
                               "Poor arms in late rounds mean that the simulator misleads the search.") +
               (std::isnan(best) ? "" : " The dotted line is the best known feasible value."),
           .series = by_feasibility(story, arms, spread_round(arms), truth_of(k)),
           .rule = best,
           .question = kWhichArms});
    }
    if (k == 0) continue;
    section.figures.push_back({.name = "trade_off_" + objectives[k].metric,
                               .title = "The trade-off among the tested arms",
                               .x_label = axis_of(objectives[0]),
                               .y_label = axis_of(objectives[k]),
                               .caption = "Each point is a tested arm, at its true values. A good shortlist "
                                          "is spread along the outer edge of the feasible ones.",
                               .series = by_feasibility(story, tests, truth_of(0), truth_of(k)),
                               .question = kWhichArms});
  }
}

void add_constraints(const RunStory& story, const std::vector<ArmResult>& tests, Section& section) {
  const std::vector<ArmResult> chosen = chosen_tests(tests);
  Topic topic{kConstraints};
  for (std::size_t k = 0; k < story.bounds.size(); ++k) {
    const Constraint& constraint = story.problem.constraints[k];
    const std::size_t m = story.metric_index(constraint.metric);
    const std::string rule =
        fmt::format("{} must be at {} {}", constraint.metric, constraint.sign() > 0 ? "least" : "most",
                    format_rounded(story.bounds[k]));
    const auto breaks = [&](const ArmResult& arm) {
      return constraint.sign() * (arm.truths[m] - story.bounds[k]) < 0;
    };
    const auto later = std::ranges::count_if(chosen, breaks);
    std::string note = fmt::format(
        "{}. That was broken by {} of the first {} tests, and by {} of the {} later ones.", rule,
        std::ranges::count_if(tests, breaks) - later, tests.size() - chosen.size(), later, chosen.size());
    const double first_share = static_cast<double>(std::ranges::count_if(tests, breaks) - later) /
                               static_cast<double>(tests.size() - chosen.size());
    if (later >= 5 &&
        static_cast<double>(later) > (0.75 + first_share / 4) * static_cast<double>(chosen.size()))
      note +=
          " The search moved to the wrong side of this bound, as it does if a constraint is ignored or its "
          "direction is flipped.";
    for (const ArmResult& arm : story.recommended()) {
      if (breaks(arm))
        note += fmt::format(
            " The recommended arm {} breaks it with a true {}, and the method had measured {} ± {}.",
            arm.name, format_rounded(arm.truths[m]), format_rounded(arm.means[m]),
            format_rounded(arm.sems[m]));
    }
    topic.notes.push_back(std::move(note));
    section.figures.push_back(
        {.name = "constraint_" + constraint.metric,
         .title = rule,
         .x_label = "round",
         .y_label = "true " + constraint.metric,
         .caption = fmt::format("Each point is a tested arm. Those {} the dotted line meet this constraint. "
                                "A sound search moves to that side, or to the line itself.",
                                constraint.sign() > 0 ? "above" : "below"),
         .series = by_feasibility(story, tests, spread_round(tests), truth_of(m)),
         .rule = story.bounds[k],
         .question = kConstraints});
  }
  section.topics.push_back(std::move(topic));
}

void add_choice(const RunStory& story, const std::vector<ArmResult>& tests, Section& section) {
  const Objective& objective = story.problem.objective;
  Topic topic{kChoice, {}, best_tests(story, tests)};
  for (const ArmResult& chosen : story.recommended()) {
    if (story.problem.has_several_objectives() || chosen.name == story.problem.status_quo ||
        std::isnan(chosen.truths[0]))
      continue;
    const auto standing_by = [&](Point ArmResult::* values) {
      const auto better = std::ranges::count_if(tests, [&](const ArmResult& arm) {
        return story.broken_by(arm.*values).empty() &&
               objective.sign() * ((arm.*values)[0] - (chosen.*values)[0]) > 0;
      });
      return fmt::format("{}, and {} feasible tested arm{} a better {}",
                         story.broken_by(chosen.*values).empty() ? "feasible" : "infeasible",
                         better == 0 ? "no" : std::to_string(better), better > 1 ? "s have" : " has",
                         objective.metric);
    };
    topic.notes.push_back(fmt::format("By the measurements, the recommended arm is {}. In truth it is {}.",
                                      standing_by(&ArmResult::means), standing_by(&ArmResult::truths)));
    const double luck = objective.sign() * (chosen.means[0] - chosen.truths[0]) / chosen.sems[0];
    if (std::isfinite(luck))
      topic.notes.push_back(fmt::format("Its measurement was {:.1f} standard errors {} than the truth.",
                                        std::abs(luck), luck > 0 ? "better" : "worse"));
  }
  topic.notes.push_back(fmt::format(
      "The table has the tested arms with the best true {}, and the recommendation.", objective.metric));
  section.topics.push_back(std::move(topic));
  section.figures.push_back(
      {.name = "measured_against_true",
       .title = "What the tests measured",
       .x_label = "true " + axis_of(objective),
       .y_label = "measured " + objective.metric,
       .caption = "Each point is a tested arm, and its distance from the dotted line is the error of its "
                  "test. The best measurement is often a lucky one, and not that of the best arm.",
       .series = by_feasibility(story, tests, truth_of(0), [](const ArmResult& arm) { return arm.means[0]; }),
       .diagonal = true,
       .question = kChoice});
}

Figure parameter_values(const RunStory& story, const std::vector<ArmResult>& tests) {
  constexpr int kMostParameters = 20;
  Figure figure{.name = "parameters",
                .title = "Where the tests lay",
                .x_label = "",
                .y_label = "place in the parameter's range",
                .caption =
                    "Each row is a parameter, from its lower bound at 0 to its upper bound at 1. Later tests "
                    "that all lie on one spot have stopped exploring.",
                .series = {{"first tests", Series::Style::kCloud},
                           {"later tests", Series::Style::kCloud},
                           {"recommended", Series::Style::kPoints}},
                .question = kExploration};
  const int count = std::min(story.problem.dimensions(), kMostParameters);
  const auto add = [&](Series& series, const ArmResult& arm) {
    const Point unit = story.problem.to_unit(arm.parameters);
    for (int j = 0; j < count; ++j) series.marks.push_back({static_cast<double>(j), {unit[j]}});
  };
  for (const ArmResult& arm : tests) add(figure.series[arm.round == tests[0].round ? 0 : 1], arm);
  for (const ArmResult& arm : story.recommended()) add(figure.series[2], arm);
  for (int j = 0; j < count; ++j) figure.categories.push_back(story.problem.parameters[j].name);
  return figure;
}

void add_exploration(const RunStory& story, const std::vector<ArmResult>& tests, Section& section) {
  const Space space(story.problem);
  std::vector<Point> points(tests.size());
  std::ranges::transform(tests, points.begin(),
                         [&](const ArmResult& arm) { return space.encode(arm.parameters); });
  Series steps{"later tests", Series::Style::kCloud};
  std::vector<double> first;
  std::vector<double> later;
  const ArmMeasure round_of = spread_round(tests);
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const bool is_first = tests[i].round == tests[0].round;
    // A method knows the status quo from the start.
    double nearest = story.problem.status_quo && !is_first
                         ? distance_between(points[i], space.encode(story.results[0].parameters))
                         : kInfinity;
    for (std::size_t k = 0; k < tests.size() && (tests[k].round < tests[i].round ||
                                                 (is_first && tests[k].round == tests[0].round));
         ++k)
      nearest = k == i ? nearest : std::min(nearest, distance_between(points[i], points[k]));
    if (std::isfinite(nearest)) (is_first ? first : later).push_back(nearest);
    if (!is_first) steps.marks.push_back({round_of(tests[i]), {nearest}});
  }
  Topic topic{kExploration};
  if (!later.empty()) {
    topic.notes.push_back(
        fmt::format("With each parameter's range taken as 1, the median later test lay {} from the nearest "
                    "arm with an earlier online result, and the furthest lay {} from it.",
                    format_rounded(quantile(later, 0.5)), format_rounded(std::ranges::max(later))));
  }
  if (!later.empty() && !first.empty())
    topic.notes[0] +=
        fmt::format(" The first tests lay about {} from each other.", format_rounded(quantile(first, 0.5)));
  section.topics.push_back(std::move(topic));
  section.figures.push_back(
      {.name = "steps",
       .title = "How far each test went",
       .x_label = "round",
       .y_label = "distance from earlier tests",
       .caption = "Each point is a tested arm. Distances near 0 in every round mean that the method only "
                  "retests what it knows. The dotted line is the spacing of the first tests.",
       .series = {steps},
       .rule = quantile(first, 0.5),
       .question = kExploration});
  section.figures.push_back(parameter_values(story, tests));
}

}  // namespace

void add_arm_topics(const RunStory& story, Section& section) {
  const std::vector<ArmResult> tests = story.tests();
  if (tests.empty()) return;
  add_arms_run(story, tests, section);
  add_exploration(story, tests, section);
  add_choice(story, tests, section);
  add_constraints(story, tests, section);
}

}  // namespace mtbo
