#include "experiments/study/explain/explanation.h"

#include <fmt/format.h>

#include <cmath>

#include "experiments/bench/parameter_format.h"
#include "experiments/bench/regret_split.h"
#include "experiments/study/explain/run_story.h"
#include "experiments/study/joint_report.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

bool cell_matches(const Manifest& manifest, const StoredCell& cell, const std::string& filter) {
  const std::size_t equals = filter.find('=');
  if (equals == std::string::npos) throw InputError("--where needs COLUMN=VALUE, but got " + excerpt(filter));
  const Texts columns = manifest.columns();
  const std::string name = trimmed(filter.substr(0, equals));
  const auto column = std::ranges::find_if(
      columns, [&](const std::string& own) { return own == name || own.ends_with("." + name); });
  if (column == columns.end())
    throw InputError(
        fmt::format("--where: no column {} names a cell; {}", excerpt(name), suggestion(name, columns)));
  const std::string own = cell.key()[column - columns.begin()];
  const std::string wanted = trimmed(filter.substr(equals + 1));
  return own == wanted || (parse_number(own) && parse_number(own) == parse_number(wanted));
}

RunAddress find_run(const Manifest& manifest, const ExplainOptions& options) {
  if (!kind_named(manifest.study).has_methods)
    throw InputError(
        fmt::format("a study of the kind {} has no runs of a method to explain", manifest.study));
  std::vector<const StoredCell*> cells;
  for (const StoredCell& cell : manifest.cells) {
    if (std::ranges::all_of(options.where,
                            [&](const std::string& filter) { return cell_matches(manifest, cell, filter); }))
      cells.push_back(&cell);
  }
  if (cells.size() != 1) {
    const StoredCell& example = cells.empty() ? manifest.cells.at(0) : *cells[0];
    Texts filters = manifest.columns();
    for (std::size_t k = 0; k < filters.size(); ++k)
      filters[k] = "--where " + shell_word(filters[k] + "=" + example.key()[k]);
    throw InputError(fmt::format("{} of the study's {} cells match; pick one, as with {}", cells.size(),
                                 manifest.cells.size(), joined(filters, " ")));
  }
  const StoredCell& cell = *cells[0];
  const StoredMethod* method =
      options.method.empty() && cell.methods.size() == 1 ? cell.methods.data() : cell.find(options.method);
  if (method != nullptr) return {cell, *method, options.seed};
  Texts labels(cell.methods.size());
  std::ranges::transform(cell.methods, labels.begin(), &StoredMethod::label);
  throw InputError(options.method.empty()
                       ? "the study has several methods, so name one: " + joined(labels)
                       : fmt::format("no method has the label {}; {}", excerpt(options.method),
                                     suggestion(options.method, labels)));
}

Table rounds_table(const RunStory& story) {
  Table table{{"round", "recommended_arm", "regret", kLossNames[0], kLossNames[1], kLossNames[2], "score",
               "num_online", "num_offline"}};
  for (const TracePoint& point : story.trace) {
    const auto [search, selection, penalty] = split_regret(story.problem, story.facts, point);
    table.add({point.round, point.recommended_arm, point.regret, search, selection, penalty, point.score,
               point.num_online, point.num_offline});
  }
  return table;
}

Table arm_results_table(const RunStory& story) {
  Table table{{"round", "arm_name", "trial_type", "feasible"}};
  for (const std::string& metric : story.problem.metrics())
    table.columns.insert(table.columns.end(), {"mean." + metric, "sem." + metric, "true." + metric});
  for (const Parameter& parameter : story.problem.parameters)
    table.columns.push_back(table.has(parameter.name) ? qualified(parameter.name) : parameter.name);
  for (const ArmResult& arm : story.results) {
    std::vector<Field> row{
        arm.round, arm.name, arm.source,
        std::isnan(arm.truths[0]) ? kNaN : static_cast<double>(story.broken_by(arm.truths).empty())};
    for (std::size_t m = 0; m < arm.means.size(); ++m)
      row.insert(row.end(), {arm.means[m], arm.sems[m], arm.truths[m]});
    for (int j = 0; j < story.problem.dimensions(); ++j)
      row.push_back(value_as_field(story.problem.parameters[j], arm.parameters[j]));
    table.add(std::move(row));
  }
  return table;
}

// A long run shows only the last rounds in which its recommendation changed, and its end.
Table rounds_for_people(const Table& rounds) {
  constexpr std::size_t kMostRows = 16;
  Table table{{"round", "online tests", "simulator runs", "recommended", "score", "regret", "search loss",
               "selection loss", "penalty loss"}};
  for (std::size_t row = 0; row < rounds.rows.size(); ++row) {
    const bool is_same =
        row > 0 && rounds.text("recommended_arm", row) == rounds.text("recommended_arm", row - 1);
    if (rounds.rows.size() > kMostRows && is_same && row + 1 < rounds.rows.size()) continue;
    Texts cells;
    for (const char* column : {"round", "num_online", "num_offline", "recommended_arm"})
      cells.push_back(rounds.text(column, row));
    for (const char* column : {"score", "regret", kLossNames[0], kLossNames[1], kLossNames[2]})
      cells.push_back(format_rounded(rounds.number(column, row)));
    table.add(cells, {});
  }
  if (table.rows.size() > kMostRows) table.rows.erase(table.rows.begin(), table.rows.end() - kMostRows);
  return table;
}

