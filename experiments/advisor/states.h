#pragma once

#include "experiments/advisor/analysis.h"
#include "experiments/plot/page.h"

/// These structs hold the private state of the advisor's public types.
namespace mtbo {

struct Experiment::State {
  UserData data;
  /// The digest covers the texts of the problem, the data and any table of arms.
  std::string digest;
};

struct Advice::State {
  /// The experiment is kept alive here, since the analysis points into its rows.
  Experiment experiment;
  Analysis analysis;
  int threads = 0;
};

struct Sizing::State {
  Page page;
};

}  // namespace mtbo
