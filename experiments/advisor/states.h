#pragma once

#include "experiments/advisor/analysis.h"
#include "experiments/plot/page.h"

/// What the public types of the advisor keep out of their header.
namespace mtbo {

struct Experiment::State {
  UserData data;
  /// Of the two texts.
  std::string digest;
};

struct Advice::State {
  /// The analysis points into its rows.
  Experiment experiment;
  Analysis analysis;
  int threads = 0;
};

struct Sizing::State {
  Page page;
};

}  // namespace mtbo
