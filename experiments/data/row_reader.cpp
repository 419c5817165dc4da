#include "experiments/data/row_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/data/exports.h"

namespace mtbo {
namespace {

// In a wide table, a row of totals has a number under every column, and would pass for an arm.
bool names_a_total(const std::string& name, bool is_last) {
  const std::string plain = normalized(name);
  return plain == "total" || plain == "totals" || plain == "subtotal" || plain == "grand_total" ||
         (is_last && (plain == "sum" || plain == "average" || plain == "mean"));
}

}  // namespace

RowReader::RowReader(UserData& data, const ArmsByName& arms)
    : data_(data),
      sheet_(data.sheet),
      layout_(*data.layout),
      arms_(data.problem(), layout_.arm, sheet_, arms) {}

void RowReader::read(const Sheet::Line& line) {
  line_ = &line;
  DataRow row{{}, line.number};
  const int source = source_of_line();
  const double trial = layout_.trial ? sheet_.number(line, *layout_.trial) : 0;
  if (trial < 0 || trial > limits::kSeed || trial != std::floor(trial))
    refuse_cell(*layout_.trial, "a whole number from 0");
  row.trial_index = static_cast<int>(trial);
  row.step = parse_number(optional_cell(layout_.step)).value_or(kNaN);
  if (!optional_cell(layout_.days_running).empty()) {
    const double days = sheet_.number(line, *layout_.days_running);
    if (days <= 0)
      refuse_cell(*layout_.days_running, "a number of days above 0, or blank for a long-run value");
    row.days_running = std::fmax(days, 0);
  }
  row.is_marked_infeasible = lower_case(optional_cell(layout_.feasible)) == "false";
  const std::optional<RunState> marked = state_of_line();
  row.state = marked.value_or(RunState::kFinished);

  std::vector<DataRow> found;
  if (layout_.is_long()) {
    if (cell(*layout_.metric).empty()) refuse_cell(*layout_.metric, "a name");
    found.push_back(result_of(row, source, columns_of_line(source)));
  }
  for (int s = 0; s < std::ssize(layout_.results); ++s) {
    for (const ResultColumns& columns : layout_.results[s]) {
      if (!layout_.source || s == source) found.push_back(result_of(row, s, columns));
    }
  }

  const auto is_pending = [](const DataRow& one) { return one.state == RunState::kPending; };
  const auto is_objective = [&](const DataRow& one) {
    return one.metric_name == data_.problem().objective.metric;
  };
  const auto objective = std::ranges::find_if(found, is_objective);
  if (marked == RunState::kFinished && objective != found.end() &&
      std::ranges::all_of(found, [&](const DataRow& one) { return !is_objective(one) || is_pending(one); }))
    objective->state = RunState::kBlank;
  // A blank beside a result, or in a run marked complete, means "not measured" rather than pending.
  if (marked == RunState::kFinished || !std::ranges::all_of(found, is_pending))
    std::erase_if(found, is_pending);

  const NamedArm arm = arms_.read(line);
  if (!layout_.is_long() && arm.name != data_.problem().status_quo &&
      names_a_total(arm.name, &line == &sheet_.lines().back()))
    sheet_.refuse(line.number,
                  excerpt(arm.name) + " looks like a row of totals; remove it, or rename the arm");
  for (DataRow& result : found) {
    result.arm_name = arm.name;
    result.parameters = arm.parameters;
    data_.rows.push_back(std::move(result));
  }
}

std::string RowReader::optional_cell(Column column) const {
  return column && *column < line_->cells.size() ? cell(*column) : "";
}

void RowReader::refuse_cell(std::size_t column, const std::string& what) const {
  sheet_.refuse(line_->number, fmt::format("{} must be {}, but is {}", sheet_.header()[column], what,
                                           excerpt(cell(column))));
}

int RowReader::source_of_line() const {
  // Ax leaves the type of an ordinary trial blank.
  if (!layout_.source || (optional_cell(layout_.source).empty() && is_from_ax(sheet_))) return 0;
  const std::optional<int> source = source_of_trial_type(data_.file, cell(*layout_.source));
  if (!source)
    refuse_cell(*layout_.source,
                list_sources(data_.problem()) +
                    ", which are the problem's sources (a source's key 'trial_type' maps another word)");
  return *source;
}

// Where several columns describe a run, the worst state holds.
std::optional<RunState> RowReader::state_of_line() const {
  std::optional<RunState> worst;
  for (const StateColumn& column : layout_.states) {
    const std::string word = optional_cell(column.column);
    if (word.empty()) continue;
    const std::optional<RunState> state = column.state_of(word);
    if (!state)
      refuse_cell(column.column,
                  "the state of a run, such as completed, running, failed, pruned or abandoned");
    worst = std::max(worst, state);
  }
  return worst;
}

// In a long table, the problem's `columns` map the values of metric_name.
std::string RowReader::metric_of_line(int source) const {
  const std::string& written = cell(*layout_.metric);
  const auto own = data_.file.source_columns.find(SourceId(source).name(data_.problem()));
  for (const NamedColumns* mapped :
       {own == data_.file.source_columns.end() ? &data_.file.metric_columns : &own->second,
        &data_.file.metric_columns}) {
    for (const auto& [metric, header] : *mapped) {
      if (normalized(header) == normalized(written)) return metric;
    }
  }
  return written;
}

// In a long table, a counted metric may still give a mean where it has no counts, as a simulator would.
ResultColumns RowReader::columns_of_line(int source) const {
  const std::string metric = metric_of_line(source);
  for (const ResultColumns& counts : layout_.counts) {
    if (normalized(counts.metric) == normalized(metric) &&
        (!layout_.mean || !optional_cell(counts.mean).empty() || !optional_cell(counts.trials).empty()))
      return counts;
  }
  return {metric, layout_.mean ? *layout_.mean : sheet_.index("mean"), layout_.sem};
}

void RowReader::read_rate(const ResultColumns& columns, DataRow& row) {
  const auto count_in = [&](std::size_t column) {
    const double count = sheet_.number(*line_, column);
    if (count < 0 || count > std::floor(count))
      refuse_cell(column, "a count, which is a whole number from 0");
    return count;
  };
  const double successes = count_in(columns.mean);
  const double trials = count_in(columns.trials.value());
  if (successes > trials)
    refuse_cell(columns.mean, fmt::format("at most the {} {}", trials, sheet_.header()[*columns.trials]));
  if (std::isnan(trials) && !std::isnan(successes)) refuse_cell(*columns.trials, "a count");
  if (std::isnan(successes) || trials == 0) {
    row.state = RunState::kPending;
    return;
  }
  // A logarithm needs a rate above 0, and half a success is the usual stand-in for none.
  const bool is_log = data_.file.format_of(row.metric_name).scale == ScaleChoice::kLog;
  row.mean = std::max(successes, is_log ? 0.5 : 0) / trials;
  // Two successes and two failures are added, so that a rate of 0 or 1 has an error (Agresti and Coull,
  // 1998).
  const double rate = (successes + 2) / (trials + 4);
  row.sem = std::sqrt(rate * (1 - rate) / (trials + 4));
}

DataRow RowReader::result_of(DataRow row, int source, const ResultColumns& columns) {
  row.source = SourceId(source).kind();
  row.simulator = SourceId(source).simulator();
  // A metric is spelled as in the problem, or else as in its first row.
  Texts& metrics = data_.metrics;
  auto known = std::ranges::find(metrics, columns.metric);
  if (known == metrics.end()) known = std::ranges::find(metrics, normalized(columns.metric), normalized);
  row.metric_name = known != metrics.end() ? *known : metrics.emplace_back(columns.metric);
  if (metrics.size() > limits::kMetrics)
    sheet_.refuse(line_->number, fmt::format("more metrics than the limit of {}", limits::kMetrics));

  std::string text = cell(columns.mean);
  if (const std::optional<std::size_t> place = place_among_constraints(columns.metric)) {
    const Texts entries = entries_of_list(text);
    text = *place < entries.size() ? entries[*place] : "";
  }
  if (row.metric_name.starts_with(kOptunaConstraints)) {
    // A flag becomes 1 or -1, so that the bound of 0 lies between them. NumPy 2 writes a flag as np.True_.
    if (text == "True" || text == "np.True_") text = "1";
    if (text == "False" || text == "np.False_") text = "-1";
  }
  row.mean = row.sem = kNaN;
  const bool may_have_value = row.state == RunState::kFinished || row.state == RunState::kRunning;
  const bool has_diverged =
      row.state == RunState::kFinished && row.metric_name == metrics[0] && lower_case(text) == "nan";
  if (marks_a_failure(text) || has_diverged) row.state = RunState::kFailed;
  if (!may_have_value || row.state == RunState::kFailed) return row;
  if (columns.trials) {
    read_rate(columns, row);
    return row;
  }
  row.mean = number_in(text, columns.mean, row.metric_name);
  if (std::isnan(row.mean)) row.state = RunState::kPending;
  if (columns.sem) row.sem = number_in(cell(*columns.sem), *columns.sem, row.metric_name);
  if (row.sem < 0) refuse_cell(*columns.sem, "0 or more (or blank if unknown), never negative");
  row.is_marked_infeasible |= row.metric_name.starts_with(kOptunaConstraints) && row.mean > 0;
  return row;
}

// A cell such as 44.8% is read as 44.8, which is safe only if nothing else could mean it as 0.448.
double RowReader::number_in(std::string text, std::size_t column, const std::string& metric) {
  const bool is_percent = text.size() > 1 && text.ends_with('%');
  if (is_percent) text = trimmed(text.substr(0, text.size() - 1));
  const double number = sheet_.number(*line_, column, text);
  if (std::isnan(number) || number == 0) return number;
  const auto [first_line, is_first_percent] =
      notations_.try_emplace(metric, line_->number, is_percent).first->second;
  if (is_percent != is_first_percent)
    sheet_.refuse(
        line_->number,
        fmt::format(
            "{} has numbers with and without a percent sign, here and on line {}; write them all alike",
            excerpt(metric), first_line));
  for (const Constraint& constraint : data_.problem().constraints) {
    if (is_percent && constraint.metric == metric && !constraint.relative && constraint.bound != 0)
      sheet_.refuse(line_->number,
                    fmt::format("{} is {}, with a percent sign, so its bound of {} could be a percentage or "
                                "a fraction; save the cells as plain numbers in the units of the bound",
                                excerpt(metric), excerpt(cell(column)), constraint.bound));
  }
  return number;
}

}  // namespace mtbo
