#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/numerics/statistics.h"
#include "experiments/base/settings.h"
#include "mtbo/table.h"

namespace mtbo {

/// One stored table of a study, split by cell.
using Cells = std::vector<Table>;

/// A finding of the paper as a test: it holds if the statistic lies on the stated side of the threshold.
struct Claim {
  std::string name;
  /// What the paper finds, and where.
  std::string paper;
  std::string study;
  std::string table;
  std::string statistic;
  bool above;
  double threshold;
  std::function<double(const Cells&)> measure;
  /// The scenario setting that picks each cell which `measure` gets, or `label`. Empty takes the first cell.
  std::vector<Setting> cells{};
};

const std::vector<Claim>& claims();

/// The statistic with a 95% jackknife interval that leaves out one world at a time, or one seed
/// if there is one world. For a mean this is the t interval.
Estimate measure_claim(const Claim& claim, const Cells& cells, int num_worlds);

/// `reproduced` or `not_reproduced` if the whole interval is on one side; otherwise `inconclusive`.
std::string verdict_on(const Claim& claim, const Estimate& measured);

}  // namespace mtbo
