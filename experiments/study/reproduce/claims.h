#pragma once

#include <functional>
#include <optional>

#include "experiments/base/settings.h"
#include "mtbo/estimate.h"
#include "mtbo/table.h"

namespace mtbo {

/// This is one stored table of a study, split by cell.
using Cells = std::vector<Table>;
using CellStatistic = std::function<double(const Cells&)>;

/// A claim is judged by this statistic of one study.
struct ClaimMeasure {
  std::string study;
  std::string table;
  CellStatistic measure;
  /// Each setting of a scenario, or its `label`, picks a cell that `measure` gets. Without any, it gets the
  /// first cell.
  std::vector<Setting> cells{};
};

struct Threshold {
  bool above;
  double value;
};

/// A claim states a finding as a test. It holds if the statistic lies on the stated side of the threshold.
struct Claim {
  std::string name;
  /// The kind is `paper` for a finding of the paper, `world` for a property that is built into the
  /// recommender, and `extension` for a variant of a finding or a new one.
  std::string kind;
  /// This says what the paper finds, and where.
  std::string paper;
  std::string statistic;
  Threshold threshold;
  ClaimMeasure evidence;
  /// The control is the same test in a case where the claim is false by construction. `control_case`
  /// describes that case.
  ClaimMeasure control;
  std::string control_case;
  std::string paper_value{};
  /// The caveat says why the source of the claim is in doubt.
  std::string caveat{};
};

/// Returns all claims, with those of the kind `paper` first.
const std::vector<Claim>& claims();
void add_curve_claims(std::vector<Claim>& list);

/// Returns the statistic with a 95% jackknife interval that leaves out one world at a time, or one seed if
/// there is one world. For a mean this is the t interval.
Estimate measure_claim(const CellStatistic& measure, const Cells& cells, int num_worlds);

/// Returns `reproduced` or `not_reproduced` if the whole interval is on one side of the threshold, and
/// otherwise `inconclusive`.
std::string verdict_on(const Threshold& threshold, const Estimate& measured);

}  // namespace mtbo