Texts outcome_of(const RunStory& story) {
  const TracePoint& last = story.trace.back();
  const auto [search, selection, penalty] = split_regret(story.problem, story.facts, last);
  const bool has_front = story.problem.has_several_objectives();
  const char* thing = has_front ? "shortlist" : "arm";
  Texts sentences{
      fmt::format("In the end, {} recommended {}, which scores {}. The best known score in this world is {}, "
                  "so the regret is {}.",
                  story.address.method.label, last.recommended_arm.empty() ? "nothing" : last.recommended_arm,
                  format_rounded(last.score), format_rounded(story.facts.best_score),
                  format_rounded(last.regret)),
      fmt::format("The search lost {}, because it never tested a better feasible {}.", format_rounded(search),
                  thing)};
  sentences[1] += selection < 0 ? fmt::format(
                                      " The selection gained {}, but only by choosing an infeasible {} that "
                                      "is better in the objective.",
                                      format_rounded(-selection), thing)
                  : selection > 0 ? fmt::format(
                                        " The selection lost {}, because the best feasible {} that was "
                                        "tested was not the one recommended.",
                                        format_rounded(selection), thing)
                                  : " The selection lost nothing.";
  if (!last.recommended_feasible.value_or(true))
    sentences[1] += fmt::format(" The recommendation breaks a constraint, and the penalty for that is {}.",
                                format_rounded(penalty));
  return sentences;
}

Figure losses_by_round(const Table& rounds) {
  Figure figure{"losses", "The regret and its parts", "round", "lost score",
                "The three losses sum to the regret. A search loss that stays high means that no good arm "
                "was found. A selection loss means that one was found and passed over."};
  for (const auto& [column, label] : {std::pair("regret", "regret"),
                                      {kLossNames[0], "search loss"},
                                      {kLossNames[1], "selection loss"},
                                      {kLossNames[2], "penalty loss"}}) {
    Series& series = figure.series.emplace_back(Series{label});
    for (std::size_t row = 0; row < rounds.rows.size(); ++row)
      series.marks.push_back({rounds.number("round", row), {rounds.number(column, row)}});
  }
  return figure;
}

void add_recorded_values(const RunStory& story, Section& section) {
  constexpr const char* kQuestion = "What did the method record?";
  constexpr std::size_t kMostValues = 12;
  std::map<std::string, Series> recorded;
  for (const TracePoint& point : story.trace) {
    for (const NamedValue& value : point.diagnostics) {
      // The figure of a model's correlation already has these.
      if (!story.models.empty() && value.name.starts_with("rho")) continue;
      if (recorded.size() == kMostValues && !recorded.contains(value.name)) continue;
      recorded.try_emplace(value.name, Series{"recorded"})
          .first->second.marks.push_back({static_cast<double>(point.round), {value.value}});
    }
  }
  section.topics.push_back({kQuestion});
  for (const auto& [name, series] : recorded) {
    section.figures.push_back(
        {.name = "recorded_" + name,
         .title = name,
         .x_label = "round",
         .y_label = name,
         .caption = "The method gave this number with its recommendation in each round.",
         .series = {series},
         .question = kQuestion});
  }
}

// The series borrow the looks of built-in methods, so that each has the same one on every page.
void set_look(Figure& figure) {
  static const std::map<std::string, std::string> owners{
      {"feasible", "mtbo"},    {"arm", "mtbo"},      {"prediction", "mtbo"},
      {"later tests", "mtbo"}, {"recorded", "mtbo"}, {"infeasible", "online_only"},
      {"recommended", "auto"}, {"regret", "auto"},   {"truth", "adaptive"},
      {"first tests", "sobol"}};
  figure.whole_x = figure.x_label == "round" && !figure.name.starts_with("slice");
  for (Series& series : figure.series) {
    if (owners.contains(series.label)) series.identity = owners.at(series.label);
  }
}

}  // namespace

Explanation explain(const Results& results, const ExplainOptions& options, const Extensions& extensions) {
  const Results::State& state = state_of(results);
  const RunAddress run = find_run(state.manifest, options);
  const RunStory story = tell_story(state, run, extensions);
  const Table rounds = rounds_table(story);
  Section section{.title = "What did this run lose, and why?",
                  .table = rounds_for_people(rounds),
                  .figures = {losses_by_round(rounds)},
                  .opening = outcome_of(story)};
  std::ranges::copy(story.warnings, std::back_inserter(section.opening));
  if (section.table.rows.size() < rounds.rows.size())
    section.notes.emplace_back(
        "The table shows rounds in which the recommendation changed. explain.csv has every round.");
  add_arm_topics(story, section);
  add_model_topics(story, section);
  add_recorded_values(story, section);
  std::ranges::for_each(section.figures, set_look);
  const std::string title =
      fmt::format("{} on {}, seed {}", run.method.label, state.manifest.title(run.cell), run.seed);
  return {title,
          rounds,
          arm_results_table(story),
          {title,
           fmt::format("This run met world {}. Every true value here was hidden from the method.",
                       story.facts.world_seed),
           {section}},
          story.warnings};
}

void write_explanation_tables(const Explanation& explanation, const Path& folder) {
  const std::string rounds = as_csv(explanation.rounds);
  start_report_folder(folder, digest_of(explanation.title + rounds));
  write_file(folder / "explain.csv", rounds);
  write_file(folder / "arms.csv", as_csv(explanation.arms));
}

}  // namespace mtbo
