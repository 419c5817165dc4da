#include "engine/evidence/spells.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace mtbo {

std::vector<Spell> spells_of(const Evidence& evidence, const std::string& metric) {
  const std::vector<Record>& records = evidence.records();
  std::map<Point, std::vector<int>> arms;
  for (int i = 0; i < std::ssize(records); ++i) {
    const Record& record = records[i];
    if (record.days_running > 0 && record.source == Source::kOnline &&
        record.status == Record::Status::kFinished && record.metric_name == metric)
      arms[record.point].push_back(i);
  }
  const auto date_of = [&](int i) { return std::pair(records[i].trial_index, records[i].days_running); };
  std::vector<Spell> spells;
  for (auto& [point, readings] : arms) {
    std::ranges::stable_sort(readings, {}, date_of);
    spells.push_back({readings[0]});
    for (const int i : readings) {
      const int last = spells.back().back();
      if (date_of(i) == date_of(last)) {
        spells.back().pop_back();
      } else if (records[i].days_running <= records[last].days_running) {
        spells.emplace_back();
      }
      spells.back().push_back(i);
    }
  }
  return spells;
}

Observation increment_of(Observation reading, const Observation& earlier) {
  const double days = reading.days_running - earlier.days_running;
  reading.mean = (reading.days_running * reading.mean - earlier.days_running * earlier.mean) / days;
  // The difference of two rounded variances could be negative, so the later one is scaled instead.
  const double growth = std::sqrt(reading.days_running / days);
  reading.sem *= growth;
  reading.control_sem *= growth;
  return reading;
}

}  // namespace mtbo
