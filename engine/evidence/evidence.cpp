#include "engine/evidence/evidence.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace mtbo {

void Evidence::add(const Observation& observation) {
  const auto is_blank = [](double value) { return std::isnan(value); };
  const bool is_baseline =
      observation.arm_name == problem().status_quo && std::ranges::all_of(observation.parameters, is_blank);
  records_.push_back({observation, is_baseline ? Point() : domain_.encode(observation.parameters),
                      is_blank(observation.mean) ? Record::Status::kPending : Record::Status::kFinished});
}

void Evidence::add(const std::vector<Observation>& observations) {
  for (const Observation& observation : observations) add(observation);
}

void Evidence::add_failure(const Observation& observation) {
  add(observation);
  records_.back().status = Record::Status::kFailed;
}

std::vector<std::string> Evidence::metrics() const {
  std::vector<std::string> names = problem().metrics();
  for (const Record& record : records_) {
    if (std::ranges::count(names, record.metric_name) == 0) names.push_back(record.metric_name);
  }
  return names;
}

Arms Evidence::tested(Source kind) const {
  Arms arms;
  std::set<Point> seen;
  for (const Record& record : records_) {
    if (record.source == kind && record.status == Record::Status::kFinished && !record.is_baseline() &&
        seen.insert(record.point).second) {
      arms.names.push_back(record.arm_name);
      arms.parameters.push_back(record.parameters);
      arms.points.push_back(record.point);
    }
  }
  return arms;
}

std::set<Point> Evidence::started(SourceId source) const {
  std::set<Point> points;
  for (const Record& record : records_) {
    if (SourceId::of(record) == source && !record.is_baseline()) points.insert(record.point);
  }
  return points;
}

std::vector<const Record*> Evidence::awaited() const {
  const auto key_of = [](const Record& record) {
    return std::tuple(SourceId::of(record), record.metric_name, record.point);
  };
  std::vector<const Record*> waiting;
  for (const Record& record : records_) {
    if (record.status == Record::Status::kPending) waiting.push_back(&record);
  }
  if (waiting.empty()) return waiting;
  std::map<std::tuple<SourceId, std::string, Point>, std::vector<const Record*>> ended;
  for (const Record& record : records_) {
    if (record.status != Record::Status::kPending) ended[key_of(record)].push_back(&record);
  }
  std::erase_if(waiting, [&](const Record* pending) {
    return std::ranges::any_of(ended[key_of(*pending)], [&](const Record* result) {
      return result > pending || result->trial_index >= pending->trial_index;
    });
  });
  return waiting;
}

std::vector<Point> Evidence::pending(SourceId source) const {
  std::vector<Point> points;
  for (const Record* record : awaited()) {
    const bool counts = record->source == Source::kOnline || SourceId::of(*record) == source;
    if (counts && !record->is_baseline() && std::ranges::count(points, record->point) == 0)
      points.push_back(record->point);
  }
  return points;
}

std::optional<Point> Evidence::status_quo_point() const {
  const auto found = std::ranges::find_if(
      records_, [&](const Record& record) { return record.arm_name == problem().status_quo; });
  return found == records_.end() || found->is_baseline() ? std::nullopt : std::optional(found->point);
}

}  // namespace mtbo
