#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "engine/numerics/statistics.h"
#include "experiments/study/kind.h"
#include "experiments/study/statistics/sample.h"

namespace mtbo {

/// These are the columns of the trace that statistics are made of, in the order of kMeasureNames.
enum Measure : std::uint8_t {
  kScore,
  kBestTested,
  kRecommended,
  kFeasible,
  kRegret,
  kNumOnline,
  kNumOffline,
  kCost,
  kNormalizedScore,
  kOnlineRegret,
  kStrictScore,
  kHarmful,
  kNumMeasures
};
inline constexpr std::array<const char*, kNumMeasures> kMeasureNames{
    "score",       "best_tested", "recommended",      "recommended_feasible", "regret",       "num_online",
    "num_offline", "cost",        "normalized_score", "online_regret",        "strict_score", "harmful"};

/// These questions head the topics of a report.
namespace question {
inline constexpr const char* kTradeOffs = "Which trade-offs did the methods find?";
inline constexpr const char* kCertainty = "How sure are the differences?";
inline constexpr const char* kLosses = "Why did each method fall short of the best?";
inline constexpr const char* kSafety = "Were the recommendations safe?";
inline constexpr const char* kCalendar = "Which arms ran when?";
inline constexpr const char* kCosts = "What did the methods spend, and what did they save?";
inline constexpr const char* kSimulator = "How good is the simulator?";
inline constexpr const char* kGains = "Where does a method gain on the baseline?";
inline constexpr const char* kSpeed = "How soon do the methods get there?";
}  // namespace question

inline Figure under(const char* question, Figure figure) {
  figure.question = question;
  return figure;
}

/// Returns the figure, or an empty one if all its values are 0.
inline Figure unless_zero(const Figure& figure) {
  const auto is_zero = [](const Series& series) {
    return std::ranges::none_of(series.marks,
                                [](const Mark& mark) { return mark.y.value > 0 || mark.y.value < 0; });
  };
  return std::ranges::all_of(figure.series, is_zero) ? Figure() : figure;
}

/// Returns the section's topic with this question, which must be there.
inline Topic& topic_of(Section& section, const std::string& question) {
  return *std::ranges::find(section.topics, question, &Topic::question);
}

/// Returns NaN where the trace has no value.
inline double measure_of(const TracePoint& point, Measure measure) {
  const double feasible =
      point.recommended_feasible ? static_cast<double>(*point.recommended_feasible) : kNaN;
  return std::array{point.score,
                    point.best_tested,
                    point.recommended,
                    feasible,
                    point.regret,
                    point.num_online,
                    point.num_offline,
                    point.cost,
                    point.normalized_score,
                    point.online_regret,
                    point.strict_score,
                    point.harmful}[measure];
}

/// Gives the trace its costs and online regret, and the observations their rounds.
void add_spending(const Problem& problem, const RunAddress& run, Table& observations,
                  std::vector<TracePoint>& trace);

/// Returns whether any cell has several objectives.
bool has_fronts(const Manifest& manifest);
inline Texts front_columns() { return {"round", "arm_name", "metric_name", "true_value"}; }
/// Adds a run's shortlists to its tables, whose trace has its other columns.
void write_fronts(const RunLog& log, Tables& tables);
/// Adds the figures of the fronts to the section of each cell that has several objectives.
void add_fronts(const StoredTables& stored, std::vector<Section>& sections);

bool has_calendar(const StoredCell& cell);
/// Returns whether any cell has a calendar.
bool has_spells(const Manifest& manifest);
inline Texts spell_columns() { return {"arm_name", "from_day", "to_day", "true_value", "score"}; }
/// Adds a run's days and spells to its tables, whose trace has its other columns.
void write_spells(const RunLog& log, Tables& tables);
/// Sets the online regret of a run on a calendar. An arm counts by its long-run score in each of its rounds.
void add_regret_of_spells(const Table& spells, const RunAddress& run, std::vector<TracePoint>& trace);
/// Adds figures of which arms ran when, to the section of each cell that has a calendar.
void add_spells(const StoredTables& stored, std::vector<Section>& sections);

inline std::string score_unit_of(const StoredCell& cell) {
  return cell.survey.problem.has_several_objectives() ? "hypervolume" : cell.survey.unit;
}

using RunPairs = std::vector<std::pair<const RunResult*, const RunResult*>>;
/// Returns the pairs of runs of the seeds that both methods finished.
RunPairs paired(const MethodResults& first, const MethodResults& second);

/// Returns the t interval of the mean of `count` ranks. It stays within the possible ranks, and never has
/// zero width.
Estimate rank_interval(Estimate mean, std::size_t count, std::size_t num_methods);

/// Returns a sample with one value for each pair.
template <typename Value>
Sample sample_of(const RunPairs& pairs, int num_worlds, const Value& value) {
  Sample sample(num_worlds);
  for (const auto& [first, second] : pairs) sample.add(first->seed, value(*first, *second));
  return sample;
}

/// Returns the method's last estimate of the correlation, or NaN if it gave none.
double last_rho(const RunResult& run);

/// These make worlds.csv, and summarize it in the section of each cell that has several worlds.
Table world_statistics(const Manifest& manifest, const std::vector<CellResults>& cells);
void add_world_spread(const StoredTables& stored, std::vector<Section>& sections);

inline bool has_cost_budget(const StoredCell& cell) {
  return std::ranges::any_of(cell.methods,
                             [&](const StoredMethod& method) { return !cell.last_round(method); });
}

/// Returns the tables costs, spending and equal_cost.
Tables cost_statistics(const Manifest& manifest, const std::vector<CellResults>& cells);
/// Adds the costs to the section of each cell.
void add_costs(const StoredTables& stored, std::vector<Section>& sections);
/// Returns a map for each method, if the study sweeps a simulator's quality and price.
std::vector<Figure> gain_maps(const StoredTables& stored);

/// Makes every table of statistics, including summary, comparisons, ranks, savings and correlation.
/// docs/reference/folders.md defines their columns.
void optimization_statistics(const Manifest& manifest, const std::vector<CellResults>& cells, bool is_whole,
                             const TableSink& sink);
std::vector<PaperTable> optimization_paper_tables(const StoredTables& stored);

/// These make targets.csv and the two figures across scenarios, all of which need several cells.
Table target_statistics(const Manifest& manifest, const std::vector<CellResults>& cells);
Figure targets_reached(const StoredTables& stored);
Figure critical_difference(const StoredTables& stored);

std::vector<Section> optimization_sections(const StoredTables& stored);
/// Returns the methods' estimates of the correlation against the true one, with a mark for each world.
Figure estimated_correlations(const StoredTables& stored);
/// Returns the section that compares several cells.
Section overview_section(const StoredTables& stored);

}  // namespace mtbo
