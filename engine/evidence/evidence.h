#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/problem/domain.h"
#include "engine/problem/source_id.h"

namespace mtbo {

/// An observation, with its point of the unit cube.
struct Record : Observation {
  enum class Status : std::uint8_t { kFinished, kPending, kFailed };

  /// A baseline has no point, so this is empty for one.
  Point point{};
  Status status = Status::kFinished;

  /// A baseline is a status quo whose parameters are blank. It is a control, but no input of a model.
  [[nodiscard]] bool is_baseline() const { return point.empty(); }
};

/// Distinct arms, in the order of their first observation and under their first name.
struct Arms {
  std::vector<std::string> names;
  std::vector<Point> parameters;
  std::vector<Point> points;
};

/// All that has been observed of a problem. Methods, the advisor and the models of the library read their
/// observations through this class, and `arrange_metric` turns it into the rows that a model fits.
class Evidence {
 public:
  explicit Evidence(Domain domain) : domain_(std::move(domain)) {}

  /// An observation whose mean is NaN is pending.
  void add(const Observation& observation);
  void add(const std::vector<Observation>& observations);
  /// Records a run that will never give a result.
  void add_failure(const Observation& observation);

  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] const Problem& problem() const { return domain_.problem(); }
  /// Returns the observations in the order in which they were added.
  [[nodiscard]] const std::vector<Record>& records() const { return records_; }
  /// Returns the problem's metrics, followed by any other that was observed.
  [[nodiscard]] std::vector<std::string> metrics() const;

  /// Returns the arms that have a result online, or in any simulator.
  [[nodiscard]] Arms tested(Source kind = Source::kOnline) const;
  /// Returns the points that a source has run or is running.
  [[nodiscard]] std::set<Point> started(SourceId source) const;
  /// Returns the records that still await a result. A result ends the wait for its metric at the same point,
  /// whatever name it has, unless it dates from before the pending record.
  [[nodiscard]] std::vector<const Record*> awaited() const;
  /// Returns the distinct points that await a result online or in the given source.
  [[nodiscard]] std::vector<Point> pending(SourceId source) const;
  /// Returns the point of the status quo, unless it is a baseline or was never observed.
  [[nodiscard]] std::optional<Point> status_quo_point() const;

 private:
  Domain domain_;
  std::vector<Record> records_;
};

}  // namespace mtbo
