#include <set>

#include "experiments/study/reproduce/claims.h"

namespace mtbo {

Estimate measure_claim(const CellStatistic& measure, const Cells& cells, int num_worlds) {
  const auto unit_of = [&](const Table& table, const std::vector<Field>& row) {
    const auto seed = static_cast<int>(row[table.index("seed")].number().value());
    return num_worlds > 1 ? seed % num_worlds : seed;
  };
  std::set<int> units;
  for (const Table& table : cells) {
    for (const std::vector<Field>& row : table.rows) units.insert(unit_of(table, row));
  }
  if (units.empty()) return {};
  const double whole = measure(cells);
  if (units.size() == 1) return {whole};
  const auto count = static_cast<double>(units.size());
  std::vector<double> pseudo_values;
  for (const int unit : units) {
    Cells rest = cells;
    for (Table& table : rest)
      std::erase_if(table.rows, [&](const std::vector<Field>& row) { return unit_of(table, row) == unit; });
    pseudo_values.push_back(count * whole - (count - 1) * measure(rest));
  }
  const Estimate spread = estimate_mean(pseudo_values);
  const double reach = spread.high - spread.value;
  return {whole, whole - reach, whole + reach};
}

std::string verdict_on(const Threshold& threshold, const Estimate& measured) {
  if (measured.low > threshold.value) return threshold.above ? "reproduced" : "not_reproduced";
  if (measured.high < threshold.value) return threshold.above ? "not_reproduced" : "reproduced";
  return "inconclusive";
}

}  // namespace mtbo
