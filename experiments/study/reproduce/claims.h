#pragma once

#include <functional>
#include <optional>

#include "experiments/base/settings.h"
#include "mtbo/estimate.h"
#include "mtbo/table.h"

namespace mtbo {

/// One stored table of a study, split by cell.
using Cells = std::vector<Table>;
using Measurement = std::function<double(const Cells&)>;

/// A statistic of one study.
struct Evidence {
  std::string study;
  std::string table;
  Measurement measure;
  /// The scenario setting that picks each cell which `measure` gets, or `label`. Empty takes the first cell.
  std::vector<Setting> cells{};
};

struct Threshold {
  bool above;
  double value;
};

/// A finding as a test: it holds if the statistic lies on the stated side of the threshold.
struct Claim {
  std::string name;
  /// `paper`: one of its findings, which counts once. `world`: built into the recommender. `extension`: a
  /// variant of a finding, or none of the paper's.
  std::string kind;
  /// What the paper finds, and where.
  std::string paper;
  std::string statistic;
  Threshold threshold;
  Evidence evidence;
  /// The same test where the claim is false by construction, and that place in words.
  Evidence control;
  std::string control_case;
  std::string paper_value{};
};

/// Those of kind `paper` come first.
const std::vector<Claim>& claims();
void add_curve_claims(std::vector<Claim>& list);

/// The statistic with a 95% jackknife interval that leaves out one world at a time, or one seed
/// if there is one world. For a mean this is the t interval.
Estimate measure_claim(const Measurement& measure, const Cells& cells, int num_worlds);

/// `reproduced` or `not_reproduced` if the whole interval is on one side; otherwise `inconclusive`.
std::string verdict_on(const Threshold& threshold, const Estimate& measured);

}  // namespace mtbo
