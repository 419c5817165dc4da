#include "experiments/data/arm_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "experiments/base/limits.h"
#include "experiments/base/text.h"
#include "mtbo/errors.h"
#include "mtbo/estimate.h"

namespace mtbo {

double rounding_of(const Parameter& parameter, double value) {
  const double range = parameter.upper - parameter.lower;
  // The tolerance is capped, since in a narrow range far from 0 only the last digits tell arms apart.
  const double most = range > 0 ? 1e-3 * (parameter.step > 0  ? parameter.step
                                          : parameter.integer ? 1
                                                              : range)
                                : std::abs(value);
  const double least = parameter.values.empty() && !parameter.log_scale ? 1e-9 * range : 0;
  return std::max(least, std::min(5e-6 * std::abs(value), most));
}

double ArmReader::value_of(const Sheet::Line& line, int parameter) {
  const Parameter& known = problem_.parameters[parameter];
  const Column column = columns_.parameters[parameter];
  if (!column) return known.lower;
  const auto refuse = [&](const std::string& cause) {
    sheet_.refuse(line.number, excerpt(known.name) + cause);
  };
  const std::string& text = sheet_.text(line, *column);
  if (!known.labels.empty()) {
    const std::optional<double> value = find_label(known, text);
    if (!value && !text.empty())
      refuse(fmt::format(" is {}, which is not among its values; {}", excerpt(text),
                         suggestion(text, known.labels)));
    return value.value_or(known.values.size() == 1 ? 0 : kNaN);
  }
  const double value = sheet_.number(line, *column);
  if (std::isnan(value)) return known.values.size() == 1 ? known.lower : kNaN;
  if (known.integer && std::abs(value - std::round(value)) > rounding_of(known, value))
    refuse(fmt::format(" is an integer parameter, but is {}", value));
  if (known.log_scale && value <= 0) refuse(fmt::format(" is {}, out of the bounds of a log scale", value));
  const double nearest = known.nearest(value);
  return std::abs(nearest - value) <= rounding_of(known, value) || known.admits(value) ? nearest : value;
}

void ArmReader::match_earlier(const Sheet::Line& line, NamedArm& arm) {
  auto& [first_line, first] = seen_.try_emplace(arm.name, line.number, arm.parameters).first->second;
  for (std::size_t j = 0; j < first.size(); ++j) {
    const Parameter& parameter = problem_.parameters[j];
    double& value = arm.parameters[j];
    if (std::isnan(first[j])) first[j] = value;
    if (std::isnan(value)) continue;
    if (std::abs(first[j] - value) >
        std::max(1e-8 * (parameter.upper - parameter.lower), rounding_of(parameter, value))) {
      sheet_.refuse(
          line.number,
          fmt::format("the arm {} has two sets of parameters: {} is {} here and {} on line {}",
                      excerpt(arm.name), excerpt(parameter.name), value_as_field(parameter, value).text(),
                      value_as_field(parameter, first[j]).text(), first_line));
    }
    value = first[j];
  }
}

NamedArm ArmReader::read(const Sheet::Line& line) {
  NamedArm arm{columns_.name ? sheet_.text(line, *columns_.name) : "", {}};
  if (columns_.name && arm.name.empty()) sheet_.refuse(line.number, "arm_name is blank");
  if (!known_.empty()) {
    if (!known_.contains(arm.name) && arm.name != problem_.status_quo)
      sheet_.refuse(line.number,
                    fmt::format("the table of arms has no parameters for {}", excerpt(arm.name)));
    arm.parameters = known_.contains(arm.name) ? known_.at(arm.name) : Point(problem_.dimensions(), kNaN);
    return arm;
  }
  for (int j = 0; j < problem_.dimensions(); ++j) {
    if (columns_.parameters[j]) static_cast<void>(sheet_.text(line, *columns_.parameters[j]));
    try {
      arm.parameters.push_back(value_of(line, j));
    } catch (const InputError&) {
      if (arm.name != problem_.status_quo) throw;
      arm.parameters.push_back(kNaN);
    }
  }
  if (!columns_.name) arm.name = name_by_parameters(problem_, arm.parameters);
  match_earlier(line, arm);
  return arm;
}

std::vector<NamedArm> read_arms(ProblemFile file, std::string_view text, const std::string& origin) {
  Texts headers = known_headers(file);
  for (const auto& [name, header] : file.parameter_columns)
    headers.insert(headers.end(), {name, qualified(name)});
  Sheet sheet(text, origin, headers);
  // A table of arms may have the parameters' own names, whatever the data call them.
  std::erase_if(file.parameter_columns, [&](const auto& mapped) {
    return !sheet.find(mapped.second) && (sheet.find(mapped.first) || sheet.find(qualified(mapped.first)));
  });
  if (sheet.lines().empty()) sheet.refuse(1, "there are no arms");
  const ArmColumns columns(file, sheet);
  ArmReader reader(file.problem, columns, sheet);
  std::vector<NamedArm> arms;
  std::set<std::string> names;
  // Maps an arm's name to a line and the parameter that is blank there. Another line of that arm may have it.
  std::map<std::string, std::pair<int, std::string>> blanks;
  for (const Sheet::Line& line : sheet.lines()) {
    NamedArm arm = reader.read(line);
    const auto blank = std::ranges::find_if(arm.parameters, [](double value) { return std::isnan(value); });
    if (blank != arm.parameters.end()) {
      blanks.try_emplace(arm.name, line.number, file.problem.parameters[blank - arm.parameters.begin()].name);
    } else if (names.insert(arm.name).second) {
      arms.push_back(std::move(arm));
    }
    if (arms.size() > limits::kPredictions)
      sheet.refuse(line.number, fmt::format("more arms than the limit of {}", limits::kPredictions));
  }
  for (const auto& [name, blank] : blanks) {
    if (!names.contains(name) && name != file.problem.status_quo)
      sheet.refuse(blank.first, excerpt(blank.second) + " has no value");
  }
  sheet.check_decimal_marks();
  return arms;
}

std::string name_by_parameters(const Problem& problem, const Point& arm) {
  Texts parts;
  for (int j = 0; j < problem.dimensions(); ++j) {
    const Parameter& parameter = problem.parameters[j];
    if (parameter.values.size() != 1 || arm[j] != parameter.lower)
      parts.push_back(parameter.name + "=" + value_as_field(parameter, arm[j]).text());
  }
  return joined(parts, " ");
}

}  // namespace mtbo
